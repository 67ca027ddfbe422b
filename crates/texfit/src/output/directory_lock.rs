//! An advisory lock on a directory, which adds no file to it.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

/// Dropping it releases the lock. On a file system that has no locks, every attempt to acquire one succeeds.
pub struct DirectoryLock(Option<File>);

impl DirectoryLock {
    /// Blocks until no other lock is held. If it must block, it calls `on_wait` first.
    pub fn acquire_exclusive(directory: &Path, on_wait: impl FnOnce()) -> Self {
        let lock = Self(open_lock_handle(directory).ok());
        if !lock.try_upgrade() {
            on_wait();
            let _ = lock.0.as_ref().map(File::lock);
        }
        lock
    }

    /// Blocks until no exclusive lock is held.
    pub fn acquire_shared(directory: &Path) -> Self {
        let lock = Self(open_lock_handle(directory).ok());
        let _ = lock.0.as_ref().map(File::lock_shared);
        lock
    }

    /// Releases the lock, and takes it exclusively unless another process holds it.
    pub fn try_upgrade(&self) -> bool {
        let Some(file) = &self.0 else { return true };
        let _ = file.unlock();
        !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
    }
}

/// Only Unix can lock a directory itself. Other systems lock a temporary file that is named for it.
fn open_lock_handle(directory: &Path) -> io::Result<File> {
    if cfg!(unix) {
        return File::open(directory);
    }
    let name = format!("texfit-{}.lock", crate::Digest::of(super::resolve_path(directory)));
    File::options().create(true).truncate(false).write(true).open(std::env::temp_dir().join(name))
}
