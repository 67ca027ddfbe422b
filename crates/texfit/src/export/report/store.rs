//! `.texfit-report`: the reports' pictures. They contain the source art, so they are kept outside the output directory.
//!
//! The store is in an ancestor of the output directory, where report.html finds it by trying each ancestor in turn.
//! The page therefore contains no path, and has the same bytes on every machine.
//!
//! Pictures are named for their content, and shared by all reports. Each report has a usage file that lists its
//! pictures. The last build to close the store deletes the pictures that no existing report uses.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex},
};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::Picture;
use crate::{
    Digest,
    output::{
        DirectoryLock, Evidence, OutputError, OutputPolicy, OutputSet, TEMPORARY_PREFIX, copy_permissions,
        get_relative_path, list_directory, resolve_path,
    },
};

const DIRECTORY_NAME: &str = ".texfit-report";
const USAGE_EXTENSION: &str = "usage";

/// An open store. Dropping it deletes unused pictures.
pub struct PreviewStore {
    directory: PathBuf,
    policy: Arc<OutputPolicy>,
    /// The pictures that a thread of this build has found or is writing.
    claimed_names: Mutex<HashSet<String>>,
    /// Every build holds it shared, so that none deletes a picture that another has written but not yet listed.
    lock: DirectoryLock,
    temporary_directory: Option<TempDir>,
}

/// The pictures that one report uses.
#[derive(Serialize, Deserialize)]
struct Usage {
    /// The path of report.html, relative to the store.
    report: String,
    pictures: BTreeSet<String>,
}

impl PreviewStore {
    /// Opens or creates the store for a build of `art` into `out`. If it has no writable location, the store is a
    /// temporary directory.
    pub fn open(art: &Path, out: &Path, policy: Arc<OutputPolicy>) -> Result<Self, OutputError> {
        let mut locations = list_locations(art, out).into_iter();
        if let Some(directory) = locations.find(|directory| create_store(directory, art).is_ok()) {
            return Ok(Self::new(&directory, policy, None));
        }
        let temporary = tempfile::tempdir().map_err(OutputError::at(&std::env::temp_dir()))?;
        let directory = temporary.path().to_owned();
        Ok(Self::new(&directory, policy, Some(temporary)))
    }

    /// Deletes the unused pictures of earlier builds of `art` into `out`, and creates no store.
    pub fn clean(art: &Path, out: &Path, policy: &Arc<OutputPolicy>) {
        for directory in list_locations(art, out).iter().filter(|directory| directory.is_dir()) {
            drop(Self::new(directory, Arc::clone(policy), None));
        }
    }

    fn new(directory: &Path, policy: Arc<OutputPolicy>, temporary_directory: Option<TempDir>) -> Self {
        Self {
            directory: resolve_path(directory),
            policy,
            claimed_names: Mutex::default(),
            lock: DirectoryLock::acquire_shared(directory),
            temporary_directory,
        }
    }

    /// Whether the pictures are deleted when the build ends.
    pub fn is_temporary(&self) -> bool {
        self.temporary_directory.is_some()
    }

    /// Returns the path of the picture `name`.
    pub fn get_path(&self, name: &str) -> PathBuf {
        self.directory.join(Picture::get_file_name(name))
    }

    /// Whether the picture `name` is stored.
    pub fn contains(&self, name: &str) -> bool {
        Picture::is_script(&self.get_path(name))
    }

    /// Whether the picture `name` is stored or being written. If not, the caller must write it.
    pub fn try_reuse(&self, name: &str) -> bool {
        let is_first =
            self.claimed_names.lock().expect("nothing panics under this lock").insert(name.to_owned());
        !is_first || self.contains(name)
    }

    /// Stores `picture` as `name`.
    pub fn write_picture(&self, name: &str, picture: &Picture) -> Result<(), OutputError> {
        let evidence = Evidence::Mark(&Picture::is_script);
        OutputSet::new(&self.policy)
            .with_file(&self.get_path(name), picture.to_script(name), evidence)
            .commit()
    }

    /// Adds to `outputs` the usage file that keeps `pictures` for as long as the page at `report` exists.
    pub fn add_usage(&self, outputs: &mut OutputSet, report: &Path, pictures: &BTreeSet<String>) {
        let report = get_relative_path(&self.directory, &resolve_path(report));
        let path = self.directory.join(format!("{}.{USAGE_EXTENSION}", Digest::of_bytes(report.as_bytes())));
        let usage = Usage { report, pictures: pictures.clone() };
        let json = serde_json::to_vec(&usage).expect("it has only strings");
        outputs.add_file(&path, json, Evidence::Mark(&|path| read_usage(path).is_some()));
    }

    fn delete_unused_files(&self) -> Result<(), OutputError> {
        let paths = list_directory(&self.directory);
        let mut outputs = OutputSet::new(&self.policy);
        let mut used_paths = HashSet::default();
        for (path, usage) in paths.iter().filter_map(|path| Some((path, read_usage(path)?))) {
            if self.directory.join(&usage.report).exists() {
                used_paths.extend(usage.pictures.iter().map(|name| self.get_path(name)));
                used_paths.insert(path.clone());
            }
        }
        for path in paths.into_iter().filter(|path| !used_paths.contains(path)) {
            outputs.add_obsolete(path, Evidence::Mark(&is_store_file));
        }
        outputs.commit()
    }
}

impl Drop for PreviewStore {
    fn drop(&mut self) {
        if self.lock.try_upgrade() {
            // The next build tries again.
            let _ = self.delete_unused_files();
        }
    }
}

/// Returns the possible paths of the store, best first.
///
/// A parent of `out` may be shipped too, as `public` is for `public/textures`. The nearest ancestor that also contains
/// `art` is not, since it holds the source art already. If that is a system directory, the ancestors of `out` below it
/// are used, outermost first. If `out` contains `art`, there is no path, since every ancestor is outside the project.
fn list_locations(art: &Path, out: &Path) -> Vec<PathBuf> {
    let resolved_art = resolve_path(art);
    let resolved_out = resolve_path(out);
    if resolved_art.starts_with(&resolved_out) {
        return Vec::new();
    }
    // A browser resolves `..` in a URL without following symbolic links.
    let has_parent_component = out.components().any(|component| component == Component::ParentDir);
    let absolute_out = std::path::absolute(out).ok().filter(|_| !has_parent_component);
    let absolute_out = absolute_out.unwrap_or_else(|| resolved_out.clone());
    let is_outside = |ancestor: &&Path| !resolve_path(ancestor).starts_with(&resolved_out);
    let mut locations = Vec::new();
    for ancestor in absolute_out.ancestors().filter(is_outside) {
        if is_system_directory(ancestor) {
            break;
        }
        if resolved_art.starts_with(resolve_path(ancestor)) {
            return vec![ancestor.join(DIRECTORY_NAME)];
        }
        locations.insert(0, ancestor.join(DIRECTORY_NAME));
    }
    locations
}

/// Whether `directory` is the file system's root, the temporary directory, or shared by all users as /tmp is.
fn is_system_directory(directory: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        const STICKY_BIT: u32 = 0o1000;
        if directory.metadata().is_ok_and(|metadata| metadata.mode() & STICKY_BIT != 0) {
            return true;
        }
    }
    directory.parent().is_none() || resolve_path(directory) == resolve_path(&std::env::temp_dir())
}

/// Creates the store if it is missing, no more readable than `art`. Fails if it is not writable.
fn create_store(directory: &Path, art: &Path) -> io::Result<()> {
    if !directory.is_dir() {
        fs::create_dir_all(directory)?;
        if !art.metadata()?.permissions().readonly() {
            copy_permissions(art, directory);
        }
        fs::write(directory.join(".gitignore"), "*\n")?;
    }
    tempfile::tempfile_in(directory).map(drop)
}

fn read_usage(path: &Path) -> Option<Usage> {
    path.extension().filter(|extension| *extension == USAGE_EXTENSION)?;
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Whether the file at `path` is a picture, a usage file, or the temporary file of an interrupted build.
fn is_store_file(path: &Path) -> bool {
    let is_temporary =
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY_PREFIX));
    is_temporary || Picture::is_script(path) || read_usage(path).is_some()
}
