//! Splits a file into its chunks, after Aseprite's "File Format Specifications", and checks each size and
//! reference. `ah-asefile` trusts them all, and panics or allocates without bound on a bad one.

use std::{
    io::{self, Read},
    sync::Arc,
};

use flate2::bufread::ZlibDecoder;

use super::{Aseprite, Direction, Tag, palette::Palette};
use crate::{
    Bounds, Error, MAX_DEPTH, MAX_LAYERS, Size,
    cursor::LittleEndian,
    error::{check_excess, checked_size, damaged, ensure, sum_excess},
};

pub const HEADER_BYTES: usize = 128;
pub const FRAME_SIGNATURE: u16 = 0xF1FA;
pub const LAYER: u16 = 0x2004;
pub const CEL: u16 = 0x2005;
pub const OLD_PALETTES: [u16; 2] = [0x0004, 0x0011];
const TAGS: u16 = 0x2018;
pub const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILE_SET: u16 = 0x2023;

pub const BROKEN_PIXELS: &str = "its packed pixels are broken or of the wrong size";

const MAX_PIXELS: u64 = Size::MAX_SIDE as u64 * Size::MAX_SIDE as u64;

#[derive(Debug, Clone, Copy)]
pub struct Chunk<'a> {
    pub kind: u16,
    pub data: &'a [u8],
}

#[derive(Debug)]
pub struct Chunks<'a> {
    pub header: &'a [u8],
    pub size: Size,
    pub bytes_per_pixel: u64,
    pub has_layer_opacity: bool,
    /// Whether groups have a mode and an opacity of their own.
    pub composes_groups: bool,
    pub layers: Vec<LayerChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tile_sets: Vec<TileSet<'a>>,
    pub first_palette: Option<Chunk<'a>>,
    pub slices: Vec<Chunk<'a>>,
    pub tags: Vec<Tag>,
}

#[derive(Debug)]
pub struct Frame<'a> {
    pub milliseconds: u16,
    pub palette: Arc<Palette>,
    /// In the order of their layers.
    pub cels: Vec<Cel<'a>>,
    /// The total by which its cels are larger than the canvas.
    pub excess_pixel_count: u64,
}

#[derive(Debug)]
pub struct LayerChunk<'a> {
    pub data: &'a [u8],
    /// The groups around it, outermost first.
    pub groups: Vec<usize>,
    pub is_group: bool,
    pub tile_set: Option<u32>,
}

#[derive(Debug)]
pub struct TileSet<'a> {
    pub chunk: Chunk<'a>,
    id: u32,
    pub count: u32,
    pub tile: Size,
    /// `None` if they are in another file.
    pub zipped: Option<&'a [u8]>,
}

/// A cel, or the one that it is linked to.
#[derive(Debug, Clone, Copy)]
pub struct Cel<'a> {
    pub data: &'a [u8],
    pub layer: usize,
    /// How many layers it moves up in this frame.
    pub z_index: i16,
    /// In pixels.
    pub bounds: Bounds,
    pub content: CelContent<'a>,
}

#[derive(Debug, Clone, Copy)]
pub enum CelContent<'a> {
    Raw(&'a [u8]),
    Zipped(&'a [u8]),
    /// The masks pick out a tile's number, and its flips across, down and about the diagonal.
    Tiles {
        set: usize,
        grid: Size,
        masks: [u32; 4],
        zipped: &'a [u8],
    },
}

impl<'a> Chunks<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        if !Aseprite::recognises(bytes) {
            return Err(Error::UnknownType);
        }
        let mut file = LittleEndian::new(bytes);
        let header = file.take(HEADER_BYTES)?;
        let mut fields = LittleEndian::new(&header[6..]);
        let (frames, width, height) = (fields.u16()?, fields.u16()?, fields.u16()?);
        let (bits, flags) = (fields.u16()?, fields.u32()?);
        ensure(frames > 0, "it has no frames")?;
        ensure(matches!(bits, 8 | 16 | 32), "its colour depth is unknown")?;
        let mut chunks = Self {
            header,
            size: checked_size(width.into(), height.into())?,
            bytes_per_pixel: (bits / 8).into(),
            has_layer_opacity: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            layers: Vec::new(),
            frames: Vec::new(),
            tile_sets: Vec::new(),
            first_palette: None,
            slices: Vec::new(),
            tags: Vec::new(),
        };
        for _ in 0..frames {
            chunks.add_frame(with_own_length(&mut file)?)?;
        }
        ensure(
            chunks.tags.iter().all(|tag| *tag.frames.end() < frames.into()),
            "a tag is past the last frame",
        )?;
        Ok(chunks)
    }

    fn add_frame(&mut self, mut data: LittleEndian<'a>) -> Result<(), Error> {
        ensure(data.u16()? == FRAME_SIGNATURE, "a frame has no signature")?;
        let (old_count, milliseconds, _, count) = (data.u16()?, data.u16()?, data.u16()?, data.u32()?);
        let (mut change, mut cels) = (None, Vec::new());
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let mut fields = with_own_length(&mut data)?;
            let chunk = Chunk { kind: fields.u16()?, data: fields.0 };
            match chunk.kind {
                LAYER => self.add_layer(fields)?,
                CEL => cels.extend(self.cel(fields)?),
                TILE_SET => self.add_tile_set(chunk)?,
                TAGS => self.tags = tags(fields)?,
                SLICE => self.slices.push(chunk),
                PALETTE => {
                    fields.take(8)?;
                    ensure(fields.u32()? <= u16::MAX.into(), "its palette is too long")?;
                    change = Some(chunk);
                }
                kind if OLD_PALETTES.contains(&kind) => change = change.or(Some(chunk)),
                _ => {}
            }
        }
        cels.sort_by_key(|cel| cel.layer);
        ensure(
            cels.windows(2).all(|pair| pair[0].layer != pair[1].layer),
            "a layer has two cels in one frame",
        )?;
        within_limit(cels.iter().map(|cel| area(cel.bounds.size)))?;
        let tilemaps = cels.iter().filter(|cel| matches!(cel.content, CelContent::Tiles { .. }));
        check_excess(tilemaps.map(|cel| area(cel.bounds.size)), area(self.size), "tilemaps")?;
        let excess_pixel_count = sum_excess(cels.iter().map(|cel| area(cel.bounds.size)), area(self.size));
        self.first_palette = self.first_palette.or(change);
        let mut palette =
            self.frames.last().map_or_else(|| Arc::new(Palette::new()), |frame| frame.palette.clone());
        change.map_or(Ok(()), |chunk| Arc::make_mut(&mut palette).apply(chunk))?;
        self.frames.push(Frame { milliseconds, palette, cels, excess_pixel_count });
        Ok(())
    }

    fn add_layer(&mut self, mut fields: LittleEndian<'a>) -> Result<(), Error> {
        let data = fields.0;
        let (_flags, kind, depth) = (fields.u16()?, fields.u16()?, usize::from(fields.u16()?));
        fields.take(10)?;
        string(&mut fields)?;
        if self.layers.len() == MAX_LAYERS {
            return Err(Error::TooManyLayers);
        } else if depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let mut groups = Vec::new();
        if let Some(previous) = self.layers.last() {
            groups.extend(
                previous.groups.iter().copied().chain(previous.is_group.then_some(self.layers.len() - 1)),
            );
        }
        ensure(depth <= groups.len(), "a layer lies in a group that is not there")?;
        groups.truncate(depth);
        let tile_set = (kind == 2).then(|| fields.u32()).transpose()?;
        self.layers.push(LayerChunk { data, groups, is_group: kind == 1, tile_set });
        Ok(())
    }

    fn add_tile_set(&mut self, chunk: Chunk<'a>) -> Result<(), Error> {
        let mut fields = LittleEndian::new(chunk.data);
        let (id, flags, count) = (fields.u32()?, fields.u32()?, fields.u32()?);
        let tile = checked_size(fields.u16()?.into(), fields.u16()?.into())?;
        fields.take(16)?;
        string(&mut fields)?;
        fields.take(if flags & 1 != 0 { 8 } else { 0 })?;
        let zipped = (flags & 2 != 0).then(|| fields.take(4).map(|_length| fields.0)).transpose()?;
        ensure(self.tile_sets.len() < MAX_LAYERS, "it has more tile sets than it may have layers")?;
        ensure(self.tile_sets.iter().all(|set| set.id != id), "two tile sets have one id")?;
        self.tile_sets.push(TileSet { chunk, id, count, tile, zipped });
        within_limit(self.tile_sets.iter().map(TileSet::pixels))?;
        check_excess(self.tile_sets.iter().map(TileSet::pixels), area(self.size), "tile sets")
    }

    /// `None` if it has no pixels.
    fn cel(&self, mut fields: LittleEndian<'a>) -> Result<Option<Cel<'a>>, Error> {
        let data = fields.0;
        let (layer, left, top) = (usize::from(fields.u16()?), fields.i16()?.into(), fields.i16()?.into());
        let (_opacity, kind, z_index) = (fields.u8()?, fields.u16()?, fields.i16()?);
        fields.take(5)?;
        let owner = self.layers.get(layer).filter(|owner| !owner.is_group);
        let owner = owner.ok_or_else(|| damaged("a cel has no layer"))?;
        if kind == 1 {
            let linked = self.frames.get(usize::from(fields.u16()?)).and_then(|frame| frame.cel(layer));
            return linked
                .map(|cel| Some(Cel { z_index, ..*cel }))
                .ok_or_else(|| damaged("a cel is linked to nothing"));
        }
        let (width, height) = (fields.u16()?.into(), fields.u16()?.into());
        if width == 0 || height == 0 {
            return Ok(None);
        }
        let mut size = checked_size(width, height)?;
        let content = match kind {
            0 => fields.take((area(size) * self.bytes_per_pixel) as usize).map(CelContent::Raw)?,
            2 => CelContent::Zipped(fields.0),
            3 => {
                let set = self.tile_sets.iter().position(|set| Some(set.id) == owner.tile_set);
                let (set, grid) = (set.ok_or_else(|| damaged("a tilemap has no tile set"))?, size);
                let tile = self.tile_sets[set].tile;
                size = checked_size(grid.width * tile.width, grid.height * tile.height)?;
                ensure(fields.u16()? == 32, "its tiles are not 32 bits")?;
                let masks = [fields.u32()?, fields.u32()?, fields.u32()?, fields.u32()?];
                fields.take(10)?;
                CelContent::Tiles { set, grid, masks, zipped: fields.0 }
            }
            _ => return Err(damaged("a cel's type is unknown")),
        };
        Ok(Some(Cel { data, layer, z_index, bounds: Bounds { left, top, size }, content }))
    }
}

impl<'a> Frame<'a> {
    pub fn cel(&self, layer: usize) -> Option<&Cel<'a>> {
        self.cels.binary_search_by_key(&layer, |cel| cel.layer).ok().map(|index| &self.cels[index])
    }
}

impl TileSet<'_> {
    pub fn pixels(&self) -> u64 {
        u64::from(self.count) * area(self.tile)
    }
}

pub fn area(size: Size) -> u64 {
    u64::from(size.width) * u64::from(size.height)
}

fn within_limit(pixels: impl Iterator<Item = u64>) -> Result<(), Error> {
    if pixels.fold(0, u64::saturating_add) <= MAX_PIXELS { Ok(()) } else { Err(Error::TooManyPixels) }
}

/// Inflates `zipped` into `output`, and fails unless it holds exactly `length` bytes.
pub fn inflate(zipped: &[u8], length: u64, output: &mut impl io::Write) -> Result<(), Error> {
    let inflated = io::copy(&mut ZlibDecoder::new(zipped).take(length + 1), output);
    ensure(inflated.is_ok_and(|inflated| inflated == length), BROKEN_PIXELS)
}

/// A frame or a chunk, whose length counts itself.
fn with_own_length<'a>(data: &mut LittleEndian<'a>) -> Result<LittleEndian<'a>, Error> {
    let length = data.length(false)?;
    data.take(length.saturating_sub(4)).map(LittleEndian::new)
}

pub fn string(fields: &mut LittleEndian) -> Result<String, Error> {
    let length = fields.u16()?.into();
    Ok(String::from_utf8_lossy(fields.take(length)?).into_owned())
}

/// `ah-asefile` refuses the fourth direction, so tags are read here.
fn tags(mut fields: LittleEndian) -> Result<Vec<Tag>, Error> {
    const DIRECTIONS: [Direction; 4] =
        [Direction::Forward, Direction::Reverse, Direction::PingPong, Direction::PingPongReverse];
    let count = fields.u16()?;
    fields.take(8)?;
    let tag = |_| {
        let frames = usize::from(fields.u16()?)..=usize::from(fields.u16()?);
        ensure(!frames.is_empty(), "a tag ends before it starts")?;
        let direction =
            *DIRECTIONS.get(usize::from(fields.u8()?)).ok_or_else(|| damaged("a tag has no direction"))?;
        let repeats = std::num::NonZeroU16::new(fields.u16()?);
        fields.take(10)?;
        Ok(Tag { name: string(&mut fields)?, frames, direction, repeats })
    };
    (0..count).map(tag).collect()
}
