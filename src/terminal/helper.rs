//! The prompt's colours, completion and hints, as rustyline asks for them.

use std::borrow::Cow;
use std::cell::Cell;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::{Context, Validator};

use super::editor::Keys;
use super::paint::painted;
use crate::prompt::{Assistant, Completion};
use crate::report::{Style, printable};

#[derive(rustyline::Helper, Validator)]
pub struct Helper {
    assistant: Assistant,
    keys: Keys,
    /// Set for the last redraw of an entry, which should not keep a marked bracket.
    is_leaving: Cell<bool>,
}

impl Helper {
    pub fn new(assistant: Assistant, keys: Keys) -> Self {
        Self { assistant, keys, is_leaving: Cell::new(false) }
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |it: String| Pair { display: printable(&it).into_owned(), replacement: it };
        let replacement = self.keys.take_replacement();
        match replacement.unwrap_or_else(|| self.assistant.complete(line, cursor)) {
            Completion::Path => FilenameCompleter::new().complete_path(line, cursor),
            Completion::Words { start, words } => {
                Ok((start, words.into_iter().map(pair).collect()))
            }
        }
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

impl Hinter for Helper {
    type Hint = Signature;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Signature> {
        (cursor == line.len()).then(|| self.assistant.hint(line))?.map(Signature)
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let pieces = self.assistant.typing.styled(line, (!self.is_leaving.get()).then_some(cursor));
        pieces.into_iter().map(|(style, piece)| painted(style, piece)).collect()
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
