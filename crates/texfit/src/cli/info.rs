//! `texfit info`.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use texfit::{
    ByteSize, Format, Size,
    layers::Document,
    source::{self, Opened, ReadError},
};
use texfit_runtime::{
    ColourSpace, Orientation, Swizzle,
    container::{self, Container, Description, Shape},
};

use crate::{
    console::{Console, Failure},
    outline::Outline,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Textures, images, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Info {
    file: String,
    container: String,
    format: String,
    width: u32,
    height: u32,
    depth: u32,
    layers: u32,
    faces: u32,
    levels: u32,
    bytes: Option<u64>,
    colour_space: &'static str,
    orientation: &'static str,
    mirrored: bool,
    swizzle: Swizzle,
    premultiplied: bool,
    supercompression: Option<&'static str>,
    /// What would stop a GPU loading it.
    problems: Vec<String>,
    /// Why the other commands would refuse it.
    refusal: Option<String>,
    #[serde(flatten)]
    outline: Option<Outline>,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<(), Failure> {
    let (mut paths, mut failures) = (Vec::new(), Vec::new());
    for path in &arguments.files {
        if path.is_dir() {
            let scan = source::scan(path, source::Builds::Include).map_err(Failure::new)?;
            if scan.files.is_empty() {
                failures.push((path.clone(), "it holds no images or textures".to_owned()));
            }
            paths.extend(scan.files.into_iter().map(|file| file.path));
            failures.extend(
                scan.problems.into_iter().map(|problem| (path.join(problem.key.as_str()), problem.message)),
            );
        } else {
            paths.push(path.clone());
        }
    }
    let mut infos = Vec::new();
    for (path, outcome) in paths.iter().zip(paths.par_iter().map(|path| Info::of(path)).collect::<Vec<_>>()) {
        match outcome {
            Ok(info) => infos.push(info),
            Err(error) => failures.push((path.clone(), error.to_string())),
        }
    }
    let text = infos.iter().map(Info::to_string).collect::<Vec<_>>().join("\n");
    console.result_with_failures(&text, infos.iter().map(|info| json!(info)).collect(), &failures)
}

impl Info {
    fn of(path: &Path) -> Result<Self, ReadError> {
        let bytes = source::read_bytes(path)?;
        if Container::of(&bytes).is_some() {
            Ok(Self::new(path, &container::describe(&bytes)?))
        } else if Document::recognises(&bytes) {
            let document = source::read_document(&bytes)?;
            let (outline, refusal) = (Some(Outline::of(&document)?), document.check().err());
            let refusal = refusal.map(|refusal| refusal.to_string());
            Ok(Self { outline, refusal, ..Self::of_picture(path, document.kind(), document.size()) })
        } else {
            let Opened::Picture(image, kind) = source::open(&bytes)? else {
                return Err(ReadError::UnknownType);
            };
            Ok(Self::of_picture(path, kind, image.size()))
        }
    }

    fn of_picture(path: &Path, kind: &str, size: Size) -> Self {
        let mut description = Description::plain(Container::Ktx2, Format::Rgba8, size);
        (description.colour_space, description.orientation) =
            (Some(ColourSpace::Srgb), Some(Orientation::TopDown));
        Self { container: kind.to_lowercase(), ..Self::new(path, &description) }
    }

    fn new(path: &Path, description: &Description) -> Self {
        let Description { size, shape, levels, mirrored, swizzle, premultiplied, supercompression, .. } =
            *description;
        Self {
            file: path.display().to_string(),
            container: description.container.extension().to_owned(),
            format: description.format.as_ref().map_or_else(ToString::to_string, ToString::to_string),
            width: size.width,
            height: size.height,
            depth: shape.depth,
            layers: shape.layers,
            faces: shape.faces,
            levels,
            bytes: description.gpu_bytes(),
            colour_space: match description.colour_space {
                Some(ColourSpace::Srgb) => "srgb",
                Some(ColourSpace::Linear) => "linear",
                None => "unknown",
            },
            orientation: match description.orientation {
                Some(Orientation::TopDown) => "top-down",
                Some(Orientation::BottomUp) => "bottom-up",
                None => "unknown",
            },
            mirrored,
            swizzle,
            premultiplied,
            supercompression,
            problems: description.obstacles(),
            refusal: description.plain_format().err().map(|refusal| refusal.to_string()),
            outline: None,
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.file)?;
        let shape = Shape { depth: self.depth, layers: self.layers, faces: self.faces };
        let bytes = self.bytes.map_or("unknown".to_owned(), |bytes| format!("{bytes} ({})", ByteSize(bytes)));
        let rows = [
            ("Container", Some(self.container.clone())),
            ("Packed with", self.supercompression.map(str::to_owned)),
            ("Format", Some(self.format.clone())),
            ("Size", Some(format!("{}x{}", self.width, self.height))),
            ("Shape", (shape != Shape::PLAIN).then(|| shape.to_string())),
            ("Levels", Some(self.levels.to_string())),
            ("GPU bytes", Some(bytes)),
            ("Colour space", Some(self.colour_space.to_owned())),
            (
                "Orientation",
                Some(format!("{}{}", self.orientation, if self.mirrored { ", right to left" } else { "" })),
            ),
            ("Swizzle", (self.swizzle != Swizzle::IDENTITY).then(|| self.swizzle.to_string())),
            ("Alpha", self.premultiplied.then(|| "premultiplied".to_owned())),
            ("Not for texfit", self.refusal.clone()),
        ];
        let problems = self.problems.iter().map(|problem| ("On a GPU", Some(problem.clone())));
        for (label, value) in rows.into_iter().chain(problems) {
            value.map_or(Ok(()), |value| writeln!(out, "  {label:<15} {value}"))?;
        }
        self.outline.as_ref().map_or(Ok(()), |outline| outline.fmt(out))
    }
}
