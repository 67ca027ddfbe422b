//! A file that is written under a temporary name and then renamed.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

/// The prefix of every temporary file.
pub const TEMPORARY_PREFIX: &str = ".texfit-tmp-";

/// The temporary file for one destination. Nothing is created before the first write, and dropping it deletes it.
pub struct AtomicFile {
    destination: PathBuf,
    file: Option<NamedTempFile>,
}

impl AtomicFile {
    /// `destination` must be resolved. A symbolic link at that path would be replaced, not followed.
    pub fn new(destination: PathBuf) -> Self {
        Self { destination, file: None }
    }

    /// Closes the file, since a set can have more files than a process can hold open.
    pub fn close(mut self) -> io::Result<TempPath> {
        Ok(self.take_file()?.into_temp_path())
    }

    /// Renames the file to its destination.
    pub fn persist(mut self) -> io::Result<()> {
        self.take_file()?.into_temp_path().persist(&self.destination).map_err(|failure| failure.error)
    }

    fn take_file(&mut self) -> io::Result<NamedTempFile> {
        if let Some(file) = self.file.take() {
            return Ok(file);
        }
        let directory = self.destination.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(directory)?;
        // `File::create_new` applies the umask, where tempfile's default mode would be 0600.
        let create = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(directory, create)?;
        copy_permissions(&self.destination, file.path());
        Ok(file)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = self.take_file()?;
        self.file.insert(file).as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives `new` the mode, owner and group of `old`, if `old` exists and has the same file type.
///
/// Failures are ignored: only root can assign an owner, and FAT has no modes.
pub fn copy_permissions(old: &Path, new: &Path) {
    let Ok(metadata) = old.metadata() else { return };
    if metadata.is_dir() != new.is_dir() {
        return;
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        let group = Some(metadata.gid());
        let _ = chown(new, Some(metadata.uid()), group).or_else(|_| chown(new, None, group));
    }
    let _ = fs::set_permissions(new, metadata.permissions());
}
