//! Fitting a build into less memory as it is loaded.

use std::fs;

use texfit::raster::{ColourSpace, Content, Edge, drawn_error};
use texfit_runtime::{
    container,
    load::{Fit, Store},
};

use crate::support::{Build, Project, gradient, noisy};

fn built() -> (Project, Build) {
    let project = Project::new();
    project
        .add("rock.png", &noisy(128, 128, 1))
        .add("sky.png", &gradient(128, 128))
        .add("odd.png", &noisy(24, 40, 2));
    project.write("art/ship.psd", fleet::ship(fleet::Kind::Pirate, [128, 128], 1).write());
    project.toml(
        "[target.desktop]\nzstd = true\n[team.red]\nbase = 'red'\nstripe = 'white'\n\
         [[rule]]\nfiles = '*.png'\nformat = 'bc7'\n[[rule]]\nfiles = '*.psd'\nrole = 'team'",
    );
    project.run("build art -o out").succeeds();
    let build = Build::open(project.path("out/desktop"));
    (project, build)
}

#[test]
fn the_levels_that_matter_least_go_first() {
    let (_project, build) = built();
    let manifest = &build.manifest;
    let skipped = |budget| {
        let fit = Fit::new(manifest, budget).unwrap();
        assert!(fit.bytes <= budget);
        ["sky.png", "rock.png", "ship.psd", "odd.png"].map(|key| fit.skipped[build.asset(key).texture])
    };
    assert_eq!(skipped(manifest.bytes), [0; 4]);
    assert_eq!(skipped(manifest.bytes - 10_000), [1, 0, 0, 0]);

    // 24x40 is whole blocks only down to 12x20.
    let least = Fit::new(manifest, 0).unwrap_err().least;
    assert_eq!(skipped(least), [5, 5, 7, 1]);
    assert!(Fit::new(manifest, least - 1).is_err());
}

#[test]
fn a_store_keeps_files_compressed_and_gives_only_the_levels_that_fit() {
    let (project, build) = built();
    let (manifest, read) = (&build.manifest, |file: &str| fs::read(build.folder.join(file)));
    let fit = Fit::new(manifest, manifest.bytes / 4).unwrap();
    let store = Store::new(manifest, &fit, read).unwrap();
    assert!((store.bytes() as u64) < manifest.bytes);
    let mut uploaded = 0;
    for (index, entry) in manifest.textures.iter().enumerate() {
        let (texture, file) = (store.texture(index).unwrap(), read(&entry.file).unwrap());
        assert!(
            texture.is_consistent()
                && texture.levels == container::read(&file).unwrap().levels[fit.skipped[index] as usize..]
        );
        uploaded += texture.gpu_bytes();
    }
    assert_eq!(uploaded, fit.bytes);

    // The estimates are near what drawing the level really loses.
    let (rock, file) = (build.texture("rock.png"), read("rock.ktx2").unwrap());
    for level in 1..4 {
        let texels = texfit::source::upright(&container::read(&file).unwrap(), level).unwrap();
        let error = drawn_error(
            &project.image("art/rock.png"),
            &texels,
            Content::Colour,
            ColourSpace::Srgb,
            Edge::Clamp,
        );
        let ratio = rock.losses[level - 1] as f64 / error;
        assert!((0.7..1.4).contains(&ratio), "level {level}: {ratio}");
    }
}
