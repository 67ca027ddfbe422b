//! Help with a misspelt word.

use std::fmt;

/// A word that is not among the valid ones. Its message names the nearest of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownWord {
    kind: &'static str,
    word: String,
    valid: Vec<String>,
}

impl UnknownWord {
    /// `word` is not a `kind`, such as a role or a format, because it is none of `valid`.
    pub fn new(kind: &'static str, word: &str, valid: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { kind, word: word.to_owned(), valid: valid.into_iter().map(|word| word.to_string()).collect() }
    }

    fn nearest(&self) -> Option<&str> {
        let word = self.word.to_lowercase();
        let likeness = |valid: &&String| strsim::jaro_winkler(&word, valid);
        let nearest = self.valid.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        nearest.filter(|valid| likeness(valid) > 0.7).map(String::as_str)
    }
}

impl fmt::Display for UnknownWord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "unknown {} `{}`; ", self.kind, self.word.escape_debug())?;
        match self.nearest() {
            Some(nearest) => write!(formatter, "did you mean `{nearest}`?"),
            None => write!(formatter, "choose from {}", self.valid.join(", ")),
        }
    }
}

impl std::error::Error for UnknownWord {}
