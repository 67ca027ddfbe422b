//! Finds the patterns that match a key, without testing every pattern.
//!
//! Literal paths are looked up in a hash map. A glob is tested only if the key contains a substring that the glob
//! requires, and one Aho-Corasick pass finds all of those. One `GlobSet` would not do: it tests the globs that
//! share an extension one by one.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use globset::GlobSet;

use super::pattern::Pattern;
use crate::{AssetKey, key::fold};

/// Substrings of which every key that matches a glob contains at least one.
type Requirement<'a> = Vec<&'a str>;

/// An index over a list of patterns.
#[derive(Debug, Default)]
pub struct PatternIndex {
    /// The indices of the patterns with each normalised text.
    literals: HashMap<String, Vec<usize>>,
    globs: Vec<Option<GlobSet>>,
    substring_searcher: Option<AhoCorasick>,
    /// For each substring of `substring_searcher`, the indices of the patterns that it makes candidates.
    substring_patterns: Vec<Vec<usize>>,
    /// The indices of the globs that require no substring, such as `**`.
    unfiltered_patterns: Vec<usize>,
}

impl PatternIndex {
    pub fn new(patterns: &[&Pattern]) -> Self {
        let mut index = Self::default();
        let mut glob_requirements = Vec::new();
        for (pattern_index, pattern) in patterns.iter().enumerate() {
            index.literals.entry(pattern.normalised.clone()).or_default().push(pattern_index);
            index.globs.push(pattern.glob.clone());
            if pattern.glob.is_some() {
                glob_requirements.push((pattern_index, list_requirements(&pattern.normalised)));
            }
        }

        // The substring that the fewest globs share leaves the fewest candidates for a key.
        let mut use_counts: HashMap<&str, usize> = HashMap::default();
        for substring in glob_requirements.iter().flat_map(|(_, requirements)| requirements).flatten() {
            *use_counts.entry(substring).or_default() += 1;
        }
        let rank_requirement = |requirement: &&Requirement| {
            let use_count = requirement.iter().map(|substring| use_counts[substring]).max();
            let length = requirement.iter().map(|substring| substring.len()).min();
            (use_count, std::cmp::Reverse(length))
        };
        let mut substring_patterns: HashMap<&str, Vec<usize>> = HashMap::default();
        for (pattern_index, requirements) in &glob_requirements {
            let Some(requirement) = requirements.iter().min_by_key(rank_requirement) else {
                index.unfiltered_patterns.push(*pattern_index);
                continue;
            };
            for substring in requirement {
                substring_patterns.entry(substring).or_default().push(*pattern_index);
            }
        }
        let searcher = AhoCorasick::new(substring_patterns.keys());
        index.substring_searcher = Some(searcher.expect("the patterns total less than 2 GiB"));
        index.substring_patterns = substring_patterns.into_values().collect();
        index
    }

    /// The indices of the patterns that match `key`, in ascending order.
    pub fn find_matches(&self, key: &AssetKey) -> Vec<usize> {
        let key = fold(key.as_str());
        let mut matches = self.find_glob_candidates(&key);
        matches.retain(|&index| self.globs[index].as_ref().is_some_and(|glob| glob.is_match(&key)));

        let directories = key.match_indices('/').map(|(end, _)| &key[..end]);
        let paths = directories.chain([key.as_str()]);
        matches.extend(paths.filter_map(|path| self.literals.get(path)).flatten());
        matches.sort_unstable();
        matches.dedup();
        matches
    }

    fn find_glob_candidates(&self, folded_key: &str) -> Vec<usize> {
        let mut candidates = self.unfiltered_patterns.clone();
        for found in
            self.substring_searcher.iter().flat_map(|searcher| searcher.find_overlapping_iter(folded_key))
        {
            candidates.extend(&self.substring_patterns[found.pattern().as_usize()]);
        }
        candidates
    }
}

/// One requirement for each literal run of the valid `glob`, and for each `{a,b}` of literals.
fn list_requirements(glob: &str) -> Vec<Requirement<'_>> {
    let mut requirements = Vec::new();
    let mut rest = glob;
    while !rest.is_empty() {
        let (token, tail) = rest.split_at(get_token_length(rest));
        let substrings = match token.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')) {
            Some(alternatives) => alternatives.split(',').collect(),
            None => vec![token],
        };
        // `**/` can match nothing, not even its slash.
        let requirement: Requirement = substrings.iter().map(|text| text.trim_matches('/')).collect();
        if requirement.iter().all(|text| !text.is_empty() && !text.contains(SPECIAL_CHARACTERS)) {
            requirements.push(requirement);
        }
        rest = tail;
    }
    requirements
}

const SPECIAL_CHARACTERS: [char; 5] = ['*', '?', '[', '{', '}'];

/// The bytes of the wildcard, class, group of alternatives or literal run that `glob` starts with.
fn get_token_length(glob: &str) -> usize {
    match glob.as_bytes() {
        [b'[', class @ ..] => {
            // The first member of a class may be `]`.
            let members_start = if matches!(class, [b'!' | b'^', ..]) { 3 } else { 2 };
            let end = glob.bytes().skip(members_start).position(|byte| byte == b']');
            end.map_or(glob.len(), |offset| members_start + offset + 1)
        }
        [b'{', ..] => {
            let mut length = 1;
            while length < glob.len() && !glob[length..].starts_with('}') {
                length += get_token_length(&glob[length..]);
            }
            glob.len().min(length + 1)
        }
        _ => glob.find(SPECIAL_CHARACTERS).unwrap_or(glob.len()).max(1),
    }
}

#[cfg(test)]
mod tests {
    use globset::GlobBuilder;

    use super::*;

    fn create_index(texts: &[String]) -> PatternIndex {
        let patterns: Vec<Pattern> = texts.iter().map(|text| Pattern::new(text.clone()).unwrap()).collect();
        PatternIndex::new(&patterns.iter().collect::<Vec<_>>())
    }

    #[test]
    fn index_agrees_with_testing_each_pattern() {
        let glob_tokens = [
            "a",
            "b",
            "é",
            ",",
            "/",
            "*",
            "?",
            "**",
            "**/",
            "/**",
            "[ab]",
            "[!a]",
            "[]a]",
            "[}]",
            "{a,b}",
            "{ab,}",
            "{a*,b/}",
            "{a,{b,é}}",
            "{[,}],b}",
            "]",
        ];
        let key_tokens = ["a", "b", "é", ",", "a/", "b/", "]", "}", "[ab]"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut create_text = |tokens: &[&str]| -> String {
            let text: String =
                (0..random.usize(1..5)).map(|_| tokens[random.usize(..tokens.len())]).collect();
            text.trim_matches('/').to_owned()
        };
        let texts: Vec<String> = (0..600).map(|_| create_text(&glob_tokens)).collect();
        let compile_reference = |text: &String| {
            let literal = globset::escape(text);
            let forms = [text, &literal, &format!("{literal}/**")];
            GlobSet::new(forms.map(|form| GlobBuilder::new(form).literal_separator(true).build().unwrap()))
                .unwrap()
        };
        let references: Vec<GlobSet> = texts.iter().map(compile_reference).collect();
        let index = create_index(&texts);
        for _ in 0..600 {
            let key = create_text(&key_tokens);
            let expected: Vec<usize> =
                (0..texts.len()).filter(|&index| references[index].is_match(&key)).collect();
            assert_eq!(index.find_matches(&key.as_str().into()), expected, "{key}");
        }
    }

    #[test]
    fn key_is_tested_against_few_of_thousands_of_globs() {
        let templates = ["characters/unit#/*.png", "**/*_#_x.png", "characters/{left#_,right#_}*.png"];
        let expand = |number: usize| templates.map(|template| template.replace('#', &format!("{number:04}")));
        let index = create_index(&(0..1000).flat_map(expand).collect::<Vec<_>>());
        let key = "characters/unit0007/walk_0500_x.png";
        assert_eq!(index.find_glob_candidates(key).len(), 2);
        assert_eq!(index.find_matches(&key.into()), [7 * 3, 500 * 3 + 1]);
    }
}
