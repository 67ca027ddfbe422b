//! Ensures that a smaller budget would not give a lower error.
//!
//! With few units, one large step can cost the others more measured error than it saves: its gain may be a perceptual
//! correction, which PSNR does not count, or it may pack badly. Such a step is postponed until it costs nothing, and
//! the bytes for it stay unused until then.

use super::{
    AllocationUnit, LayoutPolicy,
    marginal_bytes::{has_small_pages, refine_with_marginal_bytes},
    page_formats::{list_all_formats, restrict_units, select_page_formats},
    plan::{Planner, Selection},
    search::{Search, Strategy},
};

const BUDGET_FRACTIONS: [f64; 7] = [0.99, 0.97, 0.94, 0.9, 0.85, 0.79, 0.72];
/// If no unit has this fraction of the budget, the error is a smooth function of the budget.
const MIN_DOMINANT_FRACTION: f64 = 0.05;
/// The result for a smaller budget is taken if its uncorrected error is lower by this factor.
const MIN_GAIN: f64 = 1.01;
/// The most that upgrades and better packing are expected to reduce the error by.
const MAX_UPGRADE_GAIN: f64 = 1.25;
/// A plan lacks a step if its perceptual correction is larger by this fraction of the error.
const MIN_CORRECTION_FRACTION: f64 = 0.05;

/// Replaces `search.best` by the result for a smaller budget, if that has less uncorrected error.
pub fn compare_with_smaller_budgets<U: AllocationUnit>(search: &mut Search<U>) -> Result<(), Vec<U::Error>> {
    let budget_bytes = search.planner.budget_bytes;
    let Some(mut best) = search.best.clone() else { return Ok(()) };
    let dominant_bytes = (budget_bytes as f64 * MIN_DOMINANT_FRACTION) as u64;
    if best.get_error() == 0.0 || best.candidates.iter().all(|candidate| candidate.bytes < dominant_bytes) {
        return Ok(());
    }
    let all_formats = list_all_formats(search.problem.units);
    restrict_units(search.problem, &all_formats);
    let all_candidates = search.list_candidates(Strategy::Penalise(0.0));
    let smaller_budgets = BUDGET_FRACTIONS.map(|fraction| (budget_bytes as f64 * fraction) as u64);
    let next_larger_budgets = std::iter::once(budget_bytes).chain(smaller_budgets);
    for (smaller_bytes, next_larger_bytes) in smaller_budgets.into_iter().zip(next_larger_budgets) {
        // Choosing page formats and packing are slow, so the plan must first look promising without them.
        let unit_budgets = [smaller_bytes, smaller_bytes.saturating_sub(best.overhead_bytes)];
        let may_be_promising = unit_budgets.into_iter().any(|unit_budget_bytes| {
            let plan = Planner::new(unit_budget_bytes, None).find_plan(search.problem, &all_candidates);
            plan.is_some_and(|plan| is_promising(&plan.selection, &best, budget_bytes))
        });
        if !may_be_promising {
            continue;
        }
        select_page_formats(search.problem, smaller_bytes, None);
        let mut smaller = Search::new(search.problem, smaller_bytes, Some(LayoutPolicy::Fresh));
        if !smaller.plan_on_estimates().is_some_and(|plan| is_promising(&plan.selection, &best, budget_bytes))
        {
            continue;
        }
        smaller.run_encoding_rounds()?;
        refine_with_marginal_bytes(&mut smaller)?;
        // This stands for the budgets between the two fractions.
        smaller.planner.budget_bytes = next_larger_bytes;
        smaller.upgrade_best()?;
        let max_error = best.get_uncorrected_error() / MIN_GAIN;
        best = smaller.best.filter(|result| result.get_uncorrected_error() < max_error).unwrap_or(best);
    }
    search.best = Some(best);
    Ok(())
}

fn is_promising<Id>(plan: &Selection<Id>, best: &Selection<Id>, budget_bytes: u64) -> bool {
    let get_correction =
        |selection: &Selection<Id>| selection.get_error() - selection.get_uncorrected_error();
    let lacks_step = get_correction(plan) - get_correction(best) > MIN_CORRECTION_FRACTION * best.get_error();
    let can_pack_better = has_small_pages(plan) && best.get_unit_bytes() < budget_bytes - budget_bytes / 20;
    let expected_gain = if lacks_step || can_pack_better { MAX_UPGRADE_GAIN } else { 1.0 };
    plan.get_uncorrected_error() / expected_gain < best.get_uncorrected_error() / MIN_GAIN
}
