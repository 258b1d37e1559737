//! `cardsh run` and `cardsh test`, once or on each save.

use std::path::PathBuf;

use super::{Program, kept, status};
use crate::guard::Stop;
use crate::prompt::{TestRun, report, scripts, test_files};
use crate::report::{Console, PROSE_WIDTH, Style, Text};
use crate::shell::{Error, Options};
use crate::terminal::POLL;

impl Program<'_> {
    pub(super) fn run_script(&self, name: &str, args: &[String], watch: bool) -> Result<(), Error> {
        let find =
            |options: &Options| scripts::find(options, name, self.pinned.unwrap_or_default());
        let script = find(&self.options)?;
        if !watch {
            return self.run_program(self.options.clone(), script, args).map(|it| _ = kept(it));
        }
        let run = |options: Options| {
            let script = find(&options)?;
            self.run_program(options, script, args).map(drop)
        };
        // The script may be away for a moment while an editor saves it.
        self.on_each_save(run, || find(&self.options).is_ok())
    }

    pub(super) fn test(&self, paths: &[PathBuf], watch: bool) -> Result<u8, Error> {
        let run = |options: &Options| TestRun::run(options, paths, self.args.json);
        if !watch {
            return run(&self.options).map(status);
        }
        let found = || test_files(&self.options.platform.files, paths).ok();
        self.on_each_save(|options| run(&options).map(drop), found).map(|()| 0)
    }

    /// Runs `work` again whenever a file that it has read, or what `look` gives, has changed.
    fn on_each_save<T: PartialEq>(
        &self,
        work: impl Fn(Options) -> Result<(), Error>,
        look: impl Fn() -> T,
    ) -> Result<(), Error> {
        let platform = &self.options.platform;
        while !self.terminal.is_closed() {
            let mut options = self.options.clone();
            let read = options.platform.files.observe();
            let before = (Vec::new(), look());
            match work(options) {
                Err(error) if error.stop() == Some(Stop::Interrupted) => return Err(error),
                Err(error) => report(&**self.terminal, &error),
                Ok(()) => {}
            }
            self.terminal.settle();
            self.end_dry_run();
            self.note("Waiting for a save. Ctrl-C leaves.");
            let state = || {
                platform.clock.sleep(POLL);
                let mut changed = read.changed();
                changed.retain(|(path, _)| !platform.files.is_protected(path));
                (changed, look())
            };
            // A save may come in several steps, so the files must have come to rest.
            let mut last = state();
            while last == before || std::mem::replace(&mut last, state()) != last {
                last = state();
            }
            self.note(&"─".repeat(PROSE_WIDTH));
        }
        Ok(())
    }

    fn note(&self, text: &str) {
        let _ = self.terminal.show_error(&Text::styled(Style::Faint, text));
    }
}
