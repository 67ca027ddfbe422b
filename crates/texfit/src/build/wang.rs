//! Makes the sets of the files whose role is `wang`. They are then fitted like any texture.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tempfile::TempDir;

use super::{
    BuildError,
    asset::{Fault, subject},
    finished::Finished,
    target::TargetBuild,
};
use crate::{
    AssetKey,
    cache::Cache,
    output::{PngOptions, encode_png},
    parallel,
    project::Settings,
    roles::{MapName, Role},
    source::ArtFile,
    wang::{self, MakeError, Measures, Options},
};

/// A set that waits in a scratch file under the key of its source, with the key of its material's sample.
struct SetFile<'a> {
    file: ArtFile,
    settings: Settings<'a>,
    material: &'a AssetKey,
}

/// The sets of a target.
#[derive(Default)]
pub struct Sets<'a> {
    sets: Vec<SetFile<'a>>,
    _scratch: Option<TempDir>,
}

/// The sets of one material, as PNG files.
#[derive(Serialize, Deserialize)]
struct Material {
    sets: Vec<ByteBuf>,
    warning: Option<String>,
}

impl Sets<'_> {
    pub fn files(&self) -> impl Iterator<Item = (&ArtFile, Settings<'_>)> {
        self.sets.iter().map(|set| (&set.file, set.settings))
    }

    /// Says which of the assets in `finished` are sets.
    pub fn mark(&self, finished: &mut Finished) {
        self.sets.iter().for_each(|set| finished.mark_as_set(&set.file.key, set.material));
    }
}

impl<'a> TargetBuild<'a> {
    /// Takes the `wang` files out of `files`, and makes their sets.
    pub(super) fn make_sets(
        &self,
        files: &mut Vec<(&'a ArtFile, Settings<'a>)>,
    ) -> Result<Sets<'a>, Vec<Fault>> {
        if files.iter().all(|(_, settings)| settings.wishes.role != Some(Role::Wang)) {
            return Ok(Sets::default());
        }
        let scratch = tempfile::tempdir()
            .map_err(|cause| vec![Fault::Output(BuildError::Output { path: std::env::temp_dir(), cause })])?;
        let materials = take_materials(self.cache, files);
        self.announce("cutting Wang tiles", materials.len() as u64);
        let made = parallel::try_map(materials.into_iter().enumerate(), |(number, maps)| {
            self.save_material(&maps, &scratch.path().join(number.to_string())).inspect(|_| self.advance(1))
        });
        Ok(Sets { sets: made?.into_iter().flatten().collect(), _scratch: Some(scratch) })
    }

    /// The first of `maps` is the sample, and its rules say how to cut.
    fn save_material(
        &self,
        maps: &[(&'a ArtFile, Settings<'a>)],
        stem: &Path,
    ) -> Result<Vec<SetFile<'a>>, Fault> {
        let (sample, settings @ Settings { tiling, seed, keep_lighting, .. }) = maps[0];
        if tiling.grid.tile.is_some_and(|tile| tile.width != tile.height) {
            return Err(Fault::about(sample)("a Wang tile is square, so give `tile` one number"));
        }
        let options = Options {
            tile: tiling.grid.tile.map(|tile| tile.width),
            seed,
            keep_lighting: keep_lighting || map_name(self.cache, sample, &settings).role != Role::Texture,
        };
        let files: Vec<&ArtFile> = maps.iter().map(|(file, _)| *file).collect();
        let digests = files.iter().map(|file| file.digest().map_err(Fault::about(file)));
        let recipe = (digests.collect::<Result<Vec<_>, _>>()?, &options);
        let Material { sets, warning } =
            self.cache.get_or_make(recipe, || make_material(&files, &options))?;
        warning.iter().for_each(|warning| self.warn(&sample.key, warning));

        let save =
            |(number, (bytes, &(source, settings))): (usize, (&ByteBuf, &(&ArtFile, Settings<'a>)))| {
                let path = stem.with_extension(number.to_string());
                std::fs::write(&path, bytes)
                    .map_err(|cause| Fault::Output(BuildError::Output { path: path.clone(), cause }))?;
                Ok(SetFile {
                    file: ArtFile::new(source.key.clone(), path, bytes.len() as u64),
                    settings,
                    material: &sample.key,
                })
            };
        sets.iter().zip(maps).enumerate().map(save).collect()
    }
}

fn map_name(cache: &Cache, file: &ArtFile, settings: &Settings) -> MapName {
    let traits =
        || subject(cache, file, file.digest().ok()?).traits(&file.key, settings.wishes.platform).ok();
    MapName::of(&file.key, || traits().is_some_and(|traits| traits.is_grey))
}

/// Takes out the files of each material that has the `wang` role, its colour map first. A normal map that was left
/// uncut would not line up, so all of its maps come too.
fn take_materials<'a>(
    cache: &Cache,
    files: &mut Vec<(&'a ArtFile, Settings<'a>)>,
) -> Vec<Vec<(&'a ArtFile, Settings<'a>)>> {
    let names = parallel::map(&*files, |(file, settings)| map_name(cache, file, settings));
    let coloured: BTreeSet<&String> =
        names.iter().filter(|name| name.role == Role::Texture).flat_map(|name| &name.materials).collect();
    let mut materials: BTreeMap<Option<&String>, Vec<_>> = BTreeMap::new();
    for (name, &(file, settings)) in names.iter().zip(&*files) {
        let (is_map, role) = (name.role != Role::Texture, settings.wishes.role);
        if role == Some(Role::Wang)
            || (is_map && matches!(role, None | Some(Role::Normal | Role::Mask | Role::Data)))
        {
            let material = name.materials.iter().find(|material| coloured.contains(material));
            materials.entry(material.or(name.materials.last())).or_default().push((is_map, file, settings));
        }
    }
    materials.retain(|_, maps| maps.iter().any(|(_, _, settings)| settings.wishes.role == Some(Role::Wang)));
    let taken: BTreeSet<&AssetKey> = materials.values().flatten().map(|(_, file, _)| &file.key).collect();
    files.retain(|(file, _)| !taken.contains(&file.key));

    let as_sets = |mut maps: Vec<(bool, &'a ArtFile, Settings<'a>)>| {
        maps.sort_by_key(|&(is_map, ..)| is_map);
        maps.iter_mut().for_each(|(_, _, settings)| settings.wishes.role = Some(Role::Wang));
        maps.into_iter().map(|(_, file, settings)| (file, settings)).collect()
    };
    materials.into_values().map(as_sets).collect()
}

/// The first of `maps` is the sample.
fn make_material(maps: &[&ArtFile], options: &Options) -> Result<Material, Fault> {
    let read = |file: &&ArtFile| file.read_art().map(|art| art.image).map_err(Fault::about(file));
    let mut images: Vec<_> = maps.iter().map(read).collect::<Result<_, _>>()?;
    let made = wang::make(images.remove(0), images, options).map_err(|error| match error {
        MakeError::MapSize { number, .. } => {
            Fault::about(maps[number + 1])(format!("{error}; by its name, it is a map of {}", maps[0].key))
        }
        _ => Fault::about(maps[0])(error),
    })?;
    // The fit's own figures compare a texture with its set, and say nothing of the set.
    let measures @ Measures { seam, contrast, repetition } = Measures::of(&made.set, &made.sample);
    let warning = (!measures.are_good(made.has_period.contains(&true))).then(|| {
        format!(
            "its tiles measure poorly (seam {seam:.2}, contrast {contrast:.2}, repetition {repetition:.2}); \
             `texfit wang make` draws them"
        )
    });
    let sets = std::iter::once(&made.set).chain(&made.maps);
    Ok(Material {
        sets: sets.map(|set| encode_png(set.image(), PngOptions::default()).into()).collect(),
        warning,
    })
}
