//! What a layer's name says that it is for.

/// In the order that a folder's layers are stacked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerRole {
    Texture,
    Base,
    Stripe,
    Badge,
    BlackPanels,
    WhitePanels,
    Label,
    /// Any other name.
    Plain,
    Progression,
    Dirt,
    Outline,
    Luminance,
    Alpha,
}

const PREFIXES: [(&str, LayerRole); 12] = [
    ("TEX", LayerRole::Texture),
    ("COL1", LayerRole::Base),
    ("COL2", LayerRole::Stripe),
    ("BADGE", LayerRole::Badge),
    ("PB", LayerRole::BlackPanels),
    ("PW", LayerRole::WhitePanels),
    ("LAB", LayerRole::Label),
    ("PROG", LayerRole::Progression),
    ("DIRT", LayerRole::Dirt),
    ("OUTLINE", LayerRole::Outline),
    ("LUMINANCE", LayerRole::Luminance),
    ("ALPHA", LayerRole::Alpha),
];

impl LayerRole {
    /// Letter case, spaces, `_` and `-` do not matter.
    pub fn of(name: &str) -> Self {
        let letters = || name.chars().filter(|letter| !letter.is_whitespace() && !"_-".contains(*letter));
        let matches = |prefix: &str| {
            letters().map(|letter| letter.to_ascii_uppercase()).take(prefix.len()).eq(prefix.chars())
        };
        PREFIXES.into_iter().find(|(prefix, _)| matches(prefix)).map_or(Self::Plain, |(_, role)| role)
    }

    /// Whether the layer says something about the texture, and is not blended into it.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Outline | Self::Luminance | Self::Alpha)
    }
}
