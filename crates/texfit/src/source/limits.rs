//! Limits on what a file may decode to. They are checked from its headers, before any pixels are allocated.

use texfit_runtime::Size;

use super::ReadError;

/// The most frames that an animation may have.
pub const MAX_FRAMES: usize = 65_535;
/// A file of any size may decode to this many pixels, over all its frames.
const BASE_PIXEL_LIMIT: u64 = 8192 * 8192;
/// Twice the best ratio of a 1-bit PNG, so that only a file of nearly empty frames exceeds it.
const MAX_PIXELS_PER_BYTE: u64 = 16_384;
/// The canvases of an Aseprite animation of any size may have this many pixels in total. The area outside the cels
/// costs only the time to clear and trim it.
pub(super) const BASE_CANVAS_PIXEL_LIMIT: u64 = 1 << 30;
/// The most pixels that a GIF frame may have if it is larger than its canvas.
pub(super) const MAX_OVERSIZED_FRAME_PIXELS: usize = 4096 * 4096;

/// What decoding every frame of a file would take.
#[derive(Debug, Clone, Copy)]
pub(super) struct DecodeCost {
    pub canvas: Size,
    pub frame_count: usize,
    /// Over all frames, the pixels that are decoded in addition to the canvas.
    pub excess_pixel_count: u64,
}

impl DecodeCost {
    pub fn new(canvas: Size, frame_count: usize) -> Self {
        Self { canvas, frame_count, excess_pixel_count: 0 }
    }

    /// Fails if the cost is past a limit for a file of `file_bytes`.
    pub fn check_limits(&self, file_bytes: usize) -> Result<(), ReadError> {
        if !self.canvas.is_within_limit() {
            return Err(ReadError::BadSize(self.canvas));
        }
        if self.frame_count > MAX_FRAMES {
            return Err(ReadError::TooManyFrames);
        }
        let pixel_count =
            self.canvas.area() as u64 * self.frame_count.max(1) as u64 + self.excess_pixel_count;
        check_pixel_count(pixel_count, get_pixel_limit(file_bytes), file_bytes)
    }
}

/// Returns the number of pixels that a file of `file_bytes` may decode to.
pub(crate) fn get_pixel_limit(file_bytes: usize) -> u64 {
    BASE_PIXEL_LIMIT.max(file_bytes as u64 * MAX_PIXELS_PER_BYTE)
}

pub(super) fn check_pixel_count(
    pixel_count: u64,
    max_pixel_count: u64,
    file_bytes: usize,
) -> Result<(), ReadError> {
    if pixel_count > max_pixel_count {
        return Err(ReadError::TooManyPixels { pixel_count, max_pixel_count, file_bytes });
    }
    Ok(())
}
