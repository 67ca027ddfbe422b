//! Reads a file's fields without ever reaching past its end.

use super::ReadError;

/// `length` bytes of `file`, from `offset`.
pub fn slice(file: &[u8], offset: u64, length: u64) -> Result<&[u8], ReadError> {
    let needed = offset.saturating_add(length);
    let found = file.len() as u64;
    if needed > found {
        Err(ReadError::Truncated { needed, found })
    } else {
        Ok(&file[offset as usize..needed as usize])
    }
}

/// The byte order of a header's 32-bit words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Little,
    Big,
}

impl Order {
    /// `COUNT` words of `file`, from `offset`.
    pub fn words<const COUNT: usize>(self, file: &[u8], offset: u64) -> Result<[u32; COUNT], ReadError> {
        let (words, _) = slice(file, offset, 4 * COUNT as u64)?.as_chunks();
        let read = if self == Self::Big { u32::from_be_bytes } else { u32::from_le_bytes };
        Ok(std::array::from_fn(|index| read(words[index])))
    }

    pub fn bytes(self, words: &[u32]) -> Vec<u8> {
        let write = if self == Self::Big { u32::to_be_bytes } else { u32::to_le_bytes };
        words.iter().flat_map(|&word| write(word)).collect()
    }
}
