use texfit::{
    Size,
    sheet::{Item, Limits, pack},
};

/// Packs `item_count` random items in bundles of `bundle_length`, checks the pages, and returns how full they are.
fn pack_and_check(item_count: usize, bundle_length: usize) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let create_item = |index| Item {
        size: Size::new(random.u32(4..40), random.u32(4..40)),
        may_rotate: random.bool(),
        bundle: index / bundle_length,
    };
    let items: Vec<Item> = (0..item_count).map(create_item).collect();
    let pages = pack(&items, &Limits::new(128, true, |side, _| side));

    let mut page_indices = vec![None; item_count];
    for (page_index, page) in pages.iter().enumerate() {
        let mut is_covered = vec![false; page.size.area()];
        for place in &page.places {
            assert_eq!(page_indices[place.item].replace(page_index), None);
            assert_eq!(place.rect.clipped(page.size), place.rect);
            assert!(items[place.item].may_rotate || !place.rotated);
            for y in place.rect.y..place.rect.bottom() {
                let row = &mut is_covered[(y * page.size.width + place.rect.x) as usize..]
                    [..place.rect.width as usize];
                assert!(!row.contains(&true));
                row.fill(true);
            }
        }
    }
    assert!(!page_indices.contains(&None));
    if bundle_length <= 4 {
        assert!(
            page_indices.chunks(bundle_length).all(|bundle| bundle.iter().all(|page| *page == bundle[0]))
        );
    }
    let item_area: usize = items.iter().map(|item| item.size.area()).sum();
    item_area as f64 / pages.iter().map(|page| page.size.area()).sum::<usize>() as f64
}

#[test]
fn hundreds_of_pages_hold_each_item_once_and_keep_bundles_together() {
    for (bundle_length, min_fullness) in [(1, 0.95), (3, 0.85), (6000, 0.95)] {
        let fullness = pack_and_check(6000, bundle_length);
        assert!(fullness >= min_fullness, "bundles of {bundle_length}: {fullness}");
    }
}
