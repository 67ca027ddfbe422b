//! Units and pages that are only numbers.

use std::collections::BTreeSet;

use super::super::*;

pub const OPTIONS: SearchOptions =
    SearchOptions { probe_round_count: 1, initial_estimate_penalty: 0.2, exploration_threshold: 0.01 };

/// One candidate of a [`FakeUnit`].
#[derive(Debug, Clone, Copy)]
pub struct FakeEncoding {
    pub format: FormatKey,
    pub is_full_size: bool,
    pub bytes: u64,
    pub true_error: f64,
    pub estimated_error: f64,
    /// Added to the error that is minimised.
    pub correction: f64,
}

#[derive(Debug, Clone, Default)]
pub struct FakeUnit {
    pub encodings: Vec<FakeEncoding>,
    pub sheet: Option<Sheet>,
    pub max_error: Option<f64>,
    pub selected_index: Option<usize>,
    pub measured_indices: BTreeSet<usize>,
    pub page_formats: Option<BTreeSet<FormatKey>>,
}

impl FakeUnit {
    /// Each entry of `encodings` is `(bytes, true_error, estimated_error)`. All have one format, and none is full size.
    pub fn from_table(encodings: &[(u64, f64, f64)]) -> Self {
        let create_encoding = |&(bytes, true_error, estimated_error)| FakeEncoding {
            format: FormatKey(0),
            is_full_size: false,
            bytes,
            true_error,
            estimated_error,
            correction: 0.0,
        };
        Self { encodings: encodings.iter().map(create_encoding).collect(), ..Self::default() }
    }

    /// An image in three formats at eight scales, of which format 0 is lossless at full size.
    /// Each estimate is wrong by a factor of up to `max_estimate_factor`.
    pub fn create_random(random: &mut fastrand::Rng, max_estimate_factor: f64) -> Self {
        let area = random.u64(200..2000);
        let detail = area as f64 * (1.0 + 30.0 * random.f64());
        let mut encodings = Vec::new();
        for (format, bytes_per_texel, encoder_error) in [(0, 4.0, 0.0), (1, 1.0, 0.05), (2, 0.5, 0.3)] {
            for step in 0..8 {
                let area_fraction = 0.7_f64.powi(step);
                let true_error = detail * (encoder_error + 0.5 * f64::from(step));
                encodings.push(FakeEncoding {
                    format: FormatKey(format),
                    is_full_size: step == 0,
                    bytes: (area as f64 * area_fraction * bytes_per_texel) as u64,
                    true_error,
                    estimated_error: true_error * max_estimate_factor.powf(2.0 * random.f64() - 1.0),
                    correction: 0.0,
                });
            }
        }
        Self { encodings, ..Self::default() }
    }

    pub fn with_sheet(self, is_single_format: bool) -> Self {
        Self { sheet: Some(Sheet { name: "sheet".into(), level_count: 1, is_single_format }), ..self }
    }

    pub fn get_selected_encoding(&self) -> FakeEncoding {
        self.encodings[self.selected_index.expect("the unit has a selection")]
    }

    fn create_candidate(&self, index: usize) -> Candidate<usize> {
        let encoding = self.encodings[index];
        let is_measured = self.measured_indices.contains(&index);
        let error = if is_measured { encoding.true_error } else { encoding.estimated_error };
        Candidate {
            id: index,
            bytes: encoding.bytes,
            weighted_error: error + encoding.correction,
            uncorrected_error: error,
            is_measured,
            page_format: self.sheet.as_ref().map(|_| encoding.format),
        }
    }

    fn list_unrestricted_candidates(&self) -> impl Iterator<Item = Candidate<usize>> {
        let candidates = (0..self.encodings.len()).map(|index| self.create_candidate(index));
        candidates
            .filter(|candidate| self.max_error.is_none_or(|max_error| candidate.weighted_error <= max_error))
    }

    fn is_allowed(&self, index: usize) -> bool {
        self.page_formats.as_ref().is_none_or(|formats| formats.contains(&self.encodings[index].format))
    }
}

impl AllocationUnit for FakeUnit {
    type Id = usize;
    type Error = ();

    fn list_candidates(&self) -> Vec<Candidate<usize>> {
        self.list_unrestricted_candidates().filter(|candidate| self.is_allowed(candidate.id)).collect()
    }

    fn select_candidate(&mut self, index: usize) -> Result<(), ()> {
        self.measured_indices.insert(index);
        self.selected_index = Some(index);
        Ok(())
    }

    fn get_selection(&self) -> Option<Candidate<usize>> {
        self.selected_index.map(|index| self.create_candidate(index))
    }

    fn find_min_candidate(&mut self) -> Result<(), ()> {
        if self.max_error.is_some() {
            self.measured_indices.extend(0..self.encodings.len());
        }
        if self.list_candidates().is_empty() { Err(()) } else { Ok(()) }
    }

    fn list_full_size_candidates(&self) -> Vec<(FormatKey, Candidate<usize>)> {
        let full_size =
            self.list_unrestricted_candidates().filter(|candidate| self.encodings[candidate.id].is_full_size);
        full_size.map(|candidate| (self.encodings[candidate.id].format, candidate)).collect()
    }

    fn get_sheet(&self) -> Option<Sheet> {
        self.sheet.clone()
    }

    fn list_page_options(&self) -> Vec<PageOption> {
        let formats: BTreeSet<FormatKey> =
            self.list_unrestricted_candidates().filter_map(|candidate| candidate.page_format).collect();
        let create_option = |page_format| {
            let candidates = self
                .list_unrestricted_candidates()
                .filter(|candidate| candidate.page_format == Some(page_format));
            PageOption {
                page_format,
                points: candidates.map(|candidate| candidate.to_rate_point()).collect(),
            }
        };
        formats.into_iter().map(create_option).collect()
    }

    fn restrict_page_formats(&mut self, page_formats: &BTreeSet<FormatKey>) {
        self.page_formats = Some(page_formats.clone());
    }
}

/// One page for each format, with 8% unused, whose size is a multiple of `granularity_bytes`.
pub struct FakePages {
    pub granularity_bytes: u64,
}

impl OverheadModel<FakeUnit> for FakePages {
    fn compute_overhead(&self, _: &[FakeUnit], selection: &[Candidate<usize>], _: LayoutPolicy) -> u64 {
        let formats: BTreeSet<FormatKey> =
            selection.iter().filter_map(|candidate| candidate.page_format).collect();
        let compute_page_overhead = |format| {
            let on_page = selection.iter().filter(|candidate| candidate.page_format == Some(format));
            let used_bytes: u64 = on_page.map(|candidate| candidate.bytes).sum();
            (used_bytes * 108 / 100).next_multiple_of(self.granularity_bytes) - used_bytes
        };
        formats.into_iter().map(compute_page_overhead).sum()
    }
}

pub const PAGES: FakePages = FakePages { granularity_bytes: 64 };

/// The true totals of a selection.
#[derive(Debug, Clone, Copy)]
pub struct Totals {
    pub bytes: u64,
    pub error: f64,
    pub layout_policy: LayoutPolicy,
}

pub fn run_optimiser(
    units: &mut [FakeUnit],
    budget_bytes: Option<u64>,
    lock_matches: Option<&[LockMatch]>,
) -> Result<Totals, OptimiseError<()>> {
    let mut problem =
        Problem { units, budget_bytes, overhead: &PAGES, options: OPTIONS, on_phase: &|_, _| {} };
    let layout_policy = optimise_units(&mut problem, lock_matches)?;
    let selection = problem.get_selections();
    let unit_bytes: u64 = selection.iter().map(|candidate| candidate.bytes).sum();
    Ok(Totals {
        bytes: unit_bytes + PAGES.compute_overhead(units, &selection, layout_policy),
        error: units.iter().map(|unit| unit.get_selected_encoding().true_error).sum(),
        layout_policy,
    })
}
