//! Keeping long rows out of the way of many small writes.
//!
//! SQLite reads all of a row to compare a key with it. A session that holds its hands itself, as an
//! imported one does, sorts right after the parts, so storing each of its parts would read them all.

use super::Snapshot;
use crate::track::Result;

/// With fewer writes, looking for long rows costs more than it saves.
const MANY_WRITES: usize = 200;

impl Snapshot<'_> {
    /// Runs `work`, which makes so many `writes` and reads no session, with the long ones taken out.
    /// If it fails, the whole write is rolled back, and they with it.
    pub(super) fn without_long_sessions(
        &self,
        writes: usize,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if writes < MANY_WRITES {
            return work();
        }

        let long = "WHERE kind = 'session' AND (length(body) > 8000 OR length(base) > 8000)";
        let rows = self.version_rows(long, [])?;
        for row in &rows {
            self.delete_version(row)?;
        }

        work()?;
        self.insert_versions(rows.into_iter().map(Ok))
    }
}
