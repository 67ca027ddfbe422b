//! Best fit on a skyline, after Burke, Kendall and Whitwell (2004): the lowest gap chooses its item.
//! Among many items one nearly always fits a gap exactly, so this wastes less than placing them in a fixed order.

use std::collections::BTreeMap;

use texfit_runtime::{Rect, Size};

use super::{Item, Place};

/// A level stretch of the skyline.
#[derive(Clone, Copy)]
struct Ledge {
    x: u32,
    width: u32,
    y: u32,
}

/// The items that are left, each way that they may lie: by width, and then by height.
pub struct Stock(BTreeMap<u32, BTreeMap<u32, Vec<usize>>>);

fn orientations(item: Item) -> impl Iterator<Item = Size> {
    let turned = Size::new(item.size.height, item.size.width);
    std::iter::once(item.size).chain((item.may_rotate && turned != item.size).then_some(turned))
}

impl Stock {
    /// Of the `items` at `indices`. Among those of one size, the earliest is taken first.
    pub fn new(items: &[Item], indices: &[usize]) -> Self {
        let mut stock = Self(BTreeMap::new());
        for &item in indices.iter().rev() {
            for size in orientations(items[item]) {
                stock.0.entry(size.width).or_default().entry(size.height).or_default().push(item);
            }
        }
        stock
    }

    /// The size to put in a gap. `walls` are how far its neighbours rise above it.
    fn choose(&self, gap: Size, walls: [u32; 2]) -> Option<Size> {
        let tallest = |(&width, heights): (&u32, &BTreeMap<u32, _>)| {
            Some(Size::new(width, *heights.range(..=gap.height).next_back()?.0))
        };
        let narrowest = *self.0.keys().next()?;
        // Large ones go first, so that small ones are left for the last gaps. The factors were tuned on game sprites.
        let worth = |size: &Size| {
            let rest = gap.width - size.width;
            let in_width = if rest == 0 {
                2.0
            } else if self.0.contains_key(&rest) {
                1.2
            } else {
                1.0
            };
            let in_height = if walls.contains(&size.height) { 1.5 } else { 1.0 };
            let sliver = if rest < narrowest { f64::from(rest * size.height) } else { 0.0 };
            (size.area() as f64 * in_width * in_height - 5.0 * sliver) as i64
        };
        let level = self.0.range(..=gap.width).flat_map(|(&width, heights)| {
            walls
                .into_iter()
                .filter(|wall| *wall <= gap.height && heights.contains_key(wall))
                .map(move |wall| Size::new(width, wall))
        });
        self.0.range(..=gap.width).filter_map(tallest).chain(level).max_by_key(worth)
    }

    /// Takes out an item that can lie as `size`.
    fn take(&mut self, size: Size, items: &[Item]) -> usize {
        let item = *self.0[&size.width][&size.height].last().expect("no list is left empty");
        for Size { width, height } in orientations(items[item]) {
            let heights = self.0.get_mut(&width).expect("it is in stock");
            let list = heights.get_mut(&height).expect("it is in stock");
            list.remove(list.iter().rposition(|other| *other == item).expect("it is in stock"));
            if list.is_empty() {
                heights.remove(&height);
            }
            if heights.is_empty() {
                self.0.remove(&width);
            }
        }
        item
    }
}

/// Moves as many items as it can from `stock` to a page of `size`.
pub fn fill(items: &[Item], stock: &mut Stock, size: Size) -> Vec<Place> {
    let (mut ledges, mut places) = (vec![Ledge { x: 0, width: size.width, y: 0 }], Vec::new());
    while let Some((number, &gap)) = ledges.iter().enumerate().min_by_key(|(_, ledge)| ledge.y) {
        if gap.y == size.height || stock.0.is_empty() {
            break;
        }
        let wall = |neighbour: usize| ledges.get(neighbour).map_or(size.height, |ledge| ledge.y) - gap.y;
        let walls = [wall(number.wrapping_sub(1)), wall(number + 1)];
        match stock.choose(Size::new(gap.width, size.height - gap.y), walls) {
            None => ledges[number].y += walls[0].min(walls[1]),
            Some(chosen) => {
                // Beside the wall that it is level with, or else the taller one.
                let on_right =
                    chosen.height != walls[0] && (chosen.height == walls[1] || walls[1] > walls[0]);
                let rest = Ledge {
                    x: if on_right { gap.x } else { gap.x + chosen.width },
                    width: gap.width - chosen.width,
                    ..gap
                };
                let top = Ledge {
                    x: if on_right { gap.x + rest.width } else { gap.x },
                    width: chosen.width,
                    y: gap.y + chosen.height,
                };
                let item = stock.take(chosen, items);
                places.push(Place {
                    item,
                    rect: Rect::at(top.x, gap.y, chosen),
                    rotated: chosen != items[item].size,
                });
                let parts = if on_right { [rest, top] } else { [top, rest] };
                ledges.splice(number..=number, parts.into_iter().filter(|ledge| ledge.width > 0));
            }
        }
        ledges.dedup_by(|next, kept| {
            kept.width += if kept.y == next.y { next.width } else { 0 };
            kept.y == next.y
        });
    }
    places
}
