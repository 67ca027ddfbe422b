//! Writes small RGBA Aseprite files.

pub type Chunk = (u16, Vec<u8>);

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
/// Layers have an opacity.
pub const PLAIN: u32 = 1;

fn words<const N: usize>(words: [u16; N]) -> Vec<u8> {
    words.map(u16::to_le_bytes).concat()
}

fn longs<const N: usize>(longs: [u32; N]) -> Vec<u8> {
    longs.map(u32::to_le_bytes).concat()
}

fn text(text: &str) -> Vec<u8> {
    [&words([text.len() as u16]), text.as_bytes()].concat()
}

/// zlib, with one stored block.
pub fn zipped(bytes: &[u8]) -> Vec<u8> {
    let add = |(sum, total): (u32, u32), byte: &u8| {
        let sum = (sum + u32::from(*byte)) % 65521;
        (sum, (total + sum) % 65521)
    };
    let ((sum, total), length) = (bytes.iter().fold((1, 0), add), bytes.len() as u16);
    [&[0x78, 1, 1], &words([length, !length])[..], bytes, &(total << 16 | sum).to_be_bytes()].concat()
}

/// Frame `n` lasts `100 + n` ms.
pub fn file([width, height]: [u16; 2], flags: u32, frames: &[Vec<Chunk>]) -> Vec<u8> {
    let mut file =
        [longs([0]), words([0xA5E0, frames.len() as u16, width, height, 32]), longs([flags])].concat();
    file.resize(128, 0);
    for (duration, chunks) in (100..).zip(frames) {
        let body =
            chunks.iter().map(|(kind, data)| [longs([data.len() as u32 + 6]), words([*kind]), data.clone()]);
        let body = body.flatten().collect::<Vec<_>>().concat();
        file.extend([longs([body.len() as u32 + 16]), words([0xF1FA, 0, duration, 0])].concat());
        file.extend([longs([chunks.len() as u32]), body].concat());
    }
    file
}

/// `kind` is 0 for pixels, 1 for a group and 2 for a tilemap.
pub fn layer(name: &str, flags: u16, kind: u16, depth: u16, opacity: u8) -> Chunk {
    (0x2004, [words([flags, kind, depth, 0, 0, 0, opacity.into(), 0]), text(name), longs([0])].concat())
}

pub fn plain_layer(name: &str) -> Chunk {
    layer(name, 1, 0, 0, 255)
}

pub fn cel_of_kind(layer: u16, kind: u16, z_index: i16, rest: &[u8]) -> Chunk {
    (0x2005, [&words([layer, 0, 0])[..], &[255], &words([kind, z_index as u16]), &[0; 5], rest].concat())
}

pub fn cel(layer: u16, z_index: i16, size: [u16; 2], pixels: &[[u8; 4]]) -> Chunk {
    cel_of_kind(layer, 2, z_index, &[words(size), zipped(pixels.as_flattened())].concat())
}

pub fn link(layer: u16, frame: u16) -> Chunk {
    cel_of_kind(layer, 1, 0, &words([frame]))
}

/// Tile 0 is empty, and tile 1 is `pixels`.
pub fn tile_set(pixels: [[u8; 4]; 4]) -> Chunk {
    let tiles = zipped([[[0; 4]; 4], pixels].as_flattened().as_flattened());
    (0x2023, [longs([0, 2, 2]), words([2, 2, 1]), vec![0; 14], text(""), longs([0]), tiles].concat())
}

/// One row of tiles. The top three bits of each flip it across, down and about the diagonal.
pub fn tile_row<const N: usize>(layer: u16, tiles: [u32; N]) -> Chunk {
    let masks = longs([0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    cel_of_kind(layer, 3, 0, &[words([N as u16, 1, 32]), masks, vec![0; 10], zipped(&longs(tiles))].concat())
}

/// Each is a name, a first and a last frame, and a direction.
pub fn tags(tags: &[(&str, u16, u16, u8)]) -> Chunk {
    let each = tags.iter().flat_map(|&(name, first, last, direction)| {
        [words([first, last]), vec![direction], vec![0; 12], text(name)].concat()
    });
    (0x2018, [words([tags.len() as u16]), vec![0; 8], each.collect()].concat())
}

pub fn slice(name: &str, rect: [u32; 4], centre: Option<[u32; 4]>, pivot: Option<[u32; 2]>) -> Chunk {
    let start = longs([1, u32::from(centre.is_some()) | u32::from(pivot.is_some()) << 1, 0]);
    let rest = [centre.map(longs).unwrap_or_default(), pivot.map(longs).unwrap_or_default()].concat();
    (0x2022, [start, text(name), longs([0]), longs(rect), rest].concat())
}

pub fn palette(colours: &[[u8; 4]]) -> Chunk {
    let entries = colours.iter().flat_map(|colour| [&[0, 0], &colour[..]].concat()).collect();
    (0x2019, [longs([colours.len() as u32, 0, colours.len() as u32 - 1, 0, 0]), entries].concat())
}

/// Three frames of two pixels: red, blue, and a link to the first.
pub fn walk() -> Vec<u8> {
    let first = vec![
        palette(&[RED, BLUE]),
        layer("hero", 1, 1, 0, 0),
        layer("legs", 1, 0, 1, 255),
        tags(&[("walk", 0, 1, 0), ("turn", 1, 2, 3)]),
        slice("box", [0, 0, 2, 1], Some([1, 0, 1, 1]), Some([1, 1])),
        cel(1, 0, [2, 1], &[RED; 2]),
    ];
    file([2, 1], PLAIN, &[first, vec![cel(1, 0, [2, 1], &[BLUE; 2])], vec![link(1, 0)]])
}
