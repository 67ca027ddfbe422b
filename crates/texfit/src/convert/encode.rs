//! The conversions that cannot copy blocks.

use std::borrow::Cow;

use texfit_codec::{Effort, Image};
use texfit_runtime::{ColourSpace, Family, Format, Orientation, Size, Swizzle, Texture};

use super::{ConvertError, Options, WholeBlocks};
use crate::{
    coder::Coder,
    raster::{Content, Distortion, Edge, Surface, drawn_error, is_normal_map},
    source::{Opened, upright},
};

/// Encodes `input` as `format`, with as many levels as it had, or all if the options ask for mips.
pub fn encode(
    input: Opened,
    format: Format,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<(Texture<'static>, Option<Distortion>), ConvertError> {
    check_encoder(format)?;
    let (mut image, original) = match input {
        Opened::Picture(image, _) => (image, None),
        Opened::Texture(texture) => (upright(&texture, 0)?, Some(texture)),
    };
    let size = match options.whole_blocks {
        None if format.loadable_size(image.size()) != image.size() => {
            return Err(ConvertError::PartialBlocks { size: image.size(), format });
        }
        None => image.size(),
        Some(_) => image.size().to_whole_blocks(format.block()),
    };
    if !size.is_within_limit() {
        return Err(ConvertError::TooLarge(size));
    }
    if original.as_ref().is_some_and(|texture| texture.format == format) {
        warnings.push("its blocks had to be decoded and encoded again, which loses a little".to_owned());
    }
    let colour_space = options
        .colour_space
        .or(original.as_ref().map_or(Some(ColourSpace::Srgb), |texture| texture.colour_space));
    let surface = surface(&image, format, colour_space);
    // A normal map's third channel is no loss, since a shader derives it.
    let may_drop_blue = surface.content == Content::Normal;
    let with_alpha = (options.measure && format.info().channels == 3).then(|| image.clone());
    warnings.extend(drop_missing_channels(&mut image, format, may_drop_blue));

    let source_size = image.size();
    let unpadded = (options.whole_blocks == Some(WholeBlocks::Pad) && size != source_size).then(|| {
        let padded = pad(&image, size);
        std::mem::replace(&mut image, padded)
    });
    let coder = Coder::new(stored_content(surface, format), format, options.effort);
    let encode = |mut level: Cow<Image>| {
        if options.flip_y {
            level.to_mut().flip_vertically();
        }
        coder.encode(&level)
    };
    // Uncompressed texels stay exactly as they came, hidden colours included.
    let is_ready = size == image.size() && (format.family() == Family::Uncompressed || image.is_opaque());
    let mut levels = vec![encode(if is_ready {
        Cow::Borrowed(&image)
    } else {
        Cow::Owned(surface.top_level(&image, size))
    })];

    let kept_levels = original.as_ref().map_or(1, |texture| texture.levels.len());
    if let Some(texture) = original.as_ref().filter(|_| size == source_size) {
        for level in 1..kept_levels {
            levels.push(encode(Cow::Owned(upright(texture, level)?)));
        }
    }
    let had_all_mips = kept_levels > 1 && kept_levels == source_size.full_mip_count() as usize;
    let wanted_levels =
        if options.mips || had_all_mips { size.full_mip_count() as usize } else { kept_levels };
    if levels.len() < wanted_levels {
        let missing = surface.mips(&image, size).take(wanted_levels - 1).skip(levels.len() - 1);
        levels.extend(missing.map(|level| encode(Cow::Owned(level))));
    }

    let texture = Texture {
        colour_space: if format.info().channels <= 2 { Some(ColourSpace::Linear) } else { colour_space },
        orientation: Some(if options.flip_y { Orientation::BottomUp } else { Orientation::TopDown }),
        ..coder.texture(size, levels)
    };
    let distortion = options.measure.then(|| {
        measure(
            &texture,
            with_alpha.as_ref().or(unpadded.as_ref()).unwrap_or(&image),
            unpadded.is_some(),
            surface,
        )
    });
    Ok((texture, distortion.transpose()?))
}

/// Makes the levels that `texture` lacks from its top one. They are stored as that is, however that is.
pub fn add_mips(texture: &mut Texture, effort: Effort) -> Result<(), ConvertError> {
    let Texture { format, size, colour_space, .. } = *texture;
    check_encoder(format)?;
    let stored =
        texfit_codec::decode(&texture.levels[0], format, size, colour_space.unwrap_or(ColourSpace::Linear))?;
    let is_straight_colour = !texture.premultiplied && texture.swizzle == Swizzle::IDENTITY;
    let surface =
        surface(&stored, format, if is_straight_colour { colour_space } else { Some(ColourSpace::Linear) });
    let coder = Coder::new(stored_content(surface, format), format, effort);
    let missing = surface.mips(&stored, size).skip(texture.levels.len() - 1);
    texture.levels.extend(missing.map(|level| coder.encode(&level).into()));
    Ok(())
}

fn check_encoder(format: Format) -> Result<(), ConvertError> {
    if texfit_codec::can_encode(format) { Ok(()) } else { Err(ConvertError::ReadOnlyFormat(format)) }
}

/// An unknown colour space is filtered as sRGB, which is what most such files hold.
fn surface(image: &Image, format: Format, colour_space: Option<ColourSpace>) -> Surface {
    let channels = format.info().channels;
    let content = match colour_space {
        _ if channels == 1 => Content::Mask,
        Some(ColourSpace::Srgb) | None if channels > 2 => Content::Colour,
        _ if is_normal_map(image) => Content::Normal,
        _ => Content::Data,
    };
    Surface { content, edge: Edge::Clamp, alpha_test: None }
}

/// What the encoder and the measure take the texels for.
fn stored_content(surface: Surface, format: Format) -> Content {
    match surface.content {
        Content::Normal if format.info().channels == 2 => Content::NormalXy,
        Content::Normal => Content::Data,
        content => content,
    }
}

/// Sets the channels that `format` lacks to what a viewer will show. Returns a warning if that loses anything.
fn drop_missing_channels(image: &mut Image, format: Format, may_drop_blue: bool) -> Option<String> {
    let (kept, shown) = match format.info().channels {
        1 => ("only red", Swizzle::GREY),
        2 if !may_drop_blue => ("only red and green", Swizzle::RED_GREEN),
        2 | 3 if !image.is_opaque() => ("no alpha", Swizzle::OPAQUE),
        _ => return None,
    };
    let loses_something = image.pixels().iter().any(|&pixel| shown.apply(pixel) != pixel);
    image.pixels_mut().iter_mut().for_each(|pixel| *pixel = shown.apply(*pixel));
    loses_something.then(|| format!("{format} keeps {kept}"))
}

/// Repeats the last column and row, so that they cost the blocks nothing. In art with alpha, they are transparent.
fn pad(image: &Image, size: Size) -> Image {
    let (Size { width, height }, is_opaque) = (image.size(), image.is_opaque());
    Image::from_fn(size, |x, y| {
        let [red, green, blue, alpha] = image.row(y.min(height - 1) as usize)[x.min(width - 1) as usize];
        [red, green, blue, if is_opaque || (x < width && y < height) { alpha } else { 0 }]
    })
}

fn measure(
    texture: &Texture,
    source: &Image,
    is_padded: bool,
    surface: Surface,
) -> Result<Distortion, ConvertError> {
    let mut decoded = upright(texture, 0)?;
    if is_padded {
        decoded = Image::from_fn(source.size(), |x, y| decoded.row(y as usize)[x as usize]);
    }
    let content = stored_content(surface, texture.format);
    let sampled_as = Coder::new(content, texture.format, Effort::default()).colour_space();
    let error = drawn_error(source, &decoded, content, sampled_as, surface.edge);
    Ok(Distortion { error, values: source.size().area() as u64 * content.values_per_pixel() })
}
