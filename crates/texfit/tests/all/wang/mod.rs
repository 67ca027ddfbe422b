//! Wang tiles: making, laying out, drawing and fitting.

mod cells;
mod making;
mod role;
mod shaders;

use texfit::{Image, Size, wang::Set};

use crate::support::*;

/// Blotches of a few pixels with grain, lit more brightly to the right.
fn ground(side: u32, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    let knots: Vec<f32> = (0..(side + 2) * (side + 2)).map(|_| random.f32()).collect();
    Image::from_fn(Size::new(side, side), |x, y| {
        let knot = |across: u32, down: u32| knots[((y / 4 + down) * side + x / 4 + across) as usize];
        let between = |one: f32, other: f32, position: u32| one + (other - one) * (position % 4) as f32 / 4.0;
        let blotch = between(between(knot(0, 0), knot(1, 0), x), between(knot(0, 1), knot(1, 1), x), y);
        let level = (60.0 + 90.0 * blotch + 12.0 * random.f32()) * (0.8 + 0.4 * x as f32 / side as f32);
        [level as u8, (level * 0.8) as u8, (level * 0.5) as u8, 255]
    })
}

/// A set in which each pixel says where it is.
fn numbered_set(tile: u32) -> Set {
    Set::new(Image::from_fn(Size::new(4 * tile, 4 * tile), |x, y| {
        [(x * 64 / tile) as u8, (y * 64 / tile) as u8, 9, 255]
    }))
    .unwrap()
}
