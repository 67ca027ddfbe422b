//! Fits each of BC7's modes to a batch, and keeps the blocks that it improves.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    layout::{MODES, Plane, partitioned_block, two_plane_block},
    partitions::partitions,
};
use crate::encode::{
    band::Batch,
    lanes::{Colour, Float, FloatExt, Indices, Int, Spread, array, splat, splat_int},
    line::{Parity, Storage, Texels},
    output::Output,
};

/// A second round gains a twentieth of a decibel, less than the same time does in another mode.
const ROUNDS: u32 = 1;

/// A batch with what every mode needs of it.
pub struct Blocks<'a, S: Simd, const N: usize> {
    pub batch: &'a Batch<'a, S>,
    pub texels: Texels<'a, S, N>,
}

/// Mode 6: one line through all channels, with 16 steps.
#[inline(always)]
pub fn one_line<S: Simd, const N: usize>(
    simd: S,
    blocks: &Blocks<S, N>,
) -> (Float<S>, impl Fn(usize) -> [u8; 16] + use<S, N>) {
    let storage = MODES[6].colour_line(4);
    let (storage, opaque) =
        if N == 3 { (Storage { parity: Parity::Odd, ..storage }, 0xFF << 24) } else { (storage, 0) };
    let line = blocks.texels.fit(simd, storage, ROUNDS);
    let ends = [line.codes[0].to_bytes() | opaque, line.codes[1].to_bytes() | opaque];
    (line.error, move |lane: usize| {
        partitioned_block::<6>(0, [[ends[0][lane] as u32, ends[1][lane] as u32]; 3], line.steps.lane(lane))
    })
}

/// Modes 0, 1, 2, 3 and 7: a line for each subset of the partition `number`.
#[simd]
pub fn partitioned<S: Simd, const MODE: usize, const N: usize>(
    simd: S,
    blocks: &Blocks<S, N>,
    number: Int<S>,
    output: &mut Output<16>,
) {
    let mode = MODES[MODE];
    let mut steps = Indices::new(simd, mode.index_bits[0]);
    let mut ends = [[splat_int(simd, 0); 2]; 3];
    let mut error = splat(simd, 0.0);
    for subset in 0..mode.subsets {
        let members = Int::<S>::from_fn(simd, |lane| {
            partitions(mode.subsets)[number[lane] as usize % 64].members[subset].into()
        });
        let weights = array![for texel in 16 => {
            let weight = match blocks.texels.weights {
                Some(weights) if N == 4 => weights[texel],
                _ => splat(simd, 1.0),
            };
            (members & (1 << texel)).simd_eq(0).select(splat(simd, 0.0), weight)
        }];
        let texels = Texels {
            weights: Some(&weights),
            keeps_extremes: N == 4 && blocks.texels.keeps_extremes,
            ..blocks.texels
        };
        let line = texels.fit(simd, mode.colour_line(mode.index_bits[0]), ROUNDS);
        steps.merge(line.steps);
        ends[subset] = [line.codes[0].to_bytes(), line.codes[1].to_bytes()];
        error += line.error;
    }
    output.keep_better(blocks.batch, error, |lane| {
        let lane_ends =
            array![for subset in 3 => [ends[subset][0][lane] as u32, ends[subset][1][lane] as u32]];
        partitioned_block::<MODE>(number[lane] as usize % 64, lane_ends, steps.lane(lane))
    });
}

/// The channels of modes 4 and 5: three that share a line, and one that has its own.
pub struct Planes<'a, S: Simd> {
    pub three: Blocks<'a, S, 3>,
    pub lone: Texels<'a, S, 1>,
    pub lone_weight: f32,
    /// 0 if the lone channel is alpha, or else 1 plus the colour channel that alpha has changed places with.
    pub rotation: Int<S>,
}

/// Mode 4 or 5. In mode 4, `FINE_COLOUR` gives the longer indices to the three channels.
#[simd]
pub fn two_planes<S: Simd, const MODE: usize, const FINE_COLOUR: bool, const WEIGHTED: bool>(
    simd: S,
    planes: &Planes<S>,
    output: &mut Output<16>,
) {
    let (mode, Planes { three, lone, .. }) = (MODES[MODE], planes);
    let colour_texels = Texels::new(three.texels.colours, if WEIGHTED { three.texels.weights } else { None });
    let colour = colour_texels.fit(simd, mode.colour_line(mode.index_bits[usize::from(FINE_COLOUR)]), ROUNDS);
    let lone = Texels { weights: None, ..*lone }.fit(
        simd,
        mode.alpha_line(mode.index_bits[usize::from(!FINE_COLOUR)]),
        ROUNDS,
    );
    let colour_ends = [colour.codes[0].to_bytes(), colour.codes[1].to_bytes()];
    let lone_ends = [lone.codes[0].to_bytes() << 24, lone.codes[1].to_bytes() << 24];
    output.keep_better(three.batch, colour.error + lone.error * planes.lone_weight, |lane| {
        let colour = Plane {
            ends: [colour_ends[0][lane] as u32, colour_ends[1][lane] as u32],
            steps: colour.steps.lane(lane),
        };
        let lone = Plane {
            ends: [lone_ends[0][lane] as u32, lone_ends[1][lane] as u32],
            steps: lone.steps.lane(lane),
        };
        let selector = planes.rotation[lane] as u32 | u32::from(FINE_COLOUR) << 2;
        two_plane_block::<MODE>(selector, if FINE_COLOUR { [lone, colour] } else { [colour, lone] })
    });
}

/// The rotation that sets apart the colour channel without which the other two lie closest to a line.
#[inline(always)]
pub fn best_rotation<S: Simd>(simd: S, colours: &[Colour<S, 3>; 16]) -> Int<S> {
    let Spread { covariance, .. } = Spread::of(simd, colours, None);
    let (mut rotation, mut least) = (splat_int(simd, 1), splat(simd, f32::INFINITY));
    for channel in 0..3 {
        let (one, other) = ((channel + 1) % 3, (channel + 2) % 3);
        let (first, second, cross) =
            (covariance[one].0[one], covariance[other].0[other], covariance[one].0[other]);
        let off_line = (first * second - cross.squared()) / (first + second + 0.01);
        rotation = off_line.simd_lt(least).select(splat_int(simd, channel as i32 + 1), rotation);
        least = least.min(off_line);
    }
    rotation
}

/// Opaque `colours` with the channel that `rotation` names taken out, and an alpha of 255 in its place.
#[inline(always)]
pub fn rotate<S: Simd>(
    simd: S,
    colours: &[Colour<S, 3>; 16],
    rotation: Int<S>,
) -> ([Colour<S, 3>; 16], [Colour<S, 1>; 16]) {
    let is_lone = array![for channel in 3 => rotation.simd_eq(channel as i32 + 1)];
    let three = array![for texel in 16 => Colour(array![for channel in 3 => {
        is_lone[channel].select(splat(simd, 255.0), colours[texel].0[channel])
    }])];
    let lone = array![for texel in 16 => {
        let Colour([red, green, blue]) = colours[texel];
        Colour([is_lone[0].select(red, is_lone[1].select(green, blue))])
    }];
    (three, lone)
}
