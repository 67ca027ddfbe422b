//! `texfit colours`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use texfit::{
    export::firmware::{Colours, Emit, Endian, is_generated_source},
    output::{Evidence, OutputPolicy, OutputSet},
    source,
    tilemap::{Order, PixelFormat},
};

use crate::{
    console::{Console, Failure},
    tilemap::Round,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file with a name and a colour on each line, or a GIMP palette [default: the web colours]
    list: Option<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// 565, 4444, 6666, 8565, 888, 8888, grey or mono
    #[arg(long, default_value = "565")]
    format: PixelFormat,
    /// The language: cpp, c or rust [default: rust for a .rs file, and otherwise cpp]
    #[arg(long, hide_possible_values = true)]
    emit: Option<Emit>,
    /// How to reduce colours
    #[arg(long, default_value = "nearest")]
    round: Round,
    /// With little, each constant's bytes are reversed
    #[arg(long, default_value = "big")]
    endian: Endian,
    /// Exchange red and blue
    #[arg(long)]
    bgr: bool,
}

pub fn run(arguments: &Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let Arguments { list, out, format, emit, round, endian, bgr } = arguments;
    let is_rust_file =
        out.as_ref().and_then(|path| path.extension()).is_some_and(|extension| extension == "rs");
    let emit = emit.unwrap_or(if is_rust_file { Emit::Rust } else { Emit::Cpp });
    if format.is_indexed() {
        return Err(Failure::usage("a colour has no value of its own in an indexed format; choose another"));
    } else if !matches!(emit, Emit::Cpp | Emit::C | Emit::Rust) {
        return Err(Failure::usage("constants are written in cpp, c or rust"));
    }
    let read = |path: &PathBuf| {
        let text = source::text(&fs::read(path).map_err(Failure::about(path))?);
        Colours::parse(&text).map_err(Failure::about(path))
    };
    let colours = list.as_ref().map_or_else(|| Ok(Colours::web()), read)?;
    let order = Order { little_endian: *endian == Endian::Little, bgr: *bgr };
    let source = colours.source(*format, (*round).into(), order, emit);
    if let Some(path) = out {
        let policy = OutputPolicy::new("colours", list, force);
        let outputs =
            OutputSet::new(&policy).with_file(path, source.as_str(), Evidence::Mark(&is_replaceable));
        outputs.commit().map_err(Failure::new)?;
    }
    console.source(&source, out.as_deref())
}

/// A name such as colours.h is likely to be hand-written source, so `-o` alone does not replace that.
fn is_replaceable(path: &Path) -> bool {
    is_generated_source(path) || path.metadata().is_ok_and(|metadata| metadata.len() == 0)
}
