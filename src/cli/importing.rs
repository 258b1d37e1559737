//! `cardsh import`.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Args, Import};
use super::questions::{self, Flag};
use crate::builtins::Record;
use crate::import::{ImportOptions, Summary};
use crate::report::{Console, Text};
use crate::shell::{Error, Options, Shell};
use crate::terminal::Terminal;
use crate::track;
use crate::track::question::Question;

/// An import that is done sooner needs no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

impl Import {
    fn flags(&self) -> Vec<Flag> {
        let Self { player, unit, dates, decimal, currency, sheet, encoding, date, year, .. } = self;
        let values = [player, unit, dates, decimal, currency, sheet, encoding, date, year];
        let named = ImportOptions::NAMES.into_iter().zip(values);
        let given = named.filter_map(|(name, value)| Some((name, value.clone()?)));
        let columns = self.columns.iter().map(|(field, header)| format!("{field}={header}"));
        given.chain(columns.map(|column| ("column", column))).collect()
    }

    /// Gives the questions that the file leaves open, if they are `wanted` and can be answered.
    fn read(
        &self,
        shell: &Shell,
        flags: &[Flag],
        dry_run: bool,
        wanted: bool,
    ) -> Result<Result<Summary, Vec<Question>>, Error> {
        let clock = &*shell.options().platform.clock;
        let began = clock.elapsed();
        let mut bar = None;
        let mut show_progress = |done: usize, all: usize| {
            if done.is_multiple_of(512) && clock.elapsed() - began > PATIENCE {
                bar.get_or_insert_with(|| progress_bar(all)).set_position(done as u64);
            }
        };
        let read = shell.keep(|keeper| {
            let mut options = ImportOptions::default();
            (options.dry_run, options.no_fields) = (dry_run, self.no_fields);
            flags.iter().try_for_each(|(name, value)| options.answer(name, value, clock))?;
            match keeper.import(&self.file, &options, &mut show_progress) {
                Err(track::Error::Ambiguous(open))
                    if wanted && open.iter().all(|it| !it.choices.is_empty()) =>
                {
                    Ok(Err(open))
                }
                written => Ok(Ok(written?.value)),
            }
        });
        bar.inspect(ProgressBar::finish_and_clear);
        read
    }

    pub fn run(&self, options: &Options, terminal: &Terminal, args: &Args) -> Result<(), Error> {
        // Each answer has the file read again, which a pipe does not allow.
        let can_ask = terminal.has_person() && options.platform.files.is_file(&self.file);
        let shell = Shell::new(options.clone());
        // As one piece of work, so that Ctrl-C at a question also stops what follows it.
        shell.keep(|_| Ok(self.converse(&shell, args, can_ask && !self.yes && !args.json)))?
    }

    fn converse(&self, shell: &Shell, args: &Args, asks: bool) -> Result<(), Error> {
        let Options { console, platform, .. } = shell.options();
        let console = &**console;
        let mut flags = self.flags();
        let mut has_asked = false;
        let mut is_confirmed = false;
        let mut dry_run = args.dry_run || asks;
        let summary = loop {
            match self.read(shell, &flags, dry_run, asks)? {
                Err(open) => {
                    let check = |(name, value): &Flag| {
                        ImportOptions::default().answer(name, value, &*platform.clock)
                    };
                    let answer = questions::ask(console, &open[0], check)?;
                    flags.retain(|(name, _)| *name != answer.0 || *name == "column");
                    flags.push(answer);
                    has_asked = true;
                }
                Ok(summary) if dry_run == args.dry_run => break summary,
                Ok(summary) => {
                    let doubts = summary.warnings().len() + summary.corrections.len();
                    if summary.news() > 0 && doubts > 0 {
                        show(console, &summary.to_text(), &summary);
                        questions::confirm(console)?;
                        is_confirmed = true;
                    }
                    dry_run = false;
                }
            }
        };
        if args.json {
            show(console, &Text::plain(shell.json_of(Record::of(summary.clone()))?), &summary);
        } else if is_confirmed {
            console.say(&summary.outcome());
        } else {
            show(console, &summary.to_text(), &summary);
        }
        if has_asked || is_confirmed {
            let more =
                [("--no-fields", self.no_fields), ("--dry-run", args.dry_run), ("--yes", true)];
            let more = more.into_iter().filter(|it| it.1).map(|it| it.0.to_owned());
            let flags =
                flags.iter().map(questions::spelt).chain(more).collect::<Vec<_>>().join(" ");
            console.say_plain(&format!("These flags do the same without asking: {flags}"));
        }
        Ok(())
    }
}

fn show(console: &dyn Console, text: &Text, summary: &Summary) {
    console.say(text);
    summary.warnings().iter().for_each(|warning| console.warn(warning));
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Importing {wide_bar} {percent:>3}%");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is fixed"))
}
