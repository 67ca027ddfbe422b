//! The optimiser on units whose estimates are wrong.

mod fake;

use std::collections::BTreeSet;

use fake::{FakeUnit, PAGES, run_optimiser};

use super::{AllocationUnit, FormatKey, LayoutPolicy, LockMatch, OptimiseError, OverheadModel};

#[derive(Debug, Clone, Copy)]
enum Storage {
    Textures,
    Sheet,
    SingleFormatSheet,
}

const STORAGES: [Storage; 3] = [Storage::Textures, Storage::Sheet, Storage::SingleFormatSheet];

fn create_units(seed: u64, count: usize, storage: Storage) -> Vec<FakeUnit> {
    let mut random = fastrand::Rng::with_seed(seed);
    let create_unit = |_| {
        let unit = FakeUnit::create_random(&mut random, 1.2);
        match storage {
            Storage::Textures => unit,
            Storage::Sheet => unit.with_sheet(false),
            Storage::SingleFormatSheet => unit.with_sheet(true),
        }
    };
    (0..count).map(create_unit).collect()
}

fn get_min_budget(units: &[FakeUnit]) -> u64 {
    match run_optimiser(&mut units.to_vec(), Some(0), None) {
        Err(OptimiseError::Infeasible { unit_bytes, overhead_bytes }) => {
            unit_bytes.iter().sum::<u64>() + overhead_bytes
        }
        other => panic!("expected `Infeasible`, got {other:?}"),
    }
}

/// The total bytes and the true error with every unit at full size in `format`.
fn measure_single_format(units: &[FakeUnit], format: FormatKey) -> (u64, f64) {
    let mut selection = Vec::new();
    let mut error = 0.0;
    for unit in units {
        let candidates = unit.list_full_size_candidates();
        let (_, candidate) = candidates.into_iter().find(|(key, _)| *key == format).unwrap();
        error += unit.encodings[candidate.id].true_error;
        selection.push(candidate);
    }
    let unit_bytes: u64 = selection.iter().map(|candidate| candidate.bytes).sum();
    (unit_bytes + PAGES.compute_overhead(units, &selection, LayoutPolicy::Fresh), error)
}

fn list_selected_indices(units: &[FakeUnit]) -> Vec<Option<usize>> {
    units.iter().map(|unit| unit.selected_index).collect()
}

#[test]
fn larger_budget_never_increases_error_by_over_0_2_db() {
    for storage in STORAGES {
        for (seed, count) in [(1, 1), (2, 3), (3, 8), (4, 40)] {
            let units = create_units(seed, count, storage);
            let min_budget = get_min_budget(&units) as f64;
            let lossless_budget = measure_single_format(&units, FormatKey(0)).0 as f64;
            let mut min_error = f64::INFINITY;
            for step in 0..=40 {
                let budget =
                    (min_budget * (lossless_budget / min_budget).powf(f64::from(step) / 40.0)).round() as u64;
                let totals = run_optimiser(&mut units.clone(), Some(budget), None).unwrap();
                let context = format!("{count} units as {storage:?} in {budget} bytes: {totals:?}");
                assert!(totals.bytes <= budget, "{context}");
                assert!(totals.error <= min_error * 10_f64.powf(0.02), "{context}, after {min_error}");
                min_error = min_error.min(totals.error);
            }
            assert_eq!(min_error, 0.0, "{count} units as {storage:?}");
        }
    }
}

#[test]
fn budget_that_holds_lossless_cells_but_not_their_page_is_spent() {
    let units = create_units(5, 50, Storage::Sheet);
    let (lossless_bytes, _) = measure_single_format(&units, FormatKey(0));
    let (_, best_compressed_error) = measure_single_format(&units, FormatKey(1));
    for percent in 80..100 {
        let budget = lossless_bytes * percent / 100;
        let totals = run_optimiser(&mut units.clone(), Some(budget), None).unwrap();
        assert!((budget * 95 / 100..=budget).contains(&totals.bytes), "{totals:?} of {budget}");
        assert!(totals.error < best_compressed_error / 4.0, "{totals:?} at {percent}%");
    }
}

#[test]
fn single_format_with_pessimistic_estimates_does_not_beat_result() {
    // No single unit matters enough to be explored, and the scaled encoding is estimated to be better.
    let mut unit = FakeUnit::from_table(&[(100, 110.0, 110.0), (100, 100.0, 130.0)]);
    unit.encodings[1].format = FormatKey(1);
    unit.encodings[1].is_full_size = true;
    for unit in [unit.clone(), unit.clone().with_sheet(false), unit.with_sheet(true)] {
        let mut units = vec![unit; 200];
        let (budget, expected_error) = measure_single_format(&units, FormatKey(1));
        assert_eq!(run_optimiser(&mut units, Some(budget), None).unwrap().error, expected_error);
    }
}

#[test]
fn best_measured_selection_is_restored_after_worse_ones() {
    // The first is measured first. The second then looks better, and is not.
    let mut units = [FakeUnit::from_table(&[(100, 50.0, 10.0), (100, 90.0, 20.0)])];
    let totals = run_optimiser(&mut units, Some(100), None).unwrap();
    assert_eq!(units[0].measured_indices, BTreeSet::from([0, 1]));
    assert_eq!(totals.error, 50.0);
}

#[test]
fn close_candidate_is_measured_only_if_it_matters_to_total_error() {
    let close_call = FakeUnit::from_table(&[(100, 100.0, 100.0), (100, 85.0, 110.0)]);
    let mut alone = [close_call.clone()];
    assert_eq!(run_optimiser(&mut alone, Some(100), None).unwrap().error, 85.0);

    let mut among_many = vec![close_call; 100];
    run_optimiser(&mut among_many, Some(10_000), None).unwrap();
    assert!(among_many.iter().all(|unit| unit.measured_indices.len() == 1));
}

#[test]
fn step_that_only_removes_perceptual_correction_waits_until_others_lose_nothing() {
    let mut corrected = FakeUnit::from_table(&[(100, 10.0, 10.0), (200, 10.0, 10.0)]);
    corrected.encodings[0].correction = 500.0;
    let other = FakeUnit::from_table(&[(100, 300.0, 300.0), (180, 100.0, 100.0)]);
    for (budget, expected) in [(280, [0, 1]), (300, [0, 1]), (380, [1, 1])] {
        let mut units = [corrected.clone(), other.clone()];
        run_optimiser(&mut units, Some(budget), None).unwrap();
        assert_eq!(list_selected_indices(&units), expected.map(Some), "{budget}");
    }
}

#[test]
fn lossless_unit_that_compresses_almost_exactly_is_found_despite_its_estimate() {
    let mut smooth = FakeUnit::from_table(&[(100, 5.0, 1000.0), (400, 0.0, 0.0)]);
    smooth.encodings[0].is_full_size = true;
    let rough = FakeUnit::from_table(&[(100, 200.0, 200.0), (400, 0.0, 0.0)]);
    assert_eq!(run_optimiser(&mut [smooth, rough], Some(700), None).unwrap().error, 5.0);
}

#[test]
fn reported_min_budget_is_feasible() {
    for storage in STORAGES {
        for seed in 0..20 {
            let mut units = create_units(seed, 12, storage);
            units[0].max_error = Some(units[0].encodings[10].true_error);
            let budget = get_min_budget(&units);
            assert!(run_optimiser(&mut units, Some(budget), None).unwrap().bytes <= budget);
        }
    }
}

#[test]
fn min_quality_holds_when_estimates_are_optimistic() {
    let mut unit = FakeUnit::from_table(&[(10, 30.0, 9.0), (20, 15.0, 8.0), (30, 7.0, 7.0)]);
    unit.max_error = Some(10.0);
    let other = FakeUnit::from_table(&[(10, 1000.0, 1000.0), (30, 100.0, 100.0)]);
    let mut units = [unit, other];
    run_optimiser(&mut units.clone(), Some(39), None).unwrap_err();
    run_optimiser(&mut units, Some(40), None).unwrap();
    assert_eq!(list_selected_indices(&units), [Some(2), Some(0)]);
}

#[test]
fn unreachable_min_quality_returns_unit_error() {
    let mut units = [FakeUnit { max_error: Some(10.0), ..FakeUnit::from_table(&[(10, 30.0, 9.0)]) }];
    assert_eq!(run_optimiser(&mut units, Some(100), None).unwrap_err(), OptimiseError::Units(vec![()]));
}

#[test]
fn without_budget_smallest_candidate_that_meets_min_quality_is_selected() {
    let table = [(10, 30.0, 9.0), (20, 9.0, 12.0), (30, 1.0, 1.0)];
    let mut units = [FakeUnit { max_error: Some(10.0), ..FakeUnit::from_table(&table) }];
    assert_eq!(run_optimiser(&mut units, None, None).unwrap().bytes, 20);
}

#[test]
fn single_format_sheet_uses_one_format_where_other_sheet_mixes_them() {
    let count_formats = |storage| {
        let mut units = create_units(7, 30, storage);
        let budget = measure_single_format(&units, FormatKey(0)).0 * 6 / 10;
        run_optimiser(&mut units, Some(budget), None).unwrap();
        units.iter().map(|unit| unit.get_selected_encoding().format).collect::<BTreeSet<_>>().len()
    };
    assert_eq!(count_formats(Storage::SingleFormatSheet), 1);
    assert!(count_formats(Storage::Sheet) > 1);
}

/// Optimises `count` units for a budget that they fill, and returns them with that budget.
fn create_locked_units(count: usize, storage: Storage) -> (Vec<FakeUnit>, u64) {
    let mut units = create_units(8, count, storage);
    let budget = measure_single_format(&units, FormatKey(2)).0;
    let totals = run_optimiser(&mut units, Some(budget), None).unwrap();
    (units, totals.bytes)
}

#[test]
fn locked_selection_that_fits_is_unchanged() {
    let (mut units, budget) = create_locked_units(20, Storage::Sheet);
    let expected = list_selected_indices(&units);
    let totals = run_optimiser(&mut units, Some(3 * budget), Some(&[LockMatch::Exact; 20])).unwrap();
    assert_eq!(totals.layout_policy, LayoutPolicy::KeepPositions);
    assert_eq!(list_selected_indices(&units), expected);
}

#[test]
fn adding_unit_at_full_budget_only_shrinks_locked_units() {
    for storage in STORAGES {
        let (mut units, budget) = create_locked_units(40, storage);
        let previous = units.clone();
        units.extend(create_units(9, 1, storage));
        let mut lock_matches = vec![LockMatch::Exact; 40];
        lock_matches.push(LockMatch::None);

        let totals = run_optimiser(&mut units, Some(budget), Some(&lock_matches)).unwrap();
        assert_eq!(totals.layout_policy, LayoutPolicy::RepackChanged);
        assert!(totals.bytes <= budget);
        let changed: Vec<_> =
            previous.iter().zip(&units).filter(|(a, b)| a.selected_index != b.selected_index).collect();
        assert!(!changed.is_empty(), "{storage:?}");
        assert!(
            changed.iter().all(|(a, b)| b.get_selected_encoding().bytes < a.get_selected_encoding().bytes)
        );
    }
}

#[test]
fn one_large_change_is_preferred_to_many_small_ones_and_edited_unit_shrinks_first() {
    // A fresh search would take 10 bytes from each of five units, at a total error of 50 in place of 60.
    let mut unit = FakeUnit::from_table(&[(50, 160.0, 160.0), (90, 110.0, 110.0), (100, 100.0, 100.0)]);
    unit.select_candidate(2).unwrap();
    let mut units = vec![unit; 10];
    let mut lock_matches = [LockMatch::Exact; 10];
    let mut unedited = units.clone();
    run_optimiser(&mut unedited, Some(950), Some(&lock_matches)).unwrap();
    assert_eq!(unedited.iter().filter(|unit| unit.selected_index != Some(2)).count(), 1);

    lock_matches[7] = LockMatch::Resized;
    run_optimiser(&mut units, Some(950), Some(&lock_matches)).unwrap();
    let expected: Vec<_> = (0..10).map(|index| Some(if index == 7 { 0 } else { 2 })).collect();
    assert_eq!(list_selected_indices(&units), expected);
}

#[test]
fn lock_without_matches_starts_fresh_search() {
    let mut units = create_units(10, 5, Storage::Textures);
    let totals = run_optimiser(&mut units, Some(4000), Some(&[LockMatch::None; 5])).unwrap();
    assert_eq!(totals.layout_policy, LayoutPolicy::Fresh);
}
