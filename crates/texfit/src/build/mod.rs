//! Drives a build: scan, plan, probe, solve, realise, publish.

mod account;
mod advice;
mod asset;
mod cut_file;
mod error;
mod finished;
mod firmware;
mod fitting;
mod forecast;
mod gallery;
mod index_maps;
mod inputs;
mod job;
mod lock;
mod outcome;
mod output;
mod output_paths;
mod page_layout;
mod pages;
mod part;
mod pictured;
mod publish;
mod recolour;
mod reel;
mod reports;
mod scratch;
mod sprites;
mod squadron;
mod target;
mod team;
mod textures;
mod tileset;
mod unity;
mod variants;
mod wang;

use std::path::PathBuf;

pub use error::{BuildError, Demand, Shortfall};
pub use inputs::{Inputs, inputs};
use job::Job;
pub use lock::LockError;
pub use output_paths::is_output_path;
use serde::{Deserialize, Serialize};
use texfit_codec::Effort;
use texfit_runtime::manifest::Manifest;

use crate::{AssetKey, ByteSize, Engine, cache::CacheOptions, raster::Distortion, roles::Role};

/// What to build.
#[derive(Debug, Clone)]
pub struct Request {
    /// The folder of art, with its texfit.toml if it has one.
    pub art: PathBuf,
    /// The folder that gets a folder for each target.
    pub out: PathBuf,
    /// The targets' names. If there are none, every target in texfit.toml is built.
    pub targets: Vec<String>,
    /// Replaces the targets' own budgets.
    pub budget: Option<ByteSize>,
    /// Replaces the targets' own engines.
    pub engine: Option<Engine>,
    /// The role of the assets that no rule gives one, in place of a guess.
    pub role: Option<Role>,
    /// Leaves out mips, but where a rule pins them.
    pub no_mips: bool,
    /// Makes animations of numbered sprites, but where a rule says not to.
    pub animations: bool,
    /// How long to search.
    pub effort: Effort,
    /// Chooses and places everything afresh, whatever texfit.lock says.
    pub refit: bool,
    /// Whether each target gets a report.html. Its pictures go to `.texfit-report`, in an ancestor of `out`.
    pub report: bool,
    /// Also writes each target's report, with its pictures, to a subdirectory of this. It requires `report`.
    pub report_directory: Option<PathBuf>,
    /// Replaces files that texfit did not write, except inputs.
    pub force: bool,
    /// Where to keep work for later builds. It never changes what is written.
    pub cache: Option<CacheOptions>,
}

impl Request {
    /// Every target of `art`, as its texfit.toml says, with no cache.
    pub fn new(art: impl Into<PathBuf>, out: impl Into<PathBuf>) -> Self {
        let (art, out, effort) = (art.into(), out.into(), Effort::default());
        Self {
            art,
            out,
            targets: Vec::new(),
            budget: None,
            engine: None,
            role: None,
            no_mips: false,
            animations: false,
            effort,
            refit: false,
            report: true,
            report_directory: None,
            force: false,
            cache: None,
        }
    }
}

/// News from a build in progress. It may come from any thread.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// A pass over the assets starts.
    Stage {
        /// The target's name.
        target: &'a str,
        /// What the pass does, in a word or two.
        doing: &'static str,
        /// What its advances will add up to.
        work: u64,
    },
    /// Part of the pass is done.
    Advance(u64),
    /// Something that the user should know, and that does not stop the build.
    Warning(&'a str),
}

/// Hears [`Event`]s.
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

/// One finished target.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Built {
    /// The folder that holds it.
    pub folder: PathBuf,
    /// What was written.
    pub manifest: Manifest,
    /// The part of the budget that was kept free.
    pub reserved: u64,
    /// The error of all assets together, without weights.
    pub distortion: Distortion,
    /// The assets whose role was guessed.
    pub guessed: Vec<AssetKey>,
    /// For a web variant: its textures' bytes after gzip.
    pub download: Option<u64>,
    /// An estimate of the decibels that a fresh fit would gain over following the lock, if they are more than 0.2.
    pub refit_gain: Option<f64>,
    /// Its report.html.
    pub report: Option<PathBuf>,
    /// For the web: each variant.
    pub variants: Vec<Built>,
}

/// Builds every target of `request`. If one cannot be built, no output changes.
pub fn run(request: &Request, listener: Listener) -> Result<Vec<Built>, BuildError> {
    Job::open(request, listener)?.build()
}

/// Fits every target of `request` as [`run`] would, and writes only to the cache. It also fails if that would change
/// texfit.lock.
pub fn check(request: &Request, listener: Listener) -> Result<Vec<Built>, BuildError> {
    Job::open(request, listener)?.check()
}
