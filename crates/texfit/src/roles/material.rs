//! Tells from a file's name which material it is a map of, and which map.

use heck::ToSnakeCase;

use super::{
    Role,
    guess::{DATA_ENDINGS, MASK_ENDINGS, NORMAL_ENDINGS},
};
use crate::{AssetKey, key::fold};

const COLOUR_WORDS: &[&str] = &[
    "albedo",
    "basecolor",
    "basecolour",
    "color",
    "colour",
    "col",
    "diffuse",
    "diff",
    "emission",
    "emissive",
    "bc",
    "d",
];
const OTHER_MASK_WORDS: &[&str] =
    &["specular", "spec", "refl", "opacity", "alpha", "mask", "arm", "r", "h", "m"];
/// These end the names of colour pictures too, so they name a map only if it is grey.
const DOUBTFUL_WORDS: &[&str] = &["metal", "rough", "r", "h", "m"];
/// As in `Base_Color`, and in `nor_gl` or `Normal_DirectX`.
const WORDS_BEFORE: &[&str] = &["base", "ambient", "mixed"];
const WORDS_AFTER: &[&str] =
    &["map", "gl", "dx", "open", "opengl", "direct", "x", "directx", "var1", "var2", "var3"];

/// What a file's name says of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MapName {
    /// `Texture` for a colour map; otherwise `Normal`, `Mask` or `Data`.
    pub role: Role,
    /// The materials that it may be of, the longest first: `stone_rough_normal` is of `stone_rough` or of `stone`.
    pub materials: Vec<String>,
}

impl MapName {
    /// `is_grey` is asked only if the name leaves doubt.
    pub fn of(key: &AssetKey, is_grey: impl FnOnce() -> bool) -> Self {
        let (folder, snake) = (key.folder(), key.stem().to_snake_case());
        let (resolutions, words): (Vec<&str>, Vec<&str>) =
            snake.split('_').partition(|word| is_resolution(word));
        let material =
            |words: &[&str]| fold(&format!("{folder}{}", [words, &resolutions].concat().join("_")));

        let end = words.iter().rposition(|word| !WORDS_AFTER.contains(word)).map_or(0, |last| last + 1);
        let is_doubtful = words[..end].last().is_some_and(|word| DOUBTFUL_WORDS.contains(word));
        let (mut role, mut materials, mut rest) = (Role::Texture, Vec::new(), &words[..end]);
        while let Some((named, before)) = split_map_word(rest) {
            if !materials.is_empty() && rest[rest.len() - 1].len() == 1 {
                // In `rock_d_normal`, the letter tells rocks apart.
                break;
            }
            rest = before;
            if named == Role::Texture {
                // `albedo_height` is a colour map too, with more in its alpha.
                return Self { role: named, materials: vec![material(rest)] };
            }
            role = if materials.is_empty() { named } else { role };
            materials.push(material(rest));
        }
        if materials.is_empty() || (is_doubtful && !is_grey()) {
            return Self { role: Role::Texture, materials: vec![material(&words)] };
        }
        Self { role, materials }
    }
}

/// Such as `2k`. The same material at another one is another material.
fn is_resolution(word: &str) -> bool {
    word.strip_suffix('k').is_some_and(|number| number.parse::<u8>().is_ok())
}

/// The role that the last of `words` names, and those before it.
fn split_map_word<'a>(words: &'a [&'a str]) -> Option<(Role, &'a [&'a str])> {
    // `n.png` and `d.png` are more likely letters.
    let (last, before) = words.split_last().filter(|(last, before)| last.len() > 1 || !before.is_empty())?;
    let lists = [
        (Role::Texture, COLOUR_WORDS),
        (Role::Normal, NORMAL_ENDINGS),
        (Role::Mask, MASK_ENDINGS),
        (Role::Mask, OTHER_MASK_WORDS),
        (Role::Data, DATA_ENDINGS),
    ];
    let (role, _) = lists.into_iter().find(|(_, list)| list.contains(last))?;
    let lead = before.split_last().filter(|(word, _)| WORDS_BEFORE.contains(word));
    Some((role, lead.map_or(before, |(_, rest)| rest)))
}
