//! Chooses one candidate for each unit, so that the error is least and the bytes fit. It knows nothing of images.

mod refine;
mod solve;

pub use solve::{Solution, ladder, solve};

/// One way to store a unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    /// What it takes of the budget.
    pub bytes: u64,
    /// Its error, with the unit's weight applied.
    pub error: f64,
}

impl Candidate {
    /// Its error, plus its bytes at `price` for each.
    pub fn cost(self, price: f64) -> f64 {
        self.error + price * self.bytes as f64
    }
}
