//! The pixels that a palette is trained on.

use texfit_codec::{Image, Pixel};
use texfit_runtime::Rect;

use super::{Picture, TeamError};

/// About 32 for each entry. Twice as many gain 0.1 dB.
const PIXELS: usize = 8192;
/// Every coarse colour gets at least this many, so that a small light or a label is not missed.
const LEAST_OF_A_COLOUR: usize = 3;

/// Some of a picture's pixels, with all their layers.
#[derive(Debug)]
pub struct Sample {
    pub picture: Picture<'static>,
    /// How many pixels each stands for.
    pub weights: Vec<f32>,
}

impl Sample {
    /// Samples `region`. `look` is the picture in any one team's colours, and `share` scales the weights.
    pub fn new(picture: &Picture, look: &Image, region: Rect, share: f32) -> Result<Self, TeamError> {
        let coarse =
            |pixel: Pixel| pixel.into_iter().fold(0, |bin, value| bin << 4 | usize::from(value >> 4));
        let rows = || {
            (region.y..region.bottom())
                .map(|y| (y, &look.row(y as usize)[region.x as usize..region.right() as usize]))
        };
        let mut counts = vec![0u32; 1 << 16];
        rows().flat_map(|(_, row)| row).for_each(|pixel| counts[coarse(*pixel)] += 1);

        // Each colour's pixels are cut into runs, and one is taken at random from each.
        let usual_run = region.size().area().div_ceil(PIXELS);
        let mut seen = vec![(0u32, 0u32); 1 << 16];
        let (mut random, mut places, mut weights) = (fastrand::Rng::with_seed(0), Vec::new(), Vec::new());
        for (y, row) in rows() {
            for (x, pixel) in (region.x..).zip(row) {
                let bin = coarse(*pixel);
                let (number, next) = &mut seen[bin];
                if number == next {
                    let run = (counts[bin] as usize / LEAST_OF_A_COLOUR).clamp(1, usual_run) as u32;
                    *next = (*number / run + 1) * run + random.u32(..run);
                    places.push([x, y]);
                    weights.push(run as f32 * share);
                }
                *number += 1;
            }
        }
        Ok(Self { picture: picture.gather(&places)?, weights })
    }
}
