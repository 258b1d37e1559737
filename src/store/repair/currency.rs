//! Keeping plain amounts in their currency when the home currency's record or a pin is lost.
//!
//! Both can mostly be made again, since each change of the home currency says so in its action, and
//! pins all that is plain at the time. An amount whose currency stays in doubt is left out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::super::history::Item;
use super::super::money::{HOME, Home};
use super::super::plain::Pin;
use super::super::resolve::ItemId;
use super::super::rows::{ChangeRow, Role, VersionRow, parsed};
use super::record::Shape;
use super::salvage::Salvage;
use super::sifting::{Cause, Lost, Sifted};
use crate::track::{Currency, Rate, Result, Uid};

/// Each standing change of the home currency by its id, with the new one if that is known.
type Homes = BTreeMap<i64, Option<Currency>>;

pub fn keep_meanings(salvage: &Salvage, sifted: &mut Sifted) -> Result<()> {
    let has_lost = |kind: &str| sifted.lost.iter().any(|lost| lost.item.kind == kind);
    let may_lack_pins = has_lost(Pin::KIND) || !salvage.has_currency_rows;
    let may_lack_home = has_lost(Home::KIND) || !salvage.has_currency_rows;
    let homes = homes(salvage, sifted)?;

    // Plain amounts up to this change are in doubt.
    let mut doubt = None;
    if may_lack_home && current_home(sifted).is_none() && !make_home(salvage, &homes, sifted)? {
        // If the log has only ever had one currency, they stay as they were typed, and add up as before.
        let most_homes = usize::from(knows_every_write(salvage));
        let has_others = homes.len() > most_homes || rows(sifted).any(tells_of_currencies);
        let is_blind = !knows_every_write(salvage) && !salvage.has_a_leaf;
        doubt = (has_others || is_blind).then_some(i64::MAX);
    }
    if may_lack_pins {
        doubt = doubt.max(make_pins(salvage, &homes, sifted)?);
    }

    if let Some(last_change) = doubt {
        leave_out(unpinned(sifted, last_change)?, sifted);
    }
    Ok(())
}

fn rows(sifted: &Sifted) -> impl Iterator<Item = &VersionRow> {
    sifted.kept.values().flatten()
}

fn tells_of_currencies(row: &VersionRow) -> bool {
    let has_code = row.currency.as_ref().is_some_and(|code| !code.is_empty());
    has_code || row.kind == Pin::KIND || row.kind == Rate::KIND
}

fn home_item() -> ItemId {
    ItemId { kind: Home::KIND.into(), number: HOME.0 }
}

fn current_home(sifted: &Sifted) -> Option<&VersionRow> {
    sifted.kept.get(&home_item())?.iter().find(|row| row.is_current)
}

/// Every release has worded the action so.
fn home_named_by(change: &ChangeRow) -> Option<Currency> {
    change.action.strip_prefix("making ")?.strip_suffix(" the home currency")?.parse().ok()
}

/// Whether no change of the home currency, and no pin, can have gone unnoticed.
fn knows_every_write(salvage: &Salvage) -> bool {
    // Of several writes in one change, the action names only the first.
    let hides_writes = salvage.changes.values().any(|it| it.action.contains(" more write"));
    salvage.has_currency_rows
        || salvage.is_complete(&[Shape::Written])
        || salvage.is_complete(&[Shape::Changes]) && !hides_writes
}

fn homes(salvage: &Salvage, sifted: &Sifted) -> Result<Homes> {
    let mut homes = Homes::new();
    for &id in salvage.traces.get(&home_item()).iter().flat_map(|traces| &traces.changes) {
        homes.insert(id, None);
    }
    for change in salvage.changes.values() {
        if let Some(currency) = home_named_by(change) {
            homes.insert(change.id, Some(currency));
        }
    }

    let sound = rows(sifted).chain(sifted.lost.iter().flat_map(|lost| &lost.earlier));
    for row in sound.filter(|row| row.kind == Home::KIND && row.change != sifted.mending.id) {
        homes.insert(row.change, parsed(row.body.as_deref())?.map(|Home(currency)| currency));
    }

    let counts = |it: &ChangeRow| it.undone.is_none() && it.role != Role::Merge;
    homes.retain(|id, _| salvage.changes.get(id).is_none_or(counts));
    Ok(homes)
}

/// Stores the home currency again, if there was one. Gives whether that could be told.
fn make_home(salvage: &Salvage, homes: &Homes, sifted: &mut Sifted) -> Result<bool> {
    let changes: Option<Vec<_>> = homes.keys().map(|id| salvage.changes.get(id)).collect();
    let Some(changes) = changes.filter(|_| knows_every_write(salvage)) else { return Ok(false) };

    // Among this log's own, the last one holds whatever the clock said.
    let is_merged = changes.iter().any(|change| change.brought.is_some());
    let latest = changes.iter().max_by_key(|it| if is_merged { it.time } else { it.id });
    let Some(latest) = latest else { return Ok(true) };
    let Some(currency) = homes[&latest.id] else { return Ok(false) };

    let first = VersionRow { number: HOME.0, uid: HOME, rank: latest.time, ..Default::default() };
    let row = first.restated(sifted.mending.id, latest.time).holding(Some(&Home(currency)))?;
    sifted.kept.entry(home_item()).or_default().push(row);
    sifted.lost.retain(|lost| lost.item.kind != Home::KIND);
    sifted.irreversible.extend(homes.keys());
    Ok(true)
}

/// Makes the pins of this log's own changes of the home currency again. Gives the last change that
/// may have had a pin which cannot be made.
fn make_pins(salvage: &Salvage, homes: &Homes, sifted: &mut Sifted) -> Result<Option<i64>> {
    let mut doubt = last_lost_pin_of_a_merge(salvage, homes, sifted);
    let has_pin: HashSet<i64> =
        rows(sifted).filter(|row| row.kind == Pin::KIND).map(|row| row.change).collect();

    let mut before = homes.values();
    for &id in homes.keys().skip(1) {
        let old = before.next().copied().flatten();
        if has_pin.contains(&id) {
            continue;
        }

        // After a merge, the order of the ids is not that in which things were done. Nor can it
        // be told what came first within one change.
        let is_clear = doubt.is_none()
            && salvage.changes.range(..=id).all(|(_, change)| change.brought.is_none())
            && !rows(sifted).any(|row| row.change == id && row.currency.is_some());
        match (old, salvage.changes.get(&id)) {
            (Some(old), Some(change)) if is_clear => add_pin(old, change, sifted)?,
            _ => doubt = doubt.max(Some(id)),
        }
    }

    // A home currency that replaced another shows a change which nothing else tells of.
    let replacing = current_home(sifted).filter(|row| row.base.is_some());
    if !knows_every_write(salvage) || homes.len() < 2 {
        doubt = doubt.max(replacing.map(|row| row.change).filter(|id| !has_pin.contains(id)));
    }
    Ok(doubt)
}

fn last_lost_pin_of_a_merge(salvage: &Salvage, homes: &Homes, sifted: &Sifted) -> Option<i64> {
    let mut ids = BTreeSet::new();
    for lost in sifted.lost.iter().filter(|lost| lost.item.kind == Pin::KIND) {
        ids.extend(salvage.traces.get(&lost.item).iter().flat_map(|traces| &traces.changes));
    }

    // Without the index, a brought change that has no version left is all that shows.
    if !salvage.has_currency_rows && !salvage.is_complete(&[Shape::Written]) && homes.len() > 1 {
        let written: HashSet<i64> = rows(sifted).map(|row| row.change).collect();
        let brought = salvage.changes.values().filter(|change| change.brought.is_some());
        ids.extend(brought.map(|change| change.id).filter(|id| !written.contains(id)));
    }
    ids.into_iter().rfind(|id| !homes.contains_key(id))
}

fn add_pin(currency: Currency, change: &ChangeRow, sifted: &mut Sifted) -> Result<()> {
    let items = unpinned(sifted, change.id)?;
    let items = items.iter().map(|item| sifted.kept[item][0].uid).collect();

    let uid = Uid::derived(sifted.mending.uid.0, change.id);
    let first = VersionRow { number: uid.0, uid, rank: change.time, ..Default::default() };
    let row = first.restated(sifted.mending.id, change.time);
    let item = ItemId { kind: Pin::KIND.into(), number: uid.0 };
    sifted.kept.insert(item, vec![row.holding(Some(&Pin { currency, items }))?]);

    sifted.lost.retain(|lost| lost.item.kind != Pin::KIND || lost.last != Some(change.id));
    sifted.irreversible.insert(change.id);
    Ok(())
}

/// The items without a pin that have been plain since `last_change` or earlier.
fn unpinned(sifted: &Sifted, last_change: i64) -> Result<Vec<ItemId>> {
    let mut pinned = HashSet::new();
    for row in rows(sifted).filter(|row| row.kind == Pin::KIND && row.is_current) {
        pinned.extend(parsed::<Pin>(row.body.as_deref())?.into_iter().flat_map(|pin| pin.items));
    }

    let mut items = Vec::new();
    for (item, versions) in &sifted.kept {
        let mut plain = versions.iter().filter(|row| row.currency.as_deref() == Some(""));
        if plain.any(|row| row.change <= last_change && !pinned.contains(&row.uid)) {
            items.push(item.clone());
        }
    }
    Ok(items)
}

fn leave_out(items: Vec<ItemId>, sifted: &mut Sifted) {
    for item in items {
        let versions = &sifted.kept[&item];
        sifted.irreversible.extend(versions.iter().map(|row| row.change));

        // One that is deleted, or has a currency of its own by now, means what it did.
        let is_plain = |row: &&VersionRow| row.is_current && row.currency.as_deref() == Some("");
        let Some(current) = versions.iter().find(is_plain).cloned() else { continue };

        sifted.kept.remove(&item);
        sifted.lost.push(Lost {
            item,
            last: Some(current.change),
            day: current.day,
            under: None,
            earlier: vec![current],
            cause: Cause::UnknownCurrency,
        });
    }
}
