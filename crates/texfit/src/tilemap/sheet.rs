//! A picture as a list of tiles.

use std::fmt;

use texfit_codec::{Image, Pixel};
use texfit_runtime::{ColourSpace, Size};

use super::{Key, Packed, PixelFormat};
use crate::raster::{Content, Distortion, Edge, Surface, drawn_error, pixel_error};

/// Where the tiles of a picture are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Grid {
    /// `None` makes the picture one tile.
    pub tile: Option<Size>,
    /// The pixels before the first tile, on both axes. After the last they may be left out.
    pub margin: u32,
    /// The pixels between tiles. They may follow the last one too.
    pub spacing: u32,
}

impl Grid {
    /// How many tiles of `side` take up `length`, if a whole number does.
    fn count(self, side: u32, length: u32) -> Option<u32> {
        let [side, length, margin, spacing] = [side, length, self.margin, self.spacing].map(u64::from);
        let count = |after: u64| {
            let span = (length + spacing).checked_sub(margin + after).filter(|&span| span > 0)?;
            span.is_multiple_of(side + spacing).then(|| (span / (side + spacing)) as u32)
        };
        [margin, 0, margin + spacing, spacing].into_iter().find_map(count)
    }
}

/// A picture that is not a whole number of tiles. Its message gives sizes that would be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub struct CutError {
    size: Size,
    tile: Size,
    grid: Grid,
}

impl fmt::Display for CutError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// The nearest sizes below and above `size` whose sides `works` takes, with the axis.
        fn nearest(size: Size, works: impl Fn(u32, usize) -> bool) -> Option<String> {
            let below = |side: u32, axis| (1..=side).rev().find(|&side| works(side, axis));
            let above = |side: u32, axis| (side..=Size::MAX_SIDE).find(|&side| works(side, axis));
            let both = [
                below(size.width, 0).zip(below(size.height, 1)),
                above(size.width, 0).zip(above(size.height, 1)),
            ];
            let sizes: Vec<String> = both
                .into_iter()
                .flatten()
                .map(|(width, height)| Size::new(width, height).to_string())
                .collect();
            (!sizes.is_empty()).then(|| sizes.join(" or "))
        }
        let Self { size, tile, grid } = *self;
        write!(formatter, "{size} is not a whole number of {tile} tiles")?;
        if grid.margin > 0 || grid.spacing > 0 {
            write!(formatter, " with a margin of {} and a spacing of {}", grid.margin, grid.spacing)?;
        }
        if let Some(sizes) =
            nearest(size, |length, axis| grid.count([tile.width, tile.height][axis], length).is_some())
        {
            write!(formatter, "; an image of {sizes} would be")?;
        }
        match nearest(tile, |side, axis| grid.count(side, [size.width, size.height][axis]).is_some()) {
            Some(sizes) => write!(formatter, "; tiles of {sizes} would fit"),
            None => Ok(()),
        }
    }
}

/// Equal tiles, from left to right and then down.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    /// Each below the last.
    pub(super) tiles: Image,
    /// The size of a tile.
    pub tile: Size,
    /// The columns and rows of tiles.
    pub grid: Size,
}

impl Sheet {
    /// Cuts up `image`.
    pub fn cut(image: Image, grid: Grid) -> Result<Self, CutError> {
        let (size, inside) =
            (image.size(), |length: u32| length.saturating_sub(grid.margin.saturating_mul(2)));
        let whole = Some(Size::new(inside(size.width), inside(size.height))).filter(|whole| whole.area() > 0);
        let tile = grid.tile.or(whole).unwrap_or(size);
        let (columns, rows) = grid
            .count(tile.width, size.width)
            .zip(grid.count(tile.height, size.height))
            .ok_or(CutError { size, tile, grid })?;
        if tile == size {
            return Ok(Self::whole(image));
        }
        let start = |cell: u32, side: u32| {
            grid.margin as usize + cell as usize * (side as usize + grid.spacing as usize)
        };
        let mut pixels = Vec::with_capacity(tile.area() * (columns * rows) as usize);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            for y in (start(row, tile.height)..).take(tile.height as usize) {
                pixels.extend_from_slice(&image.row(y)[start(column, tile.width)..][..tile.width as usize]);
            }
        }
        let tiles = Image::new(Size::new(tile.width, tile.height * columns * rows), pixels);
        Ok(Self { tiles, tile, grid: Size::new(columns, rows) })
    }

    /// `image` as one tile.
    pub fn whole(image: Image) -> Self {
        Self { tile: image.size(), grid: Size::new(1, 1), tiles: image }
    }

    /// The size of the picture without its margin and spacing.
    pub fn size(&self) -> Size {
        Size::new(self.tile.width * self.grid.width, self.tile.height * self.grid.height)
    }

    /// The tiles in their places, with nothing between them.
    pub fn to_image(&self) -> Image {
        let Size { width, height } = self.tile;
        Image::from_fn(self.size(), |x, y| {
            self.tiles.row(((y / height * self.grid.width + x / width) * height + y % height) as usize)
                [(x % width) as usize]
        })
    }

    /// In a picture with no transparency of its own, makes the pixels that were painted with `key` transparent.
    /// `format` is the one in which the key is written, if that is known.
    pub fn clear_painted_key(&mut self, key: Key, format: Option<PixelFormat>) {
        if self.tiles.is_opaque() {
            let is_painted = key.matcher(format);
            self.tiles
                .pixels_mut()
                .iter_mut()
                .filter(|pixel| is_painted(**pixel))
                .for_each(|pixel| pixel[3] = 0);
        }
    }

    /// Whether any pixel is not opaque.
    pub fn has_transparency(&self) -> bool {
        !self.tiles.is_opaque()
    }

    fn each_tile(&self) -> impl Iterator<Item = Image> {
        self.tiles.pixels().chunks(self.tile.area()).map(|pixels| Image::new(self.tile, pixels.to_vec()))
    }

    /// Each tile resized by itself, so that none takes colour from another.
    #[must_use]
    pub fn resized(&self, tile: Size) -> Self {
        let surface = Surface { content: Content::Colour, edge: Edge::Clamp, alpha_test: None };
        let pixels =
            self.each_tile().flat_map(|image| surface.top_level(&image, tile).pixels().to_vec()).collect();
        Self {
            tiles: Image::new(Size::new(tile.width, tile.height * self.grid.area() as u32), pixels),
            tile,
            grid: self.grid,
        }
    }

    /// How far `packed`, which has as many tiles, is from this.
    pub fn distortion(&self, packed: &Packed) -> Distortion {
        let error = if self.tile == packed.tile {
            // A row at a time, since fresh memory for the whole picture would cost more than the sums.
            let (tilemap, height, mut drawn) = (packed.tilemap(), self.tile.height as usize, Vec::new());
            let row_error = |(y, row): (usize, &[Pixel])| {
                drawn.clear();
                drawn.extend(tilemap.row(y / height, y % height));
                pixel_error(row, &drawn, Content::Colour)
            };
            self.tiles.rows().enumerate().map(row_error).sum()
        } else {
            let error = |(source, drawn)| {
                drawn_error(&source, &drawn, Content::Colour, ColourSpace::Srgb, Edge::Clamp)
            };
            self.each_tile().zip(packed.unpack().each_tile()).map(error).sum()
        };
        Distortion { error, values: self.size().area() as u64 * Content::Colour.values_per_pixel() }
    }
}
