//! Copies compressed textures into one atlas, with a manifest beside it.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    fs, future,
    hash::Hash,
    path::{Path, PathBuf},
};

use foldhash::{HashMap, HashSet};
use texfit_runtime::{
    ColourSpace, Format, Orientation, Size, Texture,
    atlas::{Atlas, AtlasOptions, Batch, Failure, Layout, Loader, OptionsError, Outcome, Placement},
    container::{self, Container, Description, WriteError, WriteOptions},
    manifest::{AssetEntry, Manifest, RoleEntry, TextureEntry},
};

use crate::{
    output::{Evidence, OutputError, OutputPolicy, OutputSet, resolve_path},
    source::{self, ArtFile, Builds, Inputs, ScanError},
};

/// What to stitch.
#[derive(Debug, Clone)]
pub struct Request {
    /// Texture files, and folders of them.
    pub inputs: Vec<PathBuf>,
    /// The first page. Further ones add `-1`, `-2` and so on to its name, and the manifest ends in `.json`.
    pub output: PathBuf,
    /// The kind of file.
    pub container: Container,
    /// The size of a page.
    pub size: Size,
    /// The atlas's format, or `None` for the one that most inputs have.
    pub format: Option<Format>,
    /// As in [`AtlasOptions`].
    pub margin: u32,
    /// As in [`AtlasOptions`].
    pub mip_depth: u32,
    /// As in [`AtlasOptions`].
    pub max_pages: usize,
    /// As in [`AtlasOptions`].
    pub colour_space: Option<ColourSpace>,
    /// As in [`AtlasOptions`].
    pub orientation: Option<Orientation>,
    /// Replaces files that texfit did not write, except inputs.
    pub force: bool,
}

/// Why no atlas was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StitchError {
    /// A folder could not be listed.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// The inputs are empty folders.
    #[error("there is no texture to stitch")]
    NoInputs,
    /// The size, margin and mips do not go together.
    #[error(transparent)]
    Options(#[from] OptionsError),
    /// GPUs refuse BC at this size.
    #[error("{size} is not a whole number of 4x4 blocks, which Direct3D and WebGL need for {format}; use {}", format.loadable_size(*size))]
    PartialBlocks {
        /// The size that was asked for.
        size: Size,
        /// The atlas's format.
        format: Format,
    },
    /// The container has no name for the format.
    #[error("{0}; write KTX2")]
    Container(#[from] WriteError),
    /// An output may not be written, or cannot be.
    #[error(transparent)]
    Output(#[from] OutputError),
}

/// An input that is not in the atlas.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeftOut {
    /// The file.
    pub path: PathBuf,
    /// As [`Failure::reason`], or `same-name`.
    pub reason: &'static str,
    /// The cause, and the way out.
    pub cause: String,
}

/// What was written.
#[derive(Debug, Clone)]
pub struct Stitched {
    /// The manifest and its path, unless every input failed and so nothing was written.
    pub manifest: Option<(PathBuf, Manifest)>,
    /// The share of the pages that sprites and their margins take.
    pub fullness: f64,
    /// The inputs that failed.
    pub left_out: Vec<LeftOut>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

const TARGET_NAME: &str = "stitch";

/// Stitches every input that can be, and reports the others.
pub fn run(request: &Request) -> Result<Stitched, StitchError> {
    let manifest_path = request.output.with_extension("json");
    let Inputs { mut files, failures, mut warnings } = Inputs::list(&request.inputs, Builds::Include)?;
    let named: HashSet<&PathBuf> = request.inputs.iter().collect();
    files.retain(|file| named.contains(&file.path) || manifest_of(&file.path).is_none());
    files.sort_by(|one, other| one.key.cmp(&other.key));
    let policy = OutputPolicy::new("stitch", files.iter().map(|file| &file.path), request.force);
    let unreadable = |(path, cause)| LeftOut { path, reason: "unreadable", cause };
    let mut left_out: Vec<LeftOut> = failures.into_iter().map(unreadable).collect();
    left_out.extend(take_repeated_keys(&mut files));
    if files.is_empty() && left_out.is_empty() {
        return Err(StitchError::NoInputs);
    }

    let descriptions: Vec<Description> = files.iter().filter_map(describe).collect();
    let has_mips = descriptions.iter().any(|description| description.levels > 1);
    let (atlas, outcomes) = fill(options(request, &descriptions)?, &files)?;
    let mut assets = BTreeMap::new();
    for (file, outcome) in files.iter().zip(outcomes) {
        match outcome {
            Ok(placement) => {
                _ = assets.insert(file.key.as_str().to_owned(), entry(placement, atlas.options()))
            }
            Err(failure) => left_out.push(LeftOut {
                path: file.path.clone(),
                reason: failure.reason(),
                cause: explained(&failure, atlas.options()),
            }),
        }
    }
    if assets.is_empty() {
        return Ok(Stitched { manifest: None, fullness: 0.0, left_out, warnings });
    }

    let mut pages = Vec::new();
    let mut textures = Vec::new();
    for (number, page) in (0..).map_while(|number| Some((number, atlas.page(number)?))) {
        let path = page_path(&request.output, number);
        if number == 0 {
            warnings.extend(page_warnings(&page, request, has_mips)?);
        }
        let mut file = Vec::new();
        container::write(&page, WriteOptions::new(request.container), &mut file)?;
        textures.push(TextureEntry::new(
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            &page,
        ));
        pages.push(file);
    }
    let manifest = Manifest::new(TARGET_NAME, textures, assets);
    save_atlas(&request.output, pages, &manifest, &policy)?;
    Ok(Stitched {
        manifest: Some((manifest_path, manifest)),
        fullness: atlas.layout().fullness(),
        left_out,
        warnings,
    })
}

fn read_manifest(path: &Path) -> Option<Manifest> {
    Manifest::from_json(&fs::read(path).ok()?).ok().filter(|manifest| manifest.target == TARGET_NAME)
}

/// Writes the atlas whose first page is `first_path`, and deletes the pages that only its last run needed.
fn save_atlas(
    first_path: &Path,
    pages: Vec<Vec<u8>>,
    manifest: &Manifest,
    policy: &OutputPolicy,
) -> Result<(), OutputError> {
    let manifest_path = first_path.with_extension("json");
    let earlier_manifest = read_manifest(&resolve_path(&manifest_path));
    let mut earlier_paths = Vec::new();
    for (number, name) in earlier_manifest.iter().flat_map(|manifest| &manifest.files).enumerate() {
        let path = manifest_path.with_file_name(name);
        if path == page_path(first_path, number) {
            earlier_paths.push(path);
        } else if path.exists() && !policy.is_forced() {
            // `a.dds` and `a.ktx2` both have the manifest `a.json`.
            let origin = format!("the atlas {}", name.escape_debug());
            return Err(OutputError::OtherOrigin { path: manifest_path, origin });
        }
    }
    let listed_paths: HashSet<PathBuf> = earlier_paths.iter().map(|path| resolve_path(path)).collect();
    let is_listed = |path: &Path| listed_paths.contains(path);
    // `-o` names the first page, but replacing a page of another atlas would corrupt that atlas.
    let is_replaceable = |path: &Path| is_listed(path) || manifest_of(path).is_none();

    let mut outputs = OutputSet::new(policy);
    for (number, page) in pages.into_iter().enumerate() {
        let evidence =
            if number == 0 { Evidence::Mark(&is_replaceable) } else { Evidence::Record(&is_listed) };
        outputs.add_file(&page_path(first_path, number), page, evidence);
    }
    outputs.add_file(
        &manifest_path,
        manifest.to_json(),
        Evidence::Mark(&|path| read_manifest(path).is_some()),
    );
    for path in earlier_paths {
        outputs.add_obsolete(path, Evidence::Record(&is_listed));
    }
    outputs.commit()
}

/// The manifest beside `page` that lists it, if it is a page of an atlas.
fn manifest_of(page: &Path) -> Option<Manifest> {
    let (name, stem) = (page.file_name()?.to_str()?, page.file_stem()?.to_str()?);
    let stems = [Some(stem), stem.rsplit_once('-').map(|(first, _)| first)].into_iter().flatten();
    let mut manifests = stems.filter_map(|stem| read_manifest(&page.with_file_name(format!("{stem}.json"))));
    manifests.find(|manifest| manifest.files.iter().any(|file| file == name))
}

fn take_repeated_keys(files: &mut Vec<ArtFile>) -> Vec<LeftOut> {
    let mut keys = HashSet::default();
    let left_out = |ArtFile { path, key, .. }| {
        let cause =
            format!("another input is already called {key}; rename one, or give the folder that holds both");
        LeftOut { path, reason: "same-name", cause }
    };
    files.extract_if(.., |file| !keys.insert(file.key.clone())).map(left_out).collect()
}

fn describe(file: &ArtFile) -> Option<Description> {
    container::describe(&source::read_bytes(&file.path).ok()?).ok()
}

/// The commonest of `values`, or the earliest of several.
fn commonest<T: Copy + Eq + Hash>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut votes: HashMap<T, (usize, Reverse<usize>)> = HashMap::default();
    values.enumerate().for_each(|(number, value)| votes.entry(value).or_insert((0, Reverse(number))).0 += 1);
    votes.into_iter().max_by_key(|&(_, votes)| votes).map(|(value, _)| value)
}

/// What the request leaves open is as most inputs have it.
fn options(request: &Request, inputs: &[Description]) -> Result<AtlasOptions, StitchError> {
    let Request { size, margin, mip_depth, max_pages, .. } = *request;
    let formats = || inputs.iter().filter_map(|input| input.format.clone().ok());
    let has_etc2 = formats().any(|format| format == Format::Etc2Rgb);
    let widened = |format| if format == Format::Etc1 && has_etc2 { Format::Etc2Rgb } else { format };
    let format = request.format.or(commonest(formats().map(widened))).unwrap_or(Format::Rgba8);
    let alike = || inputs.iter().filter(|input| input.format.clone().map(widened) == Ok(format));
    let colour_space = request.colour_space.or(commonest(alike().filter_map(|input| input.colour_space)));
    let orientation = request.orientation.or(commonest(alike().filter_map(|input| input.orientation)));
    if format.loadable_size(size) != size {
        return Err(StitchError::PartialBlocks { size, format });
    }
    Ok(AtlasOptions {
        margin,
        mip_depth,
        max_pages,
        colour_space,
        orientation,
        ..AtlasOptions::new(format, size)
    })
}

/// Places `files` in the order of their keys, or from the largest down if that leaves out fewer or opens fewer pages.
fn fill(options: AtlasOptions, files: &[ArtFile]) -> Result<(Atlas, Vec<Outcome>), OptionsError> {
    let load = |options: AtlasOptions, order: &[usize]| {
        let read = |number: &str| {
            let file = &files[number.parse::<usize>().expect("the batch's paths are numbers")];
            future::ready(fs::read(&file.path).map_err(|error| Failure::Unreadable(error.to_string())))
        };
        let mut atlas = Atlas::new(options)?;
        let outcomes = Batch::new(Loader::new(read), order.iter().map(usize::to_string)).wait(&mut atlas);
        let by_file: BTreeMap<usize, Outcome> = order.iter().copied().zip(outcomes).collect();
        Ok((atlas, by_file.into_values().collect::<Vec<_>>()))
    };
    let cost = |(atlas, outcomes): &(Atlas, Vec<Outcome>)| {
        (
            outcomes.iter().filter(|outcome| matches!(outcome, Err(Failure::NoSpace(_)))).count(),
            atlas.layout().page_count(),
        )
    };
    let mut order: Vec<usize> = (0..files.len()).collect();
    let as_given = load(options, &order)?;
    if cost(&as_given) == (0, 1) {
        return Ok(as_given);
    }
    order.sort_by_key(|&file| match as_given.1[file] {
        Ok(Placement { rect, .. }) => Reverse((rect.size().longest_side(), rect.size().area())),
        Err(Failure::NoSpace(size)) => Reverse((size.longest_side(), size.area())),
        Err(_) => Reverse((0, 0)),
    });
    let sorted = load(*as_given.0.options(), &order)?;
    Ok(if cost(&sorted) < cost(&as_given) { sorted } else { as_given })
}

fn explained(failure: &Failure, options: &AtlasOptions) -> String {
    let way_out = match failure {
        Failure::Format { .. } | Failure::NotATexture(container::ReadError::NotATexture) => {
            "; `texfit convert` can encode it"
        }
        Failure::TooFewLevels { .. } => "; `texfit convert --mips` can add them",
        Failure::NoSpace(size) if Layout::new(*options).is_ok_and(|empty| empty.would_fit(*size)) => {
            "; raise --size or --max-pages"
        }
        Failure::NoSpace(_) => " and its margin, even on an empty page; raise --size, or lower --margin",
        Failure::ColourSpace(_) => "; `texfit convert` can label it with --srgb or --linear",
        _ => "",
    };
    format!("{failure}{way_out}")
}

/// The manifest counts rows from the top of the picture, however it is stored.
fn entry(Placement { page, rect, page_size, .. }: Placement, options: &AtlasOptions) -> AssetEntry {
    let y = if options.orientation == Some(Orientation::BottomUp) {
        page_size.height - rect.bottom()
    } else {
        rect.y
    };
    AssetEntry {
        rect: [rect.x, y, rect.width, rect.height],
        ..AssetEntry::whole(RoleEntry::Sprite, page, rect.size())
    }
}

fn page_path(first: &Path, number: usize) -> PathBuf {
    let (stem, extension) =
        (first.file_stem().unwrap_or_default().display(), first.extension().unwrap_or_default().display());
    if number == 0 { first.to_owned() } else { first.with_file_name(format!("{stem}-{number}.{extension}")) }
}

fn page_warnings(
    page: &Texture,
    request: &Request,
    inputs_have_mips: bool,
) -> Result<Vec<String>, WriteError> {
    let unrecorded = container::unrecorded(page, WriteOptions::new(request.container))?;
    let mut warnings: Vec<String> =
        unrecorded.iter().map(|fact| format!("{} cannot record {fact}", request.container)).collect();
    if inputs_have_mips && request.mip_depth == 0 {
        warnings.push("the inputs' mips are left out; --mip-depth keeps them".to_owned());
    }
    if page.colour_space.is_none() && page.format.has_srgb_form() {
        warnings.push(
            "no input says whether it is sRGB, so the manifest says that it is not; add --srgb or --linear"
                .to_owned(),
        );
    }
    Ok(warnings)
}
