//! `texfit build`.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde_json::{Value, json};
use texfit::{
    ByteSize, CacheOptions, Role,
    build::{self, BuildError, Built, Demand, Event, Inputs, Request},
    export,
    output::{Evidence, OutputError, OutputPolicy, OutputSet, resolve_path},
};
use texfit_runtime::manifest::Manifest;

use crate::{
    Effort,
    console::{Console, Failure, Status, problems_json},
    summary::Summary,
    watch::watch,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of art
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The folder that gets a folder for each target
    #[arg(short, long, default_value = "texfit-out")]
    out: PathBuf,
    /// A target from texfit.toml, or a platform; may be repeated [default: every target in texfit.toml]
    #[arg(long = "target", value_name = "NAME")]
    targets: Vec<String>,
    /// The GPU or flash bytes that each target may take, such as 24MiB
    #[arg(long, value_name = "SIZE")]
    budget: Option<ByteSize>,
    /// The role of files that no rule gives one [default: guessed]
    #[arg(long)]
    role: Option<Role>,
    /// Keep to what this engine's own loader draws correctly, and write its sheet data
    #[arg(long, ignore_case = true)]
    engine: Option<texfit::Engine>,
    /// Leave out mips, but where a rule pins them
    #[arg(long)]
    no_mips: bool,
    /// Make animations of numbered sprites, but where a rule says not to
    #[arg(long)]
    animations: bool,
    /// How long to search
    #[arg(long, default_value = "normal")]
    effort: Effort,
    /// Choose and place everything afresh, whatever texfit.lock says
    #[arg(long)]
    refit: bool,
    /// Write nothing; exit with 3 if the budget or a floor cannot be met, and with 1 if texfit.lock is out of date
    #[arg(long, conflicts_with_all = ["depfile", "refit"])]
    check: bool,
    /// Build again after each save, until stopped
    #[arg(long, conflicts_with = "refit")]
    watch: bool,
    /// List the inputs in this file, for Ninja or Make
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Leave out report.html and its pictures
    #[arg(long)]
    no_report: bool,
    /// Also write a self-contained report to DIR/TARGET, to share; it contains the source art
    #[arg(long, value_name = "DIR", conflicts_with_all = ["no_report", "check"])]
    report_dir: Option<PathBuf>,
    /// Neither read nor write the cache, whose folder is TEXFIT_CACHE and whose limit is TEXFIT_CACHE_SIZE
    #[arg(long)]
    no_cache: bool,
}

impl Arguments {
    fn request(&self, force: bool) -> Result<Request, Failure> {
        let Self { budget, engine, role, no_mips, animations, refit, .. } = *self;
        Ok(Request {
            art: self.dir.clone(),
            out: self.out.clone(),
            targets: self.targets.clone(),
            budget,
            engine,
            role,
            no_mips,
            animations,
            effort: self.effort.into(),
            refit,
            report: !self.no_report,
            report_directory: self.report_dir.clone(),
            force,
            cache: if self.no_cache { None } else { cache_options()? },
        })
    }
}

fn cache_options() -> Result<Option<CacheOptions>, Failure> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let limit = variable("TEXFIT_CACHE_SIZE").map(|size| size.to_string_lossy().parse()).transpose();
    let limit = limit.map_err(|error| Failure::usage(format_args!("TEXFIT_CACHE_SIZE: {error}")))?;
    let folder = variable("TEXFIT_CACHE").map(PathBuf::from).or_else(CacheOptions::users_folder);
    Ok(folder.map(|folder| CacheOptions { folder, limit: limit.unwrap_or(CacheOptions::LIMIT) }))
}

pub fn run(arguments: Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let request = arguments.request(force)?;
    if !arguments.watch {
        return run_once(&arguments, &request, console);
    }
    // No save can mend a folder that is not there.
    build::inputs(&request).map_err(failure)?;
    watch(&request, || {
        if let Err(failure) = run_once(&arguments, &request, console) {
            console.fail(failure);
        }
        console.status(format_args!("watching {} for changes; Ctrl+C stops", request.art.display()));
    })
}

fn run_once(arguments: &Arguments, request: &Request, console: &Console) -> Result<(), Failure> {
    let warnings = Mutex::new(Vec::new());
    let listener = |event: Event| match event {
        Event::Stage { target, doing, work } => console.start_stage(format!("{target}: {doing}"), work),
        Event::Advance(work) => console.advance(work),
        Event::Warning(warning) => {
            console.warn(warning);
            warnings.lock().expect("nothing panics under this lock").push(warning.to_owned());
        }
    };
    if let Some(path) = &arguments.depfile {
        check_depfile_path(path, request)?;
    }
    let builds =
        if arguments.check { build::check(request, &listener) } else { build::run(request, &listener) };
    let builds = builds.map_err(failure)?;
    if let Some(path) = &arguments.depfile {
        write_depfile(path, request, &builds)?;
    }
    let summaries: Vec<Summary> = builds.iter().map(|built| Summary::new(built, !arguments.check)).collect();
    let text = summaries.iter().map(Summary::to_string).collect::<Vec<_>>().join("\n");
    console.result(&text, &json!({ "targets": summaries, "warnings": warnings }))
}

/// Fails before the build changes anything, if the depfile could not be written afterwards.
fn check_depfile_path(path: &Path, request: &Request) -> Result<(), Failure> {
    check_depfile_is_not_output(path, request)?;
    if path.symlink_metadata().is_err() && !resolve_path(path).exists() {
        return Ok(());
    }
    let policy = create_depfile_policy(request, &build::inputs(request).map_err(failure)?);
    policy.check_path(path, Evidence::Mark(&is_depfile)).map_err(convert_depfile_error)
}

fn check_depfile_is_not_output(path: &Path, request: &Request) -> Result<(), Failure> {
    if build::is_output_path(request, path) {
        return Err(Failure::usage(format_args!(
            "--depfile: {} is an output of this build; choose another path",
            path.display()
        )));
    }
    Ok(())
}

fn write_depfile(path: &Path, request: &Request, builds: &[Built]) -> Result<(), Failure> {
    // The build may have added an output at `path`.
    check_depfile_is_not_output(path, request)?;
    let inputs = build::inputs(request).map_err(failure)?;
    let manifests: Vec<PathBuf> = builds.iter().map(|built| built.folder.join(Manifest::FILE_NAME)).collect();
    let text =
        export::depfile(&manifests, inputs.folders.iter().chain(&inputs.files)).map_err(Failure::new)?;
    let policy = create_depfile_policy(request, &inputs);
    let outputs = OutputSet::new(&policy).with_file(path, text, Evidence::Mark(&is_depfile));
    outputs.commit().map_err(convert_depfile_error)
}

fn create_depfile_policy(request: &Request, inputs: &Inputs) -> OutputPolicy {
    OutputPolicy::new("build", &inputs.files, request.force)
}

/// Whether the file at `path` is empty, as `mktemp` leaves it, or is a rule that makes a manifest from a list of
/// files, followed by empty rules.
fn is_depfile(path: &Path) -> bool {
    let Ok(text) = std::fs::read_to_string(path) else { return false };
    let mut lines = text.lines();
    let rule_end = format!("{}: \\", Manifest::FILE_NAME);
    lines.next().is_none_or(|rule| rule.ends_with(&rule_end))
        && lines.all(|line| line.starts_with("  ") || line.ends_with(':'))
}

fn convert_depfile_error(error: OutputError) -> Failure {
    let status = if matches!(error, OutputError::IsInput(_)) { Status::Usage } else { Status::Failed };
    Failure { status, ..Failure::new(format_args!("--depfile: {error}")) }
}

fn failure(error: BuildError) -> Failure {
    let (status, details) = match &error {
        BuildError::NoTarget
        | BuildError::UnknownTarget(_)
        | BuildError::Contradiction { .. }
        | BuildError::ReportDirectory { .. } => (Status::Usage, json!({})),
        BuildError::Assets(problems) => (Status::Failed, json!({ "files": problems_json(problems) })),
        BuildError::Floors(problems) => (Status::OverBudget, json!({ "files": problems_json(problems) })),
        BuildError::StaleLock { changes, .. } => (Status::Failed, json!({ "changes": changes })),
        BuildError::Budget(shortfall) => {
            let largest = shortfall.demands.iter().take(20);
            let largest = largest.map(|Demand { key, bytes, reason }| {
                let asset = key.as_str();
                json!({ "asset": asset, "bytes": bytes, "reason": reason })
            });
            let details = json!({
                "target": shortfall.target,
                "budget": shortfall.budget,
                "smallest_budget": shortfall.smallest_budget,
                "largest": largest.collect::<Value>(),
            });
            (Status::OverBudget, details)
        }
        _ => (Status::Failed, json!({})),
    };
    Failure { status, message: error.to_string(), details }
}
