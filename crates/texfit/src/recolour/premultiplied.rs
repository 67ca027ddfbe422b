//! Recovers the colours that an artist painted from premultiplied pixels.
//!
//! Dividing by alpha would give each translucent pixel a colour of its own. A premultiplied pixel only says that its
//! colour lies in a range, so pixels whose ranges overlap are given one colour, starting with the most opaque.

use std::cmp::Reverse;

use foldhash::HashMap;
use texfit_codec::Pixel;

use super::{IndexError, Kept};
use crate::palette::Swatches;

/// Multiplies a pixel's colour by its alpha, to the nearest level.
pub fn premultiply(pixel: &mut Pixel) {
    let alpha = pixel[3];
    pixel[..3].iter_mut().for_each(|value| *value = Rounding::Nearest.multiplied(*value, alpha));
}

/// How the program that premultiplied the art rounded: what it added before it divided by 255.
#[derive(Clone, Copy)]
enum Rounding {
    Nearest = 127,
    Down = 0,
}

/// The lowest and highest straight values of one channel.
type Range = [u8; 2];

impl Rounding {
    fn multiplied(self, value: u8, alpha: u8) -> u8 {
        ((u32::from(value) * u32::from(alpha) + self as u32) / 255) as u8
    }

    /// The straight values that give `value` at `alpha`.
    fn sources(self, value: u8, alpha: u8) -> Range {
        let first_giving = |value: u32| (value * 255).saturating_sub(self as u32).div_ceil(alpha.into());
        [first_giving(value.into()), first_giving(u32::from(value) + 1) - 1].map(|end| end.min(255) as u8)
    }
}

/// Makes the colours straight, with as few distinct ones as it can, such that premultiplying gives them back.
pub fn straighten(swatches: &mut Swatches, kept: Option<&Kept>) -> Result<(), IndexError> {
    let is_too_bright = |pixel: &&Pixel| pixel[..3].iter().any(|&value| value > pixel[3]);
    if let Some(&pixel) = swatches.schemes.iter().flatten().find(is_too_bright) {
        return Err(IndexError::NotPremultiplied(pixel));
    }
    let groupings =
        [Rounding::Nearest, Rounding::Down].map(|rounding| Grouping::new(swatches, kept, rounding));
    let fewest = groupings.iter().min_by_key(|grouping| grouping.colours.len()).expect("there are two");
    for &(swatch, colour) in &fewest.members {
        let values = swatches.schemes.iter_mut().flat_map(|scheme| &mut scheme[swatch][..3]);
        values.zip(&fewest.colours[colour]).for_each(|(value, &[low, high])| *value = low.midpoint(high));
    }
    Ok(())
}

struct Grouping {
    /// For each colour, what each channel of each scheme can still be.
    colours: Vec<Vec<Range>>,
    /// Each visible swatch, with its colour.
    members: Vec<(usize, usize)>,
}

impl Grouping {
    fn new(swatches: &Swatches, kept: Option<&Kept>, rounding: Rounding) -> Self {
        let known = |colour: Option<Pixel>| {
            [0, 1, 2].map(|channel| colour.map_or([0, 255], |colour| [colour[channel]; 2]))
        };
        let kept_colours = kept
            .iter()
            .flat_map(|kept| kept.entries().map(|entry| kept.colours(entry).flat_map(known).collect()));
        let mut grouping = Self { colours: kept_colours.collect(), members: Vec::new() };

        let alpha = |swatch: usize| swatches.schemes[0][swatch][3];
        let mut visible: Vec<usize> = swatches.visible().collect();
        visible.sort_by_key(|&swatch| {
            Reverse((alpha(swatch), swatches.counts[swatch], swatches.schemes[0][swatch]))
        });
        for level in visible.chunk_by(|&one, &other| alpha(one) == alpha(other)) {
            let mut candidates = grouping.by_drawn_colour(alpha(level[0]), rounding);
            for &swatch in level {
                let channels = swatches.colours(swatch).flat_map(|[red, green, blue, _]| [red, green, blue]);
                let ranges = channels.map(|value| rounding.sources(value, alpha(swatch))).collect();
                let candidates = candidates.entry(swatches.schemes[0][swatch]).or_default();
                let colour = grouping.join(ranges, candidates);
                grouping.members.push((swatch, colour));
            }
        }
        grouping
    }

    /// The colours so far, under each pixel that they could give at `alpha` in the first scheme.
    fn by_drawn_colour(&self, alpha: u8, rounding: Rounding) -> HashMap<Pixel, Vec<usize>> {
        let mut candidates: HashMap<Pixel, Vec<usize>> = HashMap::default();
        for (colour, ranges) in self.colours.iter().enumerate() {
            let values = |channel: usize| {
                let [low, high] = ranges[channel].map(|end| rounding.multiplied(end, alpha));
                low..=high
            };
            for red in values(0) {
                for green in values(1) {
                    values(2).for_each(|blue| {
                        candidates.entry([red, green, blue, alpha]).or_default().push(colour)
                    });
                }
            }
        }
        candidates
    }

    /// Narrows the first of `candidates` that overlaps `ranges`, or else adds a colour.
    fn join(&mut self, ranges: Vec<Range>, candidates: &[usize]) -> usize {
        let overlap = |(one, other): (&Range, &Range)| [one[0].max(other[0]), one[1].min(other[1])];
        for &colour in candidates {
            let overlaps = self.colours[colour].iter().zip(&ranges).map(overlap);
            if overlaps.clone().all(|[low, high]| low <= high) {
                self.colours[colour] = overlaps.collect();
                return colour;
            }
        }
        self.colours.push(ranges);
        self.colours.len() - 1
    }
}
