//! Reads one sprite, and makes its reference image.

use std::path::{Path, PathBuf};

use texfit_codec::{Effort, Image};
use texfit_runtime::{
    Format, Swizzle, Texture,
    container::{self, Container, WriteOptions},
};

use super::{
    FileError, Request, at,
    mark::{Mark, is_reference_to},
};
use crate::{
    coder::Coder,
    output::{PngChannels, PngOptions, encode_png},
    palette::{Addressing, Alpha, Palette},
    raster::Content,
    recolour::{IndexMap, Sprite},
    source::{self, Art, ReadError},
};

/// The files of one sprite.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SpriteFiles {
    /// As it was drawn.
    pub input: PathBuf,
    /// Each repainting.
    pub variants: Vec<PathBuf>,
    /// The reference image to write.
    pub reference: PathBuf,
    /// Whether the user chose that name, so that whatever has it may be replaced.
    pub is_named: bool,
}

pub(super) fn container_named_by(path: &Path) -> Option<Container> {
    Container::named_by(path).filter(|&container| container != Container::Astc)
}

/// Reads a reference image. KTX 1 cannot say that the second of two channels is alpha.
pub(super) fn read_reference(path: &Path) -> Result<Image, ReadError> {
    let Art { mut image, texture } = source::read_art(path)?;
    if texture.is_some_and(|texture| (texture.format, texture.swizzle) == (Format::Rg8, Swizzle::IDENTITY)) {
        image.pixels_mut().iter_mut().for_each(|pixel| *pixel = Swizzle::GREY_ALPHA.apply(*pixel));
    }
    Ok(image)
}

/// Whether the file at `path` is a reference image: it is marked as one, or fits the `palette` that was found.
pub(super) fn is_earlier_reference(path: &Path, palette: Option<&Palette>, request: &Request) -> bool {
    let may_be_grey = request.two_channels || container_named_by(path).is_some();
    let fits_palette = |palette: &Palette| {
        let addressing = request.addressing(palette.size());
        source::read(path).is_ok_and(|image| is_reference_to(&image, palette, addressing, may_be_grey))
    };
    Mark::addressing(path).is_some() || palette.is_some_and(fits_palette)
}

impl SpriteFiles {
    pub(super) fn read(&self) -> Result<Sprite, FileError> {
        let mut sprite = Sprite::new(source::read(&self.input).map_err(at(&self.input))?);
        for path in &self.variants {
            sprite.add_variant(source::read(path).map_err(at(path))?).map_err(at(path))?;
        }
        Ok(sprite)
    }

    pub(super) fn reference_file(
        &self,
        map: &IndexMap,
        palettes: &[Palette],
        addressing: Addressing,
        palette: String,
        request: &Request,
    ) -> Vec<u8> {
        let Some(container) = container_named_by(&self.reference) else {
            let channels = if request.two_channels { PngChannels::GreyAlpha } else { PngChannels::Rgba };
            let note = Some(Mark::Reference { addressing, palette }.to_string());
            return encode_png(&map.reference(addressing), PngOptions { channels, indexed: true, note });
        };
        let (format, swizzle) = if request.two_channels {
            (Format::Rg8, Swizzle::GREY_ALPHA)
        } else {
            (Format::Rgba8, Swizzle::IDENTITY)
        };
        let level = |map: &IndexMap| -> Vec<u8> {
            let image: Image = map.reference(addressing);
            let pixels = image.pixels().iter();
            if request.two_channels {
                pixels.flat_map(|pixel| [pixel[0], pixel[3]]).collect()
            } else {
                pixels.flatten().copied().collect()
            }
        };
        let mips = if request.mips { map.mips(palettes, Alpha::InPixel) } else { Vec::new() };
        let levels = std::iter::once(map).chain(&mips).map(level).collect();
        let texture =
            Texture { swizzle, ..Coder::new(Content::Data, format, Effort::Draft).texture(map.size, levels) };
        let mut file = Vec::new();
        container::write(&texture, WriteOptions::new(container), &mut file).expect("each holds plain texels");
        file
    }
}
