//! Finds the files that Unity may make textures of.

use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::{atlas::EDITOR_SETTINGS, meta::Meta, shipped::ShippedList};
use crate::{
    AssetKey,
    source::{ArtFile, Problem, has_extension, is_hidden, walk_directory},
};

/// Those of Unity's own importers, and of its packages for layered files.
const TEXTURE_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "tga", "bmp", "gif", "psd", "tif", "tiff", "exr", "hdr", "iff", "pict", "pic",
    "pct", "dds", "ktx", "pvr", "astc", "psb", "ase", "aseprite",
];
const ATLAS_EXTENSIONS: &[&str] = &["spriteatlas", "spriteatlasv2"];

/// What an Assets folder holds, in the order of its keys.
#[derive(Debug, Default)]
pub struct Listing {
    /// Textures and atlases.
    pub files: Vec<ArtFile>,
    pub folders: Vec<(AssetKey, PathBuf)>,
    /// What cannot be listed or named.
    pub problems: Vec<Problem>,
    settings: Vec<PathBuf>,
}

impl Listing {
    pub fn of(assets: &Path) -> Self {
        let settings = vec![ShippedList::path(assets), project_settings(assets, EDITOR_SETTINGS)];
        let mut listing = Self { settings, ..Self::default() };
        let relative = |path: &Path| path.strip_prefix(assets).unwrap_or(path).to_owned();
        let problem =
            |path: &Path, message| Problem::new(&AssetKey::from(&*relative(path).to_string_lossy()), message);
        let is_wanted =
            |path: &Path| path.is_dir() || has_extension(path, TEXTURE_EXTENSIONS) || is_atlas(path);

        for entry in walk_directory(assets, usize::MAX, |entry| !is_ignored(entry) && is_wanted(entry.path()))
        {
            let entry = match entry {
                Err(error) => {
                    listing.problems.push(problem(&error.directory, error.to_string()));
                    break;
                }
                Ok(Ok(entry)) => entry,
                Ok(Err(error)) => {
                    let failure = error.path().filter(|path| is_wanted(path)).zip(error.io_error());
                    listing.problems.extend(
                        failure.map(|(path, cause)| problem(path, format!("cannot be read: {cause}"))),
                    );
                    continue;
                }
            };
            match AssetKey::from_relative_path(&relative(entry.path())) {
                Some(key) if entry.file_type().is_dir() => listing.folders.push((key, entry.into_path())),
                Some(key) => {
                    let length = entry.metadata().map_or(0, |metadata| metadata.len());
                    listing.files.push(ArtFile::new(key, entry.into_path(), length));
                }
                None => {
                    listing.problems.push(problem(entry.path(), "its name is not Unicode; rename it".into()))
                }
            }
        }
        listing.files.sort_unstable_by(|one, other| one.key.cmp(&other.key));
        listing.folders.sort_unstable();
        listing
    }

    /// Every file that a build may read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let files = self.files.iter().map(|file| &file.path);
        let metas =
            files.clone().chain(self.folders.iter().map(|(_, path)| path)).map(|path| Meta::path(path));
        files.chain(&self.settings).cloned().chain(metas).filter(|path| path.exists()).collect()
    }
}

/// The file `name` in the ProjectSettings folder beside `assets`.
pub(super) fn project_settings(assets: &Path, name: &str) -> PathBuf {
    let project = assets.parent().filter(|_| assets.file_name().is_some());
    project.map_or_else(|| assets.join(".."), Path::to_owned).join("ProjectSettings").join(name)
}

fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    is_hidden(entry.path()) || name.as_encoded_bytes().ends_with(b"~") || name.eq_ignore_ascii_case("cvs")
}

pub fn is_atlas(path: &Path) -> bool {
    has_extension(path, ATLAS_EXTENSIONS)
}

fn is_within(key: &AssetKey, folder: &str) -> bool {
    key.folder().split('/').any(|name| name.eq_ignore_ascii_case(folder))
}

/// Whether its folder lets it be a texture in the game.
pub fn may_ship(key: &AssetKey) -> bool {
    let top = key.folder().split('/').next().unwrap_or_default();
    let is_special = ["Editor Default Resources", "Gizmos", "StreamingAssets"];
    !is_within(key, "Editor") && !is_special.iter().any(|name| top.eq_ignore_ascii_case(name))
}

/// Such a texture ships whole, even if an atlas packs it too.
pub fn is_in_resources(key: &AssetKey) -> bool {
    is_within(key, "Resources")
}
