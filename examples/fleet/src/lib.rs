//! Draws ships as layered Photoshop files, with the badges and sprites that go with them.

mod emblems;
mod hull;
mod noise;
mod ship;

use std::{fs, io, path::Path};

use psd_writer::Pixel;
pub use ship::{Kind, ship};

/// The sizes of a race's ships, over and over: fighters, corvettes, frigates, parts, and a capital ship.
const SIZES: [[u32; 2]; 7] =
    [[128, 128], [256, 128], [256, 256], [128, 128], [256, 128], [32, 32], [256, 256]];

/// Writes every ship, badge and sprite into `folder`.
pub fn draw_all(folder: &Path) -> io::Result<()> {
    let path = |name: String| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map(|()| path)
    };
    let groups = [
        ("union", Kind::Union, 28),
        ("empire", Kind::Empire, 28),
        ("pirates", Kind::Pirate, 6),
        ("traders", Kind::Trader, 1),
        ("derelicts", Kind::Derelict, 3),
        ("asteroids", Kind::Asteroid, 3),
    ];
    for (first_seed, (name, kind, count)) in (0..).step_by(100).zip(groups) {
        for number in 0..count {
            let file = ship(kind, SIZES[number % SIZES.len()], first_seed + number as u64);
            fs::write(path(format!("{name}/{:02}.psd", number + 1))?, file.write())?;
        }
    }
    let save = |name: String, side: u32, pixels: Vec<Pixel>| {
        image::save_buffer(path(name)?, pixels.as_flattened(), side, side, image::ColorType::Rgba8)
            .map_err(io::Error::other)
    };
    (1..=8).try_for_each(|number| save(format!("badges/{number}.png"), 32, emblems::badge(32, number)))?;
    (1..=4).try_for_each(|number| save(format!("sprites/{number}.png"), 128, emblems::flare(128, number)))
}

/// The pixels of `size`, each drawn at its centre.
fn draw<T>([width, height]: [u32; 2], pixel: impl Fn(f32, f32) -> T) -> Vec<T> {
    (0..width * height)
        .map(|index| pixel((index % width) as f32 + 0.5, (index / width) as f32 + 0.5))
        .collect()
}

/// The coverage of a pixel that lies `depth` inside an edge.
fn inside(depth: f32) -> f32 {
    (depth + 0.5).clamp(0.0, 1.0)
}

fn paint([red, green, blue]: [f32; 3], alpha: f32) -> Pixel {
    if alpha <= 0.0 { [0; 4] } else { [red, green, blue, alpha].map(|value| (value * 255.0).round() as u8) }
}
