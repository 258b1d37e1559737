//! An undo that can itself be reversed, as long as nothing else has happened to the log.

use std::collections::BTreeSet;

use super::remains::Remains;
use super::{ChangeId, Log, Logged, Snapshot};
use crate::track::{Result, Uid, refuse};

/// A change that has been undone, with all that is needed to put it back.
pub struct Withdrawn {
    remains: Remains,
    left: Mark,
}

/// Every write and every undo moves it.
#[derive(Default, PartialEq, Eq)]
struct Mark {
    next_id: i64,
    last_change: Option<Uid>,
}

impl Mark {
    fn of(log: &Snapshot) -> Result<Self> {
        let last_change = log.undoable(1)?.pop().map(|change| change.uid);
        Ok(Self { next_id: log.next_change_id()?, last_change })
    }
}

impl Log {
    /// Undoes the latest change, which must be the `expected` one.
    pub fn withdraw(&mut self, expected: ChangeId) -> Result<Withdrawn> {
        let remains = self.read(|log| {
            let latest = log.undoable(1)?.pop();
            latest.map(|change| Remains::of(*log, &change)).transpose()
        })?;
        let Some(remains) = remains else { refuse!("there is nothing to undo") };

        self.undo_last(1, Some(expected))?;
        Ok(Withdrawn { remains, left: self.read(Mark::of)? })
    }

    /// Gives the change as it is known from now on, or nothing if it is too late.
    ///
    /// It is a new change, so a copy that has learnt of the undo does not take it out again.
    pub fn put_back(&mut self, Withdrawn { remains, left }: &Withdrawn) -> Result<Option<Logged>> {
        let occasion = self.occasion();
        self.transact(|log| {
            let mut doubtful = BTreeSet::new();
            if Mark::of(&log)? != *left
                || !remains.bring_back(log, occasion.seed, None, &mut doubtful)?
            {
                return Ok(None);
            }

            // Such a start stands or falls with its parts.
            doubtful.extend(log.undone_starts()?);
            if !doubtful.is_empty() {
                log.resolve_each(doubtful, &occasion.store_change(log)?, |_, _| Ok(()))?;
            }

            log.memo.forget_all();
            Ok(log.undoable(1)?.pop().map(Logged::from))
        })
    }
}
