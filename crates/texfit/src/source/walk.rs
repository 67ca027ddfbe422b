//! The directory walk of every listing of art. It follows links, and bounds how often they repeat a directory.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use walkdir::{DirEntry, WalkDir};

/// The most paths by which links may lead to one directory. Chained links multiply them exponentially.
pub const MAX_PATHS_PER_DIRECTORY: usize = 1000;

/// Links lead to one directory by more than [`MAX_PATHS_PER_DIRECTORY`] paths.
#[derive(Debug, thiserror::Error)]
#[error(
    "links lead to the directory {} by more than {MAX_PATHS_PER_DIRECTORY} paths; remove some of the links",
    .directory.display()
)]
pub struct TooManyPaths {
    /// Its canonical path.
    pub directory: PathBuf,
}

/// Yields what is below `root`, each directory before its contents, except what `is_included` rejects.
/// The caller must stop at [`TooManyPaths`]. The inner error concerns one entry.
pub fn walk_directory(
    root: &Path,
    max_depth: usize,
    is_included: impl FnMut(&DirEntry) -> bool,
) -> impl Iterator<Item = Result<walkdir::Result<DirEntry>, TooManyPaths>> {
    let mut path_counts: HashMap<PathBuf, usize> = HashMap::default();
    let walk = WalkDir::new(root).min_depth(1).max_depth(max_depth).follow_links(true);
    walk.into_iter().filter_entry(is_included).map(move |result| {
        if let Ok(entry) = &result
            && entry.file_type().is_dir()
            && let Ok(directory) = entry.path().canonicalize()
        {
            let path_count = path_counts.entry(directory.clone()).or_default();
            *path_count += 1;
            if *path_count > MAX_PATHS_PER_DIRECTORY {
                return Err(TooManyPaths { directory });
            }
        }
        Ok(result)
    })
}
