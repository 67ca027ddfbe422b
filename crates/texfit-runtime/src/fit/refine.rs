//! Spends the bytes that the hull's steps leave over.
//!
//! At the solution's price, each unit's choice has the least cost, so any swap has a regret: the cost that it
//! adds. Only the units with the least regret are likely to change. They are searched by dynamic programming,
//! as in Pisinger's core algorithm (1995), which is exact while the limits below are not reached.

use super::Candidate;

const MOST_CORE_UNITS: usize = 48;
const MOST_PLANS: usize = 1500;

/// A set of swaps in the core units seen so far.
#[derive(Clone, Copy)]
struct Plan {
    extra_bytes: i64,
    extra_error: f64,
    /// The plan that this one extends, in the list for the unit before.
    parent: usize,
    choice: usize,
}

pub fn refine(
    units: &[Vec<Candidate>],
    frontiers: &[Vec<usize>],
    choices: &mut [usize],
    spare: u64,
    price: f64,
) {
    let regret =
        |unit: usize, other: usize| units[unit][other].cost(price) - units[unit][choices[unit]].cost(price);
    let least_regret = |unit: usize| {
        let others = frontiers[unit].iter().filter(|&&other| other != choices[unit]);
        others.map(|&other| regret(unit, other)).min_by(f64::total_cmp).map(|regret| (regret, unit))
    };
    let mut core: Vec<(f64, usize)> = (0..units.len()).filter_map(least_regret).collect();
    core.sort_by(|one, other| one.0.total_cmp(&other.0));
    core.truncate(MOST_CORE_UNITS);

    let unchanged = Plan { extra_bytes: 0, extra_error: 0.0, parent: 0, choice: 0 };
    let mut lists = vec![vec![unchanged]];
    for &(_, unit) in &core {
        let plans =
            extend(&lists[lists.len() - 1], &units[unit], &frontiers[unit], choices[unit], spare, price);
        lists.push(plans);
    }

    let last = &lists[core.len()];
    let mut plan = last[best_that_fits(last, spare)];
    let spare = spare.saturating_add_signed(-plan.extra_bytes);
    for (&(_, unit), parents) in core.iter().zip(&lists).rev() {
        choices[unit] = plan.choice;
        plan = parents[plan.parent];
    }
    fill(units, frontiers, choices, spare);
}

/// Plans are kept in the order of their bytes, and each has less error than the one before.
fn best_that_fits(plans: &[Plan], spare: u64) -> usize {
    plans.partition_point(|plan| plan.extra_bytes <= spare as i64) - 1
}

/// Every plan with every candidate of one more unit, less those that cannot lead to the best.
fn extend(
    plans: &[Plan],
    unit: &[Candidate],
    frontier: &[usize],
    current: usize,
    spare: u64,
    price: f64,
) -> Vec<Plan> {
    let regret = |plan: &Plan| plan.extra_error + price * plan.extra_bytes as f64;
    // Regret never falls, and the spare bytes can pay back no more than their price.
    let best = plans[best_that_fits(plans, spare)];
    let most_regret = (best.extra_error + price * spare as f64).max(regret(&best));

    let mut extended = Vec::new();
    for &choice in frontier {
        let extra_bytes = unit[choice].bytes as i64 - unit[current].bytes as i64;
        let extra_error = unit[choice].error - unit[current].error;
        let with_choice = plans.iter().enumerate().map(|(parent, plan)| Plan {
            extra_bytes: plan.extra_bytes + extra_bytes,
            extra_error: plan.extra_error + extra_error,
            parent,
            choice,
        });
        extended.extend(with_choice.filter(|plan| regret(plan) <= most_regret));
    }
    extended.sort_by(|one, other| {
        one.extra_bytes.cmp(&other.extra_bytes).then(one.extra_error.total_cmp(&other.extra_error))
    });
    extended.dedup_by(|larger, kept| larger.extra_error >= kept.extra_error);

    if extended.len() > MOST_PLANS {
        let best = extended[best_that_fits(&extended, spare)];
        let mut regrets: Vec<f64> = extended.iter().map(regret).collect();
        let cutoff = *regrets.select_nth_unstable_by(MOST_PLANS, f64::total_cmp).1;
        extended.retain(|plan| regret(plan) < cutoff || plan.extra_bytes == best.extra_bytes);
    }
    extended
}

/// Takes the upgrades that still fit, the most error saved per byte first.
fn fill(units: &[Vec<Candidate>], frontiers: &[Vec<usize>], choices: &mut [usize], mut spare: u64) {
    let mut upgrades = Vec::new();
    for (unit, frontier) in frontiers.iter().enumerate() {
        let current = units[unit][choices[unit]];
        for &choice in frontier {
            let Candidate { bytes, error } = units[unit][choice];
            if bytes > current.bytes && bytes - current.bytes <= spare {
                upgrades.push(((current.error - error) / (bytes - current.bytes) as f64, unit, choice));
            }
        }
    }
    upgrades.sort_by(|one, other| other.0.total_cmp(&one.0));
    for (_, unit, choice) in upgrades {
        let extra = units[unit][choice].bytes.checked_sub(units[unit][choices[unit]].bytes);
        if let Some(extra) = extra.filter(|&extra| extra <= spare) {
            spare -= extra;
            choices[unit] = choice;
        }
    }
}
