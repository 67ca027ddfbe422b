//! Replaces the files of a directory that cannot be renamed, such as a mount point, one at a time.
//!
//! The old files are linked into a backup directory, beside a journal of the changes. While the journal exists, a
//! failed run or the next run rolls the changes back.

use std::{
    fs,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::file_system::{create_directory_like, link_file, move_file};
use crate::{
    Digest,
    output::{AtomicFile, OutputError, paths::is_same_file, resolve_path},
};

const JOURNAL_NAME: &str = ".texfit-journal";
const BACKUP_FILES: &str = "files";

#[derive(Serialize, Deserialize)]
pub struct Change {
    /// Relative to the output directory.
    pub name: PathBuf,
    /// The hash of the staged file, or `None` for a deletion.
    pub digest: Option<Digest>,
}

/// Applies `changes` in order. They are rolled back unless [`commit`] follows.
pub fn apply(output: &Path, staging: &Path, backup: &Path, changes: &[Change]) -> Result<(), OutputError> {
    create_directory_like(output, backup).map_err(OutputError::at(backup))?;
    for Change { name, .. } in changes {
        let published = output.join(name);
        if published.symlink_metadata().is_ok() {
            let copy = backup.join(BACKUP_FILES).join(name);
            let created = copy.parent().map_or(Ok(()), fs::create_dir_all);
            created.and_then(|()| link_file(&published, &copy)).map_err(OutputError::at(&published))?;
        }
    }
    write_journal(backup, changes).map_err(OutputError::at(backup))?;
    for Change { name, digest } in changes {
        let published = output.join(name);
        let outcome = match digest {
            Some(_) => move_file(&staging.join(name), &published),
            None => fs::remove_file(&published),
        };
        outcome.map_err(OutputError::at(&published))?;
        if digest.is_none() {
            remove_empty_parents(output, name);
        }
    }
    Ok(())
}

/// Makes the applied changes permanent.
pub fn commit(backup: &Path) -> io::Result<()> {
    fs::remove_file(backup.join(JOURNAL_NAME))
}

/// Undoes the changes in the journal, if there is one. A file that the user has written since then stays.
pub fn roll_back(output: &Path, backup: &Path) -> io::Result<()> {
    let Ok(journal) = fs::read(backup.join(JOURNAL_NAME)) else { return Ok(()) };
    let changes: Vec<Change> = serde_json::from_slice(&journal)?;
    for Change { name, digest } in changes.iter().rev().filter(|change| is_inside(output, &change.name)) {
        let published = output.join(name);
        let copy = backup.join(BACKUP_FILES).join(name);
        let is_applied = fs::read(&published).ok().map(|bytes| Digest::of_bytes(&bytes)) == *digest;
        if !is_applied || is_same_file(&copy, &published) {
            continue;
        }
        if copy.symlink_metadata().is_ok() {
            move_file(&copy, &published)?;
        } else if digest.is_some() {
            fs::remove_file(&published)?;
            remove_empty_parents(output, name);
        }
    }
    commit(backup)
}

fn write_journal(backup: &Path, changes: &[Change]) -> io::Result<()> {
    let mut file = AtomicFile::new(backup.join(JOURNAL_NAME));
    file.write_all(&serde_json::to_vec(changes)?)?;
    file.persist()
}

fn is_inside(output: &Path, name: &Path) -> bool {
    name.components().all(|component| matches!(component, Component::Normal(_)))
        && output.join(name).parent().is_some_and(|parent| resolve_path(parent).starts_with(output))
}

fn remove_empty_parents(output: &Path, name: &Path) {
    for parent in name.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty()) {
        if fs::remove_dir(output.join(parent)).is_err() {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uncommitted_changes_are_rolled_back_inside_the_directory_only() {
        let root = tempfile::tempdir().unwrap();
        let [output, staging, backup] =
            ["output", "new", "old"].map(|name| resolve_path(&root.path().join(name)));
        let write = |path: PathBuf, text: &str| {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        let read = |name: &str| fs::read_to_string(output.join(name)).ok();
        for name in ["replaced", "edited", "stale/deleted"] {
            write(output.join(name), "old");
        }
        let mut changes = vec![Change { name: "stale/deleted".into(), digest: None }];
        let digest = Some(Digest::of_bytes(b"new"));
        for name in ["replaced", "edited", "fresh/added"] {
            write(staging.join(name), "new");
            changes.push(Change { name: name.into(), digest });
        }
        apply(&output, &staging, &backup, &changes).unwrap();
        assert_eq!(read("fresh/added").as_deref(), Some("new"));
        assert!(!output.join("stale").exists());

        write(output.join("edited"), "user");
        write(output.join("../outside"), "new");
        changes.push(Change { name: "../outside".into(), digest });
        write_journal(&backup, &changes).unwrap();
        roll_back(&output, &backup).unwrap();
        let contents = ["replaced", "stale/deleted", "edited", "../outside"].map(|name| read(name).unwrap());
        assert_eq!(contents, ["old", "old", "user", "new"]);
        assert!(!output.join("fresh").exists());
    }
}
