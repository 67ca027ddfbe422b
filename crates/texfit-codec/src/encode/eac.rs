//! EAC: ETC2's alpha, R11, and the halves of RG11. See [`crate::eac`] for the format.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    band::{Band, Lists, Place},
    lanes::{Float, FloatExt, Indices, array, splat, splat_int},
    output::{Output, put_solid},
};
use crate::{Effort, eac::PATTERNS};

/// The only pattern with an offset of 0, which is at index 4.
const PATTERN_WITH_ZERO: u8 = 13;

/// What differs between 8-bit alpha and the 11-bit channels.
#[derive(Clone, Copy)]
struct Precision {
    largest: f32,
    /// What one unit of the base or of the multiplier is worth.
    unit: f32,
    /// A multiplier of 0 means an eighth in an 11-bit channel, and is not allowed in alpha.
    least_multiplier: f32,
}

const EIGHT_BITS: Precision = Precision { largest: 255.0, unit: 1.0, least_multiplier: 1.0 };
const ELEVEN_BITS: Precision = Precision { largest: 2047.0, unit: 8.0, least_multiplier: 0.0 };

#[inline(always)]
pub fn encode_alpha<S: Simd>(simd: S, band: &Band, lists: &Lists, mut output: Output<8>) {
    let solid = |alpha: u8| block(alpha, 1, PATTERN_WITH_ZERO, 0o4444_4444_4444_4444);
    put_solid(lists, &mut output, |[.., alpha]| solid(alpha));
    lists.opaque.iter().for_each(|&place| output.put(place, solid(255)));
    encode(simd, band, &lists.with_alpha, 3, EIGHT_BITS, output);
}

#[inline(always)]
pub fn encode_r11<S: Simd>(simd: S, band: &Band, places: &[Place], channel: usize, output: Output<8>) {
    encode(simd, band, places, channel, ELEVEN_BITS, output);
}

#[simd]
fn encode<S: Simd>(
    simd: S,
    band: &Band,
    places: &[Place],
    channel: usize,
    precision: Precision,
    mut output: Output<8>,
) {
    const ALL: [u8; 16] = [13, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15];
    // Each multiplier is tried at these offsets from the one that just spans the block.
    let (patterns, stretches): (&[u8], &[f32]) = match band.effort {
        Effort::Draft if channel == 3 => (&[PATTERN_WITH_ZERO, 0, 7, 11], &[0.0]),
        Effort::Draft => (&[PATTERN_WITH_ZERO, 0, 3, 7, 9, 11, 14], &[0.0]),
        Effort::Normal => (&ALL, &[0.0]),
        Effort::Best => (&ALL, &[0.0, 1.0, -1.0, 2.0]),
    };
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let stored = batch.channels::<1>(channel);
        let values = Values::new(
            simd,
            array![for texel in 16 => stored[texel].0[0] * (precision.largest / 255.0)],
            precision,
            channel == 3 && band.has_coverage,
        );
        let mut best = values.spanning(simd, patterns[0], stretches[0]);
        for &pattern in patterns {
            for &stretch in stretches {
                let mut trial = values.spanning(simd, pattern, stretch);
                for _ in 0..if band.effort == Effort::Draft { 1 } else { 2 } {
                    let mean_miss = values.measure(simd, &mut trial);
                    best = trial.better(best);
                    trial.base = values.allowed_base(simd, &trial, trial.base + mean_miss / precision.unit);
                }
            }
        }
        let indices = values.indices(simd, &best);
        let (base, multiplier, pattern) = (best.base.whole(), best.multiplier.whole(), best.pattern.whole());
        output.put_all(&batch, |lane| {
            block(base[lane] as u8, multiplier[lane] as u8, pattern[lane] as u8, indices.lane(lane))
        });
    }
}

fn block(base: u8, multiplier: u8, pattern: u8, indices: u64) -> [u8; 8] {
    (u64::from(base) << 56 | u64::from(multiplier) << 52 | u64::from(pattern) << 48 | indices).to_be_bytes()
}

/// One setting of a block's header.
#[derive(Clone, Copy)]
struct Trial<S: Simd> {
    base: Float<S>,
    multiplier: Float<S>,
    pattern: Float<S>,
    /// The pattern's offsets, times the multiplier.
    offsets: [Float<S>; 8],
    error: Float<S>,
}

impl<S: Simd> Trial<S> {
    #[inline(always)]
    fn better(self, other: Self) -> Self {
        let wins = self.error.simd_lt(other.error);
        Self {
            base: wins.select(self.base, other.base),
            multiplier: wins.select(self.multiplier, other.multiplier),
            pattern: wins.select(self.pattern, other.pattern),
            offsets: array![for index in 8 => wins.select(self.offsets[index], other.offsets[index])],
            error: self.error.min(other.error),
        }
    }
}

/// The texels of one channel, in the decoder's units.
struct Values<S: Simd> {
    values: [Float<S>; 16],
    least: Float<S>,
    greatest: Float<S>,
    precision: Precision,
    /// Whether 0 and 255 must come out exact.
    keeps_extremes: bool,
}

impl<S: Simd> Values<S> {
    #[inline(always)]
    fn new(simd: S, values: [Float<S>; 16], precision: Precision, keeps_extremes: bool) -> Self {
        let (mut least, mut greatest) = (splat(simd, precision.largest), splat(simd, 0.0));
        for value in values {
            (least, greatest) = (least.min(value), greatest.max(value));
        }
        Self { values, least, greatest, precision, keeps_extremes }
    }

    /// `pattern`, centred on the values and about as wide as they are.
    #[inline(always)]
    fn spanning(&self, simd: S, pattern: u8, stretch: f32) -> Trial<S> {
        let Precision { unit, least_multiplier, .. } = self.precision;
        let offsets = PATTERNS[usize::from(pattern)];
        let span = f32::from(offsets[7] - offsets[3]);
        let mut multiplier = ((self.greatest - self.least) * (1.0 / (span * unit)) + stretch)
            .round_within(least_multiplier, 15.0);
        if self.keeps_extremes {
            let has_both = self.least.simd_eq(0.0) & self.greatest.simd_eq(255.0);
            multiplier = has_both.select(multiplier.max((255.0 / span).ceil()), multiplier);
        }
        let step = (multiplier * unit).max(1.0);
        let offsets = array![for index in 8 => step * f32::from(offsets[index])];
        let mut trial = Trial {
            base: step,
            multiplier,
            pattern: splat(simd, pattern.into()),
            offsets,
            error: splat(simd, f32::INFINITY),
        };
        // A pattern is symmetric around half a step below its base.
        let centre = (self.least + self.greatest + step) * 0.5;
        trial.base = self.allowed_base(simd, &trial, (centre - (unit * 0.5).floor()) / unit);
        trial
    }

    /// The base nearest to `wanted` from which the pattern still reaches the extremes that it must.
    #[inline(always)]
    fn allowed_base(&self, simd: S, trial: &Trial<S>, wanted: Float<S>) -> Float<S> {
        let (mut low, mut high) = (splat(simd, 0.0), splat(simd, 255.0));
        if self.keeps_extremes {
            low = self.greatest.simd_eq(255.0).select((high - trial.offsets[7]).max(0.0), low);
            high = self.least.simd_eq(0.0).select(high.min(-trial.offsets[3]), high);
        }
        wanted.round_within(low, high)
    }

    #[inline(always)]
    fn palette(&self, trial: &Trial<S>) -> [Float<S>; 8] {
        let centre = trial.base * self.precision.unit + (self.precision.unit * 0.5).floor();
        array![for index in 8 => (centre + trial.offsets[index]).max(0.0).min(self.precision.largest)]
    }

    /// Fills in the trial's error, and returns how far above their nearest entries the values lie on average.
    #[inline(always)]
    fn measure(&self, simd: S, trial: &mut Trial<S>) -> Float<S> {
        let palette = self.palette(trial);
        let rising =
            [palette[3], palette[2], palette[1], palette[0], palette[4], palette[5], palette[6], palette[7]];
        let borders: [Float<S>; 7] = array![for index in 7 => (rising[index] + rising[index + 1]) * 0.5];
        let (mut error, mut total_miss) = (splat(simd, 0.0), splat(simd, 0.0));
        for value in self.values {
            let mut nearest = rising[0];
            for index in 0..7 {
                nearest = value.simd_gt(borders[index]).select(rising[index + 1], nearest);
            }
            error += (value - nearest).squared();
            total_miss += value - nearest;
        }
        trial.error = error;
        total_miss * (1.0 / 16.0)
    }

    #[inline(always)]
    fn indices(&self, simd: S, trial: &Trial<S>) -> Indices<S> {
        let palette = self.palette(trial);
        let mut indices = Indices::new(simd, 3);
        for texel in 0..16 {
            let (mut nearest, mut least) = (splat_int(simd, 0), splat(simd, f32::INFINITY));
            for index in 0..8 {
                let miss = (self.values[texel] - palette[index]).abs();
                nearest = miss.simd_lt(least).select(splat_int(simd, index as i32), nearest);
                least = least.min(miss);
            }
            // Indices run down the columns, from the top bits.
            indices.set(15 - (texel % 4 * 4 + texel / 4), nearest);
        }
        indices
    }
}
