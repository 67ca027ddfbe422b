//! KTX 1, from the Khronos KTX File Format Specification, version 1.1.

use std::{borrow::Cow, io::Write};

use super::{
    Container, Description, Foreign, ReadError, Shape, WriteError,
    fields::{Order, slice},
    khronos,
    levels::{Packing, Parsed},
};
use crate::{ColourSpace, Family, Format, Ids, Size, Swizzle, Texture};

pub const MAGIC: [u8; 12] = *b"\xABKTX 11\xBB\r\n\x1A\n";
const ENDIANNESS: u32 = 0x0403_0201;
const HEADER_BYTES: u64 = 64;

mod gl {
    pub const RED: u32 = 0x1903;
    pub const ALPHA: u32 = 0x1906;
    pub const RGB: u32 = 0x1907;
    pub const RGBA: u32 = 0x1908;
    pub const LUMINANCE: u32 = 0x1909;
    pub const LUMINANCE_ALPHA: u32 = 0x190A;
    pub const RG: u32 = 0x8227;
    pub const BGR: u32 = 0x80E0;
    pub const BGRA: u32 = 0x80E1;
    pub const BYTE: u32 = 0x1401;
    pub const SHORT_4444: u32 = 0x8033;
    pub const SHORT_5551: u32 = 0x8034;
    pub const SHORT_565: u32 = 0x8363;
    pub const SHORT_4444_REVERSED: u32 = 0x8365;
    pub const SHORT_1555_REVERSED: u32 = 0x8366;
    pub const FLOAT_TYPES: [u32; 5] = [0x1406, 0x140B, 0x8D61, 0x8C3B, 0x8C3E];
    pub const SRGB_FORMATS: std::ops::RangeInclusive<u32> = 0x8C40..=0x8C47;
}

/// BC1 whose fourth colour is black and not transparent.
const OPAQUE_BC1: Ids = Ids { plain: Some(0x83F0), srgb: Some(0x8C4C) };

/// Plain texels are named by their `glFormat` and `glType`.
const LAYOUTS: &[([u32; 2], Format, Swizzle)] = &[
    ([gl::RGBA, gl::BYTE], Format::Rgba8, Swizzle::IDENTITY),
    ([gl::BGRA, gl::BYTE], Format::Bgra8, Swizzle::IDENTITY),
    ([gl::RGB, gl::BYTE], Format::Rgb8, Swizzle::IDENTITY),
    ([gl::BGR, gl::BYTE], Format::Bgr8, Swizzle::IDENTITY),
    ([gl::RG, gl::BYTE], Format::Rg8, Swizzle::IDENTITY),
    ([gl::RED, gl::BYTE], Format::R8, Swizzle::IDENTITY),
    ([gl::RGB, gl::SHORT_565], Format::Rgb565, Swizzle::IDENTITY),
    ([gl::RGBA, gl::SHORT_4444], Format::Rgba4444, Swizzle::IDENTITY),
    ([gl::RGBA, gl::SHORT_5551], Format::Rgba5551, Swizzle::IDENTITY),
    ([gl::BGRA, gl::SHORT_4444_REVERSED], Format::Argb4444, Swizzle::IDENTITY),
    ([gl::BGRA, gl::SHORT_1555_REVERSED], Format::Argb1555, Swizzle::IDENTITY),
    ([gl::LUMINANCE, gl::BYTE], Format::R8, Swizzle::GREY),
    ([gl::LUMINANCE_ALPHA, gl::BYTE], Format::Rg8, Swizzle::GREY_ALPHA),
    ([gl::ALPHA, gl::BYTE], Format::R8, Swizzle::ALPHA),
];

pub fn parse(file: &[u8]) -> Result<Parsed<'_>, ReadError> {
    let order = match Order::Little.words(file, 12)? {
        [ENDIANNESS] => Order::Little,
        [mark] if mark.swap_bytes() == ENDIANNESS => Order::Big,
        _ => return Err(ReadError::inconsistent("its byte-order mark is damaged")),
    };
    let [
        gl_type,
        _type_size,
        layout,
        internal,
        _base,
        width,
        height,
        depth,
        layers,
        faces,
        levels,
        key_bytes,
    ] = order.words(file, 16)?;
    let found = find_format(gl_type, layout, internal);
    let format = found.map(|(format, ..)| format).ok_or_else(|| foreign_format(gl_type, internal));
    let shape = Shape::new(depth, layers, faces);
    let mut description = Description {
        colour_space: found.is_some_and(|(.., srgb)| srgb).then_some(ColourSpace::Srgb),
        swizzle: found.map_or(Swizzle::IDENTITY, |(_, swizzle, _)| swizzle),
        ..Description::new(Container::Ktx, format, Size::new(width, height.max(1)), shape, levels)?
    };
    khronos::read_keys(slice(file, HEADER_BYTES, key_bytes.into())?, order, &mut description);

    let mut offset = HEADER_BYTES + u64::from(key_bytes);
    let mut levels = Vec::new();
    for level in 0..description.levels {
        let [length] = order.words(file, offset)?;
        let stored = slice(file, offset + 4, length.into())?;
        // The length that a lone cube map states is that of one face.
        let repeats = if layers == 0 { shape.faces } else { 1 };
        offset += 4 + u64::from(length).next_multiple_of(4) * u64::from(repeats);
        levels.push(stored);
        match description.format {
            Ok(format) if shape == Shape::PLAIN => {
                check_length(stored.len(), format, description.size.mip(level))?
            }
            // Writers disagree on the lengths of such files, and they will not be read.
            _ => break,
        }
    }

    let packing = match description.format {
        Ok(format) if format.family() == Family::Uncompressed => {
            Packing::Ktx1Rows { swap_bytes: order == Order::Big && gl_type != gl::BYTE }
        }
        _ => Packing::None,
    };
    Ok(Parsed { description, levels, packing })
}

/// The format, its swizzle, and whether it is sRGB.
fn find_format(gl_type: u32, layout: u32, internal: u32) -> Option<(Format, Swizzle, bool)> {
    let by_id = Format::with_id(internal, |info| info.gl);
    if [OPAQUE_BC1.plain, OPAQUE_BC1.srgb].contains(&Some(internal)) {
        Some((Format::Bc1, Swizzle::OPAQUE, OPAQUE_BC1.srgb == Some(internal)))
    } else if let Some((format, srgb)) = by_id.filter(|(format, _)| format.family() != Family::Uncompressed) {
        Some((format, Swizzle::IDENTITY, srgb))
    } else {
        let &(_, format, swizzle) = LAYOUTS.iter().find(|(known, ..)| *known == [layout, gl_type])?;
        Some((format, swizzle, gl::SRGB_FORMATS.contains(&internal) || by_id.is_some_and(|(_, srgb)| srgb)))
    }
}

fn foreign_format(gl_type: u32, internal: u32) -> Foreign {
    match internal {
        0x8C00..=0x8C03 | 0x8A54..=0x8A57 | 0x9137 | 0x9138 | 0x93F0 | 0x93F1 => Foreign::Pvrtc,
        0x93C0..=0x93C9 | 0x93E0..=0x93E9 => Foreign::Astc3d,
        0x8E8E | 0x8E8F => Foreign::Hdr("BC6H".to_owned()),
        _ if gl::FLOAT_TYPES.contains(&gl_type) => Foreign::Hdr(format!("OpenGL format {internal:#06X}")),
        _ => Foreign::Other(format!("OpenGL format {internal:#06X}")),
    }
}

/// The bytes of a row of blocks, without and with its padding.
fn row_bytes(format: Format, size: Size) -> (usize, usize) {
    let tight = format.level_bytes(Size::new(size.width, 1));
    (tight, tight.next_multiple_of(4))
}

/// Rows should be padded, but some writers leave them tight.
fn check_length(length: usize, format: Format, size: Size) -> Result<(), ReadError> {
    let padded = row_bytes(format, size).1 * size.in_blocks(format.block()).height as usize;
    if length == padded || length == format.level_bytes(size) {
        return Ok(());
    }
    Err(ReadError::inconsistent(format_args!(
        "a {size} level of {format} takes {padded} bytes, not {length}"
    )))
}

/// Plain texels without padding, in little-endian order.
pub fn tight_rows(stored: &[u8], format: Format, size: Size, swap_bytes: bool) -> Cow<'_, [u8]> {
    let (tight, padded) = row_bytes(format, size);
    let mut texels = Cow::Borrowed(stored);
    if stored.len() != format.level_bytes(size) {
        texels = stored.chunks(padded).map(|row| &row[..tight]).collect::<Vec<_>>().concat().into();
    }
    if swap_bytes { swapped(texels) } else { texels }
}

fn swapped(mut words: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    words.to_mut().as_chunks_mut::<2>().0.iter_mut().for_each(|word| word.reverse());
    words
}

pub fn write(texture: &Texture, big_endian: bool, output: &mut dyn Write) -> Result<(), WriteError> {
    let Texture { format, size, .. } = *texture;
    let order = if big_endian { Order::Big } else { Order::Little };
    // Some loaders, such as LÖVE's, know only the opaque id, so that is used wherever it means the same.
    let is_opaque_bc1 =
        (format, texture.swizzle) == (Format::Bc1, Swizzle::OPAQUE) || texture.is_bc1_without_holes();
    let (ids, channels) =
        if is_opaque_bc1 { (OPAQUE_BC1, 3) } else { (format.info().gl, format.info().channels) };
    let internal =
        ids.get(texture.colour_space).ok_or(WriteError::CannotHold { container: Container::Ktx, format })?;
    let base = [gl::RED, gl::RG, gl::RGB, gl::RGBA][channels - 1];
    let [layout, gl_type] =
        LAYOUTS.iter().find(|(_, known, _)| *known == format).map_or([0, 0], |(layout, ..)| *layout);
    let type_size = if [0, gl::BYTE].contains(&gl_type) { 1 } else { 2 };
    // Version 1 defines no key for a swizzle, so its readers would not apply one.
    let keys = khronos::write_keys(texture, Swizzle::IDENTITY, Container::Ktx, order);

    let mut header = MAGIC.to_vec();
    header.extend(order.bytes(&[ENDIANNESS, gl_type, type_size, layout, internal, base]));
    header.extend(order.bytes(&[
        size.width,
        size.height,
        0,
        0,
        1,
        texture.levels.len() as u32,
        keys.len() as u32,
    ]));
    header.extend(keys);
    output.write_all(&header)?;
    for (number, level) in (0..).zip(&texture.levels) {
        let (tight, padded) = row_bytes(format, size.mip(number));
        let mut stored = Cow::Borrowed(&level[..]);
        if tight != padded {
            stored = level
                .chunks(tight)
                .flat_map(|row| [row, &[0; 3][..padded - tight]])
                .collect::<Vec<_>>()
                .concat()
                .into();
        }
        if big_endian && type_size == 2 {
            stored = swapped(stored);
        }
        output.write_all(&order.bytes(&[stored.len() as u32]))?;
        output.write_all(&stored)?;
    }
    Ok(())
}
