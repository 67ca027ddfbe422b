//! Counts exact colours.

use foldhash::HashMap;
use texfit_codec::Pixel;

/// The distinct colours of some pictures. Where a picture comes in several colour schemes, a swatch is a
/// distinct combination of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Swatches {
    /// For each scheme, the colour of each swatch.
    pub schemes: Vec<Vec<Pixel>>,
    /// How many pixels each swatch covers.
    pub counts: Vec<u64>,
}

impl Swatches {
    /// Merges the swatches that have become equal, and gives the new number of each old one.
    pub fn merged(&self) -> (Self, Vec<u32>) {
        let mut tally = Tally::new(self.schemes.len());
        let numbers = tally.add_weighted(&self.schemes, |swatch| self.counts[swatch]);
        (tally.finish(), numbers)
    }

    /// The colour of `swatch` in each scheme.
    pub fn colours(&self, swatch: usize) -> impl Iterator<Item = Pixel> {
        self.schemes.iter().map(move |scheme| scheme[swatch])
    }

    /// The swatches whose alpha is not 0.
    pub fn visible(&self) -> impl Iterator<Item = usize> {
        (0..self.counts.len()).filter(|&swatch| self.schemes[0][swatch][3] > 0)
    }
}

/// Numbers swatches as they are first seen.
#[derive(Debug)]
pub struct Tally {
    /// For each scheme: from a combination's number in the schemes before it and its colour here, to its number.
    numbers: Vec<HashMap<u64, u32>>,
    swatches: Swatches,
}

impl Tally {
    /// An empty tally for pictures in `schemes` colour schemes, of which there is at least one.
    pub fn new(schemes: usize) -> Self {
        Self {
            numbers: vec![HashMap::default(); schemes],
            swatches: Swatches { schemes: vec![Vec::new(); schemes], counts: Vec::new() },
        }
    }

    /// Adds one picture, given in each scheme, and returns the swatch of each pixel.
    pub fn add(&mut self, schemes: &[impl AsRef<[Pixel]>]) -> Vec<u32> {
        self.add_weighted(schemes, |_| 1)
    }

    fn add_weighted(&mut self, schemes: &[impl AsRef<[Pixel]>], weight: impl Fn(usize) -> u64) -> Vec<u32> {
        let mut swatches = vec![0; schemes[0].as_ref().len()];
        for (numbers, colours) in self.numbers.iter_mut().zip(schemes) {
            // Art has long runs of one colour, which need no lookup.
            let mut run = (u64::MAX, 0);
            for (swatch, &colour) in swatches.iter_mut().zip(colours.as_ref()) {
                let key = u64::from(*swatch) << 32 | u64::from(u32::from_le_bytes(colour));
                if key != run.0 {
                    let next = numbers.len() as u32;
                    run = (key, *numbers.entry(key).or_insert(next));
                }
                *swatch = run.1;
            }
        }
        let Swatches { schemes: known, counts } = &mut self.swatches;
        let mut start = 0;
        for run in swatches.chunk_by(|one, other| one == other) {
            if run[0] as usize == counts.len() {
                counts.push(0);
                known
                    .iter_mut()
                    .zip(schemes)
                    .for_each(|(known, colours)| known.push(colours.as_ref()[start]));
            }
            counts[run[0] as usize] += (start..start + run.len()).map(&weight).sum::<u64>();
            start += run.len();
        }
        swatches
    }

    /// All that were seen.
    pub fn finish(self) -> Swatches {
        self.swatches
    }
}
