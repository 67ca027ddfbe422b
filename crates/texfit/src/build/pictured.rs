//! The passes of the fit over a unit that is one picture, wherever its pixels come from and its blocks go.

use texfit_runtime::manifest::StoredFormat;

use super::{Demand, asset::Fault, lock::LockedAsset};
use crate::{
    AssetKey,
    optimiser::{AllocationUnit, Candidate, FormatKey, LockMatch},
    roles::{Choice, Subject, WholeTexture},
    source::Problem,
};

/// A texture of its own, or a reel's frames one below another.
pub trait Pictured: Send + Sync {
    /// The key that its faults name.
    fn key(&self) -> &AssetKey;
    fn role(&self) -> &WholeTexture;
    fn role_mut(&mut self) -> &mut WholeTexture;
    /// Its pixels, which are not held between passes. They borrow nothing that a pass changes.
    fn subject<'s>(&self) -> Subject<'s, Fault>
    where
        Self: 's;
    /// Finishes `choice` from its encoded top level, and holds it.
    fn keep(&mut self, subject: &Subject<Fault>, choice: Choice, top_level: Vec<u8>) -> Result<(), Fault>;
    /// The choice that it last kept.
    fn kept(&self) -> Option<Choice>;
    /// Reports one pass over it.
    fn advance(&self);

    /// Why it takes no fewer than `bytes`.
    fn demand(&self, bytes: u64) -> Demand {
        Demand { key: self.key().clone(), bytes, reason: self.role().plan().restraint().reason() }
    }

    /// Its line in the lock, if it is one picture and holds `choice`.
    fn locked(&self, choice: Choice, rules: &str) -> LockedAsset {
        let (format, distortion) = (StoredFormat::Gpu(choice.format), self.role().distortion(choice));
        LockedAsset {
            scale: self.role().plan().scale_of(choice),
            ..LockedAsset::new(format, choice.size, distortion, rules)
        }
    }

    /// Realises the choice on such a line, if there is one.
    fn adopt_whole(&mut self, locked: Option<&LockedAsset>) -> Result<LockMatch, Fault>
    where
        Self: Sized,
    {
        let Some(locked) = locked else { return Ok(LockMatch::None) };
        let choice = self.adopt_choice(locked)?;
        Ok(LockMatch::new(choice.is_some(), choice.is_some_and(|choice| choice.size == locked.size())))
    }

    /// Realises the choice nearest to `locked`, and returns it if it still suits.
    fn adopt_choice(&mut self, locked: &LockedAsset) -> Result<Option<Choice>, Fault>
    where
        Self: Sized,
    {
        let nearest =
            locked.format.parse().ok().and_then(|format| self.role().plan().nearest(format, locked.scale));
        let Some(choice) = nearest else { return Ok(None) };
        self.select_candidate(choice)?;
        let role = self.role();
        Ok((role.is_good_enough(choice) && !locked.was_for_placeholder(role.distortion(choice)))
            .then_some(choice))
    }
}

impl<T: Pictured> AllocationUnit for T {
    type Id = Choice;
    type Error = Fault;

    fn list_candidates(&self) -> Vec<Candidate<Choice>> {
        self.role().list_candidates()
    }

    fn list_full_size_candidates(&self) -> Vec<(FormatKey, Candidate<Choice>)> {
        self.role().list_full_size_candidates()
    }

    fn refine_estimates(&mut self, lambda: f64) -> Result<(), Fault> {
        if self.role().is_held_by_floor(lambda) {
            return self.find_min_candidate();
        }
        if self.role().wants_probe(lambda) {
            let subject = self.subject();
            self.role_mut().probe(&subject, lambda)?;
        }
        self.advance();
        Ok(())
    }

    fn widen_estimates(&mut self, lambda: f64) -> Result<(), Fault> {
        let subject = self.subject();
        self.role_mut().widen_estimates(&subject, lambda)?;
        self.advance();
        Ok(())
    }

    fn reset_estimates(&mut self) {
        self.role_mut().reset_estimates();
    }

    fn measure_candidate(&mut self, choice: Choice) -> Result<(), Fault> {
        let subject = self.subject();
        self.role_mut().encode(&subject, choice)?;
        self.advance();
        Ok(())
    }

    fn select_candidate(&mut self, choice: Choice) -> Result<(), Fault> {
        let subject = self.subject();
        let top_level = self.role_mut().encode(&subject, choice)?;
        self.advance();
        self.keep(&subject, choice, top_level)
    }

    fn get_selection(&self) -> Option<Candidate<Choice>> {
        self.role().get_measured_candidate(self.kept()?)
    }

    fn find_min_candidate(&mut self) -> Result<(), Fault> {
        if self.role().has_floor() {
            let subject = self.subject();
            let found = self.role_mut().find_smallest(&subject)?;
            let (choice, top_level) =
                found.map_err(|unreachable| Fault::Floor(Problem::new(self.key(), unreachable)))?;
            self.keep(&subject, choice, top_level)?;
        }
        self.advance();
        Ok(())
    }
}
