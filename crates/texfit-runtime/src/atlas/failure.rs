//! Why a sprite is not in an atlas.

use crate::{ColourSpace, Format, Orientation, Size, container::ReadError};

/// Why a sprite is not in an atlas.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// A game's own source could not get the bytes.
    #[error("the fetch failed: {0}")]
    Fetch(String),
    /// A file could not be opened or read.
    #[error("the file is unreadable: {0}")]
    Unreadable(String),
    /// The bytes are not a sound 2D texture.
    #[error("not a texture that can be used: {0}")]
    NotATexture(#[from] ReadError),
    /// Its blocks are of another kind.
    #[error("another format: it is {found}, and the atlas is {wanted}")]
    Format {
        /// The sprite's.
        found: Format,
        /// The atlas's.
        wanted: Format,
    },
    /// It has this colour space, and the atlas the other.
    #[error("another colour space: it is {}", match .0 {
        ColourSpace::Srgb => "sRGB, and the atlas is linear",
        ColourSpace::Linear => "linear, and the atlas is sRGB",
    })]
    ColourSpace(ColourSpace),
    /// It has this orientation, and the atlas the other.
    #[error("another orientation: it is stored {}", match .0 {
        Orientation::TopDown => "top row first, and the atlas bottom row first",
        Orientation::BottomUp => "bottom row first, and the atlas top row first",
    })]
    Orientation(Orientation),
    /// It would have to be drawn differently from the atlas's other sprites.
    #[error("it differs from the atlas in {0}")]
    Differs(&'static str),
    /// It lacks mips that the atlas has.
    #[error("too few mip levels: it has {found}, and the atlas needs {needed}")]
    TooFewLevels {
        /// The sprite's levels.
        found: usize,
        /// The atlas's, or as many as the sprite's size allows.
        needed: usize,
    },
    /// There is no room for a sprite of this size.
    #[error("no space for {0}")]
    NoSpace(Size),
}

impl Failure {
    /// A name for its kind, for scripts and logs.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Fetch(_) => "fetch-failed",
            Self::Unreadable(_) => "unreadable",
            Self::NotATexture(_) => "not-a-texture",
            Self::Format { .. } => "another-format",
            Self::ColourSpace(_) => "another-colour-space",
            Self::Orientation(_) => "another-orientation",
            Self::Differs(_) => "differs",
            Self::TooFewLevels { .. } => "too-few-levels",
            Self::NoSpace(_) => "no-space",
        }
    }
}
