//! Where entries come from: the line editor, a plain terminal or a pipe.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use super::Terminal;
use super::editor::{self, Editor, Keys};
use super::helper::Helper;
use crate::platform::{Platform, Streams};
use crate::prompt::{History, Prompt};
use crate::report::Console;
use crate::shell::Error;
use crate::shell::syntax::entries;
use crate::source::{self, MOST_BYTES, Source};

pub struct Input<'a> {
    terminal: &'a Terminal,
    /// None for a pipe.
    history: Option<History>,
    /// None for a pipe, or a terminal that cannot move its cursor.
    editor: Option<Editor>,
    keys: Keys,
    /// The rest of a paste, or of what an editor gave.
    pending: Option<String>,
    lines_read: usize,
}

pub enum Arrival {
    Entry(Source),
    /// Bytes that are not text. What follows them can still be read.
    Unreadable(Error),
    End,
}

pub fn unreadable(cause: impl Display) -> Error {
    Error::new(format!("cannot read the input: {cause}"))
}

impl<'a> Input<'a> {
    pub fn new(terminal: &'a Terminal, platform: &Platform) -> Self {
        let keys = Keys::default();
        let history = terminal.is_interactive().then(|| History::new(platform));
        let open = |it: &History| editor::open(&keys, it.entries(), terminal.in_colour).ok();
        let editor = history.as_ref().filter(|_| editor::is_supported()).and_then(open);
        Self { terminal, history, editor, keys, pending: None, lines_read: 0 }
    }

    /// Drops what is left of a paste.
    pub fn abandon(&mut self) {
        self.pending = None;
    }

    /// The next entry that is not blank, unless the prompt waits for just that.
    pub fn next(&mut self, prompt: &mut Prompt) -> Result<Arrival, Error> {
        if let Some(edited) = prompt.take_edited() {
            self.remember(&edited).map_err(unreadable)?;
            self.pending = Some(edited + "\n" + self.pending.as_deref().unwrap_or(""));
        }
        loop {
            let may_be_several = self.editor.is_some() || self.pending.is_some();
            // A blank line in a paste is not the Enter that a person presses.
            let may_be_blank = prompt.awaits_enter() && self.pending.is_none();
            let first_line = self.lines_read + 1;
            let read = self.pending.take().map_or_else(|| self.read(prompt), |it| Ok(Some(it)));
            let text = match read {
                Ok(Some(text)) => text,
                Ok(None) => return Ok(Arrival::End),
                Err(cause) if cause.kind() == ErrorKind::InvalidData => {
                    self.lines_read += 1;
                    return Ok(Arrival::Unreadable(unreadable(cause)));
                }
                Err(cause) => return Err(unreadable(cause)),
            };
            let (entry, rest) = match may_be_several {
                true => entries::split_first(&text, prompt.typing().pinned),
                false => (&*text, None),
            };
            self.pending = rest.map(str::to_owned);
            if !entry.trim().is_empty() || may_be_blank && text.trim().is_empty() {
                return Ok(Arrival::Entry(match self.history {
                    Some(_) => prompt.entry(entry),
                    None => Source { first_line, ..Source::new("stdin", entry) },
                }));
            }
        }
    }

    fn read(&mut self, prompt: &Prompt) -> io::Result<Option<String>> {
        let text = match &mut self.editor {
            None => self.read_plainly(prompt)?,
            Some(editor) => {
                self.terminal.finish_line();
                self.keys.prepare(prompt.typing(), prompt.label().chars().count());
                editor.set_helper(Some(Helper::new(prompt.assistant(), self.keys.clone())));
                editor::typed(editor.readline(prompt.label()))?
            }
        };
        let text =
            text.map(|text| entries::typed_in(&text, prompt.typing().pinned).unwrap_or(text));
        // Kept before it runs, so that an entry that has to be killed is not lost.
        self.remember(text.as_deref().unwrap_or(""))?;
        Ok(text)
    }

    fn remember(&mut self, text: &str) -> io::Result<()> {
        let entry = text.trim_end();
        if let Some(history) = self.history.as_mut().filter(|_| !entry.is_empty()) {
            history.add(entry, self.terminal);
            if let Some(editor) = &mut self.editor {
                editor.add_history_entry(entry).map_err(io::Error::other)?;
            }
        }
        Ok(())
    }

    /// Reads lines until they make an entry. One that the input cuts short is run for its error.
    fn read_plainly(&mut self, prompt: &Prompt) -> io::Result<Option<String>> {
        let mut scanner = entries::Scanner::new(prompt.typing().pinned);
        let mut entry = String::new();
        let is_interactive = self.history.is_some();
        loop {
            if is_interactive {
                self.terminal.ask(if entry.is_empty() { prompt.label() } else { ". " });
            }
            let Some(line) = self.terminal.read_line()? else {
                return Ok(Some(entry).filter(|entry| !entry.is_empty()));
            };
            self.lines_read += 1;
            entry.push_str(&line);
            if entry.len() > MOST_BYTES {
                return Err(io::Error::other(source::too_large()));
            }
            if (is_interactive && entries::is_given_up(&entry))
                || scanner.is_complete(&entry, || self.terminal.is_carried_on())
            {
                return Ok(Some(entry));
            }
            entry.push('\n');
        }
    }
}
