//! Keeps the results of slow work between builds, each in a file that is named for all that went into it.
//!
//! An entry ends in a checksum. One that is damaged, or that another build is still writing, is simply made again, so
//! builds need no lock. A cache that cannot be read or written only makes a build slower.

mod sweep;

use std::{
    fmt::Debug,
    fs::{self, File},
    io::{self, Read},
    path::PathBuf,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, SystemTime},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{ByteSize, Digest};

/// An entry's time says when it was last used, to within this.
const TIME_STEP: Duration = Duration::from_secs(600);

/// The running program stands for the version of every encoder in it, released or not.
static PROGRAM: LazyLock<Option<Digest>> =
    LazyLock::new(|| Digest::from_file(&std::env::current_exe().ok()?).ok());

/// Where a cache is, and how large it may grow.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CacheOptions {
    /// It is made if it is missing. Other files in it are left alone.
    pub folder: PathBuf,
    /// Past this, the entries that were used longest ago are deleted.
    pub limit: ByteSize,
}

impl CacheOptions {
    /// The usual `limit`.
    pub const LIMIT: ByteSize = ByteSize(4 << 30);

    /// `texfit` in the user's cache folder, if the system has one.
    pub fn users_folder() -> Option<PathBuf> {
        use etcetera::BaseStrategy;
        Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("texfit"))
    }
}

/// An open cache. The default one keeps nothing.
#[derive(Debug, Default)]
pub struct Cache {
    options: Option<CacheOptions>,
    /// The disk space that this build has added.
    written: AtomicU64,
}

impl Cache {
    /// Opens the cache that `options` describe.
    pub fn open(options: Option<CacheOptions>) -> Self {
        Self { options: options.filter(|_| PROGRAM.is_some()), written: AtomicU64::new(0) }
    }

    /// What `make` gives. `recipe` must show all that this depends on. A failure is not kept.
    pub fn get_or_make<T: Serialize + DeserializeOwned, E>(
        &self,
        recipe: impl Debug,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.get(&recipe).map_or_else(|| make().inspect(|made| self.put(&recipe, made)), Ok)
    }

    /// As [`Self::get_or_make`], for work that cannot fail.
    pub fn recall<T: Serialize + DeserializeOwned>(&self, recipe: impl Debug, make: impl FnOnce() -> T) -> T {
        let Ok(value) = self.get_or_make(recipe, || Ok::<_, std::convert::Infallible>(make()));
        value
    }

    /// What was [put](Self::put) under `recipe`.
    pub fn get<T: DeserializeOwned>(&self, recipe: impl Debug) -> Option<T> {
        let (name, path) = self.locate::<T>(recipe)?;
        let (mut file, mut entry) = (File::open(&path).ok()?, Vec::new());
        file.read_to_end(&mut entry).ok()?;
        let (value, stored_checksum) = entry.split_last_chunk()?;
        if *stored_checksum != checksum(name, value) {
            return None;
        }
        if file.metadata().ok()?.modified().ok()?.elapsed().is_ok_and(|age| age > TIME_STEP) {
            let _ =
                File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        rmp_serde::from_slice(value).ok()
    }

    /// Keeps `value`, unless this build has filled the cache by itself.
    pub fn put<T: Serialize>(&self, recipe: impl Debug, value: &T) {
        let Some(((name, path), options)) = self.locate::<T>(recipe).zip(self.options.as_ref()) else {
            return;
        };
        let Ok(mut entry) = rmp_serde::to_vec_named(value) else { return };
        entry.extend(checksum(name, &entry));
        let space = sweep::disk_space(entry.len() as u64);
        let add = |written: u64| Some(written + space).filter(|sum| *sum <= options.limit.0);
        if self.written.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok() {
            let _ = fs::write(&path, &entry).or_else(|_| -> io::Result<()> {
                fs::create_dir_all(path.parent().expect("it is in the cache's folder"))?;
                fs::write(&path, &entry)
            });
        }
    }

    fn locate<T>(&self, recipe: impl Debug) -> Option<(Digest, PathBuf)> {
        let folder = &self.options.as_ref()?.folder;
        let name = Digest::of((*PROGRAM, std::any::type_name::<T>(), recipe));
        Some((name, sweep::entry_path(folder, name)))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(options) = &self.options {
            let _ = sweep::account(options, *self.written.get_mut());
        }
    }
}

/// It counts the name too, so that an entry under another's name is not believed.
fn checksum(name: Digest, value: &[u8]) -> [u8; 16] {
    Digest::of_bytes([name, Digest::of_bytes(value)].map(Digest::to_bytes).as_flattened()).to_bytes()
}
