//! A Gaussian blur of a plane of numbers.

use std::ops::{Add, Mul};

/// Blurs `values`, which lie in rows of `width`. Beyond an edge, the plane is mirrored.
pub fn blur<T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>>(
    values: &[T],
    width: usize,
    sigma: f32,
) -> Vec<T> {
    let (reach, height) = ((3.0 * sigma).ceil() as isize, values.len() / width);
    let mut weights: Vec<f32> =
        (-reach..=reach).map(|step| libm::expf(-((step * step) as f32) / (2.0 * sigma * sigma))).collect();
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    let mirrored = |position: isize, length: usize| {
        let folded = position.rem_euclid(2 * length as isize) as usize;
        folded.min(2 * length - 1 - folded)
    };
    let add = |sums: &mut [T], row: &[T], weight: f32| {
        sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum = *sum + value * weight)
    };

    let mut blurred = vec![T::default(); values.len()];
    let (mut down, mut padded) = (vec![T::default(); width], Vec::new());
    for (y, sums) in (0..).zip(blurred.chunks_mut(width)) {
        down.fill(T::default());
        (-reach..).zip(&weights).for_each(|(step, &weight)| {
            add(&mut down, &values[mirrored(y + step, height) * width..], weight)
        });
        padded.clear();
        padded.extend((-reach..0).map(|x| down[mirrored(x, width)]));
        padded.extend_from_slice(&down);
        padded.extend((0..reach).map(|past| down[mirrored(width as isize + past, width)]));
        weights.iter().enumerate().for_each(|(start, &weight)| add(sums, &padded[start..], weight));
    }
    blurred
}
