//! Uncompressed formats.

use crate::{Error, Format, Image, Pixel, Size};

pub fn encode(image: &Image, format: Format) -> Result<Vec<u8>, Error> {
    Ok(match format {
        Format::Rgba8 => image.pixels().as_flattened().to_vec(),
        Format::R8 => pack(image, |[red, ..]| [red]),
        Format::Rg8 => pack(image, |[red, green, ..]| [red, green]),
        Format::Rgb565 => pack(image, |pixel| to_word(pixel, [5, 6, 5, 0])),
        Format::Rgba4444 => pack(image, |pixel| to_word(pixel, [4, 4, 4, 4])),
        _ => return Err(Error::NoEncoder(format)),
    })
}

pub fn decode(bytes: &[u8], format: Format, size: Size) -> Result<Image, Error> {
    let pixels = match format {
        Format::Rgba8 => unpack(bytes, |pixel| pixel),
        Format::R8 => unpack(bytes, |[red]| [red, 0, 0, 255]),
        Format::Rg8 => unpack(bytes, |[red, green]| [red, green, 0, 255]),
        Format::Bgra8 => unpack(bytes, |[blue, green, red, alpha]| [red, green, blue, alpha]),
        Format::Rgb8 => unpack(bytes, |[red, green, blue]| [red, green, blue, 255]),
        Format::Bgr8 => unpack(bytes, |[blue, green, red]| [red, green, blue, 255]),
        Format::Rgb565 => unpack(bytes, |word| from_word(word, [5, 6, 5, 0])),
        Format::Rgba4444 => unpack(bytes, |word| from_word(word, [4, 4, 4, 4])),
        Format::Rgba5551 => unpack(bytes, |word| from_word(word, [5, 5, 5, 1])),
        Format::Argb1555 => unpack(bytes, |word| alpha_last(from_word(word, [1, 5, 5, 5]))),
        Format::Argb4444 => unpack(bytes, |word| alpha_last(from_word(word, [4, 4, 4, 4]))),
        _ => return Err(Error::NoDecoder(format)),
    };
    Ok(Image::new(size, pixels))
}

fn alpha_last([alpha, red, green, blue]: [u8; 4]) -> Pixel {
    [red, green, blue, alpha]
}

fn pack<const BYTES: usize>(image: &Image, store: impl Fn(Pixel) -> [u8; BYTES]) -> Vec<u8> {
    image.pixels().iter().map(|&pixel| store(pixel)).collect::<Vec<_>>().into_flattened()
}

fn unpack<const BYTES: usize>(bytes: &[u8], load: impl Fn([u8; BYTES]) -> Pixel) -> Vec<Pixel> {
    bytes.as_chunks().0.iter().map(|&texel| load(texel)).collect()
}

/// Rounds each channel to its number of `bits`, with red at the top of the word.
#[inline]
fn to_word(pixel: Pixel, bits: [u32; 4]) -> [u8; 2] {
    let append = |word: u32, (value, bits): (u8, u32)| {
        let largest = (1 << bits) - 1;
        word << bits | ((u32::from(value) * largest + 127) / 255)
    };
    (pixel.into_iter().zip(bits).fold(0, append) as u16).to_le_bytes()
}

#[inline]
fn from_word(word: [u8; 2], bits: [u32; 4]) -> Pixel {
    let word = u32::from(u16::from_le_bytes(word));
    let mut shift = 16;
    bits.map(|bits| {
        shift -= bits;
        let largest = (1 << bits) - 1;
        ((word >> shift & largest) * 255 + largest / 2).checked_div(largest).unwrap_or(255) as u8
    })
}
