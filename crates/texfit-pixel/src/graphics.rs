//! Tilemaps as images of `embedded-graphics`.

use core::marker::PhantomData;

use embedded_graphics_core::{
    Pixel,
    image::ImageDrawable,
    pixelcolor::Rgb888,
    prelude::{Dimensions, DrawTarget, OriginDimensions, PixelColor, Point, Size},
    primitives::Rectangle,
};

use crate::Tilemap;

/// One tile, or a whole picture, for a display of the colour type `Colour`. A display cannot be read back, so alpha is
/// not blended: pixels below half are left out.
///
/// ```
/// use embedded_graphics::{image::Image, mock_display::MockDisplay, pixelcolor::Rgb565, prelude::*};
/// use texfit_pixel::{PixelFormat, Tilemap};
///
/// let two_tiles = [0xFF, 0x00, 0x00, 0x00, 0xF0, 0x0F, 0xF0, 0xF0];
/// let sheet = Tilemap { columns: 2, ..Tilemap::single(PixelFormat::Argb4444, 2, 1, &two_tiles) };
/// let mut display = MockDisplay::<Rgb565>::new();
/// Image::new(&sheet.picture(), Point::new(1, 0)).draw(&mut display)?;
/// Image::new(&sheet.tile_picture(1), Point::new(0, 1)).draw(&mut display)?;
/// Image::new(&sheet.picture().sub_image(&display.affected_area()), Point::new(0, 2)).draw(&mut display)?;
/// display.assert_pattern(&[" R BG", "BG   ", "R BG "]);
/// # Ok::<(), core::convert::Infallible>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Picture<'a, Colour> {
    tiles: Tilemap<'a>,
    first_tile: usize,
    grid: [u16; 2],
    colour: PhantomData<Colour>,
}

impl<'a> Tilemap<'a> {
    /// The whole picture.
    pub fn picture<Colour>(&self) -> Picture<'a, Colour> {
        Picture { tiles: *self, first_tile: 0, grid: [self.columns, self.rows], colour: PhantomData }
    }

    /// Tile `index`.
    pub fn tile_picture<Colour>(&self, index: usize) -> Picture<'a, Colour> {
        Picture { tiles: *self, first_tile: index, grid: [1, 1], colour: PhantomData }
    }
}

impl<Colour> OriginDimensions for Picture<'_, Colour> {
    fn size(&self) -> Size {
        let length = |tiles: u16, side: u16| u32::from(tiles) * u32::from(side);
        Size::new(length(self.grid[0], self.tiles.tile_width), length(self.grid[1], self.tiles.tile_height))
    }
}

impl<Colour: PixelColor + From<Rgb888>> ImageDrawable for Picture<'_, Colour> {
    type Color = Colour;

    fn draw<Display: DrawTarget<Color = Colour>>(&self, display: &mut Display) -> Result<(), Display::Error> {
        self.draw_sub_image(display, &self.bounding_box())
    }

    fn draw_sub_image<Display: DrawTarget<Color = Colour>>(
        &self,
        display: &mut Display,
        area: &Rectangle,
    ) -> Result<(), Display::Error> {
        let (seen, columns) = (area.intersection(&self.bounding_box()), usize::from(self.grid[0]));
        let (left, width, tile_height) =
            (seen.top_left.x, seen.size.width as usize, usize::from(self.tiles.tile_height));
        let row = |y: i32| {
            let first = self.first_tile.saturating_add(y as usize / tile_height * columns);
            let colours = (first..first.saturating_add(columns))
                .flat_map(move |tile| self.tiles.row(tile, y as usize % tile_height));
            (left..)
                .zip(colours.skip(left as usize).take(width))
                .map(move |(x, colour)| (Point::new(x, y), colour))
        };
        let rows = (seen.top_left.y..).take(seen.size.height as usize);
        let visible = rows.flat_map(row).filter(|(_, colour)| colour[3] >= 128);
        display.draw_iter(visible.map(|(point, [red, green, blue, _])| {
            Pixel(point - area.top_left, Rgb888::new(red, green, blue).into())
        }))
    }
}
