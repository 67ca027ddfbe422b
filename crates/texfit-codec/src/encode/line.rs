//! The heart of every BC format: two endpoints, and for each texel one of a few evenly spaced steps between them.
//!
//! The endpoints start at the ends of the texels' principal axis. Each round then gives every texel its nearest
//! step, solves for the endpoints by least squares, and rounds them to what the format stores.

use fearless_simd::prelude::*;

use super::lanes::{
    Colour, Float, FloatExt, Indices, Mask, Spread, TINY, array, each_texel, splat, weighted,
};

/// A low bit that all channels of an endpoint share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parity {
    None,
    /// One for each endpoint.
    Own,
    /// One for both.
    Shared,
    /// One for each, and both must be 1 for the alpha beside them to be 255.
    Odd,
}

/// What a format stores of a line.
#[derive(Clone, Copy)]
pub struct Storage {
    /// The bits of each channel of an endpoint, the parity bit included.
    pub bits: [u32; 4],
    pub parity: Parity,
    /// The number of the last step; the first is 0.
    pub last_step: u32,
    /// Whether the decoder blends in 64ths and rounds, as BC7's does. Other decoders differ among themselves.
    pub blends_in_64ths: bool,
}

/// The texels that one line must serve.
pub struct Texels<'a, S: Simd, const N: usize> {
    pub colours: &'a [Colour<S, N>; 16],
    /// How much each colour counts, and 0 for a texel that another line serves. With none, all are 1.
    pub weights: Option<&'a [Float<S>; 16]>,
    /// If `N` is 4, the weight of the last channel in every texel that counts at all.
    pub alpha_weight: f32,
    /// Whether 0 and 255 in the last channel must come out exact.
    pub keeps_extremes: bool,
}

/// A fitted line.
#[derive(Clone, Copy)]
pub struct Line<S: Simd, const N: usize> {
    /// The stored endpoints.
    pub codes: [Colour<S, N>; 2],
    /// Each texel's step, and 0 for those that another line serves.
    pub steps: Indices<S>,
    pub error: Float<S>,
}

type Ends<S, const N: usize> = [Colour<S, N>; 2];

impl<'a, S: Simd, const N: usize> Texels<'a, S, N> {
    /// Texels with no special last channel.
    #[inline(always)]
    pub fn new(colours: &'a [Colour<S, N>; 16], weights: Option<&'a [Float<S>; 16]>) -> Self {
        Self { colours, weights, alpha_weight: 1.0, keeps_extremes: false }
    }

    /// The best line found in `rounds` rounds. With none, it spans the texels' own extent.
    #[inline(always)]
    pub fn fit(&self, simd: S, storage: Storage, rounds: u32) -> Line<S, N> {
        let extremes = self.extremes(simd);
        let mut ends = self.extent(simd, extremes);
        let mut coupling = splat(simd, 0.0);
        let mut best = Line {
            codes: ends,
            steps: Indices::new(simd, storage.last_step.ilog2() + 1),
            error: splat(simd, f32::INFINITY),
        };
        for round in 0..rounds.max(1) {
            if rounds > 0 {
                (ends, coupling) = self.solve(simd, ends, storage.last_step as f32);
            }
            let codes;
            (codes, ends) = self.round_ends(simd, ends, coupling, extremes, storage);
            let (steps, error) = self.evaluate(simd, ends, storage);
            if round == 0 {
                best = Line { codes, steps, error };
            } else {
                let is_better = error.simd_lt(best.error);
                best.codes = [codes[0].or(is_better, best.codes[0]), codes[1].or(is_better, best.codes[1])];
                best.steps = steps.or(is_better, best.steps);
                best.error = error.min(best.error);
            }
        }
        best
    }

    /// `value` in the texels that this line serves, and `otherwise` in the rest.
    #[inline(always)]
    fn if_served(&self, simd: S, texel: usize, value: Float<S>, otherwise: f32) -> Float<S> {
        match self.weights {
            Some(weights) => weights[texel].simd_gt(0.0).select(value, splat(simd, otherwise)),
            None => value,
        }
    }

    /// The weight of each channel of a texel.
    #[inline(always)]
    fn weigh(&self, simd: S, texel: usize, value: Colour<S, N>) -> Colour<S, N> {
        let mut result = weighted(value, self.weights, texel);
        if N == 4 {
            result.0[N - 1] = self.if_served(simd, texel, value.0[N - 1] * self.alpha_weight, 0.0);
        }
        result
    }

    /// The least and the greatest value of the last channel.
    #[inline(always)]
    fn extremes(&self, simd: S) -> [Float<S>; 2] {
        let (mut least, mut greatest) = (splat(simd, 255.0), splat(simd, 0.0));
        for texel in 0..16 {
            least = least.min(self.if_served(simd, texel, self.colours[texel].0[N - 1], 255.0));
            greatest = greatest.max(self.if_served(simd, texel, self.colours[texel].0[N - 1], 0.0));
        }
        [least, greatest]
    }

    /// The ends of the texels along their principal axis. Where there is alpha, the first end has less.
    #[inline(always)]
    fn extent(&self, simd: S, extremes: [Float<S>; 2]) -> Ends<S, N> {
        if N == 1 {
            return [Colour::grey(extremes[0]), Colour::grey(extremes[1])];
        }
        // A texel whose colour is hidden still has an alpha that the axis must follow.
        let lifted: [Float<S>; 16];
        let mut weights = self.weights;
        if let (4, Some(own)) = (N, self.weights) {
            lifted = array![for texel in 16 => self.if_served(simd, texel, own[texel] + 0.15, 0.0)];
            weights = Some(&lifted);
        }
        let Spread { mean, mut axis, .. } = Spread::of(simd, self.colours, weights);
        if N == 4 {
            axis = axis.scale(axis.0[N - 1].simd_lt(0.0).select(splat(simd, -1.0), splat(simd, 1.0)));
        }
        let centre = mean.dot(axis);
        let (mut low, mut high) = (splat(simd, 0.0), splat(simd, 0.0));
        for texel in 0..16 {
            let mut along = self.colours[texel].dot(axis) - centre;
            if let Some(weights) = weights {
                // A texel that hardly counts must not stretch the line.
                along *= (weights[texel] * 64.0).min(1.0);
            }
            (low, high) = (low.min(along), high.max(along));
        }
        [mean + axis.scale(low), mean + axis.scale(high)]
    }

    /// Gives each texel its nearest step, and returns the ends that suit those steps best. Also returns how far the
    /// second end should move for each unit that the first does.
    #[inline(always)]
    fn solve(&self, simd: S, ends: Ends<S, N>, last_step: f32) -> (Ends<S, N>, Float<S>) {
        let zero = splat(simd, 0.0);
        let ruler = Ruler::new(ends, last_step);
        // Weighted sums of 1, the step, and its square: for the colour channels, and for alpha.
        let mut step_sums = [[zero; 3]; 2];
        let (mut sum, mut products) = (Colour::grey(zero), Colour::grey(zero));
        for texel in 0..16 {
            let step = self.nearest_step(simd, &ruler, texel);
            let colour = self.weigh(simd, texel, self.colours[texel]);
            (sum, products) = (sum + colour, products + colour.scale(step));
            let weights = self.weigh(simd, texel, Colour::grey(splat(simd, 1.0)));
            for (sums, weight) in
                step_sums.iter_mut().zip([weights.0[0], weights.0[N - 1]]).take(if N == 4 { 2 } else { 1 })
            {
                let weighted_step = if self.weights.is_some() || N == 4 { weight * step } else { step };
                *sums = [sums[0] + weight, sums[1] + weighted_step, sums[2] + weighted_step * step];
            }
        }

        let mut solved = ends;
        for channel in 0..N {
            let [total, steps, squares] = step_sums[usize::from(channel == 3)];
            let per_weight = (total + TINY).recip();
            let mean_step = steps * per_weight;
            let variance = squares - steps * mean_step;
            // If all texels took one step, any slope fits, and the old one is kept.
            let fitted_slope =
                (products.0[channel] - sum.0[channel] * mean_step) * variance.max(TINY).recip();
            let slope = variance
                .simd_gt(total * 1e-3)
                .select(fitted_slope, ruler.span.0[channel] * (1.0 / last_step));
            solved[0].0[channel] = sum.0[channel] * per_weight - slope * mean_step;
            solved[1].0[channel] = solved[0].0[channel] + slope * last_step;
        }
        let [_, steps, squares] = step_sums[0];
        (solved, ((squares - steps * last_step) / (squares + TINY)).max(-1.0))
    }

    #[inline(always)]
    fn nearest_step(&self, simd: S, ruler: &Ruler<S, N>, texel: usize) -> Float<S> {
        let colour = self.colours[texel];
        if N < 4 {
            return (colour.dot(ruler.per_unit) - ruler.start).round_within(0.0, ruler.last_step);
        }
        let weighted_span = self.weigh(simd, texel, ruler.span);
        let share = weighted_span.dot(colour - ruler.first) / (weighted_span.dot(ruler.span) + TINY);
        let step = (share * ruler.last_step).round_within(0.0, ruler.last_step);
        if !self.keeps_extremes {
            return step;
        }
        let (alpha, varies) = (colour.0[N - 1], ruler.span.0[N - 1].abs().simd_ge(0.5));
        let step = (alpha.simd_eq(0.0) & varies).select(splat(simd, 0.0), step);
        (alpha.simd_eq(255.0) & varies).select(splat(simd, ruler.last_step), step)
    }

    /// The codes nearest to `ends`, and the values that they stand for.
    #[inline(always)]
    fn round_ends(
        &self,
        simd: S,
        ends: Ends<S, N>,
        coupling: Float<S>,
        extremes: [Float<S>; 2],
        storage: Storage,
    ) -> (Ends<S, N>, Ends<S, N>) {
        let pins: [Pin<S>; 2] = array![for end in 2 => {
            let is_extreme = extremes[end].simd_eq(0.0) | extremes[end].simd_eq(255.0);
            Pin { applies: is_extreme & Mask::<S>::splat(simd, self.keeps_extremes), value: extremes[end] }
        }];
        let (even, odd) = (splat(simd, 0.0), splat(simd, 1.0));
        let mut rounded: [Rounded<S, N>; 2] = array![for end in 2 => Rounded::new(ends[end], odd, storage)];
        if storage.parity == Parity::Shared {
            let evens: [Rounded<S, N>; 2] = array![for end in 2 => Rounded::new(ends[end], even, storage)];
            let is_odd = (rounded[0].error + rounded[1].error).simd_lt(evens[0].error + evens[1].error);
            rounded = array![for end in 2 => rounded[end].or(is_odd, evens[end])];
        } else {
            let mut wanted = ends[0];
            for end in 0..2 {
                if self.keeps_extremes {
                    wanted.0[N - 1] = pins[end].applies.select(pins[end].value, wanted.0[N - 1]);
                }
                rounded[end] = Rounded::new(wanted, odd, storage);
                if storage.parity == Parity::Own {
                    let evens = Rounded::new(wanted, even, storage);
                    let is_odd = pins[end]
                        .applies
                        .select(pins[end].value.simd_gt(0.0), rounded[end].error.simd_lt(evens.error));
                    rounded[end] = rounded[end].or(is_odd, evens);
                }
                // The second end makes up for what rounding did to the first.
                wanted = ends[1] + (rounded[0].values - ends[0]).scale(coupling);
            }
        }
        ([rounded[0].codes, rounded[1].codes], [rounded[0].values, rounded[1].values])
    }

    /// Each texel's nearest step between stored `ends`, and the weighted error of them all.
    #[inline(always)]
    fn evaluate(&self, simd: S, ends: Ends<S, N>, storage: Storage) -> (Indices<S>, Float<S>) {
        let last_step = storage.last_step as f32;
        let ruler = Ruler::new(ends, last_step);
        let mut steps = Indices::new(simd, storage.last_step.ilog2() + 1);
        let mut error = splat(simd, 0.0);
        each_texel!(texel => {
            let step = self.nearest_step(simd, &ruler, texel);
            steps.set(texel, self.if_served(simd, texel, step, 0.0).whole());
            let mut decoded = ends[0] + ruler.span.scale(step * (1.0 / last_step));
            if storage.blends_in_64ths {
                let share = (step * (64.0 / last_step)).round_ties_even() * (1.0 / 64.0);
                decoded = Colour(array![for channel in N => {
                    (ends[0].0[channel] + 0.5 + ruler.span.0[channel] * share).floor()
                }]);
            }
            let difference = decoded - self.colours[texel];
            error += self.weigh(simd, texel, difference).dot(difference);
        });
        (steps, error)
    }
}

/// Measures colours in steps along a line.
struct Ruler<S: Simd, const N: usize> {
    first: Colour<S, N>,
    span: Colour<S, N>,
    /// The steps for one unit of each channel.
    per_unit: Colour<S, N>,
    /// The reading at the first end.
    start: Float<S>,
    last_step: f32,
}

impl<S: Simd, const N: usize> Ruler<S, N> {
    #[inline(always)]
    fn new([first, second]: Ends<S, N>, last_step: f32) -> Self {
        let span = second - first;
        let per_unit = span.scale((span.squared_length() + 1e-4).recip() * last_step);
        Self { first, span, per_unit, start: first.dot(per_unit), last_step }
    }
}

/// A value that the last channel of an end must have.
#[derive(Clone, Copy)]
struct Pin<S: Simd> {
    applies: Mask<S>,
    value: Float<S>,
}

/// An end as it is stored.
#[derive(Clone, Copy)]
struct Rounded<S: Simd, const N: usize> {
    codes: Colour<S, N>,
    values: Colour<S, N>,
    error: Float<S>,
}

impl<S: Simd, const N: usize> Rounded<S, N> {
    /// `low_bit` counts only if the storage has parity.
    #[inline(always)]
    fn new(wanted: Colour<S, N>, low_bit: Float<S>, storage: Storage) -> Self {
        let codes = Colour::<S, N>(array![for channel in N => {
            let largest = ((1 << storage.bits[channel]) - 1) as f32;
            let scaled = wanted.0[channel] * (largest / 255.0);
            match storage.parity {
                Parity::None => scaled.round_within(0.0, largest),
                _ => ((scaled - low_bit) * 0.5).round_within(0.0, (largest - 1.0) / 2.0) * 2.0 + low_bit,
            }
        }]);
        let values =
            Colour(array![for channel in N => codes.0[channel].to_eight_bits(storage.bits[channel])]);
        Self { codes, values, error: (values - wanted).squared_length() }
    }

    #[inline(always)]
    fn or(self, mask: Mask<S>, otherwise: Self) -> Self {
        Self {
            codes: self.codes.or(mask, otherwise.codes),
            values: self.values.or(mask, otherwise.values),
            ..self
        }
    }
}

/// For each 8-bit value, the two codes of `bits` bits whose `blend` is nearest, and how far that is.
/// Among equals the closest pair wins, since it depends least on how a GPU blends.
pub fn solid_table(bits: u32, blend: impl Fn(u32, u32) -> u32) -> [([u8; 2], u32); 256] {
    let mut exact: [Option<[u8; 2]>; 256] = [None; 256];
    for gap in 0..1 << bits {
        for low in 0..(1 << bits) - gap {
            for pair in [[low, low + gap], [low + gap, low]] {
                exact[blend(pair[0], pair[1]) as usize].get_or_insert(pair.map(|code| code as u8));
            }
        }
    }
    std::array::from_fn(|value| {
        let at = |miss: usize| {
            [value.saturating_sub(miss), (value + miss).min(255)].into_iter().find_map(|near| exact[near])
        };
        (0..256).find_map(|miss| Some((at(miss)?, miss as u32))).expect("0 is always a blend")
    })
}
