//! What the optimiser needs to know about an asset, and about the atlas pages that assets share.

use std::collections::BTreeSet;

use texfit_runtime::fit::Candidate as RatePoint;

/// Identifies a format. Equal keys mean the same format in every unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FormatKey(pub u16);

/// One encoding of a unit, with its cost.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate<Id> {
    pub id: Id,
    /// Exact, even if the candidate has not been encoded.
    pub bytes: u64,
    /// What the optimiser minimises: the error with the unit's weight and any perceptual corrections.
    pub weighted_error: f64,
    /// The error with the unit's weight alone.
    pub uncorrected_error: f64,
    /// Whether the errors are measurements and not estimates.
    pub is_measured: bool,
    /// The format of its page, if it shares a page. A scale that applies to a whole page is part of the key.
    pub page_format: Option<FormatKey>,
}

impl<Id> Candidate<Id> {
    /// The same candidate with its id converted by `convert`.
    pub fn map_id<Other>(self, convert: impl FnOnce(Id) -> Other) -> Candidate<Other> {
        Candidate {
            id: convert(self.id),
            bytes: self.bytes,
            weighted_error: self.weighted_error,
            uncorrected_error: self.uncorrected_error,
            is_measured: self.is_measured,
            page_format: self.page_format,
        }
    }

    /// The form that the solver takes.
    pub fn to_rate_point(&self) -> RatePoint {
        RatePoint { bytes: self.bytes, error: self.weighted_error }
    }
}

/// A set of units that share a page whenever they have the same page format.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sheet {
    pub name: String,
    /// Units with different counts never share a page.
    pub level_count: u32,
    /// Whether it must use as few formats as its units allow, whatever that costs.
    pub is_single_format: bool,
}

/// The rate-distortion curve of a unit in one page format.
#[derive(Debug, Clone)]
pub struct PageOption {
    pub page_format: FormatKey,
    /// Never empty.
    pub points: Vec<RatePoint>,
}

/// One asset, or several assets that must have one encoding.
pub trait AllocationUnit: Send + Sync {
    /// Identifies a candidate within the unit.
    type Id: Copy + PartialEq + Send + Sync;
    type Error: Send;

    /// The candidates that meet its minimum quality, by measurement or else by estimate.
    fn list_candidates(&self) -> Vec<Candidate<Self::Id>>;

    /// Encodes and measures the candidate `id`, which replaces the previous selection as the unit's output.
    fn select_candidate(&mut self, id: Self::Id) -> Result<(), Self::Error>;

    /// The candidate that was last selected.
    fn get_selection(&self) -> Option<Candidate<Self::Id>>;

    /// Measures a candidate that is unlikely to be kept. The selection may stay as it is.
    fn measure_candidate(&mut self, id: Self::Id) -> Result<(), Self::Error> {
        self.select_candidate(id)
    }

    /// Refines the estimates of the candidates that are best at `lambda`, the error that one byte is worth.
    fn refine_estimates(&mut self, _lambda: f64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Refines the estimates of the formats that have not been tried, for a unit that matters to the total error.
    fn widen_estimates(&mut self, _lambda: f64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Discards the measurements that depend on the budget.
    fn reset_estimates(&mut self) {}

    /// Measures candidates to find the smallest that meets its minimum quality, and lists none smaller afterwards.
    /// The result must not depend on earlier calls, so that the minimum budget that is reported is feasible.
    fn find_min_candidate(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Its unscaled candidate in each format that meets its minimum quality, whatever the page format restriction.
    fn list_full_size_candidates(&self) -> Vec<(FormatKey, Candidate<Self::Id>)> {
        Vec::new()
    }

    /// The sheet whose pages it shares, if any.
    fn get_sheet(&self) -> Option<Sheet> {
        None
    }

    /// For a unit on a sheet: its options, whatever the page format restriction.
    fn list_page_options(&self) -> Vec<PageOption> {
        Vec::new()
    }

    /// For a unit on a sheet: limits its candidates to `page_formats`, in place of any earlier limit.
    fn restrict_page_formats(&mut self, _page_formats: &BTreeSet<FormatKey>) {}
}

/// How pages are laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LayoutPolicy {
    /// Without regard to a lockfile.
    Fresh,
    /// Sprites keep their locked positions. Pages grow, or keep their gaps.
    KeepPositions,
    /// A page whose content changed is packed again, if that makes it smaller.
    RepackChanged,
}

/// The bytes of atlas pages that belong to no unit.
pub trait OverheadModel<U: AllocationUnit> {
    /// The overhead if each of `units` has its entry of `selection`.
    fn compute_overhead(&self, units: &[U], selection: &[Candidate<U::Id>], policy: LayoutPolicy) -> u64;
}

/// The model for units that share no pages.
impl<U: AllocationUnit> OverheadModel<U> for () {
    fn compute_overhead(&self, _: &[U], _: &[Candidate<U::Id>], _: LayoutPolicy) -> u64 {
        0
    }
}
