//! Choosing the log, and `cardsh export`, `backup`, `restore` and `merge`.

use std::path::{Path, PathBuf};

use crate::builtins::{Record, RecordType};
use crate::keeper::Exportable;
use crate::platform::Writing;
use crate::report::{Text, count_of};
use crate::shell::{Error, Options, Shell};
use crate::store::Place;
use crate::track::export;

/// The options with the log of `--db` or `CARDSH_DB`, or else the one in the data folder.
pub fn chosen(options: Options, flag: Option<&Path>) -> Options {
    // The usual log stays safe from scripts while another one is in use.
    let usual = match options.platform.home.clone() {
        Ok(home) => options.log(home.join("log.db")),
        Err(reason) => Options { log: Place::Unknown(reason), ..options },
    };

    let from_environment = std::env::var_os("CARDSH_DB").filter(|file| !file.is_empty());
    match flag.map(Path::to_owned).or(from_environment.map(PathBuf::from)) {
        Some(file) => usual.log(file),
        None => usual,
    }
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
pub fn export(file: Option<&Path>, what: Exportable, options: &Options) -> Result<(), Error> {
    let output = Shell::new(options.clone()).keep(|keeper| {
        let exported = keeper.export(what)?;
        if what == Exportable::Sessions && keeper.log().running()?.is_some() {
            options.console.warn("the running session is left out until it is cashed out");
        }

        let Some(file) = file.filter(|file| *file != Path::new("-")) else {
            return Ok(exported.csv);
        };
        let csv = export::marked(&exported.csv);
        options.platform.files.write(file, csv.as_bytes(), Writing::Replace)?;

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

pub fn backup(file: &Path, options: &Options) -> Result<(), Error> {
    Shell::new(options.clone()).keep(|keeper| keeper.log().backup(file))?;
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
