//! Crops an image cel to the canvas a row at a time, so that the rest of it is never held in memory.

use std::{io::Read, ops::Range};

use super::chunks::{BROKEN_PIXELS, Cel, Chunks};
use crate::{
    Bounds, Error, Size,
    error::{damaged, ensure},
};

const POSITION_FIELDS: Range<usize> = 2..6;
const TYPE_FIELD: Range<usize> = 7..9;
const SIZE_FIELDS: Range<usize> = 16..20;
const RAW_TYPE: u16 = 0;

/// The data of a cel's chunk, and the bounds that it states.
pub struct CelChunk {
    pub data: Vec<u8>,
    pub bounds: Bounds,
}

impl Chunks<'_> {
    /// An uncompressed chunk for the part of `cel` that is on the canvas. `pixels` yields all its rows.
    pub fn crop_cel(&self, cel: &Cel, mut pixels: impl Read) -> Result<CelChunk, Error> {
        let (left, columns) = clip_axis(cel.bounds.left, cel.bounds.size.width, self.size.width);
        let (top, rows) = clip_axis(cel.bounds.top, cel.bounds.size.height, self.size.height);
        let size = Size::new(columns.len() as u32, rows.len() as u32);

        let mut data = cel.data[..SIZE_FIELDS.end].to_vec();
        data[POSITION_FIELDS].copy_from_slice([left as i16, top as i16].map(i16::to_le_bytes).as_flattened());
        data[TYPE_FIELD].copy_from_slice(&RAW_TYPE.to_le_bytes());
        data[SIZE_FIELDS]
            .copy_from_slice([size.width as u16, size.height as u16].map(u16::to_le_bytes).as_flattened());

        let bytes_per_pixel = self.bytes_per_pixel as usize;
        let mut row = vec![0; cel.bounds.size.width as usize * bytes_per_pixel];
        for row_index in 0..cel.bounds.size.height as usize {
            pixels.read_exact(&mut row).map_err(|_| damaged(BROKEN_PIXELS))?;
            if rows.contains(&row_index) {
                data.extend_from_slice(&row[columns.start * bytes_per_pixel..columns.end * bytes_per_pixel]);
            }
        }
        // Reading past the last row verifies the checksum.
        ensure(matches!(pixels.read(&mut [0]), Ok(0)), BROKEN_PIXELS)?;
        Ok(CelChunk { data, bounds: Bounds { left, top, size } })
    }
}

/// The new position of a cel on one axis, and its columns or rows that remain.
/// A cel cannot be empty, so one that is off the canvas keeps its nearest pixel, which stays off the canvas.
fn clip_axis(position: i32, length: u32, canvas_length: u32) -> (i32, Range<usize>) {
    let start = (-position).clamp(0, length as i32 - 1);
    let end = (canvas_length as i32 - position).clamp(start + 1, length as i32);
    (position + start, start as usize..end as usize)
}
