//! Normal maps: unit vectors, with each component stored from 0 to 255.

use glam::{Vec3, Vec3A};
use texfit_codec::{Image, Pixel};

#[inline]
fn vector([x, y, z, _]: Pixel) -> Vec3A {
    (Vec3A::new(x.into(), y.into(), z.into()) - 127.5) * (1.0 / 127.5)
}

/// No stored vector has length 0, since no component can be 0.
#[inline]
pub fn unit_vector(pixel: Pixel) -> Vec3A {
    let vector = vector(pixel);
    vector / squared_length(vector).sqrt()
}

/// The unit vector that a shader derives from X and Y alone.
#[inline]
pub fn derived_unit_vector(pixel: Pixel) -> Vec3A {
    let flat = vector(pixel).with_z(0.0);
    let squared = squared_length(flat);
    if squared < 1.0 { flat.with_z((1.0 - squared).sqrt()) } else { flat / squared.sqrt() }
}

/// Adds in one order on every CPU, which `Vec3A::length_squared` does not promise.
#[inline]
pub fn squared_length(vector: Vec3A) -> f32 {
    Vec3::from(vector).length_squared()
}

pub fn renormalise(image: &mut Image) {
    store_each(image, unit_vector);
}

/// Fills in blue, where only X and Y were stored.
pub fn derive_z(image: &mut Image) {
    store_each(image, derived_unit_vector);
}

fn store_each(image: &mut Image, vector_of: impl Fn(Pixel) -> Vec3A) {
    for pixel in image.pixels_mut() {
        let stored = vector_of(*pixel) * 127.5 + 128.0;
        pixel[..3].copy_from_slice(&stored.to_array().map(|component| component as u8));
    }
}

/// Whether nearly all pixels are near-unit vectors that point out of the surface.
pub fn is_normal_map(image: &Image) -> bool {
    let is_unit = |vector: &Vec3A| (0.72..1.3).contains(&squared_length(*vector)) && vector.z > -0.05;
    let (mut count, mut sum) = (0, glam::DVec3::ZERO);
    for vector in image.pixels().iter().map(|&pixel| vector(pixel)).filter(is_unit) {
        count += 1;
        sum += vector.as_dvec3();
    }
    // Many single colours are unit vectors too, but only a normal map's point straight out on average.
    count * 10 >= image.size().area() * 9 && sum.truncate().length() < 0.4 * sum.z
}
