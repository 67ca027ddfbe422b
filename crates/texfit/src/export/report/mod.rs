//! report.html: one page that holds its data, its style and its script.

mod picture;
mod standalone;
mod store;

use std::collections::BTreeMap;

pub use picture::Picture;
use serde::Serialize;
pub use standalone::{add_standalone_report, is_standalone_report_path};
pub use store::PreviewStore;
use texfit_runtime::manifest::{Manifest, StoredFormat};

/// The page's name in a build's folder.
pub const FILE_NAME: &str = "report.html";

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("page/", $name, ".js"))),*] };
}

/// A page on the disk cannot import modules, so they are joined. `main` starts the page.
const MODULES: &[&str] = &modules!(
    "assets",
    "bilinear",
    "comparison",
    "curve",
    "details",
    "dom",
    "drawing",
    "folders",
    "measure",
    "numbers",
    "pages",
    "pictures",
    "png",
    "quality",
    "schemes",
    "slices",
    "squarify",
    "summary",
    "table",
    "tabs",
    "treemap",
    "viewer",
    "main"
);

/// All that the page shows.
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    /// The target's name.
    pub target: &'a str,
    /// Whether a texfit.lock keeps its choices.
    pub locked: bool,
    /// One, or one for each kind of GPU on the web.
    pub variants: Vec<Variant>,
}

/// One way in which the target is stored.
#[derive(Debug, Serialize)]
pub struct Variant {
    /// What was written.
    pub manifest: Manifest,
    /// What the budget counts: `GPU` or `flash`.
    pub memory: &'static str,
    /// The part of the budget that was kept free.
    pub reserved: u64,
    /// Of all assets together.
    pub psnr: Option<f64>,
    /// The name of each texture's [`Picture`].
    pub pictures: Vec<String>,
    /// By the manifest's keys.
    pub assets: BTreeMap<String, Asset>,
    /// Budgets, with the PSNR that each is expected to give.
    pub curve: Vec<(u64, f64)>,
    /// What one format for everything is expected to give.
    pub uniform: Vec<Estimate>,
}

/// What the manifest does not say of an asset.
#[derive(Debug, Serialize)]
pub struct Asset {
    /// Its share of the memory.
    pub bytes: u64,
    /// Its sum of squared differences.
    pub error: f64,
    /// Whether its role was guessed.
    pub guessed: bool,
    /// Whether it tiles.
    pub wrap: bool,
    /// As it was drawn, and then as each of its variants was.
    pub sources: Vec<Source>,
    /// Why it got its choice.
    pub why: String,
    /// The choice below its own.
    pub smaller: Option<Estimate>,
    /// The one above.
    pub larger: Option<Estimate>,
    /// Rules that would change its choice.
    pub advice: Vec<Advice>,
    /// The `files` of those rules, as TOML.
    pub files: String,
}

/// A picture of an asset's source.
#[derive(Debug, Clone, Serialize)]
pub struct Source {
    /// The name of the [`Picture`].
    pub picture: String,
    /// Where it lies on the source's canvas: x, y, width and height.
    pub rect: [u32; 4],
}

/// A choice that was not built.
#[derive(Debug, Clone, Serialize)]
pub struct Estimate {
    /// Its format.
    pub format: StoredFormat,
    /// Its texels, if it is for one asset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    /// What it takes.
    pub bytes: u64,
    /// `None` if it is exact.
    pub psnr: Option<f64>,
}

/// A rule, without its `files` and `targets`.
#[derive(Debug, Clone, Serialize)]
pub struct Advice {
    /// What it is for.
    pub effect: &'static str,
    /// Its lines.
    pub settings: String,
}

impl Report<'_> {
    /// The text of report.html.
    pub fn to_html(&self) -> String {
        let lines =
            MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
        let page = include_str!("page/page.html")
            .replace("/*STYLE*/", include_str!("page/style.css"))
            .replace("/*SCRIPT*/", &lines.collect::<Vec<_>>().join("\n"));
        // The data goes in last and has no `<`, so that no name in it is taken for a marker or a tag.
        let data = serde_json::to_string(self).expect("it has only string keys").replace('<', "\\u003c");
        page.replacen("/*DATA*/", &data, 1)
    }
}
