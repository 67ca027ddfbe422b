//! The frames of an Aseprite file, a GIF, or an animated PNG or WebP.

use std::{io::Cursor, time::Duration};

use image::{
    AnimationDecoder, ImageDecoder, ImageFormat, ImageResult, Limits,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
    metadata::LoopCount,
};
use rayon::prelude::*;
use texfit_codec::Image;
use texfit_layers::{Error::NoSuchFrame, aseprite::Aseprite};

use super::{ArtFile, ReadError, header, open, picture};

/// One picture of an animation.
#[derive(Debug, Clone)]
pub struct Frame {
    /// The whole canvas.
    pub image: Image,
    /// How long it shows. A still has 0.
    pub duration: Duration,
}

type Frames<'a> = Box<dyn Iterator<Item = Result<Frame, ReadError>> + 'a>;

/// Decodes a file's frames one at a time. A still has one.
pub fn frames(bytes: &[u8]) -> Result<Frames<'_>, ReadError> {
    read_frames(bytes, usize::MAX)
}

/// As [`frames`], for at most the first `max_frame_count`.
pub fn read_frames(bytes: &[u8], max_frame_count: usize) -> Result<Frames<'_>, ReadError> {
    if Aseprite::recognises(bytes) {
        let file = Aseprite::read(bytes)?;
        let durations: Vec<_> = file.durations().take(max_frame_count).collect();
        header::check_aseprite_frames(&file, durations.len(), bytes.len())?;
        let frame = move |(number, duration)| Ok(Frame { image: file.picture(number)?, duration });
        return Ok(Box::new(durations.into_iter().enumerate().map(frame)));
    }
    header::check_raster_frames(bytes)?;
    let damaged = |error| picture::damaged("animation", error);
    match decoder(bytes).map_err(damaged)? {
        Some(frames) => Ok(Box::new(frames.take(max_frame_count).map(move |frame| {
            let frame = frame.map_err(damaged)?;
            Ok(Frame { duration: frame.delay().into(), image: picture::to_image(frame.into_buffer()) })
        }))),
        None => {
            let still = Frame { image: open(bytes)?.into_art()?.image, duration: Duration::ZERO };
            Ok(Box::new(std::iter::once(Ok(still))))
        }
    }
}

/// Whether a file has a second frame.
pub fn is_animated(bytes: &[u8]) -> bool {
    if Aseprite::recognises(bytes) {
        return Aseprite::read(bytes).is_ok_and(|file| file.durations().len() > 1);
    }
    header::check_raster_frames(bytes).is_ok_and(|frame_count| frame_count > 1)
}

/// How often a GIF, a PNG or a WebP plays, unless that is for ever.
pub fn plays(bytes: &[u8]) -> Option<u32> {
    let count = match image::guess_format(bytes).ok()? {
        ImageFormat::Gif => GifDecoder::new(Cursor::new(bytes)).ok()?.loop_count(),
        ImageFormat::Png => open_png(bytes).ok()?.apng().ok()?.loop_count(),
        _ => WebPDecoder::new(Cursor::new(bytes)).ok()?.loop_count(),
    };
    if let LoopCount::Finite(count) = count { Some(count.get()) } else { None }
}

/// One line on those of `files` that are animations, for a command that reads only first frames.
pub fn first_frame_warning<'f>(files: impl IntoIterator<Item = &'f ArtFile>) -> Option<String> {
    let is_animated = |file: &&ArtFile| file.read().is_ok_and(|bytes| is_animated(&bytes));
    let animated: Vec<_> = Vec::from_iter(files).into_par_iter().filter(is_animated).collect();
    let (count, first) = (animated.len(), &animated.first()?.key);
    Some(format!("took only the first frame of each animation, {count} in all, such as {first}"))
}

/// Each frame is drawn over the last, so all before it are decoded too.
pub(super) fn frame(bytes: &[u8], wanted: usize) -> Result<Image, ReadError> {
    let mut last = 0;
    for (number, frame) in frames(bytes)?.enumerate() {
        let frame = frame?;
        if number == wanted {
            return Ok(frame.image);
        }
        last = number;
    }
    Err(NoSuchFrame { frame: wanted, last }.into())
}

fn decoder(bytes: &[u8]) -> ImageResult<Option<image::Frames<'_>>> {
    Ok(match image::guess_format(bytes) {
        Ok(ImageFormat::Gif) => Some(GifDecoder::new(Cursor::new(bytes))?.into_frames()),
        Ok(ImageFormat::Png) => {
            let png = open_png(bytes)?;
            if png.is_apng()? { Some(png.apng()?.into_frames()) } else { None }
        }
        Ok(ImageFormat::WebP) => {
            let webp = WebPDecoder::new(Cursor::new(bytes))?;
            webp.has_animation().then(|| webp.into_frames())
        }
        _ => None,
    })
}

fn open_png(bytes: &[u8]) -> ImageResult<PngDecoder<Cursor<&[u8]>>> {
    let mut png = PngDecoder::with_limits(Cursor::new(bytes), header::get_png_chunk_limits(bytes))?;
    // The chunk limit stays in force. This only keeps it from applying to the frames too.
    png.set_limits(Limits::no_limits())?;
    Ok(png)
}
