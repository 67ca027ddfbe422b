//! texfit.toml and `texfit init`.

use crate::support::*;

const GOOD: &str =
    "# café\n[target.mobile]\nbudget = \"4 kib\"\n\n[[rule]]\nfiles = \"sky.png\"\nexclude = true\n";

#[test]
fn it_may_be_saved_as_windows_editors_save_it() {
    let project = Project::mixed();
    let expected = project.toml(GOOD).build("").manifest;
    assert_eq!((expected.budget, expected.assets.len()), (Some(4096), 2));
    let marked = format!("\u{FEFF}{}", GOOD.replace('\n', "\r\n"));
    let ansi: Vec<u8> = GOOD.chars().map(|letter| letter as u8).collect();
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), ansi] {
        assert_eq!(project.write("art/texfit.toml", bytes).build("").manifest, expected);
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_with_the_way_out() {
    let project = Project::mixed();
    for (text, line, words) in [
        ("[[rule]]\nfiles = '*'\nwieght = 4", 3, "did you mean `weight`"),
        ("[[rule]]\nfiles = '*'\nmin_psnr = 4", 3, "did you mean `min-psnr`"),
        ("[[rule]]\nfiles = '*'\nrole = 'pixelart'", 3, "did you mean `pixel-art`"),
        ("[[rule]]\nfiles = '*'\nformat = 'astc6x6'", 3, "did you mean `astc-6x6`"),
        ("[[rule]]\nfiles = '*'\ntargets = ['mobil']", 3, "did you mean `mobile`"),
        ("[[rule]]\nfiles = '*'\nweight = -1", 3, "expected a number"),
        ("[[rule]]\nfiles = '*'\nscale = nan", 3, "expected a number"),
        ("[[rule]]\nfiles = \"ui\\icons\"", 2, "write / between folders"),
        ("[[rule]]\nfiles = “ui”", 2, "curly"),
        ("\n[rule]\nfiles = '*'", 2, "[[rule]]"),
        ("[[rules]]\nfiles = '*'", 1, "did you mean `rule`"),
        ("[target.phone]\nplatform = 'mobil'", 2, "did you mean `mobile`"),
        ("[target.phone]\nbudget = 1000", 1, "needs a `platform`"),
        ("[target.mobile]\nbudget = '24 megs'", 2, "MiB"),
        ("[target.mobile]\nreserve = 10", 2, "\"10%\""),
        ("[target.'../up']\nplatform = 'mobile'", 1, "becomes a folder"),
    ] {
        project.toml(text).try_build("").fails(1, &[&format!("texfit.toml:{line}:"), words]);
    }
}

#[test]
fn a_rule_that_matches_no_file_is_reported() {
    let ran = Project::mixed()
        .toml("[[rule]]\nfiles = 'fx/*'\n[[rule]]\nfiles = 'gui/**'")
        .try_build("")
        .succeeds();
    assert!(ran.stderr.contains("texfit.toml:4:9: `gui/**` matches no file") && !ran.stderr.contains("fx"));
}

#[test]
fn patterns_match_however_the_names_were_typed() {
    let project = Project::mixed();
    project.add("UI/Cafe\u{301} [1].PNG", &disc(8));
    for pattern in ["'ui/*.png'", r"'.\UI\café*'", "'ui/'", "'ui/café [1].png'", "['none', '**/caf*']"] {
        let build = project.toml(&format!("[[rule]]\nfiles = {pattern}\nexclude = true")).build("");
        assert_eq!(build.manifest.assets.len(), 3, "{pattern}");
    }
}

#[test]
fn later_rules_override_earlier_ones_key_by_key_and_target_by_target() {
    let project = Project::mixed();
    project.write("art/old/broken.png", "").toml(
        "[target.a]\nplatform = 'mobile'\n[target.b]\nplatform = 'mobile'\n\
         [[rule]]\nfiles = '**'\nformat = 'astc-8x8'\nmips = false\n\
         [[rule]]\nfiles = 'rock.png'\nformat = 'astc-4x4'\ntargets = ['b']\n\
         [[rule]]\nfiles = 'old'\nexclude = true",
    );
    project.run("build art -o out").succeeds();
    for (target, format) in [("a", "astc-8x8"), ("b", "astc-4x4")] {
        let rock = Build::open(project.path("out").join(target)).texture("rock.png").clone();
        assert_eq!((rock.format.to_string().as_str(), rock.levels), (format, 1));
    }
}

#[test]
fn init_writes_a_file_that_builds_and_never_replaces_one() {
    let project = Project::mixed();
    project.add("odd [folder]/a.png", &pixel_art(8));
    project.run("init art").succeeds();
    let written = project.read("art/texfit.toml");
    assert!(String::from_utf8_lossy(&written).contains("1 pixel-art"));
    assert_eq!(project.run("build art").succeeds().stderr, "");
    project.run("init art").fails(1, &["exists already"]);
    assert_eq!(project.read("art/texfit.toml"), written);
}
