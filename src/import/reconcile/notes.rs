//! What the log remembers of each import, and which imports were of one sheet.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::import::reading::{Reading, places};
use crate::store::{IMPORTED_FILE, Item, Snapshot};
use crate::track::{Result, Uid};

/// Its names in serde are part of the log's format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub name: String,
    /// Of the file's bytes, and of the name of the sheet that was read.
    pub fingerprint: i64,
    /// Whose rows were taken from it, folded.
    pub player: Option<String>,
    /// Earlier imports of the same sheet. Through theirs, they stand for all.
    pub earlier: Vec<Uid>,
    /// Releases before 0.4 kept none.
    pub reading: Option<Reading>,
    /// The marks of the doubts that stand accepted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<i64>,
    /// The items whose rows were gone, and which were kept or deleted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<Uid>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deleted: Vec<Uid>,
    /// The items that are this sheet's, though an import of another has added them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adopted: Vec<Uid>,
}

impl Item for Note {
    const KIND: &'static str = IMPORTED_FILE;
}

impl Note {
    pub fn is_of_export(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.columns.is_guarded())
    }

    pub fn has_name(&self, name: &str) -> bool {
        stem(&self.name) == stem(name)
    }

    /// Whether `other` is of the same sheet by its name, and by most of its headers where those are known.
    pub fn is_namesake(&self, other: &Self) -> bool {
        let Some((old, new)) = self.reading.as_ref().zip(other.reading.as_ref()) else {
            return self.has_name(&other.name);
        };
        let shared = places(&old.headers, &new.headers).into_iter().flatten().count();
        let has_most_headers = 2 * shared > old.headers.len().min(new.headers.len());
        self.has_name(&other.name) && old.sheet == new.sheet && has_most_headers
    }

    pub fn is_of_any(&self, sheets: &[String]) -> bool {
        let sheet = self.reading.as_ref().and_then(|reading| reading.sheet.as_ref());
        sheet.is_some_and(|sheet| sheets.contains(sheet))
    }

    pub fn is_of_other_player(&self, other: &Self) -> bool {
        self.player.as_ref().zip(other.player.as_ref()).is_some_and(|(one, other)| one != other)
    }
}

/// A file's name without its ending, or the "(1)" of a second download.
fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |it| it.0);
    match stem.strip_suffix(')').and_then(|open| open.rsplit_once('(')) {
        Some((before, count)) if count.len() <= 3 && count.parse::<u16>().is_ok() => {
            before.trim_end()
        }
        _ => stem,
    }
}

/// The imports of one sheet, by the uid of one of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Family(pub Uid);

#[derive(Default)]
pub struct Notes {
    /// With their families, the oldest first.
    all: Vec<(Family, Note)>,
    /// By import.
    families: FxHashMap<Uid, Family>,
    /// By item.
    adopters: FxHashMap<Uid, Vec<Family>>,
}

impl Notes {
    pub fn of(log: &Snapshot) -> Result<Self> {
        let stored = log.imported_files::<Note>()?;

        let mut links = FxHashMap::<Uid, Vec<Uid>>::default();
        for (import, note) in &stored {
            for earlier in &note.earlier {
                links.entry(*import).or_default().push(*earlier);
                links.entry(*earlier).or_default().push(*import);
            }
        }

        let mut notes = Self::default();
        for (import, note) in stored {
            let family = notes.families.get(&import).copied().unwrap_or(Family(import));
            let mut reached = vec![import];
            while let Some(next) = reached.pop() {
                notes.families.insert(next, family);
                reached.extend(links.remove(&next).unwrap_or_default());
            }

            for item in &note.adopted {
                notes.adopters.entry(*item).or_default().push(family);
            }
            notes.all.push((family, note));
        }
        Ok(notes)
    }

    /// The newest first.
    pub fn iter(&self) -> impl Iterator<Item = (Family, &Note)> {
        self.all.iter().rev().map(|(family, note)| (*family, note))
    }

    /// The last note of each family, the newest first.
    pub fn latest(&self) -> impl Iterator<Item = (Family, &Note)> {
        let mut seen = FxHashSet::default();
        self.iter().filter(move |(family, _)| seen.insert(*family))
    }

    /// An import that has no note is a family by itself.
    pub fn families_of<'a>(&'a self, past: &'a super::Past) -> impl Iterator<Item = Family> {
        let imports = past.imports.iter().flatten();
        let own =
            imports.map(|import| self.families.get(import).copied().unwrap_or(Family(*import)));
        own.chain(self.adopters.get(&past.uid).into_iter().flatten().copied())
    }

    pub fn knows(&self, family: Family) -> bool {
        self.families.contains_key(&family.0)
    }
}
