//! The block that stands where there is no sprite.

use crate::{Family, Format};

/// The largest negative step from black, which clamps to it. With 1-bit alpha, that same index is transparent.
const ETC_BLACK: [u8; 8] = [0, 0, 0, 0, 0xFF, 0xFF, 0, 0];
/// A negative step from 0.
const EAC_ZERO: [u8; 8] = [0, 0x10, 0, 0, 0, 0, 0, 0];

/// One block of transparent black, or of black if `format` has no alpha. In many formats, zeros are neither.
pub fn block(format: Format) -> Vec<u8> {
    let mut block = match format {
        // A block of one colour, which follows.
        _ if format.family() == Family::Astc => vec![0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF],
        // Equal end points make the last index transparent.
        Format::Bc1 => vec![0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF],
        // Mode 6.
        Format::Bc7 => vec![0x40],
        Format::Etc1 | Format::Etc2Rgb | Format::Etc2Rgba1 => ETC_BLACK.to_vec(),
        Format::Etc2Rgba8 => [EAC_ZERO, ETC_BLACK].concat(),
        Format::EacR11 | Format::EacRg11 => EAC_ZERO.repeat(2),
        _ => Vec::new(),
    };
    block.resize(format.info().block_bytes, 0);
    block
}
