//! The choice of a format and a size: for an asset that fills a texture of its own, or for sprites that share a page.

use std::{collections::BTreeSet, sync::OnceLock};

use texfit_codec::Effort;
use texfit_runtime::{Family, Format, Texture, fit::Candidate as RatePoint, manifest::StoredFormat};

use super::{
    Choice, EncodedCell, Offer, Outlook, Plan, Storing, Subject,
    estimate::{Estimate, Evidence},
    subject::{Mips, Trials},
    trial::Trial,
};
use crate::{
    optimiser::{Candidate, FormatKey, PageOption},
    raster::Distortion,
};

/// A choice, with the blocks of its top level.
type Encoded = (Choice, Vec<u8>);

/// How many choices are tried each time that a source is read for probing.
const MOST_PROBES: u32 = 3;

/// A measurement that differs from its estimate by more than this factor is an outlier.
const OUTLIER_FACTOR: f64 = 2.0;
/// An image of at most this many pixels is quick to encode in every format.
const MAX_EXHAUSTIVE_AREA: usize = 128 * 128;

/// A choice is worth a probe if its cost is within this factor of the least. Trying ASTC takes far longer.
fn contender_margin(format: Format) -> f64 {
    if format.family() == Family::Astc { 1.02 } else { 1.2 }
}

/// One asset, with what has been learnt of its choices. It does not hold the pixels.
#[derive(Debug)]
pub struct WholeTexture {
    plan: Plan,
    /// Those of the plan's formats and scales that are in play.
    formats: Vec<Storing>,
    effort: Effort,
    evidence: Evidence,
    /// How many trials the survey made.
    surveyed: usize,
    /// Made from the evidence when they are first needed.
    estimates: OnceLock<Vec<Estimate>>,
    /// The smallest choice that meets the floor, once it has been searched for.
    smallest: Option<Choice>,
    /// Whether a measurement has been far from its estimate.
    has_outlier: bool,
}

/// An encoded asset.
#[derive(Debug)]
pub struct Realised {
    /// The result.
    pub texture: Texture<'static>,
    /// What leaving out its top levels would add to its error.
    pub losses: Vec<f64>,
}

/// No choice meets an asset's floor.
#[derive(Debug, thiserror::Error)]
#[error(
    "`min-psnr = {floor:.1}` cannot be met: at best it is {best:.1} dB, as {} at {}; \
     lower the floor, or lift `format`, `scale` or `max-size`; `format = \"rgba8\"` loses nothing", choice.format, choice.size
)]
pub struct Unreachable {
    floor: f64,
    best: f64,
    choice: Choice,
}

impl WholeTexture {
    /// Takes a first look at `source`: enough to estimate every choice roughly.
    pub fn survey<E>(plan: Plan, source: &Subject<E>, effort: Effort) -> Result<Self, E> {
        let mut bench = Trials::new(source, &plan, effort);
        // One ASTC block size foretells the others well enough.
        let astc = plan.formats.iter().filter(|format| format.family() == Family::Astc);
        let middling =
            astc.min_by_key(|format| format.block().area().abs_diff(Format::Astc8x8.block().area()));
        let is_telling = |format: &&Format| match format.family() {
            Family::Uncompressed => false,
            Family::Astc => Some(*format) == middling,
            _ => true,
        };
        let choices: Vec<_> =
            plan.formats.iter().filter(is_telling).map(|&format| plan.largest(format)).collect();
        let is_scaled =
            plan.scalable || plan.formats.iter().any(|&format| plan.largest(format).size != plan.source);
        let (evidence, original) = bench.survey(&choices, is_scaled)?;
        let original =
            original.filter(|choice| plan.is_largest(*choice) && plan.formats.contains(&choice.format));
        let (formats, estimates) = (plan.storings(), OnceLock::new());
        let mut asset = Self {
            plan,
            formats,
            effort,
            evidence,
            surveyed: 0,
            estimates,
            smallest: None,
            has_outlier: false,
        };
        if let Some(choice) = original {
            asset.try_whole(&mut bench, choice)?;
        }
        asset.surveyed = asset.evidence.trials.len();
        Ok(asset)
    }

    fn estimates(&self) -> &[Estimate] {
        self.estimates.get_or_init(|| self.evidence.estimates(&self.plan, &self.formats))
    }

    /// The choices that are open to it.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// As [`AllocationUnit::list_candidates`](crate::optimiser::AllocationUnit::list_candidates).
    pub fn list_candidates(&self) -> Vec<Candidate<Choice>> {
        let min_bytes = self.smallest.map_or(0, |choice| self.plan.bytes(choice));
        let is_allowed = |estimate: &&Estimate| {
            self.smallest == Some(estimate.choice)
                || (self.meets_goal(estimate) && estimate.bytes >= min_bytes)
        };
        self.estimates().iter().filter(is_allowed).map(|estimate| self.create_candidate(estimate)).collect()
    }

    /// The largest candidate in each format, if it meets the floor.
    pub fn list_full_size_candidates(&self) -> Vec<(FormatKey, Candidate<Choice>)> {
        let choices = self.plan.formats.iter().map(|&format| self.plan.largest(format));
        let mut estimates = self.evidence.estimate_choices(&self.plan, choices);
        estimates.retain(|estimate| self.meets_goal(estimate));
        let get_key = |estimate: &Estimate| Storing::free(estimate.choice.format).to_format_key();
        estimates.iter().map(|estimate| (get_key(estimate), self.create_candidate(estimate))).collect()
    }

    /// `None` if `choice` has no measurement.
    pub fn get_measured_candidate(&self, choice: Choice) -> Option<Candidate<Choice>> {
        let error = self.evidence.measured(choice)?;
        Some(self.create_candidate(&Estimate {
            choice,
            bytes: self.plan.bytes(choice),
            error,
            measured: true,
        }))
    }

    fn meets_goal(&self, estimate: &Estimate) -> bool {
        estimate.error <= self.plan.error_goal
    }

    fn create_candidate(&self, estimate: &Estimate) -> Candidate<Choice> {
        let shares_page = self.plan.cells.as_ref().is_some_and(|cells| !cells.is_lone());
        Candidate {
            id: estimate.choice,
            bytes: estimate.bytes,
            weighted_error: self.plan.weighted_error(estimate.choice, estimate.error),
            uncorrected_error: self.plan.weight * estimate.error,
            is_measured: estimate.measured,
            page_format: shares_page.then(|| estimate.choice.storing().to_format_key()),
        }
    }

    /// Discards all trials but the survey's.
    pub fn reset_estimates(&mut self) {
        self.evidence.trials.truncate(self.surveyed);
        self.estimates.take();
    }

    /// Tries the choices that are likeliest to win if each byte costs `price`.
    pub fn probe<E>(&mut self, source: &Subject<E>, price: f64) -> Result<(), E> {
        let mut bench = self.bench(source);
        for _ in 0..MOST_PROBES {
            let Some(choice) = self.next_probe(price) else { break };
            self.learn(bench.try_sample(choice, Effort::Draft)?);
            // A second sample of ASTC gains too little for its time.
            if choice.format.family() == Family::Astc {
                break;
            }
        }
        Ok(())
    }

    /// Samples the smallest ASTC block, whose error the survey predicts least well. A small image that does not follow
    /// the error model also has its best candidate at `lambda` measured in every format.
    pub fn widen_estimates<E>(&mut self, source: &Subject<E>, lambda: f64) -> Result<(), E> {
        let mut bench = self.bench(source);
        let astc_formats = self.plan.formats.iter().filter(|format| format.family() == Family::Astc);
        if let Some(&format) = astc_formats.min_by_key(|format| format.block().area())
            && self.evidence.trials.iter().all(|trial| trial.choice.format != format)
        {
            self.learn(bench.try_sample(self.plan.largest(format), Effort::Draft)?);
        }
        if !self.has_outlier || self.plan.source.area() > MAX_EXHAUSTIVE_AREA {
            return Ok(());
        }
        for storing in self.formats.clone() {
            let get_cost = |estimate: &Estimate| self.create_candidate(estimate).to_rate_point().cost(lambda);
            let estimates = self.evidence.estimates(&self.plan, &[storing]).into_iter();
            let best = estimates.min_by(|a, b| get_cost(a).total_cmp(&get_cost(b)));
            if let Some(best) = best.filter(|best| !best.measured) {
                self.try_whole(&mut bench, best.choice)?;
            }
        }
        Ok(())
    }

    /// Whether its floor rules out the choice that would win at `price`, going by estimates that may be wrong.
    pub fn is_held_by_floor(&self, price: f64) -> bool {
        let cost = |estimate: &&Estimate| {
            self.plan.weighted_error(estimate.choice, estimate.error) + price * estimate.bytes as f64
        };
        let winner = self.estimates().iter().min_by(|one, other| cost(one).total_cmp(&cost(other)));
        self.smallest.is_none() && winner.is_some_and(|winner| winner.error > self.plan.error_goal)
    }

    /// Whether [`probe`](Self::probe) has anything to try.
    pub fn wants_probe(&self, price: f64) -> bool {
        let is_affordable =
            |choice: Choice| self.effort > Effort::Draft || choice.format.family() != Family::Astc;
        self.next_probe(price).is_some_and(is_affordable)
    }

    /// The untried choice with the least cost, if that is near enough to the least of all.
    fn next_probe(&self, price: f64) -> Option<Choice> {
        let costs: Vec<(Choice, f64)> = self
            .list_candidates()
            .into_iter()
            .map(|candidate| (candidate.id, candidate.to_rate_point().cost(price)))
            .collect();
        let least = costs.iter().map(|(_, cost)| *cost).min_by(f64::total_cmp)?;
        let is_contender = |(choice, cost): &(Choice, f64)| {
            *cost <= least * contender_margin(choice.format)
                && !self.evidence.has_tried(*choice)
                && !self.is_lossless(*choice)
        };
        costs
            .into_iter()
            .filter(is_contender)
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .map(|(choice, _)| choice)
    }

    fn is_lossless(&self, choice: Choice) -> bool {
        choice.format.family() == Family::Uncompressed && choice.size == self.plan.source
    }

    /// Its rate-distortion curve in each page format in which it can meet its floor.
    pub fn list_page_options(&self) -> Vec<PageOption> {
        let create_option = |storing: Storing| {
            let estimates = self.evidence.estimates(&self.plan, &[storing]);
            let allowed = estimates.iter().filter(|estimate| self.meets_goal(estimate));
            let points: Vec<_> =
                allowed.map(|estimate| self.create_candidate(estimate).to_rate_point()).collect();
            (!points.is_empty()).then(|| PageOption { page_format: storing.to_format_key(), points })
        };
        self.plan.storings().into_iter().filter_map(create_option).collect()
    }

    /// Leaves out its other formats. Its first one stays for a floor that none of `page_formats` really meets.
    pub fn restrict_page_formats(&mut self, page_formats: &BTreeSet<FormatKey>) {
        let all = self.plan.storings();
        let is_listed = |storing: &Storing| page_formats.contains(&storing.to_format_key());
        let needs_first = self.has_floor() || !all.iter().any(is_listed);
        let is_kept = |storing: &Storing| is_listed(storing) || needs_first && *storing == all[0];
        let formats: Vec<Storing> = all.iter().copied().filter(is_kept).collect();
        if formats != self.formats {
            self.formats = formats;
            self.smallest = None;
            self.estimates.take();
        }
    }

    /// Encodes the top level of `choice`, and measures it.
    pub fn encode<E>(&mut self, source: &Subject<E>, choice: Choice) -> Result<Vec<u8>, E> {
        self.try_whole(&mut self.bench(source), choice)
    }

    /// For frames on a shared page: the levels and the error of each, from what [`Self::encode`] gave.
    pub fn finish_cells<E>(
        &self,
        source: &Subject<E>,
        choice: Choice,
        top_levels: &[u8],
    ) -> Result<Vec<EncodedCell>, E> {
        self.bench(source).cells(choice, top_levels)
    }

    /// What `choice` loses. It must have been encoded.
    pub fn distortion(&self, choice: Choice) -> Distortion {
        self.plan.distortion(self.evidence.measured(choice).expect("it has been encoded"))
    }

    /// Whether `choice`, which has been encoded, reaches its goal or comes as near as any can.
    pub fn is_good_enough(&self, choice: Choice) -> bool {
        let is_best = choice == self.plan.largest(self.plan.formats[0]);
        self.distortion(choice).error <= if is_best { self.plan.error_limit } else { self.plan.error_goal }
    }

    /// Goes by the survey and by `held` alone, which a build that follows a lock knows too.
    pub fn outlook(&self, held: Choice) -> Outlook {
        let is_known = |(number, trial): &(usize, &Trial)| {
            *number < self.surveyed || trial.choice == held && trial.samples().is_none()
        };
        let trials =
            self.evidence.trials.iter().enumerate().filter(is_known).map(|(_, trial)| *trial).collect();
        let evidence = Evidence { scaling: self.evidence.scaling.clone(), trials };
        let offer = |choice: Choice, error: f64| Offer {
            format: StoredFormat::Gpu(choice.format),
            size: self.plan.first_picture(choice),
            candidate: RatePoint {
                bytes: self.plan.bytes(choice),
                error: self.plan.weighted_error(choice, error),
            },
            distortion: self.plan.distortion(error),
            is_full_size: self.plan.is_largest(choice),
            is_allowed: error <= self.plan.error_limit,
        };
        let estimates = evidence.estimates(&self.plan, &self.plan.storings());
        let offers = estimates.iter().map(|estimate| offer(estimate.choice, estimate.error)).collect();
        Outlook { held: offer(held, self.distortion(held).error), offers }
    }

    /// Whether it has a floor, and so a smallest choice that must be searched for.
    pub fn has_floor(&self) -> bool {
        self.plan.error_goal.is_finite()
    }

    /// Searches for the smallest choice that meets the floor, using only what the survey found, and encodes its top level.
    pub fn find_smallest<E>(&mut self, source: &Subject<E>) -> Result<Result<Encoded, Unreachable>, E> {
        self.reset_estimates();
        let mut bench = self.bench(source);
        let found = match self.plan.error_goal == 0.0 {
            true => self.search_exact(&mut bench)?,
            false => self.search_within_goal(&mut bench)?,
        };
        let best = self.plan.largest(self.plan.formats[0]);
        let (choice, top_level) = match found {
            Some(found) => found,
            None => (best, self.try_whole(&mut bench, best)?),
        };
        let error = self.distortion(choice).error;
        if error > self.plan.error_limit {
            let psnr = |error| self.plan.distortion(error).psnr().unwrap_or(f64::INFINITY);
            return Ok(Err(Unreachable { floor: psnr(self.plan.error_limit), best: psnr(error), choice }));
        }
        self.smallest = Some(choice);
        Ok(Ok((choice, top_level)))
    }

    /// Walks up from a choice that probably fails to the first that passes. Estimates can be far too high, so it
    /// then encodes the next smaller formats until one really fails, and walks up again after each that does not.
    fn search_within_goal<E>(&mut self, bench: &mut Trials<E>) -> Result<Option<Encoded>, E> {
        // How far above the goal an estimate may be and still be tried. Scaled choices lie so close together
        // that much hope would cost dozens of encodings, so there it starts low and falls with each failure.
        let (hope_to_sample, mut hope_to_encode, hope_kept) =
            if self.plan.scalable { (1.0, 1.05, 0.95) } else { (4.0, 1.4, 1.0) };
        let mut best: Option<Encoded> = None;
        loop {
            let best_bytes = best.as_ref().map_or(u64::MAX, |(choice, _)| self.plan.bytes(*choice));
            let smaller = || self.estimates().iter().filter(|estimate| estimate.bytes < best_bytes);
            let hopeful = smaller().find(|estimate| {
                let hope = match self.evidence.has_tried(estimate.choice) {
                    _ if estimate.measured => 1.0,
                    true => hope_to_encode,
                    false => hope_to_sample,
                };
                estimate.error <= self.plan.error_goal * hope
            });
            let choice = match (hopeful, smaller().rfind(|estimate| self.plan.is_largest(estimate.choice))) {
                (Some(&Estimate { choice, .. }), _) if !self.evidence.has_tried(choice) => {
                    self.learn(bench.try_sample(choice, self.effort)?);
                    continue;
                }
                (Some(estimate), _) | (None, Some(estimate @ Estimate { measured: false, .. })) => {
                    estimate.choice
                }
                _ => return Ok(best),
            };
            let top_level = self.try_whole(bench, choice)?;
            match self.distortion(choice).error <= self.plan.error_goal {
                true => best = Some((choice, top_level)),
                false => hope_to_encode *= hope_kept,
            }
        }
    }

    /// No curve foretells exactness, so each format is tried on a few blocks, and on the rest if those hold.
    fn search_exact<E>(&mut self, bench: &mut Trials<E>) -> Result<Option<Encoded>, E> {
        let choices: Vec<Choice> = self.estimates().iter().map(|estimate| estimate.choice).collect();
        for choice in choices {
            if self
                .evidence
                .measured(choice)
                .map_or_else(|| bench.may_be_exact(choice), |error| Ok(error == 0.0))?
            {
                let top_level = self.try_whole(bench, choice)?;
                if self.distortion(choice).error == 0.0 {
                    return Ok(Some((choice, top_level)));
                }
            }
        }
        Ok(None)
    }

    fn bench<'s, E>(&self, source: &'s Subject<E>) -> Trials<'s, E> {
        Trials::new(source, &self.plan, self.effort)
    }

    fn learn(&mut self, trial: Trial) {
        self.evidence.trials.push(trial);
        self.estimates.take();
    }

    fn try_whole<E>(&mut self, bench: &mut Trials<E>, choice: Choice) -> Result<Vec<u8>, E> {
        let (trial, top_level) = bench.try_whole(choice)?;
        if self.evidence.measured(choice).is_none() {
            let estimated_error = self.evidence.estimate_choices(&self.plan, [choice].into_iter())[0].error;
            let error = trial.scaling_error + trial.encoder_error;
            self.has_outlier |= error.max(estimated_error) > OUTLIER_FACTOR * error.min(estimated_error);
            self.learn(trial);
        }
        Ok(top_level)
    }

    /// For a texture of its own: adds the mips to what [`Self::encode`] gave.
    pub fn finish<E>(&self, source: &Subject<E>, choice: Choice, top_level: Vec<u8>) -> Result<Realised, E> {
        let Mips { levels, losses } =
            if self.plan.mips { self.bench(source).mips(choice, &top_level)? } else { Mips::default() };
        let levels =
            std::iter::once(top_level).chain(levels.into_iter().map(|level| level.into_vec())).collect();
        Ok(Realised {
            texture: self.plan.coder(choice.format, self.effort).texture(choice.size, levels),
            losses,
        })
    }
}
