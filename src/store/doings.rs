//! What this program has done to the log: for a dry run to list, and for a failed run to take back.
//!
//! A run is a script or an entry. Runs nest, as when `:load` replays entries, and then the outermost
//! says where the taking back begins.

use super::ChangeId;
use super::remains::Remains;
use crate::guard::Errand;

/// A change that was made or undone.
pub struct Deed {
    pub id: ChangeId,
    /// The id of its row in this log.
    pub(super) row: i64,
    /// "the rebuy of 500".
    pub action: String,
    /// In a dry run, a line for each item, with its old and new values.
    pub values: Vec<String>,
}

/// A change from before the run, which the run has undone.
pub(super) struct Undone {
    pub remains: Remains,
    /// Its entry in `made`, if this program had made it.
    pub deed: Option<Deed>,
}

/// Tells one run from the next.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct RunId(u64);

#[derive(Default)]
pub struct Doings {
    /// Whether it has read a log that is not there, and so found it empty.
    pub has_read_absent_log: bool,
    /// Those that it has not undone again.
    pub made: Vec<Deed>,
    /// The earlier changes that it has undone.
    pub undone: Vec<Deed>,
    run: RunId,
    /// How many runs are open, one inside the other.
    depth: usize,
    /// How many of `made` stay if the run fails.
    kept: usize,
    /// What comes back if the run fails, in the order in which it was undone.
    to_bring_back: Vec<Undone>,
    /// Held from a run's first write to its end.
    errand: Option<Errand>,
}

impl Doings {
    /// With `resumed`, that run goes on, unless another has come between.
    pub fn begin_run(&mut self, resumed: Option<RunId>) {
        if self.depth == 0 && resumed != Some(self.run) {
            self.keep_so_far();
        }
        self.depth += 1;
    }

    pub fn end_run(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        if self.depth == 0 {
            self.errand = None;
        }
    }

    pub fn run(&self) -> RunId {
        self.run
    }

    /// What has been done until now stays, however the run ends.
    pub fn keep_so_far(&mut self) {
        self.run.0 += 1;
        self.kept = self.made.len();
        self.to_bring_back.clear();
        self.errand = None;
    }

    /// Called before a write, since Ctrl-C may come while that is being stored.
    pub(super) fn begin_write(&mut self) {
        if self.depth == 0 {
            self.keep_so_far();
        } else if self.errand.is_none() {
            self.errand = Some(Errand::begin());
        }
    }

    pub(super) fn add(&mut self, change: Deed) {
        self.made.push(change);
    }

    /// Whether the change would have to come back, if the run undid it and then failed.
    pub(super) fn may_need_again(&self, change: ChangeId) -> bool {
        self.depth > 0 && self.place_of(change).is_none_or(|place| place < self.kept)
    }

    pub(super) fn add_undoing(&mut self, change: Deed, remains: Option<Remains>) {
        let mut deed = None;
        match self.place_of(change.id) {
            Some(place) => {
                deed = Some(self.made.remove(place));
                self.kept -= usize::from(place < self.kept);
            }
            None => self.undone.push(change),
        }

        if let Some(remains) = remains {
            self.to_bring_back.push(Undone { remains, deed });
        }
    }

    /// Nearly always the last, unless another program has undone that.
    fn place_of(&self, change: ChangeId) -> Option<usize> {
        self.made.iter().rposition(|made| made.id == change)
    }

    /// What the run has made, and what it has undone.
    pub(super) fn of_run(&self) -> (&[Deed], &[Undone]) {
        (&self.made[self.kept..], &self.to_bring_back)
    }

    /// Sets the lists back to what they were before the run. `new_id` names a change that is back.
    pub(super) fn forget_run(&mut self, new_id: impl Fn(&Remains) -> ChangeId) {
        self.made.truncate(self.kept);

        while let Some(Undone { remains, deed }) = self.to_bring_back.pop() {
            match deed {
                Some(deed) => self.made.push(Deed { id: new_id(&remains), ..deed }),
                None => drop(self.undone.pop()),
            }
        }
        self.kept = self.made.len();
    }
}
