//! Parallel passes over some of a problem's units, with progress reports.

use super::{AllocationUnit, Candidate, Problem, SearchPhase};
use crate::parallel;

impl<U: AllocationUnit> Problem<'_, U> {
    /// Calls `operation` with the index and the unit for each of `indices`, which must be sorted.
    pub(super) fn run_pass(
        &mut self,
        phase: SearchPhase,
        indices: &[usize],
        operation: impl Fn(usize, &mut U) -> Result<(), U::Error> + Sync,
    ) -> Result<(), Vec<U::Error>> {
        if indices.is_empty() {
            return Ok(());
        }
        (self.on_phase)(phase, indices);
        let units =
            self.units.iter_mut().enumerate().filter(|(index, _)| indices.binary_search(index).is_ok());
        parallel::try_map(units, |(index, unit)| operation(index, unit))?;
        Ok(())
    }

    pub(super) fn find_min_candidates(&mut self, indices: &[usize]) -> Result<(), Vec<U::Error>> {
        self.run_pass(SearchPhase::MinQuality, indices, |_, unit| unit.find_min_candidate())
    }

    /// Finds the smallest candidate of each unit among `indices` whose every estimate misses its minimum quality.
    pub(super) fn find_missing_candidates(&mut self, indices: &[usize]) -> Result<(), Vec<U::Error>> {
        let units = &*self.units;
        let empty_indices =
            parallel::map(indices, |&index| units[index].list_candidates().is_empty().then_some(index));
        let empty_indices: Vec<usize> = empty_indices.into_iter().flatten().collect();
        self.find_min_candidates(&empty_indices)
    }

    /// Selects each unit's entry of `candidates`, unless it is selected already.
    pub(super) fn select_candidates(&mut self, candidates: &[Candidate<U::Id>]) -> Result<(), Vec<U::Error>> {
        let is_changed = |&index: &usize| {
            let selected = self.units[index].get_selection();
            selected.is_none_or(|selected| selected.id != candidates[index].id)
        };
        let indices: Vec<usize> = (0..candidates.len()).filter(is_changed).collect();
        let phase = self.get_encoding_phase();
        self.run_pass(phase, &indices, |index, unit| unit.select_candidate(candidates[index].id))
    }

    /// Every unit must have a selection.
    pub(super) fn get_selections(&self) -> Vec<Candidate<U::Id>> {
        self.units.iter().map(|unit| unit.get_selection().expect("every unit has a selection")).collect()
    }

    pub(super) fn get_encoding_phase(&self) -> SearchPhase {
        if self.units.iter().all(|unit| unit.get_selection().is_some()) {
            SearchPhase::Reencode
        } else {
            SearchPhase::Encode
        }
    }
}
