//! `texfit build --target mcu`.

use texfit_runtime::manifest::RoleEntry;

use super::*;

impl Project {
    pub fn for_firmware() -> Self {
        let project = Self::mixed();
        project.add("hero.png", &pixel_art(16)).add("level.t-13x5.png", &flipped_tiles(1));
        project
    }

    fn try_firmware(&self, arguments: &str) -> Ran {
        self.run(&format!("build art -o out --target mcu {arguments}"))
    }

    #[track_caller]
    pub fn firmware(&self, arguments: &str) -> Build {
        self.try_firmware(arguments).succeeds();
        Build::open(self.path("out/mcu"))
    }
}

fn format(build: &Build, key: &str) -> String {
    build.texture(key).format.to_string()
}

#[test]
fn sources_with_one_stem_keep_their_extensions_in_their_identifiers() {
    let project = Project::new();
    project.add("ui/back.png", &disc(8)).add("ui/next.png", &disc(8));
    project.write("art/ui/Back.jpg", encoded(&gradient(8, 8), image::ImageFormat::Jpeg));
    let build = project.firmware("");
    let files = ["ui/back.png", "ui/Back.jpg", "ui/next.png"].map(|key| &build.texture(key).file);
    assert_eq!(files, ["ui_back_png.h", "ui_back_jpg.h", "ui_next.h"]);
}

#[test]
fn more_flash_looks_better_and_the_arrays_take_what_the_manifest_says() {
    let (project, mut last_psnr) = (Project::for_firmware(), 0.0);
    for budget in [4000, 9000, 20_000, 60_000] {
        let summary =
            project.try_firmware(&format!("--budget {budget} --json --no-report")).succeeds().json();
        // Null means lossless, which no later budget can improve on.
        let psnr = summary["targets"][0]["psnr"].as_f64().unwrap_or(f64::INFINITY);
        let build = Build::open(project.path("out/mcu"));
        assert!(build.manifest.bytes + 5 * 63 <= budget && psnr > last_psnr + 3.0, "{summary}");
        last_psnr = psnr;
        for (key, asset) in &build.manifest.assets {
            let texture = build.texture(key);
            assert_eq!(project.array(&format!("out/mcu/{}", texture.file)).len() as u64, texture.bytes);
            assert_eq!([texture.width, texture.height], asset.size);
        }
        assert_eq!((format(&build, "hero.png").as_str(), build.asset("hero.png").psnr), ("i4", None));
        assert!(matches!(build.asset("level.t-13x5.png").role, RoleEntry::Tilemap { stored_tiles: 2, .. }));
        assert_eq!(
            build.manifest.files,
            ["fx_disc.h", "hero.h", "level.h", "rock.h", "sky.h", "Bitmap.h", "texfit_draw.h"]
        );
    }
}

#[test]
fn the_smallest_budget_that_is_reported_works() {
    let project = Project::for_firmware();
    let smallest =
        project.try_firmware("--budget 100 --json").fails(3, &["kept exact"]).json()["smallest_budget"]
            .as_u64()
            .unwrap();
    project.try_firmware(&format!("--budget {}", smallest - 1)).fails(3, &[]);
    project.firmware(&format!("--budget {smallest}"));
    assert!(
        project.firmware("").manifest.assets.values().all(|asset| asset.psnr.is_none_or(|psnr| psnr >= 45.0))
    );
}

#[test]
fn rules_and_names_pin_and_a_target_sets_the_output() {
    let project = Project::for_firmware();
    project.add("icons.p-888.png", &sprite(8, 4, 1)).toml(
        "[target.mcu]\nemit = 'c'\nendian = 'little'\nbgr = true\ndither = 'ordered'\nprogmem = true\nbudget = '40kB'\n\
         [[rule]]\nfiles = 'icons*'\nformat = 4444\ntile = '4x4'\nkey = '00ff00'\ndedupe = true\n\
         [[rule]]\nfiles = 'sky.png'\nformat = 'rgb565'\nscale = 0.5\n\
         [[rule]]\nfiles = 'rock.png'\nmin-psnr = 40\n",
    );
    let build = project.firmware("");
    let role = RoleEntry::Tilemap {
        name: "icons".into(),
        tile: [4, 4],
        stored_tiles: 2,
        colours: 0,
        key: Some(0xFF00),
    };
    assert_eq!(
        (format(&build, "icons.p-888.png").as_str(), &build.asset("icons.p-888.png").role),
        ("888", &role)
    );
    assert_eq!((build.texture("sky.png").bytes, build.asset("sky.png").size), (60 * 36 * 2, [120, 72]));
    assert!(build.psnr("rock.png") >= 40.0 && build.psnr("sky.png") > 30.0);
    assert!(project.text("out/mcu/sky.h").contains("TEXFIT_LITTLE_ENDIAN | TEXFIT_BGR | TEXFIT_PROGMEM"));
}

#[test]
fn an_image_that_is_named_for_the_accessors_keeps_every_tile() {
    let project = Project::new();
    project.add("level.t-13x5.p-565.png", &flipped_tiles(1)).firmware("");
    assert!(project.text("out/mcu/level.h").contains("/* tileCount */ 6,"));
}

#[test]
fn lvgl_gets_only_what_it_draws_and_no_palette_for_an_image_that_turns() {
    let project = Project::for_firmware();
    project
        .toml("[target.mcu]\nemit = 'lvgl'\n[[rule]]\nfiles = ['hero.png', 'sky.png']\ntransform = true\n");
    let build = project.firmware("--budget 14000");
    assert_eq!((format(&build, "hero.png").as_str(), format(&build, "sky.png").as_str()), ("8888", "grey"));
    assert!(
        format(&build, "fx/disc.png").starts_with('i') && build.manifest.files.contains(&"hero.h".to_owned())
    );
    assert_eq!(project.array("out/mcu/fx_disc.c").len() as u64, build.texture("fx/disc.png").bytes);
}

#[test]
fn the_user_s_own_header_stays() {
    let project = Project::for_firmware();
    project.firmware("");
    project.write("out/mcu/Bitmap.h", "// mine");
    // The second build starts from a manifest that does not list the header. The cache would skip it.
    for _ in 0..2 {
        assert!(!project.firmware("--no-cache").manifest.files.contains(&"Bitmap.h".to_owned()));
        assert_eq!(project.text("out/mcu/Bitmap.h"), "// mine");
    }
}

#[test]
fn what_a_platform_cannot_serve_is_an_error() {
    let project = Project::for_firmware();
    for (settings, word) in [
        ("role = 'normal'", "no `normal` role"),
        ("format = 'bc7'", "cannot use bc7"),
        ("mips = true", "no mips"),
        ("tile = 7", "7x7"),
    ] {
        project
            .toml(&format!("[[rule]]\nfiles = 'sky.png'\n{settings}"))
            .try_firmware("")
            .fails(1, &["sky.png", word]);
    }
    for settings in ["role = 'tilemap'", "format = 'i4'"] {
        project
            .toml(&format!("[[rule]]\nfiles = 'sky.png'\n{settings}"))
            .try_build("")
            .fails(1, &["sky.png", "mcu"]);
    }
    project.toml("[target.mobile]\nemit = 'c'").try_build("").fails(1, &["texfit.toml:1", "mcu"]);
    project.toml("").add("fx_disc.png", &disc(4)).try_firmware("").fails(1, &["fx/disc.png", "fx_disc.png"]);
}
