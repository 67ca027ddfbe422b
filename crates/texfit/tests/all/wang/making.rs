//! `texfit wang make`.

use texfit::wang::{self, Measures, Options};

use super::*;

#[track_caller]
fn assert_good(name: &str, Measures { seam, contrast, repetition }: Measures) {
    assert!(
        seam <= 1.2 && (0.92..=1.08).contains(&contrast) && repetition <= 0.2,
        "{name}: {seam}, {contrast}, {repetition}"
    );
}

fn tile(side: u32) -> Options {
    Options { tile: Some(side), ..Options::default() }
}

fn mean_red<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>) -> f64 {
    let (sum, count) =
        pixels.fold((0.0, 0.0), |(sum, count), pixel| (sum + f64::from(pixel[0]), count + 1.0));
    sum / count
}

#[test]
fn an_unevenly_lit_sample_gives_good_tiles_of_one_brightness() {
    let sample = ground(300, 1);
    let set = wang::make(sample.clone(), Vec::new(), &tile(75)).unwrap().set;
    assert_good("ground", Measures::of(&set, &sample));
    for (left, top) in (0..16).map(|tile| (tile % 4 * 75, tile / 4 * 75)) {
        let brightness =
            mean_red(set.image().rows().skip(top).take(75).flat_map(|row| &row[left..left + 75]));
        assert!((brightness - mean_red(sample.pixels().iter())).abs() < 3.0);
    }
}

#[test]
fn the_measures_see_seams_blur_and_repeats() {
    let sample = ground(256, 2);
    let made_of = |pixel: &dyn Fn(usize, usize) -> [u8; 4]| {
        Measures::of(
            &Set::new(Image::from_fn(sample.size(), |x, y| pixel(x as usize, y as usize))).unwrap(),
            &sample,
        )
    };
    let crops = made_of(&|x, y| sample.row(y)[x]);
    assert!(crops.seam > 2.0 && crops.contrast == 1.0 && crops.repetition < 0.1);
    assert!(made_of(&|x, y| sample.row(y % 64)[x % 64]).repetition > 0.999);
    assert!(made_of(&|x, y| sample.row(y)[x].map(|value| value / 2)).contrast < 0.55);
}

#[test]
fn maps_are_cut_along_the_sample_s_seams_and_keep_their_own_values() {
    let (project, sample) = (Project::new(), ground(160, 3));
    let inverse = Image::new(
        sample.size(),
        sample.pixels().iter().map(|pixel| [255 - pixel[0], 128, 255, pixel[0]]).collect(),
    );
    project.add("rock.png", &sample).add("rock_data.png", &inverse);
    let ran = project.run("wang make art/rock.png --map art/rock_data.png -o out --keep-lighting").succeeds();
    assert!(["seam", "contrast", "repetition", "32x32"].iter().all(|word| ran.stdout.contains(word)));
    let (set, map) = (project.image("out/rock_wang.png"), project.image("out/rock_data_wang.png"));
    assert!(
        set.pixels()
            .iter()
            .zip(map.pixels())
            .all(|(set, map)| (255 - set[0]).abs_diff(map[0]) <= 1 && map[1..] == [128, 255, set[0]])
    );
    assert_eq!(project.image("out/rock_wang_comparison.png").size(), Size::new(2 * 12 * 32 + 8, 12 * 32));
}

#[test]
fn courses_run_on_through_every_tile_though_the_tile_is_no_whole_number_of_them() {
    let (grain, mut random) = (ground(320, 4), fastrand::Rng::with_seed(1));
    let upright_joints: Vec<bool> = (0..14 * 160).map(|_| random.u8(..24) == 0).collect();
    let bricks = Image::from_fn(grain.size(), |x, y| {
        let is_joint = y % 23 < 3 || upright_joints[(y / 23 * 160 + x / 2) as usize];
        if is_joint { [20, 20, 20, 255] } else { grain.row(y as usize)[x as usize] }
    });
    let made = wang::make(bricks, Vec::new(), &tile(64)).unwrap();
    assert!(
        made.has_period == [false, true] && (made.scale[1] - 64.0 / 69.0).abs() < 0.01,
        "{:?}",
        made.scale
    );
    let ground = made.set.render([0, 0], Size::new(12, 2), None);
    let is_joint = |row: &[[u8; 4]]| row.iter().filter(|pixel| pixel[0] < 60).count() > row.len() * 9 / 10;
    let joints: Vec<bool> = ground.rows().map(is_joint).collect();
    assert_eq!((0..128).filter(|&y| joints[y] && !joints[(y + 127) % 128]).count(), 6);
}

#[test]
fn a_seed_gives_the_same_bytes_on_any_number_of_threads_and_another_seed_others() {
    let project = Project::new();
    project.add("a.png", &ground(200, 5));
    for options in ["-o one -j 1", "-o three -j 3", "-o other --seed 1"] {
        project.run(&format!("wang make art/a.png {options}")).succeeds();
    }
    assert!(
        project.snapshot("one") == project.snapshot("three")
            && project.snapshot("one") != project.snapshot("other")
    );
}

#[test]
fn awkward_samples_and_tiles_give_a_set() {
    let stripes = |period: u32| {
        Image::from_fn(Size::new(70, 66), move |x, y| [((x + y) / period % 2 * 255) as u8, 0, 0, 255])
    };
    let flat = Image::from_fn(Size::new(32, 32), |_, _| [0; 4]);
    for sample in
        [flat, gradient(33, 900), disc(64), pixel_art(83), ripples(96), stripes(1), stripes(11), stripes(22)]
    {
        let largest = sample.size().width.min(sample.size().height) / 2;
        for side in [16, 17, 21, largest].into_iter().filter(|&side| side <= largest) {
            let made = wang::make(sample.clone(), vec![sample.clone()], &tile(side)).unwrap();
            let Measures { seam, contrast, repetition } = Measures::of(&made.set, &made.sample);
            assert!(made.maps[0].tile_side() == side as usize && (seam + contrast + repetition).is_finite());
        }
    }
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let project = Project::new();
    project
        .add("a.png", &noisy(100, 90, 1))
        .add("small.png", &noisy(20, 20, 1))
        .add("b/a.png", &noisy(100, 90, 2));
    for (arguments, words) in [
        ("art/a.png --tile 46", &["a.png", "the largest that works is 45"][..]),
        ("art/a.png --tile 8", &["at least 16"]),
        ("art/small.png", &["at least 32"]),
        ("art/a.png --map art/small.png", &["small.png", "20x20", "100x90"]),
        ("art/a.png --map art/b/a.png", &["a_wang.png", "twice"]),
    ] {
        project.run(&format!("wang make {arguments} -o out")).fails(1, words);
        assert!(!project.path("out").exists());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_s_irregular_textures_meet_the_measures() {
    let names = [
        "grass_albedo.png",
        "leaves_albedo.png",
        "rock023_albedo_height.png",
        "rock2_albedo.jpg",
        "sand_albedo.png",
        "stones_albedo.png",
        "wood_albedo.png",
    ];
    for name in names {
        let sample = texfit::source::read(&corpus("textures").join(name)).unwrap();
        let made =
            wang::make(sample.clone(), Vec::new(), &tile(sample.size().width.min(sample.size().height) / 4))
                .unwrap();
        assert_good(name, Measures::of(&made.set, &sample));
    }
}

#[test]
fn transparent_black_does_not_darken_the_seams() {
    let blotches = ground(128, 3);
    let leaves =
        blotches.pixels().iter().map(|pixel| if pixel[0] > 110 { [40, 220, 40, 255] } else { [0; 4] });
    let sample = Image::new(blotches.size(), leaves.collect());
    let set = texfit::wang::make(sample, Vec::new(), &Default::default()).unwrap().set;
    let feathered = set.image().pixels().iter().filter(|pixel| (1..255).contains(&pixel[3]));
    assert!(feathered.map(|pixel| pixel[1]).min().is_some_and(|green| green >= 217));
}
