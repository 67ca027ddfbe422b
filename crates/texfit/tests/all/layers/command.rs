use psd_writer::{File, Layer};
use serde_json::json;

use super::{picture, sprite_file::*, varied};
use crate::support::{Project, noisy};

fn project() -> Project {
    let project = Project::new();
    project.write("art/ship.PSD", varied().write()).write("art/hero.ase", walk());
    project
}

#[test]
fn every_command_takes_working_files() {
    let project = project();
    project.write("art/swatches.ase", "ASEF\0\x01\0\0\0\0\0\0");
    let build = project.build("");
    assert_eq!(build.manifest.assets.keys().collect::<Vec<_>>(), ["hero.ase", "ship.PSD"]);
    assert_eq!(build.levels("hero.ase")[0].pixels(), [RED; 2]);
    for command in [
        "recolour art/hero.ase -o swapped",
        "tilemap art/ship.PSD -o source",
        "preview art/ship.PSD -o shown",
    ] {
        project.run(command).succeeds();
    }
    project.try_build("").fails(0, &["first frame", "hero.ase"]);
    project.run("recolour --convert art/hero.ase -t hero.hex").succeeds();
    assert_eq!(String::from_utf8(project.read("hero.hex")).unwrap().lines().count(), 2);
    for threads in [1, 3] {
        project.run(&format!("convert art/ship.PSD -o ship{threads}.png -j {threads}")).succeeds();
        assert_eq!(project.image(&format!("ship{threads}.png")), picture(&varied().write()));
    }
}

#[test]
fn convert_takes_layers_by_name_or_by_path() {
    let project = project();
    let convert = |layers: &str| {
        project.run(&format!("convert art/ship.PSD -o part.png {layers}")).succeeds();
        project.image("part.png")
    };
    assert_eq!(convert("--layer notes").pixels(), [[255, 0, 255, 255]; 41 * 33]);
    let [red, green, blue, _] = noisy(41, 33, 2).pixels()[0];
    assert_eq!(convert("--layer body/dirt").pixels()[0], [red, green, blue, 150]);
    assert_eq!(convert("--layer shield --layer dirt"), convert("--layer body"));
    project.run("convert art/ship.PSD -o part.png --layer wing").fails(1, &["ship.PSD", "no layer \"wing\""]);
    project.run("convert part.png -o flat.png --layer body").fails(1, &["part.png", "no layers"]);
}

#[test]
fn convert_takes_a_frame_and_says_when_it_leaves_some_out() {
    let project = project();
    let mut gif = Vec::new();
    let frames =
        [RED, BLUE, RED].map(|colour| image::Frame::new(image::RgbaImage::from_pixel(2, 1, colour.into())));
    image::codecs::gif::GifEncoder::new(&mut gif).encode_frames(frames).unwrap();
    project.write("art/hero.gif", gif);
    for file in ["art/hero.ase", "art/hero.gif"] {
        assert_eq!(project.run(&format!("convert {file} -o one.png --frame 1")).succeeds().stderr, "");
        assert_eq!(project.image("one.png").pixels(), [BLUE; 2]);
        project.run(&format!("convert {file} -o one.png")).fails(0, &["first frame", "--frame"]);
        project.run(&format!("convert {file} -o one.png --frame 3")).fails(1, &[file, "its last is 2"]);
    }
}

#[test]
fn info_shows_the_layer_tree_and_an_animations_parts() {
    let project = project();
    let text = project.run("info art/ship.PSD").succeeds().stdout;
    let tree: Vec<&str> =
        text.lines().skip_while(|line| !line.contains("Layers")).map(|line| &line[18..]).collect();
    let expected = [
        "\"notes\"  41x33 at 0,0, hidden",
        "\"body\"  group, pass-through",
        "  \"dirt\"  41x33 at 0,0, multiply, opacity 59%, clipped",
        "  \"shield\"  30x30 at -5,12, masked",
        "\"背景 👽\"  41x33 at 0,0",
    ];
    assert_eq!(tree, expected);

    let hero = &project.run("info art/hero.ase --json").succeeds().json()["files"][0];
    assert_eq!(hero["layer_tree"][0]["layers"][0]["name"], "legs");
    assert_eq!(hero["durations"], json!([100, 101, 102]));
    assert_eq!(
        hero["tags"][1],
        json!({ "name": "turn", "from": 1, "to": 2, "direction": "ping-pong-reverse", "repeats": null })
    );
    assert_eq!(
        hero["slices"],
        json!([{ "name": "box", "rect": [0, 0, 2, 1], "centre": [1, 0, 1, 1], "pivot": [1, 1] }])
    );
    assert_eq!(hero["palette"], json!(["#ff0000ff", "#0000ffff"]));
}

#[test]
fn a_file_that_cannot_be_drawn_is_named_with_its_layer() {
    let project = Project::new();
    project.write(
        "art/sky.psd",
        File::new([4, 4], vec![Layer::empty("Curves\x1b 1").with_block(b"curv", [])]).write(),
    );
    project.try_build("").fails(1, &["sky.psd", "\"Curves\\u{1b} 1\"", "rasterise"]);
    assert!(project.run("info art/sky.psd").succeeds().stdout.contains("rasterise"));
}
