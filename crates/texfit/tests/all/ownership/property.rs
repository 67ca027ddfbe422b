//! Puts user files at every path that each command writes.

use std::{collections::BTreeMap, path::PathBuf};

use fleet::Kind;

use super::*;

/// Each command line, and options that make it write fewer files, so that it has earlier outputs to delete.
const COMMANDS: [(&str, &str); 20] = [
    ("build art -o out --target mobile --effort draft --depfile deps.d", "--no-report"),
    ("build art -o out --target desktop --effort draft --engine pixi --report-dir share", "--role sprite"),
    ("build art -o out --target mcu --no-report", ""),
    ("init art", ""),
    ("convert art -o out --container png", ""),
    ("convert art/a.png -o out/ --container ktx2", ""),
    ("pack art -o out --max-size 20 --data hash,libgdx,sparrow", "--max-size 64"),
    ("stitch blocks -o out/atlas.dds --max-pages 2 --size 20", "--size 64"),
    ("team ship.psd -o out --team red=red,white --flatten png", ""),
    ("tilemap art", ""),
    ("tilemap art/a.png -o out --emit lvgl --format 8888", ""),
    ("tilemap art/a.png -o out --emit bin --tile 4x4 --format i4 --dedupe", "--format 565"),
    ("preview art", ""),
    ("colours -o colours.h", ""),
    ("wang make ground.png -o out --tile 16", ""),
    ("recolour art/a.png --variant red=art/a.png --grow", ""),
    ("recolour art -o out --shared --mips --palette-format gpl --grow", "--reorder"),
    ("recolour art/a.png -t palette.png --reorder", ""),
    ("recolour given/a_reference.png --apply given/a_palette.png", ""),
    ("recolour given/a_palette.png --convert -t palette.hex", ""),
];

/// `stitch -o` names this file, so it may be replaced.
const NAMED_OUTPUT: &str = "out/atlas.dds";

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn create_inputs() -> Files {
    let project = Project::new();
    project.add("a.png", &pixel_art(16)).add("ui/b.png", &noisy(12, 12, 1));
    project.write("ground.png", encode_png(&noisy(64, 64, 2)));
    project.write("ship.psd", fleet::ship(Kind::Union, [48, 32], 2).write());
    project.run("convert art -o blocks --container dds --format bc1").succeeds();
    project.run("recolour art/a.png -o given/").succeeds();
    project.snapshot("")
}

fn create_project<'a>(files: impl IntoIterator<Item = (&'a PathBuf, &'a Vec<u8>)>) -> Project {
    let project = Project::new();
    for (path, bytes) in files {
        project.write(path.to_str().unwrap(), bytes);
    }
    project
}

/// Runs `command` with `overrides` in place of its own options of the same names.
fn run_with(project: &Project, command: &str, overrides: &str) -> Ran {
    let option = overrides.split(' ').next().filter(|option| !option.is_empty());
    let mut words: Vec<&str> = command.split(' ').collect();
    if let Some(index) = words.iter().position(|word| Some(*word) == option) {
        words.drain(index..index + 2);
    }
    let no_cache = if words[0] == "build" { "--no-cache" } else { "" };
    project.run(&format!("{} {overrides} {no_cache}", words.join(" ")))
}

/// Returns the files that `command` writes when nothing is in its way.
fn list_outputs(inputs: &Files, command: &str) -> Files {
    let project = create_project(inputs);
    run_with(&project, command, "").succeeds();
    let mut outputs = project.snapshot("");
    outputs.retain(|path, _| !inputs.contains_key(path) && path.to_str() != Some(NAMED_OUTPUT));
    assert!(!outputs.is_empty(), "{command}");
    outputs
}

/// Returns content that resembles an output: art without blue, as a reference has, or another packer's data.
fn create_user_content(random: &mut fastrand::Rng) -> Vec<u8> {
    match random.u8(..4) {
        0 => format!("notes of the user, {}\n", random.u64(..)).into_bytes(),
        1 => br#"{"frames":{},"meta":{"app":"another packer","image":"sheet-0.png"}}"#.to_vec(),
        2 => std::iter::repeat_with(|| random.u8(..)).take(300).collect(),
        _ => {
            let mut image = noisy(9, 7, random.u64(..));
            image.pixels_mut().iter_mut().for_each(|pixel| pixel[2] = 0);
            encode_png(&image)
        }
    }
}

/// Writes user files at `paths`, runs `command`, and checks that they are unchanged.
#[track_caller]
fn assert_files_survive(project: &Project, paths: &[&PathBuf], command: &str, overrides: &str, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let user_files: Vec<_> =
        paths.iter().map(|path| (path.to_str().unwrap(), create_user_content(&mut random))).collect();
    for (name, bytes) in &user_files {
        project.write(name, bytes);
    }
    let ran = run_with(project, command, overrides);
    assert!(ran.status <= 1, "{command} {overrides}: {}", ran.stderr);
    for (name, bytes) in user_files {
        let is_intact = fs::read(project.path(name)).is_ok_and(|content| content == bytes);
        assert!(is_intact, "`{command} {overrides}` destroyed {name}, with seed {seed}");
    }
}

#[test]
fn user_files_survive_at_every_output_path() {
    let inputs = create_inputs();
    let mut random = fastrand::Rng::with_seed(22);
    for (command, overrides) in COMMANDS {
        let outputs = list_outputs(&inputs, command);
        let paths: Vec<&PathBuf> = outputs.keys().collect();
        // A command that always fails would leave every file intact.
        run_with(&create_project(&inputs), command, overrides).succeeds();
        // One conflict stops a command, so each path is also tried alone.
        for paths in paths.chunks(1).chain([&paths[..]]) {
            assert_files_survive(&create_project(&inputs), paths, command, "", random.u64(..));
            if !overrides.is_empty() && !command.contains(overrides) {
                assert_files_survive(&create_project(&inputs), paths, command, overrides, random.u64(..));
            }
        }
    }
}

/// A build is left out: it repairs every file that its manifest lists.
#[test]
fn a_user_file_in_place_of_an_earlier_output_survives() {
    let inputs = create_inputs();
    let mut random = fastrand::Rng::with_seed(23);
    for (command, overrides) in COMMANDS.into_iter().filter(|(command, _)| !command.starts_with("build")) {
        let outputs = list_outputs(&inputs, command);
        for path in outputs.keys() {
            let project = create_project(inputs.iter().chain(&outputs));
            assert_files_survive(&project, &[path], command, "", random.u64(..));
            if !overrides.is_empty() && !command.contains(overrides) {
                assert_files_survive(&project, &[path], command, overrides, random.u64(..));
            }
        }
    }
}

#[test]
fn force_replaces_user_files_with_the_clean_outputs() {
    let inputs = create_inputs();
    for (command, _) in COMMANDS {
        let mut outputs = list_outputs(&inputs, command);
        // The user's own shared header is used in place of texfit's, and the others are written only once.
        let exempt_names = ["Bitmap.h", "texfit_draw.h", ".gitignore", "texfit-lock"];
        outputs.retain(|path, _| !exempt_names.iter().any(|name| path.to_str().unwrap().ends_with(name)));
        let project = create_project(&inputs);
        for path in outputs.keys() {
            project.write(path.to_str().unwrap(), "notes of the user");
        }
        run_with(&project, command, "").fails(1, &["error: "]);
        run_with(&project, command, "--force").succeeds();
        for (path, expected) in &outputs {
            assert!(project.read(path.to_str().unwrap()) == *expected, "{command}: {}", path.display());
        }
    }
}

#[test]
fn a_rerun_replaces_its_own_outputs_after_the_inputs_change() {
    let inputs = create_inputs();
    for (command, _) in COMMANDS {
        if ["init", "colours"].iter().any(|name| command.starts_with(name)) {
            continue;
        }
        let project = create_project(&inputs);
        run_with(&project, command, "").succeeds();
        project.add("a.png", &disc(16)).add("ui/b.png", &gradient(12, 12));
        project.write("ground.png", encode_png(&noisy(64, 64, 5)));
        project.write("ship.psd", fleet::ship(Kind::Union, [48, 32], 3).write());
        project.run("convert art -o blocks --container dds --format bc1 --pad").succeeds();
        project.run("recolour art/a.png -o given/ --reorder").succeeds();
        let before = project.snapshot("");
        run_with(&project, command, "").succeeds();
        let after = project.snapshot("");
        assert!(before.iter().any(|(path, bytes)| after.get(path) != Some(bytes)), "{command}");
    }
}
