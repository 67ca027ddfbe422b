//! An order in which neighbouring entries look alike, so that a palette is easy to edit.

use glam::Vec3;
use texfit_codec::Pixel;

use super::Tree;
use crate::raster::{ColourSpace, Light};

/// The indices of `colours`, from the darkest and then always to the nearest that is left, by CIE76.
/// It depends on which colours there are and not on how they are listed, but for those that are equal.
pub fn walk_order(colours: &[Pixel]) -> Vec<usize> {
    let mut sorted: Vec<usize> = (0..colours.len()).collect();
    sorted.sort_by_key(|&index| colours[index]);
    let stops: Vec<&[usize]> =
        sorted.chunk_by(|&one, &other| colours[one][..3] == colours[other][..3]).collect();
    let places: Vec<[f32; 3]> = stops.iter().map(|stop| lab(colours[stop[0]])).collect();
    let mut tree = Tree::new(places.as_flattened(), 3);

    let mut order = Vec::with_capacity(colours.len());
    let mut next = (0..stops.len()).min_by(|&one, &other| places[one][0].total_cmp(&places[other][0]));
    while let Some(stop) = next {
        order.extend(stops[stop]);
        tree.remove(stop);
        next = tree.nearest(&places[stop]).map(|(stop, _)| stop);
    }
    order
}

/// CIE L*a*b* with a D65 white, in which CIE76 is the plain distance.
fn lab(colour: Pixel) -> [f32; 3] {
    const TO_XYZ: [Vec3; 3] = [
        Vec3::new(0.412_456_4, 0.357_576_1, 0.180_437_5),
        Vec3::new(0.212_672_9, 0.715_152_2, 0.072_175),
        Vec3::new(0.019_333_9, 0.119_192, 0.950_304_1),
    ];
    let linear = Light::of(ColourSpace::Srgb).linear(colour).truncate();
    let [x, y, z] = TO_XYZ.map(|weights| match weights.dot(linear) / weights.element_sum() {
        share if share > 216.0 / 24_389.0 => libm::cbrtf(share),
        share => share * (841.0 / 108.0) + 4.0 / 29.0,
    });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn srgb_red_has_its_published_lab_values() {
        let differences = lab([255, 0, 0, 255]).into_iter().zip([53.24, 80.09, 67.20]);
        assert!(differences.map(|(found, published)| (found - published).abs()).all(|error| error < 0.01));
    }

    #[test]
    fn each_step_goes_to_the_nearest_colour_that_is_left() {
        let mut random = fastrand::Rng::with_seed(2);
        let colours: Vec<Pixel> =
            (0..500).map(|_| [random.u8(..), random.u8(..), random.u8(..), 255]).collect();
        let walk: Vec<Vec3> =
            walk_order(&colours).into_iter().map(|index| lab(colours[index]).into()).collect();
        assert_eq!(walk.len(), colours.len());
        for (step, here) in walk.iter().enumerate().skip(1) {
            let from = walk[step - 1];
            assert!(walk[step..].iter().all(|later| later.distance(from) > here.distance(from) - 1e-3));
        }
    }
}
