//! How much each texel's colour counts.

use std::ops::Range;

use crate::Image;

/// How much a transparent texel's colour counts, against a visible neighbour's. Half a texel off the grid,
/// filtering shows half of its error, and so a quarter of the square.
pub const FRINGE: f32 = 0.25;

/// How much an error in alpha counts, against one in an opaque colour. It shows in the premultiplied colour too.
pub const ALPHA_WEIGHT: f32 = 2.0;

/// For each texel of `rows`, the largest alpha in its 3x3 neighbourhood. It wraps at the edges, as the texture may.
#[inline(always)]
pub fn largest_alpha_nearby(image: &Image, rows: Range<usize>) -> Vec<u8> {
    let (width, height) = (image.width(), image.height());
    let mut alphas = vec![0; width * (rows.len() + 2)];
    for (alphas, y) in alphas.chunks_exact_mut(width).zip(rows.start + height - 1..) {
        for (alpha, &pixel) in alphas.iter_mut().zip(image.row(y % height)) {
            *alpha = (u32::from_le_bytes(pixel) >> 24) as u8;
        }
    }
    let mut largest = vec![0; width * rows.len()];
    let mut columns = vec![0; width + 2];
    for (y, largest) in largest.chunks_exact_mut(width).enumerate() {
        let above = &alphas[y * width..];
        largest_of_three([above, &above[width..], &above[2 * width..]], &mut columns[1..=width]);
        (columns[0], columns[width + 1]) = (columns[width], columns[1]);
        largest_of_three([&columns, &columns[1..], &columns[2..]], largest);
    }
    largest
}

#[inline(always)]
fn largest_of_three([first, second, third]: [&[u8]; 3], output: &mut [u8]) {
    for (output, ((first, second), third)) in output.iter_mut().zip(first.iter().zip(second).zip(third)) {
        *output = *first.max(second).max(third);
    }
}
