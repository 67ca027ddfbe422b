//! A scan skips the files that a manifest lists, and no others.

use std::fs;

use serde_json::json;
use texfit::source::{self, Builds};

use crate::support::*;

fn scan_keys(project: &Project, directory: &str) -> Vec<String> {
    let scan = source::scan(&project.path(directory), Builds::Skip).unwrap();
    scan.files.iter().map(|file| file.key.as_str().to_owned()).collect()
}

fn write_manifest(project: &Project, directory: &str, files: &[&str]) {
    let manifest =
        json!({ "version": 1, "target": "a", "bytes": 0, "textures": [], "assets": {}, "files": files });
    project.write(&format!("{directory}/manifest.json"), manifest.to_string());
}

#[test]
fn art_beside_the_output_of_team_stays_in_the_build() {
    let project = Project::mixed();
    project.add("fx/deep/spark.png", &disc(8));
    project.run("team art/rock.png -o art/fx --team red=red,white").succeeds();
    let keys: Vec<String> = project.build("").manifest.assets.into_keys().collect();
    assert_eq!(keys, ["fx/deep/spark.png", "fx/disc.png", "rock.png", "sky.png"]);
}

#[test]
fn manifest_hides_nothing_outside_its_directory() {
    let project = Project::mixed();
    project.add("fx/deep/listed.png", &disc(8));
    let absolute = project.path("art/sky.png");
    write_manifest(
        &project,
        "art/fx",
        &["../rock.png", absolute.to_str().unwrap(), "", "deep", "deep/listed.png"],
    );
    assert_eq!(scan_keys(&project, "art"), ["fx/disc.png", "rock.png", "sky.png"]);
}

#[test]
fn directory_that_is_named_as_input_is_read_whole() {
    let project = Project::mixed();
    write_manifest(&project, "art/fx", &["disc.png"]);
    assert_eq!(scan_keys(&project, "art/fx"), ["disc.png"]);
}

#[test]
fn textures_of_an_estimated_manifest_are_art() {
    let project = Project::mixed();
    let mut manifest = project.build("").manifest;
    manifest.estimated = true;
    manifest.files.clear();
    manifest.textures[0].file = "disc.png".to_owned();
    project.write("art/fx/manifest.json", manifest.to_json());
    assert_eq!(scan_keys(&project, "art"), ["fx/disc.png", "rock.png", "sky.png"]);
}

#[test]
fn output_inside_the_art_directory_is_not_an_input() {
    let project = Project::mixed();
    project.run("build art -o art/built --target web --target desktop").succeeds();
    project.run("build art -o art/built --target mobile --depfile out.d").succeeds();
    assert!(!project.text("out.d").split_once(':').unwrap().1.contains("built"), "{}", project.text("out.d"));

    // The user's file counts, but its directory changes with every build.
    fs::copy(project.path("art/sky.png"), project.path("art/built/mobile/own.png")).unwrap();
    project.run("build art -o art/built --target mobile --depfile out.d").succeeds();
    let depfile = project.text("out.d");
    let inputs: Vec<&str> =
        depfile.split_whitespace().skip(1).filter(|word| word.contains("built")).collect();
    assert_eq!(inputs, ["art/built/mobile/own.png", "art/built/mobile/own.png:"]);
}
