//! Cuts a new patch into old ones where the join shows least: Kwatra and others, "Graphcut Textures" (2003).

use glam::UVec4;
use texfit_codec::{Image, Pixel};

use super::{
    flow::Energy,
    guide::{Guide, Offset, distance, plus},
};

/// In a tile's width, the rim that must stay old, and how far in the new patch must have taken over.
const KEPT_SHARE: f32 = 1.0 / 32.0;
const FREE_SHARE: f32 = 1.0 / 5.0;
/// How far in patches are compared in the search, which is where seams mostly run.
const MATCHED_SHARE: f32 = 1.0 / 7.0;
/// Added to the gradient that a difference is divided by, in the guide's levels.
const LEAST_GRADIENT: f32 = 30.0;
/// What an average seam costs between two pixels.
const UNIT: f32 = 1024.0;

/// A rectangle of a tile, or across the edge between two, and where in the sample each of its pixels is from.
#[derive(Clone)]
pub struct Patch {
    pub width: usize,
    pub height: usize,
    /// The side of a tile.
    pub tile: usize,
    /// For each pixel, what to add to its position.
    pub offsets: Vec<Offset>,
}

impl Patch {
    /// How far from a tile's edge its old pixels can be seen, or compared.
    pub fn reach(tile: usize) -> usize {
        (tile as f32 * FREE_SHARE) as usize + 1
    }

    /// How far a pixel is from the rim that must stay. Only an end of a strip is such a rim.
    fn depth(&self, x: usize, y: usize) -> usize {
        let inward = |position: usize, length: usize| {
            if length == self.tile { position.min(length - 1 - position) } else { usize::MAX }
        };
        inward(x, self.width).min(inward(y, self.height))
    }

    pub fn is_matched(&self, x: usize, y: usize) -> bool {
        (self.depth(x, y) as f32) < self.tile as f32 * MATCHED_SHARE
    }

    /// Lays the part of the sample that starts at `new` over the middle, out to the best seam.
    /// Keeping the old pixels over a whole tile would cost as much as `bias` average seams across it.
    pub fn insert(&mut self, new: Offset, guide: &Guide, bias: f32) {
        let is_new = self.energy(new, guide, bias).minimise();
        self.offsets
            .iter_mut()
            .zip(is_new)
            .filter(|(_, is_new)| *is_new)
            .for_each(|(offset, _)| *offset = new);
    }

    /// Its pixels from one of the layers. Each is the mean of what the patches around it have there, which changes
    /// only those beside a seam, and takes the hard edge off that.
    pub fn cut_from(&self, layer: &Image) -> Vec<Pixel> {
        // Less than the rim, so that a tile's edge does not depend on its middle.
        let reach = (self.tile / 64).clamp(1, 4);
        let around = |position: usize, length: usize| {
            position.saturating_sub(reach)..(position + reach + 1).min(length)
        };
        let source = |x: usize, y: usize, offset: Offset| {
            let [x, y] = plus(offset, [x as i32, y as i32]);
            layer.row(y.clamp(0, layer.height() as i32 - 1) as usize)
                [x.clamp(0, layer.width() as i32 - 1) as usize]
        };
        let mut pixels = Vec::with_capacity(self.offsets.len());
        let offsets = |row: usize| &self.offsets[row * self.width..][..self.width];
        for y in 0..self.height {
            let rows = around(y, self.height);
            let (top, bottom) = (offsets(rows.start), offsets(rows.end - 1));
            pixels.extend(offsets(y).iter().enumerate().map(|(x, &own)| {
                let columns = around(x, self.width);
                let is_own = |row: &[Offset]| row[columns.start] == own && row[columns.end - 1] == own;
                if is_own(top) && is_own(bottom) {
                    return source(x, y, own);
                }
                let (mut sums, mut weights) = (UVec4::ZERO, UVec4::ZERO);
                for run in rows
                    .clone()
                    .flat_map(|row| offsets(row)[columns.clone()].chunk_by(|one, other| one == other))
                {
                    // Colour that cannot be seen must not darken what can.
                    let pixel = UVec4::from(source(x, y, run[0]).map(u32::from));
                    let weight =
                        UVec4::splat(if pixel.w == 0 { 1 } else { 4096 }).with_w(1) * run.len() as u32;
                    (sums, weights) = (sums + pixel * weight, weights + weight);
                }
                ((sums + weights / 2) / weights).to_array().map(|value| value as u8)
            }));
        }
        pixels
    }

    fn energy(&self, new: Offset, guide: &Guide, bias: f32) -> Energy {
        let (kept, reach) = (((self.tile as f32 * KEPT_SHARE) as usize).max(2), Self::reach(self.tile));
        let pixels = || (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        // For each two neighbours: the seam if both stay, if only the first does, and if only the second does.
        let mut seams: Vec<(usize, usize, [f32; 3])> = Vec::new();
        for (x, y) in pixels().filter(|&(x, y)| (kept - 1..=reach).contains(&self.depth(x, y))) {
            for (axis, (next_x, next_y)) in [(x + 1, y), (x, y + 1)].into_iter().enumerate() {
                if next_x < self.width && next_y < self.height {
                    let pair = [[x as i32, y as i32], [next_x as i32, next_y as i32]];
                    let (first, second) =
                        (self.offsets[y * self.width + x], self.offsets[next_y * self.width + next_x]);
                    let seam = |one, other| seam(guide, pair, one, other);
                    let first_stays = seam(first, new);
                    let costs = if first == second {
                        [0.0, first_stays, first_stays]
                    } else {
                        [seam(first, second), first_stays, seam(new, second)]
                    };
                    seams.push((y * self.width + x, axis, costs));
                }
            }
        }

        let mean =
            seams.iter().map(|(_, _, costs)| f64::from(costs[1])).sum::<f64>() as f32 / seams.len() as f32;
        let (scale, keeping) = (UNIT / mean.max(1e-3), (UNIT * bias / self.tile as f32) as i32);
        let mut energy = Energy::new(self.width, self.height, keeping.max(1));
        for (index, axis, costs) in seams {
            energy.add_pair(index, axis, costs.map(|cost| (cost * scale) as i32));
        }
        for (index, (x, y)) in pixels().enumerate() {
            if !(kept..reach - 1).contains(&self.depth(x, y)) {
                energy.fix(index, self.depth(x, y) >= kept);
            }
        }
        energy
    }
}

/// How much a change from the offset `one` to `other` shows between a `pair` of neighbours. Where the picture has an
/// edge of its own, a seam hides in it.
#[inline]
fn seam(guide: &Guide, pair: [Offset; 2], one: Offset, other: Offset) -> f32 {
    let [ones, others] = [one, other].map(|offset| pair.map(|position| guide.at(plus(position, offset))));
    let gradient = distance(ones[0], ones[1]) + distance(others[0], others[1]);
    (distance(ones[0], others[0]) + distance(ones[1], others[1])) / (gradient + LEAST_GRADIENT)
}
