//! From the log's second format, in which the later of two versions won as a whole. Those that it
//! wrote still do, since it did not keep what each had changed.

use rusqlite::Row;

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
        rows.push(read_version(old)?);
        Ok(())
    })?;

    super::start_anew(log.db, &["changes", "versions", "counters"])?;
    for (kind, counter) in NUMBERED.into_iter().zip(counters) {
        let numbers = rows.iter().filter(|row| row.kind == kind).map(|row| row.number);
        if let Some(last) = numbers.chain(counter?).max() {
            log.set_counter(kind, last)?;
        }
    }
    for change in &changes {
        log.insert_change(change)?;
    }
    log.insert_versions(rows.into_iter().map(Ok))?;

    resolve_anew(log)
}

/// From a row of [`VERSIONS`].
fn read_version(old: &Row) -> Result<VersionRow> {
    let kind: String = old.get(0)?;
    let body: Option<String> = old.get(11)?;
    let checksum = Fingerprint::new().bytes(body.as_deref().unwrap_or("").as_bytes()).finish();
    if checksum as i32 != old.get::<_, i32>(10)? || !KINDS.contains(&kind.as_str()) {
        return Err(damaged("an entry has changed on the disk"));
    }

    let is_whole = old.get::<_, Role>(9)? == Role::Write;
    let row = VersionRow {
        kind: kind.into(),
        number: old.get(1)?,
        change: old.get(2)?,
        uid: old.get(3)?,
        rank: old.get(4)?,
        origin: old.get(5)?,
        under: old.get(6)?,
        replaces: old.get(7)?,
        is_current: old.get(8)?,
        is_whole,
        base: old.get::<_, Option<String>>(12)?.filter(|_| is_whole),
        ..VersionRow::default()
    };

    let row = match &*row.kind {
        Session::KIND => row.filed_as(parsed::<Session>(body.as_deref())?.as_ref()),
        Transaction::KIND => row.filed_as(parsed::<Transaction>(body.as_deref())?.as_ref()),
        _ => row,
    };
    Ok(VersionRow { body, ..row })
}

/// As by a merge that nothing can undo, so that this log agrees with any that gets its changes.
fn resolve_anew(log: Snapshot) -> Result<()> {
    let merge = ChangeRow {
        id: 0,
        uid: Uid(0),
        time: 0,
        role: Role::Merge,
        action: "the third format".into(),
        brought: None,
        undone: Some(0),
    };
    log.insert_change(&merge)?;

    let with_a_past = "NOT is_current OR undone <> ?1 OR replaces IS NOT NULL";
    for item in log.items_to_resolve(with_a_past, merge.id)? {
        log.resolve(&item, &merge)?;
    }
    Ok(())
}
