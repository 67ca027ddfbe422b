//! Value noise.

/// A number from 0 to 1 for each cell of a grid.
pub fn hash(seed: u64, column: i32, row: i32) -> f32 {
    fastrand::Rng::with_seed(seed << 40 ^ (column as u64) << 20 ^ row as u64).f32()
}

/// Clouds from 0 to 1, whose largest features are about `scale` pixels.
pub fn clouds(seed: u64, x: f32, y: f32, scale: f32) -> f32 {
    let octave = |number: u32| {
        let [x, y] = [x, y].map(|position| position * (1 << number) as f32 / scale);
        let ease = |position: f32| position.fract().powi(2) * (3.0 - 2.0 * position.fract());
        let corner = |right, down| hash(seed * 8 + u64::from(number), x as i32 + right, y as i32 + down);
        let row = |down| corner(0, down) + (corner(1, down) - corner(0, down)) * ease(x);
        (row(0) + (row(1) - row(0)) * ease(y)) / (2 << number) as f32
    };
    (0..4).map(octave).sum::<f32>() * 16.0 / 15.0
}
