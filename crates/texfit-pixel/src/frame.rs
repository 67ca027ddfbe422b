//! Draws tiles into a frame, or into any strip of one. `texfit_draw.h` gives the same pixels.

use core::ops::Range;

use crate::{Flip, PixelFormat, Rgba, Tilemap};

/// A pixel of a display: `u16` for RGB565 in the processor's byte order, or `[u8; 3]` for red, green and blue.
pub trait FramePixel: Copy {
    /// Lays `colour` over it.
    fn blend(&mut self, colour: Rgba);
}

impl FramePixel for u16 {
    #[inline(always)]
    fn blend(&mut self, [red, green, blue, alpha]: Rgba) {
        // With green moved to the top half, one multiplication serves all three channels.
        const APART: u32 = 0x07E0_F81F;
        const HALVES: u32 = 0x0200_8010;
        let spread = |pixel: u16| (u32::from(pixel) << 16 | u32::from(pixel)) & APART;
        let colour = u16::from(red >> 3) << 11 | u16::from(green >> 2) << 5 | u16::from(blue >> 3);
        match (u32::from(alpha) + 4) >> 3 {
            0 => {}
            32 => *self = colour,
            share => {
                let mixed = (spread(colour) * share + spread(*self) * (32 - share) + HALVES) >> 5 & APART;
                *self = (mixed >> 16 | mixed) as u16;
            }
        }
    }
}

impl FramePixel for [u8; 3] {
    #[inline(always)]
    fn blend(&mut self, [red, green, blue, alpha]: Rgba) {
        match u32::from(alpha) + u32::from(alpha >> 7) {
            0 => {}
            256 => *self = [red, green, blue],
            share => {
                for (under, over) in self.iter_mut().zip([red, green, blue]) {
                    *under = ((u32::from(over) * share + u32::from(*under) * (256 - share) + 128) >> 8) as u8;
                }
            }
        }
    }
}

/// Pixels that stand for a rectangle of the screen. Everything is clipped to it, so drawing a scene into each line
/// in turn gives what drawing it into a whole frame does.
#[derive(Debug)]
pub struct Frame<'a, Pixel> {
    pixels: &'a mut [Pixel],
    size: [usize; 2],
    corner: [i32; 2],
}

impl<'a, Pixel: FramePixel> Frame<'a, Pixel> {
    /// As many rows of `width` as `pixels` holds, at the top left of the screen.
    pub fn new(pixels: &'a mut [Pixel], width: usize) -> Self {
        Self { size: [width, pixels.len().checked_div(width).unwrap_or(0)], pixels, corner: [0, 0] }
    }

    /// Says where on the screen its top left pixel is. For line `y`, that is `[0, y]`.
    #[must_use]
    pub fn at(self, corner: [i32; 2]) -> Self {
        Self { corner, ..self }
    }

    /// Draws tile `index` with its top left corner `at` a place on the screen. An index past the last draws nothing.
    pub fn draw_tile(&mut self, tiles: &Tilemap, index: usize, at: [i32; 2], flip: Flip) {
        self.draw_at(
            tiles,
            index,
            [0, 1].map(|axis| i64::from(at[axis]) - i64::from(self.corner[axis])),
            flip,
        );
    }

    /// Draws the whole picture that `tiles` was cut from.
    pub fn draw_image(&mut self, tiles: &Tilemap, at: [i32; 2]) {
        self.draw_cells(tiles, [tiles.columns, tiles.rows].map(usize::from), at, |cell| (cell, Flip::NONE));
    }

    /// Draws a level, whose `cells` run in rows of `columns`. A cell has a tile's index in its low 14 bits, and its
    /// [`Flip::bits`] above those.
    pub fn draw_map(&mut self, tiles: &Tilemap, cells: &[u16], columns: usize, at: [i32; 2]) {
        let tile =
            |cell: usize| (usize::from(cells[cell] & 0x3FFF), Flip::from_bits(u32::from(cells[cell] >> 14)));
        self.draw_cells(tiles, [columns, cells.len().checked_div(columns).unwrap_or(0)], at, tile);
    }

    fn draw_cells(
        &mut self,
        tiles: &Tilemap,
        grid: [usize; 2],
        at: [i32; 2],
        tile: impl Fn(usize) -> (usize, Flip),
    ) {
        let sides = [tiles.tile_width, tiles.tile_height].map(|side| usize::from(side.max(1)));
        let start = [0, 1].map(|axis| i64::from(at[axis]) - i64::from(self.corner[axis]));
        let [columns, rows] = [0, 1].map(|axis| {
            let seen = visible(start[axis], grid[axis].saturating_mul(sides[axis]), self.size[axis]);
            seen.start / sides[axis]..seen.end.div_ceil(sides[axis])
        });
        for row in rows {
            for column in columns.clone() {
                let (index, flip) = tile(row * grid[0] + column);
                self.draw_at(
                    tiles,
                    index,
                    [start[0] + (column * sides[0]) as i64, start[1] + (row * sides[1]) as i64],
                    flip,
                );
            }
        }
    }

    fn draw_at(&mut self, tiles: &Tilemap, index: usize, start: [i64; 2], flip: Flip) {
        let Some((tile, stored_flip)) = tiles.tile(index) else { return };
        let (flip, [width, height]) =
            (flip.then(stored_flip), [tiles.tile_width, tiles.tile_height].map(usize::from));
        let columns = visible(start[0], width, self.size[0]);
        for y in visible(start[1], height, self.size[1]).filter(|_| !columns.is_empty()) {
            let row = &tile[if flip.down { height - 1 - y } else { y } * tiles.row_bytes()..];
            let first =
                (start[1] + y as i64) as usize * self.size[0] + (start[0] + columns.start as i64) as usize;
            let pixels = &mut self.pixels[first..][..columns.len()];
            let first_column = if flip.across { width - columns.end } else { columns.start };
            // Each of the common formats gets a loop of its own, in which its bits are constants.
            match tiles.format {
                PixelFormat::Rgb565 => {
                    blend_row(pixels, flip, |x| tiles.colour(PixelFormat::Rgb565, row, first_column + x))
                }
                PixelFormat::Argb4444 => {
                    blend_row(pixels, flip, |x| tiles.colour(PixelFormat::Argb4444, row, first_column + x))
                }
                PixelFormat::Argb8565 => {
                    blend_row(pixels, flip, |x| tiles.colour(PixelFormat::Argb8565, row, first_column + x))
                }
                PixelFormat::Indexed4 => {
                    blend_row(pixels, flip, |x| tiles.colour(PixelFormat::Indexed4, row, first_column + x))
                }
                PixelFormat::Indexed8 => {
                    blend_row(pixels, flip, |x| tiles.colour(PixelFormat::Indexed8, row, first_column + x))
                }
                format => blend_row(pixels, flip, |x| tiles.colour(format, row, first_column + x)),
            }
        }
    }
}

/// The part of something `length` long that starts at `start` and lies between 0 and `limit`, from its own start.
fn visible(start: i64, length: usize, limit: usize) -> Range<usize> {
    let within =
        |position: i64| usize::try_from(position.max(0)).map_or(length, |position| position.min(length));
    within(-start)..within(limit as i64 - start)
}

#[inline(always)]
fn blend_row(pixels: &mut [impl FramePixel], flip: Flip, colour: impl Fn(usize) -> Rgba) {
    let count = pixels.len();
    for x in 0..count {
        pixels[if flip.across { count - 1 - x } else { x }].blend(colour(x));
    }
}
