//! Improves a selection with few sprites, where the size of a page depends more on its packing than on their bytes.
//!
//! Each candidate is priced by packing it with the rest of the best selection, and the solver runs on these prices.

use std::collections::BTreeSet;

use texfit_runtime::fit::{Candidate as RatePoint, solve};

use super::{
    AllocationUnit, Candidate,
    page_formats::{PageFormats, list_all_formats, restrict_units},
    plan::{Selection, to_rate_points},
    pruning::DRAW_CALL_ERROR_RATIO,
    search::{Search, Strategy},
};

/// With more units on pages, the overhead is nearly proportional to their bytes, and packing is slow.
const MAX_PAGE_UNIT_COUNT: usize = 16;
/// How many candidates of each unit are priced.
const MAX_CANDIDATE_COUNT: usize = 24;
/// The penalty on estimates in each round.
const ESTIMATE_PENALTIES: [f64; 5] = [0.0, 0.0, 0.1, 0.3, 1e6];
/// Prices do not add up exactly, so a plan may need several smaller budgets before it fits.
const MAX_ATTEMPT_COUNT: u32 = 8;

/// Whether [`refine_with_marginal_bytes`] applies to `selection`.
pub fn has_small_pages<Id>(selection: &Selection<Id>) -> bool {
    let page_units = selection.candidates.iter().filter(|candidate| candidate.page_format.is_some());
    (1..=MAX_PAGE_UNIT_COUNT).contains(&page_units.count())
}

/// Improves `search.best`, and leaves the units with other page formats.
pub fn refine_with_marginal_bytes<U: AllocationUnit>(search: &mut Search<U>) -> Result<(), Vec<U::Error>> {
    let Some(best) = search.best.as_ref().filter(|best| has_small_pages(best)) else { return Ok(()) };
    let page_formats = list_allowed_formats(search.problem.units, best);
    restrict_units(search.problem, &page_formats);
    for penalty in ESTIMATE_PENALTIES {
        let Some(selection) = find_improvement(search, penalty) else { break };
        search.measure_selection(selection, Strategy::Penalise(penalty))?;
    }
    Ok(())
}

/// Every format, except that a single-format sheet keeps those that it has in `best`.
fn list_allowed_formats<U: AllocationUnit>(units: &[U], best: &Selection<U::Id>) -> PageFormats {
    let mut page_formats = list_all_formats(units);
    page_formats.retain(|sheet, _| !sheet.is_single_format);
    for (unit, selected) in units.iter().zip(&best.candidates) {
        if let Some(sheet) = unit.get_sheet() {
            page_formats.entry(sheet).or_default().extend(selected.page_format);
        }
    }
    page_formats
}

fn find_improvement<U: AllocationUnit>(search: &Search<U>, penalty: f64) -> Option<Selection<U::Id>> {
    let best = search.best.as_ref()?;
    let budget_bytes = search.planner.budget_bytes;
    let mut candidates = search.list_candidates(Strategy::Penalise(penalty));
    let lambda = solve(&to_rate_points(&candidates), best.get_unit_bytes())?.price;

    let mut points = Vec::new();
    let mut current_bytes = 0;
    for (index, unit_candidates) in candidates.iter_mut().enumerate() {
        let selected = best.candidates[index];
        unit_candidates.retain(|candidate| candidate.id != selected.id);
        if selected.page_format.is_some() {
            let get_cost = |candidate: &Candidate<U::Id>| candidate.to_rate_point().cost(lambda);
            unit_candidates.sort_by(|a, b| get_cost(a).total_cmp(&get_cost(b)));
            unit_candidates.truncate(MAX_CANDIDATE_COUNT);
        }
        unit_candidates.push(selected);
        let price = |candidate: &Candidate<U::Id>| price_candidate(search, best, index, *candidate);
        points.push(unit_candidates.iter().map(price).collect::<Vec<_>>());
        current_bytes += price(&selected).bytes;
    }

    let mut solver_budget_bytes = current_bytes + budget_bytes - best.get_total_bytes();
    for _ in 0..MAX_ATTEMPT_COUNT {
        let choices = solve(&points, solver_budget_bytes)?.choices;
        let selected = candidates.iter().zip(&choices).map(|(unit, &choice)| unit[choice]);
        let mut selection = Selection { candidates: selected.collect(), overhead_bytes: 0 };
        if selection.get_error() >= best.get_error() {
            return None;
        }
        selection.overhead_bytes = search.planner.compute_overhead(search.problem, &selection.candidates);
        if selection.get_total_bytes() <= budget_bytes {
            return Some(selection);
        }
        let priced_bytes: u64 = points.iter().zip(&choices).map(|(unit, &choice)| unit[choice].bytes).sum();
        let excess_bytes = selection.get_total_bytes() - budget_bytes;
        solver_budget_bytes = priced_bytes.saturating_sub(excess_bytes.div_ceil(2));
    }
    None
}

/// The cost of giving `candidate` to the unit at `index`, with the overhead and the page formats that then result.
fn price_candidate<U: AllocationUnit>(
    search: &Search<U>,
    best: &Selection<U::Id>,
    index: usize,
    candidate: Candidate<U::Id>,
) -> RatePoint {
    if candidate.page_format.is_none() {
        return candidate.to_rate_point();
    }
    let mut selection = best.candidates.clone();
    selection[index] = candidate;
    let formats: BTreeSet<_> = selection.iter().filter_map(|candidate| candidate.page_format).collect();
    RatePoint {
        bytes: candidate.bytes + search.planner.compute_overhead(search.problem, &selection),
        error: candidate.weighted_error + formats.len() as f64 * DRAW_CALL_ERROR_RATIO * best.get_error(),
    }
}
