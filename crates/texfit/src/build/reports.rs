//! The parts of a build's reports that lie outside the targets' directories.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{BuildError, Event, Listener, Request, publish::Staging};
use crate::{
    export::report::{self, PreviewStore, add_standalone_report},
    output::{OutputError, OutputPolicy, OutputSet, resolve_path},
    project::Target,
};

/// Opens the store for the reports' pictures, or returns `None` if none of `targets` has a report.
pub fn open_preview_store(
    request: &Request,
    targets: &[(String, Target)],
    policy: &Arc<OutputPolicy>,
    listener: Listener,
) -> Result<Option<Arc<PreviewStore>>, BuildError> {
    let has_reports = request.report && targets.iter().any(|(_, target)| !target.is_unity_import());
    if let Some(path) = &request.report_directory {
        // A target's directory may be a symbolic link that leaves `out`.
        let list_directories = |root: &Path| -> Vec<PathBuf> {
            let target_directories = targets.iter().map(|(name, _)| resolve_path(&root.join(name)));
            target_directories.chain([resolve_path(root)]).collect()
        };
        let shipped_directories = list_directories(&request.out);
        let is_shipped =
            |directory: &PathBuf| shipped_directories.iter().any(|shipped| directory.starts_with(shipped));
        if !has_reports {
            let cause = "this build has no report; leave out --report-dir";
            return Err(BuildError::ReportDirectory { path: path.clone(), cause });
        } else if list_directories(path).iter().any(is_shipped) {
            let cause = "it would put the source art among the files that are shipped; choose a --report-dir outside the output directory";
            return Err(BuildError::ReportDirectory { path: path.clone(), cause });
        }
    }
    if !has_reports {
        return Ok(None);
    }
    let store = PreviewStore::open(&request.art, &request.out, Arc::clone(policy))?;
    if store.is_temporary() && request.report_directory.is_none() {
        listener(Event::Warning(&format!(
            "the report has no pictures, because there is no safe, writable directory for them outside {}; \
             add --report-dir with a directory outside it",
            request.out.display()
        )));
    }
    Ok(Some(Arc::new(store)))
}

/// Adds to `outputs` the usage file of `target`'s report, and its copy in `Request::report_directory`.
pub fn add_report_files(
    outputs: &mut OutputSet,
    request: &Request,
    target: &str,
    staging: &Staging,
    pictures: &BTreeSet<String>,
) -> Result<(), BuildError> {
    let Some(store) = &staging.pictures else { return Ok(()) };
    let page_path = staging.directory.get_path().join(report::FILE_NAME);
    store.add_usage(outputs, &page_path, pictures);
    if let Some(directory) = &request.report_directory {
        // A target that is up to date has staged nothing.
        let page = match staging.get_digest(report::FILE_NAME) {
            Some(_) => staging.read(report::FILE_NAME)?,
            None => fs::read(&page_path).map_err(OutputError::at(&page_path))?,
        };
        add_standalone_report(
            outputs,
            &directory.join(target),
            &String::from_utf8_lossy(&page),
            pictures,
            store,
        );
    }
    Ok(())
}
