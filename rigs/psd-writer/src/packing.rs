//! The four ways to store a channel.

use std::io::Read;

use flate2::{Compression, bufread::ZlibEncoder};

/// How a channel is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// As it is.
    Raw,
    /// PackBits.
    RunLength,
    /// Deflate.
    Zip,
    /// Deflate, of each value's difference from the one on its left.
    ZipPredicted,
}

impl Packing {
    /// The method's number, and then the rows.
    pub(crate) fn pack(self, values: &[u8], width: usize, is_deep: bool, is_large: bool) -> Vec<u8> {
        if values.is_empty() {
            return vec![0, 0];
        }
        let rows = values.chunks(width).map(|row| self.row(row, is_deep));
        let mut packed = (self as u16).to_be_bytes().to_vec();
        match self {
            Self::Raw => packed.extend(rows.flatten()),
            Self::RunLength => {
                let rows: Vec<Vec<u8>> = rows.map(|row| runs(&row)).collect();
                for row in &rows {
                    packed.extend(&(row.len() as u32).to_be_bytes()[if is_large { 0 } else { 2 }..]);
                }
                packed.extend(rows.concat());
            }
            Self::Zip | Self::ZipPredicted => {
                let bytes: Vec<u8> = rows.flatten().collect();
                ZlibEncoder::new(&bytes[..], Compression::fast())
                    .read_to_end(&mut packed)
                    .expect("it is in memory");
            }
        }
        packed
    }

    fn row(self, values: &[u8], is_deep: bool) -> Vec<u8> {
        let (mut bytes, mut previous) = (Vec::new(), 0);
        for value in values.iter().map(|value| u16::from(*value) * if is_deep { 257 } else { 1 }) {
            bytes.extend(&value.wrapping_sub(previous).to_be_bytes()[usize::from(!is_deep)..]);
            previous = if self == Self::ZipPredicted { value } else { 0 };
        }
        bytes
    }
}

fn runs(mut row: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    while let Some(&first) = row.first() {
        let window = &row[..row.len().min(128)];
        let mut count = window.iter().take_while(|byte| **byte == first).count();
        if count >= 3 {
            packed.extend([(257 - count) as u8, first]);
        } else {
            count = window.windows(3).position(|three| three == [three[0]; 3]).unwrap_or(window.len());
            packed.push(count as u8 - 1);
            packed.extend(&window[..count]);
        }
        row = &row[count..];
    }
    packed
}
