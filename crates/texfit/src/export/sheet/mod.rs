//! The files that tell an engine where each sprite is on its page.

mod animation_index;
pub(super) mod json;
mod page;

pub use animation_index::AnimationIndex;
use minijinja::{Environment, UndefinedBehavior, context};
pub use page::PageData;

use crate::{AssetKey, sheet::Turn};

/// A kind of sheet data.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Data {
    /// TexturePacker's JSON, with frames by name.
    Hash,
    /// TexturePacker's JSON, with frames in a list.
    Array,
    /// libGDX's `.atlas`, for all pages.
    Libgdx,
    /// Spine's `.atlas`, for all pages.
    Spine,
    /// Sparrow's and Starling's XML.
    Sparrow,
    /// A Jinja template, which is filled in for each page.
    Template {
        /// The extension of what it writes, which also decides how names are escaped.
        extension: String,
        /// Its text.
        source: String,
    },
}

/// Why sheet data cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    /// A name would be misread.
    #[error("{0}: this kind of sheet data cannot hold that name; rename the file")]
    Name(AssetKey),
    /// The template is wrong.
    #[error("the template: {0:#}")]
    Template(#[from] minijinja::Error),
}

impl Data {
    /// The way that all of `kinds` expect a rotated sprite to be stored, if they agree.
    pub fn common_turn(kinds: &[Self]) -> Option<Turn> {
        let turn = |kind: &Self| {
            if matches!(kind, Self::Libgdx | Self::Spine) { Turn::Anticlockwise } else { Turn::Clockwise }
        };
        kinds.first().map(turn).filter(|first| kinds.iter().all(|kind| turn(kind) == *first))
    }

    /// The name and the bytes of each file for `pages`, which are named for `stem`.
    pub fn files(&self, stem: &str, pages: &[PageData]) -> Result<Vec<(String, Vec<u8>)>, DataError> {
        let (extension, source) = match self {
            Self::Hash | Self::Array => {
                return Ok(pages
                    .iter()
                    .map(|page| {
                        (page.data_name("json"), json::write(page, pages, *self == Self::Array).into_bytes())
                    })
                    .collect());
            }
            Self::Libgdx | Self::Spine => ("atlas", include_str!("sheet.atlas")),
            Self::Sparrow => ("xml", include_str!("sparrow.xml")),
            Self::Template { extension, source } => (&extension[..], &source[..]),
        };
        let is_one_file = matches!(self, Self::Libgdx | Self::Spine);
        // In an atlas a line with a colon is a field, and XML has no way to write most control characters.
        let is_misread = |name: &str| {
            name.contains(char::is_control) || is_one_file && (name.contains(':') || name.trim() != name)
        };
        if let Some(frame) = pages.iter().flat_map(|page| &page.frames).find(|frame| is_misread(&frame.name))
        {
            return Err(DataError::Name(frame.name[..].into()));
        }

        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_syntax(
            minijinja::syntax::SyntaxConfig::builder()
                .trim_blocks(true)
                .lstrip_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        let name = format!("template.{extension}");
        let template = environment.template_from_named_str(&name, source)?;
        let value = |pages| minijinja::Value::from(minijinja::value::Serde(pages));
        if is_one_file {
            let text = template
                .render(context! { pages => value(page::with_short_names(pages, *self == Self::Libgdx)) })?;
            return Ok(vec![(format!("{stem}.{extension}"), text.into_bytes())]);
        }
        let file = |page: &PageData| {
            Ok((page.data_name(extension), template.render(minijinja::value::Serde(page))?.into_bytes()))
        };
        pages.iter().map(file).collect()
    }
}
