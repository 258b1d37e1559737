//! Hand histories on their way into the log.

use std::path::Path;

use super::{Keeper, Written};
use crate::histories::{self, Progress};
use crate::import::online::{Histories, Storing, Verdict};
use crate::track::{Result, refuse};

impl Keeper<'_> {
    /// `path` is a file, a zip or a folder. `player` is the hero, if not whoever is dealt cards.
    pub fn read_histories(
        &self,
        path: &Path,
        player: Option<String>,
        on_progress: &mut dyn FnMut(Progress),
    ) -> histories::Result<Histories> {
        let now = self.now()?;
        let files = self.log().platform.files.clone();
        Histories::read(&files, path, player, now.time_zone(), on_progress)
    }

    /// For what expects a sheet.
    pub(super) fn refuse_histories(&self, path: &Path) -> Result<()> {
        if histories::holds_histories(&self.log().platform.files, path) {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
            refuse!("{name} is no sheet; for hand histories, use import_hands(\"{name}\")");
        }
        Ok(())
    }

    pub fn import_histories(
        &self,
        histories: &Histories,
        storing: Storing,
    ) -> Result<Written<Verdict>> {
        self.write(|log| log.import_histories(histories, storing))
    }
}
