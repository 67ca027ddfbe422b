//! Prepares a source's levels for encoding.

use texfit_codec::Image;
use texfit_runtime::Size;

use super::{
    Content, Edge,
    bleed::bleed,
    coverage::{coverage, restore_coverage},
    normals::renormalise,
    resize::{GENTLE, resize, resize_at_pace},
};

/// How an image will be used, which decides how its levels are made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Surface {
    /// What its channels mean.
    pub content: Content,
    /// Whether it tiles.
    pub edge: Edge,
    /// The least alpha that the game draws, if it tests alpha.
    pub alpha_test: Option<u8>,
}

impl Surface {
    /// The top level of `source`, at `size`.
    pub fn top_level(self, source: &Image, size: Size) -> Image {
        if size != source.size() {
            return self.finish(resize(source, size, self.content, self.edge), self.coverage(source));
        }
        let mut level = source.clone();
        match self.content {
            Content::Colour if !level.is_opaque() => {
                bleed(&mut level, source.pixels().iter().map(|pixel| pixel[3] > 0).collect(), self.edge);
            }
            Content::NormalXy => renormalise(&mut level),
            _ => {}
        }
        level
    }

    /// Every level below a top level of `size`, down to 1x1.
    pub fn mips(self, source: &Image, size: Size) -> impl Iterator<Item = Image> {
        let coverage = self.coverage(source);
        // Each is made from the one above before that was finished, so that corrections do not pile up.
        let mut above: Option<Image> = None;
        (1..size.full_mip_count()).map(move |level| {
            let larger = above.as_ref().unwrap_or(source);
            let smaller = resize_at_pace(larger, size.mip(level), self.content, self.edge, GENTLE);
            self.finish(above.insert(smaller).clone(), coverage)
        })
    }

    fn coverage(self, source: &Image) -> Option<(u8, f64)> {
        self.alpha_test.map(|threshold| (threshold, coverage(source, threshold)))
    }

    fn finish(self, mut level: Image, coverage: Option<(u8, f64)>) -> Image {
        if matches!(self.content, Content::Normal | Content::NormalXy) {
            renormalise(&mut level);
        }
        if let Some((threshold, wanted)) = coverage {
            restore_coverage(&mut level, threshold, wanted);
        }
        level
    }
}
