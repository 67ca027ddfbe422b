//! All of a material's maps as one picture, by which patches are compared.

use texfit_codec::Image;

/// Each channel of the material about its mean. Past eight, they are added together.
pub type Features = [i8; 8];

/// A position in the sample, or the distance from a pixel of a tile to its source there.
pub type Offset = [i32; 2];

/// What the channels of each map spread over together, as a standard deviation.
const SPREAD: f32 = 40.0;

pub struct Guide {
    pub width: usize,
    pub height: usize,
    pub features: Vec<Features>,
}

impl Guide {
    /// The first layer is the sample. The others count as much as it does, together.
    pub fn new(layers: &[Image]) -> Self {
        let (width, height) = (layers[0].width(), layers[0].height());
        let (mut features, mut slots) = (vec![[0_i8; 8]; width * height], (0..8).cycle());
        for (number, layer) in layers.iter().enumerate() {
            let moments = [0, 1, 2, 3].map(|channel| moments(layer, channel));
            let is_repeat = |channel: usize| channel < 3 && channel > 0 && moments[channel] == moments[0];
            let channels: Vec<usize> =
                (0..4).filter(|&channel| moments[channel].1 > 0.0 && !is_repeat(channel)).collect();
            let variance: f32 = channels.iter().map(|&channel| moments[channel].1).sum();
            let share = if number == 0 { 1.0 } else { 1.0 / (layers.len() - 1) as f32 };
            // A nearly flat map holds only noise, which must not be amplified.
            let gain = SPREAD * (share / variance.max(16.0)).sqrt();
            for (channel, slot) in channels.into_iter().zip(&mut slots) {
                let table: [i8; 256] =
                    std::array::from_fn(|value| ((value as f32 - moments[channel].0) * gain).round() as i8);
                for (features, pixel) in features.iter_mut().zip(layer.pixels()) {
                    features[slot] = features[slot].saturating_add(table[usize::from(pixel[channel])]);
                }
            }
        }
        Self { width, height, features }
    }

    /// Half the size.
    pub fn halved(&self) -> Self {
        let (width, height) = (self.width / 2, self.height / 2);
        let mean = |index: usize| {
            let first = index / width * 2 * self.width + index % width * 2;
            let four = [first, first + 1, first + self.width, first + self.width + 1]
                .map(|index| self.features[index]);
            std::array::from_fn(|slot| {
                ((four.iter().map(|features| i16::from(features[slot])).sum::<i16>() + 2) >> 2) as i8
            })
        };
        Self { width, height, features: (0..width * height).map(mean).collect() }
    }

    /// The features at a position, or at the nearest one inside.
    #[inline]
    pub fn at(&self, [x, y]: Offset) -> Features {
        self.features[y.clamp(0, self.height as i32 - 1) as usize * self.width
            + x.clamp(0, self.width as i32 - 1) as usize]
    }
}

/// The mean and the variance of one channel.
fn moments(image: &Image, channel: usize) -> (f32, f32) {
    let values = image.pixels().iter().map(|pixel| u64::from(pixel[channel]));
    let (sum, squares) = values.fold((0, 0), |(sum, squares), value| (sum + value, squares + value * value));
    let mean = sum as f64 / image.size().area() as f64;
    (mean as f32, (squares as f64 / image.size().area() as f64 - mean * mean) as f32)
}

#[inline]
pub fn distance(one: Features, other: Features) -> f32 {
    (one.iter().zip(other).map(|(&one, other)| (i32::from(one) - i32::from(other)).pow(2)).sum::<i32>()
        as f32)
        .sqrt()
}

#[inline]
pub fn plus(one: Offset, other: Offset) -> Offset {
    [one[0] + other[0], one[1] + other[1]]
}
