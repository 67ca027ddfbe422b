//! Tells texfit's own output from art, by the manifests that a scan finds.

use std::{
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashSet;
use texfit_runtime::manifest::Manifest;

use super::ArtFile;
use crate::AssetKey;

/// The files that the manifests below a scan's root list.
#[derive(Debug, Default)]
pub(super) struct GeneratedFiles {
    keys: HashSet<AssetKey>,
    manifest_directories: HashSet<PathBuf>,
}

impl GeneratedFiles {
    /// Adds the `files` of the manifest in `directory`, if it has one. `directory_key` is its path from the root.
    pub fn read_manifest(&mut self, directory: &Path, directory_key: &AssetKey) {
        let path = directory.join(Manifest::FILE_NAME);
        // Reading a named pipe would block.
        let json = path.is_file().then(|| fs::read(&path).ok()).flatten();
        let Some(manifest) = json.and_then(|json| Manifest::from_json(&json).ok()) else { return };
        // A scanned key has no `..` and no empty component, so a name that leaves `directory` matches nothing.
        let to_key = |name| AssetKey::from(&*format!("{}/{name}", directory_key.as_str())).composed();
        self.keys.extend(manifest.files.iter().map(to_key));
        self.manifest_directories.insert(directory.to_owned());
    }

    pub fn contains(&self, key: &AssetKey) -> bool {
        self.keys.contains(key)
    }

    /// Removes the `directories` that lie at or below a manifest and hold none of `art`. Each build rewrites those.
    pub fn remove_output_directories(&self, directories: &mut Vec<PathBuf>, art: &[ArtFile]) {
        if self.manifest_directories.is_empty() {
            return;
        }
        let art_directories: HashSet<&Path> = art.iter().flat_map(|file| file.path.ancestors()).collect();
        directories.retain(|directory| {
            let is_in_output = directory.ancestors().any(|path| self.manifest_directories.contains(path));
            !is_in_output || art_directories.contains(directory.as_path())
        });
    }
}
