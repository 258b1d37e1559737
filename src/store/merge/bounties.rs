//! Two logs may each have a part of a tournament's hands, or one its hands and the other its summary.
//!
//! A merge only repeats what the logs have written, so the sum is left to the next import.

use std::collections::BTreeMap;

use super::super::{Bounty, Change, Snapshot};
use crate::track::{Amount, Result, Session, SessionId, Uid};

/// For each tournament with less in bounties than its hands have: its name, and how much less.
pub(super) type Shortfalls = BTreeMap<Uid, (String, Amount)>;

pub(super) fn shortfalls(log: &Snapshot) -> Result<Shortfalls> {
    let sums = Bounty::sums(&log.history_notes()?.bounties.into_iter().collect())?;
    let mut shortfalls = Shortfalls::new();
    if sums.is_empty() {
        return Ok(shortfalls);
    }

    for stored in log.all::<Session>()? {
        let Some(in_hands) = sums.get(&stored.key.uid) else { continue };
        let lacking = in_hands.minus(stored.value.bounties.unwrap_or_default())?;
        if lacking > Amount::ZERO {
            let name = Session { id: SessionId(stored.key.number), ..stored.value }.name();
            shortfalls.insert(stored.key.uid, (name, lacking));
        }
    }
    Ok(shortfalls)
}

pub(super) fn warn_of_shortfalls(change: &Change, before: &Shortfalls) -> Result<()> {
    for (uid, (name, lacking)) in shortfalls(change)? {
        if before.get(&uid).is_none_or(|(_, lacked)| *lacked != lacking) {
            change.warn(format!(
                "{name} lacks {lacking} in bounties that the hands of the two logs have: import \
                 any hand history, even an old one, and they are added"
            ));
        }
    }
    Ok(())
}
