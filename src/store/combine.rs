//! The one rule for what an item is, given all its versions. It depends on nothing else, so logs
//! with the same changes agree, in whatever order they came.

use std::collections::BTreeSet;

use super::Snapshot;
use super::history::Item;
use super::rows::{ChangeRow, Role, VersionRow, parsed};
use crate::track::{Result, Session, State};

/// The first version of a Skat list or of a running session. It is kept when it is undone, since
/// another log may have put parts under it.
pub const MAY_HAVE_PARTS: &str =
    "replaces IS NULL AND base IS NULL AND (kind = 'skat_list' OR under IS 0)";

/// An item in this log, by its kind and number.
pub type ItemId = (String, i64);

/// A version, and the change that made it.
pub struct Made {
    pub row: VersionRow,
    pub by: ChangeRow,
}

impl Made {
    /// Whether it is what a sheet said, which gives way to all that was typed.
    pub fn is_imported(&self) -> bool {
        self.by.role == Role::Import && self.row.base.is_none() && self.row.origin.is_some()
    }

    pub fn stands(&self) -> bool {
        self.by.undone.is_none() && self.by.role != Role::Merge
    }

    fn time(&self) -> (i64, i64) {
        (self.row.not_before.max(self.by.time), self.by.time)
    }
}

/// What versions come to, in their order: the last one, with what the others have changed.
pub fn combined(versions: &[&Made]) -> Result<Option<VersionRow>> {
    let Some(last) = versions.last().map(|last| last.row.clone()) else { return Ok(None) };
    if versions.len() == 1 || last.kind != Session::KIND || last.body.is_none() {
        return Ok(Some(last));
    }
    // Imports come first. One beside a typed first version is an export of that, made when it was finished.
    let is_typed_first = |it: &&Made| !it.is_imported() && it.row.base.is_none();
    let is_exported = versions[0].is_imported() && versions.iter().any(is_typed_first);
    let mut session = None::<Session>;
    for made @ Made { row, .. } in versions {
        let Some(mut new) = parsed::<Session>(row.body.as_deref())? else { continue };
        // An exported row holds its session's parts, which the second format did not note in its edits either.
        let is_old_edit = row.is_whole && row.origin.is_some() && new.parts_group.is_none();
        if is_old_edit || is_exported && made.is_imported() {
            new.covered = new.play.clone().boxed();
        }
        let is_outdated = is_exported && new.state != State::Finished;
        let base = match parsed(row.base.as_deref())? {
            Some(base) if !row.is_whole => Some(base),
            _ if is_outdated => continue,
            // A first version replaces only those keys of an import that it has itself.
            None if versions[0].is_imported() => Some(Session::default()),
            _ => None,
        };
        match session.as_mut().zip(base) {
            Some((session, base)) => session.adopt(&base, &new, !is_outdated),
            None => session = Some(new),
        }
    }
    if session == parsed(last.body.as_deref())? {
        return Ok(Some(last));
    }
    let under = session.as_ref().and_then(Session::under);
    VersionRow { under, ..last }.holding(session.as_ref()).map(Some)
}

impl Session {
    /// Takes over the keys in which `new` differs from `base`; the amounts and times only `with_figures`.
    fn adopt(&mut self, base: &Self, new: &Self, with_figures: bool) {
        macro_rules! as_one_key {
            ($($($field:ident).+),+ $(; or if $also:expr)?) => {
                if $($also ||)? $(base.$($field).+ != new.$($field).+)||+ {
                    $(self.$($field).+.clone_from(&new.$($field).+);)+
                }
            };
        }
        // A cash-out is an amount and a time, so neither goes from a running session to a finished one.
        let figures = |it: &Self| {
            let (labels, play, covered) = Default::default();
            Self { labels, play, covered, ..it.clone() }
        };
        let is_across = (self.state == State::Finished) != (new.state == State::Finished)
            && figures(base) != figures(new);
        if with_figures {
            as_one_key!(currency, buy_in, cash_out, net; or if is_across);
            as_one_key!(state, date, start, end, breaks, pauses, played; or if is_across);
        }
        as_one_key!(labels.venue);
        as_one_key!(labels.game);
        as_one_key!(labels.stakes);
        as_one_key!(labels.kind);
        as_one_key!(labels.note);
        as_one_key!(labels.tags);
        for name in base.labels.fields.keys().chain(new.labels.fields.keys()) {
            match new.labels.fields.get(name) {
                value if value == base.labels.fields.get(name) => None,
                Some(value) => self.labels.fields.insert(name.clone(), value.clone()),
                None => self.labels.fields.remove(name),
            };
        }
        let [mut own, was, is] =
            [&*self, base, new].map(|it| *it.covered.clone().unwrap_or_default());
        macro_rules! each_list {
            ($($list:ident),+) => {$(
                if (&base.play.$list, was.$list) != (&new.play.$list, is.$list.clone()) {
                    (self.play.$list, own.$list) = (new.play.$list.clone(), is.$list);
                }
            )+};
        }
        each_list!(tables, rounds, hands);
        self.covered = own.boxed();
    }
}

impl Snapshot<'_> {
    /// A merge's own row is stored only when it ends.
    pub(super) fn change_during(&self, merge: &ChangeRow, id: i64) -> Result<ChangeRow> {
        if id == merge.id { Ok(merge.clone()) } else { self.change_row(id) }
    }

    /// All of an item's versions, in the order in which they count.
    fn versions_of(&self, (kind, number): &ItemId, merge: &ChangeRow) -> Result<Vec<Made>> {
        let rows = self.version_rows("WHERE kind = ? AND number = ?", (kind, number))?;
        let made = |row: VersionRow| Ok(Made { by: self.change_during(merge, row.change)?, row });
        let mut versions = rows.into_iter().map(made).collect::<Result<Vec<_>>>()?;
        versions.sort_by_key(|it| (!it.is_imported(), it.time(), it.by.uid));
        Ok(versions)
    }

    /// The items of the `chosen` versions, and all that may stand or fall with their parts. Parts come first.
    pub(super) fn items_to_resolve(&self, chosen: &str, merge: i64) -> Result<Vec<ItemId>> {
        let sql = format!(
            "SELECT kind, number FROM versions CROSS JOIN changes ON id = change
             WHERE {chosen} OR undone IS NOT NULL AND {MAY_HAVE_PARTS}"
        );
        let mut items = BTreeSet::new();
        self.each(&sql, [merge], |row| Ok(_ = items.insert(ItemId::try_from(row)?)))?;
        // By their names, hands come before sessions, and Skat games before lists.
        Ok(items.into_iter().collect())
    }

    /// Makes the right version current. If none is right as it is, `merge` gets one that is.
    /// Gives the versions as they were, and what they come to.
    pub(super) fn resolve(
        &self,
        item: &ItemId,
        merge: &ChangeRow,
    ) -> Result<(Vec<Made>, Option<VersionRow>)> {
        let versions = self.versions_of(item, merge)?;
        let mut counted: Vec<&Made> = versions.iter().filter(|it| it.stands()).collect();
        let is_start = |it: &&Made| it.by.role != Role::Merge && !it.is_imported();
        let start = versions.iter().filter(is_start).find(|it| it.row.base.is_none());
        if let Some(start) = start.filter(|_| counted.is_empty()) {
            let sql = "SELECT 1 FROM versions INDEXED BY parts WHERE under = ? AND is_current";
            counted.extend(self.db.prepare_cached(sql)?.exists([start.row.uid])?.then_some(start));
        }
        let outcome = combined(&counted)?;
        let right = outcome.as_ref().zip(counted.last()).and_then(|(outcome, &last)| {
            let combines_all = |it: &&Made| it.by.role == Role::Merge && it.time() > last.time();
            let mut fitting = [last].into_iter().chain(versions.iter().filter(combines_all));
            fitting.find(|it| (&it.row.body, it.row.rank) == (&outcome.body, outcome.rank))
        });
        for Made { row, .. } in &versions {
            let is_right = right.is_some_and(|it| it.row.change == row.change);
            if row.is_current != is_right {
                self.set_current(row, is_right)?;
            }
        }
        if let (None, Some(outcome), Some(last)) = (right, outcome.clone(), counted.last()) {
            let not_before = last.row.to_follow(last.by.time, merge.time);
            let row = VersionRow { change: merge.id, not_before, is_current: true, ..outcome };
            self.insert_versions([Ok(VersionRow { replaces: None, base: None, ..row })])?;
        }
        Ok((versions, outcome))
    }
}
