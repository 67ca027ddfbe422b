//! Pictures that show what each format does to an image.

use font8x8::legacy::BASIC_LEGACY;
use texfit_codec::{Image, Pixel};
use texfit_runtime::Size;

use super::{PackError, Packing, PixelFormat, Sheet};
use crate::raster::Distortion;

const GLYPH_SIDE: u32 = 8;
const PADDING: u32 = 6;
const COLUMNS: u32 = 4;
const BACKGROUND: Pixel = [32, 34, 40, 255];
const INK: Pixel = [235, 235, 235, 255];

/// What one format takes, and what it loses.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cost {
    /// The format.
    pub format: PixelFormat,
    /// Its pixels and its palette.
    pub bytes: usize,
    /// How far it is from the source.
    pub distortion: Distortion,
}

fn in_formats(
    sheet: &Sheet,
    packing: &Packing,
    formats: &[PixelFormat],
) -> Result<(Vec<Image>, Vec<Cost>), PackError> {
    let in_format = |&format: &PixelFormat| {
        let packed = sheet.pack(&Packing { format, ..*packing })?;
        let (drawn, bytes) = (packed.unpack(), packed.pixels.len() + packed.palette.len());
        Ok((drawn.to_image(), Cost { format, bytes, distortion: sheet.distortion(&packed) }))
    };
    formats.iter().map(in_format).collect()
}

/// The source and 8565, above 4444 and 6666. `packing` gives all but the format.
pub fn two_by_two(sheet: &Sheet, packing: &Packing) -> Result<(Image, Vec<Cost>), PackError> {
    let formats =
        [PixelFormat::Argb8888, PixelFormat::Argb8565, PixelFormat::Argb4444, PixelFormat::Argb6666];
    let ((images, costs), Size { width, height }) = (in_formats(sheet, packing, &formats)?, sheet.size());
    let pixel = |x: u32, y: u32| {
        images[(y / height * 2 + x / width) as usize].row((y % height) as usize)[(x % width) as usize]
    };
    Ok((Image::from_fn(Size::new(2 * width, 2 * height), pixel), costs))
}

/// Every format over a chequerboard, each labelled with its bytes and its PSNR.
pub fn every_format(sheet: &Sheet, packing: &Packing) -> Result<(Image, Vec<Cost>), PackError> {
    let (images, costs) = in_formats(sheet, packing, &PixelFormat::ALL)?;
    let label = |cost: &Cost| {
        let quality = cost.distortion.psnr().map_or("exact".to_owned(), |psnr| format!("{psnr:.1} dB"));
        [format!("{} {quality}", cost.format), format!("{} bytes", cost.bytes)]
    };
    let labels: Vec<[String; 2]> = costs.iter().map(label).collect();
    let text_width = labels.iter().flatten().map(|line| line.len() as u32 * GLYPH_SIDE).max().unwrap_or(0);
    // Small art is enlarged to the width of its label.
    let zoom = (text_width / sheet.size().longest_side()).max(1);
    let (line_height, shown) =
        (GLYPH_SIDE + 2, Size::new(sheet.size().width * zoom, sheet.size().height * zoom));
    let cell =
        Size::new(shown.width.max(text_width) + 2 * PADDING, shown.height + 2 * line_height + 2 * PADDING);

    let pixel = |x: u32, y: u32| {
        let number = (y / cell.height * COLUMNS + x / cell.width) as usize;
        let (x, y) = ((x % cell.width).checked_sub(PADDING)?, (y % cell.height).checked_sub(PADDING)?);
        match y.checked_sub(2 * line_height) {
            None => is_inked(&labels[number][(y / line_height) as usize], x, y % line_height).then_some(INK),
            Some(y) => (x < shown.width && y < shown.height).then(|| {
                over_chequerboard(images[number].row((y / zoom) as usize)[(x / zoom) as usize], x, y)
            }),
        }
    };
    let size = Size::new(cell.width * COLUMNS, cell.height * (images.len() as u32).div_ceil(COLUMNS));
    Ok((Image::from_fn(size, |x, y| pixel(x, y).unwrap_or(BACKGROUND)), costs))
}

fn is_inked(text: &str, x: u32, y: u32) -> bool {
    let glyph =
        text.as_bytes().get((x / GLYPH_SIDE) as usize).map(|&letter| BASIC_LEGACY[usize::from(letter)]);
    glyph.and_then(|rows| rows.get(y as usize).copied()).is_some_and(|row| row >> (x % GLYPH_SIDE) & 1 == 1)
}

fn over_chequerboard(pixel: Pixel, x: u32, y: u32) -> Pixel {
    let mut under = [if (x / 8 + y / 8).is_multiple_of(2) { 110 } else { 140 }; 3];
    texfit_pixel::FramePixel::blend(&mut under, pixel);
    [under[0], under[1], under[2], 255]
}
