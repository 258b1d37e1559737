//! The Prompt screen.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Page, Reply};
use crate::guard::Stop;
use crate::platform::Files;
use crate::prompt::{Assistant, Completion, Echo, Flow, History, Prompt, report};
use crate::report::{Console, Style, Text};
use crate::shell::Language;
use crate::shell::editing::entries;

const ADVICE: &str = "Type Rhai or Lisp. :help explains, and Tab completes.";
const MOST_HISTORY: usize = 1_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Open {},
    /// Asked for before the entry runs, so that one that has to be killed is not lost.
    Remember {
        text: String,
    },
    Enter {
        text: String,
    },
    /// `text` is what stands before the cursor.
    Complete {
        text: String,
    },
    Hint {
        text: String,
    },
}

pub struct Conversation {
    prompt: Prompt,
    /// Made when it is first needed after an entry.
    assistant: Option<Assistant>,
}

impl Page {
    pub(super) fn converse(&mut self, action: Action) -> Reply {
        let options = &self.options;
        let Conversation { prompt, assistant } = self.conversation.get_or_insert_with(|| {
            let mut prompt = Prompt::new(options.clone(), None, Echo::Prompt);
            prompt.greet(ADVICE, true);
            Conversation { prompt, assistant: None }
        });
        Ok(match action {
            Action::Open {} => {
                let mut history = History::new(&options.platform).entries();
                history.drain(..history.len().saturating_sub(MOST_HISTORY));
                json!({ "state": state(prompt), "history": history })
            }
            Action::Remember { text } => {
                History::new(&options.platform).add(text.trim_end(), &*options.console);
                Json::Null
            }
            Action::Enter { text } => {
                *assistant = None;
                enter_all(prompt, &text, &*options.console);
                state(prompt)
            }
            Action::Complete { text } => {
                let assistant = assistant.get_or_insert_with(|| prompt.assistant());
                let (start, words) = match assistant.complete(&text, text.len()) {
                    Completion::Words { start, words } => (start, words),
                    Completion::Path => paths(&options.platform.files, &text),
                };
                json!({ "typed": text[start..], "words": words })
            }
            Action::Hint { text } => {
                let hint = assistant.get_or_insert_with(|| prompt.assistant()).hint(&text);
                hint.unwrap_or_default().trim().into()
            }
        })
    }
}

fn state(prompt: &Prompt) -> Json {
    let ending = prompt.typing().pinned.map_or("", Language::ending);
    json!({ "label": prompt.label(), "ending": ending })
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
