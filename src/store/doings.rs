//! What this program has done to the log, so that it can say so after a failure or a dry run.

use super::{Log, Logged, Place};
use crate::report::count_of;

#[derive(Default)]
pub struct Doings {
    /// Whether it has read a log that is not there, and so found it empty.
    pub has_read_absent_log: bool,
    /// Those that it has not undone again.
    pub made: Vec<Logged>,
    /// The earlier changes that it has undone.
    pub undone: Vec<Logged>,
    /// How many of `made` are from before the present script or entry.
    earlier: usize,
}

impl Doings {
    pub fn begin_run(&mut self) {
        self.earlier = self.made.len();
    }

    pub(super) fn add(&mut self, change: Logged) {
        self.made.push(change);
    }

    pub(super) fn take_back(&mut self, change: Logged) {
        if self.made.pop_if(|last| last.id == change.id).is_none() {
            self.undone.push(change);
        }
        self.earlier = self.earlier.min(self.made.len());
    }
}

impl Log {
    /// What a script or an entry has left in the log, if it failed.
    pub fn aftermath(&mut self, has_failed: bool) -> Option<String> {
        let doings = self.doings.borrow();
        let is_wanted = has_failed && matches!(self.place, Place::File(_));
        let first = doings.made.get(doings.earlier).filter(|_| is_wanted)?.id;
        let count = doings.made.len() - doings.earlier;
        drop(doings);
        let oldest = self.read(|log| log.undoable(count as i64)).ok().and_then(|mut it| it.pop());
        let way = match (oldest.is_some_and(|it| it.uid == first.0), count) {
            (true, 1) => "undo(1) takes it back",
            (true, _) => &format!("undo({count}) takes them back"),
            _ => "another program has written since, so look at changes() before an undo",
        };
        Some(format!("this has made {} to the log: {way}", count_of(count, "change")))
    }
}
