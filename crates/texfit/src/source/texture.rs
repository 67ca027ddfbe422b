//! The picture in a texture.

use texfit_codec::{Error, Image};
use texfit_runtime::{ColourSpace, Orientation, Swizzle, Texture};

use crate::raster::unpremultiply;

/// One level as a viewer shows it: top row first, swizzled, with straight alpha, and grey if it has one channel.
/// An unknown orientation is taken to be top-down.
pub fn upright(texture: &Texture, level: usize) -> Result<Image, Error> {
    let (size, colour_space) =
        (texture.size.mip(level as u32), texture.colour_space.unwrap_or(ColourSpace::Linear));
    let mut image = texfit_codec::decode(&texture.levels[level], texture.format, size, colour_space)?;
    let is_lone_channel = texture.format.info().channels == 1 && texture.swizzle == Swizzle::IDENTITY;
    let swizzle = if is_lone_channel { Swizzle::GREY } else { texture.swizzle };
    if swizzle != Swizzle::IDENTITY {
        image.pixels_mut().iter_mut().for_each(|pixel| *pixel = swizzle.apply(*pixel));
    }
    if texture.premultiplied {
        image.pixels_mut().iter_mut().for_each(unpremultiply);
    }
    if texture.orientation == Some(Orientation::BottomUp) {
        image.flip_vertically();
    }
    if texture.mirrored {
        image.mirror();
    }
    Ok(image)
}
