//! Photoshop and Aseprite files.

mod aseprite;
mod bad_input;
mod command;
mod corpus;
mod photoshop;
pub mod sprite_file;

use psd_writer::{File, Layer};
use texfit::{Image, layers::Document};

use crate::support::{disc, noisy};

pub fn layer(name: &str, image: &Image) -> Layer {
    Layer::new(name, [image.size().width, image.size().height], image.pixels().to_vec())
}

fn picture(bytes: &[u8]) -> Image {
    Document::read(bytes).unwrap().picture(0).unwrap()
}

/// A group, a mask, a clipped layer, a hidden one, and one that reaches outside on two sides.
fn varied() -> File {
    let masked =
        Layer { mask: Some((0..=255).cycle().take(30 * 30).collect()), ..layer("shield", &disc(30)) };
    let inside = vec![
        Layer { origin: [-5, 12], ..masked },
        Layer { clipped: true, opacity: 150, ..layer("dirt", &noisy(41, 33, 2)).in_mode(b"mul ") },
    ];
    let hidden = Layer { visible: false, ..Layer::filled("notes", [41, 33], [255, 0, 255, 255]) };
    File::new([41, 33], vec![layer("背景 👽", &noisy(41, 33, 1)), Layer::group("body", inside), hidden])
}

/// The mean and the largest difference, with colours multiplied by their alpha.
fn differences(one: &Image, other: &Image) -> (f64, f64) {
    assert_eq!(one.size(), other.size());
    let values = |pixel: &[u8; 4]| {
        let [red, green, blue, alpha] = pixel.map(f64::from);
        [red, green, blue, 255.0].map(|value| value * alpha / 255.0)
    };
    let pairs = one.pixels().iter().flat_map(values).zip(other.pixels().iter().flat_map(values));
    let all: Vec<f64> = pairs.map(|(one, other)| (one - other).abs()).collect();
    (all.iter().sum::<f64>() / all.len() as f64, all.into_iter().fold(0.0, f64::max))
}
