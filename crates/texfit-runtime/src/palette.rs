//! Palettes, and sprites that are drawn through them.
//!
//! A *reference image*, from `texfit recolour`, has an entry in red and green and its own alpha. An *index map*,
//! from the `recolour` role of a build, has only an entry, and takes its alpha from the palette.
//!
//! ```
//! use texfit_runtime::palette::{Addressing, Palette};
//!
//! let night = Palette::from_colours(vec![[10, 10, 40, 255], [90, 90, 160, 255]])?;
//! let addressing = Addressing::Texture(night.size());
//! let [red, green] = addressing.encode(1);
//! let mut sprite = [[red, green, 0, 128]];
//! night.recolour(&mut sprite, addressing)?;
//! assert_eq!(sprite, [[90, 90, 160, 128]]);
//! # Ok::<(), texfit_runtime::palette::PaletteError>(())
//! ```

use crate::{Format, Orientation, Size, Texture};

/// Red, green, blue and straight alpha.
pub type Colour = [u8; 4];

/// Why a palette could not be made or applied.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PaletteError {
    /// A side is 0 or past [`Palette::MAX_SIDE`], or the colours are not as many as the size has.
    #[error("a palette cannot be {0}: it has one pixel a colour, and at most 256 a side")]
    Size(Size),
    /// There are more than [`Palette::MAX_ENTRIES`].
    #[error("a palette cannot have {0} colours: the most is 65536")]
    TooMany(usize),
    /// A stack's rows cannot be shared evenly.
    #[error("{rows} rows do not divide into {schemes} palettes")]
    Stack {
        /// The height of the texture.
        rows: u32,
        /// How many palettes it was said to hold.
        schemes: usize,
    },
    /// The texture is not in the format that its use needs, or lacks the level.
    #[error("expected {0}")]
    Texture(&'static str),
    /// The sprite uses an entry that the palette does not fill.
    #[error("the sprite uses entry {0}, which this palette does not have")]
    NoEntry(u16),
}

/// How a reference image names an entry in red and green.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Addressing {
    /// They are the coordinates of the entry in a palette texture of this size.
    Texture(Size),
    /// Red is the entry's number in an array of shader parameters.
    Parameters,
}

impl Addressing {
    /// The size of the palette texture, if there is one.
    pub fn palette_size(self) -> Option<Size> {
        if let Self::Texture(size) = self { Some(size) } else { None }
    }

    /// Red and green for `entry`: the values nearest to the middle of its texel.
    pub fn encode(self, entry: u16) -> [u8; 2] {
        let middle = |cell: u32, cells: u32| (((2 * cell + 1) * 255 + cells - 1) / (2 * cells)) as u8;
        let entry = u32::from(entry);
        match self {
            Self::Texture(Size { width, height }) => {
                [middle(entry % width, width), middle(entry / width, height)]
            }
            Self::Parameters => [entry as u8, 0],
        }
    }

    /// The entry that a GPU finds at `red` and `green`, with nearest sampling and clamping.
    #[inline]
    pub fn decode(self, [red, green]: [u8; 2]) -> u16 {
        let cell = |value: u8, cells: u32| (u32::from(value) * cells / 255).min(cells - 1);
        match self {
            Self::Texture(Size { width, height }) => (cell(green, height) * width + cell(red, width)) as u16,
            Self::Parameters => red.into(),
        }
    }
}

/// One colour scheme: entries in rows from the top. An entry that is not used has an alpha of 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Palette {
    size: Size,
    entries: Vec<Colour>,
}

impl Palette {
    /// The most entries on a side, since a coordinate is one byte.
    pub const MAX_SIDE: u32 = 256;
    /// The most entries in all.
    pub const MAX_ENTRIES: usize = 65_536;

    /// The usual size for `count` colours: powers of two, and one row until that is full.
    pub fn size_for(count: usize) -> Size {
        let slots = count.next_power_of_two().min(Self::MAX_ENTRIES) as u32;
        Size::new(slots.min(Self::MAX_SIDE), slots.div_ceil(Self::MAX_SIDE))
    }

    /// A palette whose texture has `size` and the texels `entries`.
    pub fn new(size: Size, entries: Vec<Colour>) -> Result<Self, PaletteError> {
        let is_sound =
            size.longest_side() <= Self::MAX_SIDE && size.area() > 0 && size.area() == entries.len();
        if is_sound { Ok(Self { size, entries }) } else { Err(PaletteError::Size(size)) }
    }

    /// `colours` in a texture of the usual size.
    pub fn from_colours(mut colours: Vec<Colour>) -> Result<Self, PaletteError> {
        if colours.len() > Self::MAX_ENTRIES {
            return Err(PaletteError::TooMany(colours.len()));
        }
        let size = Self::size_for(colours.len());
        colours.resize(size.area(), [0; 4]);
        Self::new(size, colours)
    }

    /// The palettes that lie one below another in `texels`, a picture of `size`.
    pub fn unstack(size: Size, texels: &[Colour], schemes: usize) -> Result<Vec<Self>, PaletteError> {
        if size.area() == 0 || size.area() != texels.len() {
            return Err(PaletteError::Size(size));
        }
        if !(size.height as usize).is_multiple_of(schemes) {
            return Err(PaletteError::Stack { rows: size.height, schemes });
        }
        let each = Size::new(size.width, size.height / schemes as u32);
        texels.chunks(each.area()).map(|entries| Self::new(each, entries.to_vec())).collect()
    }

    /// The palettes in a build's palette texture: the sprite as it was drawn, and then each variant.
    pub fn from_texture(texture: &Texture, schemes: usize) -> Result<Vec<Self>, PaletteError> {
        if texture.format != Format::Rgba8 || !texture.is_consistent() {
            return Err(PaletteError::Texture("a palette texture in rgba8"));
        }
        let rows = texture.levels[0].as_chunks().0.chunks(texture.size.width as usize);
        let texels: Vec<Colour> = match texture.orientation {
            Some(Orientation::BottomUp) => rows.rev().flatten().copied().collect(),
            _ => rows.flatten().copied().collect(),
        };
        Self::unstack(texture.size, &texels, schemes)
    }

    /// The size of its texture.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every texel of its texture.
    pub fn entries(&self) -> &[Colour] {
        &self.entries
    }

    /// The entries, to change.
    pub fn entries_mut(&mut self) -> &mut [Colour] {
        &mut self.entries
    }

    /// The entries up to the last that is used.
    pub fn used(&self) -> &[Colour] {
        &self.entries[..self.entries.iter().rposition(|colour| colour[3] > 0).map_or(0, |last| last + 1)]
    }

    /// The colour of `entry`, if that is used.
    #[inline]
    pub fn colour(&self, entry: u16) -> Option<Colour> {
        self.entries.get(usize::from(entry)).copied().filter(|colour| colour[3] > 0)
    }

    /// Turns the RGBA texels of a reference image into colours, in place. After an error, only some are.
    pub fn recolour(&self, reference: &mut [Colour], addressing: Addressing) -> Result<(), PaletteError> {
        for texel in reference {
            let [red, green, _, alpha] = *texel;
            let entry = addressing.decode([red, green]);
            *texel = match self.colour(entry) {
                _ if alpha == 0 => [0; 4],
                Some([red, green, blue, _]) => [red, green, blue, alpha],
                None => return Err(PaletteError::NoEntry(entry)),
            };
        }
        Ok(())
    }

    /// The colours of one level of an index map, in the order of its texels.
    pub fn expand(&self, index_map: &Texture, level: usize) -> Result<Vec<Colour>, PaletteError> {
        let colour =
            |entry: u16| self.entries.get(usize::from(entry)).copied().ok_or(PaletteError::NoEntry(entry));
        match (index_map.format, index_map.levels.get(level)) {
            (Format::R8, Some(bytes)) => bytes.iter().map(|&entry| colour(entry.into())).collect(),
            (Format::Rg8, Some(bytes)) => {
                bytes.as_chunks().0.iter().map(|&entry| colour(u16::from_le_bytes(entry))).collect()
            }
            _ => Err(PaletteError::Texture("a level of an index map in r8 or rg8")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_of_every_width_is_found_again_by_nearest_sampling() {
        for side in 1..=256 {
            let addressing = Addressing::Texture(Size::new(side, side));
            for cell in 0..side {
                let entry = (cell * side + cell) as u16;
                let [red, green] = addressing.encode(entry);
                assert_eq!(addressing.decode([red, green]), entry);
                let sampled = (f64::from(red) / 255.0 * f64::from(side) + 1e-9) as u32;
                assert_eq!((sampled.min(side - 1), green), (cell, red));
            }
        }
    }

    #[test]
    fn the_usual_sizes_are_powers_of_two_at_most_256_wide() {
        let sizes = [0, 1, 3, 128, 129, 257, 1700, 65_536].map(|count| Palette::size_for(count).to_string());
        assert_eq!(sizes, ["1x1", "1x1", "4x1", "128x1", "256x1", "256x2", "256x8", "256x256"]);
    }

    #[test]
    fn a_stack_of_no_palettes_or_uneven_ones_is_refused() {
        for schemes in [0, 2] {
            let stack = Palette::unstack(Size::new(1, 3), &[[0; 4]; 3], schemes);
            assert_eq!(stack, Err(PaletteError::Stack { rows: 3, schemes }));
        }
    }
}
