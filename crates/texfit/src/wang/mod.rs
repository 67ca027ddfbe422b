//! Wang tiles: 16 tiles, cut from one sample, that cover endless ground with no visible repeat.
//!
//! ```
//! use texfit::{Image, Size, wang::{self, Options}};
//!
//! let sample = Image::from_fn(Size::new(128, 128), |x, y| [(x * y * 7 % 251) as u8, 90, 40, 255]);
//! let made = wang::make(sample, Vec::new(), &Options { tile: Some(32), ..Options::default() })?;
//! assert_eq!(made.set.image().size(), Size::new(128, 128));
//! let ground = made.set.render([-5, -5], Size::new(10, 10), None);
//! assert_eq!(ground.size(), Size::new(320, 320));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blur;
mod detail;
mod flow;
mod guide;
mod layout;
mod lighting;
mod measure;
mod period;
mod quilt;
mod seam;
mod search;
mod set;

use image::imageops::{self, FilterType};
pub use layout::{DEFAULT_LAYOUT_SIDE, LAYOUT_SIDES, layout};
pub use measure::Measures;
use quilt::{Quilt, Seams};
pub use set::{NotASet, Set};
use texfit_codec::Image;
use texfit_runtime::Size;

use crate::raster::is_normal_map;

/// A smaller tile leaves no room for a seam.
pub const LEAST_TILE: u32 = 16;

const MOST_REPETITION: f64 = 0.195;
/// These are tried in turn, on each of several draws of the patches.
const BIASES: [f32; 3] = [3.0, FALLBACK_BIAS, 20.0];
const DRAWS: u64 = 3;
/// Where features are as large as a tile no bias or draw will do, and then the better seams count for more.
const HOPELESS_REPETITION: f64 = 0.22;
const FALLBACK_BIAS: f32 = 7.0;

/// How to make a set.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// The side of a tile. By default it is the power of two nearest to a quarter of the sample's shorter side.
    pub tile: Option<u32>,
    /// Each seed gives another set.
    pub seed: u64,
    /// Leaves uneven lighting in the sample.
    pub keep_lighting: bool,
}

/// Why no set could be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MakeError {
    /// The sample must be two tiles on each side, and the set within the limit on sizes.
    #[error("a sample of {sample} is too small for tiles of {tile}; the largest that works is {largest}")]
    TileTooLarge {
        /// The sample's size.
        sample: Size,
        /// The side that was asked for.
        tile: u32,
        /// The largest side that works.
        largest: u32,
    },
    /// The tile is below [`LEAST_TILE`], or the sample too small for any.
    #[error("tiles must be at least {LEAST_TILE} pixels a side, and so a sample at least {}", 2 * LEAST_TILE)]
    TooSmall,
    /// The maps of a material must line up.
    #[error("this map is {map} and its sample is {sample}; a material's maps must be the same size")]
    MapSize {
        /// Which map, from 0.
        number: usize,
        /// Its size.
        map: Size,
        /// The sample's.
        sample: Size,
    },
}

/// The sets of a material.
#[derive(Debug, Clone)]
pub struct Made {
    /// The sample's.
    pub set: Set,
    /// Each map's, cut along the same seams.
    pub maps: Vec<Set>,
    /// What the sample was scaled by, across and down, so that its pattern repeats with the tiles.
    pub scale: [f32; 2],
    /// Whether it has such a pattern, across and down.
    pub has_period: [bool; 2],
    /// The sample at that scale, with its own lighting.
    pub sample: Image,
}

/// Cuts a set from `sample`, and from each of `maps` along the same seams.
pub fn make(sample: Image, maps: Vec<Image>, options: &Options) -> Result<Made, MakeError> {
    let size = sample.size();
    if let Some((number, map)) = maps.iter().map(Image::size).enumerate().find(|&(_, map)| map != size) {
        return Err(MakeError::MapSize { number, map, sample: size });
    }
    let tile = tile_side(size, options.tile)?;
    // In a normal map, a slow change is slope and not light.
    let is_flattened = !options.keep_lighting && !is_normal_map(&sample);
    let evened = if is_flattened { lighting::flatten(&sample, tile) } else { sample.clone() };

    let repeats = period::repeats(&evened, tile);
    let scales = repeats.map(|distance| distance.map(|distance| tile as f32 / distance));
    // With courses on one axis only, the other follows, so that bricks keep their shape.
    let scale = [scales[0].or(scales[1]), scales[1].or(scales[0])].map(|scale| scale.unwrap_or(1.0));
    let layers: Vec<Image> = std::iter::once(evened).chain(maps).map(|image| scaled(image, scale)).collect();

    let has_period = repeats.map(|distance| distance.is_some());
    let (set, seams) = least_repetitive(&layers, has_period, tile, options.seed);
    let maps = layers[1..].iter().map(|map| seams.cut_from(map)).collect();
    Ok(Made { set, maps, scale, has_period, sample: scaled(sample, scale) })
}

/// The first layer's set, and its seams. They get as much freedom as still keeps the repetition low.
fn least_repetitive(layers: &[Image], has_period: [bool; 2], tile: u32, seed: u64) -> (Set, Seams) {
    let mut fallback = None;
    for draw in 0..DRAWS {
        let quilt = Quilt::new(layers, has_period, tile, seed ^ (draw << 32));
        let mut repetition = 0.0;
        for bias in BIASES {
            let seams = quilt.seams(bias);
            let set = seams.cut_from(&layers[0]);
            repetition = measure::repetition(&set);
            // Courses make all tiles alike, wherever the seams run.
            if repetition <= MOST_REPETITION || has_period.contains(&true) {
                return (set, seams);
            }
            if bias == FALLBACK_BIAS {
                fallback.get_or_insert((set, seams));
            }
        }
        if repetition > HOPELESS_REPETITION {
            break;
        }
    }
    fallback.expect("its bias is among those tried")
}

fn tile_side(sample: Size, asked: Option<u32>) -> Result<u32, MakeError> {
    let shorter = sample.width.min(sample.height);
    let largest = (shorter / 2).min(Size::MAX_SIDE / 4);
    // A quarter times the square root of two, rounded down to a power of two.
    let tile = asked.unwrap_or(1 << (shorter * 5 / 14).max(LEAST_TILE).ilog2());
    if tile.min(largest) < LEAST_TILE {
        Err(MakeError::TooSmall)
    } else if tile > largest {
        Err(MakeError::TileTooLarge { sample, tile, largest })
    } else {
        Ok(tile)
    }
}

fn scaled(image: Image, scale: [f32; 2]) -> Image {
    let side = |length: usize, scale: f32| ((length as f32 * scale).round() as u32).max(1);
    let size = Size::new(side(image.width(), scale[0]), side(image.height(), scale[1]));
    resampled(image, size)
}

/// Each channel is filtered as a plain number, since a map's may be anything.
fn resampled(image: Image, size: Size) -> Image {
    if size == image.size() {
        return image;
    }
    let Size { width, height } = image.size();
    let view =
        image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(width, height, image.pixels().as_flattened());
    let resized = imageops::resize(
        &view.expect("the size is the image's"),
        size.width,
        size.height,
        FilterType::CatmullRom,
    );
    Image::new(size, resized.as_chunks().0.to_vec())
}
