//! Follows a lockfile: new units get what a fresh search would give them, and as few others as possible shrink.

use std::collections::BTreeSet;

use texfit_runtime::fit::{Solution, solve};

use super::{
    AllocationUnit, Candidate, LayoutPolicy, Problem,
    minimum::find_min_selection,
    page_formats::{restrict_around_locked_units, restrict_to_smallest_formats},
    plan::to_rate_points,
    search::Search,
};
use crate::parallel;

/// The penalty for making a page be packed again, as a multiple of the penalty for changing one texture.
const PAGE_REPACK_WEIGHT: f64 = 30.0;

/// The outcome of restoring a unit's selection from a lockfile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LockMatch {
    /// The unit has its locked selection.
    Exact,
    /// The unit has its locked format and scale, but its source has another size.
    Resized,
    /// The unit has no entry, or the entry is no longer valid.
    None,
}

impl LockMatch {
    pub fn new(is_valid: bool, is_same_size: bool) -> Self {
        match (is_valid, is_same_size) {
            (false, _) => Self::None,
            (true, false) => Self::Resized,
            (true, true) => Self::Exact,
        }
    }
}

/// Limits the candidates of one unit in a search.
#[derive(Debug, Clone, Copy)]
pub enum Constraint<Id> {
    Free,
    /// The unit keeps this candidate.
    Fixed(Candidate<Id>),
    /// The unit keeps `previous`, or shrinks at a penalty that is added to its error.
    Shrink {
        previous: Candidate<Id>,
        change_penalty: f64,
        page_change_penalty: f64,
    },
}

impl<Id: Copy + PartialEq> Constraint<Id> {
    pub fn list_candidates(&self, unit: &impl AllocationUnit<Id = Id>) -> Vec<Candidate<Id>> {
        match *self {
            Self::Free => unit.list_candidates(),
            Self::Fixed(candidate) => vec![candidate],
            Self::Shrink { previous, change_penalty, page_change_penalty } => {
                let mut candidates = unit.list_candidates();
                candidates.retain(|candidate| candidate.bytes < previous.bytes);
                for candidate in &mut candidates {
                    // A change must never look like a gain.
                    candidate.weighted_error = candidate.weighted_error.max(previous.weighted_error) + 1.0;
                    candidate.weighted_error += change_penalty;
                    if candidate.page_format != previous.page_format {
                        candidate.weighted_error += page_change_penalty;
                    }
                }
                candidates.push(previous);
                candidates
            }
        }
    }
}

/// Returns the layout under which the amended selection fits, or `None` if only a fresh search can find one.
pub fn optimise_incrementally<U: AllocationUnit>(
    problem: &mut Problem<U>,
    lock_matches: &[LockMatch],
) -> Result<Option<LayoutPolicy>, Vec<U::Error>> {
    let is_locked: Vec<bool> = lock_matches.iter().map(|lock_match| *lock_match != LockMatch::None).collect();
    if is_locked.contains(&false) {
        if !is_locked.contains(&true) {
            return Ok(None);
        }
        optimise_new_units(problem, &is_locked)?;
    }
    let Some(budget_bytes) = problem.budget_bytes else { return Ok(Some(LayoutPolicy::KeepPositions)) };

    let selections = problem.get_selections();
    let unit_bytes: u64 = selections.iter().map(|selection| selection.bytes).sum();
    for policy in [LayoutPolicy::KeepPositions, LayoutPolicy::RepackChanged] {
        if unit_bytes + problem.overhead.compute_overhead(problem.units, &selections, policy) <= budget_bytes
        {
            return Ok(Some(policy));
        }
    }
    let is_feasible = shrink_to_budget(problem, lock_matches, budget_bytes)?;
    Ok(is_feasible.then_some(LayoutPolicy::RepackChanged))
}

/// Selects a candidate for each unit that is not locked. The total may then exceed the budget.
fn optimise_new_units<U: AllocationUnit>(
    problem: &mut Problem<U>,
    is_locked: &[bool],
) -> Result<(), Vec<U::Error>> {
    if let Some(budget_bytes) = problem.budget_bytes {
        restrict_around_locked_units(problem, budget_bytes, is_locked);
        let new_indices: Vec<usize> = (0..is_locked.len()).filter(|&index| !is_locked[index]).collect();
        problem.find_missing_candidates(&new_indices)?;

        if let Some((candidates, solution)) = solve_on_estimates(problem, budget_bytes) {
            let mut constraints = Vec::new();
            let mut total_bytes = 0;
            for (index, unit) in problem.units.iter().enumerate() {
                let locked = unit.get_selection().filter(|_| is_locked[index]);
                total_bytes += locked.unwrap_or(candidates[index][solution.choices[index]]).bytes;
                constraints.push(locked.map_or(Constraint::Free, Constraint::Fixed));
            }
            let mut search = Search::new(problem, total_bytes, None);
            search.constraints = constraints;
            search.run()?;
            if search.select_best()? {
                return Ok(());
            }
        }
    }
    let minimum = find_min_selection(problem, is_locked)?.selection;
    problem.select_candidates(&minimum.candidates)
}

/// Shrinks units until they fit `budget_bytes`. No unit grows. Returns whether that is possible.
fn shrink_to_budget<U: AllocationUnit>(
    problem: &mut Problem<U>,
    lock_matches: &[LockMatch],
    budget_bytes: u64,
) -> Result<bool, Vec<U::Error>> {
    let unit_count = problem.units.len();
    restrict_to_smallest_formats(problem, &vec![true; unit_count]);
    let lambda = solve_on_estimates(problem, budget_bytes).map_or(0.0, |(_, solution)| solution.price);
    // Half the worth of an average unit. A much higher penalty would ruin a few large units to spare the rest.
    let penalty = lambda * budget_bytes as f64 / (2 * unit_count) as f64;

    let selections = problem.get_selections();
    let get_page = |index: usize| problem.units[index].get_sheet().zip(selections[index].page_format);
    let is_edited = |index: &usize| lock_matches[*index] != LockMatch::Exact;
    let changed_pages: BTreeSet<_> = (0..unit_count).filter(is_edited).filter_map(get_page).collect();
    // Edited units shrink first, and sprites on pages that are otherwise unchanged last.
    let create_constraint = |index: usize| {
        let change_weight = match get_page(index) {
            _ if is_edited(&index) => 0.0,
            Some(page) if !changed_pages.contains(&page) => PAGE_REPACK_WEIGHT,
            _ => 1.0,
        };
        Constraint::Shrink {
            previous: selections[index],
            change_penalty: penalty * change_weight,
            page_change_penalty: penalty * PAGE_REPACK_WEIGHT,
        }
    };
    let constraints = (0..unit_count).map(create_constraint).collect();

    let mut search = Search::new(problem, budget_bytes, Some(LayoutPolicy::RepackChanged));
    search.constraints = constraints;
    search.run_encoding_rounds()?;
    search.select_best()
}

type CandidateLists<Id> = Vec<Vec<Candidate<Id>>>;

/// What a fresh search would select first, without page overhead.
fn solve_on_estimates<U: AllocationUnit>(
    problem: &Problem<U>,
    budget_bytes: u64,
) -> Option<(CandidateLists<U::Id>, Solution)> {
    let candidates = parallel::map(problem.units.iter(), |unit| {
        let mut candidates = unit.list_candidates();
        if candidates.is_empty() {
            candidates.extend(unit.get_selection());
        }
        candidates
    });
    let solution = solve(&to_rate_points(&candidates), budget_bytes)?;
    Some((candidates, solution))
}
