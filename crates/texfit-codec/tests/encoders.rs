//! What every BC and ETC2 encoder promises.

use std::collections::BTreeSet;

use texfit_codec::{Channels, ColourSpace, Effort, Format, Image, Options, Pixel, Size, decode, encode};

const EFFORTS: [Effort; 3] = [Effort::Draft, Effort::Normal, Effort::Best];
const SIZE: Size = Size::new(126, 62);

fn encoded(image: &Image, format: Format, effort: Effort) -> Vec<u8> {
    encode(image, format, Options { effort, ..Options::default() }).unwrap()
}

fn round_trip(image: &Image, format: Format, effort: Effort) -> Image {
    decode(&encoded(image, format, effort), format, image.size(), ColourSpace::Srgb).unwrap()
}

/// Over the format's channels, with colours multiplied by alpha.
fn psnr(source: &Image, format: Format, effort: Effort) -> f64 {
    let shown = |pixel: Pixel| {
        [0, 1, 2, 3].map(|channel| {
            f64::from(pixel[channel]) * if channel < 3 { f64::from(pixel[3]) / 255.0 } else { 1.0 }
        })
    };
    let (decoded, channels) = (round_trip(source, format, effort), format.info().channels);
    let pairs = source
        .pixels()
        .iter()
        .zip(decoded.pixels())
        .flat_map(|(&one, &other)| shown(one).into_iter().zip(shown(other)).take(channels));
    let error: f64 = pairs.map(|(one, other)| (one - other).powi(2)).sum();
    10.0 * (255.0 * 255.0 * (source.size().area() * channels) as f64 / error).log10()
}

/// Smooth colour with grain on the left, and lettering in three inks on the right.
fn scene() -> Image {
    let mut random = fastrand::Rng::with_seed(1);
    Image::from_fn(SIZE, |x, y| {
        let grain = random.u8(..=(y / 3) as u8);
        let ink = [[250, 250, 240, 255], [20, 20, 60, 255], [220, 40, 30, 255]]
            [((x / 3 + y / 5 * (x / 7)) % 3) as usize];
        if x < 80 {
            [
                x as u8 * 2 + grain,
                40 + y as u8 * 3 + grain / 2,
                200 - x as u8 + random.u8(..=(x / 8) as u8),
                255,
            ]
        } else {
            ink
        }
    })
}

/// The scene in patches that are opaque, transparent, soft and speckled, none of them aligned to the blocks.
fn sprite() -> Image {
    let (scene, mut random) = (scene(), fastrand::Rng::with_seed(2));
    Image::from_fn(SIZE, |x, y| {
        let [red, green, blue, _] = scene.row(y as usize)[x as usize];
        let speckle = [0, 1, 128, 254, 255, random.u8(..)][random.usize(..6)];
        [red, green, blue, [255, 0, (x * 4 + y) as u8, 255, speckle][((x / 9 + y / 7) % 5) as usize]]
    })
}

#[test]
fn quality_does_not_fall_below_what_has_been_measured() {
    let cases = [
        (Format::Bc1, scene(), [25.0, 25.4, 25.4]),
        (Format::Bc3, sprite(), [28.0, 28.3, 28.6]),
        (Format::Bc4, scene(), [49.3, 51.7, 51.8]),
        (Format::Bc5, scene(), [40.7, 44.5, 44.5]),
        (Format::Bc7, scene(), [25.6, 46.3, 48.8]),
        (Format::Bc7, sprite(), [28.2, 30.1, 30.6]),
        (Format::Etc2Rgb, scene(), [26.5, 27.4, 27.5]),
        (Format::Etc2Rgba1, sprite(), [18.4, 18.4, 18.4]),
        (Format::Etc2Rgba8, sprite(), [30.3, 31.3, 31.6]),
        (Format::EacR11, scene(), [44.6, 49.7, 50.8]),
        (Format::EacRg11, scene(), [44.8, 50.5, 51.5]),
    ];
    for (format, image, floors) in cases {
        let found = EFFORTS.map(|effort| psnr(&image, format, effort));
        assert!(found.iter().zip(floors).all(|(&found, floor)| found >= floor), "{format}: {found:.2?}");
    }
}

#[test]
fn opaque_and_fully_transparent_texels_stay_so() {
    let source = sprite();
    for format in [Format::Bc1, Format::Bc3, Format::Bc7, Format::Etc2Rgba1, Format::Etc2Rgba8] {
        for effort in EFFORTS {
            for (source, decoded) in source.pixels().iter().zip(round_trip(&source, format, effort).pixels())
            {
                let has_one_bit = format.info().block_bytes == 8;
                let expected = if has_one_bit { 255 * (source[3] / 128) } else { source[3] };
                assert!(
                    ![0, 255].contains(&expected) || decoded[3] == expected,
                    "{format} at {effort:?}: {source:?} became {decoded:?}"
                );
            }
        }
    }
}

#[test]
fn hidden_colour_costs_visible_texels_nothing() {
    let mut random = fastrand::Rng::with_seed(3);
    // In each block the left column is seen, the next is reached by filtering, and the third is not.
    let image = Image::from_fn(Size::new(64, 16), |x, y| match x % 4 {
        2 => [random.u8(..), random.u8(..), random.u8(..), 0],
        column => [100 + y as u8 * 3, 80, 60, if column == 0 { 255 } else { 0 }],
    });
    for (format, floor) in [(Format::Bc3, 45.0), (Format::Bc7, 45.0), (Format::Etc2Rgba8, 43.0)] {
        assert!(
            psnr(&image, format, Effort::Normal) > floor,
            "{format}: {}",
            psnr(&image, format, Effort::Normal)
        );
    }
}

#[test]
fn independent_channels_keep_their_colour_under_zero_alpha() {
    let mut image = scene();
    image.pixels_mut().iter_mut().for_each(|pixel| pixel[3] = 0);
    for format in [Format::Bc3, Format::Bc7, Format::Etc2Rgba8] {
        let blocks =
            encode(&image, format, Options { channels: Channels::Independent, ..Options::default() })
                .unwrap();
        let decoded = decode(&blocks, format, SIZE, ColourSpace::Linear).unwrap();
        assert!(
            image.row(1)[..80].iter().zip(decoded.row(1)).all(|(one, other)| one[0].abs_diff(other[0]) < 10),
            "{format}"
        );
    }
}

fn solid_blocks(colours: &[Pixel]) -> Image {
    Image::from_fn(Size::new(4 * colours.len() as u32, 4), |x, _| colours[x as usize / 4])
}

#[test]
fn solid_blocks_are_exact_where_the_format_can_be() {
    let image = solid_blocks(
        &(0..=255)
            .map(|value: u8| [value, value.wrapping_mul(7), !value, value.wrapping_mul(3)])
            .collect::<Vec<_>>(),
    );
    let exact_channels = [
        (Format::Bc7, 0..4),
        (Format::Bc4, 0..1),
        (Format::Bc5, 0..2),
        (Format::EacRg11, 0..2),
        (Format::Bc3, 3..4),
        (Format::Etc2Rgba8, 3..4),
    ];
    for ((format, channels), effort) in
        exact_channels.into_iter().flat_map(|case| EFFORTS.map(|effort| (case.clone(), effort)))
    {
        for (source, decoded) in image.pixels().iter().zip(round_trip(&image, format, effort).pixels()) {
            assert_eq!(source[channels.clone()], decoded[channels.clone()], "{format} at {effort:?}");
        }
    }
}

#[test]
fn any_colour_that_a_random_block_decodes_to_is_exact_as_a_solid_block() {
    let mut random = fastrand::Rng::with_seed(4);
    for format in [Format::Bc1, Format::Etc2Rgb] {
        let blocks: Vec<u8> = (0..8 * 600).map(|_| random.u8(..)).collect();
        // In ETC2's planar mode, only the top left texel has a colour that a whole block can have.
        let decoded = decode(&blocks, format, Size::new(4 * 600, 4), ColourSpace::Srgb).unwrap();
        let image = solid_blocks(&decoded.row(0).iter().step_by(4).copied().collect::<Vec<_>>());
        assert!(round_trip(&image, format, Effort::Draft) == image, "{format}");
    }
}

#[test]
fn bc7_and_etc2_use_all_of_their_modes() {
    let mut random = fastrand::Rng::with_seed(5);
    let noise = Image::from_fn(SIZE, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255]);
    let blocks = [scene(), sprite(), noise].map(|image| encoded(&image, Format::Bc7, Effort::Best)).concat();
    let modes: BTreeSet<u32> = blocks.chunks(16).map(|block| block[0].trailing_zeros()).collect();
    assert_eq!(modes, (0..8).collect());

    let mode = |block: &[u8]| {
        let overflows =
            |byte: &u8| !(0..32).contains(&(i32::from(byte >> 3) + i32::from((byte << 5) as i8 >> 5)));
        if block[3] & 2 == 0 {
            "individual"
        } else {
            ["T", "H", "planar", "differential"][block[..3].iter().position(overflows).unwrap_or(3)]
        }
    };
    let modes: BTreeSet<&str> =
        encoded(&scene(), Format::Etc2Rgb, Effort::Normal).chunks(8).map(mode).collect();
    assert_eq!(modes.len(), 5, "{modes:?}");
}

#[test]
fn blocks_of_the_wrong_length_and_formats_without_encoders_are_errors() {
    assert!(decode(&[0; 15], Format::Bc7, Size::new(4, 4), ColourSpace::Srgb).is_err());
    assert!(encode(&scene(), Format::Bc2, Options::default()).is_err());
}
