//! Rules, and what they add up to for one file.

use serde::Deserialize;
use texfit_runtime::{Rect, Size, manifest::StoredFormat};
use toml::Spanned;

use super::{Sheeting, Target, pattern::Patterns, values};
use crate::{
    raster::Edge,
    recolour::VariantSource,
    roles::{Role, Tiling, Wishes},
    tilemap::{Grid, Key},
};

/// Settings for the files that match. Later rules override earlier ones, key by key.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table headed [[rule]]")]
pub(super) struct Rule {
    pub files: Spanned<Patterns>,
    pub targets: Option<Vec<Spanned<String>>>,
    exclude: Option<bool>,
    #[serde(default, deserialize_with = "values::word")]
    role: Option<Role>,
    #[serde(default, deserialize_with = "values::weight")]
    weight: Option<f64>,
    #[serde(default, deserialize_with = "values::decibels")]
    min_psnr: Option<f64>,
    wrap: Option<bool>,
    alpha_test: Option<values::AlphaTest>,
    #[serde(default, deserialize_with = "values::format")]
    format: Option<StoredFormat>,
    #[serde(default, deserialize_with = "values::scale")]
    scale: Option<f64>,
    #[serde(default, deserialize_with = "values::side")]
    max_size: Option<u32>,
    mips: Option<bool>,
    #[serde(default, deserialize_with = "values::variants")]
    pub variants: Option<Vec<VariantSource>>,
    #[serde(default, alias = "max-colors", deserialize_with = "values::colour_count")]
    max_colours: Option<usize>,
    #[serde(default, deserialize_with = "values::tile")]
    tile: Option<Size>,
    margin: Option<u32>,
    spacing: Option<u32>,
    #[serde(default, deserialize_with = "values::key")]
    key: Option<Key>,
    dedupe: Option<bool>,
    transform: Option<bool>,
    seed: Option<u64>,
    keep_lighting: Option<bool>,
    race: Option<String>,
    #[serde(default, deserialize_with = "values::rect")]
    badge_at: Option<Rect>,
    bake_badges: Option<bool>,
    reuse_outline: Option<bool>,
    sheet: Option<String>,
    trim: Option<bool>,
    rotate: Option<bool>,
    #[serde(default, deserialize_with = "values::tile")]
    grid: Option<Size>,
    #[serde(default, deserialize_with = "values::pivot")]
    pivot: Option<[f64; 2]>,
    #[serde(default, alias = "borders", deserialize_with = "values::borders")]
    nine_slice: Option<[u32; 4]>,
    animation: Option<bool>,
    frame_ms: Option<std::num::NonZeroU32>,
}

impl Rule {
    pub fn applies_to_target(&self, target: &str) -> bool {
        self.targets.as_ref().is_none_or(|targets| targets.iter().any(|listed| listed.as_ref() == target))
    }
}

/// What a target and the rules ask of one file.
#[derive(Debug, Clone, Copy)]
pub struct Settings<'a> {
    /// What any role heeds.
    pub wishes: Wishes,
    /// What the `recolour` role heeds.
    pub recolouring: Recolouring<'a>,
    /// What a file on a sheet heeds.
    pub sheeting: Sheeting<'a>,
    /// What the `team` role heeds.
    pub teaming: Teaming<'a>,
    /// What the `tilemap` role heeds. The `wang` role takes its tile.
    pub tiling: Tiling,
    /// Which set the `wang` role makes.
    pub seed: u64,
    /// Whether that leaves the lighting uneven.
    pub keep_lighting: bool,
}

/// What is asked of a layered file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Teaming<'a> {
    /// Textures of one race share a palette.
    pub race: Option<&'a str>,
    /// Where its badge goes.
    pub badge_at: Option<Rect>,
    /// Whether each team gets an index map with its badge in it.
    pub bake_badges: bool,
    /// Whether it may take guests, or be one.
    pub reuse_outline: bool,
}

impl Teaming<'_> {
    /// Whether a rule sets any of it.
    pub fn is_asked_for(&self) -> bool {
        *self != Self::default()
    }
}

/// How a sprite shares a palette.
#[derive(Debug, Clone, Copy)]
pub struct Recolouring<'a> {
    /// The rules that gave it its role and variants. Sprites that have the same ones share a palette.
    pub group: Option<[Option<usize>; 2]>,
    /// Its repaintings.
    pub variants: &'a [VariantSource],
    /// The most entries that the palette may have.
    pub max_colours: Option<usize>,
}

impl Recolouring<'_> {
    /// Whether a rule sets something that only the `recolour` role heeds.
    pub fn is_asked_for(&self) -> bool {
        !self.variants.is_empty() || self.max_colours.is_some()
    }
}

/// The value of `setting` in the last rule that has one, with that rule's number.
fn last_numbered<'a, T>(
    rules: &[(usize, &'a Rule)],
    setting: impl Fn(&'a Rule) -> Option<T>,
) -> Option<(usize, T)> {
    rules.iter().rev().find_map(|&(number, rule)| Some((number, setting(rule)?)))
}

fn last<'a, T>(rules: &[(usize, &'a Rule)], setting: impl Fn(&'a Rule) -> Option<T>) -> Option<T> {
    last_numbered(rules, setting).map(|(_, value)| value)
}

impl<'a> Settings<'a> {
    /// Adds up the numbered `rules` that apply to a file. It is `None` if they exclude it.
    pub(super) fn new(rules: &[(usize, &'a Rule)], target: &Target) -> Option<Self> {
        if last(rules, |rule| rule.exclude) == Some(true) {
            return None;
        }
        let (role_rule, role) = last_numbered(rules, |rule| rule.role).unzip();
        let (variants_rule, variants) = last_numbered(rules, |rule| rule.variants.as_deref()).unzip();
        let max_colours = last(rules, |rule| rule.max_colours);
        let group = Some([role_rule, variants_rule]).filter(|group| *group != [None; 2]);
        let target_max_size = target.max_size();
        let wishes = Wishes {
            platform: target.platform(),
            engine: target.engine,
            is_web_variant: target.is_web_variant,
            budgeted: target.budget.is_some(),
            role,
            weight: last(rules, |rule| rule.weight).unwrap_or(1.0),
            min_psnr: last(rules, |rule| rule.min_psnr),
            edge: if last(rules, |rule| rule.wrap) == Some(true) { Edge::Wrap } else { Edge::Clamp },
            alpha_test: last(rules, |rule| rule.alpha_test).and_then(|test| test.threshold),
            format: last(rules, |rule| rule.format),
            scale: last(rules, |rule| rule.scale),
            max_size: last(rules, |rule| rule.max_size)
                .map_or(target_max_size, |size| size.min(target_max_size)),
            target_max_size,
            power_of_two: target.power_of_two,
            mips: last(rules, |rule| rule.mips),
        };
        let tiling = Tiling {
            grid: Grid {
                tile: last(rules, |rule| rule.tile),
                margin: last(rules, |rule| rule.margin).unwrap_or(0),
                spacing: last(rules, |rule| rule.spacing).unwrap_or(0),
            },
            key: last(rules, |rule| rule.key),
            dedupe: last(rules, |rule| rule.dedupe),
            transform: last(rules, |rule| rule.transform) == Some(true),
        };
        Some(Self {
            wishes,
            tiling,
            sheeting: Sheeting {
                sheet: last(rules, |rule| rule.sheet.as_deref()),
                is_lone: false,
                rotate: last(rules, |rule| rule.rotate),
                trim: last(rules, |rule| rule.trim),
                grid: last(rules, |rule| rule.grid),
                pivot: last(rules, |rule| rule.pivot),
                borders: last(rules, |rule| rule.nine_slice),
                animation: last(rules, |rule| rule.animation),
                frame_ms: last(rules, |rule| rule.frame_ms).map(Into::into),
            },
            teaming: Teaming {
                race: last(rules, |rule| rule.race.as_deref()),
                badge_at: last(rules, |rule| rule.badge_at),
                bake_badges: last(rules, |rule| rule.bake_badges) == Some(true),
                reuse_outline: last(rules, |rule| rule.reuse_outline) == Some(true),
            },
            seed: last(rules, |rule| rule.seed).unwrap_or(0),
            keep_lighting: last(rules, |rule| rule.keep_lighting).unwrap_or(false),
            recolouring: Recolouring { group, variants: variants.unwrap_or_default(), max_colours },
        })
    }
}
