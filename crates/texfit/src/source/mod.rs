//! Files to images: finds the art in a folder, and reads it as a viewer shows it.

mod animation;
mod file;
mod generated;
mod header;
mod inputs;
mod limits;
mod picture;
mod scan;
mod texture;
mod tiff;
mod walk;

use std::{
    fmt,
    io::{self, Read},
    ops::Deref,
    path::Path,
};

pub use animation::{Frame, frames};
pub(crate) use animation::{first_frame_warning, is_animated, plays, read_frames};
pub use file::ArtFile;
pub(crate) use inputs::Inputs;
pub use limits::MAX_FRAMES;
pub(crate) use limits::get_pixel_limit;
pub use scan::{Builds, MAX_ASSETS, Scan, ScanError, scan};
pub(crate) use scan::{has_extension, is_hidden};
use texfit_codec::Image;
use texfit_layers::Document;
use texfit_runtime::{
    Size, Texture,
    container::{self, Container},
};
pub use texture::upright;
pub(crate) use tiff::decode_tiff;
pub(crate) use walk::walk_directory;
pub use walk::{MAX_PATHS_PER_DIRECTORY, TooManyPaths};

use crate::AssetKey;

/// Why a file could not be read as art.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not give its bytes.
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It was saved again while it was in use.
    #[error("it changed during the build; build again")]
    Changed,
    /// It has no bytes.
    #[error("the file is empty")]
    Empty,
    /// It stands in for a file that Git has not fetched.
    #[error("this is a Git LFS pointer, not the image; run `git lfs pull`")]
    LfsPointer,
    /// Its content is of no type that texfit reads.
    #[error(
        "its content is not PNG, JPEG, TGA, BMP, GIF, WebP, PSD, Aseprite, DDS, KTX or .astc; save it as one of those"
    )]
    UnknownType,
    /// It is cut short or inconsistent.
    #[error("damaged {kind} file: {cause}")]
    Damaged {
        /// The type of file.
        kind: &'static str,
        /// What the decoder found.
        cause: String,
    },
    /// It is a texture file that cannot be read.
    #[error(transparent)]
    Container(#[from] container::ReadError),
    /// It is a Photoshop or an Aseprite file that cannot be read or drawn, or it lacks the part that was asked for.
    #[error(transparent)]
    Layers(#[from] texfit_layers::Error),
    /// A layer was asked of a flat file.
    #[error("it has no layers; only Photoshop and Aseprite files do")]
    NoLayers,
    /// Its blocks cannot be decoded.
    #[error(transparent)]
    Blocks(#[from] texfit_codec::Error),
    /// A side is 0 or past the limit.
    #[error("it is {0} pixels, and each side must be from 1 to {limit}", limit = Size::MAX_SIDE)]
    BadSize(Size),
    /// It has more than [`MAX_FRAMES`].
    #[error("it has more than {MAX_FRAMES} frames; split the animation")]
    TooManyFrames,
    /// It decodes to far more pixels than its size suggests.
    #[error(
        "it decodes to {pixel_count} pixels, and the limit for a file of {file_bytes} bytes is {max_pixel_count}; \
         if the file is complete, crop its canvas or remove frames"
    )]
    TooManyPixels {
        /// Over all its frames.
        pixel_count: u64,
        /// The limit for `file_bytes`.
        max_pixel_count: u64,
        /// The size of the file.
        file_bytes: usize,
    },
    /// A GIF frame is far larger than the canvas.
    #[error("it has a frame of {size} pixels on a canvas of {canvas}; crop the frame to the canvas")]
    OversizedFrame {
        /// The size of the frame.
        size: Size,
        /// The size of the canvas.
        canvas: Size,
    },
}

/// What is wrong with one file, or worth a warning.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file.
    pub key: AssetKey,
    /// The cause and the way out.
    pub message: String,
}

impl Problem {
    /// A problem with `key`.
    pub fn new(key: &AssetKey, message: impl ToString) -> Self {
        Self { key: key.clone(), message: message.to_string() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.key, self.message)
    }
}

/// A file's picture, and the texture that it was decoded from if it was one.
#[derive(Debug, Clone)]
pub struct Art {
    /// As a viewer shows it.
    pub image: Image,
    /// The file's own blocks.
    pub texture: Option<Texture<'static>>,
}

impl From<Image> for Art {
    fn from(image: Image) -> Self {
        Self { image, texture: None }
    }
}

/// A file that has been parsed, and decoded if it is not a texture.
#[derive(Debug)]
pub enum Opened<'a> {
    /// An image, with the name of its type.
    Picture(Image, &'static str),
    /// A texture file.
    Texture(Texture<'a>),
}

impl Opened<'_> {
    /// Decodes it, if it is a texture.
    pub fn into_art(self) -> Result<Art, ReadError> {
        Ok(match self {
            Self::Picture(image, _) => image.into(),
            Self::Texture(texture) => {
                Art { image: upright(&texture, 0)?, texture: Some(texture.into_owned()) }
            }
        })
    }
}

/// Parses a file's bytes. Their content decides its type.
pub fn open(bytes: &[u8]) -> Result<Opened<'_>, ReadError> {
    if bytes.is_empty() {
        Err(ReadError::Empty)
    } else if bytes.starts_with(b"version https://git-lfs") {
        Err(ReadError::LfsPointer)
    } else if Container::of(bytes).is_some() {
        Ok(Opened::Texture(container::read(bytes)?))
    } else if Document::recognises(bytes) {
        open_part(bytes, &Part::default())
    } else {
        picture::decode(bytes).map(|(image, kind)| Opened::Picture(image, kind))
    }
}

/// Parses a Photoshop or an Aseprite file, and checks the limits on its first frame.
pub fn read_document(bytes: &[u8]) -> Result<Document<'_>, ReadError> {
    read_document_for_frame(bytes, 0)
}

fn read_document_for_frame(bytes: &[u8], frame_index: usize) -> Result<Document<'_>, ReadError> {
    let document = Document::read(bytes)?;
    if let Document::Aseprite(file) = &document {
        header::check_aseprite_frame(file, frame_index, bytes.len())?;
    }
    Ok(document)
}

/// A part of a layered or an animated file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Part {
    /// The names or paths of the layers and groups to show. With none, those that the artist left visible.
    pub layers: Vec<String>,
    /// Counted from 0. `None` is the first.
    pub frame: Option<usize>,
}

/// As [`open`], for one frame or for some of the layers.
pub fn open_part<'a>(bytes: &'a [u8], part: &Part) -> Result<Opened<'a>, ReadError> {
    let frame = part.frame.unwrap_or(0);
    if Document::recognises(bytes) {
        let document = read_document_for_frame(bytes, frame)?;
        let image = if part.layers.is_empty() {
            document.picture(frame)?
        } else {
            let mut stack = document.stack(frame)?;
            stack.show_only(&part.layers)?;
            stack.composite()?
        };
        return Ok(Opened::Picture(image, document.kind()));
    }
    match open(bytes)? {
        _ if !part.layers.is_empty() => Err(ReadError::NoLayers),
        opened if frame == 0 => Ok(opened),
        Opened::Picture(_, kind) => Ok(Opened::Picture(animation::frame(bytes, frame)?, kind)),
        Opened::Texture(_) => Err(texfit_layers::Error::NoSuchFrame { frame, last: 0 }.into()),
    }
}

/// Reads the image or texture at `path`.
pub fn read_art(path: &Path) -> Result<Art, ReadError> {
    open(&std::fs::read(path)?)?.into_art()
}

/// Reads the picture in the image or texture at `path`.
pub fn read(path: &Path) -> Result<Image, ReadError> {
    read_art(path).map(|art| art.image)
}

/// The name of the folder at `path`, even if that is `.`.
pub(crate) fn folder_name(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    path.file_name().unwrap_or("root".as_ref()).to_string_lossy().into_owned()
}

/// The text in `bytes`. A byte-order mark selects UTF-16, which Notepad and PowerShell can save.
pub fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Copies the regular file at `path` into memory. Mapping the file itself would raise SIGBUS if it were truncated.
pub fn read_bytes(path: &Path) -> Result<impl Deref<Target = [u8]> + use<>, ReadError> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file").into());
    }
    let length = usize::try_from(metadata.len()).map_err(io::Error::other)?;
    let mut bytes = memmap2::MmapMut::map_anon(length)?;
    // Page faults are most of the cost of the copy. The advice is optional, so its failure is ignored.
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    std::fs::File::open(path)?.read_exact(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("it was truncated while it was read; try again"),
        _ => error,
    })?;
    Ok(bytes)
}
