//! The subcommands that work on the log.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::builtins::json::to_json;
use crate::builtins::notation::natively;
use crate::builtins::{Record, RecordType};
use crate::lisp;
use crate::platform::Writing;
use crate::report::{Text, count_of};
use crate::shell::{Error, Options};
use crate::track::time::calendar::with_day_spelt_out;
use crate::track::{self, Filter, Log, Place, export, import};

/// An import that is done sooner needs no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug, clap::Args)]
pub struct Import {
    /// A CSV file or a workbook (.xlsx, .xls, .ods): your own sheet, a tracker's export, a ledger or a group's
    file: PathBuf,

    /// Show how the file would be read, and store nothing
    #[arg(long)]
    dry_run: bool,

    /// Leave out the columns that would become fields of your own
    #[arg(long)]
    no_fields: bool,

    /// Whose results to take from a group's file
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    player: Option<String>,

    /// Whether 4000 means 40.00 or 4,000
    #[arg(long, value_parser = ["cents", "whole"], ignore_case = true)]
    unit: Option<String>,

    /// The order of day, month and year in a date such as 03/04/24
    #[arg(long, value_name = "ORDER", value_parser = ["dmy", "mdy", "ymd"], ignore_case = true)]
    dates: Option<String>,

    /// The decimal mark in an amount such as 1.234
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"], ignore_case = true)]
    decimal: Option<String>,

    /// The currency of rows that name none, such as EUR
    #[arg(long, value_name = "CODE")]
    currency: Option<String>,

    /// Which sheet of a workbook to read, by its name or number
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The encoding of the text, such as windows-1251 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// The day of all the rows, in one night's file without dates
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<String>,

    /// The year of the first date, where the dates have none
    #[arg(long)]
    year: Option<String>,

    /// Read a column as a field, as in net=Winnings; can be repeated
    #[arg(long = "column", value_name = "FIELD=HEADER", value_parser = assignment)]
    columns: Vec<(String, String)>,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (field, header) = text.split_once('=').ok_or("write a name, then =, then its value")?;
    Ok((field.to_owned(), header.to_owned()))
}

/// A flag's date, with "today" or "yesterday" spelt out.
pub fn with_day(typed: &Option<String>, options: &Options) -> track::Result<Option<String>> {
    let today = || Ok(options.platform.clock.checked_now().map_err(track::Error::Refused)?.date());
    typed.as_ref().map(|typed| with_day_spelt_out(typed, today)).transpose()
}

/// The options with the log of `--db` or `CARDSH_DB`, or else the one in the data folder.
pub fn chosen(options: Options, flag: Option<&Path>) -> Options {
    // The usual log stays safe from scripts while another one is in use.
    let usual = match options.platform.home.clone() {
        Ok(home) => options.log(home.join("log.db")),
        Err(reason) => Options { log: Place::Unknown(reason), ..options },
    };
    let named = || std::env::var_os("CARDSH_DB").filter(|file| !file.is_empty()).map(PathBuf::from);
    match flag.map(Path::to_owned).or_else(named) {
        Some(file) => usual.log(file),
        None => usual,
    }
}

/// Runs `work` on the log, within the limits that a script would have.
pub fn with_log<T>(
    options: &Options,
    work: impl FnOnce(&mut Log) -> track::Result<T>,
) -> Result<T, Error> {
    let done = options.watch(|| {
        // Panics are silenced under the limits, so one must be reported here.
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&mut options.open_log())))
    });
    done.map_err(|_| Error::new("internal error; the log is as it was"))?.map_err(|error| {
        match error {
            track::Error::Stopped(stop) => lisp::Error::from(stop).into(),
            other => Error::new(other.to_string()),
        }
    })
}

impl Import {
    fn options(&self, shell: &Options) -> track::Result<import::ImportOptions> {
        let mut options = import::ImportOptions::default();
        options.dry_run = self.dry_run;
        options.no_fields = self.no_fields;
        let Self { player, unit, dates, decimal, currency, sheet, encoding, year, .. } = self;
        let date = &with_day(&self.date, shell)?;
        for (name, value) in import::ImportOptions::NAMES
            .into_iter()
            .zip([player, unit, dates, decimal, currency, sheet, encoding, date, year])
        {
            value.iter().try_for_each(|value| options.set(name, value))?;
        }
        self.columns.iter().try_for_each(|(field, header)| options.map_column(field, header))?;
        Ok(options)
    }

    pub fn run(&self, options: &Options, as_json: bool) -> Result<(), Error> {
        let clock = &options.platform.clock;
        let began = clock.elapsed();
        let mut bar = None;
        let mut show_progress = |done: usize, all: usize| {
            if done.is_multiple_of(512) && clock.elapsed() - began > PATIENCE {
                bar.get_or_insert_with(|| progress_bar(all)).set_position(done as u64);
            }
        };
        let now = clock.checked_now().map_err(Error::new)?;
        let summary = with_log(options, |log| {
            log.import(&self.file, &self.options(options)?, now.time_zone(), &mut show_progress)
        });
        bar.inspect(ProgressBar::finish_and_clear);
        let summary = summary?;
        let warnings = summary.warnings();
        options.console.say(&if as_json { json(&Record::of(summary))? } else { summary.to_text() });
        warnings.iter().for_each(|warning| options.console.warn(warning));
        Ok(())
    }
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Importing {wide_bar} {percent:>3}%");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is fixed"))
}

pub fn json(value: &rhai::Dynamic) -> Result<Text, Error> {
    let mut engine = rhai::Engine::new_raw();
    crate::builtins::track::money::install(&mut engine);
    let json = natively(&engine, |rhai| to_json(rhai, value));
    Ok(Text::plain(json.map_err(lisp::Error::from)?.to_string()))
}

pub fn export(
    file: Option<&Path>,
    of_transactions: bool,
    of_skat: bool,
    options: &Options,
) -> Result<(), Error> {
    let said = with_log(options, |log| {
        let ((csv, rows), noun, more) = if of_skat {
            (track::skat_sheet::to_csv(&log.skat_lists()?)?, "Skat game", "")
        } else {
            let books = log.books(&Filter::default())?;
            if !of_transactions && log.running()?.is_some() {
                options.console.warn("the running session is left out until it is cashed out");
            }
            let has_more = !of_transactions && !books.transactions.is_empty();
            let more = if has_more { "; the transactions need --transactions" } else { "" };
            (
                export::of(&books, of_transactions)?,
                if of_transactions { "transaction" } else { "session" },
                more,
            )
        };
        let Some(file) = file.filter(|file| *file != Path::new("-")) else { return Ok(csv) };
        options.platform.files.write(file, export::marked(&csv).as_bytes(), Writing::Replace)?;
        Ok(format!("Exported {} to {}{more}\n", count_of(rows, noun), file.display()))
    })?;
    // A failure to write is reported when the program ends.
    let _ = options.console.write(&crate::report::printable(&said));
    Ok(())
}

pub fn backup(file: &Path, options: &Options) -> Result<(), Error> {
    with_log(options, |log| log.backup(file))?;
    options.console.say(&Text::plain(format!("Backed up the log to {}", file.display())));
    Ok(())
}

pub fn restore(file: &Path, options: &Options) -> Result<(), Error> {
    let aside = with_log(options, |log| log.restore(file))?;
    let aside = aside.map(|aside| format!("\nThe log that was there is now {}", aside.display()));
    options.console.say(&Text::plain(format!(
        "Restored the log from {}{}",
        file.display(),
        aside.unwrap_or_default()
    )));
    Ok(())
}

pub fn merge(file: &Path, options: &Options, as_json: bool) -> Result<(), Error> {
    let merged = with_log(options, |log| log.merge(file))?;
    options.console.say(&if as_json { json(&Record::of(merged))? } else { merged.view() });
    Ok(())
}
