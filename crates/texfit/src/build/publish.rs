//! The outputs of one target while it is being built: its directory, and the pictures of its report.

use std::{fs, sync::Arc};

use texfit_runtime::manifest::Manifest;

use super::{BuildError, Request};
use crate::{
    Digest,
    export::report::PreviewStore,
    output::{OutputPolicy, StagingDirectory, resolve_path},
};

/// A target that is being written. Dropping it leaves the last build as it was.
pub struct Staging {
    pub directory: StagingDirectory,
    /// `None` if the build has no report.
    pub pictures: Option<Arc<PreviewStore>>,
}

impl Staging {
    /// Locks the directory of `target`. The files that its manifest lists belong to texfit.
    pub fn open(
        request: &Request,
        target: &str,
        policy: Arc<OutputPolicy>,
        on_wait: impl FnOnce(),
    ) -> Result<Self, BuildError> {
        let path = request.out.join(target);
        if resolve_path(&request.art).starts_with(resolve_path(&path)) {
            return Err(BuildError::ArtInOutput(path));
        }
        let mut directory = StagingDirectory::open(policy, &path, Manifest::FILE_NAME, on_wait)?;
        let path = directory.get_path().join(Manifest::FILE_NAME);
        match fs::read(&path).map(|json| Manifest::from_json(&json)) {
            Ok(Ok(manifest)) => directory.set_owned_files(&manifest.files),
            Ok(Err(cause)) if !request.force => return Err(BuildError::LastManifest { path, cause }),
            _ => {}
        }
        Ok(Self { directory, pictures: None })
    }

    /// Stages the file `name`, which has `/` separators.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), BuildError> {
        Ok(self.directory.write_file(name, bytes)?)
    }

    /// Deletes the staged file `name`.
    pub fn remove(&self, name: &str) -> Result<(), BuildError> {
        Ok(self.directory.remove_file(name)?)
    }

    /// Leaves the published file `name` as it is, even if the last build wrote it.
    pub fn keep(&self, name: &str) {
        self.directory.keep_file(name);
    }

    /// Reads the staged file `name`.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, BuildError> {
        Ok(self.directory.read_file(name)?)
    }

    /// Returns the hash of the staged file `name`.
    pub fn get_digest(&self, name: &str) -> Option<Digest> {
        self.directory.get_digest(name)
    }
}
