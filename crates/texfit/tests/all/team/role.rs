use std::{fs, path::Path};

use fleet::Kind;
use psd_writer::{File, Layer};
use texfit::{Image, Size};

use super::{GREY, band, banded, host, role, through};
use crate::support::{Build, Project, disc};

const TEAMS: &str =
    "[team.red]\nbase = 'red'\nstripe = '#fff'\n[team.blue]\nbase = '0000ff'\nstripe = 'black'\n";

pub fn project(rules: &str) -> Project {
    let project = Project::new();
    project.toml(&format!("{TEAMS}[[rule]]\nfiles = '**'\nrole = 'team'\n{rules}"));
    project
}

fn with_ships(rules: &str) -> Project {
    let project = project(rules);
    for (number, kind) in [Kind::Union, Kind::Pirate, Kind::Derelict].into_iter().enumerate() {
        project.write(&format!("art/{number}.psd"), fleet::ship(kind, [96, 64], 2).write());
    }
    project
}

pub fn palettes(build: &Build, key: &str) -> Image {
    texfit::source::read(&build.folder.join(&build.manifest.textures[role(build.asset(key)).palette].file))
        .unwrap()
}

/// What the GPU would hold, as the `ktx2` crate reads the files.
fn counted_bytes(build: &Build) -> u64 {
    let levels = |file: &str| {
        let reader = ktx2::Reader::new(fs::read(build.folder.join(file)).unwrap()).unwrap();
        reader.levels().map(|level| level.uncompressed_byte_length).sum::<u64>()
    };
    build.manifest.textures.iter().map(|texture| levels(&texture.file)).sum()
}

#[test]
fn the_fit_chooses_scales_and_entries_and_counts_palettes_and_mips() {
    let project = with_ships("");
    let whole = project.build("");
    assert_eq!((whole.levels("0.psd").len(), role(whole.asset("0.psd")).entries), (7, 256));
    assert_eq!(role(whole.asset("0.psd")).teams, ["red", "blue"]);
    let tight = project.build("--budget 6000");
    assert!((5400..=6000).contains(&counted_bytes(&tight)) && counted_bytes(&tight) == tight.manifest.bytes);
    assert!(tight.texture("1.psd").size().area() < 96 * 64 && role(tight.asset("1.psd")).entries < 256);
    project.try_build("--budget 200").fails(3, &["palettes"]);
}

#[test]
fn the_same_files_come_from_any_number_of_threads() {
    with_ships("race = 'all'").assert_build_ignores_thread_count("--target mobile --budget 9000");
}

#[test]
fn a_race_shares_one_palette_unless_it_needs_both_alpha_and_luminance() {
    let build = with_ships("race = 'all'").build("");
    let [glowing, opaque, holed] = ["0.psd", "1.psd", "2.psd"].map(|key| role(build.asset(key)).palette);
    assert!(glowing == opaque && opaque != holed);
}

#[test]
fn a_floor_holds_or_is_refused() {
    let floor = |psnr| with_ships(&format!("race = 'all'\n[[rule]]\nfiles = '1.psd'\nmin-psnr = {psnr}"));
    assert!(floor(0).build("--budget 12000").psnr("1.psd") < 33.0);
    assert!(floor(33).build("--budget 12000").psnr("1.psd") >= 33.0);
    floor(70).try_build("").fails(3, &["1.psd", "min-psnr"]);
}

#[test]
fn mips_of_hard_edges_have_the_colours_in_between() {
    let project = project("");
    let stripes = Image::from_fn(Size::new(16, 16), |x, _| [0, 0, 0, 255 * (x % 2) as u8]);
    project.write(
        "art/grille.psd",
        File::new(
            [16, 16],
            vec![band("TEX", 16, 0..16, [0, 0, 0, 255]), crate::layers::layer("COL1", &stripes)],
        )
        .write(),
    );
    let build = project.build("");
    // Half the light of pure red.
    let [red, green, blue, _] =
        through(&build.levels("grille.psd")[2], palettes(&build, "grille.psd").row(0)).row(1)[1];
    assert!((170..200).contains(&red) && [green, blue] == [0, 0], "{red}");
}

#[test]
fn a_guest_and_its_host_keep_clear_of_each_other_at_every_level() {
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    let project = project("reuse-outline = true\n[[rule]]\nfiles = 'belt.psd'\nwrap = true");
    let small = File::new([16, 16], vec![band("TEX", 16, 0..16, GREEN)]).write();
    project
        .write("art/hull.psd", host(128).write())
        .write("art/fin.psd", &small)
        .write("art/belt.psd", &small);
    for budget in ["", "--budget 9000"] {
        let build = project.build(budget);
        let (fin, levels) = (build.asset("fin.psd"), build.levels("hull.psd"));
        assert_eq!(
            (fin.texture, &role(build.asset("belt.psd")).host),
            (build.asset("hull.psd").texture, &None)
        );
        assert!(levels.len() >= 3);
        for (level, indices) in levels.iter().enumerate() {
            let shown = through(indices, palettes(&build, "hull.psd").row(0));
            assert!(
                shown.rows().all(|row| row[..=shown.width() / 2].iter().all(|texel| *texel == GREY)),
                "level {level}"
            );
            let [x, y, width, height] = fin.rect.map(|texels| texels as usize >> level);
            assert!(
                (y - 1..=y + height)
                    .all(|y| shown.row(y)[x - 1..=x + width].iter().all(|texel| *texel == GREEN))
            );
        }
    }
}

#[test]
fn badges_are_counted_as_decals_or_as_a_map_for_each_team() {
    for bake in [false, true] {
        let project = Project::new();
        let rule =
            format!("[[rule]]\nfiles = '**'\nrole = 'team'\nbadge-at = [1, 2, 8, 8]\nbake-badges = {bake}");
        project.toml(&format!("{TEAMS}badge = 'Lion.png'\n{rule}")).add("lion.png", &disc(16));
        project.write("art/ship.psd", banded(16, vec![Layer::empty("BADGE")]).write());
        let build = project.build("");
        let ship = role(build.asset("ship.psd"));
        assert_eq!((build.manifest.textures.len(), ship.badge_at), (3, Some([1, 2, 8, 8])));
        assert_eq!(
            ship.badges.get("blue").map(|key| build.asset(key).role.to_string()),
            (!bake).then(|| "texture".to_owned())
        );
        assert_eq!(ship.baked.len(), if bake { 2 } else { 0 });
    }
}

#[test]
fn a_target_can_ask_for_powers_of_two_and_small_textures_in_every_role() {
    let project = with_ships(
        "[[rule]]\nfiles = '*.png'\nrole = 'texture'\n[target.mobile]\npower-of-two = true\nmax-size = 100",
    );
    project.add("disc.png", &disc(40));
    for budget in ["", "--budget 5000"] {
        for size in project.build(budget).manifest.textures.iter().map(|texture| texture.size()) {
            assert!(
                size.width.is_power_of_two() && size.height.is_power_of_two() && size.longest_side() <= 64,
                "{size}"
            );
        }
    }
}

#[test]
fn what_a_team_texture_cannot_have_is_an_error() {
    with_ships("format = 'bc7'").try_build("").fails(1, &["0.psd", "r8"]);
    with_ships("bake-badges = true").try_build("").fails(1, &["badge-at"]);
    with_ships("[team.green]\nbase = 'grene'\nstripe = 'red'")
        .try_build("")
        .fails(1, &["grene", "texfit.toml"]);
    with_ships("[team.green]\nbase = 'red'\nstripe = 'red'\nbadge = 'gone.png'")
        .try_build("")
        .fails(1, &["gone.png"]);
    with_ships("").toml("").try_build("--role team").fails(1, &["[team.red]"]);
    with_ships("")
        .toml("[[rule]]\nfiles = '0.psd'\nrace = 'a'")
        .try_build("")
        .fails(1, &["0.psd", "role = \"team\""]);
    with_ships("").run("build art -o out --target mcu").fails(1, &["mcu", "team"]);
}

#[test]
#[ignore = "takes half a minute"]
fn both_fleets_fit_and_beat_one_scale_for_all() {
    let project = Project::new();
    fleet::draw_all(&project.path("art")).unwrap();
    let toml =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/fleet/texfit.toml"))
            .unwrap();
    for (target, mebibytes, objects) in [("minimum", 2, 56 + 1 + 3 + 1), ("good", 4, 40 + 6 + 1 + 2 + 3)] {
        let build = |rules: &str, budget: &str| {
            let ran = project
                .toml(&format!("{toml}{rules}"))
                .run(&format!("build art -o out --json --target {target} {budget}"));
            (
                ran.succeeds().json()["targets"][0]["psnr"].as_f64().unwrap(),
                Build::open(project.path(&format!("out/{target}"))),
            )
        };
        let (psnr, fitted) = build("", "");
        assert!(counted_bytes(&fitted) <= (mebibytes << 20) * 9 / 10);
        assert_eq!(fitted.manifest.assets.keys().filter(|key| key.ends_with(".psd")).count(), objects);

        let (halved, uniform) = build("[[rule]]\nfiles = '**/*.psd'\nscale = 0.5", "");
        let (same_bytes, _) = build("", &format!("--budget {}", uniform.manifest.bytes * 10 / 9));
        println!(
            "{target}: {psnr:.2} dB in {}; in {}, {same_bytes:.2} beside {halved:.2}",
            fitted.manifest.bytes, uniform.manifest.bytes
        );
        assert!(same_bytes > halved + 0.5);
    }
}
