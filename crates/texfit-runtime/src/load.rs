//! Loads a build into less memory than it was made for, by leaving out the top mips that matter least.
//!
//! ```no_run
//! use texfit_runtime::{load::{Fit, Store}, manifest::Manifest};
//!
//! let manifest = Manifest::from_json(&std::fs::read("out/desktop/manifest.json")?)?;
//! let fit = Fit::new(&manifest, 1 << 20)?;
//! let store = Store::new(&manifest, &fit, |file| std::fs::read(format!("out/desktop/{file}")))?;
//! let hull = store.texture(manifest.assets["hull.psd"].texture)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::{
    Format, Size, Texture,
    container::{self, ReadError},
    fit::{Candidate, solve},
    manifest::{Manifest, TextureEntry},
};

/// How many top levels to leave out of each texture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fit {
    /// One count for each of the manifest's textures.
    pub skipped: Vec<u32>,
    /// What the GPU then holds.
    pub bytes: u64,
}

/// The budget is below what is left when every level that can go is gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("these textures need at least {least} bytes")]
pub struct TooSmall {
    /// The smallest budget that works.
    pub least: u64,
}

impl Fit {
    /// The fit with the least error within `budget`. A BC texture stays whole blocks, as Direct3D and WebGL need.
    pub fn new(manifest: &Manifest, budget: u64) -> Result<Self, TooSmall> {
        Self::keeping(manifest, budget, |format, size| format.loadable_size(size) == size)
    }

    /// As [`Self::new`] for wgpu and Bevy, which need whole blocks in every format.
    pub fn in_whole_blocks(manifest: &Manifest, budget: u64) -> Result<Self, TooSmall> {
        Self::keeping(manifest, budget, |format, size| size.to_whole_blocks(format.block()) == size)
    }

    fn keeping(manifest: &Manifest, budget: u64, loads: fn(Format, Size) -> bool) -> Result<Self, TooSmall> {
        let (counts, units): (Vec<Vec<u32>>, Vec<Vec<Candidate>>) =
            manifest.textures.iter().map(|texture| ways(texture, loads).unzip()).unzip();
        let least = || units.iter().filter_map(|ways| ways.iter().map(|way| way.bytes).min()).sum();
        let choices = solve(&units, budget).ok_or_else(|| TooSmall { least: least() })?.choices;
        Ok(Self {
            skipped: counts.iter().zip(&choices).map(|(counts, &choice)| counts[choice]).collect(),
            bytes: units.iter().zip(&choices).map(|(ways, &choice)| ways[choice].bytes).sum(),
        })
    }
}

fn ways(texture: &TextureEntry, loads: fn(Format, Size) -> bool) -> impl Iterator<Item = (u32, Candidate)> {
    let size = texture.size();
    let smaller = (1..texture.levels.min(size.full_mip_count())).filter_map(move |skipped| {
        let format = texture
            .format
            .gpu()
            .filter(|format| size.is_within_limit() && loads(*format, size.mip(skipped)))?;
        // An atlas from `stitch` has no estimates. Photographs lose about this much.
        let usual = 50.0 * size.area() as f64 * f64::from(skipped);
        // The first term keeps a level that would fit, however little it adds.
        let error =
            f64::from(skipped) + texture.losses.get(skipped as usize - 1).map_or(usual, |loss| *loss as f64);
        Some((
            skipped,
            Candidate { bytes: format.chain_bytes(size.mip(skipped), texture.levels - skipped), error },
        ))
    });
    std::iter::once((0, Candidate { bytes: texture.bytes, error: 0.0 })).chain(smaller)
}

/// A build's files in RAM. Those of a target with `zstd` stay compressed there.
#[derive(Debug)]
pub struct Store {
    files: Vec<(Vec<u8>, u32)>,
}

impl Store {
    /// Calls `read` with the name of each texture's file.
    pub fn new<E>(
        manifest: &Manifest,
        fit: &Fit,
        mut read: impl FnMut(&str) -> Result<Vec<u8>, E>,
    ) -> Result<Self, E> {
        let files = manifest
            .textures
            .iter()
            .zip(&fit.skipped)
            .map(|(texture, &skipped)| Ok((read(&texture.file)?, skipped)));
        Ok(Self { files: files.collect::<Result<_, E>>()? })
    }

    /// The RAM that it holds.
    pub fn bytes(&self) -> usize {
        self.files.iter().map(|(file, _)| file.len()).sum()
    }

    /// A texture to upload and drop. Only the levels that the fit keeps are decompressed.
    ///
    /// # Panics
    /// If the manifest has no texture at `index`.
    pub fn texture(&self, index: usize) -> Result<Texture<'_>, ReadError> {
        let (file, skipped) = &self.files[index];
        container::read_from_level(file, *skipped)
    }
}
