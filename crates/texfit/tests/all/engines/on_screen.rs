//! Each engine follows its page of docs, and its screenshot is compared with the source art.

use std::{fs, process::Command};

use serde_json::{Value, json};
use texfit::{
    Image, Size,
    layers::{Bounds, Content, Layer, Pixels, Stack},
    raster::{self, Distortion, pixel_error},
};
use texfit_runtime::Rect;

use super::{build, game};
use crate::{
    rigs::rig,
    support::{Build, Project, noisy, ripples},
};

const PICTURES: [(&str, u32, u32); 5] = [
    ("sky@2x #1.png", 10, 270),
    ("sprites/tall.png", 100, 10),
    ("sprites/cloud.png", 160, 10),
    ("sprites/soft.png", 350, 10),
    ("sprites/dots.png", 440, 10),
];
const PANEL: Rect = Rect::at(200, 150, Size::new(120, 70));
const ANIMATION: [u32; 2] = [20, 150];

fn layout(runs: &[&[&str]]) -> Value {
    json!({
        "runs": runs,
        "pictures": PICTURES.map(|(key, x, y)| json!({ "key": key, "x": x, "y": y })),
        "animation": { "name": "sprites/walk", "frame": 1, "x": ANIMATION[0], "y": ANIMATION[1] },
        "panel": { "key": "panel.png", "x": PANEL.x, "y": PANEL.y, "width": PANEL.width, "height": PANEL.height },
    })
}

/// Each picture, with two pixels of the background around it, must be about as good as the manifest says.
#[track_caller]
fn assert_shows_the_art(project: &Project, screenshot: &str, build: &Build) {
    let shown = project.image(screenshot);
    let source = |key: &str| project.image(&format!("art/{key}"));
    let (panel, stretched) =
        (
            source("panel.png"),
            |at: u32, length: u32, middle: u32| {
                if at < middle { at } else { (at + 32).saturating_sub(length).max(middle) }
            },
        );
    let panel = Image::from_fn(PANEL.size(), |x, y| {
        panel.row(stretched(y, PANEL.height, 14) as usize)[stretched(x, PANEL.width, 14) as usize]
    });
    let others = [("hero.png", 0, 0), ("sprites/walk_1.png", ANIMATION[0], ANIMATION[1])];
    let pictures = PICTURES.into_iter().chain(others).map(|(key, x, y)| (key, source(key), x, y));
    for (key, image, x, y) in pictures.chain([("panel.png", panel, PANEL.x, PANEL.y)]) {
        let (left, top, is_scaled) = (
            x.saturating_sub(2),
            y.saturating_sub(2),
            build.texture(key).scale.is_some_and(|scale| scale < 1.0),
        );
        // A scaled side is drawn to the nearest texel, so an odd one may end a few pixels off.
        let [width, height] = [image.size().width, image.size().height]
            .map(|side| if is_scaled && image.is_opaque() { side - 3 } else { side + 4 });
        let size = Size::new(width, height);
        let layers = [
            Pixels::solid([0x33, 0x66, 0x99, 255], Bounds::of(size)),
            Pixels::new(image, (x - left) as i32, (y - top) as i32),
        ];
        let expected =
            Stack { size, layers: layers.map(|pixels| Layer::new("", Content::Pixels(pixels))).into() }
                .composite()
                .unwrap();
        let error = pixel_error(
            expected.pixels(),
            shown.cropped(Rect::at(left, top, size)).pixels(),
            raster::Content::Colour,
        );
        let psnr = Distortion { error, values: 4 * size.area() as u64 }.psnr().unwrap_or(f64::INFINITY);
        // Stretching blends the texels on both sides of a nine-slice's cuts.
        let wanted = (build.psnr(key) - 1.5).min(if key == "panel.png" {
            22.0
        } else if is_scaled {
            36.0
        } else {
            48.0
        });
        assert!(
            psnr >= wanted,
            "{key} in {screenshot} of {}: {psnr:.1} dB, not {wanted:.1}",
            build.manifest.target
        );
    }
}

fn in_chromium(engine: &str, budget: &str) -> Build {
    const ASTC: &str = "texture_astc";
    let runs: [(&[&str], &str); 8] = [
        (&[], if engine == "pixi" { "bc" } else { "astc" }),
        (&["bptc"], "astc"),
        (&["texture_etc"], if engine == "pixi" { "bc" } else { "astc" }),
        (&[ASTC], "bc"),
        (&[ASTC, "s3tc", "s3tc_srgb"], ""),
        (&[ASTC, "rgtc"], "bc"),
        (&[ASTC, "bptc"], "etc2"),
        (&[ASTC, "bptc", "s3tc", "s3tc_srgb", "rgtc", "texture_etc", "etc1"], "png"),
    ];
    let project = game();
    let built = build(&project, "web", engine, &format!("--budget {budget}"));
    project.write("scene.json", layout(&runs.map(|(hidden, _)| hidden)).to_string());
    assert!(
        Command::new("node")
            .arg(rig("web/draw.js"))
            .arg(engine)
            .arg(project.path(""))
            .status()
            .unwrap()
            .success()
    );
    for (number, (_, expected)) in runs.into_iter().enumerate() {
        let fetched: Vec<String> = serde_json::from_slice(&project.read(&format!("{number}.json"))).unwrap();
        let sky = fetched.iter().find(|path| path.contains("/sky") && !path.ends_with(".json")).unwrap();
        let variant = sky.split('/').nth(3).unwrap();
        assert!(expected.is_empty() || variant == expected, "run {number} took {variant}");
        assert_shows_the_art(&project, &format!("{number}.png"), &Build::open(built.folder.join(variant)));
    }
    built
}

fn scales_and_turns(build: &Build) -> [bool; 3] {
    let is_scaled = |key: &str| {
        build.texture(key).scale.is_some_and(|scale| scale < 1.0)
            || build.texture(key).sheet.is_none() && build.asset(key).rect[2] < 300
    };
    [is_scaled("sky@2x #1.png"), is_scaled("sprites/cloud.png"), build.asset("sprites/tall.png").rotated]
}

#[test]
#[ignore = "needs Chromium and PixiJS"]
fn pixi_draws_the_art_with_any_extensions() {
    assert_eq!(scales_and_turns(&in_chromium("pixi", "16KiB")), [true; 3]);
}

#[test]
#[ignore = "needs Chromium and Phaser"]
fn phaser_draws_the_art_with_any_extensions() {
    assert_eq!(scales_and_turns(&in_chromium("phaser", "110KiB")), [false; 3]);
}

#[test]
#[ignore = "needs Chromium and three.js"]
fn three_draws_the_art_with_any_extensions() {
    assert_eq!(scales_and_turns(&in_chromium("three", "18KiB")), [true, true, false]);
}

fn as_lua(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("{{ {} }}", items.iter().map(as_lua).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => format!(
            "{{ {} }}",
            fields
                .iter()
                .map(|(name, value)| format!("{name} = {}", as_lua(value)))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        plain => plain.to_string(),
    }
}

#[test]
#[ignore = "needs LÖVE"]
fn love_draws_the_art_on_each_platform() {
    let (project, read) = (game(), |name: &str| fs::read_to_string(rig(name)).unwrap());
    let docs = read("../docs/engines/love.md");
    let docs = docs.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    for target in ["desktop", "mobile", "etc2"] {
        let built = build(&project, target, "love", "--budget 16KiB");
        let main = format!(
            "{}local layout = {}\n{}",
            docs.replace("desktop/", &format!("{target}/")),
            as_lua(&layout(&[])),
            read("love/scene.lua")
        );
        project.write("public/main.lua", main).write("public/conf.lua", read("love/conf.lua"));
        assert!(
            Command::new("xvfb-run")
                .args(["-a", "love", "public"])
                .current_dir(project.path(""))
                .status()
                .unwrap()
                .success()
        );
        assert_shows_the_art(&project, "0.png", &built);
        fs::remove_file(project.path("0.png")).unwrap();
        assert_eq!(scales_and_turns(&built), [true; 3], "{target}");
    }
}

#[test]
#[ignore = "needs Bevy's crates and Mesa"]
fn bevy_parses_every_texture_and_wgpu_uploads_those_for_the_desktop() {
    let project = game();
    project.add("rock.png", &noisy(250, 130, 1)).add("rock_normal.png", &ripples(50));
    let builds =
        ["desktop", "mobile", "etc2"].map(|target| build(&project, target, "bevy", "--budget 70KiB"));
    let counts = |builds: &[Build]| {
        let mut cargo = Command::new("cargo");
        cargo
            .args(["run", "--quiet", "--locked", "--manifest-path"])
            .arg(rig("bevy/Cargo.toml"))
            .arg("--target-dir")
            .arg(rig("../target"));
        let output = cargo.arg("--").args(builds.iter().map(|build| &build.folder)).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout)
            .unwrap()
            .split_whitespace()
            .map(|count| count.parse().unwrap())
            .collect::<Vec<usize>>()
    };
    assert_eq!(counts(&builds[..1]), [builds[0].manifest.textures.len(); 2]);
    assert_eq!(counts(&builds)[0], builds.iter().map(|build| build.manifest.textures.len()).sum::<usize>());
}
