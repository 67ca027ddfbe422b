//! Reads and writes texfit.lock. Each asset has one line with a blank one after it, so that Git can merge changes
//! to neighbours.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::LockedTarget;
use crate::{Digest, output, project::Mistake, source};

/// Its name, beside texfit.toml.
pub const FILE_NAME: &str = "texfit.lock";

const VERSION: u32 = 1;
const HEADING: &str = "\
# Each asset's choice and place, which texfit keeps so that an edit changes little else. Commit this file.
# In a merge conflict, keep either side and build. Delete a line to have that asset chosen afresh.
";

/// Why texfit.lock could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LockError {
    /// The system could not give its bytes.
    #[error("cannot read {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// It has Git's markers in it.
    #[error("{} has a merge conflict; keep either side and build, which mends the rest", .0.display())]
    Conflict(PathBuf),
    /// Something in it is wrong.
    #[error("{0}\nDelete that line, or start afresh with --refit.")]
    Mistake(Mistake),
    /// A later texfit wrote it.
    #[error("{} has version {version}, and this texfit reads version {VERSION}; update texfit", path.display())]
    Version {
        /// The file.
        path: PathBuf,
        /// Its version.
        version: u32,
    },
}

/// The whole file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    /// By the target's name, with `/` and the variant's for the web.
    #[serde(default, rename = "target")]
    pub targets: BTreeMap<String, LockedTarget>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

impl Lock {
    /// A missing file is an empty one.
    pub fn read(path: &Path) -> Result<Self, LockError> {
        let text = match fs::read(path) {
            Ok(bytes) => source::text(&bytes),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(cause) => return Err(LockError::Io { path: path.to_owned(), cause }),
        };
        if text.lines().any(|line| line.starts_with("<<<<<<<")) {
            return Err(LockError::Conflict(path.to_owned()));
        }
        let mistake = |error| LockError::Mistake(Mistake::from_toml(path, &text, &error));
        let before_tables = text.split("\n[").next().unwrap_or_default().trim_end();
        match toml::from_str::<Versioned>(before_tables).map_err(mistake)?.version {
            None | Some(VERSION) => toml::from_str(&text).map_err(mistake),
            Some(version) => Err(LockError::Version { path: path.to_owned(), version }),
        }
    }

    /// Applies `change` to the file as it is now, since a build of another target may have saved it meanwhile.
    pub fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<(), Box<dyn std::error::Error>> {
        let _turn = wait_for_turn(path);
        let mut lock = match Self::read(path) {
            // Only a fresh fit gets this far with such a file.
            Err(LockError::Conflict(_) | LockError::Mistake(_)) => Self::default(),
            lock => lock?,
        };
        change(&mut lock);
        Ok(output::write_named_file(path, lock.to_text(), &[])?)
    }

    /// A line for each way in which `newer` differs.
    pub fn changes(&self, newer: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for (name, target) in differences(&self.targets, &newer.targets) {
            match target {
                [Some(old), Some(new)] if old.fitted_for == new.fitted_for => {
                    let assets = differences(&old.assets, &new.assets).map(|(key, asset)| (key, verb(asset)));
                    let pages = differences(&old.pages, &new.pages).map(|(stem, page)| (stem, verb(page)));
                    let line = |(what, verb): (&String, _)| format!("{name}: {} {verb}", what.escape_debug());
                    changes.extend(assets.chain(pages).map(line));
                }
                target => changes.push(format!("the target {} {}", name.escape_debug(), verb(target))),
            }
        }
        changes
    }

    fn to_text(&self) -> String {
        let mut text = format!("{HEADING}version = {VERSION}\n");
        for (name, LockedTarget { fitted_for, optimism, pages, assets }) in &self.targets {
            let (name, fitted_for) = (quoted(name), quoted(fitted_for));
            text += &format!("\n[target.{name}]\nfitted-for = {fitted_for}\noptimism = {optimism:?}\n");
            text += &table(&format!("target.{name}.pages"), pages);
            text += &table(&format!("target.{name}.assets"), assets);
        }
        text
    }
}

fn differences<'m, T: PartialEq>(
    old: &'m BTreeMap<String, T>,
    new: &'m BTreeMap<String, T>,
) -> impl Iterator<Item = (&'m String, [Option<&'m T>; 2])> {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    names.into_iter().map(|name| (name, [old.get(name), new.get(name)])).filter(|(_, [old, new])| old != new)
}

fn verb<T>(old_and_new: [Option<T>; 2]) -> &'static str {
    match old_and_new {
        [None, _] => "is new",
        [_, None] => "is gone",
        _ => "has changed",
    }
}

fn table(name: &str, lines: &BTreeMap<String, impl Serialize>) -> String {
    let mut text = if lines.is_empty() { String::new() } else { format!("\n[{name}]\n") };
    for (key, value) in lines {
        text += &format!("\n{} = ", quoted(key));
        value.serialize(toml::ser::ValueSerializer::new(&mut text)).expect("it holds numbers and strings");
        text.push('\n');
    }
    text
}

/// `text` as a TOML string on one line.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// The turn is taken outside the art folder, which should gain no file but the lock itself.
fn wait_for_turn(path: &Path) -> io::Result<File> {
    let name = format!("texfit-{}.turn", Digest::of(std::path::absolute(path)?));
    let turn = std::env::temp_dir().join(name);
    let file = File::create_new(&turn).or_else(|_| File::open(&turn))?;
    file.lock().map(|()| file)
}
