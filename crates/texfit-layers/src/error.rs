//! Why a file cannot be read or drawn.

use crate::{MAX_DEPTH, MAX_EXCESS_PIXELS, MAX_LAYERS, Size};

/// Why a file cannot be read or drawn.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It has neither signature.
    #[error("it is not a Photoshop or an Aseprite file")]
    UnknownType,
    /// It is cut short or inconsistent.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// A side is 0 or past the limit.
    #[error("it is {0} pixels, and each side must be from 1 to {limit}", limit = Size::MAX_SIDE)]
    BadSize(Size),
    /// It has more than [`MAX_LAYERS`].
    #[error("it has more than {MAX_LAYERS} layers; merge some")]
    TooManyLayers,
    /// It is deeper than [`MAX_DEPTH`].
    #[error("its groups are more than {MAX_DEPTH} deep; ungroup some")]
    TooDeep,
    /// A frame or the tile sets would take more memory than the largest image.
    #[error("its cels or tiles hold more than {limit}x{limit} pixels; crop or merge them", limit = Size::MAX_SIDE)]
    TooManyPixels,
    /// Its layers exceed the canvas by more than [`MAX_EXCESS_PIXELS`].
    #[error("its {0} exceed the canvas by more than {MAX_EXCESS_PIXELS} pixels in total; crop them")]
    FarLargerThanCanvas(&'static str),
    /// Its colours are inks, whose look the file does not give.
    #[error("it is in {0} mode; convert it to RGB")]
    ColourMode(&'static str),
    /// Its layers are needed, and they are not RGB or grey at 8 or 16 bits.
    #[error(
        "its layers are in {0}, which texfit does not blend; convert it to RGB at 8 or 16 bits, or flatten it"
    )]
    LayerMode(String),
    /// A visible layer uses something that is not drawn.
    #[error("the layer {layer:?} has {feature}, which texfit does not draw; rasterise it or merge it down")]
    Undrawn {
        /// Its name.
        layer: String,
        /// What it uses.
        feature: Feature,
    },
    /// Its layers cannot be drawn, and it has no flattened picture to use in their place.
    #[error("{0}, or save the file with Maximize Compatibility")]
    NoStoredPicture(Box<Error>),
    /// No layer has the name that was asked for.
    #[error("it has no layer {0:?}; `texfit info` lists its layers")]
    NoSuchLayer(String),
    /// The frame is past the last.
    #[error("it has no frame {frame}; frames count from 0, and its last is {last}")]
    NoSuchFrame {
        /// The frame that was asked for.
        frame: usize,
        /// The number of the last one.
        last: usize,
    },
}

/// Something on a layer that the compositor does not draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Feature {
    #[strum(to_string = "effects")]
    Effects,
    #[strum(to_string = "an adjustment")]
    Adjustment,
    #[strum(to_string = "a vector mask")]
    VectorMask,
    #[strum(to_string = "a feathered mask")]
    Feather,
    #[strum(to_string = "a fill, a shape, text or a smart object with no stored pixels")]
    Fill,
    #[strum(to_string = "Blend If ranges")]
    BlendIf,
    #[strum(to_string = "a knockout")]
    Knockout,
    #[strum(to_string = "a colour channel switched off")]
    Channels,
    #[strum(to_string = "an artboard")]
    Artboard,
    #[strum(to_string = "a lowered fill or clipped layers while it passes blend modes through")]
    PassThrough,
    #[strum(to_string = "an unknown blend mode")]
    BlendMode,
}

pub(crate) fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}

/// Fails with `cause` unless `holds`.
pub(crate) fn ensure(holds: bool, cause: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(damaged(cause)) }
}

/// Fails if `amounts` exceed `canvas_amount` by more than [`MAX_EXCESS_PIXELS`] in total. `subject` names them.
pub(crate) fn check_excess(
    amounts: impl Iterator<Item = u64>,
    canvas_amount: u64,
    subject: &'static str,
) -> Result<(), Error> {
    if sum_excess(amounts, canvas_amount) <= MAX_EXCESS_PIXELS {
        Ok(())
    } else {
        Err(Error::FarLargerThanCanvas(subject))
    }
}

/// The total by which `amounts` exceed `canvas_amount`.
pub(crate) fn sum_excess(amounts: impl Iterator<Item = u64>, canvas_amount: u64) -> u64 {
    amounts.map(|amount| amount.saturating_sub(canvas_amount)).sum()
}

pub(crate) fn checked_size(width: u32, height: u32) -> Result<Size, Error> {
    let size = Size::new(width, height);
    if size.is_within_limit() { Ok(size) } else { Err(Error::BadSize(size)) }
}
