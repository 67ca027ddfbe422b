//! What a game links to use texfit's output: GPU formats, texture containers, the manifest, atlases, palettes,
//! team colours, Wang cells, and fitting at load time. It holds no encoders, no image decoders and no C.
//!
//! ```
//! use texfit_runtime::container::{self, Container, WriteOptions};
//! use texfit_runtime::{Format, Size, Texture};
//!
//! let blocks = vec![0; Format::Bc7.level_bytes(Size::new(64, 64))];
//! let texture = Texture::new(Format::Bc7, Size::new(64, 64), vec![blocks.into()]);
//! let mut file = Vec::new();
//! container::write(&texture, WriteOptions::new(Container::Dds), &mut file)?;
//!
//! // The container is recognised by its content, and the blocks are borrowed from it.
//! assert_eq!(container::read(&file)?, texture);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod atlas;
pub mod container;
pub mod fit;
mod format;
#[cfg(feature = "manifest")]
pub mod load;
#[cfg(feature = "manifest")]
pub mod manifest;
pub mod palette;
mod rect;
mod size;
pub mod team;
mod texture;
pub mod wang;

pub use format::{Family, Format, FormatInfo, Ids, UnknownFormat};
pub use rect::{BadRect, Rect};
pub use size::{BadSize, Size};
pub use texture::{ColourSpace, Orientation, Swizzle, Texture};
