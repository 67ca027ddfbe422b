//! ETC1's modes: each half of a block has one colour, which its texels make lighter or darker.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    finish,
    layout::{self, MODIFIERS},
    palette::{Blocks, Palette},
};
use crate::{
    Effort,
    encode::{
        lanes::{Colour, Float, FloatExt, Int, Mask, TINY, array, splat},
        output::Output,
    },
};

/// The texels of the left and right halves, and of the upper and lower ones.
const HALVES: [[[usize; 8]; 2]; 2] = [
    [[0, 1, 4, 5, 8, 9, 12, 13], [2, 3, 6, 7, 10, 11, 14, 15]],
    [[0, 1, 2, 3, 4, 5, 6, 7], [8, 9, 10, 11, 12, 13, 14, 15]],
];

/// The individual mode has two 4-bit colours. The differential mode has 5 bits, but the second colour must lie
/// from 4 below the first to 3 above it. It is the only one in the format with 1-bit alpha.
#[simd]
pub fn search<S: Simd>(
    simd: S,
    blocks: &Blocks<S>,
    effort: Effort,
    has_individual_mode: bool,
    output: &mut Output<8>,
) {
    for flipped in [false, true] {
        let halves = [
            Half::new(simd, blocks, &HALVES[usize::from(flipped)][0]),
            Half::new(simd, blocks, &HALVES[usize::from(flipped)][1]),
        ];
        // A half with no weight takes the other's colour, so that it does not hold that back.
        let means: [Colour<S, 3>; 2] = array![for half in 2 => {
            halves[half].mean.or(halves[half].total_weight.simd_gt(1e-6), halves[1 - half].mean)
        }];
        let mut is_far = Mask::<S>::splat(simd, false);
        let mut first_range = [Colour::grey(splat(simd, 0.0)); 2];
        for channel in 0..3 {
            let [first, second]: [Float<S>; 2] =
                array![for half in 2 => (means[half].0[channel] * (31.0 / 255.0)).round_ties_even()];
            is_far |= (second - first + 0.5).abs().simd_gt(4.0);
            // Where the two are too far apart, each gives way by half.
            let middle = ((first + second) * 0.5).floor();
            (first_range[0].0[channel], first_range[1].0[channel]) = (middle - 3.0, middle + 3.0);
        }

        let is_needed = is_far & Mask::<S>::splat(simd, has_individual_mode);
        let passes = if effort == Effort::Draft || !has_individual_mode { 1 } else { 2 };
        for is_individual in [is_needed, !is_needed].into_iter().take(passes) {
            let grid = Grid::new(simd, is_individual, first_range);
            let first = halves[0].search(simd, blocks, &grid, effort);
            let second_range =
                [first.codes - Colour::grey(splat(simd, 4.0)), first.codes + Colour::grey(splat(simd, 3.0))];
            let second =
                halves[1].search(simd, blocks, &Grid::new(simd, is_individual, second_range), effort);

            let (first_indices, first_error) =
                first.palette(simd, &grid, blocks.has_holes).indices(simd, blocks, halves[0].texels);
            let (second_indices, second_error) =
                second.palette(simd, &grid, blocks.has_holes).indices(simd, blocks, halves[1].texels);
            let (codes, tables) = (
                [first.codes.to_bytes(), second.codes.to_bytes()],
                [first.table.whole(), second.table.whole()],
            );
            let (indices, individual): (Int<S>, _) =
                (first_indices | second_indices, is_individual.to_bitmask());
            output.keep_better(blocks.batch, first_error + second_error, |lane| {
                let (codes, tables) = (
                    [codes[0][lane] as u32, codes[1][lane] as u32],
                    [tables[0][lane] as u32, tables[1][lane] as u32],
                );
                finish(
                    layout::halves(individual >> lane & 1 == 1, codes, tables, flipped, indices[lane] as u32),
                    blocks.has_holes,
                )
            });
        }
    }
}

/// The colours that a half may have.
struct Grid<S: Simd> {
    is_individual: Mask<S>,
    largest: Float<S>,
    range: [Colour<S, 3>; 2],
}

impl<S: Simd> Grid<S> {
    /// `range` holds only in the differential mode.
    #[inline(always)]
    fn new(simd: S, is_individual: Mask<S>, [low, high]: [Colour<S, 3>; 2]) -> Self {
        let low = Colour(
            array![for channel in 3 => is_individual.select(splat(simd, 0.0), low.0[channel].max(0.0))],
        );
        let high = Colour(
            array![for channel in 3 => is_individual.select(splat(simd, 15.0), high.0[channel].min(31.0))],
        );
        Self {
            is_individual,
            largest: is_individual.select(splat(simd, 15.0), splat(simd, 31.0)),
            range: [low, high],
        }
    }

    #[inline(always)]
    fn nearest(&self, colour: Colour<S, 3>) -> Colour<S, 3> {
        let scaled = colour.scale(self.largest * (1.0 / 255.0));
        Colour(
            array![for channel in 3 => scaled.0[channel].round_within(self.range[0].0[channel], self.range[1].0[channel])],
        )
    }

    #[inline(always)]
    fn value(&self, codes: Colour<S, 3>) -> Colour<S, 3> {
        Colour(array![for channel in 3 => {
            let code = codes.0[channel];
            self.is_individual.select(code.to_eight_bits(4), code.to_eight_bits(5))
        }])
    }
}

/// A half's colour and table.
#[derive(Clone, Copy)]
struct Setting<S: Simd> {
    codes: Colour<S, 3>,
    table: Float<S>,
    modifiers: [Float<S>; 2],
    error: Float<S>,
}

impl<S: Simd> Setting<S> {
    #[inline(always)]
    fn new(simd: S, codes: Colour<S, 3>, table: usize, has_holes: bool) -> Self {
        // Beside holes, the two small modifiers become one of 0.
        let [small, large] = MODIFIERS[table];
        let modifiers = [splat(simd, if has_holes { 0.0 } else { small }), splat(simd, large)];
        Self { codes, table: splat(simd, table as f32), modifiers, error: splat(simd, f32::INFINITY) }
    }

    #[inline(always)]
    fn palette(&self, simd: S, grid: &Grid<S>, has_holes: bool) -> Palette<S> {
        let (colour, [small, large]) = (grid.value(self.codes), self.modifiers);
        Palette::new(simd, [(colour, small), (colour, large), (colour, -small), (colour, -large)], has_holes)
    }

    /// The modifier that is nearest to `wanted`.
    #[inline(always)]
    fn nearest_modifier(&self, wanted: Float<S>) -> Float<S> {
        let [small, large] = self.modifiers;
        let size = wanted.abs().simd_gt((small + large) * 0.5).select(large, small);
        wanted.simd_lt(0.0).select(-size, size)
    }

    #[inline(always)]
    fn better(self, other: Self) -> Self {
        let wins = self.error.simd_lt(other.error);
        Self {
            codes: self.codes.or(wins, other.codes),
            table: wins.select(self.table, other.table),
            modifiers: array![for size in 2 => wins.select(self.modifiers[size], other.modifiers[size])],
            error: self.error.min(other.error),
        }
    }
}

struct Half<S: Simd> {
    texels: &'static [usize; 8],
    mean: Colour<S, 3>,
    /// How much lighter than the mean each texel is.
    lightness: [Float<S>; 8],
    weights: [Float<S>; 8],
    total_weight: Float<S>,
}

impl<S: Simd> Half<S> {
    #[inline(always)]
    fn new(simd: S, blocks: &Blocks<S>, texels: &'static [usize; 8]) -> Self {
        let colours: [Colour<S, 3>; 8] = array![for index in 8 => blocks.colours[texels[index] % 16]];
        let weights: [Float<S>; 8] = array![for index in 8 => blocks.weights[texels[index] % 16]];
        let (mut sum, mut total_weight) = (Colour::grey(splat(simd, 0.0)), splat(simd, TINY));
        for index in 0..8 {
            (sum, total_weight) = (sum + colours[index].scale(weights[index]), total_weight + weights[index]);
        }
        let mean = sum.scale(total_weight.recip());
        let lightness = array![for index in 8 => (colours[index].sum() - mean.sum()) * (1.0 / 3.0)];
        Self { texels, mean, lightness, weights, total_weight }
    }

    #[inline(always)]
    fn search(&self, simd: S, blocks: &Blocks<S>, grid: &Grid<S>, effort: Effort) -> Setting<S> {
        let mut best = Setting::new(simd, grid.nearest(self.mean), 0, blocks.has_holes);
        if effort == Effort::Draft {
            // The colour stays at the mean, and tables are judged by lightness alone, as if nothing were clamped.
            let shift = (grid.value(best.codes) - self.mean).sum() * (1.0 / 3.0);
            let sizes: [Float<S>; 8] = array![for index in 8 => (self.lightness[index] - shift).abs()];
            for table in 0..8 {
                let mut setting = Setting {
                    error: splat(simd, 0.0),
                    ..Setting::new(simd, best.codes, table, blocks.has_holes)
                };
                let [small, large] = setting.modifiers;
                for index in 0..8 {
                    let miss = (sizes[index] - (small + large) * 0.5).abs() - (large - small) * 0.5;
                    setting.error += miss.squared() * self.weights[index];
                }
                best = setting.better(best);
            }
            return best;
        }

        // A half is often lopsided, so the colour starts off the mean, by these shares of the large modifier.
        let starts: &[f32] =
            if effort == Effort::Best { &[0.0, 0.3, -0.3, 0.65, -0.65] } else { &[0.15, -0.15] };
        for table in 0..8 {
            for start in starts {
                let mut setting = Setting::new(simd, best.codes, table, blocks.has_holes);
                let shift = self.settle(simd, &setting, splat(simd, start * MODIFIERS[table][1]));
                setting.codes = grid.nearest(self.mean + Colour::grey(shift));
                setting.error =
                    setting.palette(simd, grid, blocks.has_holes).error(simd, blocks, self.texels);
                best = setting.better(best);
            }
        }
        best
    }

    /// How much lighter than the mean the colour should be, given the modifiers that the texels take at `shift`.
    #[inline(always)]
    fn settle(&self, simd: S, setting: &Setting<S>, shift: Float<S>) -> Float<S> {
        let mut sum = splat(simd, 0.0);
        for index in 0..8 {
            sum -= setting.nearest_modifier(self.lightness[index] - shift) * self.weights[index];
        }
        sum / self.total_weight
    }
}
