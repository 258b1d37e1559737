//! What the log knows of its imports, beyond their rows.

use rustc_hash::FxHashMap;

use super::Change;
use super::history::{Item, Key, Past, Snapshot};
use crate::track::{Result, Transaction, Uid};

/// The kind of item in which an import notes what it was made from.
pub const IMPORTED_FILE: &str = "imported file";

impl<T> Past<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Past<U> {
        Past {
            number: self.number,
            uid: self.uid,
            origin: self.origin,
            forms: self.forms.into_iter().map(convert).collect(),
            plain_currency: self.plain_currency,
            imports: self.imports,
            is_deleted: self.is_deleted,
            is_from_first_format: self.is_from_first_format,
        }
    }
}

impl Snapshot<'_> {
    /// With the uid of each import's change, the oldest first. The log's earlier formats noted none.
    pub fn imported_files<T: Item>(&self) -> Result<Vec<(Uid, T)>> {
        Ok(self.all()?.into_iter().map(|it| (it.key.uid, it.value)).collect())
    }

    /// The uid under which each import has noted its file, by the one that it has now. They differ
    /// once a failed run has undone the import and brought it back.
    pub(super) fn first_uids_of_imports(&self) -> Result<FxHashMap<Uid, Uid>> {
        let sql = "SELECT changes.uid, versions.uid FROM versions CROSS JOIN changes ON id = change
                   WHERE kind = ?";

        let mut uids = FxHashMap::default();
        self.each(sql, [IMPORTED_FILE], |row| {
            uids.insert(row.get(0)?, row.get(1)?);
            Ok(())
        })?;
        Ok(uids)
    }
}

impl Change<'_> {
    pub fn note_file<T: Item>(&self, file: &T) -> Result<()> {
        self.put(Key::unnumbered(self.uid()), None, Some(file))
    }

    /// Deletes the items whose rows are gone from their sheet.
    pub fn delete_gone<T: Item>(&self, mut numbers: impl Iterator<Item = i64>) -> Result<()> {
        numbers.try_for_each(|number| self.remove::<T>(number))
    }

    pub fn correct_transaction(&self, number: i64, new: &Transaction) -> Result<()> {
        self.one::<Transaction>(number)?
            .map_or(Ok(()), |stored| self.put(stored.key, None, Some(new)))
    }
}
