//! Pages on Mesa, between texels and at each level.

use texfit::{Image, Size, export::shader::Target};

use super::role::rect;
use crate::{
    rigs::{shade, shader_job},
    support::{Build, Project},
};

const COLOURS: [[u8; 3]; 4] = [[250, 10, 10], [10, 250, 10], [10, 10, 250], [250, 250, 250]];

#[test]
#[ignore = "needs Mesa"]
fn no_sprite_shows_a_neighbour_or_a_fringe() {
    let project = Project::new();
    for number in 0..16 {
        // Soft discs and opaque squares, each of one colour, with another hidden under what is transparent.
        let (side, [red, green, blue]) = (17 + 3 * number, COLOURS[number as usize % 4]);
        let pixel = |x: u32, y: u32| {
            let alpha = ((side as f32 * 0.45
                - (x as f32 - side as f32 / 2.0).hypot(y as f32 - side as f32 / 2.0))
                * 200.0) as u8;
            if number % 3 == 0 {
                [red, green, blue, 255]
            } else if alpha == 0 {
                [90, 0, 90, 0]
            } else {
                [red, green, blue, alpha]
            }
        };
        project.add(&format!("{number}.png"), &Image::from_fn(Size::new(side, side), pixel));
    }
    let (mut jobs, mut expected) = (Vec::new(), Vec::new());
    for (number, (target, mips, budget)) in [
        ("mobile", false, 9000),
        ("mobile", true, 30_000),
        ("desktop", false, 12_000),
        ("desktop", true, 50_000),
        ("etc2", true, 50_000),
    ]
    .into_iter()
    .enumerate()
    {
        project.toml(&format!("[[rule]]\nfiles = '*'\nrole = 'sprite'\nmips = {mips}"));
        project.run(&format!("build art -o out{number} --target {target} --budget {budget}")).succeeds();
        let build = Build::open(project.path(&format!("out{number}/{target}")));
        for (key, asset) in &build.manifest.assets {
            let (page, texels) = (build.texture(key), rect(asset.rect));
            assert_eq!(page.levels, if mips { 3 } else { 1 });
            for level in 0..page.levels {
                // One pixel more than it has texels, so that the first and the last lie on its very edges.
                let (sides, corner) = (
                    format!("vec2({}, {})", texels.width, texels.height),
                    format!("vec2({}, {})", texels.x, texels.y),
                );
                let call = format!(
                    "textureLod(page, ({corner} + uv * ({sides} + 1.0) - 0.5) / vec2(textureSize(page, 0)), {level}.0)"
                );
                let mut job = shader_job(
                    Target::Glsl,
                    "",
                    &call,
                    &[("page", build.folder.join(&page.file))],
                    [texels.width + 1, texels.height + 1],
                );
                job["srgb"] = true.into();
                jobs.push(job);
                expected.push((
                    format!("{key} at level {level} in {}", page.format),
                    key.trim_end_matches(".png").parse::<usize>().unwrap(),
                ));
            }
        }
    }
    for (drawn, (what, number)) in shade(jobs).iter().zip(expected) {
        for pixel in drawn.pixels() {
            let stray = pixel
                .iter()
                .zip(COLOURS[number % 4])
                .map(|(value, own)| u32::from(value.abs_diff(own)) * u32::from(pixel[3]) / 255);
            assert!(stray.max().unwrap() <= 10 && (number % 3 != 0 || pixel[3] >= 250), "{what}: {pixel:?}");
        }
    }
}
