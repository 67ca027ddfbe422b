//! Keeps sprites' pixels and blocks on disk between passes, so that memory does not follow their number.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::{Mutex, MutexGuard},
};

use super::{BuildError, asset::Fault};

/// A temporary file, which is made when it is first needed.
#[derive(Default)]
pub struct Scratch(Mutex<Option<File>>);

/// Where some bytes are kept.
#[derive(Debug, Clone, Copy)]
pub struct Kept {
    start: u64,
    length: usize,
}

impl Scratch {
    pub fn keep(&self, bytes: &[u8]) -> Result<Kept, Fault> {
        self.with_file(|file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| Kept { start, length: bytes.len() })
        })
    }

    pub fn fetch(&self, kept: Kept) -> Result<Vec<u8>, Fault> {
        let mut bytes = vec![0; kept.length];
        self.with_file(|file| {
            file.seek(SeekFrom::Start(kept.start)).and_then(|_| file.read_exact(&mut bytes))
        })?;
        Ok(bytes)
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, Fault> {
        let mut slot: MutexGuard<_> = self.0.lock().expect("nothing panics under this lock");
        let file = slot.take().map_or_else(tempfile::tempfile, Ok);
        file.and_then(|file| work(slot.insert(file)))
            .map_err(|cause| Fault::Output(BuildError::Output { path: std::env::temp_dir(), cause }))
    }
}
