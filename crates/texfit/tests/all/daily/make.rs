#![cfg(unix)]

use std::{process::Command, time::Duration};

use super::*;

fn set_modified(project: &Project, name: &str, time: SystemTime) {
    fs::File::open(project.path(name)).unwrap().set_modified(time).unwrap();
}

/// Whether `tool` would rebuild `output`, first when it is up to date and then after each of `inputs` changes.
/// It also asserts that deleting the last input causes a rebuild, and no error.
fn query_staleness(tool: &str, output: &str, inputs: &[&str]) -> Vec<bool> {
    let project = Project::new();
    for input in inputs {
        fs::create_dir_all(project.path(input)).unwrap();
    }
    let paths: Vec<PathBuf> = inputs.iter().map(PathBuf::from).collect();
    project.write("out.d", texfit::export::depfile([&PathBuf::from(output)], &paths).unwrap());
    project.write("Makefile", "include out.d\nout/%:\n\ttrue\n");
    project
        .write("build.ninja", "rule r\n command = true\n generator = 1\n depfile = out.d\nbuild out/a: r\n");
    project.write(output, "");
    let now = SystemTime::now();
    set_modified(&project, output, now - Duration::from_millis(20));

    let is_stale = |changed_input: Option<&str>| {
        for &input in inputs.iter().filter(|input| project.path(input).exists()) {
            let age_ms = if Some(input) == changed_input { 10 } else { 30 };
            set_modified(&project, input, now - Duration::from_millis(age_ms));
        }
        let arguments = if tool == "make" { ["-r", "-q"] } else { ["-n", "-v"] };
        // On the command line, a goal with `=` would be an assignment. It is the default goal anyway.
        let goal = Some(output).filter(|output| !output.contains('='));
        let ran = Ran::of(Command::new(tool).args(arguments).args(goal).current_dir(project.path("")));
        assert_eq!(ran.stderr, "", "{}", project.text("out.d"));
        ran.status == 1 || ran.stdout.contains("true")
    };
    let staleness = [None].into_iter().chain(inputs.iter().copied().map(Some)).map(is_stale).collect();

    let last_input = inputs.last().unwrap();
    if tool == "ninja" || !last_input.contains(['%', '=', '|']) {
        fs::remove_dir(project.path(last_input)).unwrap();
        assert!(is_stale(None), "after deleting {last_input}");
    }
    staleness
}

fn list_special_characters() -> impl Iterator<Item = char> {
    (' '..='~').filter(|character| !character.is_ascii_alphanumeric() && *character != '/')
}

#[test]
#[ignore = "needs GNU make"]
fn make_tracks_a_path_with_any_special_character() {
    for character in list_special_characters() {
        let output = format!("out/a{character}b");
        assert_eq!(query_staleness("make", &output, &["art"]), [false, true], "{output}");
        for other in list_special_characters() {
            let input = format!("art/a{character}{other}b{character}");
            assert_eq!(
                query_staleness("make", "out/a", &["art/aXb", &input]),
                [false, true, true],
                "{input}"
            );
        }
    }
    assert_eq!(query_staleness("make", "out/a", &["art=1"]), [false, true]);
    for input in ["art/icon[1]", "art/copy (2)", "art/a;b=c"] {
        assert_eq!(query_staleness("make", "out/a", &["art/icon1", input]), [false, true, true], "{input}");
    }
}

#[test]
#[ignore = "needs ninja"]
fn ninja_never_misses_a_change_to_a_path_with_a_special_character() {
    for character in list_special_characters() {
        let input = format!("art/a{character}b{character}");
        let staleness = query_staleness("ninja", "out/a", &["art/aXb", &input]);
        assert_eq!(staleness[1..], [true, true], "{input}");
        // Its depfile syntax cannot express these, or only in some versions.
        assert!(!staleness[0] || ";|*?<>^`\"'&".contains(character), "{input}");
    }
    assert_eq!(query_staleness("ninja", "out/a", &["art/icon[1]", "art/icon2"]), [false, true, true]);
}

#[test]
#[ignore = "needs GNU make"]
fn make_rebuilds_after_an_asset_is_deleted() {
    let project = Project::mixed();
    let recipe = "\"$$TEXFIT\" build art -o out --target mobile --depfile out.d";
    project.write("Makefile", format!("out/mobile/manifest.json:\n\t{recipe}\n-include out.d\n"));
    let count_built_assets = || {
        let mut make = Command::new("make");
        make.env("TEXFIT", env!("CARGO_BIN_EXE_texfit")).env("TEXFIT_CACHE", project.path(".cache"));
        Ran::of(make.current_dir(project.path(""))).succeeds();
        Build::open(project.path("out/mobile")).manifest.assets.len()
    };
    assert_eq!(count_built_assets(), 3);
    project.remove("art/rock.png").remove("art/fx");
    assert_eq!(count_built_assets(), 1);
}
