//! The shape of half-typed text: where it ends, how it is indented, and its colours.

use crate::report::Style;
use crate::shell::Language;
use crate::shell::syntax::entries;
use crate::shell::syntax::{self, Kind};

/// It needs no shell, so an editor's key handlers can keep one.
#[derive(Debug, Clone, Copy, Default)]
pub struct Typing {
    pub pinned: Option<Language>,
}

impl Typing {
    pub(super) fn language_of(self, code: &str) -> Language {
        self.pinned.unwrap_or_else(|| entries::by_look(entries::code_in(code)))
    }

    /// Whether Enter should run the text, rather than start a new line of it.
    pub fn is_finished(self, text: &str) -> bool {
        let entry = entries::last(text, self.pinned);
        entries::Scanner::new(self.pinned).is_complete(entry, || false)
            || entries::is_given_up(entry)
    }

    /// How many spaces indent a line that follows `before`, less `closing` levels. None in a string.
    pub fn indentation(self, before: &str, closing: usize) -> Option<usize> {
        let entry = entries::last(before, self.pinned);
        let language = self.language_of(entry);
        let is_in_string = syntax::tokens(entry, language)
            .last()
            .is_some_and(|(kind, _)| kind == Kind::Unfinished);
        // Brackets that open on one line make one level in Rhai.
        let mut levels: Vec<usize> = syntax::open_brackets(entry, language)
            .iter()
            .map(|open| entry[..open.start].matches('\n').count())
            .collect();
        if language == Language::Rhai {
            levels.dedup();
        }
        (!is_in_string).then(|| 2 * levels.len().max(1).saturating_sub(closing))
    }

    /// All of `text` in styled pieces, with the partner of the bracket at the cursor marked.
    pub fn styled(self, text: &str, cursor: Option<usize>) -> Vec<(Style, &str)> {
        let mut pieces = Vec::new();
        let mut at = 0;
        for entry in entries::all(text, self.pinned) {
            let command =
                if entries::is_command(entry) { entry.find(' ').unwrap_or(entry.len()) } else { 0 };
            let (command, code) = entry.split_at(command);
            pieces.push((Style::Keyword, command));
            at += command.len();
            let language = self.language_of(code);
            let partner = cursor
                .and_then(|cursor| syntax::partner(code, language, cursor.checked_sub(at)?))
                .map(|partner| at + partner);
            for (style, piece) in syntax::styled(code, language) {
                at += piece.len();
                let is_partner = partner.is_some_and(|partner| partner + 1 == at);
                pieces.push((if is_partner { Style::Marked } else { style }, piece));
            }
            pieces.push((Style::Plain, if at < text.len() { "\n" } else { "" }));
            at += 1;
        }
        pieces.retain(|(_, piece)| !piece.is_empty());
        pieces
    }
}
