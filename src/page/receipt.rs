//! What a write is confirmed with, and taking it back and putting it back.

use std::path::{Path, PathBuf};

use super::protocol::{Change, Receipt};
use super::{Page, Result, wire};
use crate::phrases;
use crate::platform::Writing;
use crate::report::Text;
use crate::shell::Error;
use crate::store::Logged;
use crate::track::Uid;

/// A file's bytes, or none where there is no file.
pub type Contents = Option<Vec<u8>>;

const BEFORE: usize = 0;
const AFTER: usize = 1;

/// The files that a tab's last write or undo has replaced.
#[derive(Default)]
pub struct Replaced {
    /// That of the receipt's change.
    id: String,
    /// Each with what it held before, and after.
    files: Vec<(PathBuf, [Contents; 2])>,
}

impl From<Logged> for Change {
    fn from(Logged { id, action, .. }: Logged) -> Self {
        Self { id: id.0.to_string(), words: action, is_in_log: true }
    }
}

impl Receipt {
    pub fn of(said: &Text, change: Option<Logged>) -> Self {
        Self { said: wire::text(said), change: change.map(Change::from) }
    }
}

impl Page {
    pub(super) fn contents(&self, path: &Path) -> Result<Contents> {
        Ok(self
            .files()
            .is_file(path)
            .then(|| self.files().read_bytes(path, u64::MAX))
            .transpose()?)
    }

    /// Writes and deletes files. That is taken back together with the log's `change`, if there is one.
    pub(super) fn replace(
        &mut self,
        files: Vec<(PathBuf, Contents)>,
        words: String,
        change: Option<Logged>,
    ) -> Result<Change> {
        let id = Uid((self.options.platform.entropy)() as i64).to_string();
        let change = change.map_or(Change { id, words, is_in_log: false }, Change::from);
        let with_before = |(path, after): (PathBuf, Contents)| {
            self.contents(&path).map(|before| (path, [before, after]))
        };
        let files = files.into_iter().map(with_before).collect::<Result<_>>()?;
        self.replaced = Replaced { id: change.id.clone(), files };
        self.turn(BEFORE, AFTER).map(|()| change)
    }

    /// Refused if another write has come between, as from another tab.
    pub(super) fn undo(&mut self, change: Change) -> Result<()> {
        if self.replaced.id != change.id {
            self.replaced = Replaced { id: change.id.clone(), files: Vec::new() };
        }
        let log = self.log_file();
        self.replaced.files.retain(|(path, _)| *path != log);
        if !change.is_in_log {
            return if self.replaced.files.is_empty() {
                Err(self.too_late())
            } else {
                self.turn(AFTER, BEFORE)
            };
        }
        let last = self.keep(|keeper| keeper.log().last_change())?.map(|it| it.id);
        let id = last.filter(|it| it.0.to_string() == change.id).ok_or_else(|| self.too_late())?;
        let done = self.contents(&log)?;
        self.turn(AFTER, BEFORE)?;
        // Through the keeper, so that a backup which has the change learns of this in a merge.
        self.keep(|keeper| keeper.undo(Some(id)))?;
        let undone = self.contents(&log)?;
        self.replaced.files.push((log, [undone, done]));
        Ok(())
    }

    pub(super) fn put_back(&self, change: Change) -> Result<()> {
        if self.replaced.id == change.id { self.turn(BEFORE, AFTER) } else { Err(self.too_late()) }
    }

    /// Takes the replaced files from one of their states to the other, if all are still in the first.
    fn turn(&self, from: usize, to: usize) -> Result<()> {
        let files = self.files().for_keeping_logs();
        for (path, states) in &self.replaced.files {
            if self.contents(path)? != states[from] {
                return Err(self.too_late());
            }
            files.make_folder_for(path)?;
        }
        for (path, states) in self.replaced.files.iter().filter(|(_, it)| it[from] != it[to]) {
            match &states[to] {
                Some(bytes) => files.write(path, bytes, Writing::Replace)?,
                None => files.rename(path, &self.passing("deleted")?)?,
            }
        }
        Ok(())
    }

    fn too_late(&self) -> Error {
        Error::new(self.tongue.word(phrases::CHANGED_SINCE))
    }
}
