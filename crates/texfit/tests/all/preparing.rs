//! Resizing, mips, bleeding and coverage, seen through uncompressed textures.

use texfit::{
    Image, Size,
    raster::{ColourSpace, Content, Edge, drawn_error, resize},
};

use crate::support::*;

fn levels(image: &Image, rule: &str) -> Vec<Image> {
    let project = Project::new();
    project.add("a.png", image).toml(&format!("[[rule]]\nfiles = '*'\nformat = 'rgba8'\n{rule}"));
    project.build("--role texture").levels("a.png")
}

fn checks() -> Image {
    Image::from_fn(Size::new(32, 32), |x, y| if (x + y) % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] })
}

#[test]
fn colour_is_averaged_in_linear_light_and_data_is_not() {
    let centre = |level: &Image| level.row(level.height() / 2)[level.width() / 2][0];
    assert!(levels(&checks(), "")[1..].iter().all(|level| centre(level).abs_diff(188) <= 1));
    assert!(centre(&levels(&checks(), "scale = 0.5")[0]).abs_diff(188) <= 1);
    assert!(centre(&levels(&checks(), "role = 'data'")[1]).abs_diff(128) <= 1);
}

#[test]
fn hidden_colour_reaches_no_level_and_is_replaced() {
    for rule in ["", "scale = 0.6"] {
        for level in levels(&disc(50), rule) {
            let is_red =
                |pixel: &[u8; 4]| (0..3).all(|channel| pixel[channel].abs_diff([230, 20, 20][channel]) <= 1);
            assert!(level.pixels().iter().all(is_red), "{rule} {}", level.size());
        }
    }
}

#[test]
fn a_compressed_sprite_has_no_fringe_half_a_texel_off_the_grid() {
    let mut sprite = disc(60);
    sprite
        .pixels_mut()
        .iter_mut()
        .for_each(|pixel| *pixel = if pixel[3] > 127 { [240, 230, 200, 255] } else { [0; 4] });
    let project = Project::new();
    project.add("a.png", &sprite).toml("[[rule]]\nfiles = '*'\nformat = 'astc-6x6'");
    for level in project.build("--role texture").levels("a.png") {
        for pair in level.rows().flat_map(|row| row.windows(2)).filter(|pair| pair[0][3].max(pair[1][3]) > 64)
        {
            assert!(pair[0][0].midpoint(pair[1][0]) > 230, "{pair:?}");
        }
    }
}

#[test]
fn only_a_wrapping_texture_is_filtered_across_its_edges() {
    let halves = Image::from_fn(Size::new(32, 32), |x, _| if x < 16 { [64, 0, 0, 255] } else { [255; 4] });
    let left_edge = |rule| levels(&halves, rule)[2].row(3)[0][0];
    assert_eq!(left_edge("role = 'data'"), 64);
    assert_ne!(left_edge("role = 'data'\nwrap = true"), 64);
}

#[test]
fn alpha_test_keeps_coverage_down_the_mip_chain() {
    let mut random = fastrand::Rng::with_seed(2);
    let leaves =
        Image::from_fn(Size::new(128, 128), |_, _| [30, 160, 40, if random.f32() < 0.3 { 255 } else { 0 }]);
    let coverage = |level: &Image| {
        level.pixels().iter().filter(|pixel| pixel[3] >= 128).count() as f32 / level.size().area() as f32
    };
    assert!(coverage(&levels(&leaves, "")[3]) < 0.02);
    for level in &levels(&leaves, "alpha-test = 0.5")[..5] {
        assert!((coverage(level) - 0.3).abs() < 0.05, "{} at {}", coverage(level), level.size());
    }
}

#[test]
fn normals_stay_unit_vectors_in_every_level() {
    let project = Project::new();
    project.add("wave_n.png", &ripples(64)).toml("[[rule]]\nfiles = '*'\nformat = 'rgba8'");
    for pixel in project.build("").levels("wave_n.png").iter().flat_map(Image::pixels) {
        let squared_length: f32 =
            pixel[..3].iter().map(|&value| (f32::from(value) / 127.5 - 1.0).powi(2)).sum();
        assert!((squared_length - 1.0).abs() < 0.02);
    }
}

#[test]
fn opaque_art_stays_opaque_when_scaled_and_compressed() {
    let build_of = Project::mixed();
    let build = build_of.build("--budget 1500");
    assert!(["rock.png", "sky.png"].iter().flat_map(|key| build.levels(key)).all(|level| level.is_opaque()));
}

#[test]
fn fitted_texels_draw_closer_to_the_source_than_an_ordinary_filter() {
    let source = texfit::source::read(&demo().join("materials/hull_orm.png")).unwrap();
    let picture = image::RgbaImage::from_raw(512, 512, source.pixels().as_flattened().to_vec()).unwrap();
    let ordinary = image::imageops::resize(&picture, 256, 256, image::imageops::FilterType::CatmullRom);
    let ordinary = Image::new(Size::new(256, 256), ordinary.as_chunks().0.to_vec());
    let error =
        |texels: &Image| drawn_error(&source, texels, Content::Data, ColourSpace::Linear, Edge::Clamp);
    let ratio = error(&resize(&source, ordinary.size(), Content::Data, Edge::Clamp)) / error(&ordinary);
    assert!(ratio < 0.9, "{ratio}");
}
