//! Chooses the page formats of each sheet. Every further format costs a draw call, and adds page overhead.

use std::collections::{BTreeMap, BTreeSet};

use texfit_runtime::fit::solve;

use super::{
    AllocationUnit, FormatKey, LayoutPolicy, PageOption, Problem, Sheet,
    plan::{Planner, to_rate_points},
    pruning::{DRAW_CALL_ERROR_RATIO, Objective, RateCurves, prune_page_formats},
};
use crate::parallel;

/// The formats that each sheet may use.
pub type PageFormats = BTreeMap<Sheet, BTreeSet<FormatKey>>;

/// Formats are pruned for each of these fractions of the budget, since page overhead is not yet known.
const UNIT_BUDGET_FRACTIONS: [f64; 7] = [1.0, 0.97, 0.92, 0.85, 0.75, 0.6, 0.45];
/// Other formats replace those that have been encoded only if their estimated error is lower by this factor.
const MIN_REPLACEMENT_GAIN: f64 = 1.02;

/// Restricts the units to the page formats whose plan is best with its real overhead, and returns these formats.
pub fn select_page_formats<U: AllocationUnit>(
    problem: &mut Problem<U>,
    budget_bytes: u64,
    current: Option<&PageFormats>,
) -> PageFormats {
    if !has_sheets(problem) {
        return PageFormats::new();
    }
    let is_locked = vec![false; problem.units.len()];
    let curves = collect_rate_curves(problem, &is_locked);
    let mut planner = Planner::new(budget_bytes, Some(LayoutPolicy::Fresh));
    let mut trials: Vec<Trial> = Vec::new();
    if let Some(current) = current {
        let mut trial = try_page_formats(problem, &mut planner, current.clone());
        trial.cost /= MIN_REPLACEMENT_GAIN;
        trials.push(trial);
    }
    for fraction in UNIT_BUDGET_FRACTIONS {
        let unit_budget_bytes = (budget_bytes as f64 * fraction) as u64;
        let page_formats = prune_for_budget(&curves, unit_budget_bytes);
        if trials.iter().all(|trial| trial.page_formats != page_formats) {
            trials.push(try_page_formats(problem, &mut planner, page_formats));
        }
        if trials.iter().any(|trial| trial.usable_bytes >= unit_budget_bytes) {
            break;
        }
    }
    let best = trials.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
    let page_formats = best.expect("there is a trial for the first fraction").page_formats;
    restrict_units(problem, &page_formats);
    page_formats
}

/// Restricts the units to the page formats that give the fewest bytes, and those of the units that are locked.
pub fn restrict_to_smallest_formats<U: AllocationUnit>(
    problem: &mut Problem<U>,
    is_locked: &[bool],
) -> PageFormats {
    if !has_sheets(problem) {
        return PageFormats::new();
    }
    let page_formats = prune_page_formats(&collect_rate_curves(problem, is_locked), Objective::Bytes);
    restrict_units(problem, &page_formats);
    page_formats
}

/// Restricts the units to the page formats of the locked units, and any others that are worth a draw call.
pub fn restrict_around_locked_units<U: AllocationUnit>(
    problem: &mut Problem<U>,
    budget_bytes: u64,
    is_locked: &[bool],
) {
    if !has_sheets(problem) {
        return;
    }
    let candidates = parallel::map(problem.units.iter(), U::list_candidates);
    let objective = match solve(&to_rate_points(&candidates), budget_bytes) {
        Some(solution) => Objective::Cost { lambda: solution.price },
        None => Objective::Bytes,
    };
    let page_formats = prune_page_formats(&collect_rate_curves(problem, is_locked), objective);
    restrict_units(problem, &page_formats);
}

/// Every format that some unit of each sheet can have.
pub fn list_all_formats<U: AllocationUnit>(units: &[U]) -> PageFormats {
    let mut page_formats = PageFormats::new();
    for unit in units {
        if let Some(sheet) = unit.get_sheet() {
            let options = unit.list_page_options();
            page_formats.entry(sheet).or_default().extend(options.iter().map(|option| option.page_format));
        }
    }
    page_formats
}

/// The outcome of planning with one set of page formats.
struct Trial {
    page_formats: PageFormats,
    /// The estimated error, raised for each format. It is infinite if no plan is feasible.
    cost: f64,
    /// The bytes that the overhead leaves for the units.
    usable_bytes: u64,
}

fn try_page_formats<U: AllocationUnit>(
    problem: &mut Problem<U>,
    planner: &mut Planner,
    page_formats: PageFormats,
) -> Trial {
    restrict_units(problem, &page_formats);
    let candidates = parallel::map(problem.units.iter(), U::list_candidates);
    let Some(plan) = planner.find_plan(problem, &candidates) else {
        return Trial { page_formats, cost: f64::INFINITY, usable_bytes: 0 };
    };
    let format_count: usize = page_formats.values().map(BTreeSet::len).sum();
    let error = plan.selection.get_error();
    Trial {
        page_formats,
        cost: error * libm::pow(1.0 + DRAW_CALL_ERROR_RATIO, format_count as f64),
        usable_bytes: if error == 0.0 { u64::MAX } else { plan.selection.get_unit_bytes() },
    }
}

fn prune_for_budget(curves: &[RateCurves], budget_bytes: u64) -> PageFormats {
    let list_points = |unit: &RateCurves| -> Vec<_> {
        unit.options.iter().flat_map(|option| option.points.iter().copied()).collect()
    };
    let points: Vec<_> = curves.iter().map(list_points).filter(|points| !points.is_empty()).collect();
    let objective = match solve(&points, budget_bytes) {
        Some(solution) => Objective::Error { budget_bytes, lambda: solution.price },
        None => Objective::Bytes,
    };
    prune_page_formats(curves, objective)
}

fn has_sheets<U: AllocationUnit>(problem: &Problem<U>) -> bool {
    problem.units.iter().any(|unit| unit.get_sheet().is_some())
}

/// A locked unit has only its selection, so its format cannot be pruned.
fn collect_rate_curves<U: AllocationUnit>(problem: &Problem<U>, is_locked: &[bool]) -> Vec<RateCurves> {
    parallel::map(problem.units.iter().zip(is_locked), |(unit, &is_locked)| {
        let sheet = unit.get_sheet();
        if sheet.is_some() && !is_locked {
            return RateCurves { sheet, options: unit.list_page_options() };
        }
        let candidates =
            if is_locked { Vec::from_iter(unit.get_selection()) } else { unit.list_candidates() };
        let option = candidates.first().map(|first| PageOption {
            page_format: first.page_format.unwrap_or(FormatKey(0)),
            points: candidates.iter().map(|candidate| candidate.to_rate_point()).collect(),
        });
        RateCurves { sheet, options: Vec::from_iter(option) }
    })
}

pub fn restrict_units<U: AllocationUnit>(problem: &mut Problem<U>, page_formats: &PageFormats) {
    for unit in problem.units.iter_mut() {
        if let Some(sheet) = unit.get_sheet() {
            unit.restrict_page_formats(&page_formats[&sheet]);
        }
    }
}
