//! The ways to store index maps that share a palette: the `team` role.

use texfit_codec::Image;
use texfit_runtime::{
    Format, Size,
    fit::{Candidate, ladder},
};

use super::{
    Wishes,
    sample::Sampler,
    scaling_loss::{ScalingLoss, combined},
    sizes::{distance, largest_size, sides},
};
use crate::{
    raster::{Distortion, Surface},
    team::{Codebook, Group, Layout, Map, Skin},
};

const ENTRIES: [usize; 5] = [256, 128, 64, 32, 16];
/// Scaled sides are a multiple of this, which leaves a host room for three levels.
const SIDE_STEP: u32 = 4;

/// What the fit knows of one texture.
#[derive(Debug)]
pub struct SkinPlan {
    /// What was asked of it.
    pub wishes: Wishes,
    /// Its size before any scaling for the budget.
    pub largest: Size,
    most_entries: usize,
    scaling: [ScalingLoss; 2],
}

impl SkinPlan {
    /// `look` is the texture in any team's colours.
    pub fn new(
        look: &Image,
        surface: Surface,
        wishes: &Wishes,
        most_entries: Option<usize>,
    ) -> Result<Self, String> {
        if let Some(pinned) = wishes.gpu_format()?.filter(|pinned| *pinned != Format::R8) {
            return Err(format!("an index map is r8, and never {pinned}; lift that pin"));
        }
        wishes.check_index_map(Format::R8)?;
        let sampler = Sampler::new(look, surface.content);
        Ok(Self {
            wishes: *wishes,
            largest: largest_size(look.size(), wishes)?,
            // The palette is a texture too.
            most_entries: most_entries
                .unwrap_or(ENTRIES[0])
                .min(ENTRIES[0])
                .min(wishes.longest_side() as usize),
            scaling: [0, 1]
                .map(|axis| ScalingLoss::measure(look, &sampler, axis, surface, crate::raster::resize)),
        })
    }

    /// The most error that its floor allows.
    pub fn error_limit(&self, skin: &Skin) -> f64 {
        let values = 4 * skin.size.area() as u64;
        self.wishes.min_psnr.map_or(f64::INFINITY, |psnr| Distortion::at_psnr(psnr, values).error)
    }
}

/// One way to store a group.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Way {
    /// An index into [`TeamPlan::codebooks`].
    pub codebook: usize,
    /// For each map, an index into its [`TeamPlan::layouts`].
    pub layouts: Vec<usize>,
    /// Its maps and its palettes.
    pub bytes: u64,
}

/// The choices that are open to a group.
#[derive(Debug)]
pub struct TeamPlan {
    /// From the most entries down.
    pub codebooks: Vec<Codebook>,
    /// The most entries that each of those may have.
    pub entries: Vec<usize>,
    /// For each map, the sizes that it may take.
    pub layouts: Vec<Vec<Layout>>,
    /// From the fewest bytes up.
    pub ways: Vec<Way>,
    /// For each codebook, map and layout, the estimated error of each texture in the map.
    estimates: Vec<Vec<Vec<Vec<f64>>>>,
    teams: usize,
    power_of_two: bool,
}

impl TeamPlan {
    /// `plan_of` finds what is known of each of the group's textures. `train` makes a codebook for each number of entries.
    pub fn new<'p>(
        group: &Group,
        teams: usize,
        plan_of: impl Fn(&Skin) -> &'p SkinPlan,
        train: impl FnOnce(&[usize]) -> Vec<Codebook>,
    ) -> Self {
        let wishes = plan_of(group.maps[0].host()).wishes;
        let most = group.skins().map(|skin| plan_of(skin).most_entries).min().unwrap_or(ENTRIES[0]);
        let fewer = ENTRIES.into_iter().filter(|entries| wishes.budgeted && *entries < most);
        let entries: Vec<usize> = std::iter::once(most).chain(fewer).collect();
        let mut plan = Self {
            codebooks: train(&entries),
            entries,
            layouts: group.maps.iter().map(|map| layouts(map, &plan_of)).collect(),
            ways: Vec::new(),
            estimates: Vec::new(),
            teams,
            power_of_two: wishes.power_of_two,
        };
        for codebook in 0..plan.codebooks.len() {
            let mut quantising = group.estimates(&plan.codebooks[codebook]).into_iter();
            let of_map = |(map, layouts): (&Map, &Vec<Layout>)| {
                let quantising: Vec<f64> = quantising.by_ref().take(map.skins.len()).collect();
                let of_layout = |layout| {
                    scaling_losses(map, layout, &plan_of)
                        .zip(&quantising)
                        .map(|(loss, more)| loss + more)
                        .collect()
                };
                layouts.iter().map(of_layout).collect()
            };
            plan.estimates.push(group.maps.iter().zip(&plan.layouts).map(of_map).collect());
            plan.add_ways(group, codebook, &plan_of);
        }
        plan.ways.sort_by_key(|way| way.bytes);
        plan
    }

    /// Only the steps that gain most for their bytes are offered, since the maps' sizes multiply into too many.
    fn add_ways<'p>(&mut self, group: &Group, codebook: usize, plan_of: impl Fn(&Skin) -> &'p SkinPlan) {
        let of_map = |(number, map): (usize, &Map)| -> (Vec<usize>, Vec<Candidate>) {
            let offers = self.layouts[number].iter().zip(&self.estimates[codebook][number]).enumerate();
            let offers = offers.filter_map(|(index, (layout, errors))| {
                let skins = || map.skins.iter().zip(errors);
                let meets_floors = skins().all(|(skin, error)| *error <= plan_of(skin).error_limit(skin));
                let error = skins().map(|(skin, error)| error * plan_of(skin).wishes.weight).sum();
                (index == 0 || meets_floors)
                    .then(|| (index, Candidate { bytes: self.map_bytes(map, layout), error }))
            });
            offers.unzip()
        };
        let (indices, units): (Vec<_>, Vec<_>) = group.maps.iter().enumerate().map(of_map).unzip();
        let rungs = ladder(&units).into_iter().map(|rung| {
            rung.into_iter().zip(&indices).map(|(choice, indices)| indices[choice]).collect::<Vec<_>>()
        });
        // The largest of all is there for a floor that the estimates are wrong about.
        for layouts in rungs.chain([vec![0; units.len()]]) {
            self.ways.push(self.way(group, codebook, layouts));
        }
    }

    fn way(&self, group: &Group, codebook: usize, layouts: Vec<usize>) -> Way {
        let maps = group.maps.iter().zip(&self.layouts).zip(&layouts);
        let map_bytes: u64 = maps.map(|((map, all), index)| self.map_bytes(map, &all[*index])).sum();
        Way {
            codebook,
            layouts,
            bytes: map_bytes + Format::Rgba8.chain_bytes(self.palette_size(codebook), 1),
        }
    }

    /// The index of the way with `entries` that is nearest to each map's scale. It is added if it is missing, which
    /// changes the indices of larger ones.
    pub fn nearest(&mut self, group: &Group, entries: usize, scales: &[[f64; 2]]) -> Option<usize> {
        let codebook = self.entries.iter().position(|other| *other == entries)?;
        let layouts = group.maps.iter().zip(&self.layouts).zip(scales).map(|((map, all), scale)| {
            (0..all.len()).min_by_key(|&index| distance(map.host().size, *scale, all[index].size))
        });
        let way = self.way(group, codebook, layouts.collect::<Option<_>>()?);
        Some(self.ways.iter().position(|other| *other == way).unwrap_or_else(|| {
            let index = self.ways.partition_point(|other| other.bytes <= way.bytes);
            self.ways.insert(index, way);
            index
        }))
    }

    /// What `map` takes as `layout`, with its copies.
    pub fn map_bytes(&self, map: &Map, layout: &Layout) -> u64 {
        Format::R8.chain_bytes(layout.size, layout.levels) * map.copies(self.teams) as u64
    }

    /// The size of the palette texture: a row for each team.
    pub fn palette_size(&self, codebook: usize) -> Size {
        let side = |side: usize| (if self.power_of_two { side.next_power_of_two() } else { side }) as u32;
        Size::new(side(self.codebooks[codebook].entries()), side(self.teams))
    }

    /// The estimated error of each texture in one map of `way`.
    pub fn estimate(&self, way: &Way, map: usize) -> &[f64] {
        &self.estimates[way.codebook][map][way.layouts[map]]
    }
}

fn scaling_losses<'p>(
    map: &Map,
    layout: &Layout,
    plan_of: impl Fn(&Skin) -> &'p SkinPlan,
) -> impl Iterator<Item = f64> {
    map.skins.iter().zip(layout.rects()).map(move |(skin, rect)| {
        let [across, down] = &plan_of(skin).scaling;
        combined(across.at(rect.width), down.at(rect.height))
    })
}

/// The largest comes first.
fn layouts<'p>(map: &Map, plan_of: impl Fn(&Skin) -> &'p SkinPlan) -> Vec<Layout> {
    let SkinPlan { wishes, largest, .. } = plan_of(map.host());
    let sides =
        |largest| sides(largest, SIDE_STEP, wishes.budgeted && wishes.scale.is_none(), wishes.power_of_two);
    let (widths, heights) = (sides(largest.width), sides(largest.height));
    // Placing guests is slow, so a host's axes keep within a step of each other.
    let is_tried = |across: usize, down: usize| map.skins.len() == 1 || across.abs_diff(down) <= 1;
    let steps = (0..widths.len()).flat_map(|across| (0..heights.len()).map(move |down| (across, down)));
    let sizes = steps
        .filter(|&(across, down)| is_tried(across, down))
        .map(|(across, down)| Size::new(widths[across], heights[down]));
    sizes.filter_map(|size| map.layout(size)).collect()
}
