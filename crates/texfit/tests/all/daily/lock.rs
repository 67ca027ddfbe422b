use std::process::Command;

use super::*;

fn places(build: &Build) -> BTreeMap<String, (String, [u32; 4])> {
    let place = |key: &String| (key.clone(), (build.texture(key).file.clone(), build.asset(key).rect));
    build.manifest.assets.keys().map(place).collect()
}

fn lines_changed(old: &str, new: &str) -> Vec<String> {
    let key = |line: &str| line.split(' ').next().unwrap().trim_matches('"').to_owned();
    new.lines().filter(|line| !old.contains(line)).map(key).collect()
}

#[test]
fn only_a_folder_with_a_texfit_toml_gets_a_lock() {
    let project = Project::mixed();
    project.build("");
    assert!(!project.path("art/texfit.lock").exists());
    project.toml("").build("");
    let lock: toml::Table = project.lock().parse().unwrap();
    assert_eq!(lock["target"]["mobile"]["assets"].as_table().unwrap().len(), 3);
}

#[test]
fn a_repaint_changes_one_file_and_not_the_lock() {
    let project = game();
    let (first, lock) = (project.build(""), project.lock());
    assert_eq!(project.changed_by(|project| project.add("t3.png", &noisy(72, 64, 99))), ["t3.ktx2"]);
    let mut repainted = sprite(4, 50);
    repainted.pixels_mut().iter_mut().for_each(|pixel| pixel.swap(0, 2));
    let changed = project.changed_by(|project| project.add("ui/s4.png", &repainted));
    assert_eq!(changed, [first.texture("ui/s4.png").file.clone()]);
    assert_eq!((places(&project.build("")), project.lock()), (places(&first), lock));
}

#[test]
fn freed_bytes_serve_a_newcomer_and_nothing_else_changes() {
    let project = game();
    let mut before = places(&project.build(""));
    assert_eq!(project.changed_by(|project| project.remove("art/t7.png").remove("art/t6.png")), [""; 0]);
    assert_eq!(project.changed_by(|project| project.add("new.png", &noisy(40, 40, 9))), ["new.ktx2"]);
    assert_eq!(project.changed_by(|project| project.add("ui/new.png", &sprite(77, 20))).len(), 1);
    let mut after = places(&project.build(""));
    before.retain(|key, _| after.contains_key(key));
    after.retain(|key, _| before.contains_key(key));
    assert_eq!((after.len(), after), (18, before));
}

#[test]
fn in_a_full_budget_few_make_room_for_a_newcomer() {
    let project = game();
    let changed = project.changed_by(|project| project.add("new.png", &noisy(48, 48, 9)));
    assert!((2..=3).contains(&changed.len()) && changed.contains(&"new.ktx2".into()), "{changed:?}");
    assert!(project.build("").manifest.bytes <= BUDGET);
}

#[test]
fn a_picture_in_place_of_a_flat_placeholder_is_chosen_afresh() {
    let project = game();
    project.add("t0.png", &texfit::Image::from_fn(texfit::Size::new(96, 96), |_, _| [255, 0, 255, 255]));
    project.toml(&rules(BUDGET, "[[rule]]\nfiles = 't0.png'\nrole = 'texture'"));
    let flat = project.build("").texture("t0.png").bytes;
    assert!(project.add("t0.png", &noisy(96, 96, 5)).build("").texture("t0.png").bytes > 4 * flat);
}

#[test]
fn a_rule_or_a_deleted_line_refits_only_its_asset() {
    let project = game();
    project.build("");
    let lock = project.remove("art/t7.png").lock();
    let pinned = project.toml(&rules(BUDGET, "[[rule]]\nfiles = 't2.png'\nformat = 'astc-12x12'")).build("");
    assert_eq!(pinned.format("t2.png"), texfit::Format::Astc12x12);
    assert_eq!(lines_changed(&lock, &project.lock()), ["t2.png"]);

    let lock = project.lock();
    let others: Vec<&str> = lock.lines().filter(|line| !line.contains("t1.png")).collect();
    project.write("art/texfit.lock", others.join("\n")).build("");
    assert_eq!(lines_changed(&others.join("\n"), &project.lock()), ["t1.png"]);
}

#[test]
fn budget_change_discards_lock_and_matches_build_that_never_had_one() {
    let project = game();
    project.build("");
    // Each budget is close enough to the previous one that the locked choices could be kept or shrunk.
    for budget in [28_000, 45_000] {
        let arguments = format!("--budget {budget}");
        let fresh = game().build(&arguments).manifest;
        assert!((budget * 95 / 100..=budget).contains(&fresh.bytes), "{} of {budget}", fresh.bytes);
        assert_eq!(project.build(&arguments).manifest, fresh, "{budget}");
    }
}

#[test]
fn the_summary_says_when_a_refit_would_gain() {
    let project = game();
    assert!(!project.try_build("").succeeds().stdout.contains("--refit"));
    project.remove("art/t7.png").remove("art/t6.png").remove("art/t5.png");
    assert!(project.try_build("").succeeds().stdout.contains("--refit would gain"));
    let [kept, fresh] =
        ["", "--refit"].map(|more| project.try_build(&format!("--json {more}")).json()["targets"][0].take());
    let gain = fresh["psnr"].as_f64().unwrap() - kept["psnr"].as_f64().unwrap();
    assert!(
        gain > 0.2 && (0.5..2.0).contains(&(kept["refit_gain"].as_f64().unwrap() / gain)),
        "{gain} {kept}"
    );
    assert!(!project.try_build("").succeeds().stdout.contains("--refit"));
}

#[test]
fn a_lock_as_editors_save_it_is_followed() {
    let project = game();
    project.add("\"naïve\" #1 = [a].png", &noisy(40, 40, 3)).build("");
    // Only the lock now keeps the others from taking these bytes.
    let kept = project.remove("art/t7.png").build("").manifest;
    project.write("art/texfit.lock", format!("\u{feff}{}", project.lock().replace('\n', "\r\n")));
    project.run("build art --check").succeeds();
    assert_eq!(project.build("--no-cache").manifest, kept);
}

#[test]
fn a_broken_lock_is_named_and_refit_mends_it() {
    let project = game();
    project.build("");
    let lock = project.lock();
    for (broken, cause) in [
        (lock.replace("\"t1.png\"", "<<<<<<< HEAD\n\"t1.png\""), "merge conflict"),
        (lock.replace("\"t1.png\" = {", "\"t1.png\" = {{"), "t1.png"),
    ] {
        project.write("art/texfit.lock", &broken).try_build("").fails(1, &["texfit.lock", cause]);
        assert_eq!(project.lock(), broken);
        project.build("--refit");
        assert_eq!(project.lock(), lock);
    }
    project.write("art/texfit.lock", lock.replace("version = 1", "version = 2"));
    project.try_build("--refit").fails(1, &["version 2", "update texfit"]);
}

#[test]
fn a_lock_with_impossible_choices_still_gives_a_sound_build() {
    let project = game();
    project.build("");
    let lock = project.lock();
    for (from, to) in [
        ("astc-", "bc"),
        ("size = [", "size = [9999"),
        ("at = [", "at = [0, 0], was = ["),
        ("at = [", "at = [99999"),
    ] {
        assert!(lock.contains(from), "no `{from}` in: {lock}");
        let build = project.write("art/texfit.lock", lock.replace(from, to)).build("");
        let sprites: Vec<_> = places(&build).into_values().collect();
        let overlap = |[x, y, width, height]: [u32; 4], [left, top, across, down]: [u32; 4]| {
            x < left + across && left < x + width && y < top + down && top < y + height
        };
        for (number, (file, rect)) in sprites.iter().enumerate() {
            assert!(
                sprites[..number].iter().all(|other| other.0 != *file || !overlap(other.1, *rect)),
                "{to}"
            );
        }
        assert!(build.manifest.bytes <= BUDGET && sprites.len() == 20, "{to}");
    }
}

#[test]
fn a_lock_of_version_1_keeps_its_choices_and_places() {
    let project = Project::new();
    project.add("rock.png", &noisy(96, 80, 1)).add("ui/a.png", &noisy(10, 10, 2)).toml(&rules(BUDGET, ""));
    let build = project.write("art/texfit.lock", include_str!("version-1.lock")).build("");
    assert_eq!(
        (build.format("rock.png"), build.asset("rock.png").rect),
        (texfit::Format::Astc8x8, [0, 0, 48, 40])
    );
    assert_eq!(
        (build.format("ui/a.png"), build.asset("ui/a.png").rect),
        (texfit::Format::Astc4x4, [13, 25, 10, 10])
    );
}

#[test]
#[ignore = "needs git"]
fn git_merges_the_locks_of_two_artists() {
    let project = game();
    project.build("");
    project.remove("art/t7.png").remove("art/t6.png").build("");
    project.write("base.lock", project.lock());
    for (name, artist) in [("t1b.png", "ours.lock"), ("t2b.png", "theirs.lock")] {
        project.write("art/texfit.lock", project.read("base.lock")).add(name, &noisy(32, 32, 9)).build("");
        project.write(artist, project.lock()).remove(&format!("art/{name}"));
    }
    let mut git = Command::new("git");
    git.current_dir(project.path("")).args(["merge-file", "ours.lock", "base.lock", "theirs.lock"]);
    assert!(git.status().unwrap().success());
    project.add("t1b.png", &noisy(32, 32, 9)).add("t2b.png", &noisy(32, 32, 9));
    project.write("art/texfit.lock", project.read("ours.lock")).run("build art --check").succeeds();
}
