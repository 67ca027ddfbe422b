//! Reads Photoshop and Aseprite files from bytes in memory, and composites their layers.
//!
//! ```
//! use texfit_layers::Document;
//!
//! # let hull = psd_writer::Layer::filled("hull", [8, 8], [90, 90, 90, 255]);
//! # let stripe = psd_writer::Layer::filled("stripe", [8, 2], [0, 0, 255, 255]);
//! # let bytes = psd_writer::File::new([8, 8], vec![hull, stripe]).write();
//! let document = Document::read(&bytes)?;
//! let as_saved = document.picture(0)?;
//!
//! let mut stack = document.stack(0)?;
//! stack.layer_mut("stripe")?.set_colour([255, 0, 0]);
//! let in_red = stack.composite()?;
//! assert_eq!((as_saved.row(0)[0], in_red.row(0)[0]), ([0, 0, 255, 255], [255, 0, 0, 255]));
//! # Ok::<(), texfit_layers::Error>(())
//! ```

pub mod aseprite;
mod bands;
mod composite;
mod cursor;
mod document;
mod error;
mod gather;
mod plane;
pub mod psd;
mod stack;

pub use composite::BlendMode;
pub use document::Document;
pub use error::{Error, Feature};
pub use plane::Bounds;
pub use stack::{Content, Layer, Mask, Pixels, Stack};
pub use texfit_codec::{Image, Size};

/// The most layers that a file may have, groups included.
pub const MAX_LAYERS: usize = 8000;
/// The most groups that may lie inside one another.
pub const MAX_DEPTH: usize = 64;
/// The most that the layers of a Photoshop file may exceed its width by, or Aseprite's tilemaps and tile sets its
/// area, in total. Aseprite's image cels are cropped instead.
pub const MAX_EXCESS_PIXELS: u64 = 4096 * 4096;
