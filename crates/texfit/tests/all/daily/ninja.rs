use std::{env, path::Path, process::Command};

use super::*;

/// The parts that Ninja fits.
fn ninja(project: &Project) -> Vec<String> {
    let programs = Path::new(env!("CARGO_BIN_EXE_texfit")).parent().unwrap();
    let mut ninja = Command::new("ninja");
    ninja.current_dir(project.path("")).env("TEXFIT_CACHE", project.path(".cache"));
    let output =
        ninja.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap())).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}");
    let mut parts: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once("Fitting ")?.1.to_owned())).collect();
    parts.sort();
    parts
}

#[test]
#[ignore = "needs ninja"]
fn the_documented_ninja_file_fits_only_the_folders_that_changed() {
    let page = include_str!("../../../../../docs/build-systems.md");
    let project = Project::new();
    project.write("build.ninja", page.split("```ninja\n").nth(1).unwrap().split("```").next().unwrap());
    for part in ["ui", "world"] {
        project
            .write(&format!("art/{part}/texfit.toml"), "[target.phone]\nplatform = 'mobile'\nbudget = 9000");
        project
            .add(&format!("{part}/a.png"), &noisy(64, 64, 1))
            .add(&format!("{part}/odd $1 #2/b c.png"), &disc(40));
    }
    let settles_after = |parts: &[&str]| {
        assert_eq!(ninja(&project), parts);
        assert_eq!(ninja(&project), [""; 0]);
    };
    settles_after(&["ui", "world"]);
    project.add("ui/odd $1 #2/b c.png", &noisy(40, 40, 2));
    settles_after(&["ui"]);
    project.add("world/odd $1 #2/new.png", &disc(20));
    settles_after(&["world"]);
    project.remove("art/world/a.png");
    settles_after(&["world"]);
    project.write("art/ui/texfit.toml", project.read("art/ui/texfit.toml"));
    settles_after(&["ui"]);
    assert_eq!(Build::open(project.path("build/world/phone")).manifest.assets.len(), 2);
}

#[test]
fn a_depfile_lists_the_inputs_and_never_replaces_one() {
    let project = Project::mixed();
    project.toml("[[rule]]\nfiles = 'sky.png'\nexclude = true").build("--depfile deps.d");
    let words = project.text("deps.d").replace('\\', "");
    assert_eq!(
        words.split_whitespace().collect::<Vec<_>>().join(" "),
        "out/mobile/manifest.json: art art/fx art/texfit.toml art/texfit.lock art/fx/disc.png art/rock.png \
         art: art/fx: art/texfit.toml: art/texfit.lock: art/fx/disc.png: art/rock.png:"
    );
    let rock = project.read("art/rock.png");
    project.try_build("--depfile art/rock.png").fails(2, &["is an input"]);
    assert_eq!(project.read("art/rock.png"), rock);
}

#[test]
fn depfile_never_replaces_an_output_of_the_build() {
    let project = Project::mixed();
    let assert_refused = |path: &str| {
        let arguments = format!("--force --report-dir share --depfile {path}");
        project.try_build(&arguments).fails(2, &[path, "is an output of this build"]);
    };
    assert_refused("out/mobile/manifest.json");
    assert!(!project.path("out").exists());
    // Only the first build's manifest shows that this is an output.
    assert_refused("out/mobile/rock.ktx2");
    assert!(project.read("out/mobile/rock.ktx2").starts_with(b"\xABKTX"));

    let expected = project.snapshot("out");
    for path in ["new/../out/mobile/manifest.json", "out/mobile/sky.ktx2", "share/mobile/report.html"] {
        assert_refused(path);
        assert!(project.snapshot("out") == expected, "{path}");
    }
    project.build("--depfile out/mobile/inputs.d");
    project.build("--depfile out/mobile/inputs.d");
}
