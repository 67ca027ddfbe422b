//! Which textures share an index map, and which maps share a palette.

use std::{cmp::Reverse, collections::BTreeMap};

use texfit_runtime::{
    Rect, Size,
    manifest::{AssetEntry, FourthChannel, RoleEntry, TeamEntry},
};

use super::{Codebook, Layout, Skin, Team, Training, outline::FreeArea};
use crate::raster::{Distortion, Edge};

/// An index map: a texture, and any that lie in its free areas.
#[derive(Debug)]
pub struct Map {
    /// The host, and then its guests.
    pub skins: Vec<Skin>,
}

/// Index maps that share a palette.
#[derive(Debug)]
pub struct Group {
    /// From the largest down.
    pub maps: Vec<Map>,
    /// Whether the palette's fourth channel is self-lighting.
    pub luminous: bool,
}

/// Moves small textures into larger ones where that is asked for, and sorts the maps by the palette that they use.
/// `largest` gives a texture's size before any scaling for the budget.
pub fn groups(mut skins: Vec<Skin>, largest: impl Fn(&Skin) -> Size) -> Vec<Group> {
    skins.sort_by(|one, other| {
        (Reverse(one.size.area()), &one.key).cmp(&(Reverse(other.size.area()), &other.key))
    });
    let mut maps: Vec<Map> = Vec::new();
    for skin in skins {
        match maps.iter_mut().find(|map| map.has_room_for(&skin, largest(map.host()))) {
            Some(map) => map.skins.push(skin),
            None => maps.push(Map { skins: vec![skin] }),
        }
    }
    let has_luminous: foldhash::HashSet<_> = maps
        .iter()
        .filter(|map| map.is_luminous())
        .filter_map(|map| map.host().options.race.clone())
        .collect();
    let mut groups: BTreeMap<_, Vec<Map>> = BTreeMap::new();
    for map in maps {
        let race = map.host().options.race.clone();
        let luminous = !map.is_translucent()
            && (map.is_luminous() || race.as_ref().is_some_and(|race| has_luminous.contains(race)));
        groups.entry((race.ok_or(map.host().key.clone()), luminous)).or_default().push(map);
    }
    groups.into_iter().map(|((_, luminous), maps)| Group { maps, luminous }).collect()
}

impl Map {
    /// The texture that gives it its size.
    pub fn host(&self) -> &Skin {
        &self.skins[0]
    }

    fn is_luminous(&self) -> bool {
        self.skins.iter().any(|skin| skin.is_luminous)
    }

    fn is_translucent(&self) -> bool {
        self.skins.iter().any(|skin| !skin.is_opaque && !skin.is_luminous)
    }

    fn has_room_for(&self, guest: &Skin, size: Size) -> bool {
        let (host, wishes) = (self.host(), &guest.options);
        // A palette holds alpha or luminance.
        let clashes =
            if guest.is_luminous { self.is_translucent() } else { !guest.is_opaque && self.is_luminous() };
        let is_willing =
            wishes.reuse_outline && !wishes.is_pinned && wishes.edge == Edge::Clamp && !wishes.bake_badges;
        let is_alike = (&wishes.race, wishes.mips) == (&host.options.race, host.options.mips);
        let guests: Vec<Size> = self.skins[1..].iter().chain([guest]).map(|skin| skin.size).collect();
        let fits = |area: &FreeArea| area.layout(size, wishes.mips, &guests).is_some();
        is_willing && is_alike && !clashes && host.free_area.as_ref().is_some_and(fits)
    }

    /// The layout at `size`, unless its guests do not fit there.
    pub fn layout(&self, size: Size) -> Option<Layout> {
        let guests: Vec<Size> = self.skins[1..].iter().map(|skin| skin.size).collect();
        match &self.host().free_area {
            Some(area) if !guests.is_empty() => area.layout(size, self.host().options.mips, &guests),
            _ => Some(Layout::alone(size, self.host().options.mips)),
        }
    }

    /// How many index maps it takes for `teams` teams.
    pub fn copies(&self, teams: usize) -> usize {
        if self.host().options.bake_badges { teams } else { 1 }
    }

    /// The manifest's entry for each of its skins. `textures` are its copies, and `shared` is what its group gives all.
    pub fn entries(
        &self,
        layout: &Layout,
        distortions: &[Distortion],
        textures: &[usize],
        shared: &TeamEntry,
    ) -> Vec<(&Skin, AssetEntry)> {
        let entries = self.skins.iter().zip(layout.rects()).zip(distortions).enumerate();
        let entries = entries.map(|(number, ((skin, rect), distortion))| {
            let sides = [layout.size.width, layout.size.height].map(f64::from);
            let scale_and_offset = [rect.width, rect.height, rect.x, rect.y].map(f64::from);
            let baked = skin.options.bake_badges;
            let role = TeamEntry {
                badge_at: skin.options.badge_at.map(Into::into),
                badges: if baked { BTreeMap::new() } else { shared.badges.clone() },
                baked: if baked { textures.to_vec() } else { Vec::new() },
                host: (number > 0).then(|| self.host().key.as_str().to_owned()),
                uv: std::array::from_fn(|part| scale_and_offset[part] / sides[part % 2]),
                ..shared.clone()
            };
            let mut entry = AssetEntry::whole(RoleEntry::Team(Box::new(role)), textures[0], skin.size);
            (entry.rect, entry.psnr) = (rect.into(), distortion.rounded_psnr());
            (skin, entry)
        });
        entries.collect()
    }
}

impl Layout {
    /// The texels of the host, and of each guest.
    pub fn rects(&self) -> impl Iterator<Item = Rect> {
        std::iter::once(Rect::at(0, 0, self.size)).chain(self.guests.iter().copied())
    }
}

impl Group {
    /// Every texture in it, map by map.
    pub fn skins(&self) -> impl Iterator<Item = &Skin> {
        self.maps.iter().flat_map(|map| &map.skins)
    }

    /// What its palette is made from.
    pub fn training(&self) -> Training<'_> {
        Training::new(self.skins().flat_map(|skin| &skin.samples).collect(), self.luminous)
    }

    /// The error that `codebook` is expected to leave in each of [`Self::skins`].
    pub fn estimates(&self, codebook: &Codebook) -> Vec<f64> {
        let mut errors = codebook.errors.iter();
        self.skins().map(|skin| errors.by_ref().take(skin.samples.len()).sum()).collect()
    }

    /// What the manifest says of all its textures. `palette` is an index into the manifest's textures.
    pub fn entry(&self, teams: &[Team], palette: usize, entries: usize, function: &str) -> TeamEntry {
        TeamEntry {
            palette,
            entries: entries as u32,
            teams: teams.iter().map(|team| team.name.clone()).collect(),
            alpha: if self.luminous { FourthChannel::Luminance } else { FourthChannel::Opacity },
            function: function.to_owned(),
            ..TeamEntry::default()
        }
    }
}
