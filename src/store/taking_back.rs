//! Taking back what a failed run has done to the log, whatever other programs have done meanwhile.
//!
//! Each of the run's writes was stored as it was made, so that a kill loses none and nobody waits.
//! Here they are undone, and what the run has undone is brought back, all in one transaction. An
//! item that another program has written too is then worked out anew, by the rule of a merge.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::checksum::VERSIONS;
use super::conflicts::name_of;
use super::doings::{Deed, Undone};
use super::history::Item;
use super::merge::Side;
use super::plain::UnderHome;
use super::resolve::{ItemId, Resolved};
use super::rows::{ChangeRow, Role};
use super::sessions::RUNNING;
use super::skat::Heading;
use super::undo::{Occasion, delete_merge, retract};
use super::{Log, Snapshot};
use crate::guard;
use crate::report::count_of;
use crate::track::words::listed;
use crate::track::{Result, Session};

/// What was done about a failed run.
#[derive(Default)]
struct TakenBack {
    made: usize,
    undone: usize,
    /// The names of the items that keep what another program has made of them.
    shared: Vec<String>,
}

impl Log {
    /// Takes back what the present run has done, and says so, a line for each thing to know.
    pub fn take_back_run(&mut self) -> Vec<String> {
        let shared = Rc::clone(&self.doings);
        let mut doings = shared.borrow_mut();
        let (made, undone) = doings.of_run();

        // A write would create the file again.
        if made.is_empty() && undone.is_empty() || !self.exists() {
            return Vec::new();
        }

        // A limit or Ctrl-C may be what has ended the run, and must not end this too.
        let occasion = self.occasion();
        let outcome =
            guard::unstoppably(|| self.transact(|log| take_back(log, made, undone, occasion)));

        match outcome {
            Ok(taken_back) => {
                doings.forget_run(|remains| remains.new_id(occasion.seed));
                taken_back.in_words()
            }
            Err(error) => {
                let count = count_of(made.len() + undone.len(), "change");
                doings.keep_so_far();
                vec![format!("its {count} to the log could not be taken back: {error}")]
            }
        }
    }
}

impl TakenBack {
    fn in_words(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.made > 0 {
            let verb = if self.made == 1 { "was" } else { "were" };
            let count = count_of(self.made, "change");
            lines.push(format!("its {count} to the log {verb} taken back"));
        }
        if self.undone > 0 {
            let verb = if self.undone == 1 { "is" } else { "are" };
            let count = count_of(self.undone, "change");
            lines.push(format!("the {count} that it had undone {verb} back in the log"));
        }
        if !self.shared.is_empty() {
            let names = listed(&self.shared);
            lines.push(format!("what another program has written meanwhile is kept: {names}"));
        }
        lines
    }
}

fn take_back(
    log: Snapshot,
    made: &[Deed],
    undone: &[Undone],
    occasion: Occasion,
) -> Result<TakenBack> {
    // Any change with a higher id is either the run's or another program's.
    let firsts = made.iter().map(|deed| deed.row - 1);
    let start = firsts.chain(undone.iter().map(|it| it.remains.last_id)).min().unwrap_or(0);

    let own = still_standing(log, made)?;
    let theirs = items_of_others(log, start, &own)?;
    let under_home = UnderHome::of(log, start, &theirs)?;

    let mut doubtful = BTreeSet::new();
    for change in own.iter().rev() {
        take_out(log, change, &theirs, &mut doubtful)?;
    }

    let mut taken_back = TakenBack { made: own.len(), ..TakenBack::default() };
    let meanwhile =
        if theirs.is_empty() || undone.is_empty() { None } else { Some(Side::of(log)?) };
    for Undone { remains, .. } in undone.iter().rev() {
        let is_back = remains.bring_back(log, occasion.seed, meanwhile.as_ref(), &mut doubtful)?;
        taken_back.undone += usize::from(is_back);
    }

    // Such a start stands or falls with its parts, and may have been undone while they were away.
    if !undone.is_empty() {
        doubtful.extend(log.undone_starts()?);
    }

    log.memo.forget_all();
    if doubtful.is_empty() && under_home.is_none() {
        return Ok(taken_back);
    }

    let repair = occasion.store_change(log)?;
    log.resolve_each(doubtful, &repair, |_, resolved| {
        taken_back.shared.extend(leave_to_others(log, start, &resolved)?);
        Ok(())
    })?;
    if let Some(under_home) = under_home {
        under_home.keep_meaning(log, &repair)?;
    }
    Ok(taken_back)
}

/// The rows of the run's changes, but for those that another program has undone or replaced.
fn still_standing(log: Snapshot, made: &[Deed]) -> Result<Vec<ChangeRow>> {
    let mut rows = Vec::new();
    for deed in made {
        let standing = "WHERE id = ? AND uid = ? AND undone IS NULL";
        rows.extend(log.change_rows(standing, (deed.row, deed.id.0))?);
    }
    Ok(rows)
}

/// The items that other programs have written since the change `start`.
fn items_of_others(log: Snapshot, start: i64, own: &[ChangeRow]) -> Result<BTreeSet<ItemId>> {
    let own: HashSet<i64> = own.iter().map(|change| change.id).collect();
    let mut others = HashSet::new();
    for change in log.change_rows("WHERE id > ? AND undone IS NULL", [start])? {
        if !own.contains(&change.brought.unwrap_or(change.id)) {
            others.insert(change.id);
        }
    }

    // Usually there are none, which saves a scan.
    let mut items = BTreeSet::new();
    if others.is_empty() {
        return Ok(items);
    }

    log.each("SELECT kind, number, change FROM versions WHERE change > ?", [start], |row| {
        if others.contains(&row.get::<_, i64>(2)?) {
            items.insert(ItemId { kind: row.get(0)?, number: row.get(1)? });
        }
        Ok(())
    })?;
    Ok(items)
}

/// Undoes one of the run's changes, though it need not be the log's latest.
fn take_out(
    log: Snapshot,
    change: &ChangeRow,
    theirs: &BTreeSet<ItemId>,
    doubtful: &mut BTreeSet<ItemId>,
) -> Result<()> {
    log.set_undone(change.id, Some(change.id))?;
    if change.role == Role::Merge {
        doubtful.extend(delete_merge(log, change)?);
        return Ok(());
    }

    for row in log.all_written_by(change)? {
        // A start stays if another program has put hands or games under it.
        let is_whole =
            row.kind == Heading::KIND || row.kind == Session::KIND && row.under == Some(RUNNING);
        let item = ItemId::of(&row);
        if is_whole && row.base.is_none() || theirs.contains(&item) {
            doubtful.insert(item);
        }
    }
    retract(log, change, doubtful)
}

/// If other programs have a share in the item, readies it for their undos and gives its name.
fn leave_to_others(log: Snapshot, start: i64, resolved: &Resolved) -> Result<Option<String>> {
    let Some(outcome) = &resolved.outcome else { return Ok(None) };

    // If the run began it, it is still there only for what they have added or changed.
    let mut is_shared =
        resolved.versions.iter().any(|made| made.is_typed_start() && made.by.id > start);
    for made in &resolved.versions {
        let is_theirs = made.stands() && made.by.brought.unwrap_or(made.by.id) > start;
        is_shared |= is_theirs;

        // What it replaced is gone, or holds the run's values. As no change has the id -1, undoing
        // it then works the item out anew.
        let row = &made.row;
        if is_theirs && row.replaces.is_some() {
            let chosen = "kind = ? AND number = ? AND change = ?";
            log.update(&VERSIONS, "replaces = -1", chosen, &[&row.kind, &row.number, &row.change])?;
        }
    }
    is_shared.then(|| name_of(log, outcome)).transpose()
}
