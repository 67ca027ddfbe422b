//! `texfit recolour`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde_json::{Value, json};
use texfit::{
    commands::recolour::{self, Apply, Done, FileError, Job, Plan, PlanError, Request},
    palette::TextFormat,
    recolour::{Options, VariantError, VariantSource},
};

use crate::{
    console::{Console, Failure, counted},
    summary::quality,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Sprites, or folders of them
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The reference image, or a folder for all outputs [default: NAME_reference.png beside the sprite]
    #[arg(short, long, alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// The palette to write: .png, .gpl, .hex or .pal [default: NAME_palette.png]
    #[arg(short, long, value_name = "FILE")]
    texture: Option<PathBuf>,
    /// Write the palette as shader parameters instead, for at most 256 colours
    #[arg(short, long, value_name = "FILE", conflicts_with = "texture")]
    params: Option<PathBuf>,
    /// With --params, write 0 to 255 in place of 0 to 1
    #[arg(short, long)]
    byte_params: bool,
    /// The kind of palette file, where it gets its default name
    #[arg(long, conflicts_with_all = ["texture", "params"], value_name = "KIND")]
    palette_format: Option<PaletteFormat>,
    /// Write the reference with two channels, entry and alpha, for at most 256 colours
    #[arg(long)]
    la: bool,
    /// Give the reference mips, and write it as KTX2
    #[arg(long)]
    mips: bool,
    /// The sprites' colours are multiplied by alpha; with --apply, so are the result's
    #[arg(long)]
    premultiplied: bool,
    /// Give all sprites one palette [default name: shared_palette.png]
    #[arg(long)]
    shared: bool,
    /// Keep this palette's entries and size, and add new colours in its free entries
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Let a kept palette grow if the new colours do not fit
    #[arg(long)]
    grow: bool,
    /// Do not keep the entries of a palette output that is already there
    #[arg(long)]
    reorder: bool,
    /// Give a colour a kept entry if no channel is more than this many levels from it
    #[arg(long, value_name = "LEVELS", default_value = "0")]
    tolerance: u8,
    /// Derive a palette from the same sprite repainted; for several sprites, FILE is a folder or has * for their names
    #[arg(long = "variant", value_name = "NAME=FILE", value_parser = variant)]
    variants: Vec<VariantSource>,
    /// Write all palettes as rows of one texture
    #[arg(long, conflicts_with = "params")]
    stack: bool,
    /// Quantise if there are more colours than this
    #[arg(long, alias = "max-colors", value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    max_colours: Option<u32>,
    /// The input is a palette: write it to -t or -p, in its order
    #[arg(long, conflicts_with = "apply")]
    convert: bool,
    /// Draw reference images through a palette, as plain PNGs [default output: NAME_recoloured.png]
    #[arg(long, value_name = "PALETTE", conflicts_with_all = [
        "texture", "params", "palette_format", "la", "mips", "shared", "palette", "grow", "reorder", "tolerance",
        "variants", "stack", "max_colours",
    ])]
    apply: Option<PathBuf>,
    /// With --apply, which palette of a stack: a variant's name, or a number from 0
    #[arg(long, requires = "apply", value_name = "NAME")]
    scheme: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum PaletteFormat {
    Png,
    Gpl,
    Hex,
    Pal,
}

fn variant(text: &str) -> Result<VariantSource, &'static str> {
    let (name, path) = text.split_once('=').ok_or("expected a name and a file, such as red=ship_red.png")?;
    Ok(VariantSource { name: name.to_owned(), path: path.into() })
}

pub fn run(arguments: Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    if let Some(palette) = arguments.apply {
        let Arguments { inputs, output, scheme, premultiplied, .. } = arguments;
        return apply(&Apply { inputs, output, palette, scheme, premultiplied, force }, console);
    }
    let is_conversion =
        arguments.convert || matches!(&arguments.inputs[..], [input] if recolour::is_palette(input));
    let request = arguments.into_request(force)?;
    if is_conversion {
        return convert(&request, console);
    }

    let Plan { jobs, passed_over, mut failures, warnings } = Plan::new(&request).map_err(failure)?;
    warnings.iter().for_each(|warning| console.warn(warning));
    console.start_stage("recolouring".to_owned(), jobs.len() as u64);
    let (mut text, mut files) = (String::new(), Vec::new());
    for (job, outcome) in jobs.iter().zip(Job::run_all(&jobs, &request, || console.advance(1))) {
        match outcome {
            Ok(done) => {
                done.warnings
                    .iter()
                    .for_each(|warning| console.warn(format_args!("{}: {warning}", job.palette.display())));
                text += &lines(job, &done);
                files.push(as_json(job, &done));
            }
            Err(errors) => failures.extend(errors.into_iter().map(failed_file)),
        }
    }
    if let Some(first) = passed_over.first() {
        text += &format!(
            "Passed over {}, such as {}\n",
            counted(passed_over.len(), "earlier output"),
            first.display()
        );
    }
    console.result_with_failures(&text, files, &failures)
}

impl Arguments {
    fn into_request(self, force: bool) -> Result<Request, Failure> {
        let text_format = match (&self.params, &self.texture, self.palette_format) {
            (Some(_), ..) if self.byte_params => Some(TextFormat::ByteParameters),
            (Some(_), ..) => Some(TextFormat::FloatParameters),
            (_, Some(texture), _) => TextFormat::named_by(texture),
            (.., Some(PaletteFormat::Gpl)) => Some(TextFormat::Gimp),
            (.., Some(PaletteFormat::Hex)) => Some(TextFormat::Hex),
            (.., Some(PaletteFormat::Pal)) => Some(TextFormat::Jasc),
            (.., Some(PaletteFormat::Png) | None) => None,
        };
        let extension = self.texture.as_deref().and_then(Path::extension);
        if text_format.is_none() && extension.is_some_and(|extension| !extension.eq_ignore_ascii_case("png"))
        {
            return Err(Failure::usage(
                "a palette's name must end in .png, .gpl, .hex or .pal; `texfit convert` makes a texture of a PNG",
            ));
        }
        if self.stack && text_format.is_some() {
            return Err(Failure::usage("--stack writes a texture, so the palette must be a PNG"));
        }
        Ok(Request {
            inputs: self.inputs,
            output: self.output,
            palette_output: self.params.or(self.texture),
            text_format,
            shared: self.shared,
            keep: self.palette,
            reorder: self.reorder,
            variants: self.variants,
            stack: self.stack,
            two_channels: self.la,
            mips: self.mips,
            force,
            options: Options {
                max_colours: self.max_colours.map(|most| most as usize),
                premultiplied: self.premultiplied,
                tolerance: self.tolerance,
                grow: self.grow,
                ..Options::default()
            },
        })
    }
}

fn convert(request: &Request, console: &Console) -> Result<(), Failure> {
    let ([input], Some(output)) = (&request.inputs[..], &request.palette_output) else {
        return Err(Failure::usage(
            "to convert a palette, give one as input and name its output with -t or -p",
        ));
    };
    let colours =
        recolour::convert_palette(input, output, request.text_format, request.force).map_err(failure)?;
    let text = format!("{}: {}\n", output.display(), counted(colours, "colour"));
    console.result_with_failures(&text, vec![json!({ "palettes": [shown(output)], "colours": colours })], &[])
}

fn apply(request: &Apply, console: &Console) -> Result<(), Failure> {
    let (mut text, mut files, mut failures) = (String::new(), Vec::new(), Vec::new());
    for (input, outcome) in request.run().map_err(failure)? {
        match outcome {
            Ok(output) => {
                text += &format!("{}\n", output.display());
                files.push(json!({ "input": shown(&input), "file": shown(&output) }));
            }
            Err(error) => failures.push(failed_file(error)),
        }
    }
    console.result_with_failures(&text, files, &failures)
}

fn failure(error: PlanError) -> Failure {
    match error {
        PlanError::Usage(_) | PlanError::Variants(VariantError::Name(_) | VariantError::Repeated(_)) => {
            Failure::usage(error)
        }
        _ => Failure::new(error),
    }
}

fn failed_file(FileError { path, cause }: FileError) -> (PathBuf, String) {
    (path, cause.to_string())
}

fn shown(path: &Path) -> Value {
    path.to_string_lossy().into()
}

fn lines(job: &Job, done: &Done) -> String {
    let mut parts = vec![counted(done.colours, "colour")];
    parts.extend(done.added.map(|added| format!("{added} new")));
    parts.extend(done.size.map(|size| size.to_string()));
    parts.push(quality(done.distortion.psnr(), 1));
    let others = done.palettes[1..].iter().chain(job.sprites.iter().map(|sprite| &sprite.reference));
    let others: String = others.map(|path| format!("  {}\n", path.display())).collect();
    format!("{}: {}\n{others}", job.palette.display(), parts.join(", "))
}

fn as_json(job: &Job, done: &Done) -> Value {
    let sprites = job
        .sprites
        .iter()
        .map(|sprite| json!({ "input": shown(&sprite.input), "reference": shown(&sprite.reference) }));
    json!({
        "sprites": sprites.collect::<Value>(),
        "palettes": done.palettes.iter().map(|path| shown(path)).collect::<Value>(),
        "colours": done.colours,
        "added": done.added,
        "size": done.size.map(|size| [size.width, size.height]),
        "psnr": done.distortion.psnr(),
        "warnings": done.warnings,
    })
}
