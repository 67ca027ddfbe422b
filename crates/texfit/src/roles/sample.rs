//! Estimates an encoder's error on a whole image from a few of its blocks.
//!
//! Error gathers where neighbouring pixels differ. So blocks are drawn in proportion to that activity, and
//! each stands for the share of the image's activity that it holds. Every candidate is sampled at the same
//! places, which makes the differences between them more certain than any one estimate.

use std::ops::Range;

use texfit_codec::{Image, Pixel};
use texfit_runtime::Size;

use crate::raster::Content;

/// Places in a source, chosen by activity.
pub struct Sampler {
    source: Size,
    activity: Vec<u16>,
    total_activity: u64,
    /// The squared steps along each row, and along each column.
    line_energies: [Vec<u64>; 2],
}

/// Rows or columns of a source.
pub struct Lines {
    /// The lines, each as a row.
    pub image: Image,
    /// How many times their energy the whole source has in that direction.
    pub stand_for: f64,
}

/// Blocks cut from one level.
pub struct Sample {
    /// The blocks, one below another.
    pub strip: Image,
    /// For each block, how many like it the level is taken to hold.
    pub stands_for: Vec<f64>,
}

impl Sampler {
    pub fn new(source: &Image, content: Content) -> Self {
        let mut activity = Vec::with_capacity(source.size().area());
        let (mut row_energies, mut column_energies) = (Vec::new(), vec![0; source.width()]);
        let mut above = shown_row(source.row(0), content);
        for row in source.rows() {
            let row = shown_row(row, content);
            let across: Vec<u16> = std::iter::once(0).chain(steps(&row[1..], &row)).collect();
            let down: Vec<u16> = steps(&row, &above).collect();
            activity.extend(across.iter().zip(&down).map(|(across, down)| across + down));
            row_energies.push(across.iter().map(|&step| energy(step)).sum());
            column_energies.iter_mut().zip(down).for_each(|(sum, step)| *sum += energy(step));
            above = row;
        }
        let total_activity = activity.iter().map(|&activity| u64::from(activity)).sum();
        Self {
            source: source.size(),
            activity,
            total_activity,
            line_energies: [row_energies, column_energies],
        }
    }

    /// The sum of the steps between neighbouring pixels, in 8-bit levels.
    pub fn total_activity(&self) -> u64 {
        self.total_activity
    }

    /// Up to `count` rows of `source` for `axis` 0, or columns for 1. `None` if it is flat in that direction.
    pub fn lines(&self, source: &Image, axis: usize, count: usize) -> Option<Lines> {
        let energies = &self.line_energies[axis];
        // The root of the energy spreads the lines more widely than the energy itself would.
        let shares: Vec<u32> = energies.iter().map(|energy| energy.isqrt() as u32).collect();
        let mut picked: Vec<usize> = evenly_by_weight(&shares, count).collect();
        picked.dedup();
        let picked_energy = picked.iter().map(|&line| energies[line]).sum::<u64>();
        let length = [self.source.width, self.source.height][axis];
        let pixel_at = |along: u32, line: u32| match axis {
            0 => source.row(picked[line as usize])[along as usize],
            _ => source.row(along as usize)[picked[line as usize]],
        };
        (picked_energy > 0).then(|| Lines {
            image: Image::from_fn(Size::new(length, picked.len() as u32), pixel_at),
            stand_for: energies.iter().sum::<u64>() as f64 / picked_energy as f64,
        })
    }

    /// Up to `count` blocks of `texels`, which is the source at any size. `None` if the source is one colour.
    pub fn sample(&self, texels: &Image, block: Size, count: usize) -> Option<Sample> {
        let (width, height) = (self.source.width as usize, self.source.height as usize);
        let columns = Axis { pixels: width, texels: texels.width(), block: block.width as usize };
        let rows = Axis { pixels: height, texels: texels.height(), block: block.height as usize };
        let mut places: Vec<(usize, usize)> = evenly_by_weight(&self.activity, count)
            .map(|index| (rows.block_at(index / width), columns.block_at(index % width)))
            .collect();
        places.sort_unstable();

        let (mut strip, mut stands_for) = (Vec::new(), Vec::new());
        for repeats in places.chunk_by(PartialEq::eq) {
            let (row, column) = repeats[0];
            texels.append_block(column * columns.block, row * rows.block, block, &mut strip);
            let under_block = rows
                .pixels_under(row)
                .flat_map(|y| &self.activity[y * width..][columns.pixels_under(column)]);
            let activity: u64 = under_block.map(|&activity| u64::from(activity)).sum();
            let share_inside = rows.share_inside(row) * columns.share_inside(column);
            stands_for.push(
                share_inside * (repeats.len() as u64 * self.total_activity) as f64
                    / (count as u64 * activity) as f64,
            );
        }
        let size = Size::new(block.width, block.height * stands_for.len() as u32);
        (!strip.is_empty()).then(|| Sample { strip: Image::new(size, strip), stands_for })
    }
}

/// `count` indices, evenly spaced in the running sum of `weights`. None if those are all 0.
fn evenly_by_weight<T: Copy + Into<u64>>(weights: &[T], count: usize) -> impl Iterator<Item = usize> {
    let sum = |run: &[T]| run.iter().map(|&weight| weight.into()).sum::<u64>();
    let total = sum(weights);
    let count = if total == 0 { 0 } else { count as u64 };
    let (mut index, mut before) = (0, 0);
    (0..count).map(move |place| {
        let goal = (2 * place + 1) * total / (2 * count);
        // Long strides are summed in vectors.
        for stride in [64, 1] {
            while let Some(after) =
                weights.get(index..index + stride).map(|run| before + sum(run)).filter(|&after| after <= goal)
            {
                (index, before) = (index + stride, after);
            }
        }
        index
    })
}

/// How far each pixel is from its neighbour, summed over the channels.
fn steps(pixels: &[Pixel], neighbours: &[Pixel]) -> impl Iterator<Item = u16> {
    let step = |(one, other): (&Pixel, &Pixel)| {
        (0..4).map(|channel| u16::from(one[channel].abs_diff(other[channel]))).sum()
    };
    pixels.iter().zip(neighbours).map(step)
}

fn energy(step: u16) -> u64 {
    u64::from(u32::from(step).pow(2))
}

/// A row as the error measure sees it.
fn shown_row(row: &[Pixel], content: Content) -> Vec<Pixel> {
    let premultiplied = |&[red, green, blue, alpha]: &Pixel| {
        let scaled = |value: u8| ((u16::from(value) * (u16::from(alpha) + 1)) >> 8) as u8;
        [scaled(red), scaled(green), scaled(blue), alpha]
    };
    if content == Content::Colour { row.iter().map(premultiplied).collect() } else { row.to_vec() }
}

/// How blocks of texels lie over pixels, along one axis.
struct Axis {
    pixels: usize,
    texels: usize,
    block: usize,
}

impl Axis {
    fn block_at(&self, pixel: usize) -> usize {
        pixel * self.texels / self.pixels / self.block
    }

    fn pixels_under(&self, block: usize) -> Range<usize> {
        let start = |block: usize| (block * self.block * self.pixels).div_ceil(self.texels).min(self.pixels);
        start(block)..start(block + 1)
    }

    fn share_inside(&self, block: usize) -> f64 {
        (self.texels - block * self.block).min(self.block) as f64 / self.block as f64
    }
}
