//! Layers, whichever program saved them.

use std::sync::Arc;

use crate::{
    BlendMode, Error, Feature, Image, Size,
    plane::{Bounds, Plane},
};

/// A canvas and its layers. It borrows from the file, whose pixels are decoded only as they are drawn.
#[derive(Debug, Clone)]
pub struct Stack<'a> {
    /// The canvas.
    pub size: Size,
    /// From the bottom up.
    pub layers: Vec<Layer<'a>>,
}

/// A layer or a group.
#[derive(Debug, Clone)]
pub struct Layer<'a> {
    /// What the artist called it.
    pub name: String,
    /// Its own switch. It is drawn only if its groups are visible too.
    pub visible: bool,
    /// From 0 to 255.
    pub opacity: u8,
    /// Photoshop's second opacity, which weakens the dodges and burns where the first one fades them.
    pub fill: u8,
    /// How it mixes with what lies below.
    pub mode: BlendMode,
    /// Whether it shows only on the nearest layer below that is not clipped.
    pub clipped: bool,
    /// Whether the layers clipped to it are blended with it first, and then take on its mode.
    pub blends_clipped_as_group: bool,
    /// The masks that are switched on.
    pub masks: Vec<Mask<'a>>,
    /// What it holds.
    pub content: Content<'a>,
    /// What stops it from being drawn.
    pub undrawn: Option<Feature>,
    pub(crate) is_aseprite: bool,
}

/// What a layer holds.
#[derive(Debug, Clone)]
pub enum Content<'a> {
    /// Painted pixels, a solid fill, or the stored pixels of a shape or of text.
    Pixels(Pixels<'a>),
    /// Layers, from the bottom up.
    Group(Vec<Layer<'a>>),
}

/// A rectangle of colour and coverage.
#[derive(Debug, Clone)]
pub struct Pixels<'a> {
    /// Where it lies on the canvas, which it may reach outside.
    pub bounds: Bounds,
    /// Red, green, blue and straight alpha.
    pub(crate) planes: Box<[Plane<'a>; 4]>,
}

/// How much of a layer shows.
#[derive(Debug, Clone)]
pub struct Mask<'a> {
    /// Where its values lie on the canvas.
    pub bounds: Bounds,
    /// Its value everywhere else.
    pub outside: u8,
    /// How much its black hides, from 0 to 255.
    pub density: u8,
    pub(crate) plane: Plane<'a>,
}

impl Pixels<'_> {
    /// `image`, with its top left pixel at `left`, `top`.
    pub fn new(image: impl Into<Arc<Image>>, left: i32, top: i32) -> Self {
        let image = image.into();
        let bounds = Bounds { left, top, size: image.size() };
        Self {
            bounds,
            planes: Box::new(std::array::from_fn(|channel| Plane::Channel(image.clone(), channel))),
        }
    }

    /// One colour all over `bounds`.
    pub fn solid(colour: [u8; 4], bounds: Bounds) -> Self {
        Self { bounds, planes: Box::new(colour.map(Plane::Even)) }
    }

    /// No pixels.
    pub fn empty() -> Self {
        Self::solid([0; 4], Bounds::of(Size::new(0, 0)))
    }
}

impl<'a> Layer<'a> {
    /// A visible layer in normal mode.
    pub fn new(name: impl Into<String>, content: Content<'a>) -> Self {
        Self {
            name: name.into(),
            visible: true,
            opacity: 255,
            fill: 255,
            mode: BlendMode::Normal,
            clipped: false,
            blends_clipped_as_group: true,
            masks: Vec::new(),
            content,
            undrawn: None,
            is_aseprite: false,
        }
    }

    /// The layers of a group, and none for any other layer.
    pub fn children(&self) -> &[Layer<'a>] {
        match &self.content {
            Content::Group(layers) => layers,
            Content::Pixels(_) => &[],
        }
    }

    /// As [`Self::children`], to change.
    pub fn children_mut(&mut self) -> &mut [Layer<'a>] {
        match &mut self.content {
            Content::Group(layers) => layers,
            Content::Pixels(_) => &mut [],
        }
    }

    /// Paints the layer, or all of a group, in `colour`. Its coverage is kept.
    pub fn set_colour(&mut self, colour: [u8; 3]) {
        match &mut self.content {
            Content::Pixels(pixels) => pixels.planes[..3].clone_from_slice(&colour.map(Plane::Even)),
            Content::Group(layers) => layers.iter_mut().for_each(|layer| layer.set_colour(colour)),
        }
    }

    /// Replaces what the layer holds. Its place, mode, opacity and masks are kept.
    pub fn set_pixels(&mut self, pixels: Pixels<'a>) {
        self.content = Content::Pixels(pixels);
    }

    fn is_named(&self, folder: &str, name: &str) -> bool {
        name == self.name || name.strip_prefix(folder) == Some(&self.name)
    }
}

impl<'a> Stack<'a> {
    /// Every layer with the number of groups around it, as a layers panel lists them: from the top down.
    pub fn walk(&self) -> impl Iterator<Item = (usize, &Layer<'a>)> {
        let mut waiting: Vec<_> = self.layers.iter().map(|layer| (0, layer)).collect();
        std::iter::from_fn(move || {
            let (depth, layer) = waiting.pop()?;
            waiting.extend(layer.children().iter().map(|child| (depth + 1, child)));
            Some((depth, layer))
        })
    }

    /// The topmost layer with a `name`, or with a path such as `group/name`.
    pub fn layer_mut(&mut self, name: &str) -> Result<&mut Layer<'a>, Error> {
        find(&mut self.layers, "", name).ok_or_else(|| Error::NoSuchLayer(name.to_owned()))
    }

    /// Shows each layer or group with one of `names` or paths, even a hidden one, and hides all others.
    pub fn show_only(&mut self, names: &[String]) -> Result<(), Error> {
        names.iter().try_for_each(|name| self.layer_mut(name).map(|_| ()))?;
        show_only(&mut self.layers, "", names);
        Ok(())
    }
}

fn find<'s, 'a>(layers: &'s mut [Layer<'a>], folder: &str, name: &str) -> Option<&'s mut Layer<'a>> {
    layers.iter_mut().rev().find_map(|layer| {
        if layer.is_named(folder, name) {
            return Some(layer);
        }
        let folder = format!("{folder}{}/", layer.name);
        find(layer.children_mut(), &folder, name)
    })
}

/// Whether any of `layers` is left visible.
fn show_only(layers: &mut [Layer], folder: &str, names: &[String]) -> bool {
    let mut base_shows = false;
    for layer in layers.iter_mut() {
        let inner_folder = format!("{folder}{}/", layer.name);
        layer.visible = names.iter().any(|name| layer.is_named(folder, name))
            || show_only(layer.children_mut(), &inner_folder, names);
        if layer.clipped {
            // It would vanish with the layer that it is clipped to.
            layer.clipped = base_shows;
        } else {
            base_shows = layer.visible;
        }
    }
    layers.iter().any(|layer| layer.visible)
}
