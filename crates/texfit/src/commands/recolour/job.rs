//! Makes one palette and the reference images that use it.

use std::path::{Path, PathBuf};

use texfit_runtime::Size;

use super::{
    Cause, FileError, Request, SpriteFiles, at,
    mark::Mark,
    palettes::Found,
    plan::with_end,
    sprite::{container_named_by, is_earlier_reference, read_reference},
};
use crate::{
    output::{Evidence, OutputPolicy, OutputSet},
    palette::{Addressing, Alpha, Palette},
    parallel,
    raster::Distortion,
    recolour::{self, IndexMap, Indexed, Kept, Options, Sprite},
};

/// The most entries that one byte can name.
pub const ONE_ROW: usize = Palette::MAX_SIDE as usize;

/// Sprites that share a palette.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Job {
    /// The sprites.
    pub sprites: Vec<SpriteFiles>,
    /// The palette to write. Those of the variants add their names to its own.
    pub palette: PathBuf,
}

/// What a job wrote.
#[derive(Debug, Clone, PartialEq)]
pub struct Done {
    /// The palette files, that of the sprites as they were drawn first.
    pub palettes: Vec<PathBuf>,
    /// The size of one scheme's texture, unless parameters were written.
    pub size: Option<Size>,
    /// How many entries are used.
    pub colours: usize,
    /// How many of those are new, if a palette was kept.
    pub added: Option<usize>,
    /// How far the sprites are from their sources, over all schemes.
    pub distortion: Distortion,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Job {
    /// Runs each of `jobs`, on all cores. `on_done` hears of each as it ends.
    pub fn run_all(
        jobs: &[Job],
        request: &Request,
        on_done: impl Fn() + Sync,
    ) -> Vec<Result<Done, Vec<FileError>>> {
        let policy = OutputPolicy::new("recolour", jobs.iter().flat_map(Job::list_inputs), request.force);
        parallel::map(jobs, |job| {
            let sprites = parallel::try_map(&job.sprites, |files| files.read());
            let done =
                sprites.and_then(|sprites| job.run(sprites, request, &policy).map_err(|error| vec![error]));
            on_done();
            done
        })
    }

    pub(super) fn list_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.sprites.iter().flat_map(|sprite| sprite.variants.iter().chain([&sprite.input]))
    }

    pub(super) fn outputs(&self, request: &Request) -> Vec<PathBuf> {
        let variants = request
            .variants
            .iter()
            .filter(|_| !request.stack)
            .map(|variant| self.variant_palette(&variant.name));
        let references = self.sprites.iter().map(|sprite| sprite.reference.clone());
        variants.chain(references).chain([self.palette.clone()]).collect()
    }

    pub(super) fn variant_palette(&self, name: &str) -> PathBuf {
        let extension = self.palette.extension().map(|extension| format!(".{}", extension.display()));
        with_end(&self.palette.with_extension(""), &format!("_{name}{}", extension.unwrap_or_default()))
    }

    fn run(
        &self,
        mut sprites: Vec<Sprite>,
        request: &Request,
        policy: &OutputPolicy,
    ) -> Result<Done, FileError> {
        let mut warnings = Vec::new();
        let mut found = Found::read(self, request, &mut warnings)?;
        found.name_stacked_schemes(&sprites, request);
        let kept = found.kept(request).map_err(at(request.keep.as_ref().unwrap_or(&self.palette)))?;
        if let Some(kept) = kept.as_ref().filter(|_| found.has_split_colours()) {
            self.recall_entries(
                &mut sprites,
                request.addressing(kept.drawn.size()),
                found.absent_splitter(request),
            )?;
        }

        let blamed = if let [sprite] = &self.sprites[..] { &sprite.input } else { &self.palette };
        let is_one_byte = request.writes_parameters() || request.two_channels;
        let limit = if is_one_byte { ONE_ROW } else { Palette::MAX_ENTRIES };
        let options = Options { limit, alpha: Alpha::InPixel, ..request.options };
        let indexed = recolour::index(sprites, kept.as_ref(), &options).map_err(at(blamed))?;
        let size = indexed.palettes[0].size();
        if request.two_channels && size.height > 1 {
            return Err(at(&self.palette)(Cause::NotOneRow(size)));
        }
        let name = self.palette.file_name().unwrap_or_default().to_string_lossy().into_owned();
        warnings.extend(kept.as_ref().and_then(|kept| size_warning(kept, &indexed, &options)));
        warnings.extend(self.sprites.iter().filter_map(|sprite| sprite_warning(sprite, &name)));

        let existing_palette = found.existing.take();
        let is_reference = |path: &Path| is_earlier_reference(path, existing_palette.as_ref(), request);
        let mut outputs = OutputSet::new(policy);
        let mut palettes = Vec::new();
        for (path, bytes) in found.into_files(self, &indexed.palettes, request)? {
            // `Found::read` has merged the file at this path, or has refused it.
            outputs.add_file(&path, bytes, Evidence::Mark(&|_| true));
            palettes.push(path);
        }
        let references = parallel::map(self.sprites.iter().zip(&indexed.maps), |(sprite, map)| {
            sprite.reference_file(map, &indexed.palettes, request.addressing(size), name.clone(), request)
        });
        for (sprite, bytes) in self.sprites.iter().zip(references) {
            let evidence = match container_named_by(&sprite.reference) {
                _ if sprite.is_named => Evidence::Named,
                Some(_) => Evidence::Record(&is_reference),
                None => Evidence::Mark(&is_reference),
            };
            outputs.add_file(&sprite.reference, bytes, evidence);
        }
        outputs.commit().map_err(at(blamed))?;
        Ok(Done {
            palettes,
            size: request.addressing(size).palette_size(),
            colours: indexed.palettes[0].entries().iter().filter(|colour| colour[3] > 0).count(),
            added: kept.map(|_| indexed.added),
            distortion: indexed.distortions.into_iter().sum(),
            warnings,
        })
    }

    /// Where entries have one colour, only the variant that split them, or the last reference, tells them apart.
    fn recall_entries(
        &self,
        sprites: &mut [Sprite],
        addressing: Addressing,
        splitter: Option<&str>,
    ) -> Result<(), FileError> {
        for (sprite, SpriteFiles { input, reference, .. }) in sprites.iter_mut().zip(&self.sprites) {
            let drawn = &sprite.schemes()[0];
            let last = read_reference(reference).ok().filter(|last| last.size() == drawn.size());
            match (last, splitter) {
                (Some(last), _) => sprite.prefer_entries(IndexMap::from_reference(
                    &last,
                    Mark::addressing(reference).unwrap_or(addressing),
                )),
                (None, Some(variant)) => return Err(at(input)(Cause::NeedsVariant(variant.to_owned()))),
                (None, None) => {}
            }
        }
        Ok(())
    }
}

fn size_warning(kept: &Kept, indexed: &Indexed, options: &Options) -> Option<String> {
    let (old, new) = (kept.drawn.size(), indexed.palettes[0].size());
    let is_held_back = !options.grow
        && options.max_colours.is_some_and(|most| most > old.area())
        && indexed.distortions.iter().any(|distortion| distortion.error > 0.0);
    if old != new {
        Some(format!(
            "it grew from {old} to {new}; give that size to the schemes that you made for it, and make the other \
             references that use it again"
        ))
    } else {
        is_held_back
            .then(|| format!("it stays {old}, which holds fewer than --max-colours; add --grow or --reorder"))
    }
}

fn sprite_warning(sprite: &SpriteFiles, palette_name: &str) -> Option<String> {
    match Mark::of_file(&sprite.reference)? {
        Mark::Reference { palette, .. } if palette != palette_name => Some(format!(
            "{} was made for {}, and now needs this palette instead",
            sprite.reference.display(),
            palette.escape_debug()
        )),
        _ => None,
    }
}
