//! Removes page formats one at a time, while the loss is less than a draw call is worth.
//!
//! At one Lagrange multiplier, two formats can cost the same although the budget needs a mix of both. So the loss is
//! also measured by the Lagrangian dual, which is the least error within the budget, over a grid of multipliers.

use std::collections::{BTreeMap, BTreeSet};

use super::{FormatKey, PageOption, Sheet, page_formats::PageFormats};
use crate::parallel;

/// A format is kept if it saves this fraction of its sheet's bytes, or as much error at the current multiplier.
const DRAW_CALL_BYTES_RATIO: f64 = 0.012;
/// A format is also kept if it saves this fraction of the total error.
pub const DRAW_CALL_ERROR_RATIO: f64 = 0.012;
/// Stands in for a multiplier of 0, so that bytes decide between formats with equal errors.
const MIN_LAMBDA: f64 = 1e-6;
/// The grid is the current multiplier times 2 to these powers.
const LAMBDA_EXPONENTS: [f64; GRID_SIZE] = [
    0.0, -0.25, 0.25, -0.5, 0.5, -1.0, 1.0, -1.5, 1.5, -2.0, 2.0, -3.0, 3.0, -4.5, 4.5, -7.0, 7.0, -11.0,
    11.0, -64.0,
];
const GRID_SIZE: usize = 20;

/// `error + lambda * bytes` at each multiplier of the grid. The first is at the current multiplier.
type Costs = [f64; GRID_SIZE];

/// The options of one unit. A unit without a sheet has one option, whose format is ignored.
pub struct RateCurves {
    pub sheet: Option<Sheet>,
    /// Empty if no estimate meets the unit's minimum quality.
    pub options: Vec<PageOption>,
}

/// What the remaining formats should minimise.
#[derive(Debug, Clone, Copy)]
pub enum Objective {
    Bytes,
    /// `error + lambda * bytes`.
    Cost {
        lambda: f64,
    },
    /// The error within `budget_bytes`, at which `lambda` is the multiplier.
    Error {
        budget_bytes: u64,
        lambda: f64,
    },
}

/// The formats that remain for each sheet of `units`.
pub fn prune_page_formats(units: &[RateCurves], objective: Objective) -> PageFormats {
    let grid = Grid::new(objective);
    let unit_costs = parallel::map(units, |unit| grid.compute_unit_costs(unit));
    let mut total_costs = [0.0; GRID_SIZE];
    let mut sheets: BTreeMap<&Sheet, SheetCosts> = BTreeMap::new();
    for (unit, costs) in units.iter().zip(unit_costs) {
        let sheet_costs = unit.sheet.as_ref().map(|sheet| sheets.entry(sheet).or_default());
        if costs.is_empty() {
            continue;
        }
        add_costs(&mut total_costs, &find_min_costs(costs.iter().map(|option| &option.costs)));
        if let Some(sheet_costs) = sheet_costs {
            sheet_costs.units.push(costs);
        }
    }

    let mut page_formats = PageFormats::new();
    for (sheet, sheet_costs) in sheets {
        let mut formats = sheet_costs.list_formats();
        let mut other_costs = total_costs;
        add_costs(&mut other_costs, &sheet_costs.sum_costs(&formats).map(|cost| -cost));
        let pruner = SheetPruner { grid: &grid, sheet_costs: &sheet_costs, other_costs };
        pruner.remove_formats(&mut formats, sheet.is_single_format);
        if sheet.is_single_format {
            pruner.exchange_formats(&mut formats);
        }
        total_costs = pruner.sum_total_costs(&formats);
        page_formats.insert(sheet.clone(), formats);
    }
    page_formats
}

/// The multipliers at which costs are computed.
struct Grid {
    lambdas: Costs,
    /// 0 if only bytes count, and otherwise 1.
    error_weight: f64,
    budget_bytes: Option<u64>,
}

impl Grid {
    fn new(objective: Objective) -> Self {
        let (lambda, error_weight, budget_bytes) = match objective {
            Objective::Bytes => (1.0, 0.0, None),
            Objective::Cost { lambda } => (lambda, 1.0, None),
            Objective::Error { budget_bytes, lambda } => (lambda, 1.0, Some(budget_bytes)),
        };
        let lambdas = LAMBDA_EXPONENTS.map(|exponent| lambda.max(MIN_LAMBDA) * libm::exp2(exponent));
        Self { lambdas, error_weight, budget_bytes }
    }

    fn compute_unit_costs(&self, unit: &RateCurves) -> Vec<OptionCosts> {
        unit.options.iter().map(|option| self.compute_option_costs(option)).collect()
    }

    fn compute_option_costs(&self, option: &PageOption) -> OptionCosts {
        let mut costs = [f64::INFINITY; GRID_SIZE];
        let mut bytes = 0;
        for point in &option.points {
            let point_costs =
                self.lambdas.map(|lambda| self.error_weight * point.error + lambda * point.bytes as f64);
            if point_costs[0] < costs[0] {
                bytes = point.bytes;
            }
            costs = find_min_costs([&costs, &point_costs].into_iter());
        }
        OptionCosts { page_format: option.page_format, costs, bytes }
    }

    /// A lower bound on the error within the budget, which is tight for many units. It is 0 without a budget.
    fn compute_dual(&self, total_costs: &Costs) -> f64 {
        let Some(budget_bytes) = self.budget_bytes else { return 0.0 };
        let bounds =
            total_costs.iter().zip(self.lambdas).map(|(cost, lambda)| cost - lambda * budget_bytes as f64);
        bounds.fold(0.0, f64::max)
    }
}

/// The least costs of one unit in one format.
struct OptionCosts {
    page_format: FormatKey,
    costs: Costs,
    /// The size of the best point at the current multiplier.
    bytes: u64,
}

/// The options of each unit on one sheet.
#[derive(Default)]
struct SheetCosts {
    units: Vec<Vec<OptionCosts>>,
}

impl SheetCosts {
    fn list_formats(&self) -> BTreeSet<FormatKey> {
        self.units.iter().flatten().map(|option| option.page_format).collect()
    }

    /// For each unit, its options that are among `formats`.
    fn filter_options<'a>(
        &'a self,
        formats: &'a BTreeSet<FormatKey>,
    ) -> impl Iterator<Item = impl Iterator<Item = &'a OptionCosts> + Clone> {
        self.units.iter().map(|options| options.iter().filter(|option| formats.contains(&option.page_format)))
    }

    /// Infinite if a unit has none of `formats`.
    fn sum_costs(&self, formats: &BTreeSet<FormatKey>) -> Costs {
        let mut total_costs = [0.0; GRID_SIZE];
        for options in self.filter_options(formats) {
            add_costs(&mut total_costs, &find_min_costs(options.map(|option| &option.costs)));
        }
        total_costs
    }

    fn sum_bytes(&self, formats: &BTreeSet<FormatKey>) -> u64 {
        let best_options = self
            .filter_options(formats)
            .filter_map(|options| options.min_by(|a, b| a.costs[0].total_cmp(&b.costs[0])));
        best_options.map(|option| option.bytes).sum()
    }

    /// The increase in cost from removing each one of `formats`.
    fn compute_removal_losses(&self, formats: &BTreeSet<FormatKey>) -> BTreeMap<FormatKey, Costs> {
        let mut losses: BTreeMap<_, _> = formats.iter().map(|&format| (format, [0.0; GRID_SIZE])).collect();
        for options in self.filter_options(formats) {
            let mut best = [f64::INFINITY; GRID_SIZE];
            let mut second_best = [f64::INFINITY; GRID_SIZE];
            let mut best_formats = [FormatKey(0); GRID_SIZE];
            for option in options {
                for (index, &cost) in option.costs.iter().enumerate() {
                    second_best[index] = second_best[index].min(cost.max(best[index]));
                    if cost < best[index] {
                        best[index] = cost;
                        best_formats[index] = option.page_format;
                    }
                }
            }
            for (index, format) in best_formats.iter().enumerate() {
                let loss = losses.get_mut(format).expect("every unit keeps a format");
                loss[index] += second_best[index] - best[index];
            }
        }
        losses
    }
}

/// Prunes one sheet, while the formats of the others stay as they are.
struct SheetPruner<'a> {
    grid: &'a Grid,
    sheet_costs: &'a SheetCosts,
    /// The total costs of the units that are not on this sheet.
    other_costs: Costs,
}

impl SheetPruner<'_> {
    fn sum_total_costs(&self, formats: &BTreeSet<FormatKey>) -> Costs {
        let mut total_costs = self.sheet_costs.sum_costs(formats);
        add_costs(&mut total_costs, &self.other_costs);
        total_costs
    }

    /// Orders sets of formats: by the error within the budget, and then by the cost at the current multiplier.
    fn get_rank(&self, total_costs: &Costs) -> (f64, f64) {
        (self.grid.compute_dual(total_costs), total_costs[0])
    }

    /// With `is_single_format`, only the formats that some unit cannot do without remain.
    fn remove_formats(&self, formats: &mut BTreeSet<FormatKey>, is_single_format: bool) {
        loop {
            let total_costs = self.sum_total_costs(formats);
            let (dual, cost) = self.get_rank(&total_costs);
            let sheet_bytes = self.sheet_costs.sum_bytes(formats);
            let max_dual = dual * (1.0 + DRAW_CALL_ERROR_RATIO);
            let max_cost = cost + DRAW_CALL_BYTES_RATIO * self.grid.lambdas[0] * sheet_bytes as f64;

            let mut best: Option<(f64, FormatKey)> = None;
            for (format, mut costs) in self.sheet_costs.compute_removal_losses(formats) {
                add_costs(&mut costs, &total_costs);
                let (new_dual, new_cost) = self.get_rank(&costs);
                let is_cheap = new_dual <= max_dual && new_cost <= max_cost;
                let is_removable = new_cost.is_finite() && (is_cheap || is_single_format);
                let loss = (new_dual - dual) + (new_cost - cost);
                if is_removable && best.is_none_or(|(min_loss, _)| loss < min_loss) {
                    best = Some((loss, format));
                }
            }
            let Some((_, format)) = best else { return };
            formats.remove(&format);
        }
    }

    /// The last format to survive removal need not be the best alone, so each is compared with every other.
    fn exchange_formats(&self, formats: &mut BTreeSet<FormatKey>) {
        let all_formats = self.sheet_costs.list_formats();
        let mut best_rank = self.get_rank(&self.sum_total_costs(formats));
        for removed in formats.clone() {
            let mut others = formats.clone();
            others.remove(&removed);
            for &added in &all_formats {
                let mut exchanged = others.clone();
                exchanged.insert(added);
                let rank = self.get_rank(&self.sum_total_costs(&exchanged));
                if rank.1.is_finite() && rank < best_rank {
                    best_rank = rank;
                    *formats = exchanged;
                }
            }
        }
    }
}

fn add_costs(total_costs: &mut Costs, costs: &Costs) {
    for (total, cost) in total_costs.iter_mut().zip(costs) {
        *total += cost;
    }
}

/// The minimum at each multiplier. It is infinite if there are no `alternatives`.
fn find_min_costs<'a>(alternatives: impl Iterator<Item = &'a Costs>) -> Costs {
    let mut min_costs = [f64::INFINITY; GRID_SIZE];
    for costs in alternatives {
        for (min_cost, cost) in min_costs.iter_mut().zip(costs) {
            *min_cost = min_cost.min(*cost);
        }
    }
    min_costs
}
