//! The other encoders. Each is given its pixels in the layout that it wants before the clock starts.

use ctt_bc7enc_rdo as bc7e;
use ctt_etcpak as etcpak;
use ctt_intel_texture_compressor as ispc;
use texfit::{Format, Image};
use texfit_benches::by_block;

pub struct Peer {
    pub name: &'static str,
    pub prepare: fn(&Image) -> Vec<u8>,
    /// Takes the prepared pixels, their width and their height.
    pub encode: fn(&[u8], u32, u32) -> Vec<u8>,
}

pub fn peers(format: Format) -> Vec<Peer> {
    let peer = |name, prepare, encode| Peer { name, prepare, encode };
    match format {
        Format::Bc7 => vec![
            peer("bc7f fastest", by_block, |pixels, _, _| ctt_bc7f::compress_blocks(pixels, 128)),
            peer("bc7f default", by_block, |pixels, _, _| ctt_bc7f::compress_blocks(pixels, 255)),
            peer("bc7e veryfast", by_block, |pixels, _, _| {
                let settings = bc7e::params_init_veryfast(false);
                let words =
                    bc7e::compress_blocks_alloc(pixels.len() / 64, bytemuck::cast_slice(pixels), &settings);
                bytemuck::cast_slice(&words).to_vec()
            }),
        ],
        Format::Bc1 => vec![peer("Intel ISPC", first::<4>, |pixels, width, height| {
            ispc::bc1::compress_blocks(&surface(pixels, width, height))
        })],
        Format::Bc3 => vec![peer("Intel ISPC", first::<4>, |pixels, width, height| {
            ispc::bc3::compress_blocks(&surface(pixels, width, height))
        })],
        Format::Bc4 => vec![peer("Intel ISPC", first::<1>, |pixels, width, height| {
            ispc::bc4::compress_blocks(&surface(pixels, width, height))
        })],
        Format::Bc5 => vec![peer("Intel ISPC", first::<2>, |pixels, width, height| {
            ispc::bc5::compress_blocks(&surface(pixels, width, height))
        })],
        Format::Etc2Rgb => vec![
            peer("etcpak", blue_first, |pixels, width, height| {
                etcpak::etc2_rgb::compress_blocks(&etcpak::Surface::new(pixels, width, height), true)
            }),
            peer("Intel ISPC slow ETC1", first::<4>, |pixels, width, height| {
                ispc::etc1::compress_blocks(&ispc::etc1::slow_settings(), &surface(pixels, width, height))
            }),
        ],
        Format::Etc2Rgba8 => vec![peer("etcpak", blue_first, |pixels, width, height| {
            etcpak::etc2_rgba::compress_blocks(&etcpak::Surface::new(pixels, width, height), true)
        })],
        Format::EacRg11 => vec![peer("etcpak", blue_first, |pixels, width, height| {
            etcpak::eac_rg::compress_blocks(&etcpak::Surface::new(pixels, width, height))
        })],
        _ => Vec::new(),
    }
}

fn surface<const CHANNELS: usize>(pixels: &[u8], width: u32, height: u32) -> ispc::Surface<'_, CHANNELS> {
    ispc::Surface::new(pixels, width, height, width * CHANNELS as u32)
}

fn first<const CHANNELS: usize>(image: &Image) -> Vec<u8> {
    image.pixels().iter().flat_map(|pixel| &pixel[..CHANNELS]).copied().collect()
}

fn blue_first(image: &Image) -> Vec<u8> {
    image.pixels().iter().flat_map(|&[red, green, blue, alpha]| [blue, green, red, alpha]).collect()
}
