//! The rule that decides whether a file may be replaced.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use foldhash::HashMap;

use super::{
    DirectoryLock, InputSet, OutputError,
    paths::is_same_file,
    record::{Record, find_matching_entry},
    resolve_path,
};

/// Tells whether the file at a path is an earlier output, from a mark in it or from a manifest that lists it.
pub type Recogniser<'a> = &'a dyn Fn(&Path) -> bool;

/// What shows that the file at an output's path may be replaced.
#[derive(Clone, Copy)]
pub enum Evidence<'a> {
    /// The user named the path with `-o FILE`.
    Named,
    /// The format carries a mark, which the recogniser reads.
    Mark(Recogniser<'a>),
    /// The directory's `.texfit-outputs` has the file's hash. The recogniser decides for a file that has no entry,
    /// such as the output of an earlier version.
    Record(Recogniser<'a>),
}

impl Evidence<'_> {
    /// For a format that has no mark and no manifest.
    pub const RECORD: Self = Evidence::Record(&|_| false);
}

/// Who the file at an output's path belongs to.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Owner {
    /// An earlier run of this command, for the same source.
    ThisCommand,
    /// Another command or another source, which the string names.
    OtherOrigin(String),
    User,
}

/// What one run of a command may replace. All of the run's [`OutputSet`](super::OutputSet)s share it.
#[derive(Debug)]
pub struct OutputPolicy {
    pub(super) command: &'static str,
    inputs: InputSet,
    force: bool,
    /// By resolved directory.
    records: Mutex<HashMap<PathBuf, Record>>,
}

impl OutputPolicy {
    /// `command` is stored with each recorded output. `force` allows replacing any file except one of `inputs`.
    pub fn new(
        command: &'static str,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        force: bool,
    ) -> Self {
        Self { command, inputs: InputSet::new(inputs), force, records: Mutex::default() }
    }

    /// Fails if the file at `path` may not be replaced. It lets a command fail before it does slow work.
    pub fn check_path(&self, path: &Path, evidence: Evidence) -> Result<(), OutputError> {
        let resolved = resolve_path(path);
        self.check_replacement(path, &resolved, || self.find_owner(&resolved, evidence, None))
    }

    /// Fails if `path` refers to an input.
    pub fn check_not_input(&self, path: &Path) -> Result<(), OutputError> {
        if self.is_input(path) { Err(OutputError::IsInput(path.to_owned())) } else { Ok(()) }
    }

    pub(super) fn is_input(&self, path: &Path) -> bool {
        self.inputs.contains(path)
    }

    pub(crate) fn is_forced(&self) -> bool {
        self.force
    }

    /// The ownership rule: fails if the file at `resolved` may not be replaced. Errors name it as `path`.
    pub(super) fn check_replacement(
        &self,
        path: &Path,
        resolved: &Path,
        find_owner: impl FnOnce() -> Owner,
    ) -> Result<(), OutputError> {
        if resolved.symlink_metadata().is_err() {
            return Ok(());
        }
        if self.is_input(resolved) {
            return Err(OutputError::IsInput(path.to_owned()));
        }
        if resolved.exists() && !resolved.is_file() {
            return Err(OutputError::WrongFileType { path: path.to_owned(), expected: "regular file" });
        }
        if self.force {
            return Ok(());
        }
        match find_owner() {
            Owner::ThisCommand => Ok(()),
            Owner::OtherOrigin(origin) => Err(OutputError::OtherOrigin { path: path.to_owned(), origin }),
            Owner::User => Err(OutputError::NotOwned(path.to_owned())),
        }
    }

    /// Returns the owner of the existing file at `resolved`. `source` is the input of the output that replaces it.
    pub(super) fn find_owner(&self, resolved: &Path, evidence: Evidence, source: Option<&Path>) -> Owner {
        let recognise = |is_output: Recogniser| match resolved.is_file() && is_output(resolved) {
            true => Owner::ThisCommand,
            false => Owner::User,
        };
        match evidence {
            Evidence::Named => Owner::ThisCommand,
            Evidence::Mark(is_output) => recognise(is_output),
            Evidence::Record(is_output) => {
                self.find_recorded_owner(resolved, source).unwrap_or_else(|| recognise(is_output))
            }
        }
    }

    /// Returns `None` if the record has no entry for the file.
    fn find_recorded_owner(&self, resolved: &Path, source: Option<&Path>) -> Option<Owner> {
        let directory = resolved.parent()?;
        let name = resolved.file_name()?.to_string_lossy();
        let entries = self.with_record(directory, |record| record.get_entries(&name).to_vec());
        if entries.is_empty() {
            return None;
        }
        let Some(entry) = find_matching_entry(&entries, resolved) else { return Some(Owner::User) };
        if entry.command != self.command {
            return Some(Owner::OtherOrigin(format!("`texfit {}`", entry.command.escape_debug())));
        }
        // A source that no longer exists was renamed or deleted, so it gives up its outputs.
        let earlier_source = entry.source.as_ref().map(|relative| resolve_path(&directory.join(relative)));
        Some(match (earlier_source, source) {
            (Some(earlier), Some(source)) if earlier.exists() && !is_same_file(&earlier, source) => {
                Owner::OtherOrigin(earlier.display().to_string())
            }
            _ => Owner::ThisCommand,
        })
    }

    /// Calls `action` with the current record of the resolved `directory`.
    pub(super) fn with_record<T>(&self, directory: &Path, action: impl FnOnce(&mut Record) -> T) -> T {
        let mut records = self.records.lock().expect("nothing panics under this lock");
        let record = records.entry(directory.to_owned()).or_insert_with(|| Record::new(directory));
        record.refresh();
        action(record)
    }
}

/// Compacts each record once for the run. Doing so for each file would take quadratic time.
impl Drop for OutputPolicy {
    fn drop(&mut self) {
        for (directory, _) in self.records.get_mut().into_iter().flatten() {
            let _lock = DirectoryLock::acquire_exclusive(directory, || ());
            // It is read again, since a length and a time can miss a concurrent change.
            let mut record = Record::new(directory);
            record.refresh();
            // A record that is not compacted is still valid.
            let _ = record.compact();
        }
    }
}
