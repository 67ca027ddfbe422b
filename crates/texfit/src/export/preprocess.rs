//! The part of the C preprocessor that fills in a template. WGSL and Rust have none of their own.

/// What is known when a template is filled in. Directives about any other name are left for the user's compiler.
#[derive(Debug, Default)]
pub struct Macros {
    /// Names for `#ifdef` and `#ifndef`, and whether each is defined.
    pub switches: Vec<(&'static str, bool)>,
    /// Words, and the text that replaces each. Text that is empty or starts with a comma takes no space before it.
    pub words: Vec<(&'static str, String)>,
}

impl Macros {
    pub fn apply(&self, source: &str) -> String {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let mut filled = String::with_capacity(source.len());
        for piece in self.choose_lines(source).split_inclusive(|letter| !is_in_word(letter)) {
            let (word, after) =
                piece.split_at(piece.find(|letter| !is_in_word(letter)).unwrap_or(piece.len()));
            let text = self.words.iter().find(|(name, _)| *name == word).map(|(_, text)| text.as_str());
            if text.is_some_and(|text| text.is_empty() || text.starts_with(',')) && filled.ends_with(' ') {
                filled.pop();
            }
            filled.extend([text.unwrap_or(word), after]);
        }
        filled
    }

    fn choose_lines(&self, source: &str) -> String {
        let switch =
            |name: &str| self.switches.iter().find(|(known, _)| *known == name).map(|(_, is_on)| *is_on);
        // For each open condition, whether its lines are taken, or `None` if that is left to the user.
        let mut open: Vec<Option<bool>> = Vec::new();
        let mut chosen = String::new();
        for line in source.lines() {
            let (directive, name) = line.split_once(' ').unwrap_or((line, ""));
            let is_settled_directive = match directive {
                "#ifdef" | "#ifndef" => {
                    open.push(switch(name).map(|is_on| is_on == (directive == "#ifdef")));
                    switch(name).is_some()
                }
                "#if" => {
                    open.push(None);
                    false
                }
                "#else" => {
                    open.last_mut().and_then(Option::as_mut).map(|is_taken| *is_taken = !*is_taken).is_some()
                }
                "#endif" => open.pop().flatten().is_some(),
                _ => false,
            };
            if !is_settled_directive && !open.contains(&Some(false)) {
                chosen.extend([line, "\n"]);
            }
        }
        chosen
    }
}
