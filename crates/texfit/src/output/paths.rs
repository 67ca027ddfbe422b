//! Decides whether two paths refer to the same file.

use std::{
    fs::{self, File},
    io::Read,
    path::{Component, Path, PathBuf},
    sync::OnceLock,
};

use foldhash::HashSet;

/// Returns the canonical path that `path` has once its missing directories exist. `new/../a.png` resolves to
/// `a.png` whether or not `new` exists.
pub fn resolve_path(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    if let Ok(canonical) = path.canonicalize() {
        return canonical;
    }
    let mut components = path.components();
    match components.next_back() {
        Some(Component::Normal(name)) => {
            let joined = resolve_path(components.as_path()).join(name);
            joined.canonicalize().unwrap_or(joined)
        }
        Some(Component::ParentDir) => {
            let mut resolved = resolve_path(components.as_path());
            resolved.pop();
            resolved
        }
        _ => path.to_owned(),
    }
}

/// Returns the path from `directory` to `path`, with `/` separators. Both must be absolute, without `..`.
pub fn get_relative_path(directory: &Path, path: &Path) -> String {
    let common_count = directory.iter().zip(path).take_while(|(left, right)| left == right).count();
    let ascent = directory.iter().skip(common_count).map(|_| "..".into());
    let descent = path.iter().skip(common_count).map(|name| name.to_string_lossy());
    ascent.chain(descent).collect::<Vec<_>>().join("/")
}

/// Whether an output path means a directory: one exists there, or the path ends in a separator.
pub fn is_directory_path(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator) || resolve_path(path).is_dir()
}

/// Returns the paths of the entries of `directory`, or none if it cannot be read.
pub fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(resolve_path(directory)).into_iter().flatten().flatten();
    entries.map(|entry| directory.join(entry.file_name())).collect()
}

/// Returns at most the first `length` bytes of the regular file at `path`.
pub fn read_prefix(path: &Path, length: u64) -> Option<Vec<u8>> {
    // Opening a FIFO would block.
    if !path.is_file() {
        return None;
    }
    let mut prefix = Vec::new();
    File::open(path).ok()?.take(length).read_to_end(&mut prefix).ok()?;
    Some(prefix)
}

/// Identifies a file under any of its names. It holds no descriptor, since a run can have 200,000 inputs.
#[cfg(unix)]
pub type FileId = (u64, u64);
/// Without inode numbers, a hard link counts as another file. Replacing one leaves the other names unchanged.
#[cfg(not(unix))]
pub type FileId = PathBuf;

#[cfg(unix)]
pub fn get_file_id(path: &Path) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub fn get_file_id(path: &Path) -> Option<FileId> {
    path.canonicalize().ok()
}

pub fn is_same_file(left: &Path, right: &Path) -> bool {
    get_file_id(left).is_some_and(|id| Some(id) == get_file_id(right))
}

/// The files that a command reads.
#[derive(Debug, Default)]
pub struct InputSet {
    paths: Vec<PathBuf>,
    /// Computed on first use, so that a run that replaces nothing does not pay for it.
    ids: OnceLock<HashSet<FileId>>,
}

impl InputSet {
    /// Paths that do not exist are ignored.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { paths, ids: OnceLock::new() }
    }

    /// Whether `path` refers to one of the files, through `..`, a symbolic link, a hard link or another letter case.
    pub fn contains(&self, path: &Path) -> bool {
        let list_ids = || self.paths.iter().filter_map(|input| get_file_id(input)).collect();
        let id = get_file_id(path).or_else(|| get_file_id(&resolve_path(path)));
        id.is_some_and(|id| self.ids.get_or_init(list_ids).contains(&id))
    }
}
