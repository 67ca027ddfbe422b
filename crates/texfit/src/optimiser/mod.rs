//! Selects one candidate for each unit, so that the total error is minimal and the bytes fit a budget.
//!
//! The optimiser sees only bytes and errors. The knapsack solver is in texfit-runtime, since a game can also run it.

mod baseline;
mod exploration;
mod incremental;
mod marginal_bytes;
mod minimum;
mod page_formats;
mod passes;
mod plan;
mod pruning;
mod search;
mod smaller_budgets;
#[cfg(test)]
mod tests;
mod unit;

pub use incremental::LockMatch;
pub use unit::{AllocationUnit, Candidate, FormatKey, LayoutPolicy, OverheadModel, PageOption, Sheet};

use search::Search;

/// How many times the page formats may be replaced after measurements have corrected the estimates.
const MAX_PAGE_FORMAT_CHANGES: u32 = 3;

/// The input of the optimiser.
pub struct Problem<'a, U: AllocationUnit> {
    /// Work on the units starts in this order, so the slowest should be first.
    pub units: &'a mut [U],
    /// With `None`, each unit gets its smallest candidate that meets its minimum quality.
    pub budget_bytes: Option<u64>,
    pub overhead: &'a dyn OverheadModel<U>,
    pub options: SearchOptions,
    /// Called before each pass, with the indices of the units in it.
    pub on_phase: &'a dyn Fn(SearchPhase, &[usize]),
}

/// The trade between search time and result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SearchOptions {
    /// How many times estimates are refined before any candidate is encoded.
    pub probe_round_count: u32,
    /// The fraction by which an estimate must beat a measurement in the second round. It triples in each later round.
    pub initial_estimate_penalty: f64,
    /// A candidate that may reduce the total error by this fraction is measured, even if its estimate is no gain.
    pub exploration_threshold: f64,
}

/// The kind of a pass over the units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchPhase {
    /// Finding the smallest candidates that meet the minimum quality.
    MinQuality,
    /// Refining estimates.
    Probe,
    /// Encoding the first selection.
    Encode,
    /// Encoding the candidates that differ from an earlier selection.
    Reencode,
}

/// Why there is no selection.
#[derive(Debug, PartialEq)]
pub enum OptimiseError<E> {
    /// The minimum selection exceeds the budget. A budget of its total size is feasible.
    Infeasible { unit_bytes: Vec<u64>, overhead_bytes: u64 },
    /// Some units could not be evaluated.
    Units(Vec<E>),
}

impl<E> From<Vec<E>> for OptimiseError<E> {
    fn from(errors: Vec<E>) -> Self {
        Self::Units(errors)
    }
}

/// Selects a candidate in every unit, and returns the page layout under which the selection fits the budget.
///
/// `lock_matches` has one entry for each unit, if selections were restored from a lockfile. They are kept where
/// possible. The result is [`LayoutPolicy::Fresh`] if the lockfile was not followed.
pub fn optimise_units<U: AllocationUnit>(
    problem: &mut Problem<U>,
    lock_matches: Option<&[LockMatch]>,
) -> Result<LayoutPolicy, OptimiseError<U::Error>> {
    if let Some(lock_matches) = lock_matches
        && let Some(layout_policy) = incremental::optimise_incrementally(problem, lock_matches)?
    {
        return Ok(layout_policy);
    }
    match problem.budget_bytes {
        Some(budget_bytes) => optimise_for_budget(problem, budget_bytes)?,
        None => {
            let is_locked = vec![false; problem.units.len()];
            let minimum = minimum::find_min_selection(problem, &is_locked)?.selection;
            problem.select_candidates(&minimum.candidates)?;
        }
    }
    Ok(LayoutPolicy::Fresh)
}

fn optimise_for_budget<U: AllocationUnit>(
    problem: &mut Problem<U>,
    budget_bytes: u64,
) -> Result<(), OptimiseError<U::Error>> {
    let mut page_formats = page_formats::select_page_formats(problem, budget_bytes, None);
    let mut search = Search::new(problem, budget_bytes, Some(LayoutPolicy::Fresh));
    search.run()?;
    if search.best.is_none() {
        // The estimates, or the page formats that they led to, were too pessimistic for this budget.
        page_formats = search.restart_from_minimum()?;
    }
    for _ in 0..MAX_PAGE_FORMAT_CHANGES {
        let revised = page_formats::select_page_formats(search.problem, budget_bytes, Some(&page_formats));
        if revised == page_formats {
            break;
        }
        page_formats = revised;
        search.run()?;
    }
    baseline::compare_with_single_formats(&mut search)?;
    marginal_bytes::refine_with_marginal_bytes(&mut search)?;
    smaller_budgets::compare_with_smaller_budgets(&mut search)?;
    search.select_best()?;
    Ok(())
}
