//! `texfit convert` and `texfit info`.

use texfit::{Format, Image, Size, source};
use texfit_runtime::{ColourSpace, Orientation, Texture, container};

use crate::support::*;

impl Project {
    fn texture(&self, name: &str) -> Texture<'static> {
        container::read(&self.read(name)).unwrap().into_owned()
    }

    fn picture(&self, name: &str) -> Image {
        source::read(&self.path(name)).unwrap()
    }
}

#[test]
fn an_image_goes_through_every_container_and_comes_back_exact() {
    let project = Project::new();
    project.add("a.png", &disc(21));
    for step in
        ["art/a.png -o b.DDS", "b.DDS -o c.ktx --big-endian", "c.ktx -o d.ktx2 --zstd", "d.ktx2 -o new/e.png"]
    {
        assert_eq!(project.run(&format!("convert {step}")).succeeds().stderr, "");
    }
    assert_eq!(project.picture("new/e.png"), disc(21));
    assert_eq!(project.texture("d.ktx2").colour_space, Some(ColourSpace::Srgb));
}

#[test]
fn between_containers_the_blocks_are_untouched_and_losses_are_named() {
    let project = Project::mixed();
    project.run("convert art/rock.png -o a.ktx2 --format astc-8x5 --mips --flip-y").succeeds();
    assert_eq!(project.run("convert a.ktx2 -o b.ktx").succeeds().stderr, "");
    assert_eq!(project.texture("b.ktx"), project.texture("a.ktx2"));
    let warnings = project.run("convert b.ktx -o c.astc").succeeds().stderr;
    assert!(["mips", "sRGB", "upside down"].iter().all(|word| warnings.contains(word)), "{warnings}");
    assert_eq!(project.texture("c.astc").levels[..], project.texture("a.ktx2").levels[..1]);
}

#[test]
fn flip_y_stores_the_bottom_row_first_and_a_png_comes_out_upright() {
    let project = Project::new();
    let source = noisy(10, 7, 1);
    project.add("a.png", &source);
    for step in [
        "art/a.png -o up.ktx2 --flip-y",
        "art/a.png -o down.dds",
        "down.dds -o up.dds --flip-y",
        "up.ktx2 -o again.ktx --flip-y",
    ] {
        project.run(&format!("convert {step}")).succeeds();
    }
    for name in ["up.ktx2", "up.dds", "again.ktx"] {
        assert_eq!(project.texture(name).levels[0][..40], *source.row(6).as_flattened(), "{name}");
    }
    assert_eq!(project.texture("up.ktx2").orientation, Some(Orientation::BottomUp));
    for step in ["up.ktx2", "up.ktx2 --flip-y", "up.dds --input-flipped", "down.dds"] {
        project.run(&format!("convert {step} -o back.png")).succeeds();
        assert_eq!(project.picture("back.png"), source, "{step}");
        std::fs::remove_file(project.path("back.png")).unwrap();
    }
}

#[test]
fn colour_is_labelled_and_never_converted() {
    let project = Project::new();
    project.add("a.png", &Image::from_fn(Size::new(8, 8), |_, _| [128, 64, 32, 255]));
    for (flag, expected) in [("", ColourSpace::Srgb), ("--linear", ColourSpace::Linear)] {
        project.run(&format!("convert art/a.png -o a.ktx2 --format astc-4x4 --mips {flag}")).succeeds();
        let texture = project.texture("a.ktx2");
        assert_eq!(
            (texture.colour_space, source::upright(&texture, 3).unwrap().pixels()[0]),
            (Some(expected), [128, 64, 32, 255])
        );
    }
}

#[test]
fn mips_are_added_below_the_blocks_that_are_there_and_kept_across_formats() {
    let project = Project::mixed();
    for step in [
        "art/rock.png -o a.astc --format astc-6x6",
        "a.astc -o b.ktx2 --mips --srgb",
        "b.ktx2 -o c.dds --format rgb565",
    ] {
        project.run(&format!("convert {step}")).succeeds();
    }
    assert_eq!(project.texture("b.ktx2").levels[0], project.texture("a.astc").levels[0]);
    assert_eq!((project.texture("b.ktx2").levels.len(), project.texture("c.dds").levels.len()), (7, 7));
}

#[test]
fn padding_keeps_every_pixel_in_place_and_resizing_fills_the_texture() {
    let project = Project::new();
    project.add("a.png", &gradient(13, 10));
    for flag in ["--pad", "--pad --flip-y", "--resize"] {
        let ran = project
            .run(&format!("convert art/a.png -o a.ktx2 --format astc-4x4 --measure --json {flag}"))
            .succeeds();
        let picture = project.picture("a.ktx2");
        assert_eq!(picture.size(), Size::new(16, 12));
        assert!(ran.json()["files"][0]["psnr"].as_f64().unwrap() > 33.0 && picture.is_opaque());
        assert_eq!(picture.row(9)[12][0] > 170, flag != "--resize", "{flag}");
    }
}

#[test]
fn measure_prints_the_psnr_of_the_file() {
    let project = Project::mixed();
    let printed =
        project.run("convert art/rock.png -o a.astc --format astc-8x8 --measure --linear").succeeds().stdout;
    let (source, back) = (project.picture("art/rock.png"), project.picture("a.astc"));
    let values = source.pixels().as_flattened().iter().zip(back.pixels().as_flattened());
    let mean =
        values.map(|(one, other)| f64::from(one.abs_diff(*other)).powi(2)).sum::<f64>() / (96.0 * 80.0 * 4.0);
    assert!(printed.contains(&format!("PSNR {:.2} dB", 10.0 * (255.0 * 255.0 / mean).log10())), "{printed}");
}

#[test]
fn a_format_that_drops_channels_warns() {
    let project = Project::mixed();
    project.add("grey.png", &grey(8)).add("normal.png", &ripples(32));
    let warning =
        |arguments: &str| project.run(&format!("convert -o a.ktx2 art/{arguments}")).succeeds().stderr;
    assert!(warning("fx/disc.png --format rgb565").contains("keeps no alpha"));
    assert!(warning("rock.png --format r8").contains("keeps only red"));
    assert_eq!(warning("grey.png --format r8") + &warning("normal.png --format rg8"), "");
}

#[test]
fn a_folder_converts_to_a_folder_and_one_bad_file_stops_no_other() {
    let project = Project::mixed();
    project.write("art/bad.dds", "DDS |").run("convert art -o art/out").fails(2, &["--container"]);
    for _ in 0..2 {
        project
            .run("convert art -o art/out --container ktx --format astc-6x6")
            .fails(1, &["bad.dds", "cut short"]);
        let names: Vec<_> = project.snapshot("art/out").into_keys().collect();
        let expected = [".texfit-outputs", "fx/.texfit-outputs", "fx/disc.ktx", "rock.ktx", "sky.ktx"];
        assert_eq!(names, expected.map(std::path::PathBuf::from));
    }
}

#[test]
fn a_failed_conversion_leaves_nothing_behind_and_replaces_nothing() {
    let project = Project::mixed();
    project.run("convert art/rock.png -o good.ktx2").succeeds();
    let good = project.read("good.ktx2");
    project.write("short.ktx2", &good[..good.len() - 1]);
    let before = project.snapshot("");
    project.run("convert short.ktx2 -o good.ktx2").fails(1, &["short.ktx2", "cut short"]);
    project.run("convert good.ktx2 -o new/a.astc").fails(1, &["cannot hold rgba8", "--format"]);
    project.run("convert good.ktx2 -o ./art/../good.ktx2 --zstd").fails(1, &["never replaced"]);
    project.run("convert good.ktx2 -o a.jpg").fails(2, &[".ktx2"]);
    project.run("convert good.ktx2 -o a.dds --zstd").fails(2, &["only for KTX2"]);
    project.run("convert good.ktx2 -o a.dds --format bc8").fails(2, &["bc7"]);
    assert!(project.snapshot("") == before && !project.path("new").exists());
}

#[test]
fn info_describes_each_file_and_names_those_that_it_cannot() {
    let project = Project::mixed();
    project.run("convert art/rock.png -o a.dds --format astc-10x10 --mips --linear").succeeds();
    let text = project.run("info a.dds art/sky.png").succeeds().stdout;
    assert!(
        ["astc-10x10", "96x80", "wgpu refuses", "120x72"].iter().all(|word| text.contains(word)),
        "{text}"
    );
    let json = project.run("info a.dds missing.ktx --json").fails(1, &["missing.ktx"]).json();
    let file = &json["files"][0];
    assert_eq!(
        (&file["container"], &file["levels"], &file["bytes"]),
        (&"dds".into(), &7.into(), &1776.into())
    );
    assert_eq!((&file["colour_space"], &file["orientation"]), (&"unknown".into(), &"unknown".into()));
}

#[test]
fn a_build_passes_a_texture_through_when_that_is_best() {
    let project = Project::new();
    project
        .add("a.png", &noisy(96, 80, 1))
        .run("convert art/a.png -o art/rock.dds --format astc-6x6 --mips")
        .succeeds();
    project.toml("[[rule]]\nfiles = 'a.png'\nexclude = true");
    for budget in ["", "--budget 1MiB", "--budget 5200"] {
        assert_eq!(project.build(budget).asset("rock.dds").psnr, None);
        assert_eq!(project.texture("out/mobile/rock.ktx2").levels, project.texture("art/rock.dds").levels);
    }
    assert!(project.build("--budget 2000").manifest.bytes <= 2000);
}

#[test]
fn a_build_turns_a_texture_upright_and_keeps_it_linear() {
    let project = Project::new();
    project.write("a.png", encoded(&gradient(300, 20), image::ImageFormat::Png));
    project.run("convert a.png -o art/a.ktx2 --format astc-4x4 --flip-y --linear").succeeds();
    let build = project.build("--budget 1MiB");
    assert_eq!((build.format("a.ktx2"), build.texture("a.ktx2").srgb), (Format::Rgba8, false));
    assert!(largest_difference(&build.levels("a.ktx2")[0], &gradient(300, 20)) < 6);
}

#[test]
fn bc_needs_whole_blocks_and_says_how_to_get_them() {
    let project = Project::new();
    project.add("a.png", &gradient(13, 1));
    project.run("convert art/a.png -o a.dds --format bc7").fails(1, &["13x1", "--pad", "--resize"]);
    for flag in ["--pad", "--resize"] {
        project.run(&format!("convert art/a.png -o a.dds --format bc7 {flag}")).succeeds();
        assert!(project.picture("a.dds").size() == Size::new(16, 4) && project.picture("a.dds").is_opaque());
    }
    project.run("convert art/a.png -o a.ktx --format etc2-rgb").succeeds();
}

#[test]
fn a_flipped_file_that_does_not_say_so_can_be_labelled_without_loss() {
    let project = Project::mixed();
    project.run("convert art/rock.png -o a.dds --format bc1 --flip-y").succeeds();
    project.run("convert a.dds -o new/ --container ktx2 --input-flipped --flip-y").succeeds();
    let labelled = project.texture("new/a.ktx2");
    assert_eq!(
        (labelled.orientation, labelled.levels),
        (Some(Orientation::BottomUp), project.texture("a.dds").levels)
    );
}

#[test]
fn a_folder_of_art_inside_the_input_is_not_replaced() {
    let project = Project::mixed();
    project
        .add("disc.png", &gradient(8, 8))
        .run("convert art -o art/fx --container png")
        .fails(1, &["never replaced"]);
    assert_eq!(project.picture("art/fx/disc.png"), disc(61));
}

#[test]
fn unlabelled_astc_passes_through_a_build_and_info_lists_that() {
    let project = Project::new();
    project.write("a.png", encoded(&noisy(40, 40, 1), image::ImageFormat::Png));
    project.run("convert a.png -o art/a.astc --format astc-8x8").succeeds();
    assert_eq!(project.build("--budget 1MiB").asset("a.astc").psnr, None);
    assert!(project.run("info out").succeeds().stdout.contains("astc-8x8"));
}
