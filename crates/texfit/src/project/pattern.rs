//! The `files` of a rule.

use globset::{GlobBuilder, GlobSet};
use serde::{Deserialize, Deserializer, de::Error};

use crate::{AssetKey, key::fold};

/// Globs over asset keys. They ignore what differs between systems: letter case, the slash, and whether
/// accents are composed.
#[derive(Debug)]
pub struct Patterns(pub Vec<Pattern>);

/// One glob. It also matches its own text as the path of a file or a directory, since `icon[1].png` may be a name.
#[derive(Debug, Clone)]
pub struct Pattern {
    /// As texfit.toml has it.
    pub text: String,
    /// In the form of a folded key.
    pub normalised: String,
    /// `None` if it has no wildcard.
    pub glob: Option<GlobSet>,
}

impl Pattern {
    pub fn new(text: String) -> Result<Self, globset::Error> {
        let folded = fold(&text).replace('\\', "/");
        let normalised = folded.trim_start_matches("./").trim_matches('/').to_owned();
        let mut glob = None;
        if globset::escape(&normalised) != normalised {
            glob = Some(GlobSet::new([GlobBuilder::new(&normalised).literal_separator(true).build()?])?);
        }
        Ok(Self { text, normalised, glob })
    }
}

/// A pattern that matches `key`. A backslash would be read as a slash, so any letter stands for it.
pub fn pattern_for(key: &AssetKey) -> String {
    globset::escape(key.as_str()).replace('\\', "?")
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a pattern such as \"ui/**\", or a list of them")]
        enum OneOrMany {
            One(String),
            Many(Vec<String>),
        }
        let texts = match OneOrMany::deserialize(deserializer)? {
            OneOrMany::One(text) => vec![text],
            OneOrMany::Many(texts) => texts,
        };
        texts.into_iter().map(Pattern::new).collect::<Result<_, _>>().map(Self).map_err(D::Error::custom)
    }
}
