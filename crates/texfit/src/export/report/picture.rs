//! The pictures of report.html. Each is a script, which is all that a page on the disk may load and then read.

use std::path::Path;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::ImageFormat;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use texfit_codec::Image;
use texfit_runtime::Size;

use crate::{
    Digest,
    output::{PngOptions, encode_png, read_prefix},
    raster::{Content, Edge, resize},
};

/// A picture with more pixels than a square of this side is scaled down, to what a browser handles with ease.
const LONGEST_SIDE: u32 = 4096;

/// An image file that a browser can decode.
#[derive(Debug, Serialize, Deserialize)]
pub struct Picture {
    media_type: String,
    /// Whether its fourth channel lies below the others, as grey, where a canvas cannot multiply them by it.
    is_split: bool,
    bytes: ByteBuf,
}

impl Picture {
    /// The name of the picture that `recipe` describes.
    pub fn name(recipe: impl std::fmt::Debug) -> String {
        Digest::of((env!("CARGO_PKG_VERSION"), recipe)).to_string()[..16].to_owned()
    }

    /// Returns the file name of the picture `name`.
    pub fn get_file_name(name: &str) -> String {
        format!("{name}.js")
    }

    /// Whether the file at `path` is the script of the picture that it is named for.
    pub fn is_script(path: &Path) -> bool {
        let expected = format!("texfitPicture(\"{}\",", path.file_stem().unwrap_or_default().display());
        read_prefix(path, expected.len() as u64).is_some_and(|prefix| prefix == expected.as_bytes())
    }

    /// A colour picture of `size` as it was saved, or its bytes back if a browser cannot take those.
    pub fn of_file(bytes: Vec<u8>, size: Size) -> Result<Self, Vec<u8>> {
        match image::guess_format(&bytes) {
            Ok(kind @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) if !is_too_large(size) => {
                Ok(Self { media_type: kind.to_mime_type().to_owned(), is_split: false, bytes: bytes.into() })
            }
            _ => Err(bytes),
        }
    }

    /// Unless it `is_colour`, its fourth channel is not opacity.
    pub fn of_image(mut image: Image, is_colour: bool) -> Self {
        if is_too_large(image.size()) {
            let size = image.size();
            let scaled = |side: u32| (side * LONGEST_SIDE / size.longest_side()).max(1);
            let smaller = Size::new(scaled(size.width), scaled(size.height));
            // Palette entries cannot be averaged.
            let nearest = |x, y| {
                image.row((y * size.height / smaller.height) as usize)
                    [(x * size.width / smaller.width) as usize]
            };
            image = if is_colour {
                resize(&image, smaller, Content::Colour, Edge::Clamp)
            } else {
                Image::from_fn(smaller, nearest)
            };
        }
        let is_split = !is_colour && !image.is_opaque();
        if is_split {
            let colours = image.pixels().iter().map(|&[red, green, blue, _]| [red, green, blue, 255]);
            let alphas = image.pixels().iter().map(|&[.., alpha]| [alpha, alpha, alpha, 255]);
            image = Image::new(
                Size::new(image.size().width, 2 * image.size().height),
                colours.chain(alphas).collect(),
            );
        }
        Self {
            media_type: "image/png".to_owned(),
            is_split,
            bytes: encode_png(&image, PngOptions::default()).into(),
        }
    }

    /// The text of its file.
    pub fn to_script(&self, name: &str) -> String {
        let Self { media_type, is_split, bytes } = self;
        let mut script =
            format!(r#"texfitPicture("{name}", {{"type":"{media_type}","split":{is_split},"data":""#);
        script.reserve(bytes.len() / 3 * 4 + 16);
        BASE64_STANDARD.encode_string(bytes, &mut script);
        script + "\"});\n"
    }
}

fn is_too_large(size: Size) -> bool {
    size.area() > Size::new(LONGEST_SIDE, LONGEST_SIDE).area()
}
