//! One ship, layer by layer.

use psd_writer::{File, Layer, Pixel};

use crate::{draw, hull::Hull, inside, noise::clouds, paint};

/// Who built it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Clean grey plates, with lit windows.
    Union,
    /// Bronze and angular. Its dirt is an overlay.
    Empire,
    /// Rust, with few clean plates.
    Pirate,
    /// Pale, with lit windows.
    Trader,
    /// No paint, and holes in its hull.
    Derelict,
    /// Bare rock.
    Asteroid,
}

/// A ship of `size`. Every tenth seed has two progressions.
pub fn ship(kind: Kind, size: [u32; 2], seed: u64) -> File {
    let layer = |name: &str, pixel: &dyn Fn(f32, f32) -> Pixel| Layer::new(name, size, draw(size, pixel));
    if kind == Kind::Asteroid {
        let rock = |x, y| paint([0.75, 0.68, 0.6].map(|tint| tint * clouds(seed, x, y, 24.0)), 1.0);
        return File::new(size, vec![layer("TEX rock", &rock)]);
    }
    let hull = Hull::new(size, seed, if kind == Kind::Empire { 7 } else { 4 });
    let (metal, wear) = match kind {
        Kind::Union => ([0.66, 0.68, 0.72], 0.25),
        Kind::Empire => ([0.62, 0.55, 0.44], 0.45),
        Kind::Trader => ([0.8, 0.78, 0.72], 0.3),
        _ => ([0.45, 0.4, 0.38], 0.9),
    };
    let wear = wear * (0.3 + 0.35 * (seed % 5) as f32);
    let on_hull = |x, y| inside(hull.depth(x, y) + 1.0);
    let plates = |x, y| {
        let bright = 0.85 + 0.2 * hull.plate(x, y).luck + 0.15 * wear * (clouds(seed, x * 0.3, y, 3.0) - 0.5);
        paint(metal.map(|tint| tint * bright * on_hull(x, y)), 1.0)
    };
    let mut layers = vec![layer("TEX plates", &plates)];
    if kind != Kind::Derelict {
        let chipped = |x, y| inside((clouds(seed + 1, x, y, 9.0) - 0.25 * wear) * 30.0) * on_hull(x, y);
        let band = |x, y| inside(hull.off_centre(y) - hull.half_width(x) * 0.35) * chipped(x, y);
        let chevrons = |x: f32, y| {
            let along = (x + hull.off_centre(y) * 0.6) / size[0] as f32 - 0.55;
            inside((0.03 - (along.abs() - 0.06).abs()) * size[0] as f32) * chipped(x, y)
        };
        layers.push(layer("COL1", &|x, y| paint([0.2, 0.35, 0.7], band(x, y))));
        layers.push(layer("COL2", &|x, y| paint([1.0, 0.85, 0.2], chevrons(x, y))));
        layers.push(Layer::empty("BADGE"));
    }
    let seam = |x, y, offset: f32| inside(0.5 - (hull.plate(x, y).from_seam - offset).abs()) * on_hull(x, y);
    let shade = |x, y| 1.0 - 0.55 * (hull.off_centre(y) / hull.half_width(x)).min(1.0).powi(3);
    let lettering = |x: f32, y| {
        let is_inked =
            hull.plate(x, y).luck > 0.93 && (3.0..6.0).contains(&hull.plate(x, y).from_seam) && x % 3.0 < 2.0;
        paint([0.95; 3], f32::from(is_inked) * on_hull(x, y))
    };
    let grime = |x, y| {
        (clouds(seed + 2, x * 0.5, y, 20.0) * 2.0 - 0.7).clamp(0.0, 1.0) * wear.min(1.0) * on_hull(x, y)
    };
    layers.extend([
        layer("PB seams", &|x, y| paint([0.1; 3], 0.7 * seam(x, y, 0.5))).in_mode(b"mul "),
        layer("PW edges", &|x, y| paint([1.0; 3], 0.25 * seam(x, y, 1.5))).in_mode(b"scrn"),
        layer("LAB numbers", &lettering),
        layer("DIRT shading", &|x, y| paint([shade(x, y); 3], 1.0)).in_mode(b"mul "),
        layer("DIRT grime", &|x, y| paint([0.3, 0.22, 0.15], grime(x, y))).in_mode(if kind == Kind::Empire {
            b"over"
        } else {
            b"mul "
        }),
    ]);
    if seed % 10 == 1 && matches!(kind, Kind::Union | Kind::Empire) {
        for (name, share) in [("PROG1 armour", 0.25), ("PROG2 heavy armour", 0.6)] {
            let armour = |x, y| {
                f32::from(hull.plate(x, y).luck < share)
                    * inside(hull.plate(x, y).from_seam - 2.0)
                    * on_hull(x, y)
            };
            layers.push(Layer::group(
                name,
                vec![layer("TEX armour", &|x, y| paint([0.3 * shade(x, y); 3], armour(x, y)))],
            ));
        }
    }
    let window = |x: f32, y| {
        f32::from((2.0..4.0).contains(&hull.off_centre(y)) && x % 6.0 < 3.0) * inside(hull.depth(x, y) - 6.0)
    };
    if matches!(kind, Kind::Union | Kind::Trader) {
        layers.push(layer("LAB windows", &|x, y| paint([1.0, 0.9, 0.6], window(x, y))));
        layers.push(Layer { visible: false, ..layer("LUMINANCE", &|x, y| paint([window(x, y); 3], 1.0)) });
    }
    layers.push(Layer { visible: false, ..layer("OUTLINE", &|x, y| paint([on_hull(x, y).ceil(); 3], 1.0)) });
    if kind == Kind::Derelict {
        layers.push(layer("ALPHA", &|x, y| {
            paint([inside((clouds(seed + 3, x, y, 30.0) - 0.35) * 60.0) * on_hull(x, y); 3], 1.0)
        }));
    }
    File::new(size, layers)
}
