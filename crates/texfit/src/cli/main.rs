//! The `texfit` command.

mod build;
mod colours;
mod console;
mod convert;
mod info;
mod init;
mod outline;
mod pack;
mod recolour;
mod shader;
mod stitch;
mod summary;
mod team;
mod tilemap;
mod wang;
mod watch;

use std::{num::NonZeroU16, process::ExitCode};

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use console::{Console, Failure};

/// Fits a game's art into the memory it has.
#[derive(Parser)]
#[command(version, name = "texfit", max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
struct Common {
    /// How many threads to use [default: all cores]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// Print only warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Replace files that texfit did not write; an input is never replaced
    #[arg(long, global = true)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Turn a folder of art into the best-looking textures that fit a budget
    Build(build::Arguments),
    /// Write a commented texfit.toml for the art in a folder
    Init(init::Arguments),
    /// Convert an image or a texture, or a folder of them, to a texture or a PNG
    Convert(convert::Arguments),
    /// Describe textures and what would stop a GPU loading them, or list the layers of a working file
    Info(info::Arguments),
    /// Pack sprites into PNG sheets, with the data that engines read
    Pack(pack::Arguments),
    /// Copy compressed textures into one atlas, without encoding them again
    Stitch(stitch::Arguments),
    /// Turn sprites into reference images and palettes, so that a game can swap their colours
    #[command(alias = "recolor")]
    Recolour(recolour::Arguments),
    /// Turn layered art into one index map, and a palette for each team
    Team(team::Arguments),
    /// Turn images into source code for a microcontroller
    Tilemap(tilemap::Arguments),
    /// Show what each of a microcontroller's formats does to an image
    Preview(tilemap::PreviewArguments),
    /// Print named colours as constants in a microcontroller's format
    #[command(alias = "colors")]
    Colours(colours::Arguments),
    /// Make Wang tiles from a photo, lay them out, and draw them
    #[command(subcommand)]
    Wang(wang::Command),
    /// Print the shader that draws what texfit made, for an engine or a shading language
    Shader(shader::Arguments),
    /// Print a script that completes texfit's commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// How long to search.
#[derive(Clone, Copy, ValueEnum)]
enum Effort {
    /// For iteration
    Draft,
    /// For most builds
    Normal,
    /// For a release
    Best,
}

impl From<Effort> for texfit::Effort {
    fn from(effort: Effort) -> Self {
        match effort {
            Effort::Draft => Self::Draft,
            Effort::Normal => Self::Normal,
            Effort::Best => Self::Best,
        }
    }
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let console = Console::new(common.quiet, common.json);
    match run(command, &common, &console) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => console.fail(failure),
    }
}

fn run(command: Command, common: &Common, console: &Console) -> Result<(), Failure> {
    let Common { jobs, force, .. } = *common;
    let threads = jobs.map_or(0, |jobs| usize::from(jobs.get()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Failure::new)?;
    // Inside the pool, a small job runs where it is started and wakes no other thread.
    pool.install(|| match command {
        Command::Build(arguments) => build::run(arguments, force, console),
        Command::Init(arguments) => init::run(&arguments, force, console),
        Command::Convert(arguments) => convert::run(&arguments, force, console),
        Command::Info(arguments) => info::run(&arguments, console),
        Command::Pack(arguments) => pack::run(arguments, force, console),
        Command::Stitch(arguments) => stitch::run(arguments, force, console),
        Command::Recolour(arguments) => recolour::run(arguments, force, console),
        Command::Team(arguments) => team::run(arguments, force, console),
        Command::Tilemap(arguments) => tilemap::run(arguments, force, console),
        Command::Preview(arguments) => tilemap::preview(arguments, force, console),
        Command::Colours(arguments) => colours::run(&arguments, force, console),
        Command::Wang(command) => wang::run(command, force, console),
        Command::Shader(arguments) => shader::run(&arguments, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "texfit", &mut script);
            console.print(&String::from_utf8_lossy(&script))
        }
    })
}
