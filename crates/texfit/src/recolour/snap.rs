//! Snaps colours that are a few levels off a kept palette.

use texfit_codec::Pixel;

use super::Kept;
use crate::palette::{Swatches, Tree};

/// In each scheme that has a palette, moves each colour to the nearest entry that is within `tolerance` in every
/// channel.
pub fn snap(swatches: &mut Swatches, kept: &Kept, tolerance: u8) {
    let coordinates = |&[red, green, blue, _]: &Pixel| [red, green, blue].map(f32::from);
    let limit = 3.0 * f32::from(tolerance) * f32::from(tolerance) + 1.0;
    for (scheme, colours) in swatches.schemes.iter_mut().enumerate() {
        let mut entries: Vec<Pixel> =
            kept.entries().filter_map(|entry| kept.colours(entry).nth(scheme)?).collect();
        entries.sort_unstable();
        entries.dedup();
        let tree = Tree::new(&entries.iter().flat_map(coordinates).collect::<Vec<_>>(), 3);
        for colour in colours.iter_mut().filter(|colour| colour[3] > 0) {
            let is_near = |entry: usize| {
                (0..3).all(|channel| entries[entry][channel].abs_diff(colour[channel]) <= tolerance)
            };
            if let Some(entry) = tree.nearest_where(&coordinates(colour), limit, is_near) {
                colour[..3].copy_from_slice(&entries[entry][..3]);
            }
        }
    }
}
