//! The palettes that a job finds, and the files that replace them.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use texfit_codec::Pixel;
use texfit_runtime::Size;

use super::{
    Cause, FileError, Job, Request, at,
    job::ONE_ROW,
    mark::Mark,
    stored::{self, Expected, Origin, Scheme, Stored},
};
use crate::{
    output::{InputSet, resolve_path},
    palette::{Addressing, Palette},
    recolour::{IndexError, Kept, Sprite},
};

/// What is there before a job runs.
pub struct Found {
    /// The palette whose entries must stay where they are.
    kept: Option<Palette>,
    /// The palette that the other schemes were made for, unless it is the kept one.
    replaced: Option<Palette>,
    stack: Vec<Scheme>,
    /// The variants' own files.
    beside: Vec<Scheme>,
    /// The first scheme of the palette output that is already there.
    pub existing: Option<Palette>,
}

impl Found {
    /// Keeps the palette that was asked for, the output that is already there, or both where they agree.
    pub fn read(job: &Job, request: &Request, warnings: &mut Vec<String>) -> Result<Self, FileError> {
        let made_for = job.sprites.iter().find_map(|sprite| Mark::addressing(&sprite.reference));
        let expected = Expected {
            size: made_for.and_then(Addressing::palette_size),
            schemes: request.stack.then_some(1 + request.variants.len()),
        };
        let asked = request
            .keep
            .as_deref()
            .map(|path| Stored::read(path, Expected { size: None, ..expected }))
            .transpose()?;
        let output = match InputSet::new(&request.keep).contains(&job.palette) {
            true => asked.clone(),
            false => Stored::read_output(&job.palette, expected, request.force)?,
        };
        let existing = output.as_ref().map(|output| output.first.clone());
        let Some(Stored { first, below: stack, beside, .. }) = output else {
            let (kept, stack) = asked.map(|asked| (asked.first, asked.below)).unzip();
            return Ok(Self {
                kept,
                replaced: None,
                stack: stack.unwrap_or_default(),
                beside: job.read_beside(&[], request)?,
                existing,
            });
        };
        let (kept, replaced) = match asked.map(|asked| asked.first) {
            asked if request.reorder => (asked, Some(first)),
            None => (Some(first), None),
            Some(asked) => match merged(&asked, &first, request) {
                Some(both) => (Some(both), None),
                None => {
                    warnings.push("it had other entries than --palette, and has been replaced".to_owned());
                    (Some(asked), Some(first))
                }
            },
        };
        Ok(Self { kept, replaced, stack, beside: job.read_beside(&beside, request)?, existing })
    }

    /// A paint program drops the names of a stack's schemes. One that repaints the sprites as a variant does is that
    /// variant's; any other may have been made by hand, and is left alone.
    pub fn name_stacked_schemes(&mut self, sprites: &[Sprite], request: &Request) {
        let Some(drawn) = self.replaced.as_ref().or(self.kept.as_ref()) else { return };
        let rgb = |&[red, green, blue, _]: &Pixel| [red, green, blue];
        let known: HashSet<[u8; 3]> = drawn.used().iter().map(rgb).collect();
        for (number, variant) in (1..).zip(&request.variants) {
            let repaints_alike = |scheme: &&mut Scheme| {
                let swaps: HashSet<_> =
                    drawn.used().iter().map(rgb).zip(scheme.palette.entries().iter().map(rgb)).collect();
                let schemes = sprites.iter().map(Sprite::schemes);
                schemes
                    .flat_map(|schemes| schemes[0].pixels().iter().zip(schemes[number].pixels()))
                    .filter(|(drawn, _)| drawn[3] > 0 && known.contains(&rgb(drawn)))
                    .all(|(drawn, repainted)| swaps.contains(&(rgb(drawn), rgb(repainted))))
            };
            if !self.stack.iter().any(|scheme| scheme.is_called(&variant.name))
                && let Some(scheme) =
                    self.stack.iter_mut().filter(|scheme| scheme.name.is_none()).find(repaints_alike)
            {
                scheme.name = Some(variant.name.clone());
            }
        }
    }

    /// The schemes whose entries line up with the kept palette's.
    fn aligned(&self) -> impl Iterator<Item = &Scheme> {
        self.stack.iter().chain(&self.beside).filter(|_| self.replaced.is_none())
    }

    pub fn kept(&self, request: &Request) -> Result<Option<Kept>, IndexError> {
        let Some(mut drawn) = self.kept.clone() else { return Ok(None) };
        if request.writes_parameters() {
            if drawn.used().len() > ONE_ROW {
                return Err(IndexError::TooManyColours { count: drawn.used().len(), limit: ONE_ROW });
            }
            drawn = resized(&drawn, Palette::size_for(ONE_ROW));
        }
        let palette = |name: &str| {
            self.aligned().find(|scheme| scheme.is_called(name)).map(|scheme| scheme.palette.clone())
        };
        Ok(Some(Kept {
            drawn,
            variants: request.variants.iter().map(|variant| palette(&variant.name)).collect(),
        }))
    }

    /// Whether the kept palette has a colour more than once.
    pub fn has_split_colours(&self) -> bool {
        let mut seen = HashSet::default();
        self.kept.iter().flat_map(Palette::used).any(|colour| colour[3] > 0 && !seen.insert(colour))
    }

    /// A variant that is not part of this run, and that repaints one colour as two.
    pub fn absent_splitter(&self, request: &Request) -> Option<&str> {
        let splits = |scheme: &&Scheme| {
            let mut repainted = HashMap::default();
            let mut pairs = self.kept.iter().flat_map(Palette::used).zip(scheme.palette.entries());
            pairs.any(|(drawn, colour)| drawn[3] > 0 && *repainted.entry(drawn).or_insert(colour) != colour)
        };
        let mut splitters = self.aligned().filter(splits).filter_map(|scheme| scheme.name.as_deref());
        splitters.find(|&name| request.variants.iter().all(|variant| variant.name != name))
    }

    /// The files for `palettes`, that of the sprites as drawn first. Schemes that were found are carried over.
    pub fn into_files(
        mut self,
        job: &Job,
        palettes: &[Palette],
        request: &Request,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, FileError> {
        let drawn = &palettes[0];
        for scheme in self.stack.iter_mut().chain(&mut self.beside) {
            scheme.palette = carried(&scheme.palette, self.replaced.as_ref(), drawn);
        }
        for (variant, palette) in request.variants.iter().zip(&palettes[1..]) {
            let asked_for = if request.stack { &mut self.stack } else { &mut self.beside };
            if !asked_for.iter().any(|scheme| scheme.is_called(&variant.name)) {
                asked_for.push(Scheme { name: Some(variant.name.clone()), palette: palette.clone() });
            }
            let same = self
                .stack
                .iter_mut()
                .chain(&mut self.beside)
                .filter(|scheme| scheme.is_called(&variant.name));
            same.for_each(|scheme| scheme.palette = palette.clone());
        }

        let beside: Vec<String> = self.beside.iter().filter_map(|scheme| scheme.name.clone()).collect();
        let first = match request.text_format {
            None => stored::picture_file(drawn, &self.stack, beside.clone()),
            format => stored::palette_file(&job.palette, drawn, format)?,
        };
        let mut files = vec![(job.palette.clone(), first)];
        for (name, scheme) in beside.iter().zip(&self.beside) {
            let path = job.variant_palette(name);
            files.push((path.clone(), stored::palette_file(&path, &scheme.palette, request.text_format)?));
        }
        Ok(files)
    }
}

impl Job {
    /// The palette files of the variants `listed` by an earlier run, and of this run's.
    fn read_beside(&self, listed: &[String], request: &Request) -> Result<Vec<Scheme>, FileError> {
        let asked = request
            .variants
            .iter()
            .map(|variant| &variant.name)
            .filter(|name| !request.stack && !listed.contains(name));
        let mut schemes = Vec::new();
        for name in listed.iter().chain(asked) {
            let stored =
                Stored::read_output(&self.variant_palette(name), Expected::default(), request.force)?;
            schemes.extend(stored.map(|stored| Scheme { name: Some(name.clone()), palette: stored.first }));
        }
        Ok(schemes)
    }
}

impl Stored {
    /// Reads the palette at an output's path, to merge with it. A file that is not a palette may be the user's art, and
    /// is an error. With `force` it counts as absent.
    fn read_output(path: &Path, expected: Expected, force: bool) -> Result<Option<Self>, FileError> {
        let resolved = resolve_path(path);
        if !resolved.exists() {
            return Ok(None);
        }
        let is_usual = |palette: &Palette| {
            palette.size() == Palette::size_for(palette.size().area())
                && palette.used().iter().all(|colour| colour[3] == 255)
        };
        match Self::read(&resolved, expected) {
            Ok(stored @ Self { origin: Origin::Text(_) | Origin::MarkedPicture, .. }) => Ok(Some(stored)),
            Ok(stored @ Self { origin: Origin::OtherPicture, .. }) if is_usual(&stored.first) => {
                Ok(Some(stored))
            }
            _ if force => Ok(None),
            Ok(_) | Err(FileError { cause: Cause::Palette(_), .. }) => Err(at(path)(Cause::PaletteInTheWay)),
            Err(FileError { cause: Cause::PaletteText(error), .. }) => {
                Err(at(path)(Cause::TextInTheWay(error)))
            }
            Err(error) => Err(at(path)(error.cause)),
        }
    }
}

/// Both palettes in one, unless they differ in size or in an entry that both use.
fn merged(one: &Palette, other: &Palette, request: &Request) -> Option<Palette> {
    let (larger, smaller) =
        if one.size().area() >= other.size().area() { (one, other) } else { (other, one) };
    let mut both =
        Some(larger.clone()).filter(|_| request.writes_parameters() || one.size() == other.size())?;
    for (entry, colour) in
        both.entries_mut().iter_mut().zip(smaller.entries()).filter(|(_, colour)| colour[3] > 0)
    {
        if entry[3] > 0 && entry[..3] != colour[..3] {
            return None;
        }
        *entry = *colour;
    }
    Some(both)
}

fn resized(palette: &Palette, size: Size) -> Palette {
    let entries = palette.entries().iter().copied().chain(std::iter::repeat([0; 4]));
    Palette::new(size, entries.take(size.area()).collect()).expect("the size is a palette's")
}

/// `scheme` for every entry of `drawn`. An entry that is new, or has moved from its place in `replaced`, is
/// repainted as its colour was before, or else left as it is drawn.
fn carried(scheme: &Palette, replaced: Option<&Palette>, drawn: &Palette) -> Palette {
    let before = replaced.unwrap_or(drawn).entries().iter().zip(scheme.entries());
    let repainted: HashMap<&Pixel, &Pixel> = before.rev().filter(|(_, colour)| colour[3] > 0).collect();
    let mut scheme = resized(scheme, drawn.size());
    for (entry, colour) in scheme.entries_mut().iter_mut().zip(drawn.entries()) {
        if replaced.is_some() || entry[3] == 0 {
            *entry = if colour[3] > 0 { **repainted.get(colour).unwrap_or(&colour) } else { [0; 4] };
        }
    }
    scheme
}
