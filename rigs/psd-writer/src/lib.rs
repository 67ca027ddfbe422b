//! Writes RGB Photoshop files for tests, benchmarks and examples. It shares no code with texfit's reader.

mod packing;

pub use packing::Packing;

/// Red, green, blue and straight alpha.
pub type Pixel = [u8; 4];

/// A whole file.
#[derive(Clone)]
pub struct File {
    /// The canvas.
    pub size: [u32; 2],
    /// From the bottom up.
    pub layers: Vec<Layer>,
    /// The flattened picture. With `None` it is white, and marked as a placeholder.
    pub picture: Option<Vec<Pixel>>,
    /// How every channel is stored.
    pub packing: Packing,
    /// 16 bits a channel, not 8.
    pub is_deep: bool,
    /// PSB, not PSD.
    pub is_large: bool,
}

/// A layer or a group.
#[derive(Clone)]
pub struct Layer {
    /// Any text.
    pub name: String,
    /// Its left and top.
    pub origin: [i32; 2],
    /// Its width and height.
    pub size: [u32; 2],
    /// In rows from the top.
    pub pixels: Vec<Pixel>,
    /// A value for each of its pixels.
    pub mask: Option<Vec<u8>>,
    /// The blend mode's key.
    pub mode: [u8; 4],
    /// From 0 to 255.
    pub opacity: u8,
    /// Whether it is switched on.
    pub visible: bool,
    /// Whether it is clipped to the layer below.
    pub clipped: bool,
    /// Further blocks, each a key and its data.
    pub blocks: Vec<([u8; 4], Vec<u8>)>,
    /// A group's layers, from the bottom up.
    pub children: Option<Vec<Layer>>,
}

impl Layer {
    /// A visible layer in normal mode, at the top left.
    pub fn new(name: &str, size: [u32; 2], pixels: Vec<Pixel>) -> Self {
        assert_eq!(pixels.len(), size[0] as usize * size[1] as usize);
        Self {
            name: name.to_owned(),
            origin: [0, 0],
            size,
            pixels,
            mask: None,
            mode: *b"norm",
            opacity: 255,
            visible: true,
            clipped: false,
            blocks: Vec::new(),
            children: None,
        }
    }

    /// A layer of one colour.
    pub fn filled(name: &str, size: [u32; 2], colour: Pixel) -> Self {
        Self::new(name, size, vec![colour; size[0] as usize * size[1] as usize])
    }

    /// A layer with no pixels.
    pub fn empty(name: &str) -> Self {
        Self::new(name, [0, 0], Vec::new())
    }

    /// A pass-through group.
    pub fn group(name: &str, children: Vec<Layer>) -> Self {
        Self { children: Some(children), ..Self::empty(name).in_mode(b"pass") }
    }

    /// This layer in another blend mode.
    pub fn in_mode(self, mode: &[u8; 4]) -> Self {
        Self { mode: *mode, ..self }
    }

    /// This layer with one more block.
    pub fn with_block(mut self, key: &[u8; 4], data: impl Into<Vec<u8>>) -> Self {
        self.blocks.push((*key, data.into()));
        self
    }

    fn rectangle(&self) -> Vec<u8> {
        let ([left, top], [width, height]) = (self.origin, self.size);
        [top, left, top + height as i32, left + width as i32].map(i32::to_be_bytes).concat()
    }
}

/// The two halves of the layer section.
#[derive(Default)]
struct Records {
    count: i16,
    records: Vec<u8>,
    channels: Vec<u8>,
}

impl File {
    /// An 8-bit PSD with run-length data, as Photoshop saves one without "Maximize Compatibility".
    pub fn new(size: [u32; 2], layers: Vec<Layer>) -> Self {
        Self { size, layers, picture: None, packing: Packing::RunLength, is_deep: false, is_large: false }
    }

    /// The file's bytes.
    pub fn write(&self) -> Vec<u8> {
        let [width, height] = self.size;
        let mut file = b"8BPS".to_vec();
        file.extend([1 + u16::from(self.is_large), 0, 0, 0, 4].map(u16::to_be_bytes).concat());
        file.extend([height, width].map(u32::to_be_bytes).concat());
        file.extend([if self.is_deep { 16 } else { 8 }, 3].map(u16::to_be_bytes).concat());
        file.extend(section(&[], false));

        let version = [&[0, 0, 0, 1, self.picture.is_some().into()][..], &[0; 8], &[0, 0, 0, 1]].concat();
        let resource =
            [b"8BIM", &1057u16.to_be_bytes()[..], &[0, 0], &section(&version, false), &[0]].concat();
        file.extend(section(&resource, false));
        file.extend(section(&self.layer_section(), self.is_large));

        let white = vec![[255; 4]; width as usize * height as usize];
        let picture = self.picture.as_ref().unwrap_or(&white);
        let over_white = |pixel: &Pixel, channel: usize| {
            let darkness = (u32::from(255 - pixel[channel]) * u32::from(pixel[3]) + 127) / 255;
            if channel == 3 { pixel[3] } else { 255 - darkness as u8 }
        };
        let planes = (0..4).flat_map(|channel| picture.iter().map(move |pixel| over_white(pixel, channel)));
        file.extend(self.pack(&planes.collect::<Vec<u8>>(), width));
        file
    }

    fn layer_section(&self) -> Vec<u8> {
        let mut all = Records::default();
        self.layers.iter().for_each(|layer| self.add(layer, &mut all));
        // A negative count says that the flattened picture has transparency.
        let layers = padded([&(-all.count).to_be_bytes()[..], &all.records, &all.channels].concat(), 4);
        let (layers, no_global_mask) = (section(&layers, self.is_large), section(&[], false));
        match self.is_deep {
            true => [&section(&[], self.is_large)[..], &no_global_mask, b"8BIMLr16", &layers].concat(),
            false => [layers, no_global_mask].concat(),
        }
    }

    fn add(&self, layer: &Layer, all: &mut Records) {
        let name: Vec<u8> = layer.name.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let mut blocks = vec![(*b"luni", [&(name.len() as u32 / 2).to_be_bytes()[..], &name].concat())];
        if let Some(children) = &layer.children {
            self.add(&Layer::empty("</Layer group>").with_block(b"lsct", 3u32.to_be_bytes()), all);
            children.iter().for_each(|child| self.add(child, all));
            blocks
                .push((*b"lsct", [&1u32.to_be_bytes(), b"8BIM", &layer.mode].map(|part| &part[..]).concat()));
        }
        let plane = |channel: usize| layer.pixels.iter().map(|pixel| pixel[channel]).collect();
        let mut planes: Vec<(i16, Vec<u8>)> =
            vec![(-1, plane(3)), (0, plane(0)), (1, plane(1)), (2, plane(2))];
        planes.extend(layer.mask.clone().map(|mask| (-2, mask)));

        all.count += 1;
        all.records.extend([layer.rectangle(), (planes.len() as u16).to_be_bytes().into()].concat());
        for (id, values) in planes {
            let packed = self.pack(&values, layer.size[0]);
            all.records.extend([id.to_be_bytes().into(), length(packed.len(), self.is_large)].concat());
            all.channels.extend(packed);
        }
        let flags = if layer.visible { 0 } else { 2 };
        all.records.extend([*b"8BIM", layer.mode, [layer.opacity, layer.clipped.into(), flags, 0]].concat());

        let mask = layer.mask.as_ref().map(|_| [layer.rectangle(), vec![0; 4]].concat()).unwrap_or_default();
        let old_name: Vec<u8> = layer.name.bytes().filter(u8::is_ascii).take(31).collect();
        let old_name = padded([vec![old_name.len() as u8], old_name].concat(), 4);
        let mut extra = [section(&mask, false), section(&[], false), old_name].concat();
        for (key, data) in blocks.iter().chain(&layer.blocks) {
            extra.extend([&b"8BIM"[..], key, &section(&padded(data.clone(), 4), false)].concat());
        }
        all.records.extend(section(&extra, false));
    }

    fn pack(&self, values: &[u8], width: u32) -> Vec<u8> {
        self.packing.pack(values, width as usize, self.is_deep, self.is_large)
    }
}

fn length(length: usize, is_wide: bool) -> Vec<u8> {
    (length as u64).to_be_bytes()[if is_wide { 0 } else { 4 }..].to_vec()
}

fn section(data: &[u8], is_wide: bool) -> Vec<u8> {
    [&length(data.len(), is_wide), data].concat()
}

fn padded(mut data: Vec<u8>, unit: usize) -> Vec<u8> {
    data.resize(data.len().next_multiple_of(unit), 0);
    data
}
