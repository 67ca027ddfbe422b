//! What a request reads: its targets, and the files that they use.

use std::{collections::HashSet, path::PathBuf};

use super::{BuildError, Request};
use crate::{
    project::{self, Project, Target},
    source::{self, ArtFile, Builds, Scan},
    unity::Listing,
};

/// All that decides what a build writes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Inputs {
    /// The art, and texfit.toml and texfit.lock where they exist.
    pub files: Vec<PathBuf>,
    /// The folders in which a new file would count.
    pub folders: Vec<PathBuf>,
}

/// Lists the inputs of `request`. While its texfit.toml has a mistake, that is all of the art.
pub fn inputs(request: &Request) -> Result<Inputs, BuildError> {
    let scan = source::scan(&request.art, Builds::Skip)?;
    let project = Project::open(&request.art).ok();
    let selected =
        project.as_ref().and_then(|project| Some((project, select_targets(request, project).ok()?)));
    let imported = selected.iter().flat_map(|(_, targets)| unity_listing(request, targets).inputs());
    let art = match &selected {
        Some((project, targets)) => files_in_use(
            &scan,
            project,
            &targets.iter().map(|(name, target)| (&name[..], target)).collect::<Vec<_>>(),
        ),
        None => scan.files.iter().collect(),
    };
    let settings =
        [request.art.join(project::FILE_NAME), request.lock_path()].into_iter().filter(|path| path.exists());
    let mut files: Vec<PathBuf> = settings.chain(art.into_iter().map(|file| file.path.clone())).collect();
    let named: HashSet<PathBuf> = files.iter().cloned().collect();
    files.extend(imported.filter(|path| !named.contains(path)));
    // Publishing a target changes the folder that holds it.
    let out = request.out.canonicalize().ok();
    let target_names = selected.iter().flat_map(|(_, targets)| targets).map(|(name, _)| name);
    let target_directories: Vec<PathBuf> =
        target_names.filter_map(|name| Some(out.as_ref()?.join(name))).collect();
    let is_output = |directory: &PathBuf| {
        directory.canonicalize().is_ok_and(|directory| {
            Some(&directory) == out.as_ref()
                || target_directories.iter().any(|target| directory.starts_with(target))
        })
    };
    let folders = std::iter::once(request.art.clone()).chain(scan.folders);
    Ok(Inputs { files, folders: folders.filter(|folder| !is_output(folder)).collect() })
}

/// It is empty unless one of `targets` is for Unity's importer.
pub(super) fn unity_listing(request: &Request, targets: &[(String, Target)]) -> Listing {
    let is_needed = targets.iter().any(|(_, target)| target.is_unity_import());
    if is_needed { Listing::of(&request.art) } else { Listing::default() }
}

pub(super) fn files_in_use<'s>(
    scan: &'s Scan,
    project: &Project,
    targets: &[(&str, &Target)],
) -> Vec<&'s ArtFile> {
    let is_built = |file: &ArtFile| {
        targets.iter().any(|(name, target)| project.settings(&file.key, name, target).is_some())
    };
    let takes_all = project.may_read_excluded();
    scan.files.iter().filter(|file| takes_all || is_built(file)).collect()
}

pub(super) fn select_targets(
    request: &Request,
    project: &Project,
) -> Result<Vec<(String, Target)>, BuildError> {
    let mut names = if request.targets.is_empty() { project.target_names() } else { request.targets.clone() };
    if names.is_empty() {
        return Err(BuildError::NoTarget);
    }
    // Concurrent builds then take their locks in the same order.
    names.sort();
    names.dedup();
    let select = |name: String| {
        let mut target = project.target(&name)?;
        target.budget = request.budget.or(target.budget);
        target.engine = request.engine.or(target.engine);
        match target.contradiction() {
            Some(cause) => Err(BuildError::Contradiction { target: name, cause }),
            None => Ok((name, target)),
        }
    };
    names.into_iter().map(select).collect()
}
