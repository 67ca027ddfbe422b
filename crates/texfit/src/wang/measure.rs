//! Three measures of a set, on luma. None of them sees a broken course of bricks, or two stones that have fused.

use texfit_codec::{Image, Pixel};
use texfit_runtime::wang::{Edges, Tile};

use super::{Set, blur::blur};

/// How good a set is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measures {
    /// The mean step across every legal pair of tiles, over the mean step one pixel inside. At most 1.2 is good.
    pub seam: f64,
    /// The set's fine detail over the sample's. From 0.92 to 1.08 is good.
    pub contrast: f64,
    /// The share of the tiles' energy that is in their mean. It is at least 1/16, and at most 0.2 is good.
    pub repetition: f64,
}

/// By BT.601.
#[inline]
pub fn luma([red, green, blue, _]: Pixel) -> f32 {
    0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)
}

/// Where there is nothing to measure, as in a flat sample, `flat` stands for the ratio.
fn ratio(above: f64, below: f64, flat: f64) -> f64 {
    if below > 1e-6 { above / below } else { flat }
}

impl Measures {
    /// Measures `set`, which was made from `sample`.
    pub fn of(set: &Set, sample: &Image) -> Self {
        Self {
            seam: seam(set),
            contrast: ratio(detail(set.image()), detail(sample), 1.0),
            repetition: repetition(set),
        }
    }

    /// Whether all are good. Courses repeat by nature, and may lie along a border, so with those only contrast counts.
    pub fn are_good(self, has_courses: bool) -> bool {
        (0.92..=1.08).contains(&self.contrast)
            && (has_courses || (self.seam <= 1.2 && self.repetition <= 0.2))
    }
}

fn seam(set: &Set) -> f64 {
    let last = set.tile_side() - 1;
    let (mut across, mut inside) = (0.0, 0.0);
    for (one, other) in Tile::all().flat_map(|one| Tile::all().map(move |other| (one, other))) {
        let (Edges { east, south, .. }, Edges { west, north, .. }) = (one.edges(), other.edges());
        for is_side_by_side in [(east == west, true), (south == north, false)]
            .into_iter()
            .filter(|pair| pair.0)
            .map(|pair| pair.1)
        {
            for along in 0..=last {
                let at = |tile, depth| {
                    luma(if is_side_by_side {
                        set.row(tile, along)[depth]
                    } else {
                        set.row(tile, depth)[along]
                    })
                };
                let line = [at(one, last - 1), at(one, last), at(other, 0), at(other, 1)];
                across += f64::from((line[1] - line[2]).abs());
                inside += f64::from((line[0] - line[1]).abs() + (line[2] - line[3]).abs()) / 2.0;
            }
        }
    }
    ratio(across, inside, 1.0)
}

/// The root mean square of what a blur of sigma 2 removes.
fn detail(image: &Image) -> f64 {
    let values: Vec<f32> = image.pixels().iter().map(|&pixel| luma(pixel)).collect();
    let squares = values
        .iter()
        .zip(blur(&values, image.width(), 2.0))
        .map(|(value, blurred)| f64::from(value - blurred).powi(2));
    (squares.sum::<f64>() / values.len() as f64).sqrt()
}

pub fn repetition(set: &Set) -> f64 {
    let (side, pixels) = (set.tile_side(), set.image().pixels());
    let mean = (pixels.iter().map(|&pixel| f64::from(luma(pixel))).sum::<f64>() / pixels.len() as f64) as f32;
    let (mut shared, mut energy) = (0.0, 0.0);
    for y in 0..side {
        let mut sums = vec![0.0; side];
        for tile in Tile::all() {
            for (sum, &pixel) in sums.iter_mut().zip(set.row(tile, y)) {
                *sum += luma(pixel) - mean;
                energy += f64::from(luma(pixel) - mean).powi(2) / 16.0;
            }
        }
        shared += sums.iter().map(|&sum| f64::from(sum / 16.0).powi(2)).sum::<f64>();
    }
    ratio(shared, energy, 1.0 / 16.0)
}
