//! Packed images as source code, or as bare bytes, for firmware.

mod colours;
mod identifier;
mod lvgl;
mod marks;
mod source;

pub use marks::{is_generated_source, is_user_modified_header};

use super::preprocess::Macros;
pub use crate::palette::{ColourListError, Colours};
use crate::tilemap::{Order, Packed, Packing, PixelFormat, Rounding, Sheet};

/// avr-gcc refuses an array of this many bytes.
const AVR_LIMIT: usize = 32_768;

/// What is written for each image.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
pub enum Emit {
    /// NAME.h with a mac::Tilemap, beside Bitmap.h and texfit_draw.h.
    #[default]
    Cpp,
    /// NAME.h for C99, beside texfit_draw.h.
    C,
    /// NAME.rs, for the crate texfit-pixel.
    Rust,
    /// The bare pixels as NAME.bin, and any palette and map beside it.
    Bin,
    /// NAME.c and NAME.h for LVGL 9.
    Lvgl,
    /// NAME.bin for LVGL 9.
    LvglBin,
}

impl Emit {
    /// Whether it is for LVGL, which has no tiles and no keys.
    pub fn is_lvgl(self) -> bool {
        matches!(self, Self::Lvgl | Self::LvglBin)
    }

    /// The flash that an image takes beyond its array, on a 32-bit processor: its descriptors, and at most 3 bytes
    /// that align the next array.
    pub fn overhead(self) -> usize {
        match self {
            Self::Cpp => 32 + 28 + 3,
            Self::C | Self::Lvgl => 28 + 3,
            Self::Rust => 44 + 3,
            Self::Bin | Self::LvglBin => 0,
        }
    }
}

/// Which byte of a pixel comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
pub enum Endian {
    /// The highest, as most displays take it.
    Big,
    /// The lowest, as most processors hold it.
    Little,
}

/// What the firmware wants of all its images.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Firmware {
    /// What is written.
    pub emit: Emit,
    /// `None` is big, or little for LVGL. There, big applies only to 565.
    pub endian: Option<Endian>,
    /// Red and blue are exchanged.
    pub bgr: bool,
    /// How colours are reduced.
    pub rounding: Rounding,
    /// On AVR, arrays stay in flash.
    pub progmem: bool,
}

/// Why an image cannot be written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EmitError {
    /// Its array would not compile for AVR.
    #[error(
        "its array takes {0} bytes, and AVR allows at most 32767; split it, or use a smaller format or tile reuse"
    )]
    TooLargeForAvr(usize),
    /// LVGL lacks something that it has.
    #[error("LVGL cannot draw {0}")]
    Lvgl(&'static str),
}

/// A file's name, and its bytes.
pub type File = (String, Vec<u8>);

impl Firmware {
    /// What is wrong with these settings together, if anything.
    pub fn contradiction(&self) -> Option<&'static str> {
        if self.bgr && self.emit.is_lvgl() {
            Some("LVGL has no BGR images; set the display's own order instead of `bgr`")
        } else {
            (self.progmem && !matches!(self.emit, Emit::Cpp | Emit::C))
                .then_some("`progmem` is only for cpp and c")
        }
    }

    /// 565, unless that would need a key that the firmware cannot use.
    pub fn default_format(&self, sheet: &Sheet) -> PixelFormat {
        if self.emit.is_lvgl() && sheet.has_transparency() {
            PixelFormat::Argb8565
        } else {
            PixelFormat::Rgb565
        }
    }

    /// `sheet` as the firmware takes it.
    pub fn arranged(&self, sheet: Sheet) -> Sheet {
        if self.emit.is_lvgl() && sheet.grid.area() > 1 { Sheet::whole(sheet.to_image()) } else { sheet }
    }

    /// How to pack an image in `format`.
    pub fn packing(&self, format: PixelFormat) -> Packing {
        let little_endian = match self.emit.is_lvgl() {
            true => (self.endian, format) != (Some(Endian::Big), PixelFormat::Rgb565),
            false => self.endian == Some(Endian::Little),
        };
        let order = Order { little_endian, bgr: self.bgr };
        Packing { order, rounding: self.rounding, has_keys: !self.emit.is_lvgl(), ..Packing::new(format) }
    }

    /// The bytes of its array or its files.
    pub fn bytes(&self, packed: &Packed) -> usize {
        match self.emit {
            Emit::Lvgl => lvgl::data_length(packed),
            Emit::LvglBin => lvgl::HEADER_BYTES + lvgl::data_length(packed),
            _ => packed.pixels.len() + packed.palette.len() + packed.map.len(),
        }
    }

    /// Fails if the firmware could not use `packed`.
    pub fn check(&self, packed: &Packed) -> Result<(), EmitError> {
        if self.progmem && self.bytes(packed) >= AVR_LIMIT {
            return Err(EmitError::TooLargeForAvr(self.bytes(packed)));
        }
        if (self.emit, packed.format) == (Emit::LvglBin, PixelFormat::Grey) {
            return Err(EmitError::Lvgl("grey from a file; choose i8"));
        }
        if self.emit.is_lvgl() { lvgl::format_of(packed).map(drop) } else { Ok(()) }
    }

    /// The files for the image called `identifier`. The one with its pixels is first.
    pub fn files(&self, identifier: &str, packed: &Packed) -> Result<Vec<File>, EmitError> {
        self.check(packed)?;
        let contents = match self.emit {
            Emit::Cpp | Emit::C => vec![source::header(identifier, packed, self)],
            Emit::Rust => vec![source::rust(identifier, packed)],
            Emit::Bin => vec![packed.pixels.clone(), packed.palette.clone(), packed.map.clone()],
            Emit::Lvgl => lvgl::source(identifier, packed)?.into(),
            Emit::LvglBin => vec![lvgl::binary(packed)?],
        };
        Ok(self
            .emit
            .file_names(identifier)
            .into_iter()
            .zip(contents)
            .filter(|(_, bytes)| !bytes.is_empty())
            .collect())
    }

    /// The headers that all images in a folder share.
    pub fn shared_headers(&self) -> Vec<File> {
        let bitmap = || {
            let macros = Macros {
                switches: vec![("AVR_FLASH", self.progmem)],
                words: vec![("NAMED_COLOURS", colours::for_bitmap_header())],
            };
            ("Bitmap.h", macros.apply(include_str!("Bitmap.h")))
        };
        let draw = || ("texfit_draw.h", include_str!("texfit_draw.h").to_owned());
        let headers = match self.emit {
            Emit::Cpp => vec![bitmap(), draw()],
            Emit::C => vec![draw()],
            _ => Vec::new(),
        };
        headers
            .into_iter()
            .map(|(name, text)| (name.to_owned(), marks::add_checksum_header(&text).into_bytes()))
            .collect()
    }
}
