//! Decodes BC through `bcdec_rs`, and ETC through `texture2ddecoder`.

use rayon::prelude::*;
use texture2ddecoder as etc;

use crate::{Error, Format, Image, Pixel, Size, eac};

const TEXELS_PER_JOB: usize = 1 << 16;

/// A block's texels, in rows.
type Tile = [Pixel; 16];

pub fn decode(blocks: &[u8], format: Format, size: Size) -> Result<Image, Error> {
    Ok(match format {
        Format::Bc1 => decode_all(blocks, size, |block: &[u8; 8]| bc_colour(block, bcdec_rs::bc1)),
        Format::Bc2 => decode_all(blocks, size, |block: &[u8; 16]| bc_colour(block, bcdec_rs::bc2)),
        Format::Bc3 => decode_all(blocks, size, |block: &[u8; 16]| bc_colour(block, bcdec_rs::bc3)),
        Format::Bc7 => decode_all(blocks, size, |block: &[u8; 16]| bc_colour(block, bcdec_rs::bc7)),
        Format::Bc4 => decode_all(blocks, size, |block: &[u8; 8]| channels(block, bc4)),
        Format::Bc5 => decode_all(blocks, size, |block: &[u8; 16]| channels(block, bc4)),
        Format::Bc4Signed => decode_all(blocks, size, |block: &[u8; 8]| channels(block, signed_bc4)),
        Format::Bc5Signed => decode_all(blocks, size, |block: &[u8; 16]| channels(block, signed_bc4)),
        Format::Etc1 | Format::Etc2Rgb => {
            decode_all(blocks, size, |block: &[u8; 8]| etc_colour(block, etc::decode_etc2_rgb_block))
        }
        Format::Etc2Rgba1 => decode_all(blocks, size, punch_through),
        Format::Etc2Rgba8 => {
            decode_all(blocks, size, |block: &[u8; 16]| etc_colour(block, etc::decode_etc2_rgba8_block))
        }
        // The library's decoder for these reads their indices in the wrong order.
        Format::EacR11 => decode_all(blocks, size, |block: &[u8; 8]| channels(block, eac::decode_r11)),
        Format::EacRg11 => decode_all(blocks, size, |block: &[u8; 16]| channels(block, eac::decode_r11)),
        _ => return Err(Error::NoDecoder(format)),
    })
}

fn decode_all<const BYTES: usize>(
    blocks: &[u8],
    size: Size,
    decode_block: impl Fn(&[u8; BYTES]) -> Tile + Sync,
) -> Image {
    let width = size.width as usize;
    let mut pixels = vec![[0; 4]; size.area()];
    let block_rows = pixels.par_chunks_mut(4 * width).zip(blocks.as_chunks().0.par_chunks(width.div_ceil(4)));
    block_rows.with_min_len(TEXELS_PER_JOB.div_ceil(4 * width)).for_each(|(rows, blocks)| {
        for (left, block) in (0..width).step_by(4).zip(blocks) {
            for (row, texels) in rows.chunks_exact_mut(width).zip(decode_block(block).as_chunks::<4>().0) {
                match row[left..].first_chunk_mut() {
                    Some(whole) => *whole = *texels,
                    None => row[left..].copy_from_slice(&texels[..width - left]),
                }
            }
        }
    });
    Image::new(size, pixels)
}

#[inline]
fn bc_colour(block: &[u8], decode_block: fn(&[u8], &mut [u8], usize)) -> Tile {
    let mut tile = [[0; 4]; 16];
    decode_block(block, tile.as_flattened_mut(), 4 * size_of::<Pixel>());
    tile
}

#[inline]
fn etc_colour(block: &[u8], decode_block: fn(&[u8], &mut [u32])) -> Tile {
    let mut argb_words = [u32::MAX; 16];
    decode_block(block, &mut argb_words);
    argb_words.map(|word| word.rotate_left(8).to_be_bytes())
}

/// The specification makes a transparent texel black, and the library leaves a colour in it.
fn punch_through(block: &[u8; 8]) -> Tile {
    etc_colour(block, etc::decode_etc2_rgba1_block).map(|texel| if texel[3] == 0 { [0; 4] } else { texel })
}

/// Red, or red and green, each from eight bytes of its own.
#[inline]
fn channels(block: &[u8], decode_channel: fn(&[u8; 8]) -> [u8; 16]) -> Tile {
    let mut tile = [[0, 0, 0, 255]; 16];
    for (channel, half) in block.as_chunks().0.iter().enumerate() {
        tile.iter_mut().zip(decode_channel(half)).for_each(|(texel, value)| texel[channel] = value);
    }
    tile
}

fn bc4(block: &[u8; 8]) -> [u8; 16] {
    let mut values = [0; 16];
    bcdec_rs::bc4(block, &mut values, 4, false);
    values
}

fn signed_bc4(block: &[u8; 8]) -> [u8; 16] {
    let mut values = [0; 16];
    bcdec_rs::bc4(block, &mut values, 4, true);
    values.map(|value| (((i32::from(value as i8).max(-127) + 127) * 255 + 127) / 254) as u8)
}
