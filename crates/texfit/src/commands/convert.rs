//! `texfit convert` from file to file.

use std::{
    io::{BufWriter, IntoInnerError},
    path::{Path, PathBuf},
};

use texfit_runtime::container::WriteError;

use crate::{
    convert::{ConvertError, Converted, Options, Output, convert},
    output::{AtomicFile, Evidence, OutputPolicy, OutputSet, naming::output_names, resolve_path},
    parallel,
    source::{self, ArtFile, Problem, ScanError},
};

/// One file to convert.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Job {
    /// The file to read.
    pub input: PathBuf,
    /// The file to write.
    pub output: PathBuf,
    /// Where the name of `output` comes from.
    pub naming: Naming,
}

/// Where the name of an output comes from, which decides what it may replace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// From `-o FILE`. It replaces any file except an input.
    Explicit,
    /// From the name of a single input. It replaces an earlier output of that input.
    FromFile,
    /// From a path in an input directory. It replaces any earlier output of `convert`.
    FromDirectory,
}

impl Job {
    /// Converts each of `jobs`, on all cores, and calls `on_done` as each ends. With `force`, files that texfit did
    /// not write are replaced too, except inputs.
    pub fn run_all(
        jobs: &[Job],
        output: Output,
        options: &Options,
        force: bool,
        on_done: impl Fn() + Sync,
    ) -> Vec<Result<Converted, ConvertError>> {
        let policy = OutputPolicy::new("convert", jobs.iter().map(|job| &job.input), force);
        parallel::map(jobs, |job| {
            let outcome = job.run(output, options, &policy);
            on_done();
            outcome
        })
    }

    fn run(
        &self,
        output: Output,
        options: &Options,
        policy: &OutputPolicy,
    ) -> Result<Converted, ConvertError> {
        policy.check_not_input(&self.output)?;
        let input = source::read_bytes(&self.input)?;
        let mut writer = BufWriter::new(AtomicFile::new(resolve_path(&self.output)));
        let converted = convert(&input, output, options, &mut writer)?;
        let file = writer.into_inner().map_err(IntoInnerError::into_error);
        let temporary = file.and_then(AtomicFile::close).map_err(WriteError::Io)?;

        let mut outputs = OutputSet::new(policy);
        if self.naming == Naming::FromFile {
            outputs = outputs.with_source(&self.input);
        }
        let evidence = if self.naming == Naming::Explicit { Evidence::Named } else { Evidence::RECORD };
        outputs.add_temporary(&self.output, temporary, evidence);
        outputs.commit()?;
        Ok(converted)
    }
}

/// A job for each file of art in the folder `input`, and the files that cannot be opened.
/// Where `output` lies within `input`, what it holds is not taken for art.
pub fn plan_folder(input: &Path, output: &Path, kind: Output) -> Result<(Vec<Job>, Vec<Problem>), ScanError> {
    let mut scan = source::scan(input, source::Builds::Include)?;
    if let Ok(nested) = resolve_path(output).strip_prefix(resolve_path(input)) {
        scan.files.retain(|file| !file.path.starts_with(input.join(nested)));
    }
    let names = output_names(&scan.files.iter().map(|file| &file.key).collect::<Vec<_>>(), kind.extension());
    let create_job = |(file, name): (ArtFile, String)| Job {
        input: file.path,
        output: output.join(name),
        naming: Naming::FromDirectory,
    };
    Ok((scan.files.into_iter().zip(names).map(create_job).collect(), scan.problems))
}
