//! Photoshop's blend modes. Where they overlap, they follow the W3C's "Compositing and Blending Level 1".

use fearless_simd::{f32x16, prelude::*};

/// How a layer mixes with what lies below it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum BlendMode {
    /// A group's layers blend with what lies below the group. On any other layer it is `Normal`.
    PassThrough,
    Normal,
    Dissolve,
    Darken,
    Multiply,
    ColourBurn,
    LinearBurn,
    DarkerColour,
    Lighten,
    Screen,
    ColourDodge,
    LinearDodge,
    LighterColour,
    Overlay,
    SoftLight,
    HardLight,
    VividLight,
    LinearLight,
    PinLight,
    HardMix,
    Difference,
    Exclusion,
    Subtract,
    Divide,
    Hue,
    Saturation,
    Colour,
    Luminosity,
}

/// One channel of sixteen pixels, from 0 to 1.
pub type Values<S> = f32x16<S>;
pub type Colour<S> = [Values<S>; 3];

/// Builds a colour channel by channel, with no closure that might be compiled without the vector instructions.
macro_rules! channels {
    ($channel:ident => $value:expr) => {
        [
            {
                let $channel = 0;
                $value
            },
            {
                let $channel = 1;
                $value
            },
            {
                let $channel = 2;
                $value
            },
        ]
    };
}
pub(super) use channels;

/// Stands in for a divisor of 0. It saturates a step of one level, but not the rounding errors of floats.
const LEAST_DIVISOR: f32 = 1e-4;
const HALF_LEVEL: f32 = 0.5 / 255.0;

impl BlendMode {
    /// The colour of `above` on an opaque `below`, at a `fill` from 0 to 1.
    #[inline(always)]
    pub(super) fn blend<S: Simd>(self, below: Colour<S>, above: Colour<S>, fill: f32) -> Colour<S> {
        let (mut above, mut strength) = (above, fill);
        if fill < 1.0 {
            if self == Self::HardMix {
                return channels!(channel => clamp((below[channel] + (above[channel] - 1.0) * fill) / (1.0 - fill)));
            } else if let Some(neutral) = self.neutral_for_fill() {
                (above, strength) = (channels!(channel => (above[channel] - neutral) * fill + neutral), 1.0);
            }
        }
        let full = self.at_full_fill(below, above);
        channels!(channel => below[channel] * (1.0 - strength) + full[channel] * strength)
    }

    /// In these modes, fill moves the layer towards the level that changes nothing.
    fn neutral_for_fill(self) -> Option<f32> {
        match self {
            Self::ColourBurn | Self::LinearBurn => Some(1.0),
            Self::ColourDodge | Self::LinearDodge | Self::Difference => Some(0.0),
            Self::VividLight | Self::LinearLight => Some(0.5),
            _ => None,
        }
    }

    #[inline(always)]
    fn at_full_fill<S: Simd>(self, below: Colour<S>, above: Colour<S>) -> Colour<S> {
        match self {
            Self::DarkerColour | Self::LighterColour => {
                let gain = luminosity(above) - luminosity(below);
                let wins = if self == Self::LighterColour { gain.simd_gt(0.0) } else { gain.simd_lt(0.0) };
                channels!(channel => wins.select(above[channel], below[channel]))
            }
            Self::Hue | Self::Saturation | Self::Colour | Self::Luminosity => {
                let (mut colour, other) =
                    if matches!(self, Self::Hue | Self::Colour) { (above, below) } else { (below, above) };
                if matches!(self, Self::Hue | Self::Saturation) {
                    colour = with_saturation(colour, saturation(other));
                }
                with_luminosity(colour, luminosity(if self == Self::Luminosity { above } else { below }))
            }
            _ => {
                let mut blended = above;
                for (blended, below) in blended.iter_mut().zip(below) {
                    *blended = self.one_channel(below, *blended);
                }
                blended
            }
        }
    }

    #[inline(always)]
    fn one_channel<S: Simd>(self, below: Values<S>, above: Values<S>) -> Values<S> {
        // The lights darken with the lower half of the layer's range, and lighten with the upper half.
        let (is_dark, dark, light) = (above.simd_le(0.5), above * 2.0, above * 2.0 - 1.0);
        match self {
            Self::Darken => below.min(above),
            Self::Multiply => below * above,
            Self::ColourBurn => burn(below, above),
            Self::LinearBurn => clamp(below + above - 1.0),
            Self::Lighten => below.max(above),
            Self::Screen => screen(below, above),
            Self::ColourDodge => divide(below, 1.0 - above),
            Self::LinearDodge => clamp(below + above),
            Self::Overlay => below.simd_le(0.5).select(below * dark, screen(above, below * 2.0 - 1.0)),
            Self::SoftLight => {
                let cubic = ((below * 16.0 - 12.0) * below + 4.0) * below;
                let lightest = below.simd_le(0.25).select(cubic, below.sqrt());
                below + light * is_dark.select(below * (1.0 - below), lightest - below)
            }
            Self::HardLight => is_dark.select(below * dark, screen(below, light)),
            Self::VividLight => {
                let is_extreme = light.abs().simd_ge(1.0);
                is_extreme.select(above, is_dark.select(burn(below, dark), divide(below, 1.0 - light)))
            }
            Self::LinearLight => clamp(below + light),
            Self::PinLight => is_dark.select(below.min(dark), below.max(light)),
            Self::HardMix => {
                // On a tie, what lies below decides.
                let excess = below + above - 1.0 + (below - 0.5) * HALF_LEVEL;
                excess.simd_gt(0.0).select(Values::splat(below.simd, 1.0), Values::splat(below.simd, 0.0))
            }
            Self::Difference => (below - above).abs(),
            Self::Exclusion => below + above - below * dark,
            Self::Subtract => clamp(below - above),
            Self::Divide => divide(below, above),
            _ => above,
        }
    }
}

#[inline(always)]
pub fn clamp<S: Simd>(values: Values<S>) -> Values<S> {
    values.max(0.0).min(1.0)
}

#[inline(always)]
fn screen<S: Simd>(below: Values<S>, above: Values<S>) -> Values<S> {
    below + above - below * above
}

#[inline(always)]
fn divide<S: Simd>(dividend: Values<S>, divisor: Values<S>) -> Values<S> {
    clamp(dividend / divisor.max(LEAST_DIVISOR))
}

#[inline(always)]
fn burn<S: Simd>(below: Values<S>, above: Values<S>) -> Values<S> {
    1.0 - divide(1.0 - below, above)
}

#[inline(always)]
fn luminosity<S: Simd>([red, green, blue]: Colour<S>) -> Values<S> {
    red * 0.3 + green * 0.59 + blue * 0.11
}

#[inline(always)]
fn extremes<S: Simd>([red, green, blue]: Colour<S>) -> (Values<S>, Values<S>) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

#[inline(always)]
fn saturation<S: Simd>(colour: Colour<S>) -> Values<S> {
    let (least, most) = extremes(colour);
    most - least
}

#[inline(always)]
fn with_saturation<S: Simd>(colour: Colour<S>, wanted: Values<S>) -> Colour<S> {
    let (least, most) = extremes(colour);
    channels!(channel => divide(colour[channel] - least, most - least) * wanted)
}

/// Shifts a colour, and then draws it towards its grey until it is in range.
#[inline(always)]
fn with_luminosity<S: Simd>(colour: Colour<S>, wanted: Values<S>) -> Colour<S> {
    let grey = luminosity(colour);
    let chroma = channels!(channel => colour[channel] - grey);
    let (least, most) = extremes(chroma);
    let scale = divide(wanted, -least).min(divide(1.0 - wanted, most));
    channels!(channel => wanted + chroma[channel] * scale)
}
