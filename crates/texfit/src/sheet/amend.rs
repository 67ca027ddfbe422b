//! Amends pages that have been laid out, so that what has not changed stays where it is.

use std::{cmp::Reverse, collections::BTreeMap};

use texfit_runtime::{Rect, Size, atlas::FreeSpace};

use super::{Item, Limits, Page, Place, pack};

/// A page as it was.
#[derive(Debug, Clone, Copy)]
pub struct EarlierPage {
    /// Its sides.
    pub size: Size,
    /// What its items covered.
    pub used_area: usize,
}

/// Where an item was.
#[derive(Debug, Clone, Copy)]
pub struct Home {
    /// An index into the earlier pages.
    pub page: usize,
    /// With the size that it had then.
    pub rect: Rect,
}

/// What matters most on a page that has gained or lost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Aim {
    /// Nothing moves. The page grows, or keeps its holes.
    #[default]
    Stillness,
    /// It is packed again, if that makes it smaller.
    Bytes,
}

/// Places `items`, which are never turned. Each page comes with the index of the earlier one that it continues.
pub fn amend(
    items: &[Item],
    homes: &[Option<Home>],
    earlier: &[EarlierPage],
    limits: &Limits,
    aim: Aim,
) -> Vec<(Option<usize>, Page)> {
    let mut drafts: Vec<Draft> = earlier.iter().map(|page| Draft::new(page.size)).collect();
    let mut overflow = Vec::new();
    let unplaced_bundles = settle(items, homes, &mut drafts);
    let mut first_page_by_bundle = foldhash::HashMap::default();
    for (page, draft) in drafts.iter().enumerate() {
        for place in &draft.places {
            first_page_by_bundle.entry(items[place.item].bundle).or_insert(page);
        }
    }
    for bundle in unplaced_bundles {
        let is_mate = |place: &Place| items[place.item].bundle == items[bundle[0]].bundle;
        let with_mates = first_page_by_bundle.get(&items[bundle[0]].bundle).copied();
        let mut pages: Vec<usize> = with_mates.map_or((0..drafts.len()).collect(), |page| vec![page]);
        pages.sort_by_key(|&page| homes[bundle[0]].is_none_or(|home| home.page != page));
        let mut attempts =
            [None, Some(limits)].into_iter().flat_map(|growth| pages.iter().map(move |&page| (page, growth)));
        if !attempts.any(|(page, growth)| drafts[page].add_all(items, &bundle, growth)) {
            let mates = with_mates.map(|page| drafts[page].places.extract_if(.., |place| is_mate(place)));
            overflow.extend(mates.into_iter().flatten().map(|place| place.item));
            overflow.extend(&bundle);
        }
    }

    let mut pages = Vec::new();
    for (number, (Draft { size, places, .. }, earlier)) in drafts.into_iter().zip(earlier).enumerate() {
        let used_area: usize = places.iter().map(|place| place.rect.size().area()).sum();
        let is_disturbed = size != earlier.size || used_area < earlier.used_area;
        let tighter = (aim == Aim::Bytes && is_disturbed)
            .then(|| pack_some(items, places.iter().map(|place| place.item).collect(), limits))
            .filter(|pages| pages.iter().map(|page| page.size.area()).sum::<usize>() < size.area());
        let kept = tighter.unwrap_or_else(|| vec![Page { size, places }]).into_iter();
        let numbers = std::iter::once(Some(number)).chain(std::iter::repeat(None));
        pages.extend(numbers.zip(kept).filter(|(_, page)| !page.places.is_empty()));
    }
    pages.extend(pack_some(items, overflow, limits).into_iter().map(|page| (None, page)));
    pages
}

/// Puts items back where they were, and returns the others in their bundles, from the largest down.
fn settle(items: &[Item], homes: &[Option<Home>], drafts: &mut [Draft]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    // One that has grown must not take its neighbour's place.
    order.sort_by_key(|&item| {
        homes[item].map(|home| (items[item].size != home.rect.size(), home.rect.y, home.rect.x))
    });
    let mut homeless: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for item in order {
        let stays =
            |Home { page, rect }| drafts[page].add_at(item, Rect::at(rect.x, rect.y, items[item].size));
        if !homes[item].is_some_and(stays) {
            homeless.entry(items[item].bundle).or_default().push(item);
        }
    }
    let mut bundles: Vec<Vec<usize>> = homeless.into_values().collect();
    bundles.sort_by_key(|bundle| Reverse(bundle.iter().map(|&item| items[item].size.area()).sum::<usize>()));
    bundles
}

fn pack_some(items: &[Item], mut numbers: Vec<usize>, limits: &Limits) -> Vec<Page> {
    numbers.sort_unstable();
    let mut pages = pack(&numbers.iter().map(|&item| items[item]).collect::<Vec<_>>(), limits);
    pages.iter_mut().flat_map(|page| &mut page.places).for_each(|place| place.item = numbers[place.item]);
    pages
}

/// A page that is being filled.
#[derive(Clone)]
struct Draft {
    size: Size,
    space: FreeSpace,
    places: Vec<Place>,
}

impl Draft {
    fn new(size: Size) -> Self {
        Self { size, space: FreeSpace::new(size), places: Vec::new() }
    }

    fn add_at(&mut self, item: usize, rect: Rect) -> bool {
        let is_free = rect.clipped(self.size) == rect && self.space.take_at(rect);
        self.places.extend(is_free.then_some(Place { item, rect, rotated: false }));
        is_free
    }

    /// Adds all of `bundle` or none. The page may grow within `growth`.
    fn add_all(&mut self, items: &[Item], bundle: &[usize], growth: Option<&Limits>) -> bool {
        let before = (bundle.len() > 1).then(|| self.clone());
        let is_added = bundle.iter().all(|&item| {
            let size = items[item].size;
            if let Some(limits) = growth.filter(|_| !self.space.has_room(size)) {
                self.grow_for(size, limits);
            }
            let rect = self.space.take(size, Size::new(1, 1));
            self.places.extend(rect.map(|rect| Place { item, rect, rotated: false }));
            rect.is_some()
        });
        if let Some(before) = before.filter(|_| !is_added) {
            *self = before;
        }
        is_added
    }

    /// Adds a strip below or on the right, whichever is smaller, if one is allowed.
    fn grow_for(&mut self, item: Size, limits: &Limits) {
        let Size { width, height } = self.size;
        let taller = Size::new(width.max(item.width), height + item.height);
        let wider = Size::new(width + item.width, height.max(item.height));
        let allowed = [taller, wider].into_iter().filter_map(|size| limits.least_to_hold(size));
        let Some(size) = allowed.min_by_key(|size| size.area()) else { return };
        let strips = [
            Rect::at(width, 0, Size::new(size.width - width, height)),
            Rect::at(0, height, Size::new(size.width, size.height - height)),
        ];
        strips
            .into_iter()
            .filter(|strip| strip.size().area() > 0)
            .for_each(|strip| self.space.give_back(strip));
        self.size = size;
    }
}
