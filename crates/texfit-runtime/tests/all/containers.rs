//! Reading and writing texture files.

use std::{borrow::Cow, io::Read};

use texfit_runtime::{
    ColourSpace, Family, Format, Orientation, Size, Swizzle, Texture,
    container::{self, Container, DdsHeader, ReadError, Reader, Unrecorded, WriteError, WriteOptions},
};

fn texture(format: Format, size: Size) -> Texture<'static> {
    crate::support::sprite(format, size, 1)
}

fn written(texture: &Texture, options: WriteOptions) -> Result<Vec<u8>, WriteError> {
    let mut file = Vec::new();
    container::write(texture, options, &mut file).map(|()| file)
}

fn every_form() -> Vec<WriteOptions> {
    let mut forms = Container::ALL.map(WriteOptions::new).to_vec();
    forms.extend(
        [DdsHeader::Old, DdsHeader::Dx10]
            .map(|dds_header| WriteOptions { dds_header, ..WriteOptions::new(Container::Dds) }),
    );
    forms.push(WriteOptions { big_endian: true, ..WriteOptions::new(Container::Ktx) });
    forms.push(WriteOptions { zstd: true, ..WriteOptions::new(Container::Ktx2) });
    forms
}

/// Each format in each form that holds it.
fn every_file(size: Size) -> Vec<(Texture<'static>, WriteOptions, Vec<u8>)> {
    let mut files = Vec::new();
    for options in every_form() {
        let previous_count = files.len();
        for &format in Format::ALL {
            let texture = texture(format, size);
            match written(&texture, options) {
                Ok(file) => files.push((texture, options, file)),
                Err(WriteError::CannotHold { .. }) => {}
                Err(error) => panic!("{format} in {options:?}: {error}"),
            }
        }
        assert!(files.len() > previous_count, "{options:?} holds no format");
    }
    files
}

#[test]
fn each_container_holds_the_formats_that_it_has_names_for() {
    for &format in Format::ENCODED {
        for container in Container::ALL {
            let holds = match container {
                Container::Astc => format.family() == Family::Astc,
                Container::Dds => format.family() != Family::Etc,
                Container::Ktx | Container::Ktx2 => true,
            };
            assert_eq!(
                written(&texture(format, Size::new(4, 4)), WriteOptions::new(container)).is_ok(),
                holds
            );
        }
    }
}

#[test]
fn every_level_comes_back_and_compressed_blocks_are_borrowed() {
    for (texture, options, file) in every_file(Size::new(67, 45)) {
        let back = container::read(&file).unwrap();
        let levels = if options.container == Container::Astc { 1 } else { 7 };
        assert!(back.levels == texture.levels[..levels], "{} in {options:?}", texture.format);
        let became_etc2 = (texture.format, back.format) == (Format::Etc1, Format::Etc2Rgb);
        assert!(back.size == texture.size && (back.format == texture.format || became_etc2));
        assert_eq!((back.colour_space, back.orientation), (None, None));
        if !options.zstd && texture.format.family() != Family::Uncompressed {
            assert!(back.levels.iter().all(|level| matches!(level, Cow::Borrowed(_))));
        }
    }
}

#[test]
fn what_a_container_cannot_record_is_told_beforehand() {
    let labelled = Texture {
        colour_space: Some(ColourSpace::Srgb),
        orientation: Some(Orientation::BottomUp),
        swizzle: Swizzle::RED_ALPHA,
        premultiplied: true,
        ..texture(Format::Astc6x6, Size::new(12, 12))
    };
    let lost = |container| container::unrecorded(&labelled, WriteOptions::new(container)).unwrap();
    let swizzle = Unrecorded::Swizzle(Swizzle::RED_ALPHA);
    assert_eq!(lost(Container::Ktx2), []);
    assert_eq!(lost(Container::Ktx), [swizzle, Unrecorded::Premultiplied]);
    assert_eq!(lost(Container::Dds), [Unrecorded::BottomUp, swizzle]);
    assert_eq!(lost(Container::Astc).len(), 5);
    assert_eq!(
        container::read(&written(&labelled, WriteOptions::new(Container::Ktx2)).unwrap()).unwrap(),
        labelled
    );
}

#[test]
fn only_ktx2_can_say_linear() {
    let linear = Texture { colour_space: Some(ColourSpace::Linear), ..texture(Format::Bc7, Size::new(8, 8)) };
    for (container, expected) in
        [(Container::Dds, None), (Container::Ktx, None), (Container::Ktx2, linear.colour_space)]
    {
        assert_eq!(
            container::read(&written(&linear, WriteOptions::new(container)).unwrap()).unwrap().colour_space,
            expected
        );
    }
}

#[test]
fn every_truncation_is_refused() {
    for (texture, options, file) in every_file(Size::new(7, 5)) {
        for length in 0..file.len() {
            assert!(
                container::read(&file[..length]).is_err(),
                "{} in {options:?} at {length}",
                texture.format
            );
        }
    }
}

#[test]
fn a_mutated_header_gives_an_error_or_a_consistent_texture() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut refused = 0;
    for (_, _, file) in every_file(Size::new(13, 9)) {
        for _ in 0..300 {
            let mut file = file.clone();
            for _ in 0..random.usize(1..4) {
                let word = [0, 1, 6, 255, 16_384, 1 << 31, u32::MAX, random.u32(..), random.u32(..200)]
                    [random.usize(..9)];
                let offset = 4 * random.usize(1..file.len().min(260) / 4);
                file[offset..offset + 4].copy_from_slice(&word.to_le_bytes());
            }
            if let Ok(description) = container::describe(&file) {
                assert!(description.gpu_bytes() != Some(0) && description.obstacles().len() < 4);
            }
            match container::read(&file) {
                Ok(texture) => assert!(texture.is_consistent()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 10_000);
}

#[test]
fn a_hook_runs_first_and_its_texture_is_checked() {
    let file = written(&texture(Format::Bc1, Size::new(8, 8)), WriteOptions::new(Container::Dds)).unwrap();
    let with = |length: usize| {
        let reader = Reader::default().with_hook(|_| None);
        reader.with_hook(move |file| {
            Some(Ok(Texture::new(Format::R8, Size::new(2, 2), vec![file[..length].into()])))
        })
    };
    assert_eq!(with(4).read(&file).unwrap().format, Format::R8);
    assert!(matches!(with(3).read(&file), Err(ReadError::Inconsistent(_))));
    assert_eq!(Reader::default().with_hook(|_| None).read(&file).unwrap().format, Format::Bc1);
}

#[test]
fn the_ktx2_crate_reads_what_we_write_and_the_layout_follows_the_specification() {
    for (texture, options, file) in every_file(Size::new(21, 10))
        .into_iter()
        .filter(|(_, options, _)| options.container == Container::Ktx2)
    {
        let reader = ktx2::Reader::new(&file).unwrap();
        let (block, basic) = (texture.format.block(), reader.basic_dfd().unwrap());
        assert_eq!(
            [0, 1].map(|axis| u32::from(basic.texel_block_dimensions[axis].get())),
            [block.width, block.height]
        );
        assert_eq!(usize::from(basic.bytes_planes[0]), texture.format.info().block_bytes);
        assert!(reader.key_value_data().map(|(key, _)| key).is_sorted());
        let mut end = file.len();
        for (theirs, ours) in reader.levels().zip(&texture.levels) {
            let offset = theirs.data.as_ptr().addr() - file.as_ptr().addr();
            assert!(offset + theirs.data.len() <= end, "the smallest level comes first");
            end = offset;
            let mut blocks = theirs.data.to_vec();
            if options.zstd {
                blocks.clear();
                ruzstd::decoding::StreamingDecoder::new(theirs.data)
                    .unwrap()
                    .read_to_end(&mut blocks)
                    .unwrap();
            } else {
                assert!(offset.is_multiple_of(4) && offset.is_multiple_of(texture.format.info().block_bytes));
            }
            assert!(blocks == **ours && theirs.uncompressed_byte_length == ours.len() as u64);
        }
    }
}

#[test]
fn the_dds_crate_reads_what_we_write_in_its_strict_mode() {
    let is_standard = |format| ![Format::Etc1, Format::Rgba5551].contains(&format);
    for (texture, _, file) in every_file(Size::new(21, 10))
        .into_iter()
        .filter(|(texture, options, _)| options.container == Container::Dds && is_standard(texture.format))
    {
        let header = dds::header::Header::read(&mut &file[..], &Default::default()).unwrap();
        assert_eq!((header.width(), header.height(), header.mipmap_count().get()), (21, 10, 5));
        let layout = dds::DataLayout::from_header(&header).unwrap();
        assert_eq!(dds::DataRegion::data_len(&layout), texture.gpu_bytes(), "{}", texture.format);
        let stated = dds::header::RawHeader::read(&mut &file[4..]).unwrap();
        assert_eq!(stated.pitch_or_linear_size, header.to_raw().pitch_or_linear_size);
    }
}

#[test]
fn sizes_that_a_gpu_refuses_are_named() {
    let obstacles = |format, width, height| {
        let file =
            written(&texture(format, Size::new(width, height)), WriteOptions::new(Container::Ktx2)).unwrap();
        container::describe(&file).unwrap().obstacles().join("\n")
    };
    assert!(obstacles(Format::Bc1, 250, 250).contains("Direct3D, WebGL and wgpu"));
    assert!(obstacles(Format::Bc1, 684, 400).contains("342x200"));
    assert!(obstacles(Format::Astc6x6, 64, 64).contains("wgpu refuses"));
    assert_eq!(obstacles(Format::Bc7, 256, 64), "");
}
