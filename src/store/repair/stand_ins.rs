//! Changes in the place of those whose rows are lost, while their versions are sound.

use std::collections::{BTreeMap, BTreeSet};

use super::super::rows::{ChangeRow, Role, VersionRow};
use super::salvage::Salvage;
use crate::track::Uid;

/// One for each lost change that is known to have stood. Any other may have been undone.
pub fn for_lost_changes(salvage: &Salvage, seed: Uid) -> Vec<ChangeRow> {
    let mut orphans = BTreeMap::<i64, Vec<&VersionRow>>::new();
    let mut standing: BTreeSet<i64> = salvage.undoable.clone();
    for row in salvage.versions.values().flatten().map(|found| &found.row) {
        if !salvage.changes.contains_key(&row.change) {
            orphans.entry(row.change).or_default().push(row);
        }
        if row.is_current {
            standing.insert(row.change);
        }
        standing.extend(row.replaces);
    }

    orphans.retain(|id, _| standing.contains(id));
    orphans.into_iter().map(|(id, versions)| stand_in(id, &versions, seed)).collect()
}

fn stand_in(id: i64, versions: &[&VersionRow], seed: Uid) -> ChangeRow {
    ChangeRow {
        id,
        uid: Uid::derived(seed.0, id),
        time: earliest_time(versions),
        role: role_of(versions),
        action: "a change whose own record was lost".into(),
        brought: None,
        undone: None,
    }
}

/// As early as its versions allow, so that in a merge it wins over nothing that the real one lost to.
fn earliest_time(versions: &[&VersionRow]) -> i64 {
    // A first version's rank is a few ticks after its change's time.
    let firsts = versions.iter().filter(|row| row.not_before == 0);
    let began = firsts.map(|row| row.rank.saturating_sub(1)).min();

    let edits = versions.iter().filter(|row| row.not_before != 0);
    let followed = edits.map(|row| row.not_before.max(row.rank).saturating_add(1)).min();
    began.or(followed).unwrap_or(0)
}

fn role_of(versions: &[&VersionRow]) -> Role {
    // An undo looks for the first versions of imported rows only under an import.
    let is_imported = versions.iter().any(|row| row.origin.is_some() && row.not_before == 0);
    if is_imported { Role::Import } else { Role::Write }
}
