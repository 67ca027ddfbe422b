//! BC4, the halves of BC5, and BC3's alpha: two 8-bit endpoints and a 3-bit index for each texel.
//!
//! If the first endpoint is the greater, there are eight steps. Otherwise there are six, and indices 6 and 7 are 0
//! and 255.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    band::{Band, Batch, Lists, Place},
    lanes::{Colour, Float, FloatExt, Indices, Int, array, splat, splat_int},
    line::{Parity, Storage, Texels},
    output::{Output, put_solid},
};
use crate::Effort;

const EIGHT_STEPS: Storage =
    Storage { bits: [8; 4], parity: Parity::None, last_step: 7, blends_in_64ths: false };
const SIX_STEPS: Storage = Storage { last_step: 5, ..EIGHT_STEPS };
const ALPHA: usize = 3;
const BEST_ROUNDS: u32 = 4;

/// The low bit of each of eight indices.
const LOW_BITS: i32 = 0o1111_1111;

/// Fills the first half of each BC3 block.
#[inline(always)]
pub fn encode_alpha<S: Simd>(simd: S, band: &Band, lists: &Lists, blocks: &mut [u8]) {
    let mut output = Output::new(blocks, 16, 0);
    put_solid(lists, &mut output, |[.., alpha]| [alpha, alpha, 0, 0, 0, 0, 0, 0]);
    lists.opaque.iter().for_each(|&place| output.put(place, [255, 255, 0, 0, 0, 0, 0, 0]));
    encode(simd, band, &lists.with_alpha, ALPHA..ALPHA + 1, 16, blocks);
}

/// Puts `channels` one after another at the start of every `stride` bytes.
#[simd]
pub fn encode<S: Simd>(
    simd: S,
    band: &Band,
    places: &[Place],
    channels: Range<usize>,
    stride: usize,
    blocks: &mut [u8],
) {
    let keeps_extremes = channels.start == ALPHA && band.has_coverage;
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        for channel in channels.clone() {
            let words = match band.effort {
                Effort::Best => better_of_both(simd, &batch.channels(channel), keeps_extremes),
                effort => quick_line(simd, &batch, channel, effort == Effort::Normal, keeps_extremes),
            };
            Output::new(blocks, stride, 8 * (channel - channels.start)).put_words(&batch, words);
        }
    }
}

/// Eight steps from the least value to the greatest. If `solves`, the ends then move to suit those steps by least
/// squares. One channel needs so little precision that each lane can work on two texels at once.
#[inline(always)]
fn quick_line<S: Simd>(
    simd: S,
    batch: &Batch<S>,
    channel: usize,
    solves: bool,
    keeps_extremes: bool,
) -> [Int<S>; 2] {
    const FRACTION_BITS: u32 = 13;
    let pairs = array![for texel in 8 => batch.pair(texel, channel)];
    let (mut least, mut greatest) = (pairs[0], pairs[0]);
    for pair in pairs {
        (least, greatest) = (least.min(pair), greatest.max(pair));
    }
    let ([least_upper, least_lower], [greatest_upper, greatest_lower]) =
        (split::<S>(least), split::<S>(greatest));
    let extremes = [least_upper.min(least_lower), greatest_upper.max(greatest_lower)];
    let range: Float<S> = (extremes[1] - extremes[0]).max(1).to_float();
    let (start, steps_per_level) = (
        doubled::<S>(extremes[0]),
        doubled::<S>((splat(simd, (7 << FRACTION_BITS) as f32) / range + 0.5).whole()),
    );

    let zero = S::u16s::splat(simd, 0);
    let (mut rows, mut sums) = ([zero; 2], [zero; 4]);
    for texel in 0..8 {
        let level = pairs[texel] - start;
        let step = (level * steps_per_level + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
        rows[texel / 4] |= step << (texel as u32 % 4 * 3);
        sums = [sums[0] + step, sums[1] + step * step, sums[2] + level, sums[3] + level * step];
    }
    let ([first_row, third_row], [second_row, fourth_row]) = (split::<S>(rows[0]), split::<S>(rows[1]));
    let steps = [first_row | second_row << 12, third_row | fourth_row << 12];
    if !solves {
        return eight_steps(simd, extremes, steps);
    }

    let [step_sum, squares, level_sum, products]: [Float<S>; 4] =
        array![for sum in 4 => (split::<S>(sums[sum])[0] + split::<S>(sums[sum])[1]).to_float()];
    let slope = (products * 16.0 - level_sum * step_sum) / (squares * 16.0 - step_sum.squared()).max(1.0);
    let low = (level_sum - slope * step_sum) * (1.0 / 16.0) + extremes[0].to_float::<Float<S>>();
    let mut ends =
        [low.round_within(0.0, 255.0).whole(), (low + slope * 7.0).round_within(0.0, 255.0).whole()];
    if keeps_extremes {
        ends = array![for end in 2 => extremes[end].simd_eq([0, 255][end]).select(extremes[end], ends[end])];
    }
    eight_steps(simd, ends, steps)
}

#[inline(always)]
fn split<S: Simd>(pair: S::u16s) -> [Int<S>; 2] {
    let word: Int<S> = pair.bitcast();
    [word & 0xFFFF, word >> 16]
}

#[inline(always)]
fn doubled<S: Simd>(value: Int<S>) -> S::u16s {
    (value | value << 16).bitcast()
}

/// In a block that reaches 0 or 255, a line of six steps needs to serve only the values between.
#[simd]
fn better_of_both<S: Simd>(simd: S, values: &[Colour<S, 1>; 16], keeps_extremes: bool) -> [Int<S>; 2] {
    let mut fixed = Indices::new(simd, 3);
    let mut fixed_error = splat(simd, 0.0);
    let weights = array![for texel in 16 => {
        let value = values[texel].0[0];
        let miss = value.min(-value + 255.0);
        let is_fixed = miss.simd_le(3.0);
        let index = value.simd_lt(128.0).select(splat_int(simd, 6), splat_int(simd, 7));
        fixed.set(texel, is_fixed.select(index, splat_int(simd, 0)));
        fixed_error += is_fixed.select(miss.squared(), splat(simd, 0.0));
        is_fixed.select(splat(simd, 0.0), splat(simd, 1.0))
    }];
    let six = Texels::new(values, Some(&weights)).fit(simd, SIX_STEPS, BEST_ROUNDS);
    let eight = Texels { keeps_extremes, ..Texels::new(values, None) }.fit(simd, EIGHT_STEPS, BEST_ROUNDS);
    let with_six = six_steps(simd, six.codes, six.steps, fixed);
    let with_eight =
        eight_steps(simd, [eight.codes[0].to_bytes(), eight.codes[1].to_bytes()], eight.steps.halves());
    array![for word in 2 => (six.error + fixed_error).simd_lt(eight.error).select(with_six[word], with_eight[word])]
}

#[inline(always)]
fn eight_steps<S: Simd>(simd: S, [first, second]: [Int<S>; 2], steps: [Int<S>; 2]) -> [Int<S>; 2] {
    let halves = array![for half in 2 => {
        let steps = steps[half];
        let from_greater = first.simd_lt(second).select(steps ^ (7 * LOW_BITS), steps);
        // Equal endpoints would mean six steps, where only index 0 is safe.
        first.simd_eq(second).select(splat_int(simd, 0), indices::<S>(from_greater, 7))
    }];
    words::<S>(first.max(second), first.min(second), halves)
}

/// `fixed` has the indices of the texels that are not on the line, and 0 for the rest.
#[inline(always)]
fn six_steps<S: Simd>(
    simd: S,
    codes: [Colour<S, 1>; 2],
    steps: Indices<S>,
    fixed: Indices<S>,
) -> [Int<S>; 2] {
    let (first, second) = (codes[0].to_bytes(), codes[1].to_bytes());
    let halves = array![for half in 2 => {
        let (steps, fixed) = (steps.halves()[half], fixed.halves()[half]);
        let from_lesser = first.simd_gt(second).select(splat_int(simd, 5 * LOW_BITS) - steps, steps);
        indices::<S>(from_lesser, 5) & !(not_zero::<S>(fixed) * 7) | fixed
    }];
    words::<S>(first.min(second), first.max(second), halves)
}

/// Step 0 has index 0, the last step index 1, and each step between has its number plus one.
#[inline(always)]
fn indices<S: Simd>(steps: Int<S>, last_step: i32) -> Int<S> {
    (steps & (not_zero::<S>(steps ^ (last_step * LOW_BITS)) * 7)) + not_zero::<S>(steps)
}

/// A 1 in each 3-bit field that is not 0.
#[inline(always)]
fn not_zero<S: Simd>(fields: Int<S>) -> Int<S> {
    (fields | fields >> 1 | fields >> 2) & LOW_BITS
}

#[inline(always)]
fn words<S: Simd>(first: Int<S>, second: Int<S>, [early, late]: [Int<S>; 2]) -> [Int<S>; 2] {
    [first | second << 8 | early << 16, early >> 16 | late << 8]
}
