//! The peers of `texfit build` and `texfit convert`: one format for every image in a folder.
//!
//! ASTC is astcenc `-cs BLOCK -medium -a 1`, from the library that texfit links, with its vector code and one
//! context. That is quicker than running the astcenc command on each file. BC7 is bc7f at its default.

use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::Parser;
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, bindings};
use texfit::{Format, Image, source};

#[derive(Parser)]
struct Arguments {
    art: PathBuf,
    /// Gets the blocks of each image, in files numbered in the order of the keys
    out: PathBuf,
    format: Format,
}

fn main() -> Result<()> {
    let Arguments { art, out, format } = Arguments::parse();
    let mut astcenc = (format != Format::Bc7).then(|| astcenc_context(format)).transpose()?;
    for (number, file) in source::scan(&art, source::Builds::Skip)?.files.iter().enumerate() {
        let image = source::read(&file.path)?;
        let blocks = match &mut astcenc {
            Some(context) => encode_astc(context, image, format)?,
            None => ctt_bc7f::compress_blocks(&texfit_benches::by_block(&image), 255),
        };
        fs::write(out.join(number.to_string()), blocks)?;
    }
    Ok(())
}

fn astcenc_context(format: Format) -> Result<Context> {
    let (block, flags) = (format.block(), Flags::USE_ALPHA_WEIGHT | Flags::SELF_DECOMPRESS_ONLY);
    let mut config =
        ctt_astcenc::config_init(Profile::LdrSrgb, block.width, block.height, 1, Preset::Medium, flags)?;
    config.a_scale_radius = 1;
    Ok(Context::new(&config)?)
}

fn encode_astc(context: &mut Context, mut image: Image, format: Format) -> Result<Vec<u8>> {
    let size = image.size();
    let mut slice = image.pixels_mut().as_mut_ptr().cast();
    let mut view = bindings::astcenc_image {
        dim_x: size.width,
        dim_y: size.height,
        dim_z: 1,
        data_type: bindings::astcenc_type_ASTCENC_TYPE_U8,
        data: &mut slice,
    };
    let mut blocks = vec![0; format.level_bytes(size)];
    context.compress(&mut view, Swizzle::IDENTITY, &mut blocks)?;
    Ok(blocks)
}
