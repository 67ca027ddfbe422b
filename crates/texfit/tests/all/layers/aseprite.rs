//! Above all, what `ah-asefile` alone would get wrong.

use texfit::layers::Document;

use super::{picture, sprite_file::*};

#[test]
fn each_frame_has_its_picture_and_its_layers() {
    let bytes = walk();
    let document = Document::read(&bytes).unwrap();
    for (frame, colour) in [RED, BLUE, RED].into_iter().enumerate() {
        assert_eq!(document.picture(frame).unwrap().pixels(), [colour; 2]);
        assert_eq!(document.stack(frame).unwrap().composite().unwrap().pixels(), [colour; 2]);
    }
}

#[test]
fn a_reference_layer_is_left_out() {
    let chunks = [
        plain_layer("art"),
        layer("photo", 0x41, 0, 0, 255),
        cel(0, 0, [1, 1], &[RED]),
        cel(1, 0, [1, 1], &[BLUE]),
    ];
    assert_eq!(picture(&file([1, 1], PLAIN, &[chunks.into()])).pixels(), [RED]);
}

#[test]
fn a_cel_can_move_in_front_of_another_layer() {
    let with = |z_index| {
        let layers = [layer("arms", 1, 1, 0, 0), layer("left", 1, 0, 1, 255), plain_layer("body")];
        let cels = [cel(1, z_index, [1, 1], &[RED]), cel(2, 0, [1, 1], &[BLUE])];
        picture(&file([1, 1], PLAIN, &[[&layers[..], &cels].concat()])).pixels()[0]
    };
    assert_eq!([with(0), with(1), with(-1)], [BLUE, RED, BLUE]);
}

#[test]
fn opacity_counts_only_where_the_header_says_that_it_does() {
    let alpha = |flags| {
        let chunks = vec![layer("group", 1, 1, 0, 51), layer("art", 1, 0, 1, 100), cel(1, 0, [1, 1], &[RED])];
        picture(&file([1, 1], flags, &[chunks])).pixels()[0][3]
    };
    assert_eq!([alpha(0), alpha(PLAIN), alpha(PLAIN | 2)], [255, 100, 20]);
}

#[test]
fn tiles_are_flipped_and_a_tilemap_can_be_linked() {
    let [one, two, three, four] = [1, 2, 3, 4].map(|red| [red, 0, 0, 255]);
    let first = vec![
        tile_set([one, two, three, four]),
        layer("map", 1, 2, 0, 255),
        tile_row(0, [1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29]),
    ];
    let bytes = file([8, 2], PLAIN, &[first, vec![link(0, 0)]]);
    let drawn = Document::read(&bytes).unwrap().picture(1).unwrap();
    let reds: Vec<u8> = drawn.pixels().iter().map(|pixel| pixel[0]).collect();
    assert_eq!(reds, [1, 2, 2, 1, 3, 4, 1, 3, 3, 4, 4, 3, 1, 2, 2, 4]);
}

#[test]
fn wide_pixels_and_unknown_chunks_change_nothing() {
    let mut bytes =
        file([1, 1], PLAIN, &[vec![(0x2fff, vec![1]), plain_layer("art"), cel(0, 0, [1, 1], &[RED])]]);
    bytes[34..36].copy_from_slice(&[2, 1]);
    assert_eq!(picture(&bytes).pixels(), [RED]);
}

#[test]
fn a_later_frame_changes_only_some_entries_of_the_palette() {
    let indices = cel_of_kind(0, 0, 0, &[3, 0, 1, 0, 1, 2, 200]);
    let first = vec![palette(&[RED; 3]), plain_layer("art"), indices];
    let mut bytes = file([3, 1], PLAIN, &[first, vec![palette(&[BLUE; 2]), link(0, 0)]]);
    bytes[12] = 8;
    assert_eq!(Document::read(&bytes).unwrap().picture(1).unwrap().pixels(), [BLUE, RED, [0; 4]]);
}
