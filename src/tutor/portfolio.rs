//! All that a learner has written for a course, as one file.

use super::course::Course;
use super::progress::Written;
use crate::shell::editing::entries;
use crate::shell::editing::outline::{Piece, pieces};
use crate::shell::{Language, Shell};
use crate::source::Source;

/// The pieces of code that are in force, in an order in which they load.
pub struct Portfolio(Vec<Piece>);

fn comment(text: &str, language: Language) -> String {
    let lines = text.lines().map(|line| format!("{} {line}", language.pick("//", ";;")));
    lines.collect::<Vec<_>>().join("\n")
}

fn name(piece: &Piece) -> Option<&str> {
    piece.function.as_ref().map(|function| function.name.as_str())
}

impl Portfolio {
    /// `reader` only tells what has a syntax error. Such code is kept as a comment.
    pub fn of<'a>(written: impl IntoIterator<Item = &'a Written>, reader: &Shell) -> Self {
        let mut portfolio = Self(Vec::new());
        let files = &reader.options().platform.files;
        let whole = |written: &Written| match entries::is_saved_session(&written.text) {
            true => written.to_code().entries(files),
            false => vec![(Source::new("", &written.text), Some(written.language))],
        };
        for (Source { text, .. }, language) in written.into_iter().flat_map(whole) {
            let language = language.unwrap_or_else(|| entries::by_look(&text));
            let text =
                if reader.can_read(&text, language) { text } else { comment(&text, language) };
            pieces(&text, language).into_iter().for_each(|piece| portfolio.add(piece));
        }
        portfolio
    }

    /// A new definition takes the old one's place, unless something there would not load without it.
    fn add(&mut self, piece: Piece) {
        let replaces = |old: &Piece| matches!((&piece.function, &old.function), (Some(new), Some(old)) if new.replaces(old));
        let Some((at, own_name)) = self.0.iter().rposition(replaces).zip(name(&piece)) else {
            if !self.0.contains(&piece) {
                self.0.push(piece);
            }
            return;
        };
        let later = &self.0[at + 1..];
        // Only the Lisp needs a name to be defined before it is used.
        let is_ordered = |piece: &Piece| piece.language == Language::Lisp;
        let needs_later = is_ordered(&piece)
            && later.iter().any(|it| name(it).is_none_or(|name| piece.mentions(name)));
        if !needs_later {
            self.0[at] = piece;
            return;
        }
        if !later.iter().any(|it| is_ordered(it) && it.mentions(own_name)) {
            self.0.remove(at);
        }
        self.0.push(piece);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a function with this Rhai name is used by another.
    pub fn uses(&self, function: &str) -> bool {
        let mut others = self.0.iter().filter(|piece| name(piece).is_some_and(|it| it != function));
        others.any(|piece| piece.mentions(function))
    }

    pub fn definition(&self, function: &str) -> Option<&Piece> {
        self.0.iter().rfind(|piece| name(piece) == Some(function))
    }

    pub fn remove(&mut self, function: &str) {
        self.0.retain(|piece| name(piece) != Some(function));
    }

    pub fn texts_in(&self, language: Language) -> Vec<String> {
        self.0.iter().filter(|piece| piece.language == language).map(Piece::terminated).collect()
    }

    /// Adds the starter of each step that has no code yet, before the code of the later steps.
    pub fn fill_in(&mut self, course: &Course, language: Language) {
        let mut next = self.0.len();
        for (index, step) in course.steps.iter().enumerate().rev() {
            let function = step.function(Language::Rhai);
            if let Some(at) = self.0.iter().position(|piece| name(piece) == Some(&function)) {
                next = next.min(at);
                continue;
            }
            let (language, version) = step.version(language);
            let title = comment(&format!("Step {}: {}", index + 1, step.id), language);
            let starter = format!("{title}\n{}", version.starter.trim());
            self.0.splice(next..next, pieces(&starter, language));
        }
    }

    /// A plain script if all of it is in the file's language, and otherwise a saved session.
    pub fn to_file(&self, title: &str, of_file: Option<Language>) -> String {
        let first = self.0.first().map(|piece| piece.language).or(of_file).unwrap_or_default();
        let mut parts = vec![(first, comment(title, first))];
        parts.extend(self.0.iter().map(|piece| (piece.language, piece.terminated())));
        let session = entries::saved_session(&parts, "\n\n");
        let is_plain = parts.iter().all(|(language, _)| Some(*language) == of_file);
        let text =
            session.split_once('\n').filter(|_| is_plain).map_or(&*session, |(_, script)| script);
        format!("{}\n", text.trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(language: Language, entries: &[&str]) -> String {
        let written = |text: &&str| Written {
            step: String::new(),
            language: entries::by_look(text),
            text: (*text).to_owned(),
        };
        let written: Vec<Written> = entries.iter().map(written).collect();
        let portfolio = Portfolio::of(&written, &Shell::default());
        portfolio.to_file("t", Some(language)).replace("\n\n", "\n")
    }

    #[test]
    fn only_the_last_definition_is_kept_and_the_file_loads() {
        let entries =
            ["fn a() { 1 }", "let m = #{} // map", "fn b() { 2 }", "fn a() { b() }", "fn c( {"];
        assert_eq!(
            file(Language::Rhai, &entries),
            "// t\nfn a() { b() }\nlet m = #{}; // map\nfn b() { 2 }\n// fn c( {\n"
        );
    }

    #[test]
    fn a_lisp_function_follows_those_that_it_calls() {
        let entries = ["(defn a [] 1)", "(defn b [] 2)", "(defn a [] (b))"];
        assert_eq!(file(Language::Lisp, &entries), ";; t\n(defn b [] 2)\n(defn a [] (b))\n");
        let entries = ["(defn a [] 1)", "(defn b [] (a))", "(defn c [] 3)", "(defn a [] (c))"];
        assert_eq!(file(Language::Lisp, &entries), format!(";; t\n{}\n", entries.join("\n")));
    }

    #[test]
    fn two_languages_make_a_saved_session() {
        let entries = ["fn a() { 1 }", "(defn b [] (a))"];
        assert_eq!(
            file(Language::Rhai, &entries),
            ":rhai\n// t\nfn a() { 1 }\n:lisp\n(defn b [] (a))\n"
        );
    }
}
