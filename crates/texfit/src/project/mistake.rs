//! A message that points at its place in texfit.toml.

use std::{ops::Range, path::Path};

use crate::UnknownWord;

/// Something wrong at one place in texfit.toml.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {message}\n{line:>5} | {text}\n      | {}{}", " ".repeat(column - 1), "^".repeat(*length))]
pub struct Mistake {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
    file: String,
    column: usize,
    length: usize,
    text: String,
}

/// The text of texfit.toml with an index of its lines, so that each message costs only the length of its own line.
pub(super) struct SourceText<'a> {
    path: &'a Path,
    text: &'a str,
    newline_offsets: Vec<usize>,
}

impl<'a> SourceText<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, text, newline_offsets: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    pub fn create_mistake(&self, span: Range<usize>, message: &str) -> Mistake {
        let (before, after) = self.text.split_at_checked(span.start).unwrap_or((self.text, ""));
        let line_start = before.rsplit('\n').next().unwrap_or_default();
        let line_end = after.lines().next().unwrap_or_default();
        Mistake {
            line: self.newline_offsets.partition_point(|offset| *offset < before.len()) + 1,
            message: message.to_owned(),
            file: self.path.display().to_string(),
            column: line_start.chars().count() + 1,
            length: line_end.char_indices().take_while(|(offset, _)| *offset < span.len()).count().max(1),
            text: format!("{line_start}{line_end}").replace(char::is_control, " "),
        }
    }
}

impl Mistake {
    pub(super) fn new(path: &Path, source: &str, span: Range<usize>, message: &str) -> Self {
        SourceText::new(path, source).create_mistake(span, message)
    }

    pub(crate) fn from_toml(path: &Path, source: &str, error: &toml::de::Error) -> Self {
        let mut mistake = Self::new(path, source, error.span().unwrap_or(0..0), error.message());
        // serde lists the unknown key and then the valid ones, each between backticks.
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        if let Some(key) = quoted.next().filter(|_| error.message().starts_with("unknown field")) {
            mistake.message = UnknownWord::new("key", key, quoted).to_string();
        } else if mistake.text.contains(['“', '”', '‘', '’']) {
            mistake.message = "these quotes are curly; use straight ones".to_owned();
        } else if mistake.text.contains('\\') && mistake.message.contains("escape") {
            mistake.message = "a backslash starts an escape here; write / between folders".to_owned();
        }
        mistake
    }
}
