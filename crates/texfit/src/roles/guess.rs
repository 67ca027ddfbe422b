//! Guesses a role from both a file's name and its pixels.

use texfit_codec::{Image, Pixel};
use texfit_runtime::{ColourSpace, Swizzle, Texture};

use super::{MapName, Role};
use crate::{AssetKey, raster::is_normal_map, source::Art};

pub(super) const NORMAL_ENDINGS: &[&str] =
    &["n", "nrm", "nor", "norm", "normal", "normals", "normalmap", "normalgl", "normaldx"];
pub(super) const MASK_ENDINGS: &[&str] = &[
    "rough",
    "roughness",
    "gloss",
    "glossiness",
    "smoothness",
    "metal",
    "metallic",
    "metalness",
    "ao",
    "occlusion",
    "ambientocclusion",
    "height",
    "heightmap",
    "bump",
    "disp",
    "displacement",
    "cavity",
];
pub(super) const DATA_ENDINGS: &[&str] =
    &["orm", "rma", "mra", "mrao", "rmao", "metallicroughness", "occlusionroughnessmetallic"];

const PIXEL_ART_LONGEST_SIDE: u32 = 256;
const PIXEL_ART_COLOURS: usize = 64;

/// The role of an asset that no rule names.
pub fn guess(key: &AssetKey, Art { image, texture }: &Art) -> Role {
    let stem = key.stem().to_lowercase();
    let (has_separator, ending) =
        stem.rsplit_once(['_', '-', '.', ' ']).map_or((false, &*stem), |(_, end)| (true, end));
    // A file called just `normal.png` is named for its use, but `n.png` is more likely a letter.
    let ends_in = |endings: &[&str]| endings.contains(&ending) && (has_separator || ending.len() > 1);
    if ends_in(NORMAL_ENDINGS) && is_normal_map(image) {
        Role::Normal
    } else if ends_in(MASK_ENDINGS) && is_grey(image) {
        Role::Mask
    } else if ends_in(DATA_ENDINGS) || texture.as_ref().is_some_and(is_linear) {
        Role::Data
    } else if is_pixel_art(image) {
        Role::PixelArt
    } else {
        Role::Texture
    }
}

/// The role of the map that a Wang set holds.
pub(super) fn guess_set(key: &AssetKey, image: &Image) -> Role {
    match MapName::of(key, || is_grey(image)).role {
        Role::Normal if !is_normal_map(image) => Role::Data,
        Role::Mask if !is_grey(image) => Role::Data,
        role => role,
    }
}

/// A texture that a game samples as plain numbers must not become sRGB.
fn is_linear(texture: &Texture) -> bool {
    let has_no_colour = texture.format.info().channels <= 2 && texture.swizzle == Swizzle::IDENTITY;
    texture.colour_space.map_or(has_no_colour, |known| known == ColourSpace::Linear)
}

/// Allows for the rounding in JPEG and WebP.
pub(crate) fn is_grey(image: &Image) -> bool {
    image.pixels().iter().all(|&[red, green, blue, _]| red.abs_diff(green).max(red.abs_diff(blue)) <= 2)
}

fn is_pixel_art(image: &Image) -> bool {
    let mut colours: Vec<Pixel> = Vec::new();
    let fits_palette = |pixel: &Pixel| {
        if pixel[3] == 255 && !colours.contains(pixel) {
            colours.push(*pixel);
        }
        matches!(pixel[3], 0 | 255) && colours.len() <= PIXEL_ART_COLOURS
    };
    image.size().longest_side() <= PIXEL_ART_LONGEST_SIDE && image.pixels().iter().all(fits_palette)
}
