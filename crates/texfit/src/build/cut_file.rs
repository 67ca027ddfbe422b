//! A file that has been cut into sprites. If the cache knows how, it is decoded only when its pixels are needed.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use texfit_codec::Image;
use texfit_runtime::manifest::AnimationEntry;

use super::{asset::Fault, gallery::Gallery, output::Context, scratch::Kept};
use crate::{
    AssetKey, Digest,
    export::report::Source,
    project::Settings,
    sheet::{Cut, CutOptions, Sprite},
    source::ArtFile,
};

pub struct CutFile<'a> {
    pub file: &'a ArtFile,
    pub settings: &'a Settings<'a>,
    pub options: CutOptions,
    pub contents: Contents,
    /// Of each sprite, in the scratch file.
    pixels: OnceLock<Vec<Kept>>,
}

#[derive(Serialize, Deserialize)]
pub struct Contents {
    /// Each with the digest of its trimmed pixels.
    sprites: Vec<(Sprite, Digest)>,
    pub animations: Vec<(String, AnimationEntry)>,
}

/// One sprite of a file.
#[derive(Clone, Copy)]
pub struct Cutting<'a> {
    pub from: &'a CutFile<'a>,
    number: usize,
}

impl<'a> CutFile<'a> {
    pub fn new(
        context: &Context,
        file: &'a ArtFile,
        settings: &'a Settings<'a>,
        usual: CutOptions,
    ) -> Result<Self, Fault> {
        let (options, mut pixels) = (settings.sheeting.cutting(usual), OnceLock::new());
        let recipe = (file.digest().map_err(Fault::about(file))?, &file.key, options);
        let contents = context.cache.get_or_make(recipe, || {
            let (Cut { sprites, animations, .. }, kept) = cut(context, file, &options)?;
            pixels = kept.into();
            let digest =
                |image: &Image| Digest::of((image.size(), Digest::of_bytes(image.pixels().as_flattened())));
            Ok(Contents {
                sprites: sprites.into_iter().map(|(sprite, image)| (sprite, digest(&image))).collect(),
                animations,
            })
        })?;
        Ok(Self { file, settings, options, contents, pixels })
    }

    pub fn cuttings(&'a self) -> impl Iterator<Item = Cutting<'a>> {
        (0..self.contents.sprites.len()).map(move |number| Cutting { from: self, number })
    }

    /// Whether it is one picture.
    pub fn is_still(&self) -> bool {
        self.contents.sprites[0].0.key == self.file.key
    }
}

impl<'a> Cutting<'a> {
    pub fn sprite(&self) -> &'a Sprite {
        &self.from.contents.sprites[self.number].0
    }

    pub fn digest(&self) -> Digest {
        self.from.contents.sprites[self.number].1
    }

    pub fn file_key(&self) -> &'a AssetKey {
        &self.from.file.key
    }

    /// What is left of it after trimming.
    pub fn pixels(&self, context: &Context) -> Result<Image, Fault> {
        let CutFile { file, options, pixels, .. } = self.from;
        let kept = match pixels.get() {
            Some(kept) => kept,
            // Two threads may both cut it. Neither waits, since the other could be waiting for its help.
            None => cut(context, file, options).map(|(_, kept)| pixels.get_or_init(|| kept))?,
        };
        Ok(Image::new(
            self.sprite().trim.size(),
            context.scratch.fetch(kept[self.number])?.as_chunks().0.to_vec(),
        ))
    }

    pub fn show(&self, context: &Context, gallery: Gallery) -> Result<Source, Fault> {
        match self.sprite() {
            sprite if sprite.key == *self.file_key() => gallery.show_file(self.from.file, sprite.size, true),
            sprite => gallery.show(self.digest(), sprite.trim, || self.pixels(context)),
        }
    }
}

fn cut(context: &Context, file: &ArtFile, options: &CutOptions) -> Result<(Cut, Vec<Kept>), Fault> {
    let bytes = file.read().map_err(Fault::about(file))?;
    let cut = Cut::new(&file.key, &bytes, options).map_err(Fault::about(file))?;
    let kept = cut.sprites.iter().map(|(_, image)| context.scratch.keep(image.pixels().as_flattened()));
    kept.collect::<Result<_, _>>().map(|kept| (cut, kept))
}
