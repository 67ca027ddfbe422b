//! One channel of a layer, and how its rows are unpacked.

use std::{io::Read, ops::Range, sync::Arc};

use flate2::bufread::ZlibDecoder;

use crate::{
    Error, Image, Size,
    cursor::BigEndian,
    error::{damaged, ensure},
};

/// A rectangle that may reach outside the canvas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    /// Its first column.
    pub left: i32,
    /// Its first row.
    pub top: i32,
    /// Its width and height, which may be 0.
    pub size: Size,
}

impl Bounds {
    /// The whole of a canvas.
    pub fn of(size: Size) -> Self {
        Self { left: 0, top: 0, size }
    }

    /// Whether it holds no pixel.
    pub fn is_empty(self) -> bool {
        self.size.width == 0 || self.size.height == 0
    }

    /// Its columns and its rows on a canvas. Both are empty if it lies outside.
    pub(crate) fn within(self, canvas: Size) -> [Range<usize>; 2] {
        let clip = |start: i32, length: u32, limit: u32| {
            let inside = |position: i64| position.clamp(0, limit.into()) as usize;
            inside(start.into())..inside(i64::from(start) + i64::from(length))
        };
        let ranges =
            [clip(self.left, self.size.width, canvas.width), clip(self.top, self.size.height, canvas.height)];
        if ranges.iter().any(Range::is_empty) { [0..0, 0..0] } else { ranges }
    }
}

/// What two ranges share.
pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    let start = one.start.max(other.start);
    start..one.end.min(other.end).max(start)
}

#[derive(Debug, Clone)]
pub enum Plane<'a> {
    Even(u8),
    /// The values of a layer one row high.
    Row(Arc<[u8]>),
    Channel(Arc<Image>, usize),
    Stored(Stored<'a>),
}

/// Rows as Photoshop stores them.
#[derive(Debug, Clone, Copy)]
pub struct Stored<'a> {
    packing: Packing<'a>,
    data: &'a [u8],
    bits: usize,
    row_bytes: usize,
    /// The flattened picture has all its channels in one run of rows.
    pub first_row: usize,
}

#[derive(Debug, Clone, Copy)]
enum Packing<'a> {
    Raw,
    RunLength { lengths: &'a [u8], bytes_per_length: usize },
    Zip { predicted: bool },
}

/// Deflate can do no better.
const BEST_ZIP_RATIO: usize = 1032;
const LONGEST_RUN: usize = 128;

impl<'a> Stored<'a> {
    /// Checks that `data` is long enough for its rows, so that a short file cannot ask for a large picture.
    pub fn new(mut data: BigEndian<'a>, size: Size, bits: usize, is_psb: bool) -> Result<Self, Error> {
        let (rows, row_bytes) = (size.height as usize, (size.width as usize * bits).div_ceil(8));
        let (packing, least_bytes) = match data.u16()? {
            0 => (Packing::Raw, rows.saturating_mul(row_bytes)),
            1 => {
                let bytes_per_length = if is_psb { 4 } else { 2 };
                let lengths = data.take(rows * bytes_per_length)?;
                let total = lengths.chunks(bytes_per_length).map(big_endian).fold(0, usize::saturating_add);
                ensure(total / rows >= 2 * row_bytes.div_ceil(LONGEST_RUN), "its rows are too short")?;
                (Packing::RunLength { lengths, bytes_per_length }, total)
            }
            method @ (2 | 3) => {
                (Packing::Zip { predicted: method == 3 }, rows.saturating_mul(row_bytes) / BEST_ZIP_RATIO)
            }
            method => return Err(damaged(format_args!("its compression method is {method}"))),
        };
        ensure(data.0.len() >= least_bytes, "it ends too soon")?;
        Ok(Self { packing, data: data.0, bits, row_bytes, first_row: 0 })
    }
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// Reads a plane in strips from the top of the canvas down. Within a strip, any thread may read any row.
pub struct Reader<'a> {
    plane: Plane<'a>,
    bounds: Bounds,
    columns: Range<usize>,
    rows: Range<usize>,
    outside: f32,
    /// The stored rows of the current strip.
    strip: Range<usize>,
    /// Where each of those starts in run-length data, and where the last one ends.
    starts: Vec<usize>,
    inflater: Option<ZlibDecoder<&'a [u8]>>,
    inflated: Vec<u8>,
}

impl<'a> Reader<'a> {
    /// `outside` is the value beyond `bounds`.
    pub fn new(plane: Plane<'a>, bounds: Bounds, outside: u8, canvas: Size) -> Self {
        let ([columns, rows], outside) = (bounds.within(canvas), unit(outside));
        let (starts, inflated) = (vec![0], Vec::new());
        Self { plane, bounds, columns, rows, outside, strip: 0..0, starts, inflater: None, inflated }
    }

    /// The memory that each row of a strip takes.
    pub fn bytes_per_row(&self) -> usize {
        match self.plane {
            Plane::Stored(Stored { packing: Packing::Zip { .. }, row_bytes, .. }) => row_bytes,
            _ => size_of::<usize>(),
        }
    }

    fn own_row(&self, y: usize) -> usize {
        (y as i64 - i64::from(self.bounds.top)) as usize
    }

    /// Moves down to the strip of `rows`.
    pub fn advance(&mut self, rows: &Range<usize>) -> Result<(), Error> {
        let Plane::Stored(stored) = self.plane else { return Ok(()) };
        let rows = overlap(rows, &self.rows);
        if rows.is_empty() {
            self.inflated = Vec::new();
            return Ok(());
        }
        let first = stored.first_row + self.own_row(rows.start);
        let skipped = self.strip.end..first;
        self.strip = first..first + rows.len();
        match stored.packing {
            Packing::Raw => {}
            Packing::RunLength { lengths, bytes_per_length } => {
                let length = |row: usize| big_endian(&lengths[row * bytes_per_length..][..bytes_per_length]);
                let start = self.starts[self.starts.len() - 1] + skipped.map(length).sum::<usize>();
                self.starts = vec![start];
                for row in self.strip.clone() {
                    self.starts.push(self.starts[row - first] + length(row));
                }
            }
            Packing::Zip { .. } => {
                let inflater = self.inflater.get_or_insert_with(|| ZlibDecoder::new(stored.data));
                self.inflated.resize(rows.len() * stored.row_bytes, 0);
                skipped
                    .into_iter()
                    .try_for_each(|_| inflater.read_exact(&mut self.inflated[..stored.row_bytes]))
                    .and_then(|()| inflater.read_exact(&mut self.inflated))
                    .map_err(|_| damaged("its ZIP data is broken or ends too soon"))?;
                if rows.end == self.rows.end {
                    // Reading on reaches the checksum, if this was the last row.
                    let end = inflater.read(&mut [0]).map_err(|_| damaged("its ZIP data fails its checksum"));
                    self.inflater = None;
                    end?;
                }
            }
        }
        Ok(())
    }

    /// Fills the `columns` of `values`, from 0 to 1, from the canvas's row `y`, which is in the current strip.
    #[inline(always)]
    pub fn read(
        &self,
        y: usize,
        columns: &Range<usize>,
        values: &mut [f32],
        scratch: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let inside = overlap(columns, &self.columns);
        if inside.is_empty() || !self.rows.contains(&y) {
            values[columns.clone()].fill(self.outside);
            return Ok(());
        }
        values[columns.start..inside.start].fill(self.outside);
        values[inside.end..columns.end].fill(self.outside);
        let first = (inside.start as i64 - i64::from(self.bounds.left)) as usize;
        let values = &mut values[inside];
        match &self.plane {
            Plane::Even(value) => values.fill(unit(*value)),
            Plane::Row(bytes) => widen(bytes, 8, first, values),
            Plane::Channel(image, channel) => {
                for (value, pixel) in values.iter_mut().zip(&image.row(self.own_row(y))[first..]) {
                    *value = unit((u32::from_le_bytes(*pixel) >> (8 * channel)) as u8);
                }
            }
            Plane::Stored(stored) => {
                let bytes = self.unpack(stored, stored.first_row + self.own_row(y), scratch)?;
                widen(bytes, stored.bits, first, values);
            }
        }
        Ok(())
    }

    fn unpack<'s>(
        &'s self,
        stored: &Stored<'a>,
        row: usize,
        scratch: &'s mut Vec<u8>,
    ) -> Result<&'s [u8], Error> {
        let Stored { packing, data, bits, row_bytes, .. } = *stored;
        let in_strip = row - self.strip.start;
        if scratch.len() < row_bytes + LONGEST_RUN {
            scratch.resize(row_bytes + LONGEST_RUN, 0);
        }
        match packing {
            Packing::Raw => return Ok(&data[row * row_bytes..][..row_bytes]),
            Packing::Zip { predicted: false } => {
                return Ok(&self.inflated[in_strip * row_bytes..][..row_bytes]);
            }
            Packing::Zip { predicted: true } => {
                undo_prediction(&self.inflated[in_strip * row_bytes..][..row_bytes], bits, scratch);
            }
            Packing::RunLength { .. } => {
                let packed = &data[self.starts[in_strip]..self.starts[in_strip + 1]];
                unpack_runs(packed, row_bytes, scratch)
                    .ok_or_else(|| damaged("a row has the wrong length"))?;
            }
        }
        Ok(&scratch[..row_bytes])
    }
}

#[inline(always)]
pub fn unit(byte: u8) -> f32 {
    f32::from(byte) * (1.0 / 255.0)
}

#[inline(always)]
fn widen(row: &[u8], bits: usize, first: usize, values: &mut [f32]) {
    match bits {
        8 => {
            for (value, byte) in values.iter_mut().zip(&row[first..]) {
                *value = unit(*byte);
            }
        }
        16 => {
            for (value, bytes) in values.iter_mut().zip(&row.as_chunks().0[first..]) {
                *value = f32::from(u16::from_be_bytes(*bytes)) / 65535.0;
            }
        }
        32 => {
            for (value, bytes) in values.iter_mut().zip(&row.as_chunks().0[first..]) {
                *value = f32::from_be_bytes(*bytes);
            }
        }
        // In a bitmap, a set bit is black.
        _ => {
            for (value, x) in values.iter_mut().zip(first..) {
                *value = f32::from(!row[x / 8] >> (7 - x % 8) & 1);
            }
        }
    }
}

/// PackBits. `row` has room for a longest run beyond `length`.
fn unpack_runs(mut packed: &[u8], length: usize, row: &mut [u8]) -> Option<()> {
    // Most runs are short, and a copy of a fixed size needs no call.
    const SHORT: usize = 32;
    let mut filled = 0;
    while filled < length {
        let (header, output) = (*packed.split_off_first()? as i8, &mut row[filled..filled + LONGEST_RUN]);
        let count = usize::from(header.unsigned_abs()) + 1;
        match header {
            -128 => continue,
            ..0 if count <= SHORT => output[..SHORT].fill(*packed.split_off_first()?),
            ..0 => output.fill(*packed.split_off_first()?),
            0.. => {
                match packed.first_chunk::<SHORT>().filter(|_| count <= SHORT) {
                    Some(bytes) => output[..SHORT].copy_from_slice(bytes),
                    None => output[..count].copy_from_slice(packed.get(..count)?),
                }
                packed = &packed[count..];
            }
        }
        filled += count;
    }
    (filled == length).then_some(())
}

/// Each value is stored as its difference from the one on its left.
fn undo_prediction(differences: &[u8], bits: usize, row: &mut [u8]) {
    if bits == 16 {
        let mut sum = 0u16;
        for (value, difference) in row.as_chunks_mut().0.iter_mut().zip(differences.as_chunks().0) {
            sum = sum.wrapping_add(u16::from_be_bytes(*difference));
            *value = sum.to_be_bytes();
        }
        return;
    }
    // A row of floats holds every value's first byte, then every second byte, and so on.
    let (bytes_per_value, mut sum) = (bits.div_ceil(8), 0u8);
    for (byte, differences) in differences.chunks(differences.len() / bytes_per_value).enumerate() {
        for (value, difference) in row[byte..].iter_mut().step_by(bytes_per_value).zip(differences) {
            sum = sum.wrapping_add(*difference);
            *value = sum;
        }
    }
}
