//! `--report-dir`: a copy of a report with its pictures beside it.

use std::{collections::BTreeSet, path::Path};

use super::{FILE_NAME, Picture, PreviewStore};
use crate::output::{Evidence, OutputSet, list_directory, resolve_path};

const PICTURE_DIRECTORY: &str = "report";
/// The attribute of page.html that tells pictures.js where to load pictures from. Empty means the store.
const STORE_ATTRIBUTE: &str = "data-picture-directory=\"\"";

/// Adds to `outputs` a self-contained copy of the report `page` in `directory`, in place of any earlier one.
pub fn add_standalone_report(
    outputs: &mut OutputSet,
    directory: &Path,
    page: &str,
    pictures: &BTreeSet<String>,
    store: &PreviewStore,
) {
    let page = page.replacen(STORE_ATTRIBUTE, &format!("data-picture-directory=\"{PICTURE_DIRECTORY}\""), 1);
    outputs.add_file(&directory.join(FILE_NAME), page, Evidence::RECORD);
    let picture_directory = directory.join(PICTURE_DIRECTORY);
    let evidence = Evidence::Mark(&Picture::is_script);
    for name in pictures {
        outputs.add_copy(
            &picture_directory.join(Picture::get_file_name(name)),
            store.get_path(name),
            evidence,
        );
    }
    for path in list_directory(&picture_directory) {
        outputs.add_obsolete(path, evidence);
    }
}

/// Whether the `resolved` path is the page of a self-contained report in `directory`, or is among its pictures.
pub fn is_standalone_report_path(directory: &Path, resolved: &Path) -> bool {
    resolved == resolve_path(&directory.join(FILE_NAME))
        || resolved.starts_with(resolve_path(&directory.join(PICTURE_DIRECTORY)))
}
