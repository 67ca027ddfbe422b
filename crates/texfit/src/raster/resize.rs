//! Resizing that knows how the result will be drawn.
//!
//! An ordinary filter blurs once, and the GPU's bilinear filter blurs again. Here the texels are instead
//! fitted so that their bilinear drawing is closest to the source: weighted least squares, by Richardson
//! iteration. Each step draws the texels, and moves each by the weighted mean of the errors that it touches.
//!
//! Colour is fitted in linear light. Its weight is alpha over the drawn brightness, which is close to the
//! squared slope of the sRGB curve, so dark pixels beside bright ones get no halo.

use glam::Vec4;
use rayon::prelude::*;
use texfit_codec::Image;
use texfit_runtime::Size;

use super::{
    Content, Edge,
    bilinear::{Drawing, Filter},
    bleed::bleed,
    light::Light,
};

/// How a fit proceeds.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// How far each step moves. The first gives a plain tent filter. A step of length `s` brings back the detail
    /// that drawing and gathering scale by `1 / s`.
    lengths: &'static [f32],
    /// How much of its last move a texel repeats before each step, after Nesterov.
    momentum: f32,
}

/// For a top level that shrinks. The factor that detail is scaled by runs from 1 down to a ninth.
const SHRINKING: Pace = Pace { lengths: &[1.0, 1.4, 2.2], momentum: 0.0 };
/// For one that grows to whole blocks. Texels then drift slowly past the pixels, and where they lie halfway the
/// factor is almost 0. Steps that long would overshoot, so momentum stands in for them.
const GROWING: Pace =
    Pace { lengths: &[1.0, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.0], momentum: 0.8 };
/// For mips, which are drawn smaller rather than larger: about as sharp as a box filter, with less aliasing.
pub(super) const GENTLE: Pace = Pace { lengths: &[1.0, 1.2], momentum: 0.0 };

/// Below this brightness the sRGB curve is straight, so weights stop growing.
const DARKEST: f32 = 0.004;
const TEXEL_ROWS_PER_JOB: usize = 32;

/// The texels of `size` whose bilinear drawing is closest to `source`.
pub fn resize(source: &Image, size: Size, content: Content, edge: Edge) -> Image {
    let grows = size.width > source.size().width || size.height > source.size().height;
    resize_at_pace(source, size, content, edge, if grows { GROWING } else { SHRINKING })
}

pub(super) fn resize_at_pace(source: &Image, size: Size, content: Content, edge: Edge, pace: Pace) -> Image {
    let light = Light::of(content.colour_space());
    let mut fit =
        Fit { source, filter: Filter::new(size, source.size(), edge), light, content, averages: true };
    let mut texels = vec![UNSEEN; size.area()];
    // At more than twice the size, some texels are touched by no pixel, and keep what they start with.
    if size.width > 2 * source.size().width || size.height > 2 * source.size().height {
        let (width, height) = (size.width as usize, size.height as usize);
        for (index, texel) in texels.iter_mut().enumerate() {
            let nearest =
                source.row(index / width * source.height() / height)[index % width * source.width() / width];
            *texel =
                if content == Content::Colour && nearest[3] == 0 { UNSEEN } else { light.linear(nearest) };
        }
    }
    texels = fit.step(&texels, pace.lengths[0]);
    fit.averages = size.width < source.size().width || size.height < source.size().height;
    let mut earlier = if pace.momentum > 0.0 { texels.clone() } else { Vec::new() };
    for &length in &pace.lengths[1..] {
        for (texel, earlier) in texels.iter_mut().zip(&mut earlier) {
            let last_move = *texel - std::mem::replace(earlier, *texel);
            *texel = (*texel + last_move * pace.momentum).clamp(Vec4::ZERO, Vec4::ONE);
        }
        texels = fit.step(&texels, length);
    }
    let mut image = Image::new(size, texels.iter().map(|&texel| light.stored(texel)).collect());
    if content == Content::Colour && !image.is_opaque() {
        let has_colour = texels.iter().map(|texel| texel.with_w(0.0) != UNSEEN).collect();
        bleed(&mut image, has_colour, edge);
    }
    image
}

/// Where texels start. One that no visible pixel touches stays here.
const UNSEEN: Vec4 = Vec4::new(1e-9, 1e-9, 1e-9, 0.0);

struct Fit<'a> {
    source: &'a Image,
    filter: Filter,
    light: &'static Light,
    content: Content,
    /// Whether texels stand for several pixels, and so must keep their light. If not, only the look counts.
    averages: bool,
}

/// Sums over the pixels that a texel touches.
#[derive(Clone, Copy, Default)]
struct Pull {
    weighted_error: Vec4,
    weight: Vec4,
}

impl Pull {
    #[inline]
    fn add(&mut self, other: Self, share: f32) {
        self.weighted_error += other.weighted_error * share;
        self.weight += other.weight * share;
    }
}

impl Fit<'_> {
    fn step(&self, texels: &[Vec4], length: f32) -> Vec<Vec4> {
        let width = self.filter.texels.width as usize;
        let mut moved = texels.to_vec();
        moved.par_chunks_mut(width * TEXEL_ROWS_PER_JOB).enumerate().for_each(|(job, band)| {
            self.step_band(texels, job * TEXEL_ROWS_PER_JOB, band, length);
        });
        moved
    }

    /// Moves the texels of `band`, whose first row has the number `top`.
    fn step_band(&self, texels: &[Vec4], top: usize, band: &mut [Vec4], length: f32) {
        let width = self.filter.texels.width as usize;
        let band_rows = top..top + band.len() / width;
        let mut drawing =
            Drawing::new(&self.filter, |y, row| row.copy_from_slice(&texels[y * width..][..width]));
        let mut pulls = vec![Pull::default(); band.len()];
        // The pulls of each column of pixels on the two rows of texels that the last row of pixels touched.
        let mut columns = vec![[Pull::default(); 2]; self.source.width()];

        let mut y = 0;
        for taps in
            self.filter.rows.chunk_by(|one, next| (one.first, one.second) == (next.first, next.second))
        {
            let touched = [taps[0].first, taps[0].second];
            if touched.iter().any(|row| band_rows.contains(row)) {
                for (y, tap) in (y..).zip(taps) {
                    let pixels = self.source.row(y).iter().zip(drawing.row(y));
                    for ([upper, lower], (&pixel, drawn)) in columns.iter_mut().zip(pixels) {
                        let pull = self.pull(self.light.linear(pixel), drawn);
                        upper.add(pull, 1.0 - tap.blend);
                        lower.add(pull, tap.blend);
                    }
                }
                for (side, row) in touched.into_iter().enumerate().filter(|(_, row)| band_rows.contains(row))
                {
                    let row_pulls = &mut pulls[(row - top) * width..][..width];
                    for (column, tap) in columns.iter().zip(&self.filter.columns) {
                        row_pulls[tap.first].add(column[side], 1.0 - tap.blend);
                        row_pulls[tap.second].add(column[side], tap.blend);
                    }
                }
                columns.fill(Default::default());
            }
            y += taps.len();
        }

        for (texel, pull) in band.iter_mut().zip(pulls) {
            let mean_error = pull.weighted_error / pull.weight.max(Vec4::splat(f32::MIN_POSITIVE));
            *texel = (*texel + mean_error * length).clamp(Vec4::ZERO, Vec4::ONE);
        }
    }

    #[inline]
    fn pull(&self, wanted: Vec4, drawn: Vec4) -> Pull {
        if self.content != Content::Colour {
            return Pull { weighted_error: wanted - drawn, weight: Vec4::ONE };
        }
        let weight = (Vec4::splat(wanted.w) / (drawn + DARKEST)).with_w(1.0);
        let mut error = wanted - drawn;
        if !self.averages {
            // The difference of the square roots, which are close to sRGB values, brought back to linear units.
            let geometric_mean =
                Vec4::from_array(((wanted + DARKEST) * (drawn + DARKEST)).to_array().map(f32::sqrt));
            error = ((geometric_mean - drawn - DARKEST) * 2.0).with_w(error.w);
        }
        Pull { weighted_error: error * weight, weight }
    }
}
