//! Stores the report's pictures. Each is named for its content, so one that an earlier build wrote is not made again.

use std::fmt::Debug;

use texfit_codec::Image;
use texfit_runtime::{ColourSpace, Rect, Size, manifest::TextureEntry};

use super::{asset::Fault, output::Context, publish::Staging};
use crate::{
    Digest,
    cache::Cache,
    export::report::{Picture, PreviewStore, Source},
    source::{self, ArtFile, Opened},
};

#[derive(Clone, Copy)]
pub struct Gallery<'a> {
    staging: &'a Staging,
    store: &'a PreviewStore,
    cache: &'a Cache,
}

impl<'a> Context<'a> {
    /// There is none if the build has no report.
    pub fn gallery(&self) -> Option<Gallery<'a>> {
        let staging = self.staging.filter(|_| self.has_report)?;
        Some(Gallery { staging, store: staging.pictures.as_deref()?, cache: self.cache })
    }

    /// What `show` gives, if the build has a report.
    pub fn sources<Sources: IntoIterator<Item = Result<Source, Fault>>>(
        &self,
        show: impl FnOnce(Gallery<'a>) -> Sources,
    ) -> Result<Vec<Source>, Fault> {
        self.gallery().map(show).into_iter().flatten().collect()
    }
}

impl Gallery<'_> {
    /// The picture in `file`, which is of `size`.
    pub fn show_file(self, file: &ArtFile, size: Size, is_colour: bool) -> Result<Source, Fault> {
        let recipe = (file.digest().map_err(Fault::about(file))?, is_colour);
        let picture = self.stage(recipe, || {
            let bytes = file.read().map_err(Fault::about(file))?;
            let as_saved = if is_colour { Picture::of_file(bytes, size) } else { Err(bytes) };
            as_saved.or_else(|bytes| {
                let decode = || source::open(&bytes).and_then(Opened::into_art).map_err(Fault::about(file));
                self.encode(recipe, is_colour, || Ok(decode()?.image))
            })
        })?;
        Ok(Source { picture, rect: Rect::at(0, 0, size).into() })
    }

    /// The picture that `draw` gives and `recipe` describes, at `rect` of its canvas.
    pub fn show(
        self,
        recipe: impl Debug + Copy,
        rect: Rect,
        draw: impl FnOnce() -> Result<Image, Fault>,
    ) -> Result<Source, Fault> {
        Ok(Source { picture: self.stage(recipe, || self.encode(recipe, true, draw))?, rect: rect.into() })
    }

    /// The top level of the staged file `name`, which `entry` describes.
    pub fn show_texture(self, name: &str, entry: &TextureEntry, is_colour: bool) -> Result<String, Fault> {
        let recipe =
            (self.staging.get_digest(name), is_colour, entry.srgb, entry.orientation, entry.premultiplied);
        let draw = || {
            let bytes = self.staging.read(name).map_err(Fault::Output)?;
            Ok(match source::open(&bytes).expect("texfit reads what it writes") {
                Opened::Picture(image, _) => image,
                // Not every container records these.
                Opened::Texture(mut texture) => {
                    texture.colour_space =
                        Some(if entry.srgb { ColourSpace::Srgb } else { ColourSpace::Linear });
                    (texture.orientation, texture.premultiplied) =
                        (Some(entry.orientation), entry.premultiplied);
                    source::upright(&texture, 0).expect("texfit decodes what it encodes")
                }
            })
        };
        self.stage(recipe, || self.encode(recipe, is_colour, draw))
    }

    fn encode(
        self,
        recipe: impl Debug,
        is_colour: bool,
        draw: impl FnOnce() -> Result<Image, Fault>,
    ) -> Result<Picture, Fault> {
        self.cache.get_or_make(Digest::of(recipe), || Ok(Picture::of_image(draw()?, is_colour)))
    }

    fn stage(
        self,
        recipe: impl Debug,
        make: impl FnOnce() -> Result<Picture, Fault>,
    ) -> Result<String, Fault> {
        let name = Picture::name(recipe);
        if !self.store.try_reuse(&name) {
            self.store.write_picture(&name, &make()?).map_err(|error| Fault::Output(error.into()))?;
        }
        Ok(name)
    }
}
