//! The one table of packed formats.

use core::{fmt, str::FromStr};

/// Red, green, blue and straight alpha.
pub type Rgba = [u8; 4];

/// How a tilemap stores a pixel. From the top bit down, channels are alpha, red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PixelFormat {
    /// 16 bits, with no alpha.
    Rgb565,
    /// 16 bits.
    Argb4444,
    /// 24 bits.
    Argb6666,
    /// 24 bits.
    Argb8565,
    /// 24 bits, with no alpha.
    Rgb888,
    /// 32 bits.
    Argb8888,
    /// One of 2 palette entries.
    Indexed1,
    /// One of 4 palette entries.
    Indexed2,
    /// One of 16 palette entries.
    Indexed4,
    /// One of 256 palette entries.
    Indexed8,
    /// 8 bits of grey.
    Grey,
    /// Black or white.
    Mono,
}

/// Departures from big-endian pixels with red before blue. They apply to palette entries too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Order {
    /// The lowest byte of each pixel comes first.
    pub little_endian: bool,
    /// Red and blue are exchanged.
    pub bgr: bool,
}

/// Brings a value of `bits` bits to 8, by repeating its top bits. `bits` is 1, or from 4 to 8.
#[inline]
pub const fn widen(value: u8, bits: u32) -> u8 {
    if bits == 1 { value * 255 } else { value << (8 - bits) | ((value as u32) >> (2 * bits - 8)) as u8 }
}

impl PixelFormat {
    /// Every format. A format's place here is its number in generated source.
    pub const ALL: [Self; 12] = {
        use PixelFormat::*;
        [
            Rgb565, Argb4444, Argb6666, Argb8565, Rgb888, Argb8888, Indexed1, Indexed2, Indexed4, Indexed8,
            Grey, Mono,
        ]
    };

    /// Its names, the usual one first; its bits; and those of red, green, blue and alpha if it has channels.
    #[inline]
    const fn row(self) -> (&'static [&'static str], u32, Option<[u32; 4]>) {
        match self {
            Self::Rgb565 => (&["565", "rgb565"], 16, Some([5, 6, 5, 0])),
            Self::Argb4444 => (&["4444", "argb4444"], 16, Some([4, 4, 4, 4])),
            Self::Argb6666 => (&["6666", "argb6666"], 24, Some([6, 6, 6, 6])),
            Self::Argb8565 => (&["8565", "argb8565", "rgb565a8"], 24, Some([5, 6, 5, 8])),
            Self::Rgb888 => (&["888", "rgb888"], 24, Some([8, 8, 8, 0])),
            Self::Argb8888 => (&["8888", "argb8888"], 32, Some([8, 8, 8, 8])),
            Self::Indexed1 => (&["i1", "indexed1", "indexed-1"], 1, None),
            Self::Indexed2 => (&["i2", "indexed2", "indexed-2"], 2, None),
            Self::Indexed4 => (&["i4", "indexed4", "indexed-4"], 4, None),
            Self::Indexed8 => (&["i8", "indexed8", "indexed-8", "indexed"], 8, None),
            Self::Grey => (&["grey", "gray", "greyscale", "grayscale", "l8", "8"], 8, None),
            Self::Mono => (&["mono", "1"], 1, None),
        }
    }

    /// The bits of one pixel. Below 8, the first pixel has a byte's top bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.row().1
    }

    /// The bits of red, green, blue and alpha, for a format that has those channels.
    #[inline]
    pub const fn channel_bits(self) -> Option<[u32; 4]> {
        self.row().2
    }

    /// Whether pixels are palette entries.
    #[inline]
    pub const fn is_indexed(self) -> bool {
        matches!(self, Self::Indexed1 | Self::Indexed2 | Self::Indexed4 | Self::Indexed8)
    }

    /// Whether it stores alpha, in its pixels or its palette. The others need a key.
    pub const fn has_alpha(self) -> bool {
        !matches!(self, Self::Rgb565 | Self::Rgb888 | Self::Grey | Self::Mono)
    }

    /// The bytes of a row of `width` pixels. Each row starts a new byte.
    #[inline]
    pub const fn row_bytes(self, width: usize) -> usize {
        (width * self.bits() as usize).div_ceil(8)
    }

    /// The value of a pixel from its channels, each already within its bits. A format without channels takes red.
    #[inline]
    pub fn join(self, [red, green, blue, alpha]: Rgba, bgr: bool) -> u32 {
        let Some([red_bits, green_bits, blue_bits, alpha_bits]) = self.channel_bits() else {
            return red.into();
        };
        let (high, low) = if bgr { (blue, red) } else { (red, blue) };
        let alpha = if alpha_bits > 0 { alpha } else { 0 };
        ((u32::from(alpha) << red_bits | u32::from(high)) << green_bits | u32::from(green)) << blue_bits
            | u32::from(low)
    }

    /// The colour of a pixel's value. An indexed one is taken for grey.
    #[inline]
    pub fn colour(self, value: u32, bgr: bool) -> Rgba {
        let Some([red_bits, green_bits, blue_bits, alpha_bits]) = self.channel_bits() else {
            let grey = widen(value as u8, if self == Self::Mono { 1 } else { 8 });
            return [grey, grey, grey, 255];
        };
        let channel = |shift: u32, bits: u32| widen((value >> shift & ((1 << bits) - 1)) as u8, bits);
        let (high, green, low) = (
            channel(blue_bits + green_bits, red_bits),
            channel(blue_bits, green_bits),
            channel(0, blue_bits),
        );
        let alpha = if alpha_bits > 0 { channel(blue_bits + green_bits + red_bits, alpha_bits) } else { 255 };
        if bgr { [low, green, high, alpha] } else { [high, green, low, alpha] }
    }

    /// The value of the pixel at `x` in `row`.
    #[inline]
    pub(crate) fn read(self, row: &[u8], x: usize, little_endian: bool) -> u32 {
        let bits = self.bits() as usize;
        if bits < 8 {
            return u32::from(row[x * bits / 8]) >> (8 - bits - x * bits % 8) & ((1 << bits) - 1);
        }
        let (bytes, append) =
            (row[x * (bits / 8)..][..bits / 8].iter(), |value: u32, &byte| value << 8 | u32::from(byte));
        if little_endian { bytes.rev().fold(0, append) } else { bytes.fold(0, append) }
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.row().0[0])
    }
}

/// A name that is not in the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UnknownPixelFormat;

impl fmt::Display for UnknownPixelFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "unknown format; choose from {}", PixelFormat::ALL[0])?;
        PixelFormat::ALL[1..].iter().try_for_each(|format| write!(formatter, ", {format}"))
    }
}

impl core::error::Error for UnknownPixelFormat {}

impl FromStr for PixelFormat {
    type Err = UnknownPixelFormat;

    fn from_str(name: &str) -> Result<Self, UnknownPixelFormat> {
        let is_called = |format: &Self| format.row().0.iter().any(|known| known.eq_ignore_ascii_case(name));
        Self::ALL.into_iter().find(is_called).ok_or(UnknownPixelFormat)
    }
}
