//! Bringing the log up to date with the rows that were changed in a sheet since it was imported.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::Past;
use super::pairing::Pair;
use crate::guard;
use crate::import::remarks::Remarks;
use crate::track::export::FIELD_PREFIX;
use crate::track::keys::{Amounts, Key, Label, Times, Value};
use crate::track::overview::rounded;
use crate::track::time::{Moment, in_hours};
use crate::track::words::folded;
use crate::track::{Currency, FieldValue, Result, Session};

const EDITED: &str = "this was changed in the file, and edited in the log too; \
                      the log's edit stays, and edit_session changes it";

/// What is corrected as one. A sheet may leave the currency unsaid, so here it is apart from the amounts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Currency,
    Key(Key),
}

#[derive(PartialEq)]
enum Content {
    Currency(Currency),
    Value(Value),
}

type Parts = BTreeMap<Part, Content>;

/// The parts that a session has, as far as a sheet can tell them.
fn parts(session: &Session) -> Parts {
    let mut parts = Parts::new();
    if let Some(currency) = session.currency {
        parts.insert(Part::Currency, Content::Currency(currency));
    }

    for (key, value) in session.values() {
        let value = match value {
            // Only an export has lists, and its rows correct nothing.
            _ if matches!(key, Key::List(_)) => continue,
            Value::Amounts(amounts) => Value::Amounts(Amounts { currency: None, ..amounts }),
            // A sheet that is read in another time zone still says the same.
            Value::Times(times) => Value::Times(Times {
                start: times.start.as_ref().map(Moment::without_zone),
                end: times.end.as_ref().map(Moment::without_zone),
                ..times
            }),
            other => other,
        };
        parts.insert(Part::Key(key), Content::Value(value));
    }
    parts
}

impl Part {
    fn name(&self) -> String {
        match self {
            Self::Currency => "currency".into(),
            Self::Key(Key::Field(name)) => format!("{FIELD_PREFIX}{name}"),
            Self::Key(key) => key.name().into(),
        }
    }

    fn copy(&self, from: &Session, to: &mut Session) {
        let currency = if *self == Self::Currency { from.currency } else { to.currency };
        if let Self::Key(key) = self {
            key.copy(from, to);
        }
        to.currency = currency;
    }

    /// "result 50 → 60".
    fn change_in_words(&self, old: Option<&Content>, new: Option<&Content>) -> String {
        let mut was = old.map_or("none".into(), Content::in_brief);
        let mut is = new.map_or("none".into(), Content::in_brief);
        if was == is
            && let (Some(Content::Value(old)), Some(Content::Value(new))) = (old, new)
        {
            was = old.in_full();
            is = new.in_full();
        }
        format!("{} {was} → {is}", self.name())
    }
}

impl Content {
    fn in_brief(&self) -> String {
        match self {
            Self::Currency(currency) => currency.to_string(),
            Self::Value(Value::Amounts(amounts)) => result_in_brief(amounts),
            Self::Value(Value::Times(times)) => time_in_brief(times),
            Self::Value(other) => words_in(other).unwrap_or_else(|| other.in_full()),
        }
    }
}

fn result_in_brief(amounts: &Amounts) -> String {
    let net = amounts.net.unwrap_or_default();
    match amounts.buy_in.zip(amounts.cash_out) {
        Some((paid, received)) => format!("{net} ({paid} in, {received} out)"),
        None => net.to_string(),
    }
}

fn time_in_brief(times: &Times) -> String {
    let mut text = times.date.to_string();
    if let Some(start) = &times.start {
        text += &start.local.strftime(" %H:%M").to_string();
    }
    if let Some(end) = &times.end {
        text += &end.local.strftime(" to %H:%M").to_string();
    }
    if let Some(played) = times.played {
        text += &format!(", {} h", rounded(in_hours(played)));
    }
    text
}

/// None unless the value is made of words.
fn words_in(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) | Value::Field(FieldValue::Text(text)) => Some(text.clone()),
        Value::Tags(tags) => Some(tags.join(", ")),
        _ => None,
    }
}

/// The keys that hold words, which tell a session from others of its day.
fn labels(session: &Session) -> BTreeMap<Key, String> {
    let declared = Label::ALL.iter().copied().map(Key::Label);
    let own = session.labels.fields.keys().cloned().map(Key::Field);

    let mut labels = BTreeMap::new();
    for key in declared.chain(own) {
        if let Some(words) = key.value(session).as_ref().and_then(words_in) {
            labels.insert(key, words);
        }
    }
    labels
}

/// Whether they have the same result, or differ in no label.
pub fn are_alike(old: &Session, new: &Session) -> bool {
    let was = labels(old);
    let is = labels(new);
    let differs = |key| was.get(key).is_some_and(|text| folded(text) != folded(&is[key]));
    old.net == new.net || !is.keys().any(differs)
}

/// An item that its row changes.
pub struct Correction<'a> {
    pub past: &'a Past,
    pub old: &'a Session,
    pub new: Session,
    /// "line 2, session 1 of 2026-01-02: result 50 → 60".
    pub in_words: String,
}

pub fn correct<'a>(
    pairs: &[Pair<'a>],
    noun: &str,
    remarks: &mut Remarks,
) -> Result<Vec<Correction<'a>>> {
    let in_rows = pairs.iter().flat_map(|(_, row)| parts(&row.item).into_keys());
    let in_file = LazyCell::new(|| in_rows.collect::<BTreeSet<_>>());

    let mut corrected = Vec::new();
    for &(past, row) in pairs.iter().filter(|(past, row)| !past.is_deleted && row.uid.is_none()) {
        guard::check()?;
        let Some((old, _)) = past.forms.last().zip(past.as_imported().next()) else { continue };

        // A fingerprint covers all but the entries, the bounties and the fields of one's own.
        let is_same_row = past.origin == Some(row.origin)
            && past.as_imported().count() == 1
            && past
                .as_imported()
                .all(|it| it.entries == row.item.entries && it.bounties == row.item.bounties);
        let has_same_fields =
            past.is_from_first_format || old.labels.fields == row.item.labels.fields;
        if is_same_row && has_same_fields {
            continue;
        }

        let forms: Vec<_> = past.forms.iter().map(parts).collect();
        let wanted = parts(&row.item);
        let current = &forms[forms.len() - 1];
        let mut new = old.clone();
        let mut changes = BTreeMap::new();
        for part in current.keys().chain(wanted.keys()).collect::<BTreeSet<_>>() {
            let was = current.get(part);
            let is = wanted.get(part);

            // A column that the file lacks clears nothing, and a currency is never taken away.
            let is_unsaid = is.is_none() && (*part == Part::Currency || !in_file.contains(part));
            let is_own_field = matches!(part, Part::Key(Key::Field(_)));
            if was == is || is_unsaid || only_says_less(was, is) || (is_same_row && !is_own_field) {
                continue;
            }

            if !was_edited(past, &forms, part) {
                part.copy(&row.item, &mut new);
                changes.insert(part.name(), part.change_in_words(was, is));
            } else if !was_imported_as(past, &forms, part, is) {
                remarks.warn_of(row.line, EDITED);
            }
        }

        if !changes.is_empty() {
            let which = format!("line {}, {noun} {} of {}", row.line, past.number, old.date);
            let changes: Vec<_> = changes.into_values().collect();
            let in_words = format!("{which}: {}", changes.join("; "));
            corrected.push(Correction { past, old, new, in_words });
        }
    }
    Ok(corrected)
}

/// Whether the row has the same result, and only lacks some of how that came about.
fn only_says_less(was: Option<&Content>, is: Option<&Content>) -> bool {
    let (Some(Content::Value(Value::Amounts(was))), Some(Content::Value(Value::Amounts(is)))) =
        (was, is)
    else {
        return false;
    };
    was.net == is.net
        && is.buy_in.is_none_or(|it| was.buy_in == Some(it))
        && is.cash_out.is_none_or(|it| was.cash_out == Some(it))
        && is.entries.is_none_or(|it| was.entries == Some(it))
        && is.bounties.is_none_or(|it| was.bounties == Some(it))
}

/// Whether a write other than an import has changed the part. `forms` are the parts of the past's.
fn was_edited(past: &Past, forms: &[Parts], part: &Part) -> bool {
    let mut edits = (1..forms.len()).filter(|nth| past.imports[*nth].is_none());
    edits.any(|nth| forms[nth].get(part) != forms[nth - 1].get(part))
}

fn was_imported_as(past: &Past, forms: &[Parts], part: &Part, content: Option<&Content>) -> bool {
    let mut imports = (0..forms.len()).filter(|nth| past.imports[*nth].is_some());
    imports.any(|nth| forms[nth].get(part) == content)
}
