//! What a change does to each item, with the old and the new values, for a dry run to list.

use super::Snapshot;
use super::conflicts::{Aspect, Detail, Edit, edits_in, name_of};
use super::history::Item;
use super::money::Home;
use super::rows::{ChangeRow, VersionRow, from_body};
use super::skat::Heading;
use crate::platform::text::one_line;
use crate::report::count_of;
use crate::track::error::damaged;
use crate::track::skat_list::Entry;
use crate::track::{Play, Rate, Result, Session, Transaction};

/// A line for each item that the change has written. A sheet's new rows are only counted, as the
/// change's own words count what hand histories have added.
pub fn of_change(log: Snapshot, change: &ChangeRow) -> Result<Vec<String>> {
    let mut rows = log.all_written_by(change)?;
    rows.sort_by_key(|row| row.rank);

    let mut lines = Vec::new();
    let mut imported = 0;
    for row in rows {
        if row.origin.is_none() || row.replaces.is_some() {
            lines.extend(of_version(log, row)?);
        } else if !row.key().is_own_origin() {
            imported += 1;
        }
    }

    if imported > 0 {
        lines.push(format!("{} from a sheet", count_of(imported, "new row")));
    }
    Ok(lines)
}

/// The same for undoing it, while its versions are still there.
pub fn of_undoing(log: Snapshot, change: &ChangeRow) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for row in log.written_by(change)? {
        let reversed = VersionRow { base: row.body.clone(), body: row.base.clone(), ..row };
        lines.extend(of_version(log, reversed)?);
    }
    Ok(lines)
}

/// How the row's body differs from its base. None if it does not, or the item is the log's own.
pub fn of_version(log: Snapshot, mut row: VersionRow) -> Result<Option<String>> {
    if row.base == row.body {
        return Ok(None);
    }

    let name = match &*row.kind {
        Session::KIND => {
            row.base = with_parts(log, &row, row.base.as_deref())?;
            row.body = with_parts(log, &row, row.body.as_deref())?;
            name_of(log, &row)?
        }
        Play::KIND => "at the table".to_owned(),
        // Finding a game's place reads its whole list, which is too slow for each new one.
        Entry::KIND if row.base.is_none() => "a Skat game".to_owned(),
        Rate::KIND | Home::KIND | Transaction::KIND | Heading::KIND | Entry::KIND => {
            name_of(log, &row)?
        }
        _ => return Ok(None),
    };

    let mut values = Vec::new();
    for edit in edits_in(log, &row)? {
        if edit.aspect != Aspect::Deletion {
            values.push(in_words(&row, &edit));
        }
    }

    let verb = match (&row.base, &row.body) {
        (None, _) => "new, with ",
        (_, None) => "deleted, with ",
        _ => "",
    };
    let line = format!("{name}: {verb}{}", values.join("; "));
    Ok((!values.is_empty()).then(|| one_line(&line).into_owned()))
}

fn in_words(row: &VersionRow, Edit { aspect, old, new }: &Edit) -> String {
    let detail = Detail::to_tell_apart(aspect, new.as_ref(), &[old.as_ref()]);
    let old = aspect.in_words(old.as_ref(), detail);
    let new = aspect.in_words(new.as_ref(), detail);

    match (&row.base, &row.body) {
        (None, _) => new,
        (_, None) => old,
        _ => format!("{old} → {new}"),
    }
}

/// A session's body as the user sees it, since a stored one lacks the hands that were appended.
fn with_parts(log: Snapshot, row: &VersionRow, body: Option<&str>) -> Result<Option<String>> {
    let Some(body) = body else { return Ok(None) };
    let session = log.with_parts(Session { uid: row.uid, ..from_body(body)? })?;
    serde_json::to_string(&session).map(Some).map_err(damaged)
}
