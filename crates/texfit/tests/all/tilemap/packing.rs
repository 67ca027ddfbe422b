//! The bytes of each format.

use texfit::tilemap::{Order, Rounding};

use super::*;

fn row(pixels: &[[u8; 4]]) -> Image {
    Image::new(Size::new(pixels.len() as u32, 1), pixels.to_vec())
}

#[test]
fn rounding_down_gives_the_documented_bytes_in_each_order() {
    let bytes = |format: &str, little_endian, bgr| {
        let packing = Packing {
            rounding: Rounding::Down,
            order: Order { little_endian, bgr },
            ..Packing::new(format.parse().unwrap())
        };
        let packed = pack(&row(&[[0x12, 0x34, 0x56, 0x9A]]), None, packing);
        [packed.pixels, packed.palette].concat().iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    let formats = ["565", "ARGB4444", "8565", "6666", "RGB888", "8888"];
    assert_eq!(
        formats.map(|format| bytes(format, false, false)),
        ["11aa", "9135", "9a11aa", "984355", "123456", "9a123456"]
    );
    assert_eq!(
        [bytes("565", true, false), bytes("565", false, true), bytes("i8", true, true)],
        ["aa11", "51a2", "001234569a"]
    );
}

#[test]
fn every_value_gets_the_nearest_level() {
    let ramp = Image::from_fn(Size::new(256, 1), |x, _| [x as u8, x as u8, x as u8, 255]);
    for format in [
        PixelFormat::Rgb565,
        PixelFormat::Argb4444,
        PixelFormat::Argb6666,
        PixelFormat::Grey,
        PixelFormat::Mono,
    ] {
        let drawn = pack(&ramp, None, Packing::new(format)).unpack().to_image();
        for (channel, value) in (0..3).flat_map(|channel| (0..=255_u8).map(move |value| (channel, value))) {
            let least = drawn.pixels().iter().map(|pixel| pixel[channel].abs_diff(value)).min();
            assert_eq!(Some(drawn.pixels()[usize::from(value)][channel].abs_diff(value)), least, "{format}");
        }
    }
}

#[test]
fn pixels_below_half_alpha_get_the_key_and_no_others_do() {
    let image =
        row(&[[9, 9, 9, 127], [255, 0, 255, 255], [254, 1, 254, 128], [1, 1, 1, 255], [0, 0, 0, 255]]);
    for format in [PixelFormat::Rgb565, PixelFormat::Rgb888, PixelFormat::Grey, PixelFormat::Mono] {
        for (key, rounding) in [
            (None, Rounding::Nearest),
            (None, Rounding::Diffusion),
            ("000000".parse().ok(), Rounding::Ordered),
        ] {
            let drawn =
                pack(&image, None, Packing { key, rounding, ..Packing::new(format) }).unpack().to_image();
            assert_eq!(
                drawn.pixels().iter().map(|pixel| pixel[3]).collect::<Vec<_>>(),
                [0, 255, 255, 255, 255],
                "{format}"
            );
        }
    }
    assert_eq!(pack(&image, None, Packing::new(PixelFormat::Rgb565)).pixels[..4], [0xF8, 0x1F, 0xF8, 0x3F]);
}

#[test]
fn dithering_keeps_the_mean_leaves_exact_colours_and_stays_within_its_tile() {
    let image =
        Image::from_fn(Size::new(48, 16), |x, _| if x < 32 { [20, 100, 141, 255] } else { [0, 255, 0, 255] });
    for (format, rounding) in [PixelFormat::Rgb565, PixelFormat::Argb4444]
        .map(|format| [(format, Rounding::Ordered), (format, Rounding::Diffusion)])
        .concat()
    {
        let packed =
            pack(&image, Some(Size::new(16, 16)), Packing { rounding, dedupe: true, ..Packing::new(format) });
        assert_eq!(packed.stored_tiles(), 2);
        let drawn = packed.unpack().to_image();
        for (channel, wanted) in [20.0, 100.0, 141.0].into_iter().enumerate() {
            let mean =
                drawn.rows().flat_map(|row| &row[..16]).map(|pixel| f64::from(pixel[channel])).sum::<f64>()
                    / 256.0;
            assert!((mean - wanted).abs() < 0.8, "{format} {rounding:?}: {mean}");
        }
        assert!(drawn.rows().all(|row| row[32..] == [[0, 255, 0, 255]; 16]));
    }
}

#[test]
fn dithering_to_a_palette_or_to_one_bit_follows_a_gradient_more_closely() {
    let ramp = Image::from_fn(Size::new(256, 32), |x, _| [x as u8, x as u8, x as u8, 255]);
    for format in [PixelFormat::Indexed2, PixelFormat::Mono] {
        let blurred_error = |rounding| {
            let drawn = pack(&ramp, None, Packing { rounding, ..Packing::new(format) }).unpack().to_image();
            let sum = |image: &Image, left: usize| {
                image
                    .rows()
                    .flat_map(|row| &row[left..left + 8])
                    .map(|pixel| u32::from(pixel[0]))
                    .sum::<u32>()
            };
            (48..208).step_by(8).map(|left| sum(&drawn, left).abs_diff(sum(&ramp, left))).sum::<u32>()
        };
        assert!(
            blurred_error(Rounding::Ordered).max(blurred_error(Rounding::Diffusion)) * 4
                < blurred_error(Rounding::Nearest)
        );
    }
}

#[test]
fn narrow_rows_are_padded_to_bytes_and_start_at_the_top_bit() {
    let icon = Image::from_fn(Size::new(13, 13), |x, y| if x == y { [255; 4] } else { [0, 0, 0, 255] });
    for format in [PixelFormat::Mono, PixelFormat::Indexed1] {
        let pixels = pack(&icon, None, Packing::new(format)).pixels;
        assert_eq!(
            (pixels.len(), &pixels[..4], &pixels[24..]),
            (26, &[0x80, 0, 0x40, 0][..], &[0, 0x08][..])
        );
    }
}

#[test]
fn an_indexed_format_is_exact_if_the_colours_fit_and_always_keeps_invisible_pixels() {
    let art = pixel_art(20);
    for (format, entries) in [
        (PixelFormat::Indexed1, 2),
        (PixelFormat::Indexed2, 4),
        (PixelFormat::Indexed4, 5),
        (PixelFormat::Indexed8, 5),
    ] {
        let packed = pack(&art, None, Packing { rounding: Rounding::Diffusion, ..Packing::new(format) });
        let drawn = packed.unpack().to_image();
        assert_eq!(
            (packed.palette.len(), &packed.palette[..4], drawn == art),
            (4 * entries, &[0; 4][..], entries == 5)
        );
        assert!(drawn.pixels().iter().zip(art.pixels()).all(|(drawn, source)| drawn[3] == source[3]));
    }
}

#[test]
fn equal_and_flipped_tiles_are_stored_once_in_every_format() {
    let visible = |sheet: Sheet| {
        sheet
            .to_image()
            .pixels()
            .iter()
            .map(|&pixel| if pixel[3] == 0 { [0; 4] } else { pixel })
            .collect::<Vec<_>>()
    };
    for format in PixelFormat::ALL {
        let [plain, deduped] = [false, true].map(|dedupe| {
            pack(&flipped_tiles(1), Some(Size::new(13, 5)), Packing { dedupe, ..Packing::new(format) })
        });
        assert_eq!((deduped.stored_tiles(), &deduped.map[..]), (2, &[0, 1, 2, 3, 4, 4][..]), "{format}");
        assert!(visible(plain.unpack()) == visible(deduped.unpack()));
    }
}

#[test]
fn a_map_s_numbers_grow_with_the_tiles() {
    for (count, bytes) in [(64, 1), (65, 2), (16_385, 3)] {
        let image = Image::from_fn(Size::new(1, count), |_, y| [y as u8, (y >> 8) as u8, 0, 255]);
        let packed = pack(
            &image,
            Some(Size::new(1, 1)),
            Packing { dedupe: true, ..Packing::new(PixelFormat::Rgb888) },
        );
        assert_eq!((packed.map.len(), packed.unpack().to_image()), (count as usize * bytes, image));
    }
}

#[test]
fn a_margin_and_spacing_are_left_out_with_or_without_those_at_the_far_edge() {
    for side in [2 + 4 + 1 + 4 + 2, 2 + 4 + 1 + 4, 2 + 4 + 1 + 4 + 1] {
        let image = noisy(side, side, 1);
        let cut = Sheet::cut(image.clone(), Grid { tile: Some(Size::new(4, 4)), margin: 2, spacing: 1 })
            .unwrap()
            .to_image();
        assert_eq!(
            (cut.size(), cut.row(0)[0], cut.row(4)[7]),
            (Size::new(8, 8), image.row(2)[2], image.row(7)[10])
        );
    }
}
