//! Reduces colours to a limit, with the least error by texfit's measure.

use texfit_codec::Pixel;

use super::{
    Swatches,
    cluster::{Pinned, Points},
};

/// Where a pixel's alpha is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    /// Beside its entry, exactly. Entries are opaque.
    InPixel,
    /// In its entry, with the colour.
    InPalette,
}

/// Changes the colours of `swatches` so that the visible ones need at most `limit` entries, which is 1 or more.
///
/// `kept` are entries that count towards the limit, each with its colour in every scheme. Their colours in the
/// first scheme stay as they are.
pub fn quantise(swatches: &mut Swatches, limit: usize, alpha: Alpha, kept: &[Vec<Pixel>]) {
    let visible: Vec<usize> = swatches.visible().collect();
    let space = Space { alpha, schemes: swatches.schemes.len() };
    let mut points = Points { dimensions: space.dimensions(), values: Vec::new(), weights: Vec::new() };
    for &swatch in &visible {
        space.append(swatches.colours(swatch), &mut points.values);
        let opacity = if alpha == Alpha::InPixel { swatches.schemes[0][swatch][3] } else { 255 };
        points.weights.push(swatches.counts[swatch] as f64 * f64::from(opacity) * f64::from(opacity));
    }
    let pinned = Pinned { centres: space.points(kept), axes: Space { schemes: 1, ..space }.dimensions() };
    let centres = points.cluster(limit, &pinned);

    // In a fixed order, a pixel that lies between two entries takes the same one when the palette is kept.
    let mut entries: Vec<Vec<Pixel>> =
        centres.chunks(space.dimensions()).map(|centre| space.entry(centre)).collect();
    entries.sort_unstable();
    entries.dedup();
    let may_hide = alpha == Alpha::InPalette && visible.len() < swatches.counts.len();
    for (index, (swatch, (entry, distance))) in
        visible.into_iter().zip(points.assign(&space.points(&entries))).enumerate()
    {
        if may_hide && is_better_hidden(points.point(index), swatches.schemes[0][swatch][3], distance) {
            swatches.schemes.iter_mut().for_each(|scheme| scheme[swatch] = [0; 4]);
            continue;
        }
        let channels = if alpha == Alpha::InPixel { 3 } else { 4 };
        for (scheme, colour) in swatches.schemes.iter_mut().zip(&entries[entry as usize]) {
            scheme[swatch][..channels].copy_from_slice(&colour[..channels]);
        }
    }
}

/// Whether a faint pixel at `point` is nearer to nothing than its squared `distance` from an entry. One that is mostly
/// opaque is never hidden, however dark, since that would be a hole.
pub fn is_better_hidden(point: &[f32], alpha: u8, distance: f32) -> bool {
    alpha < 128 && point.iter().map(|value| value * value).sum::<f32>() < distance
}

/// Coordinates in which distance is error: alpha if entries hold it, and then each scheme's colour times that.
#[derive(Clone, Copy)]
struct Space {
    alpha: Alpha,
    schemes: usize,
}

impl Space {
    fn dimensions(self) -> usize {
        3 * self.schemes + usize::from(self.alpha == Alpha::InPalette)
    }

    fn append(self, colours: impl Iterator<Item = Pixel>, values: &mut Vec<f32>) {
        for (scheme, colour) in colours.enumerate() {
            let [red, green, blue, alpha] = colour.map(f32::from);
            let opacity = if self.alpha == Alpha::InPalette { alpha / 255.0 } else { 1.0 };
            if self.alpha == Alpha::InPalette && scheme == 0 {
                values.push(alpha);
            }
            values.extend_from_slice(&[red * opacity, green * opacity, blue * opacity]);
        }
    }

    fn points(self, entries: &[Vec<Pixel>]) -> Vec<f32> {
        let mut values = Vec::new();
        entries.iter().for_each(|entry| self.append(entry.iter().copied(), &mut values));
        values
    }

    /// The visible entry nearest to `point`.
    fn entry(self, point: &[f32]) -> Vec<Pixel> {
        let (alpha, colours) = match self.alpha {
            Alpha::InPixel => (255.0, point),
            Alpha::InPalette => (point[0].round().clamp(1.0, 255.0), &point[1..]),
        };
        let straight = |colour: &[f32; 3]| {
            let [red, green, blue] = colour.map(|value| (value * 255.0 / alpha).round() as u8);
            [red, green, blue, alpha as u8]
        };
        colours.as_chunks().0.iter().map(straight).collect()
    }
}
