//! `texfit pack`: sprites in, and PNG pages with their data out.

use std::{
    collections::BTreeMap,
    fs,
    io::BufReader,
    path::{Path, PathBuf},
};

use foldhash::{HashMap, HashSet};

use crate::{
    export::sheet::{AnimationIndex, Data, DataError, PageData},
    output::{
        Evidence, OutputError, OutputPolicy, OutputSet, PngChannels, PngOptions, encode_png, list_directory,
        png_note, resolve_path,
    },
    parallel,
    project::{Project, ProjectError},
    sheet::{Cut, CutOptions, Sheet, Spacing, Turn, distinct, lay_out, numbered_animations},
    source::{ArtFile, Builds, Inputs, Problem, ScanError},
};

/// A page's note is this, its own name, and then the names of its data files, a line each.
const NOTE: &str = "sheet";

/// What to pack.
#[derive(Debug, Clone)]
pub struct Request {
    /// Sprites, and folders of them. The rules in a folder's texfit.toml apply to it.
    pub inputs: Vec<PathBuf>,
    /// The folder to write to.
    pub out: PathBuf,
    /// What is asked of files that no rule speaks for.
    pub cutting: CutOptions,
    /// Whether sprites may be turned, where the data can say so.
    pub rotate: bool,
    /// The room around sprites, and the size of a page.
    pub spacing: Spacing,
    /// Whether colours are multiplied by alpha.
    pub premultiply: bool,
    /// The kinds of data to write.
    pub data: Vec<Data>,
    /// The file that a [`Data::Template`] was read from, which is an input too.
    pub template_path: Option<PathBuf>,
    /// Replaces files that texfit did not write, except inputs.
    pub force: bool,
}

/// What was written.
#[derive(Debug, Default)]
pub struct Packed {
    /// Each page's file, size, and number of sprites.
    pub pages: Vec<(PathBuf, texfit_runtime::Size, usize)>,
    /// The data files.
    pub data: Vec<PathBuf>,
    /// The pixels that sprites cover, with equal ones counted once.
    pub used_area: usize,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// A folder cannot be listed.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// A folder's texfit.toml cannot be used.
    #[error(transparent)]
    Project(#[from] ProjectError),
    /// The inputs hold no art.
    #[error("there are no sprites to pack")]
    NoSprites,
    /// Files cannot be packed.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\nerror: "))]
    Sprites(Vec<Problem>),
    /// The data cannot be made.
    #[error(transparent)]
    Data(#[from] DataError),
    /// Two of [`Request::data`] have a file of this name.
    #[error("two kinds of data would both be written as {0}; ask for only one of them")]
    DuplicateData(String),
    /// An output may not be written, or cannot be.
    #[error(transparent)]
    Output(#[from] OutputError),
}

/// A file, and what is asked of it.
struct Source {
    file: ArtFile,
    cutting: CutOptions,
    rotate: bool,
    sheet: String,
}

/// Writes every output or none, and then removes the pages that an earlier run needed and this one does not.
pub fn run(request: &Request) -> Result<Packed, PackError> {
    let mut packed = Packed::default();
    let sources = list(request, &mut packed.warnings)?;
    let cut = |Source { file, cutting, .. }: &Source| {
        let bytes = fs::read(&file.path).map_err(|cause| format!("cannot be read: {cause}"));
        bytes
            .and_then(|bytes| Cut::new(&file.key, &bytes, cutting))
            .map_err(|cause| Problem::new(&file.key, cause))
    };
    let cuts = parallel::try_map(&sources, cut).map_err(PackError::Sprites)?;
    let keys = cuts.iter().flat_map(|cut| &cut.sprites).map(|(sprite, _)| &sprite.key);
    let stills = sources
        .iter()
        .zip(&cuts)
        .filter(|(source, cut)| source.cutting.animation && cut.sprites[0].0.key == source.file.key);
    let numbered = numbered_animations(stills.map(|(source, _)| (&source.file.key, source.cutting.frame_ms)));
    let animations = cuts.iter().flat_map(|cut| cut.animations.clone()).chain(numbered);
    let animations = distinct(keys, animations).map_err(PackError::Sprites)?;
    let animations = AnimationIndex::new(&animations);

    let turn = Data::common_turn(&request.data).filter(|_| request.rotate);
    let mut by_sheet: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (source, cut) in sources.iter().zip(&cuts) {
        let sprites =
            cut.sprites.iter().map(|(sprite, image)| (sprite, image, source.rotate && turn.is_some()));
        by_sheet.entry(&source.sheet).or_default().extend(sprites);
    }
    let mut files = Vec::new();
    for (name, sprites) in by_sheet {
        let own_animations = animations.find_using(sprites.iter().map(|(sprite, ..)| sprite.key.as_str()));
        let sheets =
            lay_out(&sprites, own_animations.into_values(), request.spacing).map_err(PackError::Sprites)?;
        files.extend(describe_and_draw(request, name, &sheets, &animations, turn, &mut packed)?);
    }
    let inputs = sources.iter().map(|source| &source.file.path).chain(&request.template_path);
    save_files(&request.out, files, &OutputPolicy::new("pack", inputs, request.force))?;
    Ok(packed)
}

fn list(request: &Request, warnings: &mut Vec<String>) -> Result<Vec<Source>, PackError> {
    let (mut sources, mut problems, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
    for path in &request.inputs {
        let listed = Inputs::list(std::slice::from_ref(path), Builds::Skip)?;
        let project = if path.is_dir() { Project::open(path)? } else { Project::default() };
        problems.extend(
            listed
                .failures
                .iter()
                .map(|(path, cause)| Problem::new(&path.to_string_lossy()[..].into(), cause)),
        );
        warnings.extend(listed.warnings);
        for file in listed.files.into_iter().filter(|file| seen.insert(std::path::absolute(&file.path).ok()))
        {
            if path.is_dir() && is_page(&file.path) {
                continue;
            }
            let Some(sheeting) = project.sheeting(&file.key) else { continue };
            let (cutting, rotate) = (sheeting.cutting(request.cutting), sheeting.rotate != Some(false));
            sources.push(Source { file, cutting, rotate, sheet: sheeting.page_stem() });
        }
    }
    sources.sort_by(|one, other| one.file.key.cmp(&other.file.key));
    match (sources.is_empty(), problems.is_empty()) {
        (_, false) => Err(PackError::Sprites(problems)),
        (true, true) => Err(PackError::NoSprites),
        (false, true) => Ok(sources),
    }
}

fn describe_and_draw(
    request: &Request,
    name: &str,
    sheets: &[Sheet],
    animations: &AnimationIndex,
    turn: Option<Turn>,
    packed: &mut Packed,
) -> Result<Vec<(String, Vec<u8>)>, PackError> {
    let page = |(number, sheet): (usize, &Sheet)| {
        PageData::new(
            format!("{name}-{number}.png"),
            sheet.size,
            &sheet.frames,
            animations,
            request.premultiply,
        )
    };
    let pages: Vec<PageData> = sheets.iter().enumerate().map(page).collect();
    let mut files = Vec::new();
    for data in &request.data {
        files.extend(data.files(name, &pages)?);
    }
    let mut file_names = HashSet::default();
    if let Some((file_name, _)) = files.iter().find(|(file_name, _)| !file_names.insert(file_name)) {
        return Err(PackError::DuplicateData(file_name.clone()));
    }
    packed.data.extend(files.iter().map(|(name, _)| request.out.join(name)));
    packed.pages.extend(
        pages
            .iter()
            .zip(sheets)
            .map(|(page, sheet)| (request.out.join(&page.image), sheet.size, sheet.frames.len())),
    );
    packed.used_area += sheets.iter().map(Sheet::used_area).sum::<usize>();

    let mut data_names_by_stem: HashMap<&str, Vec<(usize, &str)>> = HashMap::default();
    for (index, (file_name, _)) in files.iter().enumerate() {
        data_names_by_stem.entry(get_stem(file_name)).or_default().push((index, file_name));
    }
    let pictures = parallel::map(pages.iter().zip(sheets), |(page, sheet)| {
        let stems = [name, get_stem(&page.image)];
        let mut data_names: Vec<_> =
            stems.iter().filter_map(|stem| data_names_by_stem.get(stem)).flatten().collect();
        data_names.sort_unstable();
        let note = [NOTE, &page.image].into_iter().chain(data_names.into_iter().map(|&(_, name)| name));
        let options = PngOptions {
            channels: PngChannels::Rgba,
            note: Some(note.collect::<Vec<_>>().join("\n")),
            ..PngOptions::default()
        };
        (
            page.image.clone(),
            encode_png(
                &sheet.draw(request.spacing, turn.unwrap_or(Turn::Clockwise), request.premultiply),
                options,
            ),
        )
    });
    Ok(files.into_iter().chain(pictures).collect())
}

/// Whether `texfit pack` wrote the file at `path`. Only a numbered PNG is opened.
pub fn is_page(path: &Path) -> bool {
    is_page_name(path) && listed_by(path).is_some()
}

fn is_page_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".png")
        .and_then(|stem| stem.rsplit_once('-'))
        .is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}

/// The data files that were written with the page at `path`, if it is a page that has not been renamed or copied.
fn listed_by(path: &Path) -> Option<Vec<String>> {
    let note = png_note(BufReader::new(fs::File::open(path).ok()?))?;
    let mut lines = note.lines();
    (lines.next() == Some(NOTE) && lines.next() == path.file_name()?.to_str())
        .then(|| lines.map(str::to_owned).collect())
}

/// Returns `sheet-0` for `sheet-0.json`.
fn get_stem(file_name: &str) -> &str {
    file_name.split('.').next().unwrap_or_default()
}

/// Returns the sheets that a file may belong to: `sheet` for `sheet-0.png`, `sheet-0.json` and `sheet.atlas`.
fn list_possible_sheet_names(file_name: &str) -> impl Iterator<Item = &str> {
    let stem = get_stem(file_name);
    let numbered = stem.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map(|(name, _)| name).into_iter().chain(file_name.ends_with(".atlas").then_some(stem))
}

/// Returns whether texfit wrote the sheet data at `path` under that name, or `None` if the data names no program.
fn check_json_mark(path: &Path) -> Option<bool> {
    let json: serde_json::Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    let meta = &json["meta"];
    let page_path = path.with_extension("png");
    Some(meta["app"].as_str()? == "texfit" && meta["image"].as_str() == page_path.file_name()?.to_str())
}

/// Writes `files` to `directory`, and deletes the other outputs of earlier runs for the same sheet names.
fn save_files(
    directory: &Path,
    files: Vec<(String, Vec<u8>)>,
    policy: &OutputPolicy,
) -> Result<(), OutputError> {
    let existing_paths = list_directory(&resolve_path(directory));
    let mut listed_paths = HashSet::default();
    for page in existing_paths.iter().filter(|path| is_page_name(path)) {
        if let Some(data_names) = listed_by(page) {
            listed_paths.extend(data_names.iter().map(|name| page.with_file_name(name)));
            listed_paths.insert(page.clone());
        }
    }
    let is_earlier_output =
        |path: &Path| check_json_mark(path).unwrap_or_else(|| listed_paths.contains(path));
    let evidence = Evidence::Record(&is_earlier_output);

    let mut outputs = OutputSet::new(policy);
    // Sheets of other names may belong to another run into this directory.
    let sheet_names: HashSet<&str> =
        files.iter().flat_map(|(name, _)| list_possible_sheet_names(name)).collect();
    for path in &existing_paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if list_possible_sheet_names(&name).any(|name| sheet_names.contains(name)) {
            outputs.add_obsolete(path.clone(), evidence);
        }
    }
    for (name, bytes) in files {
        outputs.add_file(&directory.join(name), bytes, evidence);
    }
    outputs.commit()
}
