//! ASTC, through Arm's encoder.
//!
//! Most of an image's error lies in a few of its blocks. So every block gets a quick search first, and
//! the worst ones are searched again more deeply.

mod arm;
mod memo;
mod tile;

use arm::{Block, Search, Setup, Task};
use rayon::prelude::*;
use texfit_runtime::container::is_hdr_astc_block;
use tile::Tile;

use crate::{
    Channels, ColourSpace, Effort, Error, Image, Options, Pixel, Size, weights::largest_alpha_nearby,
};

/// Enough blocks to be worth a thread, and few enough to stay in its cache.
const BLOCKS_PER_JOB: usize = 128;

/// A block's best encoding so far.
#[derive(Clone, Copy)]
struct Attempt {
    index: u32,
    block: Block,
    error: f32,
}

pub fn encode(image: &Image, block: Size, options: Options) -> Vec<u8> {
    let has_alpha = options.channels == Channels::Colour && !image.is_opaque();
    let weights = has_alpha.then(|| largest_alpha_nearby(image, 0..image.height()));
    let encoder = Encoder { image, weights: weights.as_deref(), block, options };
    let mut blocks = vec![[0; 16]; image.size().in_blocks(block).area()];
    let jobs = blocks.par_chunks_mut(BLOCKS_PER_JOB).enumerate();
    let mut attempts: Vec<Attempt> =
        jobs.flat_map_iter(|(job, blocks)| encoder.first_search(job * BLOCKS_PER_JOB, blocks)).collect();

    // Each search takes the blocks whose error is above this multiple of the quick search's mean.
    let later_searches: &[(Search, f32)] = match options.effort {
        Effort::Draft => &[],
        Effort::Normal => &[(Search::Careful, 0.45), (Search::Deep, 3.0)],
        Effort::Best => &[(Search::Deep, 0.0)],
    };
    let mean_error =
        attempts.iter().map(|attempt| f64::from(attempt.error)).sum::<f64>() / attempts.len() as f64;
    for &(search, share_of_mean) in later_searches {
        attempts.retain(|attempt| attempt.error > mean_error as f32 * share_of_mean);
        attempts.par_chunks_mut(BLOCKS_PER_JOB).for_each(|attempts| encoder.search_again(search, attempts));
        for attempt in &attempts {
            blocks[attempt.index as usize] = attempt.block;
        }
    }
    blocks.into_flattened()
}

pub fn decode(blocks: &[u8], block: Size, size: Size, colour_space: ColourSpace) -> Result<Image, Error> {
    if blocks.as_chunks().0.iter().any(is_hdr_astc_block) {
        return Err(Error::Hdr);
    }
    let setup = Setup { block, colour_space, task: Task::Decode };
    let columns = size.in_blocks(block).width as usize;
    let rows_per_job = (8 * BLOCKS_PER_JOB).div_ceil(columns);
    let mut pixels = vec![[0; 4]; size.area()];
    let bands = pixels.par_chunks_mut(rows_per_job * block.height as usize * size.width as usize);
    (bands.zip(blocks.par_chunks(rows_per_job * columns * size_of::<Block>())))
        .for_each(|(band, blocks)| setup.decode(blocks, size.width, band));
    Ok(Image::new(size, pixels))
}

struct Encoder<'a> {
    image: &'a Image,
    weights: Option<&'a [u8]>,
    block: Size,
    options: Options,
}

impl Encoder<'_> {
    fn setup(&self, task: Task) -> Setup {
        Setup { block: self.block, colour_space: self.options.colour_space, task }
    }

    /// Fills `blocks`, which start at the number `first`. Returns those that a later search might improve.
    fn first_search(&self, first: usize, blocks: &mut [Block]) -> Vec<Attempt> {
        let mut tile = Tile::new(self.block, self.options.channels);
        let mut attempts = Vec::new();
        let mut targets = Vec::new();
        for (index, block) in (first..).zip(blocks.iter_mut()) {
            tile.load(self.image, self.weights, index);
            match tile.solid_colour() {
                Some(colour) => *block = solid_block(colour),
                None => {
                    tile.append_targets(&mut targets);
                    attempts.push(Attempt { index: index as u32, block: [0; 16], error: f32::INFINITY });
                }
            }
        }
        let encoded = memo::encode(self.setup(Task::Encode(Search::Quick, self.options.channels)), &targets);
        for (attempt, &block) in attempts.iter().zip(&encoded) {
            blocks[attempt.index as usize - first] = block;
        }
        if self.options.effort == Effort::Draft {
            return Vec::new();
        }
        self.keep_better(&mut attempts, &encoded);
        attempts
    }

    fn search_again(&self, search: Search, attempts: &mut [Attempt]) {
        let mut tile = Tile::new(self.block, self.options.channels);
        let mut targets = Vec::with_capacity(attempts.len() * self.block.area());
        for attempt in attempts.iter() {
            tile.load(self.image, self.weights, attempt.index as usize);
            tile.append_targets(&mut targets);
        }
        let encoded = memo::encode(self.setup(Task::Encode(search, self.options.channels)), &targets);
        self.keep_better(attempts, &encoded);
    }

    fn keep_better(&self, attempts: &mut [Attempt], encoded: &[Block]) {
        let decoded = self.decode(encoded);
        let mut tile = Tile::new(self.block, self.options.channels);
        let results = encoded.iter().zip(decoded.chunks_exact(self.block.area()));
        for (attempt, (&block, decoded)) in attempts.iter_mut().zip(results) {
            tile.load(self.image, self.weights, attempt.index as usize);
            let error = tile.error(decoded);
            if error < attempt.error {
                (attempt.block, attempt.error) = (block, error);
            }
        }
    }

    /// The texels of one block after another.
    fn decode(&self, blocks: &[Block]) -> Vec<Pixel> {
        let mut texels = vec![[0; 4]; blocks.len() * self.block.area()];
        self.setup(Task::Decode).decode(blocks.as_flattened(), self.block.width, &mut texels);
        texels
    }
}

/// A void-extent block: a header that gives no extent, and then 16 bits for each channel.
fn solid_block([red, green, blue, alpha]: Pixel) -> Block {
    [0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, red, red, green, green, blue, blue, alpha, alpha]
}
