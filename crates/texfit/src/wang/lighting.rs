//! Evens out a photo's lighting, so that patches from anywhere in it can lie side by side.

use glam::Vec3;
use texfit_codec::Image;

use super::blur::blur;
use crate::raster::colour_of;

/// The blur that stands for the light, in tiles. A wider one leaves blotches that mark the grid, and a narrower one
/// hollows out stones.
const SIGMA: f32 = 1.0 / 6.0;
/// The blur that stands for the light's colour. It is wider, so that a stone or a leaf keeps its own.
const TINT_SIGMA: f32 = 0.5;
/// The light is found on a grid with this many cells to a sigma.
const CELLS_PER_SIGMA: f32 = 3.0;
/// Keeps black areas from being amplified into noise.
const FLOOR: f32 = 8.0;

/// Gives every part the mean brightness, and every large part the mean tint. Alpha is left as it is.
pub fn flatten(sample: &Image, tile: u32) -> Image {
    let cell = ((tile as f32 * SIGMA / CELLS_PER_SIGMA) as usize).max(1);
    let (columns, rows) = (sample.width().div_ceil(cell), sample.height().div_ceil(cell));
    // Colour that cannot be seen is not light, though a sample with no alpha at all still has some.
    let mut sums = vec![glam::Vec4::ZERO; columns * rows];
    for (y, row) in sample.rows().enumerate() {
        for (sum, pixels) in sums[y / cell * columns..].iter_mut().zip(row.chunks(cell)) {
            pixels.iter().for_each(|pixel| {
                *sum += colour_of(*pixel).extend(1.0) * if pixel[3] == 0 { 1e-3 } else { 1.0 }
            });
        }
    }
    let level = |sum: glam::Vec4| sum.truncate() / sum.w + FLOOR;
    let mean = level(sums.iter().sum());
    let levels = |sigma: f32| blur(&sums, columns, tile as f32 * sigma / cell as f32).into_iter().map(level);
    let gains: Vec<Vec3> = levels(SIGMA)
        .zip(levels(TINT_SIGMA))
        .map(|(light, tint)| mean / tint * (tint.element_sum() / light.element_sum()))
        .collect();

    let between = |position: usize, cells: usize| {
        let place = ((position as f32 + 0.5) / cell as f32 - 0.5).clamp(0.0, (cells - 1) as f32);
        (place as usize, (place as usize + 1).min(cells - 1), place - (place as usize) as f32)
    };
    let across: Vec<_> = (0..sample.width()).map(|x| between(x, columns)).collect();
    let mut flat = sample.clone();
    for (y, row) in flat.rows_mut().enumerate() {
        let (above, below, share) = between(y, rows);
        let line: Vec<Vec3> = (0..columns)
            .map(|x| gains[above * columns + x].lerp(gains[below * columns + x], share))
            .collect();
        for (pixel, &(left, right, share)) in row.iter_mut().zip(&across) {
            let evened = (colour_of(*pixel) + FLOOR) * line[left].lerp(line[right], share) - FLOOR + 0.5;
            pixel[..3].copy_from_slice(&evened.to_array().map(|value| value as u8));
        }
    }
    flat
}
