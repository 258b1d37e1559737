//! From the log's second format, in which the later of two versions won as a whole. Those that it
//! wrote still do, since it did not keep what each had changed.

use super::super::Snapshot;
use super::super::history::{Item, NUMBERED};
use super::super::rows::{ChangeRow, Role, VersionRow, parsed};
use crate::track::error::damaged;
use crate::track::identity::Fingerprint;
use crate::track::{Result, Session, Transaction, Uid};

/// Each version, with the one before it as a guess at its base.
const VERSIONS: &str = "
    SELECT kind, number, change, versions.uid, rank, origin, under, replaces, is_current, role, checksum, body,
           lag(body) OVER (PARTITION BY kind, number, undone IS NULL ORDER BY role <> 'import', time, changes.uid)
    FROM versions LEFT JOIN changes ON id = change";
const KINDS: [&str; 7] =
    ["session", "play", "transaction", "rate", "home_currency", "skat_list", "skat_game"];

pub fn migrate(log: Snapshot) -> Result<()> {
    let changes = log.change_rows("", [])?;
    let counters = NUMBERED.map(|kind| log.counter(kind));
    let mut rows = Vec::new();
    log.each(VERSIONS, [], |old| {
        let (row, body): (_, Option<String>) = (VersionRow::named_by(old)?, old.get(11)?);
        let checksum = Fingerprint::new().bytes(body.as_deref().unwrap_or("").as_bytes()).finish();
        if checksum as i32 != old.get::<_, i32>(10)? || !KINDS.contains(&&*row.kind) {
            return Err(damaged("an entry has changed on the disk"));
        }
        let row = match &*row.kind {
            Session::KIND => row.filed_as(parsed::<Session>(body.as_deref())?.as_ref()),
            Transaction::KIND => row.filed_as(parsed::<Transaction>(body.as_deref())?.as_ref()),
            _ => row,
        };
        let is_whole = old.get::<_, Role>(9)? == Role::Write;
        let base = old.get::<_, Option<String>>(12)?.filter(|_| is_whole);
        let replaces = old.get(7)?;
        let is_current = old.get(8)?;
        rows.push(VersionRow { is_whole, replaces, is_current, base, body, ..row });
        Ok(())
    })?;
    super::start_anew(log.db, &["changes", "versions", "counters"])?;
    for (kind, last) in NUMBERED.into_iter().zip(counters) {
        let numbers = rows.iter().filter(|row| row.kind == kind).map(|row| row.number);
        numbers.chain(last?).max().map_or(Ok(()), |last| log.set_counter(kind, last))?;
    }
    changes.iter().try_for_each(|change| log.insert_change(change))?;
    log.insert_versions(rows.into_iter().map(Ok))?;
    // As by a merge that nothing can undo, so that this log agrees with any that gets its changes.
    let role = Role::Merge;
    let action = "the third format".into();
    let merge =
        ChangeRow { id: 0, uid: Uid(0), time: 0, role, action, brought: None, undone: Some(0) };
    log.insert_change(&merge)?;
    for item in
        log.items_to_resolve("NOT is_current OR undone <> ?1 OR replaces IS NOT NULL", merge.id)?
    {
        log.resolve(&item, &merge)?;
    }
    Ok(())
}
