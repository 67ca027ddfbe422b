//! `texfit shader`.

use std::path::PathBuf;

use texfit::{
    export::shader::{Filter, PaletteForm, RecolourShader, Target, TeamShader, WangShader},
    output::{OutputError, write_named_file},
    wang::DEFAULT_LAYOUT_SIDE,
};

use crate::console::{Console, Failure};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    technique: Technique,
}

#[derive(clap::Subcommand)]
enum Technique {
    /// Draw a reference image or an index map through a palette
    #[command(alias = "recolor")]
    Recolour {
        #[command(flatten)]
        common: Common,
        /// Where the shader finds its colours
        #[arg(long, default_value = "texture")]
        form: PaletteForm,
        /// How unreal and godot filter; the others get a function for each
        #[arg(long, default_value = "nearest")]
        filter: Filter,
        /// The length of the array in the params form
        #[arg(long, alias = "colors", default_value = "256", value_parser = clap::value_parser!(u16).range(1..=256))]
        colours: u16,
    },
    /// Draw an index map in a team's colours, with filtering, mips and self-lighting
    Team {
        #[command(flatten)]
        common: Common,
        /// The texture tiles
        #[arg(long)]
        wrap: bool,
    },
    /// Cover endless ground with a packed set of Wang tiles
    Wang {
        #[command(flatten)]
        common: Common,
        /// Have the predefined area, as unity and unreal always do
        #[arg(long)]
        layout: bool,
        /// The side of the layout, which unity needs to know
        #[arg(long, value_name = "N", default_value_t = DEFAULT_LAYOUT_SIDE, value_parser = crate::wang::layout_side)]
        size: u32,
        /// A file of your own definitions, to put in front
        #[arg(long, value_name = "FILE")]
        prelude: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
struct Common {
    /// The language or engine
    #[arg(long = "for", value_name = "TARGET", ignore_case = true)]
    target: Target,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Textures are uploaded bottom row first; for unity this is already so
    #[arg(long)]
    flip_v: bool,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<(), Failure> {
    let mut inputs = Vec::new();
    let (common, source) = match arguments.technique {
        Technique::Recolour { ref common, form, filter, colours } => {
            (common, RecolourShader { form, filter, flip_v: common.flip_v, colours }.source(common.target))
        }
        Technique::Team { ref common, wrap } => {
            (common, TeamShader { wrap, flip_v: common.flip_v }.source(common.target))
        }
        Technique::Wang { ref common, layout, size, ref prelude } => {
            inputs.extend(prelude.as_deref());
            let read = |path: &PathBuf| std::fs::read(path).map_err(Failure::about(path));
            let prelude = texfit::source::text(&prelude.as_ref().map(read).transpose()?.unwrap_or_default());
            (
                common,
                WangShader { layout, layout_side: size, flip_v: common.flip_v, prelude }
                    .source(common.target),
            )
        }
    };
    if let Some(path) = &common.out {
        write_named_file(path, source.as_str(), &inputs).map_err(|error| match error {
            OutputError::IsInput(_) => Failure::new(format_args!("-o names the prelude: {error}")),
            _ => Failure::new(error),
        })?;
    }
    console.source(&source, common.out.as_deref())
}
