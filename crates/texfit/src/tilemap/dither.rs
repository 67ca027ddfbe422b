//! Dithering. It starts afresh in each tile, so equal tiles stay equal and none depends on its neighbours.

use glam::Vec3;
use rayon::prelude::*;
use texfit_codec::Pixel;

use super::{Rounding, Sheet};
use crate::raster::colour_of;

/// The colours that a format or a palette has.
pub trait Colours: Sync {
    /// The value nearest to a colour whose channels run from 0 to 255, and how that looks.
    fn nearest(&self, wanted: Vec3, alpha: u8) -> (u32, Pixel);
    /// The usual distance between neighbouring colours, in each channel.
    fn gaps(&self) -> Vec3;
    /// What should be seen for `pixel`, unless it is not drawn.
    fn aim(&self, pixel: Pixel) -> Option<Vec3>;
}

/// Chooses the `values` of the visible pixels again, if `rounding` is a kind of dithering. Alpha is not dithered.
pub fn dither(sheet: &Sheet, colours: &impl Colours, rounding: Rounding, values: &mut [u32]) {
    let (width, area) = (sheet.tile.width as usize, sheet.tile.area());
    let tiles = sheet.tiles.pixels().par_chunks(area).zip(values.par_chunks_mut(area));
    match rounding {
        Rounding::Nearest | Rounding::Down => {}
        Rounding::Ordered => {
            let gaps = colours.gaps();
            tiles.for_each(|(pixels, values)| order(pixels, width, colours, gaps, values));
        }
        Rounding::Diffusion => tiles.for_each(|(pixels, values)| diffuse(pixels, width, colours, values)),
    }
}

fn in_range(colour: Vec3) -> Vec3 {
    colour.clamp(Vec3::ZERO, Vec3::splat(255.0))
}

/// Bayer's 8x8 matrix, from -0.5 to 0.5.
fn threshold(x: usize, y: usize) -> f32 {
    let rank = (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1);
    (rank as f32 + 0.5) / 64.0 - 0.5
}

fn order(pixels: &[Pixel], width: usize, colours: &impl Colours, gaps: Vec3, values: &mut [u32]) {
    for (index, (&pixel, value)) in pixels.iter().zip(values).enumerate() {
        if let Some(aim) = colours.aim(pixel) {
            // A channel that can be shown exactly gets no pattern.
            let is_exact = colour_of(colours.nearest(aim, pixel[3]).1).cmpeq(aim);
            let offset = Vec3::select(is_exact, Vec3::ZERO, gaps * threshold(index % width, index / width));
            *value = colours.nearest(in_range(aim + offset), pixel[3]).0;
        }
    }
}

fn diffuse(pixels: &[Pixel], width: usize, colours: &impl Colours, values: &mut [u32]) {
    // Each has a spare place at both ends, for the error that leaves the tile.
    let (mut this_row, mut next_row) = (vec![Vec3::ZERO; width + 2], vec![Vec3::ZERO; width + 2]);
    for (pixels, values) in pixels.chunks(width).zip(values.chunks_mut(width)) {
        for (x, (&pixel, value)) in pixels.iter().zip(values).enumerate() {
            let Some(aim) = colours.aim(pixel) else { continue };
            let wanted = in_range(aim + this_row[x + 1]);
            let (nearest, colour) = colours.nearest(wanted, pixel[3]);
            *value = nearest;
            let sixteenth = (wanted - colour_of(colour)) * (f32::from(pixel[3]) / 255.0 / 16.0);
            this_row[x + 2] += sixteenth * 7.0;
            next_row[x..]
                .iter_mut()
                .zip([3.0, 5.0, 1.0])
                .for_each(|(error, share)| *error += sixteenth * share);
        }
        std::mem::swap(&mut this_row, &mut next_row);
        next_row.fill(Vec3::ZERO);
    }
}
