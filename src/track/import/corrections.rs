//! Bringing the log up to date with the rows that were changed in a sheet since it was imported.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::merge::{Arrival, Importable, claim_if};
use super::summary::{Remark, Summary};
use crate::guard;
use crate::track::overview::rounded;
use crate::track::store::{Change, Past};
use crate::track::time::Moment;
use crate::track::{Currency, Result, Session, SessionId, Transaction, Uid, set_field};

/// Keys that follow from each other, and so are corrected together or not at all.
pub struct Part<T> {
    name: String,
    /// Empty if the item has none.
    text: Box<dyn Fn(&T) -> String>,
    copy: Copier<T>,
    /// No fingerprint covers such a one.
    is_own_field: bool,
}

type Copier<T> = Box<dyn Fn(&mut T, &T)>;

macro_rules! part {
    ($name:literal, $($($key:ident).+),+; $text:expr) => {
        Part::<Self> {
            name: $name.into(),
            text: Box::new($text),
            copy: Box::new(|to, from| { $(to.$($key).+.clone_from(&from.$($key).+);)+ }),
            is_own_field: false,
        }
    };
    ($name:literal, $($key:ident).+) => {
        part!($name, $($key).+; |it| it.$($key).+.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
    };
}

pub trait Correctable: Importable + Clone {
    fn parts(rows: &[Arrival<Self>]) -> Vec<Part<Self>>;
    fn currency(&mut self) -> &mut Option<Currency>;
    fn start(&self) -> Option<&Moment>;
    /// What tells it from others of its day.
    fn place(&self) -> Option<&str>;
    fn store(self, change: &Change, number: i64, old: &Self) -> Result<()>;
}

impl Correctable for Session {
    fn parts(rows: &[Arrival<Self>]) -> Vec<Part<Self>> {
        let names = BTreeSet::from_iter(rows.iter().flat_map(|row| row.item.labels.fields.keys()));
        let own_field = |name: &String| {
            let (shown, copied) = (name.clone(), name.clone());
            Part::<Self> {
                name: format!("fields.{name}"),
                text: Box::new(move |it| {
                    it.labels.fields.get(&shown).map(ToString::to_string).unwrap_or_default()
                }),
                copy: Box::new(move |to, from| {
                    _ = set_field(
                        &mut to.labels.fields,
                        &copied,
                        from.labels.fields.get(&copied).cloned(),
                    )
                }),
                is_own_field: true,
            }
        };
        let parts = [
            part!("result", buy_in, cash_out, net; |it| match it.buy_in.zip(it.cash_out) {
                Some((paid, received)) => format!("{} ({paid} in, {received} out)", it.net),
                None => it.net.to_string(),
            }),
            part!("time", date, start, end, breaks, played; |it| {
                let clock = [&it.start, &it.end].map(|it| Some(it.as_ref()?.local.strftime("%H:%M").to_string()));
                let clock = clock.iter().flatten().cloned().collect::<Vec<_>>().join(" to ");
                let hours = it.hours().map(|hours| format!(", {} h", rounded(hours))).unwrap_or_default();
                format!("{} {clock}", it.date).trim_end().to_owned() + hours.as_str()
            }),
            part!("currency", currency),
            part!("venue", labels.venue),
            part!("game", labels.game),
            part!("stakes", labels.stakes),
            part!("kind", labels.kind),
            part!("note", labels.note),
            part!("tags", labels.tags),
        ];
        parts.into_iter().chain(names.into_iter().map(own_field)).collect()
    }

    fn currency(&mut self) -> &mut Option<Currency> {
        &mut self.currency
    }

    fn start(&self) -> Option<&Moment> {
        self.start.as_ref()
    }

    fn place(&self) -> Option<&str> {
        self.labels.venue.as_deref()
    }

    fn store(self, change: &Change, number: i64, old: &Self) -> Result<()> {
        change.replace(&Self { id: SessionId(number), ..old.clone() }, &self)
    }
}

impl Correctable for Transaction {
    fn parts(_: &[Arrival<Self>]) -> Vec<Part<Self>> {
        let amount =
            part!("amount", kind, amount; |it| format!("{} of {}", it.kind.name(), it.amount));
        vec![amount, part!("currency", currency), part!("note", note), part!("tags", tags)]
    }

    fn currency(&mut self) -> &mut Option<Currency> {
        &mut self.currency
    }

    fn start(&self) -> Option<&Moment> {
        None
    }

    fn place(&self) -> Option<&str> {
        Some(self.kind.name())
    }

    fn store(self, change: &Change, number: i64, _: &Self) -> Result<()> {
        change.correct_transaction(number, &self)
    }
}

/// The forms that imports have given it.
fn as_imported<T>(past: &Past<T>) -> impl DoubleEndedIterator<Item = &T> {
    past.forms
        .iter()
        .zip(&past.imports)
        .filter(|(_, import)| import.is_some())
        .map(|(form, _)| form)
}

/// Pairs the rows that differ only in their currency, where one side has none or `is_named` by the user.
pub fn claim_in_any_currency<T: Correctable>(
    unclaimed: &mut Vec<&Past<T>>,
    rows: &mut [Arrival<T>],
    is_named: bool,
    summary: &mut Summary,
) {
    let plain = |item: &T| {
        let mut item = item.clone();
        (item.currency().take().is_none(), item.print())
    };
    let fits = |past: &Past<T>, row: &Arrival<T>| {
        is_named || as_imported(past).chain([&row.item]).any(|it| plain(it).0)
    };
    let keys = |past: &Past<T>| as_imported(past).map(|form| plain(form).1).collect();
    claim_if(
        unclaimed,
        rows,
        keys,
        |row| row.uid.is_none().then(|| plain(&row.item).1),
        fits,
        |past, row| {
            if past.is_deleted {
                summary.remark(Remark::Deleted, row.line);
            }
        },
    );
}

/// Pairs the rows that are left with the items whose own row is gone, the most alike first.
pub fn claim_changed<T: Correctable>(
    unclaimed: &mut Vec<&Past<T>>,
    rows: &mut [Arrival<T>],
    shares_rows: impl Fn(&Past<T>) -> bool,
) {
    unclaimed.retain(|past| !past.is_deleted);
    // Games begin on the hour everywhere, so another venue and another result are another session.
    let is_alike = |old: &T, new: &T| {
        old.result() == new.result() || old.place().zip(new.place()).is_none_or(|(a, b)| a == b)
    };
    let likenesses: [fn(&T) -> Option<String>; 6] = [
        |it| Some(format!("{} {:?}", it.start()?.local, it.place())),
        |it| Some(it.start()?.local.to_string()),
        |it| {
            Some(
                it.start()?
                    .since(&Moment::at(jiff::Timestamp::UNIX_EPOCH, &jiff::tz::TimeZone::UTC))
                    .to_string(),
            )
        },
        |it| Some(format!("{:?}", it.result())),
        |it| Some(format!("{} {:?}", it.result().0, it.place())),
        |it| Some(it.result().0.to_string()),
    ];
    for (rank, likeness) in likenesses.into_iter().enumerate() {
        let is_by_start = rank < 3;
        let fits = |past: &Past<T>, row: &Arrival<T>| {
            shares_rows(past)
                || (is_by_start && as_imported(past).any(|old| is_alike(old, &row.item)))
        };
        let keys = |past: &Past<T>| as_imported(past).filter_map(likeness).collect();
        claim_if(
            unclaimed,
            rows,
            keys,
            |row| likeness(&row.item).filter(|_| row.uid.is_none()),
            fits,
            |_, _| (),
        );
    }
}

/// Works out what each row changes in the item that answers for it, and stores that in `change`.
pub fn correct<T: Correctable>(
    pasts: &FxHashMap<Uid, &Past<T>>,
    rows: &[Arrival<T>],
    change: Option<&Change>,
    summary: &mut Summary,
) -> Result<()> {
    let paired = rows.iter().filter(|row| row.uid.is_none());
    let mut paired = paired.filter_map(|row| Some((row, *pasts.get(&row.claimant?)?))).peekable();
    let mut parts = if paired.peek().is_some() { T::parts(rows) } else { Vec::new() };
    // A column that the file lacks clears nothing.
    parts.retain(|part| rows.iter().any(|row| !(part.text)(&row.item).is_empty()));
    for (row, past) in paired {
        guard::check()?;
        let (Some(old), false, Some(_)) =
            (past.forms.last(), past.is_deleted, as_imported(past).next())
        else {
            continue;
        };
        let is_the_same_row = past.origin == Some(row.origin) && as_imported(past).count() == 1;
        let (mut new, mut changes) = (None::<T>, Vec::new());
        for Part { name, text, copy, .. } in parts
            .iter()
            .filter(|it| !is_the_same_row || (it.is_own_field && !past.is_from_first_format))
        {
            let (was, is) = (text(old), text(&row.item));
            if was == is || (is.is_empty() && name == "currency") {
                continue;
            }
            let mut steps = past.forms.windows(2).zip(&past.imports[1..]);
            if !steps.any(|(pair, import)| import.is_none() && text(&pair[0]) != text(&pair[1])) {
                copy(new.get_or_insert_with(|| old.clone()), &row.item);
                let [was, is] = [&was, &is].map(|it| if it.is_empty() { "none" } else { it });
                changes.push(format!("{name} {was} → {is}"));
            } else if as_imported(past).all(|form| text(form) != is) {
                summary.remark(Remark::Edited, row.line);
            }
        }
        if let Some(new) = new {
            let (kind, number, day) = (T::KIND, past.number, old.result().0);
            summary.corrections.push(format!(
                "line {}, {kind} {number} of {day}: {}",
                row.line,
                changes.join("; ")
            ));
            change.map_or(Ok(()), |change| new.store(change, number, old))?;
        }
    }
    Ok(())
}
