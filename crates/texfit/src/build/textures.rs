//! Builds the textures of one variant for a GPU: sorts its files by role, names them, fits them and stages them.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{
    BuildError, Event,
    asset::{Asset, Fault},
    finished::Finished,
    fitting::Fitting,
    index_maps::IndexCell,
    output::Context,
    pages,
    part::Part,
    recolour::{self, Group},
    reel::Reel,
    squadron::Squadron,
    target::TargetBuild,
    team::Fleet,
    wang::Sets,
};
use crate::{
    AssetKey,
    export::engine::RESERVED_STEMS,
    key::url_safe,
    optimiser::LayoutPolicy,
    output::naming::{self, output_names},
    parallel,
    project::Settings,
    source::{ArtFile, Problem},
};

type Files<'a> = Vec<(&'a ArtFile, Settings<'a>)>;

/// A variant's files, by what becomes of them.
struct Sorted<'a> {
    fleet: Fleet,
    groups: Vec<Group<'a>>,
    sprites: Files<'a>,
    sets: Sets<'a>,
    /// Those that fill a texture of their own as they are.
    whole: Files<'a>,
    /// The lone images whose role was guessed.
    guessed: Vec<AssetKey>,
}

/// The files of all textures but shared pages. An extension may yet change.
struct Names {
    /// As [`Fleet::map_keys`].
    team_maps: Vec<String>,
    /// As [`Fleet::shared_names`].
    team_shared: Vec<String>,
    /// Of the whole textures, and then of the Wang sets.
    whole: Vec<String>,
    /// Of each recoloured sprite, and then of each group's palette.
    recoloured: Vec<String>,
    /// By key.
    lone: HashMap<String, String>,
    all: Vec<String>,
}

impl<'a> TargetBuild<'a> {
    pub(super) fn stage_textures(
        &self,
        context: &Context,
        files: Files<'a>,
        mut problems: Vec<Problem>,
        all: &'a [ArtFile],
    ) -> Result<Finished, BuildError> {
        let sorted = self.sort(files, all, &mut problems);
        let mut faults: Vec<Fault> = problems.into_iter().map(Fault::Source).collect();
        let sorted =
            sorted.map_err(|more| Fault::into_build_error(faults.drain(..).chain(more).collect()))?;
        let names = self.names(&sorted);

        let whole = sorted.whole.iter().copied().chain(sorted.sets.files());
        let mut assets = self
            .survey(context, whole.zip(&names.whole).collect())
            .map_err(|more| faults.extend(more))
            .unwrap_or_default();
        let (mut fixed, index_cells) = self
            .build_groups(context, &sorted.groups, &names.recoloured)
            .map_err(|more| faults.extend(more))
            .unwrap_or_default();
        let cut = self
            .cut_sprites(context, &sorted.sprites)
            .map_err(|more| faults.extend(more))
            .unwrap_or_default();
        let mut sprites =
            self.read_sprites(context, &cut).map_err(|more| faults.extend(more)).unwrap_or_default();
        if !faults.is_empty() {
            return Err(Fault::into_build_error(faults));
        }

        let mut squadrons = sorted.fleet.units(context, &names.team_maps, &names.team_shared);
        let parts = squadrons.iter_mut().map(Part::Team).chain(assets.iter_mut().map(Part::Texture));
        let fixed_patches: Vec<_> = index_cells.iter().map(IndexCell::bundle).collect();
        let mut fitting = Fitting {
            build: self,
            parts: parts.chain(sprites.reels.iter_mut().map(Part::Sprites)).collect(),
            fixed_bytes: fixed.bytes(),
            fixed_demands: fixed.demands.clone(),
            fixed_patches: &fixed_patches,
        };
        let layout_policy = fitting.run()?;
        let mut finished = Finished::default();
        finished.follows_lock = layout_policy != LayoutPolicy::Fresh;
        pages::stage(context, fitting.lay_out_pages(layout_policy), &names.all, &names.lone, &mut fixed)
            .map_err(Fault::into_build_error)?;

        assets.sort_unstable_by_key(|asset| asset.key());
        let mut append = |parts: Result<Vec<Finished>, _>| {
            parts
                .map(|parts| parts.into_iter().for_each(|part| finished.append(part)))
                .map_err(Fault::into_build_error)
        };
        append(parallel::try_map(&assets, Asset::finish))?;
        append(Ok(vec![fixed]))?;
        append(parallel::try_map(&squadrons, Squadron::finish))?;
        finished
            .accounts
            .extend(parallel::try_map(&sprites.reels, Reel::account).map_err(Fault::into_build_error)?);
        sorted.sets.mark(&mut finished);
        finished.animations = sprites.animations;
        finished.guessed.extend(sorted.guessed.iter().cloned());
        Ok(finished)
    }

    fn sort(
        &self,
        mut files: Files<'a>,
        all: &'a [ArtFile],
        problems: &mut Vec<Problem>,
    ) -> Result<Sorted<'a>, Vec<Fault>> {
        let warn = |warning: &str| (self.listener)(Event::Warning(warning));
        let fleet = self.take_fleet(&mut files, all, problems);
        let groups = recolour::take_groups(&mut files, all, problems, warn);
        let guessed = self.mark_lone_images(&mut files);
        let sprites: Files = files.extract_if(.., |(_, settings)| settings.is_sprite()).collect();
        if self.request.animations && sprites.iter().all(|(_, settings)| settings.sheeting.is_lone) {
            warn("--animations applies to sprites, and there are none; add --role sprite");
        }
        for (file, _) in files.iter().filter(|(_, settings)| settings.sheeting.is_asked_for()) {
            let message = "`sheet`, `grid`, `pivot`, `nine-slice`, `animation` and the like are for sprites; add `role = \"sprite\"`";
            problems.push(Problem::new(&file.key, message));
        }
        let sets = self.make_sets(&mut files)?;
        Ok(Sorted { fleet, groups, sprites, sets, whole: files, guessed })
    }

    fn names(&self, Sorted { fleet, groups, sprites, sets, whole, .. }: &Sorted) -> Names {
        let team_maps = fleet.map_keys();
        let whole: Vec<_> = whole.iter().copied().chain(sets.files()).map(|(file, _)| &file.key).collect();
        let recoloured: Vec<_> =
            groups.iter().flat_map(|group| &group.sprites).map(|sprite| &sprite.file.key).collect();
        let lone: Vec<_> = sprites
            .iter()
            .filter(|(_, settings)| settings.sheeting.is_lone)
            .map(|(file, _)| &file.key)
            .collect();

        let has_data = self.target.engine.is_some();
        let is_fetched = has_data || self.target.is_web_variant;
        let safe = |key: &AssetKey| if is_fetched { url_safe(key.as_str())[..].into() } else { key.clone() };
        let reserved = RESERVED_STEMS
            .iter()
            .filter(|_| has_data)
            .flat_map(|stem| [format!("{stem}.json"), format!("{stem}.animations.json")]);
        let keys = team_maps.iter().chain([&whole, &recoloured, &lone].into_iter().flatten().copied());
        let keys: Vec<AssetKey> = keys.map(safe).chain(reserved.map(|name| name[..].into())).collect();
        let mut all = output_names(&keys.iter().collect::<Vec<_>>(), "ktx2");

        let (palettes, team_shared) =
            (naming::numbered("palette", groups.len(), &all), fleet.shared_names(&all));
        let mut rest = all.clone().into_iter();
        all.extend(palettes.iter().chain(&team_shared).cloned());
        Names {
            team_maps: rest.by_ref().take(team_maps.len()).collect(),
            whole: rest.by_ref().take(whole.len()).collect(),
            recoloured: rest.by_ref().take(recoloured.len()).chain(palettes).collect(),
            lone: lone.iter().map(|key| key.as_str().to_owned()).zip(rest).collect(),
            team_shared,
            all,
        }
    }

    /// Takes a first look at every file, and returns the assets from the largest down.
    fn survey<'b>(
        &self,
        context: &'b Context<'b>,
        mut files: Vec<((&'b ArtFile, Settings), &'b String)>,
    ) -> Result<Vec<Asset<'b>>, Vec<Fault>> {
        files.sort_by_key(|((file, _), _)| Reverse(file.length));
        self.announce("reading", files.iter().map(|((file, _), _)| file.length).sum());
        let mut assets = parallel::try_map(files, |((file, settings), name)| {
            Asset::survey(context, file, &settings, name)
        })?;
        // Frames of one size stay together, where the encoder still remembers the blocks that they share.
        assets.sort_unstable_by_key(|asset| (Reverse(asset.work()), asset.key()));
        for asset in &assets {
            if let Some(warning) = asset.plan().warning {
                self.warn(asset.key(), warning);
            }
        }
        Ok(assets)
    }
}
