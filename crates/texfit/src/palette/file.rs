//! Palettes as text: GIMP's `.gpl`, `.hex`, JASC's `.pal`, and lists of shader parameters.

use std::path::Path;

use texfit_codec::Pixel;

/// Why text could not be read as a palette.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PaletteFileError {
    /// A line is not what its format has there.
    #[error("line {number} is `{}`, where {expected} was expected", text.escape_debug())]
    Line {
        /// Counted from 1.
        number: usize,
        /// Its start.
        text: String,
        /// What belongs there.
        expected: &'static str,
    },
    /// A JASC file's count is wrong, so it was probably cut short.
    #[error("its third line says {stated} colours, but it has {found}")]
    Count {
        /// What it says.
        stated: usize,
        /// What it has.
        found: usize,
    },
}

/// A way to write a palette as text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextFormat {
    /// GIMP's, which Aseprite, Krita and Inkscape read too.
    Gimp,
    /// One `rrggbb` a line.
    Hex,
    /// Paint Shop Pro's.
    Jasc,
    /// One `(r, g, b, a)` a line, from 0 to 1.
    FloatParameters,
    /// One `(r, g, b, a)` a line, from 0 to 255.
    ByteParameters,
}

const GIMP_HEADER: &str = "GIMP Palette";
const JASC_HEADER: &str = "JASC-PAL";

impl TextFormat {
    /// The format that a file's extension names. Parameters have none of their own.
    pub fn named_by(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        [Self::Gimp, Self::Hex, Self::Jasc]
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gimp => "gpl",
            Self::Hex => "hex",
            Self::Jasc => "pal",
            Self::FloatParameters | Self::ByteParameters => "txt",
        }
    }

    /// Whether it is a list of shader parameters.
    pub fn is_parameters(self) -> bool {
        matches!(self, Self::FloatParameters | Self::ByteParameters)
    }

    /// Reads a palette, whose content decides its format.
    pub fn parse(text: &str) -> Result<(Self, Vec<Pixel>), PaletteFileError> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let format = Self::of(text.trim_start());
        let mistake = |(number, text): (usize, &str), expected| PaletteFileError::Line {
            number,
            text: text.chars().take(40).collect(),
            expected,
        };
        let mut stated = None;
        if format == Self::Jasc {
            let line = lines.nth(2).unwrap_or((3, ""));
            stated = Some(line.1.parse().map_err(|_| mistake(line, "the number of colours"))?);
        }
        let colours: Vec<Pixel> = lines
            .filter(|(_, line)| !format.is_remark(line))
            .map(|line| format.parse_colour(line.1).ok_or_else(|| mistake(line, format.example())))
            .collect::<Result<_, _>>()?;
        match stated {
            Some(stated) if stated != colours.len() => {
                Err(PaletteFileError::Count { stated, found: colours.len() })
            }
            _ => Ok((format, colours)),
        }
    }

    fn of(text: &str) -> Self {
        let is_above_one = |field: &str| field.parse().is_ok_and(|value: f64| value > 1.0);
        match text {
            _ if text.starts_with(GIMP_HEADER) => Self::Gimp,
            _ if text.starts_with(JASC_HEADER) => Self::Jasc,
            // An opaque entry's alpha is 255 or 1, so even a black palette shows which it is.
            _ if text.starts_with('(') && fields(text).any(is_above_one) => Self::ByteParameters,
            _ if text.starts_with('(') || text.is_empty() => Self::FloatParameters,
            _ => Self::Hex,
        }
    }

    fn is_remark(self, line: &str) -> bool {
        let starts: &[&str] = match self {
            Self::Gimp => &[GIMP_HEADER, "Name:", "Columns:", "Channels:", "#"],
            _ => &[";", "//", "# "],
        };
        starts.iter().any(|start| line.starts_with(start))
    }

    fn example(self) -> &'static str {
        match self {
            Self::Gimp | Self::Jasc => "a colour such as `255 128 0`",
            Self::Hex => "a colour such as `ff8000`",
            Self::FloatParameters => "a colour such as `(1, 0.5, 0, 1)`",
            Self::ByteParameters => "a colour such as `(255, 128, 0, 255)`",
        }
    }

    fn parse_colour(self, line: &str) -> Option<Pixel> {
        match self {
            Self::Gimp | Self::Jasc => {
                let mut values = line.split_whitespace().map(|field| field.parse().ok());
                Some([values.next()??, values.next()??, values.next()??, 255])
            }
            Self::Hex => {
                let digits = line.trim_start_matches('#');
                let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
                u32::from_str_radix(digits, 16)
                    .ok()
                    .filter(|_| is_colour)
                    .map(|rgb| (rgb << 8 | 255).to_be_bytes())
            }
            Self::FloatParameters | Self::ByteParameters => {
                let scale = if self == Self::FloatParameters { 255.0 } else { 1.0 };
                let level = |field: &str| {
                    let level = (field.parse::<f64>().ok()? * scale).round();
                    (0.0..=255.0).contains(&level).then_some(level as u8)
                };
                fields(line).map(level).collect::<Option<Vec<u8>>>()?.try_into().ok()
            }
        }
    }

    /// A whole file. Only parameters record alpha.
    pub fn write(self, colours: &[Pixel]) -> String {
        let header = match self {
            Self::Gimp => format!("{GIMP_HEADER}\n#\n"),
            Self::Jasc => format!("{JASC_HEADER}\r\n0100\r\n{}\r\n", colours.len()),
            _ => String::new(),
        };
        header + &self.lines(colours)
    }

    /// `old` with `colours` in place of its own. Where they only add to it, its names and remarks stay.
    pub fn update(self, old: &str, colours: &[Pixel]) -> String {
        let added = match Self::parse(old) {
            Ok((format, had)) if format == self && self != Self::Jasc && !had.is_empty() => {
                colours.strip_prefix(&had[..])
            }
            _ => None,
        };
        added
            .map_or_else(|| self.write(colours), |added| format!("{}\n{}", old.trim_end(), self.lines(added)))
    }

    fn lines(self, colours: &[Pixel]) -> String {
        let line = |colour @ &[red, green, blue, alpha]: &Pixel| match self {
            Self::Gimp => format!("{red:3} {green:3} {blue:3}\t#{red:02x}{green:02x}{blue:02x}\n"),
            Self::Hex => format!("{red:02x}{green:02x}{blue:02x}\n"),
            Self::Jasc => format!("{red} {green} {blue}\r\n"),
            Self::ByteParameters => format!("({red}, {green}, {blue}, {alpha})\n"),
            Self::FloatParameters => {
                let [red, green, blue, alpha] = colour.map(|level| f64::from(level) / 255.0);
                format!("({red}, {green}, {blue}, {alpha})\n")
            }
        };
        colours.iter().map(line).collect()
    }
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| "(),".contains(letter) || letter.is_whitespace())
        .filter(|field| !field.is_empty())
}
