//! The flattened picture at the end of a file, in every colour mode. Profiles are ignored.

use std::sync::atomic::{AtomicBool, Ordering};

use texfit_codec::Pixel;

use super::header::{ColourMode, Header};
use crate::{
    Bounds, Error, Image, Size, bands,
    cursor::BigEndian,
    error::ensure,
    plane::{Plane, Reader, Stored, unit},
};

#[derive(Debug)]
pub struct Flattened<'a> {
    header: Header,
    rows: Stored<'a>,
    /// 256 reds, then the greens, then the blues.
    colour_table: &'a [u8],
    transparent_index: Option<u16>,
    has_alpha: bool,
}

impl<'a> Flattened<'a> {
    pub fn new(
        data: BigEndian<'a>,
        header: Header,
        colour_table: &'a [u8],
        transparent_index: Option<u16>,
        has_transparency: bool,
    ) -> Result<Self, Error> {
        let Header { size, channels, mode, bits, is_psb } = header;
        ensure(mode != ColourMode::Indexed || colour_table.len() >= 768, "its colour table is too short")?;
        let rows = Stored::new(data, Size::new(size.width, size.height * channels as u32), bits, is_psb)?;
        let has_alpha = has_transparency && channels > mode.channels();
        Ok(Self { header, rows, colour_table, transparent_index, has_alpha })
    }

    /// Photoshop stores translucent colours mixed with white. MediBang does not, which shows in colours that are
    /// too dark for such a mix.
    pub fn decode(&self) -> Result<Image, Error> {
        let is_straight = AtomicBool::new(false);
        let unmixed = self.convert(|channels, alpha| {
            if self.header.mode != ColourMode::Lab
                && alpha > 0.0
                && channels.iter().any(|value| value + alpha < 0.98)
            {
                is_straight.store(true, Ordering::Relaxed);
            }
            self.pixel(channels, alpha, alpha)
        })?;
        if is_straight.into_inner() {
            self.convert(|channels, alpha| self.pixel(channels, alpha, 1.0))
        } else {
            Ok(unmixed)
        }
    }

    fn convert(&self, to_pixel: impl Fn([f32; 4], f32) -> Pixel + Sync) -> Result<Image, Error> {
        let (size, colours) = (self.header.size, self.header.mode.channels());
        let planes = (0..=colours).map(|channel| {
            let mut rows = self.rows;
            rows.first_row = channel * size.height as usize;
            if channel < colours || self.has_alpha { Plane::Stored(rows) } else { Plane::Even(255) }
        });
        let readers = planes.map(|plane| Reader::new(plane, Bounds::of(size), 0, size)).collect();
        let width = size.width as usize;
        bands::paint(size, readers, |readers, top, band| {
            let (mut rows, mut scratch) = (vec![vec![0.0; width]; readers.len()], Vec::new());
            for (y, pixels) in (top..).zip(band.chunks_mut(width)) {
                for (reader, values) in readers.iter().zip(&mut rows) {
                    reader.read(y, &(0..width), values, &mut scratch)?;
                }
                for (x, pixel) in pixels.iter_mut().enumerate() {
                    *pixel = to_pixel(
                        [0, 1, 2, 3].map(|channel| rows[channel.min(colours - 1)][x]),
                        rows[colours][x],
                    );
                }
            }
            Ok(())
        })
    }

    /// `share` is how much of the `stored` channels is the colour itself, and not white.
    fn pixel(&self, stored: [f32; 4], alpha: f32, share: f32) -> Pixel {
        let over =
            |white: f32, channel: usize| white + (stored[channel] - white) / share.max(f32::MIN_POSITIVE);
        let value = |channel| if share < 1.0 { over(1.0, channel) } else { stored[channel] };
        let colour = match self.header.mode {
            ColourMode::Bitmap | ColourMode::Grey => [value(0); 3],
            ColourMode::Rgb => [0, 1, 2].map(value),
            // 1 is no ink.
            ColourMode::Cmyk => [0, 1, 2].map(|ink| value(ink).max(0.0) * value(3).max(0.0)),
            ColourMode::Lab => {
                let no_chroma = if self.header.bits == 8 { unit(128) } else { 0.5 };
                let span = if self.header.bits == 8 { 255.0 } else { 256.0 };
                let [a, b] = [1, 2].map(|axis| (over(no_chroma, axis) - no_chroma) * span);
                lab_to_linear(value(0) * 100.0, a, b).map(linear_to_srgb)
            }
            ColourMode::Indexed => {
                let index = byte(stored[0]);
                let [red, green, blue] =
                    [0, 256, 512].map(|start| self.colour_table[start + usize::from(index)]);
                return [
                    red,
                    green,
                    blue,
                    if self.transparent_index == Some(index.into()) { 0 } else { 255 },
                ];
            }
        };
        let [red, green, blue] = if self.header.bits == 32 { colour.map(linear_to_srgb) } else { colour };
        [red, green, blue, alpha].map(byte)
    }
}

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

fn linear_to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
}

/// CIELAB under D50 to linear sRGB, with Bradford's adaptation.
fn lab_to_linear(lightness: f32, a: f32, b: f32) -> [f32; 3] {
    const WHITE: [f32; 3] = [0.964_22, 1.0, 0.825_21];
    const FROM_XYZ: [[f32; 3]; 3] = [
        [3.133_856, -1.616_867, -0.490_615],
        [-0.978_768, 1.916_142, 0.033_454],
        [0.071_945, -0.228_991, 1.405_243],
    ];
    let root = (lightness + 16.0) / 116.0;
    let xyz = [root + a / 500.0, root, root - b / 200.0]
        .map(|root| if root > 6.0 / 29.0 { root * root * root } else { (root - 4.0 / 29.0) * 108.0 / 841.0 });
    FROM_XYZ.map(|row| (0..3).map(|axis| row[axis] * xyz[axis] * WHITE[axis]).sum())
}
