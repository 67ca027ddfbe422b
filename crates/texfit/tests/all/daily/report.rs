use std::process::Command;

use serde_json::Value;

use super::*;
use crate::rigs::rig;

const ODD_NAMES: [&str; 3] =
    ["<script>alert(1)</script>.png", "ui/\"><img src=x onerror=alert(2)>.png", "it's <!-- a & b ${c}.png"];

fn data(project: &Project) -> Value {
    let page = project.text("out/mobile/report.html");
    let (_, rest) = page.split_once("id=\"data\"").unwrap().1.split_once('>').unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// What the rig checked.
fn work_through(project: &Project, target: &str) -> Value {
    check_page(project, &format!("out/{target}/report.html"))
}

fn check_page(project: &Project, page: &str) -> Value {
    let report = project.path(page);
    let output = Command::new("node")
        .arg(rig("web/report.js"))
        .arg(report)
        .arg(project.path("screen.png"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Returns the paths of the report pictures in `directory` and below.
fn list_pictures(project: &Project, directory: &str) -> Vec<PathBuf> {
    let files = project.snapshot(directory).into_iter();
    files.filter(|(_, bytes)| bytes.starts_with(b"texfitPicture(")).map(|(path, _)| path).collect()
}

#[test]
fn no_report_takes_away_the_page_and_its_pictures() {
    let project = game();
    assert!(project.build("").manifest.files.contains(&"report.html".into()));
    assert!(!list_pictures(&project, "").is_empty());
    project.build("--no-report");
    assert!(!project.path("out/mobile/report.html").exists());
    assert!(list_pictures(&project, "").is_empty());
}

#[test]
fn pictures_are_stored_beside_the_art_and_not_in_any_directory_that_is_shipped() {
    let project = Project::mixed();
    project.run("build art -o public/textures --target mobile --no-cache").succeeds();
    assert!(list_pictures(&project, "public").is_empty());
    assert_eq!(list_pictures(&project, ".texfit-report").len(), 6, "a source and a texture for each asset");
    let page = project.text("public/textures/mobile/report.html");
    project.build("");
    assert!(project.text("out/mobile/report.html") == page, "the page does not depend on its location");
}

#[test]
fn report_directory_inside_the_output_directory_is_refused() {
    let project = Project::mixed();
    for directory in ["out/review", "out/a/b", "new/../out/review", "out/mobile/review"] {
        project.try_build(&format!("--report-dir {directory}")).fails(2, &["source art", "--report-dir"]);
        assert!(list_pictures(&project, "").is_empty(), "{directory}");
    }
    project.build("--report-dir out-review");
}

#[test]
fn unwritable_store_does_not_fall_back_to_the_parent_of_the_output_directory() {
    let project = Project::mixed();
    // Unlike a read-only mode, a file at the store's path stops the superuser too.
    project.write(".texfit-report", "");
    let output = project.run("build art -o public/textures --target mobile").succeeds();
    assert!(list_pictures(&project, "").is_empty());
    assert!(output.stderr.contains("--report-dir"), "{}", output.stderr);
}

#[test]
fn store_is_in_the_outermost_ancestor_if_only_the_temporary_directory_is_shared() {
    let (project, site) = (Project::mixed(), Project::new());
    let mut command = project.command("build art --target mobile -o");
    Ran::of(command.arg(site.path("game/public/textures"))).succeeds();
    assert!(list_pictures(&site, "game").is_empty());
    assert_eq!(list_pictures(&site, ".texfit-report").len(), 6);
}

#[test]
fn no_pictures_are_stored_if_the_output_directory_contains_the_art() {
    let project = Project::new();
    project.write("game/art/a.png", encoded(&noisy(16, 16, 1), image::ImageFormat::Png));
    let mut command = project.command("build art -o . --target mobile");
    let output = Ran::of(command.current_dir(project.path("game"))).succeeds();
    assert!(!project.path(".texfit-report").exists());
    assert!(list_pictures(&project, "").is_empty());
    assert!(output.stderr.contains("--report-dir"), "{}", output.stderr);
}

#[test]
fn the_store_has_only_the_pictures_of_existing_reports() {
    let project = Project::mixed();
    let count_pictures = || list_pictures(&project, ".texfit-report").len();
    project.run("build art -o other --target mobile").succeeds();
    project.add("rock.png", &noisy(40, 40, 2)).build("");
    assert_eq!(count_pictures(), 8);
    project.remove("other").build("");
    assert_eq!(count_pictures(), 6);
    project.remove(".texfit-report").build("");
    assert_eq!(count_pictures(), 6);
}

#[test]
fn a_rebuild_deletes_the_pictures_that_an_earlier_version_put_in_the_target() {
    let project = Project::mixed();
    let mut manifest = project.build("").manifest;
    manifest.files.push("report/0123456789abcdef.js".to_owned());
    project.write("out/mobile/report/0123456789abcdef.js", "texfitPicture()");
    project.write("out/mobile/manifest.json", manifest.to_json()).build("");
    assert!(!project.path("out/mobile/report").exists());
}

#[test]
fn a_report_directory_has_exactly_the_current_pictures() {
    let project = Project::mixed();
    project.build("");
    for seed in [1, 2] {
        project.add("rock.png", &noisy(96, 80, seed)).build("--report-dir share");
        assert_eq!(list_pictures(&project, "share/mobile/report"), list_pictures(&project, ".texfit-report"));
        assert_eq!(list_pictures(&project, "share").len(), 6);
    }
    project.try_build("--report-dir out").fails(2, &["source art"]);
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_finds_the_pictures_of_a_nested_output_and_of_a_moved_report() {
    let project = Project::mixed();
    project
        .run("build art -o game/public/textures --target mobile --budget 6000 --report-dir share")
        .succeeds();
    assert_eq!(check_page(&project, "game/public/textures/mobile/report.html")["psnrs"], 3);
    fs::rename(project.path("share/mobile"), project.path("moved")).unwrap();
    project.remove(".texfit-report");
    assert_eq!(check_page(&project, "moved/report.html")["psnrs"], 3);
}

#[test]
fn each_rule_that_the_report_offers_has_the_effect_that_it_claims() {
    let project = game();
    let before = project.add("it's [odd].png", &noisy(60, 60, 4)).build("");
    let (assets, lock) = (data(&project)["variants"][0]["assets"].take(), project.lock());
    for key in ["t2.png", "it's [odd].png", "ui/s3.png"] {
        let advice = assets[key]["advice"].as_array().unwrap();
        assert_eq!(advice.len(), 2, "{key}");
        for advice in advice {
            let [files, settings] =
                [&assets[key]["files"], &advice["settings"]].map(|text| text.as_str().unwrap());
            project
                .write("art/texfit.lock", &lock)
                .toml(&rules(BUDGET, &format!("[[rule]]\nfiles = {files}\n{settings}")));
            let after = project.build("");
            match advice["effect"].as_str().unwrap().contains("better") {
                true => assert!(after.psnr(key) > before.psnr(key) + 0.5, "{key}: {settings}"),
                false => {
                    let bytes = data(&project)["variants"][0]["assets"][key]["bytes"].as_u64().unwrap();
                    assert!(bytes < assets[key]["bytes"].as_u64().unwrap(), "{key}: {settings}");
                }
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_draws_every_role_at_its_psnr_and_names_stay_text() {
    let project = every_role();
    for (seed, name) in (0..).zip(ODD_NAMES) {
        project.add(name, &noisy(40, 30, seed));
    }
    project
        .add("<b>'props'/deep/a.png", &noisy(160, 160, 1))
        .add("<b>'props'/deep/b.png", &noisy(160, 160, 2));
    let assets = project.build("").manifest.assets.len();
    let checked = work_through(&project, "mobile");
    assert_eq!((&checked["names"], &checked["mostSchemeLooks"]), (&assets.into(), &3.into()), "{checked}");
    for kind in ["psnrs", "pages", "rules", "sorts", "filters", "folders"] {
        assert!(checked[kind].as_u64().is_some_and(|count| count > 0), "{kind}: {checked}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_shows_the_web_s_variants_and_firmware() {
    let project = Project::for_firmware();
    project.run("build art -o out --target web --target mcu --budget 20000 --effort draft").succeeds();
    assert_eq!(work_through(&project, "web")["variants"], 4);
    assert_eq!(work_through(&project, "mcu")["names"], 5);
}
