//! Bad input gets a clear error, and nothing is lost.

use image::ImageFormat;

use crate::support::*;

#[test]
fn every_unreadable_file_is_named_in_one_run_and_the_last_output_stays() {
    let project = Project::mixed();
    project.build("");
    let before = project.snapshot("out");
    let cut = |format| {
        let bytes = encoded(&noisy(64, 64, 1), format);
        bytes[..bytes.len() * 2 / 3].to_vec()
    };
    project.write("art/a.png", cut(ImageFormat::Png)).write("art/b.jpg", cut(ImageFormat::Jpeg));
    project
        .write("art/c.webp", "")
        .write("art/d.gif", "a note")
        .write("art/e.png", "version https://git-lfs.github.com");
    let causes = [
        "a.png: damaged PNG",
        "b.jpg: damaged JPEG",
        "c.webp: the file is empty",
        "d.gif: its content",
        "git lfs pull",
    ];
    let ran = project.try_build("--json").fails(1, &causes);
    assert_eq!(ran.json()["files"].as_array().unwrap().len(), 5);
    assert!(project.snapshot("out") == before);
}

#[test]
fn no_target_changes_if_one_cannot_meet_its_budget() {
    let project = Project::mixed();
    let targets = |first: u32, second: u32| {
        format!(
            "[target.a]\nplatform = 'mobile'\nbudget = {first}\n[target.b]\nplatform = 'mobile'\nbudget = {second}"
        )
    };
    project.toml(&targets(3000, 5000)).run("build art -o out").succeeds();
    let before = project.snapshot("out");
    project.toml(&targets(4000, 20)).run("build art -o out").fails(3, &["b: a budget of 20 B", "smallest"]);
    assert!(project.snapshot("out") == before);
}

#[test]
fn what_might_be_a_mistake_is_not_passed_over_in_silence() {
    let project = Project::mixed();
    assert!(
        project.write("art/hero.tif", "II*").try_build("").succeeds().stderr.contains("passed over hero.tif")
    );
    project.write("art/texfit.toml.txt", "").try_build("").fails(1, &["rename", "texfit.toml.txt"]);
    project.toml("[[rule]]\nfiles = '**'\nexclude = true").try_build("").fails(1, &["exclude all"]);
    project
        .toml("")
        .write("out/mobile/manifest.json", "<<<<")
        .try_build("")
        .fails(1, &["not a texfit manifest"]);
}

#[test]
fn wrong_usage_exits_2() {
    let project = Project::mixed();
    project.run("build art").fails(2, &["--target", "mobile"]);
    project.run("build art --target moblie").fails(2, &["did you mean `mobile`"]);
    project.try_build("--budget 24M").fails(2, &["MiB"]);
    project.try_build("-j 0").fails(2, &["'0' for '--jobs"]);
}

#[test]
fn a_missing_or_empty_folder_is_an_error() {
    let project = Project::new();
    project.try_build("").fails(1, &["cannot open the folder art"]);
    project.write("art/notes.txt", "").write("art/.hidden.png", "").try_build("").fails(1, &["no art"]);
}
