//! Lays sprites out on uncompressed pages, and draws those.

use foldhash::HashMap;
use texfit_codec::{Image, Pixel};
use texfit_runtime::{Rect, Size, manifest::AnimationEntry};

use super::{Item, Limits, Sprite, bundles, pack};
use crate::{
    raster::{self, Edge, bleed_one_ring},
    source::Problem,
};

/// The room around sprites, and the size of a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spacing {
    /// Between two sprites.
    pub padding: u32,
    /// Between a sprite and the page's edge.
    pub border: u32,
    /// How far each sprite's edge is repeated. It is at most half the padding.
    pub extrude: u32,
    /// A page's longest side.
    pub max_size: u32,
    /// Whether each side of a page is a power of two.
    pub power_of_two: bool,
}

impl Default for Spacing {
    fn default() -> Self {
        Self { padding: 2, border: 1, extrude: 0, max_size: 4096, power_of_two: false }
    }
}

/// Which way a rotated sprite is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// As TexturePacker and Sparrow have it.
    Clockwise,
    /// As libGDX and Spine have it.
    Anticlockwise,
}

/// A sprite on a page.
#[derive(Debug, Clone, Copy)]
pub struct Frame<'a> {
    /// What it shows.
    pub sprite: &'a Sprite,
    /// The texels that hold it.
    pub rect: Rect,
    /// Whether it is stored turned.
    pub rotated: bool,
}

/// A page, and what is on it.
#[derive(Debug)]
pub struct Sheet<'a> {
    /// The page.
    pub size: Size,
    /// In the order that they were given. Equal sprites have one rectangle.
    pub frames: Vec<Frame<'a>>,
    stored: Vec<(&'a Image, Rect, bool)>,
}

/// Places `sprites`, each with its pixels and whether it may be turned. An animation stays on one page if it can.
pub fn lay_out<'a>(
    sprites: &[(&'a Sprite, &'a Image, bool)],
    animations: impl Iterator<Item = &'a AnimationEntry>,
    spacing: Spacing,
) -> Result<Vec<Sheet<'a>>, Vec<Problem>> {
    let Spacing { padding, border, max_size, power_of_two, .. } = spacing;
    // Each item has its padding on the right and below, which the last ones do not need.
    let limits = Limits::new(max_size, power_of_two, |side, _| (side + padding).saturating_sub(2 * border));
    let (mut numbers, mut images, mut items) = (HashMap::default(), Vec::new(), Vec::<Item>::new());
    let (mut keys, mut problems) = (Vec::new(), Vec::new());
    for &(sprite, image, may_rotate) in sprites {
        let size = Size::new(image.size().width + padding, image.size().height + padding);
        if !limits.holds(size) {
            let message = format!(
                "it is {}, too large for a page of {max_size} with a border of {border}; raise --max-size",
                image.size()
            );
            problems.push(Problem::new(&sprite.key, message));
        }
        let number = *numbers.entry((image.size(), image.pixels().as_flattened())).or_insert_with(|| {
            images.push(image);
            items.push(Item { size, may_rotate: true, bundle: 0 });
            items.len() - 1
        });
        items[number].may_rotate &= may_rotate && sprite.borders.is_none();
        keys.push((sprite.key.as_str(), number));
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    bundles(&keys, items.len(), animations)
        .into_iter()
        .zip(&mut items)
        .for_each(|(bundle, item)| item.bundle = bundle);

    let mut places = vec![(0, Rect::at(0, 0, Size::new(0, 0)), false); items.len()];
    let mut sheets = Vec::new();
    for (number, page) in pack(&items, &limits).into_iter().enumerate() {
        let stored = page.places.iter().map(|place| {
            let Rect { x, y, width, height } = place.rect;
            let rect = Rect::at(x + border, y + border, Size::new(width - padding, height - padding));
            places[place.item] = (number, rect, place.rotated);
            (images[place.item], rect, place.rotated)
        });
        let side = |inner: u32| {
            let side = inner + 2 * border - padding;
            if power_of_two { side.next_power_of_two() } else { side }
        };
        sheets.push(Sheet {
            size: Size::new(side(page.size.width), side(page.size.height)),
            stored: stored.collect(),
            frames: Vec::new(),
        });
    }
    for (&(sprite, ..), (_, item)) in sprites.iter().zip(keys) {
        let (page, rect, rotated) = places[item];
        sheets[page].frames.push(Frame { sprite, rect, rotated });
    }
    Ok(sheets)
}

impl Sheet<'_> {
    /// The pixels that its sprites cover.
    pub fn used_area(&self) -> usize {
        self.stored.iter().map(|(_, rect, _)| rect.size().area()).sum()
    }

    /// The page. With straight alpha, each sprite's colour reaches a texel into what is transparent around it.
    pub fn draw(&self, spacing: Spacing, turn: Turn, premultiply: bool) -> Image {
        let mut page = Image::new(self.size, bytemuck::zeroed_vec(self.size.area()));
        let Spacing { extrude, padding, .. } = spacing;
        let margin = extrude.max(1).min(padding / 2);
        for &(image, rect, rotated) in &self.stored {
            let turned = rotated.then(|| turned(image, turn));
            let size = Size::new(rect.width + 2 * margin, rect.height + 2 * margin);
            let mut cell = framed(turned.as_ref().unwrap_or(image), size, margin, [extrude == 0; 4]);
            if premultiply {
                cell.pixels_mut().iter_mut().for_each(raster::premultiply);
            } else {
                bleed_one_ring(&mut cell, Edge::Clamp);
            }
            page.paste(&cell, rect.x as i32 - margin as i32, rect.y as i32 - margin as i32);
        }
        page
    }
}

/// `image` at `margin`, `margin` in a cell of `size`, with its edges repeated to fill that.
/// They are transparent on each side that `is_clear`: left, top, right and bottom.
pub fn framed(image: &Image, size: Size, margin: u32, is_clear: [bool; 4]) -> Image {
    let (margin, mut pixels) = (margin as usize, Vec::with_capacity(size.area()));
    let beyond = |[red, green, blue, alpha]: Pixel, is_clear: bool| {
        [red, green, blue, if is_clear { 0 } else { alpha }]
    };
    for y in 0..size.height as usize {
        let (start, row) = (pixels.len(), image.row(y.saturating_sub(margin).min(image.height() - 1)));
        pixels.resize(start + margin, beyond(row[0], is_clear[0]));
        pixels.extend_from_slice(row);
        pixels.resize(start + size.width as usize, beyond(row[row.len() - 1], is_clear[2]));
        if y < margin && is_clear[1] || y >= margin + image.height() && is_clear[3] {
            pixels[start..].iter_mut().for_each(|pixel| pixel[3] = 0);
        }
    }
    Image::new(size, pixels)
}

/// `image` after a quarter turn.
pub fn turned(image: &Image, turn: Turn) -> Image {
    let (last_x, last_y) = (image.width() - 1, image.height() - 1);
    Image::from_fn(Size::new(image.size().height, image.size().width), |x, y| match turn {
        Turn::Clockwise => image.row(last_y - x as usize)[y as usize],
        Turn::Anticlockwise => image.row(x as usize)[last_x - y as usize],
    })
}
