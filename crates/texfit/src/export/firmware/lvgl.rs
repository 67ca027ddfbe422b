//! Images for LVGL 9, in the formats that its default build draws.

use super::{
    EmitError,
    source::{common_words, filled},
};
use crate::{
    export::preprocess::Macros,
    tilemap::{Packed, PixelFormat},
};

pub const HEADER_BYTES: usize = 12;
const MAGIC: u8 = 0x19;
const BLACK_AND_WHITE: [u8; 8] = [0, 0, 0, 255, 255, 255, 255, 255];

/// The name and number of its `lv_color_format_t`.
pub fn format_of(packed: &Packed) -> Result<(&'static str, u8), EmitError> {
    if !packed.map.is_empty() {
        return Err(EmitError::Lvgl("tiles that are stored once; leave out `dedupe`"));
    } else if u16::try_from(row_bytes(packed)).is_err() {
        return Err(EmitError::Lvgl("rows of 65536 bytes; choose a smaller format"));
    }
    Ok(match packed.format {
        PixelFormat::Grey => ("L8", 0x06),
        PixelFormat::Indexed1 | PixelFormat::Mono => ("I1", 0x07),
        PixelFormat::Indexed2 => ("I2", 0x08),
        PixelFormat::Indexed4 => ("I4", 0x09),
        PixelFormat::Indexed8 => ("I8", 0x0A),
        PixelFormat::Rgb888 => ("RGB888", 0x0F),
        PixelFormat::Argb8888 => ("ARGB8888", 0x10),
        PixelFormat::Rgb565 if packed.order.little_endian => ("RGB565", 0x12),
        PixelFormat::Rgb565 => ("RGB565_SWAPPED", 0x1B),
        PixelFormat::Argb8565 => ("RGB565A8", 0x14),
        PixelFormat::Argb4444 | PixelFormat::Argb6666 => {
            return Err(EmitError::Lvgl("4444 or 6666; choose 8565"));
        }
    })
}

/// 8565 is a plane of colour and then one of alpha, and its stride is that of the first.
fn row_bytes(packed: &Packed) -> usize {
    let format = if packed.format == PixelFormat::Argb8565 { PixelFormat::Rgb565 } else { packed.format };
    format.row_bytes(packed.tile.width as usize)
}

/// A palette always has every entry that its format can name.
fn palette_bytes(packed: &Packed) -> usize {
    if packed.format.is_indexed() || packed.format == PixelFormat::Mono {
        4 << packed.format.bits()
    } else {
        0
    }
}

pub fn data_length(packed: &Packed) -> usize {
    palette_bytes(packed) + packed.pixels.len()
}

fn data(packed: &Packed) -> Vec<u8> {
    let mut data =
        if packed.format == PixelFormat::Mono { BLACK_AND_WHITE.to_vec() } else { packed.palette.clone() };
    data.resize(palette_bytes(packed), 0);
    if packed.format == PixelFormat::Argb8565 {
        let pixels = packed.pixels.as_chunks::<3>().0.iter();
        data.extend(pixels.clone().flat_map(|&[low, high, _]| [low, high]));
        data.extend(pixels.map(|&[_, _, alpha]| alpha));
    } else {
        data.extend_from_slice(&packed.pixels);
    }
    data
}

pub fn binary(packed: &Packed) -> Result<Vec<u8>, EmitError> {
    let (flags, reserved) = (0, 0);
    let fields =
        [flags, packed.tile.width as u16, packed.tile.height as u16, row_bytes(packed) as u16, reserved];
    Ok([&[MAGIC, format_of(packed)?.1], fields.map(u16::to_le_bytes).as_flattened(), &data(packed)].concat())
}

/// The `.c` file and the `.h` file.
pub fn source(identifier: &str, packed: &Packed) -> Result<[Vec<u8>; 2], EmitError> {
    let mut words = common_words(identifier, packed);
    words.extend([
        ("LVGL_FORMAT", format!("LV_COLOR_FORMAT_{}", format_of(packed)?.0)),
        ("ROW_BYTES", row_bytes(packed).to_string()),
    ]);
    let macros = Macros { switches: Vec::new(), words };
    Ok([
        filled(include_str!("lvgl.c"), &macros, &[&data(packed)]),
        macros.apply(include_str!("lvgl.h")).into_bytes(),
    ])
}
