//! Packs rectangles on few, small pages: a skyline or MaxRects, within a search over the page's size.

use std::cmp::Reverse;

use texfit_runtime::{Rect, Size, atlas::FreeSpace};

use super::{
    bundle_queue::BundleQueue,
    skyline::{self, Stock},
};

/// How many rectangles the search for one page's size may place.
const SEARCH_WORK: usize = 16_000;
/// With more items than this, a skyline always beats MaxRects.
const MANY: usize = 150;
const FEWEST_TRIALS: usize = 8;
const MOST_TRIALS: usize = 300;

/// A rectangle to place.
#[derive(Debug, Clone, Copy)]
pub struct Item {
    /// With any padding.
    pub size: Size,
    /// Whether it may be turned a quarter.
    pub may_rotate: bool,
    /// Items of one bundle go on one page, unless no page can hold them all.
    pub bundle: usize,
}

impl Item {
    /// Its size, with the longer side vertical if it may rotate.
    pub(super) fn get_portrait_size(self) -> Size {
        let Size { width, height } = self.size;
        if self.may_rotate { Size::new(width.min(height), width.max(height)) } else { self.size }
    }
}

/// The sizes that a page may have.
#[derive(Debug, Clone)]
pub struct Limits {
    /// The widths and the heights, each from the least up.
    pub lengths: [Vec<u32>; 2],
}

/// Where an item went.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    /// Its index among the items.
    pub item: usize,
    /// As it lies on the page.
    pub rect: Rect,
    /// Whether it was turned.
    pub rotated: bool,
}

/// Items that share a page.
#[derive(Debug, Clone)]
pub struct Page {
    /// One of the sizes that are allowed.
    pub size: Size,
    /// Its items.
    pub places: Vec<Place>,
}

impl Limits {
    /// The sides of pages up to `longest`, which `inner` turns into the room that is left for items on each axis.
    pub fn new(longest: u32, power_of_two: bool, inner: impl Fn(u32, usize) -> u32) -> Self {
        let lengths = [0, 1].map(|axis| {
            let sides = (1..=longest).filter(|side| side.is_power_of_two() || !power_of_two);
            let mut lengths: Vec<u32> = sides.map(|side| inner(side, axis).min(Size::MAX_SIDE)).collect();
            lengths.dedup();
            lengths
        });
        Self { lengths }
    }

    fn largest(&self) -> Size {
        let [width, height] = self.lengths.each_ref().map(|lengths| lengths[lengths.len() - 1]);
        Size::new(width, height)
    }

    /// Whether an item of `size` fits on an empty page.
    pub fn holds(&self, size: Size) -> bool {
        size.width <= self.largest().width && size.height <= self.largest().height
    }

    /// The smallest page that holds `size`, if any does.
    pub fn least_to_hold(&self, size: Size) -> Option<Size> {
        let side = |axis: usize, length: u32| self.lengths[axis][self.step(axis, length.into())];
        self.holds(size).then(|| Size::new(side(0, size.width), side(1, size.height)))
    }

    /// The number of the least length on `axis` that is at least `length`, or of the greatest.
    fn step(&self, axis: usize, length: u64) -> usize {
        self.lengths[axis]
            .partition_point(|allowed| u64::from(*allowed) < length)
            .min(self.lengths[axis].len() - 1)
    }

    fn page(&self, places: Vec<Place>) -> Page {
        let side = |axis: usize, end: fn(Rect) -> u32| {
            self.lengths[axis]
                [self.step(axis, places.iter().map(|place| end(place.rect)).max().unwrap_or(1).into())]
        };
        Page { size: Size::new(side(0, Rect::right), side(1, Rect::bottom)), places }
    }
}

/// Every item must fit on an empty page.
pub fn pack(items: &[Item], limits: &Limits) -> Vec<Page> {
    let packer = Packer { items, limits };
    let order = packer.sorted((0..items.len()).collect(), 0);
    let mut is_placed = vec![false; items.len()];
    let mut pending_count = items.len();
    let mut pending_area = packer.area(&order);
    // These two outlive each page, so that the cost of a page does not depend on how many items are pending.
    let mut bundles = BundleQueue::new(items, &order);
    let mut stock = None;
    let mut pages = Vec::new();
    while pending_count > 0 {
        let list_pending = || order.iter().copied().filter(|&item| !is_placed[item]).collect::<Vec<_>>();
        if pending_area <= limits.largest().area() as u64
            && let Some(last) = packer.smallest_page(&list_pending())
        {
            pages.push(last);
            break;
        }
        let places = if bundles.has_multi_item_bundle() {
            bundles.fill_page(limits.largest())
        } else {
            let stock = stock.get_or_insert_with(|| Stock::new(items, &list_pending()));
            skyline::fill(items, stock, limits.largest())
        };
        assert!(!places.is_empty(), "an item is larger than a page");
        let held: Vec<usize> = places.iter().map(|place| place.item).collect();
        held.iter().for_each(|&item| is_placed[item] = true);
        pending_count -= held.len();
        pending_area -= packer.area(&held);

        let full = limits.page(places);
        let is_loose = packer.area(&held) * 20 < full.size.area() as u64 * 19;
        let tighter = is_loose.then(|| packer.smallest_page(&held)).flatten();
        pages.push(tighter.filter(|page| page.size.area() < full.size.area()).unwrap_or(full));
    }
    pages
}

/// Takes space for `items[item]`, in the orientation that wastes less.
pub(super) fn place_item(items: &[Item], item: usize, space: &mut FreeSpace) -> Option<Place> {
    let Item { size, may_rotate, .. } = items[item];
    let turned = Size::new(size.height, size.width);
    let waste = |size| space.waste(size).unwrap_or(u32::MAX);
    let rotated = may_rotate && turned != size && waste(turned) < waste(size);
    Some(Place { item, rect: space.take(if rotated { turned } else { size }, Size::new(1, 1))?, rotated })
}

struct Packer<'a> {
    items: &'a [Item],
    limits: &'a Limits,
}

impl Packer<'_> {
    fn area(&self, numbers: &[usize]) -> u64 {
        numbers.iter().map(|&number| self.items[number].size.area() as u64).sum()
    }

    /// One of three orders, each from large to small.
    fn sorted(&self, mut numbers: Vec<usize>, order: usize) -> Vec<usize> {
        numbers.sort_by_key(|&number| {
            let size @ Size { width, height } = self.items[number].get_portrait_size();
            Reverse([(height, width), (size.area() as u32, height), (width, height)][order % 3])
        });
        numbers
    }

    /// Method 0 is a skyline, and the others MaxRects in `order`.
    fn try_page(&self, order: &[usize], size: Size, method: usize) -> Option<Page> {
        let places = if method == 0 {
            let mut stock = Stock::new(self.items, order);
            Some(skyline::fill(self.items, &mut stock, size)).filter(|places| places.len() == order.len())
        } else {
            let mut space = FreeSpace::new(size);
            order.iter().map(|&item| place_item(self.items, item, &mut space)).collect()
        };
        places.map(|places| self.limits.page(places))
    }

    /// The smallest page that was found for all of `numbers`, if one can hold them. Their area is at most a page's.
    fn smallest_page(&self, numbers: &[usize]) -> Option<Page> {
        let (area, [widths, heights]) = (self.area(numbers), &self.limits.lengths);
        let orders = [0, 1, 2].map(|order| self.sorted(numbers.to_vec(), order));
        let methods = if numbers.len() > MANY { 1 } else { 4 };
        let mut best = (0..methods)
            .find_map(|method| self.try_page(&orders[method % 3], self.limits.largest(), method))?;
        let mut trials = (SEARCH_WORK / numbers.len()).clamp(FEWEST_TRIALS, MOST_TRIALS);
        for attempt in 0..MOST_TRIALS {
            let method = attempt % methods;
            let order = &orders[method % 3];
            let width = widths[self.limits.step(0, self.width_to_try(order, area, attempt / methods))];
            // Between the least height that could do and the greatest that would be a gain.
            let mut low = self.limits.step(1, area.div_ceil(width.into()));
            let gains = |best: &Page| {
                heights.partition_point(|height| (*height as usize * width as usize) < best.size.area())
            };
            let mut high = gains(&best);
            // The first attempt starts near the least. Later ones seldom gain, so they start by asking if they can.
            let mut next = if attempt == 0 { low + low / 64 } else { usize::MAX };
            while low < high && trials > 0 {
                let step = next.min(high - 1);
                match self.try_page(order, Size::new(width, heights[step]), method) {
                    Some(page) => (high, best) = (gains(&page).min(step), page),
                    None => low = step + 1,
                }
                (next, trials) = ((low + high) / 2, trials - 1);
            }
        }
        Some(best)
    }

    /// Widths spread out from a square's, to twice and a half of that. Every second one is a whole row of items.
    fn width_to_try(&self, order: &[usize], area: u64, number: usize) -> u64 {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let spread = 2.0 * ((0.5 + (number / 2) as f64 * GOLDEN_RATIO).fract() - 0.5);
        let sizes = || order.iter().map(|&item| self.items[item]);
        let narrowest = |item: Item| {
            if item.may_rotate { item.size.width.min(item.size.height) } else { item.size.width }
        };
        let least = u64::from(sizes().map(narrowest).max().unwrap_or(1))
            .max(area.div_ceil(self.limits.largest().height.into()));
        let wanted = (((area as f64).sqrt() * libm::exp2(spread)) as u64).max(least);
        let mut row = 0;
        let rows = sizes().map(|item| {
            row += u64::from(item.size.width);
            row
        });
        rows.filter(|_| number % 2 == 1).find(|row| *row >= wanted).unwrap_or(wanted)
    }
}
