//! The line editor, and the keys that make an entry span lines.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{
    Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Event, EventContext,
    EventHandler, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::helper::Helper;
use crate::prompt::{Completion, Typing};

pub type Editor = rustyline::Editor<Helper, MemHistory>;

/// On these terminals rustyline reads single lines, and knows nothing of the keys below.
pub fn is_supported() -> bool {
    let term = std::env::var_os("TERM").unwrap_or_default();
    let is_plain = ["dumb", "cons25", "emacs"].iter().any(|plain| term.eq_ignore_ascii_case(plain));
    !is_plain && io::stdout().is_terminal()
}

/// What an editor has read: none at the end of the input, and blank after Ctrl-C.
pub fn typed(read: rustyline::Result<String>) -> io::Result<Option<String>> {
    match read {
        Ok(text) => Ok(Some(text)),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
        Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
            let why = "what was typed is not UTF-8; set the terminal to UTF-8";
            Err(io::Error::new(cause.kind(), why))
        }
        Err(ReadlineError::Io(cause)) => Err(cause),
        Err(other) => Err(io::Error::other(other)),
    }
}

/// For lines that are no code.
pub fn plain() -> Option<rustyline::Editor<(), MemHistory>> {
    let config = Config::builder().auto_add_history(true).build();
    rustyline::Editor::with_history(config, MemHistory::new()).ok()
}

pub fn open(keys: &Keys, history: Vec<String>, in_colour: bool) -> rustyline::Result<Editor> {
    let config = Config::builder()
        .max_history_size(10_000)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if in_colour { ColorMode::Enabled } else { ColorMode::Disabled })
        .build();
    let mut editor = Editor::with_history(config.clone(), MemHistory::with_config(&config))?;
    for entry in history {
        editor.add_history_entry(entry)?;
    }
    for key in [KeyEvent(KeyCode::Enter, Modifiers::NONE), KeyEvent::ctrl('J'), '}'.into()] {
        editor.bind_sequence(key, EventHandler::Conditional(Box::new(keys.clone())));
    }
    editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
    Ok(editor)
}

/// What the key handlers share with the rest of the editor.
#[derive(Clone, Default)]
pub struct Keys(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    typing: Typing,
    prompt_width: usize,
    /// A key may give only one command, so an edit of several steps is made as a completion.
    replacement: Option<Completion>,
}

impl Keys {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn prepare(&self, typing: Typing, prompt_width: usize) {
        *self.shared() = Shared { typing, prompt_width, replacement: None };
    }

    pub fn take_replacement(&self) -> Option<Completion> {
        self.shared().replacement.take()
    }

    fn indentation(&self, before: &str, closing: usize) -> Option<String> {
        let Shared { typing, prompt_width, .. } = *self.shared();
        Some(" ".repeat(prompt_width + typing.indentation(before, closing)?))
    }

    fn enter(&self, line: &str, cursor: usize) -> Cmd {
        if self.shared().typing.is_finished(line) {
            return Cmd::AcceptLine;
        }
        Cmd::Insert(1, format!("\n{}", self.indentation(&line[..cursor], 0).unwrap_or_default()))
    }

    /// A `}` that starts a line steps back a level.
    fn close_brace(&self, before: &str) -> Option<Cmd> {
        let (above, typed) = before.rsplit_once('\n')?;
        let indentation = self.indentation(before, 1).filter(|_| typed.trim().is_empty())?;
        self.shared().replacement =
            Some(Completion::Words { start: above.len() + 1, words: vec![indentation + "}"] });
        Some(Cmd::Complete)
    }
}

impl ConditionalEventHandler for Keys {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext,
    ) -> Option<Cmd> {
        match event.get(0)? {
            KeyEvent(KeyCode::Char('}'), _) => self.close_brace(&context.line()[..context.pos()]),
            _ => Some(self.enter(context.line(), context.pos())),
        }
    }
}
