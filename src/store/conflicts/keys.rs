//! Values that were lost because both sides changed one key.
//!
//! An edit knowingly replaces the value in its base. Any other value that someone gave, and that
//! the item does not have now, was lost. A merge tells those that were not lost before it.

use std::collections::{BTreeMap, BTreeSet};

use super::super::combine::{Made, are_hands_woven, combined};
use super::super::migration::remnants;
use super::super::rows::{ChangeRow, Role, VersionRow};
use super::Conflicts;
use super::values::{Aspect, Content, Contents, contents_of, edits_in};
use super::words::{Detail, name_of};
use crate::track::keys::{Figures, Key, List};
use crate::track::{Result, Uid};

/// A value that a change gave to an aspect of the item.
#[derive(PartialEq)]
struct Given {
    change: Uid,
    aspect: Aspect,
    /// None if the change cleared it.
    content: Option<Content>,
}

/// What some versions of an item come to.
struct Outcome {
    contents: Contents,
    /// The values that neither stand nor were replaced knowingly.
    lost: Vec<Given>,
}

impl Conflicts<'_> {
    /// A line for each aspect of one item in which this merge has lost a value.
    pub(super) fn of_keys(&self, versions: &[Made]) -> Result<Vec<String>> {
        let stood: Vec<&Made> = versions.iter().filter(|made| self.stood_before(made)).collect();
        let stand: Vec<&Made> = versions.iter().filter(|made| made.stands()).collect();

        // An item that is new here, or wholly undone, has nothing that could give way.
        let Some(last) = stand.last() else { return Ok(Vec::new()) };
        if stood.is_empty() {
            return Ok(Vec::new());
        }

        let before = self.outcome(&stood)?;
        let after = self.outcome(&stand)?;
        let mut newly_lost = BTreeMap::<&Aspect, Vec<Option<&Content>>>::new();
        for given in after.lost.iter().filter(|given| !before.lost.contains(given)) {
            if !self.is_added_up(&last.row, given) {
                newly_lost.entry(&given.aspect).or_default().push(given.content.as_ref());
            }
        }

        let mut lines = Vec::new();
        for (aspect, lost) in newly_lost {
            let standing = after.contents.get(aspect);
            let detail = Detail::to_tell_apart(aspect, standing, &lost);

            let verdict = if last.row.body.is_none() {
                "the deletion stands,".to_owned()
            } else {
                let whose = self.whose_version(before.contents.get(aspect), standing);
                let value = match aspect {
                    Aspect::Deletion => self.edits_in_words(&last.row)?,
                    _ => aspect.in_words(standing, detail),
                };
                format!("{whose} stands, {value}")
            };

            let name = name_of(self.ours.log, &last.row)?;
            lines.push(format!("{name}: {verdict} in place of {}", listed(aspect, &lost, detail)));
        }
        Ok(lines)
    }

    /// Whether it is an import's amounts, which live on in the sum of both logs' bounties.
    fn is_added_up(&self, item: &VersionRow, given: &Given) -> bool {
        given.aspect == Aspect::Key(Key::Figures(Figures::Amounts))
            && self.added_up.iter().any(|row| row.uid == item.uid)
            && self.ours.changes.get(&given.change).is_some_and(|by| by.role == Role::Import)
    }

    /// Whether the version counted in this log before the merge.
    fn stood_before(&self, made: &Made) -> bool {
        let is_newly_undone = made.by.undone == Some(self.merge.id);
        !self.is_new(&made.by) && (made.stands() || is_newly_undone)
    }

    fn outcome(&self, versions: &[&Made]) -> Result<Outcome> {
        let log = self.ours.log;

        let mut open = Vec::<Given>::new();
        for Made { row, by } in versions {
            // Without a true base, take its author to have seen all that their log had.
            if remnants::has_guessed_base(row) {
                open.retain(|given| !self.was_on_the_side_of(by, given.change));
            }

            for edit in edits_in(log, row)? {
                // Its author saw the old value, so that one is not lost.
                open.retain(|given| given.aspect != edit.aspect || given.content != edit.old);
                if can_be_lost(row, &edit.aspect) {
                    open.push(Given { change: by.uid, aspect: edit.aspect, content: edit.new });
                }
            }
        }

        let row = combined(versions)?.unwrap_or_default();
        let contents = contents_of(log, &row, row.body.as_deref())?;
        open.retain(|given| contents.get(&given.aspect) != given.content.as_ref());

        let of_hands = |given: &Given| given.aspect == Aspect::Key(Key::List(List::Hands));
        if open.iter().any(of_hands) && are_hands_woven(versions)? {
            open.retain(|given| !of_hands(given));
        }
        Ok(Outcome { contents, lost: open })
    }

    /// Whether the log from which `change` came to this merge also had the `other` one.
    fn was_on_the_side_of(&self, change: &ChangeRow, other: Uid) -> bool {
        if self.is_new(change) {
            self.theirs.changes.contains_key(&other)
        } else {
            self.ours.changes.get(&other).is_some_and(|other| !self.is_new(other))
        }
    }

    fn whose_version(&self, before: Option<&Content>, now: Option<&Content>) -> String {
        if before == now {
            "this log's version".into()
        } else {
            format!("the version in {}", self.their_name)
        }
    }

    /// What a version has changed, which is what stands against a deletion.
    fn edits_in_words(&self, row: &VersionRow) -> Result<String> {
        let mut words = Vec::new();
        for edit in edits_in(self.ours.log, row)? {
            words.push(edit.aspect.in_words(edit.new.as_ref(), Detail::Brief));
        }
        Ok(words.join(", "))
    }
}

/// Whether what this version did to the aspect is worth telling if it gives way.
fn can_be_lost(row: &VersionRow, aspect: &Aspect) -> bool {
    if row.body.is_none() {
        // A deletion clears every key, but is told once.
        return *aspect == Aspect::Deletion;
    }

    // An export's first version has whole lists, which the log that typed them keeps in parts.
    let is_first_list = matches!(aspect, Aspect::Key(Key::List(_))) && row.base.is_none();
    !is_first_list
}

/// Each value once, and in the same order on both sides.
fn listed(aspect: &Aspect, lost: &[Option<&Content>], detail: Detail) -> String {
    let words: BTreeSet<_> = lost.iter().map(|content| aspect.in_words(*content, detail)).collect();
    words.into_iter().collect::<Vec<_>>().join(" and ")
}
