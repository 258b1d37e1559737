//! What the log knows of its imports, beyond their rows.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Change;
use super::history::{Item, Key, Past, Snapshot};
use crate::track::{Result, Transaction, Uid};

/// What an import was made from.
#[derive(Serialize, Deserialize)]
pub struct ImportedFile {
    pub name: String,
    /// Of its bytes, and of the name of the sheet that was read.
    pub fingerprint: i64,
    /// Whose rows were taken from it, folded.
    pub player: Option<String>,
    /// An import stores only its new rows. These are the imports of the file's earlier versions.
    pub earlier: Vec<Uid>,
}

impl Item for ImportedFile {
    const KIND: &'static str = "imported file";
}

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
    /// By the uid of the import's change. The log's earlier formats noted none.
    pub fn imported_files(&self) -> Result<FxHashMap<Uid, ImportedFile>> {
        Ok(self.all()?.into_iter().map(|it| (it.key.uid, it.value)).collect())
    }

    /// The uid under which each import has noted its file, by the one that it has now. They differ
    /// once a failed run has undone the import and brought it back.
    pub(super) fn first_uids_of_imports(&self) -> Result<FxHashMap<Uid, Uid>> {
        let sql = "SELECT changes.uid, versions.uid FROM versions CROSS JOIN changes ON id = change
                   WHERE kind = ?";

        let mut uids = FxHashMap::default();
        self.each(sql, [ImportedFile::KIND], |row| {
            uids.insert(row.get(0)?, row.get(1)?);
            Ok(())
        })?;
        Ok(uids)
    }
}

impl Change<'_> {
    pub fn note_file(&self, file: &ImportedFile) -> Result<()> {
        self.put(Key::unnumbered(self.uid()), None, Some(file))
    }

    pub fn correct_transaction(&self, number: i64, new: &Transaction) -> Result<()> {
        self.one::<Transaction>(number)?
            .map_or(Ok(()), |stored| self.put(stored.key, None, Some(new)))
    }
}
