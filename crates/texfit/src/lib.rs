//! Fits a game's art into the memory it has: a folder of art and a byte budget in, the best-looking
//! textures that fit out. This is the library behind the `texfit` command.
//!
//! ```
//! use texfit::build::{self, Request};
//!
//! let out = tempfile::tempdir()?;
//! let request = Request {
//!     targets: vec!["mobile".into()],
//!     budget: Some("20KiB".parse()?),
//!     ..Request::new("../../examples/demo/ui", out.path())
//! };
//! let builds = build::run(&request, &|_event| {})?;
//! assert!(builds[0].manifest.bytes <= 20 * 1024);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod build;
mod byte_size;
mod cache;
mod coder;
pub mod commands;
pub mod convert;
mod digest;
mod engine;
pub mod export;
mod key;
mod optimiser;
pub mod output;
pub mod palette;
mod parallel;
mod platform;
pub mod project;
pub mod raster;
pub mod recolour;
mod roles;
pub mod sheet;
pub mod source;
mod spelling;
pub mod team;
pub mod tilemap;
mod unity;
pub mod wang;

pub use byte_size::ByteSize;
pub use cache::CacheOptions;
pub use digest::Digest;
pub use engine::Engine;
pub use key::AssetKey;
pub use platform::Platform;
pub use roles::{Role, guess as guess_role};
pub use spelling::UnknownWord;
pub use texfit_codec::{Effort, Image};
pub use texfit_layers as layers;
pub use texfit_runtime::{Format, Size};
