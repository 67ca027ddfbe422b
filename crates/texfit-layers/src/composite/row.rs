//! One row of the canvas in floats, and the steps that mix two of them.

use std::ops::Range;

use fearless_simd::{i32x16, prelude::*};
use fearless_simd_macros::simd;
use texfit_codec::Pixel;

use super::mode::{BlendMode, Colour, Values, channels, clamp};

/// Rows are a multiple of this long, and spans start and end at one.
pub const LANES: usize = 16;

/// What is drawn on is premultiplied. A layer that is about to be drawn has straight alpha.
pub struct Row {
    pub colour: [Vec<f32>; 3],
    pub alpha: Vec<f32>,
}

#[derive(Clone, Copy)]
pub struct Blending {
    pub mode: BlendMode,
    pub fill: f32,
    /// Over translucent pixels, Aseprite gives a mode more weight than Photoshop does.
    pub is_aseprite: bool,
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], x: usize) -> Values<S> {
    Values::from_slice(simd, &values[x..x + LANES])
}

#[inline(always)]
fn straight<S: Simd>(colour: Colour<S>, alpha: Values<S>) -> Colour<S> {
    channels!(channel => clamp(colour[channel] / alpha.max(f32::MIN_POSITIVE)))
}

impl Row {
    pub fn new(length: usize) -> Self {
        Self { colour: std::array::from_fn(|_| vec![0.0; length]), alpha: vec![0.0; length] }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, x: usize) -> (Colour<S>, Values<S>) {
        (channels!(channel => load(simd, &self.colour[channel], x)), load(simd, &self.alpha, x))
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, x: usize, colour: Colour<S>, alpha: Values<S>) {
        for (values, row) in colour.into_iter().zip(&mut self.colour) {
            values.store_slice(&mut row[x..x + LANES]);
        }
        alpha.store_slice(&mut self.alpha[x..x + LANES]);
    }

    pub fn clear(&mut self, span: &Range<usize>) {
        self.colour.iter_mut().chain([&mut self.alpha]).for_each(|values| values[span.clone()].fill(0.0));
    }

    #[simd]
    pub fn copy<S: Simd>(&mut self, simd: S, other: &Self, span: &Range<usize>) {
        for x in span.clone().step_by(LANES) {
            let (colour, alpha) = other.load(simd, x);
            self.store(x, colour, alpha);
        }
    }

    #[simd]
    pub fn unpremultiply<S: Simd>(&mut self, simd: S, span: &Range<usize>) {
        for x in span.clone().step_by(LANES) {
            let (colour, alpha) = self.load(simd, x);
            self.store(x, straight(colour, alpha), alpha);
        }
    }

    /// `span` without its transparent ends.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S, mut span: Range<usize>) -> Range<usize> {
        while !span.is_empty() && load(simd, &self.alpha, span.start).simd_eq(0.0).all_true() {
            span.start += LANES;
        }
        while !span.is_empty() && load(simd, &self.alpha, span.end - LANES).simd_eq(0.0).all_true() {
            span.end -= LANES;
        }
        span
    }

    /// Draws `layer` on this row.
    #[simd]
    pub fn blend<S: Simd>(&mut self, simd: S, layer: &Self, blending: Blending, span: &Range<usize>) {
        let Blending { mode, fill, is_aseprite } = blending;
        for x in span.clone().step_by(LANES) {
            let ((below, below_alpha), (above, coverage)) = (self.load(simd, x), layer.load(simd, x));
            if coverage.simd_eq(0.0).all_true() {
                continue;
            }
            // Over the transparent part of this row, every mode is normal.
            let on_nothing = (1.0 - below_alpha) * fill;
            let covered = if mode == BlendMode::Normal && fill == 1.0 {
                above
            } else {
                let blended = mode.blend(straight(below, below_alpha), above, fill);
                if is_aseprite {
                    let share = below_alpha * (on_nothing * coverage + 1.0);
                    channels!(channel => mix(above[channel], blended[channel], share))
                } else {
                    channels!(channel => blended[channel] * below_alpha + above[channel] * on_nothing)
                }
            };
            let colour = channels!(channel => mix(below[channel], covered[channel], coverage));
            self.store(x, colour, below_alpha + on_nothing * coverage);
        }
    }

    /// Moves this row towards `other` by `amounts`.
    #[simd]
    pub fn fade_to<S: Simd>(&mut self, simd: S, other: &Self, amounts: &[f32], span: &Range<usize>) {
        for x in span.clone().step_by(LANES) {
            let ((from, from_alpha), (to, to_alpha)) = (self.load(simd, x), other.load(simd, x));
            let amount = load(simd, amounts, x);
            let colour = channels!(channel => mix(from[channel], to[channel], amount));
            self.store(x, colour, mix(from_alpha, to_alpha, amount));
        }
    }

    /// Makes each pixel opaque or transparent, by a noise that is the same on every run.
    pub fn dissolve(&mut self, y: usize, fill: f32, span: &Range<usize>) {
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        for x in span.clone() {
            let hash = ((y as u64) << 32 | x as u64).wrapping_mul(MULTIPLIER);
            let chance = ((hash ^ hash >> 32).wrapping_mul(MULTIPLIER) >> 48) as f32 / 65536.0;
            self.alpha[x] = f32::from(chance < self.alpha[x] * fill);
        }
    }

    /// Rounds the row to bytes, with straight alpha.
    #[simd]
    pub fn write<S: Simd>(&self, simd: S, pixels: &mut [Pixel]) {
        for (x, pixels) in (0..).step_by(LANES).zip(pixels.chunks_mut(LANES)) {
            let (colour, alpha) = self.load(simd, x);
            let mut words = i32x16::splat(simd, 0);
            let [red, green, blue] = straight(colour, alpha);
            for values in [alpha, blue, green, red] {
                words = words << 8 | i32x16::truncate_from(values * 255.0 + 0.5);
            }
            for (pixel, word) in pixels.iter_mut().zip(words.as_slice()) {
                *pixel = word.to_le_bytes();
            }
        }
    }
}

#[inline(always)]
fn mix<S: Simd>(from: Values<S>, to: Values<S>, amount: Values<S>) -> Values<S> {
    from * (1.0 - amount) + to * amount
}
