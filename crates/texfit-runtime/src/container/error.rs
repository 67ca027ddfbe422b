//! Why a file could not be read or written.

use std::io;

use super::{Container, Foreign, Shape};
use crate::{Format, Size};

/// Why bytes could not be read as a texture.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// They start as no known container does.
    #[error("not an .astc, DDS, KTX 1 or KTX2 file")]
    NotATexture,
    /// There are fewer than the header calls for.
    #[error("the file is cut short: it has {found} bytes, and needs at least {needed}")]
    Truncated {
        /// The least that would do.
        needed: u64,
        /// How many there are.
        found: u64,
    },
    /// The file contradicts itself or its specification.
    #[error("the file is inconsistent: {0}")]
    Inconsistent(String),
    /// A side is 0 or past the limit.
    #[error("it is {0} texels, and each side must be from 1 to {limit}", limit = Size::MAX_SIDE)]
    BadSize(Size),
    /// It holds more than one 2D picture.
    #[error("it is {0}, and texfit handles only single 2D textures; export each picture by itself")]
    Shape(Shape),
    /// Its format is not in texfit's table.
    #[error("{}", .0.refusal())]
    Format(Foreign),
    /// Its supercompression is not zstd, or the `zstd` feature is off.
    #[error("it is supercompressed with {0}, which this build of texfit does not read")]
    Supercompression(&'static str),
}

impl ReadError {
    pub(super) fn inconsistent(cause: impl ToString) -> Self {
        Self::Inconsistent(cause.to_string())
    }
}

/// Why a texture could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The container, or the header asked for, has no name for the format.
    #[error("{container} cannot hold {format}")]
    CannotHold {
        /// The kind of file.
        container: Container,
        /// The texture's format.
        format: Format,
    },
    /// The levels do not match the size and format.
    #[error("the texture's levels do not match its size and format")]
    Inconsistent,
    /// The `zstd` feature is off.
    #[error("this build of texfit has no zstd")]
    NoZstd,
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}
