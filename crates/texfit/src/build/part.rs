//! The kinds of unit that share one budget.

use std::collections::BTreeSet;

use super::{
    Demand,
    asset::{Asset, Fault},
    lock::LockedTarget,
    pictured::Pictured,
    reel::Reel,
    squadron::Squadron,
    unity::Imported,
};
use crate::{
    optimiser::{AllocationUnit, Candidate, FormatKey, LockMatch, PageOption, Sheet},
    roles::Choice,
};

pub enum Part<'p, 'a> {
    Texture(&'p mut Asset<'a>),
    Sprites(&'p mut Reel<'a>),
    Team(&'p mut Squadron<'a>),
    Imported(&'p mut Imported<'a>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PartChoice {
    Texture(Choice),
    Team(usize),
}

/// Evaluates `$body` with `$unit` bound to the unit, and `$wrap` to its variant of [`PartChoice`].
macro_rules! with_unit {
    ($part:expr, $unit:ident, $wrap:pat => $body:expr) => {
        match $part {
            Part::Texture($unit) => {
                let $wrap = PartChoice::Texture;
                $body
            }
            Part::Sprites($unit) => {
                let $wrap = PartChoice::Texture;
                $body
            }
            Part::Imported($unit) => {
                let $wrap = PartChoice::Texture;
                $body
            }
            Part::Team($unit) => {
                let $wrap = PartChoice::Team;
                $body
            }
        }
    };
}

impl Part<'_, '_> {
    /// How long a pass over it takes, against other units.
    pub fn work(&self) -> u64 {
        with_unit!(self, unit, _ => unit.work())
    }

    /// Realises the choice that `locked` has for it.
    pub fn adopt(&mut self, locked: &LockedTarget) -> Result<LockMatch, Fault> {
        with_unit!(self, unit, _ => unit.adopt(locked))
    }

    /// Why it takes no fewer than `bytes`.
    pub fn demand(&self, bytes: u64) -> Demand {
        with_unit!(self, unit, _ => unit.demand(bytes))
    }
}

impl AllocationUnit for Part<'_, '_> {
    type Id = PartChoice;
    type Error = Fault;

    fn list_candidates(&self) -> Vec<Candidate<PartChoice>> {
        with_unit!(self, unit, wrap => {
            unit.list_candidates().into_iter().map(|candidate| candidate.map_id(wrap)).collect()
        })
    }

    fn list_full_size_candidates(&self) -> Vec<(FormatKey, Candidate<PartChoice>)> {
        with_unit!(self, unit, wrap => {
            let candidates = unit.list_full_size_candidates().into_iter();
            candidates.map(|(format, candidate)| (format, candidate.map_id(wrap))).collect()
        })
    }

    fn select_candidate(&mut self, id: PartChoice) -> Result<(), Fault> {
        match (self, id) {
            (Self::Texture(unit), PartChoice::Texture(choice)) => unit.select_candidate(choice),
            (Self::Sprites(unit), PartChoice::Texture(choice)) => unit.select_candidate(choice),
            (Self::Imported(unit), PartChoice::Texture(choice)) => unit.select_candidate(choice),
            (Self::Team(unit), PartChoice::Team(choice)) => unit.select_candidate(choice),
            _ => unreachable!("a unit is given only its own candidates"),
        }
    }

    fn measure_candidate(&mut self, id: PartChoice) -> Result<(), Fault> {
        match (self, id) {
            (Self::Texture(unit), PartChoice::Texture(choice)) => unit.measure_candidate(choice),
            (Self::Sprites(unit), PartChoice::Texture(choice)) => unit.measure_candidate(choice),
            (Self::Imported(unit), PartChoice::Texture(choice)) => unit.measure_candidate(choice),
            (part, id) => part.select_candidate(id),
        }
    }

    fn get_selection(&self) -> Option<Candidate<PartChoice>> {
        with_unit!(self, unit, wrap => unit.get_selection().map(|candidate| candidate.map_id(wrap)))
    }

    fn refine_estimates(&mut self, lambda: f64) -> Result<(), Fault> {
        with_unit!(self, unit, _ => unit.refine_estimates(lambda))
    }

    fn widen_estimates(&mut self, lambda: f64) -> Result<(), Fault> {
        with_unit!(self, unit, _ => unit.widen_estimates(lambda))
    }

    fn reset_estimates(&mut self) {
        with_unit!(self, unit, _ => unit.reset_estimates())
    }

    fn find_min_candidate(&mut self) -> Result<(), Fault> {
        with_unit!(self, unit, _ => unit.find_min_candidate())
    }

    fn get_sheet(&self) -> Option<Sheet> {
        let Self::Sprites(reel) = self else { return None };
        reel.get_sheet()
    }

    fn list_page_options(&self) -> Vec<PageOption> {
        let Self::Sprites(reel) = self else { return Vec::new() };
        reel.role.list_page_options()
    }

    fn restrict_page_formats(&mut self, page_formats: &BTreeSet<FormatKey>) {
        if let Self::Sprites(reel) = self {
            reel.role.restrict_page_formats(page_formats);
        }
    }
}
