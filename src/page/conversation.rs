//! The Prompt screen.

use std::path::Path;

use super::protocol::{Completions, Ending, OpenPrompt, PromptState};
use super::{Page, Result};
use crate::guard::Stop;
use crate::platform::Files;
use crate::prompt::{Assistant, Completion, Echo, Flow, History, Prompt, report};
use crate::report::{Console, Style, Text};
use crate::shell::syntax::entries;

const ADVICE: &str = "Type Rhai or Lisp. :help explains, and Tab completes.";
const MOST_HISTORY: usize = 1_000;

pub struct Conversation {
    prompt: Prompt,
    /// Made when it is first needed after an entry.
    assistant: Option<Assistant>,
}

impl Page {
    fn conversation(&mut self) -> &mut Conversation {
        self.conversation.get_or_insert_with(|| {
            let mut prompt = Prompt::new(self.options.clone(), None, Echo::Prompt);
            prompt.greet(ADVICE, true);
            Conversation { prompt, assistant: None }
        })
    }

    fn assistant(&mut self) -> &Assistant {
        let Conversation { prompt, assistant } = self.conversation();
        assistant.get_or_insert_with(|| prompt.assistant())
    }

    pub(super) fn open_prompt(&mut self) -> Result<OpenPrompt> {
        let mut history = History::new(&self.options.platform).entries();
        history.drain(..history.len().saturating_sub(MOST_HISTORY));
        Ok(OpenPrompt { state: state(&self.conversation().prompt), history })
    }

    /// Asked for before the entry runs, so that one that has to be killed is not lost.
    pub(super) fn remember(&mut self, text: String) -> Result<()> {
        // After a restart, the greeting comes before the entry.
        self.conversation();
        History::new(&self.options.platform).add(text.trim_end(), &*self.screen);
        Ok(())
    }

    pub(super) fn enter(&mut self, text: String) -> Result<PromptState> {
        let screen = self.screen.clone();
        let Conversation { prompt, assistant } = self.conversation();
        *assistant = None;
        enter_all(prompt, &text, &*screen);
        Ok(state(prompt))
    }

    /// `text` is what stands before the cursor.
    pub(super) fn complete(&mut self, text: String) -> Result<Completions> {
        let (start, words) = match self.assistant().complete(&text, text.len()) {
            Completion::Words { start, words } => (start, words),
            Completion::Path => paths(self.files(), &text),
        };
        Ok(Completions { typed: text[start..].into(), words })
    }

    pub(super) fn hint(&mut self, text: String) -> Result<String> {
        Ok(self.assistant().hint(&text).unwrap_or_default().trim().into())
    }
}

fn state(prompt: &Prompt) -> PromptState {
    let ending = prompt.typing().pinned.map_or(Ending::Unknown, Ending::of);
    PromptState { label: prompt.label(), ending }
}

/// Runs each entry of what was typed or pasted. Stop drops the rest.
fn enter_all(prompt: &mut Prompt, text: &str, console: &dyn Console) {
    let typed = entries::typed_in(text, prompt.typing().pinned);
    let mut rest = Some(typed.as_deref().unwrap_or(text));
    while let Some(text) = rest {
        let entry;
        (entry, rest) = entries::split_first(text, prompt.typing().pinned);
        if entry.trim().is_empty() {
            continue;
        }
        let source = prompt.entry(entry);
        let flow = prompt.enter(source);
        let stop = flow.as_ref().err().and_then(|error| error.stop());
        if matches!(flow, Ok(Flow::Quit)) || matches!(stop, Some(Stop::Exit(_))) {
            return console.say(&Text::styled(Style::Faint, "To leave, close the tab."));
        }
        if let Err(error) = flow {
            report(console, &error);
        }
        if stop == Some(Stop::Interrupted) {
            return;
        }
    }
}

/// Where the file's name at the end of `text` starts, and the names that fit.
fn paths(files: &Files, text: &str) -> (usize, Vec<String>) {
    let path = text.rsplit(['"', ' ']).next().unwrap_or_default();
    let (folder, typed) = path.rsplit_once('/').unwrap_or((".", path));
    let found = files.list(Path::new(folder)).unwrap_or_default();
    let names = found.iter().filter_map(|path| {
        let name = path.file_name()?.to_str()?;
        let mark = if files.is_file(path) { "" } else { "/" };
        (name.starts_with(typed) && !name.starts_with('.')).then(|| format!("{name}{mark}"))
    });
    (text.len() - typed.len(), names.collect())
}
