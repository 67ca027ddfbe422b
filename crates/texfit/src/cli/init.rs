//! `texfit init`.

use std::path::PathBuf;

use serde_json::json;

use crate::console::{Console, Failure, problems_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of art
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(arguments: &Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let (path, problems) = texfit::project::init(&arguments.dir, force).map_err(Failure::new)?;
    problems.iter().for_each(|problem| console.warn(problem));
    console.result(
        &format!("Wrote {}. Set its budget, and then run `texfit build` on that folder.\n", path.display()),
        &json!({ "file": path.to_string_lossy(), "unreadable": problems_json(&problems) }),
    )
}
