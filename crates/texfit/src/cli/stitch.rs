//! `texfit stitch`.

use std::{num::NonZeroUsize, path::PathBuf};

use serde_json::{Value, json};
use texfit::{
    ByteSize, Format, Size,
    commands::stitch::{self, LeftOut, Request, StitchError, Stitched},
};
use texfit_runtime::{ColourSpace, Orientation, container::Container};

use crate::console::{Console, Failure, counted};

#[derive(clap::Args)]
pub struct Arguments {
    /// Compressed textures, or folders of them
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The atlas: .ktx2, .ktx, .dds or .astc; its manifest goes beside it as .json
    #[arg(short, long, value_name = "ATLAS")]
    out: PathBuf,
    /// The size of the atlas, such as 1024x1024
    #[arg(long, value_name = "WxH")]
    size: Size,
    /// Texels to keep free after each sprite
    #[arg(long, default_value = "1")]
    margin: u32,
    /// How many mip levels to copy below the top one
    #[arg(long, default_value = "0", value_name = "N")]
    mip_depth: u32,
    /// How many pages may be opened; the second is ATLAS-1
    #[arg(long, default_value = "1", value_name = "N")]
    max_pages: NonZeroUsize,
    /// The atlas's format [default: the one that most inputs have]
    #[arg(long)]
    format: Option<Format>,
    /// The atlas is sRGB [default: as most inputs say]
    #[arg(long)]
    srgb: bool,
    /// The atlas is linear
    #[arg(long, conflicts_with = "srgb")]
    linear: bool,
    /// The inputs are stored bottom row first, even those that do not say so
    #[arg(long)]
    input_flipped: bool,
}

pub fn run(arguments: Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let Stitched { manifest, fullness, left_out, warnings } = stitch::run(&arguments.into_request(force)?)
        .map_err(|error| match error {
            StitchError::Options(_) | StitchError::PartialBlocks { .. } => Failure::usage(error),
            _ => Failure::new(error),
        })?;
    warnings.iter().for_each(|warning| console.warn(warning));

    let failed = left_out.iter().map(|LeftOut { path, reason, cause }| {
        let file = path.to_string_lossy();
        json!({ "file": file, "reason": reason, "cause": cause })
    });
    let mut result = json!({ "manifest": null, "failed": failed.collect::<Value>(), "warnings": warnings });
    let mut text = String::new();
    if let Some((path, manifest)) = manifest {
        let page = &manifest.textures[0];
        text = format!(
            "{}: {} on {} of {} {}, {:.0}% full, {}\n",
            path.display(),
            counted(manifest.assets.len(), "sprite"),
            counted(manifest.textures.len(), "page"),
            page.size(),
            page.format,
            fullness * 100.0,
            ByteSize(manifest.bytes)
        );
        result["manifest"] = json!(path.to_string_lossy());
        result["sprites"] = json!(manifest.assets.len());
        result["files"] = json!(manifest.files);
        result["fullness"] = json!(fullness);
    }
    console.result(&text, &result)?;
    Failure::of_files(left_out.iter().map(|LeftOut { path, cause, .. }| (path, cause)))
}

impl Arguments {
    fn into_request(self, force: bool) -> Result<Request, Failure> {
        let container = match Container::named_by(&self.out) {
            None => return Err(Failure::usage("the atlas's name must end in .ktx2, .ktx, .dds or .astc")),
            Some(Container::Astc) if self.mip_depth > 0 => {
                return Err(Failure::usage("an .astc file has no mips; write KTX2"));
            }
            Some(container) => container,
        };
        Ok(Request {
            inputs: self.inputs,
            output: self.out,
            container,
            size: self.size,
            format: self.format,
            margin: self.margin,
            mip_depth: self.mip_depth,
            max_pages: self.max_pages.get(),
            colour_space: self
                .srgb
                .then_some(ColourSpace::Srgb)
                .or(self.linear.then_some(ColourSpace::Linear)),
            orientation: self.input_flipped.then_some(Orientation::BottomUp),
            force,
        })
    }
}
