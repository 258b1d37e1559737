//! What this program has done to the log, so that it can say so after a failure or a dry run.

use super::{ChangeId, Log, Place};
use crate::report::count_of;

/// A change that was made or undone.
pub struct Deed {
    pub id: ChangeId,
    /// "the rebuy of 500".
    pub action: String,
    /// In a dry run, a line for each item, with its old and new values.
    pub values: Vec<String>,
}

#[derive(Default)]
pub struct Doings {
    /// Those that it has not undone again.
    pub made: Vec<Deed>,
    /// The earlier changes that it has undone.
    pub undone: Vec<Deed>,
    /// How many of `made` are from before the present script or entry.
    earlier: usize,
    /// Set if the user may not expect this log to be written. The first write takes the warning.
    surprise: Option<Option<String>>,
}

impl Doings {
    pub fn warn_at_first_write(&mut self, warning: String) {
        self.surprise = Some(Some(warning));
    }

    pub fn begin_run(&mut self) {
        self.earlier = self.made.len();
    }

    /// Gives the warning that is due, if any.
    pub(super) fn add(&mut self, change: Deed) -> Option<String> {
        self.made.push(change);
        self.surprise.as_mut()?.take()
    }

    pub(super) fn take_back(&mut self, change: Deed) -> Option<String> {
        if self.made.pop_if(|last| last.id == change.id).is_none() {
            self.undone.push(change);
        }
        self.earlier = self.earlier.min(self.made.len());
        self.surprise.as_mut()?.take()
    }
}

impl Log {
    /// What a script or an entry has left in the log, if it failed or that may be a surprise.
    pub fn aftermath(&mut self, has_failed: bool) -> Option<String> {
        let doings = self.doings.borrow();
        let is_wanted = has_failed || doings.surprise.is_some();
        let is_wanted = is_wanted && matches!(self.place, Place::File(_));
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
