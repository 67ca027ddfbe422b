//! How files reach the disk. Every command writes through this module, which guarantees that:
//!
//! - an input is never replaced or deleted;
//! - a file that texfit did not write is replaced only if `-o FILE` names it or `force` is set;
//! - an output appears whole or not at all, with the permissions of the file that it replaces.
//!
//! ```
//! use texfit::output::{Evidence, OutputError, OutputPolicy, OutputSet};
//!
//! let directory = tempfile::tempdir()?;
//! let path = directory.path().join("level.bin");
//! let policy = OutputPolicy::new("example", [directory.path().join("level.png")], false);
//! let write = |text: &str| OutputSet::new(&policy).with_file(&path, text, Evidence::RECORD).commit();
//! write("first run")?;
//! write("second run")?;
//!
//! std::fs::write(&path, "edited by the user")?;
//! assert!(matches!(write("third run"), Err(OutputError::NotOwned(_))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic_file;
mod directory_lock;
mod error;
pub(crate) mod naming;
mod ownership;
mod paths;
mod png;
mod record;
mod set;
mod staging;

pub(crate) use atomic_file::{AtomicFile, TEMPORARY_PREFIX, copy_permissions};
pub(crate) use directory_lock::DirectoryLock;
pub use error::OutputError;
pub use ownership::{Evidence, OutputPolicy, Recogniser};
pub use paths::{InputSet, is_directory_path, resolve_path};
pub(crate) use paths::{get_relative_path, list_directory, read_prefix};
pub use png::{PngChannels, PngOptions, encode_png, png_note, write_png};
pub use set::{OutputSet, write_named_file};
pub(crate) use staging::{OutputIndex, StagingDirectory, publish_directories};
