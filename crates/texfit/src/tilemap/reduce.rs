//! Turns colours into the values of a packed format.

use glam::Vec3;
use texfit_codec::Pixel;
use texfit_pixel::widen;

use super::{
    Key, PackError, Packing, PixelFormat, Rounding, Sheet,
    dither::{Colours, dither},
};
use crate::{
    palette::{Alpha, Tally, Tree, is_better_hidden, quantise, walk_order},
    raster::colour_of,
};

pub struct Reduced {
    pub values: Vec<u32>,
    pub palette: Vec<Pixel>,
    pub key: Option<u32>,
    pub is_keyed: bool,
    pub moved_off_key: usize,
}

pub fn reduce(sheet: &Sheet, packing: &Packing) -> Result<Reduced, PackError> {
    let (values, palette) = if packing.format.is_indexed() {
        indexed(sheet, packing)
    } else {
        (direct(sheet, packing), Vec::new())
    };
    let mut reduced = Reduced { values, palette, key: None, is_keyed: false, moved_off_key: 0 };
    if !packing.format.has_alpha() {
        apply_key(&mut reduced, sheet, packing)?;
    } else if packing.dedupe && !packing.format.is_indexed() {
        // Colour that cannot be seen must not tell tiles apart.
        reduced
            .values
            .iter_mut()
            .filter(|value| packing.format.colour(**value, false)[3] == 0)
            .for_each(|value| *value = 0);
    }
    Ok(reduced)
}

/// The channels of `format`: its own, or for grey and one bit, luma by BT.601 in red.
#[inline]
fn channels(format: PixelFormat, pixel: Pixel) -> Pixel {
    let [red, green, blue, _] = pixel.map(u32::from);
    match format.channel_bits() {
        Some(_) => pixel,
        None => [((red * 19_595 + green * 38_470 + blue * 7_471 + 32_768) >> 16) as u8, 0, 0, 0],
    }
}

fn channel_bits(format: PixelFormat) -> [u32; 4] {
    format.channel_bits().unwrap_or([format.bits(), 0, 0, 0])
}

/// The value of `pixel` with the low bits of each channel cut off.
pub fn truncated(format: PixelFormat, pixel: Pixel, bgr: bool) -> u32 {
    let (channels, bits) = (channels(format, pixel), channel_bits(format));
    format
        .join(std::array::from_fn(|channel| (u32::from(channels[channel]) >> (8 - bits[channel])) as u8), bgr)
}

/// A format that has channels, or grey.
pub struct Levels {
    format: PixelFormat,
    bgr: bool,
    /// For each channel, the level that stands for each 8-bit value.
    tables: [[u8; 256]; 4],
}

impl Levels {
    pub fn new(packing: &Packing) -> Self {
        let table = |bits: u32| {
            std::array::from_fn(|value| {
                let (below, last) = ((value >> (8 - bits)) as u8, ((1_u32 << bits) - 1) as u8);
                let near = [below, below.saturating_sub(1), below.saturating_add(1).min(last)].into_iter();
                let nearest =
                    || near.min_by_key(|&level| widen(level, bits).abs_diff(value as u8)).unwrap_or(below);
                if bits == 0 || packing.rounding == Rounding::Down { below } else { nearest() }
            })
        };
        Self {
            format: packing.format,
            bgr: packing.order.bgr,
            tables: channel_bits(packing.format).map(table),
        }
    }

    #[inline]
    pub fn value(&self, pixel: Pixel) -> u32 {
        let channels = channels(self.format, pixel);
        self.format.join(
            std::array::from_fn(|channel| self.tables[channel][usize::from(channels[channel])]),
            self.bgr,
        )
    }
}

impl Colours for Levels {
    fn nearest(&self, wanted: Vec3, alpha: u8) -> (u32, Pixel) {
        let [red, green, blue] = wanted.round().to_array().map(|value| value as u8);
        let value = self.value([red, green, blue, alpha]);
        (value, self.format.colour(value, self.bgr))
    }

    fn gaps(&self) -> Vec3 {
        let [red, green, blue, _] = channel_bits(self.format).map(|bits| 255.0 / ((1 << bits) - 1) as f32);
        if self.format.channel_bits().is_some() { Vec3::new(red, green, blue) } else { Vec3::splat(red) }
    }

    fn aim(&self, pixel: Pixel) -> Option<Vec3> {
        let [red, green, blue, _] = channels(self.format, pixel).map(f32::from);
        let aim =
            if self.format.channel_bits().is_some() { Vec3::new(red, green, blue) } else { Vec3::splat(red) };
        Some(aim).filter(|_| pixel[3] >= if self.format.has_alpha() { 1 } else { 128 })
    }
}

fn direct(sheet: &Sheet, packing: &Packing) -> Vec<u32> {
    let levels = Levels::new(packing);
    let mut values: Vec<u32> = sheet.tiles.pixels().iter().map(|&pixel| levels.value(pixel)).collect();
    dither(sheet, &levels, packing.rounding, &mut values);
    values
}

/// The visible entries of a palette.
struct Entries<'a> {
    palette: &'a [Pixel],
    first_visible: usize,
    tree: Tree,
}

fn premultiplied(colour: Vec3, alpha: u8) -> [f32; 4] {
    (colour * (f32::from(alpha) / 255.0)).extend(alpha.into()).to_array()
}

impl<'a> Entries<'a> {
    fn new(palette: &'a [Pixel]) -> Self {
        let first_visible = usize::from(palette[0][3] == 0);
        let points: Vec<f32> = palette[first_visible..]
            .iter()
            .flat_map(|&entry| premultiplied(colour_of(entry), entry[3]))
            .collect();
        Self { palette, first_visible, tree: Tree::new(&points, 4) }
    }
}

impl Colours for Entries<'_> {
    fn nearest(&self, wanted: Vec3, alpha: u8) -> (u32, Pixel) {
        let point = premultiplied(wanted, alpha);
        let entry = match self.tree.nearest(&point) {
            Some((_, distance)) if self.first_visible > 0 && is_better_hidden(&point, alpha, distance) => 0,
            nearest => nearest.map_or(0, |(entry, _)| entry + self.first_visible),
        };
        (entry as u32, self.palette[entry])
    }

    /// The mean distance from an entry to the next nearest, spread over the channels.
    fn gaps(&self) -> Vec3 {
        let colours: Vec<Vec3> =
            self.palette[self.first_visible..].iter().map(|&entry| colour_of(entry)).collect();
        let gap = |one: &Vec3| {
            colours.iter().map(|other| one.distance(*other)).filter(|&gap| gap > 0.0).reduce(f32::min)
        };
        Vec3::splat(colours.iter().filter_map(gap).sum::<f32>() / colours.len() as f32 / 3.0_f32.sqrt())
    }

    fn aim(&self, pixel: Pixel) -> Option<Vec3> {
        (pixel[3] > 0).then(|| colour_of(pixel))
    }
}

/// Exact if the colours fit. If any pixel is invisible, that is entry 0.
fn indexed(sheet: &Sheet, packing: &Packing) -> (Vec<u32>, Vec<Pixel>) {
    let pixels: Vec<Pixel> =
        sheet.tiles.pixels().iter().map(|&pixel| if pixel[3] == 0 { [0; 4] } else { pixel }).collect();
    let mut tally = Tally::new(1);
    let mut values = tally.add(&[pixels]);
    let (mut swatches, limit) = (tally.finish(), 1 << packing.format.bits());
    let is_exact = swatches.counts.len() <= limit;
    if !is_exact {
        let invisible = swatches.counts.len() - swatches.visible().count();
        quantise(&mut swatches, limit - invisible, Alpha::InPalette, &[]);
    }
    let (distinct, distinct_of_swatch) = swatches.merged();
    let order = walk_order(&distinct.schemes[0]);
    let mut entry_of_distinct = vec![0; order.len()];
    (0..).zip(&order).for_each(|(entry, &index)| entry_of_distinct[index] = entry);
    values
        .iter_mut()
        .for_each(|value| *value = entry_of_distinct[distinct_of_swatch[*value as usize] as usize]);

    let palette: Vec<Pixel> = order.into_iter().map(|index| distinct.schemes[0][index]).collect();
    if !is_exact {
        dither(sheet, &Entries::new(&palette), packing.rounding, &mut values);
    }
    (values, palette)
}

/// Gives the key to every pixel below half alpha, and takes it from every other.
fn apply_key(reduced: &mut Reduced, sheet: &Sheet, packing: &Packing) -> Result<(), PackError> {
    let (format, pixels) = (packing.format, sheet.tiles.pixels());
    reduced.is_keyed = pixels.iter().any(|pixel| pixel[3] < 128);
    if !packing.has_keys {
        return if sheet.has_transparency() { Err(PackError::NeedsAlpha(format)) } else { Ok(()) };
    }
    let key = match (packing.key, format) {
        // With so few values, none is given up unless it is needed.
        (_, PixelFormat::Grey | PixelFormat::Mono) if !reduced.is_keyed => return Ok(()),
        // The grey next to black is the least missed.
        (None, PixelFormat::Grey) => 1,
        (None, PixelFormat::Mono) => {
            let visible = reduced.values.iter().zip(pixels).filter(|(_, pixel)| pixel[3] >= 128);
            u32::from(visible.map(|(&value, _)| 2 * i64::from(value) - 1).sum::<i64>() < 0)
        }
        (key, _) => {
            let key = key.unwrap_or(Key::MAGENTA);
            key.value(format, packing.order.bgr).ok_or(PackError::Key { key, format })?
        }
    };
    // Green has the finest steps.
    let beside_key = key ^ 1 << channel_bits(format)[2];
    for (value, pixel) in reduced.values.iter_mut().zip(pixels) {
        let is_moved = pixel[3] >= 128 && *value == key;
        reduced.moved_off_key += usize::from(is_moved);
        *value = if pixel[3] < 128 {
            key
        } else if is_moved {
            beside_key
        } else {
            *value
        };
    }
    reduced.key = Some(key);
    Ok(())
}
