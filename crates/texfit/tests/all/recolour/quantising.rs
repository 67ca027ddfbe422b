//! `--max-colours`.

use std::process::Command;

use texfit::raster::{Content, Distortion, pixel_error};

use super::*;

fn psnr(source: &Image, drawn: &Image) -> f64 {
    let error = pixel_error(source.pixels(), drawn.pixels(), Content::Colour);
    Distortion { error, values: source.size().area() as u64 * 4 }.psnr().unwrap_or(f64::INFINITY)
}

fn drawn(project: &Project, palette: &str) -> Image {
    recombined(&project.image("art/s_reference.png"), &project.image(palette))
}

#[test]
fn art_within_the_limit_stays_exact() {
    let project = Project::new();
    project.add("s.png", &sprite(255)).run("recolour art --max-colours 255").succeeds();
    project.assert_draws("art/s_reference.png", "art/s_palette.png", &sprite(255));
}

#[test]
fn more_colours_look_better_and_the_reported_psnr_is_the_real_one() {
    let (art, mut last_psnr) = (noisy(90, 70, 4), 0.0);
    for most in [1, 16, 256, 1000] {
        let project = Project::new();
        let ran =
            project.add("s.png", &art).run(&format!("recolour art --max-colours {most} --json")).succeeds();
        let (found, colours) = (
            psnr(&art, &drawn(&project, "art/s_palette.png")),
            used(&project.image("art/s_palette.png")).len(),
        );
        assert!(
            colours <= most && colours >= most * 9 / 10 && found > last_psnr + 2.0,
            "{most}: {colours}, {found}"
        );
        assert!((ran.json()["files"][0]["psnr"].as_f64().unwrap() - found).abs() < 0.01);
        last_psnr = found;
    }
}

#[test]
fn a_variant_s_detail_gets_entries_too() {
    let (project, flat) = (Project::new(), repainted(&gradient(64, 64), |_, _| [9, 9, 9]));
    project.add("s.png", &flat).add("v.png", &gradient(64, 64));
    project.run("recolour art/s.png --variant v=art/v.png --max-colours 64").succeeds();
    assert_eq!(drawn(&project, "art/s_palette.png"), flat);
    assert!(psnr(&gradient(64, 64), &drawn(&project, "art/s_palette_v.png")) > 32.0);
}

#[test]
fn an_edit_of_painted_art_keeps_the_old_entries_and_adds_to_them() {
    let (project, art) = (Project::new(), noisy(64, 64, 1));
    project.add("s.png", &art).run("recolour art --max-colours 50").succeeds();
    let old = used(&project.image("art/s_palette.png"));
    let edited =
        repainted(&art, |x, [red, green, blue]| if x < 8 { [red, 0, 255] } else { [red, green, blue] });
    project.add("s.png", &edited).run("recolour art --max-colours 64").succeeds();
    assert_eq!(used(&project.image("art/s_palette.png"))[..50], old);
    assert!(psnr(&edited, &drawn(&project, "art/s_palette.png")) > 33.0);
    project.run("recolour art --max-colours 16").fails(1, &["more than --max-colours", "--reorder"]);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let project = Project::new();
    project.add("s.png", &noisy(300, 200, 2));
    project.run("recolour art --max-colours 200 -j 1 -o one").succeeds();
    project.run("recolour art --max-colours 200 -j 3 -o three").succeeds();
    assert!(project.snapshot("one") == project.snapshot("three"));
}

#[test]
#[ignore = "needs pngquant"]
fn the_demo_s_paintings_beat_pngquant() {
    for name in [
        "backgrounds/nebula.png",
        "backgrounds/valley.jpg",
        "props/planet.png",
        "materials/planks_albedo.png",
    ] {
        let (project, art) = (Project::new(), texfit::source::read(&demo().join(name)).unwrap());
        assert!(distinct_colours(&art) > 256);
        project.add("s.png", &art).run("recolour art --max-colours 256").succeeds();
        let mut pngquant = Command::new("pngquant");
        pngquant.current_dir(project.path("")).args("--nofs -o theirs.png 256 art/s.png".split(' '));
        assert!(pngquant.status().unwrap().success());
        assert!(
            psnr(&art, &drawn(&project, "art/s_palette.png")) >= psnr(&art, &project.image("theirs.png")),
            "{name}"
        );
    }
}
