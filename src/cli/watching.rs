//! `cardsh run` and `cardsh test`, once or on each save.

use std::path::PathBuf;

use super::{Program, kept, status};
use crate::guard::Stop;
use crate::platform::Files;
use crate::platform::native::watcher::Watcher;
use crate::prompt::{TestRun, report, scripts, test_files};
use crate::report::{Console, PROSE_WIDTH, Style, Text};
use crate::shell::{Error, Options};
use crate::source::Source;
use crate::store::Place;

impl Program<'_> {
    pub(super) fn run_script(&self, name: &str, args: &[String], watch: bool) -> Result<(), Error> {
        // A name that is wrong from the start ends even a watch.
        let script = self.find_script(&self.options, name)?;
        if !watch {
            kept(self.run_program(self.options.clone(), script, args)?);
            return Ok(());
        }

        // Each save would book the script's writes again. A new shell takes a new copy.
        let mut log = self.options.log.clone();
        if let Place::File(path) = log {
            self.note("Each run works on a fresh copy of the log, so nothing is stored in it.");
            log = Place::CopyOf(path);
        }

        self.on_each_save(
            |options| {
                let script = self.find_script(options, name)?;
                let options = Options { log: log.clone(), ..options.clone() };
                self.run_program(options, script, args).map(drop)
            },
            |_| Vec::new(),
        )
    }

    fn find_script(&self, options: &Options, name: &str) -> Result<Source, Error> {
        scripts::find(options, name, self.pinned.unwrap_or_default())
    }

    pub(super) fn test(&self, paths: &[PathBuf], watch: bool) -> Result<u8, Error> {
        if !watch {
            return TestRun::run(&self.options, paths, self.args.json).map(status);
        }

        self.on_each_save(
            |options| TestRun::run(options, paths, self.args.json).map(drop),
            |files| test_files(files, paths).unwrap_or_default(),
        )?;
        Ok(0)
    }

    /// Repeats `run` whenever a file that it has read or looked for is saved, or `search` finds a new one.
    fn on_each_save(
        &self,
        run: impl Fn(&Options) -> Result<(), Error>,
        search: impl Fn(&Files) -> Vec<PathBuf>,
    ) -> Result<(), Error> {
        let mut options = self.options.clone();
        let watcher = Watcher::of(&mut options.platform.files);

        loop {
            watcher.begin_run();
            options.doings.take();
            match run(&options) {
                Err(error) if error.stop() == Some(Stop::Interrupted) => return Err(error),
                Err(error) => report(&**self.terminal, &error),
                Ok(()) => {}
            }

            self.terminal.finish_line();
            self.end_dry_run();
            if self.terminal.is_closed() {
                return Ok(());
            }

            self.note("Waiting for a save. Ctrl-C leaves.");
            watcher.wait(&search);
            self.note(&"─".repeat(PROSE_WIDTH));
        }
    }

    fn note(&self, text: &str) {
        let _ = self.terminal.show_error(&Text::styled(Style::Faint, text));
    }
}
