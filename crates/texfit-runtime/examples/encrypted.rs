//! Reads a game's own XOR-encrypted container through a hook.
//!
//! The file has four little-endian words (a signature, the width, the height and a Unity `TextureFormat`), and
//! then one level in which every word is XORed with a key.

use texfit_runtime::{
    Format, Size, Texture,
    container::{ReadError, Reader},
};

const SIGNATURE: &[u8] = b"MYFT";
const KEY: [u8; 4] = 0x2053_4444_u32.to_le_bytes();

/// Encrypts, and decrypts.
fn xor(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().zip(KEY.iter().cycle()).map(|(byte, key)| byte ^ key).collect()
}

fn read_encrypted(file: &[u8]) -> Option<Result<Texture<'_>, ReadError>> {
    file.strip_prefix(SIGNATURE).map(|rest| {
        let (header, level) = rest
            .split_first_chunk::<12>()
            .ok_or(ReadError::Truncated { needed: 16, found: file.len() as u64 })?;
        let [width, height, unity_id] = [0, 1, 2].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        let format = Format::with_unity_id(unity_id)
            .ok_or(ReadError::Inconsistent(format!("unknown format {unity_id}")))?;
        // The reader checks that the level has the length that this size needs.
        Ok(Texture::new(format, Size::new(width, height), vec![xor(level).into()]))
    })
}

fn main() -> Result<(), ReadError> {
    let blocks: Vec<u8> = (0..64).collect();
    let header = [8, 8, 48].map(u32::to_le_bytes);
    let file = [SIGNATURE, header.as_flattened(), &xor(&blocks)].concat();

    let texture = Reader::default().with_hook(read_encrypted).read(&file)?;
    assert_eq!((texture.format, &texture.levels[0][..]), (Format::Astc4x4, &blocks[..]));
    println!("{} of {}", texture.size, texture.format);
    Ok(())
}

#[test]
fn the_example_decrypts_its_file() {
    main().unwrap();
}
