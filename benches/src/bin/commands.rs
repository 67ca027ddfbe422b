//! Every command on tiny, usual and ten-times input: CPU time on one thread, and peak memory.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use clap::Parser;
use texfit::{
    Image, Size,
    output::{PngOptions, encode_png},
    source::{self, Builds},
};
use texfit_benches::timed;

#[derive(Parser)]
struct Arguments {
    /// The texfit binary
    texfit: PathBuf,
    /// A folder of at least 2,000 small sprites
    sprites: PathBuf,
    /// A photo of ground, which is mirrored to each size
    photo: PathBuf,
    /// Only write the inputs of this scale into the current folder, and print their budget
    #[arg(long, hide = true)]
    stock: Option<usize>,
}

/// How many sprites there are, and the side of each single picture.
const SCALES: [(usize, u32); 3] = [(2, 64), (200, 512), (2000, 1616)];

/// A later one may read what an earlier one wrote.
const COMMANDS: &[&str] = &[
    "init sprites",
    "build sprites --target mobile --budget BUDGET",
    "build sprites --target mobile --budget BUDGET -o again",
    "build sprites --target desktop --budget BUDGET",
    "build sprites --target etc2 --budget BUDGET",
    "build sprites --target web --role sprite --budget BUDGET",
    "build sprites --target mcu --budget BUDGET",
    "convert sprites -o blocks --container ktx2 --format bc7 --pad",
    "convert photo.png -o photo.ktx2 --format astc-6x6 --mips",
    "convert photo.png -o photo.dds --format bc7 --mips",
    "convert ship.psd -o ship.png",
    "info blocks",
    "pack sprites -o sheets",
    "stitch blocks -o atlas.ktx2 --size 8192x8192",
    "recolour sprites -o references",
    "recolour photo.png --max-colours 256",
    "team ship.psd -o ships --team red=crimson,white --team blue=navy,gold",
    "tilemap sprites -o source",
    "tilemap photo.png --tile 16x16 --format i4 --dedupe",
    "preview photo.png --all",
    "wang make photo.png -o ground",
    "wang layout --size SIDE -o layout.png",
    "wang render ground/photo_wang.png -o field.png",
    "colours",
    "shader team --for wgsl",
];

fn mirrored(photo: &Image, side: u32) -> Image {
    let fold = |position: u32, length: usize| {
        let along = position as usize % (2 * length);
        along.min(2 * length - 1 - along)
    };
    Image::from_fn(Size::new(side, side), |x, y| photo.row(fold(y, photo.height()))[fold(x, photo.width())])
}

/// Fills `folder`, and returns a budget of one byte for each pixel of its sprites.
fn stock(folder: &Path, arguments: &Arguments, (count, side): (usize, u32)) -> Result<usize> {
    let sprites = source::scan(&arguments.sprites, Builds::Skip)?.files;
    ensure!(sprites.len() >= count, "there are only {} sprites", sprites.len());
    fs::create_dir(folder.join("sprites"))?;
    let mut pixels = 0;
    for number in 0..count {
        let path = &sprites[number * sprites.len() / count].path;
        pixels += source::read(path)?.size().area();
        fs::copy(path, folder.join(format!("sprites/s{number}.png")))?;
    }
    let photo = mirrored(&source::read(&arguments.photo)?, side);
    fs::write(folder.join("photo.png"), encode_png(&photo, PngOptions::default()))?;
    fs::write(folder.join("ship.psd"), fleet::ship(fleet::Kind::Empire, [side; 2], 9).write())?;
    Ok(pixels)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(scale) = arguments.stock {
        println!("{}", stock(Path::new("."), &arguments, SCALES[scale])?);
        return Ok(());
    }
    let paths = [&arguments.texfit, &arguments.sprites, &arguments.photo].map(fs::canonicalize);
    let paths = paths.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut rows: Vec<String> = COMMANDS.iter().map(|command| format!("| `{command}` |")).collect();
    for (scale, (_, side)) in SCALES.iter().enumerate() {
        let scratch = tempfile::tempdir()?;
        // In another process, since a child's peak memory starts from its parent's.
        let mut stocking = Command::new(std::env::current_exe()?);
        let budget =
            timed(stocking.current_dir(&scratch).args(&paths).arg(format!("--stock={scale}")))?.output;
        for (row, line) in rows.iter_mut().zip(COMMANDS) {
            let line = line.replace("BUDGET", budget.trim()).replace("SIDE", &side.to_string());
            let mut command = Command::new(&paths[0]);
            command.current_dir(&scratch).env("TEXFIT_CACHE", scratch.path().join("cache"));
            let run = timed(command.args(line.split(' ')).args(["-q", "-j", "1"]))?;
            *row += &format!(" {:.0} ms, {:.0} MiB |", run.cpu_seconds * 1e3, run.peak_mebibytes);
        }
    }
    println!("| Command | Tiny | Usual | Ten times |\n|---|--:|--:|--:|\n{}", rows.join("\n"));
    Ok(())
}
