//! Arm's `.astc`: a 16-byte header and one level, from astcenc's FileFormat.md.

use std::io::Write;

use super::{
    Container, Description, Foreign, ReadError, Shape, WriteError,
    fields::slice,
    levels::{Packing, Parsed},
};
use crate::{Family, Format, Size, Texture};

pub const MAGIC: [u8; 4] = [0x13, 0xAB, 0xA1, 0x5C];
const HEADER_BYTES: u64 = 16;

pub fn parse(file: &[u8]) -> Result<Parsed<'_>, ReadError> {
    let header = slice(file, 0, HEADER_BYTES)?;
    let [block_width, block_height, block_depth] = [4, 5, 6].map(|offset| u32::from(header[offset]));
    let [width, height, depth] = [7, 10, 13]
        .map(|offset| u32::from_le_bytes([header[offset], header[offset + 1], header[offset + 2], 0]));

    let block = Size::new(block_width, block_height);
    let known =
        Format::ALL.iter().copied().find(|format| format.family() == Family::Astc && format.block() == block);
    let format = match known {
        _ if (3..=6).contains(&block_depth) => Err(Foreign::Astc3d),
        Some(format) if block_depth == 1 => Ok(format),
        _ => return Err(ReadError::inconsistent(format_args!("ASTC has no {block}x{block_depth} blocks"))),
    };
    let description =
        Description::new(Container::Astc, format, Size::new(width, height), Shape::new(depth, 1, 1), 1)?;
    let blocks = slice(file, HEADER_BYTES, description.level_bytes(0).unwrap_or(0))?;
    Ok(Parsed { description, levels: vec![blocks], packing: Packing::None })
}

pub fn write(texture: &Texture, output: &mut dyn Write) -> Result<(), WriteError> {
    let Texture { format, size, .. } = *texture;
    if format.family() != Family::Astc {
        return Err(WriteError::CannotHold { container: Container::Astc, format });
    }
    let mut header = MAGIC.to_vec();
    header.extend([format.block().width as u8, format.block().height as u8, 1]);
    for side in [size.width, size.height, 1] {
        header.extend(&side.to_le_bytes()[..3]);
    }
    output.write_all(&header)?;
    Ok(output.write_all(&texture.levels[0])?)
}

/// Whether most of a few blocks, spread through the level, are HDR. An HDR encoder writes little else.
pub fn looks_hdr(level: &[u8]) -> bool {
    let (blocks, _) = level.as_chunks();
    let kinds: Vec<bool> =
        blocks.iter().step_by(blocks.len() / 64 + 1).filter_map(has_hdr_endpoints).collect();
    4 * kinds.iter().filter(|&&is_hdr| is_hdr).count() > 3 * kinds.len()
}

/// Whether an ASTC block plainly holds HDR colours, which a GPU without HDR support draws as magenta.
pub fn is_hdr_block(block: &[u8; 16]) -> bool {
    has_hdr_endpoints(block) == Some(true)
}

/// `None` if its partitions have different endpoint modes, which would take a full decode to find.
fn has_hdr_endpoints(block: &[u8; 16]) -> Option<bool> {
    let bits = u128::from_le_bytes(*block) as u32;
    let field = |start: u32, width: u32| bits >> start & ((1 << width) - 1);
    const VOID_EXTENT: u32 = 0x1FC;
    if field(0, 9) == VOID_EXTENT {
        return Some(field(9, 1) == 1);
    }
    let endpoint_mode = match (field(11, 2), field(23, 2)) {
        (0, _) => field(13, 4),
        (_, 0) => field(25, 4),
        _ => return None,
    };
    Some([2, 3, 7, 11, 14, 15].contains(&endpoint_mode))
}
