use std::collections::BTreeSet;

use texfit::{
    Format, Image, Size,
    raster::{ColourSpace, Content, Distortion, framed_error},
};
use texfit_runtime::{Rect, manifest::RoleEntry};

use super::{sprite, untrimmed, with_sprites};
use crate::support::{Build, Project, disc, gradient, noisy, pixel_art};

pub fn rect([x, y, width, height]: [u32; 4]) -> Rect {
    Rect { x, y, width, height }
}

fn build(project: &Project, target: &str, arguments: &str) -> Build {
    project.run(&format!("build art -o out --target {target} --role sprite {arguments}")).succeeds();
    Build::open(project.path(&format!("out/{target}")))
}

fn mixed() -> Project {
    let project = with_sprites(40, 60);
    project.add("sky.png", &gradient(120, 70)).add("rock.png", &noisy(50, 50, 1));
    project
}

#[test]
fn pages_fit_the_budget_and_each_sprite_has_its_own_blocks_and_a_true_psnr() {
    let project = mixed();
    for (target, budget) in [("mobile", 20_000), ("mobile", 6000), ("desktop", 25_000), ("etc2", 25_000)] {
        let build = build(&project, target, &format!("--budget {budget}"));
        assert!(
            (budget * 9 / 10..=budget).contains(&build.manifest.bytes),
            "{target}: {}",
            build.manifest.bytes
        );
        assert!(build.manifest.textures.len() <= 5);
        let mut blocks = BTreeSet::new();
        for (key, asset) in &build.manifest.assets {
            let (texels, block, source) =
                (rect(asset.rect), build.format(key).block(), project.image(&format!("art/{key}")));
            // With the texel around it that filtering reads.
            for row in (texels.y - 1) / block.height..=texels.bottom() / block.height {
                assert!(
                    ((texels.x - 1) / block.width..=texels.right() / block.width)
                        .all(|column| blocks.insert((asset.texture, column, row)))
                );
            }
            let kept = source.cropped(rect(asset.trim));
            assert_eq!(untrimmed(&kept, asset.trim[0], asset.trim[1], source.size()), source);
            let error =
                framed_error(&kept, &build.levels(key)[0], texels, Content::Colour, ColourSpace::Srgb);
            assert_eq!(
                Distortion { error, values: 4 * source.size().area() as u64 }.rounded_psnr(),
                asset.psnr,
                "{key}"
            );
        }
        assert!(build.manifest.assets.values().any(|asset| asset.rect[2] < asset.trim[2]));
    }
}

#[test]
fn pages_that_are_powers_of_two_still_use_most_of_the_budget() {
    let project = mixed();
    project.toml("[target.mobile]\npower-of-two = true\n[[rule]]\nfiles = '*'\nmips = true");
    for budget in [30_000, 45_000, 60_000] {
        let bytes = build(&project, "mobile", &format!("--budget {budget} --effort draft")).manifest.bytes;
        assert!((budget / 2..=budget).contains(&bytes), "{bytes} of {budget}");
    }
}

#[test]
fn the_least_budget_that_is_reported_works() {
    let project = mixed();
    let refusal = project.try_build("--role sprite --budget 100 --json").fails(3, &[]).json();
    let least = refusal["smallest_budget"].as_u64().unwrap();
    assert!(build(&project, "mobile", &format!("--budget {least}")).manifest.bytes <= least);
}

#[test]
fn floors_hold_with_a_budget_and_without_one() {
    let project = mixed();
    let unbudgeted = build(&project, "mobile", "");
    assert!(
        unbudgeted.manifest.assets.keys().all(|key| unbudgeted.psnr(key) >= 45.0)
            && unbudgeted.manifest.textures.len() <= 6
    );
    let measure_min_psnr = || {
        let built = build(&project, "mobile", "--budget 20000");
        let keys = built.manifest.assets.keys().filter(|key| key.starts_with("s1"));
        keys.map(|key| built.psnr(key)).fold(f64::INFINITY, f64::min)
    };
    assert!(measure_min_psnr() < 38.0);
    project.toml("[[rule]]\nfiles = 's1*'\nmin-psnr = 38");
    assert!(measure_min_psnr() >= 38.0);
}

#[test]
fn the_same_files_come_from_any_number_of_threads() {
    mixed().assert_build_ignores_thread_count("--target desktop --role sprite --budget 20000");
}

#[test]
fn an_animation_has_one_format_and_one_scale_and_equal_sprites_one_place() {
    let project = mixed();
    project
        .add("fire_1.png", &gradient(60, 60))
        .add("fire_2.png", &noisy(60, 60, 2))
        .add("fire_3.png", &gradient(60, 60));
    project
        .add("copy.png", &sprite(3, 60))
        .toml("[[rule]]\nfiles = 'fire_*'\nanimation = true\nframe-ms = 40");
    let build = build(&project, "mobile", "--budget 9000");
    let [smooth, rough, again] = [1, 2, 3].map(|number| build.asset(&format!("fire_{number}.png")));
    assert_eq!(
        (smooth.texture, &smooth.rect[2..], smooth.rect),
        (rough.texture, &rough.rect[2..], again.rect)
    );
    assert_eq!(build.manifest.animations["fire"].durations, [40; 3]);
    assert_eq!(build.asset("copy.png").rect, build.asset("s3.png").rect);
}

#[test]
fn a_nine_slice_is_never_trimmed_or_scaled_and_an_empty_sprite_keeps_its_entry() {
    let project = mixed();
    project.add("panel.png", &disc(60)).add("empty.png", &Image::from_fn(Size::new(8, 8), |_, _| [0; 4]));
    project.toml("[[rule]]\nfiles = 'panel.png'\nnine-slice = 9\npivot = [0, 1]");
    let build = build(&project, "mobile", "--budget 4000");
    let panel = build.asset("panel.png");
    assert_eq!(
        (panel.trim, &panel.rect[2..], panel.borders, panel.pivot),
        ([0, 0, 60, 60], &[60, 60][..], Some([9; 4]), Some([0.0, 1.0]))
    );
    assert_eq!((build.asset("empty.png").size, build.asset("empty.png").psnr), ([8, 8], None));
    project.toml("[target.mobile]\nmax-size = 60\n[[rule]]\nfiles = 'panel.png'\nnine-slice = 9");
    project.try_build("--role sprite").fails(1, &["panel.png", "never scaled"]);
}

#[test]
fn a_named_sheet_has_a_page_to_itself_within_the_targets_limits() {
    let project = mixed();
    project.toml("[target.mobile]\nmax-size = 128\npower-of-two = true\n[[rule]]\nfiles = ['s?.png', 'sky.png']\nsheet = 'hud'");
    let build = build(&project, "mobile", "--budget 30000");
    let is_hud = |key: &str| key.len() == 6 || key == "sky.png";
    assert!(
        build.manifest.assets.keys().all(|key| build.texture(key).file.starts_with("hud-") == is_hud(key))
    );
    assert_eq!(
        build
            .manifest
            .assets
            .keys()
            .filter(|key| is_hud(key))
            .map(|key| build.format(key))
            .collect::<BTreeSet<_>>()
            .len(),
        1
    );
    assert!(
        build
            .manifest
            .textures
            .iter()
            .all(|page| page.size().longest_side() <= 128 && page.size().area().is_power_of_two())
    );
}

#[test]
fn pixel_art_and_index_maps_stay_exact_on_sheets() {
    let project = Project::new();
    let art = [9, 14].map(|side| untrimmed(&pixel_art(side), 3, 2, Size::new(20, 20)));
    project
        .add("p0.png", &art[0])
        .add("p1.png", &art[1])
        .add("r0.png", &art[0])
        .add("r1.png", &art[1])
        .add("rock.png", &noisy(8, 8, 1));
    project.toml("[[rule]]\nfiles = 'p*'\nrole = 'pixel-art'\nsheet = 'all'\n[[rule]]\nfiles = 'r?.png'\nrole = 'recolour'\nsheet = 'all'");
    let build = project.build("--budget 3000");
    for (number, source) in art.iter().enumerate() {
        let shown = |key: String, colour: &dyn Fn([u8; 4]) -> [u8; 4]| {
            let (asset, mut kept) =
                (build.asset(&key), build.levels(&key)[0].cropped(rect(build.asset(&key).rect)));
            kept.pixels_mut().iter_mut().for_each(|texel| *texel = colour(*texel));
            untrimmed(&kept, asset.trim[0], asset.trim[1], source.size())
        };
        let RoleEntry::Recolour { palette, .. } = build.asset("r0.png").role else {
            panic!("it has no palette")
        };
        let palette =
            texfit::source::read(&build.folder.join(&build.manifest.textures[palette].file)).unwrap();
        assert_eq!(shown(format!("p{number}.png"), &|texel| texel), *source);
        assert_eq!(
            shown(format!("r{number}.png"), &|texel| palette.pixels()[usize::from(texel[0])]),
            *source
        );
    }
    assert_eq!(
        (build.manifest.textures.len(), build.format("r1.png"), &build.asset("p0.png").role),
        (4, Format::R8, &RoleEntry::PixelArt)
    );
}

#[test]
fn what_a_sprite_cannot_have_is_an_error() {
    let project = with_sprites(3, 9);
    project
        .toml("[[rule]]\nfiles = 's0.png'\nwrap = true")
        .try_build("--role sprite")
        .fails(1, &["s0.png", "wrap"]);
    project
        .toml("[[rule]]\nfiles = 's0.png'\npivot = [0, 0]")
        .try_build("")
        .fails(1, &["s0.png", "role = \"sprite\""]);
    project
        .toml("[[rule]]\nfiles = 's0.png'\nweight = 2")
        .try_build("--role sprite --animations")
        .fails(1, &["s1.png", "animation"]);
    project
        .toml("[[rule]]\nfiles = 's0.png'\npivot = [16, 32]")
        .try_build("--role sprite")
        .fails(1, &["texfit.toml", "shares"]);
}
