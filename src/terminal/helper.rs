//! Colours, completion and hints for the text being typed.

use std::borrow::Cow;
use std::cell::Cell;

use colored::Colorize;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::{Context, Helper, Validator};

use super::editor::Keys;
use super::paint::painted;
use crate::lisp::token::ends_word;
use crate::report::{Style, printable};
use crate::shell::help::Names;
use crate::shell::syntax::{self, Kind};
use crate::shell::{Language, entries};

#[derive(Helper, Validator)]
pub struct Assistant {
    pub names: Names,
    pub commands: Vec<&'static str>,
    pub keys: Keys,
    /// Set for the last redraw of an entry, which should not keep a marked bracket.
    pub is_leaving: Cell<bool>,
}

impl Assistant {
    /// The entry that the cursor is in, up to the cursor, and its language.
    fn before_cursor<'a>(&self, line: &'a str, cursor: usize) -> (&'a str, Language) {
        let entry = entries::last(&line[..cursor], self.keys.pinned());
        let code = entry.strip_prefix(":explain ").unwrap_or(entry);
        (code, self.keys.language_of(code))
    }

    fn candidates(&self, entry: &str, language: Language) -> (usize, Vec<String>) {
        let word_start = |is_boundary: fn(char) -> bool| {
            entry.len() - entry.rsplit(is_boundary).next().unwrap_or("").len()
        };
        let in_both = || [self.names.all(Language::Rhai), self.names.all(Language::Lisp)].concat();
        match entry.split_once(' ') {
            None if entry.starts_with(':') => {
                (0, self.commands.iter().map(|&name| name.to_owned()).collect())
            }
            Some((":help", _)) => (word_start(ends_word), in_both()),
            // A dash at the very start of an entry can only be in a Lisp name.
            None if entry.contains('-') && !entry.contains(ends_word) => {
                (0, self.names.all(Language::Lisp))
            }
            _ if language == Language::Lisp => {
                (word_start(|c| ends_word(c) || c == '\''), self.names.all(language))
            }
            _ => (word_start(|c| !syntax::is_rhai_word(c)), self.names.all(language)),
        }
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair =
            |text: String| Pair { display: printable(&text).into_owned(), replacement: text };
        if let Some((start, text)) = self.keys.take_replacement() {
            return Ok((start, vec![pair(text)]));
        }
        let (entry, language) = self.before_cursor(line, cursor);
        let last = syntax::tokens(entry, language).last().filter(|(_, at)| at.end == entry.len());
        let is_in_string =
            last.is_some_and(|(kind, _)| matches!(kind, Kind::Quoted | Kind::Unfinished));
        if is_in_string || [":load ", ":save "].iter().any(|command| entry.starts_with(command)) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let (start, mut names) = self.candidates(entry, language);
        let typed = &entry[start..];
        if typed.is_empty() {
            return Ok((cursor, vec![pair("  ".to_owned())]));
        }
        names.retain(|name| name.starts_with(typed));
        names.sort();
        names.dedup();
        Ok((cursor - typed.len(), names.into_iter().map(pair).collect()))
    }
}

/// Shown after the text, but never typed into it.
pub struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Signature;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Signature> {
        let (entry, language) = self.before_cursor(line, cursor);
        if cursor < line.len() {
            return None;
        }
        if entries::trailing_blank_lines(entry) > 1 {
            return Some(Signature("Enter runs this as it is; Ctrl-C drops it".to_owned()));
        }
        let usages = syntax::open_brackets(entry, language).into_iter().rev().find_map(|open| {
            let before = entry[..open.start].rsplit(|c| !syntax::is_rhai_word(c)).next()?;
            let name = language.pick(before, entry[open.end..].split(ends_word).next()?);
            let usages = self.names.usages(name, language);
            (entry[open].ends_with('(') && !usages.is_empty()).then_some(usages)
        })?;
        Some(Signature(format!("   {}", printable(&usages[..usages.len().min(2)].join("  ")))))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let (mut out, mut at) = (String::new(), 0);
        for entry in entries::all(line, self.keys.pinned()) {
            let command =
                if entries::is_command(entry) { entry.find(' ').unwrap_or(entry.len()) } else { 0 };
            let (command, code) = entry.split_at(command);
            out += painted(Style::Keyword, command).as_str();
            at += command.len();
            let language = self.keys.language_of(code);
            let partner = cursor
                .checked_sub(at)
                .filter(|_| !self.is_leaving.get())
                .and_then(|cursor| syntax::partner(code, language, cursor));
            let start = at;
            for (style, piece) in
                syntax::styled(code, language).into_iter().filter(|(_, piece)| !piece.is_empty())
            {
                at += piece.len();
                let is_partner = partner == Some(at - start - 1);
                out += if is_partner {
                    piece.bold().underline().to_string()
                } else {
                    painted(style, piece)
                }
                .as_str();
            }
            out.extend((at < line.len()).then_some('\n'));
            at += 1;
        }
        out.into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        painted(Style::Strong, prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        painted(Style::Faint, hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_leaving.set(kind == CmdKind::ForcedRefresh);
        true
    }
}
