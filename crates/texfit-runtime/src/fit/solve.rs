//! The multiple-choice knapsack problem, after Sinha and Zoltners (1979).
//!
//! Every unit starts at its smallest candidate, and the steps along each one's convex hull are taken in the
//! order of error saved per byte. That is optimal but for the bytes left at the end, which `refine` spends.

use super::{Candidate, refine::refine};

/// One candidate for each unit.
#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    /// The index of each unit's candidate.
    pub choices: Vec<usize>,
    /// The error that one more byte of budget would save. It is 0 if every unit has its best.
    pub price: f64,
}

/// The choices with the least error within `budget`, or `None` if even the smallest exceed it.
pub fn solve(units: &[Vec<Candidate>], budget: u64) -> Option<Solution> {
    let frontiers: Vec<Vec<usize>> = units.iter().map(|candidates| frontier(candidates)).collect();
    let mut choices: Vec<usize> =
        frontiers.iter().map(|frontier| frontier.first().copied()).collect::<Option<_>>()?;
    let mut spare =
        budget.checked_sub(units.iter().zip(&choices).map(|(unit, &choice)| unit[choice].bytes).sum())?;

    for step in steps(units, &frontiers) {
        let extra = units[step.unit][step.to].bytes - units[step.unit][choices[step.unit]].bytes;
        if extra > spare {
            refine(units, &frontiers, &mut choices, spare, step.saving_per_byte);
            return Some(Solution { choices, price: step.saving_per_byte });
        }
        spare -= extra;
        choices[step.unit] = step.to;
    }
    Some(Solution { choices, price: 0.0 })
}

/// Good choices for several units together, from the fewest bytes to the least error. Each must have a candidate.
pub fn ladder(units: &[Vec<Candidate>]) -> Vec<Vec<usize>> {
    let frontiers: Vec<Vec<usize>> = units.iter().map(|candidates| frontier(candidates)).collect();
    if let [alone] = &frontiers[..] {
        return alone.iter().map(|&choice| vec![choice]).collect();
    }
    let mut choices: Vec<usize> = frontiers.iter().map(|frontier| frontier[0]).collect();
    let mut rungs = vec![choices.clone()];
    for step in steps(units, &frontiers) {
        choices[step.unit] = step.to;
        rungs.push(choices.clone());
    }
    rungs
}

fn steps(units: &[Vec<Candidate>], frontiers: &[Vec<usize>]) -> Vec<Step> {
    let mut steps: Vec<Step> =
        (0..units.len()).flat_map(|unit| hull(unit, &units[unit], &frontiers[unit])).collect();
    steps.sort_by(|one, other| other.saving_per_byte.total_cmp(&one.saving_per_byte));
    steps
}

/// The candidates that no other beats in both bytes and error, from the smallest up.
fn frontier(candidates: &[Candidate]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by(|&one, &other| {
        let (one, other) = (candidates[one], candidates[other]);
        one.bytes.cmp(&other.bytes).then(one.error.total_cmp(&other.error))
    });
    order.dedup_by(|larger, kept| candidates[*larger].error >= candidates[*kept].error);
    order
}

/// A move from one corner of a unit's hull to the next.
struct Step {
    unit: usize,
    to: usize,
    saving_per_byte: f64,
}

fn hull(unit: usize, candidates: &[Candidate], frontier: &[usize]) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for &to in &frontier[1..] {
        loop {
            let from = candidates[steps.last().map_or(frontier[0], |step| step.to)];
            let saving_per_byte =
                (from.error - candidates[to].error) / (candidates[to].bytes - from.bytes) as f64;
            if steps.last().is_none_or(|step| step.saving_per_byte > saving_per_byte) {
                steps.push(Step { unit, to, saving_per_byte });
                break;
            }
            steps.pop();
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_units(random: &mut fastrand::Rng, count: usize, most_candidates: usize) -> Vec<Vec<Candidate>> {
        let unit = |_| {
            let scale = 10_f64.powf(random.f64() * 3.0);
            let count = random.usize(1..=most_candidates);
            let candidate = |_| {
                let bytes = random.u64(1..400);
                Candidate { bytes, error: scale * random.f64() / bytes as f64 }
            };
            (0..count).map(candidate).collect()
        };
        (0..count).map(unit).collect()
    }

    fn brute_force(units: &[Vec<Candidate>], budget: u64) -> Option<f64> {
        let Some((unit, rest)) = units.split_first() else { return Some(0.0) };
        let with =
            |choice: &Candidate| Some(choice.error + brute_force(rest, budget.checked_sub(choice.bytes)?)?);
        unit.iter().filter_map(with).min_by(f64::total_cmp)
    }

    fn totals(units: &[Vec<Candidate>], choices: &[usize]) -> (u64, f64) {
        let chosen = || units.iter().zip(choices).map(|(unit, &choice)| unit[choice]);
        (chosen().map(|choice| choice.bytes).sum(), chosen().map(|choice| choice.error).sum())
    }

    #[test]
    fn small_problems_are_solved_as_well_as_by_brute_force() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let count = random.usize(1..=7);
            let units = random_units(&mut random, count, 6);
            let budget = random.u64(0..300 * count as u64);
            let (solution, best) = (solve(&units, budget), brute_force(&units, budget));
            assert_eq!(solution.is_some(), best.is_some());
            if let (Some(solution), Some(best)) = (solution, best) {
                let (bytes, error) = totals(&units, &solution.choices);
                assert!(bytes <= budget && error <= best * (1.0 + 1e-9), "{error} against {best}");
            }
        }
    }

    #[test]
    fn large_problems_leave_no_better_candidate_that_fits() {
        let mut random = fastrand::Rng::with_seed(2);
        let units = random_units(&mut random, 3000, 12);
        for budget in [400_000, 500_000, 600_000] {
            let choices = solve(&units, budget).unwrap().choices;
            let spare = budget - totals(&units, &choices).0;
            for (unit, choice) in units.iter().zip(choices) {
                let chosen = unit[choice];
                assert!(
                    !unit
                        .iter()
                        .any(|other| other.error < chosen.error && other.bytes <= chosen.bytes + spare)
                );
            }
        }
    }
}
