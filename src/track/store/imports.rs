//! What the log knows of its imports, beyond their rows.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::history::{Change, Item, Key, Snapshot};
use crate::track::{Result, Transaction, Uid};

/// An import stores only its new rows, so this notes the earlier imports whose rows its file had too.
#[derive(Serialize, Deserialize)]
struct Overlap {
    earlier: Vec<i64>,
}

impl Item for Overlap {
    const KIND: &'static str = "overlap";
}

impl Snapshot<'_> {
    /// For each import, by the uid of its change, the earlier ones with which it shared rows.
    pub fn overlaps(&self) -> Result<FxHashMap<Uid, Vec<Uid>>> {
        let all = self.all::<Overlap>()?.into_iter();
        Ok(all.map(|it| (it.key.uid, it.value.earlier.into_iter().map(Uid).collect())).collect())
    }
}

impl Change<'_> {
    pub fn note_overlap(&self, earlier: impl Iterator<Item = Uid>) -> Result<()> {
        let overlap = Overlap { earlier: earlier.map(|uid| uid.0).collect() };
        self.put(Key::unnumbered(self.uid()), None, Some(&overlap))
    }

    pub fn correct_transaction(&self, number: i64, new: &Transaction) -> Result<()> {
        self.one::<Transaction>(number)?
            .map_or(Ok(()), |stored| self.put(stored.key, None, Some(new)))
    }
}
