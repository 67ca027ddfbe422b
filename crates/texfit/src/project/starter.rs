//! `texfit init`: a commented texfit.toml for the art in a folder.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use texfit_runtime::Format;

use super::FILE_NAME;
use crate::{
    AssetKey,
    output::{Evidence, OutputError, OutputPolicy, OutputSet},
    parallel,
    roles::{Role, guess},
    source::{self, ArtFile, Problem, ScanError},
};

/// Why no project file was written.
#[derive(Debug, thiserror::Error)]
pub enum InitError {
    /// There is one already.
    #[error("{} exists already; edit it, or add --force to start again", .0.display())]
    Exists(PathBuf),
    /// The folder could not be listed.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// The file could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
}

struct Found<'a> {
    key: &'a AssetKey,
    role: Role,
    /// At a quality that most games ship with.
    usual_bytes: u64,
}

/// Writes a texfit.toml in `folder`. Returns its path, and the files that could not be read.
/// An existing one is replaced only with `force`.
pub fn init(folder: &Path, force: bool) -> Result<(PathBuf, Vec<Problem>), InitError> {
    let path = folder.join(FILE_NAME);
    if !force && path.symlink_metadata().is_ok() {
        return Err(InitError::Exists(path));
    }
    let source::Scan { files, mut problems, .. } = source::scan(folder, source::Builds::Skip)?;
    let mut assets = Vec::new();
    for outcome in parallel::map(&files, look_at) {
        match outcome {
            Ok(found) => assets.push(found),
            Err(problem) => problems.push(problem),
        }
    }
    let policy = OutputPolicy::new("init", files.iter().map(|file| &file.path), force);
    OutputSet::new(&policy).with_file(&path, text(&assets), Evidence::Mark(&|_| false)).commit()?;
    Ok((path, problems))
}

fn look_at(file: &ArtFile) -> Result<Found<'_>, Problem> {
    let art = source::read_art(&file.path).map_err(|error| Problem::new(&file.key, error))?;
    let role = guess(&file.key, &art);
    let size = art.image.size();
    let usual_bytes = match role {
        Role::PixelArt => Format::Rgba8.chain_bytes(size, 1),
        _ => Format::Astc6x6.chain_bytes(size, size.full_mip_count()),
    };
    Ok(Found { key: &file.key, role, usual_bytes })
}

fn text(assets: &[Found]) -> String {
    let kibibytes = assets.iter().map(|asset| asset.usual_bytes).sum::<u64>().div_ceil(1024).max(1);
    let budget = match kibibytes {
        ..10_240 => format!("\"{kibibytes}KiB\""),
        _ => format!("\"{}MiB\"", kibibytes.div_ceil(1024)),
    };
    let mut text = include_str!("starter.toml").replace("\"BUDGET\"", &budget);

    let mut folders: BTreeMap<Option<&str>, BTreeMap<Role, usize>> = BTreeMap::new();
    for asset in assets {
        let folder = asset.key.as_str().split_once('/').map(|(folder, _)| folder);
        *folders.entry(folder).or_default().entry(asset.role).or_default() += 1;
    }
    for (folder, roles) in folders {
        let pattern = folder.map_or("*".to_owned(), |folder| format!("{}/**", globset::escape(folder)));
        // A line break or a backslash in a name could not be written in a pattern, so any letter stands for it.
        let pattern =
            toml::Value::from(pattern.replace(|letter: char| letter.is_control() || letter == '\\', "?"));
        let guesses: Vec<String> = roles.iter().map(|(role, count)| format!("{count} {role}")).collect();
        text += &format!("\n# Guessed: {}.\n[[rule]]\nfiles = {pattern}\nweight = 1\n", guesses.join(", "));
    }
    text
}
