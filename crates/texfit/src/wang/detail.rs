//! How much fine detail each part of a sample has, so that patches can be chosen to have their share of it.

use super::guide::{Guide, Offset};

/// Sums over squares of pixels, each added to all those above and to its left.
pub struct Detail {
    level: usize,
    width: usize,
    sums: Vec<f64>,
    mean: f64,
}

impl Detail {
    /// The squares have a side of 2 to the power `level`.
    pub fn new(guide: &Guide, level: usize) -> Self {
        let (width, height) = ((guide.width >> level) + 1, (guide.height >> level) + 1);
        let mut sums = vec![0.0; width * height];
        for y in 0..(height - 1) << level {
            let [row, below] =
                [y, (y + 1).min(guide.height - 1)].map(|y| &guide.features[y * guide.width..][..guide.width]);
            let squares = row.chunks(1 << level).zip(below[1..].chunks(1 << level));
            for (sum, (row, below)) in sums[((y >> level) + 1) * width..][1..width].iter_mut().zip(squares) {
                let steps = row.as_flattened().iter().zip(below.as_flattened());
                *sum += f64::from(
                    steps.map(|(&one, &other)| (i32::from(one) - i32::from(other)).pow(2)).sum::<i32>(),
                );
            }
        }
        for (y, x) in (1..height).flat_map(|y| (1..width).map(move |x| (y, x))) {
            sums[y * width + x] +=
                sums[y * width + x - 1] + sums[(y - 1) * width + x] - sums[(y - 1) * width + x - 1];
        }
        Self { level, width, mean: sums[width * height - 1] / ((width - 1) * (height - 1)) as f64, sums }
    }

    /// How far a rectangle's detail is from the sample's, from 0 to 1. Its corner is in squares, and its size in pixels.
    pub fn departure(&self, [left, top]: Offset, width: usize, height: usize) -> f32 {
        let (width, height) = (width >> self.level, height >> self.level);
        let at = |across: usize, down: usize| {
            self.sums[(top as usize + down) * self.width + left as usize + across]
        };
        let detail = (at(width, height) - at(0, height) - at(width, 0) + at(0, 0)) / (width * height) as f64;
        ((detail - self.mean).abs() / (detail + self.mean).max(1e-6)) as f32
    }
}
