//! The line editor, and the keys that make an entry span lines.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::history::MemHistory;
use rustyline::{
    Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Event, EventContext,
    EventHandler, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::helper::Assistant;
use crate::shell::syntax::{self, Kind};
use crate::shell::{Language, entries};

pub type Editor = rustyline::Editor<Assistant, MemHistory>;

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
    for key in [KeyEvent(KeyCode::Enter, Modifiers::NONE), KeyEvent::ctrl('J'), KeyEvent::from('}')]
    {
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
    pinned: Option<Language>,
    prompt_width: usize,
    /// A key may give only one command, so an edit of several steps is made as a completion.
    replacement: Option<(usize, String)>,
}

impl Keys {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn prepare(&self, pinned: Option<Language>, prompt_width: usize) {
        *self.shared() = Shared { pinned, prompt_width, replacement: None };
    }

    pub fn pinned(&self) -> Option<Language> {
        self.shared().pinned
    }

    pub fn language_of(&self, code: &str) -> Language {
        self.pinned().unwrap_or_else(|| entries::by_look(code))
    }

    pub fn take_replacement(&self) -> Option<(usize, String)> {
        self.shared().replacement.take()
    }

    /// The indentation for a line that follows `before`, less `closing` levels.
    fn indentation(&self, before: &str, closing: usize) -> Option<String> {
        let entry = entries::last(before, self.pinned());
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
        (!is_in_string).then(|| {
            " ".repeat(self.shared().prompt_width + 2 * levels.len().max(1).saturating_sub(closing))
        })
    }

    fn enter(&self, line: &str, cursor: usize) -> Cmd {
        let entry = entries::last(line, self.pinned());
        let is_complete = entries::Progress::new(self.pinned()).is_complete(entry, || false);
        if is_complete || entries::trailing_blank_lines(entry) > 1 {
            return Cmd::AcceptLine;
        }
        Cmd::Insert(1, format!("\n{}", self.indentation(&line[..cursor], 0).unwrap_or_default()))
    }

    /// A `}` that starts a line steps back a level.
    fn close_brace(&self, before: &str) -> Option<Cmd> {
        let (above, typed) = before.rsplit_once('\n')?;
        let indentation = self.indentation(before, 1).filter(|_| typed.trim().is_empty())?;
        self.shared().replacement = Some((above.len() + 1, indentation + "}"));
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
