//! The `desktop` and `etc2` platforms.

use texfit::{Format, Image, Size};

use crate::support::*;

fn build(project: &Project, target: &str, arguments: &str) -> Build {
    project.run(&format!("build art -o out --target {target} {arguments}")).succeeds();
    Build::open(project.path("out").join(target))
}

#[test]
fn each_role_gets_its_platform_s_formats() {
    let project = Project::mixed();
    project
        .add("wall.png", &ripples(50))
        .add("rough.png", &grey(50))
        .add("wall_n.png", &ripples(50))
        .add("hero.png", &pixel_art(9));
    project
        .toml("[[rule]]\nfiles = 'wall.png'\nrole = 'normal'\nscale = 1\n[[rule]]\nfiles = 'rough.png'\nrole = 'mask'\nscale = 1");
    for (target, [opaque, with_alpha, normal, mask]) in [
        ("desktop", ["bc1 bc7", "bc3 bc7", "bc5", "bc4"]),
        ("etc2", ["etc2-rgb", "etc2-rgba8", "eac-rg11", "eac-r11"]),
    ] {
        let build = build(&project, target, "--budget 12000");
        for (key, formats) in [
            ("rock.png", opaque),
            ("wall_n.png", opaque),
            ("fx/disc.png", with_alpha),
            ("wall.png", normal),
            ("rough.png", mask),
        ] {
            assert!(
                formats.split(' ').any(|name| name == build.texture(key).format.to_string()),
                "{target}: {:?}",
                build.texture(key)
            );
        }
        assert_eq!((build.format("hero.png"), build.asset("hero.png").psnr), (Format::Rgba8, None));
        assert!((11_880..=12_000).contains(&build.manifest.bytes), "{}", build.manifest.bytes);
    }
}

#[test]
fn bc_is_always_whole_blocks_within_max_size_and_opaque_art_stays_opaque() {
    let project = Project::new();
    for (width, height) in [(1, 1), (1, 30), (5, 2), (13, 22), (250, 250)] {
        project.add(&format!("{width}x{height}.png"), &noisy(width, height, 1));
    }
    for settings in ["", "scale = 0.3", "max-size = 23"] {
        project.toml(&format!("[[rule]]\nfiles = '*'\nformat = 'bc7'\n{settings}"));
        let build = build(&project, "desktop", "--budget 1MiB");
        for key in build.manifest.assets.keys() {
            let texture = build.texture(key);
            assert!(texture.width.is_multiple_of(4) && texture.height.is_multiple_of(4), "{texture:?}");
            assert!(!settings.contains("max") || texture.width.max(texture.height) <= 23);
            assert!(
                build.levels(key).iter().all(Image::is_opaque) && build.psnr(key) > 20.0,
                "{key} {settings}"
            );
        }
    }
}

#[test]
fn what_resampling_to_whole_blocks_loses_is_counted() {
    let project = Project::new();
    let lines = |width| {
        Image::from_fn(Size::new(width, 8), |x, _| if x % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] })
    };
    project
        .add("whole.png", &lines(64))
        .add("odd.png", &lines(63))
        .toml("[[rule]]\nfiles = '*'\nformat = 'bc1'");
    let build = build(&project, "desktop", "--role texture");
    assert_eq!((build.asset("whole.png").psnr, build.asset("odd.png").rect), (None, [0, 0, 64, 8]));
    assert!(build.psnr("odd.png") < 30.0);
}

#[test]
fn pixel_art_is_compressed_only_where_that_is_exact() {
    let project = Project::new();
    let cutout = |side| {
        Image::from_fn(Size::new(side, side), |x, y| if (x + y) % 3 == 0 { [0; 4] } else { [255, 0, 0, 255] })
    };
    project.add("whole.png", &cutout(16)).add("odd.png", &cutout(15));
    let build = build(&project, "desktop", "--budget 2000");
    assert_eq!((build.format("whole.png"), build.format("odd.png")), (Format::Bc1, Format::Rgba8));
    assert!(build.manifest.assets.values().all(|asset| asset.psnr.is_none()));
}

#[test]
fn one_bit_alpha_is_chosen_only_where_its_black_fringe_is_the_lesser_fault() {
    let project = Project::new();
    let cutout = |ink: u8| {
        Image::from_fn(Size::new(64, 64), |x, y| if (x + y) % 16 < 7 { [0; 4] } else { [ink, ink, ink, 255] })
    };
    project.add("dark.png", &cutout(0)).add("light.png", &cutout(255)).add("leaf.png", &cutout(255));
    project.toml("[[rule]]\nfiles = 'leaf.png'\nalpha-test = true");
    for (budget, expected) in
        [("", [true, false, true]), ("--budget 1MiB", [true, false, true]), ("--budget 8300", [true; 3])]
    {
        let build = build(&project, "desktop", &format!("--role texture {budget}"));
        let is_bc1 = ["dark.png", "light.png", "leaf.png"].map(|key| build.format(key) == Format::Bc1);
        assert_eq!(is_bc1, expected, "{budget}");
    }
}
