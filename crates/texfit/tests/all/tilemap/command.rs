//! `texfit tilemap`, `preview` and `colours`.

use super::*;

fn names(project: &Project, folder: &str) -> Vec<String> {
    project.snapshot(folder).keys().map(|path| path.display().to_string()).collect()
}

#[test]
fn with_no_argument_it_converts_the_current_folder_by_the_names_of_its_files() {
    let (project, image) = (Project::new(), sprite(4, 2, 1));
    for name in ["GUI icons.v2.t-2x1.p-ARGB8888.PNG", "plain.png", "preview.plain.png", "docs/other.png"] {
        project.write(name, encoded(&image, image::ImageFormat::Png));
    }
    project.run("tilemap").succeeds();
    let written: Vec<String> = names(&project, "").into_iter().filter(|name| name.ends_with(".h")).collect();
    assert_eq!(written, ["Bitmap.h", "gui_icons.h", "plain.h", "texfit_draw.h"]);
    let argb: Vec<u8> =
        image.pixels().iter().flat_map(|&[red, green, blue, alpha]| [alpha, red, green, blue]).collect();
    assert_eq!(project.array("gui_icons.h"), argb);
    for field in [
        "mac::PF_8888",
        "/* transparentColor */ 0x0,",
        "/* dataSize */ 32,",
        "/* tileCount */ 4,",
        "/* tileStride */ 8,",
    ] {
        assert!(project.text("gui_icons.h").contains(field), "{field}");
    }
    assert!(project.text("plain.h").contains("/* transparentColor */ 0xf81f,"));
}

#[test]
fn a_flag_does_what_the_name_does_and_overrides_it() {
    let project = Project::new();
    project.add("a.t-2x2.p-888.a-00ff00.png", &sprite(4, 4, 1)).add("b/a.p-565.png", &sprite(4, 4, 1));
    project.run("tilemap art/a.t-2x2.p-888.a-00ff00.png -o one").succeeds();
    assert!(
        project
            .run("tilemap art/b -o two --tile 2x2 --format 888 --key 00FF00")
            .succeeds()
            .stderr
            .contains("overrides 565")
    );
    // The records name different inputs.
    let mut snapshots = ["one", "two"].map(|directory| project.snapshot(directory));
    for snapshot in &mut snapshots {
        snapshot.remove(std::path::Path::new(".texfit-outputs")).unwrap();
    }
    assert!(snapshots[0] == snapshots[1]);
}

#[test]
fn a_key_that_is_named_for_an_opaque_image_is_its_transparent_colour() {
    let (project, painted) =
        (Project::new(), Image::new(Size::new(2, 1), vec![[255, 0, 255, 255], [0, 0, 0, 255]]));
    let ran = project
        .add("keyed.a-F81F.png", &painted)
        .add("plain.png", &painted)
        .run("tilemap art --emit bin")
        .succeeds();
    assert_eq!(
        (project.read("art/keyed.bin"), project.read("art/plain.bin")),
        (vec![0xF8, 0x1F, 0, 0], vec![0xF8, 0x3F, 0, 0])
    );
    assert!(
        ran.stderr.contains("plain.png") && ran.stderr.contains("--key") && !ran.stderr.contains("keyed")
    );
}

#[test]
fn bare_bytes_have_the_palette_and_the_map_beside_them() {
    let project = Project::new();
    project
        .add("a.png", &flipped_tiles(1))
        .run("tilemap art -o out --emit bin --format i2 --tile 13x5 --dedupe")
        .succeeds();
    assert_eq!(
        ["a.bin", "a.palette.bin", "a.map.bin"].map(|name| project.read(&format!("out/{name}")).len()),
        [2 * 5 * 4, 16, 6]
    );
    project.run("tilemap art -o out --emit bin").succeeds();
    assert_eq!(names(&project, "out"), [".texfit-outputs", "a.bin"]);
}

#[test]
fn every_name_becomes_an_identifier_and_two_that_collide_are_an_error() {
    let project = Project::new();
    for name in ["8-ball", "class", "Héro", "剣", "--", "Bitmap", "floor", "box"] {
        project.add(&format!("{name}.png"), &sprite(1, 1, 1));
    }
    project.run("tilemap art -o c --emit c").succeeds();
    assert_eq!(
        names(&project, "c").join(" "),
        ".texfit-outputs box.h hero.h img_.h img_8_ball.h img_bitmap.h img_class.h img_floor.h \
         texfit_draw.h u5263.h"
    );
    project.run("tilemap art/box.png -o rust --emit rust").succeeds();
    assert_eq!(names(&project, "rust"), [".texfit-outputs", "img_box.rs"]);

    project.add("BOX.t-1x1.png", &sprite(1, 1, 2)).add("hero data.png", &sprite(1, 1, 2));
    project.run("tilemap art -o again").fails(1, &["`box`", "BOX.t-1x1.png", "`hero_data`"]);
    assert!(!project.path("again/box.h").exists() && project.path("again/img_class.h").exists());
}

#[test]
fn source_that_a_person_wrote_is_never_replaced() {
    let project = Project::new();
    project.add("a.png", &sprite(2, 2, 1)).write("art/Bitmap.h", "// mine").write("art/a.h", "// mine too");
    project.run("tilemap art").fails(1, &["a.h is in the way"]);
    let from_the_script = "#ifndef _TILEMAP_a_H_\n#define _TILEMAP_a_H_ 1\n\n__attribute__((aligned(4))) static const uint8_t a_data[]";
    project.write("art/a.h", from_the_script).run("tilemap art").succeeds();
    assert_eq!((project.text("art/Bitmap.h").as_str(), project.array("art/a.h").len()), ("// mine", 8));

    let ours = project.text("art/texfit_draw.h");
    project.write("art/texfit_draw.h", ours.replace('\n', "\r\n")).run("tilemap art").succeeds();
    assert_eq!(project.text("art/texfit_draw.h"), ours);
    project.write("art/texfit_draw.h", format!("{ours}int mine;")).run("tilemap art").succeeds();
    assert!(project.text("art/texfit_draw.h").ends_with("mine;"));
}

#[test]
fn bad_input_is_named_with_a_way_out() {
    let project = Project::new();
    project
        .add("a.png", &sprite(100, 70, 1))
        .add("b.p-555.png", &sprite(1, 1, 1))
        .add("c.t-axb.png", &sprite(1, 1, 1));
    let before = project.add("wide.png", &gradient(128, 128)).snapshot("");
    for (arguments, status, words) in [
        ("art/b.p-555.png", 1, &["`p-555`", "565, 4444"][..]),
        ("art/c.t-axb.png", 1, &["`t-axb`"]),
        ("art/a.png --format 555", 2, &["565, 4444"]),
        ("art/a.png --tile 16x16", 1, &["100x70", "96x64 or 112x80", "10x14 or 20x35"]),
        ("art/a.png --tile 200x200", 1, &["200x200 would be"]),
        ("art/a.png --margin 4000000000", 1, &["margin"]),
        ("art/a.png --margin 40", 1, &["margin"]),
        ("art/wide.png --progmem", 1, &["32768", "AVR"]),
        ("art/a.png --format mono --key 7", 1, &["key 7"]),
        ("art/a.png --emit lvgl --format 565", 1, &["transparent", "8565"]),
        ("art/a.png --emit lvgl --format 4444", 1, &["LVGL"]),
        ("art/a.png --emit lvgl --bgr", 2, &["BGR"]),
        ("art/a.png --round down --dither ordered", 2, &["--dither"]),
        ("", 1, &["no image"]),
    ] {
        project.run(&format!("tilemap {arguments}")).fails(status, words);
        assert!(project.snapshot("") == before, "{arguments}");
    }
}

#[test]
fn a_preview_has_the_source_and_three_formats() {
    let project = Project::new();
    project.add("My Icon.t-1x1.png", &Image::new(Size::new(1, 1), vec![[0x12, 0x34, 0x56, 0x9A]]));
    project.run("preview art --round down").succeeds();
    let wanted = [
        [0x12, 0x34, 0x56, 0x9A],
        [0x10, 0x34, 0x52, 0x9A],
        [0x11, 0x33, 0x55, 0x99],
        [0x10, 0x34, 0x55, 0x9A],
    ];
    assert_eq!(project.image("art/preview.My Icon.png"), Image::new(Size::new(2, 2), wanted.to_vec()));

    let formats = project.run("preview art --all --json").succeeds().json()["files"][0]["formats"].clone();
    assert_eq!(
        (formats.as_array().unwrap().len(), &formats[1]["bytes"], formats[5].get("psnr")),
        (12, &2.into(), Some(&serde_json::Value::Null))
    );
    assert!(formats[1]["psnr"].is_f64(), "{formats}");
    assert_eq!(names(&project, "art"), [".texfit-outputs", "My Icon.t-1x1.png", "preview.My Icon.png"]);
}

#[test]
fn colours_are_the_web_s_or_the_user_s() {
    let project = Project::new();
    let web = project.run("colours --round down").succeeds().stdout;
    assert!(web.matches("constexpr").count() == 141 && web.contains("uint16_t RGB565_Salmon = 0xfc0e;"));
    assert!(web.contains("RGB565_Transparent = 0xf81f;") && web.contains("RGB565_Magenta = 0xf81f;"));

    project.write(
        "list.txt",
        "\u{feff}# remark\r\nsky blue = #123456\r\nglass: 18, 52, 86, 154\r\n#fff bad\r\n",
    );
    let rust = project.run("colors list.txt --format 8888 --emit rust").succeeds().stdout;
    for line in [
        "ARGB8888_SKY_BLUE: u32 = 0xff123456;",
        "ARGB8888_GLASS: u32 = 0x9a123456;",
        "ARGB8888_BAD: u32 = 0xffffffff;",
    ] {
        assert!(rust.contains(line), "{rust}");
    }
    project
        .write("p.gpl", "GIMP Palette\nName: p\n#\n255 0 0\tface\n")
        .run("colours p.gpl --emit c --endian little -o c.h")
        .succeeds();
    assert!(project.text("c.h").contains("#define RGB565_Face 0x00f8u"));
    project.run("colours -o p.gpl").fails(1, &["in the way"]);
    project.write("bad.txt", "a #111\nA #222\n").run("colours bad.txt").fails(1, &["line 2", "second"]);
    project.write(
        "css.txt",
        "name,hex\na #87ceeb ; bad\nb: rgba(135, 206, 235, 1) // sky\nc 0xFF87CEEB\n87ceeb d 500\n",
    );
    assert_eq!(
        project.run("colours css.txt --format 8888").succeeds().stdout.matches("0xff87ceeb").count(),
        4
    );
    project.write("p.gpl", "GIMP Palette\nChannels: RGBA\n#Name: x\n0 0 0 0 Untitled\n9 9 9 255 Untitled\n");
    assert!(project.run("colours p.gpl").succeeds().stdout.contains("RGB565_Colour0 = 0xf81f;"));
    project.write("bad.txt", "Grey 100 245 245 245\n").run("colours bad.txt").fails(1, &["line 1"]);
    project.write("bad.txt", "sky\n").run("colours bad.txt").fails(1, &["bad.txt", "line 1"]);
}
