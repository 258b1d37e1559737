//! The rows that a damaged file still holds, and how far each can be trusted.
//!
//! Where the log's checksum cannot vouch for the rows, as when a page is lost, the indexes serve as
//! witnesses: a row that a complete index does not know is not taken. They also name what is lost.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rusqlite::types::ValueRef;

use super::super::history::Item;
use super::super::resolve::ItemId;
use super::super::rows::{ChangeRow, VersionRow};
use super::flips;
use super::pages::Image;
use super::record::{Record, Shape};
use super::survey::Survey;
use crate::guard;
use crate::track::{Play, Result, Uid};

/// A version as it was found. Its texts are not checked yet.
pub struct Found {
    pub row: VersionRow,
    pub checksum: i64,
    /// As they are in the file, which need not be UTF-8.
    pub base: Option<Vec<u8>>,
    pub body: Option<Vec<u8>>,
}

/// What is known of an item, even if its rows are lost.
#[derive(Default)]
pub struct Traces {
    /// The changes that wrote a version of it.
    pub changes: BTreeSet<i64>,
    /// The one whose version is current.
    pub current: Option<i64>,
    /// Whether one of its versions is known to have replaced another.
    pub was_replaced: bool,
    pub day: Option<i64>,
    pub under: Option<Uid>,
}

#[derive(Default)]
pub struct Salvage {
    pub changes: BTreeMap<i64, ChangeRow>,
    pub versions: BTreeMap<ItemId, Vec<Found>>,
    pub counters: BTreeMap<String, i64>,
    pub traces: BTreeMap<ItemId, Traces>,
    /// The changes that the index `undoable` lists.
    pub undoable: BTreeSet<i64>,
    /// The tables and indexes of which nothing is missing.
    pub complete: HashSet<Shape>,
    /// Whether no row is missing that says what plain amounts are in.
    pub has_currency_rows: bool,
    /// Whether any leaf of `versions` is whole. If so, a cut has spared the first, which holds those
    /// rows, since SQLite numbers neighbouring pages in the order of their keys.
    pub has_a_leaf: bool,
    /// Whether the log's checksum vouches for all but the rows' texts.
    pub is_proven: bool,
}

/// The hashes of the indexes' entries, and of the versions' keys in them.
type Entries = HashSet<(Shape, i64)>;

impl Salvage {
    pub fn of(mut bytes: Vec<u8>) -> Result<Self> {
        let page_size = Image::of(&bytes).page_size;
        let mut survey = Survey::of(Image { bytes: &bytes, page_size })?;
        if !survey.is_proven && flips::flip_back(&mut bytes, page_size, &survey)? {
            survey = Survey::of(Image { bytes: &bytes, page_size })?;
        }

        let mut salvage = Self {
            complete: survey.complete.clone(),
            has_currency_rows: has_currency_rows(&survey),
            has_a_leaf: has_a_leaf(&survey),
            is_proven: survey.is_proven,
            ..Self::default()
        };
        if survey.is_proven {
            salvage.complete.extend([Shape::Changes, Shape::Versions, Shape::Counters]);
        }

        let entries = salvage.read_indexes(&survey);
        for &number in survey.live.iter().chain(&survey.doubtful) {
            guard::check()?;
            let page = &survey.pages[number];
            let is_live = survey.live.contains(&number) && (survey.is_proven || !page.is_overfull);
            for record in page.records() {
                salvage.take(&record, is_live, &entries);
            }
        }
        Ok(salvage)
    }

    pub fn is_complete(&self, shapes: &[Shape]) -> bool {
        shapes.iter().all(|shape| self.complete.contains(shape))
    }

    fn read_indexes(&mut self, survey: &Survey) -> Entries {
        let mut entries = Entries::new();
        for page in survey.live.iter().map(|&number| &survey.pages[number]) {
            let Some(shape) = page.shape.filter(|shape| shape.is_index()) else { continue };
            for entry in page.records() {
                entries.insert((shape, entry.hash_of_all()));
                entries.extend(key_columns(shape).map(|key| (shape, entry.hash_of(&key))));
                // With every row there, an index could only add its own damage.
                if !self.is_proven && !page.is_overfull {
                    self.note_entry(shape, &entry);
                }
            }
        }
        entries
    }

    fn note_entry(&mut self, shape: Shape, entry: &Record) -> Option<()> {
        let Some([kind, number, change]) = key_columns(shape) else {
            return self.undoable.insert(entry.get(0)?).then_some(());
        };
        let change = entry.get(change)?;
        let item = ItemId { kind: entry.get(kind)?, number: entry.get(number)? };

        let traces = self.traces.entry(item).or_default();
        traces.changes.insert(change);
        traces.was_replaced |= shape == Shape::Written && entry.raw(2) != ValueRef::Null;
        match shape {
            Shape::Parts => traces.under = entry.get(0),
            Shape::Dated => traces.day = entry.get(2),
            _ => return Some(()),
        }
        traces.current = Some(change);
        Some(())
    }

    fn take(&mut self, record: &Record, is_live: bool, entries: &Entries) {
        let Some(shape) = record.shape().filter(|shape| !shape.is_index()) else { return };

        let expected = entries_for(shape, record);
        let mut is_trusted = is_live;
        if !self.is_proven {
            // Only the entry of a current version shows that a page is still in use.
            let is_current = |it: &(Shape, i64)| matches!(it.0, Shape::Parts | Shape::Dated);
            is_trusted |= expected.iter().any(|it| is_current(it) && entries.contains(it));

            // An index with gaps still belies a row if it has another entry for that row's key.
            let key = record.hash_of(&[0, 1, 2]);
            for &(index, _) in expected.iter().filter(|it| !entries.contains(it)) {
                is_trusted &= !self.complete.contains(&index) && !entries.contains(&(index, key));
            }
        }

        let is_taken = is_trusted && self.insert(shape, record).is_some();
        if is_live && !is_taken {
            self.complete.remove(&shape);
            self.has_currency_rows &= shape != Shape::Versions || !is_of_currency(record);

            // It may be the index that is wrong, and then only the row itself tells of the loss.
            if let Some(found) = version_in(record).filter(|_| shape == Shape::Versions) {
                self.note_version(&found.row);
            }
        }
    }

    /// None if the row cannot be one of the log's.
    fn insert(&mut self, shape: Shape, record: &Record) -> Option<()> {
        match shape {
            Shape::Changes => {
                let change = change_in(record)?;

                // A zeroed stretch can end a row early, and a flip can make a change seem undone.
                let is_closed = change.brought.is_some() || change.undone.is_some();
                let is_belied = is_closed && self.undoable.contains(&change.id);
                if !self.is_proven && (is_belied || change.action.contains('\0')) {
                    return None;
                }
                self.changes.insert(change.id, change);
            }
            Shape::Versions => self.insert_version(version_in(record)?),
            _ if record.stored_sum().is_some() => {}
            _ => _ = self.counters.insert(record.get(0)?, record.get(1)?),
        }
        Some(())
    }

    fn note_version(&mut self, row: &VersionRow) {
        let traces = self.traces.entry(ItemId::of(row)).or_default();
        traces.changes.insert(row.change);
        if row.is_current {
            traces.current = Some(row.change);
            traces.day = row.day;
            traces.under = row.under;
        }
    }

    fn insert_version(&mut self, found: Found) {
        let row = &found.row;
        self.note_version(row);

        // The live pages come first, so of two copies of a row the live one is kept.
        let versions = self.versions.entry(ItemId::of(row)).or_default();
        if versions.iter().all(|known| known.row.change != row.change) {
            versions.push(found);
        }
    }
}

/// Where an index's entry has the kind, the number and the change of its version.
fn key_columns(index: Shape) -> Option<[usize; 3]> {
    match index {
        Shape::Written => Some([3, 4, 0]),
        Shape::Parts => Some([3, 4, 5]),
        Shape::Dated => Some([1, 4, 5]),
        _ => None,
    }
}

/// The kinds for the home currency and the pins sort before a session's parts.
fn is_of_currency(version: &Record) -> bool {
    version.get::<String>(0).is_none_or(|kind| kind.as_str() < Play::KIND)
}

fn has_currency_rows(survey: &Survey) -> bool {
    let mut leading = survey.leading_versions.iter().flat_map(|&it| survey.pages[it].records());
    survey.is_proven
        || survey.complete.contains(&Shape::Versions)
        || leading.any(|version| !is_of_currency(&version))
}

fn has_a_leaf(survey: &Survey) -> bool {
    let mut pages = survey.live.iter().map(|&number| &survey.pages[number]);
    pages.any(|it| it.shape == Some(Shape::Versions) && it.is_whole && it.children.is_empty())
}

/// The entries that the indexes of `schema.sql` have for this row.
fn entries_for(shape: Shape, row: &Record) -> Vec<(Shape, i64)> {
    let has = |column| row.raw(column) != ValueRef::Null;
    let is_current = row.raw(12) == ValueRef::Integer(1);

    let mut entries = Vec::new();
    if shape == Shape::Changes && !has(5) && !has(6) {
        entries.push((Shape::Undoable, row.hash_of(&[0, 5, 6])));
    }
    if shape == Shape::Versions && (!has(5) || has(11)) {
        entries.push((Shape::Written, row.hash_of(&[2, 5, 11, 0, 1])));
    }
    if is_current && has(6) {
        entries.push((Shape::Parts, row.hash_of(&[6, 4, 12, 0, 1, 2])));
    }
    if is_current && has(8) {
        entries.push((Shape::Dated, row.hash_of(&[7, 0, 8, 12, 1, 2])));
    }
    entries
}

/// Far beyond any real id, and far enough from the end of the numbers to count on from.
const MOST_ID: i64 = 1 << 48;

fn id_in(record: &Record, column: usize) -> Option<i64> {
    record.get(column).filter(|id| (0..MOST_ID).contains(id))
}

fn change_in(record: &Record) -> Option<ChangeRow> {
    Some(ChangeRow {
        id: id_in(record, 0)?,
        uid: record.get(1)?,
        time: record.get(2)?,
        role: record.get(3)?,
        action: record.get(4)?,
        brought: record.get(5)?,
        undone: record.get(6)?,
    })
}

fn version_in(record: &Record) -> Option<Found> {
    let row = VersionRow {
        kind: record.get::<String>(0)?.into(),
        number: record.get(1)?,
        change: id_in(record, 2)?,
        uid: record.get(3)?,
        rank: record.get(4)?,
        origin: record.get(5)?,
        under: record.get(6)?,
        currency: record.get(7)?,
        day: record.get(8)?,
        not_before: record.get(9)?,
        is_whole: record.get(10)?,
        replaces: record.get(11)?,
        is_current: record.get(12)?,
        base: None,
        body: None,
    };
    let base = record.raw(14).as_bytes_or_null().ok()?.map(<[u8]>::to_vec);
    let body = record.raw(15).as_bytes_or_null().ok()?.map(<[u8]>::to_vec);
    Some(Found { row, checksum: record.get(13)?, base, body })
}

/// Whether any page holds a version that passes its checksum, which no other program's would.
pub fn has_a_version(bytes: &[u8]) -> bool {
    let image = Image::of(bytes);
    (2..=image.page_count()).any(|number| {
        let page = image.page(number);
        let mut versions = page.records().filter_map(|record| version_in(&record));
        page.shape == Some(Shape::Versions) && versions.any(|found| found.sound().is_some())
    })
}
