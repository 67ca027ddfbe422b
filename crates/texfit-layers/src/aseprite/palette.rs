//! A frame's palette. Each chunk changes only some entries, which `ah-asefile` takes for the whole.

use texfit_codec::Pixel;

use super::chunks::{Chunk, OLD_PALETTES, PALETTE, string};
use crate::{Error, cursor::LittleEndian};

/// An indexed pixel can name no more.
const ENTRIES: usize = 256;

#[derive(Debug, Clone)]
pub struct Palette([Pixel; ENTRIES]);

impl Palette {
    /// An index past a palette's end is transparent.
    pub fn new() -> Self {
        Self([[0; 4]; ENTRIES])
    }

    pub fn apply(&mut self, chunk: Chunk) -> Result<(), Error> {
        let mut fields = LittleEndian::new(chunk.data);
        if chunk.kind == PALETTE {
            let (_count, first, last) = (fields.u32()?, fields.length(false)?, fields.length(false)?);
            fields.take(8)?;
            for entry in self.0.iter_mut().take(last.saturating_add(1)).skip(first) {
                let has_name = fields.u16()? & 1 != 0;
                *entry = fields.array()?;
                has_name.then(|| string(&mut fields)).transpose()?;
            }
            return Ok(());
        }
        let widen = |level: u8| if chunk.kind == OLD_PALETTES[1] { level << 2 | level >> 4 } else { level };
        let mut entries = self.0.iter_mut();
        for _ in 0..fields.u16()? {
            let (skipped, count) = (fields.u8()?.into(), usize::from(fields.u8()?.wrapping_sub(1)) + 1);
            for entry in entries.by_ref().skip(skipped).take(count) {
                let [red, green, blue] = fields.array()?.map(widen);
                *entry = [red, green, blue, 255];
            }
        }
        Ok(())
    }

    /// The data of a chunk that holds all of it.
    pub fn to_chunk(&self) -> (u16, Vec<u8>) {
        let mut data = [ENTRIES as u32, 0, ENTRIES as u32 - 1, 0, 0].map(u32::to_le_bytes).concat();
        self.0.iter().for_each(|entry| data.extend([0, 0].iter().chain(entry)));
        (PALETTE, data)
    }
}
