//! Stages the index maps and the palette of a `recolour` group.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use texfit_codec::Effort;
use texfit_runtime::{
    Format, Rect, Size, Texture,
    manifest::{RoleEntry, StoredFormat},
};

use super::{
    account::{Account, AssetAccount},
    asset::Fault,
    finished::Finished,
    lock::LockedAsset,
    output::Context,
    pages::{PageKind, Patch},
    recolour::{Group, Member},
    scratch::Kept,
    target::TargetBuild,
};
use crate::{
    Digest,
    coder::Coder,
    parallel,
    project::Sheeting,
    raster::{Content, Distortion},
    recolour::Sprite,
    roles::{Cell, Offer, Outlook, Restraint, SharedPalette, Storing, Wishes},
    sheet::{self, CutOptions, framed, opaque_bounds},
    source::{ArtFile, Problem},
};

/// All that is slow to make of a group.
#[derive(Serialize, Deserialize)]
struct Indexed {
    palette: Texels,
    entries: usize,
    maps: Vec<IndexMap>,
}

#[derive(Serialize, Deserialize)]
struct IndexMap {
    texels: Texels,
    distortion: Distortion,
    losses: Vec<f64>,
    /// Where the sprite shows in any scheme.
    bounds: Rect,
}

#[derive(Serialize, Deserialize)]
struct Texels {
    format: Format,
    size: Size,
    levels: Vec<ByteBuf>,
}

impl Texels {
    fn new(Texture { format, size, levels, .. }: Texture) -> Self {
        Self { format, size, levels: levels.into_iter().map(|level| level.into_owned().into()).collect() }
    }

    fn texture(&self, content: Content) -> Texture<'static> {
        let levels = self.levels.iter().map(|level| level.to_vec()).collect();
        Coder::new(content, self.format, Effort::Draft).texture(self.size, levels)
    }
}

impl TargetBuild<'_> {
    /// `names` has that of each sprite, and then that of each group's palette.
    pub(super) fn build_groups<'g>(
        &self,
        context: &Context,
        groups: &'g [Group],
        names: &[String],
    ) -> Result<(Finished, Vec<IndexCell<'g>>), Vec<Fault>> {
        let (mut sprite_names, palette_names) = names.split_at(names.len() - groups.len());
        let work = groups.iter().zip(palette_names).map(|(group, palette_name)| {
            (
                group,
                palette_name,
                sprite_names.split_off(..group.sprites.len()).expect("each sprite has a name"),
            )
        });
        self.announce("indexing", groups.len() as u64);
        let built = parallel::try_map(work, |(group, palette_name, names)| {
            group.build(context, palette_name, names).inspect(|_| self.advance(1))
        });
        let (mut all, mut all_cells) = (Finished::default(), Vec::new());
        for (group, mut cells) in built.map_err(|faults| faults.into_iter().flatten().collect::<Vec<_>>())? {
            cells.iter_mut().for_each(|cell| cell.role.shift(all.textures()));
            all_cells.extend(cells);
            all.append(group);
        }
        Ok((all, all_cells))
    }
}

impl Group<'_> {
    /// Stages the palette as `palette_name`, and each sprite under its name in `names` unless it goes on a sheet.
    fn build(
        &self,
        context: &Context,
        palette_name: &str,
        names: &[String],
    ) -> Result<(Finished, Vec<IndexCell<'_>>), Vec<Fault>> {
        let members = parallel::try_map(&self.sprites, Member::digest)?;
        let Indexed { palette, entries, maps } =
            context.cache.get_or_make((members, self.recolouring.max_colours), || self.index())?;

        let mut finished = Finished::default();
        let palette =
            context.stage(palette_name, &palette.texture(Content::Colour)).map_err(|fault| vec![fault])?;
        let role = RoleEntry::Recolour {
            palette: finished.add_texture(palette, &self.sprites[0].file.key, "palettes"),
            entries: entries as u32,
            variants: self.recolouring.variants.iter().map(|variant| variant.name.clone()).collect(),
        };
        let staged =
            parallel::try_map(self.sprites.iter().zip(names).zip(&maps), |((member, name), map)| {
                let (texture, cell) = match member.sheeting {
                    Some(sheeting) => {
                        (None, Some(IndexCell::new(context, member, &sheeting, map, role.clone())?))
                    }
                    None => (Some(context.stage(name, &map.texels.texture(Content::Data))?), None),
                };
                let account = member.account(
                    context,
                    map,
                    cell.as_ref().map_or(map.texels.size, |cell| cell.cell.size),
                )?;
                Ok((texture, cell, account))
            })?;
        let mut cells = Vec::new();
        for ((member, map), (texture, cell, account)) in self.sprites.iter().zip(&maps).zip(staged) {
            if let Some(texture) =
                texture.map(|texture| texture.with_losses(&map.losses, member.wishes.weight))
            {
                let reason = Restraint::IndexMap.reason();
                finished.add_whole(
                    &member.file.key,
                    role.clone(),
                    texture.size(),
                    texture,
                    map.distortion,
                    reason,
                );
            }
            cells.extend(cell);
            finished.accounts.push(account);
        }
        Ok((finished, cells))
    }

    fn index(&self) -> Result<Indexed, Vec<Fault>> {
        let (sprites, first) = (parallel::try_map(&self.sprites, Member::read)?, &self.sprites[0]);
        let fault = |message: String| vec![Fault::about(first.file)(message)];
        let shared = SharedPalette::new(sprites, self.recolouring.max_colours).map_err(fault)?;
        let palette = shared.palette_texture(first.wishes.power_of_two);
        if palette.size.longest_side() > first.wishes.max_size {
            let size = palette.size;
            return Err(fault(format!(
                "its palettes take {size}, past `max-size`; raise that, or set `max-colours`"
            )));
        }
        let maps = parallel::try_map(self.sprites.iter().enumerate(), |(number, member)| {
            member.index_map(&shared, number)
        })?;
        Ok(Indexed { palette: Texels::new(palette), entries: shared.entries(), maps })
    }
}

impl Member<'_> {
    /// Its own, and those of its variants.
    fn files(&self) -> impl Iterator<Item = &ArtFile> {
        std::iter::once(self.file).chain(self.variants.iter().copied())
    }

    fn digest(&self) -> Result<Digest, Fault> {
        let files = self.files().map(|file| file.digest().map_err(Fault::about(file)));
        Ok(Digest::of((files.collect::<Result<Vec<_>, _>>()?, self.wishes, self.sheeting.is_some())))
    }

    fn read(&self) -> Result<Sprite, Fault> {
        let read = |file: &ArtFile| file.read_art().map(|art| art.image).map_err(Fault::about(file));
        let mut sprite = Sprite::new(read(self.file)?);
        for variant in &self.variants {
            sprite.add_variant(read(variant)?).map_err(Fault::about(variant))?;
        }
        Ok(sprite)
    }

    /// It is sprite `number` of `shared`.
    fn index_map(&self, shared: &SharedPalette, number: usize) -> Result<IndexMap, Fault> {
        // A cell need not be a power of two.
        let wishes =
            Wishes { power_of_two: self.wishes.power_of_two && self.sheeting.is_none(), ..self.wishes };
        let (texture, distortion, losses) =
            shared.index_map(number, &wishes).map_err(Fault::about(self.file))?;
        if let Some((psnr, floor)) =
            distortion.psnr().zip(wishes.min_psnr).filter(|(psnr, floor)| psnr < floor)
        {
            let message =
                format!("`min-psnr = {floor:.1}` cannot be met: `max-colours` leaves it at {psnr:.1} dB");
            return Err(Fault::Floor(Problem::new(&self.file.key, message)));
        }
        let whole = Rect::at(0, 0, texture.size);
        let bounds =
            if self.sheeting.is_some() { opaque_bounds(&shared.coverage(number), whole) } else { whole };
        Ok(IndexMap { texels: Texels::new(texture), distortion, losses, bounds })
    }

    /// It is stored at `size`.
    fn account(
        &self,
        context: &Context,
        IndexMap { texels, distortion, .. }: &IndexMap,
        size: Size,
    ) -> Result<Account, Fault> {
        let (format, bytes) =
            (StoredFormat::Gpu(texels.format), texels.format.chain_bytes(size, texels.levels.len() as u32));
        let candidate =
            texfit_runtime::fit::Candidate { bytes, error: distortion.error * self.wishes.weight };
        let held =
            Offer { format, size, candidate, distortion: *distortion, is_full_size: false, is_allowed: true };
        let asset = AssetAccount {
            key: self.file.key.clone(),
            files: [self.file.key.clone()].into(),
            bytes,
            locked: LockedAsset::new(format, size, *distortion, &self.rules),
            sources: context.sources(|gallery| {
                self.files().map(move |file| gallery.show_file(file, texels.size, true))
            })?,
        };
        let outlook = Outlook { held, offers: vec![held] };
        Ok(Account::alone(asset, outlook, self.wishes, Restraint::IndexMap))
    }
}

/// An index map that goes on a sheet.
pub struct IndexCell<'a> {
    kind: PageKind,
    cell: Cell,
    level: [Kept; 1],
    sprite: [sheet::Sprite; 1],
    role: RoleEntry,
    distortion: Distortion,
    rules: &'a str,
}

impl<'a> IndexCell<'a> {
    fn new(
        context: &Context,
        member: &'a Member,
        sheeting: &Sheeting,
        map: &IndexMap,
        role: RoleEntry,
    ) -> Result<Self, Fault> {
        let Texels { format, size, ref levels } = map.texels;
        let CutOptions { trim, grid, pivot, borders, .. } = sheeting.cutting(CutOptions::default());
        let trim = if trim && borders.is_none() { map.bounds } else { Rect::at(0, 0, size) };
        let cell = Cell::new(trim.size(), format, 1, 1);
        if levels.len() > 1 || grid.is_some() || cell.size.longest_side() > member.wishes.page_side() {
            let message =
                "an index map on a sheet must fit a page, and has no `mips` or `grid`; take it off the sheet";
            return Err(Fault::about(member.file)(message));
        }
        // Where the sprite was trimmed, its own transparent texels are the gutter.
        let coder = Coder::new(Content::Data, format, Effort::Draft);
        let padded = framed(
            &coder.decode(&levels[0], size),
            Size::new(size.width + 2, size.height + 2),
            1,
            [false; 4],
        );
        let level =
            [context.scratch.keep(&coder.encode(&padded.cropped(Rect::at(trim.x, trim.y, cell.size))))?];
        let kind = PageKind {
            sheet: sheeting.page_stem(),
            is_lone: false,
            storing: Storing::free(format),
            levels: 1,
            content: Content::Data,
        };
        let sprite = [sheet::Sprite { key: member.file.key.clone(), size, trim, pivot, borders }];
        Ok(Self { kind, cell, level, sprite, role, distortion: map.distortion, rules: &member.rules })
    }

    pub fn bundle(&self) -> (PageKind, Vec<Patch<'_>>) {
        let Self { cell, distortion, rules, .. } = *self;
        let (levels, sprites, role) = (&self.level, &self.sprite, self.role.clone());
        (self.kind.clone(), vec![Patch { cell, levels, sprites, role, distortion, weight: 1.0, rules }])
    }
}
