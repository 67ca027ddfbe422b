//! A palette file: one scheme as text or a picture, or a stack of them.

use std::{fs, path::Path};

use texfit_codec::Image;
use texfit_layers::aseprite::Aseprite;
use texfit_runtime::Size;

use super::{Cause, FileError, at, mark::Mark};
use crate::{
    output::{PngChannels, PngOptions, encode_png},
    palette::{Palette, TextFormat},
    source::{self, ReadError},
};

/// A palette other than that of the sprites as they are drawn.
#[derive(Debug, Clone)]
pub struct Scheme {
    pub name: Option<String>,
    pub palette: Palette,
}

impl Scheme {
    pub fn is_called(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }
}

#[derive(Debug, Clone)]
pub struct Stored {
    pub first: Palette,
    /// The rest of a stack.
    pub below: Vec<Scheme>,
    /// The variants that were written to files of their own.
    pub beside: Vec<String>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Text(TextFormat),
    /// The palette of an Aseprite file, and not its pixels.
    Aseprite,
    MarkedPicture,
    OtherPicture,
    /// A picture with a square of pixels for each entry, as palette sites offer.
    EnlargedPicture,
}

/// What tells the rows of a picture that has no mark apart. Without either, it is one palette.
#[derive(Debug, Clone, Copy, Default)]
pub struct Expected {
    /// The size of each scheme.
    pub size: Option<Size>,
    /// That it is a stack, and likely of this many.
    pub schemes: Option<usize>,
}

impl Expected {
    fn rows(self, Size { width, height }: Size) -> u32 {
        match (self.size, self.schemes) {
            (Some(size), _) if size.width == width && height % size.height == 0 => size.height,
            // The usual palette has one row until that is full.
            (_, Some(_)) if width < Palette::MAX_SIDE => 1,
            (_, Some(schemes)) if height % schemes as u32 == 0 => height / schemes as u32,
            _ => height,
        }
    }
}

impl Stored {
    pub fn read(path: &Path, expected: Expected) -> Result<Self, FileError> {
        let bytes = fs::read(path).map_err(ReadError::Io).map_err(at(path))?;
        let alone = |colours, origin| {
            let first = Palette::from_colours(colours).map_err(at(path))?;
            Ok(Self { first, below: Vec::new(), beside: Vec::new(), origin })
        };
        if let Ok(file) = Aseprite::read(&bytes) {
            return alone(file.palette(), Origin::Aseprite);
        }
        let image = match source::open(&bytes) {
            Err(ReadError::UnknownType | ReadError::Empty) => {
                let (format, colours) = TextFormat::parse(&source::text(&bytes)).map_err(at(path))?;
                return alone(colours, Origin::Text(format));
            }
            opened => opened.and_then(source::Opened::into_art).map_err(at(path))?.image,
        };
        let (image, rows, names, beside, origin) = match Mark::of_file(path) {
            Some(Mark::Palettes { rows, below, beside }) if image.size().height % rows == 0 => {
                (image, rows, below, beside, Origin::MarkedPicture)
            }
            _ => {
                let shrunk = shrunk(&image)
                    .filter(|_| expected.size.is_none_or(|size| size.width != image.size().width));
                let origin = if shrunk.is_some() { Origin::EnlargedPicture } else { Origin::OtherPicture };
                let image = shrunk.unwrap_or(image);
                let rows = expected.rows(image.size());
                (image, rows, Vec::new(), Vec::new(), origin)
            }
        };
        let schemes = image.height() / rows as usize;
        let mut palettes = Palette::unstack(image.size(), image.pixels(), schemes).map_err(at(path))?;
        let names = names.into_iter().chain(std::iter::repeat(None));
        let below =
            palettes.split_off(1).into_iter().zip(names).map(|(palette, name)| Scheme { name, palette });
        Ok(Self { below: below.collect(), first: palettes.remove(0), beside, origin })
    }
}

/// `image` with one pixel for each square, if it is made of equal flat squares.
fn shrunk(image: &Image) -> Option<Image> {
    let Size { width, height } = image.size();
    let pixel = |x: u32, y: u32| image.row(y as usize)[x as usize];
    let is_made_of = |side: &u32| {
        let is_flat = |y| (0..width).all(|x| pixel(x, y) == pixel(x - x % side, y - y % side));
        width % side == 0 && height % side == 0 && (0..height).all(is_flat)
    };
    let side = (2..=width.min(height)).rev().find(is_made_of)?;
    Some(Image::from_fn(Size::new(width / side, height / side), |x, y| pixel(x * side, y * side)))
}

/// The PNG of `first`, with `below` stacked under it.
pub fn picture_file(first: &Palette, below: &[Scheme], beside: Vec<String>) -> Vec<u8> {
    let Size { width, height } = first.size();
    let palettes = std::iter::once(first).chain(below.iter().map(|scheme| &scheme.palette));
    let texels = palettes.flat_map(Palette::entries).copied().collect();
    let image = Image::new(Size::new(width, height * (1 + below.len() as u32)), texels);
    let mark = Mark::Palettes {
        rows: height,
        below: below.iter().map(|scheme| scheme.name.clone()).collect(),
        beside,
    };
    encode_png(
        &image,
        PngOptions { channels: PngChannels::Rgba, indexed: true, note: Some(mark.to_string()) },
    )
}

/// The file of one palette at `path`, as a PNG if there is no `format`.
pub fn palette_file(
    path: &Path,
    palette: &Palette,
    format: Option<TextFormat>,
) -> Result<Vec<u8>, FileError> {
    let Some(format) = format else { return Ok(picture_file(palette, &[], Vec::new())) };
    let mut colours = palette.used();
    if !format.is_parameters() {
        // The length of a list gives its texture's size, so free entries are listed until that is right.
        let gives_size = |count: &usize| Palette::size_for(*count) == palette.size();
        let count = (colours.len().max(1)..=palette.size().area()).find(gives_size);
        colours = &palette.entries()[..count.ok_or(Cause::SizeNeedsPng(palette.size())).map_err(at(path))?];
    }
    let old = fs::read(path).map(|bytes| source::text(&bytes)).unwrap_or_default();
    Ok(format.update(&old, colours).into_bytes())
}
