//! Where sprites are, apart from their blocks.

use super::{AtlasOptions, Handle, OptionsError, free_space::FreeSpace, handle::Table};
use crate::{Rect, Size};

/// Where a sprite is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placement {
    /// Its name in the atlas.
    pub handle: Handle,
    /// Its page, from 0.
    pub page: usize,
    /// Its texels, at their true size. `y` counts from the page's first stored row.
    pub rect: Rect,
    /// The size of that page.
    pub page_size: Size,
}

impl Placement {
    /// The least u and v and then the greatest, inset by half a texel, so that bilinear filtering stays inside.
    pub fn uv(&self) -> [f32; 4] {
        self.uv_at(0)
    }

    /// As [`uv`](Self::uv), for a mip level. Clamp to this to keep the margin out of that level's edges.
    pub fn uv_at(&self, level: u32) -> [f32; 4] {
        let (rect, page) = (self.rect.mip(level), self.page_size.mip(level));
        let u = |texel: u32| (texel as f32 + 0.5) / page.width as f32;
        let v = |texel: u32| (texel as f32 + 0.5) / page.height as f32;
        [u(rect.x), v(rect.y), u(rect.right() - 1), v(rect.bottom() - 1)]
    }
}

/// Gives out places on pages. An [`Atlas`](super::Atlas) has one; alone, it serves a game that copies on the GPU.
#[derive(Debug)]
pub struct Layout {
    options: AtlasOptions,
    pages: Vec<FreeSpace>,
    /// Each sprite, with all the texels that it keeps from others.
    sprites: Table<(Placement, Rect)>,
}

impl Layout {
    /// One empty page.
    pub fn new(options: AtlasOptions) -> Result<Self, OptionsError> {
        options.check(Size::new(1, 1))?;
        Ok(Self { options, pages: vec![FreeSpace::new(options.size)], sprites: Table::new() })
    }

    /// Places a sprite of `size` on the first page that has room for it.
    pub fn insert(&mut self, size: Size) -> Option<Placement> {
        let (needed, page_size) = (self.options.needed(size)?, self.options.size);
        let alignment = self.options.alignment();
        let mut pages = self.pages.iter_mut().enumerate();
        let (page, reserved) =
            pages.find_map(|(page, space)| Some((page, space.take(needed, alignment)?))).or_else(|| {
                self.can_open_page().then(|| self.pages.push(FreeSpace::new(page_size)))?;
                Some((self.pages.len() - 1, self.pages.last_mut()?.take(needed, alignment)?))
            })?;
        let sprite = |handle| {
            (Placement { handle, page, rect: Rect::at(reserved.x, reserved.y, size), page_size }, reserved)
        };
        Some(self.sprites.insert(sprite).0)
    }

    fn can_open_page(&self) -> bool {
        self.pages.len() < self.options.max_pages
    }

    /// Frees a sprite's place, and returns where it was.
    pub fn remove(&mut self, handle: Handle) -> Option<Placement> {
        let (placement, reserved) = self.sprites.remove(handle)?;
        self.pages[placement.page].give_back(reserved);
        Some(placement)
    }

    /// Where a sprite is, unless it has been removed.
    pub fn get(&self, handle: Handle) -> Option<Placement> {
        self.sprites.get(handle).map(|&(placement, _)| placement)
    }

    /// Whether [`insert`](Self::insert) would succeed.
    pub fn would_fit(&self, size: Size) -> bool {
        let has_room = |needed| self.can_open_page() || self.pages.iter().any(|space| space.has_room(needed));
        self.options.needed(size).is_some_and(has_room)
    }

    /// Every sprite.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.sprites.values().map(|&(placement, _)| placement)
    }

    /// How many pages have been opened. None is ever closed.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The share of the open pages that sprites take, with their margins, from 0 to 1.
    pub fn fullness(&self) -> f64 {
        let reserved: usize = self.sprites.values().map(|(_, reserved)| reserved.size().area()).sum();
        reserved as f64 / (self.options.size.area() * self.pages.len()) as f64
    }
}
