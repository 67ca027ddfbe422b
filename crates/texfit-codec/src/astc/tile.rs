//! One block's texels with their weights.
//!
//! astcenc weighs all texels of a block alike. To get the effect of a weight for each, the colours that
//! count for little are moved to where the encoder would put them anyway.

use glam::{Mat4, Vec4};

use crate::{Channels, Image, Pixel, Size, weights::FRINGE};

/// The texels of one block. It is reused from block to block.
pub struct Tile {
    block: Size,
    channels: Channels,
    texels: Vec<Pixel>,
    /// How much each texel's colour counts, from 0 to 255.
    weights: Vec<u8>,
    /// Whether each texel lies within the image.
    inside: Vec<bool>,
}

impl Tile {
    pub fn new(block: Size, channels: Channels) -> Self {
        Self { block, channels, texels: Vec::new(), weights: Vec::new(), inside: Vec::new() }
    }

    /// Loads the block that has the number `index`, counting in rows. With no `weights`, all are 255.
    pub fn load(&mut self, image: &Image, weights: Option<&[u8]>, index: usize) {
        let (block_width, block_height) = (self.block.width as usize, self.block.height as usize);
        let columns = image.width().div_ceil(block_width);
        let (left, top) = (index % columns * block_width, index / columns * block_height);
        self.texels.clear();
        image.append_block(left, top, self.block, &mut self.texels);

        let width = block_width.min(image.width() - left);
        self.weights.clear();
        self.weights.resize(self.block.area(), 0);
        self.inside.clear();
        self.inside.resize(self.block.area(), false);
        for y in 0..block_height.min(image.height() - top) {
            let row = y * block_width..y * block_width + width;
            self.inside[row.clone()].fill(true);
            match weights {
                Some(weights) => {
                    self.weights[row].copy_from_slice(&weights[(top + y) * image.width() + left..][..width])
                }
                None => self.weights[row].fill(255),
            }
        }
    }

    /// The block's one colour, if it has only one that can be seen.
    pub fn solid_colour(&self) -> Option<Pixel> {
        let first = self.texels[0];
        let is_solid =
            self.texels.iter().all(|&texel| texel == first) || self.weights.iter().all(|&weight| weight == 0);
        is_solid.then_some(first)
    }

    /// Appends the texels to give the encoder.
    pub fn append_targets(&self, output: &mut Vec<Pixel>) {
        let heaviest = self.weights.iter().fold(0, |heaviest, &weight| weight.max(heaviest));
        if self.weights.iter().all(|&weight| weight == heaviest) {
            return output.extend_from_slice(&self.texels);
        }
        let share = |index: usize| self.colour_weight(index) / f32::from(heaviest).powi(2);
        let line = Line::through(&self.texels, share);
        output.extend(self.texels.iter().enumerate().map(|(index, &texel)| {
            let (wanted, share) = (to_vector(texel), share(index));
            // Past the image's edge a texel repeats one within it, and is no harder to encode as it is.
            if share == 1.0 || !self.inside[index] && self.channels != Channels::Colour {
                return texel;
            }
            let easy = line.nearest(wanted, share);
            to_pixel((easy + (wanted - easy) * share).with_w(wanted.w))
        }));
    }

    #[inline]
    fn colour_weight(&self, index: usize) -> f32 {
        let nearby = f32::from(self.weights[index]).powi(2);
        if self.channels != Channels::Colour {
            return nearby;
        }
        let own = f32::from(self.texels[index][3]).powi(2).min(nearby);
        own + (nearby - own) * FRINGE
    }

    /// The weighted squared error of `decoded`.
    pub fn error(&self, decoded: &[Pixel]) -> f32 {
        let mut sum = Vec4::ZERO;
        for (index, (&texel, &decoded)) in self.texels.iter().zip(decoded).enumerate() {
            if !self.inside[index] || texel == decoded {
                continue;
            }
            let (wanted, got) = (to_vector(texel), to_vector(decoded));
            let difference = wanted - got;
            sum += match self.channels {
                Channels::Colour => {
                    let shown = |colour: Vec4| colour * Vec4::splat(colour.w / 255.0).with_w(1.0);
                    let direct = shown(wanted) - shown(got);
                    let fringe = (self.colour_weight(index) - wanted.w * wanted.w) / (255.0 * 255.0);
                    direct * direct + (difference * difference * fringe * FRINGE).with_w(0.0)
                }
                Channels::Independent => difference * difference,
                Channels::GreyAndAlpha => difference * difference * Vec4::new(1.0, 0.0, 0.0, 1.0),
            };
        }
        total_of(sum)
    }
}

/// The line through colour space along which a block's texels lie, as ASTC's endpoints would span it.
struct Line {
    centre: Vec4,
    direction: Vec4,
}

impl Line {
    fn through(texels: &[Pixel], share: impl Fn(usize) -> f32) -> Self {
        let (mut total, mut sum, mut products) = (0.0, Vec4::ZERO, Mat4::ZERO);
        for (index, &texel) in texels.iter().enumerate() {
            let (share, texel) = (share(index), to_vector(texel));
            total += share;
            sum += texel * share;
            products += outer(texel * share, texel);
        }
        let centre = sum / total;
        let covariance = products - outer(sum, centre);
        // Power iteration, from a direction that is unlikely to be square to the answer.
        let mut direction = Vec4::new(0.3, 0.4, 0.2, 1.0);
        for _ in 0..4 {
            direction = covariance * direction;
            direction /= total_of(direction * direction).sqrt().max(f32::MIN_POSITIVE);
        }
        Self { centre, direction }
    }

    /// The point on the line nearest to `texel`, whose colour counts only by `share`.
    fn nearest(&self, texel: Vec4, share: f32) -> Vec4 {
        let weighted = self.direction * Vec4::splat(share).with_w(1.0);
        // The constant keeps the point near the centre where alpha says little about its place.
        let along = total_of(weighted * (texel - self.centre)) / (total_of(weighted * self.direction) + 0.02);
        self.centre + self.direction * along
    }
}

/// Adds in one order on every CPU, which glam's own sums do not.
#[inline]
fn total_of(vector: Vec4) -> f32 {
    (vector.x + vector.y) + (vector.z + vector.w)
}

fn outer(left: Vec4, right: Vec4) -> Mat4 {
    Mat4::from_cols(left * right.x, left * right.y, left * right.z, left * right.w)
}

#[inline]
fn to_vector(pixel: Pixel) -> Vec4 {
    Vec4::from_array(pixel.map(f32::from))
}

#[inline]
fn to_pixel(vector: Vec4) -> Pixel {
    (vector + 0.5).to_array().map(|channel| channel as u8)
}
