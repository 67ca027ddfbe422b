//! The note in a PNG that says it is an output, and how to read it.

use std::{fmt, fs::File, io::BufReader, path::Path};

use texfit_codec::{Image, Pixel};
use texfit_runtime::Size;

use crate::{
    output::png_note,
    palette::{Addressing, Palette},
    recolour::is_variant_name,
};

/// What stands for a scheme that someone added to a stack in a paint program.
const UNNAMED: &str = "?";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mark {
    /// A reference, with the file name of the palette that it was made for.
    Reference { addressing: Addressing, palette: String },
    /// A picture from `--apply` that has its default name.
    Applied,
    /// A palette of `rows` rows, with a scheme for each name `below` it, and a file for each name `beside` it.
    Palettes { rows: u32, below: Vec<Option<String>>, beside: Vec<String> },
}

impl Mark {
    pub fn of_file(path: &Path) -> Option<Self> {
        let note = png_note(BufReader::new(File::open(path).ok()?))?;
        match note.splitn(3, '\n').collect::<Vec<_>>()[..] {
            ["applied"] => Some(Self::Applied),
            ["reference", "parameters", palette] => {
                Some(Self::Reference { addressing: Addressing::Parameters, palette: palette.to_owned() })
            }
            ["reference", size, palette] => {
                let size =
                    size.parse().ok().filter(|size: &Size| size.longest_side() <= Palette::MAX_SIDE)?;
                Some(Self::Reference { addressing: Addressing::Texture(size), palette: palette.to_owned() })
            }
            ["palettes", rows, names] => {
                let (below, beside) = names.split_once('\n')?;
                let name = |name: &str| is_variant_name(name).then(|| name.to_owned());
                Some(Self::Palettes {
                    rows: rows.parse().ok().filter(|&rows| rows > 0)?,
                    below: below.split_whitespace().map(name).collect(),
                    beside: beside.split_whitespace().filter_map(name).collect(),
                })
            }
            _ => None,
        }
    }

    /// How the reference image at `path` names its entries, if it says.
    pub fn addressing(path: &Path) -> Option<Addressing> {
        if let Self::Reference { addressing, .. } = Self::of_file(path)? { Some(addressing) } else { None }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Applied => write!(formatter, "applied"),
            Self::Reference { addressing: Addressing::Parameters, palette } => {
                write!(formatter, "reference\nparameters\n{palette}")
            }
            Self::Reference { addressing: Addressing::Texture(size), palette } => {
                write!(formatter, "reference\n{size}\n{palette}")
            }
            Self::Palettes { rows, below, beside } => {
                let below: Vec<&str> = below.iter().map(|name| name.as_deref().unwrap_or(UNNAMED)).collect();
                write!(formatter, "palettes\n{rows}\n{}\n{}", below.join(" "), beside.join(" "))
            }
        }
    }
}

/// Whether `texfit recolour` wrote the file at `path`, and nothing has changed it since.
pub fn is_output(path: &Path) -> bool {
    Mark::of_file(path).is_some_and(|mark| mark != Mark::Applied)
}

/// Whether a picture with no mark could be a reference image: it has no blue, or is grey if that is allowed.
pub fn looks_like_reference(image: &Image, may_be_grey: bool) -> bool {
    let visible = || image.pixels().iter().filter(|pixel| pixel[3] > 0);
    visible().all(|pixel| pixel[2] == 0)
        || may_be_grey && visible().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2])
}

/// Whether `image` has no mark but is a reference to `palette`, as spriterecolour writes them: it has no blue, and each
/// visible pixel addresses the centre of a column that the palette has.
pub fn is_reference_to(image: &Image, palette: &Palette, addressing: Addressing, may_be_grey: bool) -> bool {
    let addresses_entry = |&[red, green, _, alpha]: &Pixel| {
        let entry = addressing.decode([red, green]);
        alpha == 0
            || usize::from(entry) < palette.entries().len() && addressing.encode(entry)[0].abs_diff(red) <= 1
    };
    looks_like_reference(image, may_be_grey) && image.pixels().iter().all(addresses_entry)
}
