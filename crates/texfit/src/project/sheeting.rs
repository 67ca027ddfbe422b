//! What the rules ask of a file that goes on a sheet.

use texfit_runtime::Size;

use crate::{
    key::{file_name_part, fold},
    sheet::CutOptions,
};

/// Each is `None` where no rule says.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sheeting<'a> {
    /// The pages that it shares with what is drawn with it.
    pub sheet: Option<&'a str>,
    /// Whether `texfit pack` may turn it.
    pub rotate: Option<bool>,
    /// It is a picture that a 2D engine gets as a sheet of one frame. No rule sets this.
    pub is_lone: bool,
    pub(super) trim: Option<bool>,
    pub(super) grid: Option<Size>,
    pub(super) pivot: Option<[f64; 2]>,
    pub(super) borders: Option<[u32; 4]>,
    pub(super) animation: Option<bool>,
    pub(super) frame_ms: Option<u32>,
}

impl Sheeting<'_> {
    /// `usual`, with what the rules say in its place.
    pub fn cutting(&self, usual: CutOptions) -> CutOptions {
        CutOptions {
            trim: self.trim.unwrap_or(true) && usual.trim && !self.is_lone,
            is_still: self.is_lone,
            grid: self.grid.or(usual.grid),
            pivot: self.pivot.or(usual.pivot),
            borders: self.borders.or(usual.borders),
            animation: self.animation.unwrap_or(usual.animation) && !self.is_lone,
            frame_ms: self.frame_ms.unwrap_or(usual.frame_ms),
        }
    }

    /// What its pages' names start with.
    pub fn page_stem(&self) -> String {
        self.sheet
            .map(|name| file_name_part(&fold(name)))
            .filter(|stem| !stem.is_empty())
            .unwrap_or("sheet".to_owned())
    }

    /// Whether a rule sets any of it.
    pub fn is_asked_for(&self) -> bool {
        *self != Self::default()
    }
}

fn numbers<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    text.trim_matches(['[', ']']).split(',').map(|number| number.trim().parse().ok()).collect()
}

/// Reads `X,Y`, where 1 is a whole side.
pub fn pivot(text: &str) -> Result<[f64; 2], &'static str> {
    // A sprite may turn about a point outside it, but larger numbers are surely pixels.
    let pivot = numbers(text).and_then(|numbers| <[f64; 2]>::try_from(numbers).ok());
    pivot
        .filter(|pivot| pivot.iter().all(|share| (-2.0..=3.0).contains(share)))
        .ok_or("expected shares of the width and the height, such as 0.5, 1 for the middle of the bottom")
}

/// Reads `L,T,R,B`, or one number for all four.
pub fn borders(text: &str) -> Result<[u32; 4], &'static str> {
    match numbers::<u16>(text).as_deref() {
        Some(&[all]) => Ok([all.into(); 4]),
        Some(&[left, top, right, bottom]) => Ok([left, top, right, bottom].map(u32::from)),
        _ => Err("expected the left, top, right and bottom in pixels, or one number for all four"),
    }
}
