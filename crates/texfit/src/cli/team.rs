//! `texfit team`.

use std::path::PathBuf;

use serde_json::json;
use texfit::{
    AssetKey, ByteSize, Size, UnknownWord,
    commands::team::{self, Flat, Made, Request},
    raster::Edge,
    team::{SkinOptions, Team},
};
use texfit_runtime::{Rect, manifest::RoleEntry};

use crate::{
    console::{Console, Failure, counted},
    summary::quality,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Photoshop or Aseprite files, folders of them, or folders of pictures named as layers
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// A team and its two colours, in hex or by name, such as red=c02020,white. Repeat it for each team
    #[arg(long = "team", value_name = "NAME=BASE,STRIPE", required = true)]
    teams: Vec<Team>,
    /// A team's badge. Repeat it for each team that has one
    #[arg(long = "badge", value_name = "TEAM=FILE", value_parser = badge, requires = "badge_at")]
    badges: Vec<(String, PathBuf)>,
    /// Where the badge goes, in pixels from the top left
    #[arg(long, value_name = "X,Y,W,H", requires = "badges")]
    badge_at: Option<Rect>,
    /// Paint the badges in at the BADGE layer, which costs an index map for each team
    #[arg(long, requires = "badges")]
    bake_badges: bool,
    /// Move small textures into the black areas of a larger one's OUTLINE, which changes their UVs
    #[arg(long)]
    reuse_outline: bool,
    /// The textures tile, so none is moved into another
    #[arg(long)]
    wrap: bool,
    /// Also write each plain composite, for the modelling program
    #[arg(long, value_name = "KIND", ignore_case = true)]
    flatten: Option<Flat>,
}

fn badge(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (team, file) = text.split_once('=').ok_or("expected TEAM=FILE, such as red=lion.png")?;
    Ok((team.trim().to_owned(), file.into()))
}

pub fn run(arguments: Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let request = arguments.into_request(force)?;
    let Made { manifest, warnings } = team::run(&request).map_err(Failure::new)?;
    warnings.iter().for_each(|warning| console.warn(warning));

    let mut text = String::new();
    for (key, asset) in &manifest.assets {
        let RoleEntry::Team(role) = &asset.role else { continue };
        let (size, psnr) = (Size::new(asset.size[0], asset.size[1]), quality(asset.psnr, 1));
        text += &format!(
            "{}: {size}, {}, {psnr}",
            AssetKey::from(&key[..]),
            counted(role.entries as usize, "colour")
        );
        text += &role
            .host
            .as_ref()
            .map_or("\n".to_owned(), |host| format!(", inside {}\n", AssetKey::from(&host[..])));
    }
    let (teams, folder) = (counted(request.teams.len(), "team"), request.out.display());
    text += &format!("{teams} in {}, written to {folder}\n", ByteSize(manifest.bytes));
    console.result(
        &text,
        &json!({ "folder": request.out.to_string_lossy(), "manifest": manifest, "warnings": warnings }),
    )
}

impl Arguments {
    fn into_request(self, force: bool) -> Result<Request, Failure> {
        let mut teams: Vec<(Team, Option<PathBuf>)> = Vec::new();
        for team in self.teams {
            if teams.iter().any(|(other, _)| other.name == team.name) {
                return Err(Failure::usage(format_args!("two teams are named {:?}", team.name)));
            }
            teams.push((team, None));
        }
        let names: Vec<String> = teams.iter().map(|(team, _)| team.name.clone()).collect();
        for (name, file) in self.badges {
            let team = teams.iter_mut().find(|(team, _)| team.name == name);
            let (_, badge) = team.ok_or_else(|| Failure::usage(UnknownWord::new("team", &name, &names)))?;
            if badge.replace(file).is_some() {
                return Err(Failure::usage(format_args!("the team {name:?} has two badges")));
            }
        }
        let Self { inputs, out, badge_at, bake_badges, reuse_outline, wrap, flatten, .. } = self;
        let edge = if wrap { Edge::Wrap } else { Edge::Clamp };
        let options = SkinOptions { edge, badge_at, bake_badges, reuse_outline, ..SkinOptions::default() };
        Ok(Request { inputs, out, teams, options, flatten, force })
    }
}
