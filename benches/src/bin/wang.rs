//! `texfit wang` beside WangTilesGenerator: whole processes, files included.

use std::{fs::File, path::PathBuf, process::Command};

use anyhow::Result;
use clap::Parser;
use texfit::{
    Image, Size,
    output::{PngOptions, write_png},
    source,
};
use texfit_benches::quickest_run;

#[derive(Parser)]
struct Arguments {
    /// The texfit binary
    texfit: PathBuf,
    /// WangTilesGenerator's wtgcore binary
    wtgcore: PathBuf,
    /// Samples, of which the largest square whose side is a power of two is used
    samples: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { texfit, wtgcore, samples } = Arguments::parse();
    let (texfit, wtgcore, scratch) = (texfit.canonicalize()?, wtgcore.canonicalize()?, tempfile::tempdir()?);
    let compare = |name: &str, our_words: &str, their_words: &str| -> Result<()> {
        let seconds = |program: &PathBuf, words: &str| {
            let mut command = Command::new(program);
            command.current_dir(scratch.path()).args(words.split(' '));
            quickest_run(&mut command, &[]).map(|run| run.cpu_seconds)
        };
        let (ours, theirs) = (seconds(&texfit, our_words)?, seconds(&wtgcore, their_words)?);
        println!("{name}: {ours:.3} s beside {theirs:.3} s, {:.1}x", theirs / ours);
        Ok(())
    };

    for sample in samples {
        let whole = source::read(&sample)?;
        let side = 1 << whole.width().min(whole.height()).ilog2();
        let square = Image::from_fn(Size::new(side, side), |x, y| whole.row(y as usize)[x as usize]);
        write_png(&square, PngOptions::default(), File::create(scratch.path().join("in.png"))?)?;
        let bare: Vec<u8> =
            square.pixels().iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        std::fs::write(scratch.path().join("in.rgb"), bare)?;
        compare(
            &format!("{}, {side}", sample.file_name().unwrap_or_default().display()),
            "wang make in.png -o . -q -j 1",
            &format!("--tiles {side} in.rgb out.rgba constraints.rgb"),
        )?;
    }
    compare("A layout of 1024", "wang layout -q -j 1", "--index 1024 layout.rgb")
}
