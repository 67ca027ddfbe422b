//! Hands `ah-asefile` a file of one frame, made from checked chunks. It decodes all that it is given at once,
//! so this is how a frame or a cel is decoded only when it is needed.

use std::io;

use ah_asefile::AsepriteFile;
use flate2::bufread::ZlibDecoder;

use super::chunks::{CEL, Cel, CelContent, Chunk, Chunks, FRAME_SIGNATURE, Frame, LAYER, area, inflate};
use super::crop::CelChunk;
use crate::{
    Error, Image, MAX_EXCESS_PIXELS, Pixels, Size,
    error::{damaged, ensure},
};

/// Where fields lie in the header, in a layer's chunk and in a cel's.
mod at {
    use std::ops::Range;

    pub const FRAMES_AND_SIZE: Range<usize> = 6..12;
    pub const PIXEL_RATIO: Range<usize> = 34..36;
    pub const LAYER_FLAGS: usize = 0;
    pub const LAYER_KIND: usize = 2;
    pub const LAYER_DEPTH: usize = 4;
    pub const LAYER_OPACITY: usize = 12;
    pub const CEL_LAYER_AND_PLACE: Range<usize> = 0..6;
}

const VISIBLE: u8 = 0x01;
const REFERENCE: u8 = 0x40;

impl Chunks<'_> {
    /// The layers, the first palette and the slices, with no pixels.
    pub fn outline(&self) -> Result<AsepriteFile, Error> {
        self.open(self.size, &self.layer_chunks(|_| false), self.first_palette.iter().chain(&self.slices))
    }

    /// A whole frame, blended as Aseprite does.
    pub fn frame_image(&self, frame: &Frame) -> Result<Image, Error> {
        let mut chunks =
            self.layer_chunks(|layer| frame.cel(layer).is_some_and(|cel| cel.tile_set().is_some()));
        for cel in &frame.cels {
            chunks.push((CEL, self.prepare_cel(frame, cel)?.data));
        }
        self.draw(self.size, &chunks, frame, &frame.cels)
    }

    /// One cel, with its own opacity but not its layer's.
    pub fn decode_cel(&self, frame: &Frame, cel: &Cel) -> Result<Pixels<'static>, Error> {
        let mut layer = self.layer_chunk(cel.layer, cel.tile_set().is_some());
        let CelChunk { mut data, bounds } = self.prepare_cel(frame, cel)?;
        (layer[at::LAYER_FLAGS], layer[at::LAYER_DEPTH], layer[at::LAYER_OPACITY]) =
            (layer[at::LAYER_FLAGS] | VISIBLE, 0, 255);
        data[at::CEL_LAYER_AND_PLACE].fill(0);
        let mut image = self.draw(bounds.size, &[(LAYER, layer), (CEL, data)], frame, &[*cel])?;
        if let CelContent::Tiles { set, grid, .. } = cel.content {
            for (number, flips) in self.tile_flips(cel)?.into_iter().enumerate() {
                let (column, row) = (number % grid.width as usize, number / grid.width as usize);
                flip_tile(&mut image, column, row, self.tile_sets[set].tile, flips);
            }
        }
        Ok(Pixels::new(image, bounds.left, bounds.top))
    }

    /// Checks the pixels of `cel`, and crops them if the cels of `frame` are far larger than the canvas.
    fn prepare_cel(&self, frame: &Frame, cel: &Cel) -> Result<CelChunk, Error> {
        let needs_crop =
            frame.excess_pixel_count > MAX_EXCESS_PIXELS && area(cel.bounds.size) > area(self.size);
        match cel.content {
            CelContent::Raw(pixels) if needs_crop => return self.crop_cel(cel, pixels),
            CelContent::Zipped(zipped) if needs_crop => return self.crop_cel(cel, ZlibDecoder::new(zipped)),
            CelContent::Raw(_) => {}
            CelContent::Zipped(zipped) => {
                inflate(zipped, area(cel.bounds.size) * self.bytes_per_pixel, &mut io::sink())?;
            }
            CelContent::Tiles { .. } => {
                self.tile_flips(cel)?;
            }
        }
        Ok(CelChunk { data: cel.data.to_vec(), bounds: cel.bounds })
    }

    /// Each tile's flips across, down and about the diagonal, which `ah-asefile` ignores. Checks its number too.
    pub fn tile_flips(&self, cel: &Cel) -> Result<Vec<[bool; 3]>, Error> {
        let CelContent::Tiles { set, grid, masks: [number_mask, flip_masks @ ..], zipped } = cel.content
        else {
            return Ok(Vec::new());
        };
        let mut bytes = Vec::new();
        inflate(zipped, area(grid) * 4, &mut bytes)?;
        let flips = bytes.as_chunks().0.iter().map(|bytes| {
            let tile = u32::from_le_bytes(*bytes);
            ensure(tile & number_mask < self.tile_sets[set].count, "a tile is not in its set")?;
            Ok(flip_masks.map(|mask| tile & mask != 0))
        });
        flips.collect()
    }

    fn layer_chunks(&self, needs_tiles: impl Fn(usize) -> bool) -> Vec<(u16, Vec<u8>)> {
        (0..self.layers.len()).map(|layer| (LAYER, self.layer_chunk(layer, needs_tiles(layer)))).collect()
    }

    fn layer_chunk(&self, layer: usize, needs_tiles: bool) -> Vec<u8> {
        let mut data = self.layers[layer].data.to_vec();
        // Aseprite leaves reference layers out of what it exports.
        if data[at::LAYER_FLAGS] & REFERENCE != 0 {
            data[at::LAYER_FLAGS] &= !VISIBLE;
        }
        if !self.has_layer_opacity {
            data[at::LAYER_OPACITY] = 255;
        }
        if self.layers[layer].tile_set.is_some() && !needs_tiles {
            data[at::LAYER_KIND] = 0;
        }
        data
    }

    fn draw(
        &self,
        size: Size,
        chunks: &[(u16, Vec<u8>)],
        frame: &Frame,
        cels: &[Cel],
    ) -> Result<Image, Error> {
        let used: std::collections::BTreeSet<usize> = cels.iter().filter_map(Cel::tile_set).collect();
        let (kind, palette) = frame.palette.to_chunk();
        let mut shared = vec![Chunk { kind, data: &palette }];
        for set in used.into_iter().map(|set| &self.tile_sets[set]) {
            let zipped = set.zipped.ok_or_else(|| damaged("its tiles are in another file; embed them"))?;
            inflate(zipped, set.pixels() * self.bytes_per_pixel, &mut io::sink())?;
            shared.push(set.chunk);
        }
        let values = self.open(size, chunks, shared.iter())?.frame(0).image().into_raw();
        Ok(Image::new(size, values.as_chunks().0.to_vec()))
    }

    fn open<'c>(
        &self,
        size: Size,
        changed: &'c [(u16, Vec<u8>)],
        unchanged: impl Iterator<Item = &'c Chunk<'c>>,
    ) -> Result<AsepriteFile, Error> {
        let chunks: Vec<Chunk> = unchanged
            .copied()
            .chain(changed.iter().map(|(kind, data)| Chunk { kind: *kind, data }))
            .collect();
        let length = |chunk: &Chunk| chunk.data.len() as u32 + 6;
        let mut file = self.header.to_vec();
        file[at::FRAMES_AND_SIZE]
            .copy_from_slice([1, size.width as u16, size.height as u16].map(u16::to_le_bytes).as_flattened());
        // Wide pixels are only a way of viewing, and `ah-asefile` refuses them.
        file[at::PIXEL_RATIO].fill(1);
        let frame_length = chunks.iter().map(length).fold(16, u32::saturating_add);
        file.extend(
            [frame_length, FRAME_SIGNATURE.into(), 0, chunks.len() as u32]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        for chunk in &chunks {
            file.extend(
                length(chunk).to_le_bytes().iter().chain(&chunk.kind.to_le_bytes()).chain(chunk.data),
            );
        }
        AsepriteFile::read(file.as_slice()).map_err(damaged)
    }
}

impl Cel<'_> {
    fn tile_set(&self) -> Option<usize> {
        if let CelContent::Tiles { set, .. } = self.content { Some(set) } else { None }
    }
}

fn flip_tile(image: &mut Image, column: usize, row: usize, tile: Size, [across, down, diagonal]: [bool; 3]) {
    if !(across || down || diagonal) {
        return;
    }
    let (width, height) = (tile.width as usize, tile.height as usize);
    let mut source = Vec::new();
    image.append_block(column * width, row * height, tile, &mut source);
    for (y, pixels) in image.rows_mut().skip(row * height).take(height).enumerate() {
        for (x, pixel) in pixels[column * width..][..width].iter_mut().enumerate() {
            let (x, y) = (if across { width - 1 - x } else { x }, if down { height - 1 - y } else { y });
            let (x, y) = if diagonal { (y, x) } else { (x, y) };
            *pixel = if x < width && y < height { source[y * width + x] } else { [0; 4] };
        }
    }
}
