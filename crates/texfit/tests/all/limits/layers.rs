use texfit::layers::Document;

use super::*;
use crate::layers::sprite_file::{self, Chunk, PLAIN, plain_layer};

fn create_cel(layer: u16, position: [i16; 2], size: [u16; 2], compressed_pixels: &[u8]) -> Chunk {
    let fields = [size.map(u16::to_le_bytes).as_flattened(), compressed_pixels].concat();
    let mut chunk = sprite_file::cel_of_kind(layer, 2, 0, &fields);
    chunk.1[2..6].copy_from_slice(position.map(i16::to_le_bytes).as_flattened());
    chunk
}

#[test]
fn aseprite_cel_of_one_gibibyte_on_a_small_canvas_is_read() {
    let cel = create_cel(0, [-100, -100], [16_384; 2], &compress_gibibyte(255));
    let file = sprite_file::file([16, 16], PLAIN, &[vec![plain_layer("art"), cel]]);
    assert_every_command_reads("a.aseprite", &file);
}

#[test]
fn cropped_aseprite_cel_draws_the_same_pixels() {
    let image = noisy(30, 20, 1);
    let pixels = sprite_file::zipped(image.pixels().as_flattened());
    // A hidden cel puts the frame past the threshold for cropping. Only visible layers are drawn.
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&vec![0; 4100 * 4100 * 4]).unwrap();
    let hidden_cel = create_cel(1, [0, 0], [4100; 2], &encoder.finish().unwrap());
    for position in [[0, 0], [-5, -7], [3, -15], [-26, 4], [8, 0], [-30, -20], [i16::MIN, i16::MAX]] {
        let mut chunks = vec![plain_layer("art"), sprite_file::layer("hidden", 0, 0, 0, 255)];
        chunks.push(create_cel(0, position, [30, 20], &pixels));
        let uncropped = sprite_file::file([8, 8], PLAIN, &[chunks.clone()]);
        let expected = Document::read(&uncropped).unwrap().picture(0).unwrap();

        chunks.push(hidden_cel.clone());
        let cropped = sprite_file::file([8, 8], PLAIN, &[chunks]);
        let document = Document::read(&cropped).unwrap();
        assert_eq!(document.picture(0).unwrap(), expected, "{position:?}");
        assert_eq!(document.stack(0).unwrap().composite().unwrap(), expected, "{position:?}");
    }
}

#[test]
fn huge_aseprite_cel_linked_into_many_frames_is_refused() {
    let mut frames = vec![vec![sprite_file::link(0, 0)]; 1000];
    frames[0] = vec![plain_layer("art"), create_cel(0, [0, 0], [16_384; 2], &compress_gibibyte(255))];
    let file = sprite_file::file([16, 16], PLAIN, &frames);
    assert_sheet_commands_refuse("a.aseprite", &file, "decodes to");
}

/// One 2x2 cel moves 8 pixels to the right in each frame.
fn create_moving_cel_file(canvas: [u16; 2], frame_count: u8) -> Vec<u8> {
    let create_frame = |index: u8| {
        let pixels = sprite_file::zipped(&[index, 9, 9, 255].repeat(4));
        vec![create_cel(0, [8 * i16::from(index), 100], [2, 2], &pixels)]
    };
    let mut frames: Vec<_> = (0..frame_count).map(create_frame).collect();
    frames[0].insert(0, plain_layer("art"));
    sprite_file::file(canvas, PLAIN, &frames)
}

#[test]
fn one_aseprite_frame_is_read_whatever_the_other_frames_cost() {
    let mut frames = vec![Vec::new(); 2000];
    frames[0].push(plain_layer("art"));
    frames[1].push(create_cel(0, [0, 0], [16_384; 2], &sprite_file::zipped(&[])));
    frames[3].push(sprite_file::cel(0, 0, [1, 1], &[sprite_file::RED]));
    let project = Project::new();
    project.write("a.aseprite", sprite_file::file([1024, 1024], PLAIN, &frames));
    run_with_memory_cap(&project, "convert a.aseprite --frame 3 -o a.png").succeeds();
    assert_eq!(project.image("a.png").pixels()[0], sprite_file::RED);
}

#[test]
fn small_aseprite_cel_on_a_large_canvas_is_packed_only_if_trimmed() {
    let project = Project::new();
    // The canvases have 68 million pixels, which is more than a file of this size may hold in memory.
    project.write("art/a.aseprite", create_moving_cel_file([1920, 1080], 33));
    assert!(run_with_memory_cap(&project, "pack art -o sheets").succeeds().stdout.contains("33 sprites"));
    run_with_memory_cap(&project, "pack art -o sheets --no-trim").fails(1, &["a.aseprite", "trim them"]);
}

#[test]
fn small_aseprite_file_of_many_large_frames_is_refused() {
    let create_file = |side, frame_count| sprite_file::file([side; 2], PLAIN, &vec![Vec::new(); frame_count]);
    assert_every_command_refuses("a.aseprite", &create_file(16_384, 100), "decodes to 268435456 pixels");
    assert_sheet_commands_refuse("a.aseprite", &create_file(8192, 3), "decodes to 134217728 pixels");
    assert_sheet_commands_refuse("a.aseprite", &create_file(2048, 257), "decodes to 1077936128 pixels");

    // Two pixels in opposite corners leave nothing to trim.
    let pixel = sprite_file::zipped(&sprite_file::RED);
    let mut frames = vec![vec![sprite_file::link(0, 0), sprite_file::link(1, 0)]; 100];
    frames[0] = vec![plain_layer("a"), plain_layer("b")];
    frames[0].extend([create_cel(0, [0; 2], [1; 2], &pixel), create_cel(1, [2047; 2], [1; 2], &pixel)]);
    let file = sprite_file::file([2048; 2], PLAIN, &frames);
    assert_sheet_commands_refuse("a.aseprite", &file, "decodes to 419430400 pixels");
}

#[test]
fn aseprite_tiles_far_larger_than_the_canvas_are_refused() {
    let tile_set = sprite_file::tile_set([sprite_file::RED; 4]);
    let mut tilemap = sprite_file::tile_row(0, [1]);
    tilemap.1[16..20].copy_from_slice(&8192_u16.to_le_bytes().repeat(2));
    let chunks = vec![tile_set.clone(), sprite_file::layer("map", 1, 2, 0, 255), tilemap];
    assert_every_command_refuses(
        "a.aseprite",
        &sprite_file::file([16, 16], PLAIN, &[chunks]),
        "tilemaps exceed",
    );

    let mut huge_set = tile_set;
    huge_set.1[8..12].copy_from_slice(&(1_u32 << 26).to_le_bytes());
    let file = sprite_file::file([16, 16], PLAIN, &[vec![huge_set]]);
    assert_every_command_refuses("a.aseprite", &file, "tile sets exceed");
}

#[test]
fn photoshop_layers_far_wider_than_the_canvas_are_read_up_to_a_limit() {
    let create_file = |layer_count| {
        let layers = vec![psd_writer::Layer::filled("wide", [300_000, 1], [9, 9, 9, 255]); layer_count];
        let file = psd_writer::File::new([16, 16], layers);
        psd_writer::File { packing: psd_writer::Packing::Zip, is_large: true, ..file }.write()
    };
    assert_every_command_reads("a.psb", &create_file(55));
    assert_every_command_refuses("a.psb", &create_file(56), "layer widths exceed");
}
