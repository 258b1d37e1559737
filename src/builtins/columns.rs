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

/// The keys that `names` stand for, in either language's spelling.
pub fn chosen<'a>(records: &[&'a Map], names: &'a [String]) -> Result<Vec<&'a str>, String> {
    let known = all(records);
    let key = |name: &'a String| {
        let find = |spelt: &str| known.iter().copied().find(|key| *key == spelt);
        let found = find(name).or_else(|| find(&spelling::key_in_rhai(name)));
        found.or(records.is_empty().then_some(name)).ok_or_else(|| match nearest(name, &known) {
            Some(near) => format!("no record has the key `{name}`; did you mean `{near}`?"),
            None => format!("no record has the key `{name}`; the keys are {}", known.join(", ")),
        })
    };
    names.iter().map(key).collect()
}
