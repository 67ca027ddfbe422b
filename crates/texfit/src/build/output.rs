//! Writes one variant's textures, in the files that its engine loads.

use std::sync::Mutex;

use foldhash::HashMap;
use serde_bytes::ByteBuf;
use texfit_codec::Effort;
use texfit_runtime::{
    ColourSpace, Format, Orientation, Texture,
    container::{self, WriteOptions},
    manifest::TextureEntry,
};

use super::{Listener, asset::Fault, finished::Finished, publish::Staging, scratch::Scratch};
use crate::{
    AssetKey, Digest,
    cache::Cache,
    engine::{Colour, FileKind, Loader},
    export::gzipped_length,
    output::{PngOptions, encode_png},
    source::upright,
};

/// What the assets of one variant share.
pub struct Context<'a> {
    pub scratch: Scratch,
    pub cache: &'a Cache,
    /// A check has none.
    pub staging: Option<&'a Staging>,
    pub has_report: bool,
    /// The variant's folder, with a `/`, if the target has several.
    pub folder: &'a str,
    pub loader: Loader,
    pub effort: Effort,
    pub zstd: bool,
    pub listener: Listener<'a>,
    /// For the web: the gzipped length of each file that has been written.
    pub downloads: Option<Mutex<HashMap<String, u64>>>,
}

impl Context<'_> {
    /// Writes `texture` as the file `name`, with the extension of the kind that the engine loads it from.
    pub fn stage(&self, name: &str, texture: &Texture) -> Result<TextureEntry, Fault> {
        let colour_space = texture.colour_space.unwrap_or(ColourSpace::Linear);
        let kind =
            self.loader.file_kind(texture.format, colour_space).expect("plans keep to the engine's formats");
        let mut texture = texture.clone();
        if kind == FileKind::Texture(self.loader.container) && self.loader.is_bottom_up {
            texture.store_bottom_up();
        }
        if self.loader.colour == Colour::Plain {
            texture.colour_space = Some(ColourSpace::Linear);
        }
        let name = format!("{}.{}", AssetKey::from(name).without_extension(), kind.extension());
        let entry = TextureEntry::new(name, &texture);
        if kind != FileKind::Png {
            texture.colour_space = match self.loader.colour {
                Colour::SrgbUnlabelled => None,
                Colour::SrgbAlwaysLabelled if texture.format == Format::Rgba8 => Some(ColourSpace::Srgb),
                _ => texture.colour_space,
            };
        }
        self.write(&entry.file, &self.file(&texture, kind))?;
        Ok(entry)
    }

    /// Writes a texture that is for texfit-runtime, and not for the engine's loader.
    pub fn stage_as_it_is(&self, name: &str, texture: &Texture) -> Result<(), Fault> {
        let texture = Texture { orientation: Some(Orientation::TopDown), ..texture.clone() };
        self.write(name, &self.file(&texture, FileKind::Texture(container::Container::Ktx2)))
    }

    /// Takes back the file `name`.
    pub fn remove(&self, name: &str) -> Result<(), Fault> {
        self.staging
            .map_or(Ok(()), |staging| staging.remove(&format!("{}{name}", self.folder)))
            .map_err(Fault::Output)
    }

    /// For the web: the gzipped length of the textures.
    pub fn download(&self, finished: &Finished) -> Option<u64> {
        let downloads = self.downloads.as_ref()?.lock().expect("nothing panics under this lock");
        Some(finished.texture_files().map(|file| downloads[file]).sum())
    }

    fn file(&self, texture: &Texture, kind: FileKind) -> Vec<u8> {
        let make = || match kind {
            FileKind::Png => {
                encode_png(&upright(texture, 0).expect("it is not compressed"), PngOptions::default())
            }
            FileKind::Texture(container) => {
                let (mut file, options) =
                    (Vec::new(), WriteOptions { zstd: self.zstd, ..WriteOptions::new(container) });
                container::write(texture, options, &mut file)
                    .expect("the engine's container holds its formats");
                file
            }
        };
        if kind != FileKind::Png && !self.zstd {
            return make();
        }
        let levels: Vec<Digest> = texture.levels.iter().map(|level| Digest::of_bytes(level)).collect();
        let recipe = ("file", kind, self.zstd, Texture { levels: Vec::new(), ..*texture }, levels);
        self.cache.recall(recipe, || ByteBuf::from(make())).into_vec()
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Fault> {
        if let Some(downloads) = &self.downloads {
            let length = self.cache.recall(("gzip", Digest::of_bytes(bytes)), || gzipped_length(bytes));
            downloads.lock().expect("nothing panics under this lock").insert(name.to_owned(), length);
        }
        let write = |staging: &Staging| staging.write(&format!("{}{name}", self.folder), bytes);
        self.staging.map_or(Ok(()), write).map_err(Fault::Output)
    }
}
