//! What a unit holds, and what else it could have.

use texfit_runtime::{Size, fit::Candidate, manifest::StoredFormat};

use crate::raster::Distortion;

/// One way to store a unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Offer {
    /// Its format.
    pub format: StoredFormat,
    /// The texels of its first picture.
    pub size: Size,
    /// What the fit sees of it.
    pub candidate: Candidate,
    /// Its error, without a weight.
    pub distortion: Distortion,
    /// Whether nothing is scaled for the budget's sake.
    pub is_full_size: bool,
    /// Whether it meets the unit's floor.
    pub is_allowed: bool,
}

/// A unit's choice among the others. It is the same however the fit came to that choice.
#[derive(Debug, Clone)]
pub struct Outlook {
    /// Measured.
    pub held: Offer,
    /// Estimates, and the one that is held.
    pub offers: Vec<Offer>,
}

impl Outlook {
    /// The offers that meet the floor.
    pub fn allowed(&self) -> impl Iterator<Item = &Offer> + Clone {
        self.offers.iter().filter(|offer| offer.is_allowed || **offer == self.held)
    }

    /// The best offer that saves a tenth of the bytes or more.
    pub fn smaller(&self) -> Option<&Offer> {
        let most = self.held.candidate.bytes * 9 / 10;
        let smaller = self.offers.iter().filter(|offer| offer.candidate.bytes <= most);
        smaller.min_by(|one, other| one.candidate.error.total_cmp(&other.candidate.error))
    }

    /// The least of the larger offers that gains a decibel or more.
    pub fn larger(&self) -> Option<&Offer> {
        let Candidate { bytes, error } = self.held.candidate;
        let is_better =
            |offer: &&Offer| offer.candidate.bytes > bytes && offer.candidate.error < error * 0.79;
        self.offers.iter().filter(is_better).min_by_key(|offer| offer.candidate.bytes)
    }
}
