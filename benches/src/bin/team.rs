//! `texfit team` on one ship for eight teams, and a palette at run time.

use std::{path::PathBuf, process::Command};

use anyhow::Result;
use clap::Parser;
use texfit::team::{Colours, PaletteFunction};
use texfit_benches::{fastest, quickest_run};
use texfit_runtime::container;

#[derive(Parser)]
struct Arguments {
    /// The texfit binary
    texfit: PathBuf,
}

const TEAMS: [&str; 8] = [
    "a=red,white",
    "b=blue,gold",
    "c=green,black",
    "d=gold,navy",
    "e=black,red",
    "f=white,teal",
    "g=purple,lime",
    "h=cyan,pink",
];

fn main() -> Result<()> {
    let (texfit, scratch) = (Arguments::parse().texfit.canonicalize()?, tempfile::tempdir()?);
    for side in [128, 1024] {
        for kind in [fleet::Kind::Union, fleet::Kind::Empire] {
            std::fs::write(scratch.path().join("ship.psd"), fleet::ship(kind, [side; 2], 3).write())?;
            let mut command = Command::new(&texfit);
            command
                .current_dir(scratch.path())
                .args(["team", "ship.psd", "-o", ".", "-q"])
                .args(TEAMS.iter().flat_map(|team| ["--team", team]));
            let outputs = ["ship_index.png", "ship_teams.png"].map(|name| scratch.path().join(name));
            let wall = quickest_run(&mut command, &outputs)?.wall_seconds;
            let alone = quickest_run(command.args(["-j", "1"]), &outputs)?.cpu_seconds;

            let function = PaletteFunction::from_texture(&container::read(&std::fs::read(
                scratch.path().join("ship_function.ktx2"),
            )?)?)?;
            let (palette, _) = fastest(|| {
                function.palette(std::hint::black_box(Colours { base: [200, 31, 77], stripe: [9, 140, 99] }))
            });
            println!(
                "{kind:?}, {side}: {alone:.4} s on one thread, {wall:.4} s on all; a palette in {:.1} µs",
                palette * 1e6
            );
        }
    }
    Ok(())
}
