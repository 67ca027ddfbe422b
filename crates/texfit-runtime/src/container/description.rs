//! What a file's header says, whether or not texfit can use it.

use std::fmt;

use super::{Container, ReadError};
use crate::{ColourSpace, Family, Format, Orientation, Size, Swizzle};

/// The facts of one texture file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The kind of file.
    pub container: Container,
    /// Its format, or what is known of one that is not in texfit's table.
    pub format: Result<Format, Foreign>,
    /// The size of the top level.
    pub size: Size,
    /// How many pictures it holds, and how they are arranged.
    pub shape: Shape,
    /// How many levels are stored, the top one included.
    pub levels: u32,
    /// `None` where the file does not say.
    pub colour_space: Option<ColourSpace>,
    /// `None` where the file does not say.
    pub orientation: Option<Orientation>,
    /// Whether each row runs from right to left.
    pub mirrored: bool,
    /// Where a shader finds each channel.
    pub swizzle: Swizzle,
    /// Whether the colours are already multiplied by alpha.
    pub premultiplied: bool,
    /// The name of its supercompression, if it has one.
    pub supercompression: Option<&'static str>,
}

impl Description {
    /// Checks the numbers that every container has, so that no sum made from them can overflow.
    pub(super) fn new(
        container: Container,
        format: Result<Format, Foreign>,
        size: Size,
        shape: Shape,
        levels: u32,
    ) -> Result<Self, ReadError> {
        if !size.is_within_limit() {
            return Err(ReadError::BadSize(size));
        }
        if shape.depth.max(shape.layers) > Size::MAX_SIDE || !(1..=6).contains(&shape.faces) {
            return Err(ReadError::inconsistent(format_args!(
                "it claims to be {shape}, with {} faces",
                shape.faces
            )));
        }
        if levels > Size::new(size.longest_side(), shape.depth).full_mip_count() {
            return Err(ReadError::inconsistent(format_args!("{size} texels cannot have {levels} levels")));
        }
        Ok(Self { format, shape, levels: levels.max(1), ..Self::plain(container, Format::Rgba8, size) })
    }

    /// A file with one level, of which nothing else is known.
    pub fn plain(container: Container, format: Format, size: Size) -> Self {
        Self {
            container,
            format: Ok(format),
            size,
            shape: Shape::PLAIN,
            levels: 1,
            colour_space: None,
            orientation: None,
            mirrored: false,
            swizzle: Swizzle::IDENTITY,
            premultiplied: false,
            supercompression: None,
        }
    }

    /// Its format if it is a single 2D texture that texfit reads, and otherwise why it is refused.
    pub fn plain_format(&self) -> Result<Format, ReadError> {
        match (&self.format, self.supercompression) {
            _ if self.shape != Shape::PLAIN => Err(ReadError::Shape(self.shape)),
            (Err(foreign), _) => Err(ReadError::Format(foreign.clone())),
            (_, Some(scheme)) if scheme != "zstd" => Err(ReadError::Supercompression(scheme)),
            (Ok(format), _) => Ok(*format),
        }
    }

    /// Every block of every level of every picture, if the format is known.
    pub fn gpu_bytes(&self) -> Option<u64> {
        (0..self.levels).map(|level| self.level_bytes(level)).sum()
    }

    pub(super) fn level_bytes(&self, level: u32) -> Option<u64> {
        Some(self.format.as_ref().ok()?.level_bytes(self.size.mip(level)) as u64 * self.shape.pictures(level))
    }

    /// What would stop a GPU loading it, in sentences.
    pub fn obstacles(&self) -> Vec<String> {
        let mut obstacles = Vec::new();
        match self.format {
            Ok(format) => obstacles.extend(format_obstacle(format, self.size, self.levels)),
            Err(Foreign::Basis(_)) => {
                obstacles.push("no GPU samples Basis Universal; it must be transcoded first".to_owned())
            }
            Err(_) => {}
        }
        if self.size.longest_side() > 4096 {
            obstacles.push("a side is over 4096, which some phones and browsers refuse".to_owned());
        }
        if (2..self.size.full_mip_count()).contains(&self.levels) {
            obstacles.push(
                "its mips stop before 1x1, so OpenGL draws black unless TEXTURE_MAX_LEVEL is set".to_owned(),
            );
        }
        obstacles
    }
}

fn format_obstacle(format: Format, size: Size, levels: u32) -> Option<String> {
    let block = format.block();
    let is_partial = |size: &Size| size.to_whole_blocks(block) != *size;
    if is_partial(&size) {
        let refusers =
            if format.family() == Family::Bc { "Direct3D, WebGL and wgpu refuse" } else { "wgpu refuses" };
        return Some(format!("{size} is not a whole number of {block} blocks, which {refusers}"));
    }
    if format.info().block_bytes == 3 {
        return Some("Direct3D, Metal and wgpu have no 24-bit formats".to_owned());
    }
    // Levels smaller than a block are allowed everywhere.
    let mips =
        (1..levels).map(|level| size.mip(level)).filter(|mip| mip.width.min(mip.height) >= block.width);
    let partial_mip = mips.filter(|_| format.family() == Family::Bc).find(is_partial)?;
    Some(format!(
        "its {partial_mip} mip is not whole blocks, so it is refused if the levels above are dropped"
    ))
}

/// How a file's pictures are arranged. Each count is 1 for a plain 2D texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// The slices of a volume.
    pub depth: u32,
    /// The elements of an array.
    pub layers: u32,
    /// The faces of a cube map.
    pub faces: u32,
}

impl Shape {
    /// One 2D picture.
    pub const PLAIN: Self = Self { depth: 1, layers: 1, faces: 1 };

    /// Containers write 0 for an axis that they do not use.
    pub(super) fn new(depth: u32, layers: u32, faces: u32) -> Self {
        Self { depth: depth.max(1), layers: layers.max(1), faces: faces.max(1) }
    }

    pub(super) fn pictures(self, level: u32) -> u64 {
        u64::from((self.depth >> level).max(1)) * u64::from(self.layers) * u64::from(self.faces)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { depth: depth @ 2.., .. } => write!(formatter, "a 3D volume of {depth} slices"),
            Self { faces: 2.., layers: layers @ 2.., .. } => {
                write!(formatter, "an array of {layers} cube maps")
            }
            Self { faces: 2.., .. } => formatter.write_str("a cube map"),
            Self { layers: layers @ 2.., .. } => write!(formatter, "an array of {layers} layers"),
            _ => formatter.write_str("a 2D texture"),
        }
    }
}

/// A format that texfit can name and not read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foreign {
    /// Floating-point texels, BC6H or HDR ASTC.
    Hdr(String),
    /// PowerVR's compression.
    Pvrtc,
    /// Basis Universal, in the given mode.
    Basis(&'static str),
    /// ASTC with 3D blocks.
    Astc3d,
    /// Any other, by its container's own number.
    Other(String),
}

impl Foreign {
    pub(super) fn refusal(&self) -> String {
        match self {
            Self::Hdr(_) => format!("it is {self}, and texfit handles only 8-bit ranges; tone-map it first"),
            Self::Astc3d => format!("it is {self}, and texfit handles only single 2D textures"),
            _ => format!("it is {self}, which texfit does not read; start from the source art"),
        }
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hdr(name) => write!(formatter, "HDR ({name})"),
            Self::Pvrtc => formatter.write_str("PVRTC"),
            Self::Basis(mode) => write!(formatter, "Basis Universal ({mode})"),
            Self::Astc3d => formatter.write_str("ASTC with 3D volume blocks"),
            Self::Other(name) => formatter.write_str(name),
        }
    }
}
