//! The list of a build's inputs, in the syntax of Make that Ninja reads too.
//!
//! Where the two need different spellings of a path, Make's is written. Ninja then finds no such file and reruns
//! the build, so neither tool keeps stale output.

use std::{
    collections::BTreeSet,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use globset::GlobBuilder;

/// A path that a depfile cannot hold.
#[derive(Debug, thiserror::Error)]
#[error("a depfile cannot name {0:?}, which has a control character or is not Unicode; rename it")]
pub struct Unnameable(PathBuf);

/// A rule in which `outputs` depend on `inputs`, and an empty rule for each input, so that Make accepts its deletion.
pub fn depfile<'p>(
    outputs: impl IntoIterator<Item = &'p PathBuf>,
    inputs: impl IntoIterator<Item = &'p PathBuf>,
) -> Result<String, Unnameable> {
    let outputs = outputs.into_iter().map(|path| to_text(path)).collect::<Result<Vec<_>, _>>()?;
    let inputs = inputs.into_iter().map(|path| to_text(path)).collect::<Result<Vec<_>, _>>()?;
    let sorted_inputs: BTreeSet<&str> = inputs.iter().map(String::as_str).collect();

    let targets: Vec<String> = outputs.iter().map(|path| escape_target(path)).collect();
    let mut prerequisites = Vec::new();
    // Make reads `=` in the first prerequisite as an assignment, and has no escape for it that Ninja accepts.
    if inputs.first().is_some_and(|path| path.contains('=')) {
        prerequisites.push("/".to_owned());
    }
    let patterns: Vec<String> = inputs.iter().map(|path| escape_wildcards(path, &sorted_inputs)).collect();
    prerequisites.extend(patterns.iter().map(|pattern| escape_syntax(pattern, '|')));
    let mut text = format!("{}: \\\n  {}\n", targets.join(" "), prerequisites.join(" \\\n  "));
    text.extend(patterns.iter().filter_map(|pattern| create_empty_rule(pattern)));
    Ok(text)
}

/// Ninja rejects a target that is not spelt as an output or as a prerequisite. Make needs another spelling of `%`, `=`
/// and `|` in a target, so a `pattern` with one of them gets no rule.
fn create_empty_rule(pattern: &str) -> Option<String> {
    // Make reads `&:` as the separator of grouped targets.
    let separator = if pattern.ends_with('&') { " :" } else { ":" };
    (!pattern.contains(['%', '=', '|'])).then(|| format!("{}{separator}\n", escape_target(pattern)))
}

fn to_text(path: &Path) -> Result<String, Unnameable> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    let text = text.ok_or_else(|| Unnameable(path.to_owned()))?;
    Ok(text.replace(MAIN_SEPARATOR, "/"))
}

fn escape_target(path: &str) -> String {
    escape_syntax(path, '%').replace('=', "$(strip =)")
}

/// Returns the pattern that Make expands to `path` and to no other of `inputs`.
fn escape_wildcards(path: &str, inputs: &BTreeSet<&str>) -> String {
    let mut path = path.to_owned();
    if path.contains(['*', '?']) || path.contains(r"\=") || matches_other_input(&path, inputs) {
        for wildcard in ['\\', '*', '?', '['] {
            path = path.replace(wildcard, &format!("\\{wildcard}"));
        }
        // Whether Make removes a backslash before `=` depends on the earlier prerequisites, so a wildcard matches it.
        path = path.replace(r"\\=", "?=");
    }
    // Only a directory can end in one of these. `name (2)` would be an archive member, and the rest lose their escapes.
    if path.ends_with([')', ' ', ':', '\\']) {
        path.push_str("/.");
    }
    path
}

/// Whether Make would expand the brackets in `path` to another of `inputs`. If not, it takes them literally.
fn matches_other_input(path: &str, inputs: &BTreeSet<&str>) -> bool {
    let Some((prefix, _)) = path.split_once('[') else { return false };
    let pattern = path.replace('{', "\\{").replace('}', "\\}");
    let Ok(glob) = GlobBuilder::new(&pattern).backslash_escape(true).build() else { return false };
    let matcher = glob.compile_matcher();
    // Skips the inputs with a bracket at the same position, which can be thousands. `\` is the character after `[`.
    let bracket_start = format!("{prefix}[");
    let bracket_end = format!("{prefix}\\");
    let before = inputs.range(prefix..bracket_start.as_str());
    let after = inputs.range(bracket_end.as_str()..).take_while(|input| input.starts_with(prefix));
    before.chain(after).any(|input| matcher.is_match(input))
}

/// Escapes what is special on both sides of a rule, and `side_specific`.
fn escape_syntax(path: &str, side_specific: char) -> String {
    // Make removes one level of escapes from `;` before it expands variables, and another after.
    let path = escape_characters(path, &[' ', '#', ':', ';', side_specific]);
    escape_characters(&path, &[';']).replace('$', "$$")
}

/// Puts a backslash before each of `characters`, and doubles the backslashes that already precede it.
fn escape_characters(text: &str, characters: &[char]) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if characters.contains(&character) {
            let backslash_count = escaped.len() - escaped.trim_end_matches('\\').len();
            escaped.push_str(&"\\".repeat(backslash_count + 1));
        }
        escaped.push(character);
    }
    escaped
}
