//! Writing a plan to the log.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::notes::Note;
use super::{Changes, Plan};
use crate::import::OnProgress;
use crate::import::options::Gone;
use crate::import::transfers::as_transaction;
use crate::store::{Change, Item, NewItem};
use crate::track::{Result, Session, SessionId, Transaction, Uid};

impl Plan<'_> {
    /// `accepted` are the marks of the reading's doubts.
    pub fn store(
        &self,
        change: &Change,
        accepted: Vec<i64>,
        on_progress: OnProgress,
    ) -> Result<()> {
        let Self { sessions, transactions, .. } = self;
        for correction in &sessions.corrections {
            // All that a row adds to a session of online hands is further ones.
            if let Some(further) = &correction.new.online {
                change.add_from_histories(&[further.as_session()?])?;
                continue;
            }

            let old = Session { id: SessionId(correction.past.number), ..correction.old.clone() };
            change.replace(&old, &correction.new)?;
        }
        for correction in &transactions.corrections {
            change.correct_transaction(correction.past.number, &as_transaction(&correction.new))?;
        }

        if self.delivery.options.gone == Some(Gone::Delete) {
            change.delete_gone::<Session>(sessions.gone.iter().map(|past| past.number))?;
            change.delete_gone::<Transaction>(transactions.gone.iter().map(|past| past.number))?;
        }

        let new: Vec<_> =
            transactions.pairing.new.iter().map(|row| as_transaction(&row.item)).collect();
        add(change, transactions, &new)?;
        let new = sessions.pairing.new.iter().enumerate().map(|(done, row)| {
            on_progress(done, sessions.added());
            &*row.item
        });
        add(change, sessions, new)?;

        change.note_file(&Note { accepted, ..self.note() })
    }

    fn note(&self) -> Note {
        let mut note = self.delivery.note.clone();
        let gone = self.both().into_iter().flat_map(|changes| &changes.gone).map(|past| past.uid);
        match self.delivery.options.gone {
            Some(Gone::Delete) => note.deleted = gone.collect(),
            _ => note.kept = gone.collect(),
        }

        // To keep what a file of another name or player lacks is to say that it is another sheet.
        let has_own_kept =
            self.both().into_iter().flat_map(|it| &it.gone).any(|past| self.kin.has(past));
        let is_apart = !note.kept.is_empty()
            && has_own_kept
            && (!self.kin.has_name || self.kin.is_other_player);
        if !is_apart {
            note.earlier = self.kin.families.iter().map(|family| family.0).collect();
        }

        if !note.is_of_export() {
            let paired = self.both().into_iter().flat_map(|changes| &changes.pairing.pairs);
            let foreign = paired.filter(|(past, _)| is_apart || !self.kin.has(past));
            note.adopted = foreign
                .filter(|(past, _)| past.origin.is_some())
                .map(|(past, _)| past.uid)
                .collect();
        }
        note
    }
}

/// A row without an identity gets the one that it would get in any other log, so that importing a
/// file on two machines makes no twins when they merge.
fn add<'a, T: Item + 'a>(
    change: &Change,
    changes: &Changes,
    items: impl IntoIterator<Item = &'a T>,
) -> Result<()> {
    let rows = &changes.pairing.new;
    if rows.is_empty() {
        return Ok(());
    }
    let own = rows.iter().filter_map(|row| row.uid);
    let taken: FxHashSet<Uid> = changes.pasts.iter().map(|past| past.uid).chain(own).collect();

    let mut twins = FxHashMap::with_capacity_and_hasher(rows.len(), FxBuildHasher);
    let mut uids = Vec::with_capacity(rows.len());
    for row in rows {
        let mut own = twins.entry(row.origin).or_insert(0..).map(|n| Uid::derived(row.origin, n));
        uids.push(row.uid.or_else(|| own.find(|uid| !taken.contains(uid))).unwrap_or_default());
    }

    let items = rows.iter().zip(uids).zip(items);
    let items = items.map(|((row, uid), value)| NewItem {
        value,
        uid,
        origin: Some(row.origin),
        under: None,
    });
    change.add_numbered(items).map(drop)
}
