//! Runs the optimiser on the units of one GPU target, and turns its errors into the build's.

use super::{
    BuildError, Demand, Shortfall,
    asset::Fault,
    page_layout::PageLayout,
    pages::{Page, PageKind, Patch},
    part::Part,
    target::TargetBuild,
};
use crate::{
    optimiser::{AllocationUnit, LayoutPolicy, OptimiseError, Problem, optimise_units},
    parallel,
};

/// The units of one target, and the textures and cells that have no candidates.
pub struct Fitting<'t, 'p, 'a> {
    pub build: &'t TargetBuild<'t>,
    pub parts: Vec<Part<'p, 'a>>,
    /// The sum of `fixed_demands`.
    pub fixed_bytes: u64,
    pub fixed_demands: Vec<Demand>,
    pub fixed_patches: &'t [(PageKind, Vec<Patch<'t>>)],
}

impl<'t> Fitting<'t, '_, '_> {
    /// Selects a candidate in every unit, and returns the layout under which the selection fits.
    pub fn run(&mut self) -> Result<LayoutPolicy, BuildError> {
        let usable_bytes = self.build.target.usable_budget();
        let lock_matches = self.build.locked().map(|locked| {
            self.build.announce("following the lock", self.parts.iter().map(Part::work).sum());
            parallel::try_map(&mut self.parts, |part| part.adopt(locked))
        });
        let lock_matches = lock_matches.transpose().map_err(Fault::into_build_error)?;
        let mut problem = Problem {
            budget_bytes: usable_bytes.map(|bytes| bytes.saturating_sub(self.fixed_bytes)),
            overhead: &self.create_page_layout(),
            options: self.build.get_search_options(),
            on_phase: &self.build.create_phase_callback(self.parts.iter().map(Part::work).collect()),
            units: &mut self.parts,
        };
        match optimise_units(&mut problem, lock_matches.as_deref()) {
            Ok(_) if usable_bytes.is_some_and(|bytes| bytes < self.fixed_bytes) => {
                Err(self.create_budget_error(Vec::new(), 0))
            }
            Ok(layout_policy) => Ok(layout_policy),
            Err(OptimiseError::Units(faults)) => Err(Fault::into_build_error(faults)),
            Err(OptimiseError::Infeasible { unit_bytes, overhead_bytes }) => {
                Err(self.create_budget_error(unit_bytes, overhead_bytes))
            }
        }
    }

    /// The pages for the selection of the units.
    pub fn lay_out_pages(&self, policy: LayoutPolicy) -> Vec<Page<'_>> {
        let selections = self.parts.iter().filter_map(|part| Some((part, part.get_selection()?.id)));
        self.create_page_layout().lay_out(selections, policy)
    }

    fn create_page_layout(&self) -> PageLayout<'t> {
        PageLayout::new(self.build.target, self.build.locked(), self.fixed_patches)
    }

    fn create_budget_error(&self, unit_bytes: Vec<u64>, overhead_bytes: u64) -> BuildError {
        let unit_demands = self.parts.iter().zip(unit_bytes).map(|(part, bytes)| part.demand(bytes));
        let mut demands: Vec<Demand> = unit_demands.chain(self.fixed_demands.clone()).collect();
        if overhead_bytes > 0 {
            demands.push(Demand {
                key: "pages".into(),
                bytes: overhead_bytes,
                reason: "the rest of the pages",
            });
        }
        BuildError::Budget(Shortfall::new(&self.build.label(), self.build.target, demands))
    }
}
