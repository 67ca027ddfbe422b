//! What there is to draw: the visible layers, each with the layers clipped to it, and a reader for each plane.

use std::ops::Range;

use super::row::{Blending, LANES};
use crate::{
    BlendMode, Content, Error, Feature, Layer, Size,
    plane::{Reader, unit},
};

/// A visible layer. Planes are numbers in [`Scene::readers`].
pub struct Node {
    pub paint: Paint,
    /// A multiple of [`LANES`] at both ends.
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    pub blending: Blending,
    pub opacity: f32,
    /// Each mask's plane and density.
    pub masks: Vec<(usize, f32)>,
    pub clipped: Vec<Node>,
    pub blends_clipped_as_group: bool,
}

pub enum Paint {
    Planes {
        colour: [usize; 3],
        alpha: usize,
    },
    /// Composited apart, and then drawn as one layer.
    Group(Vec<Node>),
    PassThrough(Vec<Node>),
}

impl Node {
    fn reads_below(&self) -> bool {
        match &self.paint {
            Paint::PassThrough(nodes) => nodes.iter().any(Self::reads_below),
            _ => !matches!(
                self.blending.mode,
                BlendMode::Normal | BlendMode::Dissolve | BlendMode::PassThrough
            ),
        }
    }
}

pub struct Scene<'a> {
    canvas: Size,
    pub readers: Vec<Reader<'a>>,
}

impl<'a> Scene<'a> {
    pub fn new(canvas: Size) -> Self {
        Self { canvas, readers: Vec::new() }
    }

    /// Fails on the lowest layer that would show and cannot be drawn.
    pub fn add_all(&mut self, layers: &[Layer<'a>]) -> Result<Vec<Node>, Error> {
        let shows = |layer: &Layer| layer.visible && layer.opacity > 0;
        let mut nodes = Vec::new();
        for run in layers.chunk_by(|_, above| above.clipped).filter(|run| shows(&run[0])) {
            let clipped =
                run[1..].iter().filter(|layer| shows(layer)).map(|layer| self.add(layer, Vec::new()));
            let clipped = clipped.collect::<Result<_, _>>()?;
            nodes.push(self.add(&run[0], clipped)?);
        }
        Ok(nodes)
    }

    fn add(&mut self, layer: &Layer<'a>, clipped: Vec<Node>) -> Result<Node, Error> {
        let undrawn = |feature| Error::Undrawn { layer: layer.name.clone(), feature };
        if let Some(feature) = layer.undrawn {
            return Err(undrawn(feature));
        }
        let (paint, [columns, rows]) = match &layer.content {
            Content::Pixels(pixels) => {
                let [colour @ .., alpha] = pixels
                    .planes
                    .clone()
                    .map(|plane| self.keep(Reader::new(plane, pixels.bounds, 0, self.canvas)));
                (Paint::Planes { colour, alpha }, pixels.bounds.within(self.canvas))
            }
            Content::Group(layers) => {
                let nodes = self.add_all(layers)?;
                let extent = [hull(&nodes, |node| &node.columns), hull(&nodes, |node| &node.rows)];
                let mut passes_through = layer.mode == BlendMode::PassThrough;
                // These need the group composited apart, which changes nothing unless a layer inside has a mode.
                if passes_through && (layer.fill < 255 || !clipped.is_empty()) {
                    if nodes.iter().any(Node::reads_below) {
                        return Err(undrawn(Feature::PassThrough));
                    }
                    passes_through = false;
                }
                (if passes_through { Paint::PassThrough(nodes) } else { Paint::Group(nodes) }, extent)
            }
        };
        let masks = layer.masks.iter().map(|mask| {
            let reader = Reader::new(mask.plane.clone(), mask.bounds, mask.outside, self.canvas);
            (self.keep(reader), unit(mask.density))
        });
        Ok(Node {
            paint,
            columns: columns.start / LANES * LANES..columns.end.next_multiple_of(LANES),
            rows,
            blending: Blending { mode: layer.mode, fill: unit(layer.fill), is_aseprite: layer.is_aseprite },
            opacity: unit(layer.opacity),
            masks: masks.collect(),
            clipped,
            blends_clipped_as_group: layer.blends_clipped_as_group,
        })
    }

    fn keep(&mut self, reader: Reader<'a>) -> usize {
        self.readers.push(reader);
        self.readers.len() - 1
    }
}

fn hull(nodes: &[Node], range: impl Fn(&Node) -> &Range<usize>) -> Range<usize> {
    let ranges = nodes.iter().map(range).filter(|range| !range.is_empty()).cloned();
    ranges.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end)).unwrap_or(0..0)
}
