//! TexturePacker's JSON, with the fields that PixiJS and Phaser add to it.

use serde::Serialize;
use serde_json::{json, to_string};

use super::page::{FrameData, PageData};

#[derive(Serialize)]
struct Area {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
}

#[derive(Serialize)]
struct Extent {
    w: u32,
    h: u32,
}

#[derive(Serialize, Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Serialize)]
struct Borders {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    filename: Option<&'a str>,
    frame: Area,
    rotated: bool,
    trimmed: bool,
    sprite_source_size: Area,
    source_size: Extent,
    #[serde(skip_serializing_if = "Option::is_none")]
    pivot: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    borders: Option<Borders>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale9_borders: Option<Area>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<u32>,
}

impl<'a> Entry<'a> {
    fn new(frame: &'a FrameData, with_name: bool) -> Self {
        let FrameData { x, y, width, height, rotated, trimmed, trim_x, trim_y, duration, .. } = *frame;
        let pivot = frame.pivot.map(|[x, y]| Point { x, y });
        Self {
            filename: with_name.then_some(&frame.name),
            frame: Area { x, y, w: width, h: height },
            rotated,
            trimmed,
            sprite_source_size: Area { x: trim_x, y: trim_y, w: width, h: height },
            source_size: Extent { w: frame.source_width, h: frame.source_height },
            pivot,
            anchor: pivot,
            borders: frame.borders.map(|[left, top, right, bottom]| Borders { left, top, right, bottom }),
            scale9_borders: frame.borders.map(|[left, top, right, bottom]| Area {
                x: left,
                y: top,
                w: width - left - right,
                h: height - top - bottom,
            }),
            duration,
        }
    }
}

fn text(value: &impl Serialize) -> String {
    to_string(value).expect("all keys are strings")
}

/// A frame to a line, which keeps a diff short.
pub fn write(page: &PageData, all: &[PageData], as_array: bool) -> String {
    let line = |frame: &FrameData| {
        let name = if as_array { String::new() } else { text(&frame.name) + ": " };
        format!("  {name}{}", text(&Entry::new(frame, as_array)))
    };
    let frames = page.frames.iter().map(line).collect::<Vec<_>>().join(",\n");
    let animations: std::collections::BTreeMap<_, _> =
        page.animations.iter().map(|(name, animation)| (name, &animation.frames)).collect();
    let mut meta = json!({
        "app": "texfit",
        "version": "1.0",
        "image": page.image,
        "format": "RGBA8888",
        "size": Extent { w: page.width, h: page.height },
        "scale": page.scale.to_string(),
        "premultiplyAlpha": page.premultiplied,
    });
    // PixiJS loads these along with the first page.
    if all.len() > 1 && all[0].image == page.image {
        meta["related_multi_packs"] = all[1..].iter().map(|other| other.data_name("json")).collect();
    }
    let [open, close] = if as_array { ['[', ']'] } else { ['{', '}'] };
    format!(
        "{{\"frames\": {open}\n{frames}\n{close},\n\"animations\": {},\n\"meta\": {meta}}}\n",
        text(&animations)
    )
}

/// Phaser's form, for all the pages of a sheet.
pub fn write_multi_atlas(pages: &[PageData]) -> String {
    let page = |page: &PageData| {
        let frames: Vec<Entry> = page.frames.iter().map(|frame| Entry::new(frame, true)).collect();
        json!({ "image": page.image, "size": Extent { w: page.width, h: page.height }, "frames": frames })
    };
    text(&json!({ "textures": pages.iter().map(page).collect::<Vec<_>>() })) + "\n"
}
