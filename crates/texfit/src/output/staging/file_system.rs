//! File system operations for staging, each with its fallback.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use walkdir::WalkDir;

use crate::output::{AtomicFile, copy_permissions};

/// Whether a sibling of `directory` can be created and renamed to it.
pub fn is_replaceable(directory: &Path) -> bool {
    !directory.exists() || directory.parent().is_some_and(is_writable) && !is_mount_point(directory)
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn is_writable(directory: &Path) -> bool {
    rustix::fs::access(directory, rustix::fs::Access::WRITE_OK).is_ok()
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn is_writable(_directory: &Path) -> bool {
    true
}

#[cfg(unix)]
pub fn is_mount_point(directory: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    // A bind mount can have the device number of its parent.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};
        let status = statx(CWD, directory, AtFlags::empty(), StatxFlags::empty());
        if status.is_ok_and(|status| status.stx_attributes.contains(StatxAttributes::MOUNT_ROOT)) {
            return true;
        }
    }
    let get_device = |path: &Path| path.metadata().ok().map(|metadata| metadata.dev());
    directory.parent().is_none_or(|parent| get_device(parent) != get_device(directory))
}

/// On Windows a mounted volume is a reparse point, which is resolved like a symbolic link.
#[cfg(not(unix))]
pub fn is_mount_point(directory: &Path) -> bool {
    directory.parent().is_none()
}

/// Exchanges two directories atomically. Returns false if the system cannot.
#[cfg(any(target_os = "linux", target_vendor = "apple"))]
pub fn try_exchange(left: &Path, right: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, left, CWD, right, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
pub fn try_exchange(_left: &Path, _right: &Path) -> bool {
    false
}

/// Creates the directory `new`, with the permissions of `old` and full access for its owner.
pub fn create_directory_like(old: &Path, new: &Path) -> io::Result<()> {
    fs::create_dir_all(new)?;
    copy_permissions(old, new);
    grant_owner_access(new);
    Ok(())
}

fn grant_owner_access(directory: &Path) {
    let Ok(mut permissions) = directory.metadata().map(|metadata| metadata.permissions()) else { return };
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | 0o700);
    }
    #[cfg(not(unix))]
    #[allow(clippy::permissions_set_readonly_false, reason = "the lint is about Unix modes")]
    permissions.set_readonly(false);
    // The operation that needs the access reports the failure.
    let _ = fs::set_permissions(directory, permissions);
}

/// Deletes `directory` if it exists, including read-only subdirectories.
pub fn remove_tree(directory: &Path) -> io::Result<()> {
    if !directory.exists() || fs::remove_dir_all(directory).is_ok() {
        return Ok(());
    }
    for entry in WalkDir::new(directory).into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
        grant_owner_access(entry.path());
    }
    fs::remove_dir_all(directory)
}

/// Gives the file `old` the second name `new`, or copies it where there are no hard links, as on FAT.
pub fn link_file(old: &Path, new: &Path) -> io::Result<()> {
    fs::hard_link(old, new).or_else(|_| copy_file(old, new))
}

/// Renames `old` to `new`, or copies it if they are on different file systems. It creates the parents of `new`.
pub fn move_file(old: &Path, new: &Path) -> io::Result<()> {
    new.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::rename(old, new) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => copy_file(old, new),
        outcome => outcome,
    }
}

/// Replaces `new` atomically, and preserves the permissions and the modification time of `old`.
fn copy_file(old: &Path, new: &Path) -> io::Result<()> {
    let metadata = old.symlink_metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("only a regular file can be copied"));
    }
    let mut file = AtomicFile::new(new.to_owned());
    io::copy(&mut File::open(old)?, &mut file)?;
    let temporary = file.close()?;
    let modified = metadata.modified()?;
    // A read-only copy cannot be opened, and keeps the current time.
    let _ = File::options().write(true).open(&temporary).and_then(|file| file.set_modified(modified));
    copy_permissions(old, &temporary);
    temporary.persist(new).map_err(|failure| failure.error)
}
