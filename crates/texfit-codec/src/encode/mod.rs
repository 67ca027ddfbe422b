//! The BC, ETC2 and EAC encoders.
//!
//! Each SIMD lane holds a block of its own, so a kernel reads like scalar code for one block. Blocks are first
//! sorted into lists by what they need, which keeps the lanes busy and makes each block's bytes independent of
//! its neighbours in the vector. Only operations that every CPU rounds alike are used.

// Iterator adaptors take closures, which would be compiled without the vector instructions unless inlined.
#![allow(clippy::needless_range_loop)]

mod band;
mod bc1;
mod bc4;
mod bc7;
mod eac;
mod etc;
mod lanes;
mod line;
mod output;

use band::{Alpha, Band};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use output::Output;
use rayon::prelude::*;
use texfit_runtime::FormatInfo;

use crate::{Error, Format, Image, Options};

/// Enough blocks to fill the vectors of every list, and few enough to stay in the cache.
const BLOCKS_PER_BAND: usize = 2048;

pub fn encode(image: &Image, format: Format, options: Options, level: Level) -> Result<Vec<u8>, Error> {
    if !crate::can_encode(format) {
        return Err(Error::NoEncoder(format));
    }
    let columns = image.width().div_ceil(4);
    let block_rows = BLOCKS_PER_BAND.div_ceil(columns);
    let mut blocks = vec![0; format.level_bytes(image.size())];
    blocks.par_chunks_mut(block_rows * columns * format.info().block_bytes).enumerate().for_each(
        |(number, blocks)| {
            let top = 4 * block_rows * number;
            let rows = top..image.height().min(top + 4 * block_rows);
            dispatch!(level, simd => encode_band(simd, &mut Band::new(image, rows, options), format, blocks));
        },
    );
    Ok(blocks)
}

#[simd]
fn encode_band<S: Simd>(simd: S, band: &mut Band, format: Format, blocks: &mut [u8]) {
    let FormatInfo { block_bytes: stride, channels, .. } = *format.info();
    // In a block of two halves, alpha comes first.
    let colour_half = stride - 8;
    match format {
        Format::Bc1 => {
            let lists = band.sort(simd, Alpha::OneBit);
            bc1::encode(simd, band, &lists, Output::new(blocks, stride, colour_half));
        }
        Format::Bc3 => {
            let lists = band.sort(simd, Alpha::Smooth);
            bc1::encode(simd, band, &lists, Output::new(blocks, stride, colour_half));
            bc4::encode_alpha(simd, band, &lists, blocks);
        }
        Format::Bc4 | Format::Bc5 => bc4::encode(simd, band, &band.places(), 0..channels, stride, blocks),
        Format::Bc7 => {
            let lists = band.sort(simd, Alpha::Smooth);
            bc7::encode(simd, band, &lists, Output::new(blocks, stride, 0));
        }
        Format::Etc2Rgb | Format::Etc2Rgba1 => {
            let lists =
                band.sort(simd, if format == Format::Etc2Rgb { Alpha::Ignored } else { Alpha::OneBit });
            etc::encode(simd, band, &lists, Output::new(blocks, stride, colour_half));
        }
        Format::Etc2Rgba8 => {
            let lists = band.sort(simd, Alpha::Smooth);
            etc::encode(simd, band, &lists, Output::new(blocks, stride, colour_half));
            eac::encode_alpha(simd, band, &lists, Output::new(blocks, stride, 0));
        }
        Format::EacR11 | Format::EacRg11 => {
            for channel in 0..channels {
                eac::encode_r11(
                    simd,
                    band,
                    &band.places(),
                    channel,
                    Output::new(blocks, stride, 8 * channel),
                );
            }
        }
        _ => unreachable!("{format} is not one of these encoders' formats"),
    }
}

#[cfg(test)]
mod tests {
    use texfit_runtime::Family;

    use super::*;
    use crate::{Channels, Effort, Size};

    /// Every instruction set that this CPU has, the portable one first.
    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[allow(unused_mut)]
        let mut levels = vec![Level::fallback(), best];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            [
                best.as_sse2().map(Level::Sse2),
                best.as_sse4_2().map(Level::Sse4_2),
                best.as_avx2().map(Level::Avx2),
            ]
            .into_iter()
            .flatten(),
        );
        levels
    }

    /// Patches of noise, gradients, lettering and flat colour, under every kind of alpha.
    fn patchwork(size: Size) -> Image {
        let mut random = fastrand::Rng::with_seed(1);
        Image::from_fn(size, |x, y| {
            let [red, green, blue] = match x / 10 % 5 {
                0 => [random.u8(..), random.u8(..), random.u8(..)],
                1 => [(x * 3) as u8, (y * 2) as u8, (x + y) as u8],
                2 => [[0, 0, 0], [255, 255, 255], [200, 30, 30]][random.usize(..3)],
                3 => [100 + random.u8(..9), 80 + random.u8(..9), 60],
                _ => [(y / 8 * 37) as u8, 91, 200],
            };
            [
                red,
                green,
                blue,
                [255, 0, random.u8(..), 255 * random.u8(..2), (x * 5) as u8, 255][(y / 9 % 6) as usize],
            ]
        })
    }

    #[test]
    fn the_bytes_are_the_same_on_every_instruction_set_and_thread_count() {
        let image = patchwork(Size::new(203, 190));
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let many_threads = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        for &format in
            Format::ENCODED.iter().filter(|format| [Family::Bc, Family::Etc].contains(&format.family()))
        {
            for (effort, channels) in [
                (Effort::Draft, Channels::Colour),
                (Effort::Normal, Channels::Independent),
                (Effort::Best, Channels::Colour),
            ] {
                let options = Options { effort, channels, ..Options::default() };
                let expected = one_thread.install(|| encode(&image, format, options, Level::new()));
                for level in levels() {
                    assert!(
                        many_threads.install(|| encode(&image, format, options, level)) == expected,
                        "{format} at {effort:?} on {level:?}"
                    );
                }
            }
        }
    }
}
