//! Picks the partitions that are worth fitting, without fitting any.
//!
//! A partition's score needs only sums over its subsets. Each is added up from four entries of a table that holds
//! the sums over every set of texels in each row.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::partitions::partitions;
use crate::encode::lanes::{Colour, Float, Int, Spread, array, splat, splat_int};

/// The best few partitions of each block, the best first.
#[derive(Clone, Copy)]
pub struct Ranking<S: Simd, const KEPT: usize> {
    /// Each is a score with a partition's number in its low bits. Positive floats sort as their bits do.
    keys: [Int<S>; KEPT],
}

impl<S: Simd, const KEPT: usize> Ranking<S, KEPT> {
    #[inline(always)]
    pub fn number(&self, rank: usize) -> Int<S> {
        self.keys[rank] & 63
    }

    /// `score` must not be negative.
    #[inline(always)]
    fn offer(&mut self, score: Float<S>, number: usize) {
        let mut key = (score.bitcast::<Int<S>>() & !63) | number as i32;
        for kept in &mut self.keys {
            (*kept, key) = (kept.max(key), kept.min(key));
        }
    }
}

/// Rankings among the first 16 partitions, which are all that mode 0 has, and among all 64.
pub struct Rankings<S: Simd, const KEPT: usize> {
    pub first_16: Ranking<S, KEPT>,
    pub all: Ranking<S, KEPT>,
}

struct RowSums<S: Simd, const N: usize>([[Colour<S, N>; 16]; 4]);

impl<S: Simd, const N: usize> RowSums<S, N> {
    #[inline(always)]
    fn new(simd: S, values: &[Colour<S, N>; 16]) -> Self {
        let mut sums = [[Colour::grey(splat(simd, 0.0)); 16]; 4];
        for row in 0..4 {
            for set in 1..16_usize {
                sums[row][set] = sums[row][set & (set - 1)] + values[4 * row + set.trailing_zeros() as usize];
            }
        }
        Self(sums)
    }

    #[inline(always)]
    fn over(&self, members: u16) -> Colour<S, N> {
        let rows: [Colour<S, N>; 4] =
            array![for row in 4 => self.0[row][usize::from(members >> (4 * row) & 15)]];
        (rows[0] + rows[1]) + (rows[2] + rows[3])
    }
}

/// The sums of every subset of each partition are given to `$score` with the subset's share, one over its size.
macro_rules! rank_by {
    ($simd:expr, $subsets:expr, $features:expr, |$sum:ident, $share:ident| $score:expr) => {{
        let sums = RowSums::new($simd, &$features);
        let total = sums.over(u16::MAX);
        let mut all = Ranking { keys: [splat_int($simd, 0); KEPT] };
        let mut first_16 = all;
        for (number, partition) in partitions($subsets).iter().enumerate() {
            let (mut score, mut rest) = (splat($simd, 0.0), total);
            for subset in 0..$subsets {
                let members = partition.members[subset];
                let $sum = if subset + 1 < $subsets { sums.over(members) } else { rest };
                let $share = SHARES[members.count_ones() as usize];
                rest = rest - $sum;
                score += $score;
            }
            all.offer(score, number);
            if number == 15 {
                first_16 = all;
            }
        }
        Rankings { first_16, all }
    }};
}

const SHARES: [f32; 17] = {
    let mut shares = [0.0; 17];
    let mut size = 1;
    while size <= 16 {
        shares[size] = 1.0 / size as f32;
        size += 1;
    }
    shares
};

/// By how far apart the subsets' means are. Distance along the block's own axis is cut by the share
/// `squash`, since one line already covers that.
#[simd]
pub fn by_means<S: Simd, const SUBSETS: usize, const N: usize, const KEPT: usize>(
    simd: S,
    colours: &[Colour<S, N>; 16],
    squash: f32,
) -> Rankings<S, KEPT> {
    let Spread { mean, axis, .. } = Spread::of(simd, colours, None);
    let features: [Colour<S, N>; 16] = array![for texel in 16 => {
        let offset = colours[texel] - mean;
        offset - axis.scale(offset.dot(axis) * squash)
    }];
    rank_by!(simd, SUBSETS, features, |sum, share| sum.squared_length() * share)
}

/// By how little of each subset's variance lies off its own axis, plus `step_loss` of the rest for the gaps
/// between its steps. It takes four times as long as [`by_means`].
#[simd]
pub fn by_lines<S: Simd, const SUBSETS: usize, const KEPT: usize>(
    simd: S,
    colours: &[Colour<S, 3>; 16],
    step_loss: f32,
) -> Rankings<S, KEPT> {
    let Spread { mean, covariance, .. } = Spread::of(simd, colours, None);
    let features: [Colour<S, 9>; 16] = array![for texel in 16 => {
        let Colour([red, green, blue]) = colours[texel] - mean;
        Colour([red, green, blue, red * red, green * green, blue * blue, red * green, red * blue, green * blue])
    }];
    // No subset can lose more than the block's whole variance, so scores stay positive.
    let most_loss = covariance[0].0[0] + covariance[1].0[1] + covariance[2].0[2] + 1.0;
    rank_by!(simd, SUBSETS, features, |sum, share| {
        let Colour([red, green, blue, products @ ..]) = sum;
        let mean_products =
            Colour::<S, 6>([red * red, green * green, blue * blue, red * green, red * blue, green * blue]);
        let Colour([red_red, green_green, blue_blue, red_green, red_blue, green_blue]) =
            Colour(products) - mean_products.scale(splat(simd, share));
        let trace = red_red + green_green + blue_blue;
        // The 2x2 minors over the trace are close to the sum of the two smaller eigenvalues.
        let minors = red_red * (green_green + blue_blue) + green_green * blue_blue
            - Colour::<S, 3>([red_green, red_blue, green_blue]).squared_length();
        (most_loss - minors / trace.max(0.01) - trace * step_loss).max(0.0)
    })
}
