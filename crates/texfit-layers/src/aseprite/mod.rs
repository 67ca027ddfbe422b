//! Aseprite's files. `ah-asefile` decodes and blends the pixels, once this module has checked them.

mod chunks;
mod crop;
mod excerpt;
mod palette;

use std::{num::NonZeroU16, ops::RangeInclusive, time::Duration};

use ah_asefile::{AsepriteFile, LayerFlags};
use chunks::{Chunks, Frame};
use texfit_codec::Pixel;

use crate::{BlendMode, Bounds, Content, Error, Image, Layer, Pixels, Size, Stack};

/// An Aseprite file.
#[derive(Debug)]
pub struct Aseprite<'a> {
    chunks: Chunks<'a>,
    outline: Box<AsepriteFile>,
}

/// A named run of frames.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tag {
    /// Such as `walk`.
    pub name: String,
    /// Counted from 0.
    pub frames: RangeInclusive<usize>,
    /// The order that they play in.
    pub direction: Direction,
    /// How often it plays; `None` is for ever.
    pub repeats: Option<NonZeroU16>,
}

/// The order that a tag's frames play in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Direction {
    /// First to last.
    Forward,
    /// Last to first.
    Reverse,
    /// First to last, and back.
    PingPong,
    /// Last to first, and back.
    PingPongReverse,
}

/// A named rectangle, as it is in one frame.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slice {
    /// What the artist called it.
    pub name: String,
    /// On the canvas.
    pub bounds: Bounds,
    /// The middle of a nine-slice, from the top left of `bounds`.
    pub centre: Option<Bounds>,
    /// From the top left of `bounds`.
    pub pivot: Option<[i32; 2]>,
}

impl Slice {
    /// A key with no area hides its slice.
    fn new(slice: &ah_asefile::Slice, key: &ah_asefile::SliceKey) -> Option<Self> {
        let bounds =
            Bounds { left: key.origin.0, top: key.origin.1, size: Size::new(key.size.0, key.size.1) };
        let centre = key.slice9.as_ref().map(|centre| Bounds {
            left: centre.center_x,
            top: centre.center_y,
            size: Size::new(centre.center_width, centre.center_height),
        });
        (!bounds.is_empty()).then(|| Self {
            name: slice.name.clone(),
            bounds,
            centre,
            pivot: key.pivot.map(Into::into),
        })
    }
}

impl<'a> Aseprite<'a> {
    /// Whether `bytes` start with the signature.
    pub fn recognises(bytes: &[u8]) -> bool {
        matches!(bytes, [_, _, _, _, 0xE0, 0xA5, ..])
    }

    /// Parses a whole file. No pixels are decoded.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let chunks = Chunks::read(bytes)?;
        Ok(Self { outline: Box::new(chunks.outline()?), chunks })
    }

    /// The canvas.
    pub fn size(&self) -> Size {
        self.chunks.size
    }

    /// How long each frame shows.
    pub fn durations(&self) -> impl ExactSizeIterator<Item = Duration> {
        self.chunks.frames.iter().map(|frame| Duration::from_millis(frame.milliseconds.into()))
    }

    /// The total by which the cels of a frame are larger than the canvas. Drawing inflates these pixels too.
    /// A frame that does not exist has none.
    pub fn count_excess_pixels(&self, frame_index: usize) -> u64 {
        self.chunks.frames.get(frame_index).map_or(0, |frame| frame.excess_pixel_count)
    }

    /// The area of the canvas within the bounding box of a frame's cels. The rest of the frame is transparent.
    pub fn count_covered_pixels(&self, frame_index: usize) -> u64 {
        let cels = self.chunks.frames.get(frame_index).map_or(&[][..], |frame| &frame.cels);
        let measure_axis = |get_span: fn(&Bounds) -> (i32, u32), canvas_length: u32| {
            let spans = cels.iter().map(|cel| get_span(&cel.bounds));
            let start = spans.clone().map(|(start, _)| i64::from(start)).min().unwrap_or(0);
            let end = spans.map(|(start, length)| i64::from(start) + i64::from(length)).max().unwrap_or(0);
            u64::try_from(end.min(canvas_length.into()) - start.max(0)).unwrap_or(0)
        };
        measure_axis(|bounds| (bounds.left, bounds.size.width), self.size().width)
            * measure_axis(|bounds| (bounds.top, bounds.size.height), self.size().height)
    }

    /// Its animations.
    pub fn tags(&self) -> &[Tag] {
        &self.chunks.tags
    }

    /// The slices that `frame` has.
    pub fn slices(&self, frame: usize) -> Vec<Slice> {
        let slices = self.outline.slices().iter();
        slices
            .filter_map(|slice| {
                Slice::new(slice, slice.keys.iter().rfind(|key| key.from_frame as usize <= frame)?)
            })
            .collect()
    }

    /// Every slice, as it first appears.
    pub fn first_slices(&self) -> Vec<Slice> {
        let slices = self.outline.slices().iter();
        slices.filter_map(|slice| slice.keys.iter().find_map(|key| Slice::new(slice, key))).collect()
    }

    /// The first frame's palette.
    pub fn palette(&self) -> Vec<Pixel> {
        let Some(palette) = self.outline.palette() else { return Vec::new() };
        (0..palette.num_colors()).filter_map(|index| Some(palette.color(index)?.raw_rgba8())).collect()
    }

    /// A frame as Aseprite exports it.
    pub fn picture(&self, number: usize) -> Result<Image, Error> {
        let frame = self.frame(number)?;
        // `ah-asefile` rounds exactly as Aseprite does, but knows nothing of these three.
        let mut is_beyond_library =
            self.chunks.composes_groups && self.chunks.layers.iter().any(|layer| layer.is_group);
        for cel in &frame.cels {
            is_beyond_library |=
                cel.z_index != 0 || self.chunks.tile_flips(cel)?.as_flattened().contains(&true);
        }
        if is_beyond_library { self.stack(number)?.composite() } else { self.chunks.frame_image(frame) }
    }

    /// A frame's layers, in the order that they are drawn. A group that a moved cel comes between is listed twice.
    pub fn stack(&self, number: usize) -> Result<Stack<'a>, Error> {
        let (frame, layers) = (self.frame(number)?, &self.chunks.layers);
        let has_children = |id: usize| layers.get(id + 1).is_some_and(|next| next.groups.last() == Some(&id));
        let mut leaves: Vec<usize> = (0..layers.len()).filter(|id| !has_children(*id)).collect();
        leaves.sort_by_cached_key(|&id| {
            let z_index = frame.cel(id).map_or(0, |cel| isize::from(cel.z_index));
            // A cel cannot leave a group that is composed apart.
            let groups = layers[id].groups.iter().filter(|_| self.chunks.composes_groups);
            groups
                .map(|group| (*group as isize, 0))
                .chain([(id as isize + z_index, z_index)])
                .collect::<Vec<_>>()
        });
        Ok(Stack { size: self.size(), layers: self.tree(frame, &leaves, 0)? })
    }

    fn frame(&self, frame: usize) -> Result<&Frame<'a>, Error> {
        self.chunks.frames.get(frame).ok_or(Error::NoSuchFrame { frame, last: self.chunks.frames.len() - 1 })
    }

    /// Wraps `leaves` in their groups, from `depth` inwards.
    fn tree(&self, frame: &Frame, leaves: &[usize], depth: usize) -> Result<Vec<Layer<'a>>, Error> {
        let owner = |leaf: usize| self.chunks.layers[leaf].groups.get(depth).copied().unwrap_or(leaf);
        let layers = leaves.chunk_by(|one, other| owner(*one) == owner(*other)).map(|run| {
            let id = owner(run[0]);
            let content = match frame.cel(id) {
                _ if id != run[0] => Content::Group(self.tree(frame, run, depth + 1)?),
                _ if self.chunks.layers[id].is_group => Content::Group(Vec::new()),
                Some(cel) => Content::Pixels(self.chunks.decode_cel(frame, cel)?),
                None => Content::Pixels(Pixels::empty()),
            };
            Ok(self.layer(id, content))
        });
        layers.collect()
    }

    fn layer(&self, id: usize, content: Content<'a>) -> Layer<'a> {
        let stated = self.outline.layer(id as u32);
        let (mode, opacity) = match content {
            Content::Group(_) if !self.chunks.composes_groups => (BlendMode::PassThrough, 255),
            _ => (blend_mode(stated.blend_mode()), stated.opacity()),
        };
        let visible = stated.flags().contains(LayerFlags::VISIBLE);
        Layer { visible, mode, opacity, is_aseprite: true, ..Layer::new(stated.name(), content) }
    }
}

fn blend_mode(mode: ah_asefile::BlendMode) -> BlendMode {
    use ah_asefile::BlendMode::*;
    match mode {
        Normal => BlendMode::Normal,
        Multiply => BlendMode::Multiply,
        Screen => BlendMode::Screen,
        Overlay => BlendMode::Overlay,
        Darken => BlendMode::Darken,
        Lighten => BlendMode::Lighten,
        ColorDodge => BlendMode::ColourDodge,
        ColorBurn => BlendMode::ColourBurn,
        HardLight => BlendMode::HardLight,
        SoftLight => BlendMode::SoftLight,
        Difference => BlendMode::Difference,
        Exclusion => BlendMode::Exclusion,
        Hue => BlendMode::Hue,
        Saturation => BlendMode::Saturation,
        Color => BlendMode::Colour,
        Luminosity => BlendMode::Luminosity,
        Addition => BlendMode::LinearDodge,
        Subtract => BlendMode::Subtract,
        Divide => BlendMode::Divide,
    }
}
