//! Two logs may each have a part of a tournament's hands, or one its hands and the other its summary.
//!
//! The merge then writes the correction that an import would. It is stored as an import that the merge
//! has brought, so it goes with the merge's undo, and later imports do not take it for an edit.

use std::collections::BTreeMap;

use super::super::history::Item;
use super::super::resolve::ItemId;
use super::super::rows::{ChangeRow, Role, VersionRow, parsed};
use super::super::{Bounty, Change, Correction, Snapshot};
use crate::track::keys::Figures;
use crate::track::{Amount, Result, Session, Uid};

/// The bounties in the hands of each tournament.
pub(super) type Sums = BTreeMap<Uid, Amount>;

pub(super) fn sums(log: &Snapshot) -> Result<Sums> {
    Bounty::sums(&log.history_notes()?.bounties.into_iter().collect())
}

/// Gives the versions that it has written.
pub(super) fn add_up(change: &Change, merge: &ChangeRow, before: &Sums) -> Result<Vec<VersionRow>> {
    let sums = sums(change)?;
    let mut written = Vec::new();
    if sums.is_empty() {
        return Ok(written);
    }

    for past in change.session_pasts()?.iter().filter(|past| !past.is_deleted) {
        let Some(&in_hands) = sums.get(&past.uid) else { continue };
        let Some(Correction { old, new, overruled }) = past.correction(None, in_hands)? else {
            continue;
        };

        let known = before.get(&past.uid).copied().unwrap_or_default();
        let may_be_others = past.is_from_export() && old.bounties.unwrap_or_default() > known;
        if in_hands > known && (may_be_others || !overruled.is_empty()) {
            change.warn(format!(
                "the hands of {} have {in_hands} in bounties, which were not added to amounts that \
                 were typed or came from an export; if some are missing, use edit_session",
                old.name()
            ));
        }
        if new != old {
            written.extend(store(change, merge, &new)?);
        }
    }
    change.memo.forget_all();
    Ok(written)
}

fn store(change: &Change, merge: &ChangeRow, new: &Session) -> Result<Option<VersionRow>> {
    let item = ItemId { kind: Session::KIND.into(), number: new.id.0 };
    let resolved = change.resolve(&item, merge)?;
    let last = resolved.versions.iter().rfind(|made| made.stands());
    let Some((last, current)) = last.zip(resolved.outcome) else { return Ok(None) };
    let Some(mut session) = parsed(current.body.as_deref())? else { return Ok(None) };
    Figures::Amounts.copy(new, &mut session);

    // Dated like what it corrects, so that it gives way to whatever any log has typed since.
    let by = ChangeRow {
        id: change.next_change_id()?.max(merge.id + 1),
        uid: change.new_uid(),
        time: last.by.time,
        role: Role::Import,
        action: "the adding up of bounties".into(),
        brought: Some(merge.id),
        undone: None,
    };
    let row = VersionRow {
        change: by.id,
        not_before: last.row.to_follow(last.by.time, by.time),
        is_current: false,
        is_whole: false,
        replaces: None,
        base: current.body.clone(),
        ..current
    };
    let row = row.holding(Some(&session))?;

    // A merge has one version of an item, and the one that it has combined is now outdated.
    for made in resolved.versions.iter().filter(|made| made.by.id == merge.id) {
        change.delete_version(&made.row)?;
    }
    change.insert_change(&by)?;
    change.insert_versions([Ok(row.clone())])?;
    change.resolve(&item, merge)?;
    Ok(Some(row))
}
