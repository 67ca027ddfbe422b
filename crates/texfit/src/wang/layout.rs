//! A layout that wraps, in which equal tiles lie as far apart as they can.
//!
//! Cells are chosen one after another, each with a look at the next. Then edges are flipped wherever that helps:
//! along the joins where the layout wraps, and if it is small everywhere.

use std::ops::RangeInclusive;

use texfit_codec::Image;
use texfit_runtime::{
    Size,
    wang::{Edges, Tile},
};

/// The cells on a side of a layout, unless another number is asked for.
pub const DEFAULT_LAYOUT_SIDE: u32 = 1024;
/// The sides that a layout may have.
pub const LAYOUT_SIDES: RangeInclusive<u32> = 4..=4096;

/// Here a tile is its edges' bits, so that flipping an edge is one operation.
const WEST: u8 = 1;
const NORTH: u8 = 2;
const EAST: u8 = 4;
const SOUTH: u8 = 8;

/// What an equal tile costs: next door, at a corner, and two cells away. Nothing else adds up to the first.
const BESIDE: u32 = 1 << 10;
const DIAGONAL: u32 = 12;
const NEAR: u32 = 8;
/// How many flips are tried.
const FLIPS: usize = 150_000;

/// The layout texture: the column of each cell's tile in red, and its row in green.
///
/// # Panics
/// If `side` is not within [`LAYOUT_SIDES`].
pub fn layout(side: u32, seed: u64) -> Image {
    assert!(LAYOUT_SIDES.contains(&side));
    let mut grid = Grid {
        side: side as usize,
        cells: Vec::new(),
        uses: [0; 16],
        random: fastrand::Rng::with_seed(seed),
    };
    grid.fill();
    grid.improve();
    let texels: [[u8; 4]; 16] = std::array::from_fn(|bits| {
        let has = |edge: u8| bits as u8 & edge != 0;
        let tile = Tile::with_edges(Edges {
            west: has(WEST),
            east: has(EAST),
            north: has(NORTH),
            south: has(SOUTH),
        });
        [tile.column, tile.row, 0, 255]
    });
    Image::new(Size::new(side, side), grid.cells.iter().map(|&cell| texels[usize::from(cell)]).collect())
}

struct Grid {
    side: usize,
    cells: Vec<u8>,
    uses: [i64; 16],
    random: fastrand::Rng,
}

/// What each tile would cost in one cell.
type Costs = [u16; 16];

impl Grid {
    fn fill(&mut self) {
        let side = self.side;
        let mut norths: Vec<u8> = (0..=side).map(|_| self.random.u8(..) & NORTH).collect();
        for y in 0..side {
            let mut costs = self.costs_from_above(y);
            let mut west = self.random.u8(..) & WEST;
            for x in 0..side {
                // Where the layout wraps, the far edge has been chosen already.
                let wrapped =
                    |is_last: bool, first: usize, edge: u8| is_last.then(|| (self.cells[first] & edge) << 2);
                let (east, south) =
                    (wrapped(x == side - 1, y * side, WEST), wrapped(y == side - 1, x, NORTH));
                let chance = self.random.u32(..);
                let cost = |choice: u8| {
                    let tile = west
                        | norths[x]
                        | east.unwrap_or(choice << 2 & EAST)
                        | south.unwrap_or(choice << 2 & SOUTH);
                    let next =
                        [0, EAST, SOUTH, EAST | SOUTH].map(|far| tile >> 2 & WEST | norths[x + 1] | far);
                    let ahead = next.map(|next| {
                        costs[x + 1][usize::from(next & 15)] + u16::from(next == tile) * BESIDE as u16
                    });
                    let repeats =
                        u32::from(costs[x][usize::from(tile)] + ahead.into_iter().fold(u16::MAX, u16::min));
                    let overuse =
                        (self.uses[usize::from(tile)] - self.cells.len() as i64 / 16).clamp(-64, 63) + 64;
                    ((repeats << 8) + overuse as u32 * 2 + (chance >> (8 * choice) & 63)) << 4
                        | u32::from(tile)
                };
                let tile = [0, 1, 2, 3].map(cost).into_iter().fold(u32::MAX, u32::min) as u8 & 15;
                costs[x + 1][usize::from(tile)] += BESIDE as u16;
                costs[x + 2][usize::from(tile)] += NEAR as u16;
                (west, norths[x]) = (tile >> 2 & WEST, tile >> 2 & NORTH);
                self.uses[usize::from(tile)] += 1;
                self.cells.push(tile);
            }
        }
    }

    /// For each cell of row `y`, and two more, what the two rows above make each tile cost.
    fn costs_from_above(&self, y: usize) -> Vec<Costs> {
        let mut costs = vec![[0; 16]; self.side + 4];
        for (up, row) in (1..=2).zip(self.cells[..y * self.side].rchunks(self.side)) {
            let weights = [-2, -1, 0, 1, 2].map(|across| weight(across, up) as u16);
            for (x, &tile) in row.iter().enumerate() {
                costs[x..]
                    .iter_mut()
                    .zip(weights)
                    .for_each(|(costs, weight)| costs[usize::from(tile)] += weight);
            }
        }
        costs.split_off(2)
    }

    fn wrapped(&self, position: usize) -> usize {
        if position >= self.side { position - self.side } else { position }
    }

    fn index(&self, x: usize, y: usize) -> usize {
        self.wrapped(y) * self.side + self.wrapped(x)
    }

    /// What the cells around one make each tile cost there.
    fn costs_around(&self, x: usize, y: usize) -> Costs {
        let around = |position: usize| -> [usize; 5] {
            let first = if position < 2 { position + self.side - 2 } else { position - 2 };
            std::array::from_fn(|step| self.wrapped(first + step))
        };
        let (columns, rows, mut costs) = (around(x), around(y), [0; 16]);
        for (down, row) in (-2..=2).zip(rows) {
            let row = &self.cells[row * self.side..][..self.side];
            for (across, column) in (-2..=2).zip(columns) {
                costs[usize::from(row[column] & 15)] += weight(across, down) as u16;
            }
        }
        costs
    }

    fn improve(&mut self) {
        let side = self.side;
        // The repeats that filling could not see lie within two cells of a join.
        let is_small = side * side <= FLIPS;
        for flip in 0..FLIPS.min(side * side * 200) {
            let anywhere = self.random.u32(..side as u32) as usize;
            let other = if is_small {
                self.random.u32(..side as u32) as usize
            } else {
                (side - 3 + self.random.u32(..5) as usize) % side
            };
            if flip % 2 == 0 { self.try_flip(anywhere, other, 0) } else { self.try_flip(other, anywhere, 0) }
        }
        // The few equal neighbours that are left may need a worse step first.
        while let Some((x, y)) = self.find_equal_neighbours() {
            for _ in 0..20 {
                let [x, y] =
                    [x, y].map(|position| (position + side - 1 + self.random.u32(..3) as usize) % side);
                let slack = if self.random.u8(..32) == 0 { BESIDE } else { BESIDE / 2 };
                self.try_flip(x, y, slack.into());
            }
        }
    }

    fn find_equal_neighbours(&self) -> Option<(usize, usize)> {
        let is_equal = |&(x, y): &(usize, usize)| {
            [self.index(x + 1, y), self.index(x, y + 1)]
                .iter()
                .any(|&other| self.cells[other] == self.cells[y * self.side + x])
        };
        (0..self.side).flat_map(|y| (0..self.side).map(move |x| (x, y))).find(is_equal)
    }

    /// Flips the east or the south edge of a cell, unless that costs more than `slack`.
    fn try_flip(&mut self, x: usize, y: usize, slack: i64) {
        let (other, edge) = if self.random.bool() { ([x + 1, y], EAST) } else { ([x, y + 1], SOUTH) };
        let changes = [([x, y], edge), (other, edge >> 2)];
        let added: i64 = changes.map(|([x, y], edge)| self.toggle_and_weigh(x, y, edge)).iter().sum();
        if added > slack {
            changes.into_iter().for_each(|([x, y], edge)| self.toggle(self.index(x, y), edge));
        }
    }

    fn toggle(&mut self, index: usize, edge: u8) {
        self.uses[usize::from(self.cells[index])] -= 1;
        self.cells[index] ^= edge;
        self.uses[usize::from(self.cells[index])] += 1;
    }

    /// Changes one edge of one cell, and returns what that adds in repeats and in uneven use.
    fn toggle_and_weigh(&mut self, x: usize, y: usize, edge: u8) -> i64 {
        let (index, costs) = (self.index(x, y), self.costs_around(x, y));
        let [old, new] = [self.cells[index], self.cells[index] ^ edge].map(usize::from);
        let unevenness = (self.uses[new] + 1 - self.uses[old]).clamp(-6, 6);
        self.toggle(index, edge);
        i64::from(costs[new]) - i64::from(costs[old]) + unevenness
    }
}

fn weight(across: i32, down: i32) -> u32 {
    match (across.abs().max(down.abs()), across.abs() + down.abs()) {
        (0, _) => 0,
        (_, 1) => BESIDE,
        (1, _) => DIAGONAL,
        _ => NEAR,
    }
}
