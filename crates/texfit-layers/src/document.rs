//! A working file of either kind.

use crate::{Error, Image, Size, Stack, aseprite::Aseprite, psd::Psd};

/// A file that has been parsed and checked. No pixels have been decoded.
#[derive(Debug)]
pub enum Document<'a> {
    /// A PSD or a PSB.
    Photoshop(Psd<'a>),
    /// An `.aseprite` or an `.ase`.
    Aseprite(Aseprite<'a>),
}

impl<'a> Document<'a> {
    /// Whether `bytes` start with either signature.
    pub fn recognises(bytes: &[u8]) -> bool {
        Psd::recognises(bytes) || Aseprite::recognises(bytes)
    }

    /// Parses a whole file.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        if Psd::recognises(bytes) {
            Psd::read(bytes).map(Self::Photoshop)
        } else {
            Aseprite::read(bytes).map(Self::Aseprite)
        }
    }

    /// The name of its type.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Photoshop(file) if file.is_large_document() => "PSB",
            Self::Photoshop(_) => "PSD",
            Self::Aseprite(_) => "Aseprite",
        }
    }

    /// The canvas.
    pub fn size(&self) -> Size {
        match self {
            Self::Photoshop(file) => file.size(),
            Self::Aseprite(file) => file.size(),
        }
    }

    /// How many frames it has. A Photoshop file has one.
    pub fn frames(&self) -> usize {
        match self {
            Self::Photoshop(_) => 1,
            Self::Aseprite(file) => file.durations().len(),
        }
    }

    /// The layers of a frame, counted from 0.
    pub fn stack(&self, frame: usize) -> Result<Stack<'a>, Error> {
        match self {
            Self::Photoshop(file) if frame == 0 => file.stack(),
            Self::Photoshop(_) => Err(Error::NoSuchFrame { frame, last: 0 }),
            Self::Aseprite(file) => file.stack(frame),
        }
    }

    /// Fails as [`Self::picture`] would for a layer that cannot be drawn.
    pub fn check(&self) -> Result<(), Error> {
        match self {
            Self::Photoshop(file) => file.stand_in().map(|_| ()),
            Self::Aseprite(_) => Ok(()),
        }
    }

    /// A frame as the artist saw it.
    pub fn picture(&self, frame: usize) -> Result<Image, Error> {
        match self {
            Self::Photoshop(file) if frame == 0 => file.picture(),
            Self::Photoshop(_) => Err(Error::NoSuchFrame { frame, last: 0 }),
            Self::Aseprite(file) => file.picture(frame),
        }
    }
}
