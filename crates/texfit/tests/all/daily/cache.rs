use std::process::Stdio;

use super::*;

fn cache_space(project: &Project) -> u64 {
    files_under(&project.path(".cache")).iter().map(|path| path.metadata().unwrap().len()).sum()
}

/// Edits `edited` on a warm cache, and then builds the same from nothing but the lock.
fn assert_warm_equals_cold(project: &Project, edited: &str, arguments: &str) {
    let build =
        |more: &str| project.run(&format!("build art -o out --effort draft {arguments} {more}")).succeeds();
    build("");
    project.add(edited, &noisy(70, 50, 99));
    let lock = project.lock();
    build("");
    let warm = (project.snapshot("out"), project.lock());
    project.remove("out").write("art/texfit.lock", lock);
    build("--no-cache -j 1");
    assert!(warm == (project.snapshot("out"), project.lock()), "{arguments}");
}

#[test]
fn warm_and_cold_builds_give_the_same_bytes() {
    assert_warm_equals_cold(&every_role(), "rock.png", "--target mobile");
    assert_warm_equals_cold(&every_role(), "ui/a.png", "--target desktop --budget 50000");
    assert_warm_equals_cold(&game(), "ui/s1.png", "--target web --engine pixi --budget 60000");
    assert_warm_equals_cold(Project::for_firmware().toml(""), "rock.png", "--target mcu --budget 12000");
}

#[test]
fn no_setting_is_answered_with_what_another_left_in_the_cache() {
    let project = game();
    for (rule, arguments) in [
        ("", "--effort draft"),
        ("", "--no-mips"),
        ("", "--budget 20000"),
        ("", "--role data"),
        ("wrap = true", ""),
        ("alpha-test = 0.3", ""),
        ("max-size = 32", ""),
    ] {
        project.toml(&rules(BUDGET, &format!("[[rule]]\nfiles = 't*'\n{rule}")));
        let [warm, cold] = ["", "--no-cache"].map(|cache| {
            project.build(&format!("--refit {arguments} {cache}"));
            let files = project.snapshot("out/mobile");
            project.remove("out");
            files
        });
        assert!(warm == cold, "{rule} {arguments}");
    }
}

#[test]
fn what_has_not_changed_keeps_its_modification_time() {
    let project = game();
    project.build("--no-report");
    let before = (project.times("out/mobile"), project.times("art"));
    for cache in ["", "--no-cache"] {
        project.build(&format!("--no-report {cache}"));
        assert_eq!((project.times("out/mobile"), project.times("art")), before);
    }
    project.add("t3.png", &noisy(72, 64, 50)).build("--no-report");
    let mut touched = project.times("out/mobile");
    touched.retain(|path, time| before.0[path] != *time && !path.ends_with("manifest.json"));
    assert_eq!(touched.into_keys().collect::<Vec<_>>(), [project.path("out/mobile/t3.ktx2")]);
}

#[test]
fn an_edit_is_seen_though_it_keeps_the_length_and_the_time() {
    let project = Project::new();
    let [first, second] = [1, 2].map(|seed| encoded(&noisy(32, 32, seed), image::ImageFormat::Bmp));
    let time = project.write("art/a.bmp", first).times("art").into_values().next().unwrap();
    let changed = project.changed_by(|project| {
        let path = project.write("art/a.bmp", second).path("art/a.bmp");
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        project
    });
    assert_eq!(changed, ["a.ktx2"]);
}

#[test]
fn damaged_entries_and_outputs_are_made_again() {
    let project = game();
    project.build("");
    let (good, mut random) = (project.snapshot("out/mobile"), fastrand::Rng::with_seed(1));
    project.write("out/mobile/t1.ktx2", "scribble").remove("out/mobile/t2.ktx2").build("");
    assert!(project.snapshot("out/mobile") == good);

    let entries = files_under(&project.path(".cache"));
    assert!(entries.len() > 20);
    for (number, path) in entries.iter().enumerate() {
        let mut bytes = fs::read(path).unwrap();
        let place = random.usize(..bytes.len());
        match number % 3 {
            0 => bytes[place] ^= 1,
            1 => bytes.truncate(place),
            _ => bytes = fs::read(&entries[number / 2]).unwrap(),
        }
        fs::write(path, bytes).unwrap();
    }
    project.remove("out").build("");
    assert!(project.snapshot("out/mobile") == good);
}

#[test]
fn the_cache_keeps_to_its_limit_and_leaves_other_files_alone() {
    let project = game();
    project.build("");
    let limit = cache_space(&project) / 2;
    project.write(".cache/notes.txt", "mine");
    for budget in [20_000, 40_000] {
        let mut build = project.command(&format!("build art -o out -q --budget {budget}"));
        assert!(build.env("TEXFIT_CACHE_SIZE", limit.to_string()).status().unwrap().success());
        assert!((1000..=limit).contains(&cache_space(&project)));
    }
    assert_eq!(project.read(".cache/notes.txt"), b"mine");
}

#[test]
fn a_cache_that_is_off_or_unusable_changes_nothing() {
    let project = game();
    project.build("--no-cache");
    assert!(!project.path(".cache").exists());
    let good = project.snapshot("out/mobile");
    project.write(".cache", "a file in the folder's place").remove("out").build("");
    assert!(project.snapshot("out/mobile") == good);
}

#[test]
fn concurrent_builds_share_the_cache_and_the_lock() {
    let project = game();
    let targets = ["mobile", "mobile", "desktop", "etc2"];
    let start = |(number, target)| {
        let arguments = format!("build art -o out{number} --target {target} --refit");
        project.command(&arguments).stdout(Stdio::null()).spawn().unwrap()
    };
    let builds: Vec<_> = targets.iter().enumerate().map(start).collect();
    builds.into_iter().for_each(|mut build| assert!(build.wait().unwrap().success()));
    project.build("--no-cache");
    assert!(
        ["out0", "out1"]
            .iter()
            .all(|out| project.snapshot(&format!("{out}/mobile")) == project.snapshot("out/mobile"))
    );
    project.run("build art --check --target mobile --target desktop --target etc2").succeeds();
}
