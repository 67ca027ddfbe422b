//! Results on standard output; progress, warnings and errors on standard error.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

/// An exit status other than success.
#[derive(Clone, Copy)]
pub enum Status {
    Failed = 1,
    Usage = 2,
    OverBudget = 3,
}

/// Why a command failed.
pub struct Failure {
    pub status: Status,
    pub message: String,
    /// An object of further fields for `--json`, or null if the result has been printed.
    pub details: Value,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { status: Status::Failed, message: message.to_string(), details: json!({}) }
    }

    pub fn usage(message: impl ToString) -> Self {
        Self { status: Status::Usage, ..Self::new(message) }
    }

    /// Blames the file at `path` for an error.
    pub fn about<Cause: std::fmt::Display>(path: &Path) -> impl FnOnce(Cause) -> Self {
        move |cause| Self::new(format_args!("{}: {cause}", path.display()))
    }

    /// Names each file with its cause, if there are any, for a command that has printed its result.
    pub fn of_files<'a>(failures: impl Iterator<Item = (&'a PathBuf, &'a String)>) -> Result<(), Self> {
        let lines: Vec<String> =
            failures.map(|(path, cause)| format!("{}: {cause}", path.display())).collect();
        if lines.is_empty() {
            Ok(())
        } else {
            Err(Self { details: Value::Null, ..Self::new(lines.join("\nerror: ")) })
        }
    }
}

pub struct Console {
    quiet: bool,
    json: bool,
    /// It draws nothing unless standard error is a terminal.
    bar: ProgressBar,
}

impl Console {
    pub fn new(quiet: bool, json: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}% {eta:>4}")
            .expect("the template is valid");
        Self {
            quiet,
            json,
            bar: if quiet { ProgressBar::hidden() } else { ProgressBar::no_length().with_style(style) },
        }
    }

    pub fn start_stage(&self, label: String, work: u64) {
        self.bar.set_length(work);
        self.bar.set_message(label);
        self.bar.reset();
    }

    pub fn advance(&self, work: u64) {
        self.bar.inc(work);
    }

    pub fn warn(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| print_diagnostic(format_args!("warning: {message}")));
    }

    /// News that is neither a result nor a warning.
    pub fn status(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            print_diagnostic(message);
        }
    }

    /// Prints a command's result, for people or for scripts.
    pub fn result(&self, text: &str, json: &Value) -> Result<(), Failure> {
        self.bar.finish_and_clear();
        match (self.json, self.quiet) {
            (true, _) => self.print(&format!("{json:#}\n")),
            (false, false) => self.print(text),
            (false, true) => Ok(()),
        }
    }

    /// Names the `file` that `source` was saved to, or else prints `source`. That is the command's purpose, so `--quiet` does not stop it.
    pub fn source(&self, source: &str, file: Option<&Path>) -> Result<(), Failure> {
        match file {
            Some(path) => {
                self.result(&format!("{}\n", path.display()), &json!({ "file": path.to_string_lossy() }))
            }
            None if self.json => self.result("", &json!({ "source": source })),
            None => self.print(source),
        }
    }

    /// Prints the result for the `files` that worked, and then fails if others did not.
    pub fn result_with_failures(
        &self,
        text: &str,
        files: Vec<Value>,
        failures: &[(PathBuf, String)],
    ) -> Result<(), Failure> {
        let failed: Value = failures
            .iter()
            .map(|(path, cause)| json!({ "file": path.to_string_lossy(), "cause": cause }))
            .collect();
        self.result(text, &json!({ "files": files, "failed": failed }))?;
        Failure::of_files(failures.iter().map(|(path, cause)| (path, cause)))
    }

    /// A reader that stops early, as `head` does, is no failure.
    pub fn print(&self, text: &str) -> Result<(), Failure> {
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::new(error)),
            _ => Ok(()),
        }
    }

    pub fn fail(&self, Failure { status, message, mut details }: Failure) -> ExitCode {
        self.bar.finish_and_clear();
        print_diagnostic(format_args!("error: {message}"));
        if self.json && details.is_object() {
            details["error"] = message.into();
            // The status and the message above already report the failure.
            let _ = self.print(&format!("{details:#}\n"));
        }
        ExitCode::from(status as u8)
    }
}

/// Unlike `eprintln!`, this does not panic if standard error is closed or full. There is nowhere to report that.
fn print_diagnostic(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// `count` with its noun, which takes an s unless there is one.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Problems with files, for `--json`.
pub fn problems_json(problems: &[texfit::source::Problem]) -> Value {
    problems.iter().map(|problem| json!({ "file": problem.key.as_str(), "cause": problem.message })).collect()
}
