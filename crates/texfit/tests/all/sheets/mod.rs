//! Sprite sheets.

mod command;
mod data;
mod drawing;
mod packing;
mod role;

use texfit::{Image, Size};

use crate::support::Project;

/// A noisy ellipse of one hue with a soft edge, somewhere within a transparent margin.
pub fn sprite(seed: u64, longest: u32) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    let [width, height] = [(); 2].map(|()| random.u32(3..=longest) as f32);
    let ([left, top], hue) = ([(); 2].map(|()| random.u32(0..5) as f32), [(); 3].map(|()| random.u8(..200)));
    Image::from_fn(Size::new(width as u32 + 4, height as u32 + 4), |x, y| {
        let radius =
            ((x as f32 + 0.5 - left) / width * 2.0 - 1.0).hypot((y as f32 + 0.5 - top) / height * 2.0 - 1.0);
        let (alpha, grain) = (((1.0 - radius) * 1500.0) as u8, random.u8(..40));
        if alpha == 0 { [0; 4] } else { [hue[0] + grain, hue[1] + grain, hue[2] + (x % 50) as u8, alpha] }
    })
}

fn with_sprites(count: u64, longest: u32) -> Project {
    let project = Project::new();
    for seed in 0..count {
        project.add(&format!("s{seed}.png"), &sprite(seed, longest));
    }
    project
}

/// `kept` at `left`, `top` of an empty image, with no colour where it is transparent.
fn untrimmed(kept: &Image, left: u32, top: u32, size: Size) -> Image {
    let mut whole = Image::from_fn(size, |_, _| [0; 4]);
    whole.paste(kept, left as i32, top as i32);
    whole.pixels_mut().iter_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = [0; 4]);
    whole
}
