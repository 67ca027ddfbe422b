//! Team colours.

mod command;
mod quality;
mod role;
mod shaders;

use psd_writer::{File, Layer};
use texfit::{
    Image, Size,
    layers::Document,
    raster::{Content, Distortion, pixel_error},
    team::{Colours, Team},
};
use texfit_runtime::manifest::{AssetEntry, RoleEntry, TeamEntry};

use crate::support::Project;

const TEAMS: [&str; 8] = [
    "red=c0281e,white",
    "blue=#2850b4,#ffd232",
    "green=ForestGreen,black",
    "gold=gold,navy",
    "black=000,f00",
    "white=white,00a0ff",
    "violet=8c28c8,lime",
    "cyan=cyan,magenta",
];

fn teams() -> [Team; 8] {
    TEAMS.map(|team| team.parse().unwrap())
}

fn run(project: &Project, arguments: &str) -> crate::support::Ran {
    project.run(&format!("team {arguments} -o out --team {}", TEAMS.join(" --team ")))
}

fn role(asset: &AssetEntry) -> &TeamEntry {
    let RoleEntry::Team(role) = &asset.role else { panic!("{asset:?} is no team texture") };
    role
}

/// The true composite, without the team code.
fn truth(file: &File, colours: Colours) -> Image {
    let bytes = file.write();
    let mut stack = Document::read(&bytes).unwrap().stack(0).unwrap();
    stack.layer_mut("COL1").unwrap().set_colour(colours.base);
    stack.layer_mut("COL2").unwrap().set_colour(colours.stripe);
    stack.composite().unwrap()
}

fn through(indices: &Image, palette: &[[u8; 4]]) -> Image {
    Image::new(indices.size(), indices.pixels().iter().map(|index| palette[usize::from(index[0])]).collect())
}

fn distortion(truth: &Image, shown: &Image) -> Distortion {
    Distortion {
        error: pixel_error(truth.pixels(), shown.pixels(), Content::Colour),
        values: 4 * truth.size().area() as u64,
    }
}

const GREY: [u8; 4] = [100, 100, 100, 255];

/// A layer of `colour` over the `columns` of a canvas.
fn band(name: &str, side: u32, columns: std::ops::Range<u32>, colour: [u8; 4]) -> Layer {
    let image =
        Image::from_fn(Size::new(side, side), |x, _| if columns.contains(&x) { colour } else { [0; 4] });
    crate::layers::layer(name, &image)
}

/// Four equal bands: bare grey, base, stripe, and grey again. `above` goes on top.
fn banded(side: u32, above: Vec<Layer>) -> File {
    let paint = [9, 99, 199, 255];
    let layers = [
        band("TEX", side, 0..side, GREY),
        band("COL1", side, side / 4..side / 2, paint),
        band("COL2", side, side / 2..side * 3 / 4, paint),
    ];
    File::new([side; 2], layers.into_iter().chain(above).collect())
}

/// Its right half is free.
fn host(side: u32) -> File {
    let outline = [
        band("OUTLINE", side, 0..side / 2, [255; 4]),
        band("outline 2", side, side / 2..side, [0, 0, 0, 255]),
    ];
    File::new([side; 2], [band("TEX", side, 0..side, GREY)].into_iter().chain(outline).collect())
}
