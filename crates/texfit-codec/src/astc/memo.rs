//! Remembers recent encodings, so that the blocks which animation frames and tiles share are encoded once.
//! A hit gives the bytes that the encoder would, so the output does not depend on what is remembered.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::{LazyLock, Mutex},
};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::arm::{Block, Setup};
use crate::Pixel;

const SLOTS: usize = 1 << 17;

type Slot = Mutex<Option<(u128, Block)>>;

static RECENT: LazyLock<Vec<Slot>> = LazyLock::new(|| (0..SLOTS).map(|_| Slot::default()).collect());

/// As [`Setup::encode`], but only for the blocks that have not been seen.
pub fn encode(setup: Setup, texels: &[Pixel]) -> Vec<Block> {
    let mut hasher = DefaultHasher::new();
    setup.hash(&mut hasher);
    let seed = hasher.finish();

    enum Found {
        Block(Block),
        AtMiss(usize),
    }
    let mut missed_keys = Vec::new();
    let mut missed_texels = Vec::new();
    let found: Vec<Found> = (texels.chunks_exact(setup.block.area()))
        .map(|block_texels| {
            let key = xxh3_128_with_seed(block_texels.as_flattened(), seed);
            match *slot(key) {
                Some((known, block)) if known == key => Found::Block(block),
                _ => Found::AtMiss(missed_keys.iter().rposition(|&missed| missed == key).unwrap_or_else(
                    || {
                        missed_keys.push(key);
                        missed_texels.extend_from_slice(block_texels);
                        missed_keys.len() - 1
                    },
                )),
            }
        })
        .collect();

    let encoded = setup.encode(&mut missed_texels);
    for (&key, &block) in missed_keys.iter().zip(&encoded) {
        *slot(key) = Some((key, block));
    }
    let resolve = |found| match found {
        Found::Block(block) => block,
        Found::AtMiss(index) => encoded[index],
    };
    found.into_iter().map(resolve).collect()
}

fn slot(key: u128) -> std::sync::MutexGuard<'static, Option<(u128, Block)>> {
    RECENT[key as usize % SLOTS].lock().expect("nothing panics under this lock")
}
