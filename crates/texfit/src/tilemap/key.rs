//! The colour that stands for transparency in a format without alpha.

use std::{fmt, str::FromStr};

use texfit_codec::Pixel;

use super::{PixelFormat, reduce::truncated};

/// A key as users write it: a hexadecimal value of the format, with red before blue. Six digits are always a colour
/// in 888, and so suit any format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    value: u32,
    digits: usize,
}

/// Text that is not a key.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("expected up to six hexadecimal digits, such as f81f or ff00ff")]
pub struct BadKey;

impl FromStr for Key {
    type Err = BadKey;

    fn from_str(text: &str) -> Result<Self, BadKey> {
        let digits = text.trim().trim_start_matches('#').trim_start_matches("0x").trim_start_matches("0X");
        let is_hex = digits.len() <= 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).ok_or(BadKey)?;
        Ok(Self { value, digits: digits.len() })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:01$x}", self.value, self.digits)
    }
}

impl Key {
    pub(super) const MAGENTA: Self = Self { value: 0xFF_00FF, digits: 6 };

    /// The format that its digits are in, when it is used with `format`.
    fn written_in(self, format: Option<PixelFormat>) -> PixelFormat {
        match format {
            _ if self.digits > 4 => PixelFormat::Rgb888,
            Some(format @ (PixelFormat::Grey | PixelFormat::Mono)) if self.digits <= 2 => format,
            _ => PixelFormat::Rgb565,
        }
    }

    /// Its value in `format`, which has no alpha.
    pub(super) fn value(self, format: PixelFormat, bgr: bool) -> Option<u32> {
        let written_in = self.written_in(Some(format));
        (self.value >> written_in.bits() == 0)
            .then(|| truncated(format, written_in.colour(self.value, false), bgr))
    }

    /// Tells whether a pixel was painted with it.
    pub(super) fn matcher(self, format: Option<PixelFormat>) -> impl Fn(Pixel) -> bool {
        let written_in = self.written_in(format);
        move |pixel| truncated(written_in, pixel, false) == self.value
    }
}
