//! Correcting a home currency that was a mistake.
//!
//! A new home currency pins the plain amounts to the old one. Here the change that named the old one
//! is undone instead, however much has been written since. So other logs learn of it in a merge.

use std::collections::BTreeSet;

use super::history::{Item, Key};
use super::money::{HOME, Home};
use super::plain::Pin;
use super::resolve::ItemId;
use super::rows::{Role, parsed};
use super::undo::{Occasion, retract};
use super::{Log, Snapshot};
use crate::track::{Currency, Result, refuse};

impl Log {
    /// Makes it as if `currency` had been named in place of the present home currency. It is two
    /// writes, for a joint to hold together.
    pub fn correct_home_currency(&mut self, currency: Currency) -> Result<()> {
        let wrong = self.home_currency()?.filter(|home| *home != currency);
        let Some(wrong) = wrong else { return self.set_home_currency(currency) };

        let occasion = self.occasion();
        let pins = self.transact(|log| {
            // Each of two merged logs may have named it.
            let mut pins = Vec::new();
            while log.home()? == Some(wrong) {
                pins.extend(undo_naming(log, wrong, occasion)?);
            }
            Ok(pins)
        })?;

        self.write(|change| {
            // What was entered under a still earlier home currency stays in that.
            for pin in &pins {
                change.add_last(None, pin)?;
            }
            change.put(Key::unnumbered(HOME), None, Some(&Home(currency)))?;
            change.memo.forget_money();
            Ok((format!("making {currency} the home currency, in place of {wrong}"), ()))
        })
    }
}

/// Undoes the change that named the present `home`, and gives the pins that went with it.
fn undo_naming(log: Snapshot, home: Currency, occasion: Occasion) -> Result<Vec<Pin>> {
    let named_by = "SELECT max(change) FROM versions WHERE kind = ? AND is_current";
    let naming = log.change_row(log.number(named_by, [Home::KIND])?)?;
    let rows = log.all_written_by(&naming)?;
    let did_more = rows.iter().any(|row| row.kind != Home::KIND && row.kind != Pin::KIND);
    if did_more || naming.role != Role::Write {
        refuse!(
            "{home} became the home currency in one change with other writes, so it cannot be \
             corrected by itself: give the amounts that are not in {home} their own currency"
        );
    }

    let mut pins = Vec::new();
    for row in rows.iter().filter(|row| row.kind == Pin::KIND) {
        pins.extend(parsed::<Pin>(row.body.as_deref())?);
    }

    let mut items: BTreeSet<ItemId> = rows.iter().map(ItemId::of).collect();
    log.set_undone(naming.id, Some(naming.id))?;
    retract(log, &naming, &mut items)?;
    log.resolve_each(items, &occasion.store_change(log)?, |_, _| Ok(()))?;
    log.memo.forget_all();
    Ok(pins)
}
