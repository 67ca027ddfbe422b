//! Sprites, a stand-in for the GPU, and a source whose files arrive when a test says.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use futures_channel::oneshot;
use texfit_runtime::{
    ColourSpace, Format, Size, Texture,
    atlas::{Failure, Loader, Placement, Source, Upload},
    container::{self, Container, WriteOptions},
};

/// Random blocks, with every mip.
pub fn sprite(format: Format, size: Size, seed: u64) -> Texture<'static> {
    let mut random = fastrand::Rng::with_seed(seed);
    let level = |level| (0..format.level_bytes(size.mip(level))).map(|_| random.u8(..)).collect();
    Texture::new(format, size, (0..size.full_mip_count()).map(level).collect())
}

pub fn icon(seed: u64) -> Texture<'static> {
    sprite(Format::Bc7, Size::new(16, 16), seed)
}

pub fn file(texture: &Texture) -> Vec<u8> {
    let mut file = Vec::new();
    // KTX2 always states a colour space.
    let texture = &Texture { colour_space: Some(ColourSpace::Srgb), ..texture.clone() };
    container::write(texture, WriteOptions::new(Container::Ktx2), &mut file).unwrap();
    file
}

/// Holds only what has been uploaded: each block, by page, level, row and column.
#[derive(Default)]
pub struct Gpu {
    blocks: BTreeMap<(usize, u32, u32, u32), Vec<u8>>,
    pub bytes_received: usize,
}

impl Gpu {
    pub fn receive(&mut self, format: Format, upload: Upload) {
        let (block, packed) = (format.block(), upload.packed());
        assert_eq!((upload.rect.size().in_blocks(block), packed.len()), (upload.blocks, upload.byte_count()));
        self.bytes_received += packed.len();
        for (index, bytes) in (0..).zip(packed.chunks(format.info().block_bytes)) {
            let (row, column) = (index / upload.blocks.width, index % upload.blocks.width);
            let place = (
                upload.page,
                upload.level,
                upload.rect.y / block.height + row,
                upload.rect.x / block.width + column,
            );
            self.blocks.insert(place, bytes.to_vec());
        }
    }

    pub fn level(&self, page: usize, level: u32) -> Vec<u8> {
        self.blocks
            .range((page, level, 0, 0)..(page, level + 1, 0, 0))
            .flat_map(|(_, bytes)| bytes.clone())
            .collect()
    }

    pub fn shows(&self, placement: Placement, sprite: &Texture, level: u32) -> bool {
        let (rect, block) = (placement.rect.mip(level), sprite.format.block());
        let rows = rect.y / block.height..rect.bottom().div_ceil(block.height);
        let places = rows.flat_map(|row| {
            (rect.x / block.width..rect.right().div_ceil(block.width)).map(move |column| (row, column))
        });
        let blocks = places.flat_map(|(row, column)| &self.blocks[&(placement.page, level, row, column)]);
        blocks.eq(sprite.levels[(level as usize).min(sprite.levels.len() - 1)].iter())
    }
}

/// A path, and the way to answer it until that has been done.
type Fetch = (String, Option<oneshot::Sender<Result<Vec<u8>, Failure>>>);

#[derive(Clone, Default)]
pub struct Server(Rc<RefCell<Vec<Fetch>>>);

impl Server {
    pub fn loader(&self) -> Loader<impl Source + use<>> {
        let server = self.clone();
        Loader::new(move |path: &str| {
            let (reply, fetched) = oneshot::channel();
            server.0.borrow_mut().push((path.to_owned(), Some(reply)));
            async { fetched.await.unwrap() }
        })
    }

    /// Every path that has been fetched, in order.
    pub fn log(&self) -> Vec<String> {
        self.0.borrow().iter().map(|(path, _)| path.clone()).collect()
    }

    /// Answers the last fetch of `path`, and returns whether that was still waiting.
    pub fn answer(&self, path: &str, reply: Result<Vec<u8>, Failure>) -> bool {
        let mut fetches = self.0.borrow_mut();
        fetches
            .iter_mut()
            .rfind(|(fetched, _)| fetched == path)
            .unwrap()
            .1
            .take()
            .unwrap()
            .send(reply)
            .is_ok()
    }
}

/// Files that are there at once. A path that is a number gives that icon, and any other is damaged.
pub fn numbered_icons() -> Loader<impl Source> {
    Loader::new(|path: &str| {
        std::future::ready(Ok(path.parse().map_or(vec![0; 9], |seed| file(&icon(seed)))))
    })
}
