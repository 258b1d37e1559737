//! Plain lines that are no code, with editing and a history where the terminal allows.

use std::io::{self, IsTerminal};

use rustyline::Config;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;

use super::{Terminal, editor};
use crate::platform::Streams;
use crate::report::Console;

pub struct Lines<'a> {
    terminal: &'a Terminal,
    label: &'static str,
    editor: Option<rustyline::Editor<(), MemHistory>>,
    /// The rest of a paste, its last line first.
    pending: Vec<String>,
}

impl<'a> Lines<'a> {
    pub fn new(terminal: &'a Terminal, label: &'static str) -> Self {
        let can_edit =
            terminal.open_prompt() && editor::is_supported() && io::stdout().is_terminal();
        let open = || {
            rustyline::Editor::with_history(
                Config::builder().auto_add_history(true).build(),
                MemHistory::new(),
            )
        };
        Self {
            terminal,
            label,
            editor: can_edit.then(open).and_then(Result::ok),
            pending: Vec::new(),
        }
    }

    /// None at the end of the input.
    pub fn next(&mut self) -> io::Result<Option<String>> {
        self.terminal.settle();
        let Some(editor) = &mut self.editor else {
            if self.terminal.is_interactive() {
                self.terminal.ask(self.label);
            }
            return self.terminal.read_line();
        };
        if self.pending.is_empty() {
            match editor.readline(self.label) {
                Ok(text) => self.pending = text.lines().rev().map(str::to_owned).collect(),
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Io(cause)) => return Err(cause),
                Err(other) => return Err(io::Error::other(other)),
            }
        }
        Ok(Some(self.pending.pop().unwrap_or_default()))
    }
}
