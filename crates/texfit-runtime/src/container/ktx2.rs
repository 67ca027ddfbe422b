//! KTX2, from the Khronos KTX File Format Specification, version 2.

use std::{borrow::Cow, io::Write};

use ktx2::{Header, Index, LevelIndex, SupercompressionScheme, TransferFunction, dfd};

use super::{
    Container, Description, Foreign, ReadError, Shape, WriteError,
    fields::{Order, slice},
    khronos,
    levels::{Packing, Parsed},
};
use crate::{ColourSpace, Format, Ids, Size, Swizzle, Texture};

/// BC1 whose fourth colour is black and not transparent.
const OPAQUE_BC1: Ids = Ids { plain: Some(131), srgb: Some(132) };

pub fn parse(file: &[u8]) -> Result<Parsed<'_>, ReadError> {
    let header = Header::from_bytes(record(file, 0)?).map_err(ReadError::inconsistent)?;
    let index = header.index;
    slice(file, index.sgd_byte_offset, index.sgd_byte_length)?;
    let descriptor = slice(file, index.dfd_byte_offset.into(), index.dfd_byte_length.into())?;
    // The basic block comes first, after the total length and its own header.
    let Some(&[colour_model, _primaries, transfer, flags]) = descriptor.get(12..16) else {
        return Err(ReadError::inconsistent("it has no data format descriptor"));
    };

    let vulkan = header.format.map_or(0, |format| format.value());
    let is_opaque_bc1 = [OPAQUE_BC1.plain, OPAQUE_BC1.srgb].contains(&Some(vulkan));
    let found = match is_opaque_bc1 {
        true => Some((Format::Bc1, OPAQUE_BC1.srgb == Some(vulkan))),
        false => Format::with_id(vulkan, |info| info.vulkan),
    };
    let format = found.map(|(format, _)| format).ok_or_else(|| foreign_format(header.format, colour_model));
    let size = Size::new(header.pixel_width, header.pixel_height.max(1));
    let shape = Shape::new(header.pixel_depth, header.layer_count, header.face_count);
    let mut description = Description {
        colour_space: match TransferFunction::new(transfer) {
            _ if found.is_some_and(|(_, srgb)| srgb) => Some(ColourSpace::Srgb),
            Some(TransferFunction::SRGB) => Some(ColourSpace::Srgb),
            Some(TransferFunction::Linear) => Some(ColourSpace::Linear),
            _ => None,
        },
        swizzle: if is_opaque_bc1 { Swizzle::OPAQUE } else { Swizzle::IDENTITY },
        premultiplied: flags & dfd::DataFormatFlags::ALPHA_PREMULTIPLIED.bits() != 0,
        supercompression: header.supercompression_scheme.map(|scheme| match scheme {
            SupercompressionScheme::Zstandard => "zstd",
            SupercompressionScheme::ZLIB => "zlib",
            SupercompressionScheme::BasisLZ => "BasisLZ",
            _ => "a vendor's scheme",
        }),
        ..Description::new(Container::Ktx2, format, size, shape, header.level_count)?
    };
    let keys = slice(file, index.kvd_byte_offset.into(), index.kvd_byte_length.into())?;
    khronos::read_keys(keys, Order::Little, &mut description);

    let level = |number: u32| {
        let entry =
            LevelIndex::from_bytes(record(file, Header::LENGTH + number as usize * LevelIndex::LENGTH)?);
        let length = if description.supercompression.is_some() {
            entry.uncompressed_byte_length
        } else {
            entry.byte_length
        };
        match description.level_bytes(number).filter(|&needed| needed != length) {
            Some(needed) => Err(ReadError::inconsistent(format_args!(
                "level {number} takes {needed} bytes, not {length}"
            ))),
            None => slice(file, entry.byte_offset, entry.byte_length),
        }
    };
    let levels = (0..description.levels).map(level).collect::<Result<_, _>>()?;
    Ok(Parsed { description, levels, packing: Packing::None })
}

fn record<const LENGTH: usize>(file: &[u8], offset: usize) -> Result<&[u8; LENGTH], ReadError> {
    Ok(&slice(file, offset as u64, LENGTH as u64)?.as_chunks().0[0])
}

fn foreign_format(format: Option<ktx2::Format>, colour_model: u8) -> Foreign {
    let Some(format) = format else {
        return match colour_model {
            163 => Foreign::Basis("ETC1S"),
            166..=168 => Foreign::Basis("UASTC"),
            169 => Foreign::Basis("XUASTC"),
            _ => Foreign::Other(format!("colour model {colour_model}, with no Vulkan format")),
        };
    };
    let name = format!("{format:?}");
    match format.value() {
        1_000_054_000..=1_000_054_007 => Foreign::Pvrtc,
        1_000_288_000..=1_000_288_029 => Foreign::Astc3d,
        _ if name.contains("FLOAT") => Foreign::Hdr(name),
        _ => Foreign::Other(name),
    }
}

pub fn write(texture: &Texture, zstd: bool, output: &mut dyn Write) -> Result<(), WriteError> {
    let Texture { format, size, .. } = *texture;
    let (ids, swizzle) = match (format, texture.swizzle) {
        (Format::Bc1, Swizzle::OPAQUE) => (OPAQUE_BC1, Swizzle::IDENTITY),
        (_, swizzle) => (format.info().vulkan, swizzle),
    };
    let cannot_hold = || WriteError::CannotHold { container: Container::Ktx2, format };
    let vulkan = ids.get(texture.colour_space).and_then(ktx2::Format::new).ok_or_else(cannot_hold)?;
    let (mut basic, type_size) =
        dfd::Basic::from_format_with(vulkan, texture.premultiplied, None, None, None)
            .map_err(|_| cannot_hold())?;
    match texture.colour_space {
        None => basic.transfer_function = None,
        Some(ColourSpace::Srgb) => basic.transfer_function = Some(TransferFunction::SRGB),
        Some(ColourSpace::Linear) => {}
    }
    let mut descriptor = dfd::Block::Basic(basic).to_vec();
    descriptor.splice(..0, (descriptor.len() as u32 + 4).to_le_bytes());
    let keys = khronos::write_keys(texture, swizzle, Container::Ktx2, Order::Little);

    let levels: Vec<Cow<[u8]>> = match zstd {
        true => {
            texture.levels.iter().map(|level| deflate(level).map(Cow::Owned)).collect::<Result<_, _>>()?
        }
        false => texture.levels.iter().map(|level| Cow::Borrowed(&level[..])).collect(),
    };
    let descriptor_offset = Header::LENGTH + LevelIndex::LENGTH * levels.len();
    let keys_offset = descriptor_offset + descriptor.len();
    // The smallest level comes first. Each starts on a whole block and a whole word, unless supercompressed.
    let alignment = match format.info().block_bytes {
        _ if zstd => 1,
        3 => 12,
        bytes => bytes.max(4),
    };
    let mut offsets = vec![0; levels.len()];
    let mut end = keys_offset + keys.len();
    for (offset, level) in offsets.iter_mut().zip(&levels).rev() {
        *offset = end.next_multiple_of(alignment);
        end = *offset + level.len();
    }

    let header = Header {
        format: Some(vulkan),
        type_size,
        pixel_width: size.width,
        pixel_height: size.height,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 1,
        level_count: levels.len() as u32,
        supercompression_scheme: zstd.then_some(SupercompressionScheme::Zstandard),
        index: Index {
            dfd_byte_offset: descriptor_offset as u32,
            dfd_byte_length: descriptor.len() as u32,
            kvd_byte_offset: keys_offset as u32,
            kvd_byte_length: keys.len() as u32,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let mut start = header.as_bytes().to_vec();
    for ((&offset, stored), blocks) in offsets.iter().zip(&levels).zip(&texture.levels) {
        let entry = LevelIndex {
            byte_offset: offset as u64,
            byte_length: stored.len() as u64,
            uncompressed_byte_length: blocks.len() as u64,
        };
        start.extend(entry.as_bytes());
    }
    start.extend(descriptor);
    start.extend(keys);
    output.write_all(&start)?;

    let mut written = start.len();
    for (offset, level) in offsets.into_iter().zip(&levels).rev() {
        output.write_all(&[0; 16][..offset - written])?;
        output.write_all(level)?;
        written = offset + level.len();
    }
    Ok(())
}

#[cfg(feature = "zstd")]
fn deflate(level: &[u8]) -> Result<Vec<u8>, WriteError> {
    Ok(ruzstd::encoding::compress_to_vec(level, ruzstd::encoding::CompressionLevel::Fastest))
}

#[cfg(not(feature = "zstd"))]
fn deflate(_level: &[u8]) -> Result<Vec<u8>, WriteError> {
    Err(WriteError::NoZstd)
}
