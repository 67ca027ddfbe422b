//! A packed set, and ground that is drawn from it.

use texfit_codec::{Image, Pixel};
use texfit_runtime::{
    Size,
    wang::{Layout, Tile, tile_at},
};

use super::resampled;

/// Each half of a comparison has this many cells a side, of this many pixels.
const COMPARED_CELLS: u32 = 12;
const COMPARED_TILE: u32 = 64;
const GAP: u32 = 8;

/// A picture that is not a packed set.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not 4x4 whole square tiles; a set's sides are equal, and a multiple of 4")]
pub struct NotASet(Size);

/// 16 square tiles in one picture, which is itself a valid tiling that wraps.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Set(Image);

impl Set {
    /// Takes `image` for a set.
    pub fn new(image: Image) -> Result<Self, NotASet> {
        let is_set = image.width() == image.height() && image.width().is_multiple_of(4);
        if is_set { Ok(Self(image)) } else { Err(NotASet(image.size())) }
    }

    /// The picture.
    pub fn image(&self) -> &Image {
        &self.0
    }

    /// The pixels on a side of a tile.
    pub fn tile_side(&self) -> usize {
        self.0.width() / 4
    }

    #[inline]
    pub(super) fn row(&self, tile: Tile, y: usize) -> &[Pixel] {
        let side = self.tile_side();
        &self.0.row(usize::from(tile.row) * side + y)[usize::from(tile.column) * side..][..side]
    }

    /// Draws `cells` of ground, starting with the cell `corner`, as the shaders do.
    pub fn render(&self, corner: [i32; 2], cells: Size, layout: Option<&Layout>) -> Image {
        let size = Size::new(cells.width * self.tile_side() as u32, cells.height * self.tile_side() as u32);
        let mut pixels = Vec::with_capacity(size.area());
        for row in (0..cells.height).map(|row| corner[1].wrapping_add_unsigned(row)) {
            let tiles: Vec<Tile> = (0..cells.width)
                .map(|column| tile_at(corner[0].wrapping_add_unsigned(column), row, layout))
                .collect();
            (0..self.tile_side())
                .for_each(|y| tiles.iter().for_each(|&tile| pixels.extend_from_slice(self.row(tile, y))));
        }
        Image::new(size, pixels)
    }

    /// `sample` repeated, and to its right as much Wang ground, both from afar.
    pub fn beside_plain_tiling(&self, sample: &Image) -> Image {
        let tile = COMPARED_TILE.min(self.tile_side() as u32);
        let shrunk = |image: &Image| {
            let side = |length: usize| (length as u32 * tile / self.tile_side() as u32).max(1);
            resampled(image.clone(), Size::new(side(image.width()), side(image.height())))
        };
        let (plain, ground) = (
            shrunk(sample),
            Self(shrunk(&self.0)).render([0, 0], Size::new(COMPARED_CELLS, COMPARED_CELLS), None),
        );
        let side = COMPARED_CELLS * tile;
        Image::from_fn(Size::new(2 * side + GAP, side), |x, y| {
            let [red, green, blue, _] = match x.checked_sub(side + GAP) {
                Some(x) => ground.row(y as usize)[x as usize],
                None if x < side => plain.row(y as usize % plain.height())[x as usize % plain.width()],
                None => [255; 4],
            };
            [red, green, blue, 255]
        })
    }
}
