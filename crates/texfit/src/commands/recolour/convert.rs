//! Writes a palette as another kind of file.

use std::path::Path;

use super::{
    PlanError,
    mark::Mark,
    stored::{self, Expected, Stored},
};
use crate::{
    output::{Evidence, OutputPolicy, OutputSet},
    palette::TextFormat,
};

/// Whether the file at `path` is surely a palette. A picture from elsewhere could as well be a sprite.
pub fn is_palette(path: &Path) -> bool {
    TextFormat::named_by(path).is_some() || matches!(Mark::of_file(path), Some(Mark::Palettes { .. }))
}

/// Writes the palette at `input` to `output`, as a PNG if there is no `format`. Returns how many colours it has.
/// Without `force`, it replaces only a single palette that texfit wrote.
pub fn convert_palette(
    input: &Path,
    output: &Path,
    format: Option<TextFormat>,
    force: bool,
) -> Result<usize, PlanError> {
    let Stored { first, below, .. } = Stored::read(input, Expected::default())?;
    if !below.is_empty() {
        return Err(PlanError::Usage("a stack cannot be converted; write its schemes without --stack"));
    }
    let is_single_palette =
        |path: &Path| matches!(Mark::of_file(path), Some(Mark::Palettes { below, .. }) if below.is_empty());
    let evidence = if format.is_some() { Evidence::RECORD } else { Evidence::Mark(&is_single_palette) };
    let policy = OutputPolicy::new("recolour", [input], force);
    OutputSet::new(&policy)
        .with_file(output, stored::palette_file(output, &first, format)?, evidence)
        .commit()?;
    Ok(first.used().len())
}
