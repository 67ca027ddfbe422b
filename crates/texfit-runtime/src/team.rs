//! Makes a team's palette from two colours that were picked in the game.
//!
//! A build stores each entry as a function of the base and stripe colours: its value for a fixed set of probe teams,
//! between which it is interpolated.
//!
//! ```
//! use texfit_runtime::team::{Colours, PaletteFunction, Shape};
//!
//! // One entry, which is the base colour at half strength.
//! let shape = Shape::ALL[0];
//! let rows = shape.probes().map(|Colours { base, .. }| [base[0] / 2, base[1] / 2, base[2] / 2, 255]);
//! let function = PaletteFunction::new(shape, rows.collect());
//! assert_eq!(function.palette(Colours { base: [200, 100, 0], stripe: [0; 3] }), [[100, 50, 0, 255]]);
//! ```

use crate::{
    ColourSpace, Format, Orientation, Size, Texture,
    palette::{Colour, PaletteError},
};

/// A team's two colours, in sRGB.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colours {
    /// What `COL1` is painted in.
    pub base: [u8; 3],
    /// What `COL2` is painted in.
    pub stripe: [u8; 3],
}

const MIDDLE: [u8; 3] = [128; 3];

/// Which probe teams a function holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// The grey levels of base and of stripe, all of whose pairs are probed. Each channel is looked up alone.
    greys: usize,
    /// For modes that mix channels: the levels on each axis of a colour cube for the base, and of one for the stripe.
    cube: usize,
}

impl Shape {
    /// From the smallest up. The first is exact for the normal, multiply and screen modes.
    pub const ALL: [Self; 5] = [
        Self { greys: 2, cube: 0 },
        Self { greys: 3, cube: 0 },
        Self { greys: 5, cube: 0 },
        Self { greys: 9, cube: 0 },
        Self { greys: 9, cube: 5 },
    ];

    fn rows(self) -> usize {
        self.greys.pow(2) + 2 * self.cube.pow(3)
    }

    /// The team of each row.
    pub fn probes(self) -> impl Iterator<Item = Colours> {
        let Self { greys, cube } = self;
        let level = |step: usize, steps: usize| ((step % steps * 255 + (steps - 1) / 2) / (steps - 1)) as u8;
        let grey =
            move |row| Colours { base: [level(row, greys); 3], stripe: [level(row / greys, greys); 3] };
        let colours = (0..cube.pow(3))
            .map(move |row| [row, row / cube, row / cube / cube].map(|step| level(step, cube)));
        let bases = colours.clone().map(|base| Colours { base, stripe: MIDDLE });
        (0..greys * greys)
            .map(grey)
            .chain(bases)
            .chain(colours.map(|stripe| Colours { base: MIDDLE, stripe }))
    }

    /// How much of each row goes into each channel of the palette for `colours`.
    fn weights(self, Colours { base, stripe }: Colours) -> Vec<[f32; 3]> {
        let Self { greys, cube } = self;
        let mut weights = vec![[0.0; 3]; self.rows()];
        let mut add_greys = |base: [u8; 3], stripe: [u8; 3], sign: f32| {
            for channel in 0..3 {
                for (row, weight) in corners([base[channel], stripe[channel]], greys) {
                    weights[row][channel] += sign * weight;
                }
            }
        };
        add_greys(base, stripe, 1.0);
        if cube > 0 {
            // Each cube adds what the greys get wrong about its colour.
            add_greys(base, MIDDLE, -1.0);
            add_greys(MIDDLE, stripe, -1.0);
            for (colour, first) in [(base, greys * greys), (stripe, greys * greys + cube.pow(3))] {
                corners(colour, cube).for_each(|(row, weight)| weights[first + row] = [weight; 3]);
            }
        }
        weights
    }
}

/// The grid points around `place`, with their weights. The first axis runs fastest.
fn corners<const AXES: usize>(place: [u8; AXES], steps: usize) -> impl Iterator<Item = (usize, f32)> {
    (0..1 << AXES).map(move |corner: usize| {
        (0..AXES).rev().fold((0, 1.0), |(row, weight), axis| {
            let position = f32::from(place[axis]) * (steps - 1) as f32 / 255.0;
            let step = (position as usize).min(steps - 2) + (corner >> axis & 1);
            (row * steps + step, weight * (1.0 - (position - step as f32).abs()))
        })
    })
}

/// A palette for any team.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PaletteFunction {
    shape: Shape,
    rows: Vec<Colour>,
}

impl PaletteFunction {
    /// `rows` holds the palette of each of the shape's probes, one after another.
    ///
    /// # Panics
    /// If they are empty, or not all of one length.
    pub fn new(shape: Shape, rows: Vec<Colour>) -> Self {
        assert!(!rows.is_empty() && rows.len().is_multiple_of(shape.rows()), "each probe needs a palette");
        Self { shape, rows }
    }

    /// Reads the file that a `team` asset's `function` names.
    pub fn from_texture(texture: &Texture) -> Result<Self, PaletteError> {
        let shape = Shape::ALL.into_iter().find(|shape| shape.rows() == texture.size.height as usize);
        let shape = shape.filter(|_| texture.format == Format::Rgba8 && texture.is_consistent());
        let shape = shape.ok_or(PaletteError::Texture("the function file of a team texture"))?;
        Ok(Self::new(shape, texture.levels[0].as_chunks().0.to_vec()))
    }

    /// What [`Self::from_texture`] reads. It is not for the GPU.
    pub fn to_texture(&self) -> Texture<'_> {
        let size = Size::new(self.entries() as u32, self.shape.rows() as u32);
        Texture {
            colour_space: Some(ColourSpace::Srgb),
            orientation: Some(Orientation::TopDown),
            ..Texture::new(Format::Rgba8, size, vec![self.rows.as_flattened().into()])
        }
    }

    /// How many entries a palette has.
    pub fn entries(&self) -> usize {
        self.rows.len() / self.shape.rows()
    }

    /// The palette of a team, to upload as its row of the palette texture.
    pub fn palette(&self, colours: Colours) -> Vec<Colour> {
        let mut sums = vec![[0.5f32; 4]; self.entries()];
        let rows = self.shape.weights(colours).into_iter().zip(self.rows.chunks(self.entries()));
        for ([red, green, blue], row) in rows.filter(|(weights, _)| *weights != [0.0; 3]) {
            for (sum, entry) in sums.iter_mut().zip(row) {
                for (channel, weight) in [red, green, blue, 0.0].into_iter().enumerate() {
                    sum[channel] += weight * f32::from(entry[channel]);
                }
            }
        }
        // No team colour changes alpha.
        let entries = sums.into_iter().zip(&self.rows);
        entries.map(|([red, green, blue, _], first)| [red as u8, green as u8, blue as u8, first[3]]).collect()
    }
}
