//! Finds a selection that fits the budget together with its page overhead, without encoding anything.
//!
//! The overhead is known only after packing, so this searches for the largest feasible budget for the units alone.

use texfit_runtime::fit::{Candidate as RatePoint, solve};

use super::{AllocationUnit, Candidate, LayoutPolicy, Problem};

/// The maximum number of page layouts for one plan.
const MAX_LAYOUT_COUNT: u32 = 12;
/// The search stops when at most the budget divided by this is unused.
const TOLERANCE_DIVISOR: u64 = 400;
/// Tighter packings are tried if the bytes of the overhead are worth this fraction of the error.
const MIN_OVERHEAD_ERROR_RATIO: f64 = 0.2;
const TIGHTER_PACKING_COUNT: u64 = 5;

/// One candidate for each unit.
#[derive(Debug, Clone)]
pub struct Selection<Id> {
    pub candidates: Vec<Candidate<Id>>,
    pub overhead_bytes: u64,
}

impl<Id> Selection<Id> {
    pub fn get_unit_bytes(&self) -> u64 {
        self.candidates.iter().map(|candidate| candidate.bytes).sum()
    }

    pub fn get_total_bytes(&self) -> u64 {
        self.get_unit_bytes() + self.overhead_bytes
    }

    pub fn get_error(&self) -> f64 {
        self.candidates.iter().map(|candidate| candidate.weighted_error).sum()
    }

    pub fn get_uncorrected_error(&self) -> f64 {
        self.candidates.iter().map(|candidate| candidate.uncorrected_error).sum()
    }
}

/// A selection whose errors may be estimates.
pub struct Plan<Id> {
    pub selection: Selection<Id>,
    /// The error that one more byte would save.
    pub lambda: f64,
}

/// The budget, and how pages count towards it.
pub struct Planner {
    pub budget_bytes: u64,
    /// With `None`, overhead is ignored.
    pub layout_policy: Option<LayoutPolicy>,
    /// The overhead of the previous plan, which predicts that of the next.
    expected_overhead_bytes: u64,
    last_lambda: f64,
}

impl Planner {
    pub fn new(budget_bytes: u64, layout_policy: Option<LayoutPolicy>) -> Self {
        Self { budget_bytes, layout_policy, expected_overhead_bytes: 0, last_lambda: 0.0 }
    }

    /// The multiplier of the last plan that was found.
    pub fn get_last_lambda(&self) -> f64 {
        self.last_lambda
    }

    /// The best feasible plan that was found among `candidates`, which has a list for each unit.
    pub fn find_plan<U: AllocationUnit>(
        &mut self,
        problem: &Problem<U>,
        candidates: &[Vec<Candidate<U::Id>>],
    ) -> Option<Plan<U::Id>> {
        let points = to_rate_points(candidates);
        let min_unit_bytes = points.iter().map(|unit| unit.iter().map(|point| point.bytes).min());
        let min_unit_bytes: u64 = min_unit_bytes.sum::<Option<u64>>()?;
        if min_unit_bytes > self.budget_bytes {
            return None;
        }
        let create_plan = |unit_budget_bytes: u64| {
            let mut plan = solve_candidates(candidates, &points, unit_budget_bytes);
            plan.selection.overhead_bytes = self.compute_overhead(problem, &plan.selection.candidates);
            plan
        };
        let plan = self.search_unit_budget(min_unit_bytes, create_plan)?;
        let mut plan = self.search_tighter_packing(plan, create_plan);
        self.expected_overhead_bytes = plan.selection.overhead_bytes;
        self.last_lambda = plan.lambda;
        self.spend_slack_outside_pages(candidates, &mut plan);
        Some(plan)
    }

    pub fn compute_overhead<U: AllocationUnit>(
        &self,
        problem: &Problem<U>,
        selection: &[Candidate<U::Id>],
    ) -> u64 {
        self.layout_policy
            .map_or(0, |policy| problem.overhead.compute_overhead(problem.units, selection, policy))
    }

    /// Assumes that the overhead stays the same from one unit budget to the next, and bisects where it does not.
    fn search_unit_budget<Id>(
        &self,
        min_unit_bytes: u64,
        create_plan: impl Fn(u64) -> Plan<Id>,
    ) -> Option<Plan<Id>> {
        let tolerance = self.budget_bytes / TOLERANCE_DIVISOR;
        let mut untested = min_unit_bytes..self.budget_bytes.saturating_add(1);
        let mut best: Option<Plan<Id>> = None;
        let mut margin = tolerance / 2;
        let mut unit_budget_bytes =
            self.budget_bytes.saturating_sub(self.expected_overhead_bytes).max(min_unit_bytes);
        for layout_index in 0..MAX_LAYOUT_COUNT {
            let plan = create_plan(unit_budget_bytes);
            let total_bytes = plan.selection.get_total_bytes();
            let predicted_bytes = self.budget_bytes.saturating_sub(plan.selection.overhead_bytes + margin);
            if total_bytes <= self.budget_bytes {
                let is_converged = plan.lambda == 0.0 || self.budget_bytes - total_bytes <= tolerance;
                untested.start = unit_budget_bytes + 1;
                best = best
                    .filter(|best| best.selection.get_error() <= plan.selection.get_error())
                    .or(Some(plan));
                if is_converged {
                    break;
                }
            } else {
                untested.end = plan.selection.get_unit_bytes();
                // A page does not shrink by exactly the bytes of its sprites.
                margin = 2 * margin + 1;
            }
            if untested.is_empty() || best.is_some() && untested.end - untested.start <= tolerance {
                break;
            }
            unit_budget_bytes = if best.is_none() && layout_index + 2 == MAX_LAYOUT_COUNT {
                min_unit_bytes
            } else if untested.contains(&predicted_bytes) {
                predicted_bytes
            } else {
                untested.start + (untested.end - untested.start) / 2
            };
        }
        best
    }

    /// A larger selection can pack more tightly by chance, which is worth trying where the overhead costs much error.
    fn search_tighter_packing<Id>(&self, plan: Plan<Id>, create_plan: impl Fn(u64) -> Plan<Id>) -> Plan<Id> {
        let overhead_bytes = plan.selection.overhead_bytes;
        if plan.lambda * overhead_bytes as f64 <= MIN_OVERHEAD_ERROR_RATIO * plan.selection.get_error() {
            return plan;
        }
        let unit_bytes = plan.selection.get_unit_bytes();
        let step_bytes = (self.budget_bytes - unit_bytes) / (2 * TIGHTER_PACKING_COUNT);
        let larger_plans =
            (1..=TIGHTER_PACKING_COUNT).rev().map(|index| create_plan(unit_bytes + index * step_bytes));
        let mut feasible_plans =
            larger_plans.filter(|larger| larger.selection.get_total_bytes() <= self.budget_bytes);
        feasible_plans
            .find(|larger| larger.selection.get_error() < plan.selection.get_error())
            .unwrap_or(plan)
    }

    /// Units with their own textures can use the remaining bytes without changing the overhead.
    fn spend_slack_outside_pages<Id: Copy>(&self, candidates: &[Vec<Candidate<Id>>], plan: &mut Plan<Id>) {
        let selection = &plan.selection;
        let is_on_page = |candidate: &Candidate<Id>| candidate.page_format.is_some();
        if selection.overhead_bytes == 0 || selection.candidates.iter().all(is_on_page) {
            return;
        }
        let mut remaining = Vec::new();
        for (selected, unit_candidates) in selection.candidates.iter().zip(candidates) {
            remaining.push(if is_on_page(selected) { vec![*selected] } else { unit_candidates.clone() });
        }
        let unit_budget_bytes = self.budget_bytes - selection.overhead_bytes;
        let improved = solve_candidates(&remaining, &to_rate_points(&remaining), unit_budget_bytes).selection;
        if improved.get_error() < selection.get_error() {
            plan.selection.candidates = improved.candidates;
        }
    }
}

pub fn to_rate_points<Id>(candidates: &[Vec<Candidate<Id>>]) -> Vec<Vec<RatePoint>> {
    candidates.iter().map(|unit| unit.iter().map(Candidate::to_rate_point).collect()).collect()
}

/// The smallest candidates must fit `budget_bytes`. The overhead of the result is 0.
fn solve_candidates<Id: Copy>(
    candidates: &[Vec<Candidate<Id>>],
    points: &[Vec<RatePoint>],
    budget_bytes: u64,
) -> Plan<Id> {
    let solution = solve(points, budget_bytes).expect("the smallest candidates fit the budget");
    let selected = candidates.iter().zip(solution.choices).map(|(unit, index)| unit[index]);
    let selection = Selection { candidates: selected.collect(), overhead_bytes: 0 };
    Plan { selection, lambda: solution.price }
}
