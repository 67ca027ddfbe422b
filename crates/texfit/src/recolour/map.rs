//! A sprite as palette entries, its mips, and the two ways to store it.

use std::ops::Range;

use glam::Vec4;
use texfit_codec::{Image, Pixel};
use texfit_runtime::{Format, Size};

use crate::palette::{Addressing, Alpha, Palette};

/// One pixel of an indexed sprite.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(align(4))]
pub struct Texel {
    /// Its palette entry.
    pub entry: u16,
    /// Its alpha, which its entry may hold as well.
    pub alpha: u8,
}

/// An indexed sprite.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IndexMap {
    /// Width and height.
    pub size: Size,
    /// In rows from the top.
    pub texels: Vec<Texel>,
}

impl IndexMap {
    /// Reads a reference image.
    pub fn from_reference(reference: &Image, addressing: Addressing) -> Self {
        let texel = |&[red, green, _, alpha]: &Pixel| Texel { entry: addressing.decode([red, green]), alpha };
        Self { size: reference.size(), texels: reference.pixels().iter().map(texel).collect() }
    }

    /// The reference image: the entry in red and green, and alpha.
    pub fn reference(&self, addressing: Addressing) -> Image {
        let last = self.texels.iter().map(|texel| texel.entry).max().unwrap_or(0);
        let addresses: Vec<[u8; 2]> = (0..=last).map(|entry| addressing.encode(entry)).collect();
        let pixel = |texel: &Texel| {
            let [red, green] = addresses[usize::from(texel.entry)];
            [red, green, 0, texel.alpha]
        };
        Image::new(self.size, self.texels.iter().map(pixel).collect())
    }

    /// The entries alone, as the texels of `r8` or, with the low byte first, of `rg8`.
    pub fn bytes(&self, format: Format) -> Vec<u8> {
        let entries = self.texels.iter().map(|texel| texel.entry);
        if format == Format::R8 {
            entries.map(|entry| entry as u8).collect()
        } else {
            entries.flat_map(u16::to_le_bytes).collect()
        }
    }

    /// The levels below this one. Entries cannot be averaged, so each texel takes one of those that it covers:
    /// the nearest to their mean, over all of `palettes`.
    pub fn mips(&self, palettes: &[Palette], alpha: Alpha) -> Vec<Self> {
        let premultiplied = |colour: Pixel| {
            Vec4::from_array(colour.map(f32::from)).with_w(255.0) * (f32::from(colour[3]) / 255.0)
        };
        let entries = 0..palettes[0].entries().len();
        let looks: Vec<Vec4> = entries
            .flat_map(|entry| palettes.iter().map(move |palette| premultiplied(palette.entries()[entry])))
            .collect();
        let mut chooser = Chooser { looks, mean: vec![Vec4::ZERO; palettes.len()], alpha };
        (1..self.size.full_mip_count()).map(|level| self.shrunk(self.size.mip(level), &mut chooser)).collect()
    }

    fn shrunk(&self, size: Size, chooser: &mut Chooser) -> Self {
        let span = |cell: u32, cells: u32, length: u32| -> Range<usize> {
            (cell * length / cells) as usize..((cell + 1) * length / cells) as usize
        };
        let mut texels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            for x in 0..size.width {
                let columns = span(x, size.width, self.size.width);
                let row = |row: usize| &self.texels[row * self.size.width as usize..][columns.clone()];
                texels.push(chooser.choose(span(y, size.height, self.size.height).flat_map(row).copied()));
            }
        }
        Self { size, texels }
    }
}

struct Chooser {
    /// For each entry and then each scheme, its premultiplied colour.
    looks: Vec<Vec4>,
    mean: Vec<Vec4>,
    alpha: Alpha,
}

impl Chooser {
    fn choose(&mut self, covered: impl Iterator<Item = Texel> + Clone) -> Texel {
        let Self { looks, mean, alpha } = self;
        let schemes = mean.len();
        let look = |texel: Texel| &looks[usize::from(texel.entry) * schemes..][..schemes];
        let weight = |texel: Texel| if *alpha == Alpha::InPixel { texel.alpha } else { 1 };

        let (mut count, mut total_weight, mut total_alpha) = (0, 0, 0);
        mean.fill(Vec4::ZERO);
        for texel in covered.clone() {
            mean.iter_mut().zip(look(texel)).for_each(|(sum, &look)| *sum += look * f32::from(weight(texel)));
            count += 1;
            total_weight += u64::from(weight(texel));
            total_alpha += u64::from(texel.alpha);
        }
        mean.iter_mut().for_each(|sum| *sum /= total_weight.max(1) as f32);

        let distance = |texel: Texel| {
            let squares = look(texel)
                .iter()
                .zip(&*mean)
                .map(|(&look, &mean)| ((look - mean) * (look - mean)).to_array());
            squares.flatten().sum::<f32>()
        };
        let candidates =
            covered.filter(|&texel| weight(texel) > 0).map(|texel| (distance(texel), texel.entry));
        let entry = candidates.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(0, |(_, entry)| entry);
        Texel { entry, alpha: ((total_alpha + count / 2) / count) as u8 }
    }
}
