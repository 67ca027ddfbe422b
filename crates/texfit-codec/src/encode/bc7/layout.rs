//! BC7's eight modes and their bits, from the Khronos Data Format Specification, "BPTC".

use std::sync::LazyLock;

use super::partitions::partitions;
use crate::{
    Pixel,
    encode::line::{Parity, Storage, solid_table},
};

/// One row of the specification's table of modes.
#[derive(Clone, Copy)]
pub struct Mode {
    pub subsets: usize,
    /// The bits of the partition's number, or of the rotation and the choice of indices.
    selector_bits: u32,
    colour_bits: u32,
    alpha_bits: u32,
    parity: Parity,
    /// The bits of each index, and of each in the second set if there is one.
    pub index_bits: [u32; 2],
}

#[rustfmt::skip]
pub const MODES: [Mode; 8] = [
    Mode { subsets: 3, selector_bits: 4, colour_bits: 4, alpha_bits: 0, parity: Parity::Own,    index_bits: [3, 0] },
    Mode { subsets: 2, selector_bits: 6, colour_bits: 6, alpha_bits: 0, parity: Parity::Shared, index_bits: [3, 0] },
    Mode { subsets: 3, selector_bits: 6, colour_bits: 5, alpha_bits: 0, parity: Parity::None,   index_bits: [2, 0] },
    Mode { subsets: 2, selector_bits: 6, colour_bits: 7, alpha_bits: 0, parity: Parity::Own,    index_bits: [2, 0] },
    Mode { subsets: 1, selector_bits: 3, colour_bits: 5, alpha_bits: 6, parity: Parity::None,   index_bits: [2, 3] },
    Mode { subsets: 1, selector_bits: 2, colour_bits: 7, alpha_bits: 8, parity: Parity::None,   index_bits: [2, 2] },
    Mode { subsets: 1, selector_bits: 0, colour_bits: 7, alpha_bits: 7, parity: Parity::Own,    index_bits: [4, 0] },
    Mode { subsets: 2, selector_bits: 6, colour_bits: 5, alpha_bits: 5, parity: Parity::Own,    index_bits: [2, 0] },
];

impl Mode {
    /// A line through the colour channels, and through alpha too if that has no indices of its own.
    pub const fn colour_line(self, index_bits: u32) -> Storage {
        let bits = self.colour_bits + !matches!(self.parity, Parity::None) as u32;
        Storage {
            bits: [bits; 4],
            parity: self.parity,
            last_step: (1 << index_bits) - 1,
            blends_in_64ths: true,
        }
    }

    /// The line of an alpha that has indices of its own.
    pub const fn alpha_line(self, index_bits: u32) -> Storage {
        Storage { bits: [self.alpha_bits; 4], ..self.colour_line(index_bits) }
    }
}

/// Two endpoints, each with a byte for every channel's code. A parity bit is the low bit of each code.
pub type Endpoints = [u32; 2];

/// A block in mode 0, 1, 2, 3, 6 or 7, where each subset has one line.
#[inline(always)]
pub fn partitioned_block<const MODE: usize>(
    number: usize,
    mut ends: [Endpoints; 3],
    mut steps: u64,
) -> [u8; 16] {
    let Mode { subsets, index_bits: [bits, _], .. } = MODES[MODE];
    let anchors = partitions(subsets)[number].anchors.map(u32::from);
    let masks = const { &index_masks(MODES[MODE]) }[number];
    for subset in 0..subsets {
        let is_reversed = has_top_bit(steps, anchors[subset], bits);
        ends[subset] = reversed_if(is_reversed, ends[subset]);
        steps ^= masks[subset] * u64::from(is_reversed);
    }
    // Later anchors go first, so that the places of the others do not move.
    for anchor in
        [anchors[1].max(anchors[2]), anchors[1].min(anchors[2])].into_iter().take(subsets - 1).chain([0])
    {
        steps = without_top_bit(steps, anchor, bits);
    }
    let mut block = Bits::header::<MODE>(number as u32, &ends[..subsets]);
    block.push(steps, 16 * bits - subsets as u32);
    block.bits.to_le_bytes()
}

/// One of the two lines of mode 4 or 5.
#[derive(Clone, Copy)]
pub struct Plane {
    /// The bytes of the other line's channels are 0.
    pub ends: Endpoints,
    pub steps: u64,
}

/// A block in mode 4 or 5. The `planes` are in the order of their indices.
#[inline(always)]
pub fn two_plane_block<const MODE: usize>(selector: u32, mut planes: [Plane; 2]) -> [u8; 16] {
    let index_bits = MODES[MODE].index_bits;
    for (plane, bits) in planes.iter_mut().zip(index_bits) {
        let is_reversed = has_top_bit(plane.steps, 0, bits);
        plane.ends = reversed_if(is_reversed, plane.ends);
        plane.steps ^= if is_reversed { (1 << (16 * bits)) - 1 } else { 0 };
    }
    let mut block =
        Bits::header::<MODE>(selector, &[[0, 1].map(|end| planes[0].ends[end] | planes[1].ends[end])]);
    for (plane, bits) in planes.into_iter().zip(index_bits) {
        block.push(without_top_bit(plane.steps, 0, bits), 16 * bits - 1);
    }
    block.bits.to_le_bytes()
}

/// Mode 5 holds any one colour exactly: every 8-bit value is the first step between some two 7-bit codes.
pub fn solid_block([red, green, blue, alpha]: Pixel) -> [u8; 16] {
    static CODES: LazyLock<[([u8; 2], u32); 256]> = LazyLock::new(|| {
        let value = |code: u32| code << 1 | code >> 6;
        solid_table(7, |near, far| (43 * value(near) + 21 * value(far) + 32) / 64)
    });
    let codes = [red, green, blue].map(|value| CODES[usize::from(value)].0);
    let ends = [0, 1].map(|end| u32::from_le_bytes([codes[0][end], codes[1][end], codes[2][end], 0]));
    two_plane_block::<5>(
        0,
        [Plane { ends, steps: 0x5555_5555 }, Plane { ends: [u32::from(alpha) << 24; 2], steps: 0 }],
    )
}

/// An anchor's index must not have its top bit, so a line where it does is stored the other way round.
#[inline(always)]
fn has_top_bit(steps: u64, texel: u32, bits: u32) -> bool {
    steps >> (texel * bits + bits - 1) & 1 == 1
}

#[inline(always)]
fn reversed_if(is_reversed: bool, [first, second]: Endpoints) -> Endpoints {
    let swap = (first ^ second) * u32::from(is_reversed);
    [first ^ swap, second ^ swap]
}

#[inline(always)]
fn without_top_bit(steps: u64, texel: u32, bits: u32) -> u64 {
    let below = (1 << (texel * bits + bits - 1)) - 1;
    steps & below | steps >> 1 & !below
}

/// For each partition and subset, all the bits of its texels' indices.
const fn index_masks(mode: Mode) -> [[u64; 3]; 64] {
    let (partitions, bits) = (partitions(mode.subsets), mode.index_bits[0] as usize);
    let mut masks = [[0; 3]; 64];
    let mut place = 0;
    while place < partitions.len() * 48 {
        let (number, subset, texel) = (place / 48, place / 16 % 3, place % 16);
        let is_member = partitions[number].members[subset] as u64 >> texel & 1;
        masks[number][subset] |= (is_member * ((1 << bits) - 1)) << (texel * bits);
        place += 1;
    }
    masks
}

/// A block that is filled from its lowest bit up.
struct Bits {
    bits: u128,
    length: u32,
}

impl Bits {
    /// `value` must fit in `count` bits.
    #[inline(always)]
    fn push(&mut self, value: impl Into<u128>, count: u32) {
        self.bits |= value.into() << self.length;
        self.length += count;
    }

    /// Everything before the indices.
    #[inline(always)]
    fn header<const MODE: usize>(selector: u32, ends: &[Endpoints]) -> Self {
        let Mode { selector_bits, colour_bits, alpha_bits, parity, .. } = MODES[MODE];
        let mut block = Self { bits: 1 << MODE, length: MODE as u32 + 1 };
        block.push(selector, selector_bits);
        let parity_bits = u32::from(parity != Parity::None);
        for (channel, bits) in (0..).zip([colour_bits, colour_bits, colour_bits, alpha_bits]) {
            for end in ends.as_flattened() {
                block.push(end >> (8 * channel + parity_bits) & ((1 << bits) - 1), bits);
            }
        }
        for [first, second] in ends {
            match parity {
                Parity::None => {}
                Parity::Shared => block.push(first & 1, 1),
                Parity::Own | Parity::Odd => block.push(first & 1 | (second & 1) << 1, 2),
            }
        }
        block
    }
}
