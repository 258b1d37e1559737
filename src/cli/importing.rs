//! `cardsh import`, which asks a person at a terminal about whatever the file leaves open.

use super::args::{Args, Import};
use super::progress::LateBar;
use super::questions::{self, Decision};
use crate::builtins::Record;
use crate::import::{Answer, ImportOptions, Imported, Summary};
use crate::platform::Clock;
use crate::report::{Console, Style, Text};
use crate::shell::{Error, Options, Shell};
use crate::terminal::Terminal;
use crate::track;

const BAR: &str = "Importing {wide_bar} {percent:>3}%";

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
            answers: self.flags(),
            is_accepted: self.yes,
            has_shown_proposal: false,
        };

        // As one piece of work, so that Ctrl-C at a question also stops what follows it.
        shell.keep(|_| Ok(importing.run()))?
    }

    /// The flags that say how to read the file.
    pub(super) fn flags(&self) -> Vec<Answer> {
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
            ("results", &self.results),
            ("zeros", &self.zeros),
            ("gone", &self.gone),
        ];

        let mut flags = Vec::new();
        for (name, value) in values {
            if let Some(value) = value {
                flags.push(Answer::new(name, value));
            }
        }
        for (field, header) in &self.columns {
            flags.push(Answer::new("column", format!("{field}={header}")));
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
    /// The flags that were typed, and the answers so far.
    answers: Vec<Answer>,
    is_accepted: bool,
    /// Whether a person has seen the reading as it stands.
    has_shown_proposal: bool,
}

impl Importing<'_> {
    fn run(mut self) -> Result<(), Error> {
        let mut imported = self.attempt()??;
        let summary = loop {
            match imported {
                Imported::Done(summary) => break summary,
                Imported::Open(summary) if self.can_ask(&summary) => {
                    imported = self.converse(&summary)?
                }
                Imported::Open(summary) => return Err(self.refuse(&summary)),
            }
        };

        self.show(&summary)?;
        if self.is_accepted != self.command.yes || self.answers != self.command.flags() {
            self.tell_flags();
        }
        Ok(())
    }

    /// The inner error is one that another answer may mend.
    fn attempt(&self) -> Result<Result<Imported, Error>, Error> {
        let mut bar = LateBar::start(self.clock(), BAR);
        self.shell.keep(|keeper| {
            let options = self.import_options()?;
            let on_progress = &mut |done: usize, all: usize| {
                // Looking at the clock for every row would slow the import.
                if done.is_multiple_of(512) {
                    bar.show(done as u64, all as u64);
                }
            };
            match keeper.import(&self.command.file, &options, on_progress) {
                Ok(written) => Ok(Ok(written.value)),
                Err(refusal @ track::Error::Refused(_)) => Ok(Err(Error::new(refusal.to_string()))),
                Err(error) => Err(error),
            }
        })
    }

    fn import_options(&self) -> track::Result<ImportOptions> {
        let mut options = ImportOptions::default();
        options.dry_run = self.args.dry_run;
        options.accepts_doubts = self.is_accepted;
        options.no_fields = self.command.no_fields;
        for Answer { option, value } in &self.answers {
            options.answer(option, value, self.clock())?;
        }
        Ok(options)
    }

    /// Asking is of no use if one of the choices has no answer.
    fn can_ask(&self, summary: &Summary) -> bool {
        let mut choices = summary.questions.choices.iter();
        self.may_ask && choices.all(|it| !it.offers.is_empty() || it.blank.is_some())
    }

    /// Asks the first thing that is open, and reads the file again with the answer.
    fn converse(&mut self, summary: &Summary) -> Result<Imported, Error> {
        loop {
            let answers = self.ask(summary)?;
            let earlier = self.answers.clone();
            for answer in answers {
                self.answers.retain(|old| !answer.replaces(old));
                self.answers.push(answer);
            }

            match self.attempt()? {
                Ok(imported) => return Ok(imported),
                // A slip in an answer costs only that answer.
                Err(error) if self.answers != earlier => {
                    self.console().say(&Text::styled(Style::Bad, error.to_string()));
                    self.answers = earlier;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// The doubts come before the rows that are gone, which another reading may bring back.
    fn ask(&mut self, summary: &Summary) -> Result<Vec<Answer>, Error> {
        if let Some(choice) = summary.questions.choices.first() {
            return questions::ask(self.console(), choice, self.clock());
        }

        if !self.has_shown_proposal {
            self.console().say(&summary.proposal().with(Style::Plain, "\n"));
            self.has_shown_proposal = true;
        }
        if let Some(gone) = &summary.gone
            && (self.is_accepted || summary.questions.doubts.is_empty())
        {
            return questions::ask(self.console(), gone, self.clock());
        }

        match questions::review(self.console(), summary, self.clock())? {
            Decision::Accept => {
                self.is_accepted = true;
                Ok(Vec::new())
            }
            Decision::Change(answers) => {
                self.has_shown_proposal = answers.is_empty();
                Ok(answers)
            }
        }
    }

    fn refuse(&self, summary: &Summary) -> Error {
        if self.args.dry_run && !self.args.json && !summary.columns.is_empty() {
            self.console().say(&summary.proposal());
        }
        Error::new(summary.refusal(&self.command.file.display().to_string()))
    }

    fn show(&self, summary: &Summary) -> Result<(), Error> {
        let console = self.console();
        if self.args.json {
            console.say(&Text::plain(self.shell.json_of(Record::of(summary.clone()))?));
        } else if self.has_shown_proposal {
            console.say(&summary.outcome());
        } else {
            console.say(&summary.to_text());
        }

        let open = summary.open_in_flags();
        let would_ask = summary.dry_run && !self.args.json && !open.is_empty();
        if would_ask && !self.is_accepted {
            console.say_plain(&format!(
                "\nWithout --dry-run, this would be asked first:\n{}",
                open.join("\n")
            ));
        }

        // What a person has just said yes to needs no warning.
        let has_said_yes = self.is_accepted && !self.command.yes;
        let has_seen_doubts = has_said_yes || (would_ask && !self.is_accepted);
        for warning in if has_seen_doubts { summary.other_warnings() } else { summary.warnings() } {
            console.warn(&warning);
        }
        Ok(())
    }

    fn tell_flags(&self) {
        let mut words: Vec<String> = self.answers.iter().map(Answer::as_flag).collect();
        for (flag, is_set) in [("--no-fields", self.command.no_fields), ("--yes", self.is_accepted)]
        {
            if is_set {
                words.push(flag.into());
            }
        }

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
