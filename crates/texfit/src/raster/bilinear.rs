//! Draws texels at another size, as a GPU's bilinear filter does.

use glam::Vec4;
use texfit_runtime::{Rect, Size};

use super::Edge;

/// The two texels that one pixel blends along one axis.
#[derive(Clone, Copy)]
pub struct Tap {
    pub first: usize,
    pub second: usize,
    /// The share of the second.
    pub blend: f32,
}

/// The taps of every column and row of pixels.
pub struct Filter {
    pub texels: Size,
    pub columns: Vec<Tap>,
    pub rows: Vec<Tap>,
}

impl Filter {
    pub fn new(texels: Size, pixels: Size, edge: Edge) -> Self {
        let taps =
            |texels: u32, pixels: u32| taps(texels, pixels, |texel| edge.resolve(texel, texels as usize));
        Self { texels, columns: taps(texels.width, pixels.width), rows: taps(texels.height, pixels.height) }
    }

    /// Draws `rect` of a larger picture, whose texels around it take part.
    pub fn within(texels: Size, rect: Rect, pixels: Size) -> Self {
        let taps = |start: u32, length: u32, pixels: u32, all: u32| {
            taps(length, pixels, |texel| Edge::Clamp.resolve(start as isize + texel, all as usize))
        };
        let columns = taps(rect.x, rect.width, pixels.width, texels.width);
        Self { texels, columns, rows: taps(rect.y, rect.height, pixels.height, texels.height) }
    }
}

fn taps(texels: u32, pixels: u32, resolve: impl Fn(isize) -> usize) -> Vec<Tap> {
    let tap = |pixel: u32| {
        let centre = (f64::from(pixel) + 0.5) * f64::from(texels) / f64::from(pixels) - 0.5;
        let first = (centre + 1.0) as isize - 1;
        Tap { first: resolve(first), second: resolve(first + 1), blend: (centre - first as f64) as f32 }
    };
    (0..pixels).map(tap).collect()
}

/// Draws rows of pixels. It is quickest from the top down, when it stretches each row of texels once.
pub struct Drawing<'a, Load> {
    filter: &'a Filter,
    /// Fills a slice with the row of texels that has the given number.
    load: Load,
    texel_row: Vec<Vec4>,
    upper: Stretched,
    lower: Stretched,
}

/// A row of texels, drawn at the pixels' width.
struct Stretched {
    texel_y: Option<usize>,
    values: Vec<Vec4>,
}

impl<'a, Load: Fn(usize, &mut [Vec4])> Drawing<'a, Load> {
    pub fn new(filter: &'a Filter, load: Load) -> Self {
        let empty = || Stretched { texel_y: None, values: vec![Vec4::ZERO; filter.columns.len()] };
        let texel_row = vec![Vec4::ZERO; filter.texels.width as usize];
        Self { filter, load, texel_row, upper: empty(), lower: empty() }
    }

    #[inline]
    pub fn row(&mut self, y: usize) -> impl Iterator<Item = Vec4> {
        let tap = self.filter.rows[y];
        if self.lower.texel_y == Some(tap.first) {
            std::mem::swap(&mut self.upper, &mut self.lower);
        }
        for (stretched, texel_y) in [(&mut self.upper, tap.first), (&mut self.lower, tap.second)] {
            if stretched.texel_y.replace(texel_y) != Some(texel_y) {
                (self.load)(texel_y, &mut self.texel_row);
                for (value, column) in stretched.values.iter_mut().zip(&self.filter.columns) {
                    *value = mix(self.texel_row[column.first], self.texel_row[column.second], column.blend);
                }
            }
        }
        let pairs = self.upper.values.iter().zip(&self.lower.values);
        pairs.map(move |(&upper, &lower)| mix(upper, lower, tap.blend))
    }
}

/// Gives exactly `first` when the two are equal, which `Vec4::lerp` does not.
#[inline]
fn mix(first: Vec4, second: Vec4, blend: f32) -> Vec4 {
    first + (second - first) * blend
}
