//! The optimiser's loop: plan on estimates, measure the plan, and keep the best selection that has been measured.

use super::{
    AllocationUnit, Candidate, LayoutPolicy, OptimiseError, Problem, SearchPhase,
    exploration::explore_candidates,
    incremental::Constraint,
    minimum::{Minimum, find_min_selection},
    page_formats::PageFormats,
    plan::{Plan, Planner, Selection},
};
use crate::parallel;

const PENALTY_GROWTH: f64 = 3.0;
/// At this penalty, an estimate wins only if no measured candidate fits.
const MAX_ESTIMATE_PENALTY: f64 = 1e6;
const MAX_UPGRADE_ROUND_COUNT: u32 = 4;
/// A measured error is rarely below its estimate times this.
pub const OPTIMISTIC_FACTOR: f64 = 0.7;

/// How one round treats the candidates that have not been measured.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strategy {
    /// An estimate must beat a measurement by this fraction.
    Penalise(f64),
    /// Estimates count in full, but no unit may get smaller or worse.
    Upgrade,
    /// Each estimate is multiplied by `optimistic_factor`, and `measurement_cost` is added to it.
    Explore { optimistic_factor: f64, measurement_cost: f64 },
}

/// A search for the best selection within one budget.
pub struct Search<'a, 'b, U: AllocationUnit> {
    pub problem: &'a mut Problem<'b, U>,
    pub planner: Planner,
    /// One for each unit.
    pub constraints: Vec<Constraint<U::Id>>,
    /// The feasible selection with the least error. All of its candidates are measured.
    pub best: Option<Selection<U::Id>>,
    /// For each unit, whether its smallest candidate has been searched for.
    has_min_candidate: Vec<bool>,
}

impl<'a, 'b, U: AllocationUnit> Search<'a, 'b, U> {
    /// With no `layout_policy`, page overhead is ignored.
    pub fn new(
        problem: &'a mut Problem<'b, U>,
        budget_bytes: u64,
        layout_policy: Option<LayoutPolicy>,
    ) -> Self {
        let unit_count = problem.units.len();
        Self {
            problem,
            planner: Planner::new(budget_bytes, layout_policy),
            constraints: vec![Constraint::Free; unit_count],
            best: None,
            has_min_candidate: vec![false; unit_count],
        }
    }

    /// Improves `best`, which stays `None` if no feasible selection is found.
    pub fn run(&mut self) -> Result<(), Vec<U::Error>> {
        self.has_min_candidate.fill(false);
        let options = self.problem.options;
        self.problem.find_missing_candidates(&self.list_free_indices())?;
        for _ in 0..options.probe_round_count {
            self.refine_estimates()?;
        }
        self.run_encoding_rounds()?;
        if self.has_slack() {
            self.upgrade_best()?;
            self.combine_measurements()?;
        }
        explore_candidates(self)
    }

    /// Encodes plans until none promises an improvement. The growing penalty on estimates ends the loop.
    pub fn run_encoding_rounds(&mut self) -> Result<(), Vec<U::Error>> {
        let initial_penalty = self.problem.options.initial_estimate_penalty;
        let mut penalty = 0.0;
        while self.run_round(Strategy::Penalise(penalty))? {
            penalty = (penalty * PENALTY_GROWTH).clamp(initial_penalty, MAX_ESTIMATE_PENALTY);
        }
        Ok(())
    }

    /// Spends unused bytes on upgrades at their estimates. No unit gets smaller or worse.
    pub fn upgrade_best(&mut self) -> Result<(), Vec<U::Error>> {
        for _ in 0..MAX_UPGRADE_ROUND_COUNT {
            if !self.run_round(Strategy::Upgrade)? {
                break;
            }
        }
        Ok(())
    }

    /// The best plan if estimates count as much as measurements.
    pub fn plan_on_estimates(&mut self) -> Option<Plan<U::Id>> {
        let candidates = self.list_candidates(Strategy::Penalise(0.0));
        self.planner.find_plan(self.problem, &candidates)
    }

    /// Makes the minimum selection the best so far, and searches on from it. Returns the page formats in use.
    pub fn restart_from_minimum(&mut self) -> Result<PageFormats, OptimiseError<U::Error>> {
        let is_locked = vec![false; self.problem.units.len()];
        let Minimum { selection: mut minimum, page_formats } = find_min_selection(self.problem, &is_locked)?;
        minimum.overhead_bytes = self.planner.compute_overhead(self.problem, &minimum.candidates);
        if minimum.get_total_bytes() > self.planner.budget_bytes {
            let unit_bytes = minimum.candidates.iter().map(|candidate| candidate.bytes).collect();
            return Err(OptimiseError::Infeasible { unit_bytes, overhead_bytes: minimum.overhead_bytes });
        }
        self.problem.select_candidates(&minimum.candidates)?;
        minimum.candidates = self.problem.get_selections();
        self.record_selection(minimum);
        self.run()?;
        Ok(page_formats)
    }

    /// Looks for a better selection among the candidates that have been measured.
    pub fn combine_measurements(&mut self) -> Result<(), Vec<U::Error>> {
        self.run_round(Strategy::Penalise(MAX_ESTIMATE_PENALTY))?;
        Ok(())
    }

    /// Keeps `selection`, which must be measured and feasible, if it is better than `best`.
    pub fn record_selection(&mut self, selection: Selection<U::Id>) {
        if self.is_improvement(&selection) {
            self.best = Some(selection);
        }
    }

    /// Makes `best` the selection of the units. Returns `false` if there is none.
    pub fn select_best(self) -> Result<bool, Vec<U::Error>> {
        let Some(best) = self.best else { return Ok(false) };
        self.problem.select_candidates(&best.candidates)?;
        Ok(true)
    }

    /// Infinite until a feasible selection has been measured.
    pub fn get_best_error(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, Selection::get_error)
    }

    fn is_improvement(&self, selection: &Selection<U::Id>) -> bool {
        selection.get_error() < self.get_best_error()
    }

    /// Whether over 1% of the budget is unused.
    fn has_slack(&self) -> bool {
        let budget_bytes = self.planner.budget_bytes;
        self.best.as_ref().is_some_and(|best| budget_bytes - best.get_total_bytes() > budget_bytes / 100)
    }

    fn list_unit_candidates(&self, index: usize) -> Vec<Candidate<U::Id>> {
        self.constraints[index].list_candidates(&self.problem.units[index])
    }

    fn list_free_indices(&self) -> Vec<usize> {
        let is_free = |&index: &usize| matches!(self.constraints[index], Constraint::Free);
        (0..self.constraints.len()).filter(is_free).collect()
    }

    /// The candidates of every unit, with the errors that `strategy` gives them.
    pub fn list_candidates(&self, strategy: Strategy) -> Vec<Vec<Candidate<U::Id>>> {
        let best = self.best.as_ref();
        let units = self.problem.units.iter().zip(&self.constraints).enumerate();
        parallel::map(units, |(index, (unit, constraint))| {
            let mut candidates = constraint.list_candidates(unit);
            if let (Strategy::Upgrade, Some(best)) = (strategy, best) {
                let selected = best.candidates[index];
                candidates.retain(|candidate| {
                    candidate.bytes > selected.bytes
                        && candidate.uncorrected_error <= selected.uncorrected_error
                });
                candidates.push(selected);
            }
            for candidate in candidates.iter_mut().filter(|candidate| !candidate.is_measured) {
                candidate.weighted_error = strategy.adjust_estimate(candidate.weighted_error);
            }
            candidates
        })
    }

    fn refine_estimates(&mut self) -> Result<(), Vec<U::Error>> {
        let Some(plan) = self.plan_on_estimates() else { return Ok(()) };
        let indices = self.list_free_indices();
        self.problem.run_pass(SearchPhase::Probe, &indices, |_, unit| unit.refine_estimates(plan.lambda))
    }

    /// Plans once, and measures the plan if it promises an improvement. Returns whether anything was measured.
    pub fn run_round(&mut self, strategy: Strategy) -> Result<bool, Vec<U::Error>> {
        let candidates = self.list_candidates(strategy);
        let plan = self.planner.find_plan(self.problem, &candidates);
        drop(candidates);
        match plan.filter(|plan| self.is_improvement(&plan.selection)) {
            Some(plan) => self.measure_selection(plan.selection, strategy),
            None => Ok(false),
        }
    }

    /// Measures a feasible `selection`, and records it. Returns whether any candidate had not been measured before.
    pub fn measure_selection(
        &mut self,
        mut selection: Selection<U::Id>,
        strategy: Strategy,
    ) -> Result<bool, Vec<U::Error>> {
        let is_unmeasured = |&index: &usize| !selection.candidates[index].is_measured;
        let unmeasured_indices: Vec<usize> = (0..selection.candidates.len()).filter(is_unmeasured).collect();
        let phase = self.problem.get_encoding_phase();
        self.problem.run_pass(phase, &unmeasured_indices, |index, unit| match strategy {
            Strategy::Explore { .. } => unit.measure_candidate(selection.candidates[index].id),
            _ => unit.select_candidate(selection.candidates[index].id),
        })?;

        // A candidate that misses the minimum quality is no longer listed.
        let mut rejected_indices = Vec::new();
        for &index in &unmeasured_indices {
            let id = selection.candidates[index].id;
            match self.list_unit_candidates(index).into_iter().find(|candidate| candidate.id == id) {
                Some(measured) => selection.candidates[index] = measured,
                None => rejected_indices.push(index),
            }
        }
        if rejected_indices.is_empty() {
            self.record_selection(selection);
        }
        // Once only, since the search for the minimum discards the unit's other measurements.
        rejected_indices.retain(|&index| !std::mem::replace(&mut self.has_min_candidate[index], true));
        self.problem.find_min_candidates(&rejected_indices)?;
        Ok(!unmeasured_indices.is_empty())
    }
}

impl Strategy {
    fn adjust_estimate(self, error: f64) -> f64 {
        match self {
            Self::Penalise(penalty) => error * (1.0 + penalty),
            Self::Upgrade => error,
            Self::Explore { optimistic_factor, measurement_cost } => {
                error * optimistic_factor + measurement_cost
            }
        }
    }
}
