//! The start of a file: its header and its image resources.

use super::Psd;
use crate::{
    Error, Size,
    cursor::BigEndian,
    error::{checked_size, damaged, ensure},
};

/// What a file's channels mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[allow(missing_docs)]
pub enum ColourMode {
    #[strum(to_string = "bitmap")]
    Bitmap,
    #[strum(to_string = "grey")]
    Grey,
    #[strum(to_string = "indexed")]
    Indexed,
    #[strum(to_string = "RGB")]
    Rgb,
    #[strum(to_string = "CMYK")]
    Cmyk,
    Lab,
}

impl ColourMode {
    pub(super) fn channels(self) -> usize {
        match self {
            Self::Bitmap | Self::Grey | Self::Indexed => 1,
            Self::Rgb | Self::Lab => 3,
            Self::Cmyk => 4,
        }
    }

    fn depths(self) -> &'static [usize] {
        match self {
            Self::Bitmap => &[1],
            Self::Indexed => &[8],
            Self::Cmyk | Self::Lab => &[8, 16],
            Self::Grey | Self::Rgb => &[8, 16, 32],
        }
    }
}

pub const MAX_CHANNELS: usize = 56;

#[derive(Debug, Clone, Copy)]
pub struct Header {
    pub is_psb: bool,
    pub channels: usize,
    pub size: Size,
    pub bits: usize,
    pub mode: ColourMode,
}

impl Header {
    pub fn read(file: &mut BigEndian) -> Result<Self, Error> {
        if !Psd::recognises(file.take(4)?) {
            return Err(Error::UnknownType);
        }
        let version = file.u16()?;
        ensure(matches!(version, 1 | 2), "its version is unknown")?;
        file.take(6)?;
        let (channels, height, width, bits) =
            (file.u16()?.into(), file.u32()?, file.u32()?, file.u16()?.into());
        let mode = match file.u16()? {
            0 => ColourMode::Bitmap,
            1 => ColourMode::Grey,
            2 => ColourMode::Indexed,
            3 => ColourMode::Rgb,
            4 => ColourMode::Cmyk,
            7 => return Err(Error::ColourMode("multichannel")),
            8 => return Err(Error::ColourMode("duotone")),
            9 => ColourMode::Lab,
            _ => return Err(damaged("its colour mode is unknown")),
        };
        ensure(mode.depths().contains(&bits), "its depth does not suit its colour mode")?;
        ensure(
            (mode.channels()..=MAX_CHANNELS).contains(&channels),
            "its channels do not suit its colour mode",
        )?;
        Ok(Self { is_psb: version == 2, channels, size: checked_size(width, height)?, bits, mode })
    }

    pub fn has_blendable_layers(self) -> bool {
        matches!((self.mode, self.bits), (ColourMode::Rgb | ColourMode::Grey, 8 | 16))
    }
}

/// The few image resources that change the picture.
#[derive(Default)]
pub struct Resources {
    pub transparent_index: Option<u16>,
    pub has_real_picture: Option<bool>,
    /// The id of the first channel after the colours, which is 0 for transparency.
    first_extra_channel: Option<u32>,
    /// Whether that channel has a name, and it is not "Transparency".
    has_named_channel: bool,
}

impl Resources {
    pub fn read(mut section: BigEndian) -> Result<Self, Error> {
        let mut resources = Self::default();
        while section.0.len() >= 12 {
            section.take(4)?;
            let id = section.u16()?;
            pascal_string(&mut section, 2)?;
            let mut data = section.section(false)?;
            section.skip_padding(data.0.len(), 2);
            match id {
                1006 => {
                    resources.has_named_channel =
                        pascal_string(&mut data, 1).is_ok_and(|name| name != b"Transparency")
                }
                1047 => resources.transparent_index = data.u16().ok(),
                1053 => resources.first_extra_channel = data.u32().ok(),
                1057 => resources.has_real_picture = data.0.get(4).map(|flag| *flag != 0),
                _ => {}
            }
        }
        Ok(resources)
    }

    /// Whether the extra channels are the artist's own, which do not show in the picture.
    pub fn has_saved_selections(&self) -> bool {
        self.first_extra_channel.map_or(self.has_named_channel, |id| id != 0)
    }
}

/// A length byte and that many bytes, padded to a multiple of `unit`.
pub fn pascal_string<'a>(data: &mut BigEndian<'a>, unit: usize) -> Result<&'a [u8], Error> {
    let length = data.u8()?.into();
    let text = data.take(length)?;
    data.skip_padding(length + 1, unit);
    Ok(text)
}

/// A count and that many UTF-16 units.
pub fn unicode_string(data: &mut BigEndian) -> Result<String, Error> {
    let count = data.length(false)?;
    let text = encoding_rs::UTF_16BE.decode_without_bom_handling(data.take(count.saturating_mul(2))?).0;
    Ok(text.trim_end_matches('\0').to_owned())
}
