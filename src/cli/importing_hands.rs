//! `cardsh import` of hand histories, which asks a person at a terminal about its doubts.

use super::args::{Args, Import};
use super::progress::LateBar;
use super::questions;
use crate::builtins::Record;
use crate::histories::{self, Progress};
use crate::import::online::{Histories, Outcome, Storing, Verdict};
use crate::report::{Console, Text};
use crate::shell::{Error, Options, Shell};
use crate::terminal::Terminal;
use crate::track::{self, refusal};

const BAR: &str = "Reading {wide_bar} {decimal_bytes} of {decimal_total_bytes}";

impl Import {
    pub fn is_of_histories(&self, options: &Options) -> bool {
        histories::holds_histories(&options.platform.files, &self.file)
    }

    pub fn run_on_histories(
        &self,
        options: &Options,
        terminal: &Terminal,
        args: &Args,
    ) -> Result<(), Error> {
        if let Some(flag) = self.flag_for_sheets() {
            let file = self.file.display();
            return Err(Error::new(format!(
                "--{flag} is for a sheet, but {file} is read as hand histories: leave it out"
            )));
        }

        let shell = Shell::new(options.clone());
        let may_ask = terminal.has_person() && !self.yes && !args.json;
        let importing = ImportingHands { command: self, args, shell: &shell, may_ask };

        // As one piece of work, so that Ctrl-C at a question also stops what follows it.
        shell.keep(|_| Ok(importing.run()))?
    }

    fn flag_for_sheets(&self) -> Option<&'static str> {
        let with_values = self.flags().into_iter().map(|answer| answer.option);
        let mut given = with_values.chain(self.no_fields.then_some("no-fields"));
        given.find(|name| *name != "player")
    }
}

/// The question of files that have several heroes.
struct Whose {
    cause: String,
    names: Vec<String>,
}

/// An import of hand histories that is under way.
struct ImportingHands<'a> {
    command: &'a Import,
    args: &'a Args,
    shell: &'a Shell,
    may_ask: bool,
}

impl ImportingHands<'_> {
    fn run(&self) -> Result<(), Error> {
        let histories = self.read(self.command.player.clone())?;
        let storing = Storing::of(self.args.dry_run, self.command.yes);

        match self.store(&histories, storing)? {
            Verdict::Done(outcome) => {
                self.show(&outcome)?;
                self.warn_of_doubts(&outcome);
                Ok(())
            }
            Verdict::InDoubt(outcome) if self.may_ask => {
                self.console().say(&outcome.to_proposal());
                self.warn_of_doubts(&outcome);
                questions::confirm(self.console())?;
                self.show(&self.store(&histories, Storing::DespiteDoubts)?.outcome())
            }
            Verdict::InDoubt(outcome) => Err(Error::new(outcome.refusal("add --yes"))),
        }
    }

    /// Reads the files again if it has to ask whose hands they are.
    fn read(&self, player: Option<String>) -> Result<Histories, Error> {
        let clock = &*self.shell.options().platform.clock;
        let read = self.shell.keep(|keeper| {
            let mut bar = LateBar::start(clock, BAR);
            let on_progress = &mut |Progress { done, total }| bar.show(done, total);
            match keeper.read_histories(&self.command.file, player, on_progress) {
                Ok(histories) => Ok(Ok(histories)),
                Err(ref error @ histories::Error::SeveralHeroes { ref names, .. })
                    if self.may_ask =>
                {
                    Ok(Err(Whose { cause: error.to_string(), names: names.clone() }))
                }
                Err(error) => Err(refusal_for(error)),
            }
        })?;

        read.or_else(|whose| self.read(Some(self.ask_for_player(&whose)?)))
    }

    fn ask_for_player(&self, Whose { cause, names }: &Whose) -> Result<String, Error> {
        questions::announce(self.console(), cause);
        Ok(names[questions::choose(self.console(), names)?].clone())
    }

    fn store(&self, histories: &Histories, storing: Storing) -> Result<Verdict, Error> {
        self.shell.keep(|keeper| Ok(keeper.import_histories(histories, storing)?.value))
    }

    fn show(&self, outcome: &Outcome) -> Result<(), Error> {
        let text = match self.args.json {
            true => Text::plain(self.shell.json_of(Record::of(outcome.clone()))?),
            false => outcome.to_text(),
        };
        self.console().say(&text);
        Ok(())
    }

    fn warn_of_doubts(&self, outcome: &Outcome) {
        for doubt in outcome.doubts() {
            self.console().warn(&doubt);
        }
    }

    fn console(&self) -> &dyn Console {
        &*self.shell.options().console
    }
}

fn refusal_for(error: histories::Error) -> track::Error {
    match error {
        histories::Error::SeveralHeroes { .. } => {
            refusal!("nothing was imported, as {error}; name yours with --player NAME")
        }
        histories::Error::Stopped(stop) => stop.into(),
        _ => refusal!("nothing was imported: {error}"),
    }
}
