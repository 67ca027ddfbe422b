//! Options in a file's name: `NAME.t-16x16.p-565.a-f81f.png`.

use std::str::FromStr;

use texfit_runtime::Size;

use super::{Key, PixelFormat};
use crate::AssetKey;

/// What a file's name says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NameOptions {
    /// The name up to its first dot.
    pub name: String,
    /// From `t-WxH`.
    pub tile: Option<Size>,
    /// From `p-FORMAT`.
    pub format: Option<PixelFormat>,
    /// From `a-HEX`.
    pub key: Option<Key>,
}

/// An option in a file's name whose value cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{}` in its name: {cause}", option.escape_debug())]
pub struct NameError {
    option: String,
    cause: String,
}

impl NameOptions {
    /// Reads the name of `key`. Parts that are not options, such as `v2`, are ignored.
    pub fn of(key: &AssetKey) -> Result<Self, NameError> {
        fn parsed<T: FromStr<Err: ToString>>(option: &str) -> Result<Option<T>, NameError> {
            // A copy's name ends in " copy" or " (2)".
            let value = option[2..].split(' ').next().unwrap_or_default();
            value
                .parse()
                .map(Some)
                .map_err(|cause: T::Err| NameError { option: option.to_owned(), cause: cause.to_string() })
        }
        let mut parts = key.stem().split('.');
        let mut options = Self { name: parts.next().unwrap_or_default().to_owned(), ..Self::default() };
        for part in parts {
            match part.get(..2) {
                Some("t-" | "T-") => options.tile = parsed(part)?,
                Some("p-" | "P-") => options.format = parsed(part)?,
                Some("a-" | "A-") => options.key = parsed(part)?,
                _ => {}
            }
        }
        Ok(options)
    }

    /// Whether `key` has the name of a preview, and so is not art.
    pub fn is_preview(key: &AssetKey) -> bool {
        key.stem().split('.').next().is_some_and(|name| name.eq_ignore_ascii_case("preview"))
    }
}
