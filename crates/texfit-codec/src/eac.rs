//! EAC: one channel as a base, plus a multiple of one of 16 patterns. From the Khronos Data Format
//! Specification, "ETC2 Compressed Texture Image Formats".

/// The eight offsets of each pattern.
pub const PATTERNS: [[i8; 8]; 16] = {
    // The positive half mirrors the negative half around -1/2.
    const NEGATIVE: [[i8; 4]; 16] = [
        [-3, -6, -9, -15],
        [-3, -7, -10, -13],
        [-2, -5, -8, -13],
        [-2, -4, -6, -13],
        [-3, -6, -8, -12],
        [-3, -7, -9, -11],
        [-4, -7, -8, -11],
        [-3, -5, -8, -11],
        [-2, -6, -8, -10],
        [-2, -5, -8, -10],
        [-2, -4, -8, -10],
        [-2, -5, -7, -10],
        [-3, -4, -7, -10],
        [-1, -2, -3, -10],
        [-4, -6, -8, -9],
        [-3, -5, -7, -9],
    ];
    let mut patterns = [[0; 8]; 16];
    let mut number = 0;
    while number < 16 {
        let [first, second, third, fourth] = NEGATIVE[number];
        patterns[number] = [first, second, third, fourth, !first, !second, !third, !fourth];
        number += 1;
    }
    patterns
};

/// The texels of an 11-bit block, in rows, rounded to 8 bits.
pub fn decode_r11(block: &[u8; 8]) -> [u8; 16] {
    let [base, multiplier, pattern] = [block[0], block[1] >> 4, block[1] & 15].map(i32::from);
    let values = PATTERNS[pattern as usize].map(|offset| {
        let value = (base * 8 + 4 + i32::from(offset) * (multiplier * 8).max(1)).clamp(0, 2047);
        ((value * 255 + 1023) / 2047) as u8
    });
    let indices = u64::from_be_bytes(*block);
    // Indices run down the columns.
    std::array::from_fn(|texel| values[(indices >> (45 - 3 * (texel % 4 * 4 + texel / 4)) & 7) as usize])
}
