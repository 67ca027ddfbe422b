//! A layered file, or a folder of pictures that are named as layers.

use std::{collections::BTreeMap, path::PathBuf};

use texfit_layers::{BlendMode, Content, Document, Layer, Pixels, Stack};

use super::{TeamError, layer_role::LayerRole};
use crate::{
    AssetKey,
    source::{self, ArtFile},
};

/// Where one texture's layers come from.
#[derive(Debug, Clone)]
pub struct Input {
    /// The key of the file, or of the folder.
    pub key: AssetKey,
    /// The file, or the folder's pictures.
    pub files: Vec<ArtFile>,
    /// Whether it is a folder.
    pub is_folder: bool,
}

/// A picture's name without its extension: an optional number, the layer's name, and an optional `.mode`.
struct LayerName<'a> {
    number: Option<u64>,
    name: &'a str,
    mode: BlendMode,
}

impl<'a> LayerName<'a> {
    fn new(stem: &'a str) -> Self {
        let mode = |(name, mode): (&'a str, &str)| {
            Some((name, mode.to_lowercase().replace("color", "colour").parse().ok()?))
        };
        let (name, mode) = stem.rsplit_once('.').and_then(mode).unwrap_or((stem, BlendMode::Normal));
        let rest = name.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let number = name[..name.len() - rest.len()].parse().ok();
        Self { number, name: rest.trim_start_matches(['_', '-', ' ', '.']), mode }
    }

    fn role(&self) -> LayerRole {
        LayerRole::of(self.name)
    }
}

impl Input {
    /// One file. A flat one is a single layer.
    pub fn of_file(file: ArtFile) -> Self {
        Self { key: file.key.clone(), files: vec![file], is_folder: false }
    }

    /// Whether its name says that it has layers of its own.
    pub fn is_working_file(file: &ArtFile) -> bool {
        let extension = file.path.extension().unwrap_or_default();
        ["psd", "psb", "ase", "aseprite"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// Sorts `files` into inputs. The flat pictures of a folder are one, if a `COL1`, a `COL2` or a plain `TEX` is among
    /// them. `root` is the key of the folder that the keys start from.
    pub fn gather<'f>(files: impl IntoIterator<Item = &'f ArtFile> + Clone, root: &str) -> Vec<Self> {
        let marks_folder = |file: &&ArtFile| {
            let layer = LayerName::new(file.key.stem());
            let is_plain_texture = layer.name.trim_end_matches(char::is_numeric).eq_ignore_ascii_case("tex");
            !Self::is_working_file(file)
                && (is_plain_texture || matches!(layer.role(), LayerRole::Base | LayerRole::Stripe))
        };
        let marked = files.clone().into_iter().filter(marks_folder);
        let mut folders: BTreeMap<&str, Vec<ArtFile>> =
            marked.map(|file| (file.key.folder(), Vec::new())).collect();
        let marked: Vec<&str> = folders.keys().copied().collect();
        // A folder named as a progression is one only within a folder of layers.
        let owner = |folder| {
            parent_of_progression(folder)
                .filter(|parent| marked.binary_search(parent).is_ok())
                .unwrap_or(folder)
        };
        folders.retain(|folder, _| owner(folder) == *folder);
        let mut inputs = Vec::new();
        for file in files {
            match folders.get_mut(owner(file.key.folder())).filter(|_| !Self::is_working_file(file)) {
                Some(layers) => layers.push(file.clone()),
                None => inputs.push(Self::of_file(file.clone())),
            }
        }
        inputs.extend(folders.into_iter().map(|(folder, files)| {
            let key = folder.strip_suffix('/').unwrap_or(root).into();
            Self { key, files, is_folder: true }
        }));
        inputs.sort_by(|one, other| one.key.cmp(&other.key));
        inputs
    }

    /// The files that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|file| &file.path)
    }

    /// Reads its layers, for the length of `work`.
    pub fn with_stack<T>(&self, work: impl FnOnce(&Stack) -> Result<T, TeamError>) -> Result<T, TeamError> {
        if self.is_folder {
            return work(&self.folder_stack()?);
        }
        let bytes = self.files[0].read()?;
        if Document::recognises(&bytes) {
            return work(&source::read_document(&bytes)?.stack(0)?);
        }
        let image = source::open(&bytes)?.into_art()?.image;
        work(&Stack {
            size: image.size(),
            layers: vec![Layer::new("TEX", Content::Pixels(Pixels::new(image, 0, 0)))],
        })
    }

    fn folder_stack(&self) -> Result<Stack<'static>, TeamError> {
        let (mut size, top) =
            (None, self.files.iter().map(|file| file.key.folder().len()).min().unwrap_or(0));
        let mut groups: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for file in &self.files {
            let in_layer = |cause: String| TeamError::LayerFile { layer: file.key.clone(), cause };
            let image = file.read_art().map_err(|error| in_layer(error.to_string()))?.image;
            let canvas = *size.get_or_insert(image.size());
            if image.size() != canvas {
                return Err(in_layer(format!(
                    "it is {}, and the layers before it are {canvas}",
                    image.size()
                )));
            }
            let name = LayerName::new(file.key.stem());
            if name.name.rsplit_once('.').is_some_and(|(_, end)| end.contains(char::is_alphabetic)) {
                return Err(in_layer(
                    "what follows its dot is not a blend mode, such as multiply or soft-light".to_owned(),
                ));
            } else if name.number.is_some() != LayerName::new(self.files[0].key.stem()).number.is_some() {
                return Err(in_layer(
                    "the order is unclear, since only some layers start with a number; number all or none"
                        .to_owned(),
                ));
            }
            let mut layer = Layer::new(name.name, Content::Pixels(Pixels::new(image, 0, 0)));
            layer.mode = name.mode;
            groups
                .entry(file.key.folder()[top..].trim_end_matches('/'))
                .or_default()
                .push((name.number, layer));
        }
        let mut layers = groups.remove("").unwrap_or_default();
        layers.extend(groups.into_iter().map(|(folder, layers)| {
            let name = LayerName::new(folder);
            let mut group = Layer::new(name.name, Content::Group(stacked(layers)));
            group.mode = BlendMode::PassThrough;
            (name.number, group)
        }));
        Ok(Stack { size: size.expect("a folder has a layer"), layers: stacked(layers) })
    }
}

/// By their numbers, or else by their roles.
fn stacked(mut layers: Vec<(Option<u64>, Layer)>) -> Vec<Layer> {
    layers.sort_by_cached_key(|(number, layer)| {
        (number.unwrap_or(u64::MAX), LayerRole::of(&layer.name), layer.name.to_lowercase())
    });
    layers.into_iter().map(|(_, layer)| layer).collect()
}

/// The folder above `folder`, with its `/`, if `folder` is named `PROG*`.
fn parent_of_progression(folder: &str) -> Option<&str> {
    let last = folder.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    (LayerName::new(last).role() == LayerRole::Progression).then(|| &folder[..folder.len() - last.len() - 1])
}
