//! What became of the hands and Skat games that one side added, unknown to the other.

use super::super::combine::Made;
use super::super::rows::{ChangeRow, Role};
use super::Conflicts;
use super::values::contents_of;
use super::words::{Detail, name_of};
use crate::track::{Result, Uid};

const START_UNDONE: &str =
    "its start was undone on one side, but it stays for what the other has added";
const BOTH_ADDED: &str = "what both have added to it is kept, so check it for doubles";

impl Conflicts<'_> {
    /// A line on the session or Skat list with this uid, if there is anything to tell of its parts.
    pub(super) fn of_parts(&self, uid: Uid) -> Result<Option<String>> {
        let Some(whole) = self.whole(uid)? else { return Ok(None) };
        let by = self.ours.log.change_during(self.merge, whole.change)?;
        let parts = self.unedited_parts(uid)?;

        let verdict = if whole.body.is_none() {
            let lost = self.lost_to(&by, &parts)?;
            if lost.is_empty() {
                return Ok(None);
            }
            format!("the deletion stands, in place of {}", lost.join(", "))
        } else if by.undone.is_some() && by.role != Role::Merge {
            START_UNDONE.to_owned()
        } else if self.have_both_added(&parts) {
            BOTH_ADDED.to_owned()
        } else {
            return Ok(None);
        };
        Ok(Some(format!("{}: {verdict}", name_of(self.ours.log, &whole)?)))
    }

    /// The current parts whose version is still that of the change which added them.
    fn unedited_parts(&self, whole: Uid) -> Result<Vec<Made>> {
        let log = self.ours.log;
        let unedited = "INDEXED BY parts WHERE under = ? AND is_current AND base IS NULL";

        let mut parts = Vec::new();
        for row in log.version_rows(unedited, [whole])? {
            parts.push(Made { by: log.change_row(row.change)?, row });
        }
        Ok(parts)
    }

    /// In words, the parts that go with a deletion whose author had not seen them.
    fn lost_to(&self, deletion: &ChangeRow, parts: &[Made]) -> Result<Vec<String>> {
        let mut lost = Vec::new();
        for Made { row, by } in parts {
            let they_deleted_ours = self.was_made_without(deletion, by);
            let we_deleted_theirs = self.is_new(by) && !self.is_new(deletion);
            if !they_deleted_ours && !we_deleted_theirs {
                continue;
            }

            for (aspect, content) in contents_of(self.ours.log, row, row.body.as_deref())? {
                lost.push(aspect.in_words(Some(&content), Detail::Brief));
            }
        }
        Ok(lost)
    }

    /// Whether they began to add parts while they lacked one of ours.
    fn have_both_added(&self, parts: &[Made]) -> bool {
        let new = parts.iter().map(|part| &part.by).filter(|by| self.is_new(by));
        let Some(first_new) = new.min_by_key(|by| by.id) else { return false };
        parts.iter().any(|part| self.was_made_without(first_new, &part.by))
    }

    /// Whether `theirs` is new here, `ours` is not, and their log had `theirs` first.
    fn was_made_without(&self, theirs: &ChangeRow, ours: &ChangeRow) -> bool {
        self.is_new(theirs) && !self.is_new(ours) && self.arrival(ours) > self.arrival(theirs)
    }

    /// When their log learnt of a change, which its id there tells. It is last if it never did.
    fn arrival(&self, change: &ChangeRow) -> i64 {
        self.theirs.changes.get(&change.uid).map_or(i64::MAX, |theirs| theirs.id)
    }
}
