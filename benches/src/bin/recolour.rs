//! `texfit recolour` beside spriterecolour and pngquant: whole processes on one thread, files included.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::Result;
use clap::Parser;
use texfit::{
    Image, Size,
    output::{PngOptions, write_png},
    raster::{Content, Distortion, pixel_error},
    source,
};
use texfit_benches::{Run, quickest_run};

#[derive(Parser)]
struct Arguments {
    /// The texfit binary
    texfit: PathBuf,
    /// The spriterecolour binary
    spriterecolour: PathBuf,
    /// A sprite, which is tiled to 1024x1024
    sprite: PathBuf,
    /// PNG paintings or photos to quantise
    paintings: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let path = |name: &str| scratch.path().join(name);
    let texfit = |input: &Path, options: &str| -> Result<Run> {
        let mut command = Command::new(&arguments.texfit);
        command.args("recolour -q -j 1 --reorder".split(' ').chain(options.split_whitespace())).arg(input);
        command.arg("-o").arg(path("reference.png")).arg("-t").arg(path("palette.png"));
        quickest_run(&mut command, &[path("reference.png"), path("palette.png")])
    };
    let save = |image: &Image| write_png(image, PngOptions::default(), File::create(path("in.png"))?);

    let sprite = source::read(&arguments.sprite)?;
    let tiled = |x, y| sprite.row(y as usize % sprite.height())[x as usize % sprite.width()];
    save(&Image::from_fn(Size::new(1024, 1024), tiled))?;
    let ours = texfit(&path("in.png"), "")?.cpu_seconds;
    let mut peer = Command::new(&arguments.spriterecolour);
    let theirs = quickest_run(peer.arg(path("in.png")).stderr(Stdio::null()), &[])?.cpu_seconds;
    let bytes = |name| path(name).metadata().map_or(0, |file| file.len());
    println!("1024x1024: {:.1} ms beside {:.1} ms, {:.1}x", ours * 1e3, theirs * 1e3, theirs / ours);
    println!("  its reference takes {} bytes beside {}", bytes("reference.png"), bytes("in_reference.png"));

    for colours in [20_000, 65_536] {
        let colour =
            |x: u32, y: u32| ((y / 3 * 683 + x / 3) % colours * 40_503 % (1 << 24) * 256 + 255).to_be_bytes();
        save(&Image::from_fn(Size::new(2048, 2048), colour))?;
        let Run { cpu_seconds, peak_mebibytes, .. } = texfit(&path("in.png"), "")?;
        println!("2048x2048, {colours} colours: {cpu_seconds:.2} s, {peak_mebibytes:.0} MiB");
    }

    for painting in &arguments.paintings {
        let image = source::read(painting)?;
        let psnr = |name: &str| -> Result<f64> {
            let error = pixel_error(image.pixels(), source::read(&path(name))?.pixels(), Content::Colour);
            Ok(Distortion { error, values: image.size().area() as u64 * 4 }.psnr().unwrap_or(f64::INFINITY))
        };
        let ours = texfit(painting, "--max-colours 256")?.cpu_seconds;
        let mut apply = Command::new(arguments.texfit.canonicalize()?);
        apply
            .current_dir(scratch.path())
            .args("recolour reference.png --apply palette.png -o ours.png".split(' '));
        texfit_benches::timed(&mut apply)?;
        let mut pngquant = Command::new("pngquant");
        pngquant
            .env("OMP_NUM_THREADS", "1")
            .args(["--nofs", "--force", "-o"])
            .arg(path("theirs.png"))
            .arg(painting);
        let theirs = quickest_run(&mut pngquant, &[])?.cpu_seconds;
        println!(
            "{}, {}: {:.2} dB in {:.1} ms beside {:.2} dB in {:.1} ms, {:.1}x",
            painting.file_name().unwrap_or_default().display(),
            image.size(),
            psnr("ours.png")?,
            ours * 1e3,
            psnr("theirs.png")?,
            theirs * 1e3,
            theirs / ours
        );
    }
    Ok(())
}
