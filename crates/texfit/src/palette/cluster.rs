//! Weighted k-means in any number of dimensions, started by splitting the cluster with the most variance, as in
//! Wan, Wong and Prusinkiewicz (1988).

use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::Tree;

/// Centres are trained on a sample with this many points for each.
const SAMPLES_PER_CENTRE: usize = 96;
const LEAST_SAMPLES: usize = 16_384;
/// How far each round moves a centre, where 1 is to the mean of its points. Overshooting converges sooner.
const STRIDES: [f64; 6] = [1.7, 1.7, 1.7, 1.7, 1.4, 1.0];
const POINTS_PER_JOB: usize = 8192;

/// Weighted points.
pub struct Points {
    pub dimensions: usize,
    /// One point after another.
    pub values: Vec<f32>,
    pub weights: Vec<f64>,
}

/// Centres that are there from the start, and whose first `axes` coordinates never move.
pub struct Pinned {
    pub centres: Vec<f32>,
    pub axes: usize,
}

impl Points {
    pub fn point(&self, index: usize) -> &[f32] {
        &self.values[index * self.dimensions..][..self.dimensions]
    }

    /// For each point, the nearest of `centres` and its squared distance.
    pub fn assign(&self, centres: &[f32]) -> Vec<(u32, f32)> {
        let tree = Tree::new(centres, self.dimensions);
        let points = self.values.par_chunks(self.dimensions).with_min_len(POINTS_PER_JOB);
        let nearest = points.map(|point| tree.nearest(point).expect("there is at least one centre"));
        nearest.map(|(centre, distance)| (centre as u32, distance)).collect()
    }

    /// Up to `count` centres, the pinned ones first, that leave the least weighted squared distance.
    pub fn cluster(&self, count: usize, pinned: &Pinned) -> Vec<f32> {
        let sample = self.sample((count * SAMPLES_PER_CENTRE).max(LEAST_SAMPLES));
        let pinned_count = pinned.centres.len() / self.dimensions;
        let mut centres = pinned.centres.clone();
        centres.extend(match pinned_count {
            0 => sample.split(count),
            _ => sample.weighted_by_distance(&centres).split(count - pinned_count),
        });
        for stride in STRIDES {
            let mut sums = vec![Sums::new(self.dimensions); centres.len() / self.dimensions];
            for (index, (centre, _)) in sample.assign(&centres).into_iter().enumerate() {
                sums[centre as usize].add(sample.point(index), sample.weights[index]);
            }
            for (number, (centre, sums)) in centres.chunks_mut(self.dimensions).zip(sums).enumerate() {
                let still_axes = if number < pinned_count { pinned.axes } else { 0 };
                for axis in (still_axes..self.dimensions).filter(|_| sums.weight > 0.0) {
                    centre[axis] += ((sums.mean(axis) - f64::from(centre[axis])) * stride) as f32;
                }
            }
        }
        centres
    }

    /// About `count` points that stand for all. Heavy ones are kept, and light ones at even steps of weight.
    fn sample(&self, count: usize) -> Self {
        let mut step = 0.0;
        if self.weights.len() > count {
            step = self.weights.iter().sum::<f64>() / count as f64;
            // A flat background may hold most of the weight, and needs only one point.
            for _ in 0..3 {
                step = self.weights.iter().map(|weight| weight.min(step)).sum::<f64>() / count as f64;
            }
        }
        let mut sample = Self { dimensions: self.dimensions, values: Vec::new(), weights: Vec::new() };
        let mut passed = 0.0;
        for (index, &weight) in self.weights.iter().enumerate() {
            passed += weight.min(step);
            if passed >= step {
                passed -= step;
                sample.values.extend_from_slice(self.point(index));
                sample.weights.push(weight.max(step));
            }
        }
        sample
    }

    /// The points that `centres` serve badly, so that new centres go to them.
    fn weighted_by_distance(&self, centres: &[f32]) -> Self {
        let distances = self.assign(centres).into_iter().map(|(_, distance)| f64::from(distance));
        let weights = distances.zip(&self.weights).map(|(distance, weight)| distance * weight).collect();
        Self { dimensions: self.dimensions, values: self.values.clone(), weights }
    }

    /// The means of up to `count` clusters, made by cutting the worst one across its widest axis, again and again.
    fn split(&self, count: usize) -> Vec<f32> {
        let measured = |members: Vec<usize>| {
            let mut sums = Sums::new(self.dimensions);
            members.iter().for_each(|&index| sums.add(self.point(index), self.weights[index]));
            (members, sums)
        };
        let weighty: Vec<usize> =
            (0..self.weights.len()).filter(|&index| self.weights[index] > 0.0).collect();
        if count == 0 || weighty.is_empty() {
            return Vec::new();
        }
        let mut clusters = vec![measured(weighty)];
        // The bits of a number that is not negative are ordered as it is.
        let mut worst = BinaryHeap::from([(0, 0)]);
        while let Some((_, number)) = worst.pop().filter(|_| clusters.len() < count) {
            let (members, sums) = &clusters[number];
            let axis = sums.widest_axis().0;
            let mean = sums.mean(axis) as f32;
            let (low, high): (Vec<_>, Vec<_>) =
                members.iter().partition(|&&index| self.point(index)[axis] <= mean);
            if !low.is_empty() && !high.is_empty() {
                clusters[number] = measured(low);
                clusters.push(measured(high));
                worst.extend(
                    [number, clusters.len() - 1]
                        .map(|half| (clusters[half].1.widest_axis().1.to_bits(), half)),
                );
            }
        }
        clusters
            .iter()
            .flat_map(|(_, sums)| (0..self.dimensions).map(|axis| sums.mean(axis) as f32))
            .collect()
    }
}

#[derive(Clone)]
struct Sums {
    weight: f64,
    /// For each axis, the weighted sums of the values and of their squares.
    moments: Vec<(f64, f64)>,
}

impl Sums {
    fn new(dimensions: usize) -> Self {
        Self { weight: 0.0, moments: vec![(0.0, 0.0); dimensions] }
    }

    fn add(&mut self, point: &[f32], weight: f64) {
        self.weight += weight;
        for ((sum, squares), &value) in self.moments.iter_mut().zip(point) {
            *sum += weight * f64::from(value);
            *squares += weight * f64::from(value) * f64::from(value);
        }
    }

    fn mean(&self, axis: usize) -> f64 {
        self.moments[axis].0 / self.weight
    }

    /// The axis with the most squared error about the mean, and that error.
    fn widest_axis(&self) -> (usize, f64) {
        let errors = self.moments.iter().map(|(sum, squares)| (squares - sum * sum / self.weight).abs());
        errors.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).expect("there is at least one axis")
    }
}
