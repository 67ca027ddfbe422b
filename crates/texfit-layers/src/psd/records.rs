//! The layer section, as a flat list of what the file states.

use super::header::{Header, MAX_CHANNELS, pascal_string};
use crate::{
    Bounds, Error, MAX_LAYERS, Size,
    cursor::BigEndian,
    error::{check_excess, damaged, ensure},
};

pub type Key = [u8; 4];

/// The blocks whose length takes eight bytes in a PSB.
const WIDE_BLOCKS: [&Key; 21] = [
    b"LMsk", b"Lr16", b"Lr32", b"Layr", b"Mt16", b"Mt32", b"Mtrn", b"Alph", b"FMsk", b"lnk2", b"FEid",
    b"FXid", b"PxSD", b"lnk3", b"lnkE", b"FELS", b"pths", b"extd", b"extn", b"cinf", b"artd",
];
/// PSB's own limit. A layer may be larger than the largest canvas, since it is never held whole.
const LONGEST_LAYER_SIDE: i64 = 300_000;

/// The "additional layer information" of a layer or of the file.
#[derive(Default)]
pub struct Blocks<'a>(Vec<(Key, BigEndian<'a>)>);

impl<'a> Blocks<'a> {
    pub fn read(mut section: BigEndian<'a>, header: Header) -> Result<Self, Error> {
        let mut blocks = Vec::new();
        loop {
            // Writers pad a block to one, two or four bytes.
            section.take(section.0.iter().take_while(|byte| **byte == 0).count())?;
            if section.0.len() < 12 {
                return Ok(Self(blocks));
            }
            let (signature, key) = (section.array()?, section.array()?);
            ensure(matches!(&signature, b"8BIM" | b"8B64"), "a block has no signature")?;
            blocks.push((key, section.section(header.is_psb && WIDE_BLOCKS.contains(&&key))?));
        }
    }

    pub fn get(&self, key: &Key) -> Option<BigEndian<'a>> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, data)| *data)
    }

    /// The first of `keys` that is there.
    pub fn any(&self, keys: &[&Key]) -> Option<BigEndian<'a>> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// A block that is one switch or level.
    pub fn byte(&self, key: &Key) -> Option<u8> {
        self.get(key)?.u8().ok()
    }
}

pub struct Records<'a> {
    /// From the bottom up.
    pub layers: Vec<Record<'a>>,
    /// Whether the flattened picture's first extra channel is its transparency.
    pub has_transparency: bool,
}

pub struct Record<'a> {
    pub bounds: Bounds,
    pub channels: Vec<Channel<'a>>,
    pub mode: Key,
    pub opacity: u8,
    pub clipped: bool,
    pub hidden: bool,
    pub masks: Masks,
    pub blend_ranges: &'a [u8],
    /// In the code page of the artist's system.
    pub name: &'a [u8],
    pub blocks: Blocks<'a>,
}

pub struct Channel<'a> {
    pub id: i16,
    length: usize,
    pub data: BigEndian<'a>,
}

impl Channel<'_> {
    pub const ALPHA: i16 = -1;
    pub const MASK: i16 = -2;
    /// The painted mask of a layer whose first mask was rendered from vectors.
    pub const SECOND_MASK: i16 = -3;
}

#[derive(Default)]
pub struct Masks {
    pub first: Option<MaskRecord>,
    pub second: Option<MaskRecord>,
    pub painted: MaskSliders,
    pub vector: MaskSliders,
}

#[derive(Clone, Copy)]
pub struct MaskRecord {
    pub bounds: Bounds,
    pub outside: u8,
    flags: u8,
}

impl MaskRecord {
    pub fn is_enabled(self) -> bool {
        self.flags & 2 == 0
    }

    /// Whether Photoshop drew it from the layer's vector mask and sliders.
    pub fn is_rendered(self) -> bool {
        self.flags & 8 != 0
    }
}

#[derive(Default)]
pub struct MaskSliders {
    pub density: Option<u8>,
    pub is_feathered: bool,
}

impl<'a> Records<'a> {
    pub fn read(mut data: BigEndian<'a>, header: Header) -> Result<Self, Error> {
        let count = if data.0.is_empty() { 0 } else { data.i16()? };
        // A group takes two records.
        if usize::from(count.unsigned_abs()) > 2 * MAX_LAYERS {
            return Err(Error::TooManyLayers);
        }
        let layers: Result<Vec<_>, _> =
            (0..count.unsigned_abs()).map(|_| Record::read(&mut data, header)).collect();
        let mut layers = layers?;
        // Compositing holds a whole row of every layer and mask at once.
        let widths = layers.iter().flat_map(|layer| {
            let masks = [layer.masks.first, layer.masks.second].into_iter().flatten();
            masks.map(|mask| mask.bounds).chain([layer.bounds]).map(|bounds| bounds.size.width.into())
        });
        check_excess(widths, header.size.width.into(), "layer widths")?;
        for channel in layers.iter_mut().flat_map(|layer| &mut layer.channels) {
            channel.data.0 = data.take(channel.length)?;
        }
        Ok(Self { layers, has_transparency: count < 0 })
    }
}

impl<'a> Record<'a> {
    fn read(data: &mut BigEndian<'a>, header: Header) -> Result<Self, Error> {
        let (bounds, count) = (bounds(data)?, usize::from(data.u16()?));
        ensure(count <= MAX_CHANNELS, "a layer has too many channels")?;
        let channel = |_| {
            Ok(Channel { id: data.i16()?, length: data.length(header.is_psb)?, data: BigEndian::new(&[]) })
        };
        let channels: Vec<Channel> = (0..count).map(channel).collect::<Result<_, Error>>()?;
        ensure(&data.array()? == b"8BIM", "a layer has no signature")?;
        let (mode, [opacity, clipping, flags, _]) = (data.array()?, data.array()?);
        let mut extra = data.section(false)?;
        let has_second_mask = channels.iter().any(|channel| channel.id == Channel::SECOND_MASK);
        Ok(Self {
            bounds,
            channels,
            mode,
            opacity,
            clipped: clipping != 0,
            hidden: flags & 2 != 0,
            masks: Masks::read(extra.section(false)?, has_second_mask)?,
            blend_ranges: extra.section(false)?.0,
            name: pascal_string(&mut extra, 4)?,
            blocks: Blocks::read(extra, header)?,
        })
    }
}

impl Masks {
    fn read(mut data: BigEndian, has_second: bool) -> Result<Self, Error> {
        let mut masks = Self::default();
        if data.0.is_empty() {
            return Ok(masks);
        }
        let first = MaskRecord { bounds: bounds(&mut data)?, outside: data.u8()?, flags: data.u8()? };
        masks.first = Some(first);
        // The specification puts the sliders first, but Photoshop does not.
        if has_second {
            masks.second =
                Some(MaskRecord { flags: data.u8()?, outside: data.u8()?, bounds: bounds(&mut data)? });
        }
        let present = if first.flags & 16 != 0 { data.u8()? } else { 0 };
        for (sliders, present) in [(&mut masks.painted, present), (&mut masks.vector, present >> 2)] {
            sliders.density = (present & 1 != 0).then(|| data.u8()).transpose()?;
            sliders.is_feathered = present & 2 != 0 && data.f64()? > 0.0;
        }
        Ok(masks)
    }
}

fn bounds(data: &mut BigEndian) -> Result<Bounds, Error> {
    let (top, left, bottom, right) = (data.i32()?, data.i32()?, data.i32()?, data.i32()?);
    // Photoshop itself writes some empty layers with a side of -1.
    let side = |start: i32, end: i32| match i64::from(end) - i64::from(start) {
        length @ -1..=LONGEST_LAYER_SIDE => Ok(length.max(0) as u32),
        _ => Err(damaged("a layer's size is impossible")),
    };
    Ok(Bounds { left, top, size: Size::new(side(left, right)?, side(top, bottom)?) })
}
