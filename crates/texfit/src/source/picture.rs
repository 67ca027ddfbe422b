//! PNG, JPEG, TGA, BMP, GIF and WebP.

use std::{borrow::Cow, io::Cursor};

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage, RgbaImage,
    metadata::Orientation,
};
use texfit_codec::Image;
use texfit_runtime::Size;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::{ReadError, header, limits::DecodeCost};

/// Decodes the first frame, turned as its EXIF data says, with 16 bits rounded to 8. Names the type too.
pub fn decode(bytes: &[u8]) -> Result<(Image, &'static str), ReadError> {
    let (format, kind) = match image::guess_format(bytes) {
        Ok(format @ ImageFormat::Png) => (format, "PNG"),
        Ok(format @ ImageFormat::Jpeg) => (format, "JPEG"),
        Ok(format @ ImageFormat::Bmp) => (format, "BMP"),
        Ok(format @ ImageFormat::Gif) => (format, "GIF"),
        Ok(format @ ImageFormat::WebP) => (format, "WebP"),
        _ if has_tga_header(bytes) => return Ok((decode_tga(bytes)?, "TGA")),
        _ => return Err(ReadError::UnknownType),
    };
    decode_as(bytes, format, kind).map(|image| (image, kind))
}

/// SpeedTree claims eight bits of alpha in files of 24 bits a pixel, which have none.
fn decode_tga(bytes: &[u8]) -> Result<Image, ReadError> {
    const DEPTH: usize = 16;
    const DESCRIPTOR: usize = 17;
    const ALPHA_BITS: u8 = 0x0f;
    let mut bytes = Cow::Borrowed(bytes);
    if matches!(bytes.get(DEPTH..=DESCRIPTOR), Some(&[24, descriptor]) if descriptor & ALPHA_BITS != 0) {
        bytes.to_mut()[DESCRIPTOR] &= !ALPHA_BITS;
    }
    decode_as(&bytes, ImageFormat::Tga, "TGA")
}

pub fn decode_as(bytes: &[u8], format: ImageFormat, kind: &'static str) -> Result<Image, ReadError> {
    let damaged = |error| damaged(kind, error);

    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // texfit's own limits are checked before the pixels are allocated.
    header::check_raster_frames(bytes)?;
    if format == ImageFormat::Png {
        reader.limits(header::get_png_chunk_limits(bytes));
    } else {
        reader.no_limits();
    }
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let size = Size::new(decoder.dimensions().0, decoder.dimensions().1);
    DecodeCost::new(size, 1).check_limits(bytes.len())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = match format {
        ImageFormat::Jpeg => {
            decode_whole_jpeg(bytes, size).map_err(|cause| ReadError::Damaged { kind, cause })?
        }
        _ => DynamicImage::from_decoder(decoder).map_err(damaged)?,
    };
    picture.apply_orientation(orientation);

    Ok(to_image(picture.into_rgba8()))
}

pub fn to_image(picture: RgbaImage) -> Image {
    let size = Size::new(picture.width(), picture.height());
    let values = picture.into_raw();
    Image::new(
        size,
        bytemuck::try_cast_vec(values).unwrap_or_else(|(_, values)| values.as_chunks().0.to_vec()),
    )
}

pub fn damaged(kind: &'static str, error: ImageError) -> ReadError {
    let cause = match &error {
        ImageError::IoError(_) => "it ends too soon".to_owned(),
        other => std::error::Error::source(other).map_or_else(|| other.to_string(), ToString::to_string),
    };
    ReadError::Damaged { kind, cause }
}

/// TGA has no signature, but few other files start with a valid colour-map flag and image type.
fn has_tga_header(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
}

/// `image` fills the missing part of a cut-off JPEG with grey. In incremental mode its decoder reports it.
fn decode_whole_jpeg(bytes: &[u8], size: Size) -> Result<DynamicImage, String> {
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.set_incremental_mode(true);
    let values = decoder.decode().map_err(|error| {
        if error.is_recoverable_eof() { "it ends too soon".to_owned() } else { error.to_string() }
    })?;
    let picture = RgbImage::from_raw(size.width, size.height, values).ok_or("its colour model is unknown")?;
    Ok(picture.into())
}
