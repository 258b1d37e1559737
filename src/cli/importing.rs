//! `cardsh import`, which asks a person at a terminal about whatever the file leaves open.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Args, Import};
use super::questions::{self, Flag};
use crate::builtins::Record;
use crate::import::{ImportOptions, Summary};
use crate::platform::Clock;
use crate::report::{Console, Text};
use crate::shell::{Error, Options, Shell};
use crate::terminal::Terminal;
use crate::track;
use crate::track::question::Question;

/// An import that is done sooner needs no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

impl Import {
    pub fn run(&self, options: &Options, terminal: &Terminal, args: &Args) -> Result<(), Error> {
        // Each answer has the file read again, which a pipe does not allow.
        let can_ask = terminal.has_person() && options.platform.files.is_file(&self.file);
        let shell = Shell::new(options.clone());
        let importing = Importing {
            command: self,
            args,
            shell: &shell,
            may_ask: can_ask && !self.yes && !args.json,
            flags: self.flags(),
        };

        // As one piece of work, so that Ctrl-C at a question also stops what follows it.
        shell.keep(|_| Ok(importing.run()))?
    }

    /// The flags that say how to read the file.
    pub(super) fn flags(&self) -> Vec<Flag> {
        let values = [
            ("player", &self.player),
            ("unit", &self.unit),
            ("dates", &self.dates),
            ("decimal", &self.decimal),
            ("currency", &self.currency),
            ("sheet", &self.sheet),
            ("encoding", &self.encoding),
            ("date", &self.date),
            ("year", &self.year),
        ];

        let mut flags = Vec::new();
        for (name, value) in values {
            if let Some(value) = value {
                flags.push((name, value.clone()));
            }
        }
        for (field, header) in &self.columns {
            flags.push(("column", format!("{field}={header}")));
        }
        flags
    }
}

/// An import that is under way.
struct Importing<'a> {
    command: &'a Import,
    args: &'a Args,
    shell: &'a Shell,
    may_ask: bool,
    /// Those that were typed, and the answers so far.
    flags: Vec<Flag>,
}

/// What one reading of the file comes to.
enum Attempt {
    Read(Box<Summary>),
    /// The first of the questions that it leaves open.
    Open(Question),
}

impl Importing<'_> {
    fn run(mut self) -> Result<(), Error> {
        let typed_flags = self.flags.clone();

        // A person sees any doubts before they are stored, so their first reading is only a trial.
        let mut summary = self.read_with_answers(self.args.dry_run || self.may_ask)?;
        let mut was_confirmed = false;
        if self.may_ask && !self.args.dry_run {
            if needs_confirming(&summary) {
                show(self.console(), &summary.to_text(), &summary);
                questions::confirm(self.console())?;
                was_confirmed = true;
            }
            summary = self.read_with_answers(false)?;
        }

        if self.args.json {
            let json = self.shell.json_of(Record::of(summary.clone()))?;
            show(self.console(), &Text::plain(json), &summary);
        } else if was_confirmed {
            // The rest was shown before the question.
            self.console().say(&summary.outcome());
        } else {
            show(self.console(), &summary.to_text(), &summary);
        }

        if was_confirmed || self.flags != typed_flags {
            self.tell_flags();
        }
        Ok(())
    }

    /// Reads the file again after each answer, until nothing is left open.
    fn read_with_answers(&mut self, dry_run: bool) -> Result<Summary, Error> {
        loop {
            let question = match self.attempt(dry_run)? {
                Attempt::Read(summary) => return Ok(*summary),
                Attempt::Open(question) => question,
            };
            let (name, value) = questions::ask(self.console(), &question, self.clock())?;

            // An answer replaces the flag of its name, except for the one that can be repeated.
            if name != "column" {
                self.flags.retain(|(earlier, _)| *earlier != name);
            }
            self.flags.push((name, value));
        }
    }

    fn attempt(&self, dry_run: bool) -> Result<Attempt, Error> {
        let mut progress = Progress::start(self.clock());
        self.shell.keep(|keeper| {
            let options = self.import_options(dry_run)?;
            let path = &self.command.file;
            match keeper.import(path, &options, &mut |done, all| progress.show(done, all)) {
                Ok(written) => Ok(Attempt::Read(Box::new(written.value))),
                Err(track::Error::Ambiguous(mut open)) if self.can_ask_all(&open) => {
                    Ok(Attempt::Open(open.remove(0)))
                }
                Err(error) => Err(error),
            }
        })
    }

    /// Asking is of no use if one of the questions has no answer to choose.
    fn can_ask_all(&self, open: &[Question]) -> bool {
        self.may_ask && !open.is_empty() && open.iter().all(|question| !question.choices.is_empty())
    }

    fn import_options(&self, dry_run: bool) -> track::Result<ImportOptions> {
        let mut options = ImportOptions::default();
        options.dry_run = dry_run;
        options.no_fields = self.command.no_fields;
        for (name, value) in &self.flags {
            options.answer(name, value, self.clock())?;
        }
        Ok(options)
    }

    fn tell_flags(&self) {
        let mut words: Vec<String> = self.flags.iter().map(questions::spelt).collect();
        if self.command.no_fields {
            words.push("--no-fields".into());
        }
        if self.args.dry_run {
            words.push("--dry-run".into());
        }
        words.push("--yes".into());

        let flags = words.join(" ");
        self.console().say_plain(&format!("These flags do the same without asking: {flags}"));
    }

    fn console(&self) -> &dyn Console {
        &*self.shell.options().console
    }

    fn clock(&self) -> &dyn Clock {
        &*self.shell.options().platform.clock
    }
}

fn needs_confirming(summary: &Summary) -> bool {
    let has_doubts = !summary.warnings().is_empty() || !summary.corrections.is_empty();
    has_doubts && summary.news() > 0
}

fn show(console: &dyn Console, text: &Text, summary: &Summary) {
    console.say(text);
    for warning in summary.warnings() {
        console.warn(&warning);
    }
}

/// A bar that appears once an import has taken a while, and is cleared when this is dropped.
struct Progress<'a> {
    clock: &'a dyn Clock,
    began: Duration,
    bar: Option<ProgressBar>,
}

impl<'a> Progress<'a> {
    fn start(clock: &'a dyn Clock) -> Self {
        Self { clock, began: clock.elapsed(), bar: None }
    }

    fn show(&mut self, done: usize, all: usize) {
        // Looking at the clock for every row would slow the import.
        if done.is_multiple_of(512) && self.clock.elapsed() - self.began > PATIENCE {
            self.bar.get_or_insert_with(|| progress_bar(all)).set_position(done as u64);
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Importing {wide_bar} {percent:>3}%");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is fixed"))
}
