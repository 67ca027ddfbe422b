//! Decides which files are sprites, and what each output is called.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{
    Job, PlanError, Request, SpriteFiles,
    mark::{Mark, is_output},
    sprite::container_named_by,
};
use crate::{
    key::fold,
    output::{InputSet, OutputError, is_directory_path, naming::output_names, resolve_path},
    palette::TextFormat,
    recolour::{VariantSource, pair_variants},
    source::{self, ArtFile, Builds, Inputs},
};

pub const REFERENCE_SUFFIX: &str = "_reference";
const PALETTE_SUFFIX: &str = "_palette";

/// The work that a request stands for. Nothing has been written.
#[derive(Debug)]
pub struct Plan {
    /// One for each palette.
    pub jobs: Vec<Job>,
    /// Earlier outputs that lay among the inputs.
    pub passed_over: Vec<PathBuf>,
    /// Art that cannot be opened or named, each with the cause.
    pub failures: Vec<(PathBuf, String)>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Plan {
    /// Fails if the request contradicts itself, or an output would replace an input or another output.
    pub fn new(request: &Request) -> Result<Self, PlanError> {
        let Inputs { files, failures, mut warnings } = Inputs::list(&request.inputs, Builds::Skip)?;
        warnings.extend(source::first_frame_warning(&files));
        let (passed_over, files) = part_earlier_outputs(files, request);
        if files.is_empty() && failures.is_empty() {
            return Err(PlanError::NoSprites);
        }
        let jobs = if files.is_empty() { Vec::new() } else { jobs(request, &files)? };

        let art = InputSet::new(jobs.iter().flat_map(Job::list_inputs));
        // A kept palette may be brought up to date in place, but nothing else may replace it.
        let kept = InputSet::new(&request.keep);
        let mut taken = HashSet::default();
        for job in &jobs {
            for output in job.outputs(request) {
                if art.contains(&output)
                    || kept.contains(&output) && (output != job.palette || jobs.len() > 1)
                {
                    return Err(OutputError::IsInput(output).into());
                }
                if !taken.insert(fold(&resolve_path(&output).to_string_lossy())) {
                    return Err(PlanError::SameOutput(output));
                }
            }
        }
        Ok(Self {
            jobs,
            passed_over: passed_over.into_iter().map(|file| file.path).collect(),
            failures,
            warnings,
        })
    }
}

/// Earlier outputs, and then the rest. Those of other tools and paint programs are known by name.
fn part_earlier_outputs(files: Vec<ArtFile>, request: &Request) -> (Vec<ArtFile>, Vec<ArtFile>) {
    let stem = |path: &Path| fold(&path.with_extension("").to_string_lossy());
    let stems: HashSet<String> = files.iter().map(|file| stem(&file.path)).collect();
    let is_named_as_output = |path: &Path| {
        let stem = stem(path);
        let sprite = (stem.strip_suffix(REFERENCE_SUFFIX))
            .or(stem.strip_suffix(PALETTE_SUFFIX))
            .or(stem.rsplit_once(&format!("{PALETTE_SUFFIX}_")).map(|(sprite, _)| sprite));
        let has_relative = |sprite: &str| {
            let relatives = ["", REFERENCE_SUFFIX, PALETTE_SUFFIX].map(|suffix| format!("{sprite}{suffix}"));
            relatives.iter().any(|relative| *relative != stem && stems.contains(relative))
        };
        sprite.is_some_and(has_relative)
            || stem.ends_with(REFERENCE_SUFFIX) && container_named_by(path).is_some()
    };
    let kept = InputSet::new(&request.keep);
    let named: HashSet<&PathBuf> = request.inputs.iter().collect();
    files.into_iter().partition(|ArtFile { path, .. }| {
        // A shell's `*.png` names earlier outputs too.
        let is_in_company = !named.contains(path) || named.len() > 1;
        is_output(path)
            || is_in_company
                && (is_named_as_output(path) || kept.contains(path) || Mark::of_file(path).is_some())
    })
}

/// The deepest folder that holds all of `files`.
fn common_folder(files: &[PathBuf]) -> PathBuf {
    let shared = |one: PathBuf, other: PathBuf| {
        one.iter().zip(&other).take_while(|(one, other)| one == other).map(|(part, _)| part).collect()
    };
    files.iter().map(|file| file.parent().unwrap_or(file).to_owned()).reduce(shared).unwrap_or_default()
}

fn jobs(request: &Request, files: &[ArtFile]) -> Result<Vec<Job>, PlanError> {
    let paths: Vec<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
    let mut available = Vec::new();
    for variant in &request.variants {
        available.extend(candidates(variant)?);
    }
    let pairs = pair_variants(&paths, &request.variants, &available)?;
    let by_path: HashMap<&PathBuf, &ArtFile> = files.iter().map(|file| (&file.path, file)).collect();
    let files: Vec<&ArtFile> = pairs.iter().map(|(sprite, _)| by_path[sprite]).collect();
    let names = Names::new(&request.inputs, request.output.as_deref(), &files)?;
    if request.palette_output.is_some() && files.len() > 1 && !request.shared {
        return Err(PlanError::Usage(
            "-t and -p name one palette, and there are several sprites; add --shared",
        ));
    }

    let reference_end = format!("{REFERENCE_SUFFIX}.{}", if request.mips { "ktx2" } else { "png" });
    let palette_end =
        format!("{PALETTE_SUFFIX}.{}", request.text_format.map_or("png", TextFormat::extension));
    let palette =
        |stem: &Path| request.palette_output.clone().unwrap_or_else(|| with_end(stem, &palette_end));
    let sprites = pairs.into_iter().zip(&names.stems).map(|((input, variants), stem)| SpriteFiles {
        input,
        variants,
        reference: names.file.map_or_else(|| with_end(stem, &reference_end), Path::to_owned),
        is_named: names.file.is_some(),
    });
    if request.mips && names.file.is_some_and(|file| container_named_by(file).is_none()) {
        return Err(PlanError::Usage("a PNG has no mips; end the output's name in .ktx2, .ktx or .dds"));
    }
    if request.shared {
        let folder = match (&request.inputs[..], request.output.as_ref().filter(|_| names.file.is_none())) {
            (_, Some(folder)) => folder.clone(),
            ([folder], None) if folder.is_dir() => folder.clone(),
            _ => common_folder(&names.stems),
        };
        return Ok(vec![Job { sprites: sprites.collect(), palette: palette(&folder.join("shared")) }]);
    }
    Ok(sprites
        .zip(&names.stems)
        .map(|(sprite, stem)| Job { sprites: vec![sprite], palette: palette(stem) })
        .collect())
}

/// The files that `variant` may mean.
fn candidates(variant: &VariantSource) -> Result<Vec<PathBuf>, PlanError> {
    let fixed: PathBuf =
        variant.path.iter().take_while(|part| !part.to_string_lossy().contains('*')).collect();
    let fixed = if fixed.as_os_str().is_empty() { PathBuf::from(".") } else { fixed };
    Ok(match fixed.is_dir() {
        true => source::scan(&fixed, Builds::Skip)?.files.into_iter().map(|file| file.path).collect(),
        false => fixed.exists().then_some(fixed).into_iter().collect(),
    })
}

/// Where outputs go.
pub struct Names<'a> {
    /// The one output, if the user named it.
    pub file: Option<&'a Path>,
    /// For each input, the path to which an output's ending is added.
    pub stems: Vec<PathBuf>,
}

impl<'a> Names<'a> {
    pub fn new(inputs: &[PathBuf], output: Option<&'a Path>, files: &[&ArtFile]) -> Result<Self, PlanError> {
        let is_picture = |path: &Path| {
            container_named_by(path).is_some()
                || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png"))
        };
        let is_one_file = files.len() == 1 && !inputs.iter().any(|input| input.is_dir());
        let (file, folder) = match output {
            Some(path) if is_directory_path(path) || path.extension().is_none() => (None, Some(path)),
            Some(path) if is_picture(path) && files.len() == 1 => (Some(path), None),
            Some(path) if is_picture(path) => {
                return Err(PlanError::Usage("there are several inputs, so -o must be a folder"));
            }
            Some(_) if is_one_file => {
                return Err(PlanError::Usage(
                    "the output's name must end in .png, .ktx2, .ktx or .dds, or be a folder",
                ));
            }
            folder => (None, folder),
        };
        // Only files that land in one folder can clash, so beside their sprites their whole paths are compared.
        let place = |file: &&ArtFile| match folder {
            Some(_) => file.key.clone(),
            None => file.path.to_string_lossy().as_ref().into(),
        };
        let places: Vec<_> = files.iter().map(place).collect();
        let names = output_names(&places.iter().collect::<Vec<_>>(), "png");
        let stem = |(file, name): (&&ArtFile, String)| {
            let name = Path::new(&name).with_extension("");
            folder.map_or_else(
                || file.path.with_file_name(name.file_name().unwrap_or_default()),
                |folder| folder.join(&name),
            )
        };
        Ok(Self { file, stems: files.iter().zip(names).map(stem).collect() })
    }
}

pub fn with_end(stem: &Path, end: &str) -> PathBuf {
    let mut path = stem.as_os_str().to_owned();
    path.push(end);
    path.into()
}
