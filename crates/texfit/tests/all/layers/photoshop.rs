use psd_writer::{File, Layer, Packing};
use texfit::{
    Image, Size,
    layers::{Document, Error, Feature, Pixels},
};

use super::{layer, picture, varied};
use crate::support::{disc, noisy};

fn dot(name: &str, colour: [u8; 4]) -> Layer {
    Layer::filled(name, [1, 1], colour)
}

fn colour_of(layers: Vec<Layer>) -> [u8; 4] {
    picture(&File::new([1, 1], layers).write()).pixels()[0]
}

/// A descriptor whose items are each a key, a type and a value.
fn descriptor(items: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let mut bytes = [&[0; 8][..], b"null", &(items.len() as u32).to_be_bytes()].concat();
    for (key, kind, value) in items {
        bytes.extend([&(key.len() as u32).to_be_bytes(), key.as_bytes(), kind.as_bytes(), value].concat());
    }
    bytes
}

fn with_shadow(layer: Layer, master: bool, enabled: bool) -> Layer {
    let shadow = descriptor(&[("enab", "bool", &[enabled.into()])]);
    let effects = descriptor(&[("masterFXSwitch", "bool", &[master.into()]), ("DrSh", "Objc", &shadow)]);
    layer.with_block(b"lfx2", [&[0, 0, 0, 0, 0, 0, 0, 16], &effects[..]].concat())
}

#[test]
fn every_way_of_storing_a_file_gives_the_same_picture() {
    let expected = picture(&varied().write());
    assert_eq!(expected.row(0), noisy(41, 33, 1).row(0));
    assert_ne!(expected.row(27), noisy(41, 33, 1).row(27));
    for packing in [Packing::Raw, Packing::RunLength, Packing::Zip, Packing::ZipPredicted] {
        for (is_deep, is_large) in [(false, false), (true, false), (false, true), (true, true)] {
            let file =
                File { packing, is_deep, is_large, picture: Some(expected.pixels().to_vec()), ..varied() };
            assert_eq!(picture(&file.write()), expected, "{packing:?} {is_deep} {is_large}");
            assert_eq!(picture(&File { layers: Vec::new(), ..file }.write()), expected);
        }
    }
}

#[test]
fn one_translucent_layer_comes_back_exactly() {
    let image = Image::from_fn(Size::new(256, 255), |x, y| [x as u8, 255 - x as u8, 7, y as u8 + 1]);
    assert_eq!(picture(&File::new([256, 255], vec![layer("all", &image)]).write()), image);
}

#[test]
fn a_layer_is_cut_to_the_canvas_on_every_side() {
    let image = noisy(60, 50, 4);
    for packing in [Packing::Raw, Packing::RunLength, Packing::ZipPredicted] {
        let far_away = Layer { origin: [i32::MAX - 60, i32::MIN], ..layer("lost", &image) };
        let layers = vec![Layer { origin: [-19, -7], ..layer("large", &image) }, far_away];
        let cut = Image::from_fn(Size::new(20, 30), |x, y| image.row(y as usize + 7)[x as usize + 19]);
        assert_eq!(picture(&File { packing, ..File::new([20, 30], layers) }.write()), cut);
    }
}

#[test]
fn zipped_layers_are_read_across_strips() {
    // Rows this long fill a strip in 170 of them.
    let wide = Image::from_fn(Size::new(49_000, 200), |x, y| [x as u8, y as u8, 0, 255]);
    let file =
        File { packing: Packing::Zip, is_deep: true, ..File::new([8, 200], vec![layer("wide", &wide)]) };
    assert_eq!(picture(&file.write()), Image::from_fn(Size::new(8, 200), |x, y| [x as u8, y as u8, 0, 255]));
}

#[test]
fn a_clipped_layer_keeps_its_opacity_and_takes_the_shape_of_its_base() {
    let clipped = || Layer { clipped: true, opacity: 51, ..dot("tint", [0, 0, 250, 255]) };
    assert_eq!(colour_of(vec![dot("base", [250, 0, 0, 100]), clipped()]), [200, 0, 50, 100]);
    assert_eq!(colour_of(vec![Layer { visible: false, ..dot("base", [250, 0, 0, 255]) }, clipped()]), [0; 4]);
}

#[test]
fn only_a_pass_through_group_blends_with_what_is_below_it() {
    let group = || Layer::group("shade", vec![dot("half", [51, 51, 51, 255]).in_mode(b"mul ")]);
    let over_ground = |group| colour_of(vec![dot("ground", [200, 100, 50, 255]), group]);
    assert_eq!(over_ground(group()), [40, 20, 10, 255]);
    assert_eq!(over_ground(Layer { opacity: 51, ..group() }), [168, 84, 42, 255]);
    assert_eq!(over_ground(group().in_mode(b"norm")), [51, 51, 51, 255]);
}

#[test]
fn fill_weakens_a_dodge_where_opacity_fades_it() {
    let glow = || dot("glow", [250, 250, 250, 255]).in_mode(b"lddg");
    let over_grey = |glow| colour_of(vec![dot("grey", [155, 155, 155, 255]), glow])[0];
    assert_eq!(over_grey(glow().with_block(b"iOpa", [51])), 155 + 50);
    assert_eq!(over_grey(Layer { opacity: 51, ..glow() }), 155 + 20);
}

#[test]
fn dissolve_covers_as_many_pixels_as_its_opacity_says() {
    let veil = Layer { opacity: 64, ..Layer::filled("veil", [100, 100], [9, 9, 9, 255]).in_mode(b"diss") };
    let drawn = picture(&File::new([100, 100], vec![veil]).write());
    assert!(drawn.pixels().iter().all(|pixel| [[0; 4], [9, 9, 9, 255]].contains(pixel)));
    assert!((2350..2650).contains(&drawn.pixels().iter().filter(|pixel| pixel[3] > 0).count()));
}

#[test]
fn a_fill_layer_with_no_pixels_covers_the_canvas() {
    let [red, green, blue] = [10.2, 127.6, 255.0].map(f64::to_be_bytes);
    let colour = descriptor(&[("Rd  ", "doub", &red), ("Grn ", "doub", &green), ("Bl  ", "doub", &blue)]);
    let fill = [&[0, 0, 0, 16], &descriptor(&[("Clr ", "Objc", &colour)])[..]].concat();
    let drawn = picture(&File::new([19, 3], vec![Layer::empty("sky").with_block(b"SoCo", fill)]).write());
    assert_eq!(drawn.pixels(), [[10, 128, 255, 255]; 57]);
}

#[test]
fn what_is_not_drawn_needs_the_stored_picture_or_is_an_error_by_name() {
    let paint = || dot("paint", [1, 2, 3, 255]);
    let knot = [&[0, 0, 0, 3, 0, 0, 0, 0, 0, 1][..], &[0; 24]].concat();
    let shading = Layer::group("paint", vec![dot("shade", [0; 4]).in_mode(b"mul ")]);
    for (undrawn, feature) in [
        (with_shadow(paint(), true, true), Feature::Effects),
        (Layer::empty("paint").with_block(b"curv", []), Feature::Adjustment),
        (Layer::empty("paint").with_block(b"GdFl", []), Feature::Fill),
        (Layer::empty("paint").with_block(b"TySh", []), Feature::Fill),
        (paint().with_block(b"vmsk", knot), Feature::VectorMask),
        (paint().with_block(b"knko", [1]), Feature::Knockout),
        (paint().with_block(b"brst", [0, 0, 0, 1]), Feature::Channels),
        (paint().in_mode(b"next"), Feature::BlendMode),
        (shading.with_block(b"iOpa", [9]), Feature::PassThrough),
    ] {
        let file = File::new([1, 1], vec![dot("ground", [7, 7, 7, 255]), undrawn.clone()]);
        let refusal = Document::read(&file.write()).unwrap().picture(0);
        assert_eq!(
            refusal,
            Err(Error::NoStoredPicture(Box::new(Error::Undrawn { layer: "paint".to_owned(), feature })))
        );
        let with_picture = File { picture: Some(vec![[50, 100, 150, 51]]), ..file };
        assert_eq!(picture(&with_picture.write()).pixels(), [[50, 100, 150, 51]]);
        let in_hidden_group = Layer { visible: false, ..Layer::group("old", vec![undrawn]) };
        assert_eq!(colour_of(vec![dot("ground", [7, 7, 7, 255]), in_hidden_group]), [7, 7, 7, 255]);
    }
    assert_eq!(colour_of(vec![with_shadow(paint(), false, true)]), [1, 2, 3, 255]);
    assert_eq!(colour_of(vec![with_shadow(paint(), true, false)]), [1, 2, 3, 255]);
}

#[test]
fn a_blank_stored_picture_is_no_stand_in_and_one_empty_layer_is_no_picture() {
    let curves = Layer::empty("curves").with_block(b"curv", []);
    let blank = File { picture: Some(vec![[0, 0, 0, 255]; 2]), ..File::new([2, 1], vec![curves]) };
    assert!(matches!(Document::read(&blank.write()).unwrap().picture(0), Err(Error::NoStoredPicture(_))));
    let flat = File { picture: Some(vec![[1, 2, 3, 255]]), ..File::new([1, 1], vec![Layer::empty("")]) };
    assert_eq!(picture(&flat.write()).pixels(), [[1, 2, 3, 255]]);
}

#[test]
fn a_stale_stored_picture_is_not_used_when_the_layers_can_be_drawn() {
    let file = File { picture: Some(vec![[9; 4]]), ..File::new([1, 1], vec![dot("new", [1, 2, 3, 255])]) };
    assert_eq!(picture(&file.write()).pixels(), [[1, 2, 3, 255]]);
}

#[test]
fn a_caller_can_replace_a_layers_colour_or_its_pixels() {
    let bytes = File::new([20, 20], vec![Layer::group("team", vec![layer("paint", &disc(20))])]).write();
    let mut stack = Document::read(&bytes).unwrap().stack(0).unwrap();
    stack.layer_mut("team").unwrap().set_colour([0, 10, 200]);
    for (pixel, painted) in stack.composite().unwrap().pixels().iter().zip(disc(20).pixels()) {
        assert_eq!(*pixel, if painted[3] == 0 { [0; 4] } else { [0, 10, 200, painted[3]] });
    }
    stack.layer_mut("team/paint").unwrap().set_pixels(Pixels::new(noisy(20, 20, 5), 0, 0));
    assert_eq!(stack.composite().unwrap(), noisy(20, 20, 5));
}

#[test]
fn a_layer_is_decoded_only_if_it_is_drawn() {
    let hidden = Layer { visible: false, ..Layer::filled("broken", [100, 1], [77; 4]) };
    let mut bytes = File::new([100, 1], vec![hidden]).write();
    let run = bytes.windows(2).position(|pair| pair == [157, 77]).unwrap();
    bytes[run] = 150;
    let mut stack = Document::read(&bytes).unwrap().stack(0).unwrap();
    assert!(stack.composite().is_ok());
    stack.layers[0].visible = true;
    assert!(matches!(stack.composite(), Err(Error::Damaged(_))));
}
