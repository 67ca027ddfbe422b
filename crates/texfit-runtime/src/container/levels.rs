//! From a parsed file to a texture.

use std::borrow::Cow;

use super::{Description, Foreign, ReadError, astc, ktx1};
use crate::{ColourSpace, Family, Texture};

/// A file whose header has been read and checked against its length.
pub struct Parsed<'a> {
    pub description: Description,
    /// Each level as it is stored. It is complete only for a plain texture in a known format.
    pub levels: Vec<&'a [u8]>,
    pub packing: Packing,
}

/// What stands between a level's stored bytes and its blocks, other than supercompression.
#[derive(Clone, Copy)]
pub enum Packing {
    None,
    /// Rows may be padded to four bytes, and 16-bit texels may be big-endian.
    Ktx1Rows {
        swap_bytes: bool,
    },
}

impl<'a> Parsed<'a> {
    /// Only KTX2 has separate names for HDR ASTC. Elsewhere the blocks tell.
    pub fn with_hdr_astc_named(mut self) -> Self {
        if let (Ok(format), Some(blocks)) = (&self.description.format, self.levels.first())
            && format.family() == Family::Astc
            && self.description.supercompression.is_none()
            && self.description.colour_space != Some(ColourSpace::Srgb)
            && astc::looks_hdr(blocks)
        {
            self.description.format = Err(Foreign::Hdr(format.to_string()));
        }
        self
    }

    pub fn into_texture(self, skipped: u32) -> Result<Texture<'a>, ReadError> {
        let Description { size, colour_space, orientation, mirrored, swizzle, premultiplied, .. } =
            self.description;
        let format = self.description.plain_format()?;
        let unpack =
            |(number, stored): (u32, &'a [u8])| match (self.packing, self.description.supercompression) {
                (Packing::Ktx1Rows { swap_bytes }, _) => {
                    Ok(ktx1::tight_rows(stored, format, size.mip(number), swap_bytes))
                }
                #[cfg(feature = "zstd")]
                (_, Some("zstd")) => inflate(stored, format.level_bytes(size.mip(number))).map(Cow::Owned),
                (_, Some(scheme)) => Err(ReadError::Supercompression(scheme)),
                (_, None) => Ok(Cow::Borrowed(stored)),
            };
        let skipped = skipped.min(self.levels.len().saturating_sub(1) as u32);
        let levels = (0..).zip(self.levels).skip(skipped as usize).map(unpack).collect::<Result<_, _>>()?;
        let size = size.mip(skipped);
        Ok(Texture { format, size, levels, colour_space, orientation, mirrored, swizzle, premultiplied })
    }
}

/// The buffer grows only as data really arrives, so a lying header allocates nothing.
#[cfg(feature = "zstd")]
fn inflate(mut stored: &[u8], length: usize) -> Result<Vec<u8>, ReadError> {
    use std::io::Read;

    let damaged = |cause: &dyn std::fmt::Display| {
        ReadError::inconsistent(format_args!("a zstd level is damaged ({cause})"))
    };
    let mut blocks = Vec::new();
    while !stored.is_empty() && blocks.len() <= length {
        let mut frame =
            ruzstd::decoding::StreamingDecoder::new(&mut stored).map_err(|error| damaged(&error))?;
        let room = (length + 1 - blocks.len()) as u64;
        (&mut frame).take(room).read_to_end(&mut blocks).map_err(|error| damaged(&error))?;
        let stated = frame.decoder.get_checksum_from_data();
        if stated.is_some() && stated != frame.decoder.get_calculated_checksum() {
            return Err(damaged(&"its checksum is wrong"));
        }
    }
    if blocks.len() == length { Ok(blocks) } else { Err(damaged(&"its length is wrong")) }
}
