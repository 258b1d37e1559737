//! `cardsh report`, `cardsh import` and `cardsh export`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::builtins::Record;
use crate::builtins::json::to_json;
use crate::builtins::notation::natively;
use crate::lisp;
use crate::platform::Writing;
use crate::report::{Text, count_of};
use crate::shell::{Error, Options, Shell};
use crate::track::{self, Filter, Log, Place, export, import, overview};

/// An import that is done sooner needs no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug, clap::Args)]
pub struct Import {
    /// A spreadsheet saved as CSV, a tracker's export, a ledger or a group's sheet
    file: PathBuf,

    /// Show how the file would be read, and store nothing
    #[arg(long)]
    dry_run: bool,

    /// Whose results to take from a group's file
    #[arg(long, value_name = "NAME")]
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

    /// Read a column as a field, as in net=Winnings; can be repeated
    #[arg(long = "column", value_name = "FIELD=HEADER", value_parser = assignment)]
    columns: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (field, header) = text.split_once('=').ok_or("write FIELD=HEADER, as in net=Winnings")?;
    Ok((field.to_owned(), header.to_owned()))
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
fn with_log<T>(
    options: &Options,
    work: impl FnOnce(&mut Log) -> track::Result<T>,
) -> Result<T, Error> {
    let done = options.watch(|| {
        // Panics are silenced under the limits, so one must be reported here.
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            work(&mut Log::new(options.log.clone(), options.platform.files.clone()))
        }))
    });
    done.map_err(|_| Error::new("internal error; the log is as it was"))?.map_err(|error| {
        match error {
            track::Error::Stopped(stop) => lisp::Error::from(stop).into(),
            other => Error::new(other.to_string()),
        }
    })
}

impl Import {
    fn options(&self) -> track::Result<import::Options> {
        let mut options = import::Options::default();
        options.dry_run = self.dry_run;
        let Self { player, unit, dates, decimal, currency, .. } = self;
        for (name, value) in
            import::Options::NAMES.into_iter().zip([player, unit, dates, decimal, currency])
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
        let summary = with_log(options, |log| {
            log.import(&self.file, &self.options()?, clock.now().time_zone(), &mut show_progress)
        });
        bar.inspect(ProgressBar::finish_and_clear);
        let summary = summary?;
        let warnings = summary.warnings();
        options.console.say(&if as_json {
            let json =
                natively(&rhai::Engine::new_raw(), |rhai| to_json(rhai, &Record::of(summary)));
            Text::plain(json.map_err(lisp::Error::from)?.to_string())
        } else {
            summary.to_text()
        });
        warnings.iter().for_each(|warning| options.console.warn(warning));
        Ok(())
    }
}

/// It draws on standard error, and only if that is a options.console.
fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Importing {wide_bar} {percent:>3}%");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is fixed"))
}

/// As JSON, the report is the figures of each currency.
pub fn report(options: &Options, as_json: bool) -> Result<(), Error> {
    options.console.say(&if as_json {
        Text::plain(Shell::new(options.clone()).call("stats_by", &["currency".into()])?.json()?)
    } else {
        with_log(options, |log| {
            overview::report(&log.sessions(&Filter::default())?, options.console.width())
        })?
    });
    Ok(())
}

pub fn export(file: Option<&Path>, options: &Options) -> Result<(), Error> {
    let said = with_log(options, |log| {
        let sessions = log.sessions(&Filter::default())?;
        if log.running()?.is_some() {
            options.console.warn("the running session is left out until it is cashed out");
        }
        let Some(file) = file.filter(|file| *file != Path::new("-")) else {
            return export::to_csv(&sessions);
        };
        options.platform.files.write(
            file,
            export::to_file(&sessions)?.as_bytes(),
            Writing::Replace,
        )?;
        Ok(format!("Exported {} to {}\n", count_of(sessions.len(), "session"), file.display()))
    })?;
    // A failure to write is reported when the program ends.
    let _ = options.console.write(&crate::report::printable(&said));
    Ok(())
}
