//! DDS, from Microsoft's DDS_HEADER, DDS_PIXELFORMAT and DDS_HEADER_DXT10 references.
//!
//! Shipped games have files with wrong header lengths, flags and linear sizes, so those fields are not read.

use std::io::Write;

use super::{
    Container, DdsHeader, Description, Foreign, ReadError, Shape, WriteError,
    fields::{Order, slice},
    levels::{Packing, Parsed},
};
use crate::{ColourSpace, Family, Format, Size, Swizzle, Texture};

pub const MAGIC: [u8; 4] = *b"DDS ";
const OLD_HEADER_END: u64 = 128;
const DX10_HEADER_END: u64 = 148;

mod flags {
    pub const ALWAYS: u32 = 0x1007;
    pub const PITCH: u32 = 0x8;
    pub const MIP_COUNT: u32 = 0x2_0000;
    pub const LINEAR_SIZE: u32 = 0x8_0000;
    pub const DEPTH: u32 = 0x80_0000;
}

mod pixel_flags {
    pub const HAS_ALPHA: u32 = 0x1;
    pub const ONLY_ALPHA: u32 = 0x2;
    pub const FOUR_CC: u32 = 0x4;
    pub const RGB: u32 = 0x40;
    pub const LUMINANCE: u32 = 0x2_0000;
    pub const SIGNED: u32 = 0x8_0000;
}

mod caps {
    pub const TEXTURE: u32 = 0x1000;
    pub const MIPS: u32 = 0x40_0008;
    pub const CUBE: u32 = 0x200;
    pub const CUBE_FACES: u32 = 0xFC00;
    pub const VOLUME: u32 = 0x20_0000;
}

mod dx10 {
    pub const TEXTURE_2D: u32 = 3;
    pub const TEXTURE_3D: u32 = 4;
    pub const CUBE: u32 = 0x4;
    pub const PREMULTIPLIED: u32 = 2;
    pub const A8: u32 = 65;
    /// Plain, sRGB and typeless.
    pub const BGRX: [u32; 3] = [88, 93, 92];
}

/// How an old header names a format.
#[derive(Clone, Copy, PartialEq)]
enum OldName {
    Code([u8; 4]),
    /// Bits in a texel, and the masks of red, green, blue and alpha.
    Masks(u32, [u32; 4]),
    /// The same, where the first mask is for grey.
    Luminance(u32, [u32; 4]),
}

/// Where several names mean one thing, the first is the one that is written.
#[rustfmt::skip]
const OLD_NAMES: &[(OldName, Format, Swizzle)] = {
    use {Format::*, OldName::*};
    const PLAIN: Swizzle = Swizzle::IDENTITY;
    &[
        (Code(*b"DXT1"), Bc1, PLAIN),
        (Code(*b"DXT3"), Bc2, PLAIN),
        (Code(*b"DXT5"), Bc3, PLAIN),
        (Code(*b"RXGB"), Bc3, Swizzle::RED_IN_ALPHA),
        (Code(*b"ATI1"), Bc4, PLAIN),
        (Code(*b"BC4U"), Bc4, PLAIN),
        (Code(*b"BC4S"), Bc4Signed, PLAIN),
        (Code(*b"ATI2"), Bc5, PLAIN),
        (Code(*b"BC5U"), Bc5, PLAIN),
        (Code(*b"BC5S"), Bc5Signed, PLAIN),
        (Code(*b"ETC "), Etc1, PLAIN),
        (Code(*b"ETC1"), Etc1, PLAIN),
        (Masks(32, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000]), Rgba8, PLAIN),
        (Masks(32, [0xFF, 0xFF00, 0xFF_0000, 0]), Rgba8, Swizzle::OPAQUE),
        (Masks(32, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]), Bgra8, PLAIN),
        (Masks(32, [0xFF_0000, 0xFF00, 0xFF, 0]), Bgra8, Swizzle::OPAQUE),
        (Masks(24, [0xFF, 0xFF00, 0xFF_0000, 0]), Rgb8, PLAIN),
        (Masks(24, [0xFF_0000, 0xFF00, 0xFF, 0]), Bgr8, PLAIN),
        (Masks(16, [0xF800, 0x7E0, 0x1F, 0]), Rgb565, PLAIN),
        (Masks(16, [0xF000, 0xF00, 0xF0, 0xF]), Rgba4444, PLAIN),
        (Masks(16, [0xF800, 0x7C0, 0x3E, 0x1]), Rgba5551, PLAIN),
        (Masks(16, [0xF00, 0xF0, 0xF, 0xF000]), Argb4444, PLAIN),
        (Masks(16, [0xF00, 0xF0, 0xF, 0]), Argb4444, Swizzle::OPAQUE),
        (Masks(16, [0x7C00, 0x3E0, 0x1F, 0x8000]), Argb1555, PLAIN),
        (Masks(16, [0x7C00, 0x3E0, 0x1F, 0]), Argb1555, Swizzle::OPAQUE),
        (Masks(16, [0xFF, 0xFF00, 0, 0]), Rg8, PLAIN),
        (Masks(8, [0xFF, 0, 0, 0]), R8, PLAIN),
        (Masks(8, [0, 0, 0, 0xFF]), R8, Swizzle::ALPHA),
        (Luminance(8, [0xFF, 0, 0, 0]), R8, Swizzle::GREY),
        (Luminance(16, [0xFF, 0, 0, 0xFF00]), Rg8, Swizzle::GREY_ALPHA),
    ]
};

/// Each code for premultiplied alpha, with its straight twin.
const PREMULTIPLIED_CODES: [([u8; 4], [u8; 4]); 2] = [(*b"DXT2", *b"DXT3"), (*b"DXT4", *b"DXT5")];

/// What a header says of the texels.
struct Texels {
    format: Result<Format, Foreign>,
    swizzle: Swizzle,
    srgb: bool,
    premultiplied: bool,
}

pub fn parse(file: &[u8]) -> Result<Parsed<'_>, ReadError> {
    let [flags, height, width, _linear_size, depth, levels] = Order::Little.words(file, 8)?;
    let pixel_format: [u32; 7] = Order::Little.words(file, 80)?;
    let [caps, caps2, ..] = Order::Little.words::<5>(file, 108)?;

    let mut is_volume = caps2 & caps::VOLUME != 0 || flags & flags::DEPTH != 0;
    let mut faces = if caps2 & caps::CUBE != 0 { (caps2 & caps::CUBE_FACES).count_ones().max(2) } else { 1 };
    let (texels, layers, start) = if pixel_format[1].to_le_bytes() == *b"DX10" {
        let [dxgi, dimension, misc, layers, alpha_mode] = Order::Little.words(file, OLD_HEADER_END)?;
        is_volume = dimension == dx10::TEXTURE_3D;
        faces = if misc & dx10::CUBE != 0 { 6 } else { faces };
        (
            Texels { premultiplied: alpha_mode & 7 == dx10::PREMULTIPLIED, ..dx10_texels(dxgi) },
            layers,
            DX10_HEADER_END,
        )
    } else {
        (old_texels(pixel_format), 1, OLD_HEADER_END)
    };

    let shape = Shape::new(if is_volume { depth } else { 1 }, layers, faces);
    let has_mips = flags & flags::MIP_COUNT != 0 || caps & caps::MIPS != 0;
    let mut description = Description {
        colour_space: texels.srgb.then_some(ColourSpace::Srgb),
        swizzle: texels.swizzle,
        premultiplied: texels.premultiplied,
        ..Description::new(
            Container::Dds,
            texels.format,
            Size::new(width, height),
            shape,
            if has_mips { levels } else { 1 },
        )?
    };
    // Some writers store a whole chain and count only its top.
    let whole_chain = Description { levels: description.size.full_mip_count(), ..description.clone() };
    if description.levels == 1 && whole_chain.gpu_bytes() == Some(file.len() as u64 - start) {
        description = whole_chain;
    }

    let mut rest = slice(file, start, description.gpu_bytes().unwrap_or(0))?;
    let next_level = |level| rest.split_off(..description.level_bytes(level)? as usize);
    let levels = (0..description.levels).filter_map(next_level).collect();
    Ok(Parsed { description, levels, packing: Packing::None })
}

fn dx10_texels(dxgi: u32) -> Texels {
    let known = |format, swizzle, srgb| Texels { format: Ok(format), swizzle, srgb, premultiplied: false };
    let foreign = |foreign| Texels { format: Err(foreign), ..known(Format::Rgba8, Swizzle::IDENTITY, false) };
    // A typeless format has the number before its plain one, but for BGRA.
    let is_typeless =
        [27, 48, 60, 70, 73, 76, 79, 82, 97].contains(&dxgi) || (133..=185).step_by(4).any(|id| id == dxgi);
    let id = if dxgi == 90 { 87 } else { dxgi + u32::from(is_typeless) };
    match (Format::with_id(id, |info| info.dxgi), dxgi) {
        (Some((format, srgb)), _) => known(format, Swizzle::IDENTITY, srgb),
        (_, dx10::A8) => known(Format::R8, Swizzle::ALPHA, false),
        _ if dx10::BGRX.contains(&dxgi) => known(Format::Bgra8, Swizzle::OPAQUE, dxgi == dx10::BGRX[1]),
        (_, 94..=96) => foreign(Foreign::Hdr("BC6H".to_owned())),
        (_, 2 | 6 | 10 | 16 | 26 | 34 | 41 | 54 | 67) => foreign(Foreign::Hdr(format!("DXGI format {dxgi}"))),
        (_, 0) => foreign(Foreign::Other("in no format (its header says DXGI format 0, unknown)".to_owned())),
        _ => foreign(Foreign::Other(format!("DXGI format {dxgi}"))),
    }
}

fn old_texels([flags, code, bits, red, green, blue, alpha]: [u32; 7]) -> Texels {
    let has_masks = flags & (pixel_flags::RGB | pixel_flags::LUMINANCE | pixel_flags::ONLY_ALPHA) != 0;
    let alpha = if flags & (pixel_flags::HAS_ALPHA | pixel_flags::ONLY_ALPHA) != 0 { alpha } else { 0 };
    let straight_twin =
        PREMULTIPLIED_CODES.iter().find(|(premultiplied, _)| *premultiplied == code.to_le_bytes());
    let name = if code != 0 && (flags & pixel_flags::FOUR_CC != 0 || !has_masks) {
        OldName::Code(straight_twin.map_or(code.to_le_bytes(), |(_, straight)| *straight))
    } else if flags & pixel_flags::LUMINANCE != 0 {
        // Writers disagree on the masks of grey, and the number of bits with the alpha flag says it all.
        OldName::Luminance(bits, [0xFF, 0, 0, if alpha == 0 { 0 } else { 0xFF00 }])
    } else {
        OldName::Masks(bits, [red, green, blue, alpha])
    };
    let found = OLD_NAMES.iter().find(|(known, ..)| *known == name && flags & pixel_flags::SIGNED == 0);
    let foreign = || match name {
        OldName::Code(_) if (111..=116).contains(&code) => Foreign::Hdr(format!("D3DFORMAT {code}")),
        OldName::Code([b'P', b'T', b'C', _]) => Foreign::Pvrtc,
        OldName::Code(code) => Foreign::Other(format!("FourCC `{}`", code.escape_ascii())),
        _ => Foreign::Other(format!("{bits}-bit with the masks {red:x}, {green:x}, {blue:x}, {alpha:x}")),
    };
    Texels {
        format: found.map(|(_, format, _)| *format).ok_or_else(foreign),
        swizzle: found.map_or(Swizzle::IDENTITY, |(.., swizzle)| *swizzle),
        srgb: false,
        premultiplied: straight_twin.is_some(),
    }
}

pub fn write(texture: &Texture, header: DdsHeader, output: &mut dyn Write) -> Result<(), WriteError> {
    let Texture { format, size, .. } = *texture;
    let (pixel_format, dx10_header) = match (header, old_pixel_format(texture), dx10_header(texture)) {
        (DdsHeader::Old, Some(old), _) | (DdsHeader::Automatic, Some(old), None) => (old, None),
        (DdsHeader::Automatic, Some(old), Some(_)) if !prefers_dx10(texture) => (old, None),
        (DdsHeader::Automatic | DdsHeader::Dx10, _, Some(new)) => {
            (pixel_format_of(OldName::Code(*b"DX10")), Some(new))
        }
        _ => return Err(WriteError::CannotHold { container: Container::Dds, format }),
    };
    let (size_flag, stated_size) = match format.family() {
        Family::Uncompressed => (flags::PITCH, format.level_bytes(Size::new(size.width, 1))),
        _ => (flags::LINEAR_SIZE, format.level_bytes(size)),
    };
    let levels = texture.levels.len() as u32;
    let (mip_flag, mip_caps) = if levels > 1 { (flags::MIP_COUNT, caps::MIPS) } else { (0, 0) };

    let mut words = vec![u32::from_le_bytes(MAGIC), 124, flags::ALWAYS | size_flag | mip_flag];
    words.extend([size.height, size.width, stated_size as u32, 0, levels]);
    words.extend([0; 11]);
    words.extend(pixel_format);
    words.extend([caps::TEXTURE | mip_caps, 0, 0, 0, 0]);
    words.extend(dx10_header.iter().flatten());
    output.write_all(&Order::Little.bytes(&words))?;
    Ok(texture.levels.iter().try_for_each(|level| output.write_all(level))?)
}

/// Whether the new header says more than the old.
fn prefers_dx10(texture: &Texture) -> bool {
    let is_srgb =
        texture.colour_space == Some(ColourSpace::Srgb) && texture.format.info().dxgi.srgb.is_some();
    let only_old_has_swizzle = texture.swizzle != Swizzle::IDENTITY
        && texture.format != Format::Bgra8
        && OLD_NAMES
            .iter()
            .any(|&(_, format, swizzle)| (format, swizzle) == (texture.format, texture.swizzle));
    (is_srgb || texture.premultiplied) && !only_old_has_swizzle
}

fn dx10_header(texture: &Texture) -> Option<[u32; 5]> {
    let dxgi = match (texture.format, texture.swizzle) {
        (Format::R8, Swizzle::ALPHA) => dx10::A8,
        (Format::Bgra8, Swizzle::OPAQUE) => {
            dx10::BGRX[usize::from(texture.colour_space == Some(ColourSpace::Srgb))]
        }
        (format, _) => format.info().dxgi.get(texture.colour_space)?,
    };
    Some([dxgi, dx10::TEXTURE_2D, 0, 1, if texture.premultiplied { dx10::PREMULTIPLIED } else { 0 }])
}

fn old_pixel_format(texture: &Texture) -> Option<[u32; 8]> {
    let with_swizzle = |wanted| {
        OLD_NAMES.iter().find(|&&(_, format, swizzle)| (format, swizzle) == (texture.format, wanted))
    };
    let (name, ..) = with_swizzle(texture.swizzle).or(with_swizzle(Swizzle::IDENTITY))?;
    let twin = PREMULTIPLIED_CODES
        .iter()
        .find(|(_, straight)| texture.premultiplied && OldName::Code(*straight) == *name);
    Some(pixel_format_of(twin.map_or(*name, |(premultiplied, _)| OldName::Code(*premultiplied))))
}

fn pixel_format_of(name: OldName) -> [u32; 8] {
    let (flags, code, bits, [red, green, blue, alpha]) = match name {
        OldName::Code(code) => (pixel_flags::FOUR_CC, u32::from_le_bytes(code), 0, [0; 4]),
        OldName::Masks(bits, masks @ [0, 0, 0, _]) => (pixel_flags::ONLY_ALPHA, 0, bits, masks),
        OldName::Masks(bits, masks) => (pixel_flags::RGB, 0, bits, masks),
        OldName::Luminance(bits, masks) => (pixel_flags::LUMINANCE, 0, bits, masks),
    };
    let alpha_flag = if alpha != 0 && red != 0 { pixel_flags::HAS_ALPHA } else { 0 };
    [32, flags | alpha_flag, code, bits, red, green, blue, alpha]
}
