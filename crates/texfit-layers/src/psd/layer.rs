//! Turns records into layers, and finds what in them cannot be drawn.

use super::{
    descriptor::Value,
    header::{ColourMode, Header, unicode_string},
    records::{Channel, Key, MaskRecord, MaskSliders, Record},
};
use crate::{
    BlendMode, Bounds, Content, Error, Feature, Layer, MAX_DEPTH, MAX_LAYERS, Mask, Pixels,
    cursor::BigEndian,
    error::{damaged, ensure},
    plane::{Plane, Stored},
};

const MODES: [(&Key, BlendMode); 28] = {
    use BlendMode::*;
    [
        (b"pass", PassThrough),
        (b"norm", Normal),
        (b"diss", Dissolve),
        (b"dark", Darken),
        (b"mul ", Multiply),
        (b"idiv", ColourBurn),
        (b"lbrn", LinearBurn),
        (b"dkCl", DarkerColour),
        (b"lite", Lighten),
        (b"scrn", Screen),
        (b"div ", ColourDodge),
        (b"lddg", LinearDodge),
        (b"lgCl", LighterColour),
        (b"over", Overlay),
        (b"sLit", SoftLight),
        (b"hLit", HardLight),
        (b"vLit", VividLight),
        (b"lLit", LinearLight),
        (b"pLit", PinLight),
        (b"hMix", HardMix),
        (b"diff", Difference),
        (b"smud", Exclusion),
        (b"fsub", Subtract),
        (b"fdiv", Divide),
        (b"hue ", Hue),
        (b"sat ", Saturation),
        (b"colr", Colour),
        (b"lum ", Luminosity),
    ]
};

const ADJUSTMENTS: [&Key; 18] = [
    b"brit", b"CgEd", b"levl", b"curv", b"expA", b"vibA", b"hue ", b"hue2", b"blnc", b"blwh", b"phfl",
    b"mixr", b"clrL", b"nvrt", b"post", b"thrs", b"grdm", b"selc",
];
const FILLS: [&Key; 4] = [b"SoCo", b"GdFl", b"PtFl", b"vscg"];

/// A group is stored as a marker, its layers from the bottom up, and then its own record.
pub fn tree<'a>(records: Vec<Record<'a>>, header: Header) -> Result<Vec<Layer<'a>>, Error> {
    const GROUP_START: u32 = 3;
    let (mut layers, mut enclosing, mut count) = (Vec::new(), Vec::new(), 0);
    for mut record in records {
        let mut divider = record.blocks.any(&[b"lsct", b"lsdk"]).unwrap_or(BigEndian::new(&[]));
        let children = match divider.u32().unwrap_or(0) {
            GROUP_START if enclosing.len() == MAX_DEPTH => return Err(Error::TooDeep),
            GROUP_START => {
                enclosing.push(std::mem::take(&mut layers));
                continue;
            }
            1 | 2 => {
                record.mode = divider.take(4).and_then(|_signature| divider.array()).unwrap_or(record.mode);
                let siblings = enclosing.pop().ok_or_else(|| damaged("a group has no start"))?;
                Some(std::mem::replace(&mut layers, siblings))
            }
            _ => None,
        };
        count += 1;
        if count > MAX_LAYERS {
            return Err(Error::TooManyLayers);
        }
        layers.push(record.into_layer(children, header)?);
    }
    ensure(enclosing.is_empty(), "a group has no end")?;
    Ok(layers)
}

impl<'a> Record<'a> {
    fn into_layer(self, children: Option<Vec<Layer<'a>>>, header: Header) -> Result<Layer<'a>, Error> {
        let name = match self.blocks.get(b"luni") {
            Some(mut block) => unicode_string(&mut block)?,
            None => String::from_utf8_lossy(self.name).into_owned(),
        };
        let mode = MODES.iter().find(|(key, _)| **key == self.mode).map(|(_, mode)| *mode);
        Ok(Layer {
            name,
            visible: !self.hidden,
            is_aseprite: false,
            opacity: self.opacity,
            fill: self.blocks.byte(b"iOpa").unwrap_or(255),
            mode: mode.unwrap_or(BlendMode::Normal),
            clipped: self.clipped,
            blends_clipped_as_group: self.blocks.byte(b"clbl") != Some(0),
            masks: self.masks(header)?,
            undrawn: self.undrawn().or(mode.is_none().then_some(Feature::BlendMode)),
            content: match children {
                Some(layers) => Content::Group(layers),
                None => Content::Pixels(self.pixels(header)?),
            },
        })
    }

    fn plane(&self, id: i16, bounds: Bounds, header: Header) -> Result<Option<Plane<'a>>, Error> {
        let channel = self.channels.iter().find(|channel| channel.id == id).filter(|_| !bounds.is_empty());
        let stored =
            channel.map(|channel| Stored::new(channel.data, bounds.size, header.bits, header.is_psb));
        Ok(stored.transpose()?.map(Plane::Stored))
    }

    fn pixels(&self, header: Header) -> Result<Pixels<'a>, Error> {
        if self.bounds.is_empty() {
            let fill = self.solid_colour().map(|colour| Pixels::solid(colour, Bounds::of(header.size)));
            return Ok(fill.unwrap_or_else(Pixels::empty));
        }
        let colour = |channel: i16| {
            let id = if header.mode == ColourMode::Rgb { channel } else { 0 };
            self.plane(id, self.bounds, header)?.ok_or_else(|| damaged("a layer lacks a colour channel"))
        };
        let alpha = self.plane(Channel::ALPHA, self.bounds, header)?.unwrap_or(Plane::Even(255));
        Ok(Pixels { bounds: self.bounds, planes: Box::new([colour(0)?, colour(1)?, colour(2)?, alpha]) })
    }

    /// The colour of a solid fill, if it is stated in RGB or grey.
    fn solid_colour(&self) -> Option<[u8; 4]> {
        let fill = Value::read(self.blocks.get(b"SoCo")?).ok()?;
        let colour = fill.get("Clr ")?;
        let level = |whole: &str, fraction: &str| {
            let grey = colour.number("Gry ").map(|ink| (100.0 - ink) * 2.55);
            let level =
                colour.number(whole).or(colour.number(fraction).map(|level| level * 255.0)).or(grey)?;
            Some(level.round() as u8)
        };
        Some([level("Rd  ", "redFloat")?, level("Grn ", "greenFloat")?, level("Bl  ", "blueFloat")?, 255])
    }

    /// A fill with stored pixels has its vector mask in them.
    fn is_stored_shape(&self) -> bool {
        self.blocks.any(&FILLS).is_some() && !self.bounds.is_empty()
    }

    fn rendered_mask(&self) -> Option<MaskRecord> {
        self.masks.first.filter(|mask| mask.is_rendered())
    }

    fn masks(&self, header: Header) -> Result<Vec<Mask<'a>>, Error> {
        let density = self.masks.painted.density.unwrap_or(255);
        // A rendered mask has the painted one in it.
        let (id, record, density) = match self.rendered_mask() {
            Some(_) if self.is_stored_shape() => (Channel::SECOND_MASK, self.masks.second, density),
            Some(rendered) => (Channel::MASK, Some(rendered), self.masks.vector.density.unwrap_or(255)),
            None => (Channel::MASK, self.masks.first, density),
        };
        let Some(MaskRecord { bounds, outside, .. }) = record.filter(|mask| mask.is_enabled()) else {
            return Ok(Vec::new());
        };
        Ok(match self.plane(id, bounds, header)? {
            None if outside == 255 => Vec::new(),
            plane => vec![Mask { bounds, outside, density, plane: plane.unwrap_or(Plane::Even(outside)) }],
        })
    }

    fn undrawn(&self) -> Option<Feature> {
        let has = |keys: &[&Key]| self.blocks.any(keys).is_some();
        let is_faded = |sliders: &MaskSliders| sliders.density.is_some_and(|density| density < 255);
        // A density cannot be applied to a mask that is already mixed with something else.
        let is_rendered = match self.masks.second {
            _ if self.is_stored_shape() => !is_faded(&self.masks.vector),
            Some(_) if is_faded(&self.masks.vector) || is_faded(&self.masks.painted) => false,
            _ => self.rendered_mask().is_some(),
        };
        let is_unstored_fill = self.bounds.is_empty() && has(&FILLS) && self.solid_colour().is_none();
        let features = [
            (self.has_effects(), Feature::Effects),
            (has(&ADJUSTMENTS), Feature::Adjustment),
            (
                is_unstored_fill
                    || self.bounds.is_empty() && has(&[b"vstk", b"TySh", b"SoLd", b"SoLE", b"PlLd"]),
                Feature::Fill,
            ),
            (self.has_vector_mask() && !is_rendered, Feature::VectorMask),
            (self.masks.painted.is_feathered || self.masks.vector.is_feathered, Feature::Feather),
            (self.blend_ranges.chunks(4).any(|range| range != [0, 0, 255, 255]), Feature::BlendIf),
            (self.blocks.byte(b"knko").is_some_and(|depth| depth != 0), Feature::Knockout),
            (self.blocks.get(b"brst").is_some_and(|channels| !channels.0.is_empty()), Feature::Channels),
            (has(&[b"artb", b"artd", b"abdd"]), Feature::Artboard),
        ];
        features.into_iter().find(|(applies, _)| *applies).map(|(_, feature)| feature)
    }

    /// Effects stay in the file when they are switched off. Any that cannot be parsed count as on.
    fn has_effects(&self) -> bool {
        let Some(mut block) = self.blocks.any(&[b"lmfx", b"lfx2", b"lfxs"]) else {
            return self.blocks.get(b"lrFX").is_some();
        };
        let effects = block.u32().and_then(|_version| Value::read(block));
        effects.map_or(true, |effects| !effects.is_off("masterFXSwitch") && effects.is_on_anywhere("enab"))
    }

    fn has_vector_mask(&self) -> bool {
        const DISABLED: u8 = 4;
        const PATH_RECORD_BYTES: usize = 26;
        let Some([_, _, _, _, _, _, _, flags, path @ ..]) =
            self.blocks.any(&[b"vmsk", b"vsms"]).map(|block| block.0)
        else {
            return false;
        };
        // With no knots, only its starting fill counts, and a new mask starts out showing everything.
        let hides = |record: &[u8]| matches!(record, [0, 1 | 2 | 4 | 5, ..] | [0, 8, 0, 0, ..]);
        flags & DISABLED == 0 && path.chunks(PATH_RECORD_BYTES).any(hides)
    }
}
