//! The calls that a game makes, from Rust, C, C# and JavaScript, on builds of three sizes. It needs `cc`, `dotnet`, and
//! the web package after `npm run build`.

use std::{
    collections::BTreeMap,
    fs,
    hint::black_box,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};
use clap::Parser;
use texfit::{
    Effort, Image,
    build::{self, Request},
    output::{PngOptions, encode_png},
};
use texfit_benches::{Bindings, fastest, timed};
use texfit_runtime::{
    Format, Size,
    atlas::{Files, Loader, RecyclingAtlas, RecyclingOptions, Work},
    container::{self, Container, WriteOptions},
    load::{Fit, Store},
    manifest::{Manifest, RoleEntry},
    palette::Palette,
    team::{Colours, PaletteFunction},
    wang,
};

#[derive(Parser)]
struct Arguments {
    /// The folder that has libtexfit_c.so
    library: PathBuf,
    /// Only time Rust's calls, on the build in the current folder, which has this many icons
    #[arg(long, hide = true)]
    icons: Option<usize>,
    /// Only make the builds in the current folder, with sprites of this side
    #[arg(long, hide = true, requires = "icons")]
    make: Option<u32>,
}

const PROJECT: &str = "
    [target.desktop]
    [target.unity]
    platform = 'desktop'
    engine = 'unity'
    [team.red]
    base = 'red'
    stripe = 'white'
    [[rule]]
    files = 'icons'
    role = 'texture'
    format = 'bc7'
    [[rule]]
    files = 'hero.png'
    role = 'recolour'
    [[rule]]
    files = 'ship.psd'
    role = 'team'";

/// Builds `icons` textures of 64x64, and a sprite and a ship of `side`, into `folder/desktop` and `folder/unity`.
fn make_build(folder: &Path, icons: usize, side: u32) -> Result<()> {
    let art = folder.join("art");
    fs::create_dir_all(art.join("icons"))?;
    let stripes = |side, shift: u32| {
        let colour = |x: u32, y: u32| [(x % 16 * 16) as u8, (y % 8 * 32) as u8, shift as u8, 255];
        encode_png(&Image::from_fn(Size::new(side, side), colour), PngOptions::default())
    };
    for number in 0..icons {
        fs::write(art.join(format!("icons/{number}.png")), stripes(64, number as u32))?;
    }
    fs::write(art.join("hero.png"), stripes(side, 0))?;
    fs::write(art.join("ship.psd"), fleet::ship(fleet::Kind::Union, [side; 2], 1).write())?;
    fs::write(art.join("texfit.toml"), PROJECT)?;
    build::run(&Request { effort: Effort::Draft, report: false, ..Request::new(art, folder) }, &|_| {})?;

    // DDS states no orientation, so every language's atlas takes it.
    let icon = fs::read(folder.join("desktop/icons/0.ktx2"))?;
    let mut cell = Vec::new();
    container::write(&container::read(&icon)?, WriteOptions::new(Container::Dds), &mut cell)?;
    fs::create_dir(folder.join("desktop/cells"))?;
    (0..20).try_for_each(|number| fs::write(folder.join(format!("desktop/cells/{number}.dds")), &cell))?;
    Ok(())
}

/// Prints the least seconds that one of `count` calls takes, as the other languages' programs do.
fn time<T>(name: &str, count: usize, mut call: impl FnMut(usize) -> T) {
    let (seconds, ()) = fastest(|| (0..count).for_each(|number| _ = black_box(call(black_box(number)))));
    println!("{name}\t{}", seconds / count as f64);
}

fn in_rust(icons: usize) -> Result<()> {
    let json = fs::read("manifest.json")?;
    let manifest = Manifest::from_json(&json)?;
    let budget = manifest.bytes * 3 / 4;
    let keys: Vec<_> = (0..icons).map(|number| format!("icons/{number}.png")).collect();
    let files: Vec<_> = (0..20).map(|number| format!("cells/{number}.dds")).collect();
    time("Read the manifest", 1, |_| Manifest::from_json(&json));
    time("Fit it to 75%", 1, |_| Fit::new(&manifest, budget));
    time("Load the whole build", 1, |_| -> Result<()> {
        let manifest = Manifest::from_json(&fs::read("manifest.json")?)?;
        let store = Store::new(&manifest, &Fit::new(&manifest, budget)?, |file| fs::read(file))?;
        Ok((0..manifest.textures.len()).try_for_each(|index| store.texture(index).map(drop))?)
    });
    time("Find an asset", 1000, |number| &manifest.assets[&keys[number % icons]]);

    let options = RecyclingOptions::new(Format::Bc7, Size::new(1024, 1024), Size::new(64, 64));
    let mut atlas = RecyclingAtlas::new(options, Loader::new(Files(".".into())))?;
    files.iter().for_each(|file| _ = atlas.request(file));
    atlas.update(Work::UNLIMITED);
    time("A recycling hit", 1000, |number| atlas.request(&files[number % 20]).expect("it has loaded"));

    let (hero, ship) = (&manifest.assets["hero.png"], &manifest.assets["ship.psd"]);
    let (RoleEntry::Recolour { palette, .. }, RoleEntry::Team(team)) = (&hero.role, &ship.role) else {
        bail!("the build lacks a role");
    };
    let file = |index: usize| fs::read(&manifest.textures[index].file);
    let (palettes, index_map) =
        (Palette::from_texture(&container::read(&file(*palette)?)?, 1)?, file(hero.texture)?);
    let index_map = container::read(&index_map)?;
    time("Expand a sprite", 1, |_| palettes[0].expand(&index_map, 0));
    let function = PaletteFunction::from_texture(&container::read(&fs::read(&team.function)?)?)?;
    time("A team's palette", 100, |shade| {
        function.palette(Colours { base: [shade as u8, 80, 180], stripe: [255, 210, 50] })
    });
    time("A Wang cell", 1000, |number| wang::tile_at(number as i32, 7, None));
    Ok(())
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (unit, name) = units.into_iter().find(|(unit, _)| seconds >= *unit).unwrap_or((1e-9, "ns"));
    format!("{:.*} {name}", usize::from(seconds < 10.0 * unit), seconds / unit)
}

fn main() -> Result<()> {
    let Arguments { library, icons, make } = Arguments::parse();
    match (icons, make) {
        (Some(icons), Some(side)) => return make_build(Path::new("."), icons, side),
        (Some(icons), None) => return in_rust(icons),
        _ => {}
    }
    let bindings = Bindings::new(&library)?;
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../bindings/web/bench/calls.js");
    let (c, c_sharp) = (bindings.c("calls")?, bindings.c_sharp("Calls")?);
    for (icons, side) in [(20, 32), (2000, 256), (20_000, 1024)] {
        let scratch = tempfile::tempdir()?;
        // In another process, since a child's peak memory starts from its parent's.
        let making = [format!("--icons={icons}"), format!("--make={side}")];
        timed(Command::new(std::env::current_exe()?).current_dir(&scratch).arg(&library).args(making))?;
        let (mut rust, mut javascript) = (Command::new(std::env::current_exe()?), Command::new("node"));
        rust.arg(&library).arg("--icons");
        javascript.arg(&script);

        let mut rows: BTreeMap<String, [String; 4]> = BTreeMap::new();
        for (column, mut command) in
            [rust, c.command(), c_sharp.command(), javascript].into_iter().enumerate()
        {
            let run = timed(command.arg(icons.to_string()).current_dir(scratch.path().join("desktop")))?;
            for line in run.output.lines() {
                let (call, seconds) = line.split_once('\t').with_context(|| line.to_owned())?;
                rows.entry(call.to_owned()).or_default()[column] = duration(seconds.parse()?);
            }
            rows.entry("Peak memory".to_owned()).or_default()[column] =
                format!("{:.0} MiB", run.peak_mebibytes);
        }
        println!(
            "\n| {icons} textures, sprites of {side} | Rust | C | C# | JavaScript |\n|---|--:|--:|--:|--:|"
        );
        rows.iter().for_each(|(call, cells)| println!("| {call} | {} |", cells.join(" | ")));
    }
    Ok(())
}
