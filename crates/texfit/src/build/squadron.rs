//! Index maps that share a palette, as a unit of the fit.

use foldhash::HashMap;
use texfit_codec::{Effort, Image, Pixel};
use texfit_runtime::{
    Format, Rect, Texture,
    fit::Candidate as RatePoint,
    manifest::{StoredFormat, TextureEntry},
    team::PaletteFunction,
};

use super::{
    Demand, Event,
    account::{Account, AssetAccount},
    asset::Fault,
    finished::Finished,
    lock::{LockedAsset, LockedTarget},
    output::Context,
    team::Fleet,
};
use crate::{
    Digest,
    coder::Coder,
    optimiser::{AllocationUnit, Candidate, LockMatch},
    parallel,
    raster::{Content, Distortion},
    roles::{Offer, Outlook, Restraint, TeamPlan, scale_between},
    source::Problem,
    team::{Group, Painter, Skin},
};

pub struct Squadron<'a> {
    context: &'a Context<'a>,
    fleet: &'a Fleet,
    group: &'a Group,
    /// Names all that its maps and palettes are made from.
    digest: Digest,
    plan: TeamPlan,
    map_names: Vec<Vec<&'a str>>,
    palette_name: &'a str,
    function_name: &'a str,
    /// The errors of a map's textures, by codebook, map and layout.
    measured: HashMap<[usize; 3], Vec<Distortion>>,
    staged: Option<Staged>,
    /// The smallest way that meets every floor, once it has been searched for.
    smallest: Option<usize>,
}

struct Staged {
    way: usize,
    palettes: TextureEntry,
    /// The copies of each map.
    maps: Vec<Vec<TextureEntry>>,
}

impl Fleet {
    /// `map_names` go with [`Self::map_keys`].
    pub fn units<'a>(
        &'a self,
        context: &'a Context<'a>,
        map_names: &'a [String],
        shared_names: &'a [String],
    ) -> Vec<Squadron<'a>> {
        let mut map_names = map_names.iter().map(String::as_str);
        let named = self.groups.iter().enumerate().map(|(number, group)| {
            let names =
                group.maps.iter().map(|map| map_names.by_ref().take(map.copies(self.teams.len())).collect());
            (number, group, names.collect())
        });
        parallel::map(named, |(number, group, map_names)| {
            let digest = self.digest_of(group);
            let train = |entries: &[usize]| {
                context.cache.recall((digest, entries), || {
                    let training = group.training();
                    entries.iter().map(|&entries| training.codebook(entries, true)).collect()
                })
            };
            Squadron {
                context,
                fleet: self,
                group,
                digest,
                plan: TeamPlan::new(group, self.teams.len(), |skin| &self.plans[&skin.key], train),
                map_names,
                palette_name: &shared_names[number],
                function_name: &shared_names[self.groups.len() + number],
                measured: HashMap::default(),
                staged: None,
                smallest: None,
            }
        })
    }

    fn digest_of(&self, group: &Group) -> Digest {
        let maps: Vec<Vec<_>> =
            group.maps.iter().map(|map| map.skins.iter().map(Skin::digest).collect()).collect();
        Digest::of((self.livery, group.luminous, maps))
    }
}

impl Squadron<'_> {
    fn measurements(&self, way: usize, map: usize) -> Option<&Vec<Distortion>> {
        let way = &self.plan.ways[way];
        self.measured.get(&[way.codebook, map, way.layouts[map]])
    }

    /// Each texture with its error: measured where it has been, and else estimated.
    fn errors(&self, way: usize) -> impl Iterator<Item = (&Skin, f64)> {
        self.group.maps.iter().enumerate().flat_map(move |(number, map)| {
            let (measured, estimates) =
                (self.measurements(way, number), self.plan.estimate(&self.plan.ways[way], number));
            let error = move |skin: usize| measured.map_or(estimates[skin], |measured| measured[skin].error);
            map.skins.iter().enumerate().map(move |(number, skin)| (skin, error(number)))
        })
    }

    fn below_floor(&self, way: usize) -> Option<(&Skin, f64)> {
        self.errors(way).find(|(skin, error)| *error > self.fleet.plans[&skin.key].error_limit(skin))
    }

    fn stage_palettes(&self, palettes: &[Vec<Pixel>], codebook: usize) -> Result<TextureEntry, Fault> {
        let size = self.plan.palette_size(codebook);
        let entry = |x, y| palettes.get(y as usize).and_then(|palette| palette.get(x as usize)).copied();
        let texels =
            Image::from_fn(size, |x, y| entry(x, y).unwrap_or_default()).pixels().as_flattened().to_vec();
        self.context.stage(
            self.palette_name,
            &Coder::new(Content::Colour, Format::Rgba8, Effort::Draft).texture(size, vec![texels]),
        )
    }

    /// How long a pass over it takes, against other units.
    pub fn work(&self) -> u64 {
        self.group.skins().map(|skin| skin.size.area() as u64).sum()
    }

    fn create_candidate(&self, way: usize) -> Candidate<usize> {
        let errors = self.errors(way).map(|(skin, error)| error * self.fleet.plans[&skin.key].wishes.weight);
        let error = errors.sum();
        Candidate {
            id: way,
            bytes: self.plan.ways[way].bytes,
            weighted_error: error,
            uncorrected_error: error,
            is_measured: (0..self.group.maps.len()).all(|map| self.measurements(way, map).is_some()),
            page_format: None,
        }
    }

    pub fn demand(&self, bytes: u64) -> Demand {
        let has_floor = self.group.skins().any(|skin| self.fleet.plans[&skin.key].wishes.min_psnr.is_some());
        let reason =
            if has_floor { "held by min-psnr" } else { "team textures and palettes, at their smallest" };
        Demand { key: self.group.maps[0].host().key.clone(), bytes, reason }
    }

    /// Stages the palette's function, which only the final choice needs.
    pub fn finish(&self) -> Result<Finished, Fault> {
        let Staged { way: chosen, palettes, maps } =
            self.staged.as_ref().expect("a finished fit has realised every unit");
        let (way, mut finished) = (&self.plan.ways[*chosen], Finished::default());
        let codebook = &self.plan.codebooks[way.codebook];
        let (size, rows): (_, Vec<u8>) =
            self.context.cache.recall((self.digest, self.plan.entries[way.codebook]), || {
                let function = self.group.training().function(codebook);
                let texture = function.to_texture();
                (texture.size, texture.levels[0].to_vec())
            });
        let function = PaletteFunction::from_texture(&Texture::new(Format::Rgba8, size, vec![rows.into()]));
        self.context.stage_as_it_is(self.function_name, &function.expect("it was one").to_texture())?;
        finished.other_files.push(self.function_name.to_owned());

        let palette = finished.add_texture(palettes.clone(), &self.group.maps[0].host().key, "palettes");
        let mut shared = self.group.entry(&self.fleet.teams, palette, codebook.entries(), self.function_name);
        shared.badges.extend(self.fleet.decals.iter().cloned());
        for (number, (map, copies)) in self.group.maps.iter().zip(maps).enumerate() {
            let textures: Vec<usize> = copies
                .iter()
                .map(|copy| finished.add_texture(copy.clone(), &map.host().key, "index maps"))
                .collect();
            let distortions = self.measurements(*chosen, number).expect("it has been measured");
            let entries =
                map.entries(&self.plan.layouts[number][way.layouts[number]], distortions, &textures, &shared);
            entries
                .into_iter()
                .zip(distortions)
                .for_each(|((skin, entry), distortion)| finished.add_asset(&skin.key, entry, *distortion));
        }
        finished.accounts.push(self.account(*chosen)?);
        Ok(finished)
    }

    /// If a texture is new to the group, its palette changes, and so all of it is chosen afresh.
    pub fn adopt(&mut self, locked: &LockedTarget) -> Result<LockMatch, Fault> {
        let line = |skin: &Skin| locked.asset(&skin.key, &self.fleet.rules[&skin.key]);
        let hosts: Vec<&LockedAsset> = self.group.maps.iter().filter_map(|map| line(map.host())).collect();
        let scales: Vec<_> = hosts.iter().map(|host| host.scale).collect();
        let entries = self.group.skins().all(|skin| line(skin).is_some()).then(|| hosts[0].colours).flatten();
        let Some(way) = entries.and_then(|entries| self.plan.nearest(self.group, entries, &scales)) else {
            return Ok(LockMatch::None);
        };
        self.select_candidate(way)?;
        let mut layouts = self.plan.layouts.iter().zip(&self.plan.ways[way].layouts).zip(&hosts);
        Ok(LockMatch::new(
            self.below_floor(way).is_none()
                && !hosts[0].was_for_placeholder(self.offer(way, true).distortion),
            layouts.all(|((layouts, index), host)| layouts[*index].size == host.size()),
        ))
    }

    /// Unless it `is_measured`, it goes by the plan's estimates alone.
    fn offer(&self, number: usize, is_measured: bool) -> Offer {
        let way = &self.plan.ways[number];
        let estimates = (0..self.group.maps.len()).flat_map(|map| self.plan.estimate(way, map)).copied();
        let errors: Vec<_> = if is_measured {
            self.errors(number).collect()
        } else {
            self.group.skins().zip(estimates).collect()
        };
        let errors = || errors.iter().map(|&(skin, error)| (skin, &self.fleet.plans[&skin.key], error));
        Offer {
            format: StoredFormat::Gpu(Format::R8),
            size: self.plan.layouts[0][way.layouts[0]].size,
            candidate: RatePoint {
                bytes: way.bytes,
                error: errors().map(|(_, plan, error)| error * plan.wishes.weight).sum(),
            },
            distortion: errors()
                .map(|(skin, _, error)| Distortion { error, values: 4 * skin.size.area() as u64 })
                .sum(),
            is_full_size: false,
            is_allowed: errors().all(|(skin, plan, error)| error <= plan.error_limit(skin)),
        }
    }

    fn account(&self, chosen: usize) -> Result<Account, Fault> {
        let (way, held, mut assets) = (&self.plan.ways[chosen], self.offer(chosen, true), Vec::new());
        let colours = self.fleet.teams[0].colours;
        for (number, map) in self.group.maps.iter().enumerate() {
            let layout = &self.plan.layouts[number][way.layouts[number]];
            for (skin, rect) in map.skins.iter().zip(layout.rects()) {
                let badge = self.fleet.badges[0].as_ref();
                let paint = || {
                    skin.composite(colours, badge, self.group.luminous)
                        .map_err(|error| Fault::Source(Problem::new(&skin.key, error)))
                };
                let recipe = (skin.digest(), self.fleet.livery, self.group.luminous);
                assets.push(AssetAccount {
                    key: skin.key.clone(),
                    files: skin.input.files.iter().map(|file| file.key.clone()).collect(),
                    // A guest lies in what its host has paid for.
                    bytes: if skin.key == map.host().key { self.plan.map_bytes(map, layout) } else { 0 },
                    locked: LockedAsset {
                        scale: scale_between(skin.size, rect.size()),
                        colours: Some(self.plan.entries[way.codebook]),
                        ..LockedAsset::new(
                            held.format,
                            rect.size(),
                            held.distortion,
                            &self.fleet.rules[&skin.key],
                        )
                    },
                    sources: self
                        .context
                        .sources(|gallery| [gallery.show(recipe, Rect::at(0, 0, skin.size), paint)])?,
                });
            }
        }
        let offers =
            (0..self.plan.ways.len()).map(|way| if way == chosen { held } else { self.offer(way, false) });
        let wishes = self.fleet.plans[&self.group.maps[0].host().key].wishes;
        let company = (assets.len() > 1).then_some("the textures that share its palette");
        let restraint = if wishes.min_psnr.is_some() { Restraint::Floor } else { Restraint::Nothing };
        Ok(Account {
            outlook: Outlook { held, offers: offers.collect() },
            wishes,
            restraint,
            company,
            assets,
        })
    }
}

impl AllocationUnit for Squadron<'_> {
    /// An index into the plan's ways.
    type Id = usize;
    type Error = Fault;

    fn list_candidates(&self) -> Vec<Candidate<usize>> {
        let ways = self.smallest.unwrap_or(0)..self.plan.ways.len();
        ways.filter(|&way| self.below_floor(way).is_none()).map(|way| self.create_candidate(way)).collect()
    }

    fn refine_estimates(&mut self, _lambda: f64) -> Result<(), Fault> {
        (self.context.listener)(Event::Advance(self.work()));
        Ok(())
    }

    fn select_candidate(&mut self, choice: usize) -> Result<(), Fault> {
        let (way, held) = (self.plan.ways[choice].clone(), self.staged.take());
        let (codebook, recipe) =
            (&self.plan.codebooks[way.codebook], (self.digest, self.plan.entries[way.codebook]));
        let palettes =
            self.context.cache.recall(recipe, || self.group.training().palettes(codebook, &self.fleet.teams));
        let painter =
            Painter::new(self.group.luminous, codebook, &self.fleet.teams, &self.fleet.badges, palettes);
        let maps = parallel::try_map(self.group.maps.iter().enumerate(), |(number, map)| {
            let is_held = |held: &&Staged| {
                let held = &self.plan.ways[held.way];
                (held.codebook, held.layouts[number]) == (way.codebook, way.layouts[number])
            };
            if let Some(held) = held.as_ref().filter(is_held) {
                return Ok((held.maps[number].clone(), None));
            }
            let layout = &self.plan.layouts[number][way.layouts[number]];
            let drawn = self
                .context
                .cache
                .get_or_make((recipe, number, layout), || painter.draw(map, layout))
                .map_err(Fault::Source)?;
            let weight = self.fleet.plans[&map.host().key].wishes.weight / drawn.copies.len() as f64;
            let copies = drawn.copies.into_iter().zip(&self.map_names[number]).map(|(levels, name)| {
                let levels = levels.into_iter().map(|level| level.into_vec()).collect();
                let texture =
                    Coder::new(Content::Data, Format::R8, Effort::Draft).texture(layout.size, levels);
                Ok(self.context.stage(name, &texture)?.with_losses(&drawn.losses, weight))
            });
            Ok((copies.collect::<Result<_, Fault>>()?, Some(drawn.distortions)))
        });
        let (maps, distortions): (Vec<_>, Vec<_>) =
            maps.map_err(|mut faults| faults.remove(0))?.into_iter().unzip();
        self.staged = Some(Staged {
            way: choice,
            palettes: self.stage_palettes(&painter.palettes, way.codebook)?,
            maps,
        });
        for (number, distortions) in distortions.into_iter().enumerate() {
            self.measured.extend(
                distortions.map(|distortions| ([way.codebook, number, way.layouts[number]], distortions)),
            );
        }
        (self.context.listener)(Event::Advance(self.work()));
        Ok(())
    }

    fn get_selection(&self) -> Option<Candidate<usize>> {
        self.staged.as_ref().map(|staged| self.create_candidate(staged.way))
    }

    fn find_min_candidate(&mut self) -> Result<(), Fault> {
        if self.group.skins().all(|skin| self.fleet.plans[&skin.key].wishes.min_psnr.is_none()) {
            return Ok(());
        }
        (self.staged, self.smallest) = (None, None);
        self.measured.clear();
        let best = self.plan.ways.iter().rposition(|way| way.codebook == 0).expect("each codebook has a way");
        for way in 0..self.plan.ways.len() {
            if way == best || self.below_floor(way).is_none() {
                self.select_candidate(way)?;
                if self.below_floor(way).is_none() {
                    self.smallest = Some(way);
                    return Ok(());
                }
            }
        }
        let (skin, error) = self.below_floor(best).expect("it has just failed");
        let psnr = Distortion { error, values: 4 * skin.size.area() as u64 }.psnr().unwrap_or_default();
        let floor = self.fleet.plans[&skin.key].wishes.min_psnr.unwrap_or_default();
        let message = format!(
            "`min-psnr = {floor:.1}` cannot be met: at best its palette gives {psnr:.1} dB; lower the floor"
        );
        Err(Fault::Floor(Problem::new(&skin.key, message)))
    }
}
