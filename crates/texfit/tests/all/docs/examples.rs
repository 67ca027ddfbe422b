use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use image::ImageFormat;
use psd_writer::Layer;
use texfit::{Image, Size};

use super::*;
use crate::{
    layers::{layer, sprite_file},
    support::*,
};

/// The arguments of each `texfit` command in the blocks that are marked as `language`.
fn commands<'p>(page: &'p Page, language: &str) -> Vec<&'p str> {
    let lines = page.blocks(language).flat_map(str::lines);
    lines.filter_map(|line| line.trim().strip_prefix("texfit ")?.split(" #").next()).collect()
}

/// Writes the input that the manual calls `name`. Any other word is left alone.
fn stock(project: &Project, name: &str) {
    let save = |name: &str, image: &Image| {
        project.write(name, encoded(image, ImageFormat::from_path(name).unwrap()))
    };
    match name {
        "art" => {
            save("art/rock.png", &noisy(32, 32, 1));
            save("art/walk_1.png", &disc(20));
            save("art/walk_2.png", &disc(24)).toml("[target.phone]\nplatform = 'mobile'\nbudget = '1MiB'")
        }
        "sprites" | "icons" => {
            save(&format!("{name}/coin.png"), &disc(16));
            save(&format!("{name}/gem.png"), &pixel_art(16))
        }
        "Assets" => {
            let meta = format!("guid: {:x<32}\n{}", "a", include_str!("../unity_import/texture.yaml"));
            save("Assets/rock.png", &noisy(32, 32, 1)).write("Assets/rock.png.meta", meta)
        }
        "rock.png" | "grass.jpg" => save(name, &noisy(96, 96, 1)),
        "grass_normal.png" => save(name, &ripples(96)),
        "ship.png" | "scout.png" | "icons.png" | "icons.t-16x16.p-565.png" => save(name, &pixel_art(32)),
        "ship_red.png" => {
            let mut image = pixel_art(32);
            image.pixels_mut().iter_mut().for_each(|pixel| pixel.swap(0, 2));
            save(name, &image)
        }
        "pink.png" => save(name, &Image::from_fn(Size::new(4, 1), |x, _| [255, 40 * x as u8, 200, 255])),
        "brand.gpl" => project.write(name, "GIMP Palette\n135 206 235 sky\n"),
        "ship.psd" => {
            let details = Layer::group("details", vec![layer("rivets", &disc(6))]);
            let [hull, base, stripe] =
                [layer("hull", &noisy(32, 32, 1)), layer("COL1", &disc(32)), layer("COL2", &disc(16))];
            project.write(name, psd_writer::File::new([32, 32], vec![hull, base, stripe, details]).write())
        }
        "hero.aseprite" => {
            let cel = sprite_file::cel(0, 0, [1, 1], &[sprite_file::RED]);
            let mut frames = vec![vec![cel]; 6];
            frames[0].insert(0, sprite_file::plain_layer("hero"));
            project.write(name, sprite_file::file([1, 1], sprite_file::PLAIN, &frames))
        }
        _ => project,
    };
}

/// What `texfit` says if it fails. A watch is stopped after its first build.
fn failure(project: &Project, arguments: &str) -> Option<String> {
    if !arguments.contains("--watch") {
        let ran = project.run(arguments);
        return (ran.status != 0).then_some(ran.stderr);
    }
    // An earlier command of the page may have written the manifest that shows success.
    if project.path("texfit-out").exists() {
        std::fs::remove_dir_all(project.path("texfit-out")).unwrap();
    }
    let mut watch = project.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(watch.stderr.take().unwrap()).lines().map(Result::unwrap);
    let said: String = lines.take_while(|line| !line.contains("watching")).collect();
    watch.kill().and_then(|()| watch.wait()).unwrap();
    (!project.path("texfit-out/phone/manifest.json").exists()).then_some(said)
}

#[test]
fn each_page_s_commands_succeed_in_their_order() {
    let (mut count, mut failures) = (0, Vec::new());
    for page in Page::all() {
        let (project, shown) = (Project::new(), commands(&page, "sh"));
        let words = shown.iter().flat_map(|arguments| arguments.split([' ', '=']));
        words.for_each(|word| stock(&project, word.trim_end_matches('/')));
        for arguments in shown {
            count += 1;
            let name = page.name();
            failures.extend(failure(&project, arguments).map(|said| format!("{name}: {arguments}\n{said}")));
        }
        let unmarked = commands(&page, "");
        assert!(unmarked.is_empty(), "{}: mark {unmarked:?} as sh, or as text if it cannot run", page.name());
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(count >= 50, "only {count} commands were found");
}

#[test]
fn each_project_file_that_is_shown_is_valid() {
    let mut count = 0;
    for page in Page::all() {
        // The others are Cargo's.
        for text in page.blocks("toml").filter(|text| !text.contains("dependencies")) {
            count += 1;
            if let Err(mistake) = texfit::project::Project::parse(page.name().into(), text.to_owned()) {
                panic!("{mistake}");
            }
        }
    }
    assert!(count >= 5, "only {count} were found");
}
