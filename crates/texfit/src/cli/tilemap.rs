//! `texfit tilemap` and `texfit preview`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::{Value, json};
use texfit::{
    Size,
    commands::tilemap::{Converted, Outcomes, Request},
    export::firmware::{Emit, Endian, Firmware},
    tilemap::{Cost, Dither, Grid, Key, PixelFormat, Rounding},
};

use crate::{
    console::{Console, Failure, counted},
    summary::quality,
};

#[derive(Clone, Copy, ValueEnum)]
pub enum Round {
    /// To the nearest colour
    Nearest,
    /// By cutting off the low bits, as tilemap_to_h.py does
    Down,
}

impl From<Round> for Rounding {
    fn from(round: Round) -> Self {
        match round {
            Round::Nearest => Self::Nearest,
            Round::Down => Self::Down,
        }
    }
}

#[derive(clap::Args)]
struct Pictures {
    /// Images, or folders of them [default: the images in the current folder]
    #[arg(value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// The folder for all outputs [default: beside each input]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The size of a tile, as `.t-WxH` in a file's name [default: one tile]
    #[arg(long, value_name = "WxH")]
    tile: Option<Size>,
    /// The pixels before the first tile
    #[arg(long, default_value = "0")]
    margin: u32,
    /// The pixels between tiles
    #[arg(long, default_value = "0")]
    spacing: u32,
    /// The value that stands for transparency in a format without alpha, as `.a-HEX` [default: magenta]
    #[arg(long, value_name = "HEX")]
    key: Option<Key>,
    /// How to reduce colours
    #[arg(long, default_value = "nearest")]
    round: Round,
    /// Dither, within each tile
    #[arg(long, conflicts_with = "round")]
    dither: Option<Dither>,
}

impl Pictures {
    fn into_request(self, force: bool) -> Request {
        Request {
            inputs: self.inputs,
            output: self.out,
            grid: Grid { tile: self.tile, margin: self.margin, spacing: self.spacing },
            key: self.key,
            firmware: Firmware {
                rounding: self.dither.map_or(self.round.into(), Rounding::from),
                ..Firmware::default()
            },
            force,
            ..Request::default()
        }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pictures: Pictures,
    /// 565, 4444, 6666, 8565, 888, 8888, i1, i2, i4, i8, grey or mono, as `.p-FORMAT` [default: 565]
    #[arg(long)]
    format: Option<PixelFormat>,
    /// Which byte of a pixel comes first [default: big, or little for LVGL]
    #[arg(long)]
    endian: Option<Endian>,
    /// Exchange red and blue
    #[arg(long)]
    bgr: bool,
    /// Store equal and flipped tiles once, with a map
    #[arg(long)]
    dedupe: bool,
    /// What to write
    #[arg(long, default_value = "cpp")]
    emit: Emit,
    /// Keep the arrays in flash on AVR
    #[arg(long)]
    progmem: bool,
}

#[derive(clap::Args)]
pub struct PreviewArguments {
    #[command(flatten)]
    pictures: Pictures,
    /// Show every format, with its bytes and PSNR
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let Arguments { pictures, format, endian, bgr, dedupe, emit, progmem } = arguments;
    let request = pictures.into_request(force);
    let firmware = Firmware { emit, endian, bgr, progmem, ..request.firmware };
    if let Some(contradiction) = firmware.contradiction() {
        return Err(Failure::usage(contradiction));
    }
    let outcomes = Request { format, dedupe, firmware, ..request }.convert().map_err(Failure::new)?;
    report(
        outcomes,
        console,
        |Converted { identifier, files, format, tile, tiles: [tiles, stored], bytes, distortion }| {
            let reuse = if dedupe { format!(" ({stored} stored)") } else { String::new() };
            let (count, psnr) = (counted(tiles, "tile"), distortion.psnr());
            let line = format!(
                "{}: {count} of {tile}{reuse}, {format}, {bytes} bytes, {}\n",
                files[0].display(),
                quality(psnr, 1)
            );
            let json = json!({
                "name": identifier,
                "files": files.iter().map(|file| file.to_string_lossy()).collect::<Vec<_>>(),
                "format": format.to_string(),
                "tile": [tile.width, tile.height],
                "tiles": tiles,
                "stored_tiles": stored,
                "bytes": bytes,
                "psnr": psnr,
            });
            (line, json)
        },
    )
}

pub fn preview(arguments: PreviewArguments, force: bool, console: &Console) -> Result<(), Failure> {
    let outcomes = arguments.pictures.into_request(force).preview(arguments.all).map_err(Failure::new)?;
    report(outcomes, console, |(file, costs)| {
        let line = |Cost { format, bytes, distortion }: &Cost| {
            format!("  {format:<5} {bytes:>9} bytes  {:>7}\n", quality(distortion.psnr(), 1))
        };
        let as_json = |cost: &Cost| json!({ "format": cost.format.to_string(), "bytes": cost.bytes, "psnr": cost.distortion.psnr() });
        let text = format!("{}\n{}", file.display(), costs.iter().map(line).collect::<String>());
        (
            text,
            json!({ "file": file.to_string_lossy(), "formats": costs.iter().map(as_json).collect::<Value>() }),
        )
    })
}

fn report<Done>(
    outcomes: Outcomes<Done>,
    console: &Console,
    describe: impl Fn(Done) -> (String, Value),
) -> Result<(), Failure> {
    outcomes.warnings.iter().for_each(|warning| console.warn(warning));
    let with_input = |(input, done): (PathBuf, Done)| {
        let (text, mut json) = describe(done);
        json["input"] = json!(input.to_string_lossy());
        (text, json)
    };
    let (text, files): (String, Vec<Value>) = outcomes.done.into_iter().map(with_input).unzip();
    console.result_with_failures(&text, files, &outcomes.failures)
}
