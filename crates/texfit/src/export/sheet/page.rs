//! What is said of a page. Templates see these fields.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;
use texfit_runtime::{
    Rect, Size,
    manifest::{AnimationEntry, Manifest},
};

use super::AnimationIndex;
use crate::{
    AssetKey,
    sheet::{Frame, Sprite},
};

/// One page.
#[derive(Debug, Clone, Serialize)]
pub struct PageData {
    /// The name of its picture.
    pub image: String,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) premultiplied: bool,
    /// Its texels for each pixel of the art. Frames are in texels.
    pub(super) scale: f64,
    pub(super) frames: Vec<FrameData>,
    /// Those whose first frame is here.
    pub(super) animations: BTreeMap<String, AnimationEntry>,
}

#[derive(Debug, Clone, Serialize)]
pub struct FrameData {
    pub name: String,
    /// Its place in its animation, for libGDX.
    pub index: Option<usize>,
    pub x: u32,
    pub y: u32,
    /// Before any turn.
    pub width: u32,
    pub height: u32,
    pub rotated: bool,
    pub trimmed: bool,
    pub trim_x: u32,
    pub trim_y: u32,
    pub source_width: u32,
    pub source_height: u32,
    pub pivot: Option<[f64; 2]>,
    pub borders: Option<[u32; 4]>,
    pub duration: Option<u32>,
}

impl PageData {
    /// Describes `frames` on the page `image`.
    pub fn new(
        image: String,
        size: Size,
        frames: &[Frame],
        animations: &AnimationIndex,
        premultiplied: bool,
    ) -> Self {
        let frames = frames.iter().map(|&Frame { sprite, rect: Rect { x, y, .. }, rotated }| FrameData {
            name: sprite.key.as_str().to_owned(),
            index: None,
            x,
            y,
            width: sprite.trim.width,
            height: sprite.trim.height,
            rotated,
            trimmed: sprite.trim.size() != sprite.size,
            trim_x: sprite.trim.x,
            trim_y: sprite.trim.y,
            source_width: sprite.size.width,
            source_height: sprite.size.height,
            pivot: sprite.pivot,
            borders: sprite.borders,
            duration: animations.get_duration(sprite.key.as_str()),
        });
        let frames: Vec<FrameData> = frames.collect();
        let animations = frames.iter().flat_map(|frame| animations.find_starting_with(&frame.name));
        let animations = animations.map(|(name, animation)| (name.to_owned(), animation.clone())).collect();
        Self { image, width: size.width, height: size.height, premultiplied, scale: 1.0, frames, animations }
    }

    /// Each texture of a build as a page, whether or not it is one.
    pub fn of_manifest(manifest: &Manifest) -> Vec<Self> {
        let mut sprites = vec![Vec::new(); manifest.textures.len()];
        for (key, asset) in &manifest.assets {
            let scale = manifest.textures[asset.texture].scale.unwrap_or(1.0);
            let texels = |pixels: u32| ((f64::from(pixels) * scale).round() as u32).max(pixels.min(1));
            let [x, y, across, down] = asset.rect;
            let trim = Rect::at(
                texels(asset.trim[0]),
                texels(asset.trim[1]),
                if asset.rotated { Size::new(down, across) } else { Size::new(across, down) },
            );
            let size =
                Size::new(texels(asset.size[0]).max(trim.right()), texels(asset.size[1]).max(trim.bottom()));
            let sprite =
                Sprite { key: key[..].into(), size, trim, pivot: asset.pivot, borders: asset.borders };
            sprites[asset.texture].push((sprite, Rect::at(x, y, Size::new(across, down)), asset.rotated));
        }
        let animations = AnimationIndex::new(&manifest.animations);
        let pages = manifest.textures.iter().zip(&sprites).map(|(texture, sprites)| {
            let frames: Vec<Frame> =
                sprites.iter().map(|&(ref sprite, rect, rotated)| Frame { sprite, rect, rotated }).collect();
            let page =
                Self::new(texture.file.clone(), texture.size(), &frames, &animations, texture.premultiplied);
            Self { scale: texture.scale.unwrap_or(1.0), ..page }
        });
        pages.collect()
    }

    /// This page, with another path to its picture.
    pub fn with_image(&self, image: &str) -> Self {
        Self { image: image.to_owned(), ..self.clone() }
    }

    pub(super) fn data_name(&self, extension: &str) -> String {
        format!("{}.{extension}", AssetKey::from(&self.image[..]).without_extension())
    }
}

/// libGDX and Spine name a region without its extension, which is kept here only if two would then be alike.
/// With `indexed`, each frame of an animation is a region of the animation's name.
pub fn with_short_names(pages: &[PageData], indexed: bool) -> Vec<PageData> {
    let short = |name: &str| {
        let (file, part) = name
            .rsplit_once('#')
            .filter(|(file, part)| file.contains('.') && !part.contains('.'))
            .unwrap_or((name, ""));
        format!(
            "{}{}{part}",
            AssetKey::from(file).without_extension(),
            if part.is_empty() { "" } else { "#" }
        )
    };
    let animations = || pages.iter().flat_map(|page| &page.animations).filter(|_| indexed);
    let mut uses: HashMap<String, usize> = HashMap::default();
    let names = pages
        .iter()
        .flat_map(|page| &page.frames)
        .map(|frame| &frame.name)
        .chain(animations().map(|(name, _)| name));
    names.for_each(|name| *uses.entry(short(name)).or_default() += 1);
    let shown = |name: &str| Some(short(name)).filter(|short| uses[short] == 1).unwrap_or(name.to_owned());

    let mut indices: HashMap<&str, Vec<(String, Option<usize>)>> = HashMap::default();
    for (name, animation) in animations() {
        for (index, frame) in animation.frames.iter().enumerate() {
            indices.entry(frame).or_default().push((shown(name), Some(index)));
        }
    }
    let regions = |frame: &FrameData| {
        let names = indices.get(&frame.name[..]).cloned().unwrap_or_else(|| vec![(shown(&frame.name), None)]);
        names.into_iter().map(|(name, index)| FrameData { name, index, ..frame.clone() }).collect::<Vec<_>>()
    };
    pages
        .iter()
        .map(|page| PageData { frames: page.frames.iter().flat_map(regions).collect(), ..page.clone() })
        .collect()
}
