//! Scrolls through a folder of BC7 icons in one recycling atlas, uploading only the cells that change, and saves the
//! last screen.
//!
//! ```sh
//! texfit convert art -o icons --container dds --format bc7
//! cargo run -- icons screen.png
//! ```

mod screen;

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result, bail};
use screen::Screen;
use texfit_runtime::{
    Format, Size,
    atlas::{Files, Loader, RecyclingAtlas, RecyclingOptions, Status, Upload, Work},
    container,
};

const COLUMNS: u32 = 4;
const VISIBLE_ROWS: u32 = 3;
const FORMAT: Format = Format::Bc7;

/// Gives one changed rectangle to the GPU, straight from the atlas's own bytes.
fn upload(queue: &wgpu::Queue, texture: &wgpu::Texture, upload: Upload) {
    let origin = wgpu::Origin3d { x: upload.rect.x, y: upload.rect.y, z: upload.page as u32 };
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level: upload.level, origin, ..texture.as_image_copy() },
        upload.bytes,
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(upload.stride as u32), ..Default::default() },
        wgpu::Extent3d {
            width: upload.blocks.width * FORMAT.block().width,
            height: upload.blocks.height * FORMAT.block().height,
            depth_or_array_layers: 1,
        },
    );
}

fn main() -> Result<()> {
    let [folder, picture] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        bail!("usage: wgpu-atlas ICON_FOLDER SCREEN.png");
    };
    let mut names: Vec<String> =
        fs::read_dir(folder)?.flatten().filter_map(|file| file.file_name().into_string().ok()).collect();
    // Hidden files, such as `.texfit-outputs`, are not icons.
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    let first = fs::read(folder.join(names.first().context("the folder is empty")?))?;
    let cell = container::read(&first)?.size.to_whole_blocks(FORMAT.block());

    let page = Size::new(cell.width * COLUMNS, cell.height * (VISIBLE_ROWS + 1));
    let mut icons =
        RecyclingAtlas::new(RecyclingOptions::new(FORMAT, page, cell), Loader::new(Files(folder.clone())))?;
    let screen = Screen::new(Size::new(page.width, cell.height * VISIBLE_ROWS), page)?;
    icons.flush(|changed| upload(&screen.queue, &screen.atlas, changed));

    let (mut uploaded, mut frames) = (0, 0);
    let last_top_row = names.len().div_ceil(COLUMNS as usize).saturating_sub(VISIBLE_ROWS as usize);
    for top_row in 0..=last_top_row {
        let visible =
            || names.iter().skip(top_row * COLUMNS as usize).take((COLUMNS * VISIBLE_ROWS) as usize);
        // The list moves on once a frame has had nothing to wait for.
        let mut is_loading = true;
        while is_loading {
            let ready = (0..).zip(visible()).filter_map(|(slot, name)| {
                Some(([slot % COLUMNS * cell.width, slot / COLUMNS * cell.height], icons.request(name)?))
            });
            screen.draw(&ready.collect::<Vec<_>>());
            is_loading = visible().any(|name| icons.status(name) == Some(&Status::Loading));

            icons.update(Work::files(2));
            icons.flush(|changed| {
                uploaded += changed.byte_count();
                upload(&screen.queue, &screen.atlas, changed);
            });
            frames += 1;
        }
    }
    println!("{} icons in {frames} frames: uploaded {uploaded} bytes", names.len());
    screen.save(picture)
}
