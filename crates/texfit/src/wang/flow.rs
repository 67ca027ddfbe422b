//! Labels each pixel of a grid old or new at the least cost, as a minimum cut.
//!
//! A large grid is solved at half its size first, and then only in a band around that cut (Lombaert and others, 2005).
//! Each cut is found by push and relabel (Goldberg and Tarjan, 1988).

use std::collections::VecDeque;

/// A grid with no more free pixels than this is solved as it is.
const SOLVED_DIRECTLY: usize = 3000;
/// How far from the coarser cut, in its pixels, the finer one may run.
const BAND: usize = 1;

/// The cost of each labelling.
pub struct Energy {
    width: usize,
    /// For each pixel, what it costs to be old rather than new.
    keeping: Vec<i64>,
    /// For each pixel, what it costs to differ from the one to its right, and from the one below.
    parting: Vec<[i32; 2]>,
    /// Whether a pixel is new, if that has been decided.
    fixed: Vec<Option<bool>>,
}

impl Energy {
    pub fn new(width: usize, height: usize, keeping: i32) -> Self {
        let area = width * height;
        Self {
            width,
            keeping: vec![keeping.into(); area],
            parting: vec![[0; 2]; area],
            fixed: vec![None; area],
        }
    }

    /// Adds what a pixel and the next along `axis` cost if both are old, if only the first is, and if only the second is.
    pub fn add_pair(&mut self, index: usize, axis: usize, [both, first, second]: [i32; 3]) {
        let both = both.min(first + second);
        self.parting[index][axis] += (first + second - both) / 2;
        self.keeping[index] += i64::from(both + first - second) / 2;
        self.keeping[index + [1, self.width][axis]] += i64::from(both + second - first) / 2;
    }

    pub fn fix(&mut self, index: usize, is_new: bool) {
        self.fixed[index] = Some(is_new);
    }

    /// Whether each pixel is new.
    pub fn minimise(mut self) -> Vec<bool> {
        if self.fixed.iter().filter(|fixed| fixed.is_none()).count() > SOLVED_DIRECTLY {
            let coarse = self.halved();
            let (width, labels) = (coarse.width, coarse.minimise());
            let around = |position: usize, length: usize| {
                position.saturating_sub(BAND)..(position + BAND + 1).min(length)
            };
            let is_settled = |index: usize| {
                let columns = around(index % width, width);
                around(index / width, labels.len() / width)
                    .all(|y| labels[y * width..][columns.clone()].iter().all(|&label| label == labels[index]))
            };
            let settled: Vec<Option<bool>> =
                (0..labels.len()).map(|index| is_settled(index).then_some(labels[index])).collect();
            for (y, row) in self.fixed.chunks_mut(self.width).enumerate() {
                row.iter_mut()
                    .enumerate()
                    .for_each(|(x, fixed)| *fixed = fixed.or(settled[y / 2 * width + x / 2]));
            }
        }
        let (mut network, pixels) = Network::new(&self);
        let mut labels: Vec<bool> = self.fixed.iter().map(|fixed| *fixed == Some(true)).collect();
        pixels.into_iter().zip(network.cut()).for_each(|(pixel, is_new)| labels[pixel] = is_new);
        labels
    }

    /// The same costs, where each square of four pixels takes one label.
    fn halved(&self) -> Self {
        let mut coarse = Self::new(self.width.div_ceil(2), (self.fixed.len() / self.width).div_ceil(2), 0);
        for y in 0..self.fixed.len() / self.width {
            for x in 0..self.width {
                let (from, to) = (y * self.width + x, y / 2 * coarse.width + x / 2);
                coarse.keeping[to] += self.keeping[from];
                coarse.fixed[to] = coarse.fixed[to].or(self.fixed[from]);
                coarse.parting[to][0] += self.parting[from][0] * (x % 2) as i32;
                coarse.parting[to][1] += self.parting[from][1] * (y % 2) as i32;
            }
        }
        coarse
    }
}

const NO_NODE: u32 = u32::MAX;
const UNREACHABLE: u32 = u32::MAX - 1;

/// A free pixel. Its directions are right, left, down and up, so that `direction ^ 1` is the way back.
#[derive(Clone)]
struct Node {
    /// What it has to pass on, or if negative what it can still take in.
    excess: i64,
    neighbours: [u32; 4],
    capacities: [i64; 4],
    /// At most its distance from a node that can take more.
    height: u32,
}

struct Network(Vec<Node>);

impl Network {
    /// Also gives the pixel of each node.
    fn new(energy: &Energy) -> (Self, Vec<usize>) {
        let Energy { width, keeping, parting, fixed } = energy;
        let pixels: Vec<usize> = (0..fixed.len()).filter(|&pixel| fixed[pixel].is_none()).collect();
        let mut numbers = vec![NO_NODE; fixed.len()];
        (0..).zip(&pixels).for_each(|(number, &pixel)| numbers[pixel] = number);
        let node = |&pixel: &usize| {
            let mut node =
                Node { excess: keeping[pixel], neighbours: [NO_NODE; 4], capacities: [0; 4], height: 0 };
            // Nothing parts a row's last pixel from the next, so a step across that edge costs nothing.
            let others = [pixel + 1, pixel.wrapping_sub(1), pixel + width, pixel.wrapping_sub(*width)];
            for (direction, other) in others.into_iter().enumerate().filter(|&(_, other)| other < fixed.len())
            {
                let cost = i64::from(parting[pixel.min(other)][direction / 2]);
                match fixed[other] {
                    Some(is_new) => node.excess += if is_new { cost } else { -cost },
                    None => (node.neighbours[direction], node.capacities[direction]) = (numbers[other], cost),
                }
            }
            node
        };
        (Self(pixels.iter().map(node).collect()), pixels)
    }

    /// Whether each node is left on the side where the excess came from.
    fn cut(&mut self) -> impl Iterator<Item = bool> {
        loop {
            let mut active = self.measure_heights();
            if active.is_empty() {
                return self.0.iter().map(|node| node.height == UNREACHABLE);
            }
            // Heights drift from the true distances, so they are measured again after a round's worth of work.
            for _ in 0..self.0.len() {
                let Some(node) = active.pop_front() else { break };
                self.discharge(node, &mut active);
            }
        }
    }

    /// Returns the nodes whose excess has somewhere to go, the furthest first.
    fn measure_heights(&mut self) -> VecDeque<usize> {
        self.0.iter_mut().for_each(|node| node.height = if node.excess < 0 { 0 } else { UNREACHABLE });
        let mut reached: Vec<usize> = (0..self.0.len()).filter(|&node| self.0[node].height == 0).collect();
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            let Node { neighbours, height, .. } = self.0[node];
            for (direction, number) in neighbours.into_iter().map(|number| number as usize).enumerate() {
                if let Some(other) = self
                    .0
                    .get_mut(number)
                    .filter(|other| other.height == UNREACHABLE && other.capacities[direction ^ 1] > 0)
                {
                    other.height = height + 1;
                    reached.push(number);
                }
            }
            next += 1;
        }
        reached.into_iter().rev().filter(|&node| self.0[node].excess > 0).collect()
    }

    fn discharge(&mut self, node: usize, active: &mut VecDeque<usize>) {
        let mut lowest = UNREACHABLE;
        for direction in 0..4 {
            let Node { excess, capacities, neighbours, height } = self.0[node];
            if capacities[direction] == 0 {
                continue;
            }
            let other = &mut self.0[neighbours[direction] as usize];
            if other.height >= height {
                lowest = lowest.min(other.height);
                continue;
            }
            let amount = excess.min(capacities[direction]);
            active.extend(
                (other.excess <= 0 && other.excess + amount > 0).then_some(neighbours[direction] as usize),
            );
            other.excess += amount;
            other.capacities[direction ^ 1] += amount;
            self.0[node].excess -= amount;
            self.0[node].capacities[direction] -= amount;
            if amount == excess {
                return;
            }
        }
        self.0[node].height = (lowest + 1).min(UNREACHABLE);
        active.extend((lowest < UNREACHABLE).then_some(node));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_labels_cost_as_little_as_the_best_of_all() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let mut energy = Energy::new(4, 3, 0);
            energy.keeping.fill_with(|| random.i64(-60..60));
            let mut pairs = Vec::new();
            for (index, axis) in (0..12)
                .flat_map(|index| [(index, 0), (index, 1)])
                .filter(|&(index, axis)| [index % 4 < 3, index < 8][axis])
            {
                let costs = [random.i32(0..10), random.i32(5..30), random.i32(5..30)].map(|cost| 2 * cost);
                energy.add_pair(index, axis, costs);
                pairs.push((index, index + [1, 4][axis], costs));
            }
            let mut alone = Energy::new(4, 3, 0);
            pairs.iter().for_each(|&(index, next, costs)| {
                alone.add_pair(index, usize::from(next > index + 1), costs)
            });
            let keeping: Vec<i64> =
                energy.keeping.iter().zip(&alone.keeping).map(|(all, of_pairs)| all - of_pairs).collect();
            let cost = |is_new: &dyn Fn(usize) -> bool| {
                let of_pair = |&(first, second, costs): &(usize, usize, [i32; 3])| {
                    [costs[0], costs[2], costs[1], 0]
                        [usize::from(is_new(first)) + 2 * usize::from(is_new(second))]
                };
                (0..12).filter(|&pixel| !is_new(pixel)).map(|pixel| keeping[pixel]).sum::<i64>()
                    + i64::from(pairs.iter().map(of_pair).sum::<i32>())
            };
            energy.fix(5, true);
            let least = (0..1 << 12)
                .filter(|labels| labels >> 5 & 1 == 1)
                .map(|labels: u32| cost(&|pixel| labels >> pixel & 1 == 1))
                .min();
            let labels = energy.minimise();
            assert_eq!(Some(cost(&|pixel| labels[pixel])), least);
        }
    }
}
