//! Compositing a PSD beside psd-tools and ImageMagick: whole processes, from a PSD to a PNG.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;
use clap::Parser;
use psd_writer::{File, Layer, Packing};
use texfit::{Image, layers::Document, source};
use texfit_benches::{fastest, quickest_run, timed};

#[derive(Parser)]
struct Arguments {
    /// The texfit binary
    texfit: PathBuf,
    /// A Python that has psd-tools
    python: PathBuf,
    /// A picture, which is tiled to paint the layers
    art: PathBuf,
    /// Only write a large file here
    #[arg(long, hide = true)]
    write_large: Option<PathBuf>,
}

const PSD_TOOLS: &str = "from psd_tools import PSDImage; PSDImage.open('in.psd').composite(ignore_preview=True).save('theirs.png')";

/// An opaque ground, and then layers as large as the canvas whose coverage comes and goes in waves.
fn painted(art: &Image, size: [u32; 2], count: usize) -> File {
    let modes = [b"norm", b"mul ", b"scrn", b"over", b"norm", b"sLit", b"lddg", b"colr"];
    let layers = (0..count).map(|number| {
        let places = (0..size[1] as usize).flat_map(|y| (0..size[0] as usize).map(move |x| (x, y)));
        let pixels = places.map(|(x, y)| {
            let [red, green, blue, _] =
                art.row((y + 97 * number) % art.height())[(x + 211 * number) % art.width()];
            let wave =
                (x as f32 / 90.0 + number as f32).sin() + (y as f32 / 70.0 + 2.0 * number as f32).sin();
            let alpha = if number == 0 { 255 } else { (wave * 300.0) as u8 };
            if alpha == 0 { [0; 4] } else { [red, green, blue, alpha] }
        });
        Layer::new(&format!("layer {number}"), size, pixels.collect()).in_mode(modes[number % modes.len()])
    });
    File::new(size, layers.collect())
}

fn in_folder(folder: &Path, program: impl AsRef<Path>, words: &[&str]) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder).args(words).env("OMP_NUM_THREADS", "1");
    command
}

fn main() -> Result<()> {
    let Arguments { texfit, python, art: art_path, write_large } = Arguments::parse();
    let art = source::read(&art_path)?;
    if let Some(path) = write_large {
        let packing = if path.ends_with("zip.psb") { Packing::Zip } else { Packing::RunLength };
        return Ok(std::fs::write(
            path,
            File { packing, is_large: true, ..painted(&art, [4096; 2], 50) }.write(),
        )?);
    }
    let (texfit, scratch) = (texfit.canonicalize()?, tempfile::tempdir()?);
    let folder = scratch.path();

    // A child's peak memory starts from this process's, so the large files are written by another.
    for name in ["rle.psb", "zip.psb"] {
        let mut writer = Command::new(std::env::current_exe()?);
        timed(writer.args([&texfit, &python, &art_path]).arg("--write-large").arg(folder.join(name)))?;
        let run = timed(&mut in_folder(folder, &texfit, &["convert", name, "-o", "large.png", "-q"]))?;
        let file = std::fs::metadata(folder.join(name))?.len() as f64 / f64::from(1 << 20);
        let beyond = run.peak_mebibytes - file;
        println!(
            "4096x4096, 50 layers, {name}: {:.1} s, {beyond:.0} MiB beyond its {file:.0}",
            run.wall_seconds
        );
        std::fs::remove_file(folder.join(name))?;
    }

    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for size in [[256, 256], [1600, 900]] {
        let bytes = painted(&art, size, 8).write();
        std::fs::write(folder.join("in.psd"), &bytes)?;
        let seconds = |mut command: Command| quickest_run(&mut command, &[]).map(|run| run.cpu_seconds);
        let ours =
            seconds(in_folder(folder, &texfit, &["convert", "in.psd", "-o", "ours.png", "-q", "-j", "1"]))?;
        let tools = seconds(in_folder(folder, &python, &["-c", PSD_TOOLS]))?;
        let magick = seconds(in_folder(folder, "convert", &["in.psd[1-8]", "-flatten", "theirs.png"]))?;
        let (library, _) = one_thread.install(|| fastest(|| Document::read(&bytes)?.picture(0)));
        println!(
            "{size:?}, 8 layers: {ours:.3} s ({library:.4} s in the library); \
             psd-tools {tools:.2} s, {:.1}x; ImageMagick {magick:.2} s, {:.1}x",
            tools / ours,
            magick / ours
        );
    }
    Ok(())
}
