//! ETC2's colour blocks, with and without 1-bit alpha.

mod halves;
mod layout;
mod pairs;
mod palette;
mod planar;
mod solid;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use layout::{DIFFERENTIAL, HOLE, same_indices};
use palette::Blocks;

use super::{
    band::{Alpha, Band, Batch, Lists},
    lanes::{Float, array, splat},
    output::{Output, put_solid},
};
use crate::Effort;

#[simd]
pub fn encode<S: Simd>(simd: S, band: &Band, lists: &Lists, mut output: Output<8>) {
    let has_one_bit_alpha = lists.alpha == Alpha::OneBit;
    put_solid(lists, &mut output, |colour| match has_one_bit_alpha && colour[3] < 128 {
        true => u64::from(same_indices(HOLE as u32)).to_be_bytes(),
        false => solid::block(colour, !has_one_bit_alpha).to_be_bytes(),
    });
    // The least error, in squared levels over the block, at which T and H are tried, and their splits.
    let (least_error, lightness_shares): (f32, &[f32]) = match band.effort {
        Effort::Draft => (4000.0, &[1.0]),
        Effort::Normal => (300.0, &[1.0, 0.25]),
        Effort::Best => (50.0, &[1.0, 0.5, 0.25, 0.0]),
    };

    for (list, has_alpha) in [(&lists.opaque, false), (&lists.with_alpha, true)] {
        for places in list.chunks(Float::<S>::LEN) {
            let batch = band.load(simd, places);
            let blocks = blocks(simd, band, &batch, has_alpha.then_some(lists.alpha));
            halves::search(simd, &blocks, band.effort, !has_one_bit_alpha, &mut output);
            if !blocks.has_holes {
                planar::search(simd, &blocks, &mut output);
            }
        }
        for places in output.worse_than(list, least_error).chunks(Float::<S>::LEN) {
            let batch = band.load(simd, places);
            pairs::search(
                simd,
                &blocks(simd, band, &batch, has_alpha.then_some(lists.alpha)),
                lightness_shares,
                &mut output,
            );
        }
    }
}

/// `alpha` is what the format keeps of it, or `None` if these blocks are opaque.
#[inline(always)]
fn blocks<'a, S: Simd>(simd: S, band: &Band, batch: &'a Batch<S>, alpha: Option<Alpha>) -> Blocks<'a, S> {
    let weights = match alpha {
        Some(Alpha::OneBit) => {
            array![for texel in 16 => batch.is_hole(texel).select(splat(simd, 0.0), splat(simd, 1.0))]
        }
        Some(Alpha::Smooth) => band.colour_weights(simd, batch),
        _ => [splat(simd, 1.0); 16],
    };
    let colours = batch.channels(0);
    let squared_lengths = array![for texel in 16 => colours[texel].squared_length()];
    Blocks { batch, colours, squared_lengths, weights, has_holes: alpha == Some(Alpha::OneBit) }
}

#[inline(always)]
fn finish(block: u64, has_holes: bool) -> [u8; 8] {
    (if has_holes { block & !DIFFERENTIAL } else { block }).to_be_bytes()
}
