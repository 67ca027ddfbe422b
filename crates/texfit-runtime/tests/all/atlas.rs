//! Placing, removing and uploading.

use texfit_runtime::{
    ColourSpace, Format, Orientation, Rect, Size, Swizzle, Texture,
    atlas::{Atlas, AtlasOptions, Failure, Layout, OptionsError, Placement},
};

use crate::support::*;

fn bc7(side: u32) -> AtlasOptions {
    AtlasOptions::new(Format::Bc7, Size::new(side, side))
}

#[track_caller]
fn assert_sound(placements: &[Placement], options: &AtlasOptions) {
    let with_margin = |rect: Rect| Rect {
        width: rect.width + options.margin,
        height: rect.height + options.margin,
        ..rect
    };
    for (number, placement) in placements.iter().enumerate() {
        let (rect, block) = (with_margin(placement.rect), options.format.block());
        assert_eq!(rect.clipped(options.size), rect);
        assert_eq!(
            (rect.x % (block.width << options.mip_depth), rect.y % (block.height << options.mip_depth)),
            (0, 0)
        );
        for other in placements[..number].iter().filter(|other| other.page == placement.page) {
            let other = with_margin(other.rect);
            assert!(
                rect.right() <= other.x
                    || other.right() <= rect.x
                    || rect.bottom() <= other.y
                    || other.bottom() <= rect.y
            );
        }
    }
}

#[test]
fn random_inserts_and_removals_never_overlap_leak_or_leave_the_gpu_behind() {
    let mut random = fastrand::Rng::with_seed(1);
    for &format in Format::ALL {
        let (mip_depth, margin) = (random.u32(..3), random.u32(..3));
        let size = Size::new(random.u32(15..30) * 4, random.u32(15..30) * 4);
        let options = AtlasOptions { mip_depth, margin, max_pages: 2, ..AtlasOptions::new(format, size) };
        let (mut atlas, mut gpu, mut live) = (Atlas::new(options).unwrap(), Gpu::default(), Vec::new());
        let empty = atlas.page(0).unwrap().into_owned();
        for step in 0..120 {
            let sprite = sprite(format, Size::new(random.u32(1..40), random.u32(1..40)), step);
            let fits = atlas.would_fit(sprite.size);
            match atlas.insert(&sprite) {
                Ok(placement) if fits && placement.rect.size() == sprite.size => {
                    live.push((placement, sprite))
                }
                outcome => assert_eq!((fits, outcome), (false, Err(Failure::NoSpace(sprite.size)))),
            }
            if !live.is_empty() && (!fits || random.u8(..4) == 0) {
                assert!(atlas.remove(live.swap_remove(random.usize(..live.len())).0.handle));
            }
            assert_sound(&atlas.layout().placements().collect::<Vec<_>>(), &options);
            if random.u8(..5) == 0 {
                atlas.flush(|upload| gpu.receive(format, upload));
                let is_shown = |(placement, sprite): &(_, _)| {
                    (0..=mip_depth).all(|level| gpu.shows(*placement, sprite, level))
                };
                assert!(live.iter().all(is_shown), "{options:?}");
            }
        }
        live.iter().for_each(|(placement, _)| assert!(atlas.remove(placement.handle)));
        assert_eq!(atlas.layout().fullness(), 0.0);
        atlas.flush(|upload| gpu.receive(format, upload));
        assert!((0..).zip(&empty.levels).all(|(level, bytes)| gpu.level(0, level) == **bytes), "{options:?}");
    }
}

#[test]
fn batches_of_a_hundred_sprites_are_placed_or_refused() {
    let mut random = fastrand::Rng::with_seed(2);
    let options = AtlasOptions::new(Format::Astc6x6, Size::new(1024, 1024));
    let mut layout = Layout::new(options).unwrap();
    assert!(
        [(128, 256), (640, 384), (128, 768)]
            .iter()
            .all(|&(width, height)| layout.insert(Size::new(width, height)).is_some())
    );
    for longest in (0..200).map(|batch| 32 + 4 * batch) {
        let mut layout = Layout::new(options).unwrap();
        let sizes = (0..100).map(|_| Size::new(random.u32(1..longest), random.u32(1..longest)));
        let placements: Vec<Placement> = sizes.filter_map(|size| layout.insert(size)).collect();
        assert_sound(&placements, &options);
        assert!(placements.len() == 100 || layout.fullness() > 0.6);
    }
}

#[test]
fn a_page_fills_well_and_stays_full_under_churn() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut layout, mut live) = (Layout::new(bc7(2048)).unwrap(), Vec::new());
    let mut at_failures = Vec::new();
    for _ in 0..20_000 {
        let size = Size::new(random.u32(8..=120), random.u32(8..=120));
        if !layout.would_fit(size) {
            at_failures.push(layout.fullness());
        }
        while !layout.would_fit(size) {
            layout.remove(live.swap_remove(random.usize(..live.len())));
        }
        live.push(layout.insert(size).unwrap().handle);
    }
    let late = &at_failures[at_failures.len() / 2..];
    let after_churn = late.iter().sum::<f64>() / late.len() as f64;
    assert!(at_failures[0] > 0.92 && after_churn > 0.8, "{}, {after_churn}", at_failures[0]);
}

#[test]
fn a_sprite_reserves_its_size_and_margin_in_whole_blocks() {
    let count = |options: AtlasOptions, side: u32| {
        let mut layout = Layout::new(options).unwrap();
        std::iter::from_fn(|| layout.insert(Size::new(side, side))).count()
    };
    assert_eq!((count(bc7(1024), 255), count(bc7(1024), 256)), (16, 9));
    assert_eq!(count(AtlasOptions { margin: 0, max_pages: 3, ..bc7(1024) }, 256), 48);
    // The last column and row of blocks are partial.
    assert_eq!(count(AtlasOptions::new(Format::Astc6x6, Size::new(16, 16)), 3), 9);
    let layout = Layout::new(AtlasOptions { max_pages: 9, ..bc7(64) }).unwrap();
    assert!([0, 64, u32::MAX].iter().all(|&side| !layout.would_fit(Size::new(side, 1))));
}

#[test]
fn uv_runs_from_the_middle_of_the_first_texel_to_that_of_the_last() {
    let mut layout = Layout::new(AtlasOptions { mip_depth: 1, margin: 0, ..bc7(16) }).unwrap();
    layout.insert(Size::new(8, 16));
    let placement = layout.insert(Size::new(6, 4)).unwrap();
    assert_eq!(placement.uv().map(|value| value * 16.0), [8.5, 0.5, 13.5, 3.5]);
    assert_eq!(placement.uv_at(1).map(|value| value * 8.0), [4.5, 0.5, 6.5, 1.5]);
}

#[test]
fn a_stale_handle_names_nothing_when_its_place_is_taken() {
    let mut atlas = Atlas::new(bc7(20)).unwrap();
    let old = atlas.insert(&icon(1)).unwrap();
    atlas.remove(old.handle);
    let new = atlas.insert(&icon(2)).unwrap();
    assert_eq!((new.rect, atlas.get(old.handle), atlas.remove(old.handle)), (old.rect, None, false));

    let mut other = Atlas::new(bc7(20)).unwrap();
    other.insert(&icon(3)).unwrap();
    assert_eq!((other.get(old.handle), other.remove(old.handle)), (None, false));

    let mut uploads = 0;
    let layout = atlas.release(|_| uploads += 1);
    assert_eq!((uploads, layout.get(new.handle), layout.get(old.handle)), (1, Some(new), None));
}

#[test]
fn one_new_icon_uploads_one_icon_and_a_lost_device_gets_everything() {
    let (mut atlas, mut gpu) =
        (Atlas::new(AtlasOptions { mip_depth: 1, ..bc7(256) }).unwrap(), Gpu::default());
    let first = atlas.insert(&icon(1)).unwrap();
    atlas.flush(|_| {});
    atlas.insert(&icon(2)).unwrap();
    atlas.flush(|upload| gpu.receive(Format::Bc7, upload));
    assert_eq!(gpu.bytes_received, 256 + 64);
    atlas.invalidate();
    atlas.flush(|upload| gpu.receive(Format::Bc7, upload));
    assert!(gpu.shows(first, &icon(1), 1));
}

#[test]
fn a_known_mismatch_fails_and_an_unknown_one_is_accepted() {
    let mut atlas = Atlas::new(AtlasOptions { mip_depth: 1, ..bc7(256) }).unwrap();
    let labelled = |colour_space, orientation| Texture { colour_space, orientation, ..icon(1) };
    atlas.insert(&icon(1)).unwrap();
    atlas.insert(&labelled(Some(ColourSpace::Srgb), Some(Orientation::BottomUp))).unwrap();
    atlas.insert(&icon(1)).unwrap();
    for (sprite, reason) in [
        (labelled(Some(ColourSpace::Linear), None), "another-colour-space"),
        (labelled(None, Some(Orientation::TopDown)), "another-orientation"),
        (Texture { format: Format::Bc3, ..icon(1) }, "another-format"),
        (Texture { premultiplied: true, ..icon(1) }, "differs"),
        (Texture { swizzle: Swizzle::GREY, ..icon(1) }, "differs"),
        (Texture { levels: icon(1).levels[..1].to_vec(), ..icon(1) }, "too-few-levels"),
        (Texture { size: Size::new(20, 20), ..icon(1) }, "not-a-texture"),
    ] {
        assert_eq!(atlas.insert(&sprite).unwrap_err().reason(), reason);
    }
    assert_eq!(atlas.layout().placements().count(), 3);
}

#[test]
fn impossible_options_are_refused() {
    let refusal = |options| Atlas::new(options).unwrap_err();
    assert!(matches!(refusal(bc7(0)), OptionsError::Size(_)));
    assert!(matches!(refusal(bc7(20_000)), OptionsError::Size(_)));
    assert!(matches!(refusal(AtlasOptions { mip_depth: 3, ..bc7(100) }), OptionsError::MipDepth { .. }));
    assert!(matches!(refusal(AtlasOptions { mip_depth: 99, ..bc7(64) }), OptionsError::MipDepth { .. }));
    assert!(matches!(refusal(AtlasOptions { margin: u32::MAX, ..bc7(64) }), OptionsError::NoRoom { .. }));
    assert_eq!(refusal(AtlasOptions { max_pages: 0, ..bc7(64) }), OptionsError::NoPages);
}
