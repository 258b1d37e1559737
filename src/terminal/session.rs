//! A shell as the user drives it: with commands, a pinned language, and a record of what was run.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Terminal;
use super::commands::{self, COMMANDS};
use crate::builtins::Console;
use crate::files::write_atomically;
use crate::guard::Stop;
use crate::home;
use crate::report::{Style, Text};
use crate::shell::{Answer, Error, Language, Options, Shell, entries};
use crate::source::{Source, cannot};

/// How values are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Echo {
    /// For a person: in colour, and cut short.
    Prompt,
    /// In full, in the notation of the entry's language.
    Plain,
    Json,
}

/// What an entry came to.
pub enum Outcome {
    Value(Answer),
    Done,
    Quit,
    /// `:learn`, with what followed it. A lesson needs the input, so whoever has that starts it.
    Learn(String),
}

pub struct Session {
    pub shell: Shell,
    pub pinned: Option<Language>,
    pub echo: Echo,
    pub terminal: Rc<Terminal>,
    /// The entries that succeeded, with their language.
    succeeded: Vec<(Language, String)>,
    /// The saved sessions that are being replayed.
    replaying: Vec<String>,
    uses_init: bool,
}

impl Session {
    pub fn new(
        options: Options,
        terminal: &Rc<Terminal>,
        pinned: Option<Language>,
        echo: Echo,
    ) -> Self {
        let (shell, terminal) = (Shell::new(options), Rc::clone(terminal));
        Self {
            shell,
            pinned,
            echo,
            terminal,
            succeeded: Vec::new(),
            replaying: Vec::new(),
            uses_init: false,
        }
    }

    /// Runs one entry: a command, or code.
    pub fn run(&mut self, source: Source) -> Result<Outcome, Error> {
        if let Some((name, argument)) = commands::parse(&source.text) {
            match COMMANDS.iter().find(|command| command.name == name) {
                Some(command) => return command.run(self, argument),
                // To pinned Lisp, any other such word is a keyword.
                None if self.pinned == Some(Language::Lisp) => {}
                None => {
                    return Err(commands::unknown(
                        name,
                        COMMANDS.iter().map(|command| command.name).collect(),
                    ));
                }
            }
        }
        let text = source.text.clone();
        let answer = self.shell.run_entry(source, self.pinned)?;
        self.record(answer.language(), text);
        Ok(Outcome::Value(answer))
    }

    pub(super) fn record(&mut self, language: Language, entry: String) {
        if self.replaying.is_empty() {
            self.succeeded.push((language, entry));
        }
    }

    /// The last entry did not succeed after all: computing its value failed.
    pub(super) fn strike_last(&mut self) {
        self.succeeded.pop();
    }

    pub fn show(&self, answer: &Answer) -> Result<(), Error> {
        let text = match self.echo {
            Echo::Json => Text::plain(answer.json()?),
            Echo::Plain if answer.is_nothing() => return Ok(()),
            Echo::Plain => Text::plain(answer.text()?),
            Echo::Prompt if answer.is_nothing() && answer.language() == Language::Rhai => {
                return Ok(());
            }
            Echo::Prompt => {
                let view = answer.view(self.terminal.width())?;
                self.terminal.settle();
                view
            }
        };
        self.terminal.show(&text).map_err(|_| Stop::ClosedOutput.into())
    }

    /// Runs a script, or replays a saved session.
    pub fn run_script(&mut self, source: Source) -> Result<Outcome, Error> {
        if !is_saved_session(&source.text) {
            return self.shell.run_script(source, self.pinned).map(Outcome::Value);
        }
        if self.replaying.contains(&source.name) {
            return Err(Error::new(format!("{} loads itself: that is circular", source.name)));
        }
        self.replaying.push(source.name.clone());
        let pinned = self.pinned;
        let replayed = self.replay(&source);
        self.replaying.pop();
        self.pinned = pinned;
        replayed.map(|()| Outcome::Done)
    }

    fn replay(&mut self, whole: &Source) -> Result<(), Error> {
        let (mut rest, mut first_line) = (Some(whole.text.as_str()), 1);
        while let Some(text) = rest {
            let entry;
            (entry, rest) = entries::split_first(text, self.pinned);
            let source = Source {
                first_line,
                folder: whole.folder.clone(),
                ..Source::new(&whole.name, entry)
            };
            // A lazy sequence does its work when it is shown, as it was at the prompt.
            if let Outcome::Value(answer) = self.run(source)? {
                answer.view(self.terminal.width())?;
            }
            first_line += entry.matches('\n').count() + 1;
        }
        Ok(())
    }

    pub(super) fn is_replaying(&self) -> bool {
        !self.replaying.is_empty()
    }

    /// Writes the entries that succeeded, each under the command that pins its language.
    pub(super) fn save(&self, path: &Path) -> Result<(), Error> {
        let is_precious =
            |file: Source| !is_saved_session(&file.text) && !file.text.trim().is_empty();
        if path.is_file() && Source::read(path).map_or(true, is_precious) {
            return Err(Error::new(format!(
                "{} exists, and is not a saved session",
                path.display()
            ))
            .with_help("choose another name"));
        }
        let mut text = String::new();
        for run in self.succeeded.chunk_by(|a, b| a.0 == b.0) {
            text.push_str(run[0].0.pick(":rhai\n", ":lisp\n"));
            text.extend(run.iter().flat_map(|(_, entry)| [entry.trim(), "\n"]));
        }
        write_atomically(path, text.as_bytes())
            .map_err(|cause| Error::new(cannot("write", path, &cause)))?;
        let count = self.succeeded.len();
        let noun = if count == 1 { "entry" } else { "entries" };
        self.terminal.say(&Text::styled(
            Style::Faint,
            format!("Saved {count} {noun} to {}.", path.display()),
        ));
        Ok(())
    }

    /// Runs the user's init scripts, now and after every reset. A failure in one is only reported.
    pub(super) fn run_init(&mut self) {
        self.uses_init = true;
        let paths = home::folder()
            .into_iter()
            .flat_map(|folder| ["init.rhai", "init.clj"].map(|name| folder.join(name)));
        for path in paths.filter(|path| path.is_file()).collect::<Vec<PathBuf>>() {
            if let Err(error) =
                Source::read(&path).map_err(Error::new).and_then(|source| self.run_script(source))
            {
                self.terminal.report(&error);
            }
        }
    }

    pub(super) fn reset(&mut self) {
        self.shell = Shell::new(self.shell.options().clone());
        self.succeeded.clear();
        if self.uses_init && !self.is_replaying() {
            self.run_init();
        }
    }
}

/// A saved session starts by pinning a language, which no plain script does.
fn is_saved_session(text: &str) -> bool {
    text.lines()
        .find(|line| !line.starts_with("#!"))
        .is_some_and(|line| [":rhai", ":lisp", ":auto"].contains(&line.trim()))
}
