//! A day's builds of one folder: the first, one with nothing changed, edits, and another budget.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use texfit::{
    ByteSize, Image, Size,
    output::{PngOptions, encode_png},
    source::{self, ArtFile},
};
use texfit_benches::timed;
use texfit_runtime::manifest::Manifest;

#[derive(Parser)]
struct Arguments {
    /// The texfit command
    texfit: PathBuf,
    /// A folder of art, which is copied before it is edited
    art: PathBuf,
    /// The first budget
    budget: ByteSize,
    /// The platform
    #[arg(long, default_value = "mobile")]
    target: String,
    /// Builds with no texfit.toml, and so with no lock
    #[arg(long)]
    bare: bool,
    /// Further options for each build
    #[arg(last = true)]
    options: Vec<String>,
}

/// A build's textures, and where its assets are.
#[derive(Default)]
struct Output {
    textures: BTreeMap<String, Vec<u8>>,
    places: BTreeMap<String, (String, [u32; 4])>,
}

fn main() -> Result<()> {
    let Arguments { texfit, art: original, budget, target, bare, options } = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let (art, out) = (scratch.path().join("art"), scratch.path().join("out"));
    for ArtFile { key, path, .. } in source::scan(&original, source::Builds::Skip)?.files {
        fs::create_dir_all(art.join(key.folder()))?;
        fs::copy(path, art.join(key.as_str()))?;
    }
    let mut pictures = source::scan(&art, source::Builds::Skip)?.files;
    pictures.retain(|file| file.key.as_str().ends_with(".png"));
    pictures.sort_by_key(|file| file.length);
    let edited = &pictures.get(pictures.len() * 3 / 4).context("the art has no PNG")?.path;

    println!("| Build | CPU s | Of the first | dB | Refit's estimate | Textures changed | Assets moved |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let (mut first, mut last) = (None, Output::default());
    let mut build = |name: &str, bytes: u64, more: &str| -> Result<usize> {
        let mut command = Command::new(&texfit);
        command.env("TEXFIT_CACHE", scratch.path().join("cache")).arg("build").arg(&art).arg("-o").arg(&out);
        let arguments = format!("--json --target {target} --budget {bytes} {more}");
        let run = timed(command.args(arguments.split_whitespace()).args(&options))?;
        let summary = &serde_json::from_str::<serde_json::Value>(&run.output)?["targets"][0];
        let output = Output::read(&out.join(&target))?;
        let (changed, moved) =
            (differences(&last.textures, &output.textures), differences(&last.places, &output.places));
        println!(
            "| {name} | {:.2} | {:.1}% | {:.2} | {:.2} | {changed} | {moved} |",
            run.cpu_seconds,
            100.0 * run.cpu_seconds / *first.get_or_insert(run.cpu_seconds),
            summary["psnr"].as_f64().unwrap_or(f64::INFINITY),
            summary["refit_gain"].as_f64().unwrap_or(0.0),
        );
        last = output;
        Ok(changed + moved)
    };
    let start_again = || -> Result<()> {
        [out.clone(), scratch.path().join("cache")]
            .iter()
            .filter(|path| path.exists())
            .try_for_each(fs::remove_dir_all)?;
        Ok(())
    };
    if !bare {
        fs::write(art.join("texfit.toml"), "")?;
    }

    build("first", budget.0, "")?;
    build("nothing changed", budget.0, "")?;
    let image = source::read(edited)?;
    let save = |path: &Path, image: &Image| fs::write(path, encode_png(image, PngOptions::default()));
    let repainted = |x: u32, y: u32| {
        let [red, green, blue, alpha] = image.row(y as usize % image.height())[x as usize % image.width()];
        [blue, red, green, alpha]
    };
    save(edited, &Image::from_fn(image.size(), repainted))?;
    build("one repainted", budget.0, "")?;
    save(edited, &Image::from_fn(Size::new(image.size().width + 16, image.size().height + 16), repainted))?;
    build("one enlarged", budget.0, "")?;
    save(&art.join("new.png"), &image)?;
    build("one added", budget.0, "")?;
    ensure!(build("the same, with no cache", budget.0, "--no-cache")? == 0, "the cache changed the output");
    pictures.iter().step_by(5).try_for_each(|file| fs::remove_file(&file.path))?;
    build("a fifth removed", budget.0, "")?;
    build("--refit", budget.0, "--refit")?;
    pictures
        .iter()
        .step_by(5)
        .try_for_each(|file| fs::copy(original.join(file.key.as_str()), &file.path).map(drop))?;
    build("the fifth back", budget.0, "")?;
    build("--refit", budget.0, "--refit")?;
    build("80% of the budget", budget.0 * 4 / 5, "")?;
    build("150% of the budget", budget.0 * 3 / 2, "")?;
    for (name, more) in [("first, with no report", "--refit --no-report"), ("first again", "--refit")] {
        start_again()?;
        build(name, budget.0, more)?;
    }
    Ok(())
}

impl Output {
    fn read(folder: &Path) -> Result<Self> {
        let Manifest { textures, assets, .. } =
            Manifest::from_json(&fs::read(folder.join(Manifest::FILE_NAME))?)?;
        let files =
            textures.iter().map(|texture| Ok((texture.file.clone(), fs::read(folder.join(&texture.file))?)));
        let places =
            assets.into_iter().map(|(key, asset)| (key, (textures[asset.texture].file.clone(), asset.rect)));
        Ok(Self { textures: files.collect::<Result<_>>()?, places: places.collect() })
    }
}

/// How many of `old` are in `new` with another value.
fn differences<T: PartialEq>(old: &BTreeMap<String, T>, new: &BTreeMap<String, T>) -> usize {
    old.iter().filter(|(name, value)| new.get(*name).is_some_and(|other| other != *value)).count()
}
