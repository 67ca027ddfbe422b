use std::collections::BTreeMap;

use serde_json::{Value, json};
use texfit::{
    Image, Size,
    sheet::{Item, Limits, pack},
};
use texfit_runtime::Rect;

use super::{sprite, untrimmed, with_sprites};
use crate::{
    layers::sprite_file::{self, BLUE, RED},
    support::{Project, corpus, disc, files_under, noisy},
};

/// A frame as an engine reads it.
pub struct Frame {
    pub page: usize,
    pub rect: Rect,
    pub data: Value,
    pub image: Image,
}

pub fn data(project: &Project, name: &str) -> Value {
    serde_json::from_slice(&project.read(&format!("out/{name}.json"))).unwrap()
}

pub fn frames(project: &Project) -> BTreeMap<String, Frame> {
    let mut frames = BTreeMap::new();
    for page in (0..).take_while(|page| project.path(&format!("out/sheet-{page}.json")).exists()) {
        let sheet = data(project, &format!("sheet-{page}"));
        let picture = project.image(&format!("out/{}", sheet["meta"]["image"].as_str().unwrap()));
        assert_eq!(sheet["meta"]["size"], json!({ "w": picture.width(), "h": picture.height() }));
        for (key, data) in sheet["frames"].as_object().unwrap() {
            let field = |part: &str, name: &str| data[part][name].as_u64().unwrap() as u32;
            let (size, rotated) =
                (Size::new(field("frame", "w"), field("frame", "h")), data["rotated"] == true);
            let rect = Rect::at(
                field("frame", "x"),
                field("frame", "y"),
                if rotated { Size::new(size.height, size.width) } else { size },
            );
            let stored = picture.cropped(rect);
            let kept = Image::from_fn(size, |x, y| {
                if rotated {
                    stored.row(x as usize)[(size.height - 1 - y) as usize]
                } else {
                    stored.row(y as usize)[x as usize]
                }
            });
            let whole = Size::new(field("sourceSize", "w"), field("sourceSize", "h"));
            let image =
                untrimmed(&kept, field("spriteSourceSize", "x"), field("spriteSourceSize", "y"), whole);
            assert!(frames.insert(key.clone(), Frame { page, rect, data: data.clone(), image }).is_none());
        }
    }
    frames
}

fn packed(project: &Project, arguments: &str) -> BTreeMap<String, Frame> {
    project.run(&format!("pack art -o out {arguments}")).succeeds();
    frames(project)
}

fn are_apart(one: Rect, other: Rect, gap: u32) -> bool {
    one.right() + gap <= other.x
        || other.right() + gap <= one.x
        || one.bottom() + gap <= other.y
        || other.bottom() + gap <= one.y
}

#[test]
fn every_sprite_comes_back_exactly_with_its_padding_and_its_border() {
    let project = with_sprites(200, 30);
    for (arguments, padding, border, longest) in [
        ("", 2, 1, 2048),
        ("--max-size 100 --padding 3 --border 4", 3, 4, 100),
        ("--max-size 200 --power-of-two --no-rotate", 2, 1, 128),
        ("--padding 0 --border 0 --no-trim", 0, 0, 2048),
        ("--extrude 3", 6, 3, 2048),
    ] {
        let frames = packed(&project, arguments);
        assert_eq!(frames.len(), 200);
        for (key, frame) in &frames {
            assert_eq!(frame.image, project.image(&format!("art/{key}")), "{key} with {arguments}");
            let page = &data(&project, &format!("sheet-{}", frame.page))["meta"]["size"];
            let [width, height] = ["w", "h"].map(|side| page[side].as_u64().unwrap() as u32);
            assert!(
                frame.rect.x.min(frame.rect.y) >= border
                    && frame.rect.right() + border <= width
                    && frame.rect.bottom() + border <= height
            );
            assert!(
                width.max(height) <= longest
                    && (!arguments.contains("power") || (width * height).is_power_of_two())
            );
            let others =
                frames.iter().filter(|(other_key, other)| *other_key != key && other.page == frame.page);
            assert!(others.into_iter().all(|(_, other)| are_apart(frame.rect, other.rect, padding)));
        }
        let any = |field: &str| frames.values().any(|frame| frame.data[field] == true);
        assert_eq!(
            [any("rotated"), any("trimmed")],
            [!arguments.contains("no-rotate"), !arguments.contains("no-trim")]
        );
    }
}

#[test]
fn random_rectangles_are_all_placed_apart_and_bundles_stay_together() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..40 {
        let (count, per_bundle, longest) = (random.usize(1..300), 1 + round % 4, random.u32(1..30));
        let item = |number| Item {
            size: Size::new(random.u32(1..=longest), random.u32(1..=longest)),
            may_rotate: random.bool(),
            bundle: number / per_bundle,
        };
        let items: Vec<Item> = (0..count).map(item).collect();
        let mut pages_of = vec![None; count];
        for (number, page) in
            pack(&items, &Limits::new(100, round % 3 == 0, |side, _| side)).into_iter().enumerate()
        {
            for (index, place) in page.places.iter().enumerate() {
                let (Item { size, may_rotate, .. }, rect) = (items[place.item], place.rect);
                assert_eq!(
                    rect.size(),
                    if place.rotated && may_rotate { Size::new(size.height, size.width) } else { size }
                );
                assert!(
                    rect.clipped(page.size) == rect
                        && page.places[..index].iter().all(|other| are_apart(rect, other.rect, 0))
                );
                assert!(pages_of[place.item].replace(number).is_none());
            }
        }
        assert!(
            pages_of
                .chunks(per_bundle)
                .all(|pages| pages.iter().all(|page| page.is_some() && *page == pages[0]))
        );
    }
}

#[test]
fn equal_tiles_waste_nothing() {
    let items: Vec<Item> =
        (0..35).map(|bundle| Item { size: Size::new(34, 18), may_rotate: true, bundle }).collect();
    assert_eq!(pack(&items, &Limits::new(2048, false, |side, _| side))[0].size.area(), 35 * 34 * 18);
}

#[test]
fn equal_sprites_are_stored_once_and_an_empty_one_keeps_its_entry() {
    let project = Project::new();
    let moved = untrimmed(&disc(20), 7, 3, Size::new(40, 30));
    project
        .add("disc.png", &disc(20))
        .add("moved.png", &moved)
        .add("empty.png", &Image::from_fn(Size::new(9, 7), |_, _| [9, 9, 9, 0]));
    let frames = packed(&project, "");
    assert_eq!((frames["disc.png"].rect, &frames["moved.png"].image), (frames["moved.png"].rect, &moved));
    assert_eq!(frames["empty.png"].image.pixels(), [[0; 4]; 63]);
}

#[test]
fn the_texels_around_a_sprite_have_its_colour() {
    let project = Project::new();
    project.add("dot.png", &Image::from_fn(Size::new(2, 2), |_, _| [200, 100, 50, 128]));
    let corner = |arguments| {
        packed(&project, arguments);
        project.image("out/sheet-0.png").row(0)[0]
    };
    assert_eq!(
        [corner(""), corner("--extrude 1"), corner("--premultiply")],
        [[200, 100, 50, 0], [200, 100, 50, 128], [0; 4]]
    );
    assert_eq!(project.image("out/sheet-0.png").row(1)[1], [100, 50, 25, 128]);
}

#[test]
fn rules_give_pivots_nine_slices_and_sheets() {
    let project = with_sprites(30, 30);
    project
        .add("ui/panel.png", &untrimmed(&noisy(6, 60, 1), 2, 2, Size::new(10, 64)))
        .add("hud.png", &disc(9));
    project.toml(
        "[[rule]]\nfiles = 'ui'\nnine-slice = [1, 2, 3, 4]\npivot = [0.5, 1]\n[[rule]]\nfiles = 'hud.png'\nsheet = 'HUD'\n\
         [[rule]]\nfiles = 's1*'\nexclude = true",
    );
    let frames = packed(&project, "");
    let panel = &frames["ui/panel.png"].data;
    assert_eq!((frames.len(), frames["ui/panel.png"].rect.size()), (20, Size::new(10, 64)));
    assert_eq!([&panel["pivot"], &panel["anchor"]], [&json!({ "x": 0.5, "y": 1.0 }); 2]);
    assert_eq!(panel["borders"], json!({ "left": 1, "top": 2, "right": 3, "bottom": 4 }));
    assert_eq!(panel["scale9Borders"], json!({ "x": 1, "y": 2, "w": 6, "h": 58 }));
    assert!(data(&project, "hud-0")["frames"]["hud.png"].is_object());
}

#[test]
fn numbered_files_and_grids_are_animations_only_when_asked() {
    let project = Project::new();
    for number in [10, 9, 2] {
        project.add(&format!("hero/walk_{number}.png"), &sprite(number, 9));
    }
    project.add("rock1.png", &disc(5));
    packed(&project, "");
    assert_eq!(data(&project, "sheet-0")["animations"], json!({}));
    packed(&project, "--animations");
    assert_eq!(
        data(&project, "sheet-0")["animations"],
        json!({ "hero/walk": ["hero/walk_2.png", "hero/walk_9.png", "hero/walk_10.png"] })
    );

    let strip = noisy(12, 10, 1);
    project.add("strip.png", &strip).run("pack art/strip.png -o out --grid 4x5 --animations").succeeds();
    assert_eq!(frames(&project)["strip.png#4"].image, strip.cropped(Rect::at(4, 5, Size::new(4, 5))));
    assert_eq!(data(&project, "sheet-0")["animations"]["strip.png"].as_array().unwrap().len(), 6);
    project.run("pack art/strip.png -o out --grid 5x5").fails(1, &["strip.png", "12x10", "5x5"]);
}

#[test]
fn aseprite_and_gif_frames_keep_their_tags_durations_and_slices() {
    let project = Project::new();
    let mut gif = Vec::new();
    let frame = |colour: [u8; 4]| {
        let picture = image::RgbaImage::from_pixel(3, 3, colour.into());
        image::Frame::from_parts(picture, 0, 0, image::Delay::from_numer_denom_ms(70, 1))
    };
    image::codecs::gif::GifEncoder::new(&mut gif).encode_frames([RED, BLUE].map(frame)).unwrap();
    let kit = vec![
        sprite_file::plain_layer("art"),
        sprite_file::cel(0, 0, [4, 3], &[BLUE; 12]),
        sprite_file::slice("button", [1, 0, 3, 3], Some([1, 1, 1, 1]), None),
    ];
    project
        .write("art/hero.ase", sprite_file::walk())
        .write("art/coin.gif", gif)
        .write("art/kit.ase", sprite_file::file([4, 3], 1, &[kit]));
    let frames = packed(&project, "");
    let animations = json!({
        "coin.gif": ["coin.gif#0", "coin.gif#1"],
        "hero.ase": ["hero.ase#0", "hero.ase#1", "hero.ase#2"],
        "hero.ase#turn": ["hero.ase#2", "hero.ase#1"],
        "hero.ase#walk": ["hero.ase#0", "hero.ase#1"],
    });
    assert_eq!(data(&project, "sheet-0")["animations"], animations);
    assert_eq!([&frames["coin.gif#1"].data["duration"], &frames["hero.ase#2"].data["duration"]], [70, 102]);
    assert_eq!(
        (frames["hero.ase#1"].image.pixels(), &frames["hero.ase#1"].data["pivot"]),
        (&[BLUE; 2][..], &json!({ "x": 0.5, "y": 1.0 }))
    );
    assert_eq!(frames["kit.ase#button"].data["scale9Borders"], json!({ "x": 1, "y": 1, "w": 1, "h": 1 }));
}

#[test]
fn a_second_run_replaces_only_what_the_first_wrote() {
    let project = with_sprites(30, 30);
    project.write("art/notes-1.json", "mine");
    let before = project.snapshot("art").len();
    project.run("pack art -o art --max-size 40").succeeds();
    assert_eq!(project.run("pack art -o art --data sparrow --json").succeeds().json()["sprites"], 30);
    assert_eq!(project.snapshot("art").len(), before + 3, "a page, its data and the record");
    project.write("art/kept-0.png", project.read("art/sheet-0.png")).run("pack art -o art").succeeds();
    assert!(project.path("art/kept-0.png").exists());
    std::fs::remove_file(project.path("art/sheet-0.png")).unwrap();
    project.run("pack art -o art").succeeds();
    project.add("sheet-0.png", &disc(9)).run("pack art -o art").fails(1, &["sheet-0.png", "in the way"]);
}

#[test]
fn bad_input_is_refused_by_name_and_nothing_is_written() {
    let project = with_sprites(2, 9);
    project.add("large.png", &noisy(63, 5, 1)).add("more/s1.png", &disc(5));
    project.run("pack art -o out --max-size 64").fails(1, &["large.png", "63x5", "--max-size"]);
    project.run("pack art/s1.png art/more -o out").fails(1, &["s1.png", "two sprites"]);
    project.run("pack art -o out --nine-slice 4").fails(1, &["large.png", "borders"]);
    project.run("pack art -o out --extrude 2 --padding 3").fails(2, &["--padding of 4"]);
    project.write("art/broken.png", "no").run("pack art -o out").fails(1, &["broken.png"]);
    assert!(!project.path("out").exists());
}

#[test]
#[ignore = "needs the corpus"]
fn real_sprites_come_back_exactly_on_a_full_page() {
    let (project, folder) = (Project::new(), corpus("sprites"));
    let summary = project.run(&format!("pack {} -o out --json", folder.display())).succeeds().json();
    let frames = frames(&project);
    assert_eq!(
        frames.len(),
        files_under(&folder).iter().filter(|path| path.extension().is_some_and(|end| end == "png")).count()
    );
    for (key, frame) in frames {
        let source = texfit::source::read(&folder.join(&key)).unwrap();
        assert_eq!(frame.image, untrimmed(&source, 0, 0, source.size()), "{key}");
    }
    assert!(summary["fullness"].as_f64().unwrap() > 0.9, "{summary}");
}
