//! An image as C, C++ or Rust.

use super::{Emit, Firmware, marks::GENERATED};
use crate::{
    export::preprocess::Macros,
    tilemap::{Packed, PixelFormat},
};

const BYTES_PER_LINE: usize = 20;

/// What every template may use.
pub fn common_words(identifier: &str, packed: &Packed) -> Vec<(&'static str, String)> {
    let Packed { tile, grid, format, .. } = packed;
    vec![
        ("SUMMARY", format!("{GENERATED} Format {format}, with {grid} tiles of {tile}.")),
        ("GUARD", format!("TEXFIT_IMAGE_{identifier}")),
        ("NAME", identifier.to_owned()),
        ("NAME_data", format!("{identifier}_data")),
        ("PIXELS_ACROSS", tile.width.to_string()),
        ("PIXELS_DOWN", tile.height.to_string()),
        ("COLUMN_COUNT", grid.width.to_string()),
        ("ROW_COUNT", grid.height.to_string()),
        ("PIXELS_LENGTH", packed.pixels.len().to_string()),
    ]
}

/// `template` with its words replaced, and with `parts` as a list of numbers in place of `BYTES`.
pub fn filled(template: &str, macros: &Macros, parts: &[&[u8]]) -> Vec<u8> {
    let text = macros.apply(template);
    let (before, after) = text.split_once("\nBYTES").unwrap_or((&text, ""));
    let numbers: [[u8; 5]; 256] = std::array::from_fn(|byte| {
        let digit = |value: usize| b"0123456789abcdef"[value];
        [b'0', b'x', digit(byte / 16), digit(byte % 16), b',']
    });
    let mut file =
        Vec::with_capacity(text.len() + parts.iter().map(|part| part.len() * 21 / 4 + 8).sum::<usize>());
    file.extend(before.bytes());
    for line in parts.iter().flat_map(|part| part.chunks(BYTES_PER_LINE)) {
        file.extend_from_slice(b"\n    ");
        file.extend(line.iter().flat_map(|&byte| numbers[usize::from(byte)]));
    }
    if !after.is_empty() {
        file.push(b'\n');
    }
    file.extend(after.bytes());
    file
}

pub fn header(identifier: &str, packed: &Packed, firmware: &Firmware) -> Vec<u8> {
    let Packed { format, order, pixels, palette, map, .. } = packed;
    let start = |offset: usize, part: &[u8]| {
        if part.is_empty() { "NULL".to_owned() } else { format!("{identifier}_data + {offset}") }
    };
    let flags = [
        (packed.is_keyed, "KEYED"),
        (order.little_endian, "LITTLE_ENDIAN"),
        (order.bgr, "BGR"),
        (firmware.progmem, "PROGMEM"),
    ];
    let flags: Vec<String> =
        flags.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| format!("TEXFIT_{name}")).collect();
    let mac_format = match format {
        _ if format.is_indexed() => "INDEXED".to_owned(),
        PixelFormat::Grey => "GRAYSCALE".to_owned(),
        _ => format.to_string().to_uppercase(),
    };
    // Where there is no key and 0 is a visible pixel, the field gets a value that no pixel has.
    let is_zero_invisible = format.has_alpha() && (!format.is_indexed() || palette.starts_with(&[0; 4]));
    let mac_key = packed.key.unwrap_or(if is_zero_invisible { 0 } else { u32::MAX });

    let mut words = common_words(identifier, packed);
    words.extend([
        ("NAME_tiles", format!("{identifier}_tiles")),
        (
            "USES_PROGMEM",
            format!("defined(__IMXRT1062__){}", if firmware.progmem { " || defined(__AVR__)" } else { "" }),
        ),
        ("MAC_FORMAT", format!("mac::PF_{mac_format}")),
        ("MAC_KEY", format!("{mac_key:#x}")),
        ("STORED_TILES", packed.stored_tiles().to_string()),
        ("TILE_BYTES", packed.tilemap().tile_bytes().to_string()),
        ("PALETTE_START", start(pixels.len(), palette)),
        ("MAP_START", start(pixels.len() + palette.len(), map)),
        ("KEY_VALUE", format!("{:#x}", packed.key.unwrap_or(0))),
        ("C_FORMAT", format!("TEXFIT_{}", format.to_string().to_uppercase())),
        ("C_FLAGS", if flags.is_empty() { "0".to_owned() } else { flags.join(" | ") }),
        ("CELL_BYTES", (map.len() / packed.grid.area()).to_string()),
    ]);
    let switches = vec![("CPP", firmware.emit == Emit::Cpp), ("AVR_FLASH", firmware.progmem)];
    filled(include_str!("image.h"), &Macros { switches, words }, &[pixels, palette, map])
}

pub fn rust(identifier: &str, packed: &Packed) -> Vec<u8> {
    let Packed { format, order, pixels, palette, map, .. } = packed;
    let mut words = common_words(identifier, packed);
    words.extend([
        ("FORMAT_NUMBER", (*format as usize).to_string()),
        ("IS_LITTLE_ENDIAN", order.little_endian.to_string()),
        ("IS_BGR", order.bgr.to_string()),
        ("OPTIONAL_KEY", packed.tilemap().key.map_or("None".to_owned(), |key| format!("Some({key:#x})"))),
        ("PALETTE_LENGTH", palette.len().to_string()),
        ("DATA_LENGTH", (pixels.len() + palette.len() + map.len()).to_string()),
    ]);
    filled(include_str!("image.rs.in"), &Macros { switches: Vec::new(), words }, &[pixels, palette, map])
}
