//! No command replaces or deletes an input, or a file that texfit did not write.

mod commands;
#[cfg(target_os = "linux")]
mod file_system;
mod property;

use std::fs;

use crate::support::*;

const RECORD: &str = ".texfit-outputs";

fn encode_png(image: &texfit::Image) -> Vec<u8> {
    encoded(image, image::ImageFormat::Png)
}

/// Returns the names of the files in `directory` and below, except hidden ones.
fn list_names(project: &Project, directory: &str) -> Vec<String> {
    let names = project.snapshot(directory).into_keys().map(|path| path.to_str().unwrap().replace('\\', "/"));
    names.filter(|name| !name.starts_with('.')).collect()
}
