//! Makes a picture from planes, in bands, on all cores.

use rayon::prelude::*;
use texfit_codec::Pixel;

use crate::{Error, Image, Size, plane::Reader};

/// ZIP data can only be read in order, so it is inflated a strip at a time. This bounds a strip's memory.
const STRIP_BYTES: usize = 64 << 20;
/// Enough work to be worth handing to another thread.
const BAND_PIXELS: usize = 1 << 15;

/// Calls `paint_band` with the number of each band's first row, and its pixels.
pub fn paint<'a>(
    size: Size,
    mut readers: Vec<Reader<'a>>,
    paint_band: impl Fn(&[Reader<'a>], usize, &mut [Pixel]) -> Result<(), Error> + Sync,
) -> Result<Image, Error> {
    let width = size.width as usize;
    let bytes_per_row: usize = readers.iter().map(Reader::bytes_per_row).sum();
    let strip_rows = STRIP_BYTES.div_ceil(bytes_per_row.max(1)).min(size.height as usize);
    let band_rows = BAND_PIXELS.div_ceil(width);
    let mut pixels: Vec<Pixel> = bytemuck::zeroed_vec(size.area());
    for (top, strip) in (0..).step_by(strip_rows).zip(pixels.chunks_mut(strip_rows * width)) {
        let rows = top..top + strip.len() / width;
        first_error(readers.par_iter_mut().map(|reader| reader.advance(&rows)))?;
        let bands = strip.par_chunks_mut(band_rows * width).enumerate();
        first_error(bands.map(|(number, band)| paint_band(&readers, top + number * band_rows, band)))?;
    }
    Ok(Image::new(size, pixels))
}

/// The same error on every run, which `try_for_each` does not promise.
fn first_error(outcomes: impl ParallelIterator<Item = Result<(), Error>>) -> Result<(), Error> {
    outcomes.find_first(Result::is_err).unwrap_or(Ok(()))
}
