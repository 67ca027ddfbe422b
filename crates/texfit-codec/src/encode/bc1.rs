//! BC1, and the colour half of BC3: two 565 endpoints and a 2-bit index for each texel.
//!
//! If the first endpoint is the greater, there are four colours. Otherwise there are three, and index 3 is a hole.
//! BC3 always has four.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    band::{Alpha, Band, Lists},
    lanes::{Colour, Float, FloatExt, Int, array, splat, splat_int},
    line::{Line, Parity, Storage, Texels, solid_table},
    output::{Output, put_solid},
};
use crate::{Effort, Pixel};

const FOUR_COLOURS: Storage =
    Storage { bits: [5, 6, 5, 0], parity: Parity::None, last_step: 3, blends_in_64ths: false };
const THREE_COLOURS: Storage = Storage { last_step: 2, ..FOUR_COLOURS };

/// The low bit of every index.
const LOW_BITS: i32 = 0x5555_5555;

#[simd]
pub fn encode<S: Simd>(simd: S, band: &Band, lists: &Lists, mut output: Output<8>) {
    let has_holes = lists.alpha == Alpha::OneBit;
    put_solid(lists, &mut output, |colour| solid_block(colour, has_holes));
    match band.effort {
        Effort::Draft => encode_lists::<S, 0>(simd, band, lists, &mut output),
        Effort::Normal => encode_lists::<S, 1>(simd, band, lists, &mut output),
        Effort::Best => encode_lists::<S, 5>(simd, band, lists, &mut output),
    }
}

#[simd]
fn encode_lists<S: Simd, const ROUNDS: u32>(simd: S, band: &Band, lists: &Lists, output: &mut Output<8>) {
    let has_holes = lists.alpha == Alpha::OneBit;
    for places in lists.opaque.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let colours = batch.channels(0);
        let texels = Texels::new(&colours, None);
        let four = texels.fit(simd, FOUR_COLOURS, ROUNDS);
        let mut words = four_colours(simd, &four);
        if ROUNDS > 1 && has_holes {
            let three = texels.fit(simd, THREE_COLOURS, ROUNDS);
            let other = three_colours(simd, &three, splat_int(simd, 0));
            words = array![for word in 2 => three.error.simd_lt(four.error).select(other[word], words[word])];
        }
        output.put_words(&batch, words);
    }

    for places in lists.with_alpha.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let colours = batch.channels(0);
        if has_holes {
            let mut holes = splat_int(simd, 0);
            let weights = array![for texel in 16 => {
                holes |= batch.is_hole(texel).select(splat_int(simd, 3 << (2 * texel)), splat_int(simd, 0));
                batch.is_hole(texel).select(splat(simd, 0.0), splat(simd, 1.0))
            }];
            let line = Texels::new(&colours, Some(&weights)).fit(simd, THREE_COLOURS, ROUNDS);
            output.put_words(&batch, three_colours(simd, &line, holes));
        } else {
            let weights = band.colour_weights(simd, &batch);
            output.put_words(
                &batch,
                four_colours(simd, &Texels::new(&colours, Some(&weights)).fit(simd, FOUR_COLOURS, ROUNDS)),
            );
        }
    }
}

#[inline(always)]
fn ends_as_565<S: Simd>(line: &Line<S, 3>) -> [Int<S>; 2] {
    array![for end in 2 => {
        let Colour([red, green, blue]) = line.codes[end];
        (red * 2048.0 + green * 32.0 + blue).whole()
    }]
}

/// Steps 0 to 3 have the indices 0, 2, 3 and 1.
#[inline(always)]
fn four_colours<S: Simd>(simd: S, line: &Line<S, 3>) -> [Int<S>; 2] {
    let ([first, second], steps) = (ends_as_565(line), line.steps.word());
    let (low, high) = (steps & LOW_BITS, steps >> 1 & LOW_BITS);
    let indices = (low ^ high) << 1 | first.simd_lt(second).select(high ^ LOW_BITS, high);
    // Equal endpoints would mean three colours, where only index 0 is safe.
    [first.max(second) | first.min(second) << 16, first.simd_eq(second).select(splat_int(simd, 0), indices)]
}

/// Steps 0 to 2 have the indices 0, 2 and 1.
#[inline(always)]
fn three_colours<S: Simd>(simd: S, line: &Line<S, 3>, holes: Int<S>) -> [Int<S>; 2] {
    let ([first, second], steps) = (ends_as_565(line), line.steps.word());
    let steps = first.simd_gt(second).select(splat_int(simd, LOW_BITS << 1) - steps, steps);
    [first.min(second) | first.max(second) << 16, (steps & LOW_BITS) << 1 | steps >> 1 & LOW_BITS | holes]
}

/// Every texel takes the first step, between the endpoints that bring it nearest.
fn solid_block(colour: Pixel, has_holes: bool) -> [u8; 8] {
    type Tables = [[([u8; 2], u32); 256]; 2];
    /// For 5 and 6 bits, where the first step is one of `steps`. The specification blends exact fractions.
    fn tables(steps: u32) -> Tables {
        [5, 6].map(|bits| {
            let whole = steps * ((1 << bits) - 1);
            solid_table(bits, |near, far| (((steps - 1) * near + far) * 255 + whole / 2) / whole)
        })
    }
    static THIRDS: LazyLock<Tables> = LazyLock::new(|| tables(3));
    static HALVES: LazyLock<Tables> = LazyLock::new(|| tables(2));
    let nearest = |tables: &Tables| {
        let [red, green, blue] = [0, 1, 2].map(|channel| tables[channel % 2][usize::from(colour[channel])]);
        let ends = [0, 1]
            .map(|end| u16::from(red.0[end]) << 11 | u16::from(green.0[end]) << 5 | u16::from(blue.0[end]));
        (ends, red.1.pow(2) + green.1.pow(2) + blue.1.pow(2))
    };
    let (thirds, halves) = (nearest(&THIRDS), nearest(&HALVES));
    let ([first, second], index) = match (thirds.0, halves.0) {
        _ if has_holes && colour[3] < 128 => ([0, 0], 3),
        (_, [near, far]) if has_holes && halves.1 < thirds.1 => ([near.min(far), near.max(far)], 2),
        ([near, far], _) if near < far => ([far, near], 3),
        (ends, _) => (ends, 2),
    };
    (u64::from(first) | u64::from(second) << 16 | (index * LOW_BITS as u64) << 32).to_le_bytes()
}
