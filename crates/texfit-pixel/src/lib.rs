//! Draws the tilemaps that `texfit tilemap --emit rust` writes. It needs no `std` and allocates nothing.
//!
//! ```
//! use texfit_pixel::{Flip, Frame, PixelFormat, Tilemap};
//!
//! // Usually: mod hero; static HERO: Tilemap = texfit_pixel::tilemap!(hero);
//! let red_and_key = [0xF8, 0x00, 0xF8, 0x1F];
//! let hero = Tilemap { key: Some(0xF81F), ..Tilemap::single(PixelFormat::Rgb565, 2, 1, &red_and_key) };
//!
//! let mut line = [0x07E0_u16; 4];
//! Frame::new(&mut line, 4).draw_tile(&hero, 0, [1, 0], Flip::ACROSS);
//! assert_eq!(line, [0x07E0, 0x07E0, 0xF800, 0x07E0]);
//! ```
#![no_std]

mod format;
mod frame;
#[cfg(feature = "embedded-graphics")]
mod graphics;
mod tilemap;

pub use format::{Order, PixelFormat, Rgba, UnknownPixelFormat, widen};
pub use frame::{Frame, FramePixel};
#[cfg(feature = "embedded-graphics")]
pub use graphics::Picture;
pub use tilemap::{Flip, Tilemap};

/// The [`Tilemap`] in a module that texfit wrote. That module holds only numbers, and so compiles by itself.
#[macro_export]
macro_rules! tilemap {
    ($($module:ident)::+) => {{
        use $($module)::+ as image;
        let (pixels, rest) = image::DATA.split_at(image::PIXEL_BYTES);
        let (palette, map) = rest.split_at(image::PALETTE_BYTES);
        $crate::Tilemap {
            format: $crate::PixelFormat::ALL[image::FORMAT],
            order: $crate::Order { little_endian: image::LITTLE_ENDIAN, bgr: image::BGR },
            key: image::KEY,
            tile_width: image::TILE_WIDTH,
            tile_height: image::TILE_HEIGHT,
            columns: image::COLUMNS,
            rows: image::ROWS,
            pixels,
            palette,
            map,
        }
    }};
}
