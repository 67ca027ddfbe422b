//! Gives transparent texels the colour of their neighbours, because filtering reaches it.

use texfit_codec::Image;

use super::Edge;

/// Bilinear filtering reaches one texel out. The rest is for other filters, and for mips that an engine makes.
const RINGS: usize = 3;

/// Colours the texels for which `has_colour` is false, and leaves alpha as it is.
/// Those near a coloured texel take their neighbours' mean; the rest take the image's, which costs least to encode.
pub fn bleed(image: &mut Image, has_colour: Vec<bool>, edge: Edge) {
    let background = mean_colour(image.pixels().iter().copied().filter(|pixel| pixel[3] > 0));
    for (pixel, _) in image.pixels_mut().iter_mut().zip(&has_colour).filter(|(_, has_colour)| !**has_colour) {
        pixel[..3].copy_from_slice(&background);
    }
    spread(image, has_colour, edge, RINGS);
}

/// Colours only the transparent texels that bilinear filtering reaches, which keeps a PNG small.
pub fn bleed_one_ring(image: &mut Image, edge: Edge) {
    let has_colour = image.pixels().iter().map(|pixel| pixel[3] > 0).collect();
    spread(image, has_colour, edge, 1);
}

fn spread(image: &mut Image, mut has_colour: Vec<bool>, edge: Edge, rings: usize) {
    let (width, height) = (image.width(), image.height());
    let neighbours = |index: usize| {
        let (x, y) = ((index % width) as isize, (index / width) as isize);
        let columns = [x - 1, x, x + 1].map(|x| edge.resolve(x, width));
        [y - 1, y, y + 1].map(|y| columns.map(|x| edge.resolve(y, height) * width + x))
    };
    let pixels = image.pixels_mut();
    let mut ring = first_ring(&has_colour, width, edge);
    let mut reached = has_colour.clone();
    ring.iter().for_each(|&index| reached[index] = true);
    for rings_left in (0..rings).rev() {
        let mut next_ring = Vec::new();
        for &index in &ring {
            let around = neighbours(index);
            let coloured = around.as_flattened().iter().filter(|&&other| has_colour[other]);
            let colour = mean_colour(coloured.map(|&other| pixels[other]));
            pixels[index][..3].copy_from_slice(&colour);
            let unreached = |&&other: &&usize| !std::mem::replace(&mut reached[other], true);
            if rings_left > 0 {
                next_ring.extend(around.as_flattened().iter().filter(unreached));
            }
        }
        ring.iter().for_each(|&index| has_colour[index] = true);
        ring = next_ring;
    }
}

/// The texels without colour that touch one with colour.
fn first_ring(has_colour: &[bool], width: usize, edge: Edge) -> Vec<usize> {
    let height = has_colour.len() / width;
    let row = |y: isize| &has_colour[edge.resolve(y, height) * width..][..width];
    let mut ring = Vec::new();
    let mut columns = vec![false; width + 2];
    for y in 0..height as isize {
        for (column, ((above, middle), below)) in
            columns[1..].iter_mut().zip(row(y - 1).iter().zip(row(y)).zip(row(y + 1)))
        {
            *column = above | middle | below;
        }
        columns[0] = columns[1 + edge.resolve(-1, width)];
        columns[width + 1] = columns[1 + edge.resolve(width as isize, width)];
        for (x, (near, has_colour)) in columns.windows(3).zip(row(y)).enumerate() {
            if !has_colour & (near[0] | near[1] | near[2]) {
                ring.push(y as usize * width + x);
            }
        }
    }
    ring
}

/// Weighted by alpha, since faint pixels often have arbitrary colours. Black if there are no pixels.
fn mean_colour(pixels: impl Iterator<Item = [u8; 4]>) -> [u8; 3] {
    let (mut sums, mut total) = ([0_u64; 3], 0);
    for pixel in pixels {
        let weight = u64::from(pixel[3]) + 1;
        total += weight;
        for (sum, value) in sums.iter_mut().zip(pixel) {
            *sum += weight * u64::from(value);
        }
    }
    sums.map(|sum| ((sum + total / 2) / total.max(1)) as u8)
}
