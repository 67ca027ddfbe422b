//! Keeps each block's best encoding.

use fearless_simd::prelude::*;

use super::{
    band::{Batch, Lists, Place},
    lanes::{Float, Int, MOST_LANES, lanes_in},
};
use crate::Pixel;

/// Where a band's blocks go: `BYTES` bytes at `offset` in every `stride`.
pub struct Output<'a, const BYTES: usize> {
    blocks: &'a mut [u8],
    stride: usize,
    offset: usize,
    errors: Vec<f32>,
}

impl<'a, const BYTES: usize> Output<'a, BYTES> {
    pub fn new(blocks: &'a mut [u8], stride: usize, offset: usize) -> Self {
        Self { blocks, stride, offset, errors: Vec::new() }
    }

    #[inline(always)]
    pub fn put(&mut self, place: Place, block: [u8; BYTES]) {
        self.blocks[place.block as usize * self.stride + self.offset..][..BYTES].copy_from_slice(&block);
    }

    /// Stores `pack(lane)` for each block of `batch`.
    #[inline(always)]
    pub fn put_all<S: Simd>(&mut self, batch: &Batch<S>, pack: impl Fn(usize) -> [u8; BYTES]) {
        for (lane, &place) in batch.places.iter().enumerate().take(Float::<S>::LEN) {
            self.put(place, pack(lane));
        }
    }

    /// Stores `pack(lane)` for each block of `batch` that has had no encoding with less `error`.
    #[inline(always)]
    pub fn keep_better<S: Simd>(
        &mut self,
        batch: &Batch<S>,
        error: Float<S>,
        pack: impl Fn(usize) -> [u8; BYTES],
    ) {
        if self.errors.is_empty() {
            self.errors = vec![f32::INFINITY; self.blocks.len() / self.stride];
        }
        // The winners are found without a branch, since which they are cannot be predicted.
        let mut winners = 0;
        for (lane, (place, &error)) in batch.places.iter().zip(error.as_slice()).enumerate() {
            let least = &mut self.errors[place.block as usize];
            winners |= u64::from(error < *least) << lane;
            *least = if error < *least { error } else { *least };
        }
        for lane in lanes_in(winners) {
            self.put(batch.places[lane], pack(lane % Float::<S>::LEN));
        }
    }

    /// Those of `places` whose best error is above `limit`.
    pub fn worse_than(&self, places: &[Place], limit: f32) -> Vec<Place> {
        let mut worse = places.to_vec();
        let mut count = 0;
        for &place in places {
            worse[count] = place;
            count += usize::from(self.errors[place.block as usize] > limit);
        }
        worse.truncate(count);
        worse
    }
}

impl Output<'_, 8> {
    /// Stores the two little-endian `words` of each block of `batch`.
    #[inline(always)]
    pub fn put_words<S: Simd>(&mut self, batch: &Batch<S>, [low, high]: [Int<S>; 2]) {
        let (lanes, (first_half, second_half)) = (Float::<S>::LEN, low.interleave(high));
        let mut words = [0; 2 * MOST_LANES];
        first_half.store_slice(&mut words[..lanes]);
        second_half.store_slice(&mut words[lanes..2 * lanes]);
        let blocks: &[[u8; 8]] = &bytemuck::cast_slice(&words)[..lanes];

        let first = batch.places[0].block as usize;
        if batch.places.get(lanes - 1).is_some_and(|last| last.block as usize == first + lanes - 1) {
            let run = &mut self.blocks[first * self.stride..];
            match self.stride {
                8 => run[..8 * lanes].copy_from_slice(blocks.as_flattened()),
                _ => {
                    let (pairs, half) = (
                        &mut run.as_chunks_mut::<8>().0.as_chunks_mut::<2>().0[..lanes],
                        self.offset / 8 % 2,
                    );
                    pairs.iter_mut().zip(blocks).for_each(|(pair, block)| pair[half] = *block);
                }
            }
        } else {
            self.put_all(batch, |lane| blocks[lane]);
        }
    }
}

/// Stores `encode(colour)` for each solid block, and calls it once for each run of one colour.
pub fn put_solid<const BYTES: usize>(
    lists: &Lists,
    output: &mut Output<BYTES>,
    encode: impl Fn(Pixel) -> [u8; BYTES],
) {
    for run in lists.solid.chunk_by(|one, next| one.1 == next.1) {
        let block = encode(run[0].1);
        run.iter().for_each(|&(place, _)| output.put(place, block));
    }
}
