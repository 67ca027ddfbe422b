//! Finds courses of bricks or planks. They can run on from tile to tile only if a tile is a whole number of them.

use texfit_codec::Image;

use super::measure::luma;

/// How many rows or columns are compared.
const LINES: usize = 96;
/// How far a peak of the correlation must stand above the troughs on both its sides.
const LEAST_PROMINENCE: f32 = 0.17;
/// The prominence that is given up to halve or double the sample rather than leave it as it is.
const COST_OF_SCALING: f32 = 0.25;

/// For each axis, a distance near `tile` at which the sample repeats, if it does.
pub fn repeats(sample: &Image, tile: u32) -> [Option<f32>; 2] {
    let (width, height) = (sample.width(), sample.height());
    let spread = |length: usize| (0..length).step_by(length.div_ceil(LINES));
    let rows: Vec<Vec<f32>> =
        spread(height).map(|y| sample.row(y).iter().map(|&pixel| luma(pixel)).collect()).collect();
    let columns: Vec<Vec<f32>> =
        spread(width).map(|x| sample.rows().map(|row| luma(row[x])).collect()).collect();
    // Once it is scaled, the sample must still be half as large again as a tile.
    let longest = (2 * tile as usize).min(width.min(height) * 2 / 3);
    [rows, columns].map(|lines| best_repeat(&correlations(lines, longest + 1), tile as f32))
}

/// The courses that cross one axis.
pub struct Courses {
    /// How well they line up with themselves at each shift, from -1 to 1.
    pub fits: Vec<f32>,
    /// Where the plainest joint near the middle is. Tiles that meet in a joint cut no brick lengthways.
    pub joint: usize,
}

impl Courses {
    pub fn new(sample: &Image, axis: usize, tile: usize) -> Self {
        let mut profile = vec![0.0; [sample.width(), sample.height()][axis]];
        for (y, row) in sample.rows().enumerate() {
            row.iter().enumerate().for_each(|(x, &pixel)| profile[[x, y][axis]] += luma(pixel));
        }
        let (length, mean) = (profile.len(), profile.iter().sum::<f32>() / profile.len() as f32);
        let middle = (length - tile) / 2..(length + tile) / 2;
        let joint = middle
            .max_by(|&one, &other| (profile[one] - mean).abs().total_cmp(&(profile[other] - mean).abs()));
        // The longest shifts leave too little overlap to judge by.
        let fits =
            correlations(vec![profile], length * 7 / 8).into_iter().map(|fit| fit.clamp(-1.0, 1.0)).collect();
        Self { fits, joint: joint.expect("a tile is not empty") }
    }
}

/// How like themselves the lines are, from -1 to 1, at each shift up to `longest`.
fn correlations(mut lines: Vec<Vec<f32>>, longest: usize) -> Vec<f32> {
    for line in &mut lines {
        let mean = line.iter().sum::<f32>() / line.len() as f32;
        line.iter_mut().for_each(|value| *value -= mean);
    }
    let mut sums = vec![0.0; longest + 1];
    for line in &lines {
        // With the shifts innermost, the loop is vectorised.
        for (start, value) in line.iter().enumerate() {
            sums.iter_mut().zip(&line[start..]).for_each(|(sum, later)| *sum += value * later);
        }
    }
    let mean = |shift: usize| sums[shift] / (lines[0].len() - shift) as f32;
    (0..=longest).map(|shift| mean(shift) / mean(0).max(f32::MIN_POSITIVE)).collect()
}

fn best_repeat(correlations: &[f32], tile: f32) -> Option<f32> {
    let peak = |shift: usize| {
        let [before, here, after] = [shift - 1, shift, shift + 1].map(|shift| correlations[shift]);
        let trough = |side: &mut dyn Iterator<Item = &f32>| {
            side.take(shift / 2)
                .take_while(|&&value| value <= here)
                .fold(here, |lowest, &value| lowest.min(value))
        };
        let lowest =
            trough(&mut correlations[..shift].iter().rev()).max(trough(&mut correlations[shift..].iter()));
        let distance = shift as f32 + (after - before) / (2.0 * (2.0 * here - before - after));
        let score = here - COST_OF_SCALING * libm::log2f(distance / tile).abs();
        (here > before && here >= after && here - lowest >= LEAST_PROMINENCE && here > 0.0)
            .then_some((score, distance))
    };
    let peaks = ((tile * 0.7) as usize..correlations.len() - 1).filter_map(peak);
    let (_, distance) = peaks.max_by(|one, other| one.0.total_cmp(&other.0))?;
    // Resampling would blur it for less than a pixel's gain.
    Some(if (distance - tile).abs() < 0.75 { tile } else { distance })
}
