//! PSD and PSB, after Adobe's "Photoshop File Formats Specification".

mod descriptor;
mod flattened;
mod header;
mod layer;
mod records;

use flattened::Flattened;
pub use header::ColourMode;
use header::{Header, Resources};
use records::{Blocks, Records};

use crate::{BlendMode, Content, Error, Image, Layer, Pixels, Size, Stack, cursor::BigEndian};

/// A Photoshop file.
#[derive(Debug)]
pub struct Psd<'a> {
    header: Header,
    stack: Stack<'a>,
    flattened: Flattened<'a>,
    /// Whether the flattened picture is more than a placeholder, if the file says.
    has_real_picture: Option<bool>,
}

impl<'a> Psd<'a> {
    /// Whether `bytes` start with the signature.
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.starts_with(b"8BPS")
    }

    /// Parses a whole file. No pixels are decoded.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut file = BigEndian::new(bytes);
        let header = Header::read(&mut file)?;
        let colour_table = file.section(false)?.0;
        let resources = Resources::read(file.section(false)?)?;

        let mut section = file.section(header.is_psb)?;
        let layer_data = if section.0.is_empty() { section } else { section.section(header.is_psb)? };
        // The global mask only colours Photoshop's overlay, and some writers leave it out.
        let blocks =
            section.section(false).map_or(Ok(Blocks::default()), |_| Blocks::read(section, header))?;
        let layer_data = blocks.any(&[b"Lr16", b"Lr32", b"Layr"]).unwrap_or(layer_data);
        let records = Records::read(layer_data, header)?;

        let has_transparency = records.has_transparency
            || blocks.any(&[b"Mtrn", b"Mt16", b"Mt32"]).is_some()
            || !resources.has_saved_selections();
        Ok(Self {
            header,
            stack: Stack { size: header.size, layers: layer::tree(records.layers, header)? },
            flattened: Flattened::new(
                file,
                header,
                colour_table,
                resources.transparent_index,
                has_transparency,
            )?,
            has_real_picture: resources.has_real_picture,
        })
    }

    /// The canvas.
    pub fn size(&self) -> Size {
        self.header.size
    }

    /// What its channels mean.
    pub fn colour_mode(&self) -> ColourMode {
        self.header.mode
    }

    /// The bits of each channel.
    pub fn bits(&self) -> usize {
        self.header.bits
    }

    /// Whether it is a PSB.
    pub fn is_large_document(&self) -> bool {
        self.header.is_psb
    }

    /// The layers as the file lists them, whether or not they can be blended.
    pub fn outline(&self) -> &Stack<'a> {
        &self.stack
    }

    /// ag-psd gives a flat file one layer with nothing in it.
    fn is_flat(&self) -> bool {
        let is_empty = |layer: &Layer| {
            layer.undrawn.is_none()
                && matches!(&layer.content, Content::Pixels(pixels) if pixels.bounds.is_empty())
        };
        match &self.stack.layers[..] {
            [] => true,
            [only] => is_empty(only) && self.has_real_picture != Some(false),
            _ => false,
        }
    }

    /// The layers, to draw. A flat file has one, named `Background`.
    pub fn stack(&self) -> Result<Stack<'a>, Error> {
        let Header { size, mode, bits, .. } = self.header;
        if self.is_flat() {
            let pixels = Pixels::new(self.stored_picture()?, 0, 0);
            Ok(Stack { size, layers: vec![Layer::new("Background", Content::Pixels(pixels))] })
        } else if self.header.has_blendable_layers() {
            Ok(self.stack.clone())
        } else {
            Err(Error::LayerMode(format!("{bits}-bit {mode}")))
        }
    }

    /// The flattened picture at the end of the file. Without "Maximize Compatibility" it is a placeholder.
    pub fn stored_picture(&self) -> Result<Image, Error> {
        self.flattened.decode()
    }

    /// The picture that the artist saw: the composite, or the stored picture where that shows more.
    pub fn picture(&self) -> Result<Image, Error> {
        self.stand_in()?.map_or_else(|| self.stack.composite(), Ok)
    }

    /// The stored picture if it is needed. Fails if it is, and is only a placeholder.
    pub(crate) fn stand_in(&self) -> Result<Option<Image>, Error> {
        if self.is_flat() {
            return self.stored_picture().map(Some);
        }
        let drawable = self.stack().and_then(|stack| stack.check());
        // Our noise is not Photoshop's.
        let dissolves =
            self.stack.walk().any(|(_, layer)| layer.visible && layer.mode == BlendMode::Dissolve);
        if (drawable.is_err() || dissolves)
            && let Some(picture) = self.real_picture()?
        {
            return Ok(Some(picture));
        }
        drawable.map(|()| None).map_err(|cause| Error::NoStoredPicture(Box::new(cause)))
    }

    fn real_picture(&self) -> Result<Option<Image>, Error> {
        if self.has_real_picture == Some(false) {
            return Ok(None);
        }
        let picture = self.stored_picture()?;
        // Writers that cannot composite leave it black, white or clear, and do not always say so.
        let first = picture.pixels()[0];
        let is_blank = matches!(first, [0, 0, 0, _] | [255, 255, 255, _] | [_, _, _, 0])
            && picture.pixels().iter().all(|pixel| *pixel == first);
        Ok((!is_blank).then_some(picture))
    }
}
