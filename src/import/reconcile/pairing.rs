//! Which item of the log answers for which row of a file.
//!
//! Each item that the log has known can answer for one row, so twins in a file stay twins. It
//! answers for the row with its identity, for the row that it was imported from, however it was
//! edited since, or for a row with the content that it has or once had.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Past;
use crate::import::read::Arrival;
use crate::track::Session;
use crate::track::identity::Fingerprint;

/// How many of the rows with one key are tried for an item.
const MOST_TRIED: usize = 50;

pub type Pair<'a> = (&'a Past, &'a Arrival);

#[derive(Default)]
pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// The items that answer for no row yet.
    pub unclaimed: Vec<&'a Past>,
    /// The rows that no item answers for yet.
    pub new: Vec<&'a Arrival>,
}

impl<'a> Pairing<'a> {
    /// Pairs the rows that are unchanged.
    pub fn of(pasts: impl Iterator<Item = &'a Past>, rows: &'a [Arrival]) -> Self {
        let mut this =
            Self { pairs: vec![], unclaimed: pasts.collect(), new: rows.iter().collect() };
        this.unclaimed.sort_by_key(|past| past.is_deleted);

        this.claim(|past| [past.uid], |row| row.uid, |_| true);
        this.claim(|past| past.origin, |row| Some(row.origin), |_| true);
        this.claim(
            |past| past.current().map(Session::fingerprint),
            |row| Some(row.item.fingerprint()),
            |_| true,
        );
        // A row with an identity of its own is not what was deleted or edited here.
        this.claim(Past::prints, |row| row.uid.is_none().then(|| row.item.fingerprint()), |_| true);
        this
    }

    /// Pairs the items and rows that have a key in common, and `fit`.
    pub fn claim<K: Hash + Eq, Keys: IntoIterator<Item = K>>(
        &mut self,
        keys_of_item: impl Fn(&'a Past) -> Keys,
        key_of_row: impl Fn(&Arrival) -> Option<K>,
        fit: impl Fn(Pair<'a>) -> bool,
    ) {
        if self.unclaimed.is_empty() || self.new.is_empty() {
            return;
        }
        let mut waiting = FxHashMap::<K, Vec<usize>>::default();
        for (at, row) in self.new.iter().enumerate().rev() {
            key_of_row(row).into_iter().for_each(|key| waiting.entry(key).or_default().push(at));
        }

        let mut is_left = vec![true; self.new.len()];
        self.unclaimed.retain(|&past| {
            let found = keys_of_item(past).into_iter().find_map(|key| {
                let rows = waiting.get_mut(&key)?;
                let mut tried = (0..rows.len()).rev().take(MOST_TRIED);
                Some(rows.remove(tried.find(|&nth| fit((past, self.new[rows[nth]])))?))
            });
            let Some(at) = found else { return true };
            is_left[at] = false;
            self.pairs.push((past, self.new[at]));
            false
        });

        let mut is_left = is_left.into_iter();
        self.new.retain(|_| is_left.next() == Some(true));
    }

    /// Pairs each row with the item that it gave under the sheet's `former` reading.
    pub fn claim_reread(&mut self, former: &[Arrival]) {
        let former: FxHashMap<usize, &Arrival> =
            former.iter().map(|row| (row.place, row)).collect();
        self.claim(|past| past.origin, |row| Some(former.get(&row.place)?.origin), |_| true);
        self.claim(
            |past| past.as_imported().map(Session::fingerprint),
            |row| Some(former.get(&row.place)?.item.fingerprint()),
            |_| true,
        );
    }

    /// The same where that reading is not known, but the bytes are the same. Only their order is
    /// then left to go by.
    pub fn claim_in_order(&mut self, is_own: impl Fn(&Past) -> bool) {
        if self.unclaimed.iter().filter(|past| is_own(past)).count() == self.new.len() {
            self.unclaimed.sort_by_key(|past| past.number);
            self.claim(|past| is_own(past).then_some(0), |_| Some(0), |_| true);
        }
    }

    /// Pairs the rows that have an item's time, labels and result, and only say less or more of how
    /// that came about. In the item's own sheet, they may also say otherwise.
    pub fn claim_same_result(&mut self, names_currency: bool, is_own: impl Fn(&Past) -> bool) {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        let outline = |it: &Session| {
            Session { currency: None, buy_in: None, cash_out: None, ..it.clone() }.fingerprint()
        };
        let fits = |(past, Arrival { item: new, .. }): Pair| {
            is_own(past)
                || past.as_imported().any(|old| {
                    let has_same_money =
                        agree(old.buy_in, new.buy_in) && agree(old.cash_out, new.cash_out);
                    has_same_money && (names_currency || agree(old.currency, new.currency))
                })
        };
        self.claim(
            |past| past.as_imported().map(outline),
            |row| row.uid.is_none().then(|| outline(&row.item)),
            fits,
        );
    }

    /// Takes out the rows that the first importer read otherwise, with what it made of them. It
    /// might swap buy-in and cash-out, and garble letters.
    pub fn take_misread(&mut self) -> Vec<Pair<'a>> {
        let as_first_read = |past: &Past| {
            let is_early = past.is_from_first_format && past.origin.is_some();
            past.forms.first().filter(|_| is_early).map(roughly)
        };
        let known = self.pairs.len();
        self.claim(as_first_read, |row| Some(roughly(&row.item)), |_| true);
        self.pairs.split_off(known)
    }
}

fn roughly(session: &Session) -> i64 {
    let mut print = Fingerprint::new();
    print
        .text(Some(session.date))
        .text(session.labels.venue.as_ref().filter(|venue| venue.is_ascii()));
    match session.buy_in.zip(session.cash_out) {
        Some((paid, received)) => {
            print.text(Some(paid.min(received))).text(Some(paid.max(received)))
        }
        None => print.text(Some(session.net)),
    };
    print.finish()
}

impl Past {
    /// None if it is deleted.
    pub(super) fn current(&self) -> Option<&Session> {
        self.forms.last().filter(|_| !self.is_deleted)
    }

    /// The forms that imports have given it.
    pub(super) fn as_imported(&self) -> impl Iterator<Item = &Session> {
        self.forms.iter().zip(&self.imports).filter_map(|(form, import)| import.map(|_| form))
    }

    pub(super) fn last_imported(&self) -> Option<&Session> {
        self.as_imported().last()
    }

    /// The fingerprints of all the forms that an item has had, also as an export has them, which names
    /// the currency of a plain amount.
    pub(super) fn prints(&self) -> impl Iterator<Item = i64> {
        let exported = |it: &Session| {
            Session { currency: it.currency.or(self.plain_currency), ..it.clone() }.fingerprint()
        };
        self.forms.iter().map(Session::fingerprint).chain(self.forms.iter().map(exported))
    }
}
