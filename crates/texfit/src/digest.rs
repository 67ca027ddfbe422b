//! Short names for contents.

use std::{
    fmt::{self, Debug},
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde::{Deserialize, Serialize};

/// A hash of 128 bits. It tells contents apart, and is no defence against an attacker.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Digest([u64; 2]);

impl Digest {
    /// Of `bytes`.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::from_hash(xxhash_rust::xxh3::xxh3_128(bytes))
    }

    /// Of the bytes of the file at `path`, which is never held in memory whole.
    pub(crate) fn from_file(path: &Path) -> io::Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        while !reader.fill_buf()?.is_empty() {
            hasher.update(reader.buffer());
            reader.consume(reader.buffer().len());
        }
        Ok(Self::from_hash(hasher.digest128()))
    }

    fn from_hash(hash: u128) -> Self {
        Self([(hash >> 64) as u64, hash as u64])
    }

    /// Of all that `Debug` shows of `value`, so it holds for one version of texfit.
    pub fn of(value: impl Debug) -> Self {
        Self::of_bytes(format!("{value:?}").as_bytes())
    }

    pub(crate) fn to_bytes(self) -> [u8; 16] {
        bytemuck::cast(self.0)
    }
}

/// 32 hexadecimal digits.
impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}{:016x}", self.0[0], self.0[1])
    }
}
