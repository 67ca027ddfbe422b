//! Gives each colour an entry, leaving kept entries where they are.

use std::{cmp::Reverse, collections::VecDeque};

use foldhash::HashMap;
use texfit_codec::Pixel;

use super::{IndexError, Kept, Options, opaque};
use crate::palette::{Alpha, Palette, Swatches, walk_order};

/// An entry in the form of a colour. All zeros is no entry.
pub fn hint(entry: u16) -> Pixel {
    let [low, high] = entry.to_le_bytes();
    [low, high, 0, 255]
}

/// Swatches that have been matched with kept entries. The others have no entry yet.
pub struct Placed<'a> {
    kept: Option<&'a Kept>,
    /// The distinct entries that the swatches need.
    wants: Swatches,
    want_of_swatch: Vec<u32>,
    /// For each want, the kept entry that it takes.
    entries: Vec<Option<u16>>,
    /// For each kept entry, the want that took it.
    takers: Vec<Option<usize>>,
    /// For each swatch, the entry that it had, if it keeps that and not its want's.
    hinted: Vec<Option<u16>>,
    alpha: Alpha,
}

pub fn place<'a>(
    swatches: &Swatches,
    hints: Option<&[Pixel]>,
    kept: Option<&'a Kept>,
    options: &Options,
) -> Placed<'a> {
    let mut entry_colours = swatches.clone();
    if options.alpha == Alpha::InPixel {
        let visible = entry_colours.schemes.iter_mut().flatten().filter(|colour| colour[3] > 0);
        visible.for_each(|colour| *colour = opaque(*colour));
    }
    let (wants, want_of_swatch) = entry_colours.merged();
    let mut placed = Placed {
        kept,
        entries: vec![None; wants.counts.len()],
        takers: vec![None; kept.map_or(0, |kept| kept.drawn.size().area())],
        hinted: Vec::new(),
        wants,
        want_of_swatch,
        alpha: options.alpha,
    };
    if let Some(kept) = kept {
        placed.take_hinted(kept, hints.unwrap_or_default());
        // First the entries that agree in every scheme that has a palette, then those that a variant has repainted.
        let has_palette = std::iter::once(true).chain(kept.variants.iter().map(Option::is_some));
        placed.take_matching(kept, &has_palette.collect::<Vec<_>>());
        placed.take_matching(kept, &[true]);
    }
    placed
}

impl Placed<'_> {
    fn take_hinted(&mut self, kept: &Kept, hints: &[Pixel]) {
        for (&[low, high, _, is_hint], &want) in hints.iter().zip(&self.want_of_swatch) {
            let (entry, want) = (u16::from_le_bytes([low, high]), want as usize);
            let agrees = |(kept, wanted): (Option<Pixel>, Pixel)| kept.is_none_or(|kept| kept == wanted);
            let takes = is_hint > 0
                && kept.drawn.colour(entry).is_some()
                && kept.colours(entry).zip(self.wants.colours(want)).all(agrees)
                && *self.takers[usize::from(entry)].get_or_insert(want) == want;
            if takes {
                self.entries[want].get_or_insert(entry);
            }
            self.hinted.push(takes.then_some(entry));
        }
    }

    /// Gives the wants that have no entry an untaken one with their colours in the `compared` schemes.
    fn take_matching(&mut self, kept: &Kept, compared: &[bool]) {
        fn key(colours: impl Iterator<Item = Option<Pixel>>, compared: &[bool]) -> Vec<Option<Pixel>> {
            colours.zip(compared).map(|(colour, is_compared)| colour.filter(|_| *is_compared)).collect()
        }
        let mut untaken: HashMap<_, VecDeque<u16>> = HashMap::default();
        for entry in kept.entries().filter(|&entry| self.takers[usize::from(entry)].is_none()) {
            untaken.entry(key(kept.colours(entry), compared)).or_default().push_back(entry);
        }
        let mut waiting: Vec<usize> = self.unplaced().collect();
        waiting.sort_by_key(|&want| Reverse(self.wants.counts[want]));
        for want in waiting {
            let matching = untaken.get_mut(&key(self.wants.colours(want).map(Some), compared));
            if let Some(entry) = matching.and_then(VecDeque::pop_front) {
                self.entries[want] = Some(entry);
                self.takers[usize::from(entry)] = Some(want);
            }
        }
    }

    /// The wants that need a new entry.
    fn unplaced(&self) -> impl Iterator<Item = usize> {
        let needs_entry = |want: usize| self.alpha == Alpha::InPalette || self.wants.schemes[0][want][3] > 0;
        (0..self.entries.len()).filter(move |&want| self.entries[want].is_none() && needs_entry(want))
    }

    /// How many new entries there will be.
    pub fn added(&self) -> usize {
        self.unplaced().count()
    }

    /// The palette of each scheme, and the entry of each swatch.
    pub fn finish(mut self, options: &Options) -> Result<(Vec<Palette>, Vec<u16>), IndexError> {
        let kept_entries = self.kept.map_or(&[][..], |kept| kept.drawn.entries());
        let is_free = |entry: &usize| kept_entries.get(*entry).is_none_or(|colour| colour[3] == 0);
        let (new, kept_end) = (self.added(), self.kept.map_or(0, |kept| kept.drawn.used().len()));
        let new_entries: Vec<usize> = (0..).filter(is_free).take(new).collect();
        let count = new_entries.last().map_or(0, |last| last + 1).max(kept_end);
        if count > options.limit {
            return Err(IndexError::TooManyColours { count, limit: options.limit });
        }
        let size = match self.kept.map(|kept| kept.drawn.size()) {
            Some(size) if count <= size.area() => size,
            Some(size) if !options.grow => {
                return Err(IndexError::DoesNotFit {
                    new,
                    free: (0..size.area()).filter(is_free).count(),
                    size,
                });
            }
            _ => Palette::size_for(count),
        };

        let mut schemes = vec![vec![[0; 4]; size.area()]; self.wants.schemes.len()];
        let mut fill = |entry: usize, colours: Vec<Pixel>| {
            schemes.iter_mut().zip(colours).for_each(|(scheme, colour)| scheme[entry] = colour);
        };
        for (kept, entry) in self.kept.iter().flat_map(|kept| kept.entries().map(move |entry| (kept, entry)))
        {
            let taken = self.takers[usize::from(entry)].map(|want| self.wants.colours(want).collect());
            fill(entry.into(), taken.unwrap_or_else(|| kept.filled_colours(entry)));
        }
        for (want, entry) in self.unplaced_in_order().into_iter().zip(new_entries) {
            self.entries[want] = Some(entry as u16);
            fill(entry, self.wants.colours(want).collect());
        }
        let palette = |entries| Palette::new(size, entries).expect("the size is a palette's");
        let entry = |(swatch, &want): (usize, &u32)| {
            self.hinted.get(swatch).copied().flatten().or(self.entries[want as usize]).unwrap_or(0)
        };
        Ok((
            schemes.into_iter().map(palette).collect(),
            self.want_of_swatch.iter().enumerate().map(entry).collect(),
        ))
    }

    /// Transparent black, if it needs an entry, comes first: nothing is darker, and its alpha sorts it before black.
    fn unplaced_in_order(&self) -> Vec<usize> {
        let mut wants: Vec<usize> = self.unplaced().collect();
        wants.sort_unstable_by(|&one, &other| self.wants.colours(one).cmp(self.wants.colours(other)));
        let drawn: Vec<Pixel> = wants.iter().map(|&want| self.wants.schemes[0][want]).collect();
        walk_order(&drawn).into_iter().map(|index| wants[index]).collect()
    }
}
