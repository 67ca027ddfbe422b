//! Tells whether a path is one that a build writes.

use std::{fs, path::Path};

use texfit_runtime::manifest::Manifest;

use super::{Request, inputs::select_targets};
use crate::{
    export::report::{self, is_standalone_report_path},
    output::resolve_path,
    project::Project,
};

/// Whether `path` is an output of a target of `request`. Textures are known from the target's current manifest, so the
/// result is complete only after the build. It is `false` if the targets cannot be determined.
pub fn is_output_path(request: &Request, path: &Path) -> bool {
    let resolved = resolve_path(path);
    let targets = Project::open(&request.art).ok().and_then(|project| select_targets(request, &project).ok());
    targets.into_iter().flatten().any(|(name, _)| {
        let is_in_report = |directory: &Path| is_standalone_report_path(&directory.join(&name), &resolved);
        is_target_file(&resolve_path(&request.out.join(&name)), &resolved)
            || request.report_directory.as_deref().is_some_and(is_in_report)
    })
}

/// Both paths must be resolved.
fn is_target_file(target_directory: &Path, path: &Path) -> bool {
    let Ok(relative) = path.strip_prefix(target_directory) else { return false };
    let manifest_path = target_directory.join(Manifest::FILE_NAME);
    // Reading a named pipe would block.
    let json = manifest_path.is_file().then(|| fs::read(&manifest_path).ok()).flatten();
    let listed_names = json.and_then(|json| Manifest::from_json(&json).ok()).map(|manifest| manifest.files);
    let names = listed_names.iter().flatten().map(String::as_str);
    names.chain([Manifest::FILE_NAME, report::FILE_NAME]).any(|name| Path::new(name) == relative)
}
