//! Pixels to GPU texture blocks and back, on all cores, with the same bytes for any number of them.
//!
//! ```
//! use texfit_codec::{ColourSpace, Format, Image, Options, Size, decode, encode};
//!
//! let image = Image::from_fn(Size::new(20, 12), |x, y| [x as u8 * 12, y as u8 * 20, 90, 255]);
//! let blocks = encode(&image, Format::Rgb565, Options::default())?;
//! assert_eq!(blocks.len(), 20 * 12 * 2);
//! let back = decode(&blocks, Format::Rgb565, image.size(), ColourSpace::Srgb)?;
//! assert!(back.is_opaque());
//! # Ok::<(), texfit_codec::Error>(())
//! ```

#[cfg(feature = "astc")]
mod astc;
mod decode;
mod eac;
mod encode;
mod image;
mod plain;
mod weights;

pub use image::{Image, Pixel};
use texfit_runtime::Family;
pub use texfit_runtime::{ColourSpace, Format, Size};

/// How long an encoder may search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Effort {
    /// For iteration.
    Draft,
    /// For most builds.
    #[default]
    Normal,
    /// For a release.
    Best,
}

/// What the channels hold, which decides how an encoder weighs their errors.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Channels {
    /// Colour with straight alpha. A texel's colour counts as much as the largest alpha in its 3x3
    /// neighbourhood, because filtering reaches that far.
    #[default]
    Colour,
    /// Four values that count the same.
    Independent,
    /// Two values that count the same: one repeated in red, green and blue, and one in alpha.
    GreyAndAlpha,
}

/// How to encode.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Options {
    /// How long to search.
    pub effort: Effort,
    /// What the channels hold.
    pub channels: Channels,
    /// Which form of the format the GPU will sample. ASTC's two forms round differently.
    pub colour_space: ColourSpace,
}

impl Default for Options {
    fn default() -> Self {
        Self { effort: Effort::default(), channels: Channels::default(), colour_space: ColourSpace::Srgb }
    }
}

/// Why pixels could not be encoded or decoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The format is one that texfit only reads, or its crate feature is off.
    #[error("texfit has no encoder for {0}")]
    NoEncoder(Format),
    /// The format's crate feature is off.
    #[error("texfit has no decoder for {0}")]
    NoDecoder(Format),
    /// Some ASTC blocks hold HDR colours.
    #[error("it has HDR blocks, and texfit handles only 8-bit ranges; tone-map it first")]
    Hdr,
    /// The blocks do not match the size.
    #[error("{size} in {format} takes {} bytes, not {found}", format.level_bytes(*size))]
    WrongLength {
        /// The format asked for.
        format: Format,
        /// The size asked for.
        size: Size,
        /// How many bytes were given.
        found: usize,
    },
}

/// Whether [`encode`] takes `format`.
pub fn can_encode(format: Format) -> bool {
    Format::ENCODED.contains(&format) && (cfg!(feature = "astc") || format.family() != Family::Astc)
}

/// Encodes one level. The result is rows of blocks, from the image's first row on.
pub fn encode(image: &Image, format: Format, options: Options) -> Result<Vec<u8>, Error> {
    match format.family() {
        Family::Uncompressed => plain::encode(image, format),
        #[cfg(feature = "astc")]
        Family::Astc => Ok(astc::encode(image, format.block(), options)),
        _ => encode::encode(image, format, options, fearless_simd::Level::new()),
    }
}

/// Decodes one level to the values that a GPU samples, before any conversion from sRGB.
/// Channels that the format lacks are 0, or 255 for alpha. Signed values run from 0 for -1 to 255 for 1.
#[cfg_attr(not(feature = "astc"), allow(unused_variables))]
pub fn decode(blocks: &[u8], format: Format, size: Size, colour_space: ColourSpace) -> Result<Image, Error> {
    if size.area() == 0 || blocks.len() != format.level_bytes(size) {
        return Err(Error::WrongLength { format, size, found: blocks.len() });
    }
    match format.family() {
        Family::Uncompressed => plain::decode(blocks, format, size),
        #[cfg(feature = "astc")]
        Family::Astc => astc::decode(blocks, format.block(), size, colour_space),
        _ => decode::decode(blocks, format, size),
    }
}
