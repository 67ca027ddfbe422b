//! `texfit tilemap` beside LVGLImage.py and SuperFamiconv, its bytes beside tilemap_to_h.py's, and its blits beside
//! that script's accessors on a Cortex-M3.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use texfit::{
    Image, Size,
    output::{PngOptions, write_png},
    source,
};
use texfit_benches::{quickest_run, timed};

const FORMATS: [&str; 6] = ["565", "4444", "6666", "8565", "888", "8888"];

#[derive(Parser)]
struct Arguments {
    /// The texfit binary
    texfit: PathBuf,
    /// A folder with tilemap_to_h.py, Bitmap.h and Bitmap.cpp
    original: PathBuf,
    /// LVGLImage.py
    lvgl_image: PathBuf,
    /// The superfamiconv binary
    superfamiconv: PathBuf,
    /// A photo
    photo: PathBuf,
    /// A sheet of 16-pixel tiles, with at most 256 colours
    tiles: PathBuf,
    /// A sprite with alpha, of at most 512 pixels a side
    sprite: PathBuf,
}

/// A scratch folder in which `$TEXFIT`, `$ORIGINAL` and the like name the programs.
struct Bench {
    folder: tempfile::TempDir,
    programs: Vec<(&'static str, PathBuf)>,
}

impl Bench {
    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command
            .args(["-ec", script])
            .current_dir(self.folder.path())
            .envs(self.programs.clone())
            .stdin(Stdio::null());
        command
    }

    fn save(&self, name: &str, image: &Image) -> Result<()> {
        Ok(write_png(image, PngOptions::default(), File::create(self.folder.path().join(name))?)?)
    }

    fn compare(&self, what: &str, ours: &str, theirs: &str) -> Result<()> {
        let seconds = |script| {
            quickest_run(&mut self.shell(script), &[self.folder.path().join("out/in.h")])
                .map(|run| run.cpu_seconds)
        };
        let (ours, theirs) = (seconds(ours)?, seconds(theirs)?);
        println!("{what}: {:.1} ms beside {:.0} ms, {:.1}x", ours * 1e3, theirs * 1e3, theirs / ours);
        Ok(())
    }

    /// The numbers of the first array in a header.
    fn array(&self, name: &str) -> Result<Vec<u8>> {
        let text = fs::read_to_string(self.folder.path().join(name))?;
        let list = text.split_once("= {").and_then(|(_, rest)| rest.split_once('}')).context("no array")?.0;
        Ok(list
            .split("0x")
            .skip(1)
            .map(|byte| u8::from_str_radix(&byte[..2], 16))
            .collect::<Result<_, _>>()?)
    }
}

fn tiled(image: &Image, side: u32) -> Image {
    Image::from_fn(Size::new(side, side), |x, y| {
        image.row(y as usize % image.height())[x as usize % image.width()]
    })
}

fn converting(bench: &Bench, photo: &Image, tiles: &Image) -> Result<()> {
    for side in [256, 2048] {
        bench.save("in.png", &tiled(photo, side))?;
        let theirs = "python3 $LVGL_IMAGE --ofmt C --cf RGB565 -o lvgl in.png";
        bench.compare(&format!("{side}x{side} to 565"), "$TEXFIT tilemap -q -j 1 in.png -o out", theirs)?;
        bench.save("in.png", &tiled(tiles, side))?;
        let ours = "$TEXFIT tilemap -q -j 1 in.png -o out --format i8 --tile 8x8 --dedupe";
        let theirs = "$SUPERFAMICONV -i in.png -M snes -B 8 -p p.bin -t t.bin -m m.bin";
        bench.compare(&format!("{side}x{side} indexed with tile reuse"), ours, theirs)?;
    }
    Ok(())
}

/// The script drops alpha for 565 and 888, so those get an opaque picture.
fn same_bytes(bench: &Bench, photo: &Image, sprite: &Image) -> Result<()> {
    fs::remove_file(bench.folder.path().join("in.png"))?;
    for format in FORMATS {
        bench.save(
            &format!("f{format}.t-24x16.p-{format}.png"),
            &tiled(if format.len() == 3 { photo } else { sprite }, 96),
        )?;
    }
    timed(&mut bench.shell("echo | python3 $ORIGINAL/tilemap_to_h.py; $TEXFIT tilemap --round down -o out"))?;
    for format in FORMATS {
        ensure!(
            bench.array(&format!("f{format}.h"))? == bench.array(&format!("out/f{format}.h"))?,
            "{format} differs"
        );
    }
    println!("with --round down, all six formats have tilemap_to_h.py's bytes");
    Ok(())
}

fn blitting(bench: &Bench, name: &str, image: &Image) -> Result<()> {
    bench.save("sprite.png", image)?;
    for format in FORMATS.into_iter().chain(["i4", "i8"]) {
        // Bitmap.h is the original, and so must not be ours.
        let script = format!(
            "mkdir -p arm; cp $ORIGINAL/Bitmap.* arm; printf '#include <stdint.h>\\ntypedef bool boolean;' > arm/Arduino.h
             $TEXFIT tilemap -q sprite.png -o arm --format {format}
             arm-none-eabi-g++ -mcpu=cortex-m3 -mthumb -O2 -Iarm $BENCHES/firmware/blits.cpp arm/Bitmap.cpp \
               -x c $BENCHES/../rigs/firmware/vectors.c --specs=rdimon.specs -Wl,--section-start=.vectors=0
             qemu-system-arm -M mps2-an385 -nographic -monitor none -serial none -nic none -semihosting \
               -icount shift=0 -kernel a.out 2> qemu.log"
        );
        print!("{name} in {format}, instructions a pixel {}", timed(&mut bench.shell(&script))?.output);
    }
    Ok(())
}

fn main() -> Result<()> {
    let Arguments { texfit, original, lvgl_image, superfamiconv, photo, tiles, sprite } = Arguments::parse();
    let benches = Path::new(env!("CARGO_MANIFEST_DIR")).to_owned();
    let programs = [
        ("TEXFIT", texfit),
        ("ORIGINAL", original),
        ("LVGL_IMAGE", lvgl_image),
        ("SUPERFAMICONV", superfamiconv),
        ("BENCHES", benches),
    ];
    let programs =
        programs.into_iter().map(|(name, path)| Ok((name, path.canonicalize()?))).collect::<Result<_>>()?;
    let (bench, photo, sprite) =
        (Bench { folder: tempfile::tempdir()?, programs }, source::read(&photo)?, source::read(&sprite)?);
    converting(&bench, &photo, &source::read(&tiles)?)?;
    same_bytes(&bench, &photo, &sprite)?;
    blitting(&bench, "the sprite", &sprite)?;
    blitting(&bench, "the photo", &tiled(&photo, 128))
}
