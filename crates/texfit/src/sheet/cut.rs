//! Cuts one file into trimmed sprites: its frames, the cells of a grid, or its slices.

use serde::{Deserialize, Serialize};
use texfit_codec::Image;
use texfit_layers::{
    Bounds,
    aseprite::{Aseprite, Direction, Slice, Tag},
};
use texfit_runtime::{Rect, Size, manifest::AnimationEntry};

use crate::{AssetKey, source};

const MAX_IMAGE_PIXELS: u64 = Size::MAX_SIDE as u64 * Size::MAX_SIDE as u64;
/// The most pixels that the trimmed sprites of one file may have in total, whatever its size.
const MAX_PIXELS_PER_FILE: u64 = 4 * MAX_IMAGE_PIXELS;
/// The most frames that the tags of one file may span in total.
const MAX_TAGGED_FRAMES: usize = 1_000_000;

/// What is asked of a file that becomes sprites.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CutOptions {
    /// Whether transparent edges are cut off.
    pub trim: bool,
    /// Whether it is one picture, whatever frames and slices it has.
    pub is_still: bool,
    /// The size of a cell, if the file is a sheet already.
    pub grid: Option<Size>,
    /// From the top left, where 1 is the whole width or height. It overrides the file's.
    pub pivot: Option<[f64; 2]>,
    /// A nine-slice's left, top, right and bottom, in pixels. They override the file's.
    pub borders: Option<[u32; 4]>,
    /// Whether numbered files, or the cells of a grid, are an animation.
    pub animation: bool,
    /// How long each frame of such an animation shows.
    pub frame_ms: u32,
}

impl Default for CutOptions {
    fn default() -> Self {
        Self {
            trim: true,
            is_still: false,
            grid: None,
            pivot: None,
            borders: None,
            animation: false,
            frame_ms: 100,
        }
    }
}

/// A picture on its way to a sheet, without its pixels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// The file's key, with `#` and a number or a name if the file has several.
    pub key: AssetKey,
    /// Its size before trimming.
    pub size: Size,
    /// The part that is kept. Of an empty sprite, that is one pixel.
    pub trim: Rect,
    /// As in [`CutOptions`].
    pub pivot: Option<[f64; 2]>,
    /// As in [`CutOptions`].
    pub borders: Option<[u32; 4]>,
}

/// The sprites of one file.
#[derive(Debug, Default)]
pub struct Cut {
    /// Each with its trimmed pixels, whose transparent ones are 0 so that equal sprites compare equal.
    pub sprites: Vec<(Sprite, Image)>,
    /// One of all its frames, and one for each tag.
    pub animations: Vec<(String, AnimationEntry)>,
    pixel_count: u64,
    max_pixel_count: u64,
}

impl Cut {
    /// Fails with the cause and the way out.
    pub fn new(key: &AssetKey, bytes: &[u8], options: &CutOptions) -> Result<Self, String> {
        let aseprite = Aseprite::read(bytes).ok().filter(|_| !options.is_still);
        let tags = aseprite.as_ref().map_or(&[][..], Aseprite::tags);
        if tags.iter().map(|tag| tag.frames.clone().count()).sum::<usize>() > MAX_TAGGED_FRAMES {
            return Err(format!("its tags span more than {MAX_TAGGED_FRAMES} frames in total; remove some"));
        }
        let mut sprite_keys = foldhash::HashSet::default();
        let mut frames = source::read_frames(bytes, if options.is_still { 1 } else { usize::MAX })
            .map_err(|error| error.to_string())?
            .enumerate()
            .peekable();
        let mut cut = Self { max_pixel_count: get_sprite_pixel_limit(bytes), ..Self::default() };
        let mut all_frames = AnimationEntry::default();
        while let Some((number, frame)) = frames.next() {
            let source::Frame { image, duration } = frame.map_err(|error| error.to_string())?;
            let is_still = number == 0 && frames.peek().is_none();
            if let Some(cell) = options.grid {
                return if is_still {
                    cut.add_grid(key, &image, cell, options).map(|()| cut)
                } else {
                    Err("it is an animation, so it has no grid".to_owned())
                };
            }
            let frame_key = if is_still { key.clone() } else { key.with_part(number) };
            let slices = aseprite.as_ref().map(|file| file.slices(number)).unwrap_or_default();
            let (panels, own): (Vec<_>, Vec<_>) = slices
                .iter()
                .partition(|slice| slice.centre.is_some() && slice.bounds != Bounds::of(image.size()));
            cut.add(frame_key.clone(), &image, Rect::at(0, 0, image.size()), &own, options)?;
            sprite_keys.insert(frame_key.clone());
            for panel in panels {
                let panel_key = key.with_part(&panel.name);
                if sprite_keys.insert(panel_key.clone()) {
                    cut.add(panel_key, &image, on_canvas(panel, image.size())?, &[panel], options)?;
                }
            }
            // Browsers show a GIF's frame of no length for a tenth of a second.
            all_frames.push(
                frame_key.as_str(),
                Some(duration.as_millis() as u32).filter(|ms| *ms > 0).unwrap_or(100),
            );
        }
        for tag in tags {
            cut.animations.push((key.with_part(&tag.name).as_str().to_owned(), played(tag, &all_frames)));
        }
        if all_frames.frames.len() > 1 {
            all_frames.repeats = source::plays(bytes);
            cut.animations.push((key.as_str().to_owned(), all_frames));
        }
        if cut.sprites.is_empty() { Err("it has no frames".to_owned()) } else { Ok(cut) }
    }

    fn add_grid(
        &mut self,
        key: &AssetKey,
        image: &Image,
        cell: Size,
        options: &CutOptions,
    ) -> Result<(), String> {
        let cells = image.size().in_blocks(cell);
        if image.size().to_whole_blocks(cell) != image.size() {
            return Err(format!("it is {}, which is not a whole number of {cell} cells", image.size()));
        } else if cells.area() > source::MAX_ASSETS {
            return Err(format!("it has more than {} cells of {cell}", source::MAX_ASSETS));
        }
        let mut animation = AnimationEntry::default();
        for number in 0..cells.area() as u32 {
            let rect = Rect::at(number % cells.width * cell.width, number / cells.width * cell.height, cell);
            self.add(key.with_part(number), image, rect, &[], options)?;
            animation.push(key.with_part(number).as_str(), options.frame_ms);
        }
        self.animations.extend(options.animation.then(|| (key.as_str().to_owned(), animation)));
        Ok(())
    }

    /// Adds the `part` of `image`. `slices` may give it a pivot and borders.
    fn add(
        &mut self,
        key: AssetKey,
        image: &Image,
        part: Rect,
        slices: &[&Slice],
        options: &CutOptions,
    ) -> Result<(), String> {
        let size = part.size();
        let pivot_of = |slice: &&Slice| {
            let share = |start: i32, offset: i32, from: u32, length: u32| {
                (f64::from(start) + f64::from(offset) - f64::from(from)) / f64::from(length)
            };
            slice.pivot.map(|[x, y]| {
                [
                    share(slice.bounds.left, x, part.x, size.width),
                    share(slice.bounds.top, y, part.y, size.height),
                ]
            })
        };
        let borders_of = |slice: &&Slice| {
            let Bounds { left, top, size: centre } = slice.centre?;
            let [left, top] = [left, top].map(|start| start.max(0) as u32);
            let rest =
                |length: u32, start: u32, middle: u32| length.saturating_sub(start.saturating_add(middle));
            Some([left, top, rest(size.width, left, centre.width), rest(size.height, top, centre.height)])
        };
        let borders = options.borders.or_else(|| slices.iter().find_map(borders_of));
        if borders
            .is_some_and(|[left, top, right, bottom]| left + right > size.width || top + bottom > size.height)
        {
            return Err(format!("its nine-slice borders are wider than its {size} pixels"));
        }
        let kept = if options.trim && borders.is_none() { opaque_bounds(image, part) } else { part };
        self.pixel_count += kept.size().area() as u64;
        if self.pixel_count > self.max_pixel_count {
            return Err(format!(
                "its sprites have more than {} pixels in total; trim them, or split the file",
                self.max_pixel_count
            ));
        }
        let mut pixels = image.cropped(kept);
        pixels.pixels_mut().iter_mut().for_each(|pixel| *pixel = if pixel[3] == 0 { [0; 4] } else { *pixel });
        let (pivot, trim) = (
            options.pivot.or_else(|| slices.iter().find_map(pivot_of)),
            Rect::at(kept.x - part.x, kept.y - part.y, kept.size()),
        );
        self.sprites.push((Sprite { key, size, trim, pivot, borders }, pixels));
        Ok(())
    }
}

/// Returns the most pixels that the sprites of the file `bytes` may have in total, since all are held in memory.
fn get_sprite_pixel_limit(bytes: &[u8]) -> u64 {
    // The header check of an Aseprite file counts its frames as trimmed, so only this bounds untrimmed ones.
    // Photoshop and texture files have no header check that depends on their size.
    let min_limit = if Aseprite::recognises(bytes) { 0 } else { MAX_IMAGE_PIXELS };
    source::get_pixel_limit(bytes.len()).clamp(min_limit, MAX_PIXELS_PER_FILE)
}

fn on_canvas(slice: &Slice, canvas: Size) -> Result<Rect, String> {
    let corner = u32::try_from(slice.bounds.left).ok().zip(u32::try_from(slice.bounds.top).ok());
    let rect =
        corner.map(|(x, y)| Rect::at(x, y, slice.bounds.size)).filter(|rect| rect.clipped(canvas) == *rect);
    rect.ok_or_else(|| format!("its slice {:?} reaches outside the canvas", slice.name))
}

/// A tag's frames in the order that they play. Going back, ping-pong leaves out both ends.
fn played(tag: &Tag, all: &AnimationEntry) -> AnimationEntry {
    let mut order: Vec<usize> = tag.frames.clone().collect();
    if matches!(tag.direction, Direction::Reverse | Direction::PingPongReverse) {
        order.reverse();
    }
    if matches!(tag.direction, Direction::PingPong | Direction::PingPongReverse) {
        order.extend(order.clone().into_iter().skip(1).rev().skip(1));
    }
    let mut animation =
        AnimationEntry { repeats: tag.repeats.map(|count| count.get().into()), ..AnimationEntry::default() };
    order.into_iter().for_each(|frame| animation.push(&all.frames[frame], all.durations[frame]));
    animation
}

/// The least rectangle within `part` that holds all its visible pixels, or its first pixel if there are none.
pub fn opaque_bounds(image: &Image, part: Rect) -> Rect {
    let mut columns = vec![0; part.width as usize];
    let is_visible = |y: u32| {
        let alphas = image.row(y as usize)[part.x as usize..].iter().map(|pixel| pixel[3]);
        columns.iter_mut().zip(alphas).fold(0, |any, (column, alpha)| {
            *column |= alpha;
            any | alpha
        })
    };
    let rows: Vec<u8> = (part.y..part.bottom()).map(is_visible).collect();
    let span = |alphas: &[u8]| {
        let first = alphas.iter().position(|alpha| *alpha > 0).unwrap_or(0);
        (first as u32, (alphas.iter().rposition(|alpha| *alpha > 0).unwrap_or(0) + 1 - first) as u32)
    };
    let ((x, width), (y, height)) = (span(&columns), span(&rows));
    Rect::at(part.x + x, part.y + y, Size::new(width, height))
}
