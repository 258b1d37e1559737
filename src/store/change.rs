//! Writing versions of items of any kind, as one change.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use jiff::ZonedDateTime;

use super::checksum::CHANGES;
use super::history::{Item, Key, Snapshot};
use super::memo::Recent;
use super::rows::{ChangeRow, Role, VersionRow};
use crate::platform::text::one_line;
use crate::track::{Result, Uid};

/// The counter of the time at which the last write ended.
const CLOCK: &str = "clock";
/// The counter of the highest id that a deleted change may have had.
const RESERVED: &str = "change";
/// A clock that is behind the last write by no more than this is only coarse, or was adjusted.
const JITTER: i64 = 60_000_000;

/// What a change is known by.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    pub(super) id: i64,
    uid: Uid,
    time: i64,
    /// How many ticks have been handed out after `time`, once the change is stored.
    ticks: Option<i64>,
}

impl Stamp {
    pub(super) fn next(log: &Snapshot, uid: Uid, now: i64) -> Result<Self> {
        let id = log.next_change_id()?;

        // Writes in quick succession keep their order, even on a coarse clock.
        let just_ahead = now..now.saturating_add(JITTER);
        let time = match log.counter(CLOCK)? {
            Some(last) if just_ahead.contains(&last) => last + 1,
            _ => now,
        };
        Ok(Self { id, uid, time, ticks: None })
    }
}

impl Snapshot<'_> {
    pub(super) fn next_change_id(&self) -> Result<i64> {
        let highest = self.number("SELECT coalesce(max(id), 0) FROM changes", [])?;
        Ok(highest.max(self.counter(RESERVED)?.unwrap_or(0)).saturating_add(1))
    }

    /// Keeps the ids so far from being used again, since a deleted change may be brought back.
    pub(super) fn reserve_change_ids(&self) -> Result<()> {
        self.set_counter(RESERVED, self.next_change_id()? - 1)
    }
}

/// A write in progress, which one `undo` will reverse.
pub struct Change<'a> {
    snapshot: Snapshot<'a>,
    stamp: Stamp,
    ticks: Cell<i64>,
    pub(super) now: ZonedDateTime,
    pub(super) warnings: RefCell<Vec<String>>,
    /// What the write before this one left.
    pub(super) finds: RefCell<Recent>,
}

impl<'a> Deref for Change<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.snapshot
    }
}

impl<'a> Change<'a> {
    pub(super) fn begin(snapshot: Snapshot<'a>, stamp: Stamp, now: ZonedDateTime) -> Self {
        let ticks = stamp.ticks.unwrap_or(0).into();
        let finds = snapshot.memo.recent.take().into();
        Self { snapshot, stamp, ticks, now, warnings: RefCell::default(), finds }
    }

    /// The row under which this change is stored once it ends.
    pub(super) fn row(&self, role: Role, action: &str) -> ChangeRow {
        let Stamp { id, uid, time, .. } = self.stamp;
        let action = one_line(action).into_owned();
        ChangeRow { id, uid, time, role, action, brought: None, undone: None }
    }

    /// Gives the stamp under which a further write can join this change.
    pub(super) fn record(&self, row: &ChangeRow) -> Result<Stamp> {
        // A write that joins a change replaces its row, as the action may have grown.
        if self.stamp.ticks.is_some() {
            self.delete(&CHANGES, "id = ?", &[&row.id])?;
        }
        self.insert_change(row)?;
        self.set_counter(CLOCK, self.stamp.time.saturating_add(self.ticks.get()))?;
        Ok(Stamp { ticks: Some(self.ticks.get()), ..self.stamp })
    }

    /// Says what is doubtful about a write that is stored all the same.
    pub(super) fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    pub(super) fn uid(&self) -> Uid {
        self.stamp.uid
    }

    /// Counts up within the change, which orders its items and gives each another identity.
    fn tick(&self) -> i64 {
        self.ticks.set(self.ticks.get() + 1);
        self.ticks.get()
    }

    pub(super) fn new_uid(&self) -> Uid {
        Uid::derived(self.stamp.uid.0, self.tick())
    }

    /// An item's first version, as yet without its kind and body.
    pub(super) fn first_row(&self, key: Key, under: Option<Uid>) -> VersionRow {
        VersionRow {
            number: key.number,
            change: self.stamp.id,
            uid: key.uid,
            rank: self.stamp.time.saturating_add(self.tick()),
            origin: key.origin,
            under,
            is_current: true,
            ..VersionRow::default()
        }
    }

    /// Stores the first versions of items, and gives each the next id of its kind. Gives the last id.
    pub fn add_numbered<'v, T: Item + 'v>(
        &self,
        items: impl IntoIterator<Item = NewItem<'v, T>>,
    ) -> Result<i64> {
        let mut number = self.counter(T::KIND)?.unwrap_or(0);
        self.insert_versions(items.into_iter().map(|NewItem { value, uid, origin, under }| {
            number = number.saturating_add(1);
            let key = Key { number, uid, origin };
            match value.stored_in_part()? {
                Some((part, under)) => {
                    self.memo.online.take();
                    self.first_row(key, Some(under)).holding(Some(&part))
                }
                None => self.first_row(key, under).holding(Some(value)),
            }
        }))?;

        self.set_counter(T::KIND, number)?;
        Ok(number)
    }

    /// Stores a new item after all others that are `under` the same, whatever the clock says.
    pub(super) fn add_last<T: Item>(&self, under: Option<Uid>, value: &T) -> Result<Uid> {
        let siblings = match under {
            Some(_) => "INDEXED BY parts WHERE under = ?2",
            None => "WHERE kind = ?1 AND under IS ?2",
        };
        let sql = format!("SELECT coalesce(max(rank), 0) FROM versions {siblings} AND is_current");
        let last_rank = self.number(&sql, (T::KIND, under))?;

        let uid = self.new_uid();
        let mut row = self.first_row(Key::unnumbered(uid), under);
        row.rank = row.rank.max(last_rank.saturating_add(1));
        self.insert_versions([row.holding(Some(value))])?;
        Ok(uid)
    }

    /// Stores a new version of an item, or its first; with no value, its deletion.
    pub(super) fn put<T: Item>(
        &self,
        key: Key,
        under: Option<Uid>,
        value: Option<&T>,
    ) -> Result<()> {
        let row = match self.current_row(T::KIND, key.number)? {
            None => self.first_row(key, under),
            // A change has one version of an item: its last.
            Some(own) if own.change == self.stamp.id => {
                self.delete_version(&own)?;
                own
            }
            Some(old) => {
                self.set_current(&old, false)?;
                self.successor_of(old)?
            }
        };
        self.insert_versions([VersionRow { origin: key.origin, under, ..row }.holding(value)])
    }

    /// The version that replaces `old`, as yet with the old body.
    fn successor_of(&self, old: VersionRow) -> Result<VersionRow> {
        let old_time = self.change_row(old.change)?.time;
        Ok(VersionRow {
            change: self.stamp.id,
            not_before: old.to_follow(old_time, self.stamp.time),
            is_whole: false,
            replaces: Some(old.change),
            base: old.body.clone(),
            ..old
        })
    }

    /// Stores the deletion of an item, if it is there.
    pub(super) fn remove<T: Item>(&self, number: i64) -> Result<()> {
        match self.one::<T>(number)? {
            Some(stored) => self.put::<T>(stored.key, None, None),
            None => Ok(()),
        }
    }
}

/// An item that is yet to get its id.
pub struct NewItem<'v, T> {
    pub value: &'v T,
    pub uid: Uid,
    /// The fingerprint of the row that it is imported from.
    pub origin: Option<i64>,
    pub under: Option<Uid>,
}
