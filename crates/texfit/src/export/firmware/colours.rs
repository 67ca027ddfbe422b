//! Named colours as constants in a packed format.

use texfit_codec::{Image, Pixel};
use texfit_runtime::Size;

use super::{Emit, marks::GENERATED};
use crate::{
    palette::Colours,
    tilemap::{Order, Packing, PixelFormat, Rounding, Sheet},
};

impl Colours {
    /// Each name, with the value that a pixel of its colour gets. Colours below half alpha get the key, if the format
    /// has one; any other is left as it is, even if that is the key too.
    fn values(
        &self,
        format: PixelFormat,
        rounding: Rounding,
        order: Order,
    ) -> impl Iterator<Item = (&str, u32)> {
        let pack = |colour: fn(Pixel) -> Pixel, has_keys| {
            let column = Image::new(
                Size::new(1, self.0.len() as u32),
                self.0.iter().map(|entry| colour(entry.1)).collect(),
            );
            let packed =
                Sheet::whole(column).pack(&Packing { order, rounding, has_keys, ..Packing::new(format) });
            packed.expect("the usual keys suit their formats").pixels
        };
        let (keyed, opaque) =
            (pack(|colour| colour, true), pack(|[red, green, blue, _]| [red, green, blue, 255], false));
        self.0.iter().enumerate().map(move |(row, (name, colour))| {
            let pixels = if format.has_alpha() || colour[3] < 128 { &keyed } else { &opaque };
            let bytes = pixels[row * format.row_bytes(1)..][..format.row_bytes(1)].iter();
            let value = bytes.fold(0, |value, &byte| value << 8 | u32::from(byte));
            (name.as_str(), if format == PixelFormat::Mono { value >> 7 } else { value })
        })
    }

    /// A source file of constants in `format`, which is not indexed. With `order.little_endian` their bytes are
    /// reversed. Any `emit` but C++ and Rust gives C.
    pub fn source(&self, format: PixelFormat, rounding: Rounding, order: Order, emit: Emit) -> String {
        let (prefix, bits) = (prefix(format), format.bits().next_power_of_two().max(8));
        let line = |(name, value): (&str, u32)| {
            let value = hexadecimal(value, format);
            match emit {
                Emit::Cpp => format!("constexpr uint{bits}_t {prefix}_{name} = {value};\n"),
                Emit::Rust => format!("pub const {prefix}_{}: u{bits} = {value};\n", shouted(name)),
                _ => format!("#define {prefix}_{name} {value}u\n"),
            }
        };
        let lines: String = self.values(format, rounding, order).map(line).collect();
        match emit {
            Emit::Cpp => format!(
                "// {GENERATED}\n#pragma once\n\n#include <stdint.h>\n\nnamespace colours {{\n{lines}}}\n"
            ),
            Emit::Rust => format!("// {GENERATED}\n\n{lines}"),
            _ => format!("/* {GENERATED} */\n\n#include <stdint.h>\n\n{lines}"),
        }
    }
}

fn prefix(format: PixelFormat) -> String {
    match format.channel_bits() {
        Some(_) => format!("{}RGB{format}", if format.has_alpha() { "A" } else { "" }),
        None => format.to_string().to_uppercase(),
    }
}

fn hexadecimal(value: u32, format: PixelFormat) -> String {
    format!("0x{value:00$x}", format.bits().div_ceil(4) as usize)
}

/// `SkyBlue` as `SKY_BLUE`.
fn shouted(name: &str) -> String {
    let starts_word = |at: usize, letter: char| {
        at > 0 && letter.is_ascii_uppercase() && name.as_bytes()[at - 1].is_ascii_lowercase()
    };
    name.char_indices()
        .flat_map(|(at, letter)| {
            starts_word(at, letter).then_some('_').into_iter().chain([letter.to_ascii_uppercase()])
        })
        .collect()
}

/// The constants of Bitmap.h, which truncates.
pub fn for_bitmap_header() -> String {
    let web = Colours::web();
    let lines = |format: PixelFormat| {
        let line = move |(name, value)| {
            format!("constexpr color{format} RGB{format}_{name} = {};", hexadecimal(value, format))
        };
        web.values(format, Rounding::Down, Order::default()).map(line).collect::<Vec<_>>().join("\n")
    };
    [PixelFormat::Rgb888, PixelFormat::Rgb565].map(lines).join("\n\n")
}
