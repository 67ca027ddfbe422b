//! The other kinds of sheet data.

use std::process::Command;

use serde_json::{Value, json};
use texfit::{Image, Size};

use super::{
    command::{data, frames},
    with_sprites,
};
use crate::{
    rigs::rig,
    support::{Project, disc, noisy},
};

#[test]
fn the_array_form_lists_the_frames_of_the_hash_form() {
    let project = with_sprites(9, 20);
    project.run("pack art -o out").succeeds();
    let named = |(name, mut frame): (String, super::command::Frame)| {
        frame.data["filename"] = name.into();
        frame.data
    };
    let expected: Value = frames(&project).into_iter().map(named).collect();
    project.run("pack art -o out --data array").succeeds();
    assert_eq!(data(&project, "sheet-0")["frames"], expected);
    project.run("pack art -o out --data array,hash").fails(1, &["sheet-0.json"]);
}

#[test]
fn a_template_is_filled_in_for_each_page_and_names_stay_text() {
    let project = Project::new();
    project.add("a<b>&.png", &noisy(5, 3, 1));
    project.write(
        "page.xml.jinja",
        "\u{feff}{% for frame in frames %}{{ image }} {{ frame.name }} {{ frame.width }}{% endfor %}",
    );
    project.run("pack art -o out --template page.xml.jinja").succeeds();
    assert_eq!(project.read("out/sheet-0.xml"), b"sheet-0.png a&lt;b&gt;&amp;.png 5");
    project
        .write("bad.lua", "{{ frames[0].wdith }}")
        .run("pack art -o out --template bad.lua")
        .fails(1, &["template", "undefined"]);
    project.add("a:b.png", &disc(5)).run("pack art -o out --data libgdx").fails(1, &["a:b.png", "rename"]);
}

#[test]
fn an_atlas_numbers_the_frames_of_an_animation_and_splits_a_nine_slice() {
    let project = Project::new();
    let dot = |red| Image::from_fn(Size::new(8, 8), |_, _| [red, 0, 0, 255]);
    project
        .add("run_1.png", &dot(1))
        .add("run_2.png", &dot(2))
        .toml("[[rule]]\nfiles = 'run_2.png'\nnine-slice = [1, 2, 3, 4]");
    let atlas = |kind| {
        project.run(&format!("pack art -o out --animations --premultiply --data {kind}")).succeeds();
        let text = String::from_utf8(project.read("out/sheet.atlas")).unwrap();
        text.lines()
            .skip(5)
            .filter(|line| !line.contains("bounds"))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join("|")
    };
    assert_eq!(atlas("libgdx"), "pma: true|run|index: 0|run|split: 1, 3, 2, 4|index: 1");
    assert_eq!(atlas("spine"), "pma: true|run_1|run_2|split: 1, 3, 2, 4");
}

#[test]
#[ignore = "needs Python"]
fn sprites_come_back_from_an_atlas_and_from_sparrows_xml() {
    let project = with_sprites(40, 30);
    project.add("a&b \"é\".png", &super::sprite(99, 9));
    for (kind, extension) in [("libgdx", ".png"), ("spine", ".png"), ("sparrow", "")] {
        project.run(&format!("pack art -o {kind} --max-size 90 --data {kind}")).succeeds();
        let output = Command::new("python3").arg(rig("sheets.py")).arg(project.path(kind)).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let sprites: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(sprites["pixels"].as_object().unwrap().len(), 41);
        assert!(sprites["rotated"].as_u64().unwrap() > 0);
        for (name, pixels) in sprites["pixels"].as_object().unwrap() {
            assert_eq!(
                *pixels,
                json!(project.image(&format!("art/{name}{extension}")).pixels()),
                "{kind} {name}"
            );
        }
    }
}
