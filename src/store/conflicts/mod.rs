//! What a merge has to tell: each value that gave way to a change which had not seen it.
//!
//! That follows from the versions alone, so it is told alike on both sides, whichever merges first.
//! `keys` finds the values that were replaced, and `parts` the hands and games that were added to
//! what the other side has changed. `values` reads what a version holds, and `words` names it.

mod keys;
mod parts;
mod values;
mod words;

use std::collections::BTreeSet;

pub(super) use self::values::{Aspect, Edit, edits_in};
pub(super) use self::words::{Detail, name_of};
use super::combine::Made;
use super::history::Item;
use super::merge::Side;
use super::rows::{ChangeRow, VersionRow};
use super::skat::Heading;
use crate::track::skat_list::Entry;
use crate::track::{Play, Result, Session, Uid};

/// What a merge has touched, as far as there may be something to tell of it.
#[derive(Default)]
pub struct Touched {
    /// The versions of each item that has several.
    contested: Vec<Vec<Made>>,
    /// The sessions and lists that were deleted, lost their start, or got parts.
    wholes: BTreeSet<Uid>,
}

impl Touched {
    /// Takes the versions of one item.
    pub fn note(&mut self, merge: &ChangeRow, versions: Vec<Made>) {
        for Made { row, by } in &versions {
            let is_new = by.brought == Some(merge.id);
            let is_newly_undone = by.undone == Some(merge.id);
            let is_part = row.kind == Play::KIND || row.kind == Entry::KIND;

            if is_new && is_part {
                self.wholes.extend(row.under);
            } else if is_newly_undone || (is_new && row.body.is_none()) {
                self.wholes.insert(row.uid);
            }
        }

        if versions.len() > 1 {
            self.contested.push(versions);
        }
    }
}

/// A merge whose versions have all been brought and resolved.
pub struct Conflicts<'a> {
    pub merge: &'a ChangeRow,
    pub ours: &'a Side<'a>,
    pub theirs: &'a Side<'a>,
    pub their_name: &'a str,
    /// The tournaments whose bounties it has added up since.
    pub added_up: &'a [VersionRow],
}

impl Conflicts<'_> {
    /// A line for each conflict.
    pub fn in_words(&self, touched: &Touched) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for versions in &touched.contested {
            lines.extend(self.of_keys(versions)?);
        }
        for whole in &touched.wholes {
            lines.extend(self.of_parts(*whole)?);
        }
        Ok(lines)
    }

    /// Whether this merge has brought the change.
    fn is_new(&self, change: &ChangeRow) -> bool {
        change.brought == Some(self.merge.id)
    }

    /// The current version of a session or a Skat list.
    fn whole(&self, uid: Uid) -> Result<Option<VersionRow>> {
        for kind in [Session::KIND, Heading::KIND] {
            if let Some(number) = self.ours.number_of(kind, uid) {
                return self.ours.log.current_row(kind, number);
            }
        }
        Ok(None)
    }
}
