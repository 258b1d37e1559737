//! Completion and hints for the text being typed.

use std::ops::Range;

use super::Typing;
use crate::lisp::token::ends_word;
use crate::report::printable;
use crate::shell::syntax::entries;
use crate::shell::syntax::{self, Kind};
use crate::shell::{Language, Vocabulary};
use crate::spelling;

pub struct Assistant {
    pub(super) vocabulary: Vocabulary,
    pub(super) commands: Vec<&'static str>,
    pub typing: Typing,
}

/// What may be typed at the cursor.
#[derive(Debug, PartialEq, Eq)]
pub enum Completion {
    /// One of the words, in place of the text from `start` to the cursor.
    Words { start: usize, words: Vec<String> },
    /// The name of a file.
    Path,
}

impl Assistant {
    /// For an editor of files, which has no commands.
    pub fn of(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, commands: Vec::new(), typing: Typing::default() }
    }

    /// The entry that the cursor is in, up to the cursor, and its language.
    fn before_cursor<'a>(&self, line: &'a str, cursor: usize) -> (&'a str, Language) {
        let entry = entries::last(&line[..cursor], self.typing.pinned);
        let code = entries::code_in(entry);
        (code, self.typing.language_of(code))
    }

    fn candidates(&self, entry: &str, language: Language) -> (usize, Vec<String>) {
        let word_start = |is_boundary: fn(char) -> bool| {
            entry.len() - entry.rsplit(is_boundary).next().unwrap_or("").len()
        };
        let in_both =
            || [self.vocabulary.all(Language::Rhai), self.vocabulary.all(Language::Lisp)].concat();
        match entry.split_once(' ') {
            None if entry.starts_with(':') => {
                (0, self.commands.iter().map(|&name| name.to_owned()).collect())
            }
            Some((":help" | ":edit", _)) => (word_start(ends_word), in_both()),
            // A dash at the very start of an entry can only be in a Lisp name.
            None if entry.contains('-') && !entry.contains(ends_word) => {
                (0, self.vocabulary.all(Language::Lisp))
            }
            _ if language == Language::Lisp => {
                (word_start(|c| ends_word(c) || c == '\''), self.vocabulary.all(language))
            }
            _ => (word_start(|c| !syntax::is_rhai_word(c)), self.vocabulary.all(language)),
        }
    }

    /// The keys that may stand at the end of `before`: a record's fields, or those of a built-in's map.
    pub fn keys(&self, before: &str, language: Language) -> Vec<String> {
        if let Some(record) = before.strip_suffix('.').filter(|_| language == Language::Rhai) {
            return self.vocabulary.fields_at_end(record);
        }
        let [.., call, map] = &syntax::open_brackets(before, language)[..] else {
            return Vec::new();
        };
        let is_at_key = language == Language::Lisp || before.trim_end().ends_with(['{', ',']);
        if !is_at_key || &before[map.clone()] != language.pick("#{", "{") {
            return Vec::new();
        }
        let keys = self.vocabulary.keys_taken(callee(before, call, language));
        let in_lisp = |key: &String| format!(":{}", spelling::key_in_lisp(key));
        language.pick(keys.clone(), keys.iter().map(in_lisp).collect())
    }

    pub fn complete(&self, line: &str, cursor: usize) -> Completion {
        let (entry, language) = self.before_cursor(line, cursor);
        let last = syntax::tokens(entry, language).last().filter(|(_, at)| at.end == entry.len());
        let takes_path = [":load ", ":save ", ":handin "].iter().any(|it| entry.starts_with(it));
        if takes_path || matches!(last, Some((Kind::Quoted | Kind::Unfinished, _))) {
            return Completion::Path;
        }
        let (start, mut names) = self.candidates(entry, language);
        let typed = &entry[start..];
        let mut keys = self.keys(&entry[..start], language);
        keys.retain(|key| key.starts_with(typed));
        if !keys.is_empty() {
            names = keys;
        } else if typed.is_empty() {
            return Completion::Words { start: cursor, words: vec!["  ".to_owned()] };
        }
        names.retain(|name| name.starts_with(typed));
        names.sort();
        names.dedup();
        Completion::Words { start: cursor - typed.len(), words: names }
    }

    /// What to show after the text, while the cursor is at its end.
    pub fn hint(&self, line: &str) -> Option<String> {
        let (entry, language) = self.before_cursor(line, line.len());
        if entries::is_given_up(entry) {
            return Some("Enter runs this as it is; Ctrl-C drops it".to_owned());
        }
        let usages = syntax::open_brackets(entry, language).into_iter().rev().find_map(|open| {
            let usages = self.vocabulary.usages(callee(entry, &open, language), language);
            (entry[open].ends_with('(') && !usages.is_empty()).then_some(usages)
        })?;
        Some(format!("   {}", printable(&usages[..usages.len().min(2)].join("  "))))
    }
}

/// The name of the function to which an open bracket belongs.
pub fn callee<'a>(code: &'a str, open: &Range<usize>, language: Language) -> &'a str {
    let before = code[..open.start].rsplit(|c| !syntax::is_rhai_word(c)).next();
    language.pick(before, code[open.end..].split(ends_word).next()).unwrap_or("")
}
