//! The `recolour` role of a build.

use texfit::Format;
use texfit_runtime::{container, manifest::RoleEntry, palette::Palette};

use super::*;

/// A sprite in each scheme, as a game would draw it on the CPU.
fn schemes(build: &Build, key: &str) -> Vec<Image> {
    let RoleEntry::Recolour { palette, variants, .. } = &build.asset(key).role else {
        panic!("{key} has another role")
    };
    let read =
        |texture: usize| std::fs::read(build.folder.join(&build.manifest.textures[texture].file)).unwrap();
    let (index_map, palettes) = (read(build.asset(key).texture), read(*palette));
    let index_map = container::read(&index_map).unwrap();
    let palettes = Palette::from_texture(&container::read(&palettes).unwrap(), 1 + variants.len()).unwrap();
    palettes
        .iter()
        .map(|palette| Image::new(index_map.size, palette.expand(&index_map, 0).unwrap()))
        .collect()
}

pub fn hero(count: u32) -> Project {
    let project = Project::new();
    for (name, frame) in [("idle", sprite(count)), ("run", sprite(3))] {
        project
            .add(&format!("hero/{name}.png"), &frame)
            .add(&format!("hero/{name}_red.png"), &swapped(&frame));
        project.add(&format!("ice/{name}.png"), &split(&frame));
    }
    project.toml(
        "[[rule]]\nfiles = 'hero'\nrole = 'recolour'\nvariants = { red = 'hero/*_red.png', ice = 'ice' }\n",
    );
    project
}

#[test]
fn a_rule_s_sprites_share_exact_palettes() {
    for (count, format) in [(20, Format::R8), (100, Format::Rg8)] {
        let project = hero(count);
        let build = project.build("");
        assert_eq!(build.manifest.assets.keys().collect::<Vec<_>>(), ["hero/idle.png", "hero/run.png"]);
        assert_eq!(build.asset("hero/idle.png").role, build.asset("hero/run.png").role);
        let texture = build.texture("hero/idle.png");
        assert_eq!(
            (texture.format.gpu().unwrap(), texture.srgb, texture.levels, &texture.file[..]),
            (format, false, 1, "hero/idle.ktx2")
        );
        let wanted = [sprite(count), swapped(&sprite(count)), split(&sprite(count))];
        let drawn = schemes(&build, "hero/idle.png");
        assert!(
            drawn.len() == 3
                && drawn.iter().zip(&wanted).all(|(drawn, wanted)| is_visibly_equal(drawn, wanted))
        );
        assert_eq!(build.asset("hero/idle.png").psnr, None);
        // The fourth pixel is invisible.
        assert_eq!(build.levels("hero/idle.png")[0].pixels()[3][..2], [0, 0]);
    }
}

#[test]
fn index_maps_and_palettes_count_towards_the_budget() {
    let project = hero(20);
    let fixed = project.build("").manifest.bytes;
    let RoleEntry::Recolour { entries, .. } = project.build("").asset("hero/run.png").role else { panic!() };
    assert_eq!(fixed, 2 * 64 * 8 + u64::from(entries) * 4 * 3);
    project.try_build(&format!("--budget {}", fixed - 1)).fails(3, &[&format!("{fixed} bytes"), "palettes"]);

    let build = project.add("palette-0.png", &noisy(96, 96, 1)).build(&format!("--budget {}", fixed + 2000));
    assert!(build.manifest.bytes <= fixed + 2000 && build.manifest.bytes > fixed + 1000);
    assert!(is_visibly_equal(&schemes(&build, "hero/run.png")[1], &swapped(&sprite(3))));
    assert_eq!(build.manifest.files.len(), project.snapshot("out/mobile").len() - 1);
}

#[test]
fn the_role_from_the_command_line_gives_each_file_its_own_palette() {
    let project = Project::new();
    let build = project.add("a.png", &sprite(4)).add("b.png", &pixel_art(9)).build("--role recolour");
    assert_eq!(build.manifest.textures.len(), 4);
    assert_eq!(schemes(&build, "b.png"), [pixel_art(9)]);
}

#[test]
fn variants_are_found_in_nested_folders_and_earlier_outputs_are_not_sprites() {
    let project = Project::new();
    project.add("hero/walk/1.png", &sprite(4)).add("hero/walk/1_red.png", &swapped(&sprite(4)));
    project.add("ice/walk/1.png", &split(&sprite(4))).run("recolour art/hero").succeeds();
    project.toml("[[rule]]\nfiles = 'hero'\nrole = 'recolour'\nvariants = { red = 'hero/**/*_red.png', ice = 'ice' }\n");
    let build = project.build("");
    assert_eq!(build.manifest.assets.len(), 1);
    assert!(is_visibly_equal(&schemes(&build, "hero/walk/1.png")[2], &split(&sprite(4))));
}

#[test]
fn a_rule_can_quantise_and_ask_for_mips() {
    let project = Project::new();
    let rule = "[[rule]]\nfiles = '*'\nrole = 'recolour'\nmax-colours = 256\nmips = true\n";
    let build = project.add("a.png", &noisy(64, 64, 1)).add("b.png", &disc(32)).toml(rule).build("");
    assert_eq!((build.format("a.png"), build.texture("a.png").levels), (Format::R8, 7));
    assert!(build.psnr("a.png") > 35.0 && build.asset("a.png").psnr.is_some());
    assert_eq!(schemes(&build, "b.png")[0].pixels()[0], [0; 4]);
    project.toml(&format!("{rule}min-psnr = 70")).try_build("").fails(3, &["a.png", "max-colours"]);
}

#[test]
fn what_an_index_map_cannot_do_is_an_error() {
    let project = Project::new();
    project.add("a.png", &sprite(100)).add("small/a.png", &pixel_art(4));
    for (settings, words) in [
        ("role = 'recolour'\nscale = 0.5", &["never scaled"][..]),
        ("role = 'recolour'\nformat = 'astc-4x4'", &["r8 or rg8"]),
        ("role = 'recolour'\nformat = 'r8'", &["301 entries", "max-colours"]),
        ("role = 'recolour'\nvariants = { v = 'small' }", &["small/a.png", "same size"]),
        ("role = 'recolour'\nvariants = { v = '*_v.png' }", &["a.png", "*_v.png"]),
        ("role = 'recolour'\nvariants = ['small']", &["texfit.toml:4", "names and paths"]),
        ("variants = { v = 'small' }", &["role = \"recolour\""]),
    ] {
        project.toml(&format!("[[rule]]\nfiles = 'a.png'\n{settings}")).try_build("").fails(1, words);
    }
}
