//! The CPU's copy of an atlas's blocks, and which of them the GPU lacks.

use std::borrow::Cow;

use super::{AtlasOptions, Failure, Placement, filler};
use crate::{Format, Rect, Size, Swizzle, Texture, container::ReadError};

/// A rectangle of one level that the GPU's texture needs.
#[derive(Debug, Clone, Copy)]
pub struct Upload<'a> {
    /// The page. One that has not been seen before needs a new texture.
    pub page: usize,
    /// The mip level.
    pub level: u32,
    /// The texels: whole blocks, but cut off at the level's edge, as OpenGL and Vulkan take them.
    pub rect: Rect,
    /// The blocks across and down. WebGPU takes these, times the block size.
    pub blocks: Size,
    /// From the first block to the last, with the rest of the page between the rows.
    pub bytes: &'a [u8],
    /// From the start of one row of blocks in `bytes` to that of the next.
    pub stride: usize,
    row_bytes: usize,
}

impl<'a> Upload<'a> {
    /// Each row of blocks.
    pub fn rows(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let row_bytes = self.row_bytes;
        self.bytes.chunks(self.stride).map(move |row| &row[..row_bytes])
    }

    /// The rows with nothing between them, for an API that takes no stride.
    pub fn packed(&self) -> Cow<'a, [u8]> {
        if self.stride == self.row_bytes {
            self.bytes.into()
        } else {
            self.rows().collect::<Vec<_>>().concat().into()
        }
    }

    /// The bytes of its blocks.
    pub fn byte_count(&self) -> usize {
        self.row_bytes * self.blocks.height as usize
    }
}

#[derive(Debug)]
struct Page {
    levels: Vec<Vec<u8>>,
    /// Rectangles of the top level.
    changed: Vec<Rect>,
    changed_area: usize,
}

impl Page {
    /// Changes that add up to a page become one, so the list stays short even if it is never flushed.
    fn note_change(&mut self, rect: Rect, page: Size) {
        // A sprite often takes the place of one that has just been cleared.
        let is_replaced = |last: &mut Rect| (last.x, last.y) == (rect.x, rect.y) && last.size() != page;
        let replaced = self.changed.pop_if(is_replaced).map_or(Size::new(0, 0), Rect::size);
        let size = Size::new(rect.width.max(replaced.width), rect.height.max(replaced.height));
        self.changed.push(Rect::at(rect.x, rect.y, size));
        self.changed_area += size.area() - replaced.area();
        if self.changed_area >= page.area() {
            self.change_all(page);
        }
    }

    fn change_all(&mut self, page: Size) {
        self.changed.clear();
        self.changed.push(Rect::at(0, 0, page));
        self.changed_area = page.area();
    }
}

/// Where the blocks of a rectangle are in the bytes of a level.
struct Span {
    start: usize,
    stride: usize,
    row_bytes: usize,
    blocks: Size,
}

impl Span {
    fn new(options: &AtlasOptions, top: Rect, level: u32) -> Self {
        let (block, block_bytes) = (options.format.block(), options.format.info().block_bytes);
        let rect = top.mip(level);
        let stride = options.size.mip(level).in_blocks(block).width as usize * block_bytes;
        let start = (rect.y / block.height) as usize * stride + (rect.x / block.width) as usize * block_bytes;
        let blocks = rect.size().in_blocks(block);
        Self { start, stride, row_bytes: blocks.width as usize * block_bytes, blocks }
    }

    fn range(&self) -> std::ops::Range<usize> {
        self.start..self.start + (self.blocks.height as usize - 1) * self.stride + self.row_bytes
    }

    fn rows_mut<'a>(&self, level: &'a mut [u8]) -> impl Iterator<Item = &'a mut [u8]> {
        level[self.range()].chunks_mut(self.stride).map(|row| &mut row[..self.row_bytes])
    }
}

#[derive(Debug)]
pub struct Pages {
    options: AtlasOptions,
    pages: Vec<Page>,
    /// A page's width of blocks that show nothing.
    empty_row: Vec<u8>,
}

impl Pages {
    pub fn new(options: AtlasOptions) -> Self {
        let empty_row = filler::block(options.format)
            .repeat(options.size.in_blocks(options.format.block()).width as usize);
        let mut pages = Self { options, pages: Vec::new(), empty_row };
        pages.open();
        pages
    }

    fn open(&mut self) {
        let AtlasOptions { format, size, mip_depth, .. } = self.options;
        let level = |level| filler::block(format).repeat(size.mip(level).in_blocks(format.block()).area());
        let mut page =
            Page { levels: (0..=mip_depth).map(level).collect(), changed: Vec::new(), changed_area: 0 };
        page.change_all(size);
        self.pages.push(page);
    }

    pub fn options(&self) -> &AtlasOptions {
        &self.options
    }

    /// Whether the blocks of `sprite` would look on a page as they do alone.
    pub fn check(&self, sprite: &Texture) -> Result<(), Failure> {
        fn clash<T: PartialEq>(found: Option<T>, wanted: Option<T>) -> Option<T> {
            found.filter(|found| wanted.is_some_and(|wanted| wanted != *found))
        }
        let options = &self.options;
        let needed = sprite.size.full_mip_count().min(options.mip_depth + 1) as usize;
        Err(if !sprite.is_consistent() {
            ReadError::Inconsistent("its levels do not match its size and format".to_owned()).into()
        } else if sprite.format != options.format
            && (sprite.format, options.format) != (Format::Etc1, Format::Etc2Rgb)
        {
            Failure::Format { found: sprite.format, wanted: options.format }
        } else if let Some(found) = clash(sprite.colour_space, options.colour_space) {
            Failure::ColourSpace(found)
        } else if let Some(found) = clash(sprite.orientation, options.orientation) {
            Failure::Orientation(found)
        } else if sprite.mirrored {
            Failure::Differs("running from right to left")
        } else if clash(self.swizzle_of(sprite), options.swizzle).is_some() {
            Failure::Differs("its swizzle")
        } else if clash(Some(sprite.premultiplied), options.premultiplied).is_some() {
            Failure::Differs("whether alpha is premultiplied")
        } else if sprite.levels.len() < needed {
            Failure::TooFewLevels { found: sprite.levels.len(), needed }
        } else {
            return Ok(());
        })
    }

    /// BC1 is labelled with alpha or without, and most of it suits either.
    fn swizzle_of(&self, sprite: &Texture) -> Option<Swizzle> {
        let may_suit_either = [Swizzle::IDENTITY, Swizzle::OPAQUE].contains(&sprite.swizzle)
            && self.options.swizzle != Some(sprite.swizzle);
        Some(sprite.swizzle).filter(|_| !(may_suit_either && sprite.is_bc1_without_holes()))
    }

    /// Copies in a sprite that has passed [`check`](Self::check).
    pub fn write(&mut self, placement: &Placement, sprite: &Texture) {
        self.options.colour_space = self.options.colour_space.or(sprite.colour_space);
        self.options.orientation = self.options.orientation.or(sprite.orientation);
        self.options.swizzle = self.options.swizzle.or_else(|| self.swizzle_of(sprite));
        self.options.premultiplied = Some(sprite.premultiplied);
        while self.pages.len() <= placement.page {
            self.open();
        }
        let page = &mut self.pages[placement.page];
        for (level, bytes) in page.levels.iter_mut().enumerate() {
            let span = Span::new(&self.options, placement.rect, level as u32);
            // A small sprite stays at one texel.
            let rows = sprite.levels[level.min(sprite.levels.len() - 1)].chunks_exact(span.row_bytes);
            span.rows_mut(bytes).zip(rows).for_each(|(to, from)| to.copy_from_slice(from));
        }
        page.note_change(placement.rect, self.options.size);
    }

    pub fn clear(&mut self, placement: &Placement) {
        let page = &mut self.pages[placement.page];
        for (level, bytes) in (0..).zip(&mut page.levels) {
            let span = Span::new(&self.options, placement.rect, level);
            span.rows_mut(bytes).for_each(|row| row.copy_from_slice(&self.empty_row[..row.len()]));
        }
        page.note_change(placement.rect, self.options.size);
    }

    pub fn flush(&mut self, mut upload: impl FnMut(Upload)) {
        let AtlasOptions { format, size, .. } = self.options;
        for (number, page) in self.pages.iter_mut().enumerate() {
            page.changed_area = 0;
            for top in page.changed.drain(..) {
                for (level, bytes) in (0..).zip(&page.levels) {
                    let (span, rect) = (Span::new(&self.options, top, level), top.mip(level));
                    let rect = Rect::at(rect.x, rect.y, rect.size().to_whole_blocks(format.block()))
                        .clipped(size.mip(level));
                    let Span { stride, row_bytes, blocks, .. } = span;
                    upload(Upload {
                        page: number,
                        level,
                        rect,
                        blocks,
                        bytes: &bytes[span.range()],
                        stride,
                        row_bytes,
                    });
                }
            }
        }
    }

    pub fn invalidate(&mut self) {
        self.pages.iter_mut().for_each(|page| page.change_all(self.options.size));
    }

    pub fn texture(&self, page: usize) -> Option<Texture<'_>> {
        let levels = self.pages.get(page)?.levels.iter().map(Cow::from).collect();
        Some(Texture {
            colour_space: self.options.colour_space,
            orientation: self.options.orientation,
            swizzle: self.options.swizzle.unwrap_or(Swizzle::IDENTITY),
            premultiplied: self.options.premultiplied == Some(true),
            ..Texture::new(self.options.format, self.options.size, levels)
        })
    }
}
