//! Bringing the log up to date with the rows that were changed in a sheet since it was imported.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::pairing::Pair;
use super::summary::Summary;
use crate::guard;
use crate::track::export::FIELD_PREFIX;
use crate::track::overview::rounded;
use crate::track::words::folded;
use crate::track::{FieldValue, Labels, Result, Session};

const EDITED: &str = "this was changed in the file, and edited in the log too; \
                      the log's edit stays, and edit_session changes it";

/// The parts that a session has, as text, by name. The keys of a part follow from each other, and
/// so are corrected together or not at all.
type Parts = BTreeMap<String, String>;

/// The parts in words, which tell a session from others of its day.
pub fn labels(session: &Session) -> Parts {
    let Labels { venue, game, stakes, kind, note, tags, fields } = session.labels.clone();
    let texts = [venue, game, stakes, kind, note, (!tags.is_empty()).then(|| tags.join(", "))];
    let named = ["venue", "game", "stakes", "kind", "note", "tags"].into_iter().zip(texts);
    let own = fields.iter().filter(|(_, value)| matches!(value, FieldValue::Text(_)));
    named.filter_map(|(name, text)| Some((name.into(), text?))).chain(own.map(own_part)).collect()
}

fn own_part((name, value): (&String, &FieldValue)) -> (String, String) {
    (format!("{FIELD_PREFIX}{name}"), value.to_string())
}

fn parts(session: &Session) -> Parts {
    let result = match session.buy_in.zip(session.cash_out) {
        Some((paid, received)) => format!("{} ({paid} in, {received} out)", session.net),
        None => session.net.to_string(),
    };
    let mut time = session.date.to_string();
    for (format, moment) in [(" %H:%M", &session.start), (" to %H:%M", &session.end)] {
        time.extend(moment.as_ref().map(|it| it.local.strftime(format).to_string()));
    }
    time.extend(session.hours().map(|hours| format!(", {} h", rounded(hours))));
    let mut parts = labels(session);
    parts.extend([("result".into(), result), ("time".into(), time)]);
    parts.extend(session.currency.map(|it| ("currency".into(), it.to_string())));
    parts.extend(session.labels.fields.iter().map(own_part));
    parts
}

fn copy_part(name: &str, mut from: Session, to: &mut Session) {
    match name {
        "result" => (to.buy_in, to.cash_out, to.net) = (from.buy_in, from.cash_out, from.net),
        "time" => {
            (to.date, to.start, to.end) = (from.date, from.start, from.end);
            (to.breaks, to.played) = (from.breaks, from.played);
        }
        "currency" => to.currency = from.currency,
        "venue" => to.labels.venue = from.labels.venue,
        "game" => to.labels.game = from.labels.game,
        "stakes" => to.labels.stakes = from.labels.stakes,
        "kind" => to.labels.kind = from.labels.kind,
        "note" => to.labels.note = from.labels.note,
        "tags" => to.labels.tags = from.labels.tags,
        own => {
            let name = &own[FIELD_PREFIX.len()..];
            to.labels.fields.remove(name);
            to.labels.fields.extend(from.labels.fields.remove_entry(name));
        }
    }
}

/// Games begin on the hour everywhere, so another label and another result are another session.
pub fn are_alike(old: &Session, new: &Session) -> bool {
    let was = labels(old);
    let is = labels(new);
    let differs = |name| was.get(name).is_some_and(|text| folded(text) != folded(&is[name]));
    old.net == new.net || !is.keys().any(differs)
}

/// The items that their rows change: the number of each, what it is, and what it becomes.
pub fn correct<'a>(
    pairs: &[Pair<'a>],
    noun: &str,
    summary: &mut Summary,
) -> Result<Vec<(i64, &'a Session, Session)>> {
    let names = pairs.iter().flat_map(|(_, row)| parts(&row.item).into_keys());
    let in_file = LazyCell::new(|| names.into_iter().collect::<BTreeSet<_>>());
    let mut corrected = Vec::new();
    for &(past, row) in pairs.iter().filter(|(past, row)| !past.is_deleted && row.uid.is_none()) {
        guard::check()?;
        let Some((old, _)) = past.forms.last().zip(past.as_imported().next()) else { continue };
        // A fingerprint covers all but the fields of one's own.
        let is_same_row = past.origin == Some(row.origin) && past.as_imported().count() == 1;
        let has_same_fields =
            past.is_from_first_format || old.labels.fields == row.item.labels.fields;
        if is_same_row && has_same_fields {
            continue;
        }
        let forms: Vec<_> = past.forms.iter().map(parts).collect();
        let wanted = parts(&row.item);
        let current = &forms[forms.len() - 1];
        let mut new = old.clone();
        let mut changes = Vec::new();
        for name in current.keys().chain(wanted.keys()).collect::<BTreeSet<_>>() {
            let was = current.get(name);
            let is = wanted.get(name);
            // A column that the file lacks clears nothing, and a currency is never taken away.
            let is_unsaid = is.is_none() && (name == "currency" || !in_file.contains(name));
            if was == is || is_unsaid || (is_same_row && !name.starts_with(FIELD_PREFIX)) {
                continue;
            }
            let is_import = |nth: &usize| past.imports[*nth].is_some();
            let is_changed = |nth: usize| forms[nth].get(name) != forms[nth - 1].get(name);
            if !(1..forms.len()).filter(|nth| !is_import(nth)).any(is_changed) {
                copy_part(name, row.item.clone(), &mut new);
                let [was, is] = [was, is].map(|it| it.map_or("none", String::as_str));
                changes.push(format!("{name} {was} → {is}"));
            } else if (0..forms.len()).filter(is_import).all(|nth| forms[nth].get(name) != is) {
                summary.remark(row.line, EDITED);
            }
        }
        if !changes.is_empty() {
            let which = format!("line {}, {noun} {} of {}", row.line, past.number, old.date);
            summary.corrections.push(format!("{which}: {}", changes.join("; ")));
            corrected.push((past.number, old, new));
        }
    }
    Ok(corrected)
}
