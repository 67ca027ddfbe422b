//! Finds the part of the sample that best continues what is already in a patch's place. Every position is tried on a
//! small copy of the sample, and the best few are followed up through larger ones.

use std::ops::Range;

use super::{
    detail::Detail,
    guide::{Guide, Offset, plus},
    seam::Patch,
};

/// The smallest copy has at most this many pixels to a tile.
const COARSEST_TILE: usize = 40;
/// In a sample that is many tiles wide, each patch looks at this many positions on each axis, from a random start.
const MOST_POSITIONS: i32 = 128;
const FOLLOWED: usize = 6;
/// What a position that has been used before adds to the mismatch, which runs from 0 to 2.
const COST_OF_REUSE: f32 = 0.25;
/// What one adds that lies between the courses of the patch, or as far from them as can be.
const COST_OF_BREAKING_COURSES: f32 = 1.5;
/// What one adds that has no detail, or all of it.
const COST_OF_ODD_DETAIL: f32 = 0.5;
/// The most that chance adds, so that seeds differ.
const JITTER: f32 = 0.03;

pub struct Search {
    /// The guide, and then each at half the size of the last.
    pub levels: Vec<Guide>,
    /// Each feature of the smallest copy that is in use, with its slot, and the sum of their squares.
    planes: Vec<(usize, Vec<f32>)>,
    energies: Vec<f32>,
    detail: Detail,
    /// For each axis that has courses, how well they line up at each shift.
    courses: [Option<Vec<f32>>; 2],
    tile: usize,
    random: fastrand::Rng,
}

/// What a patch must match, at one level.
struct Target<'a> {
    guide: &'a Guide,
    /// The row and columns of each run of pixels.
    runs: Vec<(usize, Range<usize>)>,
    values: Vec<i8>,
    energy: i64,
}

/// The squared difference over both energies. The difference alone would favour flat patches, and lose contrast.
fn mismatch(product: f32, energies: f32) -> f32 {
    1.0 - 2.0 * product / energies.max(1.0)
}

impl<'a> Target<'a> {
    fn new(guide: &'a Guide, level: usize, patch: &Patch) -> Self {
        let (mut runs, mut values): (Vec<(usize, Range<usize>)>, _) = (Vec::new(), Vec::new());
        let middle = |position: usize| (position << level) + (1 << level) / 2;
        for (y, x) in (0..patch.height >> level).flat_map(|y| (0..patch.width >> level).map(move |x| (y, x)))
        {
            if patch.is_matched(middle(x), middle(y)) {
                let source = plus(
                    patch.offsets[middle(y) * patch.width + middle(x)],
                    [middle(x) as i32, middle(y) as i32],
                );
                values.extend(guide.at(source.map(|position| position >> level)));
                match runs.last_mut().filter(|(row, columns)| (*row, columns.end) == (y, x)) {
                    Some((_, columns)) => columns.end += 1,
                    None => runs.push((y, x..x + 1)),
                }
            }
        }
        Self { guide, runs, energy: values.iter().map(|&value| i64::from(value).pow(2)).sum(), values }
    }

    fn mismatch(&self, [left, top]: Offset) -> f32 {
        let (mut product, mut energy, mut wanted) = (0, self.energy, &self.values[..]);
        for (row, columns) in &self.runs {
            let start = (top as usize + row) * self.guide.width + left as usize + columns.start;
            let found = self.guide.features[start..][..columns.len()].as_flattened();
            let sums = found.iter().zip(wanted).fold((0, 0), |(product, energy), (&found, &wanted)| {
                (product + i32::from(found) * i32::from(wanted), energy + i32::from(found) * i32::from(found))
            });
            (product, energy, wanted) =
                (product + i64::from(sums.0), energy + i64::from(sums.1), &wanted[found.len()..]);
        }
        mismatch(product as f32, energy as f32)
    }

    /// As [`mismatch`](Self::mismatch) on the smallest copy, for a row of positions at once, which is vectorised.
    fn mismatches(&self, search: &Search, columns: Range<i32>, top: i32) -> Vec<f32> {
        let (mut products, mut energies) =
            (vec![0.0; columns.len()], vec![self.energy as f32; columns.len()]);
        let pixels = self
            .runs
            .iter()
            .flat_map(|(row, run)| run.clone().map(move |x| (top as usize + row) * self.guide.width + x));
        for (pixel, wanted) in pixels.zip(self.values.as_chunks::<8>().0) {
            let first = pixel + columns.start as usize;
            energies.iter_mut().zip(&search.energies[first..]).for_each(|(sum, energy)| *sum += energy);
            for (slot, plane) in &search.planes {
                let wanted = f32::from(wanted[*slot]);
                products.iter_mut().zip(&plane[first..]).for_each(|(sum, found)| *sum += found * wanted);
            }
        }
        products.into_iter().zip(energies).map(|(product, energy)| mismatch(product, energy)).collect()
    }
}

impl Search {
    pub fn new(guide: Guide, courses: [Option<Vec<f32>>; 2], tile: usize, seed: u64) -> Self {
        let mut levels = vec![guide];
        while tile >> (levels.len() - 1) > COARSEST_TILE {
            levels.push(levels[levels.len() - 1].halved());
        }
        let smallest = &levels[levels.len() - 1].features;
        let plane = |slot: usize| {
            (slot, smallest.iter().map(|features| f32::from(features[slot])).collect::<Vec<_>>())
        };
        let planes = (0..8).map(plane).filter(|(_, plane)| plane.iter().any(|&value| value != 0.0)).collect();
        let energies = smallest
            .iter()
            .map(|features| features.iter().map(|&value| f32::from(value) * f32::from(value)).sum())
            .collect();
        let detail = Detail::new(&levels[0], levels.len() - 1);
        Self { levels, detail, planes, energies, courses, tile, random: fastrand::Rng::with_seed(seed) }
    }

    /// The middle of a square of `side` that has little in it to notice, since every corner of every tile shows it.
    /// On an axis with a joint, it lies on that.
    pub fn bland_spot(&mut self, side: usize, joints: [Option<usize>; 2]) -> Offset {
        let level = self.levels.len() - 1;
        let (whole, coarse, reach) =
            (&self.levels[0], &self.levels[level], (self.tile >> level).div_ceil(12) as i32);
        let energy = |middle: &Offset| {
            let around = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| [x, y]));
            let features =
                around.flat_map(|step| coarse.at(plus(middle.map(|position| position >> level), step)));
            features.map(|value| i32::from(value).pow(2)).sum::<i32>()
        };
        let mut inside = |length: usize| self.random.u32(side as u32 / 2..=(length - side / 2) as u32) as i32;
        (0..64)
            .map(|_| [inside(whole.width), inside(whole.height)])
            .map(|spot| [0, 1].map(|axis| joints[axis].map_or(spot[axis], |joint| joint as i32)))
            .min_by_key(energy)
            .expect("there are 64")
    }

    /// Where in the sample the top left of `patch` should be, away from the positions that have been `used`.
    pub fn best(&mut self, patch: &Patch, used: &[Offset]) -> Offset {
        let last = |level: usize| {
            [
                self.levels[level].width - (patch.width >> level),
                self.levels[level].height - (patch.height >> level),
            ]
            .map(|last| last as i32)
        };
        let coarsest = self.levels.len() - 1;
        let target = Target::new(&self.levels[coarsest], coarsest, patch);
        let [columns, rows] = last(coarsest).map(|last| {
            let first = self.random.i32(0..=(last + 1 - MOST_POSITIONS).max(0));
            first..(first + MOST_POSITIONS).min(last + 1)
        });
        // Each has its cost, the part of that which is the same at every level, and its position.
        let mut candidates: Vec<(f32, f32, Offset)> = Vec::new();
        for y in rows {
            let (mismatches, reuses) =
                (target.mismatches(self, columns.clone(), y), self.reuses(columns.clone(), y, used));
            for ((x, mismatch), reuse) in columns.clone().zip(mismatches).zip(reuses) {
                let penalty = COST_OF_REUSE * reuse
                    + COST_OF_ODD_DETAIL * self.detail.departure([x, y], patch.width, patch.height)
                    + JITTER * self.random.f32();
                candidates.push((
                    mismatch + penalty + self.break_of_courses([x, y], coarsest, patch),
                    penalty,
                    [x, y],
                ));
            }
        }
        candidates.select_nth_unstable_by(FOLLOWED, |one, other| {
            one.partial_cmp(other).expect("costs are numbers")
        });
        candidates.truncate(FOLLOWED);
        candidates.sort_by(|one, other| one.0.total_cmp(&other.0));
        for level in (0..coarsest).rev() {
            let target = Target::new(&self.levels[level], level, patch);
            for (cost, penalty, position) in &mut candidates {
                let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| [x, y]));
                let around = around.map(|step| {
                    [0, 1].map(|axis| (position[axis] * 2 + step[axis]).clamp(0, last(level)[axis]))
                });
                let costs = around.map(|near| {
                    (target.mismatch(near) + *penalty + self.break_of_courses(near, level, patch), near)
                });
                (*cost, *position) =
                    costs.min_by(|one, other| one.0.total_cmp(&other.0)).expect("there are nine");
            }
            candidates.sort_by(|one, other| one.0.total_cmp(&other.0));
            candidates.truncate(candidates.len().div_ceil(3));
        }
        candidates[0].2
    }

    /// Joints can be faint beside the grain, so the mismatch alone does not keep them in line.
    fn break_of_courses(&self, position: Offset, level: usize, patch: &Patch) -> f32 {
        let on_axis = |axis: usize| {
            let shift = (position[axis] << level).abs_diff(patch.offsets[0][axis]) as usize;
            self.courses[axis].as_ref().map_or(0.0, |fits| 1.0 - fits.get(shift).unwrap_or(&-1.0))
        };
        COST_OF_BREAKING_COURSES * (on_axis(0) + on_axis(1))
    }

    /// How much each of a row of positions on the smallest copy shares with those `used`. Tiles that show the same
    /// things are easy to spot, and most of all where those lie alike in each.
    fn reuses(&self, columns: Range<i32>, top: i32, used: &[Offset]) -> Vec<f32> {
        let (level, tile) = (self.levels.len() - 1, self.tile as f32);
        let overlap =
            |position: i32, used: i32| (1.0 - ((position << level) - used).abs() as f32 / tile).max(0.0);
        let mut sums = vec![0.0; columns.len()];
        for (left, down) in used.iter().map(|&[x, y]| (x, overlap(top, y))).filter(|&(_, down)| down > 0.0) {
            for (sum, x) in sums.iter_mut().zip(columns.clone()) {
                let across = overlap(x, left);
                *sum += across * down * across * down;
            }
        }
        sums
    }
}
