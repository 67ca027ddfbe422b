//! Lays encoded cells out on pages, and copies their blocks there.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use texfit_codec::{Effort, Image};
use texfit_runtime::{
    Rect, Size,
    manifest::{AssetEntry, RoleEntry, TextureEntry},
};

use super::{
    asset::Fault,
    finished::Finished,
    lock::{LockedAsset, LockedPage, LockedTarget},
    output::Context,
    scratch::Kept,
};
use crate::{
    coder::Coder,
    output::naming,
    parallel,
    project::Target,
    raster::{Content, Distortion, Edge, Surface, losses},
    roles::{Cell, Storing},
    sheet::{Aim, EarlierPage, Home, Item, Limits, Sprite, amend},
};

/// What cells must have in common to share a page.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PageKind {
    /// What the pages' names start with, or the key of a lone image.
    pub sheet: String,
    pub is_lone: bool,
    pub storing: Storing,
    pub levels: u32,
    pub content: Content,
}

/// One cell, and the sprites that show it.
#[derive(Clone)]
pub struct Patch<'a> {
    pub cell: Cell,
    /// The blocks of each level.
    pub levels: &'a [Kept],
    pub sprites: &'a [Sprite],
    pub role: RoleEntry,
    /// Of each of the sprites.
    pub distortion: Distortion,
    pub weight: f64,
    /// As the lock has them.
    pub rules: &'a str,
}

pub struct Page<'a> {
    kind: PageKind,
    /// The number in its name, once it has one.
    number: Option<u32>,
    size: Size,
    /// Each with its cell's top left texel.
    patches: Vec<(Patch<'a>, [u32; 2])>,
}

/// The patches of one kind of page, each with the index of its bundle.
pub type BundledPatches<'a> = Vec<(usize, Patch<'a>)>;

/// Groups `bundles` by their kind of page. The patches of one bundle stay on one page where they can.
pub fn group_bundles<'a>(
    bundles: impl Iterator<Item = (PageKind, Vec<Patch<'a>>)>,
) -> BTreeMap<PageKind, BundledPatches<'a>> {
    let mut groups: BTreeMap<PageKind, BundledPatches> = BTreeMap::new();
    for (kind, patches) in bundles {
        let group = groups.entry(kind).or_default();
        let bundle_index = group.len();
        group.extend(patches.into_iter().map(|patch| (bundle_index, patch)));
    }
    groups
}

/// Packs `patches` on pages of one `kind`. Those that have a position in `locked` keep it.
pub fn lay_out<'a>(
    kind: &PageKind,
    patches: BundledPatches<'a>,
    target: &Target,
    locked: Option<(&LockedTarget, Aim)>,
) -> Vec<Page<'a>> {
    let format = kind.storing.format;
    let create_page = |number, size, patches| Page {
        kind: kind.clone(),
        number,
        size: target.loader().round_page_size(format, size, target.power_of_two),
        patches,
    };
    if kind.is_lone {
        let pages =
            patches.into_iter().map(|(_, patch)| create_page(None, patch.cell.size, vec![(patch, [0, 0])]));
        return pages.collect();
    }

    let step = Cell::step(format, kind.levels);
    let loadable = target.loader().size_step(format);
    let limits = Limits::new(target.max_size(), target.power_of_two, |side, axis| {
        (side - side % [loadable.width, loadable.height][axis]) / [step.width, step.height][axis]
    });
    let create_item = |(bundle, patch): &(usize, Patch)| Item {
        size: patch.cell.size.in_blocks(step),
        may_rotate: false,
        bundle: *bundle,
    };
    let items: Vec<Item> = patches.iter().map(create_item).collect();
    let unlocked = LockedTarget::default();
    let (locked, aim) = locked.unwrap_or((&unlocked, Aim::Stillness));
    let past = Past::new(locked, kind, &patches, &limits);

    let mut pages = Vec::new();
    for (past_index, page) in amend(&items, &past.homes, &past.pages, &limits, aim) {
        let placed = page.places.iter().map(|place| {
            (patches[place.item].1.clone(), [place.rect.x * step.width, place.rect.y * step.height])
        });
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by_key(|(_, origin)| *origin);
        let size = Size::new(page.size.width * step.width, page.size.height * step.height);
        pages.push(create_page(past_index.map(|index| past.numbers[index]), size, placed));
    }
    pages
}

/// What the lock says of one kind of page, in the steps that its cells keep to.
#[derive(Default)]
struct Past {
    pages: Vec<EarlierPage>,
    /// The number in each one's name.
    numbers: Vec<u32>,
    /// Of each patch.
    homes: Vec<Option<Home>>,
}

impl Past {
    /// What cannot be so, after a merge or an edit by hand, is left out.
    fn new(locked: &LockedTarget, kind: &PageKind, patches: &[(usize, Patch)], limits: &Limits) -> Self {
        let (mut past, mut indices) = (Self::default(), HashMap::default());
        let step = Cell::step(kind.storing.format, kind.levels);
        let rect_of = |asset: &LockedAsset| {
            let [x, y] = asset.at.filter(|[x, y]| x % step.width == 0 && y % step.height == 0)?;
            Some(Rect::at(x / step.width, y / step.height, asset.size().in_blocks(step)))
                .filter(|rect| limits.holds(rect.size()))
        };
        for (name, page) in &locked.pages {
            let number =
                name.strip_prefix(&kind.sheet).and_then(|rest| rest.strip_prefix('-')?.parse::<u32>().ok());
            let size = Size::new(page.size[0] / step.width, page.size[1] / step.height);
            if let Some(number) = number.filter(|_| *page == kind.locked(page.size) && limits.holds(size)) {
                let assets = locked.assets.values().filter(|asset| asset.page.as_ref() == Some(name));
                let rects: foldhash::HashSet<Rect> = assets.filter_map(rect_of).collect();
                indices.insert(name, past.pages.len());
                past.pages
                    .push(EarlierPage { size, used_area: rects.iter().map(|rect| rect.size().area()).sum() });
                past.numbers.push(number);
            }
        }
        let home = |patch: &Patch| {
            let mut lines = patch.sprites.iter().filter_map(|sprite| locked.asset(&sprite.key, patch.rules));
            lines.find_map(|line| {
                Some(Home { page: *indices.get(line.page.as_ref()?)?, rect: rect_of(line)? })
            })
        };
        Self { homes: patches.iter().map(|(_, patch)| home(patch)).collect(), ..past }
    }
}

impl PageKind {
    fn scale(&self) -> Option<f64> {
        self.storing.eighths.map(|eighths| f64::from(eighths) / 8.0)
    }

    fn locked(&self, size: [u32; 2]) -> LockedPage {
        LockedPage { format: self.storing.format.to_string(), size, scale: self.scale() }
    }
}

impl Page<'_> {
    /// Every block of every level.
    pub fn bytes(&self) -> u64 {
        self.kind.storing.format.chain_bytes(self.size, self.kind.levels)
    }

    fn level(&self, context: &Context, coder: &Coder, level: u32) -> Result<Vec<u8>, Fault> {
        let format = self.kind.storing.format;
        let (blocks, block_bytes) =
            (self.size.mip(level).in_blocks(format.block()), format.info().block_bytes);
        let mut bytes = coder.encode(&Image::from_fn(format.block(), |_, _| [0; 4])).repeat(blocks.area());
        for (patch, [x, y]) in &self.patches {
            let (column, row) = ((x >> level) / format.block().width, (y >> level) / format.block().height);
            let row_bytes = patch.cell.size.mip(level).in_blocks(format.block()).width as usize * block_bytes;
            let rows = bytes.chunks_mut(blocks.width as usize * block_bytes).skip(row as usize);
            for (row, cell_row) in
                rows.zip(context.scratch.fetch(patch.levels[level as usize])?.chunks(row_bytes))
            {
                row[column as usize * block_bytes..][..row_bytes].copy_from_slice(cell_row);
            }
        }
        Ok(bytes)
    }

    fn stage(&self, context: &Context, name: &str) -> Result<Finished, Fault> {
        let PageKind { storing: Storing { format, .. }, levels, content, .. } = self.kind;
        let coder = Coder::new(content, format, Effort::Draft).for_loader(&context.loader);
        let blocks: Vec<Vec<u8>> =
            (0..levels).map(|level| self.level(context, &coder, level)).collect::<Result<_, _>>()?;
        let decoded = (0..)
            .zip(&blocks)
            .filter(|_| levels > 1)
            .map(|(level, blocks)| coder.decode(blocks, self.size.mip(level)));
        let losses = losses(decoded, self.size, Surface { content, edge: Edge::Clamp, alpha_test: None });
        // What a texel counts for: its sprite's weight, and the pixels that it stands for.
        let shown = self.patches.iter().flat_map(|(patch, _)| {
            patch.sprites.iter().map(|sprite| patch.weight * sprite.trim.size().area() as f64)
        });
        let texels: usize = self.patches.iter().map(|(patch, _)| patch.cell.rect.size().area()).sum();
        let texture = context
            .stage(name, &coder.texture(self.size, blocks))?
            .with_losses(&losses, shown.sum::<f64>() / texels as f64);

        let texture =
            TextureEntry { sheet: Some(self.kind.sheet.clone()), scale: self.kind.scale(), ..texture };

        let mut finished = Finished::default();
        let stem = self.number.map(|number| format!("{}-{number}", self.kind.sheet));
        finished
            .pages
            .extend(stem.clone().map(|stem| (stem, self.kind.locked([self.size.width, self.size.height]))));
        let index = finished.add_texture(texture, &self.patches[0].0.sprites[0].key, "a page of sprites");
        for (Patch { cell, sprites, role, distortion, .. }, [x, y]) in &self.patches {
            for &Sprite { ref key, size, trim, pivot, borders } in *sprites {
                // Cells are laid out as they are stored, and the manifest counts from the top.
                let top = if coder.is_bottom_up() { self.size.height - y - cell.size.height } else { *y };
                let rect = Rect::at(x + cell.rect.x, top + cell.rect.y, cell.rect.size()).into();
                let trim = cell.kept.unwrap_or(trim);
                let whole = AssetEntry::whole(role.clone(), index, size);
                finished.places.extend(stem.clone().map(|stem| (key.clone(), (stem, [*x, *y]))));
                finished.add_asset(
                    key,
                    AssetEntry {
                        rect,
                        trim: trim.into(),
                        rotated: cell.rotated,
                        psnr: distortion.rounded_psnr(),
                        pivot,
                        borders,
                        ..whole
                    },
                    *distortion,
                );
            }
        }
        Ok(finished)
    }
}

/// Stages `pages` under names that are none of `taken`. Their patches' roles keep the texture numbers that they have.
pub fn stage(
    context: &Context,
    mut pages: Vec<Page>,
    taken: &[String],
    lone_names: &HashMap<String, String>,
    finished: &mut Finished,
) -> Result<(), Vec<Fault>> {
    let is_same_sheet = |one: &Page, next: &Page| {
        (&one.kind.sheet, one.kind.is_lone) == (&next.kind.sheet, next.kind.is_lone)
    };
    for sheet in pages.chunk_by_mut(is_same_sheet).filter(|sheet| !sheet[0].kind.is_lone) {
        number(sheet, taken);
    }
    let name = |Page { kind, number, .. }: &Page| {
        number
            .map_or_else(|| lone_names[&kind.sheet].clone(), |number| format!("{}-{number}.ktx2", kind.sheet))
    };
    for page in parallel::try_map(&pages, |page| page.stage(context, &name(page)))? {
        finished.append_page(page);
    }
    Ok(())
}

/// A page keeps the number that it has, and new ones take the lowest that are free.
fn number(sheet: &mut [Page], taken: &[String]) {
    let (stem, mut used) = (sheet[0].kind.sheet.clone(), BTreeSet::new());
    let is_free = naming::is_free(&stem, taken);
    for page in sheet.iter_mut() {
        page.number = page.number.filter(|number| is_free(number) && used.insert(*number));
    }
    let mut free = (0..).filter(|number| is_free(number) && !used.contains(number));
    sheet.iter_mut().for_each(|page| page.number = page.number.or_else(|| free.next()));
    sheet.sort_by_key(|page| page.number);
}
