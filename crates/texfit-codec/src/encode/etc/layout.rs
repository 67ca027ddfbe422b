//! The bits of ETC2's colour modes, from the Khronos Data Format Specification, "ETC2".
//!
//! A block is one big-endian word. ETC1's differential mode stores each channel as five bits and a 3-bit
//! difference. ETC2 hides three more modes where that sum would overflow: T in red, H in green, planar in blue.

/// For each table, the small and the large amount that is added to or taken from a half's colour.
pub const MODIFIERS: [[f32; 2]; 8] = [
    [2.0, 8.0],
    [5.0, 17.0],
    [9.0, 29.0],
    [13.0, 42.0],
    [18.0, 60.0],
    [24.0, 80.0],
    [33.0, 106.0],
    [47.0, 183.0],
];

/// The distances of the T and H modes.
pub const DISTANCES: [f32; 8] = [3.0, 6.0, 11.0, 16.0, 23.0, 32.0, 41.0, 64.0];

/// Clear in the individual mode. In the format with 1-bit alpha, it is clear in a block that has holes.
pub const DIFFERENTIAL: u64 = 1 << 33;

/// The index of a hole.
pub const HOLE: i32 = 2;

/// The indices of a block in which every texel has `index`.
pub const fn same_indices(index: u32) -> u32 {
    (index >> 1) * 0xFFFF_0000 + (index & 1) * 0xFFFF
}

/// Red, green and blue codes, a byte each, with red the lowest.
pub type Codes = u32;

fn split(codes: Codes) -> [u64; 3] {
    [codes & 0xFF, codes >> 8 & 0xFF, codes >> 16 & 0xFF].map(u64::from)
}

/// Two halves with a colour and a table each: side by side, or one above the other if `flipped`.
#[inline(always)]
pub fn halves(
    is_individual: bool,
    [first, second]: [Codes; 2],
    tables: [u32; 2],
    flipped: bool,
    indices: u32,
) -> u64 {
    let differences = ((second | 0x20_2020) - first) & 0x07_0707;
    let (colours, mode) =
        if is_individual { (first << 4 | second, 0) } else { (first << 3 | differences, DIFFERENTIAL) };
    u64::from(colours.swap_bytes() | tables[0] << 5 | tables[1] << 2 | u32::from(flipped)) << 32
        | mode
        | u64::from(indices)
}

/// One colour alone, and another with a step up and down.
pub fn t_mode([lone, stepped]: [Codes; 2], distance: u32, indices: u32) -> u64 {
    let ([red, green, blue], [second_red, second_green, second_blue]) = (split(lone), split(stepped));
    let colours = (red >> 2) << 59
        | (red & 3) << 56
        | green << 52
        | blue << 48
        | second_red << 44
        | second_green << 40
        | second_blue << 36;
    let distance = u64::from(distance);
    overflow(colours, RED) | (distance >> 1) << 34 | DIFFERENTIAL | (distance & 1) << 32 | u64::from(indices)
}

/// Two colours, each with a step up and down. Their order holds the distance's low bit, so if they are equal
/// that bit must be set.
pub fn h_mode(mut colours: [Codes; 2], distance: u32, mut indices: u32) -> u64 {
    if (split(colours[0]) >= split(colours[1])) != (distance & 1 == 1) {
        colours.reverse();
        indices ^= same_indices(2);
    }
    let ([red, green, blue], [second_red, second_green, second_blue]) =
        (split(colours[0]), split(colours[1]));
    let first = red << 59 | (green >> 1) << 56 | (green & 1) << 52 | (blue >> 3) << 51 | (blue & 7) << 47;
    let colours = first | second_red << 43 | second_green << 39 | second_blue << 35;
    let distance = u64::from(distance);
    overflow(stay_in_range(colours, RED), GREEN)
        | (distance >> 2) << 34
        | DIFFERENTIAL
        | (distance >> 1 & 1) << 32
        | u64::from(indices)
}

/// A gradient, from the 676 colours at the top left, four texels to its right, and four below it.
pub fn planar([origin, right, below]: [Codes; 3]) -> u64 {
    let [red, green, blue] = split(origin);
    let origin = red << 57
        | (green >> 6) << 56
        | (green & 63) << 49
        | (blue >> 5) << 48
        | (blue >> 3 & 3) << 43
        | (blue & 7) << 39;
    let [red, green, blue] = split(right);
    let right = (red >> 1) << 34 | (red & 1) << 32 | green << 25 | blue << 19;
    let [red, green, blue] = split(below);
    overflow(stay_in_range(stay_in_range(origin, RED), GREEN), BLUE)
        | right
        | DIFFERENTIAL
        | red << 13
        | green << 6
        | blue
}

/// Where each channel's byte starts.
const RED: u32 = 56;
const GREEN: u32 = 48;
const BLUE: u32 = 40;

/// Sets a channel's four free bits so that its base plus its difference leaves the range 0 to 31.
fn overflow(block: u64, channel: u32) -> u64 {
    let reaches_past_31 = (block >> (channel + 3) & 3) + (block >> channel & 3) >= 4;
    block | (if reaches_past_31 { 0b1110_0000 } else { 0b0000_0100 }) << channel
}

/// Sets a channel's free top bit if its difference is negative, which keeps the sum in range.
fn stay_in_range(block: u64, channel: u32) -> u64 {
    block | (block >> (channel + 2) & 1) << (channel + 7)
}
