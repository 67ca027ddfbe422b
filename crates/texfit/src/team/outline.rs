//! Finds room for small textures in the areas that a larger one's `OUTLINE` leaves free.

use texfit_runtime::{Rect, Size};

use crate::raster::Edge;

/// A host gives up the mips at which its guests would mix with it, but keeps this many levels.
const LEAST_LEVELS: u32 = 3;

/// The size of an index map, and where its guests lie.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    /// The top level.
    pub size: Size,
    /// How many levels it has.
    pub levels: u32,
    /// In the top level. Each is whole texels at the last level, and has a border of one texel there.
    pub guests: Vec<Rect>,
}

/// A host's pixels, and which of them are free.
#[derive(Debug, Clone)]
pub struct FreeArea {
    pub size: Size,
    pub free: Vec<bool>,
    pub edge: Edge,
}

impl Layout {
    pub(super) fn alone(size: Size, mips: bool) -> Self {
        Self { size, levels: if mips { size.full_mip_count() } else { 1 }, guests: Vec::new() }
    }
}

impl FreeArea {
    /// The layout with the most levels in which `guests` fit, when they and the host are scaled to `size`.
    pub fn layout(&self, size: Size, mips: bool, guests: &[Size]) -> Option<Layout> {
        let depths = if mips {
            LEAST_LEVELS..=size.width.trailing_zeros().min(size.height.trailing_zeros()) + 1
        } else {
            1..=1
        };
        depths.rev().find_map(|levels| {
            let mut grid = self.grid(size.mip(levels - 1));
            let (cells, unit) = (grid.size, 1 << (levels - 1));
            let place = |guest: &Size| {
                let width = (guest.width * cells.width).div_ceil(self.size.width);
                let height = (guest.height * cells.height).div_ceil(self.size.height);
                let Rect { x, y, .. } = grid.take(Size::new(width + 2, height + 2))?;
                Some(Rect::at((x + 1) * unit, (y + 1) * unit, Size::new(width * unit, height * unit)))
            };
            Some(Layout { size, levels, guests: guests.iter().map(place).collect::<Option<_>>()? })
        })
    }

    /// The texels of a level that the host never reads. Filtering reaches one past those that it uses.
    fn grid(&self, size: Size) -> Grid {
        let (width, height) = (size.width as usize, size.height as usize);
        let covering = |pixel: usize, cells: usize, pixels: u32| {
            pixel * cells / pixels as usize..((pixel + 1) * cells).div_ceil(pixels as usize)
        };
        let mut used = vec![false; size.area()];
        for (y, row) in self.free.chunks(self.size.width as usize).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(PartialEq::eq) {
                let columns = covering(x, width, self.size.width).start
                    ..covering(x + run.len() - 1, width, self.size.width).end;
                for row in covering(y, height, self.size.height).filter(|_| !run[0]) {
                    used[row * width..][columns.clone()].fill(true);
                }
                x += run.len();
            }
        }
        let around =
            |centre: usize, length| [-1, 0, 1].map(|step| self.edge.resolve(centre as isize + step, length));
        let is_free = |cell: usize| {
            around(cell / width, height)
                .iter()
                .all(|y| around(cell % width, width).iter().all(|x| !used[y * width + x]))
        };
        Grid { size, free: (0..size.area()).map(is_free).collect() }
    }
}

struct Grid {
    size: Size,
    free: Vec<bool>,
}

impl Grid {
    /// Takes the first free rectangle of `wanted`, in reading order.
    fn take(&mut self, wanted: Size) -> Option<Rect> {
        let width = self.size.width as usize;
        // How many free cells end at this row, in each column.
        let mut heights = vec![0; width];
        let found = (0..).zip(self.free.chunks(width)).find_map(|(y, row): (u32, _)| {
            heights
                .iter_mut()
                .zip(row)
                .for_each(|(height, free)| *height = if *free { *height + 1 } else { 0 });
            let mut run = 0;
            let last = heights.iter().position(|height| {
                run = if *height >= wanted.height { run + 1 } else { 0 };
                run == wanted.width
            })?;
            Some(Rect::at(last as u32 + 1 - wanted.width, y + 1 - wanted.height, wanted))
        })?;
        for row in self.free.chunks_mut(width).skip(found.y as usize).take(wanted.height as usize) {
            row[found.x as usize..found.right() as usize].fill(false);
        }
        Some(found)
    }
}
