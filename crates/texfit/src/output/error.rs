//! Why an output was not written.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Why an output was not written. The file at its path is unchanged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutputError {
    /// The output path refers to an input.
    #[error("{} is in the way: it is an input, and an input is never replaced; choose another output", .0.display())]
    IsInput(PathBuf),
    /// The file at the output path belongs to the user.
    #[error(
        "{} is in the way: texfit has no record of writing it, or it was edited since. Such a file is never \
         replaced without --force; add that, move the file, or choose another output",
        .0.display()
    )]
    NotOwned(PathBuf),
    /// The file at the output path is the output of another command, or of another input.
    #[error(
        "{} is in the way: texfit wrote it for {origin}; rename an input, choose another output, or add --force",
        path.display()
    )]
    OtherOrigin {
        /// The output path.
        path: PathBuf,
        /// The command or the input that the file was written for.
        origin: String,
    },
    /// The path exists, and is of a type that the output cannot replace.
    #[error("{} is in the way: it is not a {expected}; move it, or choose another output", path.display())]
    WrongFileType {
        /// The output path, or one of its parents.
        path: PathBuf,
        /// The file type that the output needs.
        expected: &'static str,
    },
    /// Two outputs have the same path, on this file system or on one that ignores letter case.
    #[error("{} would be written twice; rename one of the inputs or options that it is named for", .0.display())]
    Duplicate(PathBuf),
    /// A file system operation failed.
    #[error("cannot write {}: {cause}", path.display())]
    Io {
        /// The file or directory.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
}

impl OutputError {
    /// Returns a function that attributes an I/O error to `path`.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
