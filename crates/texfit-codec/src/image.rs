//! An image in memory.

use std::slice::{ChunksExact, ChunksExactMut};

use texfit_runtime::{Rect, Size};

/// Red, green, blue and straight alpha.
pub type Pixel = [u8; 4];

/// At least one pixel, in rows from the top.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    size: Size,
    pixels: Vec<Pixel>,
}

impl Image {
    /// Wraps `pixels`.
    ///
    /// # Panics
    /// If there are none, or not as many as `size` has.
    pub fn new(size: Size, pixels: Vec<Pixel>) -> Self {
        assert!(!pixels.is_empty() && pixels.len() == size.area(), "{} pixels are not {size}", pixels.len());
        Self { size, pixels }
    }

    /// An image whose pixel at each `x` and `y` is `pixel_at(x, y)`.
    pub fn from_fn(size: Size, mut pixel_at: impl FnMut(u32, u32) -> Pixel) -> Self {
        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            pixels.extend((0..size.width).map(|x| pixel_at(x, y)));
        }
        Self::new(size, pixels)
    }

    /// Width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The length of a row.
    pub fn width(&self) -> usize {
        self.size.width as usize
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.size.height as usize
    }

    /// All pixels.
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    /// All pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    /// The row at `y`.
    #[inline]
    pub fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[y * self.width()..][..self.width()]
    }

    /// The rows, from the top.
    pub fn rows(&self) -> ChunksExact<'_, Pixel> {
        self.pixels.chunks_exact(self.width())
    }

    /// The rows, to change.
    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, Pixel> {
        let width = self.width();
        self.pixels.chunks_exact_mut(width)
    }

    /// Whether every alpha is 255.
    pub fn is_opaque(&self) -> bool {
        // Row by row, so that the inner loop has no branch and is vectorised.
        self.rows().all(|row| row.iter().fold(255, |all, pixel| all & pixel[3]) == 255)
    }

    /// A copy of `rect`, which must lie within the image.
    pub fn cropped(&self, rect: Rect) -> Self {
        let mut pixels = Vec::with_capacity(rect.size().area());
        self.append_block(rect.x as usize, rect.y as usize, rect.size(), &mut pixels);
        Self::new(rect.size(), pixels)
    }

    /// Copies `other` in, with its top left pixel at `left`, `top`. What lies outside is left out.
    pub fn paste(&mut self, other: &Self, left: i32, top: i32) {
        let [x, y, skipped_x, skipped_y] = [left, top, -left, -top].map(|start| start.max(0) as usize);
        let length = other.width().saturating_sub(skipped_x).min(self.width().saturating_sub(x));
        for (row, others) in self.rows_mut().skip(y).zip(other.rows().skip(skipped_y)).filter(|_| length > 0)
        {
            row[x..][..length].copy_from_slice(&others[skipped_x..][..length]);
        }
    }

    /// Turns the image upside down.
    pub fn flip_vertically(&mut self) {
        self.pixels.reverse();
        self.mirror();
    }

    /// Exchanges left and right.
    pub fn mirror(&mut self) {
        self.rows_mut().for_each(<[Pixel]>::reverse);
    }

    /// Appends the block of size `block` whose top left pixel is at `left`, `top`.
    /// Where it reaches past the image, the last column and row are repeated.
    #[inline]
    pub fn append_block(&self, left: usize, top: usize, block: Size, output: &mut Vec<Pixel>) {
        let inside = (block.width as usize).min(self.width() - left);
        for y in top..top + block.height as usize {
            let row = &self.row(y.min(self.height() - 1))[left..left + inside];
            output.extend_from_slice(row);
            output.extend(std::iter::repeat_n(row[inside - 1], block.width as usize - inside));
        }
    }
}
