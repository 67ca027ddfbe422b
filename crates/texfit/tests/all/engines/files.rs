//! What is written for the web, and for the engines that cannot be run.

use std::fs;

use texfit::{
    Format, Size,
    raster::{ColourSpace, Content, Distortion, framed_error},
    source,
};
use texfit_runtime::{Family, Orientation, Rect, container, manifest::RoleEntry};

use super::{build, game};
use crate::{
    layers::sprite_file,
    support::{Build, Project, disc, gradient, noisy, pixel_art, ripples},
};

fn rect([x, y, width, height]: [u32; 4]) -> Rect {
    Rect { x, y, width, height }
}

#[test]
fn a_turned_sprite_is_not_counted_as_resized() {
    let project = game();
    let ran = project.run("build art -o public --target desktop --engine love --json").succeeds();
    assert!(Build::open(project.path("public/desktop")).manifest.assets.values().any(|asset| asset.rotated));
    assert_eq!(ran.json()["targets"][0]["scaled"], 0);
}

#[test]
fn each_web_variant_fits_and_has_a_download_size_and_the_fallback_is_exact() {
    let project = game();
    project.run("build art -o public --target web --budget 99KiB").succeeds();
    let ran = project.run("build art -o public --target web --budget 20KiB").succeeds();
    let top = Build::open(project.path("public/web")).manifest;
    assert_eq!(
        top.variants.iter().map(|variant| &variant.name[..]).collect::<Vec<_>>(),
        ["astc", "bc", "etc2", "png"]
    );
    assert_eq!(
        (ran.stdout.matches("after gzip").count(), top.files.len() + 1),
        (4, project.snapshot("public/web").len())
    );
    for (variant, family) in
        top.variants.iter().zip([Family::Astc, Family::Bc, Family::Etc, Family::Uncompressed])
    {
        let own = Build::open(project.path(&format!("public/web/{}", variant.name)));
        assert_eq!(own.format("hero.png").family(), family);
        let on_disk: u64 = own
            .manifest
            .textures
            .iter()
            .map(|texture| fs::metadata(own.folder.join(&texture.file)).unwrap().len())
            .sum();
        assert!(variant.download > on_disk / 10 && variant.download < on_disk + 100);
        match family {
            Family::Uncompressed => assert!(
                variant.extensions.is_empty()
                    && own.manifest.assets.values().all(|asset| asset.psnr.is_none())
            ),
            _ => assert!(
                variant.bytes <= 20 << 10
                    && variant.bytes == own.manifest.bytes
                    && !variant.extensions.is_empty()
            ),
        }
    }
}

#[test]
fn every_engines_files_hold_the_art_where_the_manifest_says() {
    let project = game();
    project.add("rock.png", &noisy(50, 37, 1));
    for engine in ["phaser", "three", "bevy", "godot", "unity"] {
        for target in ["mobile", "desktop"] {
            let built = build(&project, target, engine, "--budget 120KiB --effort draft");
            assert_eq!(built.manifest.files.len() + 1, project.snapshot(&format!("public/{target}")).len());
            for (key, asset) in &built.manifest.assets {
                let (entry, whole) = (built.texture(key), project.image(&format!("art/{key}")));
                let sampled_as = if entry.srgb { ColourSpace::Srgb } else { ColourSpace::Linear };
                let page = source::read(&built.folder.join(&entry.file)).unwrap();
                // KTX 1 cannot say that it is premultiplied.
                if !entry.premultiplied || whole.is_opaque() {
                    let error = framed_error(
                        &whole.cropped(rect(asset.trim)),
                        &page,
                        rect(asset.rect),
                        Content::Colour,
                        sampled_as,
                    );
                    let psnr = Distortion { error, values: 4 * whole.size().area() as u64 }
                        .psnr()
                        .unwrap_or(f64::INFINITY);
                    assert!(psnr > built.psnr(key).min(48.0) - 1.0, "{engine} {target} {key}: {psnr}");
                }
            }
        }
    }
}

#[test]
fn unity_and_godot_get_only_what_their_importers_list() {
    let project = Project::new();
    project
        .add("rock.png", &noisy(101, 50, 1))
        .add("sky.png", &gradient(90, 70))
        .add("leaf.png", &disc(61))
        .add("wall_n.png", &ripples(30));
    project.add("map.png", &pixel_art(9)).toml(
        "[[rule]]\nfiles = 'map.png'\nrole = 'recolour'\n[[rule]]\nfiles = 'wall_n.png'\nrole = 'normal'",
    );
    for (target, budget) in [("mobile", 3000), ("mobile", 9000), ("desktop", 9000), ("etc2", 9000)] {
        for engine in ["unity", "godot"] {
            let built = build(&project, target, engine, &format!("--budget {budget}"));
            assert_eq!(built.asset("wall_n.png").role, RoleEntry::Normal { channels: 3 });
            assert_ne!(built.format("leaf.png"), Format::Bc1);
            for entry in &built.manifest.textures {
                let file = fs::read(built.folder.join(&entry.file)).unwrap();
                let (texture, format) = (container::read(&file).unwrap(), entry.format.gpu().unwrap());
                let (block @ Size { width, height }, extension) =
                    (format.block(), entry.file.rsplit('.').next().unwrap());
                assert!(
                    width == height && texture.size.to_whole_blocks(block) == texture.size,
                    "{engine} {}",
                    entry.file
                );
                if engine == "godot" {
                    assert!(extension == "ktx2" && [1, 4, 8].contains(&width) && format != Format::Etc2Rgba1);
                } else if format == Format::R8 {
                    assert_eq!(extension, "dds");
                } else {
                    assert_eq!(
                        (extension, texture.orientation, texture.colour_space),
                        ("ktx", Some(Orientation::BottomUp), None)
                    );
                }
            }
        }
    }
}

#[test]
fn godot_gets_a_resource_for_each_sprite_and_each_animated_file() {
    let project = Project::new();
    project.add("ui/disc.png", &disc(20)).write("art/hero.ase", sprite_file::walk());
    let built = build(&project, "desktop", "godot", "--role sprite");
    let text = |name: &str| String::from_utf8(project.read(&format!("public/desktop/{name}"))).unwrap();
    let ([x, y, ..], page) = (built.asset("ui/disc.png").rect, &built.texture("ui/disc.png").file);
    let expected = format!(
        "[gd_resource type=\"AtlasTexture\" load_steps=2 format=3]\n\n[ext_resource type=\"Texture2D\" path=\"../{page}\" id=\"1\"]\n\n\
         [resource]\natlas = ExtResource(\"1\")\nregion = Rect2({x}, {y}, 13, 13)\nmargin = Rect2(4, 4, 7, 7)\n"
    );
    assert_eq!(text("ui/disc.png.tres"), expected);
    let frames = text("hero.ase.frames.tres");
    assert!(
        frames.contains("path=\"hero.ase.2.tres\" id=\"3\"")
            && text("hero.ase.2.tres").contains("AtlasTexture")
    );
    let turn = "[{\"duration\": 1.02, \"texture\": ExtResource(\"3\")}, \
        {\"duration\": 1.01, \"texture\": ExtResource(\"2\")}],\n\"loop\": true,\n\"name\": &\"turn\"";
    assert!(frames.contains(turn) && frames.contains("&\"default\""), "{frames}");
}

#[test]
fn art_that_is_named_like_an_entry_point_keeps_its_own_files() {
    let project = Project::new();
    project
        .add("textures.png", &disc(9))
        .add("manifest.png", &disc(12))
        .add("sheet-0.png", &disc(14))
        .add("a.png", &disc(5));
    project.toml("[[rule]]\nfiles = 'a.png'\nrole = 'sprite'");
    let files = build(&project, "mobile", "pixi", "").manifest.files;
    assert_eq!(files.len() + 1, project.snapshot("public/mobile").len(), "{files:?}");
}

#[test]
fn in_a_2d_engine_a_texture_with_no_sheet_keeps_its_size() {
    let project = Project::new();
    project.add("tile.png", &noisy(45, 51, 1)).add("rock_normal.png", &ripples(64));
    project.toml("[[rule]]\nfiles = 'tile.png'\nwrap = true");
    for engine in ["pixi", "phaser"] {
        let web = build(&project, "web", engine, "--budget 14KiB");
        for variant in &web.manifest.variants {
            let built = Build::open(web.folder.join(&variant.name));
            let sizes = ["tile.png", "rock_normal.png"].map(|key| built.texture(key).size());
            assert_eq!(sizes, [Size::new(45, 51), Size::new(64, 64)], "{engine}, {}", variant.name);
        }
    }
}

#[test]
fn the_least_budget_that_the_web_reports_suits_every_variant() {
    let (project, command) = (game(), "build art -o public --target web --engine phaser --budget");
    let ran = project.run(&format!("{command} 100")).fails(3, &["the engine cannot scale it"]);
    let least = ran.stderr.split("that can is ").nth(1).unwrap().split(' ').next().unwrap();
    project.run(&format!("{command} {least}")).succeeds();
}

#[test]
fn a_lone_image_in_phaser_is_uncompressed_if_its_floor_needs_that() {
    let project = Project::new();
    project.add("text.png", &noisy(40, 40, 1)).toml("[[rule]]\nfiles = '*'\nmin-psnr = 70");
    assert_eq!(build(&project, "etc2", "phaser", "--budget 1MiB").format("text.png"), Format::Rgba8);
}

#[test]
fn what_an_engine_cannot_load_is_an_error() {
    let project = Project::new();
    project.add("leaf.png", &disc(40));
    for (arguments, rule, words) in [
        ("mobile --engine three", "format = 'astc-8x8'", ["three", "astc-8x8"]),
        ("mobile --engine pixi", "format = 'astc-6x6'", ["pixi", "astc-6x6"]),
        ("mobile --engine unity", "format = 'astc-8x5'", ["unity", "astc-8x5"]),
        ("desktop --engine love", "format = 'bc1'", ["love", "bc1"]),
        ("desktop --engine phaser", "scale = 0.5", ["scale", "draw it smaller"]),
        ("desktop --engine pixi", "scale = 0.3", ["scale", "eighths"]),
        ("desktop --engine pixi", "mips = true", ["pixi", "mips"]),
        ("desktop --engine love", "role = 'recolour'", ["love", "index map"]),
        ("desktop --engine love", "wrap = true\nmax-size = 32", ["max-size", "another size"]),
        ("web", "format = 'bc7'", ["web variant", "bc7"]),
    ] {
        project.toml(&format!("[[rule]]\nfiles = '*'\n{rule}"));
        project
            .run(&format!("build art -o out --target {arguments}"))
            .fails(1, &words)
            .fails(1, &["leaf.png"]);
    }
    project
        .toml("")
        .run("build art -o out --target web --engine godot")
        .fails(2, &["pixi, phaser and three"]);
    project
        .toml("[target.mobile]\nengine = 'pixie'")
        .try_build("")
        .fails(1, &["texfit.toml", "did you mean `pixi`"]);
    project.toml("[target.mobile]\nengine = 'unity'\nzstd = true").try_build("").fails(1, &["zstd"]);
}
