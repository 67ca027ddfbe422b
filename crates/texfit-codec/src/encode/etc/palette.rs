//! What the halves, T and H modes share: each texel takes the nearest of four colours.

use fearless_simd::prelude::*;

use super::layout::HOLE;
use crate::encode::{
    band::Batch,
    lanes::{Colour, Float, Int, array, splat, splat_int},
};

/// Some blocks, with what each mode needs of them.
pub struct Blocks<'a, S: Simd> {
    pub batch: &'a Batch<'a, S>,
    pub colours: [Colour<S, 3>; 16],
    pub squared_lengths: [Float<S>; 16],
    /// It is 0 for a hole.
    pub weights: [Float<S>; 16],
    /// Whether index 2 is a hole, and not a colour.
    pub has_holes: bool,
}

pub const EVERY_TEXEL: [usize; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Four colours, in the form that makes distances cheap: `|x - p|²` is `|x|² + (|p|² - 2 p·x)`.
/// All of these are whole numbers that single precision holds exactly.
pub struct Palette<S: Simd> {
    /// Each is -2 times its colour.
    pulls: [Colour<S, 3>; 4],
    squared_lengths: [Float<S>; 4],
}

impl<S: Simd> Palette<S> {
    /// Each entry is a colour, with an amount to add to all of its channels.
    #[inline(always)]
    pub fn new(simd: S, mut entries: [(Colour<S, 3>, Float<S>); 4], has_holes: bool) -> Self {
        if has_holes {
            // The earlier of two equal entries wins, so this one is never taken.
            entries[HOLE as usize] = entries[0];
        }
        let colours: [Colour<S, 3>; 4] =
            array![for index in 4 => (entries[index].0 + Colour::grey(entries[index].1)).clamped()];
        Self {
            pulls: array![for index in 4 => colours[index].scale(splat(simd, -2.0))],
            squared_lengths: array![for index in 4 => colours[index].squared_length()],
        }
    }

    #[inline(always)]
    fn excess(&self, index: usize, colour: Colour<S, 3>) -> Float<S> {
        self.squared_lengths[index] + self.pulls[index].dot(colour)
    }

    /// The weighted error of `texels`.
    #[inline(always)]
    pub fn error(&self, simd: S, blocks: &Blocks<S>, texels: &[usize]) -> Float<S> {
        let mut error = splat(simd, 0.0);
        for &texel in texels {
            let colour = blocks.colours[texel % 16];
            let least = self
                .excess(0, colour)
                .min(self.excess(1, colour))
                .min(self.excess(2, colour).min(self.excess(3, colour)));
            error += (least + blocks.squared_lengths[texel % 16]) * blocks.weights[texel % 16];
        }
        error
    }

    /// The indices of `texels` as they are stored, and their weighted error.
    #[inline(always)]
    pub fn indices(&self, simd: S, blocks: &Blocks<S>, texels: &[usize]) -> (Int<S>, Float<S>) {
        // An index's high bit is stored 16 places above its low one, and both run down the columns.
        let bits_of = |index: i32| index >> 1 << 16 | index & 1;
        let (mut indices, mut error) = (splat_int(simd, 0), splat(simd, 0.0));
        for &texel in texels {
            let colour = blocks.colours[texel % 16];
            let (mut nearest, mut least) = (splat_int(simd, 0), self.excess(0, colour));
            for index in 1..4 {
                let excess = self.excess(index, colour);
                nearest = excess.simd_lt(least).select(splat_int(simd, bits_of(index as i32)), nearest);
                least = least.min(excess);
            }
            if blocks.has_holes {
                nearest = blocks.batch.is_hole(texel % 16).select(splat_int(simd, bits_of(HOLE)), nearest);
            }
            indices |= nearest << (texel % 4 * 4 + texel / 4) as u32;
            error += (least + blocks.squared_lengths[texel % 16]) * blocks.weights[texel % 16];
        }
        (indices, error)
    }
}
