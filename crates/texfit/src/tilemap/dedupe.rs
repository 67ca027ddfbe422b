//! Stores equal and mirrored tiles once.

use foldhash::HashMap;
use texfit_pixel::{Flip, Tilemap};

use super::to_bytes;

/// The `pixels` and `map` of `tilemap`, in which every tile is stored, without its repeats.
pub fn dedupe(tilemap: &Tilemap) -> (Vec<u8>, Vec<u8>) {
    let mut stored: HashMap<&[u8], u32> = HashMap::default();
    let (mut pixels, mut cells) = (Vec::new(), Vec::new());
    let (mut across, mut down) = (Vec::new(), Vec::new());
    for tile in tilemap.pixels.chunks(tilemap.tile_bytes()) {
        let find = |tile: &[u8], flip: Flip| stored.get(tile).map(|number| number << 2 | flip.bits());
        let found = find(tile, Flip::NONE)
            .or_else(|| find(mirrored(tile, tilemap, &mut across), Flip::ACROSS))
            .or_else(|| find(upside_down(tile, tilemap, &mut down), Flip::DOWN))
            .or_else(|| find(upside_down(&across, tilemap, &mut down), Flip::BOTH));
        cells.push(found.unwrap_or_else(|| {
            let number = stored.len() as u32;
            stored.insert(tile, number);
            pixels.extend_from_slice(tile);
            number << 2
        }));
    }
    let cell_bits = ((stored.len() as u32 * 4 - 1).ilog2() + 1).next_multiple_of(8);
    (pixels, to_bytes(&cells, 1, cell_bits, true))
}

fn upside_down<'a>(tile: &[u8], tilemap: &Tilemap, output: &'a mut Vec<u8>) -> &'a [u8] {
    output.clear();
    tile.rchunks(tilemap.row_bytes()).for_each(|row| output.extend_from_slice(row));
    output
}

fn mirrored<'a>(tile: &[u8], tilemap: &Tilemap, output: &'a mut Vec<u8>) -> &'a [u8] {
    let (bits, width) = (tilemap.format.bits() as usize, usize::from(tilemap.tile_width));
    output.clear();
    for row in tile.chunks(tilemap.row_bytes()) {
        if bits >= 8 {
            output.extend(row.rchunks(bits / 8).flatten());
            continue;
        }
        let (start, shift) = (output.len(), |x: usize| 8 - bits - x * bits % 8);
        output.resize(start + row.len(), 0);
        for (to, from) in (0..width).rev().enumerate() {
            output[start + to * bits / 8] |=
                (row[from * bits / 8] >> shift(from) & ((1 << bits) - 1)) << shift(to);
        }
    }
    output
}
