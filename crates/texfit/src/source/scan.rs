//! Finds the art in a folder.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{ArtFile, Problem, TooManyPaths, generated::GeneratedFiles, walk_directory};
use crate::AssetKey;

/// The most files that one folder may hold as art.
pub const MAX_ASSETS: usize = 200_000;

const EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "jpe", "jfif", "tga", "bmp", "gif", "webp", "dds", "ktx", "ktx2", "astc", "psd",
    "psb", "ase", "aseprite",
];

/// Pictures of kinds that texfit does not read.
const UNREAD_EXTENSIONS: &[&str] =
    &["tif", "tiff", "exr", "hdr", "avif", "heic", "heif", "dng", "jxl", "qoi", "pvr", "basis"];

/// What a scan does with the files that a texfit manifest below its root lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Builds {
    /// They are not art. Other files in the same directories are.
    Skip,
    /// They are listed like any others.
    Include,
}

/// What a folder holds.
#[derive(Debug, Default)]
pub struct Scan {
    /// The art, in the order of its keys.
    pub files: Vec<ArtFile>,
    /// Art that cannot be opened or named, and folders that cannot be listed.
    pub problems: Vec<Problem>,
    /// Pictures of other kinds, and links that lead nowhere.
    pub passed_over: Vec<AssetKey>,
    /// The directories below the root, except those that hold only skipped output.
    pub folders: Vec<PathBuf>,
}

impl Scan {
    /// One line on what was passed over and might have been meant as art.
    pub fn passed_over_warning(&self) -> Option<String> {
        let others = match self.passed_over.len() {
            ..=1 => String::new(),
            count => format!(" and {} more", count - 1),
        };
        Some(format!(
            "passed over {}{others}: not a kind of picture that texfit reads, or a broken link",
            self.passed_over.iter().min()?
        ))
    }
}

/// Why a folder could not be scanned at all.
#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    /// It is missing, unreadable, or a file.
    #[error("cannot open the folder {}: {cause}", .folder.display())]
    Folder {
        /// The folder.
        folder: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// It holds more than [`MAX_ASSETS`].
    #[error("{} holds more than {MAX_ASSETS} assets; split it into several projects", .0.display())]
    TooMany(PathBuf),
    /// Its links repeat a directory too often.
    #[error(transparent)]
    TooManyPaths(#[from] TooManyPaths),
}

/// Lists the art in `folder` and below, through links. Hidden files and folders are passed over.
pub fn scan(folder: &Path, builds: Builds) -> Result<Scan, ScanError> {
    scan_to_depth(folder, builds, usize::MAX)
}

pub(super) fn scan_to_depth(folder: &Path, builds: Builds, depth: usize) -> Result<Scan, ScanError> {
    fs::read_dir(folder).map_err(|cause| ScanError::Folder { folder: folder.to_owned(), cause })?;
    let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let shown = |path: &Path| AssetKey::from(&*relative(path).to_string_lossy());
    let problem = |path: &Path, message: &dyn ToString| Problem::new(&shown(path), message.to_string());
    let mut scan = Scan::default();
    let mut generated = GeneratedFiles::default();
    for entry in walk_directory(folder, depth, |entry| !is_hidden(entry.path())) {
        match entry? {
            Ok(entry) if entry.file_type().is_file() && is_art(entry.path()) => {
                let length = entry.metadata().map_or(0, |metadata| metadata.len());
                match AssetKey::from_relative_path(&relative(entry.path())).map(AssetKey::composed) {
                    Some(key) if generated.contains(&key) => {}
                    Some(key) => scan.files.push(ArtFile::new(key, entry.into_path(), length)),
                    None => scan.problems.push(problem(entry.path(), &"its name is not Unicode; rename it")),
                }
            }
            Ok(entry) if entry.file_type().is_file() && has_extension(entry.path(), UNREAD_EXTENSIONS) => {
                scan.passed_over.push(shown(entry.path()))
            }
            Ok(entry) if entry.file_type().is_dir() => {
                if builds == Builds::Skip
                    && let Some(key) = AssetKey::from_relative_path(&relative(entry.path()))
                {
                    generated.read_manifest(entry.path(), &key);
                }
                scan.folders.push(entry.into_path());
            }
            Ok(_) => {}
            // A link back to an enclosing folder has no I/O error, and holds nothing new.
            Err(error) => {
                if let (Some(path), Some(cause)) = (error.path(), error.io_error())
                    && !is_hidden(path)
                {
                    match is_art(path) || path.is_dir() {
                        true => scan.problems.push(problem(path, &format_args!("cannot be read: {cause}"))),
                        // With no extension, a broken link probably led to a folder.
                        false => scan.passed_over.extend(path.extension().is_none().then(|| shown(path))),
                    }
                }
            }
        }
        if scan.files.len() > MAX_ASSETS {
            return Err(ScanError::TooMany(folder.to_owned()));
        }
    }
    generated.remove_output_directories(&mut scan.folders, &scan.files);
    scan.files.sort_unstable_by(|one, other| one.key.cmp(&other.key));
    let twins = scan.files.windows(2).filter(|pair| pair[0].key == pair[1].key);
    let message = "two files have this name, with its accents stored in two ways; delete or rename one";
    scan.problems.extend(twins.map(|pair| Problem::new(&pair[0].key, message)));
    scan.files.dedup_by(|one, other| one.key == other.key);
    Ok(scan)
}

fn is_art(path: &Path) -> bool {
    has_extension(path, EXTENSIONS) && !(has_extension(path, &["ase"]) && is_swatch_file(path))
}

/// Adobe's swatches share Aseprite's short extension.
fn is_swatch_file(path: &Path) -> bool {
    let mut signature = [0; 4];
    path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut signature)).is_ok()
        && &signature == b"ASEF"
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
