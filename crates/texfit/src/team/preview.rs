//! Every team side by side.

use texfit_codec::{Image, Pixel};
use texfit_layers::{Content, Layer, Pixels, Stack};
use texfit_runtime::{Rect, Size};

use super::{Badges, Skin, skin::fitted};

/// A larger texture is shown at a half, a third and so on.
const LONGEST_SIDE: u32 = 512;
const MOST_COLUMNS: u32 = 16;

/// The part `rect` of index maps `width` wide, in each of `palettes`, with any badges as decals.
pub fn preview(
    skin: &Skin,
    maps: &[&[u8]],
    width: u32,
    rect: Rect,
    palettes: &[Vec<Pixel>],
    badges: &Badges,
) -> Image {
    let step = rect.size().longest_side().div_ceil(LONGEST_SIDE);
    let cell = rect.size().in_blocks(Size::new(step, step));
    let mut layers = Vec::new();
    for (team, (palette, badge)) in (0..).zip(palettes.iter().zip(badges)) {
        let (left, top) = (team % MOST_COLUMNS * cell.width, team / MOST_COLUMNS * cell.height);
        let mut add = |image, x: u32, y: u32| {
            layers.push(Layer::new(
                "",
                Content::Pixels(Pixels::new(image, (left + x) as i32, (top + y) as i32)),
            ));
        };
        let indices = maps[team as usize % maps.len()];
        let pixel = |x, y| {
            let [red, green, blue, alpha] =
                palette[usize::from(indices[((rect.y + y * step) * width + rect.x + x * step) as usize])];
            [red, green, blue, if skin.is_luminous || skin.is_opaque { 255 } else { alpha }]
        };
        add(Image::from_fn(cell, pixel), 0, 0);
        if let Some((badge, place)) =
            badge.as_ref().zip(skin.options.badge_at).filter(|_| !skin.options.bake_badges)
        {
            let place =
                Rect::at(place.x / step, place.y / step, place.size().in_blocks(Size::new(step, step)));
            add(fitted(badge, place), place.x, place.y);
        }
    }
    let teams = palettes.len() as u32;
    let size = Size::new(cell.width * teams.min(MOST_COLUMNS), cell.height * teams.div_ceil(MOST_COLUMNS));
    Stack { size, layers }.composite().expect("plain images can always be drawn")
}
