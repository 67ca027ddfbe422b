//! Budgets, weights, floors and pins, on the bytes that are written.

use texfit::{Format, Image, Platform, Size};

use crate::support::*;

#[test]
fn the_budget_is_nearly_filled_and_never_exceeded() {
    let project = Project::mixed();
    for number in 2..7 {
        project.add(&format!("{number}.png"), &noisy(20 * number, 50, number.into()));
    }
    for (budget, effort) in [(4500, "normal"), (9000, "draft"), (14_000, "best")] {
        let build = project.build(&format!("--budget {budget} --effort {effort}"));
        let on_disk = build.manifest.assets.keys().flat_map(|key| {
            build.file(key).levels().map(|level| level.data.len() as u64).collect::<Vec<_>>()
        });
        assert_eq!(on_disk.sum::<u64>(), build.manifest.bytes);
        assert!(
            (budget * 99 / 100..=budget).contains(&build.manifest.bytes),
            "{} of {budget}",
            build.manifest.bytes
        );
    }
}

#[test]
fn bytes_go_to_detail_and_not_to_a_gradient() {
    let build = Project::mixed().build("--budget 5000 --no-mips").manifest;
    let bytes = |key: &str| build.textures[build.assets[key].texture].bytes;
    assert!(bytes("rock.png") > 5 * bytes("sky.png"));
}

#[test]
fn a_small_subject_on_a_plain_ground_keeps_more_texels_than_faint_detail_all_over() {
    // 16 dark discs lose about as much at any scale as 256 faint ones.
    let discs = |reach: u32, shade: u8| {
        Image::from_fn(Size::new(512, 512), |x, y| {
            let is_disc =
                x.max(y) < reach && (x % 32).abs_diff(16).pow(2) + (y % 32).abs_diff(16).pow(2) < 150;
            if is_disc { [shade, shade, shade, 255] } else { [200, 200, 200, 255] }
        })
    };
    let project = Project::new();
    project.add("one.png", &discs(128, 40)).add("other.png", &discs(512, 160));
    let build = project.build("--budget 2000 --no-mips --role texture");
    let area = |key| build.texture(key).size().area();
    assert!(area("one.png") > 3 * area("other.png"), "{:?}", build.manifest.textures);
}

#[test]
fn growing_to_whole_blocks_does_not_make_other_sizes_look_free() {
    // BC's error hides all that growing to 404 loses. The best choice is narrow, with every row kept exactly.
    let stripe =
        |x: u32, y: u32| [y * 37 % 200, y * 91 % 200, y * 53 % 200 + x / 10, 255].map(|value| value as u8);
    let project = Project::new();
    project.add("a.png", &Image::from_fn(Size::new(402, 128), stripe));
    project.run("build art -o out --target desktop --budget 12864 --no-mips").succeeds();
    let psnr = Build::open(project.path("out/desktop")).psnr("a.png");
    assert!(psnr > 60.0, "{psnr}");
}

#[test]
fn an_image_that_varies_along_one_axis_is_scaled_along_the_other() {
    let project = Project::new();
    let mut random = fastrand::Rng::with_seed(5);
    let stripes: Vec<u8> = (0..128).map(|_| random.u8(..)).collect();
    project
        .add("stripes.png", &Image::from_fn(Size::new(128, 128), |x, _| [stripes[x as usize], 90, 40, 255]));
    let build = project.build("--budget 1500 --no-mips --role texture");
    let texture = build.texture("stripes.png");
    assert!(texture.width == 128 && texture.height <= 16, "{texture:?}");
}

#[test]
fn a_weight_moves_bytes_to_its_asset() {
    let project = Project::new();
    project.add("a.png", &noisy(64, 64, 1)).add("b.png", &noisy(64, 64, 1));
    let build = project.toml("[[rule]]\nfiles = 'b.png'\nweight = 8").build("--budget 4000");
    assert!(build.psnr("b.png") > build.psnr("a.png") + 2.0);
}

#[test]
fn a_floor_holds_at_the_cost_of_other_assets() {
    let project = Project::mixed();
    project.add("cliff.png", &noisy(96, 80, 2));
    assert!(project.build("--budget 9000").psnr("rock.png") < 37.0);
    let build = project.toml("[[rule]]\nfiles = 'rock.png'\nmin-psnr = 37").build("--budget 9000");
    assert!(build.psnr("rock.png") >= 37.0 && build.manifest.bytes <= 9000);
}

#[test]
fn pins_reserve_and_max_size_hold() {
    let project = Project::mixed();
    project.toml(
        "[target.mobile]\nbudget = 40000\nreserve = '50%'\nmax-size = 100\n\
         [[rule]]\nfiles = 'rock.png'\nformat = 'astc-10x5'\nscale = 0.5\nmips = false\n\
         [[rule]]\nfiles = 'fx'\nformat = 'rgba4444'\nmax-size = 32",
    );
    let build = project.build("");
    let rock = build.texture("rock.png");
    assert_eq!(
        (rock.format.gpu().unwrap(), rock.width, rock.height, rock.levels),
        (Format::Astc10x5, 48, 40, 1)
    );
    let disc = build.texture("fx/disc.png");
    assert!(disc.format == Format::Rgba4444 && !disc.srgb && disc.width <= 32);
    assert!(build.texture("sky.png").width <= 100);
    assert!(build.manifest.bytes <= 20_000 && build.manifest.budget == Some(40_000));
}

#[test]
fn with_no_budget_each_asset_gets_its_smallest_format_that_reaches_45_db() {
    let project = Project::mixed();
    let mut random = fastrand::Rng::with_seed(9);
    project.add("static.png", &Image::from_fn(Size::new(24, 24), |_, _| random.u32(..).to_le_bytes()));
    let free = project.build("--no-mips");
    assert_eq!(free.texture("static.png").format, Format::Rgba8);
    for (key, asset) in &free.manifest.assets {
        assert!(free.psnr(key) >= 45.0 && asset.rect[2..] == asset.size, "{key}");
    }
    for format in Platform::Mobile.formats() {
        let pinned = project.toml(&format!("[[rule]]\nfiles = '**'\nformat = '{format}'")).build("--no-mips");
        for key in free.manifest.assets.keys() {
            assert!(
                pinned.psnr(key) < 45.0 || pinned.texture(key).bytes >= free.texture(key).bytes,
                "{key} in {format}"
            );
        }
    }
}

#[test]
fn the_smallest_budget_that_is_reported_works() {
    let project = Project::mixed();
    project.add("hero.png", &pixel_art(16));
    project.toml("[target.mobile]\nreserve = '10%'\n[[rule]]\nfiles = 'rock.png'\nmin-psnr = 33");
    let refused =
        project.try_build("--budget 500 --json").fails(3, &["rock.png (held by min-psnr)", "hero.png"]);
    let smallest = refused.json()["smallest_budget"].as_u64().unwrap();
    assert!(refused.stderr.contains(&format!("{smallest} bytes")));
    assert!(project.build(&format!("--budget {smallest}")).psnr("rock.png") >= 33.0);
    project.try_build(&format!("--budget {}", smallest * 9 / 10)).fails(3, &[]);
}

#[test]
fn a_floor_that_a_compressed_format_meets_does_not_force_a_larger_one() {
    let project = Project::new();
    project.write("art/logo.png", std::fs::read(demo().join("ui/logo.png")).unwrap());
    for effort in ["draft", "normal"] {
        let pinned =
            project.toml("[[rule]]\nfiles = '*'\nformat = 'astc-4x4'").build(&format!("--effort {effort}"));
        project.toml(&format!("[[rule]]\nfiles = '*'\nmin-psnr = {}", pinned.psnr("logo.png") - 0.1));
        project.build(&format!("--effort {effort} --budget {}", pinned.manifest.bytes));
    }
}

#[test]
fn a_floor_that_a_pin_rules_out_is_named() {
    let project = Project::mixed();
    project.toml("[[rule]]\nfiles = 'rock.png'\nmin-psnr = 50\nformat = 'astc-12x12'");
    for budget in ["", "--budget 1MiB"] {
        project.try_build(budget).fails(3, &["rock.png", "min-psnr = 50", "astc-12x12"]);
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let project = Project::mixed();
    project.add("large.png", &noisy(300, 260, 4)).add("twin.png", &noisy(96, 80, 1));
    project.assert_build_ignores_thread_count("--target mobile --budget 20000");
}

#[test]
fn the_demo_fits_its_budget_with_real_choices() {
    let project = Project::demo();
    project.run("build art --effort draft -o out --target phone").succeeds();
    let manifest = Build::open(project.path("out/phone")).manifest;
    let usable = manifest.budget.unwrap() * 95 / 100;
    assert!((usable * 99 / 100..=usable).contains(&manifest.bytes));
    let formats: std::collections::HashSet<Format> =
        manifest.textures.iter().filter_map(|texture| texture.format.gpu()).collect();
    assert!(formats.len() >= 6 && manifest.assets.values().any(|asset| asset.rect[2..] != asset.size));
}
