//! A picture that has been cut into tiles and packed.

use crate::{Order, PixelFormat, Rgba};

/// Which ways a tile is mirrored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Flip {
    /// Left and right are exchanged.
    pub across: bool,
    /// Top and bottom are exchanged.
    pub down: bool,
}

impl Flip {
    /// As it was drawn.
    pub const NONE: Self = Self::from_bits(0);
    /// Left for right.
    pub const ACROSS: Self = Self::from_bits(1);
    /// Top for bottom.
    pub const DOWN: Self = Self::from_bits(2);
    /// A half turn.
    pub const BOTH: Self = Self::from_bits(3);

    /// From the lowest two bits: across, and then down.
    pub const fn from_bits(bits: u32) -> Self {
        Self { across: bits & 1 != 0, down: bits & 2 != 0 }
    }

    /// The inverse of [`from_bits`](Self::from_bits).
    pub const fn bits(self) -> u32 {
        self.across as u32 | (self.down as u32) << 1
    }

    /// This and then `other`.
    pub const fn then(self, other: Self) -> Self {
        Self::from_bits(self.bits() ^ other.bits())
    }
}

/// A sheet of equal tiles. They are numbered as they lay in the picture, from left to right and then down, whether
/// or not equal ones are stored once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tilemap<'a> {
    /// How pixels are stored.
    pub format: PixelFormat,
    /// The order of their bytes and channels.
    pub order: Order,
    /// The value of a pixel that is not drawn.
    pub key: Option<u32>,
    /// The columns of pixels in a tile.
    pub tile_width: u16,
    /// The rows of pixels in a tile.
    pub tile_height: u16,
    /// The columns of tiles in the picture.
    pub columns: u16,
    /// The rows of tiles in the picture.
    pub rows: u16,
    /// The stored tiles, one after another, each in rows from the top.
    pub pixels: &'a [u8],
    /// For an indexed format, one [`PixelFormat::Argb8888`] pixel for each entry.
    pub palette: &'a [u8],
    /// Empty if every tile is stored. Otherwise a little-endian number for each tile, all of one length: its
    /// stored tile times 4, plus its [`Flip::bits`].
    pub map: &'a [u8],
}

impl<'a> Tilemap<'a> {
    /// One big-endian tile, with no key and no palette.
    pub const fn single(format: PixelFormat, width: u16, height: u16, pixels: &'a [u8]) -> Self {
        let order = Order { little_endian: false, bgr: false };
        Self {
            format,
            order,
            key: None,
            tile_width: width,
            tile_height: height,
            columns: 1,
            rows: 1,
            pixels,
            palette: &[],
            map: &[],
        }
    }

    /// How many tiles the picture has.
    pub const fn tile_count(&self) -> usize {
        self.columns as usize * self.rows as usize
    }

    /// The bytes of one row of a tile.
    pub const fn row_bytes(&self) -> usize {
        self.format.row_bytes(self.tile_width as usize)
    }

    /// The bytes of one tile.
    pub const fn tile_bytes(&self) -> usize {
        self.row_bytes() * self.tile_height as usize
    }

    /// The stored bytes of tile `index`, and how to mirror them.
    pub fn tile(&self, index: usize) -> Option<(&'a [u8], Flip)> {
        let width = self.map.len().checked_div(self.tile_count()).filter(|_| index < self.tile_count())?;
        let (stored, flip) = match &self.map[index * width..][..width] {
            [] => (index, Flip::NONE),
            cell => {
                let number = cell.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
                ((number >> 2) as usize, Flip::from_bits(number))
            }
        };
        Some((self.pixels.get(stored.checked_mul(self.tile_bytes())?..)?.get(..self.tile_bytes())?, flip))
    }

    /// Row `y` of tile `index`, from the left. It is empty if there is no such row.
    pub fn row(&self, index: usize, y: usize) -> impl Iterator<Item = Rgba> {
        let (width, height) = (usize::from(self.tile_width), usize::from(self.tile_height));
        let found = self.tile(index).filter(|_| y < height);
        let (row, flip) = found.map_or((&[][..], Flip::NONE), |(tile, flip)| {
            (&tile[if flip.down { height - 1 - y } else { y } * self.row_bytes()..], flip)
        });
        (0..found.map_or(0, |_| width))
            .map(move |x| self.colour(self.format, row, if flip.across { width - 1 - x } else { x }))
    }

    /// The colour at `x` in a stored `row`. `format` is this tilemap's, and is passed so that it can be a constant.
    #[inline(always)]
    pub(crate) fn colour(&self, format: PixelFormat, row: &[u8], x: usize) -> Rgba {
        let Order { little_endian, bgr } = self.order;
        let value = format.read(row, x, little_endian);
        match format.is_indexed() {
            false if !format.has_alpha() && self.key == Some(value) => [0; 4],
            false => format.colour(value, bgr),
            true if value as usize >= self.palette.len() / 4 => [0; 4],
            true => PixelFormat::Argb8888
                .colour(PixelFormat::Argb8888.read(self.palette, value as usize, little_endian), bgr),
        }
    }
}
