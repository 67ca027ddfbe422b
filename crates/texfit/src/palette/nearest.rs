//! Finds the nearest of many points, in any number of dimensions: a k-d tree (Bentley, 1975) whose leaves are
//! compared a SIMD register at a time.

/// The points in a leaf.
const LANES: usize = 16;

/// Fills the lanes that hold no point. Its square is finite, so that distances stay ordered as their bits are.
const FAR: f32 = 1e15;

/// A complete binary tree: node 1 is the root, and node `n` has the children `2n` and `2n + 1`.
pub struct Tree {
    dimensions: usize,
    /// For each inner node, an axis and the value on it that parts its children.
    splits: Vec<(usize, f32)>,
    /// For each node, the points that are left below it.
    remaining: Vec<u32>,
    /// For each leaf and then each axis, the coordinates of its points.
    coordinates: Vec<[f32; LANES]>,
    /// For each leaf and then each lane, the point there.
    points: Vec<u32>,
    /// The inverse of `points`.
    places: Vec<usize>,
}

impl Tree {
    /// `values` holds one point after another.
    pub fn new(values: &[f32], dimensions: usize) -> Self {
        let count = values.len() / dimensions;
        let leaves = count.div_ceil(LANES).next_power_of_two();
        let mut tree = Self {
            dimensions,
            splits: vec![(0, 0.0); leaves],
            remaining: vec![0; 2 * leaves],
            coordinates: vec![[FAR; LANES]; leaves * dimensions],
            points: vec![0; leaves * LANES],
            places: vec![0; count],
        };
        tree.fill(1, &mut (0..count as u32).collect::<Vec<_>>(), values);
        tree
    }

    fn fill(&mut self, node: usize, points: &mut [u32], values: &[f32]) {
        let dimensions = self.dimensions;
        let value = |point: u32, axis: usize| values[point as usize * dimensions + axis];
        self.remaining[node] = points.len() as u32;
        if let Some(leaf) = node.checked_sub(self.splits.len()) {
            points.sort_unstable();
            for (lane, &point) in points.iter().enumerate() {
                self.points[leaf * LANES + lane] = point;
                self.places[point as usize] = leaf * LANES + lane;
                (0..dimensions)
                    .for_each(|axis| self.coordinates[leaf * dimensions + axis][lane] = value(point, axis));
            }
            return;
        }
        let extent = |axis: usize| {
            let along = points.iter().map(|&point| value(point, axis));
            along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
        };
        let extents = (0..dimensions).map(|axis| (extent(axis), axis));
        let axis = extents.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(0, |(_, axis)| axis);
        let middle = points.len() / 2;
        points.select_nth_unstable_by(middle, |&one, &other| {
            value(one, axis).total_cmp(&value(other, axis)).then(one.cmp(&other))
        });
        self.splits[node] = (axis, value(points[middle], axis));
        let (low, high) = points.split_at_mut(middle);
        self.fill(2 * node, low, values);
        self.fill(2 * node + 1, high, values);
    }

    /// Takes `point` out of later searches.
    pub fn remove(&mut self, point: usize) {
        let (leaf, lane) = (self.places[point] / LANES, self.places[point] % LANES);
        self.coordinates[leaf * self.dimensions][lane] = FAR;
        let mut node = self.splits.len() + leaf;
        while node > 0 {
            self.remaining[node] -= 1;
            node /= 2;
        }
    }

    /// The point nearest to `to`, with its squared distance.
    pub fn nearest(&self, to: &[f32]) -> Option<(usize, f32)> {
        let mut best = (usize::MAX, f32::INFINITY);
        self.search(1, to, &mut { f32::INFINITY }, &mut |first_place, distances| {
            // With the lane in a distance's lowest bits, one branch-free minimum finds both.
            let tagged =
                distances.iter().zip(0..).map(|(distance, lane)| distance.to_bits() as i32 & !15 | lane);
            let lane = (tagged.fold(i32::MAX, i32::min) & 15) as usize;
            if distances[lane] < best.1 {
                best = (first_place + lane, distances[lane]);
            }
            best.1
        });
        self.points.get(best.0).map(|&point| (point as usize, best.1))
    }

    /// The nearest of the points that `accept` takes and whose squared distance is below `limit`.
    pub fn nearest_where(&self, to: &[f32], limit: f32, accept: impl Fn(usize) -> bool) -> Option<usize> {
        let mut best = (None, limit);
        self.search(1, to, &mut { limit }, &mut |first_place, distances| {
            for (&point, &distance) in self.points[first_place..].iter().zip(distances) {
                if distance < best.1 && accept(point as usize) {
                    best = (Some(point as usize), distance);
                }
            }
            best.1
        });
        best.0
    }

    /// Shows `visit` the leaves that may hold a point nearer than `limit`. It returns the new limit.
    fn search(
        &self,
        node: usize,
        to: &[f32],
        limit: &mut f32,
        visit: &mut impl FnMut(usize, &[f32; LANES]) -> f32,
    ) {
        if self.remaining[node] == 0 {
            return;
        }
        let Some(&(axis, split)) = self.splits.get(node) else {
            let leaf = node - self.splits.len();
            let mut distances = [0.0; LANES];
            for (lanes, wanted) in self.coordinates[leaf * self.dimensions..].iter().zip(to) {
                distances
                    .iter_mut()
                    .zip(lanes)
                    .for_each(|(sum, value)| *sum += (value - wanted) * (value - wanted));
            }
            *limit = visit(leaf * LANES, &distances);
            return;
        };
        let past_split = to[axis] - split;
        let near_child = 2 * node + usize::from(past_split >= 0.0);
        self.search(near_child, to, limit, visit);
        if past_split * past_split < *limit {
            self.search(near_child ^ 1, to, limit, visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_full_search_finds_as_points_are_removed() {
        let mut random = fastrand::Rng::with_seed(1);
        for (count, dimensions) in [(1, 1), (16, 3), (17, 3), (300, 4), (129, 9)] {
            let mut values =
                |count| (0..count * dimensions).map(|_| random.u8(..).into()).collect::<Vec<f32>>();
            let (points, queries) = (values(count), values(count));
            let mut tree = Tree::new(&points, dimensions);
            for (removed, query) in queries.chunks(dimensions).enumerate() {
                let distance =
                    |point: &[f32]| point.iter().zip(query).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
                let least = points.chunks(dimensions).skip(removed).map(distance).fold(f32::MAX, f32::min);
                let (point, found) = tree.nearest(query).unwrap();
                assert_eq!((found, distance(&points[point * dimensions..][..dimensions])), (least, least));
                tree.remove(removed);
            }
            assert_eq!(tree.nearest(&queries[..dimensions]), None);
        }
    }
}
