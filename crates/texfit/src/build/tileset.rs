//! An image for a microcontroller, as a unit of the fit.

use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use texfit_runtime::{
    Orientation, Rect, Size, Swizzle,
    fit::Candidate as RatePoint,
    manifest::{RoleEntry, StoredFormat, TextureEntry},
};

use super::{
    Demand, Event,
    account::{Account, AssetAccount},
    asset::Fault,
    finished::Finished,
    firmware::Image,
    lock::{self, LockedAsset, LockedTarget},
    output::Context,
};
use crate::{
    Digest,
    export::firmware::Firmware,
    optimiser::{AllocationUnit, Candidate, LockMatch},
    project::Settings,
    roles::{Offer, Outlook, Refusal, Restraint, Tiles, Way},
    source::Problem,
    tilemap::Packed,
};

pub struct Tileset<'a> {
    context: &'a Context<'a>,
    image: &'a Image<'a>,
    firmware: Firmware,
    /// Names all that its ways depend on.
    digest: Digest,
    survey: Survey,
    /// An index into its ways.
    held: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Survey {
    /// From the smallest up.
    ways: Vec<Way>,
    restraint: Restraint,
    /// Of the file.
    source: Size,
    stored: Size,
}

#[derive(Serialize, Deserialize)]
struct Written {
    /// The one with its pixels is first.
    files: Vec<(String, ByteBuf)>,
    role: RoleEntry,
    warning: Option<String>,
}

impl Image<'_> {
    fn fault(&self, refusal: Refusal) -> Fault {
        match refusal {
            Refusal::Wishes(message) => Fault::Source(Problem::new(&self.file.key, message)),
            Refusal::Floor(message) => Fault::Floor(Problem::new(&self.file.key, message)),
        }
    }

    /// Gives `work` its tiles, and the size of its file.
    fn with_tiles<T>(
        &self,
        firmware: Firmware,
        work: impl FnOnce(Tiles, Size) -> Result<T, Refusal>,
    ) -> Result<T, Fault> {
        let (art, Settings { wishes, tiling, .. }) =
            (self.file.read_art().map_err(Fault::about(self.file))?, self.settings);
        let tiles = Tiles::new(&self.file.key, &art, wishes, tiling, firmware);
        tiles.and_then(|tiles| work(tiles, art.image.size())).map_err(|refusal| self.fault(refusal))
    }
}

impl<'a> Tileset<'a> {
    pub fn survey(context: &'a Context<'a>, image: &'a Image<'a>, firmware: Firmware) -> Result<Self, Fault> {
        let Image { file, settings: Settings { wishes, tiling, .. }, .. } = image;
        let digest =
            Digest::of((file.digest().map_err(Fault::about(file))?, &file.key, wishes, tiling, firmware));
        let survey = context.cache.get_or_make(digest, || {
            image.with_tiles(firmware, |tiles, source| {
                Ok(Survey { ways: tiles.ways()?, restraint: tiles.restraint(), source, stored: tiles.size() })
            })
        })?;
        (context.listener)(Event::Advance(file.length));
        Ok(Self { context, image, firmware, digest, survey, held: None })
    }

    pub fn demand(&self, bytes: u64) -> Demand {
        Demand { key: self.image.file.key.clone(), bytes, reason: self.survey.restraint.reason() }
    }

    pub fn adopt(&mut self, locked: &LockedTarget) -> LockMatch {
        let Some(locked) = locked.asset(&self.image.file.key, &lock::rules(&self.image.settings)) else {
            return LockMatch::None;
        };
        let suits = |way: &Way| {
            way.format().to_string() == locked.format && !locked.was_for_placeholder(way.distortion)
        };
        self.held = self.survey.ways.iter().position(suits);
        LockMatch::new(self.held.is_some(), self.survey.stored == locked.size())
    }

    fn offer(&self, way: &Way) -> Offer {
        Offer {
            format: StoredFormat::Packed(way.format()),
            size: self.survey.stored,
            candidate: RatePoint {
                bytes: way.bytes + self.firmware.emit.overhead() as u64,
                error: way.distortion.error * self.image.settings.wishes.weight,
            },
            distortion: way.distortion,
            is_full_size: true,
            is_allowed: true,
        }
    }

    fn create_candidate(&self, index: usize) -> Candidate<usize> {
        let RatePoint { bytes, error } = self.offer(&self.survey.ways[index]).candidate;
        Candidate {
            id: index,
            bytes,
            weighted_error: error,
            uncorrected_error: error,
            is_measured: true,
            page_format: None,
        }
    }

    /// Stages its source code.
    pub fn finish(&self) -> Result<Finished, Fault> {
        let Self { context, image: image @ Image { file, settings, .. }, firmware, digest, survey, .. } =
            self;
        let way = &survey.ways[self.held.expect("a finished fit has realised every unit")];
        let write = || image.with_tiles(*firmware, |tiles, _| self.written(&tiles.pack(way)?));
        let Written { files, role, warning } = context.cache.get_or_make((digest, way), write)?;
        files.iter().try_for_each(|(name, bytes)| context.write(name, bytes))?;
        warning.iter().for_each(|warning| {
            (context.listener)(Event::Warning(&Problem::new(&file.key, warning).to_string()))
        });

        let (mut finished, held) = (Finished::default(), self.offer(way));
        let mut names = files.into_iter().map(|(name, _)| name);
        let texture = texture_entry(names.next().expect("an image has a file"), &held, way.bytes);
        let canvas = Rect::at(0, 0, survey.source);
        if let Some(gallery) = context.gallery() {
            let draw = || image.with_tiles(*firmware, |tiles, _| Ok(tiles.pack(way)?.unpack().to_image()));
            finished
                .pictures
                .insert(texture.file.clone(), gallery.show((digest, way), canvas, draw)?.picture);
        }
        let draw = || image.with_tiles(*firmware, |tiles, _| Ok(tiles.source().to_image()));
        let asset = AssetAccount {
            key: file.key.clone(),
            files: [file.key.clone()].into(),
            bytes: way.bytes,
            locked: LockedAsset::new(held.format, held.size, way.distortion, &lock::rules(settings)),
            sources: context.sources(|gallery| [gallery.show(digest, canvas, draw)])?,
        };
        let outlook = Outlook { held, offers: survey.ways.iter().map(|way| self.offer(way)).collect() };
        finished.accounts.push(Account::alone(asset, outlook, settings.wishes, survey.restraint));
        finished.add_whole(&file.key, role, survey.source, texture, way.distortion, "");
        finished.other_files.extend(names);
        (context.listener)(Event::Advance(file.length));
        Ok(finished)
    }

    fn written(&self, packed: &Packed) -> Result<Written, Refusal> {
        let files = self.firmware.files(&self.image.identifier, packed)?;
        let role = RoleEntry::Tilemap {
            name: self.image.identifier.clone(),
            tile: [packed.tile.width, packed.tile.height],
            stored_tiles: packed.stored_tiles() as u32,
            colours: packed.palette.len() as u32 / 4,
            key: packed.tilemap().key,
        };
        let files = files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        Ok(Written { files, role, warning: packed.key_warning() })
    }
}

impl AllocationUnit for Tileset<'_> {
    /// An index into its ways.
    type Id = usize;
    type Error = Infallible;

    fn list_candidates(&self) -> Vec<Candidate<usize>> {
        (0..self.survey.ways.len()).map(|index| self.create_candidate(index)).collect()
    }

    fn select_candidate(&mut self, index: usize) -> Result<(), Infallible> {
        self.held = Some(index);
        Ok(())
    }

    fn get_selection(&self) -> Option<Candidate<usize>> {
        self.held.map(|index| self.create_candidate(index))
    }
}

fn texture_entry(file: String, held: &Offer, bytes: u64) -> TextureEntry {
    TextureEntry {
        losses: Vec::new(),
        sheet: None,
        scale: None,
        file,
        format: held.format,
        width: held.size.width,
        height: held.size.height,
        levels: 1,
        bytes,
        srgb: true,
        premultiplied: false,
        orientation: Orientation::TopDown,
        swizzle: Swizzle::IDENTITY,
    }
}
