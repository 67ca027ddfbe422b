//! Numbers and colours with one block in each lane.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;

/// A number for each block.
pub type Float<S> = <S as Simd>::f32s;
/// A whole number, or a set of bits, for each block.
pub type Int<S> = <S as Simd>::i32s;
/// A yes or no for each block.
pub type Mask<S> = <S as Simd>::mask32s;

/// The most lanes that any instruction set has.
pub const MOST_LANES: usize = 16;

/// The numbers of the set bits.
#[inline(always)]
pub fn lanes_in(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lane = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        lane
    })
}

/// Builds an array as `std::array::from_fn` does, but with no closure that might not be inlined.
macro_rules! array {
    (for $index:ident in $length:expr => $value:expr) => {{
        let first = {
            let $index: usize = 0;
            $value
        };
        let mut array = [first; $length];
        for $index in 1..$length {
            array[$index] = $value;
        }
        array
    }};
}
pub(super) use array;

/// Runs a block for each of the 16 texels. Two loops of eight let the compiler keep [`Indices`] in registers.
macro_rules! each_texel {
    ($texel:ident => $body:block) => {
        for $texel in 0..8 $body
        for $texel in 8..16 $body
    };
}
pub(super) use each_texel;

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Float<S> {
    Float::<S>::splat(simd, value)
}

#[inline(always)]
pub fn splat_int<S: Simd>(simd: S, value: i32) -> Int<S> {
    Int::<S>::splat(simd, value)
}

/// The operations on [`Float`] that the kernels add.
pub trait FloatExt<S: Simd> {
    /// The nearest whole number from `low` to `high`.
    fn round_within(self, low: impl SimdInto<Float<S>, S>, high: impl SimdInto<Float<S>, S>) -> Float<S>;
    /// A number that is already whole, as an integer.
    fn whole(self) -> Int<S>;
    fn squared(self) -> Float<S>;
    /// The 8-bit value of a code of `bits` bits, whose top bits are repeated below it.
    fn to_eight_bits(self, bits: u32) -> Float<S>;
}

impl<S: Simd<f32s = T>, T: SimdFloat<S, Element = f32>> FloatExt<S> for T {
    #[inline(always)]
    fn round_within(self, low: impl SimdInto<Float<S>, S>, high: impl SimdInto<Float<S>, S>) -> Float<S> {
        self.max(low).min(high).round_ties_even()
    }

    #[inline(always)]
    fn whole(self) -> Int<S> {
        <Int<S> as SimdCvtTruncate<Float<S>>>::truncate_from(self)
    }

    #[inline(always)]
    fn squared(self) -> Float<S> {
        self * self
    }

    #[inline(always)]
    fn to_eight_bits(self, bits: u32) -> Float<S> {
        let shift = (1 << (8 - bits)) as f32;
        (self * (shift + shift * shift / 256.0)).floor()
    }
}

/// `N` channels for each block.
#[derive(Clone, Copy)]
pub struct Colour<S: Simd, const N: usize>(pub [Float<S>; N]);

impl<S: Simd, const N: usize> Colour<S, N> {
    #[inline(always)]
    pub fn grey(value: Float<S>) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<S> {
        (self * other).sum()
    }

    #[inline(always)]
    pub fn sum(self) -> Float<S> {
        let mut sum = self.0[0];
        for channel in 1..N {
            sum += self.0[channel];
        }
        sum
    }

    #[inline(always)]
    pub fn squared_length(self) -> Float<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn scale(self, factor: Float<S>) -> Self {
        self * Self::grey(factor)
    }

    /// Within 0 to 255.
    #[inline(always)]
    pub fn clamped(self) -> Self {
        Self(array![for channel in N => self.0[channel].max(0.0).min(255.0)])
    }

    /// `self` where `mask` is set, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn or(self, mask: Mask<S>, otherwise: Self) -> Self {
        Self(array![for channel in N => mask.select(self.0[channel], otherwise.0[channel])])
    }

    /// Whole channels of up to 8 bits, with the first in the lowest byte.
    #[inline(always)]
    pub fn to_bytes(self) -> Int<S> {
        let mut word = self.0[0].whole();
        for channel in 1..N {
            word |= self.0[channel].whole() << (8 * channel as u32);
        }
        word
    }
}

macro_rules! channel_by_channel {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd, const N: usize> $name for Colour<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array![for channel in N => self.0[channel].$method(other.0[channel])])
            }
        }
    )*};
}
channel_by_channel!(Add add, Sub sub, Mul mul);

/// Sixteen indices of up to four bits, with the first texel's lowest.
#[derive(Clone, Copy)]
pub struct Indices<S: Simd> {
    halves: [Int<S>; 2],
    bits: u32,
}

impl<S: Simd> Indices<S> {
    #[inline(always)]
    pub fn new(simd: S, bits: u32) -> Self {
        Self { halves: [splat_int(simd, 0); 2], bits }
    }

    /// Sets an index that is still 0.
    #[inline(always)]
    pub fn set(&mut self, texel: usize, index: Int<S>) {
        self.halves[texel / 8] |= index << (texel as u32 % 8 * self.bits);
    }

    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.halves = [self.halves[0] | other.halves[0], self.halves[1] | other.halves[1]];
    }

    #[inline(always)]
    pub fn or(self, mask: Mask<S>, otherwise: Self) -> Self {
        Self {
            halves: array![for half in 2 => mask.select(self.halves[half], otherwise.halves[half])],
            ..self
        }
    }

    /// The indices of the first eight texels, and of the last eight.
    #[inline(always)]
    pub fn halves(self) -> [Int<S>; 2] {
        self.halves
    }

    /// All indices, if they have two bits.
    #[inline(always)]
    pub fn word(self) -> Int<S> {
        self.halves[0] | self.halves[1] << 16
    }

    /// One block's indices.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> u64 {
        u64::from(self.halves[0][lane] as u32) | u64::from(self.halves[1][lane] as u32) << (8 * self.bits)
    }
}

/// The mean of some weighted colours, and the direction in which they vary most.
pub struct Spread<S: Simd, const N: usize> {
    pub mean: Colour<S, N>,
    /// It has length 1, or 0 if they do not vary.
    pub axis: Colour<S, N>,
    /// The weighted sums of the products of the channels' distances from the mean.
    pub covariance: [Colour<S, N>; N],
}

/// Keeps divisions finite.
pub const TINY: f32 = 1e-12;

impl<S: Simd, const N: usize> Spread<S, N> {
    /// With no `weights`, all are 1.
    #[inline(always)]
    pub fn of(simd: S, colours: &[Colour<S, N>; 16], weights: Option<&[Float<S>; 16]>) -> Self {
        let zero = Colour::grey(splat(simd, 0.0));
        let (mut sum, mut total_weight) = (zero, splat(simd, if weights.is_some() { TINY } else { 16.0 }));
        for texel in 0..16 {
            sum = sum + weighted(colours[texel], weights, texel);
            if let Some(weights) = weights {
                total_weight += weights[texel];
            }
        }
        let mean = sum.scale(total_weight.recip());

        let mut covariance = [zero; N];
        for texel in 0..16 {
            let offset = colours[texel] - mean;
            let weighted_offset = weighted(offset, weights, texel);
            for row in 0..N {
                for column in row..N {
                    covariance[row].0[column] += weighted_offset.0[row] * offset.0[column];
                }
            }
        }
        for row in 0..N {
            for column in 0..row {
                covariance[row].0[column] = covariance[column].0[row];
            }
        }

        // Power iteration, from the row of the channel that varies most.
        let variance = Colour::<S, N>(array![for channel in N => covariance[channel].0[channel]]);
        let (mut axis, mut largest) = (covariance[0], variance.0[0]);
        for channel in 1..N {
            axis = covariance[channel].or(variance.0[channel].simd_gt(largest), axis);
            largest = largest.max(variance.0[channel]);
        }
        // The small constant keeps the powers of a flat block from becoming subnormal, and slow.
        let shrink = (largest + 1e-3).recip();
        axis = axis.scale(largest.simd_gt(1e-3).select(shrink, splat(simd, 0.0)));
        for _ in 0..2 {
            axis = Colour(array![for row in N => covariance[row].dot(axis) * shrink]);
        }
        Self { mean, axis: axis.scale((axis.squared_length() + TINY).sqrt().recip()), covariance }
    }
}

#[inline(always)]
pub fn weighted<S: Simd, const N: usize>(
    colour: Colour<S, N>,
    weights: Option<&[Float<S>; 16]>,
    texel: usize,
) -> Colour<S, N> {
    match weights {
        Some(weights) => colour.scale(weights[texel]),
        None => colour,
    }
}
