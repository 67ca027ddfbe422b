//! The one table of GPU formats.

use std::{fmt, str::FromStr};

use crate::{ColourSpace, Size};

/// A group of formats that a GPU supports all together or not at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    /// Plain texels.
    Uncompressed,
    /// S3TC, RGTC and BPTC, on desktops.
    Bc,
    /// ETC and EAC, wherever OpenGL ES 3 runs.
    Etc,
    /// 2D ASTC with low dynamic range, on phones and Apple GPUs.
    Astc,
}

/// The numbers that one graphics API gives a format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ids {
    /// The form that is sampled as it is stored.
    pub plain: Option<u32>,
    /// The form that the GPU converts from sRGB when it samples.
    pub srgb: Option<u32>,
}

const fn present(id: u32) -> Option<u32> {
    if id == 0 { None } else { Some(id) }
}

impl Ids {
    const fn from_table([plain, srgb]: [u32; 2]) -> Self {
        Self { plain: present(plain), srgb: present(srgb) }
    }

    /// The sRGB form if `colour_space` asks for it and there is one, and otherwise the plain form.
    pub fn get(self, colour_space: Option<ColourSpace>) -> Option<u32> {
        self.srgb.filter(|_| colour_space == Some(ColourSpace::Srgb)).or(self.plain)
    }
}

/// A row of the format table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormatInfo {
    /// The name on the command line, in texfit.toml and in the manifest.
    pub name: &'static str,
    /// The group that it belongs to.
    pub family: Family,
    /// Texels in a block; 1x1 if uncompressed.
    pub block: Size,
    /// Bytes in a block.
    pub block_bytes: usize,
    /// How many of red, green, blue and alpha it holds.
    pub channels: usize,
    /// `VkFormat` values.
    pub vulkan: Ids,
    /// OpenGL internal formats.
    pub gl: Ids,
    /// `DXGI_FORMAT` values.
    pub dxgi: Ids,
    /// Its value in Unity's `TextureFormat`.
    pub unity: Option<u32>,
}

macro_rules! formats {
    ($(
        $(#[$doc:meta])*
        $variant:ident = $name:literal, $family:ident, $width:literal x $height:literal,
        $bytes:literal, $channels:literal, $vulkan:expr, $gl:expr, $dxgi:expr, $unity:literal;
    )*) => {
        /// How a GPU stores texels. The colour space is kept apart, in [`Texture`](crate::Texture).
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $variant,)*
        }

        impl Format {
            /// Every format, in the order of the table.
            pub const ALL: &[Format] = &[$(Format::$variant),*];
        }

        const TABLE: &[FormatInfo] = &[$(FormatInfo {
            name: $name,
            family: Family::$family,
            block: Size::new($width, $height),
            block_bytes: $bytes,
            channels: $channels,
            vulkan: Ids::from_table($vulkan),
            gl: Ids::from_table($gl),
            dxgi: Ids::from_table($dxgi),
            unity: present($unity),
        }),*];
    };
}

// Name, family, block, bytes, channels, [plain, sRGB] ids for Vulkan, GL and DXGI, and Unity's id. 0 is none.
formats! {
    /// 8-bit red, green, blue and alpha.
    Rgba8 = "rgba8", Uncompressed, 1 x 1, 4, 4, [37, 43], [0x8058, 0x8C43], [28, 29], 4;
    /// One 8-bit channel.
    R8 = "r8", Uncompressed, 1 x 1, 1, 1, [9, 15], [0x8229, 0x8FBD], [61, 0], 63;
    /// Two 8-bit channels.
    Rg8 = "rg8", Uncompressed, 1 x 1, 2, 2, [16, 22], [0x822B, 0x8FBE], [49, 0], 62;
    /// A little-endian 16-bit word with red in the top bits.
    Rgb565 = "rgb565", Uncompressed, 1 x 1, 2, 3, [4, 0], [0x8D62, 0], [85, 0], 7;
    /// A little-endian 16-bit word with red in the top bits and alpha in the lowest.
    Rgba4444 = "rgba4444", Uncompressed, 1 x 1, 2, 4, [2, 0], [0x8056, 0], [191, 0], 13;
    /// BC1 (DXT1): colour with 1-bit alpha.
    Bc1 = "bc1", Bc, 4 x 4, 8, 4, [133, 134], [0x83F1, 0x8C4D], [71, 72], 10;
    /// BC3 (DXT5): BC1 colour with smooth alpha.
    Bc3 = "bc3", Bc, 4 x 4, 16, 4, [137, 138], [0x83F3, 0x8C4F], [77, 78], 12;
    /// BC4: one channel.
    Bc4 = "bc4", Bc, 4 x 4, 8, 1, [139, 0], [0x8DBB, 0], [80, 0], 26;
    /// BC5: two channels.
    Bc5 = "bc5", Bc, 4 x 4, 16, 2, [141, 0], [0x8DBD, 0], [83, 0], 27;
    /// BC7: high-quality colour and alpha.
    Bc7 = "bc7", Bc, 4 x 4, 16, 4, [145, 146], [0x8E8C, 0x8E8D], [98, 99], 25;
    /// ETC2: opaque colour.
    Etc2Rgb = "etc2-rgb", Etc, 4 x 4, 8, 3, [147, 148], [0x9274, 0x9275], [0, 0], 45;
    /// ETC2: colour with 1-bit alpha.
    Etc2Rgba1 = "etc2-rgba1", Etc, 4 x 4, 8, 4, [149, 150], [0x9276, 0x9277], [0, 0], 46;
    /// ETC2: colour with smooth alpha.
    Etc2Rgba8 = "etc2-rgba8", Etc, 4 x 4, 16, 4, [151, 152], [0x9278, 0x9279], [0, 0], 47;
    /// EAC: one channel.
    EacR11 = "eac-r11", Etc, 4 x 4, 8, 1, [153, 0], [0x9270, 0], [0, 0], 41;
    /// EAC: two channels.
    EacRg11 = "eac-rg11", Etc, 4 x 4, 16, 2, [155, 0], [0x9272, 0], [0, 0], 43;
    /// ASTC at 8.00 bits a texel.
    Astc4x4 = "astc-4x4", Astc, 4 x 4, 16, 4, [157, 158], [0x93B0, 0x93D0], [134, 135], 48;
    /// ASTC at 6.40 bits a texel.
    Astc5x4 = "astc-5x4", Astc, 5 x 4, 16, 4, [159, 160], [0x93B1, 0x93D1], [138, 139], 0;
    /// ASTC at 5.12 bits a texel.
    Astc5x5 = "astc-5x5", Astc, 5 x 5, 16, 4, [161, 162], [0x93B2, 0x93D2], [142, 143], 49;
    /// ASTC at 4.27 bits a texel.
    Astc6x5 = "astc-6x5", Astc, 6 x 5, 16, 4, [163, 164], [0x93B3, 0x93D3], [146, 147], 0;
    /// ASTC at 3.56 bits a texel.
    Astc6x6 = "astc-6x6", Astc, 6 x 6, 16, 4, [165, 166], [0x93B4, 0x93D4], [150, 151], 50;
    /// ASTC at 3.20 bits a texel.
    Astc8x5 = "astc-8x5", Astc, 8 x 5, 16, 4, [167, 168], [0x93B5, 0x93D5], [154, 155], 0;
    /// ASTC at 2.67 bits a texel.
    Astc8x6 = "astc-8x6", Astc, 8 x 6, 16, 4, [169, 170], [0x93B6, 0x93D6], [158, 159], 0;
    /// ASTC at 2.00 bits a texel.
    Astc8x8 = "astc-8x8", Astc, 8 x 8, 16, 4, [171, 172], [0x93B7, 0x93D7], [162, 163], 51;
    /// ASTC at 2.56 bits a texel.
    Astc10x5 = "astc-10x5", Astc, 10 x 5, 16, 4, [173, 174], [0x93B8, 0x93D8], [166, 167], 0;
    /// ASTC at 2.13 bits a texel.
    Astc10x6 = "astc-10x6", Astc, 10 x 6, 16, 4, [175, 176], [0x93B9, 0x93D9], [170, 171], 0;
    /// ASTC at 1.60 bits a texel.
    Astc10x8 = "astc-10x8", Astc, 10 x 8, 16, 4, [177, 178], [0x93BA, 0x93DA], [174, 175], 0;
    /// ASTC at 1.28 bits a texel.
    Astc10x10 = "astc-10x10", Astc, 10 x 10, 16, 4, [179, 180], [0x93BB, 0x93DB], [178, 179], 52;
    /// ASTC at 1.07 bits a texel.
    Astc12x10 = "astc-12x10", Astc, 12 x 10, 16, 4, [181, 182], [0x93BC, 0x93DC], [182, 183], 0;
    /// ASTC at 0.89 bits a texel.
    Astc12x12 = "astc-12x12", Astc, 12 x 12, 16, 4, [183, 184], [0x93BD, 0x93DD], [186, 187], 53;

    /// 8-bit blue, green, red and alpha. texfit reads and copies this and the following, and does not encode them.
    Bgra8 = "bgra8", Uncompressed, 1 x 1, 4, 4, [44, 50], [0x8058, 0x8C43], [87, 91], 14;
    /// 8-bit red, green and blue.
    Rgb8 = "rgb8", Uncompressed, 1 x 1, 3, 3, [23, 29], [0x8051, 0x8C41], [0, 0], 3;
    /// 8-bit blue, green and red.
    Bgr8 = "bgr8", Uncompressed, 1 x 1, 3, 3, [30, 36], [0x8051, 0x8C41], [0, 0], 0;
    /// A little-endian 16-bit word with red in the top bits and alpha in the lowest.
    Rgba5551 = "rgba5551", Uncompressed, 1 x 1, 2, 4, [6, 0], [0x8057, 0], [0, 0], 0;
    /// A little-endian 16-bit word with alpha in the top bit and blue in the lowest.
    Argb1555 = "argb1555", Uncompressed, 1 x 1, 2, 4, [8, 0], [0x8057, 0], [86, 0], 0;
    /// A little-endian 16-bit word with alpha in the top bits and blue in the lowest.
    Argb4444 = "argb4444", Uncompressed, 1 x 1, 2, 4, [1_000_340_000, 0], [0x8056, 0], [115, 0], 2;
    /// BC2 (DXT3): BC1 colour with 4-bit alpha.
    Bc2 = "bc2", Bc, 4 x 4, 16, 4, [135, 136], [0x83F2, 0x8C4E], [74, 75], 0;
    /// BC4 with values from -1 to 1.
    Bc4Signed = "bc4-signed", Bc, 4 x 4, 8, 1, [140, 0], [0x8DBC, 0], [81, 0], 0;
    /// BC5 with values from -1 to 1.
    Bc5Signed = "bc5-signed", Bc, 4 x 4, 16, 2, [142, 0], [0x8DBE, 0], [84, 0], 0;
    /// ETC1. Every block is an ETC2 block too, so it takes ETC2's ids where it has none.
    Etc1 = "etc1", Etc, 4 x 4, 8, 3, [147, 148], [0x8D64, 0x9275], [0, 0], 34;
}

impl Format {
    /// The formats that texfit encodes: those up to ASTC in the table.
    pub const ENCODED: &[Format] = Self::ALL.split_at(Self::Astc12x12 as usize + 1).0;

    /// The format that has `id` in the column `api`, and whether that is its sRGB form.
    pub(crate) fn with_id(id: u32, api: impl Fn(&FormatInfo) -> Ids) -> Option<(Self, bool)> {
        Self::ALL.iter().find_map(|&format| {
            let Ids { plain, srgb } = api(format.info());
            (plain == Some(id) || srgb == Some(id)).then_some((format, srgb == Some(id)))
        })
    }

    /// The format that has this value in Unity's `TextureFormat`.
    pub fn with_unity_id(id: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.info().unity == Some(id))
    }

    /// This format's row of the table.
    pub const fn info(self) -> &'static FormatInfo {
        &TABLE[self as usize]
    }

    /// Texels in a block; 1x1 if uncompressed.
    pub const fn block(self) -> Size {
        self.info().block
    }

    /// The group that this format belongs to.
    pub const fn family(self) -> Family {
        self.info().family
    }

    /// Whether a GPU can sample this format as sRGB.
    pub const fn has_srgb_form(self) -> bool {
        self.info().vulkan.srgb.is_some()
    }

    /// `size`, or for BC the whole blocks that hold it, since Direct3D and WebGL refuse any other top level.
    pub const fn loadable_size(self, size: Size) -> Size {
        if matches!(self.family(), Family::Bc) { size.to_whole_blocks(self.block()) } else { size }
    }

    /// The bytes of one level, with partial blocks counted whole.
    pub const fn level_bytes(self, size: Size) -> usize {
        size.in_blocks(self.block()).area() * self.info().block_bytes
    }

    /// The bytes of the first `levels` levels of a mip chain whose top is `size`.
    pub fn chain_bytes(self, size: Size, levels: u32) -> u64 {
        (0..levels).map(|level| self.level_bytes(size.mip(level)) as u64).sum()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.info().name)
    }
}

/// A name that is not in the format table.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown format `{0}`")]
pub struct UnknownFormat(pub String);

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let found = Self::ALL.iter().find(|format| format.info().name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}
