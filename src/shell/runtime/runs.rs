//! Where a script or an entry begins and ends, as far as the log is concerned.

use super::Runtime;
use crate::guard::Stop;
use crate::shell::Error;
use crate::store::RunId;

impl Runtime {
    /// With `resumed`, that run goes on, unless another has come between.
    pub fn begin_run(&self, resumed: Option<RunId>) {
        self.context.doings.borrow_mut().begin_run(resumed);
    }

    /// If the run has failed, this takes its writes back, and has the error say so.
    pub fn end_run<T>(&self, done: Result<T, Error>) -> Result<T, Error> {
        let console = &self.context.console;
        let done = match done {
            // An exit and a closed output are ways of ending, and no failures.
            Err(error) if error.is_worth_telling() => {
                let lines = self.context.log.borrow_mut().take_back_run();
                let lines = lines.into_iter().filter(|_| !self.options.is_log_for_show);
                Err(lines.fold(error, Error::with_help))
            }
            // A full disk is one. The front end tells of it, in place of this error.
            Err(error) if error.stop() == Some(Stop::ClosedOutput) && console.has_lost_output() => {
                let lines = self.context.log.borrow_mut().take_back_run();
                for line in lines {
                    console.warn(&format!("the run was cut short: {line}"));
                }
                Err(error)
            }
            done => done,
        };

        self.context.doings.borrow_mut().end_run();
        done
    }
}
