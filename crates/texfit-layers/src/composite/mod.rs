//! The compositor. Each row goes through the whole stack while it is in the cache, so no layer is ever held whole.
//! Only operations that every CPU rounds alike are used.

mod mode;
mod row;
mod scene;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
pub use mode::BlendMode;
use row::{LANES, Row};
use scene::{Node, Paint, Scene};
use texfit_codec::Pixel;

use crate::{
    Error, Image, Stack, bands,
    plane::{Reader, overlap},
};

impl Stack<'_> {
    /// Draws the visible layers.
    pub fn composite(&self) -> Result<Image, Error> {
        let mut scene = Scene::new(self.size);
        let nodes = scene.add_all(&self.layers)?;
        let (level, width) = (Level::new(), self.size.width as usize);
        bands::paint(self.size, scene.readers, |readers, top, band| {
            let mut painter = Painter { readers, width, y: top, spare_rows: Vec::new(), scratch: Vec::new() };
            dispatch!(level, simd => draw_band(simd, &mut painter, &nodes, band))
        })
    }

    /// Fails as [`Self::composite`] would for a layer that cannot be drawn, but decodes nothing.
    pub fn check(&self) -> Result<(), Error> {
        Scene::new(self.size).add_all(&self.layers).map(|_| ())
    }
}

/// One thread's place in the picture, and its buffers.
struct Painter<'s, 'a> {
    readers: &'s [Reader<'a>],
    width: usize,
    y: usize,
    spare_rows: Vec<Row>,
    scratch: Vec<u8>,
}

impl Painter<'_, '_> {
    fn take_row(&mut self) -> Row {
        self.spare_rows.pop().unwrap_or_else(|| Row::new(self.width.next_multiple_of(LANES)))
    }

    #[simd]
    fn read<S: Simd>(
        &mut self,
        _simd: S,
        plane: usize,
        span: &Range<usize>,
        values: &mut [f32],
    ) -> Result<(), Error> {
        self.readers[plane].read(self.y, span, values, &mut self.scratch)
    }

    /// Multiplies `coverage` by all that hides a layer.
    #[simd]
    fn restrict<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        span: &Range<usize>,
        coverage: &mut [f32],
    ) -> Result<(), Error> {
        let coverage = &mut coverage[span.clone()];
        if node.opacity < 1.0 {
            coverage.iter_mut().for_each(|coverage| *coverage *= node.opacity);
        }
        for &(plane, density) in &node.masks {
            let mut mask = self.take_row();
            self.read(simd, plane, span, &mut mask.alpha)?;
            for (coverage, shown) in coverage.iter_mut().zip(&mask.alpha[span.clone()]) {
                *coverage *= 1.0 - (1.0 - shown) * density;
            }
            self.spare_rows.push(mask);
        }
        Ok(())
    }
}

#[simd]
fn draw_band<S: Simd>(
    simd: S,
    painter: &mut Painter,
    nodes: &[Node],
    band: &mut [Pixel],
) -> Result<(), Error> {
    let mut canvas = painter.take_row();
    let span = 0..canvas.alpha.len();
    for pixels in band.chunks_mut(painter.width) {
        canvas.clear(&span);
        draw_all(simd, painter, nodes, &span, &mut canvas)?;
        canvas.write(simd, pixels);
        painter.y += 1;
    }
    Ok(())
}

#[simd]
fn draw_all<S: Simd>(
    simd: S,
    painter: &mut Painter,
    nodes: &[Node],
    span: &Range<usize>,
    canvas: &mut Row,
) -> Result<(), Error> {
    for node in nodes {
        let span = overlap(span, &node.columns);
        if span.is_empty() || !node.rows.contains(&painter.y) {
            continue;
        }
        let mut layer = painter.take_row();
        match &node.paint {
            Paint::Planes { colour, alpha } => {
                painter.read(simd, *alpha, &span, &mut layer.alpha)?;
                painter.restrict(simd, node, &span, &mut layer.alpha)?;
                let span = layer.covered(simd, span);
                for (plane, values) in colour.iter().zip(&mut layer.colour) {
                    painter.read(simd, *plane, &span, values)?;
                }
                draw_with_clipped(simd, painter, node, &mut layer, &span, canvas)?;
            }
            Paint::Group(nodes) => {
                layer.clear(&span);
                draw_all(simd, painter, nodes, &span, &mut layer)?;
                layer.unpremultiply(simd, &span);
                painter.restrict(simd, node, &span, &mut layer.alpha)?;
                draw_with_clipped(simd, painter, node, &mut layer, &span, canvas)?;
            }
            Paint::PassThrough(nodes) => {
                layer.copy(simd, canvas, &span);
                draw_all(simd, painter, nodes, &span, &mut layer)?;
                let mut amounts = painter.take_row();
                amounts.alpha[span.clone()].fill(1.0);
                painter.restrict(simd, node, &span, &mut amounts.alpha)?;
                canvas.fade_to(simd, &layer, &amounts.alpha, &span);
                painter.spare_rows.push(amounts);
            }
        }
        painter.spare_rows.push(layer);
    }
    Ok(())
}

#[simd]
fn draw_with_clipped<S: Simd>(
    simd: S,
    painter: &mut Painter,
    node: &Node,
    layer: &mut Row,
    span: &Range<usize>,
    canvas: &mut Row,
) -> Result<(), Error> {
    let mut blending = node.blending;
    if blending.mode == BlendMode::Dissolve {
        layer.dissolve(painter.y, blending.fill, span);
        (blending.mode, blending.fill) = (BlendMode::Normal, 1.0);
    }
    if node.clipped.is_empty() {
        canvas.blend(simd, layer, blending, span);
        return Ok(());
    }
    // The layer is opaque while the clipped ones are drawn, and its coverage then applies to them all.
    let mut shape = painter.take_row();
    std::mem::swap(&mut layer.alpha, &mut shape.alpha);
    layer.alpha[span.clone()].fill(1.0);
    if node.blends_clipped_as_group {
        draw_all(simd, painter, &node.clipped, span, layer)?;
        std::mem::swap(&mut layer.alpha, &mut shape.alpha);
        canvas.blend(simd, layer, blending, span);
    } else {
        let mut within = painter.take_row();
        within.copy(simd, canvas, span);
        within.blend(simd, layer, blending, span);
        draw_all(simd, painter, &node.clipped, span, &mut within)?;
        canvas.fade_to(simd, &within, &shape.alpha, span);
        painter.spare_rows.push(within);
    }
    painter.spare_rows.push(shape);
    Ok(())
}
