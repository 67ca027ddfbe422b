//! Measures candidates whose estimates are no gain, in units that matter to the total error.
//!
//! Among many units, wrong estimates cancel out and nothing is measured here.

use super::{
    AllocationUnit, SearchPhase,
    incremental::Constraint,
    search::{OPTIMISTIC_FACTOR, Search, Strategy},
};
use crate::parallel;

const MAX_ROUND_COUNT: u32 = 12;
/// The error is concentrated if one unit has this fraction of it.
const MIN_CONCENTRATED_FRACTION: f64 = 0.02;
/// Near lossless, a measured error can be as low as its estimate times this.
const NEAR_LOSSLESS_FACTOR: f64 = 0.02;

/// Improves `search.best`, if there is one.
pub fn explore_candidates<U: AllocationUnit>(search: &mut Search<U>) -> Result<(), Vec<U::Error>> {
    if search.best.is_none() {
        return Ok(());
    }
    measure_alternatives_to_lossless(search)?;
    widen_estimates(search)?;

    let mut optimistic_factor = OPTIMISTIC_FACTOR;
    for _ in 0..MAX_ROUND_COUNT {
        let previous_error = search.get_best_error();
        let measurement_cost = previous_error * search.problem.options.exploration_threshold;
        if !search.run_round(Strategy::Explore { optimistic_factor, measurement_cost })? {
            break;
        }
        search.combine_measurements()?;
        // A round without a gain shows that the estimates are more accurate than was assumed.
        if search.get_best_error() > previous_error - measurement_cost {
            optimistic_factor = optimistic_factor.sqrt();
        }
    }
    Ok(())
}

fn widen_estimates<U: AllocationUnit>(search: &mut Search<U>) -> Result<(), Vec<U::Error>> {
    let min_error = search.get_best_error() * search.problem.options.exploration_threshold;
    let indices = list_free_units(search, |error| error > min_error);
    let lambda = search.planner.get_last_lambda();
    search.problem.run_pass(SearchPhase::Probe, &indices, |_, unit| unit.widen_estimates(lambda))
}

/// When a few units bear all the error, a lossless unit that compresses almost exactly could relieve them.
fn measure_alternatives_to_lossless<U: AllocationUnit>(search: &mut Search<U>) -> Result<(), Vec<U::Error>> {
    let total_error = search.get_best_error();
    if list_free_units(search, |error| error > total_error * MIN_CONCENTRATED_FRACTION).is_empty() {
        return Ok(());
    }
    let mut indices = list_free_units(search, |error| error == 0.0);
    let units = &*search.problem.units;
    let mut alternatives = vec![None; units.len()];
    let candidate_lists = parallel::map(&indices, |&index| units[index].list_full_size_candidates());
    for (&index, candidates) in indices.iter().zip(candidate_lists) {
        let lossless_bytes = search.best.as_ref().map_or(0, |best| best.candidates[index].bytes);
        let candidates = candidates.into_iter().map(|(_, candidate)| candidate);
        let smaller = candidates.filter(|candidate| candidate.bytes < lossless_bytes);
        let best = smaller.min_by(|a, b| a.weighted_error.total_cmp(&b.weighted_error));
        alternatives[index] =
            best.filter(|best| !best.is_measured && best.weighted_error * NEAR_LOSSLESS_FACTOR < total_error);
    }
    indices.retain(|&index| alternatives[index].is_some());
    if indices.is_empty() {
        return Ok(());
    }
    search.problem.run_pass(SearchPhase::Reencode, &indices, |index, unit| {
        alternatives[index].map_or(Ok(()), |alternative| unit.measure_candidate(alternative.id))
    })?;
    search.combine_measurements()
}

/// The indices of the unconstrained units whose error in `search.best` satisfies `predicate`.
fn list_free_units<U: AllocationUnit>(search: &Search<U>, predicate: impl Fn(f64) -> bool) -> Vec<usize> {
    let selected = search.best.iter().flat_map(|best| &best.candidates);
    let units = selected.zip(&search.constraints).enumerate();
    let matching = units.filter(|(_, (candidate, constraint))| {
        matches!(constraint, Constraint::Free) && predicate(candidate.weighted_error)
    });
    matching.map(|(index, _)| index).collect()
}
