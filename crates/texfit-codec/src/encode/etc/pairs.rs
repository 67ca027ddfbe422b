//! ETC2's T and H modes: two unrelated colours anywhere in the block, for edges between hues.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    finish,
    layout::{self, DISTANCES},
    palette::{Blocks, EVERY_TEXEL, Palette},
};
use crate::encode::{
    lanes::{Colour, Float, FloatExt, Spread, TINY, array, splat},
    output::Output,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// The first colour alone, and the second with a step up and down.
    T,
    /// Both colours with a step up and down.
    H,
}

/// Splits the texels in two, once for each of `lightness_shares`: how much a difference in lightness counts
/// against one in hue. The steps can follow lightness, so the best split often ignores much of it.
#[simd]
pub fn search<S: Simd>(simd: S, blocks: &Blocks<S>, lightness_shares: &[f32], output: &mut Output<8>) {
    for share in lightness_shares {
        let [first, second] = two_colours(simd, blocks, *share);
        for (shape, codes) in
            [(Shape::T, [first, second]), (Shape::T, [second, first]), (Shape::H, [first, second])]
        {
            // With a hole in its palette, H could not exchange its colours to store the distance.
            if shape == Shape::T || !blocks.has_holes {
                search_distances(simd, blocks, shape, codes, output);
            }
        }
    }
}

/// The 4-bit means of two clusters, by k-means from a cut across the principal axis.
#[inline(always)]
fn two_colours<S: Simd>(simd: S, blocks: &Blocks<S>, lightness_share: f32) -> [Colour<S, 3>; 2] {
    let zero = splat(simd, 0.0);
    let discount = (1.0 - lightness_share) / 3.0;
    let features: [Colour<S, 3>; 16] = array![for texel in 16 => {
        blocks.colours[texel] - Colour::grey(blocks.colours[texel].sum() * discount)
    }];
    let Spread { mean: mut border, mut axis, .. } = Spread::of(simd, &features, Some(&blocks.weights));
    let mut means = [border; 2];
    for _ in 0..2 {
        let (mut sums, mut totals) = ([Colour::grey(zero); 2], [splat(simd, TINY); 2]);
        for texel in 0..16 {
            let is_second = (features[texel] - border).dot(axis).simd_gt(0.0);
            let weights = [
                is_second.select(zero, blocks.weights[texel]),
                is_second.select(blocks.weights[texel], zero),
            ];
            sums = array![for side in 2 => sums[side] + blocks.colours[texel].scale(weights[side])];
            totals = array![for side in 2 => totals[side] + weights[side]];
        }
        means = array![for side in 2 => sums[side].scale(totals[side].recip())];
        let [first, second]: [Colour<S, 3>; 2] =
            array![for side in 2 => means[side] - Colour::grey(means[side].sum() * discount)];
        (border, axis) = ((first + second).scale(splat(simd, 0.5)), second - first);
    }
    array![for side in 2 => Colour(array![for channel in 3 => {
        (means[side].0[channel] * (15.0 / 255.0)).round_within(0.0, 15.0)
    }])]
}

#[inline(always)]
fn search_distances<S: Simd>(
    simd: S,
    blocks: &Blocks<S>,
    shape: Shape,
    codes: [Colour<S, 3>; 2],
    output: &mut Output<8>,
) {
    let colours = [codes[0].scale(splat(simd, 17.0)), codes[1].scale(splat(simd, 17.0))];
    let codes = [codes[0].to_bytes(), codes[1].to_bytes()];
    let (mut best, mut best_distance, mut least) =
        (splat(simd, 0.0), splat(simd, 0.0), splat(simd, f32::INFINITY));
    for (number, distance) in DISTANCES.into_iter().enumerate() {
        let error = palette(simd, shape, colours, splat(simd, distance), blocks.has_holes).error(
            simd,
            blocks,
            &EVERY_TEXEL,
        );
        let mut wins = error.simd_lt(least);
        if shape == Shape::H && number % 2 == 0 {
            wins &= codes[0].simd_ne(codes[1]);
        }
        best = wins.select(splat(simd, number as f32), best);
        best_distance = wins.select(splat(simd, distance), best_distance);
        least = wins.select(error, least);
    }
    let (indices, error) =
        palette(simd, shape, colours, best_distance, blocks.has_holes).indices(simd, blocks, &EVERY_TEXEL);
    let best = best.whole();
    output.keep_better(blocks.batch, error, |lane| {
        let pack = if shape == Shape::T { layout::t_mode } else { layout::h_mode };
        finish(
            pack([codes[0][lane] as u32, codes[1][lane] as u32], best[lane] as u32, indices[lane] as u32),
            blocks.has_holes,
        )
    });
}

#[inline(always)]
fn palette<S: Simd>(
    simd: S,
    shape: Shape,
    [first, second]: [Colour<S, 3>; 2],
    distance: Float<S>,
    has_holes: bool,
) -> Palette<S> {
    let zero = splat(simd, 0.0);
    let entries = match shape {
        Shape::T => [(first, zero), (second, distance), (second, zero), (second, -distance)],
        Shape::H => [(first, distance), (first, -distance), (second, distance), (second, -distance)],
    };
    Palette::new(simd, entries, has_holes)
}
