use texfit::source::{self, MAX_FRAMES, ReadError};

use super::*;
use crate::layers::sprite_file;

/// Each frame states `frame_side` and holds one pixel.
fn create_gif(canvas_side: u16, frame_side: u16, frame_count: usize) -> Vec<u8> {
    let header =
        [&b"GIF89a"[..], &canvas_side.to_le_bytes().repeat(2), &[0x80, 0, 0, 255, 0, 0, 0, 0, 255]].concat();
    let frame = [&b",\0\0\0\0"[..], &frame_side.to_le_bytes().repeat(2), &[0, 2, 2, 0x44, 1, 0]].concat();
    [header, frame.repeat(frame_count), b";".to_vec()].concat()
}

/// A still thumbnail that is never decoded stands in for the frames.
fn create_apng_header(side: u32, frame_count: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
    writer
        .write_chunk(png::chunk::acTL, [frame_count as u32, 0].map(u32::to_be_bytes).as_flattened())
        .unwrap();
    writer.write_chunk(png::chunk::IDAT, &sprite_file::zipped(&[0, 0])).unwrap();
    drop(writer);
    bytes
}

fn create_animated_webp(side: u32, frame_count: usize) -> Vec<u8> {
    const ANIMATION_AND_ALPHA: u8 = 0x12;
    create_webp(side, ANIMATION_AND_ALPHA, |bitstream| {
        let frame = create_riff_chunk(b"ANMF", &[&[0; 16], bitstream].concat());
        [create_riff_chunk(b"ANIM", &[0; 6]), frame.repeat(frame_count)].concat()
    })
}

#[test]
fn gif_frame_far_larger_than_its_canvas_is_refused() {
    assert_every_command_refuses("a.gif", &create_gif(1, 65_535, 1), "65535x65535");
    assert_every_command_refuses("a.gif", &create_gif(1, 16_384, 1), "crop the frame");
}

#[test]
fn small_file_of_many_large_frames_is_refused() {
    for side in [2048, 16_384] {
        let cause = format!("decodes to {} pixels", 100 * u64::from(side).pow(2));
        assert_every_command_refuses("a.gif", &create_gif(side, 1, 100), &cause);
        assert_every_command_refuses("a.png", &create_apng_header(side.into(), 100), &cause);
        assert_every_command_refuses("a.webp", &create_animated_webp(side.into(), 100), &cause);
    }
}

#[test]
fn small_file_of_one_huge_frame_is_refused() {
    assert_every_command_refuses("a.gif", &create_gif(16_384, 16_384, 1), "decodes to 268435456 pixels");
    let mut tga = encoded(&noisy(4, 4, 1), image::ImageFormat::Tga);
    tga[12..16].copy_from_slice(&16_384_u16.to_le_bytes().repeat(2));
    assert_every_command_refuses("a.tga", &tga, "decodes to 268435456 pixels");
}

#[test]
fn too_many_frames_are_refused() {
    let cause = "more than 65535 frames";
    assert_every_command_refuses("a.gif", &create_gif(1, 1, 250_000), cause);
    assert_every_command_refuses("a.png", &create_apng_header(1, 250_000), cause);
    assert_every_command_refuses("a.webp", &create_animated_webp(1, MAX_FRAMES + 1), cause);
}

#[test]
fn animations_at_the_limits_are_accepted() {
    let count_frames = |bytes: &[u8]| source::frames(bytes).unwrap().map(Result::unwrap).count();
    assert_eq!(count_frames(&create_gif(1, 1, MAX_FRAMES)), MAX_FRAMES);
    assert_eq!(count_frames(&create_animated_webp(4, 3)), 3);

    let mut gif = create_gif(1024, 1, 64);
    assert!(source::open(&gif).is_ok());
    gif = create_gif(1024, 1, 65);
    assert!(matches!(source::open(&gif), Err(ReadError::TooManyPixels { .. })));
    // A larger file may decode to more.
    gif.resize(65 * 1024 * 1024 / 16_384, 0);
    assert!(source::open(&gif).is_ok());
}

#[test]
fn tags_that_span_too_many_frames_are_refused() {
    let mut frames = vec![Vec::new(); 20_000];
    frames[0].push(sprite_file::tags(&vec![("tag", 0, 19_999, 0); 20_000]));
    let project = Project::new();
    project.write("art/a.aseprite", sprite_file::file([1, 1], sprite_file::PLAIN, &frames));
    run_with_memory_cap(&project, "pack art -o sheet").fails(1, &["a.aseprite", "its tags span"]);
}

#[test]
#[ignore = "needs 2 GiB of memory"]
fn sprite_pixel_limit_grows_with_the_file_size() {
    // One frame more than 16384x16384 pixels.
    let mut gif = create_gif(1024, 1, 257);
    gif.resize(257 * 1024 * 1024 / 16_384, 0);
    let project = Project::new();
    project.write("art/a.gif", gif);
    assert!(project.run("pack art -o sheets --no-trim").succeeds().stdout.contains("257 sprites"));
}
