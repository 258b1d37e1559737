//! Choosing the log, and `cardsh export`, `backup`, `restore` and `merge`.

use std::path::{Path, PathBuf};

use crate::builtins::{Record, RecordType};
use crate::keeper::Exportable;
use crate::keeper::output::Output;
use crate::platform::Force;
use crate::report::{Text, count_of};
use crate::shell::{Error, Options, Shell};
use crate::store::Place;
use crate::track::export;

/// The options with the log of `--db` or `CARDSH_DB`, or else the one in the data folder.
pub fn chosen(options: Options, flag: Option<&Path>) -> Options {
    // Each takes the place of the one before, which stays safe from being overwritten.
    let usual = match options.platform.home.clone() {
        Ok(home) => options.log(home.join("log.db")),
        Err(reason) => Options { log: Place::Unknown(reason), ..options },
    };

    let named = of_environment().into_iter().chain(flag.map(Path::to_owned));
    named.fold(usual, Options::log)
}

pub fn of_environment() -> Option<PathBuf> {
    std::env::var_os("CARDSH_DB").filter(|file| !file.is_empty()).map(PathBuf::from)
}

/// What the flags of `cardsh export` ask for.
pub fn exportable(transactions: bool, skat: bool) -> Exportable {
    if skat {
        Exportable::Skat
    } else if transactions {
        Exportable::Transactions
    } else {
        Exportable::Sessions
    }
}

/// Without a file, or with `-`, the CSV goes to standard output.
pub fn export(
    file: Option<&Path>,
    what: Exportable,
    force: Force,
    options: &Options,
) -> Result<(), Error> {
    let output = Shell::new(options.clone()).keep(|keeper| {
        let exported = keeper.export(what)?;
        if what == Exportable::Sessions && keeper.log().running()?.is_some() {
            options.console.warn("the running session is left out until it is cashed out");
        }

        let Some(file) = file.filter(|file| *file != Path::new("-")) else {
            return Ok(exported.csv);
        };
        let csv = export::marked(&exported.csv);
        Output::Export(what).write(&options.platform.files, file, &csv, force)?;

        let rows = count_of(exported.rows, noun_for(what));
        let more =
            if exported.lacks_transactions { "; the transactions need --transactions" } else { "" };
        Ok(format!("Exported {rows} to {}{more}\n", file.display()))
    })?;

    // A failure to write is reported when the program ends.
    let _ = options.console.write(&crate::report::printable(&output));
    Ok(())
}

fn noun_for(what: Exportable) -> &'static str {
    match what {
        Exportable::Sessions => "session",
        Exportable::Transactions => "transaction",
        Exportable::Skat => "Skat game",
    }
}

pub fn backup(file: &Path, force: Force, options: &Options) -> Result<(), Error> {
    Shell::new(options.clone()).keep(|keeper| keeper.log().backup(file, force))?;
    options.console.say_plain(&format!("Backed up the log to {}", file.display()));
    Ok(())
}

pub fn restore(file: &Path, options: &Options) -> Result<(), Error> {
    let aside = Shell::new(options.clone()).keep(|keeper| keeper.restore(file))?;

    options.console.say_plain(&format!("Restored the log from {}", file.display()));
    if let Some(aside) = aside {
        options.console.say_plain(&format!("The log that was there is now {}", aside.display()));
    }
    Ok(())
}

pub fn merge(file: &Path, options: &Options, as_json: bool) -> Result<(), Error> {
    let shell = Shell::new(options.clone());
    let merged = shell.keep(|keeper| keeper.merge(file))?.value;

    let said =
        if as_json { Text::plain(shell.json_of(Record::of(merged))?) } else { merged.view() };
    options.console.say(&said);
    Ok(())
}
