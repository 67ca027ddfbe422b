//! A target's variants: one for each kind of GPU on the web, and otherwise just one. Then the files that name them all.

use std::collections::BTreeSet;

use texfit_runtime::manifest::{Manifest, VariantEntry};

use super::{BuildError, Built, Event, lock::Lock, outcome::Outcome, target::TargetBuild};
use crate::{
    Platform,
    export::{
        engine::{self, Variant},
        report::{self, Report},
    },
    source::Scan,
};

/// From the most to the least wanted.
const WEB: [(&str, Platform); 4] =
    [("astc", Platform::Mobile), ("bc", Platform::Desktop), ("etc2", Platform::Etc2), ("png", Platform::Web)];

/// A target that has been staged, except for its manifest.
pub struct StagedTarget {
    pub built: Built,
    /// Its part of the lock.
    pub lock: Lock,
    /// The names of its report's pictures.
    pub pictures: BTreeSet<String>,
}

impl TargetBuild<'_> {
    pub fn stage(&self, scan: &Scan) -> Result<StagedTarget, BuildError> {
        let is_web = self.target.platform() == Platform::Web;
        let outcomes = if is_web { self.stage_web(scan)? } else { vec![self.stage_variant(scan)?] };
        let (mut variants, mut lock, mut reports) = (Vec::new(), Lock::default(), Vec::new());
        for Outcome { built, locked, report } in outcomes {
            lock.targets.insert(built.manifest.target.clone(), locked);
            reports.extend(report);
            variants.push(built);
        }
        let folders =
            if is_web { WEB.map(|(name, _)| format!("{name}/")).to_vec() } else { vec![String::new()] };
        let manifests = variants
            .iter()
            .zip(&folders)
            .map(|(built, folder)| Variant { folder, manifest: &built.manifest });
        let manifests: Vec<Variant> = manifests.collect();
        let engine_files = self.target.engine.map_or(Vec::new(), |engine| engine::files(engine, &manifests));

        let mut built = if is_web { self.join_web(variants)? } else { variants.remove(0) };
        for (name, text) in engine_files {
            self.write(&name, text.as_bytes())?;
            built.manifest.files.push(name);
        }
        let pictures = list_pictures(&reports);
        if !reports.is_empty() {
            self.stage_report(reports, &mut built)?;
        }
        Ok(StagedTarget { built, lock, pictures })
    }

    fn stage_report(&self, variants: Vec<report::Variant>, built: &mut Built) -> Result<(), BuildError> {
        let report = Report { target: self.name, locked: self.project.text().is_some(), variants };
        self.write(report::FILE_NAME, report.to_html().as_bytes())?;
        built.manifest.files.push(report::FILE_NAME.to_owned());
        built.report = Some(built.folder.join(report::FILE_NAME));
        Ok(())
    }

    fn stage_web(&self, scan: &Scan) -> Result<Vec<Outcome>, BuildError> {
        let (mut outcomes, mut shortfalls) = (Vec::new(), Vec::new());
        for (name, platform) in WEB {
            if platform == Platform::Web && !shortfalls.is_empty() {
                break;
            }
            // Every variant would repeat the first one's warnings.
            let is_first = name == WEB[0].0;
            let listener = |event: Event| {
                if is_first || !matches!(event, Event::Warning(_)) {
                    (self.listener)(event);
                }
            };
            let (target, folder) = (self.target.web_variant(platform), format!("{name}/"));
            let build = TargetBuild { target: &target, folder: &folder, listener: &listener, ..*self };
            match build.stage_variant(scan) {
                Err(BuildError::Budget(shortfall)) => shortfalls.push(shortfall),
                outcome => outcomes.push(outcome?),
            }
        }
        // The least budget that works is that of the variant which needs most.
        let worst = shortfalls.into_iter().max_by_key(|shortfall| shortfall.smallest_budget);
        worst.map_or(Ok(outcomes), |worst| Err(BuildError::Budget(worst)))
    }

    /// The build's own manifest is that of the first variant, with paths from the top and a list of them all.
    fn join_web(&self, variants: Vec<Built>) -> Result<Built, BuildError> {
        let mut built = Built { folder: self.request.out.join(self.name), ..variants[0].clone() };
        let joined = &mut built.manifest;
        joined.textures.iter_mut().for_each(|texture| texture.file.insert_str(0, &format!("{}/", WEB[0].0)));
        (joined.target, joined.files) = (self.name.to_owned(), Vec::new());
        for ((name, _), Built { manifest, download, .. }) in WEB.into_iter().zip(&variants) {
            let path = format!("{name}/{}", Manifest::FILE_NAME);
            self.write(&path, manifest.to_json().as_bytes())?;
            let extensions: BTreeSet<_> = manifest.textures.iter().flat_map(engine::extensions).collect();
            joined
                .files
                .extend(manifest.files.iter().map(|file| format!("{name}/{file}")).chain([path.clone()]));
            joined.variants.push(VariantEntry {
                name: name.to_owned(),
                manifest: path,
                extensions: extensions.into_iter().map(ToString::to_string).collect(),
                bytes: manifest.bytes,
                download: download.unwrap_or_default(),
            });
        }
        Ok(Built { variants, ..built })
    }
}

fn list_pictures(variants: &[report::Variant]) -> BTreeSet<String> {
    let pictures = variants.iter().flat_map(|variant| {
        let sources = variant.assets.values().flat_map(|asset| &asset.sources);
        sources.map(|source| &source.picture).chain(&variant.pictures)
    });
    pictures.cloned().collect()
}
