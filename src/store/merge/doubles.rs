//! Sessions that a merge may have left in the log twice, though no rule can tell.

use std::collections::HashSet;

use jiff::civil::Date;

use super::super::Change;
use super::super::history::{Item, Version};
use super::Side;
use crate::report::count_of;
use crate::track::words::listed;
use crate::track::{Amount, Result, Session};

/// What makes two sessions suspect, if both have it.
#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Result(Date, Amount),
    /// Whatever the net, since one row may correct the other.
    Imported(Date),
}

fn marks(session: &Version<Session>) -> impl Iterator<Item = Mark> + use<> {
    let Session { date, net, .. } = session.value;
    let row = session.key.origin.filter(|_| !session.key.is_own_origin());
    let imported = row.map(|_| Mark::Imported(date));
    std::iter::once(Mark::Result(date, net)).chain(imported)
}

/// `new` are the numbers of the sessions that the merge has added.
pub fn warn_of_doubles(merge: &Change, theirs: &Side, new: &HashSet<i64>) -> Result<()> {
    if new.is_empty() {
        return Ok(());
    }

    let suspects = suspects(merge, theirs, new)?;
    if !suspects.is_empty() {
        merge.warn(format!(
            "{} came with the date and net of one that was here, or from a sheet on the date of one \
             that was imported only here (id {}); if it is there twice, delete_session removes one",
            count_of(suspects.len(), "session"),
            listed(&suspects)
        ));
    }

    let running = merge.all_running()?.len();
    if running > 1 {
        merge.warn(format!("{running} sessions are running now; cash_out ends the latest first"));
    }
    Ok(())
}

/// The ids of the new sessions that look like one of ours.
fn suspects(merge: &Change, theirs: &Side, new: &HashSet<i64>) -> Result<Vec<String>> {
    let mut sessions = merge.all::<Session>()?;
    sessions.retain(|session| session.under.is_none());

    // Two that they have side by side are known to be two, and so are two from hand histories.
    let mut only_ours = HashSet::new();
    for session in &sessions {
        if theirs.number_of(Session::KIND, session.key.uid).is_none()
            && !session.key.is_own_origin()
        {
            only_ours.extend(marks(session));
        }
    }

    let mut ids = Vec::new();
    for session in &sessions {
        let number = session.key.number;
        if new.contains(&number) && marks(session).any(|mark| only_ours.contains(&mark)) {
            ids.push(number.to_string());
        }
    }
    Ok(ids)
}
