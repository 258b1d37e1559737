//! The columns of a list of records, for a table or a CSV file.

use std::collections::BTreeSet;

use rhai::{Dynamic, Map};

use super::{Call, CallResult, Record};
use crate::spelling;
use crate::suggest::nearest;

impl Call<'_> {
    /// The names in an argument, unless it is empty or was left out.
    pub(super) fn column_names(&self, index: usize) -> CallResult<Option<Vec<String>>> {
        self.given(index).maybe(|names| names.each(|name| name.label()))
    }
}

/// The item as a map, if it is one or is a result with fields.
pub fn as_record(item: &Dynamic) -> Option<Map> {
    let fields =
        |record: &Record| record.fields().into_iter().map(|(k, v)| (k.into(), v)).collect();
    item.as_map_ref().ok().map(|map| map.clone()).or_else(|| Some(fields(&*item.read_lock()?)))
}

/// Every key of the records. Names and dates read best on the left.
pub fn all<'a>(records: &[&'a Map]) -> Vec<&'a str> {
    let keys: BTreeSet<&str> =
        records.iter().flat_map(|it| it.keys().map(|key| key.as_str())).collect();
    let mut keys: Vec<_> = keys.into_iter().collect();
    let is_text = |key: &str| records.iter().any(|it| it.get(key).is_some_and(Dynamic::is_string));
    keys.sort_by_cached_key(|key| !is_text(key));
    keys
}

/// Gives the records a key for each of `names` that leads into a map, as `fields.place` does.
pub fn add_nested(records: &mut [Map], names: &[String]) {
    for name in names.iter().filter(|name| name.contains('.')) {
        for record in records.iter_mut() {
            if !record.contains_key(name.as_str())
                && let Some(value) = nested(record, name)
            {
                record.insert(name.into(), value);
            }
        }
    }
}

fn nested(map: &Map, path: &str) -> Option<Dynamic> {
    // The name of a field may itself hold a dot.
    if let Some(value) = in_either_spelling(map, path) {
        return Some(value.clone());
    }
    let (outer, rest) = path.split_once('.')?;
    nested(&*in_either_spelling(map, outer)?.as_map_ref().ok()?, rest)
}

fn in_either_spelling<'a>(map: &'a Map, key: &str) -> Option<&'a Dynamic> {
    map.get(key).or_else(|| map.get(&*spelling::key_in_rhai(key)))
}

/// Every name such as `fields.place` that leads to something in the records.
fn paths(records: &[&Map]) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for (outer, value) in records.iter().copied().flatten() {
        if let Ok(inner) = value.as_map_ref() {
            paths.extend(inner.keys().map(|key| format!("{outer}.{key}")));
        }
    }
    paths
}

/// The keys that `names` stand for, in either language's spelling.
pub fn chosen<'a>(records: &[&'a Map], names: &'a [String]) -> Result<Vec<&'a str>, String> {
    let known = all(records);
    let mut keys = Vec::new();
    for name in names {
        let in_rhai = spelling::key_in_rhai(name);
        let spellings = [name.as_str(), &in_rhai];
        match spellings.iter().find_map(|spelt| known.iter().find(|key| *key == spelt)) {
            Some(key) => keys.push(*key),
            None if records.is_empty() => keys.push(name),
            None => return Err(no_column(records, name, &known)),
        }
    }
    Ok(keys)
}

fn no_column(records: &[&Map], name: &str, known: &[&str]) -> String {
    let paths = paths(records);
    let paths = paths.iter().map(String::as_str);
    let inner = paths.clone().find(|path| path.split_once('.').is_some_and(|it| it.1 == name));

    match inner.or_else(|| nearest(name, known.iter().copied().chain(paths))) {
        Some(near) => format!("no record has the key `{name}`; did you mean `{near}`?"),
        None => format!("no record has the key `{name}`; the keys are {}", known.join(", ")),
    }
}
