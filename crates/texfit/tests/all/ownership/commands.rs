//! Conflicts that are particular to one command.

use std::process::Stdio;

use super::*;

#[test]
fn converting_into_the_parent_directory_keeps_the_art_there() {
    let project = Project::new();
    project.add("hero.png", &disc(9)).add("src/hero.png", &gradient(8, 8)).add("src/new.png", &disc(5));
    project.run("convert art/src -o art --container png").fails(1, &["art/hero.png", "--force"]);
    assert_eq!(project.image("art/hero.png"), disc(9));
    assert_eq!(project.image("art/new.png"), disc(5));
}

#[test]
fn a_named_output_is_replaced_and_leaves_no_record() {
    let project = Project::mixed();
    project.write("out/a.ktx2", "mine").run("convert art/rock.png -o out/a.ktx2").succeeds();
    assert_eq!(project.image("out/a.ktx2"), project.image("art/rock.png"));
    assert_eq!(project.snapshot("out").len(), 1);
}

#[test]
fn tilemap_deletes_its_own_obsolete_map_and_not_the_user_s() {
    let project = Project::new();
    project.add("level1.png", &gradient(8, 8));
    project.run("tilemap art/level1.png --emit bin --tile 4x4 --dedupe").succeeds();
    assert!(project.path("art/level1.map.bin").exists());
    project.run("tilemap art/level1.png --emit bin").succeeds();
    assert!(!project.path("art/level1.map.bin").exists());
    project.write("art/level1.map.bin", "mine").run("tilemap art/level1.png --emit bin --force").succeeds();
    assert_eq!(project.text("art/level1.map.bin"), "mine");
}

#[test]
fn pack_keeps_another_tool_s_data_that_names_the_same_page() {
    let project = Project::mixed();
    let data = r#"{"frames":{},"meta":{"app":"another packer","image":"sheet-0.png"}}"#;
    project.write("out/sheet-0.json", data).run("pack art -o out").fails(1, &["sheet-0.json", "in the way"]);
    assert_eq!(list_names(&project, "out"), ["sheet-0.json"]);

    // Without a record, the page's note lists the data file, which has been replaced since.
    project.run("pack art -o out --force").succeeds();
    fs::remove_file(project.path("out").join(RECORD)).unwrap();
    project.write("out/sheet-0.json", data).run("pack art -o out").fails(1, &["sheet-0.json"]);
    assert_eq!(project.text("out/sheet-0.json"), data);
}

#[test]
fn outputs_with_a_mark_or_a_manifest_are_recognised_without_a_record() {
    let project = Project::new();
    let commands = ["pack art -o out", "tilemap art -o out", "team ship.psd -o out --team red=red,white"];
    for seed in [1, 2, 3] {
        project.add("a.png", &noisy(8 + seed, 8, 1));
        project.write("ship.psd", fleet::ship(fleet::Kind::Union, [48, 32], seed.into()).write());
        commands.iter().for_each(|command| _ = project.run(command).succeeds());
        fs::remove_file(project.path("out").join(RECORD)).unwrap();
        if seed == 2 {
            // The sheet's data then has only its own mark.
            fs::remove_file(project.path("out/sheet-0.png")).unwrap();
        }
    }
}

#[test]
fn an_input_is_not_replaced_through_a_missing_directory() {
    let project = Project::new();
    project.add("a.png", &noisy(16, 16, 1)).write("prelude.glsl", "// mine").write("list.txt", "red #f00");
    project.run("convert art/a.png -o a.dds --format bc1").succeeds();
    let before = project.snapshot("");
    for command in [
        "recolour art/a.png -o new/../art/a.png",
        "recolour art/a.png -t new/../art/a.png",
        "convert art/a.png -o new/../art/a.png",
        "convert art/a.png -o new/../art/ --container png",
        "stitch a.dds --size 64 -o new/../a.dds",
        "wang render art/a.png -o new/../art/a.png",
        "shader wang --for glsl --prelude prelude.glsl -o new/../prelude.glsl",
        "colours list.txt -o new/../list.txt",
        "build art -o out --target mobile --depfile new/../art/a.png",
    ] {
        let ran = project.run(&format!("{command} --force"));
        assert!(ran.status != 0 && ran.stderr.contains("is an input"), "{command}: {}", ran.stderr);
        assert!(project.snapshot("") == before && !project.path("new").exists(), "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn sources_whose_numbered_names_collide_each_get_an_output() {
    let project = Project::new();
    for (side, name) in [(8, "A.png"), (12, "a.png"), (16, "a.png~2.png")] {
        project.add(name, &noisy(side, side, 1));
    }
    let build = project.build("--no-report");
    for key in ["A.png", "a.png", "a.png~2.png"] {
        assert_eq!(build.levels(key)[0].size(), project.image(&format!("art/{key}")).size());
    }
    project.run("convert art -o converted --container ktx2").succeeds();
    assert_eq!(list_names(&project, "converted").len(), 3);
    project.run("recolour art -o recoloured").succeeds();
    assert_eq!(list_names(&project, "recoloured").len(), 6);
}

#[test]
fn a_run_for_another_input_does_not_replace_an_output_of_the_same_name() {
    for command in
        ["tilemap", "tilemap --emit bin", "preview", "wang make --tile 16", "convert --container dds"]
    {
        let project = Project::new();
        project.add("ui/icon.png", &noisy(64, 64, 1)).add("map/icon.png", &noisy(64, 64, 2));
        project.run(&format!("{command} art/ui/icon.png -o out/")).succeeds();
        let before = project.snapshot("out");
        let second_command = format!("{command} art/map/icon.png -o out/");
        project.run(&second_command).fails(1, &["wrote it for", "ui", "--force"]);
        assert!(project.snapshot("out") == before, "{command}");

        // An input that has been moved or deleted gives up its outputs.
        fs::remove_file(project.path("art/ui/icon.png")).unwrap();
        project.run(&second_command).succeeds();
        // The record changes in any case, because it names the input.
        let after = project.snapshot("out");
        assert!(
            before.iter().any(|(path, bytes)| !path.ends_with(RECORD) && after[path] != *bytes),
            "{command}"
        );
    }
}

#[test]
fn concurrent_runs_into_one_directory_are_all_recorded() {
    let project = Project::new();
    let names: Vec<String> = (0..12).map(|index| format!("image{index}.png")).collect();
    for side in [8, 12] {
        let start = |name: &String| {
            project.add(name, &gradient(side, side));
            project.command(&format!("tilemap art/{name} -o out --emit bin")).stdout(Stdio::null()).spawn()
        };
        for child in names.iter().map(start).collect::<Vec<_>>() {
            assert!(child.unwrap().wait().unwrap().success());
        }
    }
    assert_eq!(project.text(&format!("out/{RECORD}")).lines().count(), 1 + names.len());
    project.run("tilemap art -o serial --emit bin").succeeds();
    assert!(project.snapshot("out") == project.snapshot("serial"));
}

#[test]
fn a_record_cannot_direct_a_deletion_outside_its_directory() {
    let project = Project::mixed();
    project.run("pack art -o out").succeeds();
    project.write("sheet-1.json", project.read("out/sheet-0.json"));
    let record = project.text(&format!("out/{RECORD}"));
    let entry = record.lines().find(|line| line.contains("sheet-0.json")).unwrap();
    project.write(&format!("out/{RECORD}"), format!("{record}{}\n", entry.replace("sheet-0", "../sheet-1")));
    project.run("pack art -o out --padding 4").succeeds();
    assert!(project.path("sheet-1.json").exists());
}

#[test]
fn an_output_stays_recognised_when_git_converts_its_line_endings() {
    let project = Project::mixed();
    project.run("pack art -o out").succeeds();
    // This output has no mark, so only the record identifies it.
    project.run("tilemap art/rock.png -o out --emit bin").succeeds();
    for name in ["out/sheet-0.json", "out/.texfit-outputs"] {
        project.write(name, project.text(name).replace('\n', "\r\n"));
    }
    project.run("tilemap art/rock.png -o out --emit bin --format 888").succeeds();
    project.run("pack art -o out --padding 4").succeeds();
}

#[test]
fn a_conflict_in_one_target_changes_no_target_and_not_the_lock() {
    let project = Project::mixed();
    let command = "build art -o out --target desktop --target mobile --effort draft";
    project.toml("").run(command).succeeds();
    project.add("new/a.png", &disc(8)).write("out/mobile/new", "a file where a directory is needed");
    let before = [project.snapshot("out"), project.snapshot("art")];
    project.run(command).fails(1, &["new", "in the way"]);
    assert!([project.snapshot("out"), project.snapshot("art")] == before);
    project.run(&format!("{command} --force")).succeeds();
    assert!(project.path("out/mobile/new/a.ktx2").exists());
}

#[test]
fn pack_names_the_file_that_two_kinds_of_data_would_share() {
    let project = Project::mixed();
    for (first, second, name) in [("libgdx", "spine", "sheet.atlas"), ("hash", "array", "sheet-0.json")] {
        let output = project.run(&format!("pack art -o sheets --data {first} --data {second}"));
        output.fails(1, &["two kinds of data", name, "only one"]);
    }
}

#[test]
fn recolour_reports_a_text_file_at_the_palette_output_as_a_conflict() {
    let project = Project::new();
    project.add("a.png", &pixel_art(16)).write("p.txt", "my notes\n");
    project.run("recolour art/a.png -p p.txt").fails(1, &["p.txt", "in the way", "--force"]);
    assert_eq!(project.text("p.txt"), "my notes\n");
    project.run("recolour art/a.png -p p.txt --force").succeeds();
    assert_ne!(project.text("p.txt"), "my notes\n");
}
