//! Parses each texture of the builds that are named as Bevy does, and uploads it if this GPU has its format.
//! Prints how many were parsed and how many uploaded.

use std::{error::Error, fs, path::PathBuf};

use bevy_asset::RenderAssetUsages;
use bevy_image::{CompressedImageFormats, Image, ImageSampler, ImageType};
use texfit_runtime::manifest::Manifest;
use wgpu::util::DeviceExt;

fn main() -> Result<(), Box<dyn Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let required_features = wgpu::Features::TEXTURE_COMPRESSION_BC;
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_features, ..Default::default() }),
    )?;
    let (mut parsed, mut uploaded) = (0, 0);
    for folder in std::env::args_os().skip(1).map(PathBuf::from) {
        for entry in Manifest::from_json(&fs::read(folder.join(Manifest::FILE_NAME))?)?.textures {
            let (file, formats) = (fs::read(folder.join(&entry.file))?, CompressedImageFormats::all());
            let image = Image::from_buffer(
                &file,
                ImageType::Extension("ktx2"),
                formats,
                entry.srgb,
                ImageSampler::Default,
                RenderAssetUsages::all(),
            )?;
            let (description, data) = (&image.texture_descriptor, image.data.as_deref().unwrap_or_default());
            let (block_width, block_height) = description.format.block_dimensions();
            assert_eq!(
                (image.width(), image.height(), description.mip_level_count),
                (entry.width, entry.height, entry.levels)
            );
            assert_eq!(
                (data.len() as u64, entry.width % block_width, entry.height % block_height),
                (entry.bytes, 0, 0),
                "{}",
                entry.file
            );
            parsed += 1;
            if required_features.contains(description.format.required_features()) {
                // wgpu panics on anything that it refuses.
                device.create_texture_with_data(&queue, description, image.data_order, data);
                queue.submit([]);
                uploaded += 1;
            }
        }
    }
    println!("{parsed} {uploaded}");
    Ok(())
}
