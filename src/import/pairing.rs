//! Which item of the log answers for which row of a file.
//!
//! Each item that the log has known can answer for one row, so twins in a file stay twins. It
//! answers for the row with its identity, for the row it was imported from, however it was edited
//! since, or for a row with the content that it has or once had.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::corrections::{are_alike, labels};
use crate::store;
use crate::track::{Session, Uid};

/// How many of the rows with one key are tried for an item.
const MOST_TRIED: usize = 50;

pub type Past = store::Past<Session>;

pub struct Arrival {
    pub line: usize,
    pub item: Session,
    pub uid: Option<Uid>,
    /// The fingerprint that the row has on any machine, whatever its time zone.
    pub origin: i64,
}

pub type Pair<'a> = (&'a Past, &'a Arrival);

pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// The items that answer for no row yet.
    pub unclaimed: Vec<&'a Past>,
    /// The rows that no item answers for yet.
    pub new: Vec<&'a Arrival>,
}

impl<'a> Pairing<'a> {
    /// Pairs the rows that are unchanged, but perhaps for a currency that one side lacks or that
    /// the user names.
    pub fn of(pasts: &'a [Past], rows: &'a [Arrival], names_currency: bool) -> Self {
        let mut this =
            Self { pairs: vec![], unclaimed: pasts.iter().collect(), new: rows.iter().collect() };
        this.unclaimed.sort_by_key(|past| past.is_deleted);
        let any = |_| true;
        this.claim(|past| [past.uid], |row| row.uid, any);
        this.claim(|past| past.origin, |row| Some(row.origin), any);
        let current =
            |past: &Past| past.forms.last().filter(|_| !past.is_deleted).map(Session::fingerprint);
        this.claim(current, |row| Some(row.item.fingerprint()), any);
        // A row with an identity of its own is not what was deleted or edited here.
        this.claim(Past::prints, |row| row.uid.is_none().then(|| row.item.fingerprint()), any);
        let plain = |it: &Session| Some(Session { currency: None, ..it.clone() }.fingerprint());
        this.claim_by(plain, |(past, row)| {
            names_currency || past.as_imported().chain([&row.item]).any(|it| it.currency.is_none())
        });
        this
    }

    /// Pairs the items and rows that have a key in common, and `fit`.
    fn claim<K: Hash + Eq, Keys: IntoIterator<Item = K>>(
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

    /// The same for rows without an identity, by what they have in common with an imported form.
    fn claim_by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&Session) -> Option<K>,
        fit: impl Fn(Pair<'a>) -> bool,
    ) {
        let key_of_row = |row: &Arrival| key(&row.item).filter(|_| row.uid.is_none());
        self.claim(|past| past.as_imported().filter_map(&key), key_of_row, fit);
    }

    /// Pairs the rows with the items that another reading of the same bytes gave.
    pub fn claim_reread(&mut self, is_reread: impl Fn(&Past) -> bool) {
        let day = |item: &Session| Some(item.date);
        self.unclaimed.sort_by_key(|past| past.number);
        let old: Vec<_> = self.unclaimed.iter().filter(|past| is_reread(past)).collect();
        let days: FxHashSet<_> = old.iter().flat_map(|past| past.as_imported().map(day)).collect();
        let have_days_moved = self.new.iter().any(|row| !days.contains(&day(&row.item)));
        if have_days_moved && old.len() == self.new.len() {
            // Only their order is left to go by.
            self.claim_by(|_| Some(()), |(past, _)| is_reread(past));
        }
        self.claim_by(day, |(past, _)| is_reread(past));
    }

    /// Pairs the rows that were changed with the items whose own row is gone, the most alike first.
    pub fn claim_changed(&mut self, is_of_this_sheet: impl Fn(&Past) -> bool) {
        self.unclaimed.retain(|past| !past.is_deleted);
        let is_alike = |(past, row): Pair| past.as_imported().any(|it| are_alike(it, &row.item));
        self.claim_by(|it| Some((it.start.as_ref()?.local, labels(it))), is_alike);
        self.claim_by(|it| Some(it.start.as_ref()?.local), is_alike);
        self.claim_by(|it| Some(it.start.as_ref()?.since_epoch()), is_alike);
        let fits = |pair: Pair| is_of_this_sheet(pair.0) && is_alike(pair);
        self.claim_by(|it| Some((it.date, it.net)), fits);
        self.claim_by(|it| Some((it.date, labels(it))), fits);
        self.claim_by(|it| Some(it.date), fits);
    }

    /// Takes out the rows that the first importer read otherwise, with what it made of them. It
    /// might swap buy-in and cash-out, and garble letters.
    pub fn take_misread(&mut self) -> Vec<Pair<'a>> {
        let roughly = |session: &Session| {
            let money = match session.buy_in.zip(session.cash_out) {
                Some((paid, received)) => (paid.min(received), Some(paid.max(received))),
                None => (session.net, None),
            };
            (session.date, money, session.labels.venue.clone().filter(|venue| venue.is_ascii()))
        };
        let as_first_read = |past: &Past| {
            let is_early = past.is_from_first_format && past.origin.is_some();
            past.forms.first().filter(|_| is_early).map(roughly)
        };
        let known = self.pairs.len();
        self.claim(as_first_read, |row| Some(roughly(&row.item)), |_| true);
        self.pairs.split_off(known)
    }
}

impl Past {
    /// The forms that imports have given it.
    pub(super) fn as_imported(&self) -> impl Iterator<Item = &Session> {
        self.forms.iter().zip(&self.imports).filter_map(|(form, import)| import.map(|_| form))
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
