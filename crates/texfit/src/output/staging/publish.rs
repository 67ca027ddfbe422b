//! Replaces output directories with their staged versions: all of them, or none.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{
    OutputState, StagingDirectory,
    file_system::{create_directory_like, is_mount_point, link_file, move_file, try_exchange},
    in_place::{self, Change},
};
use crate::output::{OutputError, copy_permissions, ownership::Owner, paths::is_same_file};

/// How a directory was published, which determines how that is undone.
#[derive(Clone, Copy)]
enum Method {
    /// There was no earlier version.
    Created,
    /// The earlier version is in the staging directory.
    Exchanged,
    /// The earlier version is in the backup directory.
    Renamed,
    InPlace,
}

/// What the output directory holds, by paths relative to it.
#[derive(Default)]
struct Contents {
    /// Parents come before their children.
    directories: Vec<PathBuf>,
    /// Files that stay, such as an engine's `.meta` files, and empty directories.
    retained: Vec<PathBuf>,
    /// Files that are deleted without being replaced.
    obsolete: Vec<PathBuf>,
    has_mount_point: bool,
}

/// Publishes every directory. If one fails, the others are restored.
pub fn publish_directories(directories: &[&StagingDirectory]) -> Result<(), OutputError> {
    let mut published = Vec::new();
    for directory in directories {
        match directory.publish() {
            Ok(method) => published.push((directory, method)),
            Err(error) => {
                for (directory, method) in published {
                    // The first error is the one to report.
                    let _ = directory.revert(method);
                }
                return Err(error);
            }
        }
    }
    let mut outcome = Ok(());
    for (directory, method) in published {
        outcome = outcome.and(directory.finish(method));
    }
    outcome
}

impl StagingDirectory {
    /// Fails if something in the output directory conflicts with what has been staged.
    pub fn check_conflicts(&self) -> Result<(), OutputError> {
        self.list_contents().map(drop)
    }

    fn publish(&self) -> Result<Method, OutputError> {
        if !self.output_directory.exists() {
            fs::rename(&self.staging_directory, &self.output_directory)
                .map_err(OutputError::at(&self.output_directory))?;
            return Ok(Method::Created);
        }
        let contents = self.list_contents()?;
        let is_sibling = !self.staging_directory.starts_with(&self.output_directory);
        // Overlay file systems, and Windows while a file is open, also refuse to rename a directory.
        if is_sibling && !contents.has_mount_point && self.carry_over(&contents).is_ok() {
            if try_exchange(&self.staging_directory, &self.output_directory) {
                return Ok(Method::Exchanged);
            }
            if fs::rename(&self.output_directory, &self.backup_directory).is_ok() {
                fs::rename(&self.staging_directory, &self.output_directory)
                    .map_err(OutputError::at(&self.output_directory))?;
                return Ok(Method::Renamed);
            }
        }
        let changes = self.list_changes(contents.obsolete);
        in_place::apply(&self.output_directory, &self.staging_directory, &self.backup_directory, &changes)?;
        Ok(Method::InPlace)
    }

    /// With [`Self::clean_up`], which runs on drop, this restores the earlier version.
    fn revert(&self, method: Method) -> io::Result<()> {
        match method {
            Method::Created | Method::Renamed => fs::rename(&self.output_directory, &self.staging_directory)?,
            Method::Exchanged => _ = try_exchange(&self.staging_directory, &self.output_directory),
            Method::InPlace => {}
        }
        Ok(())
    }

    fn finish(&self, method: Method) -> Result<(), OutputError> {
        match method {
            Method::Created => Ok(()),
            Method::Exchanged => self.recover_user_files(&self.staging_directory),
            Method::Renamed => self.recover_user_files(&self.backup_directory),
            Method::InPlace => {
                in_place::commit(&self.backup_directory).map_err(OutputError::at(&self.backup_directory))
            }
        }
    }

    fn list_contents(&self) -> Result<Contents, OutputError> {
        let mut contents = Contents::default();
        if !self.output_directory.exists() {
            return Ok(contents);
        }
        let is_visible = |entry: &DirEntry| {
            entry.path() != self.staging_directory && entry.path() != self.backup_directory
        };
        for entry in WalkDir::new(&self.output_directory).min_depth(1).into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| OutputError::at(&self.output_directory)(error.into()))?;
            let path = entry.path();
            let name = path.strip_prefix(&self.output_directory).expect("the walk stays inside").to_owned();
            if entry.file_type().is_dir() {
                contents.has_mount_point |= is_mount_point(path);
                if fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none()) {
                    contents.retained.push(name.clone());
                }
                contents.directories.push(name);
                continue;
            }
            match self.staging_directory.join(&name).symlink_metadata() {
                // `write_file` has checked it, unless it appeared afterwards.
                Ok(staged) if staged.is_file() => {
                    if !self.is_unchanged(&name) {
                        self.policy.check_replacement(path, path, || self.find_owner(path))?;
                    }
                }
                // The outputs need a directory at its path.
                Ok(_) if path.is_dir() => {
                    let expected = "directory, but a symbolic link to one";
                    return Err(OutputError::WrongFileType { path: path.to_owned(), expected });
                }
                Ok(_) => {
                    self.policy.check_replacement(path, path, || self.find_owner(path))?;
                    contents.obsolete.push(name);
                }
                Err(_) if self.is_retained(&name) || self.policy.is_input(path) => {
                    contents.retained.push(name)
                }
                Err(_) => contents.obsolete.push(name),
            }
        }
        Ok(contents)
    }

    /// Whether the published file `name` has the content of the staged one.
    fn is_unchanged(&self, name: &Path) -> bool {
        let published = self.output_directory.join(name);
        let staged = self.staging_directory.join(name);
        let has_same_content = || {
            let get_length = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
            get_length(&published) == get_length(&staged)
                && fs::read(&staged).is_ok_and(|bytes| super::has_content(&published, &bytes))
        };
        is_same_file(&published, &staged) || has_same_content()
    }

    /// Whether the file `name` belongs to the user, and no output replaces it.
    fn is_retained(&self, name: &Path) -> bool {
        let key = name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let state = self.lock_index().0.get(&key).copied();
        match state {
            Some(state) => state == OutputState::UserOwned,
            None => self.find_owner(&self.output_directory.join(name)) == Owner::User,
        }
    }

    /// Links the retained files into the staging directory, and copies the permissions of the directories.
    fn carry_over(&self, contents: &Contents) -> io::Result<()> {
        for name in &contents.retained {
            let published = self.output_directory.join(name);
            let staged = self.staging_directory.join(name);
            self.create_parent_directories(name)?;
            if published.symlink_metadata()?.is_dir() {
                create_directory_like(&published, &staged)?;
            } else {
                link_file(&published, &staged)?;
            }
        }
        for name in contents.directories.iter().rev().chain([&PathBuf::new()]) {
            copy_permissions(&self.output_directory.join(name), &self.staging_directory.join(name));
        }
        Ok(())
    }

    /// Returns the deletions, then the writes, and the manifest last.
    fn list_changes(&self, obsolete: Vec<PathBuf>) -> Vec<Change> {
        let mut changes: Vec<Change> =
            obsolete.into_iter().map(|name| Change { name, digest: None }).collect();
        for (name, state) in self.get_index().0 {
            if let OutputState::Hashed(digest) = state
                && !self.is_unchanged(name.as_ref())
            {
                changes.push(Change { name: name.into(), digest: Some(digest) });
            }
        }
        changes.sort_by_key(|change| change.name == Path::new(self.manifest_name));
        changes
    }

    /// Moves the files that another program saved during the swap out of the earlier version, which is then deleted.
    fn recover_user_files(&self, earlier_version: &Path) -> Result<(), OutputError> {
        for entry in WalkDir::new(earlier_version).into_iter().flatten() {
            let name = entry.path().strip_prefix(earlier_version).expect("the walk stays inside");
            let published = self.output_directory.join(name);
            let get_modified = |path: &Path| path.symlink_metadata().and_then(|data| data.modified()).ok();
            let is_newer = || get_modified(entry.path()) > get_modified(&published);
            if entry.file_type().is_file() && self.is_retained(name) && !published.is_dir() && is_newer() {
                move_file(entry.path(), &published).map_err(OutputError::at(&published))?;
            }
        }
        Ok(())
    }
}
