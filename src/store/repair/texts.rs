//! Checking a version's base and body, and taking a damaged one from where the log has it twice.

use rusqlite::types::ValueRef;

use super::super::history::Item;
use super::super::money::Home;
use super::super::plain::Pin;
use super::super::rows::{VersionRow, checksum, parsed};
use super::super::skat::Heading;
use super::salvage::Found;
use crate::track::skat_list::Entry;
use crate::track::{Play, Rate, Session, Transaction};

/// In a longer text, a flip could fit the short checksum by chance.
const MOST_BYTES_TO_TRY: usize = 2000;

type Text<'t> = Option<&'t [u8]>;

fn as_value(text: Text<'_>) -> ValueRef<'_> {
    text.map_or(ValueRef::Null, ValueRef::Text)
}

fn as_string(text: Text) -> Option<Option<String>> {
    text.map(|text| String::from_utf8(text.to_vec())).transpose().ok()
}

impl Found {
    /// The version, if its texts are as they were written.
    pub fn sound(&self) -> Option<VersionRow> {
        self.with_texts(self.base.as_deref(), self.body.as_deref())
    }

    fn with_texts(&self, base: Text, body: Text) -> Option<VersionRow> {
        if checksum(as_value(base), as_value(body)) != self.checksum {
            return None;
        }
        refiled(VersionRow { base: as_string(base)?, body: as_string(body)?, ..self.row.clone() })
    }

    /// One version's body is the next one's base. The checksum tells whether a copy is the right one.
    pub fn mended(&self, siblings: &[Found]) -> Option<VersionRow> {
        let base = self.base.as_deref();
        let body = self.body.as_deref();
        for sibling in siblings {
            let mended = self.with_texts(sibling.body.as_deref(), body);
            if let Some(row) = mended.or_else(|| self.with_texts(base, sibling.base.as_deref())) {
                return Some(row);
            }
        }

        // These two say what other records mean, so losing one would cost more than itself.
        [Home::KIND, Pin::KIND].contains(&&*self.row.kind).then(|| self.flipped_back())?
    }

    fn flipped_back(&self) -> Option<VersionRow> {
        let mut body = self.body.clone().filter(|body| body.len() <= MOST_BYTES_TO_TRY)?;
        for bit in 0..8 * body.len() {
            body[bit / 8] ^= 1 << (bit % 8);
            if let Some(row) = self.with_texts(self.base.as_deref(), Some(&body)) {
                return Some(row);
            }
            body[bit / 8] ^= 1 << (bit % 8);
        }
        None
    }
}

/// With the columns that follow from its body worked out again. None if that is not of its kind.
pub fn refiled(row: VersionRow) -> Option<VersionRow> {
    match &*row.kind {
        Session::KIND => {
            let session = value_of::<Session>(&row)?;
            let under = session.as_ref().and_then(Session::under);
            Some(VersionRow { under, ..row }.filed_as(session.as_ref()))
        }
        Transaction::KIND => value_of::<Transaction>(&row).map(|it| row.filed_as(it.as_ref())),
        Play::KIND => value_of::<Play>(&row).map(|_| row),
        Rate::KIND => value_of::<Rate>(&row).map(|_| row),
        Home::KIND => value_of::<Home>(&row).map(|_| row),
        Pin::KIND => value_of::<Pin>(&row).map(|_| row),
        Heading::KIND => value_of::<Heading>(&row).map(|_| row),
        Entry::KIND => value_of::<Entry>(&row).map(|_| row),
        _ => Some(row),
    }
}

/// None if the body cannot be read; within that, none for a deletion.
fn value_of<T: Item>(row: &VersionRow) -> Option<Option<T>> {
    parsed(row.body.as_deref()).ok()
}
