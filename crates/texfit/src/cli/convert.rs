//! `texfit convert`.

use std::path::{Path, PathBuf};

use clap::{
    ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use serde_json::{Value, json};
use texfit::{
    ByteSize, Format,
    commands::convert::{self, Job, Naming},
    convert::{Converted, Options, Output, WholeBlocks},
    output::{is_directory_path, resolve_path},
    source::Part,
};
use texfit_runtime::{
    ColourSpace,
    container::{self, Container, WriteOptions},
};

use crate::{
    Effort,
    console::{Console, Failure, counted},
    summary::quality,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// An image, a texture, or a folder of them
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, whose extension gives its kind, or the folder for a folder
    #[arg(short, long)]
    out: PathBuf,
    /// The kind of file to write; needed for a folder
    #[arg(long)]
    container: Option<Kind>,
    /// Draw only this layer or group, even if it is hidden: a name, or a path such as body/arm. May be repeated
    #[arg(long = "layer", value_name = "NAME")]
    layers: Vec<String>,
    /// The frame of an animation to take, counted from 0
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// The GPU format [default: the input's]
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Option<Format>,
    /// How long to search
    #[arg(long, default_value = "normal")]
    effort: Effort,
    /// Add the mips that the input lacks
    #[arg(long)]
    mips: bool,
    /// Store the bottom row first, as Unity needs
    #[arg(long)]
    flip_y: bool,
    /// The input is a texture that is stored bottom row first and does not say so
    #[arg(long)]
    input_flipped: bool,
    /// The channels are plain numbers, not sRGB colour
    #[arg(long)]
    linear: bool,
    /// The channels are sRGB colour, as an image's are by default
    #[arg(long, conflicts_with = "linear")]
    srgb: bool,
    /// Pad to a whole number of blocks, on the right and at the bottom
    #[arg(long)]
    pad: bool,
    /// Stretch to a whole number of blocks
    #[arg(long, conflicts_with = "pad")]
    resize: bool,
    /// Print the PSNR of the result
    #[arg(long)]
    measure: bool,
    /// Supercompress KTX2
    #[arg(long)]
    zstd: bool,
    /// Write KTX 1 in big-endian order
    #[arg(long)]
    big_endian: bool,
    /// The header of a DDS file [default: the old one, unless it would say less]
    #[arg(long)]
    dds_header: Option<DdsHeader>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Astc,
    Dds,
    Ktx,
    Ktx2,
    Png,
}

#[derive(Clone, Copy, ValueEnum)]
enum DdsHeader {
    Old,
    Dx10,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ENCODED.iter().map(|format| format.info().name))
        .try_map(|name| name.parse())
}

pub fn run(arguments: &Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let Arguments { input, out, .. } = arguments;
    let output = arguments.output()?;
    let (jobs, problems) = match input.is_dir() {
        true if resolve_path(out) == resolve_path(input) => {
            return Err(Failure::usage(
                "the next run would take the outputs for inputs; choose another folder with -o",
            ));
        }
        true => convert::plan_folder(input, out, output).map_err(Failure::new)?,
        false => (vec![arguments.create_file_job(output)], Vec::new()),
    };
    if jobs.is_empty() && problems.is_empty() {
        return Err(Failure::new(format_args!("there is no art to convert in {}", input.display())));
    }

    console.start_stage("converting".to_owned(), jobs.len() as u64);
    let outcomes = Job::run_all(&jobs, output, &arguments.options(), force, || console.advance(1));
    let (mut text, mut files, mut failures) = (String::new(), Vec::new(), Vec::new());
    failures.extend(problems.into_iter().map(|problem| (input.join(problem.key.as_str()), problem.message)));
    for (job, outcome) in jobs.into_iter().zip(outcomes) {
        match outcome {
            Ok(converted) => {
                converted
                    .warnings
                    .iter()
                    .for_each(|warning| console.warn(format_args!("{}: {warning}", job.input.display())));
                text += &line(&job.output, &converted, output);
                files.push(as_json(&job, &converted));
            }
            Err(error) => failures.push((job.input, error.to_string())),
        }
    }
    console.result_with_failures(&text, files, &failures)
}

impl Arguments {
    fn output(&self) -> Result<Output, Failure> {
        let named = kind_of(&self.out).filter(|_| !self.input.is_dir());
        let kind = match (self.container, named) {
            (Some(flag), Some(named)) if flag != named => {
                Err("--container and the output's extension disagree")
            }
            (Some(kind), _) | (None, Some(kind)) => Ok(kind),
            _ if self.input.is_dir() => Err("a folder needs --container: astc, dds, ktx, ktx2 or png"),
            _ => Err("the output's name must end in .astc, .dds, .ktx, .ktx2 or .png"),
        };
        let kind = kind.map_err(Failure::usage)?;
        let misplaced = [
            (self.zstd && kind != Kind::Ktx2, "--zstd is only for KTX2"),
            (self.big_endian && kind != Kind::Ktx, "--big-endian is only for KTX 1"),
            (self.dds_header.is_some() && kind != Kind::Dds, "--dds-header is only for DDS"),
            (self.mips && kind == Kind::Png, "a PNG has no mips"),
            (
                kind == Kind::Png
                    && (self.format.is_some_and(|format| format != Format::Rgba8) || self.pad || self.resize),
                "a PNG has no blocks; to see what a format does, convert to KTX2 and then to PNG",
            ),
        ];
        if let Some((_, message)) = misplaced.into_iter().find(|(applies, _)| *applies) {
            return Err(Failure::usage(message));
        }
        let container = match kind {
            Kind::Png => return Ok(Output::Png),
            Kind::Astc => Container::Astc,
            Kind::Dds => Container::Dds,
            Kind::Ktx => Container::Ktx,
            Kind::Ktx2 => Container::Ktx2,
        };
        let dds_header = match self.dds_header {
            None => container::DdsHeader::Automatic,
            Some(DdsHeader::Old) => container::DdsHeader::Old,
            Some(DdsHeader::Dx10) => container::DdsHeader::Dx10,
        };
        Ok(Output::Texture(WriteOptions {
            container,
            zstd: self.zstd,
            big_endian: self.big_endian,
            dds_header,
        }))
    }

    /// One file may be converted into a folder.
    fn create_file_job(&self, output: Output) -> Job {
        let input = self.input.clone();
        match self.input.file_name().filter(|_| is_directory_path(&self.out)) {
            Some(name) => {
                let output = self.out.join(name).with_extension(output.extension());
                Job { input, output, naming: Naming::FromFile }
            }
            None => Job { input, output: self.out.clone(), naming: Naming::Explicit },
        }
    }

    fn options(&self) -> Options {
        Options {
            part: Part { layers: self.layers.clone(), frame: self.frame },
            format: self.format,
            effort: self.effort.into(),
            mips: self.mips,
            flip_y: self.flip_y,
            input_flipped: self.input_flipped,
            colour_space: self
                .linear
                .then_some(ColourSpace::Linear)
                .or(self.srgb.then_some(ColourSpace::Srgb)),
            whole_blocks: self.pad.then_some(WholeBlocks::Pad).or(self.resize.then_some(WholeBlocks::Resize)),
            measure: self.measure,
        }
    }
}

fn kind_of(path: &Path) -> Option<Kind> {
    Kind::from_str(path.extension()?.to_str()?, true).ok()
}

fn line(path: &Path, converted: &Converted, output: Output) -> String {
    let Converted { format, size, levels, .. } = *converted;
    let mut parts = vec![size.to_string()];
    if output != Output::Png {
        let bytes = ByteSize(format.chain_bytes(size, levels));
        parts.extend([format.to_string(), counted(levels as usize, "level"), bytes.to_string()]);
    }
    parts.extend(converted.copied.then(|| "copied".to_owned()));
    parts.extend(converted.distortion.map(|distortion| format!("PSNR {}", quality(distortion.psnr(), 2))));
    format!("{}: {}\n", path.display(), parts.join(", "))
}

fn as_json(job: &Job, converted: &Converted) -> Value {
    let Converted { format, size, levels, copied, .. } = *converted;
    let mut file = json!({
        "input": job.input.to_string_lossy(),
        "file": job.output.to_string_lossy(),
        "format": format,
        "width": size.width,
        "height": size.height,
        "levels": levels,
        "bytes": format.chain_bytes(size, levels),
        "copied": copied,
        "warnings": converted.warnings,
    });
    if let Some(distortion) = converted.distortion {
        file["psnr"] = json!(distortion.psnr());
    }
    file
}
