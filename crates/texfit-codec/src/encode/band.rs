//! Some rows of blocks: sorting them into lists, and loading them into lanes.

use std::{borrow::Cow, ops::Range};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Colour, Float, FloatExt, Int, MOST_LANES, Mask, array, lanes_in, splat};
use crate::{
    Channels, Effort, Image, Options, Pixel,
    weights::{FRINGE, largest_alpha_nearby},
};

/// Where a block is in its band.
#[derive(Clone, Copy)]
pub struct Place {
    /// Its number, counting in rows.
    pub block: u32,
    /// The index of its top left texel.
    texel: u32,
}

/// What a format keeps of alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    Ignored,
    /// Texels below a half are holes.
    OneBit,
    Smooth,
}

/// A band's blocks, by what they need.
pub struct Lists {
    pub alpha: Alpha,
    /// One colour, or none that can be seen.
    pub solid: Vec<(Place, Pixel)>,
    pub opaque: Vec<Place>,
    pub with_alpha: Vec<Place>,
}

/// Whole blocks, made by repeating the last column and row where that is needed.
pub struct Band<'a> {
    pub effort: Effort,
    /// Whether alpha is coverage, which weights the colour and must stay exact at 0 and 255.
    pub has_coverage: bool,
    image: &'a Image,
    rows: Range<usize>,
    texels: Cow<'a, [Pixel]>,
    /// The largest alpha around each texel. It is empty where all colours count the same.
    nearby_alpha: Vec<u8>,
    stride: usize,
}

impl<'a> Band<'a> {
    pub fn new(image: &'a Image, rows: Range<usize>, options: Options) -> Self {
        let texels = whole_blocks(
            image.pixels()[rows.start * image.width()..rows.end * image.width()].into(),
            image.width(),
        );
        let (effort, has_coverage) = (options.effort, options.channels == Channels::Colour);
        Self {
            effort,
            has_coverage,
            image,
            rows,
            texels,
            nearby_alpha: Vec::new(),
            stride: image.width().next_multiple_of(4),
        }
    }

    pub fn places(&self) -> Vec<Place> {
        let columns = self.stride as u32 / 4;
        let mut places = Vec::with_capacity(self.texels.len() / 16);
        for row in 0..self.rows.len().div_ceil(4) as u32 {
            let place =
                |column| Place { block: row * columns + column, texel: row * columns * 16 + column * 4 };
            places.extend((0..columns).map(place));
        }
        places
    }

    #[simd]
    pub fn sort<S: Simd>(&mut self, simd: S, alpha: Alpha) -> Lists {
        let opaque_bits = match alpha {
            Alpha::Ignored => 0,
            Alpha::OneBit => 0x80 << 24,
            Alpha::Smooth => 0xFF << 24,
        };
        let places = self.places();
        let mut lists = Lists {
            alpha,
            solid: Vec::new(),
            opaque: Vec::with_capacity(places.len()),
            with_alpha: Vec::new(),
        };
        for places in places.chunks(Float::<S>::LEN) {
            let texels = self.load(simd, places).texels;
            let (mut in_all, mut in_any) = (texels[0], texels[0]);
            for texel in texels {
                (in_all, in_any) = (in_all & texel, in_any | texel);
            }
            let used = (1 << places.len()) - 1;
            let mut solid = in_all.simd_eq(in_any).to_bitmask() & used;
            let opaque = (in_all & opaque_bits).simd_eq(opaque_bits).to_bitmask() & used;
            for lane in lanes_in((in_any & opaque_bits).simd_eq(0).to_bitmask() & used & !solid & !opaque) {
                let has_no_colour =
                    alpha == Alpha::OneBit || self.has_coverage && self.is_far_from_view(places[lane]);
                solid |= u64::from(has_no_colour) << lane;
            }
            lists.solid.extend(lanes_in(solid).map(|lane| (places[lane], texels[0][lane].to_le_bytes())));
            lists.with_alpha.extend(lanes_in(used & !opaque & !solid).map(|lane| places[lane]));
            match opaque & !solid {
                all if all == used => lists.opaque.extend_from_slice(places),
                some => lists.opaque.extend(lanes_in(some).map(|lane| places[lane])),
            }
        }
        if !lists.with_alpha.is_empty() && self.has_coverage && alpha == Alpha::Smooth {
            self.find_nearby_alpha();
        }
        lists
    }

    #[inline(always)]
    fn is_far_from_view(&mut self, place: Place) -> bool {
        self.find_nearby_alpha();
        self.rows_of(&self.nearby_alpha, place).iter().all(|row| **row == [0; 4])
    }

    #[inline(always)]
    fn find_nearby_alpha(&mut self) {
        if self.nearby_alpha.is_empty() {
            let nearby = largest_alpha_nearby(self.image, self.rows.clone());
            self.nearby_alpha = whole_blocks(nearby.into(), self.image.width()).into_owned();
        }
    }

    #[inline(always)]
    fn rows_of<'b, T>(&self, plane: &'b [T], place: Place) -> [&'b [T; 4]; 4] {
        let block = &plane[place.texel as usize..][..3 * self.stride + 4];
        array![for y in 4 => block[y * self.stride..].first_chunk().expect("the slice ends with the last row")]
    }

    /// Up to a vector's worth of blocks. Spare lanes hold black.
    #[inline(always)]
    pub fn load<'b, S: Simd>(&self, simd: S, places: &'b [Place]) -> Batch<'b, S> {
        let lanes = Float::<S>::LEN;
        let first = places[0].texel as usize;
        let is_one_run = places.len() == lanes && places[lanes - 1].texel as usize == first + 4 * (lanes - 1);
        let rows: [[Int<S>; 4]; 4] = if is_one_run {
            array![for y in 4 => transpose(simd, &self.texels[first + y * self.stride..])]
        } else {
            let mut gathered = [[[[0; 4]; 4]; MOST_LANES]; 4];
            for (lane, &place) in places.iter().enumerate().take(MOST_LANES) {
                for (y, row) in self.rows_of(&self.texels, place).into_iter().enumerate() {
                    gathered[y][lane] = *row;
                }
            }
            array![for y in 4 => transpose(simd, gathered[y].as_flattened())]
        };
        Batch { places, texels: array![for texel in 16 => rows[texel / 4][texel % 4]] }
    }

    /// How much each texel's colour counts, from just above 0 to 1.
    #[inline(always)]
    pub fn colour_weights<S: Simd>(&self, simd: S, batch: &Batch<S>) -> [Float<S>; 16] {
        if self.nearby_alpha.is_empty() {
            return [splat(simd, 1.0); 16];
        }
        let mut gathered = [[0; MOST_LANES]; 4];
        for (lane, &place) in batch.places.iter().enumerate().take(MOST_LANES) {
            for (y, row) in self.rows_of(&self.nearby_alpha, place).into_iter().enumerate() {
                gathered[y][lane] = i32::from_le_bytes(*row);
            }
        }
        array![for texel in 16 => {
            let row = Int::<S>::from_slice(simd, &gathered[texel / 4][..Float::<S>::LEN]);
            let (nearby, own) = (byte::<S>(row, texel % 4), byte::<S>(batch.texels[texel], 3));
            (own.squared() * (1.0 - FRINGE) + nearby.squared() * FRINGE + 1.0) * (1.0 / 65_026.0)
        }]
    }
}

fn whole_blocks<T: Copy>(plane: Cow<'_, [T]>, width: usize) -> Cow<'_, [T]> {
    let height = plane.len() / width;
    if width.is_multiple_of(4) && height.is_multiple_of(4) {
        return plane;
    }
    let mut padded = Vec::with_capacity(width.next_multiple_of(4) * height.next_multiple_of(4));
    for y in 0..height.next_multiple_of(4) {
        let row = &plane[y.min(height - 1) * width..][..width];
        padded.extend_from_slice(row);
        padded.resize(padded.len().next_multiple_of(4), row[width - 1]);
    }
    padded.into()
}

/// From a row of four texels for each block, to a vector for each of the four.
#[inline(always)]
fn transpose<S: Simd>(simd: S, row: &[Pixel]) -> [Int<S>; 4] {
    let lanes = Float::<S>::LEN;
    let bytes = row[..4 * lanes].as_flattened();
    let quarters: [Int<S>; 4] = array![for quarter in 4 => {
        S::u8s::from_slice(simd, &bytes[quarter * 4 * lanes..][..4 * lanes]).bitcast()
    }];
    let (left_even, left_odd) = quarters[0].deinterleave(quarters[1]);
    let (right_even, right_odd) = quarters[2].deinterleave(quarters[3]);
    let ((first, third), (second, fourth)) =
        (left_even.deinterleave(right_even), left_odd.deinterleave(right_odd));
    [first, second, third, fourth]
}

#[inline(always)]
fn byte<S: Simd>(word: Int<S>, number: usize) -> Float<S> {
    ((word >> (8 * number as u32)) & 0xFF).to_float()
}

/// One block in each lane.
pub struct Batch<'a, S: Simd> {
    pub places: &'a [Place],
    texels: [Int<S>; 16],
}

impl<S: Simd> Batch<'_, S> {
    /// The `N` channels from `first` on.
    #[inline(always)]
    pub fn channels<const N: usize>(&self, first: usize) -> [Colour<S, N>; 16] {
        array![for texel in 16 => Colour(array![for channel in N => byte::<S>(self.texels[texel], first + channel)])]
    }

    /// One channel of a texel of the upper two rows in the low 16 bits, and of the texel two rows below in the high.
    #[inline(always)]
    pub fn pair(&self, texel: usize, channel: usize) -> S::u16s {
        let (upper, lower) =
            (self.texels[texel] >> (8 * channel as u32), self.texels[texel + 8] >> (8 * channel as u32));
        ((upper & 0xFFFF | lower << 16) & 0x00FF_00FF).bitcast()
    }

    /// Whether a texel's alpha is below a half, which is the sign bit of its word.
    #[inline(always)]
    pub fn is_hole(&self, texel: usize) -> Mask<S> {
        self.texels[texel].simd_ge(0)
    }
}
