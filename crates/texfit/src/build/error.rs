//! Why a build failed.

use std::{cmp::Reverse, collections::BTreeMap, fmt, io, path::PathBuf};

use texfit_runtime::manifest::ManifestError;

use super::LockError;
use crate::{
    AssetKey, ByteSize, UnknownWord,
    output::OutputError,
    project::{ProjectError, Target, platform_names},
    source::{Problem, ScanError},
};

/// Why a build failed. Its last good output is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// No target was named, and texfit.toml has none.
    #[error(
        "name a target with --target, or write a texfit.toml with `texfit init`; the platforms are: {}",
        platform_names().join(", ")
    )]
    NoTarget,
    /// The target is neither in texfit.toml nor a platform.
    #[error(transparent)]
    UnknownTarget(#[from] UnknownWord),
    /// The engine that was asked for does not suit a target.
    #[error("{target}: {cause}")]
    Contradiction {
        /// The target's name.
        target: String,
        /// What does not go together.
        cause: &'static str,
    },
    /// The art folder could not be listed.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// texfit.toml could not be used.
    #[error(transparent)]
    Project(#[from] ProjectError),
    /// texfit.lock could not be used.
    #[error(transparent)]
    Lock(#[from] LockError),
    /// A check found that a build would change texfit.lock.
    #[error("{} is out of date; build, and commit it{}", path.display(), first_few(changes))]
    StaleLock {
        /// The file.
        path: PathBuf,
        /// A line for each change.
        changes: Vec<String>,
    },
    /// The folder holds no art.
    #[error("there is no art to build in {}", .0.display())]
    NoArt(PathBuf),
    /// No texture in the folder has import settings.
    #[error("no texture in {} has a .meta file; unity-import needs a Unity project's Assets folder", .0.display())]
    NotUnity(PathBuf),
    /// The rules leave nothing to build.
    #[error("the rules exclude all the art in {}", .0.display())]
    AllExcluded(PathBuf),
    /// Files could not be read, or not stored as their rules say.
    #[error("{}", list("cannot be built", .0))]
    Assets(Vec<Problem>),
    /// Floors cannot be met at any budget.
    #[error("{}", list("cannot meet a floor", .0))]
    Floors(Vec<Problem>),
    /// The budget is too small.
    #[error("{0}")]
    Budget(Shortfall),
    /// The art lies within the folder that the build would replace.
    #[error("the art is inside {}, which the build would replace; choose another output with -o", .0.display())]
    ArtInOutput(PathBuf),
    /// An output conflicts with an input, with a file that texfit did not write, or with another output.
    #[error(transparent)]
    OutputConflict(OutputError),
    /// A self-contained report cannot be written to `Request::report_directory`.
    #[error("cannot write a report to {}: {cause}", path.display())]
    ReportDirectory {
        /// The directory.
        path: PathBuf,
        /// The cause and the remedy.
        cause: &'static str,
    },
    /// Without the last manifest, texfit cannot tell its own files from others.
    #[error("{} is in the way ({cause}); restore it, delete its directory, or add --force", path.display())]
    LastManifest {
        /// The manifest.
        path: PathBuf,
        /// What is wrong with it.
        cause: ManifestError,
    },
    /// An output could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Output {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
}

impl From<OutputError> for BuildError {
    fn from(error: OutputError) -> Self {
        match error {
            OutputError::Io { path, cause } => Self::Output { path, cause },
            conflict => Self::OutputConflict(conflict),
        }
    }
}

fn list(what: &str, problems: &[Problem]) -> String {
    let lines: String = problems.iter().map(|problem| format!("\n  {problem}")).collect();
    format!("{} {} {what}:{lines}", problems.len(), if problems.len() == 1 { "file" } else { "files" })
}

fn first_few(lines: &[String]) -> String {
    let more = lines.len().checked_sub(11).map(|more| format!("and {} more", more + 1));
    lines.iter().take(10).chain(&more).map(|line| format!("\n  {line}")).collect()
}

/// The least that one asset can take.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Demand {
    /// The asset.
    pub key: AssetKey,
    /// Its smallest choice.
    pub bytes: u64,
    /// What keeps it from being smaller.
    pub reason: &'static str,
}

/// A budget that cannot be met, and what takes the room.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shortfall {
    /// The target's name.
    pub target: String,
    /// Its budget.
    pub budget: u64,
    /// The smallest budget that can be met, reserve included.
    pub smallest_budget: u64,
    /// Every asset, from the largest down.
    pub demands: Vec<Demand>,
}

impl Shortfall {
    pub(super) fn new(name: &str, target: &Target, mut demands: Vec<Demand>) -> Self {
        demands.sort_by_key(|demand| Reverse(demand.bytes));
        Self {
            target: name.to_owned(),
            budget: target.budget.map_or(0, |budget| budget.0),
            smallest_budget: target.reserve.budget_for(demands.iter().map(|demand| demand.bytes).sum()),
            demands,
        }
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, budget, smallest_budget, demands } = self;
        writeln!(formatter, "{target}: a budget of {} cannot be met", ByteSize(*budget))?;
        writeln!(
            formatter,
            "The smallest that can is {smallest_budget} bytes ({}).",
            ByteSize(*smallest_budget)
        )?;

        let mut by_reason: BTreeMap<&str, u64> = BTreeMap::new();
        demands.iter().for_each(|demand| *by_reason.entry(demand.reason).or_default() += demand.bytes);
        by_reason.insert("the reserve", smallest_budget - by_reason.values().sum::<u64>());
        let mut by_reason: Vec<_> = by_reason.into_iter().filter(|(_, bytes)| *bytes > 0).collect();
        by_reason.sort_by_key(|(_, bytes)| Reverse(*bytes));
        write!(formatter, "What takes the room:")?;
        for (reason, bytes) in by_reason {
            write!(formatter, "\n  {:>11}  {reason}", ByteSize(bytes))?;
        }
        write!(formatter, "\nThe largest:")?;
        for Demand { key, bytes, reason } in demands.iter().take(5) {
            write!(formatter, "\n  {:>11}  {key} ({reason})", ByteSize(*bytes))?;
        }
        Ok(())
    }
}
