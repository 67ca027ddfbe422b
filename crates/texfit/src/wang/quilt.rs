//! Decides where in the sample each pixel of a set is from.
//!
//! One patch serves every corner. Two strips for each direction are cut into that, and lie across the edges, so any
//! two tiles that share an edge's colour join as the sample does. Each tile's middle is then a patch of its own.

use texfit_codec::Image;
use texfit_runtime::{Size, wang::Tile};

use super::{
    Set,
    guide::{Guide, Offset, plus},
    period::Courses,
    seam::Patch,
    search::Search,
};
use crate::parallel;

/// How hard a strip pushes its seams towards the corners, which all tiles share.
const STRIP_BIAS: f32 = 8.0;

/// The edges of each tile, and the middle that has been chosen for it.
pub struct Quilt {
    guide: Guide,
    /// In the order of the packed set.
    rims: Vec<Patch>,
    middles: Vec<Offset>,
}

/// Tiles whose every pixel has its source.
pub struct Seams(Vec<Patch>);

impl Quilt {
    pub fn new(layers: &[Image], has_period: [bool; 2], tile: u32, seed: u64) -> Self {
        let tile = tile as usize;
        let courses = [0, 1].map(|axis| has_period[axis].then(|| Courses::new(&layers[0], axis, tile)));
        let (side, sides) = (2 * Patch::reach(tile) + 4, [layers[0].width(), layers[0].height()]);
        let joints =
            [0, 1].map(|axis| Some(courses[axis].as_ref()?.joint.clamp(side / 2, sides[axis] - side / 2)));
        let mut search =
            Search::new(Guide::new(layers), courses.map(|courses| Some(courses?.fits)), tile, seed);
        let corner = search.bland_spot(side, joints);
        let strips = [0, 1].map(|axis| {
            let first = strip(&mut search, tile, axis, corner, None);
            let second = strip(&mut search, tile, axis, corner, Some(&first));
            [first, second]
        });
        let (rims, mut middles): (Vec<Patch>, Vec<Offset>) =
            (Tile::all().map(|which| rim(which, &strips, tile)).collect(), Vec::new());
        rims.iter().for_each(|rim| middles.push(search.best(rim, &middles)));
        Self { guide: search.levels.swap_remove(0), rims, middles }
    }

    /// Cuts each middle in. More `bias` keeps less of the edges, which tiles share, and leaves the seams less freedom.
    pub fn seams(&self, bias: f32) -> Seams {
        Seams(parallel::map(self.rims.iter().cloned().zip(&self.middles), |(mut patch, &middle)| {
            patch.insert(middle, &self.guide, bias);
            patch
        }))
    }
}

impl Seams {
    /// The packed set of one of the layers.
    pub fn cut_from(&self, layer: &Image) -> Set {
        let side = self.0[0].tile;
        let tiles = parallel::map(&self.0, |patch| patch.cut_from(layer));
        let rows = tiles.chunks(4).flat_map(|tiles| {
            (0..side).flat_map(move |y| tiles.iter().map(move |tile| &tile[y * side..][..side]))
        });
        let set = rows.collect::<Vec<_>>().concat();
        Set::new(Image::new(Size::new(4 * side as u32, 4 * side as u32), set)).expect("it is 4x4 tiles")
    }
}

/// The strip across an edge that runs along `axis`, from one corner to the next.
fn strip(search: &mut Search, tile: usize, axis: usize, corner: Offset, other: Option<&Patch>) -> Patch {
    let reach = Patch::reach(tile);
    let [width, height] = if axis == 0 { [tile, 2 * reach] } else { [2 * reach, tile] };
    let offset = |index: usize| {
        let mut offset = corner;
        offset[1 - axis] -= reach as i32;
        offset[axis] -= if [index % width, index / width][axis] < tile / 2 { 0 } else { tile as i32 };
        offset
    };
    let mut patch = Patch { width, height, tile, offsets: (0..width * height).map(offset).collect() };
    let unlike = other.map(|other| other.offsets[height / 2 * width + width / 2]);
    patch.insert(search.best(&patch, unlike.as_slice()), &search.levels[0], STRIP_BIAS);
    patch
}

/// A tile in which each pixel is from the strip of its nearest edge.
fn rim(which: Tile, strips: &[[Patch; 2]; 2], tile: usize) -> Patch {
    let (edges, reach, side) = (which.edges(), Patch::reach(tile) as i32, tile as i32);
    let offset = |index: usize| {
        let position = [index % tile, index / tile].map(|position| position as i32);
        let ([x, y], far) = (position, side - 1);
        // For each edge: how far it is, the axis that it runs along, its colour, and where the tile starts in its strip.
        let sides = [
            (y, 0, edges.north, reach),
            (far - y, 0, edges.south, reach - side),
            (x, 1, edges.west, reach),
            (far - x, 1, edges.east, reach - side),
        ];
        let (_, axis, colour, start) = sides.into_iter().min_by_key(|side| side.0).expect("there are four");
        let (strip, shift) =
            (&strips[axis][usize::from(colour)], if axis == 0 { [0, start] } else { [start, 0] });
        let [x, y] = plus(position, shift);
        let inside = y.clamp(0, strip.height as i32 - 1) as usize * strip.width
            + x.clamp(0, strip.width as i32 - 1) as usize;
        plus(strip.offsets[inside], shift)
    };
    Patch { width: tile, height: tile, tile, offsets: (0..tile * tile).map(offset).collect() }
}
