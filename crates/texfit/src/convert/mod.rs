//! Converts one image or texture to a texture file or a PNG.

mod encode;

use std::{borrow::Cow, io::Write};

use texfit_codec::Effort;
use texfit_runtime::{
    ColourSpace, Format, Orientation, Size, Swizzle, Texture,
    container::{self, WriteError, WriteOptions},
};

use crate::{
    output::{OutputError, PngChannels, PngOptions, write_png},
    raster::Distortion,
    source::{self, Opened, Part, ReadError, upright},
};

/// What to write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// The top level as an upright PNG.
    Png,
    /// A texture file.
    Texture(WriteOptions),
}

impl Output {
    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Texture(options) => options.container.extension(),
        }
    }
}

/// How to bring a size to a whole number of blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WholeBlocks {
    /// Add columns on the right and rows at the bottom.
    Pad,
    /// Stretch the picture.
    Resize,
}

/// How to convert.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// The layers and the frame to take.
    pub part: Part,
    /// `None` keeps the input's format, which is `rgba8` for an image.
    pub format: Option<Format>,
    /// How long to search.
    pub effort: Effort,
    /// Adds the mips that the input lacks.
    pub mips: bool,
    /// Stores the bottom row first.
    pub flip_y: bool,
    /// Takes a texture that does not record its orientation to be stored bottom row first.
    pub input_flipped: bool,
    /// Overrides the input's colour space, which is sRGB for an image. The values are not converted.
    pub colour_space: Option<ColourSpace>,
    /// `None` leaves the size as it is, which BC does not allow.
    pub whole_blocks: Option<WholeBlocks>,
    /// Measures the result against the input.
    pub measure: bool,
}

/// What a conversion wrote.
#[derive(Debug, Clone, PartialEq)]
pub struct Converted {
    /// The format of the texels; `rgba8` for a PNG.
    pub format: Format,
    /// The size of the top level.
    pub size: Size,
    /// How many levels were written.
    pub levels: u32,
    /// Whether the input's blocks were copied untouched.
    pub copied: bool,
    /// The error of the top level, if it was asked for.
    pub distortion: Option<Distortion>,
    /// What was lost on the way.
    pub warnings: Vec<String>,
}

/// Why a conversion failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConvertError {
    /// The input could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The blocks could not be decoded, or there is no encoder for the format.
    #[error(transparent)]
    Codec(#[from] texfit_codec::Error),
    /// The format does not suit the container, or the output failed.
    #[error("{}", write_message(.0))]
    Write(#[from] WriteError),
    /// GPUs refuse BC at this size.
    #[error(
        "{size} is not a whole number of 4x4 blocks, which Direct3D and WebGL need for {format}; add --pad or --resize"
    )]
    PartialBlocks {
        /// The input's size.
        size: Size,
        /// The format asked for.
        format: Format,
    },
    /// The input's format can be copied, but the options need it encoded.
    #[error(
        "these options need it encoded again, and texfit has no encoder for {0}; choose a format with --format"
    )]
    ReadOnlyFormat(Format),
    /// Whole blocks would be past the limit.
    #[error("whole blocks would make it {0}, and no side may be over {limit}", limit = Size::MAX_SIDE)]
    TooLarge(Size),
    /// The output may not replace the file at its path, or could not be renamed to it.
    #[error(transparent)]
    Output(#[from] OutputError),
}

fn write_message(error: &WriteError) -> String {
    match error {
        WriteError::CannotHold { .. } => {
            format!("{error}; choose another format with --format, or write KTX2")
        }
        _ => format!("cannot write the output: {error}"),
    }
}

/// Converts the bytes of one file.
pub fn convert(
    input: &[u8],
    output: Output,
    options: &Options,
    writer: impl Write,
) -> Result<Converted, ConvertError> {
    let drops_frames = options.part.frame.is_none() && source::is_animated(input);
    let mut input = source::open_part(input, &options.part)?;
    if let Opened::Texture(texture) = &mut input {
        texture.colour_space = options.colour_space.or(texture.colour_space);
        texture.orientation = texture.orientation.or(options.input_flipped.then_some(Orientation::BottomUp));
    }
    let mut converted = match output {
        Output::Png => to_png(input, options, writer)?,
        Output::Texture(write_options) => to_texture(input, options, write_options, writer)?,
    };
    if drops_frames {
        converted.warnings.push("only its first frame is converted; choose a frame with --frame".to_owned());
    }
    Ok(converted)
}

fn to_png(input: Opened, options: &Options, writer: impl Write) -> Result<Converted, ConvertError> {
    let mut warnings = Vec::new();
    let (image, grey) = match input {
        Opened::Picture(image, _) => (image, false),
        Opened::Texture(texture) => {
            if texture.levels.len() > 1 {
                warnings.push(format!("PNG cannot record {}", container::Unrecorded::Mips));
            }
            let grey = texture.format.info().channels == 1
                && [Swizzle::IDENTITY, Swizzle::GREY].contains(&texture.swizzle);
            (upright(&texture, 0)?, grey)
        }
    };
    if options.flip_y {
        warnings.push(
            "a PNG is always upright, so --flip-y does nothing; if it is upside down, add --input-flipped"
                .to_owned(),
        );
    }
    let channels = if grey { PngChannels::Grey } else { PngChannels::Colour };
    write_png(&image, PngOptions { channels, ..PngOptions::default() }, writer).map_err(WriteError::Io)?;
    let distortion = options.measure.then(Distortion::default);
    Ok(Converted {
        format: Format::Rgba8,
        size: image.size(),
        levels: 1,
        copied: false,
        distortion,
        warnings,
    })
}

fn to_texture(
    input: Opened,
    options: &Options,
    write_options: WriteOptions,
    writer: impl Write,
) -> Result<Converted, ConvertError> {
    let format = options.format.unwrap_or(match &input {
        Opened::Picture(..) => Format::Rgba8,
        Opened::Texture(texture) => texture.format,
    });
    // This fails for a format that the container cannot hold, before any time goes into encoding.
    container::unrecorded(&Texture::new(format, Size::new(1, 1), vec![Cow::default()]), write_options)?;

    let mut warnings = Vec::new();
    let (texture, copied, distortion) = match input {
        Opened::Texture(texture) if can_copy(&texture, options) => (
            relabel_and_complete(texture, options, &mut warnings)?,
            true,
            options.measure.then(Distortion::default),
        ),
        input => {
            let (texture, distortion) = encode::encode(input, format, options, &mut warnings)?;
            (texture, false, distortion)
        }
    };
    let container = write_options.container;
    let unrecorded = container::unrecorded(&texture, write_options)?;
    warnings.extend(unrecorded.iter().map(|fact| format!("{container} cannot record {fact}")));
    container::write(&texture, write_options, writer)?;
    let levels =
        if unrecorded.contains(&container::Unrecorded::Mips) { 1 } else { texture.levels.len() as u32 };
    Ok(Converted { format, size: texture.size, levels, copied, distortion, warnings })
}

fn can_copy(texture: &Texture, options: &Options) -> bool {
    let is_whole_blocks = texture.size.to_whole_blocks(texture.format.block()) == texture.size;
    // Plain texels are flipped without loss.
    let keeps_rows = !options.flip_y
        || texture.orientation == Some(Orientation::BottomUp)
        || texture.format.block().height == 1;
    options.format.is_none_or(|format| format == texture.format)
        && keeps_rows
        && (is_whole_blocks || options.whole_blocks.is_none())
}

fn relabel_and_complete<'a>(
    mut texture: Texture<'a>,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Texture<'a>, ConvertError> {
    if options.flip_y {
        texture.store_bottom_up();
    }
    if options.mips && texture.levels.len() < texture.size.full_mip_count() as usize {
        encode::add_mips(&mut texture, options.effort)?;
    }
    if texture.format.loadable_size(texture.size) != texture.size {
        warnings.push(ConvertError::PartialBlocks { size: texture.size, format: texture.format }.to_string());
    }
    Ok(texture)
}
