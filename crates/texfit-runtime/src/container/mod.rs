//! Texture files: `.astc`, DDS, KTX 1 and KTX2, and a hook for a game's own.

mod astc;
mod custom;
mod dds;
mod description;
mod error;
mod fields;
mod khronos;
mod ktx1;
mod ktx2;
mod levels;

use std::{fmt, io::Write, path::Path};

pub use astc::is_hdr_block as is_hdr_astc_block;
pub use custom::Reader;
pub use description::{Description, Foreign, Shape};
pub use error::{ReadError, WriteError};

use crate::{ColourSpace, Format, Orientation, Swizzle, Texture};

/// A kind of texture file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Container {
    /// Arm's `.astc`: one level of ASTC, and nothing about it.
    Astc,
    /// Microsoft's DirectDraw Surface.
    Dds,
    /// Khronos's KTX, version 1.
    Ktx,
    /// Khronos's KTX, version 2.
    Ktx2,
}

impl Container {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Astc, Self::Dds, Self::Ktx, Self::Ktx2];

    /// Recognises a file by its first bytes.
    pub fn of(file: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|container| {
            file.starts_with(match container {
                Self::Astc => &astc::MAGIC,
                Self::Dds => &dds::MAGIC,
                Self::Ktx => &ktx1::MAGIC,
                Self::Ktx2 => &::ktx2::MAGIC,
            })
        })
    }

    /// The kind that a file's extension names.
    pub fn named_by(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|container| extension.eq_ignore_ascii_case(container.extension()))
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Astc => "astc",
            Self::Dds => "dds",
            Self::Ktx => "ktx",
            Self::Ktx2 => "ktx2",
        }
    }
}

impl fmt::Display for Container {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Astc => ".astc",
            Self::Dds => "DDS",
            Self::Ktx => "KTX 1",
            Self::Ktx2 => "KTX2",
        })
    }
}

/// Says what a file holds, even if [`read`] would refuse it. The time does not grow with the file's size.
pub fn describe(file: &[u8]) -> Result<Description, ReadError> {
    parse(file).map(|parsed| parsed.description)
}

/// Reads a 2D texture with its mips.
///
/// The blocks are borrowed from `file`, unless they are supercompressed, or are KTX 1 texels in padded rows
/// or big-endian words.
pub fn read(file: &[u8]) -> Result<Texture<'_>, ReadError> {
    read_from_level(file, 0)
}

/// As [`read`], without the levels above `first`, which are not decompressed. The last level is always kept.
pub fn read_from_level(file: &[u8], first: u32) -> Result<Texture<'_>, ReadError> {
    parse(file)?.into_texture(first)
}

fn parse(file: &[u8]) -> Result<levels::Parsed<'_>, ReadError> {
    let parsed = match Container::of(file).ok_or(ReadError::NotATexture)? {
        Container::Astc => astc::parse(file),
        Container::Dds => dds::parse(file),
        Container::Ktx => ktx1::parse(file),
        Container::Ktx2 => ktx2::parse(file),
    };
    parsed.map(levels::Parsed::with_hdr_astc_named)
}

/// Which header a DDS file gets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum DdsHeader {
    /// The old one where it says as much as the new, since more programs read it.
    #[default]
    Automatic,
    /// Direct3D 9's, which cannot say sRGB.
    Old,
    /// Direct3D 10's.
    Dx10,
}

/// How to write a file. Each container ignores the settings of the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WriteOptions {
    /// The kind of file.
    pub container: Container,
    /// Supercompresses KTX2.
    pub zstd: bool,
    /// Writes KTX 1 in the big-endian byte order.
    pub big_endian: bool,
    /// Which header DDS gets.
    pub dds_header: DdsHeader,
}

impl WriteOptions {
    /// The usual form of `container`.
    pub fn new(container: Container) -> Self {
        Self { container, zstd: false, big_endian: false, dds_header: DdsHeader::default() }
    }
}

/// Writes `texture` to `output`. Unless the error is the output's own, nothing is written on failure.
/// [`unrecorded`] tells what a reader will not get back.
pub fn write(texture: &Texture, options: WriteOptions, mut output: impl Write) -> Result<(), WriteError> {
    if !texture.is_consistent() {
        return Err(WriteError::Inconsistent);
    }
    match options.container {
        Container::Astc => astc::write(texture, &mut output),
        Container::Dds => dds::write(texture, options.dds_header, &mut output),
        Container::Ktx => ktx1::write(texture, options.big_endian, &mut output),
        Container::Ktx2 => ktx2::write(texture, options.zstd, &mut output),
    }
}

/// A fact about a texture that a file cannot record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unrecorded {
    /// The levels below the top.
    Mips,
    /// That it is sRGB.
    Srgb,
    /// That it is stored bottom row first.
    BottomUp,
    /// That it is stored right to left.
    Mirrored,
    /// Where its channels are.
    Swizzle(Swizzle),
    /// That its alpha is premultiplied.
    Premultiplied,
}

impl fmt::Display for Unrecorded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mips => formatter.write_str("mips, so only the top level is written"),
            Self::Srgb => formatter.write_str("that the colours are sRGB"),
            Self::BottomUp => {
                formatter.write_str("that the bottom row is first, so viewers will show it upside down")
            }
            Self::Mirrored => formatter.write_str("that the rows run from right to left"),
            Self::Swizzle(swizzle) => write!(formatter, "the swizzle {swizzle}"),
            Self::Premultiplied => formatter.write_str("that alpha is premultiplied"),
        }
    }
}

/// What [`write()`] would leave out of the file, where a reader's usual assumption would be wrong.
pub fn unrecorded(texture: &Texture, options: WriteOptions) -> Result<Vec<Unrecorded>, WriteError> {
    // Writing a stand-in and reading it back cannot disagree with the writers.
    let size = crate::Size::new(2, 2);
    let levels = (0..texture.levels.len().min(2) as u32)
        .map(|level| vec![0; texture.format.level_bytes(size.mip(level))].into());
    let stand_in = Texture { size, levels: levels.collect(), ..*texture };
    let mut file = Vec::new();
    write(&stand_in, options, &mut file)?;
    let back = read(&file).map_err(|_| WriteError::Inconsistent)?;

    let is_srgb = |texture: &Texture| texture.colour_space == Some(ColourSpace::Srgb);
    let is_bottom_up = |texture: &Texture| texture.orientation == Some(Orientation::BottomUp);
    let keeps_swizzle = match (texture.format, texture.swizzle) {
        (_, swizzle) if swizzle == back.swizzle || swizzle == Swizzle::IDENTITY => true,
        (Format::Bc1, Swizzle::OPAQUE) => texture.is_bc1_without_holes(),
        _ => false,
    };
    let facts = [
        (Unrecorded::Mips, back.levels.len() < stand_in.levels.len()),
        (Unrecorded::Srgb, is_srgb(texture) && !is_srgb(&back)),
        (Unrecorded::BottomUp, is_bottom_up(texture) && !is_bottom_up(&back)),
        (Unrecorded::Mirrored, texture.mirrored && !back.mirrored),
        (Unrecorded::Swizzle(texture.swizzle), !keeps_swizzle),
        (Unrecorded::Premultiplied, texture.premultiplied && !back.premultiplied),
    ];
    Ok(facts.into_iter().filter(|(_, is_lost)| *is_lost).map(|(fact, _)| fact).collect())
}
