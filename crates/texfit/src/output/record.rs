//! `.texfit-outputs`: the files that texfit wrote in one directory, each with the hash of its content.
//!
//! It has a header line, and then one JSON object for each file. A run appends an entry before it renames the file,
//! so both versions stay recognised after a crash. It sorts the record and drops superseded entries when it ends.
//!
//! Entries are only looked up by the name of a file that the command has chosen, so a record cannot direct a write or
//! a deletion to any other path.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{AtomicFile, read_prefix};

pub const FILE_NAME: &str = ".texfit-outputs";
const HEADER: &str =
    "# texfit outputs, version 1. A rerun replaces these files, unless they have been edited.";
/// The largest file that is compared again with its line endings normalised.
const MAX_TEXT_LENGTH: u64 = 256 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordEntry {
    pub name: String,
    pub hash: String,
    pub command: String,
    /// The input that the file was made from, relative to the directory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// The length and modification time of a file, or `None` if it does not exist.
pub type FileStamp = Option<(u64, Option<SystemTime>)>;

pub fn get_file_stamp(path: &Path) -> FileStamp {
    path.symlink_metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

/// Returns the XXH3-128 hash of the content, in hexadecimal.
pub fn hash_content(mut content: impl Read) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match content.read(&mut buffer)? {
            0 => return Ok(format!("{:032x}", hasher.digest128())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

pub fn hash_file(path: &Path) -> io::Result<String> {
    hash_content(File::open(path)?)
}

/// Returns the last of `entries` that describes the content of `path`. Git may have converted its line endings.
pub fn find_matching_entry<'a>(entries: &'a [RecordEntry], path: &Path) -> Option<&'a RecordEntry> {
    let find_hash = |hash: String| entries.iter().rfind(|entry| entry.hash == hash);
    find_hash(hash_file(path).ok()?).or_else(|| {
        let text = String::from_utf8(read_prefix(path, MAX_TEXT_LENGTH)?).ok()?;
        find_hash(hash_content(text.replace("\r\n", "\n").as_bytes()).ok()?)
    })
}

#[derive(Debug)]
pub struct Record {
    path: PathBuf,
    stamp: FileStamp,
    /// By file name, oldest first.
    entries: BTreeMap<String, Vec<RecordEntry>>,
    /// Whether a file that is not a record has the record's name.
    is_foreign: bool,
}

impl Record {
    /// Returns an empty record. [`Self::refresh`] reads the file.
    pub fn new(directory: &Path) -> Self {
        Self { path: directory.join(FILE_NAME), stamp: None, entries: BTreeMap::new(), is_foreign: false }
    }

    /// Reads the file, if it has changed since the last call.
    pub fn refresh(&mut self) {
        let stamp = get_file_stamp(&self.path);
        if stamp == self.stamp {
            return;
        }
        self.stamp = stamp;
        self.entries.clear();
        let is_regular_file = self.path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
        let text = is_regular_file.then(|| fs::read(&self.path).ok()).flatten();
        let text = text.as_deref().map(String::from_utf8_lossy).unwrap_or_default();
        self.is_foreign = stamp.is_some() && !text.lines().any(|line| line == HEADER);
        // Skipping other lines tolerates an interrupted append, and the markers of a merge conflict.
        for entry in text.lines().filter_map(|line| serde_json::from_str::<RecordEntry>(line).ok()) {
            self.entries.entry(entry.name.clone()).or_default().push(entry);
        }
    }

    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }

    pub fn get_entries(&self, name: &str) -> &[RecordEntry] {
        self.entries.get(name).map_or(&[], Vec::as_slice)
    }

    /// Adds `entries` to the file, and replaces a foreign file. The caller must hold the directory's lock.
    pub fn append(&mut self, mut entries: Vec<RecordEntry>) -> io::Result<()> {
        entries.retain(|entry| self.get_entries(&entry.name).last() != Some(entry));
        if entries.is_empty() {
            return Ok(());
        }
        let lines = format_entries(&entries);
        let is_appendable = self.stamp.is_some() && !self.is_foreign;
        match is_appendable.then(|| File::options().append(true).open(&self.path)) {
            // The first newline ends a line that an interrupted run left incomplete.
            Some(Ok(mut file)) => file.write_all(format!("\n{lines}").as_bytes())?,
            _ => self.write_file(&(format_entries(self.entries.values().flatten()) + &lines))?,
        }
        self.stamp = get_file_stamp(&self.path);
        self.is_foreign = false;
        for entry in entries {
            self.entries.entry(entry.name.clone()).or_default().push(entry);
        }
        Ok(())
    }

    /// Rewrites the file with one entry for each existing file. The caller must hold the directory's lock.
    pub fn compact(&self) -> io::Result<()> {
        if self.stamp.is_none() || self.is_foreign {
            return Ok(());
        }
        let current_entries = self.entries.iter().filter_map(|(name, entries)| {
            let path = Some(self.path.with_file_name(name)).filter(|path| path.is_file())?;
            let matching_entry = if entries.len() > 1 { find_matching_entry(entries, &path) } else { None };
            matching_entry.or(entries.last())
        });
        let lines = format_entries(current_entries);
        if lines.is_empty() {
            fs::remove_file(&self.path)
        } else if fs::read(&self.path)? == format!("{HEADER}\n{lines}").as_bytes() {
            Ok(())
        } else {
            self.write_file(&lines)
        }
    }

    fn write_file(&self, lines: &str) -> io::Result<()> {
        let mut file = AtomicFile::new(self.path.clone());
        file.write_all(format!("{HEADER}\n{lines}").as_bytes())?;
        file.persist()
    }
}

fn format_entries<'a>(entries: impl IntoIterator<Item = &'a RecordEntry>) -> String {
    let format_line = |entry| serde_json::to_string(entry).expect("an entry has only strings") + "\n";
    entries.into_iter().map(format_line).collect()
}
