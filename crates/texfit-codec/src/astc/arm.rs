//! Arm's astcenc, driven a list of blocks at a time.

use std::{ffi::c_void, sync::Mutex};

use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, bindings};

use crate::{Channels, ColourSpace, Pixel, Size, weights::ALPHA_WEIGHT};

pub type Block = [u8; 16];

/// What a context is set up to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task {
    /// Decode any block.
    Decode,
    /// Encode, and decode the result.
    Encode(Search, Channels),
}

/// How many encodings of a block are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Search {
    /// About astcenc's `-fastest`.
    Quick,
    /// About `-medium`.
    Careful,
    /// `-thorough`.
    Deep,
}

/// Everything that decides a context's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Setup {
    pub block: Size,
    pub colour_space: ColourSpace,
    pub task: Task,
}

/// A context takes milliseconds to make and megabytes to keep, so the most recently used ones wait here.
static IDLE: Mutex<Vec<(Setup, Context)>> = Mutex::new(Vec::new());

impl Setup {
    /// Encodes `texels`, which hold one whole block after another.
    pub fn encode(self, texels: &mut [Pixel]) -> Vec<Block> {
        let mut blocks = vec![[0; 16]; texels.len() / self.block.area()];
        self.run(texels, self.block.width, |context, image| {
            context.compress(image, Swizzle::IDENTITY, blocks.as_flattened_mut())
        });
        blocks
    }

    /// Decodes rows of `blocks` into `texels`, an image `width` wide.
    pub fn decode(self, blocks: &[u8], width: u32, texels: &mut [Pixel]) {
        self.run(texels, width, |context, image| context.decompress(blocks, image, Swizzle::IDENTITY));
    }

    fn run(
        self,
        texels: &mut [Pixel],
        width: u32,
        call: impl FnOnce(&mut Context, &mut bindings::astcenc_image) -> Result<(), ctt_astcenc::Error>,
    ) {
        if texels.is_empty() {
            return;
        }
        let mut slice: *mut c_void = texels.as_mut_ptr().cast();
        let mut image = bindings::astcenc_image {
            dim_x: width,
            dim_y: (texels.len() / width as usize) as u32,
            dim_z: 1,
            data_type: bindings::astcenc_type_ASTCENC_TYPE_U8,
            data: &mut slice,
        };
        let mut context = self.take_idle().unwrap_or_else(|| self.new_context());
        call(&mut context, &mut image).expect("the buffers are as long as the image needs");

        let mut idle = IDLE.lock().expect("nothing panics under this lock");
        if idle.len() >= 96 + 16 * rayon::current_num_threads() {
            idle.remove(0);
        }
        idle.push((self, context));
    }

    fn take_idle(self) -> Option<Context> {
        let mut idle = IDLE.lock().expect("nothing panics under this lock");
        let position = idle.iter().rposition(|(setup, _)| *setup == self)?;
        Some(idle.remove(position).1)
    }

    fn new_context(self) -> Context {
        let profile = match self.colour_space {
            ColourSpace::Srgb => Profile::LdrSrgb,
            ColourSpace::Linear => Profile::Ldr,
        };
        let (preset, flags) = match self.task {
            Task::Decode => (Preset::Fastest, Flags::DECOMPRESS_ONLY),
            Task::Encode(search, channels) => {
                let preset = match search {
                    Search::Quick => Preset::Fastest,
                    Search::Careful => Preset::Medium,
                    Search::Deep => Preset::Thorough,
                };
                let weighting = match channels {
                    Channels::Colour => Flags::USE_ALPHA_WEIGHT,
                    Channels::Independent => Flags::empty(),
                    Channels::GreyAndAlpha => Flags::MAP_NORMAL,
                };
                (preset, weighting | Flags::SELF_DECOMPRESS_ONLY)
            }
        };
        let Size { width, height } = self.block;
        ctt_astcenc::config_init(profile, width, height, 1, preset, flags)
            .and_then(|mut config| {
                if let Task::Encode(search, channels) = self.task {
                    tune(&mut config, search, channels);
                }
                Context::new(&config)
            })
            .expect("every block size in the format table is valid")
    }
}

/// The changes to Arm's presets that gave the most quality for their time on games' art.
fn tune(config: &mut bindings::astcenc_config, search: Search, channels: Channels) {
    if channels == Channels::Colour {
        config.cw_a_weight = ALPHA_WEIGHT;
    }
    if search == Search::Quick {
        config.tune_candidate_limit = 1;
        return;
    }
    // Only blocks that need it get here, so there is no use in the presets' early exits for easy ones.
    config.tune_db_limit = 60.0;
    config.tune_search_mode0_enable = 0.0;
    if search == Search::Careful {
        // Ranking more partitions and encoding only the best beats encoding two from a shorter list.
        (config.tune_2partition_index_limit, config.tune_2partitioning_candidate_limit) = (50, 1);
        (config.tune_3partition_index_limit, config.tune_3partitioning_candidate_limit) = (34, 1);
    }
}
