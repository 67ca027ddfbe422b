use psd_writer::{File, Layer, Packing};
use texfit::{
    Image, Size,
    layers::{Document, Error, MAX_DEPTH, MAX_LAYERS},
};

use super::{picture, sprite_file as sprite, varied};

pub fn try_picture(bytes: &[u8]) -> Result<Image, Error> {
    Document::read(bytes)?.picture(0)
}

pub fn assert_truncations_are_refused_or_right(bytes: &[u8]) {
    let whole = picture(bytes);
    for length in 0..bytes.len() {
        assert!(try_picture(&bytes[..length]).map_or(true, |cut| cut == whole), "{length} bytes");
    }
}

fn samples() -> Vec<Vec<u8>> {
    let packings = [Packing::Raw, Packing::RunLength, Packing::Zip, Packing::ZipPredicted];
    let flat = |packing| File {
        packing,
        picture: Some(picture(&varied().write()).pixels().to_vec()),
        ..File::new([41, 33], vec![])
    };
    let files = packings
        .into_iter()
        .flat_map(|packing| [File { packing, ..varied() }.write(), flat(packing).write()]);
    files.chain([sprite::walk()]).collect()
}

#[test]
fn every_truncation_is_refused_or_read_correctly() {
    samples().iter().for_each(|bytes| assert_truncations_are_refused_or_right(bytes));
}

#[test]
fn changed_bytes_never_cause_a_panic() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(9), 0);
    for sample in samples() {
        for _ in 0..500 {
            let mut bytes = sample.clone();
            // Past the canvas's size, and mostly among the records.
            bytes[random.usize(22..sample.len().min(900))] = random.u8(..);
            refused += usize::from(try_picture(&bytes).is_err());
        }
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_short_file_cannot_claim_a_large_canvas() {
    for packing in [Packing::Raw, Packing::RunLength, Packing::Zip] {
        let mut bytes = File { packing, ..varied() }.write();
        bytes[14..22].copy_from_slice(&[0, 0, 64, 0, 0, 0, 64, 0]);
        assert!(matches!(Document::read(&bytes), Err(Error::Damaged(_))));
        bytes[21] = 1;
        assert_eq!(try_picture(&bytes), Err(Error::BadSize(Size::new(16385, 16384))));
    }
}

#[test]
fn layers_and_depth_are_read_up_to_their_limits() {
    let dot = || Layer::filled("dot", [1, 1], [9; 4]);
    let many = |count| try_picture(&File::new([1, 1], vec![dot(); count]).write()).err();
    assert_eq!([many(MAX_LAYERS), many(MAX_LAYERS + 1)], [None, Some(Error::TooManyLayers)]);
    let deep = |depth| {
        let nest = (0..depth).fold(dot(), |inner, _| Layer::group("group", vec![inner]));
        try_picture(&File::new([1, 1], vec![nest]).write()).err()
    };
    assert_eq!([deep(MAX_DEPTH), deep(MAX_DEPTH + 1)], [None, Some(Error::TooDeep)]);

    let refusal = |chunks| try_picture(&sprite::file([1, 1], sprite::PLAIN, &[chunks])).err();
    let many = |count| refusal(vec![sprite::plain_layer("a"); count]);
    assert_eq!([many(MAX_LAYERS), many(MAX_LAYERS + 1)], [None, Some(Error::TooManyLayers)]);
    let deep = |depth| refusal((0..=depth as u16).map(|depth| sprite::layer("a", 1, 1, depth, 0)).collect());
    assert_eq!([deep(MAX_DEPTH), deep(MAX_DEPTH + 1)], [None, Some(Error::TooDeep)]);
}

#[test]
fn an_inconsistent_aseprite_file_is_refused_with_its_cause() {
    use sprite::*;
    let art = || plain_layer("art");
    let tiles = || vec![tile_set([RED; 4]), layer("map", 1, 2, 0, 255)];
    for (chunks, cause) in [
        (vec![art(), cel(1, 0, [1, 1], &[RED])], "no layer"),
        (vec![art(), cel(0, 0, [9000, 9000], &[RED])], "wrong size"),
        (vec![art(), cel(0, 0, [1, 1], &[RED; 2])], "wrong size"),
        (vec![art(), cel(0, 0, [60000, 1], &[RED])], "60000x1"),
        (vec![art(), art(), cel(0, 0, [16384; 2], &[]), cel(1, 0, [1, 1], &[])], "more than"),
        (vec![art(), link(0, 7)], "linked to nothing"),
        (vec![layer("orphan", 1, 0, 2, 255)], "group that is not there"),
        (vec![tags(&[("walk", 0, 1, 0)])], "past the last frame"),
        ([tiles(), vec![tile_row(0, [2])]].concat(), "not in its set"),
    ] {
        let message = try_picture(&file([1, 1], PLAIN, &[chunks])).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
