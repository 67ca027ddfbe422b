//! A directory of outputs that is replaced as a whole. It is written to a hidden directory, under a lock.

mod file_system;
mod in_place;
mod publish;

use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
};

use file_system::{create_directory_like, is_replaceable, link_file, remove_tree};
pub use publish::publish_directories;
use serde::{Deserialize, Serialize};

use super::{DirectoryLock, OutputError, OutputPolicy, copy_permissions, ownership::Owner, resolve_path};
use crate::{Digest, parallel};

/// The files of a directory, by their `/`-separated names.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct OutputIndex(BTreeMap<String, OutputState>);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum OutputState {
    Hashed(Digest),
    /// The file belongs to the user, even if the last run wrote it.
    UserOwned,
}

/// The next version of an output directory. Dropping it leaves the last version as it was.
pub struct StagingDirectory {
    policy: Arc<OutputPolicy>,
    output_directory: PathBuf,
    staging_directory: PathBuf,
    /// Holds the last version while it is replaced by any means other than an atomic exchange.
    backup_directory: PathBuf,
    /// The file that lists the others. It is published last.
    manifest_name: &'static str,
    /// The files that the last run wrote.
    owned_paths: HashSet<PathBuf>,
    index: Mutex<OutputIndex>,
    _lock: (Option<File>, Option<DirectoryLock>),
}

impl StagingDirectory {
    /// Locks the directory at `path`, and undoes an interrupted run. If `path` is a symbolic link, the link stays.
    pub fn open(
        policy: Arc<OutputPolicy>,
        path: &Path,
        manifest_name: &'static str,
        on_wait: impl FnOnce(),
    ) -> Result<Self, OutputError> {
        let output_directory = resolve_path(path);
        if output_directory.symlink_metadata().is_ok() && !output_directory.is_dir() {
            return Err(OutputError::WrongFileType { path: path.to_owned(), expected: "directory" });
        }
        let is_replaceable = is_replaceable(&output_directory);
        let name = output_directory.file_name().unwrap_or_default().display();
        let get_hidden_path = |purpose: &str| match is_replaceable {
            true => output_directory.with_file_name(format!(".{name}.texfit-{purpose}")),
            false => output_directory.join(format!(".texfit-{purpose}")),
        };
        let lock = if is_replaceable {
            let lock_path = get_hidden_path("lock");
            (Some(lock_file(&lock_path, on_wait).map_err(OutputError::at(&lock_path))?), None)
        } else {
            (None, Some(DirectoryLock::acquire_exclusive(&output_directory, on_wait)))
        };
        let staging = Self {
            policy,
            staging_directory: get_hidden_path("new"),
            backup_directory: get_hidden_path("old"),
            output_directory,
            manifest_name,
            owned_paths: HashSet::new(),
            index: Mutex::default(),
            _lock: lock,
        };
        staging.clean_up().map_err(OutputError::at(&staging.staging_directory))?;
        Ok(staging)
    }

    /// Returns the resolved output directory.
    pub fn get_path(&self) -> &Path {
        &self.output_directory
    }

    /// Declares that the last run wrote the manifest and the files `names`. The names are only compared with what is
    /// in the directory, so they cannot refer to anything outside it.
    pub fn set_owned_files(&mut self, names: &[String]) {
        let names = names.iter().map(String::as_str).chain([self.manifest_name]);
        self.owned_paths = names.map(|name| self.output_directory.join(name)).collect();
    }

    /// Stages the file `name`. If the published file has the same content, it stays, with its modification time.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), OutputError> {
        let published = self.output_directory.join(name);
        let staged = self.staging_directory.join(name);
        let is_unchanged = has_content(&published, bytes);
        if !is_unchanged {
            self.policy.check_replacement(&published, &published, || self.find_owner(&published))?;
        }
        let previous =
            self.lock_index().0.insert(name.to_owned(), OutputState::Hashed(Digest::of_bytes(bytes)));
        let write = || {
            // The staged file may be a hard link to the published one, which must not be written through.
            if let Some(OutputState::Hashed(_)) = previous {
                fs::remove_file(&staged)?;
            }
            self.create_parent_directories(name)?;
            if is_unchanged {
                return link_file(&published, &staged);
            }
            fs::write(&staged, bytes)?;
            copy_permissions(&published, &staged);
            Ok(())
        };
        write().map_err(OutputError::at(&published))
    }

    /// Deletes the staged file `name`.
    pub fn remove_file(&self, name: &str) -> Result<(), OutputError> {
        self.lock_index().0.remove(name);
        fs::remove_file(self.staging_directory.join(name))
            .map_err(OutputError::at(&self.output_directory.join(name)))
    }

    /// Leaves the published file `name` as it is, even if the last run wrote it.
    pub fn keep_file(&self, name: &str) {
        self.lock_index().0.insert(name.to_owned(), OutputState::UserOwned);
    }

    /// Reads the staged file `name`.
    pub fn read_file(&self, name: &str) -> Result<Vec<u8>, OutputError> {
        fs::read(self.staging_directory.join(name))
            .map_err(OutputError::at(&self.output_directory.join(name)))
    }

    /// Returns the hash of the staged file `name`.
    pub fn get_digest(&self, name: &str) -> Option<Digest> {
        match self.lock_index().0.get(name)? {
            OutputState::Hashed(digest) => Some(*digest),
            OutputState::UserOwned => None,
        }
    }

    /// Returns what has been staged.
    pub fn get_index(&self) -> OutputIndex {
        self.lock_index().clone()
    }

    /// Whether the output directory has every file of `index`.
    pub fn is_published(&self, index: &OutputIndex) -> bool {
        let are_published = parallel::map(&index.0, |(name, state)| {
            let path = self.output_directory.join(name);
            match state {
                OutputState::Hashed(digest) => {
                    path.is_file() && fs::read(path).is_ok_and(|bytes| Digest::of_bytes(&bytes) == *digest)
                }
                OutputState::UserOwned => path.exists(),
            }
        });
        !are_published.contains(&false)
    }

    fn lock_index(&self) -> MutexGuard<'_, OutputIndex> {
        self.index.lock().expect("nothing panics under this lock")
    }

    /// Where the file system ignores letter case, the last run may have spelled `published` differently.
    fn find_owner(&self, published: &Path) -> Owner {
        let is_owned = self.owned_paths.contains(published)
            || !published.is_symlink() && self.owned_paths.contains(&resolve_path(published));
        if is_owned { Owner::ThisCommand } else { Owner::User }
    }

    /// Creates the staged parents of the file `name`. They are never more accessible than the published ones.
    fn create_parent_directories(&self, name: impl AsRef<Path>) -> io::Result<()> {
        let Some(parent) = name.as_ref().parent() else { return Ok(()) };
        let staged = self.staging_directory.join(parent);
        if staged.is_dir() {
            return Ok(());
        }
        self.create_parent_directories(parent)?;
        create_directory_like(&self.output_directory.join(parent), &staged)
    }

    /// Restores the last version if its replacement is incomplete, and deletes the hidden directories.
    fn clean_up(&self) -> io::Result<()> {
        in_place::roll_back(&self.output_directory, &self.backup_directory)?;
        if self.backup_directory.exists() && !self.output_directory.exists() {
            fs::rename(&self.backup_directory, &self.output_directory)?;
        }
        remove_tree(&self.backup_directory)?;
        remove_tree(&self.staging_directory)
    }
}

impl Drop for StagingDirectory {
    fn drop(&mut self) {
        // The next run tries again, and reports a failure.
        let _ = self.clean_up();
    }
}

fn has_content(path: &Path, bytes: &[u8]) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|content| content == bytes)
}

fn lock_file(path: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::options().create(true).truncate(false).write(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            on_wait();
            file.lock()?;
        }
        outcome => outcome?,
    }
    Ok(file)
}
