//! What a write is confirmed with, and taking it back and putting it back.

use std::path::{Path, PathBuf};

use super::protocol::{Change, Receipt};
use super::{Page, Result, wire};
use crate::phrases;
use crate::platform::Writing;
use crate::report::Text;
use crate::shell::Error;
use crate::store::{Logged, Withdrawn};
use crate::track::Uid;

/// A file's bytes, or none where there is no file.
pub type Contents = Option<Vec<u8>>;

const BEFORE: usize = 0;
const AFTER: usize = 1;

/// What a tab's last write or undo has replaced.
#[derive(Default)]
pub struct Replaced {
    /// That of the receipt's change.
    id: String,
    /// Each with what it held before, and after.
    files: Vec<(PathBuf, [Contents; 2])>,
    /// The log's part of it, while that is undone.
    withdrawn: Option<Withdrawn>,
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
        self.replaced = Replaced { id: change.id.clone(), files, withdrawn: None };
        self.turn(BEFORE, AFTER).map(|()| change)
    }

    /// Refused if another write has come between, as from another tab.
    pub(super) fn undo(&mut self, change: Change) -> Result<()> {
        if self.replaced.id != change.id {
            self.replaced = Replaced { id: change.id.clone(), ..Replaced::default() };
        }
        self.check_files(AFTER)?;

        if change.is_in_log {
            let last = self.keep(|keeper| keeper.log().last_change())?.map(|it| it.id);
            let id = last.filter(|it| it.0.to_string() == change.id);
            let id = id.ok_or_else(|| self.too_late())?;
            self.replaced.withdrawn = Some(self.keep(|keeper| keeper.withdraw(id))?);
        } else if self.replaced.files.is_empty() {
            return Err(self.too_late());
        }
        self.turn(AFTER, BEFORE)
    }

    /// Gives the change as it is known from now on.
    pub(super) fn put_back(&mut self, mut change: Change) -> Result<Change> {
        if self.replaced.id != change.id {
            return Err(self.too_late());
        }
        self.check_files(BEFORE)?;

        if change.is_in_log {
            let withdrawn = self.replaced.withdrawn.as_ref().ok_or_else(|| self.too_late())?;
            let back = self.keep(|keeper| keeper.put_back(withdrawn))?;
            change = back.ok_or_else(|| self.too_late())?.into();
            self.replaced.id = change.id.clone();
            self.replaced.withdrawn = None;
        }
        self.turn(BEFORE, AFTER).map(|()| change)
    }

    /// Refuses unless all the replaced files are in this state.
    fn check_files(&self, state: usize) -> Result<()> {
        for (path, states) in &self.replaced.files {
            if self.contents(path)? != states[state] {
                return Err(self.too_late());
            }
        }
        Ok(())
    }

    /// Takes the replaced files from one of their states to the other.
    fn turn(&self, from: usize, to: usize) -> Result<()> {
        let files = self.files().for_keeping_logs();
        for (path, _) in &self.replaced.files {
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
