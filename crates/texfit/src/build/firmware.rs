//! Builds a target of the `mcu` platform: source code whose images fit the flash.

use super::{
    BuildError, Shortfall, asset::Fault, finished::Finished, output::Context, target::TargetBuild,
    tileset::Tileset,
};
use crate::{
    AssetKey,
    export::firmware::is_user_modified_header,
    optimiser::{LayoutPolicy, LockMatch, OptimiseError, Problem as AllocationProblem, optimise_units},
    output::naming::{clash_message, clashes},
    parallel,
    project::Settings,
    source::{ArtFile, Problem},
    tilemap::NameOptions,
};

pub struct Image<'a> {
    pub file: &'a ArtFile,
    pub settings: Settings<'a>,
    pub identifier: String,
}

impl<'a> TargetBuild<'a> {
    pub(super) fn stage_firmware(
        &self,
        context: &Context,
        files: Vec<(&'a ArtFile, Settings<'a>)>,
        mut problems: Vec<Problem>,
    ) -> Result<Finished, BuildError> {
        let firmware = self.target.firmware();
        let images = self.named(files, &mut problems)?;
        let length = images.iter().map(|image| image.file.length).sum();
        self.announce("trying formats", length);
        let survey = |image| Tileset::survey(context, image, firmware);
        let mut tilesets = match parallel::try_map(&images, survey) {
            Ok(tilesets) if problems.is_empty() => tilesets,
            outcome => {
                let faults =
                    problems.into_iter().map(Fault::Source).chain(outcome.err().into_iter().flatten());
                return Err(Fault::into_build_error(faults.collect()));
            }
        };
        let mut finished = Finished::default();
        finished.follows_lock = self.select_encodings(&mut tilesets)?;

        self.announce("writing", length);
        let written = parallel::try_map(&tilesets, Tileset::finish);
        written.map_err(Fault::into_build_error)?.into_iter().for_each(|image| finished.append(image));
        for (name, bytes) in firmware.shared_headers() {
            if is_user_modified_header(&self.request.out.join(self.name).join(&name)) {
                self.staging.inspect(|staging| staging.keep(&name));
            } else {
                self.write(&name, &bytes)?;
                finished.other_files.push(name);
            }
        }
        Ok(finished)
    }

    /// Returns whether the selection follows the lock.
    fn select_encodings(&self, tilesets: &mut [Tileset]) -> Result<bool, BuildError> {
        let lock_matches: Option<Vec<LockMatch>> =
            self.locked().map(|locked| tilesets.iter_mut().map(|tileset| tileset.adopt(locked)).collect());
        let mut problem = AllocationProblem {
            units: tilesets,
            budget_bytes: self.target.usable_budget(),
            overhead: &(),
            options: self.get_search_options(),
            // Every candidate has been measured, so no pass takes any time.
            on_phase: &|_, _| {},
        };
        match optimise_units(&mut problem, lock_matches.as_deref()) {
            Ok(layout_policy) => Ok(layout_policy != LayoutPolicy::Fresh),
            Err(OptimiseError::Units(_)) => unreachable!("a tileset cannot fail"),
            Err(OptimiseError::Infeasible { unit_bytes, .. }) => {
                let demands = tilesets.iter().zip(unit_bytes).map(|(tileset, bytes)| tileset.demand(bytes));
                Err(BuildError::Budget(Shortfall::new(self.name, self.target, demands.collect())))
            }
        }
    }

    fn named(
        &self,
        mut files: Vec<(&'a ArtFile, Settings<'a>)>,
        problems: &mut Vec<Problem>,
    ) -> Result<Vec<Image<'a>>, BuildError> {
        let emit = self.target.firmware().emit;
        files.retain(|(file, _)| !NameOptions::is_preview(&file.key));
        let names = plain_names(&files.iter().map(|(file, _)| &file.key).collect::<Vec<_>>());
        let image = |((file, settings), name): (_, String)| Image {
            file,
            settings,
            identifier: emit.identifier(&name),
        };
        let images: Vec<Image> = files.into_iter().zip(names).map(image).collect();
        for image in &images {
            if let Some(warning) = emit.name_warning(&image.identifier) {
                self.warn(&image.file.key, &warning);
            }
        }
        if images.is_empty() && problems.is_empty() {
            return Err(BuildError::NoArt(self.request.art.clone()));
        }
        let claims = |image: &Image| {
            emit.claimed_names(&image.identifier).into_iter().map(|name| ((), name)).collect()
        };
        for (image, clash) in images.iter().zip(clashes(&images.iter().map(claims).collect::<Vec<_>>())) {
            problems.extend(clash.map(|(other, name)| {
                Problem::new(&image.file.key, clash_message(&name, &images[other].file.key))
            }));
            if image.settings.recolouring.is_asked_for() {
                problems.push(Problem::new(
                    &image.file.key,
                    "the mcu platform has no `variants` or `max-colours`; give the rule `targets`",
                ));
            }
        }
        Ok(images)
    }
}

/// A name has its folders too, so that `ui/back.png` and `map/back.png` differ, and its extension if only that does.
fn plain_names(keys: &[&AssetKey]) -> Vec<String> {
    let short =
        |key: &AssetKey| format!("{}{}", key.folder(), key.stem().split('.').next().unwrap_or_default());
    let claims: Vec<_> = keys.iter().map(|key| vec![((), short(key))]).collect();
    let name = |(key, clash): (&&AssetKey, Option<_>)| match clash {
        Some(_) => short(key) + &key.as_str()[key.without_extension().len()..],
        None => short(key),
    };
    keys.iter().zip(clashes(&claims)).map(name).collect()
}
