//! The kinds of file that texfit writes, other than textures.

mod depfile;
pub(crate) mod engine;
pub mod firmware;
mod preprocess;
pub(crate) mod report;
pub mod shader;
pub mod sheet;

pub use depfile::{Unnameable, depfile};

/// What `bytes` take to download from a server that uses gzip.
pub(crate) fn gzipped_length(bytes: &[u8]) -> u64 {
    let mut gzipped = flate2::bufread::GzEncoder::new(bytes, flate2::Compression::default());
    std::io::copy(&mut gzipped, &mut std::io::sink()).expect("memory gives every read")
}
