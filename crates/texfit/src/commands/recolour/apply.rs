//! Draws reference images through a palette.

use std::path::{Path, PathBuf};

use texfit_runtime::Size;

use super::{
    Cause, FileError, PlanError, at,
    mark::{Mark, looks_like_reference},
    plan::{Names, REFERENCE_SUFFIX, with_end},
    sprite::{container_named_by, read_reference},
    stored::{Expected, Origin, Stored},
};
use crate::{
    UnknownWord,
    key::fold,
    output::{Evidence, OutputPolicy, OutputSet, PngChannels, PngOptions, encode_png, resolve_path},
    palette::{Addressing, Palette},
    parallel,
    recolour::premultiply,
    source::{ArtFile, Builds, Inputs},
};

/// Turns reference images back into plain PNGs.
#[derive(Debug, Clone, Default)]
pub struct Apply {
    /// Reference images, and folders that hold some.
    pub inputs: Vec<PathBuf>,
    /// The picture of one reference, or a folder. By default each goes beside its reference.
    pub output: Option<PathBuf>,
    /// The palette.
    pub palette: PathBuf,
    /// Which scheme of a stack: a variant's name, or its number, where 0 is the first.
    pub scheme: Option<String>,
    /// Multiplies the colours by alpha.
    pub premultiplied: bool,
    /// Replaces files that texfit did not write, except inputs.
    pub force: bool,
}

/// A reference image, and the picture that was made from it.
pub type Applied = (PathBuf, Result<PathBuf, FileError>);

impl Apply {
    /// Applies the palette to each reference, on all cores.
    pub fn run(&self) -> Result<Vec<Applied>, PlanError> {
        let files = Inputs::list(&self.inputs, Builds::Skip)?.files;
        let is_reference = |file: &&ArtFile| {
            self.inputs.contains(&file.path)
                || file.key.stem().ends_with(REFERENCE_SUFFIX)
                || Mark::addressing(&file.path).is_some()
        };
        let references: Vec<&ArtFile> = files.iter().filter(is_reference).collect();
        if references.is_empty() {
            return Err(PlanError::NoReferences);
        }
        let names = Names::new(&self.inputs, self.output.as_deref(), &references)?;
        if names.file.and_then(container_named_by).is_some() {
            return Err(PlanError::Usage("--apply writes a PNG; `texfit convert` makes a texture of it"));
        }
        let default_output = |stem: &PathBuf| {
            let name = stem.file_name().unwrap_or_default().to_string_lossy();
            let sprite = stem.with_file_name(name.strip_suffix(REFERENCE_SUFFIX).unwrap_or(&name));
            with_end(&sprite, "_recoloured.png")
        };
        let outputs = names
            .file
            .map_or_else(|| names.stems.iter().map(default_output).collect(), |file| vec![file.to_owned()]);
        let inputs = references.iter().map(|file| &file.path).chain([&self.palette]);
        let policy = OutputPolicy::new("recolour", inputs, self.force);
        let mut taken = foldhash::HashSet::default();
        for output in &outputs {
            policy.check_not_input(output)?;
            if !taken.insert(fold(&resolve_path(output).to_string_lossy())) {
                return Err(PlanError::SameOutput(output.clone()));
            }
        }
        Ok(parallel::map(references.into_iter().zip(outputs), |(reference, output)| {
            (
                reference.path.clone(),
                self.draw(&reference.path, &output, names.file.is_some(), &policy).map(|()| output),
            )
        }))
    }

    fn draw(
        &self,
        reference: &Path,
        output: &Path,
        is_named: bool,
        policy: &OutputPolicy,
    ) -> Result<(), FileError> {
        let mut image = read_reference(reference).map_err(at(reference))?;
        let marked = Mark::addressing(reference);
        let is_named_so =
            reference.file_stem().is_some_and(|stem| stem.to_string_lossy().contains(REFERENCE_SUFFIX));
        if marked.is_none()
            && !looks_like_reference(&image, is_named_so || container_named_by(reference).is_some())
        {
            return Err(at(reference)(Cause::NotAReference));
        }
        let (palette, origin) = self.scheme(marked.and_then(Addressing::palette_size))?;
        let addressing = marked.unwrap_or(match origin {
            Origin::Text(format) if format.is_parameters() => Addressing::Parameters,
            _ => Addressing::Texture(palette.size()),
        });
        palette.recolour(image.pixels_mut(), addressing).map_err(at(reference))?;
        if self.premultiplied {
            image.pixels_mut().iter_mut().for_each(premultiply);
        }
        let note = (!is_named).then(|| Mark::Applied.to_string());
        let file = encode_png(&image, PngOptions { channels: PngChannels::Rgba, indexed: true, note });
        let is_applied = |path: &Path| Mark::of_file(path) == Some(Mark::Applied);
        let evidence = if is_named { Evidence::Named } else { Evidence::Mark(&is_applied) };
        OutputSet::new(policy).with_file(output, file, evidence).commit().map_err(at(reference))
    }

    /// The scheme to use, for a reference that was made for a palette of `size`.
    fn scheme(&self, size: Option<Size>) -> Result<(Palette, Origin), FileError> {
        let Stored { first, below, origin, .. } =
            Stored::read(&self.palette, Expected { size, schemes: self.scheme.as_ref().map(|_| 1) })?;
        let (found, failed) = (first.size(), |cause| at::<Cause>(&self.palette)(cause));
        // Entries keep their numbers in a list of any length, and in a palette that has grown.
        let is_list = found.height == 1 || found == Palette::size_for(found.area());
        if let Some(wanted) = size.filter(|&wanted| wanted != found && !is_list) {
            return Err(failed(Cause::PaletteSize { found, wanted }));
        }
        let Some(wanted) = self.scheme.as_deref().filter(|&wanted| wanted != "0") else {
            return if first.used().is_empty() && matches!(origin, Origin::Text(_)) {
                Err(failed(Cause::NoColours))
            } else {
                Ok((first, origin))
            };
        };
        let names = below.iter().filter_map(|scheme| scheme.name.clone());
        let unknown =
            UnknownWord::new("scheme", wanted, names.chain((0..=below.len()).map(|row| row.to_string())));
        let row = below
            .iter()
            .position(|scheme| scheme.is_called(wanted))
            .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1));
        let scheme = row.and_then(|row| below.get(row)).ok_or_else(|| failed(unknown.into()))?;
        Ok((scheme.palette.clone(), origin))
    }
}
