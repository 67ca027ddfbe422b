//! The shape of an atlas, and the room that a sprite takes in it.

use crate::{ColourSpace, Format, Orientation, Size, Swizzle};

/// What an atlas holds, and how it spaces its sprites.
///
/// Each of the last four is settled by the first sprite that states it, if it is `None` here. A sprite that states
/// otherwise is refused. One whose file gives no colour space or orientation is accepted; but one that gives no
/// swizzle or premultiplication has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AtlasOptions {
    /// The format of the pages, and so of every sprite.
    pub format: Format,
    /// The size of each page.
    pub size: Size,
    /// Texels that are kept free after each sprite, on both axes and at the page's edge too.
    pub margin: u32,
    /// How many levels there are below the top one. Sprites then start at multiples of the block size times
    /// 2 to this power, and keep their margin at every level.
    pub mip_depth: u32,
    /// How many pages may be opened.
    pub max_pages: usize,
    /// What the colours mean.
    pub colour_space: Option<ColourSpace>,
    /// Which row of each sprite comes first.
    pub orientation: Option<Orientation>,
    /// Where a shader finds each channel.
    pub swizzle: Option<Swizzle>,
    /// Whether colours are multiplied by alpha.
    pub premultiplied: Option<bool>,
}

/// Why an atlas cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// A side is 0 or past the limit.
    #[error("a page cannot be {0}: each side must be from 1 to {limit}", limit = Size::MAX_SIDE)]
    Size(Size),
    /// The page's levels would not be exact halves, so its sprites would drift between them.
    #[error("a page of {size} cannot be halved {depth} times; choose another size, or fewer mips")]
    MipDepth {
        /// The page's size.
        size: Size,
        /// The depth that was asked for.
        depth: u32,
    },
    /// `max_pages` is 0.
    #[error("an atlas needs at least one page")]
    NoPages,
    /// Not even the smallest sprite, or one cell, would fit.
    #[error("a page of {page} has no room for a sprite of {sprite} and its margin at every mip level")]
    NoRoom {
        /// The page's size.
        page: Size,
        /// The sprite's.
        sprite: Size,
    },
}

impl AtlasOptions {
    /// One page with no mips and a margin of 1.
    pub fn new(format: Format, size: Size) -> Self {
        Self {
            format,
            size,
            margin: 1,
            mip_depth: 0,
            max_pages: 1,
            colour_space: None,
            orientation: None,
            swizzle: None,
            premultiplied: None,
        }
    }

    /// Checks that a page could hold a sprite of `sprite`.
    pub(super) fn check(&self, sprite: Size) -> Result<(), OptionsError> {
        let Self { size, mip_depth: depth, .. } = *self;
        if !size.is_within_limit() {
            Err(OptionsError::Size(size))
        } else if depth > (size.width | size.height).trailing_zeros() {
            Err(OptionsError::MipDepth { size, depth })
        } else if self.max_pages == 0 {
            Err(OptionsError::NoPages)
        } else {
            self.needed(sprite).map(drop).ok_or(OptionsError::NoRoom { page: size, sprite })
        }
    }

    /// The texels that must lie within a page for a sprite of `size`, or `None` if no page has that many.
    pub(super) fn needed(&self, size: Size) -> Option<Size> {
        let side = |texels: u32, block: u32, page: u32| {
            let (texels, margin) = (u64::from(texels), u64::from(self.margin));
            let at_level = |level: u32| {
                let (stored, covered) = ((texels >> level).max(1), texels.div_ceil(1 << level));
                // What an encoder pads a block with looks like its sprite. Without mips, the inset of `uv` avoids it.
                let is_padding_sampled = self.mip_depth > 0 && margin > 0;
                let padded = if is_padding_sampled { stored.next_multiple_of(block.into()) } else { stored };
                (padded.max(covered) + margin) << level
            };
            let needed = (0..=self.mip_depth).map(at_level).max()?;
            (texels > 0 && needed <= page.into()).then_some(needed as u32)
        };
        let block = self.format.block();
        Some(Size::new(
            side(size.width, block.width, self.size.width)?,
            side(size.height, block.height, self.size.height)?,
        ))
    }

    /// Sprites start at multiples of this.
    pub(super) fn alignment(&self) -> Size {
        Size::new(self.format.block().width << self.mip_depth, self.format.block().height << self.mip_depth)
    }
}
