//! Badges and sprites.

use psd_writer::Pixel;

use crate::{draw, inside, noise::clouds, paint};

/// A dark disc with a star of two more points than its `number`.
pub fn badge(side: u32, number: u32) -> Vec<Pixel> {
    let radius = side as f32 / 2.0;
    draw([side; 2], |x, y| {
        let (distance, angle) = ((x - radius).hypot(y - radius), (x - radius).atan2(radius - y));
        let star = inside(radius * (0.5 + 0.25 * (angle * (number + 2) as f32).cos()) - distance);
        let bright = star.max(inside(distance - radius * 0.85));
        paint([0.1 + 0.9 * bright, 0.1 + 0.8 * bright, 0.15 + 0.5 * bright], inside(radius - 1.0 - distance))
    })
}

/// A ragged glow, for engines and explosions.
pub fn flare(side: u32, number: u32) -> Vec<Pixel> {
    let radius = side as f32 / 2.0;
    draw([side; 2], |x, y| {
        let heat = (1.0 - (x - radius).hypot(y - radius) / radius).max(0.0)
            * (0.4 + 1.4 * clouds(number.into(), x, y, 20.0));
        let mut colour = [3.0, 1.4, 0.6].map(|rate| (heat * rate).min(1.0));
        colour.rotate_left(number as usize % 3);
        paint(colour, (heat * 2.0).min(1.0))
    })
}
