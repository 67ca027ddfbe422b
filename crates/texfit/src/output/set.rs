//! Files that are written together.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use foldhash::HashSet;
use tempfile::TempPath;

use super::{
    AtomicFile, DirectoryLock, Evidence, OutputError, OutputPolicy, get_relative_path,
    ownership::Owner,
    record::{self, FileStamp, RecordEntry, get_file_stamp, hash_content, hash_file},
    resolve_path,
};
use crate::key::fold;

/// Writes the file that the user named with `-o FILE`, unless it is one of `inputs`.
pub fn write_named_file(path: &Path, bytes: impl Into<Vec<u8>>, inputs: &[&Path]) -> Result<(), OutputError> {
    let policy = OutputPolicy::new("", inputs, false);
    OutputSet::new(&policy).with_file(path, bytes, Evidence::Named).commit()
}

/// Outputs that belong together. None is written unless all may be, and none is renamed into place until all are on
/// the disk. A file that already has its content is left alone, so that an engine does not import it again. A symbolic
/// link is written through.
pub struct OutputSet<'a> {
    policy: &'a OutputPolicy,
    source: Option<PathBuf>,
    files: Vec<OutputFile<'a>>,
    obsolete_paths: Vec<(PathBuf, Evidence<'a>)>,
}

/// An [`OutputSet`] that has been checked and written to temporary files. Dropping it deletes them.
pub struct StagedOutputs<'a>(OutputSet<'a>);

struct OutputFile<'a> {
    /// As the user knows it.
    path: PathBuf,
    resolved: PathBuf,
    content: Content,
    evidence: Evidence<'a>,
    /// The state of `resolved` when it was checked.
    stamp: FileStamp,
    is_unchanged: bool,
}

enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
    Temporary(TempPath),
}

impl<'a> OutputSet<'a> {
    /// Returns an empty set.
    pub fn new(policy: &'a OutputPolicy) -> Self {
        Self { policy, source: None, files: Vec::new(), obsolete_paths: Vec::new() }
    }

    /// Records `source` as the input of these outputs. While it exists, a run for another input cannot replace them.
    pub fn with_source(self, source: &Path) -> Self {
        Self { source: Some(resolve_path(source)), ..self }
    }

    /// Adds an output, as [`Self::add_file`] does.
    pub fn with_file(mut self, path: &Path, bytes: impl Into<Vec<u8>>, evidence: Evidence<'a>) -> Self {
        self.add_file(path, bytes, evidence);
        self
    }

    /// Adds an output. `evidence` applies to the file that is at `path` now.
    pub fn add_file(&mut self, path: &Path, bytes: impl Into<Vec<u8>>, evidence: Evidence<'a>) {
        self.add_content(path, Content::Bytes(bytes.into()), evidence);
    }

    /// Adds an output with the content of the file at `original`.
    pub(crate) fn add_copy(&mut self, path: &Path, original: PathBuf, evidence: Evidence<'a>) {
        self.add_content(path, Content::CopyOf(original), evidence);
    }

    /// Adds an output that was streamed to an [`AtomicFile`] for `path`.
    pub(crate) fn add_temporary(&mut self, path: &Path, temporary: TempPath, evidence: Evidence<'a>) {
        self.add_content(path, Content::Temporary(temporary), evidence);
    }

    /// Deletes `path` after the outputs are written, if it is an earlier output and this set does not write it.
    /// `force` does not extend to deletion.
    pub fn add_obsolete(&mut self, path: PathBuf, evidence: Evidence<'a>) {
        self.obsolete_paths.push((path, evidence));
    }

    /// Writes the outputs, and deletes the obsolete ones.
    pub fn commit(self) -> Result<(), OutputError> {
        self.stage()?.publish()
    }

    /// Does all that is likely to fail, and changes no existing file.
    pub(crate) fn stage(mut self) -> Result<StagedOutputs<'a>, OutputError> {
        let mut folded_paths = HashSet::default();
        for file in &mut self.files {
            if !folded_paths.insert(fold(&file.resolved.to_string_lossy())) {
                return Err(OutputError::Duplicate(file.path.clone()));
            }
            file.check(self.policy, self.source.as_deref())?;
        }
        for file in self.files.iter_mut().filter(|file| !file.is_unchanged) {
            file.write_temporary().map_err(OutputError::at(&file.path))?;
        }
        Ok(StagedOutputs(self))
    }

    fn add_content(&mut self, path: &Path, content: Content, evidence: Evidence<'a>) {
        let resolved = resolve_path(path);
        let path = path.to_owned();
        self.files.push(OutputFile { path, resolved, content, evidence, stamp: None, is_unchanged: false });
    }

    fn publish_in_directory(&self, directory: &Path, mut files: Vec<OutputFile>) -> Result<(), OutputError> {
        let source = self.source.as_deref();
        // The lock keeps the record and its files consistent. A rename alone is atomic without it.
        let is_recorded = files.iter().any(|file| matches!(file.evidence, Evidence::Record(_)));
        let _lock = is_recorded.then(|| DirectoryLock::acquire_exclusive(directory, || ()));
        let mut entries = Vec::new();
        for file in &mut files {
            // A concurrent run has written it since the first check.
            if get_file_stamp(&file.resolved) != file.stamp {
                file.check(self.policy, source)?;
            }
            if matches!(file.evidence, Evidence::Record(_)) {
                entries.push(RecordEntry {
                    name: file.resolved.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                    hash: file.content.compute_hash().map_err(OutputError::at(&file.path))?,
                    command: self.policy.command.to_owned(),
                    source: source.map(|source| get_relative_path(directory, source)),
                });
            }
        }
        files.retain(|file| !file.is_unchanged);
        if !entries.is_empty() {
            let appended = self.policy.with_record(directory, |record| record.append(entries));
            // A read-only directory that is up to date needs no record.
            if !files.is_empty() {
                appended.map_err(OutputError::at(&directory.join(record::FILE_NAME)))?;
            }
        }
        files.into_iter().try_for_each(OutputFile::persist)
    }

    fn delete_obsolete_files(&self, written_paths: &HashSet<PathBuf>) -> Result<(), OutputError> {
        for (path, evidence) in &self.obsolete_paths {
            let resolved = resolve_path(path);
            let is_deletable = !written_paths.contains(&resolved)
                && resolved.is_file()
                && !path.is_symlink()
                && !self.policy.is_input(&resolved)
                && self.policy.find_owner(&resolved, *evidence, self.source.as_deref()) == Owner::ThisCommand;
            if is_deletable
                && let Err(cause) = fs::remove_file(&resolved)
                && cause.kind() != io::ErrorKind::NotFound
            {
                return Err(OutputError::at(path)(cause));
            }
        }
        Ok(())
    }
}

impl StagedOutputs<'_> {
    /// Renames the outputs into place, and deletes the obsolete ones.
    pub fn publish(self) -> Result<(), OutputError> {
        let Self(mut set) = self;
        let written_paths = set.files.iter().map(|file| file.resolved.clone()).collect();
        let mut files_by_directory: BTreeMap<PathBuf, Vec<OutputFile>> = BTreeMap::new();
        for file in set.files.drain(..) {
            files_by_directory.entry(file.get_directory().to_owned()).or_default().push(file);
        }
        // Subdirectories come first, so that a manifest appears after the files that it lists.
        for (directory, files) in files_by_directory.into_iter().rev() {
            set.publish_in_directory(&directory, files)?;
        }
        set.delete_obsolete_files(&written_paths)
    }
}

impl OutputFile<'_> {
    fn get_directory(&self) -> &Path {
        self.resolved.parent().unwrap_or(&self.resolved)
    }

    /// Applies the ownership rule to the file at the path, and to the record that would list it.
    fn check(&mut self, policy: &OutputPolicy, source: Option<&Path>) -> Result<(), OutputError> {
        self.stamp = get_file_stamp(&self.resolved);
        self.is_unchanged = self.content.is_equal_to_file(&self.resolved);
        policy.check_replacement(&self.path, &self.resolved, || match self.is_unchanged {
            true => Owner::ThisCommand,
            false => policy.find_owner(&self.resolved, self.evidence, source),
        })?;
        let directory = self.get_directory();
        if matches!(self.evidence, Evidence::Record(_))
            && policy.with_record(directory, |record| record.is_foreign())
        {
            let record_path = directory.join(record::FILE_NAME);
            policy.check_replacement(&record_path, &record_path, || Owner::User)?;
        }
        Ok(())
    }

    fn write_temporary(&mut self) -> io::Result<()> {
        let mut file = AtomicFile::new(self.resolved.clone());
        match &self.content {
            Content::Bytes(bytes) => file.write_all(bytes)?,
            Content::CopyOf(original) => _ = io::copy(&mut File::open(original)?, &mut file)?,
            Content::Temporary(_) => return Ok(()),
        }
        self.content = Content::Temporary(file.close()?);
        Ok(())
    }

    fn persist(mut self) -> Result<(), OutputError> {
        self.write_temporary().map_err(OutputError::at(&self.path))?;
        let Content::Temporary(temporary) = self.content else { unreachable!("it has just been written") };
        temporary.persist(&self.resolved).map_err(|failure| OutputError::at(&self.path)(failure.error))
    }
}

impl Content {
    fn get_length(&self) -> io::Result<u64> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
            Self::CopyOf(path) => Ok(path.metadata()?.len()),
            Self::Temporary(path) => Ok(path.metadata()?.len()),
        }
    }

    fn compute_hash(&self) -> io::Result<String> {
        match self {
            Self::Bytes(bytes) => hash_content(bytes.as_slice()),
            Self::CopyOf(path) => hash_file(path),
            Self::Temporary(path) => hash_file(path),
        }
    }

    fn is_equal_to_file(&self, path: &Path) -> bool {
        let compare = || -> io::Result<bool> {
            let metadata = path.metadata()?;
            let has_same_length = metadata.is_file() && metadata.len() == self.get_length()?;
            Ok(has_same_length && hash_file(path)? == self.compute_hash()?)
        };
        compare().unwrap_or(false)
    }
}
