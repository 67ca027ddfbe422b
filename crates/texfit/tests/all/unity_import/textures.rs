//! The choice for a texture of its own.

use texfit::{Image, Size};

use super::{Game, guid, pin, texture_meta};
use crate::support::{Build, disc, encoded, gradient, grey, noisy, pixel_art, ripples};

fn mixed() -> Game {
    let game = Game::new();
    game.texture("rock.png", &noisy(128, 128, 1), "")
        .texture("sky.png", &gradient(250, 120), "")
        .texture("bumps.png", &ripples(128), "textureType: 1")
        .texture("rough.png", &grey(64), "textureType: 10, singleChannelComponent: 1")
        .sprite("hero.png", &noisy(100, 60, 2), "");
    game
}

#[test]
fn choices_are_the_importers_own_and_fit_the_budget() {
    let game = mixed();
    let before = game.0.snapshot("Assets");
    for (target, platforms, formats) in [
        ("mobile", &["Android", "iPhone"][..], &[4, 63, 41, 48, 49, 50, 51, 52, 53][..]),
        ("etc2", &["Android"], &[4, 63, 41, 45]),
        ("desktop", &["Standalone"], &[4, 63, 10, 25, 26, 27]),
    ] {
        let fit = game.fit(&format!("{target} --budget 24KiB"));
        assert_eq!(fit.json["platforms"], serde_json::json!(platforms));
        assert!((20 * 1024..=24 * 1024).contains(&fit.total()), "{target}: {}", fit.total());
        assert_eq!(fit.paths("choices").iter().map(|key| fit.bytes(key)).sum::<u64>(), fit.total());
        for key in fit.paths("choices") {
            let (entry, (_, max_size)) = (fit.entry(key), fit.choice(key));
            assert_eq!(entry["guid"], guid(key));
            assert!(formats.contains(&entry["unity_format"].as_u64().unwrap()), "{entry}");
            assert!(max_size.is_power_of_two() && (32..=2048).contains(&max_size), "{entry}");
        }
        let written = game.0.snapshot(&format!("texfit-out/{target}"));
        assert!(written.keys().map(|path| path.to_str().unwrap()).eq(["manifest.json", "unity-import.json"]));
    }
    assert_eq!(game.0.snapshot("Assets"), before);
}

#[test]
fn psnr_is_labelled_an_estimate() {
    let game = mixed();
    let fit = game.fit("mobile --budget 24KiB");
    assert!(fit.ran.stdout.contains("dB (an estimate"), "{}", fit.ran.stdout);
    assert!(fit.entry("rock.png")["estimated_psnr"].is_f64());
    assert!(Build::open(game.0.path("texfit-out/mobile")).manifest.estimated);
    assert_eq!(game.fit("mobile --budget 24KiB --json").ran.json()["targets"][0]["estimated"], true);
}

#[test]
fn the_meta_file_gives_the_role_and_the_name_does_not() {
    let game = mixed();
    let smoothness = Image::from_fn(Size::new(32, 32), |x, _| [90, 120, 30, x as u8]);
    game.texture("wall_normal.png", &ripples(32), "")
        .texture("orm.png", &noisy(32, 32, 3), "sRGBTexture: 0")
        .texture("albedo.png", &smoothness, "")
        .sprite("coin.png", &pixel_art(16), "filterMode: 0, textureCompression: 0");
    let fit = game.fit("desktop --budget 60KiB");
    let build = Build::open(game.0.path("texfit-out/desktop"));
    for (key, role, srgb, levels) in [
        ("wall_normal.png", "texture", true, 6),
        ("bumps.png", "normal", false, 8),
        ("rough.png", "mask", false, 7),
        ("orm.png", "data", false, 6),
        ("albedo.png", "data", true, 6),
        ("coin.png", "pixel-art", true, 1),
    ] {
        let texture = build.texture(key);
        assert_eq!((&build.asset(key).role.to_string()[..], texture.srgb), (role, srgb), "{key}");
        assert_eq!(texture.levels, levels - (build.asset(key).size[0] / texture.width).ilog2(), "{key}");
    }
    assert_eq!([fit.choice("bumps.png").0, fit.choice("coin.png").0], ["bc5", "rgba8"]);
}

#[test]
fn bytes_follow_max_size_rounding_and_mips() {
    let game = Game::new();
    let picture = gradient(300, 100);
    game.texture("nearest.png", &picture, "")
        .texture("larger.png", &picture, "nPOTScale: 2, enableMipMap: 0")
        .texture("smaller.png", &picture, "nPOTScale: 3, enableMipMap: 0")
        .texture("held.png", &picture, "maxTextureSize: 64, enableMipMap: 0")
        .sprite("sprite.png", &picture, "nPOTScale: 1, maxTextureSize: 128")
        .rules(&pin("**", "astc-8x8"));
    let fit = game.fit("mobile");
    // 256x128, and eight more levels.
    assert_eq!(fit.bytes("nearest.png"), 16 * (512 + 128 + 32 + 8 + 2 + 1 + 1 + 1 + 1));
    assert_eq!(fit.bytes("larger.png"), 512 * 128 / 4);
    assert_eq!(fit.bytes("smaller.png"), 256 * 64 / 4);
    assert_eq!((fit.choice("held.png").1, fit.bytes("held.png")), (64, 64 * 32 / 4));
    // 128x43.
    assert_eq!(fit.bytes("sprite.png"), 16 * 6 * 16);
}

#[test]
fn sizes_that_unity_cannot_compress_stay_uncompressed() {
    let game = Game::new();
    game.sprite("odd.png", &gradient(50, 30), "").sprite("mipped.png", &gradient(48, 24), "enableMipMap: 1");
    let desktop = game.fit("desktop");
    assert_eq!((desktop.choice("odd.png").0, desktop.bytes("odd.png")), ("rgba8", 50 * 30 * 4));
    desktop.warns(&["odd.png", "multiples of 4"]);

    let mobile = game.fit("mobile");
    assert!(mobile.choice("odd.png").0.starts_with("astc"));
    assert_eq!(mobile.bytes("mipped.png"), 4 * (48 * 24 + 24 * 12 + 12 * 6 + 6 * 3 + 3 + 1));
    mobile.warns(&["mipped.png", "powers of two"]);

    // At 32x16 it can be compressed.
    assert_eq!(game.fit("mobile --budget 2KiB").choice("mipped.png").1, 32);
    game.rules(&pin("odd.png", "bc7")).try_fit("desktop").fails(1, &["odd.png", "multiples of 4"]);
}

#[test]
fn what_is_addressed_by_texel_is_never_scaled() {
    let game = Game::new();
    let picture = noisy(128, 128, 4);
    game.sprite("free.png", &picture, "")
        .sprite("panel.png", &picture, "spriteBorder: {x: 8}")
        .sprite("point.png", &picture, "filterMode: 0")
        .sprite("readable.png", &picture, "isReadable: 1")
        .texture("table.png", &noisy(64, 4, 5), "sRGBTexture: 0, enableMipMap: 0, textureCompression: 0");
    let least = game.try_fit("mobile --budget 1 --json").fails(3, &[]).json()["smallest_budget"].clone();
    let fit = game.fit(&format!("mobile --budget {least}"));
    assert_eq!(fit.choice("free.png"), ("astc-12x12", 32));
    for key in ["panel.png", "point.png", "readable.png"] {
        assert_eq!(fit.choice(key), ("astc-12x12", 2048), "{key}");
    }
    assert_eq!(fit.choice("table.png"), ("rgba8", 2048));
}

#[test]
fn rules_steer_the_fit_and_those_that_cannot_are_errors() {
    let game = mixed();
    game.rules(
        "[[rule]]\nfiles = 'rock.png'\nmin-psnr = 33\n[[rule]]\nfiles = 'sky.png'\nmax-size = 100\n\
         [[rule]]\nfiles = 'bumps.png'\nscale = 0.5\n[[rule]]\nfiles = 'hero.png'\nexclude = true",
    );
    let fit = game.fit("mobile --budget 30KiB");
    assert!(fit.entry("rock.png")["estimated_psnr"].as_f64().unwrap() >= 33.0);
    assert!(fit.choice("sky.png").1 <= 64);
    assert_eq!(fit.choice("bumps.png").1, 64);
    assert!(!fit.paths("choices").contains(&"hero.png"));

    for (setting, words) in [
        ("format = 'astc-6x5'", "cannot load"),
        ("mips = false", "Generate Mipmaps"),
        ("role = 'recolour'", "only a format and a Max Size"),
    ] {
        game.rules(&format!("[[rule]]\nfiles = 'rock.png'\n{setting}"));
        game.try_fit("mobile").fails(1, &["rock.png", words]);
    }
    game.try_fit("web").fails(2, &["web"]);
}

#[test]
fn an_edited_meta_file_is_seen_and_the_lock_keeps_the_rest() {
    let game = mixed();
    game.rules("[target.mobile]\nbudget = '24KiB'");
    let first = game.fit("mobile --depfile inputs.d");
    assert!(game.0.text("inputs.d").contains("rock.png.meta"));
    game.try_fit("mobile --check").succeeds();

    game.meta("rock.png", &texture_meta("enableMipMap: 0"));
    game.try_fit("mobile --check").fails(1, &["rock.png has changed"]);
    let second = game.fit("mobile");
    assert_ne!(second.bytes("rock.png"), first.bytes("rock.png"));
    assert_eq!(second.entry("sky.png"), first.entry("sky.png"));
    assert_eq!(game.fit("mobile --no-cache").json, second.json);
}

#[test]
fn meta_files_are_read_however_they_were_saved() {
    let game = mixed();
    let clean = game.fit("mobile --budget 24KiB").json;
    for key in ["rock.png", "hero.png"] {
        let name = format!("Assets/{key}.meta");
        game.0.write(&name, format!("\u{feff}{}", game.0.text(&name).replace('\n', "\r\n")));
    }
    assert_eq!(game.fit("mobile --budget 24KiB").json, clean);
}

#[test]
fn a_tiff_gets_the_choice_that_a_png_does() {
    let (game, picture) = (Game::new(), noisy(64, 64, 1));
    game.texture("a.png", &picture, "").asset(
        "b.TIF",
        encoded(&picture, image::ImageFormat::Tiff),
        &texture_meta(""),
    );
    // Without a lossy format, neither has a PSNR.
    let fit = game.rules(&pin("*", "astc-6x6")).fit("mobile");
    let get_psnr = |key| fit.entry(key)["estimated_psnr"].as_f64().unwrap();
    assert_eq!(get_psnr("b.TIF"), get_psnr("a.png"));
    assert_eq!(fit.choice("b.TIF"), fit.choice("a.png"));
    assert!(!fit.ran.stderr.contains("passed over"), "{}", fit.ran.stderr);
}

#[test]
fn meta_files_from_before_unity_5_5_are_read() {
    let game = Game::new();
    let old = "TextureImporter:\n  mipmaps:\n    enableMipMap: 0\n  bumpmap:\n    externalNormalMap: 1\n    \
               heightScale: .25\n  maxTextureSize: 32\n  textureType: 5\n  buildTargetSettings: []\n";
    game.asset("old.png", encoded(&ripples(64), image::ImageFormat::Png), old);
    let fit = game.fit("desktop --budget 1KiB");
    assert_eq!((fit.choice("old.png"), fit.total()), (("bc5", 32), 1024));
}

#[test]
fn bad_files_are_all_named_and_the_last_choices_stay() {
    let game = mixed();
    game.fit("mobile");
    let last = game.0.snapshot("texfit-out/mobile");
    game.meta("rock.png", "<<<<<<< HEAD\n").meta("sky.png", &texture_meta("maxTextureSize: large"));
    game.try_fit("mobile")
        .fails(1, &["rock.png.meta has a merge conflict", "sky.png.meta is damaged", "line"]);

    game.meta("sky.png", &texture_meta(""));
    game.asset("rock.png", "version https://git-lfs.github.com/spec/v1", &texture_meta(""));
    game.try_fit("mobile").fails(1, &["rock.png", "git lfs pull"]);
    assert_eq!(game.0.snapshot("texfit-out/mobile"), last);

    crate::support::Project::mixed().try_build("--engine unity-import").fails(1, &["Assets folder"]);
}

#[test]
fn psnr_is_monotonic_in_budget() {
    let game = Game::new();
    game.texture("rock.png", &noisy(128, 128, 1), "").texture("sky.png", &gradient(64, 128), "");
    game.sprite("disc.png", &disc(64), "").sprite("moss.png", &noisy(72, 40, 2), "");
    for target in ["desktop", "mobile", "etc2"] {
        crate::budget_sweep::assert_monotonic_from_minimum(&texfit::build::Request {
            targets: vec![target.into()],
            engine: Some(texfit::Engine::UnityImport),
            ..texfit::build::Request::new(game.0.path("Assets"), game.0.path("out"))
        });
    }
}
