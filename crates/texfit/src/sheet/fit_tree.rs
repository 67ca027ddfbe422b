//! A segment tree that finds the first rectangle in a list that a page has space for.

use texfit_runtime::{Size, atlas::FreeSpace};

use super::Item;

/// A lower bound on the space that a rectangle needs, or that any of several does.
#[derive(Debug, Clone, Copy)]
pub struct Footprint {
    /// With its longer side vertical, if it may rotate.
    size: Size,
    /// The other orientation, if it may rotate.
    rotated_size: Option<Size>,
    area: u64,
}

impl Footprint {
    /// That of `item`, which is placed only together with other items that make a total of `area`.
    pub fn new(item: Item, area: u64) -> Self {
        let size = item.get_portrait_size();
        Self { size, rotated_size: item.may_rotate.then_some(Size::new(size.height, size.width)), area }
    }

    fn merge(self, other: Self) -> Self {
        let get_min_size = |a: Size, b: Size| Size::new(a.width.min(b.width), a.height.min(b.height));
        Self {
            size: get_min_size(self.size, other.size),
            rotated_size: self.rotated_size.into_iter().chain(other.rotated_size).reduce(get_min_size),
            area: self.area.min(other.area),
        }
    }

    fn can_fit(self, space: &FreeSpace, max_area: u64) -> bool {
        self.area <= max_area
            && (space.has_room(self.size) || self.rotated_size.is_some_and(|size| space.has_room(size)))
    }
}

/// A list of optional footprints. The bounds in its inner nodes are tight if the list is sorted by height.
#[derive(Debug)]
pub struct FitTree {
    /// Node 1 is the root, the children of node `n` are `2n` and `2n + 1`, and the second half is the list.
    nodes: Vec<Option<Footprint>>,
}

impl FitTree {
    /// A list of `length` empty slots.
    pub fn new(length: usize) -> Self {
        Self { nodes: vec![None; 2 * length.next_power_of_two()] }
    }

    pub fn set_footprint(&mut self, index: usize, footprint: Option<Footprint>) {
        let mut node = self.nodes.len() / 2 + index;
        self.nodes[node] = footprint;
        while node > 1 {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node..][..2].iter().flatten().copied().reduce(Footprint::merge);
        }
    }

    /// The first index from `start` whose footprint fits in `space` and has at most `max_area`.
    pub fn find_first_fit(&self, start: usize, space: &FreeSpace, max_area: u64) -> Option<usize> {
        self.find_first(start, |footprint| footprint.can_fit(space, max_area))
    }

    /// The first index that has a footprint.
    pub fn find_first_occupied(&self) -> Option<usize> {
        self.find_first(0, |_| true)
    }

    fn find_first(&self, start: usize, is_match: impl Fn(Footprint) -> bool) -> Option<usize> {
        let leaf_count = self.nodes.len() / 2;
        if start >= leaf_count {
            return None;
        }
        let mut node = leaf_count + start;
        loop {
            if !self.nodes[node].is_some_and(&is_match) {
                // Go to the largest subtree that starts after this one. Past the last, that is the root.
                node += 1;
                node >>= node.trailing_zeros();
                if node == 1 {
                    return None;
                }
            } else if node >= leaf_count {
                return Some(node - leaf_count);
            } else {
                node *= 2;
            }
        }
    }
}
