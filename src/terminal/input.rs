//! Where entries come from: the line editor, a plain terminal or a pipe.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::rc::Rc;

use rustyline::error::ReadlineError;

use super::editor::{self, Editor, Keys};
use super::helper::Assistant;
use super::history::History;
use super::paint::is_dumb;
use super::{Session, Terminal};
use crate::builtins::Console;
use crate::shell::{Error, entries};
use crate::source::{self, MOST_BYTES, Source};

pub struct Input {
    terminal: Rc<Terminal>,
    /// None for a pipe.
    history: Option<History>,
    /// None for a pipe, or a terminal that cannot move its cursor.
    editor: Option<(Editor, Keys)>,
    /// The rest of a paste.
    pending: Option<String>,
    lines_read: usize,
}

impl Input {
    pub fn new(terminal: &Rc<Terminal>) -> Self {
        let history = io::stdin().is_terminal().then(History::new);
        let editor = history
            .as_ref()
            .filter(|_| !is_dumb() && io::stdout().is_terminal())
            .and_then(|history| {
                let keys = Keys::default();
                editor::open(&keys, history.entries(), terminal.in_colour)
                    .ok()
                    .map(|editor| (editor, keys))
            });
        if history.is_some() {
            terminal.open_prompt();
        }
        Self { terminal: Rc::clone(terminal), history, editor, pending: None, lines_read: 0 }
    }

    pub fn is_interactive(&self) -> bool {
        self.history.is_some()
    }

    /// Drops what is left of a paste.
    pub fn abandon(&mut self) {
        self.pending = None;
    }

    /// The next entry that is not blank; none at the end of the input.
    pub fn next(
        &mut self,
        session: &mut Session,
        prompt: &str,
        commands: &[&'static str],
    ) -> Result<Option<Source>, Error> {
        loop {
            let first_line = self.lines_read + 1;
            let text = match self.pending.take() {
                Some(rest) => Some(rest),
                None => self
                    .read(session, prompt, commands)
                    .map_err(|cause| Error::new(format!("cannot read the input: {cause}")))?,
            };
            let Some(text) = text else { return Ok(None) };
            let (entry, rest) = if self.editor.is_some() {
                entries::split_first(&text, session.pinned)
            } else {
                (&*text, None)
            };
            self.pending = rest.map(str::to_owned);
            if !entry.trim().is_empty() {
                let piped = || Source { first_line, ..Source::new("stdin", entry) };
                return Ok(Some(if self.is_interactive() {
                    session.shell.entry(entry)
                } else {
                    piped()
                }));
            }
        }
    }

    fn read(
        &mut self,
        session: &Session,
        prompt: &str,
        commands: &[&'static str],
    ) -> io::Result<Option<String>> {
        let text = match &mut self.editor {
            None => self.read_plainly(session, prompt)?,
            Some((editor, keys)) => {
                self.terminal.settle();
                keys.prepare(session.pinned, prompt.chars().count());
                let (names, commands, keys) =
                    (session.shell.names(), commands.to_vec(), keys.clone());
                editor.set_helper(Some(Assistant {
                    names,
                    commands,
                    keys,
                    is_leaving: Cell::new(false),
                }));
                match editor.readline(prompt) {
                    Ok(text) => Some(text),
                    Err(ReadlineError::Eof) => None,
                    Err(ReadlineError::Io(cause)) if cause.kind() != io::ErrorKind::InvalidData => {
                        return Err(cause);
                    }
                    Err(ReadlineError::Interrupted | ReadlineError::Io(_)) => Some(String::new()),
                    Err(other) => return Err(io::Error::other(other)),
                }
            }
        };
        // Kept before it runs, so that an entry that has to be killed is not lost.
        if let (Some(history), Some(entry)) =
            (&mut self.history, text.as_deref().map(str::trim_end).filter(|text| !text.is_empty()))
        {
            history.add(entry, &self.terminal);
            if let Some((editor, _)) = &mut self.editor {
                editor.add_history_entry(entry).map_err(io::Error::other)?;
            }
        }
        Ok(text)
    }

    /// Reads lines until they make an entry. One that the input cuts short is run for its error.
    fn read_plainly(&mut self, session: &Session, prompt: &str) -> io::Result<Option<String>> {
        let (mut progress, mut entry) = (entries::Progress::new(session.pinned), String::new());
        loop {
            if self.is_interactive() {
                self.terminal.ask(if entry.is_empty() { prompt } else { ". " });
            }
            let Some(line) = self.terminal.read_line()? else {
                return Ok(Some(entry).filter(|entry| !entry.is_empty()));
            };
            self.lines_read += 1;
            entry.push_str(&line);
            if entry.len() > MOST_BYTES {
                return Err(io::Error::other(source::too_large()));
            }
            let gives_up = self.is_interactive() && entries::trailing_blank_lines(&entry) > 1;
            if gives_up || progress.is_complete(&entry, || self.terminal.is_carried_on()) {
                return Ok(Some(entry));
            }
            entry.push('\n');
        }
    }
}
