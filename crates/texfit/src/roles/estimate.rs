//! Estimates the error of every choice from the few that have been tried.
//!
//! A choice's error is what scaling loses plus what the encoder adds. The logarithm of the second follows a
//! typical curve, which Gaussian-process regression bends towards the trials. The curve has one term for the
//! format and one for each axis, so thousands of choices cost little more than a multiplication each.

use serde::{Deserialize, Serialize};
use texfit_runtime::{Family, Format, Size};

use super::{
    Choice, Plan, Storing,
    cells::scaled_by_eighths,
    scaling_loss::{ScalingLoss, combined},
    trial::{Basis, Trial},
};

/// Keeps logarithms finite, in 8-bit levels squared.
const LEAST_ERROR: f64 = 0.5;

/// A scaling error below this share of the encoder's cannot be told from none. Three games fit alike from 0.02 to 0.3.
const UNSEEN_SHARE: f64 = 0.1;

/// A choice with its bytes and its error.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub choice: Choice,
    pub bytes: u64,
    pub error: f64,
    /// Whether the error was measured on the whole texture.
    pub measured: bool,
}

/// All that is known of one asset.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Evidence {
    /// For the width and for the height.
    pub scaling: [ScalingLoss; 2],
    pub trials: Vec<Trial>,
}

impl Evidence {
    /// The error of `choice`, if it has been measured on the whole texture.
    pub fn measured(&self, choice: Choice) -> Option<f64> {
        let trial = self.trials.iter().find(|trial| trial.choice == choice && trial.samples().is_none())?;
        Some(trial.scaling_error + trial.encoder_error)
    }

    pub fn has_tried(&self, choice: Choice) -> bool {
        self.trials.iter().any(|trial| trial.choice == choice)
    }

    /// Every format at the largest size, every measured choice, and the scaled ones worth having, by bytes.
    pub fn estimates(&self, plan: &Plan, storings: &[Storing]) -> Vec<Estimate> {
        let curve = Curve::through(&self.trials, plan.source);
        let scaling_correction = self.scaling_correction();
        let mut estimates = Vec::new();
        let mut scaled = Shortlist::default();
        for &Storing { format, eighths } in storings {
            // Both sides of these choices are settled together.
            let listed = match eighths {
                Some(scale) => vec![Choice { format, size: scaled_by_eighths(plan.source, scale), eighths }],
                None => plan.imported_choices(format),
            };
            if !listed.is_empty() {
                estimates.extend(
                    listed
                        .into_iter()
                        .map(|choice| self.estimate_choice(plan, &curve, scaling_correction, choice)),
                );
                continue;
            }
            let side_terms = |axis: usize| -> Vec<(u32, f64, f64)> {
                let terms = |side| {
                    (
                        side,
                        self.scaling[axis].at(side) * scaling_correction,
                        curve.side_factor(format, axis, side),
                    )
                };
                plan.sides(format, axis).into_iter().map(terms).collect()
            };
            let largest = plan.largest(format).size;
            let heights = side_terms(1);
            let format_factor = curve.format_factor(format);
            for (width, loss_across, factor_across) in side_terms(0) {
                for &(height, loss_down, factor_down) in
                    heights.iter().filter(|(height, ..)| !plan.is_set || *height == width)
                {
                    let choice = Choice::new(format, Size::new(width, height));
                    let error =
                        combined(loss_across, loss_down) + format_factor * factor_across * factor_down;
                    let estimate = Estimate { choice, bytes: plan.bytes(choice), error, measured: false };
                    if choice.size == largest {
                        estimates.push(estimate)
                    } else {
                        scaled.offer(estimate, error * plan.emphasis(choice))
                    }
                }
            }
        }
        estimates.extend(scaled.into_estimates());

        for trial in self.trials.iter().filter(|trial| storings.contains(&trial.choice.storing())) {
            estimates.retain(|estimate| estimate.choice != trial.choice);
            estimates.push(self.estimate_choice(plan, &curve, scaling_correction, trial.choice));
        }
        estimates.sort_by(|one, other| one.bytes.cmp(&other.bytes).then(one.error.total_cmp(&other.error)));
        let mut least_error = f64::INFINITY;
        estimates.retain(|estimate| {
            let seen_error = estimate.error * plan.emphasis(estimate.choice);
            let is_beaten = seen_error >= least_error;
            least_error = least_error.min(seen_error);
            !is_beaten || estimate.measured || plan.is_largest(estimate.choice)
        });
        estimates.shrink_to_fit();
        estimates
    }

    /// An estimate for each of `choices`, in their order.
    pub fn estimate_choices(&self, plan: &Plan, choices: impl Iterator<Item = Choice>) -> Vec<Estimate> {
        let curve = Curve::through(&self.trials, plan.source);
        let scaling_correction = self.scaling_correction();
        choices.map(|choice| self.estimate_choice(plan, &curve, scaling_correction, choice)).collect()
    }

    fn estimate_choice(
        &self,
        plan: &Plan,
        curve: &Curve,
        scaling_correction: f64,
        choice: Choice,
    ) -> Estimate {
        let measured_error = self.measured(choice);
        let error = measured_error.unwrap_or_else(|| {
            let scaling_error = match self.trials.iter().rfind(|trial| trial.choice == choice) {
                Some(trial) => trial.scaling_error,
                None => self.predict_scaling_error(choice.size) * scaling_correction,
            };
            scaling_error + curve.error(choice)
        });
        Estimate { choice, bytes: plan.bytes(choice), error, measured: measured_error.is_some() }
    }

    /// From the sampled lines alone.
    fn predict_scaling_error(&self, size: Size) -> f64 {
        combined(self.scaling[0].at(size.width), self.scaling[1].at(size.height))
    }

    /// How much more scaling has lost in the trials than the sampled lines foretold.
    fn scaling_correction(&self) -> f64 {
        let log_ratio = |trial: &Trial| {
            let foretold = self.predict_scaling_error(trial.choice.size);
            // A whole trial's scaling error is what the encoder's leaves over, so a small one may come out as 0.
            let unseen = if trial.samples().is_none() { UNSEEN_SHARE * trial.encoder_error } else { 0.0 };
            let least = LEAST_ERROR + unseen;
            (foretold > 0.0).then(|| libm::log((trial.scaling_error + least) / (foretold + least)))
        };
        let ratios: Vec<f64> = self.trials.iter().filter_map(log_ratio).collect();
        libm::exp(ratios.iter().sum::<f64>() / (ratios.len() as f64 + 0.3))
    }
}

/// The best estimate in each narrow band of bytes, and the smallest of all.
#[derive(Default)]
struct Shortlist {
    /// Each with its error as the eye sees it.
    bands: Vec<Option<(Estimate, f64)>>,
    smallest: Option<Estimate>,
}

impl Shortlist {
    #[inline]
    fn offer(&mut self, estimate: Estimate, seen_error: f64) {
        // A float's exponent and first five fraction bits give 32 bands for each doubling.
        let band = (((estimate.bytes as f32).to_bits() - 1_f32.to_bits()) >> 18) as usize;
        if band >= self.bands.len() {
            self.bands.resize(band + 1, None);
        }
        if self.bands[band].is_none_or(|(_, least)| seen_error < least) {
            self.bands[band] = Some((estimate, seen_error));
        }
        if self.smallest.is_none_or(|held| estimate.bytes < held.bytes) {
            self.smallest = Some(estimate);
        }
    }

    fn into_estimates(self) -> impl Iterator<Item = Estimate> {
        self.smallest.into_iter().chain(self.bands.into_iter().flatten().map(|(estimate, _)| estimate))
    }
}

/// The encoder's error as a product of three factors.
struct Curve {
    source: [u32; 2],
    /// Each trial, with how hard it pulls the curve from the typical one.
    pulls: Vec<(Place, f64)>,
}

/// A choice, in the terms of the curve.
#[derive(Clone, Copy)]
struct Place {
    format: Format,
    /// The logarithm of how many times smaller each side is than the source's.
    shrink: [f64; 2],
}

impl Curve {
    fn through(trials: &[Trial], source: Size) -> Self {
        let trials: Vec<&Trial> = trials
            .iter()
            .filter(|trial| {
                trial.choice.format.family() != Family::Uncompressed && trial.basis != Basis::Original
            })
            .collect();
        let place = |Choice { format, size, .. }: Choice| Place {
            format,
            shrink: [shrink(source.width, size.width), shrink(source.height, size.height)],
        };
        let places: Vec<Place> = trials.iter().map(|trial| place(trial.choice)).collect();
        let equation = |row: usize| {
            let Place { format, shrink } = places[row];
            let covariance = |column: usize| {
                let other = places[column];
                format_covariance(format, other.format)
                    + side_covariance([format, other.format], shrink[0], other.shrink[0])
                    + side_covariance([format, other.format], shrink[1], other.shrink[1])
                    + noise_covariance(trials[row], trials[column], row == column)
            };
            let typical =
                typical_for_format(format) + typical_for_side(shrink[0]) + typical_for_side(shrink[1]);
            let surprise = libm::log(trials[row].encoder_error.max(0.0) + LEAST_ERROR) - typical;
            (0..trials.len()).map(covariance).chain([surprise]).collect()
        };
        let pulls = solve_equations((0..trials.len()).map(equation).collect());
        Self { source: [source.width, source.height], pulls: places.into_iter().zip(pulls).collect() }
    }

    fn error(&self, Choice { format, size, .. }: Choice) -> f64 {
        self.format_factor(format)
            * self.side_factor(format, 0, size.width)
            * self.side_factor(format, 1, size.height)
    }

    fn format_factor(&self, format: Format) -> f64 {
        if format.family() == Family::Uncompressed {
            return 0.0;
        }
        let bend: f64 =
            self.pulls.iter().map(|(place, pull)| pull * format_covariance(format, place.format)).sum();
        libm::exp(typical_for_format(format) + bend)
    }

    fn side_factor(&self, format: Format, axis: usize, side: u32) -> f64 {
        let shrink = shrink(self.source[axis], side);
        let bend: f64 = self
            .pulls
            .iter()
            .map(|(place, pull)| pull * side_covariance([format, place.format], shrink, place.shrink[axis]))
            .sum();
        libm::exp(typical_for_side(shrink) + bend)
    }
}

fn shrink(source_side: u32, side: u32) -> f64 {
    // Growing to whole blocks blurs as much as shrinking by that little.
    libm::log(f64::from(source_side) / f64::from(side)).abs()
}

/// The logarithm of how many times fewer bits a texel has than the 3.56 of ASTC 6x6.
fn thrift(format: Format) -> f64 {
    libm::log(format.block().area() as f64 / format.info().block_bytes as f64 * (16.0 / 36.0))
}

/// The typical curve is in the logarithm of error, fitted to the art of whole games.
fn typical_for_format(format: Format) -> f64 {
    let thrift = thrift(format);
    1.7 * thrift - 0.35 * thrift * thrift
}

fn typical_for_side(shrink: f64) -> f64 {
    if shrink > 0.0 { 0.4 * shrink - 0.1 } else { 0.0 }
}

/// Assets differ hugely in their level of error, somewhat in its slope, and a little at each format.
fn format_covariance(one: Format, other: Format) -> f64 {
    let product = thrift(one) * thrift(other);
    1000.0 + 0.2 * product + 0.03 * product * product + own_covariance([one, other], 0.004, 1.0)
}

fn side_covariance(formats: [Format; 2], one: f64, other: f64) -> f64 {
    if one > 0.0 && other > 0.0 { 0.02 + 0.15 * one * other + own_covariance(formats, 0.0, 0.1) } else { 0.0 }
}

/// How far a format may stray by itself. ASTC's differ only in their block size, and the others in all else.
fn own_covariance([one, other]: [Format; 2], for_astc: f64, for_others: f64) -> f64 {
    match one.family() {
        _ if one != other => 0.0,
        Family::Astc => for_astc,
        _ => for_others,
    }
}

/// Sampled trials share their places, and so most of their bias.
fn noise_covariance(one: &Trial, other: &Trial, is_same: bool) -> f64 {
    let own = if is_same { 0.002 + one.samples().map_or(0.0, |count| 0.3 / count as f64) } else { 0.0 };
    own + one
        .samples()
        .zip(other.samples())
        .map_or(0.0, |(count, other)| 0.02 + 0.6 / count.max(other) as f64)
}

/// Gauss-Jordan elimination on rows that end in their right-hand side. Covariances need no pivoting.
fn solve_equations(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let unit_row: Vec<f64> = rows[pivot].iter().map(|value| value / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit_row).for_each(|(value, unit)| *value -= factor * unit);
        }
        rows[pivot] = unit_row;
    }
    rows.iter().map(|row| row[rows.len()]).collect()
}
