//! Ensures that no single format at full size beats the result, whatever the estimates say.

use std::collections::BTreeMap;

use super::{
    AllocationUnit, Candidate, FormatKey, SearchPhase,
    plan::Selection,
    search::{OPTIMISTIC_FACTOR, Search},
};
use crate::parallel;

/// A baseline is measured in at most this many batches, and abandoned after any that rules it out.
const BATCH_COUNT: usize = 16;

/// Measures each feasible single-format selection that may beat `search.best`, and records it if it does.
pub fn compare_with_single_formats<U: AllocationUnit>(search: &mut Search<U>) -> Result<(), Vec<U::Error>> {
    let Some(best) = search.best.clone() else { return Ok(()) };
    let mut baselines = list_baselines(search.problem.units, &best);
    baselines.sort_by(|(_, a), (_, b)| a.get_error().total_cmp(&b.get_error()));

    let mut has_measured = false;
    for (format, mut baseline) in baselines {
        let budget_bytes = search.planner.budget_bytes;
        if baseline.get_unit_bytes() > budget_bytes || !may_beat_best(search, &baseline) {
            continue;
        }
        baseline.overhead_bytes = search.planner.compute_overhead(search.problem, &baseline.candidates);
        if baseline.get_total_bytes() <= budget_bytes {
            measure_baseline(search, format, baseline)?;
            has_measured = true;
        }
    }
    if has_measured {
        search.combine_measurements()?;
    }
    Ok(())
}

/// One selection for each format. A unit that cannot have the format keeps its entry of `best`.
fn list_baselines<U: AllocationUnit>(
    units: &[U],
    best: &Selection<U::Id>,
) -> Vec<(FormatKey, Selection<U::Id>)> {
    let mut baselines = BTreeMap::new();
    for (index, candidates) in parallel::map(units, U::list_full_size_candidates).into_iter().enumerate() {
        for (format, candidate) in candidates {
            let baseline = baselines.entry(format).or_insert_with(|| best.clone());
            baseline.candidates[index] = candidate;
        }
    }
    baselines.into_iter().collect()
}

fn may_beat_best<U: AllocationUnit>(search: &Search<U>, baseline: &Selection<U::Id>) -> bool {
    let get_lower_bound = |candidate: &Candidate<U::Id>| {
        let factor = if candidate.is_measured { 1.0 } else { OPTIMISTIC_FACTOR };
        candidate.weighted_error * factor
    };
    let lower_bound: f64 = baseline.candidates.iter().map(get_lower_bound).sum();
    lower_bound < search.get_best_error()
}

fn measure_baseline<U: AllocationUnit>(
    search: &mut Search<U>,
    format: FormatKey,
    mut baseline: Selection<U::Id>,
) -> Result<(), Vec<U::Error>> {
    // The units with the most error per byte tighten the lower bound at the least cost.
    let get_error_per_byte = |index: usize| {
        let candidate = baseline.candidates[index];
        candidate.weighted_error / candidate.bytes.max(1) as f64
    };
    let is_unmeasured = |&index: &usize| !baseline.candidates[index].is_measured;
    let mut indices: Vec<usize> = (0..baseline.candidates.len()).filter(is_unmeasured).collect();
    indices.sort_by(|&a, &b| get_error_per_byte(b).total_cmp(&get_error_per_byte(a)));

    let batch_size = indices.len().div_ceil(BATCH_COUNT).max(1);
    for batch in indices.chunks_mut(batch_size) {
        batch.sort_unstable();
        search.problem.run_pass(SearchPhase::Reencode, batch, |index, unit| {
            unit.measure_candidate(baseline.candidates[index].id)
        })?;
        for &index in batch.iter() {
            let candidates = search.problem.units[index].list_full_size_candidates();
            // A candidate that misses the minimum quality is no longer listed.
            let Some((_, measured)) = candidates.into_iter().find(|(key, _)| *key == format) else {
                return Ok(());
            };
            baseline.candidates[index] = measured;
        }
        if !may_beat_best(search, &baseline) {
            return Ok(());
        }
    }
    search.record_selection(baseline);
    Ok(())
}
