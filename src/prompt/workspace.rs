//! A shell as the user drives it: with commands, a pinned language, and a record of what was run.

use std::path::{Path, PathBuf};

use super::commands::{self, COMMANDS};
use super::diary::{Diary, Outset};
use super::{report, saving};
use crate::guard::Stop;
use crate::platform::Platform;
use crate::report::{Console, Style, Text};
use crate::shell::syntax::entries::{self, is_saved_session};
use crate::shell::{Answer, Error, Language, Options, Shell, Shown};
use crate::source::{Purpose, Source};
use crate::store::Place;
use crate::trace;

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
pub(super) enum Outcome {
    Value(Answer),
    Done,
    Quit,
    /// `:learn`, with what followed it.
    Learn(String),
    /// `:edit`, with what followed it.
    Edit(String),
}

pub struct Workspace {
    pub(super) shell: Shell,
    pub(super) pinned: Option<Language>,
    /// The language of the lesson, which decides what could be meant in either.
    pub(super) preferred: Option<Language>,
    pub(super) echo: Echo,
    pub(super) traces: bool,
    diary: Diary,
    /// The saved sessions that are being replayed.
    replaying: Vec<String>,
    uses_init: bool,
}

impl Workspace {
    pub fn new(options: Options, pinned: Option<Language>, echo: Echo) -> Self {
        Self {
            traces: options.traces,
            shell: Shell::new(options),
            pinned,
            preferred: None,
            echo,
            diary: Diary::default(),
            replaying: Vec::new(),
            uses_init: false,
        }
    }

    pub(super) fn console(&self) -> &dyn Console {
        &*self.shell.options().console
    }

    pub(super) fn note(&self, words: &str) {
        self.console().say(&Text::styled(Style::Faint, words));
    }

    pub(super) fn path(&self, typed: &str) -> PathBuf {
        typed_path(&self.shell.options().platform, typed)
    }

    /// Runs the entries in order, and shows the last one's value.
    pub fn run_entries(&mut self, entries: &[String]) -> Result<(), Error> {
        for (number, entry) in (1..).zip(entries) {
            let source = self.shell.entry(entry);
            let outcome = self.as_one_run(|this| match number == entries.len() {
                true => this.run_and_show(source),
                false => this.tracing(|this| this.run(source)),
            });
            match outcome? {
                Outcome::Quit => break,
                Outcome::Learn(_) => {
                    return Err(Error::new(":learn needs a prompt").with_help("run `cardsh learn`"));
                }
                Outcome::Edit(_) => return Err(Error::new(":edit needs a prompt")),
                _ => {}
            }
        }
        Ok(())
    }

    /// Runs a script as the whole of a program.
    /// Its value is shown only as JSON, and only if that was asked for.
    pub fn run_program(&mut self, script: Source) -> Result<(), Error> {
        let run = |this: &mut Self| {
            if is_saved_session(&script.text) {
                return this.run_script(script).map(|()| None);
            }
            let purpose = if this.echo == Echo::Json { Purpose::File } else { Purpose::Program };
            let script = Source { purpose, ..script };
            let answer = this.shell.run_script(script, this.pinned)?;
            if this.echo == Echo::Json { this.written(&answer) } else { Ok(None) }
        };
        self.as_one_run(|this| this.tracing(run).and_then(|value| this.show(value)))
    }

    /// Runs a script or an entry with all that it loads and shows, which stands or falls as a whole.
    pub(super) fn as_one_run<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.shell.begin_run();
        let done = work(self);
        self.shell.end_run(done)
    }

    pub(super) fn run_and_show(&mut self, entry: Source) -> Result<Outcome, Error> {
        let (outcome, value) = self.tracing(|this| this.run_for_value(entry))?;
        self.show(value).map(|()| outcome)
    }

    /// Writing the value is part of the run: a lazy sequence is computed only then.
    pub(super) fn run_for_value(
        &mut self,
        entry: Source,
    ) -> Result<(Outcome, Option<Text>), Error> {
        let outcome = self.run(entry)?;
        let Outcome::Value(answer) = &outcome else { return Ok((outcome, None)) };
        // If computing its value fails, the entry did not succeed after all.
        let value = self.written(answer).inspect_err(|_| drop(self.diary.entries.pop()))?;
        self.diary.review_last(&self.shell, answer.language());
        Ok((outcome, value))
    }

    /// Runs `work` and, if a trace is wanted, shows that, also when the work fails.
    fn tracing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if !self.traces {
            return work(self);
        }
        let (done, trace) = trace::record(|| work(self));
        if trace.length > 0 {
            self.remark(&trace.to_text(self.console().width()));
        }
        done
    }

    /// Shows what is no value, where it cannot spoil JSON.
    pub(super) fn remark(&self, text: &Text) {
        self.console().finish_line();
        if self.echo == Echo::Json {
            let _ = self.console().show_error(text);
        } else {
            self.console().say(text);
        }
    }

    /// Runs one entry: a command, or code.
    pub(super) fn run(&mut self, source: Source) -> Result<Outcome, Error> {
        if let Some((name, argument)) = commands::parse(&source.text) {
            match COMMANDS.iter().find(|command| command.name == name) {
                Some(command) => return command.run(self, argument),
                // To pinned Lisp, any other such word is a keyword.
                None if self.pinned == Some(Language::Lisp) => {}
                None => return Err(commands::unknown(name, commands::names())),
            }
        }

        let outset = Outset::of(&self.shell, &source.text);
        let text = source.text.trim_start();
        let starts_as_lisp = ["(", "defn "].iter().any(|it| text.starts_with(it));
        let meant = self.preferred.filter(|&it| it == Language::Lisp && starts_as_lisp);
        let answer = self.shell.run_entry(source, self.pinned.or(meant))?;
        self.diary.add(&self.shell, outset, answer.language(), !answer.is_nothing());
        Ok(Outcome::Value(answer))
    }

    /// The value as it is to be shown, if it is.
    fn written(&self, answer: &Answer) -> Result<Option<Text>, Error> {
        Ok(match self.echo {
            Echo::Json => Some(Text::plain(answer.json()?)),
            Echo::Plain if answer.is_nothing() => None,
            Echo::Plain => Some(Text::plain(answer.text()?)),
            Echo::Prompt if answer.is_nothing() && answer.language() == Language::Rhai => None,
            Echo::Prompt => Some(answer.view(self.console().width())?),
        })
    }

    pub(super) fn show(&self, value: Option<Text>) -> Result<(), Error> {
        let Some(text) = value else { return Ok(()) };
        if self.echo == Echo::Prompt {
            self.console().finish_line();
        }
        self.console().show(&text).map_err(|_| Stop::ClosedOutput.into())
    }

    /// Runs a file as one entry.
    pub(super) fn load(&mut self, path: &Path) -> Result<(), Error> {
        let script = self.shell.options().read_source(path)?;
        let first = self.diary.entries.len();
        self.run_script(script).inspect_err(|_| self.diary.entries.truncate(first))?;

        let files = &self.shell.options().platform.files;
        let command = format!(":load {}", files.absolute(path).display());
        self.diary.fold_load(first, command, files.real_path(path));
        Ok(())
    }

    /// Runs a script, or replays a saved session.
    pub(super) fn run_script(&mut self, source: Source) -> Result<(), Error> {
        if !is_saved_session(&source.text) {
            let outset = Outset::of(&self.shell, &source.text);
            let language = self.shell.run_script(source, self.pinned)?.language();
            self.diary.add(&self.shell, outset, language, false);
            return Ok(());
        }
        if self.replaying.contains(&source.name) {
            return Err(Error::new(format!("{} loads itself: that is circular", source.name)));
        }
        self.replaying.push(source.name.clone());
        let pinned = self.pinned;
        // What its code shows was told when it was typed.
        let shown = self.shell.show_warnings(Shown::OfValues);
        let replayed = self.replay(&source);
        self.shell.show_warnings(shown);
        self.replaying.pop();
        self.pinned = pinned;
        replayed
    }

    fn replay(&mut self, whole: &Source) -> Result<(), Error> {
        let mut rest = Some(whole.text.as_str());
        let mut first_line = 1;
        while let Some(text) = rest {
            let entry;
            (entry, rest) = entries::split_first(text, self.pinned);
            let folder = whole.folder.clone();
            let source = Source { first_line, folder, ..Source::new(&whole.name, entry) };
            // A lazy sequence does its work when it is shown, as it was at the prompt.
            if let Outcome::Value(answer) = self.run(source)? {
                answer.view(self.console().width())?;
                self.diary.review_last(&self.shell, answer.language());
            }
            first_line += entry.matches('\n').count() + 1;
        }
        Ok(())
    }

    pub(super) fn is_replaying(&self) -> bool {
        !self.replaying.is_empty()
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<(), Error> {
        let receipt = saving::save(&mut self.diary, &self.shell.options().platform.files, path)?;
        self.note(&receipt);
        Ok(())
    }

    /// Runs the user's init scripts, now and after every reset. A failure in one is only reported.
    pub(super) fn run_init(&mut self) {
        self.uses_init = true;
        let options = self.shell.options().clone();
        let Ok(home) = &options.platform.home else { return };
        for path in ["init.rhai", "init.clj"].map(|name| home.join(name)) {
            // Its failure is not that of the `:reset` which runs it, nor of the other script.
            self.shell.context().doings.borrow_mut().keep_so_far();
            if options.platform.files.is_file(&path)
                && let Err(error) = options.read_source(&path).and_then(|it| self.run_script(it))
            {
                report(self.console(), &error);
            }
        }

        // They run before any saved session, so they are no part of one.
        self.diary = Diary::default();
    }

    pub(super) fn reset(&mut self) {
        let fresh = Shell::new(self.shell.options().clone());
        if let Place::CopyOf(_) = fresh.options().log {
            fresh.context().log.swap(&self.shell.context().log);
        }
        // A replay goes on in the new shell.
        fresh.show_warnings(self.shell.show_warnings(Shown::All));
        self.shell = fresh;
        self.diary = Diary::default();
        if self.uses_init && !self.is_replaying() {
            // Their warnings were shown at the start.
            let shown = self.shell.show_warnings(Shown::None);
            self.run_init();
            self.shell.show_warnings(shown);
        }
    }
}

/// A path as it is typed: perhaps in quotes, with escaped spaces, or from the user's folder.
pub(super) fn typed_path(platform: &Platform, typed: &str) -> PathBuf {
    let typed = typed.trim_matches(['"', '\'']).replace("\\ ", " ");
    match (typed.strip_prefix("~/"), &platform.user_folder) {
        (Some(rest), Some(folder)) => folder.join(rest),
        _ => typed.into(),
    }
}
