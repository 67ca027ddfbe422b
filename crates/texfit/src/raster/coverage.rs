//! Keeps alpha-tested leaves and fences from thinning out in smaller levels.

use texfit_codec::Image;

/// The share of texels whose alpha is at least `threshold`.
pub fn coverage(image: &Image, threshold: u8) -> f64 {
    image.pixels().iter().filter(|pixel| pixel[3] >= threshold).count() as f64 / image.size().area() as f64
}

/// Remaps alpha so that `wanted` of the texels pass `threshold`, as nearly as their values allow.
/// Alphas of 0 and 255 stay as they are, and so does the order of all others.
pub fn restore_coverage(image: &mut Image, threshold: u8, wanted: f64) {
    let mut passing = [0_usize; 256];
    image.pixels().iter().for_each(|pixel| passing[usize::from(pixel[3])] += 1);
    (0..255).rev().for_each(|alpha| passing[alpha] += passing[alpha + 1]);

    let wanted_texels = (wanted * image.size().area() as f64).round() as usize;
    let miss = |cut: &u8| (passing[usize::from(*cut)].abs_diff(wanted_texels), cut.abs_diff(threshold));
    let (cut, threshold) = (u32::from((1..=255).min_by_key(miss).unwrap_or(threshold)), u32::from(threshold));
    for pixel in image.pixels_mut().iter_mut().filter(|pixel| pixel[3] != 255) {
        let alpha = u32::from(pixel[3]);
        pixel[3] = match alpha.checked_sub(cut) {
            None => alpha * threshold / cut,
            Some(above) => threshold + above * (255 - threshold) / (255 - cut),
        } as u8;
    }
}
