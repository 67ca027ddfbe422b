//! Stored 8-bit values to the linear values that a GPU filters, and back.

use std::sync::LazyLock;

use glam::Vec4;
use texfit_codec::Pixel;

use super::ColourSpace;

/// The steps of the table from linear values. Near black, each is a twentieth of an sRGB level.
const STEPS: usize = u16::MAX as usize;

/// The conversions for one colour space. Alpha is linear in both.
pub struct Light {
    to_linear: [f32; 256],
    to_stored: Box<[u8; STEPS + 1]>,
}

impl Light {
    pub fn of(colour_space: ColourSpace) -> &'static Self {
        static SRGB: LazyLock<Light> = LazyLock::new(|| Light::new(srgb_to_linear));
        static LINEAR: LazyLock<Light> = LazyLock::new(|| Light::new(|value| value));
        match colour_space {
            ColourSpace::Srgb => &SRGB,
            ColourSpace::Linear => &LINEAR,
        }
    }

    fn new(curve: fn(f64) -> f64) -> Self {
        let mut to_stored = Box::new([255; STEPS + 1]);
        let mut start = 0;
        for level in 0..255 {
            let end = (curve((f64::from(level) + 0.5) / 255.0) * STEPS as f64).ceil() as usize;
            to_stored[start..end].fill(level);
            start = end;
        }
        Self { to_linear: std::array::from_fn(|level| curve(level as f64 / 255.0) as f32), to_stored }
    }

    #[inline]
    pub fn linear(&self, [red, green, blue, alpha]: Pixel) -> Vec4 {
        let colour = |value: u8| self.to_linear[usize::from(value)];
        Vec4::new(colour(red), colour(green), colour(blue), f32::from(alpha) * (1.0 / 255.0))
    }

    /// `linear` must lie between 0 and 1.
    #[inline]
    pub fn stored(&self, linear: Vec4) -> Pixel {
        // Adding 2^23 rounds to a whole number and leaves it in the low bits, which is quicker than a cast.
        let rounded = linear * Vec4::splat(STEPS as f32).with_w(255.0) + 8_388_608.0;
        let [red, green, blue, alpha] = rounded.to_array().map(|value| value.to_bits() as u16);
        let colour = |step: u16| self.to_stored[usize::from(step)];
        [colour(red), colour(green), colour(blue), alpha as u8]
    }
}

fn srgb_to_linear(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { libm::pow((value + 0.055) / 1.055, 2.4) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_survives_the_round_trip() {
        for light in [Light::of(ColourSpace::Srgb), Light::of(ColourSpace::Linear)] {
            for level in 0..=255 {
                assert_eq!(light.stored(light.linear([level; 4])), [level; 4]);
            }
        }
    }
}
