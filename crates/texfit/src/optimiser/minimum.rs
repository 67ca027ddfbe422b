//! The selection with the fewest bytes. It does not depend on the budget, so its size is a feasible budget.

use super::{
    AllocationUnit, Candidate, Problem,
    page_formats::{PageFormats, restrict_to_smallest_formats},
    plan::Selection,
};
use crate::parallel;

pub struct Minimum<Id> {
    /// Its overhead has not been computed, and is 0.
    pub selection: Selection<Id>,
    /// The formats to which the units are now restricted.
    pub page_formats: PageFormats,
}

/// Finds the smallest candidate that meets the minimum quality in each unit.
///
/// A unit whose entry of `is_locked` is `true` keeps its selection.
pub fn find_min_selection<U: AllocationUnit>(
    problem: &mut Problem<U>,
    is_locked: &[bool],
) -> Result<Minimum<U::Id>, Vec<U::Error>> {
    let free_indices: Vec<usize> = (0..problem.units.len()).filter(|&index| !is_locked[index]).collect();
    for &index in &free_indices {
        problem.units[index].reset_estimates();
    }
    let page_formats = restrict_to_smallest_formats(problem, is_locked);
    problem.find_min_candidates(&free_indices)?;

    let candidates = parallel::map(problem.units.iter().zip(is_locked), |(unit, &is_locked)| {
        let candidate = if is_locked { unit.get_selection() } else { find_smallest(unit.list_candidates()) };
        candidate.expect("a unit has a candidate once its minimum has been found")
    });
    Ok(Minimum { selection: Selection { candidates, overhead_bytes: 0 }, page_formats })
}

/// Among equal sizes, only a measured candidate is known to meet the minimum quality.
fn find_smallest<Id>(candidates: Vec<Candidate<Id>>) -> Option<Candidate<Id>> {
    candidates.into_iter().min_by(|a, b| {
        let by_measurement = b.is_measured.cmp(&a.is_measured);
        let by_error = a.weighted_error.total_cmp(&b.weighted_error);
        a.bytes.cmp(&b.bytes).then(by_measurement).then(by_error)
    })
}
