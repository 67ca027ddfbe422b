//! Fills pages with whole bundles: first fit, in MaxRects.

use foldhash::HashMap;
use texfit_runtime::{Size, atlas::FreeSpace};

use super::{
    Item, Place,
    fit_tree::{FitTree, Footprint},
    pack::place_item,
};

/// After this many bundles have failed on a page, the rest are sampled, so that a page's cost is bounded.
const EXHAUSTIVE_FAILURE_COUNT: usize = 512;
/// The most further failures on that page.
const SAMPLED_FAILURE_COUNT: usize = 512;

/// The items that have no page yet, by bundle. An item's rank is its position in `order`.
pub struct BundleQueue<'a> {
    items: &'a [Item],
    order: &'a [usize],
    bundles: Vec<Bundle>,
    /// For each rank, an index into `bundles`.
    bundle_indices: Vec<usize>,
    /// Each pending bundle, at the rank of its first pending item.
    heads: FitTree,
    multi_item_bundle_count: usize,
}

struct Bundle {
    ranks: Vec<usize>,
    /// Parallel to `ranks`.
    pending: FitTree,
    pending_count: usize,
    pending_area: u64,
}

impl<'a> BundleQueue<'a> {
    /// `order` lists the indices of `items`, from the tallest down.
    pub fn new(items: &'a [Item], order: &'a [usize]) -> Self {
        let mut indices_by_id: HashMap<usize, usize> = HashMap::default();
        let mut bundle_ranks: Vec<Vec<usize>> = Vec::new();
        let mut bundle_indices = Vec::new();
        for (rank, &item) in order.iter().enumerate() {
            let bundle_index = *indices_by_id.entry(items[item].bundle).or_insert_with(|| {
                bundle_ranks.push(Vec::new());
                bundle_ranks.len() - 1
            });
            bundle_ranks[bundle_index].push(rank);
            bundle_indices.push(bundle_index);
        }
        let create_bundle = |ranks: Vec<usize>| {
            let mut pending = FitTree::new(ranks.len());
            let mut pending_area = 0;
            for (member, &rank) in ranks.iter().enumerate() {
                let item = items[order[rank]];
                pending.set_footprint(member, Some(Footprint::new(item, 0)));
                pending_area += item.size.area() as u64;
            }
            Bundle { pending_count: ranks.len(), ranks, pending, pending_area }
        };
        let bundles: Vec<Bundle> = bundle_ranks.into_iter().map(create_bundle).collect();
        let heads = FitTree::new(order.len());
        let mut queue = Self { items, order, bundles, bundle_indices, heads, multi_item_bundle_count: 0 };
        (0..queue.bundles.len()).for_each(|bundle_index| queue.enqueue_bundle(bundle_index));
        queue
    }

    /// Whether any pending items must share a page.
    pub fn has_multi_item_bundle(&self) -> bool {
        self.multi_item_bundle_count > 0
    }

    /// Takes as much of the first bundle as fits on a page of `size`, and then each other bundle that fits whole.
    pub fn fill_page(&mut self, size: Size) -> Vec<Place> {
        let Some(first_rank) = self.heads.find_first_occupied() else { return Vec::new() };
        let mut space = FreeSpace::new(size);
        let mut places = Vec::new();
        let placed = self.place_members(first_rank, &mut space);
        let mut free_area = size.area() as u64 - self.remove_members(first_rank, placed, &mut places);

        let mut failure_count = 0;
        let mut start = first_rank + 1;
        while let Some(rank) = self.heads.find_first_fit(start, &space, free_area) {
            start = rank + 1;
            let bundle = &self.bundles[self.bundle_indices[rank]];
            let mut trial_space = space.clone();
            let placed = self.place_members(rank, &mut trial_space);
            if placed.len() == bundle.pending_count {
                space = trial_space;
                free_area -= self.remove_members(rank, placed, &mut places);
            } else {
                failure_count += 1;
                if failure_count > EXHAUSTIVE_FAILURE_COUNT {
                    start += self.order.len() / SAMPLED_FAILURE_COUNT;
                }
            }
        }
        // What is left of the first bundle waits for the next page.
        self.enqueue_bundle(self.bundle_indices[first_rank]);
        places
    }

    /// Places each pending item of the bundle at `head_rank` that fits. Each comes with its index in the bundle.
    fn place_members(&self, head_rank: usize, space: &mut FreeSpace) -> Vec<(usize, Place)> {
        let bundle = &self.bundles[self.bundle_indices[head_rank]];
        let mut placed = Vec::new();
        let mut start = 0;
        while let Some(member) = bundle.pending.find_first_fit(start, space, u64::MAX) {
            let place = place_item(self.items, self.order[bundle.ranks[member]], space);
            placed.extend(place.map(|place| (member, place)));
            start = member + 1;
        }
        placed
    }

    /// Dequeues the bundle at `head_rank`, moves `placed` from it to `places`, and returns their area.
    fn remove_members(
        &mut self,
        head_rank: usize,
        placed: Vec<(usize, Place)>,
        places: &mut Vec<Place>,
    ) -> u64 {
        let bundle = &mut self.bundles[self.bundle_indices[head_rank]];
        self.heads.set_footprint(head_rank, None);
        self.multi_item_bundle_count -= usize::from(bundle.pending_count > 1);
        bundle.pending_count -= placed.len();
        let mut area = 0;
        for (member, place) in placed {
            bundle.pending.set_footprint(member, None);
            area += place.rect.size().area() as u64;
            places.push(place);
        }
        bundle.pending_area -= area;
        area
    }

    fn enqueue_bundle(&mut self, bundle_index: usize) {
        let bundle = &self.bundles[bundle_index];
        let Some(member) = bundle.pending.find_first_occupied() else { return };
        let rank = bundle.ranks[member];
        self.heads
            .set_footprint(rank, Some(Footprint::new(self.items[self.order[rank]], bundle.pending_area)));
        self.multi_item_bundle_count += usize::from(bundle.pending_count > 1);
    }
}
