//! A texture or an atlas as a unit of the fit. It is encoded only to be measured.

use std::sync::Arc;

use texfit_runtime::{ColourSpace, Orientation, Size, Texture, manifest::TextureEntry};

use super::{
    Surveyed,
    census::{Census, Entry},
    draft::{Draft, Stop},
    left,
    picture::Picture,
    wishes::Usage,
};
use crate::{
    AssetKey,
    build::{
        Event,
        account::{Account, AssetAccount},
        asset::Fault,
        finished::Finished,
        lock::{self, LockedTarget},
        output::Context,
        pictured::Pictured,
    },
    optimiser::LockMatch,
    project::Settings,
    raster::Distortion,
    roles::{Choice, Importable, Plan, Subject, WholeTexture, Wishes},
    unity::{self, ChoiceEntry},
};

pub struct Imported<'a> {
    context: &'a Context<'a>,
    entry: &'a Entry<'a>,
    picture: Arc<Picture<'a>>,
    usage: Usage,
    wishes: Wishes,
    /// As the lock has them.
    rules: String,
    /// As in [`Draft`].
    steps: Vec<(u32, Size)>,
    role: WholeTexture,
    kept: Option<Choice>,
}

impl<'a> Imported<'a> {
    pub(super) fn survey(
        context: &'a Context,
        census: &Census,
        entry: &'a Entry,
    ) -> Result<Surveyed<'a>, Fault> {
        match Draft::new(context, census, entry) {
            Ok(draft) => Ok(Surveyed::Unit(Box::new(Self::new(context, entry, draft)?))),
            Err(Stop::Left(reason)) => Ok(Surveyed::Left(left::entry(census, entry, reason))),
            Err(Stop::Empty) => Ok(Surveyed::Empty),
            Err(Stop::Fault(fault)) => Err(fault),
        }
    }

    fn new(
        context: &'a Context,
        entry: &'a Entry,
        Draft { picture, usage, steps }: Draft<'a>,
    ) -> Result<Self, Fault> {
        let wishes = usage.wishes(&entry.settings).map_err(Fault::about(entry.file))?;
        let (pages, shown_area) = match &picture {
            Picture::Texture(prepared) => (Vec::new(), prepared.size.area() as u64),
            Picture::Atlas(pages, _) => (pages.sizes.clone(), pages.shown_area),
        };
        let Usage { may_scale, is_single_channel, .. } = usage;
        let sizes = steps.iter().map(|(_, size)| *size).collect();
        let importable = Importable { sizes, may_scale, pages, shown_area, is_single_channel };

        let picture = Arc::new(picture);
        let subject = picture.subject(context.cache);
        let traits = subject.traits(&entry.file.key, wishes.platform)?;
        let plan = Plan::for_importer(&traits, &wishes, importable).map_err(Fault::about(entry.file))?;
        let role = WholeTexture::survey(plan, &subject, context.effort)?;
        let rules = lock::rules(&Settings { wishes, ..entry.settings });
        Ok(Self { context, entry, picture, usage, wishes, rules, steps, role, kept: None })
    }

    pub fn is_incompressible(&self) -> bool {
        self.role.plan().is_incompressible(&self.wishes)
    }

    pub fn has_mips(&self) -> bool {
        self.usage.has_mips
    }

    /// How long a pass over it takes, against other units.
    pub fn work(&self) -> u64 {
        self.role.plan().source.area() as u64
    }

    pub fn adopt(&mut self, locked: &LockedTarget) -> Result<LockMatch, Fault> {
        self.adopt_whole(locked.asset(self.key(), &self.rules))
    }

    /// Adds it to `finished`, and gives its override.
    pub fn finish(&self, finished: &mut Finished) -> ChoiceEntry<'a> {
        let (choice, plan, key) = (
            self.kept.expect("a finished fit has realised every unit"),
            self.role.plan(),
            &self.entry.file.key,
        );
        let (distortion, bytes, reason) =
            (self.role.distortion(choice), plan.bytes(choice), plan.restraint().reason());
        let mut add = |key: &AssetKey, source: Size, size: Size, distortion: Distortion| {
            finished.add_whole(
                key,
                plan.role.clone(),
                source,
                self.describe(choice, size),
                distortion,
                reason,
            );
        };
        match &*self.picture {
            Picture::Texture(_) => add(key, plan.source, choice.size, distortion),
            Picture::Atlas(pages, _) => {
                let count = pages.sizes.len();
                let share = Distortion {
                    error: distortion.error / count as f64,
                    values: distortion.values / count as u64,
                };
                for (number, &page) in (1..).zip(&pages.sizes) {
                    add(&if number == 1 { key.clone() } else { key.with_part(number) }, page, page, share);
                }
            }
        }
        let asset = AssetAccount {
            key: key.clone(),
            files: [key.clone()].into(),
            bytes,
            locked: self.locked(choice, &self.rules),
            sources: Vec::new(),
        };
        finished.accounts.push(Account::alone(
            asset,
            self.role.outlook(choice),
            self.wishes,
            plan.restraint(),
        ));

        let (max_size, _) =
            self.steps.iter().find(|(_, size)| *size == choice.size).expect("it has no other sizes");
        ChoiceEntry {
            path: key,
            guid: &self.entry.guid,
            format: choice.format,
            unity_format: choice.format.info().unity.expect("plans keep to the importer's formats"),
            max_size: *max_size,
            bytes,
            estimated_psnr: distortion.rounded_psnr(),
        }
    }

    /// The texture of `size` that Unity will make.
    fn describe(&self, Choice { format, .. }: Choice, size: Size) -> TextureEntry {
        let texture = Texture {
            colour_space: Some(if self.usage.is_srgb { ColourSpace::Srgb } else { ColourSpace::Linear }),
            orientation: Some(Orientation::BottomUp),
            ..Texture::new(format, size, Vec::new())
        };
        TextureEntry {
            levels: if self.has_mips() { size.full_mip_count() } else { 1 },
            bytes: unity::texture_bytes(format, size, self.has_mips()),
            ..TextureEntry::new(self.key().as_str().to_owned(), &texture)
        }
    }
}

impl Pictured for Imported<'_> {
    fn key(&self) -> &AssetKey {
        &self.entry.file.key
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
        Picture::subject(&self.picture, self.context.cache)
    }

    fn keep(&mut self, _: &Subject<Fault>, choice: Choice, _: Vec<u8>) -> Result<(), Fault> {
        self.kept = Some(choice);
        Ok(())
    }

    fn kept(&self) -> Option<Choice> {
        self.kept
    }

    fn advance(&self) {
        (self.context.listener)(Event::Advance(self.work()));
    }
}
