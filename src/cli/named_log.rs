//! A log that the user has named, and that is not there. A slip in its name must not pass for an
//! empty log, but a write may start a new one.

use std::path::{Path, PathBuf};

use super::{Program, log};
use crate::report::{Console, Style, Text};
use crate::shell::Error;

impl Program<'_> {
    /// For a command that only reads.
    pub(super) fn require_named_log(&self) -> Result<(), Error> {
        let named = self.args.db.clone().or_else(log::of_environment);
        match named.filter(|file| self.is_absent(file)) {
            Some(file) => Err(no_log(&file)),
            None => Ok(()),
        }
    }

    /// For code, of which it is known only at its end whether it starts the log.
    ///
    /// `CARDSH_DB` does not count here: it names the usual log, which is empty before its first use.
    pub(super) fn refuse_reading_of_no_log(&self) -> Result<(), Error> {
        let doings = self.options.doings.borrow();
        let has_only_read = doings.has_read_absent_log && doings.made.is_empty();

        // A person at the prompt was told at the start.
        match self.absent_log() {
            Some(file) if has_only_read && !self.terminal.is_interactive() => Err(no_log(file)),
            _ => Ok(()),
        }
    }

    pub(super) fn tell_of_new_log(&self) {
        if let Some(file) = self.absent_log() {
            let note = format!("There is no log at {} yet; a write starts one.", file.display());
            self.terminal.say(&Text::styled(Style::Warning, note));
        }
    }

    fn absent_log(&self) -> Option<&PathBuf> {
        self.args.db.as_ref().filter(|file| self.is_absent(file))
    }

    fn is_absent(&self, file: &Path) -> bool {
        self.options.platform.files.about(file).is_err_and(|error| error.is_absence())
    }
}

fn no_log(file: &Path) -> Error {
    Error::new(format!("there is no log at {}", file.display()))
        .with_help("check the name; only a write starts a new log")
}
