//! What `texfit info` says of a Photoshop or an Aseprite file.

use std::fmt;

use serde::Serialize;
use texfit::layers::{
    self, BlendMode, Bounds, Content, Document, Layer,
    aseprite::{Aseprite, Slice, Tag},
};

#[derive(Serialize, Default)]
pub struct Outline {
    #[serde(skip_serializing_if = "Option::is_none")]
    colour_mode: Option<String>,
    /// From the top down.
    layer_tree: Vec<LayerRow>,
    /// In milliseconds.
    durations: Vec<u128>,
    tags: Vec<TagRow>,
    slices: Vec<SliceRow>,
    palette: Vec<String>,
}

#[derive(Serialize)]
struct LayerRow {
    name: String,
    visible: bool,
    mode: String,
    opacity: u8,
    fill: u8,
    clipped: bool,
    masked: bool,
    /// What texfit cannot draw.
    undrawn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rect: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<Vec<LayerRow>>,
}

#[derive(Serialize)]
struct TagRow {
    name: String,
    from: usize,
    to: usize,
    direction: String,
    repeats: Option<u16>,
}

#[derive(Serialize)]
struct SliceRow {
    name: String,
    rect: Rect,
    centre: Option<Rect>,
    pivot: Option<[i32; 2]>,
}

#[derive(Serialize)]
struct Rect(i32, i32, u32, u32);

impl Outline {
    pub fn of(document: &Document) -> Result<Self, layers::Error> {
        Ok(match document {
            Document::Photoshop(file) => Self {
                colour_mode: Some(format!("{}-bit {}", file.bits(), file.colour_mode())),
                layer_tree: rows(&file.outline().layers),
                ..Self::default()
            },
            Document::Aseprite(file) => Self::of_aseprite(file)?,
        })
    }

    fn of_aseprite(file: &Aseprite) -> Result<Self, layers::Error> {
        let tag = |Tag { name, frames, direction, repeats }: Tag| TagRow {
            name,
            from: *frames.start(),
            to: *frames.end(),
            direction: direction.to_string(),
            repeats: repeats.map(Into::into),
        };
        let slice = |Slice { name, bounds, centre, pivot }| SliceRow {
            name,
            rect: bounds.into(),
            centre: centre.map(Into::into),
            pivot,
        };
        Ok(Self {
            colour_mode: None,
            layer_tree: rows(&file.stack(0)?.layers),
            durations: file.durations().map(|duration| duration.as_millis()).collect(),
            tags: file.tags().iter().cloned().map(tag).collect(),
            slices: file.first_slices().into_iter().map(slice).collect(),
            palette: file
                .palette()
                .into_iter()
                .map(|colour| format!("#{:08x}", u32::from_be_bytes(colour)))
                .collect(),
        })
    }
}

fn rows(layers: &[Layer]) -> Vec<LayerRow> {
    let row = |layer: &Layer| LayerRow {
        name: layer.name.clone(),
        visible: layer.visible,
        mode: layer.mode.to_string(),
        opacity: layer.opacity,
        fill: layer.fill,
        clipped: layer.clipped,
        masked: !layer.masks.is_empty(),
        undrawn: layer.undrawn.map(|feature| feature.to_string()),
        rect: if let Content::Pixels(pixels) = &layer.content { Some(pixels.bounds.into()) } else { None },
        layers: matches!(layer.content, Content::Group(_)).then(|| rows(layer.children())),
    };
    layers.iter().rev().map(row).collect()
}

impl From<Bounds> for Rect {
    fn from(Bounds { left, top, size }: Bounds) -> Self {
        Self(left, top, size.width, size.height)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(_, _, 0, _) | Self(_, _, _, 0) => write!(out, "empty"),
            Self(left, top, width, height) => write!(out, "{width}x{height} at {left},{top}"),
        }
    }
}

/// Names are quoted, which also stops one from driving the terminal.
impl fmt::Display for Outline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |label: &str, value: String| writeln!(out, "  {label:<15} {value}");
        self.colour_mode.iter().try_for_each(|mode| row("Colour mode", mode.clone()))?;
        if !self.durations.is_empty() {
            let durations: Vec<String> = self.durations.iter().map(u128::to_string).collect();
            row("Frames", format!("{}: {} ms", durations.len(), durations.join(", ")))?;
            row("Palette", crate::console::counted(self.palette.len(), "colour"))?;
        }
        for TagRow { name, from, to, direction, .. } in &self.tags {
            row("Tag", format!("{name:?}  frames {from} to {to}, {direction}"))?;
        }
        for SliceRow { name, rect, centre, pivot } in &self.slices {
            let centre = centre.as_ref().map(|centre| format!(", centre {centre}")).unwrap_or_default();
            let pivot = pivot.map(|[x, y]| format!(", pivot {x},{y}")).unwrap_or_default();
            row("Slice", format!("{name:?}  {rect}{centre}{pivot}"))?;
        }
        let mut lines = Vec::new();
        self.layer_tree.iter().for_each(|layer| layer.add_lines("", &mut lines));
        lines
            .into_iter()
            .enumerate()
            .try_for_each(|(number, line)| row(if number == 0 { "Layers" } else { "" }, line))
    }
}

impl LayerRow {
    fn add_lines(&self, indent: &str, lines: &mut Vec<String>) {
        let percent =
            |label, level: u8| (level < 255).then(|| format!("{label} {:.0}%", f32::from(level) / 2.55));
        let facts = [
            Some(self.rect.as_ref().map_or("group".to_owned(), Rect::to_string)),
            (self.mode != BlendMode::Normal.to_string()).then(|| self.mode.clone()),
            percent("opacity", self.opacity),
            percent("fill", self.fill),
            self.masked.then(|| "masked".to_owned()),
            self.clipped.then(|| "clipped".to_owned()),
            (!self.visible).then(|| "hidden".to_owned()),
            self.undrawn.as_ref().map(|feature| format!("has {feature}")),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        lines.push(format!("{indent}{:?}  {}", self.name, facts.join(", ")));
        self.layers.iter().flatten().for_each(|layer| layer.add_lines(&format!("{indent}  "), lines));
    }
}
