//! `texfit recolour` from file to file.

mod apply;
mod convert;
mod job;
mod mark;
mod palettes;
mod plan;
mod sprite;
mod stored;

use std::path::PathBuf;

pub use apply::Apply;
pub use convert::{convert_palette, is_palette};
pub use job::{Done, Job};
pub use mark::is_output;
pub use plan::Plan;
pub use sprite::SpriteFiles;
use texfit_runtime::Size;

use crate::{
    output::OutputError,
    palette::{Addressing, PaletteError, PaletteFileError, TextFormat},
    recolour::{IndexError, Options, VariantError, VariantSource},
    source::{ReadError, ScanError},
};

/// What to recolour, and what to write.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Sprites, and folders of them.
    pub inputs: Vec<PathBuf>,
    /// The reference image of one sprite, or a folder for all outputs. By default they go beside their sprites.
    pub output: Option<PathBuf>,
    /// The palette to write. By default it is named for its sprite.
    pub palette_output: Option<PathBuf>,
    /// How palettes are written, or `None` for PNG. With parameters, red is the entry's number.
    pub text_format: Option<TextFormat>,
    /// All sprites get one palette.
    pub shared: bool,
    /// A palette whose entries stay where they are.
    pub keep: Option<PathBuf>,
    /// Does not keep the entries of a palette output that is already there.
    pub reorder: bool,
    /// Repaintings, each of which gets a palette.
    pub variants: Vec<VariantSource>,
    /// Writes all schemes into one texture.
    pub stack: bool,
    /// Writes the reference with two channels: the entry and alpha.
    pub two_channels: bool,
    /// Gives the reference mips, and so makes it a texture file.
    pub mips: bool,
    /// How to index.
    pub options: Options,
    /// Replaces files that texfit did not write, except inputs.
    pub force: bool,
}

impl Request {
    fn addressing(&self, palette: Size) -> Addressing {
        if self.writes_parameters() { Addressing::Parameters } else { Addressing::Texture(palette) }
    }

    fn writes_parameters(&self) -> bool {
        self.text_format.is_some_and(TextFormat::is_parameters)
    }
}

/// Why nothing could be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The options contradict each other or the inputs.
    #[error("{0}")]
    Usage(&'static str),
    /// A folder could not be listed.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// The variants could not be paired with the sprites.
    #[error(transparent)]
    Variants(#[from] VariantError),
    /// The inputs hold no sprite.
    #[error(
        "there is no sprite to recolour; texfit's own outputs are passed over, and --apply turns a reference back"
    )]
    NoSprites,
    /// The inputs hold no reference image.
    #[error("there is no reference image to apply the palette to; make one with `texfit recolour`")]
    NoReferences,
    /// An output may not be written, or cannot be.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// Two outputs have one name.
    #[error("two outputs would both be {}; rename a sprite, or name the outputs apart", .0.display())]
    SameOutput(PathBuf),
    /// One file stops everything.
    #[error(transparent)]
    File(#[from] FileError),
}

/// What is wrong with one file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The cause and the way out.
    pub cause: Cause,
}

/// The cause of a [`FileError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// One of its outputs may not be written, or cannot be.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// Its colours could not be given entries.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// It cannot be a palette, or lacks an entry.
    #[error(transparent)]
    Palette(#[from] PaletteError),
    /// Its text is not a palette.
    #[error("not a palette: {0}")]
    PaletteText(#[from] PaletteFileError),
    /// It has a palette output's name, and is not laid out as one.
    #[error(
        "it is in the way, and is not laid out as a palette; add --stack if it is a stack, keep its colours with \
         --palette, replace it with --force, or choose another output with -t"
    )]
    PaletteInTheWay,
    /// It has a palette output's name, and its text is not a palette.
    #[error(
        "it is in the way, and is not a palette: {0}; replace it with --force, move it, or choose another output"
    )]
    TextInTheWay(PaletteFileError),
    /// Its palette has entries that only a variant can tell apart.
    #[error(
        "the variant `{0}` split entries of its palette, and no earlier reference shows where; give --variant {0}=FILE again"
    )]
    NeedsVariant(String),
    /// It cannot be the palette of the reference that it was applied to.
    #[error("it is {found}, and the reference was made for a palette of {wanted}")]
    PaletteSize {
        /// Its size.
        found: Size,
        /// The size that the reference records.
        wanted: Size,
    },
    /// It lists no colour.
    #[error("it has no colours")]
    NoColours,
    /// It was given to `--apply`.
    #[error("it is not a reference image; make one with `texfit recolour`, and apply the palette to that")]
    NotAReference,
    /// The stack lacks the scheme.
    #[error(transparent)]
    Scheme(#[from] crate::UnknownWord),
    /// Text has no dimensions but the usual ones.
    #[error("a text palette cannot keep the size {0}; write it as a PNG")]
    SizeNeedsPng(Size),
    /// One channel cannot name a row.
    #[error("--la needs a palette of one row, and this is {0}; leave it out, or start afresh with --reorder")]
    NotOneRow(Size),
}

/// Blames `path` for an error.
fn at<E: Into<Cause>>(path: &std::path::Path) -> impl FnOnce(E) -> FileError {
    move |cause| FileError { path: path.to_owned(), cause: cause.into() }
}
