//! ETC2's planar mode: a smooth gradient, with no indices.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{layout, palette::Blocks};
use crate::encode::{
    lanes::{Colour, FloatExt, array, splat},
    output::Output,
};

const BITS: [u32; 3] = [6, 7, 6];

#[simd]
pub fn search<S: Simd>(simd: S, blocks: &Blocks<S>, output: &mut Output<8>) {
    // Least squares, where the squared distances of the texels from the centre add up to 20 on each axis.
    let zero = Colour::grey(splat(simd, 0.0));
    let (mut mean, mut across, mut down) = (zero, zero, zero);
    for y in 0..4 {
        for x in 0..4 {
            let colour = blocks.colours[4 * y + x];
            mean = mean + colour;
            across = across + colour.scale(splat(simd, (x as f32 - 1.5) / 20.0));
            down = down + colour.scale(splat(simd, (y as f32 - 1.5) / 20.0));
        }
    }
    let origin = mean.scale(splat(simd, 1.0 / 16.0)) - (across + down).scale(splat(simd, 1.5));
    let corners = [origin, origin + across.scale(splat(simd, 4.0)), origin + down.scale(splat(simd, 4.0))];
    let codes: [Colour<S, 3>; 3] = array![for corner in 3 => Colour(array![for channel in 3 => {
        let largest = ((1 << BITS[channel]) - 1) as f32;
        (corners[corner].0[channel] * (largest / 255.0)).round_within(0.0, largest)
    }])];

    let [origin, right, below]: [Colour<S, 3>; 3] = array![for corner in 3 => {
        Colour(array![for channel in 3 => codes[corner].0[channel].to_eight_bits(BITS[channel])])
    }];
    let (across, down) =
        ((right - origin).scale(splat(simd, 0.25)), (below - origin).scale(splat(simd, 0.25)));
    let (mut row_start, mut error) = (origin + Colour::grey(splat(simd, 0.5)), splat(simd, 0.0));
    for y in 0..4 {
        let mut exact = row_start;
        for texel in 4 * y..4 * y + 4 {
            let decoded = Colour(array![for channel in 3 => exact.0[channel].floor()]).clamped();
            error += (decoded - blocks.colours[texel]).squared_length() * blocks.weights[texel];
            exact = exact + across;
        }
        row_start = row_start + down;
    }
    let codes = [codes[0].to_bytes(), codes[1].to_bytes(), codes[2].to_bytes()];
    output.keep_better(blocks.batch, error, |lane| {
        layout::planar(array![for corner in 3 => codes[corner][lane] as u32]).to_be_bytes()
    });
}
