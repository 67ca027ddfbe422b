//! Builds for engines, and for the web.

mod files;
mod on_screen;

use texfit::{Image, Size};

use crate::support::{Build, Project, disc, pixel_art};

/// Smooth enough to be worth scaling, and unlike itself when it is flipped or turned.
fn picture(width: u32, height: u32, margin: [u32; 2], blue: u8) -> Image {
    Image::from_fn(Size::new(width + margin[0] + 3, height + margin[1] + 2), |x, y| {
        let (x, y) = (x.wrapping_sub(margin[0]), y.wrapping_sub(margin[1]));
        if x >= width || y >= height {
            return [0; 4];
        }
        let depth = x.min(y).min(width - 1 - x).min(height - 1 - y);
        [(x * 250 / width) as u8, (y * 250 / height) as u8, blue, (40 + 40 * depth).min(255) as u8]
    })
}

/// One of each kind of sprite, and a background of an odd size.
fn game() -> Project {
    let project = Project::new();
    let sky = |x: u32, y: u32| {
        [(x * 200 / 333) as u8, (128.0 + 90.0 * (y as f32 / 20.0).sin()) as u8, (y * 250 / 201) as u8, 255]
    };
    let border = |x: u32, y: u32| {
        [
            if x < 6 { 250 } else { 40 },
            if y < 8 { 250 } else { 40 },
            if x >= 22 || y >= 20 { 250 } else { 40 },
            255,
        ]
    };
    project
        .add("sky@2x #1.png", &Image::from_fn(Size::new(333, 201), sky))
        .add("hero.png", &picture(70, 50, [5, 9], 200))
        .add("sprites/tall.png", &picture(30, 110, [7, 3], 20))
        .add("sprites/cloud.png", &picture(150, 90, [11, 6], 120))
        .add("sprites/soft.png", &disc(64))
        .add("sprites/dots.png", &pixel_art(20))
        .add("panel.png", &Image::from_fn(Size::new(32, 32), border));
    for frame in 0..3 {
        project.add(
            &format!("sprites/walk_{frame}.png"),
            &picture(40 + 5 * frame, 44, [frame, 5], 120 * frame as u8),
        );
    }
    project.toml(
        "[[rule]]\nfiles = ['sprites', 'hero.png', 'panel.png']\nrole = 'sprite'\nanimation = true\n\
         [[rule]]\nfiles = 'panel.png'\nnine-slice = [6, 8, 10, 12]\n\
         [[rule]]\nfiles = 'sprites/dots.png'\nrole = 'pixel-art'\nsheet = 'sheet'",
    );
    project
}

fn build(project: &Project, target: &str, engine: &str, arguments: &str) -> Build {
    project.run(&format!("build art -o public --target {target} --engine {engine} {arguments}")).succeeds();
    Build::open(project.path(&format!("public/{target}")))
}
