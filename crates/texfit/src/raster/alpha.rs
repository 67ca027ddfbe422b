//! Between straight and premultiplied alpha.

use texfit_codec::Pixel;

pub fn premultiply([colour @ .., alpha]: &mut Pixel) {
    colour.iter_mut().for_each(|value| *value = ((u16::from(*value) * u16::from(*alpha) + 127) / 255) as u8);
}

pub fn unpremultiply([colour @ .., alpha]: &mut Pixel) {
    let alpha = u32::from(*alpha);
    for value in colour {
        *value = (u32::from(*value) * 255 + alpha / 2).checked_div(alpha).unwrap_or(0).min(255) as u8;
    }
}
