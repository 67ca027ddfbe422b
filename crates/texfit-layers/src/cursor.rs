//! Takes fields from the front of a slice.

use crate::{Error, error::damaged};

/// Photoshop's numbers are big-endian.
pub type BigEndian<'a> = Cursor<'a, true>;
/// Aseprite's are little-endian.
pub type LittleEndian<'a> = Cursor<'a, false>;

/// What is left to read.
#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a, const BIG: bool>(pub &'a [u8]);

macro_rules! numbers {
    ($($number:ident),*) => {$(
        pub fn $number(&mut self) -> Result<$number, Error> {
            self.array().map(if BIG { $number::from_be_bytes } else { $number::from_le_bytes })
        }
    )*};
}

impl<'a, const BIG: bool> Cursor<'a, BIG> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..length).ok_or_else(|| damaged("it ends too soon"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        Ok(self.take(N)?.as_chunks().0[0])
    }

    numbers!(u8, u16, i16, u32, i32, u64, f64);

    /// A length of four bytes, or of eight if it is `wide`.
    pub fn length(&mut self, wide: bool) -> Result<usize, Error> {
        let length = if wide { self.u64()? } else { self.u32()?.into() };
        Ok(usize::try_from(length).unwrap_or(usize::MAX))
    }

    /// The bytes that a length introduces.
    pub fn section(&mut self, wide: bool) -> Result<Self, Error> {
        let length = self.length(wide)?;
        self.take(length).map(Self)
    }

    /// Skips what brings `length` bytes to a multiple of `unit`. Writers leave it out at the end of a section.
    pub fn skip_padding(&mut self, length: usize, unit: usize) {
        self.0 = &self.0[(length.next_multiple_of(unit) - length).min(self.0.len())..];
    }
}
