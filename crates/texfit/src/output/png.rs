//! PNG files.

use std::{
    borrow::Cow,
    io::{self, BufRead, Seek, Write},
};

use texfit_codec::Image;

const NOTE_KEYWORD: &str = "texfit";

/// Which channels a PNG gets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PngChannels {
    /// Colour, and alpha unless the image is opaque.
    #[default]
    Colour,
    /// Red as grey if the image is opaque, and otherwise all four.
    Grey,
    /// All four.
    Rgba,
    /// Red as grey, and alpha.
    GreyAlpha,
}

/// How to write a PNG.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PngOptions {
    /// Its channels.
    pub channels: PngChannels,
    /// The pixels repeat exactly, as palette entries do, so a row filter would only hide that.
    pub indexed: bool,
    /// Text that [`png_note`] gives back.
    pub note: Option<String>,
}

/// Writes `image` as an 8-bit PNG.
pub fn write_png(image: &Image, options: PngOptions, output: impl Write) -> io::Result<()> {
    let pixels = image.pixels().iter();
    let (colour_type, values): (_, Cow<[u8]>) = match options.channels {
        PngChannels::Grey if image.is_opaque() => {
            (png::ColorType::Grayscale, pixels.map(|pixel| pixel[0]).collect())
        }
        PngChannels::Colour if image.is_opaque() => {
            (png::ColorType::Rgb, pixels.flat_map(|&[red, green, blue, _]| [red, green, blue]).collect())
        }
        PngChannels::GreyAlpha => {
            (png::ColorType::GrayscaleAlpha, pixels.flat_map(|pixel| [pixel[0], pixel[3]]).collect())
        }
        _ => (png::ColorType::Rgba, image.pixels().as_flattened().into()),
    };
    let mut encoder = png::Encoder::new(output, image.size().width, image.size().height);
    encoder.set_color(colour_type);
    encoder.set_compression(png::Compression::Fast);
    if options.indexed {
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
    }
    if let Some(note) = options.note {
        encoder.add_itxt_chunk(NOTE_KEYWORD.to_owned(), note)?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&values)?;
    Ok(writer.finish()?)
}

/// The bytes that [`write_png`] writes.
pub fn encode_png(image: &Image, options: PngOptions) -> Vec<u8> {
    let mut file = Vec::new();
    write_png(image, options, &mut file).expect("an image is never empty, and memory takes every write");
    file
}

/// The note that texfit left in a PNG. Only the file's start is read.
pub fn png_note(file: impl BufRead + Seek) -> Option<String> {
    let mut decoder = png::Decoder::new(file);
    decoder.set_ignore_iccp_chunk(true);
    let reader = decoder.read_info().ok()?;
    let mut chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == NOTE_KEYWORD)?.clone();
    // Unlike `get_text`, this stops inflating at 2 MiB.
    chunk.decompress_text().ok()?;
    chunk.get_text().ok()
}
