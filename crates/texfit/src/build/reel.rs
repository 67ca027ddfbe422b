//! A sprite, or the frames of an animation, as a unit of the fit.

use std::{collections::BTreeSet, sync::Arc};

use texfit_runtime::{
    Format,
    manifest::{RoleEntry, StoredFormat},
};

use super::{
    Event,
    account::{Account, AssetAccount},
    asset::Fault,
    cut_file::Cutting,
    lock::{self, LockedAsset, LockedTarget},
    output::Context,
    pages::{PageKind, Patch},
    pictured::Pictured,
    scratch::Kept,
};
use crate::{
    AssetKey, Digest, Platform,
    engine::Loader,
    optimiser::{LockMatch, Sheet},
    project::Settings,
    raster::{Content, Distortion},
    roles::{Cells, Choice, EncodedCell, Plan, Role, Storing, Subject, WholeTexture, Wishes},
    sheet::Sprite,
    source::Problem,
};

/// Pixels that are stored once.
#[derive(Default)]
pub struct Stored<'a> {
    /// The sprites that show them.
    pub sprites: Vec<Sprite>,
    /// Where each of those comes from.
    pub cuttings: Vec<Cutting<'a>>,
}

pub struct Reel<'a> {
    context: &'a Context<'a>,
    pub settings: &'a Settings<'a>,
    /// As the lock has them.
    rules: String,
    frames: Vec<Stored<'a>>,
    pub role: WholeTexture,
    realised: Option<(Choice, Vec<Encoded>)>,
}

/// One frame's levels, and its error.
struct Encoded {
    levels: Vec<Kept>,
    error: f64,
}

impl<'a> Reel<'a> {
    pub fn survey(
        context: &'a Context<'a>,
        settings: &'a Settings<'a>,
        frames: Vec<Stored<'a>>,
    ) -> Result<Self, Fault> {
        let may_rotate = settings.sheeting.rotate != Some(false);
        let cells = Cells::new(
            frames.iter().map(|frame| &frame.sprites[0]),
            &settings.wishes,
            settings.sheeting.is_lone,
            may_rotate,
        );
        let (subject, key) = (subject(context, &cells, &frames), &frames[0].sprites[0].key);
        // Its error is seen in each sprite that shows it.
        let shown =
            frames.iter().map(|frame| frame.sprites.len()).sum::<usize>() as f64 / frames.len() as f64;
        let wishes = Wishes { weight: settings.wishes.weight * shown, ..settings.wishes };
        let plan = Plan::for_cells(&subject.traits(key, wishes.platform)?, &wishes, cells)
            .map_err(|message| Fault::Source(Problem::new(key, message)))?;
        let role = WholeTexture::survey(plan, &subject, context.effort)?;
        let reel = Self { context, settings, rules: lock::rules(settings), frames, role, realised: None };
        reel.advance();
        Ok(reel)
    }

    /// How long a pass over it takes, against other units.
    pub fn work(&self) -> u64 {
        area(&self.frames)
    }

    fn cells(&self) -> &Cells {
        self.role.plan().cells.as_ref().expect("it goes on a page")
    }

    pub fn adopt(&mut self, locked: &LockedTarget) -> Result<LockMatch, Fault> {
        let line =
            |frame: &Stored| frame.sprites.iter().find_map(|sprite| locked.asset(&sprite.key, &self.rules));
        let lines: Vec<Option<&LockedAsset>> = self.frames.iter().map(line).collect();
        let Some(first) = lines.iter().flatten().next() else { return Ok(LockMatch::None) };
        let Some(choice) = self.adopt_choice(first)? else { return Ok(LockMatch::None) };
        let mut cells = self.cells().cells(choice).zip(&lines);
        Ok(LockMatch::new(true, cells.all(|(cell, line)| line.is_some_and(|line| line.size() == cell.size))))
    }

    pub fn account(&self) -> Result<Account, Fault> {
        let (choice, plan) = (self.kept().expect("a finished fit has realised every unit"), self.role.plan());
        // The rules must ask the same of all the frames of an animation.
        let cuttings = self.frames.iter().filter(|_| self.frames.len() > 1).flat_map(|frame| &frame.cuttings);
        let animation: BTreeSet<&AssetKey> = cuttings.map(Cutting::file_key).collect();
        let animation: Arc<[AssetKey]> = animation.into_iter().cloned().collect();
        let mut assets = Vec::new();
        for (cell, Stored { sprites, cuttings }) in self.cells().cells(choice).zip(&self.frames) {
            let locked = LockedAsset {
                scale: plan.scale_of(choice),
                ..LockedAsset::new(
                    StoredFormat::Gpu(choice.format),
                    cell.size,
                    self.role.distortion(choice),
                    &self.rules,
                )
            };
            for (sprite, cutting) in sprites.iter().zip(cuttings) {
                assets.push(AssetAccount {
                    key: sprite.key.clone(),
                    files: if animation.is_empty() {
                        [cutting.file_key().clone()].into()
                    } else {
                        animation.clone()
                    },
                    bytes: choice.format.chain_bytes(cell.size, self.cells().levels) / sprites.len() as u64,
                    locked: locked.clone(),
                    sources: self.context.sources(|gallery| [cutting.show(self.context, gallery)])?,
                });
            }
        }
        let (outlook, wishes) = (self.role.outlook(choice), self.settings.wishes);
        let company = (self.frames.len() > 1).then_some("the other frames of its animation");
        Ok(Account { outlook, wishes, restraint: plan.restraint(), company, assets })
    }

    /// `None` for a lone image, which has its page to itself.
    pub fn get_sheet(&self) -> Option<Sheet> {
        let kind = self.page_kind(Storing::free(Format::Rgba8));
        let is_single_format = self.settings.sheeting.sheet.is_some();
        (!kind.is_lone).then_some(Sheet { name: kind.sheet, level_count: kind.levels, is_single_format })
    }

    /// The pages that it goes on when it is stored so.
    pub fn page_kind(&self, storing: Storing) -> PageKind {
        let Settings { sheeting, wishes, .. } = self.settings;
        let mut sheet = if sheeting.is_lone { self.key().as_str().to_owned() } else { sheeting.page_stem() };
        if !sheeting.is_lone
            && !Loader::on(Platform::Desktop, wishes.engine).mixes_pages
            && wishes.is_always_plain()
        {
            sheet += "-exact";
        }
        PageKind {
            sheet,
            is_lone: sheeting.is_lone,
            storing,
            levels: self.cells().levels,
            content: Content::Colour,
        }
    }

    /// Its cells in `choice`. They have their blocks only if it holds that choice.
    pub fn patches(&self, choice: Choice) -> impl Iterator<Item = Patch<'_>> {
        let realised = self.realised.as_ref().filter(|(held, _)| *held == choice);
        let role = match self.settings.wishes.role {
            Some(Role::PixelArt) => RoleEntry::PixelArt,
            Some(Role::Texture) => RoleEntry::Texture,
            _ => RoleEntry::Sprite,
        };
        self.cells().cells(choice).zip(&self.frames).enumerate().map(move |(number, (cell, frame))| {
            let (levels, error) = realised
                .map_or((&[][..], 0.0), |(_, frames)| (&frames[number].levels[..], frames[number].error));
            let distortion = Distortion { error, values: 4 * frame.sprites[0].size.area() as u64 };
            Patch {
                cell,
                levels,
                sprites: &frame.sprites,
                role: role.clone(),
                distortion,
                weight: self.settings.wishes.weight,
                rules: &self.rules,
            }
        })
    }
}

impl Pictured for Reel<'_> {
    fn key(&self) -> &AssetKey {
        &self.frames[0].sprites[0].key
    }

    fn role(&self) -> &WholeTexture {
        &self.role
    }

    fn role_mut(&mut self) -> &mut WholeTexture {
        &mut self.role
    }

    fn subject<'s>(&self) -> Subject<'s, Fault>
    where
        Self: 's,
    {
        subject(self.context, self.cells(), &self.frames)
    }

    fn keep(&mut self, subject: &Subject<Fault>, choice: Choice, top_levels: Vec<u8>) -> Result<(), Fault> {
        let keep = |EncodedCell { levels, error }| {
            let levels = levels.iter().map(|level| self.context.scratch.keep(level));
            Ok(Encoded { levels: levels.collect::<Result<_, Fault>>()?, error })
        };
        let frames = self.role.finish_cells(subject, choice, &top_levels)?;
        let frames = frames.into_iter().map(keep).collect::<Result<_, Fault>>()?;
        self.realised = Some((choice, frames));
        Ok(())
    }

    fn kept(&self) -> Option<Choice> {
        self.realised.as_ref().map(|(choice, _)| *choice)
    }

    fn advance(&self) {
        (self.context.listener)(Event::Advance(self.work()));
    }
}

/// The pixels that `frames` store.
pub fn area(frames: &[Stored]) -> u64 {
    frames.iter().map(|frame| frame.sprites[0].trim.size().area() as u64).sum()
}

fn subject<'s>(context: &'s Context, cells: &Cells, frames: &[Stored<'s>]) -> Subject<'s, Fault> {
    let (cells, cuttings): (_, Vec<Cutting>) =
        (cells.clone(), frames.iter().map(|frame| frame.cuttings[0]).collect());
    let digest = Digest::of(cuttings.iter().map(Cutting::digest).collect::<Vec<_>>());
    Subject::new(context.cache, digest, move || {
        let images = cuttings.iter().map(|cutting| cutting.pixels(context));
        Ok(cells.stack(images.collect::<Result<Vec<_>, Fault>>()?.into_iter()).into())
    })
}
