//! One index map beside a texture for each team.

use std::process::Command;

use fleet::Kind;
use psd_writer::File;
use texfit::{
    Image, Size,
    raster::Distortion,
    source,
    team::{Colours, PaletteFunction},
};
use texfit_runtime::container;

use super::{band, distortion, run, teams, through, truth};
use crate::support::{Project, corpus, encoded, noisy};

/// Ships of each kind, and then with paint or dirt in modes that are far from linear.
fn ships() -> Vec<(String, File)> {
    let ship = |kind| {
        let mut file = fleet::ship(kind, [128, 128], 3);
        file.layers.retain(|layer| layer.visible);
        file
    };
    let in_mode = |(layer, mode): (&str, &[u8; 4])| {
        let mut file = ship(Kind::Pirate);
        file.layers.iter_mut().find(|own| own.name == layer).unwrap().mode = *mode;
        (format!("{layer} in {}", String::from_utf8_lossy(mode)), file)
    };
    let modes = [
        ("COL1", b"colr"),
        ("COL1", b"over"),
        ("COL2", b"mul "),
        ("DIRT grime", b"lbrn"),
        ("DIRT grime", b"sLit"),
    ];
    let kinds = [Kind::Union, Kind::Empire, Kind::Pirate].map(|kind| (format!("{kind:?}"), ship(kind)));
    kinds.into_iter().chain(modes.map(in_mode)).collect()
}

fn random_teams() -> Vec<Colours> {
    let mut random = fastrand::Rng::with_seed(8);
    let mut colour = || [(); 3].map(|()| random.u8(..));
    (0..8).map(|_| Colours { base: colour(), stripe: colour() }).collect()
}

fn psnr(file: &File, teams: &[Colours], shown: impl Fn(usize, &Image) -> Image) -> f64 {
    let truths = teams.iter().map(|colours| truth(file, *colours)).enumerate();
    truths.map(|(team, truth)| distortion(&truth, &shown(team, &truth))).sum::<Distortion>().psnr().unwrap()
}

fn built(file: &File) -> (Project, f64) {
    let project = Project::new();
    project.write("ship.psd", file.write());
    let reported =
        run(&project, "ship.psd --json").succeeds().json()["manifest"]["assets"]["ship.psd"]["psnr"]
            .as_f64()
            .unwrap();
    let (indices, palettes) = (project.image("out/ship_index.png"), project.image("out/ship_palettes.png"));
    let measured =
        psnr(file, &teams().map(|team| team.colours), |team, _| through(&indices, palettes.row(team)));
    assert!((reported - measured).abs() < 0.002, "{reported} beside {measured}");
    (project, measured)
}

#[test]
fn a_palette_made_at_run_time_is_as_good_as_one_that_was_built() {
    for (name, file) in ships() {
        let ((project, declared), unseen) = (built(&file), random_teams());
        let function =
            PaletteFunction::from_texture(&container::read(&project.read("out/ship_function.ktx2")).unwrap())
                .unwrap();
        let indices = project.image("out/ship_index.png");
        let at_run_time = psnr(&file, &unseen, |team, _| through(&indices, &function.palette(unseen[team])));

        let hex = |[red, green, blue]: [u8; 3]| format!("{red:02x}{green:02x}{blue:02x}");
        let arguments = unseen
            .iter()
            .zip(0..)
            .map(|(team, name)| format!(" --team {name}={},{}", hex(team.base), hex(team.stripe)));
        let again = project
            .run(&format!("team ship.psd -o again --json{}", arguments.collect::<String>()))
            .succeeds()
            .json();
        let if_built = again["manifest"]["assets"]["ship.psd"]["psnr"].as_f64().unwrap();
        println!(
            "{name}: {at_run_time:.2} dB at run time, {if_built:.2} built, {declared:.2} for the first eight"
        );
        assert!(
            at_run_time > if_built.max(declared) - 1.0,
            "{name}: {at_run_time} beside {if_built} and {declared}"
        );
    }
}

#[test]
fn a_few_pixels_of_a_rare_colour_keep_it_in_a_large_texture() {
    let light = psd_writer::Layer {
        origin: [300, 200],
        ..psd_writer::Layer::filled("LAB", [2, 2], [255, 0, 255, 255])
    };
    let layers = vec![
        crate::layers::layer("TEX", &noisy(512, 512, 1)),
        band("COL1", 512, 0..99, [1; 4]),
        band("COL2", 512, 9..50, [255; 4]),
        light,
    ];
    let (project, _) = built(&File::new([512, 512], layers));
    let shown = through(&project.image("out/ship_index.png"), project.image("out/ship_palettes.png").row(2));
    assert_eq!(shown.row(200)[300], [255, 0, 255, 255]);
}

#[test]
#[ignore = "needs pngquant and the corpus"]
fn eight_teams_are_within_three_decibels_of_pngquant_on_each() {
    let mut ships = ships();
    let photo = crate::support::files_under(&corpus("textures"))
        .into_iter()
        .find(|path| path.to_string_lossy().contains("wood"));
    let (photo, mut file) = (source::read(&photo.unwrap()).unwrap(), ships[2].1.clone());
    file.layers[0] = crate::layers::layer(
        "TEX",
        &Image::from_fn(Size::new(128, 128), |x, y| photo.row(y as usize)[x as usize]),
    );
    ships.push(("a photograph".to_owned(), file));

    let mut gaps = Vec::new();
    for (name, file) in ships {
        let (project, ours) = built(&file);
        let theirs = psnr(&file, &teams().map(|team| team.colours), |_, truth| {
            project.write("true.png", encoded(truth, image::ImageFormat::Png));
            let mut pngquant = Command::new("pngquant");
            pngquant.args(["--force", "--nofs", "-o", "own.png", "true.png"]).current_dir(project.path(""));
            assert!(pngquant.status().unwrap().success());
            project.image("own.png")
        });
        println!("{name}: {ours:.2} dB beside {theirs:.2}");
        gaps.push((name, theirs - ours));
    }
    assert!(gaps.iter().all(|(_, gap)| *gap < 3.0), "{gaps:?}");
}
