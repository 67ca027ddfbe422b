//! `texfit wang`.

use std::path::{Path, PathBuf};

use serde_json::json;
use texfit::{
    Image, Size,
    output::{Evidence, OutputPolicy, OutputSet, PngOptions, encode_png, write_named_file},
    source,
    wang::{self, DEFAULT_LAYOUT_SIDE, LAYOUT_SIDES, Made, MakeError, Measures, Options, Set},
};
use texfit_runtime::wang::Layout;

use crate::console::{Console, Failure};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Cut a packed set of 16 tiles from a sample
    Make(Make),
    /// Write the layout texture of the predefined area
    Layout {
        /// The PNG to write
        #[arg(short, long, value_name = "FILE", default_value = "wang_layout_array.png")]
        out: PathBuf,
        /// The cells on a side
        #[arg(long, value_name = "N", default_value_t = DEFAULT_LAYOUT_SIDE, value_parser = layout_side)]
        size: u32,
        /// Each seed gives another layout
        #[arg(long, default_value = "0")]
        seed: u64,
    },
    /// Draw a region of ground, as the shaders do
    Render(Render),
}

#[derive(clap::Args)]
pub struct Make {
    /// A photo or a painting of the ground, which need not tile or be evenly lit
    sample: PathBuf,
    /// The folder for NAME_wang.png and NAME_wang_comparison.png
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// The side of a tile [default: the power of two nearest to a quarter of the sample]
    #[arg(long, value_name = "N")]
    tile: Option<u32>,
    /// Each seed gives another set
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// A normal, roughness or other map, to cut along the same seams; may be repeated
    #[arg(long = "map", value_name = "FILE")]
    maps: Vec<PathBuf>,
    /// Do not even out the sample's lighting
    #[arg(long)]
    keep_lighting: bool,
}

#[derive(clap::Args)]
pub struct Render {
    /// A packed set
    set: PathBuf,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// The top left cell; x runs east and y south
    #[arg(long, value_name = "X,Y", default_value = "0,0", allow_hyphen_values = true, value_parser = cell)]
    origin: [i32; 2],
    /// How many cells to draw [default: 8x8, or as many as fit 16384 pixels]
    #[arg(long, value_name = "WxH")]
    cells: Option<Size>,
    /// A layout texture for the predefined area
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
}

pub fn layout_side(text: &str) -> Result<u32, String> {
    let square = text
        .parse()
        .ok()
        .filter(|size: &Size| size.width == size.height && LAYOUT_SIDES.contains(&size.width));
    square
        .map(|size| size.width)
        .ok_or_else(|| format!("expected a number from {} to {}", LAYOUT_SIDES.start(), LAYOUT_SIDES.end()))
}

fn cell(text: &str) -> Result<[i32; 2], &'static str> {
    let both = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    both.ok_or("expected two whole numbers within 2,147,483,647 of zero, such as -4,10")
}

pub fn run(command: Command, force: bool, console: &Console) -> Result<(), Failure> {
    match command {
        Command::Make(arguments) => make(&arguments, force, console),
        Command::Render(arguments) => render(&arguments, console),
        Command::Layout { out, size, seed } => save_picture(&out, &wang::layout(size, seed), &[], console),
    }
}

fn read(path: &Path) -> Result<Image, Failure> {
    source::read(path).map_err(Failure::about(path))
}

fn make(arguments: &Make, force: bool, console: &Console) -> Result<(), Failure> {
    let Make { sample: path, out, tile, seed, keep_lighting, .. } = arguments;
    let inputs: Vec<&PathBuf> = std::iter::once(path).chain(&arguments.maps).collect();
    let named = |input: &Path, ending: &str| {
        out.join(format!("{}_{ending}.png", input.file_stem().unwrap_or_default().display()))
    };
    let outputs: Vec<PathBuf> =
        inputs.iter().map(|input| named(input, "wang")).chain([named(path, "wang_comparison")]).collect();

    let (sample, maps) = (read(path)?, arguments.maps.iter().map(|map| read(map)).collect::<Result<_, _>>()?);
    let options = Options { tile: *tile, seed: *seed, keep_lighting: *keep_lighting };
    let Made { set, maps, scale, has_period, sample } =
        wang::make(sample, maps, &options).map_err(|error| match error {
            MakeError::MapSize { number, .. } => Failure::about(&arguments.maps[number])(error),
            _ => Failure::about(path)(error),
        })?;
    let comparison = set.beside_plain_tiling(&sample);
    let pictures = std::iter::once(&set).chain(&maps).map(Set::image).chain([&comparison]);
    let policy = OutputPolicy::new("wang make", &inputs, force);
    let mut files = OutputSet::new(&policy).with_source(path);
    for (output, picture) in outputs.iter().zip(pictures) {
        files.add_file(output, encode_png(picture, PngOptions::default()), Evidence::RECORD);
    }
    files.commit().map_err(Failure::new)?;

    let Measures { seam, contrast, repetition } = Measures::of(&set, &sample);
    let mut text: String = outputs.iter().map(|output| format!("{}\n", output.display())).collect();
    text += &format!("16 tiles of {0}x{0}\n", set.tile_side());
    if has_period.contains(&true) {
        text += &format!(
            "It has a pattern, which now repeats with the tiles: it was scaled by {:.3} across and {:.3} down\n",
            scale[0], scale[1]
        );
    }
    text += &format!(
        "  seam        {seam:.2}  (at most 1.2 is good)\n  contrast    {contrast:.2}  (0.92 to 1.08 is good)\n  \
         repetition  {repetition:.2}  (at most 0.2 is good, without a pattern)\n"
    );
    let json = json!({
        "files": outputs.iter().map(|output| output.to_string_lossy()).collect::<Vec<_>>(),
        "tile": set.tile_side(),
        "has_period": has_period,
        "scale": scale,
        "seam": seam,
        "contrast": contrast,
        "repetition": repetition,
    });
    console.result(&text, &json)
}

fn render(
    Render { set: path, out, origin, cells, layout }: &Render,
    console: &Console,
) -> Result<(), Failure> {
    let set = Set::new(read(path)?).map_err(Failure::about(path))?;
    let read_layout = |path: &PathBuf| {
        read(path)
            .and_then(|image| Layout::from_texels(image.size(), image.pixels()).map_err(Failure::about(path)))
    };
    let most = Size::MAX_SIDE / set.tile_side() as u32;
    let cells = cells.unwrap_or(Size::new(most.min(8), most.min(8)));
    if cells.longest_side() > most {
        return Err(Failure::new(format_args!(
            "a picture is at most {} pixels a side, which is {most} of these cells",
            Size::MAX_SIDE
        )));
    }
    let picture = set.render(*origin, cells, layout.as_ref().map(read_layout).transpose()?.as_ref());
    save_picture(
        out,
        &picture,
        &layout.iter().chain([path]).map(PathBuf::as_path).collect::<Vec<_>>(),
        console,
    )
}

fn save_picture(path: &Path, picture: &Image, inputs: &[&Path], console: &Console) -> Result<(), Failure> {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::usage("the output's name must end in .png"));
    }
    write_named_file(path, encode_png(picture, PngOptions::default()), inputs).map_err(Failure::new)?;
    let Size { width, height } = picture.size();
    console.result(
        &format!("{}: {width}x{height}\n", path.display()),
        &json!({ "file": path.to_string_lossy(), "size": [width, height] }),
    )
}
