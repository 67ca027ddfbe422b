//! The pages for a selection of candidates, and their overhead for the optimiser.

use std::{cell::RefCell, collections::BTreeMap};

use super::{
    lock::LockedTarget,
    pages::{self, BundledPatches, Page, PageKind, Patch},
    part::{Part, PartChoice},
};
use crate::{
    optimiser::{Candidate, LayoutPolicy, OverheadModel},
    parallel,
    project::Target,
    sheet::Aim,
};

/// All that a fresh layout of one kind of page depends on: the bundle index, width and height of each cell.
type LayoutKey = (PageKind, Vec<[u32; 3]>);

/// What the layout of pages depends on, besides the selection.
pub struct PageLayout<'t> {
    target: &'t Target,
    locked: Option<&'t LockedTarget>,
    fixed_patches: &'t [(PageKind, Vec<Patch<'t>>)],
    /// The sizes of fresh layouts. Successive plans differ in few sprites, so most pages recur.
    cached_bytes: RefCell<BTreeMap<LayoutKey, u64>>,
}

impl<'t> PageLayout<'t> {
    pub fn new(
        target: &'t Target,
        locked: Option<&'t LockedTarget>,
        fixed_patches: &'t [(PageKind, Vec<Patch<'t>>)],
    ) -> Self {
        Self { target, locked, fixed_patches, cached_bytes: RefCell::default() }
    }

    /// The pages for the sprites among `selections`, and for the fixed patches.
    pub fn lay_out<'s, 'p: 's, 'a: 'p>(
        &self,
        selections: impl Iterator<Item = (&'s Part<'p, 'a>, PartChoice)>,
        policy: LayoutPolicy,
    ) -> Vec<Page<'s>>
    where
        't: 's,
    {
        let target = self.target;
        let locked = self.get_locked_layout(policy);
        let groups = self.group_patches(selections);
        let pages = parallel::map(groups, |(kind, patches)| pages::lay_out(&kind, patches, target, locked));
        pages.into_iter().flatten().collect()
    }

    fn group_patches<'s, 'p: 's, 'a: 'p>(
        &self,
        selections: impl Iterator<Item = (&'s Part<'p, 'a>, PartChoice)>,
    ) -> BTreeMap<PageKind, BundledPatches<'s>>
    where
        't: 's,
    {
        let bundles = selections.filter_map(|selection| match selection {
            (Part::Sprites(reel), PartChoice::Texture(choice)) => {
                Some((reel.page_kind(choice.storing()), reel.patches(choice).collect()))
            }
            _ => None,
        });
        pages::group_bundles(bundles.chain(self.fixed_patches.iter().cloned()))
    }

    fn get_locked_layout(&self, policy: LayoutPolicy) -> Option<(&'t LockedTarget, Aim)> {
        let aim = match policy {
            LayoutPolicy::Fresh => None,
            LayoutPolicy::KeepPositions => Some(Aim::Stillness),
            LayoutPolicy::RepackChanged => Some(Aim::Bytes),
        };
        self.locked.zip(aim)
    }

    fn compute_fresh_bytes(&self, groups: BTreeMap<PageKind, BundledPatches>) -> u64 {
        let mut cached_bytes = self.cached_bytes.borrow_mut();
        let mut total_bytes = 0;
        let mut uncached_groups = Vec::new();
        for (kind, patches) in groups {
            let cells = patches.iter().map(|(bundle_index, patch)| {
                [*bundle_index as u32, patch.cell.size.width, patch.cell.size.height]
            });
            let key = (kind, cells.collect());
            match cached_bytes.get(&key) {
                Some(bytes) => total_bytes += bytes,
                None => uncached_groups.push((key, patches)),
            }
        }
        let target = self.target;
        let layouts = parallel::map(uncached_groups, |(key, patches)| {
            let bytes = sum_bytes(&pages::lay_out(&key.0, patches, target, None));
            (key, bytes)
        });
        total_bytes += layouts.iter().map(|(_, bytes)| bytes).sum::<u64>();
        cached_bytes.extend(layouts);
        total_bytes
    }
}

impl<'p, 'a> OverheadModel<Part<'p, 'a>> for PageLayout<'_> {
    fn compute_overhead(
        &self,
        parts: &[Part<'p, 'a>],
        selection: &[Candidate<PartChoice>],
        policy: LayoutPolicy,
    ) -> u64 {
        let on_shared_pages =
            parts.iter().zip(selection).filter(|(_, candidate)| candidate.page_format.is_some());
        let unit_bytes: u64 = on_shared_pages.clone().map(|(_, candidate)| candidate.bytes).sum();
        let selections = on_shared_pages.map(|(part, candidate)| (part, candidate.id));
        let page_bytes = match policy {
            LayoutPolicy::Fresh => self.compute_fresh_bytes(self.group_patches(selections)),
            _ => sum_bytes(&self.lay_out(selections, policy)),
        };
        page_bytes - unit_bytes
    }
}

fn sum_bytes(pages: &[Page]) -> u64 {
    pages.iter().map(Page::bytes).sum()
}
