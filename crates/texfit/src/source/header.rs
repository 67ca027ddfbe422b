//! Counts the frames of a file and checks its limits, without decoding any pixels.

use std::io::Cursor;

use image::{ImageFormat, Limits};
use texfit_layers::aseprite::Aseprite;
use texfit_runtime::Size;

use super::{
    ReadError,
    limits::{
        BASE_CANVAS_PIXEL_LIMIT, DecodeCost, MAX_FRAMES, MAX_OVERSIZED_FRAME_PIXELS, check_pixel_count,
        get_pixel_limit,
    },
};

/// Checks the limits of a GIF, a PNG or a WebP, and returns its frame count.
/// Any other file has one frame, and so has one with a damaged header, which its decoder reports.
pub(super) fn check_raster_frames(bytes: &[u8]) -> Result<usize, ReadError> {
    let cost = match image::guess_format(bytes) {
        Ok(ImageFormat::Gif) => read_gif_cost(bytes)?,
        Ok(ImageFormat::Png) => read_png_cost(bytes),
        Ok(ImageFormat::WebP) => read_webp_cost(bytes)?,
        _ => None,
    };
    let Some(cost) = cost else { return Ok(1) };
    cost.check_limits(bytes.len())?;
    Ok(cost.frame_count)
}

/// Checks the limits on drawing one frame of `file`, which was parsed from `file_bytes` bytes.
pub(super) fn check_aseprite_frame(
    file: &Aseprite,
    frame_index: usize,
    file_bytes: usize,
) -> Result<(), ReadError> {
    let excess_pixel_count = file.count_excess_pixels(frame_index);
    DecodeCost { canvas: file.size(), frame_count: 1, excess_pixel_count }.check_limits(file_bytes)
}

/// Checks the limits on drawing the first `frame_count` frames of `file`, and on holding them once trimmed.
pub(super) fn check_aseprite_frames(
    file: &Aseprite,
    frame_count: usize,
    file_bytes: usize,
) -> Result<(), ReadError> {
    /// A sheet holds the current frame and the next one untrimmed.
    const MAX_UNTRIMMED_FRAMES: usize = 2;
    check_aseprite_frame(file, 0, file_bytes)?;
    DecodeCost::new(file.size(), frame_count.min(MAX_UNTRIMMED_FRAMES)).check_limits(file_bytes)?;
    let max_pixel_count = get_pixel_limit(file_bytes);
    let count_pixels = |index| file.count_covered_pixels(index) + file.count_excess_pixels(index);
    check_pixel_count((0..frame_count).map(count_pixels).sum(), max_pixel_count, file_bytes)?;
    let canvas_pixel_count = file.size().area() as u64 * frame_count as u64;
    check_pixel_count(canvas_pixel_count, max_pixel_count.max(BASE_CANVAS_PIXEL_LIMIT), file_bytes)
}

/// Bounds what the PNG decoder allocates for chunks. It skips a colour profile that inflates to more.
pub(super) fn get_png_chunk_limits(bytes: &[u8]) -> Limits {
    const BASE_BYTES: u64 = 16 << 20;
    let mut limits = Limits::no_limits();
    // The decoder counts a text chunk up to three times, and Photoshop's XMP can be most of a file.
    limits.max_alloc = Some(BASE_BYTES + 4 * bytes.len() as u64);
    limits
}

fn read_gif_cost(bytes: &[u8]) -> Result<Option<DecodeCost>, ReadError> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let Ok(mut decoder) = options.read_info(bytes) else { return Ok(None) };
    let canvas = Size::new(decoder.width().into(), decoder.height().into());
    let mut cost = DecodeCost::new(canvas, 0);
    while cost.frame_count <= MAX_FRAMES
        && let Ok(Some(frame)) = decoder.next_frame_info()
    {
        // A frame is decoded whole, and then clipped to the canvas.
        let size = Size::new(frame.width.into(), frame.height.into());
        if size.area() > canvas.area().max(MAX_OVERSIZED_FRAME_PIXELS) {
            return Err(ReadError::OversizedFrame { size, canvas });
        }
        cost.frame_count += 1;
        cost.excess_pixel_count += size.area().saturating_sub(canvas.area()) as u64;
    }
    Ok(Some(cost))
}

fn read_png_cost(bytes: &[u8]) -> Option<DecodeCost> {
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: usize::MAX });
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    let reader = decoder.read_info().ok()?;
    let info = reader.info();
    let frame_count = info.animation_control.map_or(1, |control| control.num_frames as usize);
    Some(DecodeCost::new(Size::new(info.width, info.height), frame_count))
}

fn read_webp_cost(bytes: &[u8]) -> Result<Option<DecodeCost>, ReadError> {
    let Ok(mut decoder) = image_webp::WebPDecoder::new(Cursor::new(bytes)) else { return Ok(None) };
    // `image` allocates the stated length of this chunk before it reads it.
    decoder.set_memory_limit(bytes.len());
    if let Err(image_webp::DecodingError::MemoryLimitExceeded) = decoder.exif_metadata() {
        let cause = "its EXIF chunk is longer than the file".to_owned();
        return Err(ReadError::Damaged { kind: "WebP", cause });
    }
    let (width, height) = decoder.dimensions();
    Ok(Some(DecodeCost::new(Size::new(width, height), decoder.num_frames() as usize)))
}
