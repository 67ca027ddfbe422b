//! `texfit tilemap` and `texfit preview` from file to file.

use std::{
    collections::BTreeSet,
    fmt::Display,
    path::{Path, PathBuf},
};

use texfit_runtime::Size;

use crate::{
    export::firmware::{self, Firmware},
    output::{
        Evidence, OutputError, OutputPolicy, OutputSet, PngOptions, encode_png,
        naming::{clash_message, clashes},
        resolve_path,
    },
    parallel,
    raster::Distortion,
    source::{self, ArtFile, Builds, Inputs, ScanError},
    tilemap::{Cost, Grid, Key, NameOptions, Packing, PixelFormat, Sheet, every_format, two_by_two},
};

/// What to convert. An option that is set here overrides the same one in a file's name.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Images, and folders of them. With none, it is the images in the current folder but not below it.
    pub inputs: Vec<PathBuf>,
    /// The folder for all outputs. By default each goes beside its input.
    pub output: Option<PathBuf>,
    /// Where the tiles are.
    pub grid: Grid,
    /// The format of a pixel.
    pub format: Option<PixelFormat>,
    /// What stands for transparency in a format without alpha.
    pub key: Option<Key>,
    /// Stores equal and mirrored tiles once.
    pub dedupe: bool,
    /// What the outputs are for.
    pub firmware: Firmware,
    /// Replaces files that texfit did not write, except inputs.
    pub force: bool,
}

/// Why nothing could be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A folder could not be listed.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// The inputs hold no image.
    #[error("there is no image to convert; those called `preview` are passed over")]
    NoImages,
}

/// What a run did.
#[derive(Debug)]
pub struct Outcomes<Done> {
    /// Each input that worked.
    pub done: Vec<(PathBuf, Done)>,
    /// Each file that did not, with the cause and the way out.
    pub failures: Vec<(PathBuf, String)>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// One converted image.
#[derive(Debug, Clone, PartialEq)]
pub struct Converted {
    /// Its name in source code.
    pub identifier: String,
    /// What was written for it.
    pub files: Vec<PathBuf>,
    /// The format of a pixel.
    pub format: PixelFormat,
    /// The size of a tile.
    pub tile: Size,
    /// How many tiles it has, and how many of them are stored.
    pub tiles: [usize; 2],
    /// Its pixels, palette and map.
    pub bytes: usize,
    /// How far it is from its source.
    pub distortion: Distortion,
}

/// One input, with what its name says.
struct Job {
    file: ArtFile,
    named: NameOptions,
    folder: PathBuf,
}

type Warned<Done> = Result<(Done, Vec<String>), String>;

fn text(error: impl ToString) -> String {
    error.to_string()
}

impl Request {
    /// Writes the source for each image, and the headers that it needs.
    pub fn convert(&self) -> Result<Outcomes<Converted>, RunError> {
        let claims =
            |job: &Job| self.firmware.emit.claimed_names(&self.firmware.emit.identifier(&job.named.name));
        let (jobs, mut outcomes) = self.list_jobs()?;
        let policy = self.create_policy("tilemap", &jobs);
        run_jobs(jobs, claims, |job| self.convert_one(job, &policy), &mut outcomes);
        let directories: BTreeSet<PathBuf> =
            outcomes.done.iter().map(|(_, done)| done.files[0].with_file_name("")).collect();
        for directory in directories {
            if let Err(error) = self.write_shared_headers(&directory, &policy, &mut outcomes.warnings) {
                outcomes.failures.push((directory, text(error)));
            }
        }
        Ok(outcomes)
    }

    /// A header that the user wrote or edited stays, even with `force`: it takes the place of texfit's.
    fn write_shared_headers(
        &self,
        directory: &Path,
        policy: &OutputPolicy,
        warnings: &mut Vec<String>,
    ) -> Result<(), OutputError> {
        let reads_flash = |bytes: &[u8]| source::text(bytes).contains("pgm_read_byte");
        let mut outputs = OutputSet::new(policy);
        for (name, bytes) in self.firmware.shared_headers() {
            let path = resolve_path(directory).join(name);
            if firmware::is_user_modified_header(&path) {
                continue;
            }
            if std::fs::read(&path).is_ok_and(|old| reads_flash(&old) != reads_flash(&bytes)) {
                warnings.push(
                    "--progmem has changed, and so has Bitmap.h; \
                     on AVR, convert this folder's other images again"
                        .to_owned(),
                );
            }
            outputs.add_file(&path, bytes, Evidence::Mark(&|path| !firmware::is_user_modified_header(path)));
        }
        outputs.commit()
    }

    /// Writes `preview.NAME.png` for each image: in four formats, or in all of them with labels.
    pub fn preview(&self, all: bool) -> Result<Outcomes<(PathBuf, Vec<Cost>)>, RunError> {
        let name = |job: &Job| format!("preview.{}.png", job.named.name);
        let (jobs, mut outcomes) = self.list_jobs()?;
        let policy = self.create_policy("preview", &jobs);
        let preview = |job: &Job| {
            let mut warnings = Vec::new();
            let (sheet, packing) = self.read(job, &mut warnings)?;
            if sheet.size().longest_side() > Size::MAX_SIDE / 4 {
                return Err(format!(
                    "it is {}, and a preview takes at most {} a side",
                    sheet.size(),
                    Size::MAX_SIDE / 4
                ));
            }
            let (picture, costs) =
                if all { every_format(&sheet, &packing) } else { two_by_two(&sheet, &packing) }
                    .map_err(text)?;
            let path = job.folder.join(name(job));
            let mut outputs = OutputSet::new(&policy).with_source(&job.file.path);
            outputs.add_file(&path, encode_png(&picture, PngOptions::default()), Evidence::RECORD);
            outputs.commit().map_err(text)?;
            Ok(((path, costs), warnings))
        };
        run_jobs(jobs, |job| vec![name(job)], preview, &mut outcomes);
        Ok(outcomes)
    }

    fn create_policy(&self, command: &'static str, jobs: &[Job]) -> OutputPolicy {
        OutputPolicy::new(command, jobs.iter().map(|job| &job.file.path), self.force)
    }

    /// Returns a job for each input, and the failures and warnings so far.
    fn list_jobs<Done>(&self) -> Result<(Vec<Job>, Outcomes<Done>), RunError> {
        let Inputs { mut files, mut failures, mut warnings } = match &self.inputs[..] {
            [] => Inputs::in_current_folder()?,
            inputs => Inputs::list(inputs, Builds::Skip)?,
        };
        warnings.extend(source::first_frame_warning(&files));
        for preview in files.extract_if(.., |file| NameOptions::is_preview(&file.key)) {
            let is_named_alone = self.inputs.contains(&preview.path) && !preview.key.stem().contains('.');
            warnings.extend(
                is_named_alone
                    .then(|| format!("passed over {}: that name is for previews", preview.path.display())),
            );
        }
        if files.is_empty() && failures.is_empty() {
            return Err(RunError::NoImages);
        }
        let mut jobs = Vec::new();
        for file in files {
            let folder = self.output.clone().unwrap_or_else(|| file.path.with_file_name(""));
            match NameOptions::of(&file.key) {
                Ok(named) => jobs.push(Job { file, named, folder }),
                Err(error) => failures.push((file.path, text(error))),
            }
        }
        Ok((jobs, Outcomes { done: Vec::new(), failures, warnings }))
    }

    fn read(&self, job: &Job, warnings: &mut Vec<String>) -> Result<(Sheet, Packing), String> {
        fn chosen<T: PartialEq + Display>(
            flag: Option<T>,
            named: Option<T>,
            warnings: &mut Vec<String>,
        ) -> Option<T> {
            if let Some((flag, named)) =
                flag.as_ref().zip(named.as_ref()).filter(|(flag, named)| flag != named)
            {
                warnings.push(format!("{flag} on the command line overrides {named} in its name"));
            }
            flag.or(named)
        }
        let tile = chosen(self.grid.tile, job.named.tile, warnings);
        let (format, key) =
            (chosen(self.format, job.named.format, warnings), chosen(self.key, job.named.key, warnings));
        let mut sheet = Sheet::cut(source::read(&job.file.path).map_err(text)?, Grid { tile, ..self.grid })
            .map_err(text)?;
        key.into_iter().for_each(|key| sheet.clear_painted_key(key, format));
        let format = format.unwrap_or(self.firmware.default_format(&sheet));
        Ok((
            self.firmware.arranged(sheet),
            Packing { key, dedupe: self.dedupe, ..self.firmware.packing(format) },
        ))
    }

    fn convert_one(&self, job: &Job, policy: &OutputPolicy) -> Warned<Converted> {
        let mut warnings = Vec::new();
        let (sheet, packing) = self.read(job, &mut warnings)?;
        let packed = sheet.pack(&packing).map_err(text)?;
        warnings.extend(packed.key_warning());
        let identifier = self.firmware.emit.identifier(&job.named.name);
        warnings.extend(self.firmware.emit.name_warning(&identifier));
        let files = self.firmware.files(&identifier, &packed).map_err(text)?;
        let paths = files.iter().map(|(name, _)| job.folder.join(name)).collect();
        let evidence = Evidence::Record(&firmware::is_generated_source);
        let mut outputs = OutputSet::new(policy).with_source(&job.file.path);
        for (name, bytes) in files {
            outputs.add_file(&job.folder.join(name), bytes, evidence);
        }
        // A palette or a map from an earlier run would no longer match the pixels.
        for name in self.firmware.emit.file_names(&identifier) {
            outputs.add_obsolete(job.folder.join(name), evidence);
        }
        outputs.commit().map_err(text)?;
        let converted = Converted {
            identifier,
            files: paths,
            format: packed.format,
            tile: packed.tile,
            tiles: [packed.grid.area(), packed.stored_tiles()],
            bytes: self.firmware.bytes(&packed),
            distortion: sheet.distortion(&packed),
        };
        Ok((converted, warnings))
    }
}

/// Does `work` for each of `jobs` that `claims` no name that another in its directory does.
fn run_jobs<Done: Send>(
    jobs: Vec<Job>,
    claims: impl Fn(&Job) -> Vec<String>,
    work: impl Fn(&Job) -> Warned<Done> + Sync,
    outcomes: &mut Outcomes<Done>,
) {
    let list_claims = |job: &Job| {
        let directory = resolve_path(&job.folder);
        claims(job).into_iter().map(|name| (directory.clone(), name)).collect()
    };
    let clashes = clashes(&jobs.iter().map(list_claims).collect::<Vec<_>>());
    let results = parallel::map(jobs.iter().zip(clashes), |(job, clash)| match clash {
        Some((other, name)) => Err(clash_message(&name, jobs[other].file.path.display())),
        None => work(job),
    });
    for (Job { file: ArtFile { path, .. }, .. }, result) in jobs.into_iter().zip(results) {
        match result {
            Ok((done, notes)) => {
                outcomes.warnings.extend(notes.iter().map(|note| format!("{}: {note}", path.display())));
                outcomes.done.push((path, done));
            }
            Err(cause) => outcomes.failures.push((path, cause)),
        }
    }
}
