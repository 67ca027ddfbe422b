//! Sprites that share a palette: the `recolour` role. There is one way to store them, so the fit only counts them.

use texfit_codec::{Effort, Image};
use texfit_runtime::{Format, Size, Texture};

use super::{Wishes, sizes::largest_size};
use crate::{
    coder::Coder,
    palette::{Alpha, Palette},
    raster::{Content, Distortion, Surface, losses},
    recolour::{self, IndexError, Indexed, Options, Sprite, Texel},
};

/// The entries of some sprites, and their palettes.
#[derive(Debug)]
pub struct SharedPalette {
    indexed: Indexed,
    entries: usize,
}

impl SharedPalette {
    /// Indexes `sprites` exactly, or with at most `max_colours` entries.
    pub fn new(sprites: Vec<Sprite>, max_colours: Option<usize>) -> Result<Self, String> {
        let options = Options { alpha: Alpha::InPalette, max_colours, ..Options::default() };
        let indexed = recolour::index(sprites, None, &options).map_err(|error| match error {
            IndexError::TooManyColours { count, limit } => {
                format!(
                    "its palette needs {count} entries, and the most is {limit}; give its rule `max-colours`"
                )
            }
            other => other.to_string(),
        })?;
        Ok(Self { entries: indexed.added, indexed })
    }

    /// How many entries each scheme has.
    pub fn entries(&self) -> usize {
        self.entries
    }

    /// Every scheme, one below another, in as few texels as the rows allow.
    pub fn palette_texture(&self, power_of_two: bool) -> Texture<'static> {
        let rounded = |count: usize| if power_of_two { count.next_power_of_two() } else { count };
        let width = rounded(self.entries).min(Palette::MAX_SIDE as usize);
        let (rows, schemes) = (rounded(self.entries.div_ceil(width)), rounded(self.indexed.palettes.len()));
        let mut texels = vec![[0; 4]; width * rows * schemes];
        for (scheme, palette) in texels.chunks_mut(width * rows).zip(&self.indexed.palettes) {
            scheme[..self.entries].copy_from_slice(&palette.entries()[..self.entries]);
        }
        let size = Size::new(width as u32, (rows * schemes) as u32);
        Coder::new(Content::Colour, Format::Rgba8, Effort::Draft).texture(size, vec![texels.into_flattened()])
    }

    /// An image that is opaque wherever a sprite shows in any scheme.
    pub fn coverage(&self, sprite: usize) -> Image {
        let map = &self.indexed.maps[sprite];
        let shows = |texel: &Texel| {
            self.indexed.palettes.iter().any(|palette| palette.entries()[usize::from(texel.entry)][3] > 0)
        };
        Image::new(map.size, map.texels.iter().map(|texel| [255 * u8::from(shows(texel)); 4]).collect())
    }

    /// The index map of one sprite, its error and the losses of its mips, or why its wishes cannot be met.
    pub fn index_map(
        &self,
        sprite: usize,
        wishes: &Wishes,
    ) -> Result<(Texture<'static>, Distortion, Vec<f64>), String> {
        let (map, distortion) = (&self.indexed.maps[sprite], self.indexed.distortions[sprite]);
        if largest_size(map.size, wishes) != Ok(map.size) {
            return Err(format!(
                "an index map is never scaled, but `scale`, `max-size` or `power-of-two` would scale this {} image; lift that pin",
                map.size
            ));
        }
        let fits_a_byte = self.entries <= Palette::MAX_SIDE as usize;
        let format = match wishes.gpu_format()? {
            None | Some(Format::R8) if fits_a_byte => Format::R8,
            None | Some(Format::Rg8) => Format::Rg8,
            Some(Format::R8) => {
                return Err(format!(
                    "r8 cannot name its {} entries; add `max-colours = 256` to its rule",
                    self.entries
                ));
            }
            Some(pinned) => {
                return Err(format!("an index map is r8 or rg8, and never {pinned}; lift that pin"));
            }
        };
        wishes.check_index_map(format)?;
        let mips = if wishes.has_mips(false)? {
            map.mips(&self.indexed.palettes, Alpha::InPalette)
        } else {
            Vec::new()
        };
        let levels = || std::iter::once(map).chain(&mips);
        let colour = |texel: &Texel| self.indexed.palettes[0].entries()[usize::from(texel.entry)];
        let shown = levels()
            .filter(|_| !mips.is_empty())
            .map(|level| Image::new(level.size, level.texels.iter().map(colour).collect()));
        let losses = losses(
            shown,
            map.size,
            Surface { content: Content::Colour, edge: wishes.edge, alpha_test: None },
        );
        let levels = levels().map(|level| level.bytes(format)).collect();
        Ok((Coder::new(Content::Data, format, Effort::Draft).texture(map.size, levels), distortion, losses))
    }
}
