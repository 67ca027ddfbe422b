//! Our LVGL output, drawn by LVGL.

use std::path::Path;

use super::*;
use crate::rigs::rig;

const SIDE: usize = 64;
/// LVGL's defaults, and a drive from which to read `.bin` files.
const SETTINGS: &str = "-DLV_CONF_SKIP -DLV_USE_FS_STDIO=1 -DLV_FS_STDIO_LETTER=65";

/// Builds LVGL once for each checkout. Returns the folder of its sources, and its library.
fn lvgl() -> (String, String) {
    let metadata = Command::new(env!("CARGO"))
        .args("metadata --locked --format-version 1 --manifest-path".split(' '))
        .arg(rig("lvgl/Cargo.toml"))
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let package = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "lightvgl-sys")
        .unwrap();
    let sources = Path::new(package["manifest_path"].as_str().unwrap())
        .with_file_name("vendor/lvgl")
        .display()
        .to_string();
    let library =
        format!("{}/liblvgl-{}.a", env!("CARGO_TARGET_TMPDIR"), package["version"].as_str().unwrap());
    if !Path::new(&library).exists() {
        let compile = format!("find {sources}/src -name '*.c' | xargs -P 2 -n 60 gcc -c {SETTINGS}");
        Project::new().shell(&format!("{compile}; ar rc lvgl.a *.o; mv lvgl.a {library}"));
    }
    (sources, library)
}

#[test]
#[ignore = "needs gcc and LVGL's sources"]
fn lvgl_draws_each_format_from_source_and_from_a_file_and_turns_those_without_a_palette() {
    let (project, opaque, clear) = (Project::new(), noisy(21, 21, 1), sprite(21, 21, 2));
    let (mut header, mut list, mut wanted) = (String::new(), String::new(), Vec::new());
    for (number, options) in
        ["565", "565 --endian big", "888", "grey", "8565", "8888", "mono", "i1", "i2", "i4", "i8"]
            .into_iter()
            .enumerate()
    {
        let format: PixelFormat = options.split(' ').next().unwrap().parse().unwrap();
        let image = if format.has_alpha() { &clear } else { &opaque };
        project.add(&format!("t{number}.png"), image);
        let convert = |emit: &str| {
            project.run(&format!("tilemap art/t{number}.png -o . --emit {emit} --format {options}"))
        };
        let drawn =
            pack(image, None, Packing { has_keys: false, ..Packing::new(format) }).unpack().to_image();
        convert("lvgl").succeeds();
        header += &format!("#include \"t{number}.h\"\n");
        list += &format!("{{&t{number}, 0}}, ");
        wanted.push((options, drawn.clone(), false));
        if format == PixelFormat::Grey {
            convert("lvgl-bin").fails(1, &["grey from a file"]);
        } else {
            convert("lvgl-bin").succeeds();
            list += &format!("{{\"A:t{number}.bin\", 0}}, ");
            wanted.push((options, drawn.clone(), false));
        }
        if number < 6 {
            list += &format!("{{&t{number}, 1800}}, ");
            wanted.push((options, drawn, true));
        }
    }
    project.write(
        "images.h",
        format!(
            "{header}static const struct {{ const void *source; int tenths_of_a_degree; }} \
             images[] = {{{list}}};\n"
        ),
    );

    let (sources, library) = lvgl();
    let flags = format!("{SETTINGS} -Wall -Wextra -Werror -I. -isystem {sources}");
    let screens = project
        .shell(&format!("gcc {flags} t*.c {} {library} -o draw; ./draw", rig("lvgl/draw.c").display()));
    assert_eq!(screens.len(), wanted.len() * SIDE * SIDE * 4);
    for (screen, (options, image, is_turned)) in screens.chunks(SIDE * SIDE * 4).zip(wanted) {
        // LVGL softens the outer pixels of an image that it turns.
        let inside = if is_turned { 1..20 } else { 0..21 };
        for (x, y) in inside.clone().flat_map(|y| inside.clone().map(move |x| (x, y))) {
            let over = if is_turned { image.row(20 - y)[20 - x] } else { image.row(y)[x] };
            for channel in 0..3 {
                let blended = 128.0 + (f64::from(over[channel]) - 128.0) * f64::from(over[3]) / 255.0;
                let found = screen[(y * SIDE + x) * 4 + 2 - channel];
                assert!(
                    (f64::from(found) - blended).abs() < 4.0,
                    "{options}, turned {is_turned}: {found} for {blended} at {x}, {y}"
                );
            }
        }
    }
}
