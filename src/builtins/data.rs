//! What scripts over data need and Rhai lacks.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, FnPtr, Map};

use super::ordering::{arranged, compare, doubt_texts, naturally};
use super::tabular::keyed_by_names;
use super::values::or_empty;
use super::{Call, CallResult, Record, builtins, matching, notation};
use crate::report::{fixed, with_thousands};
use crate::suggest::nearest;
use crate::{guard, spelling};

const MOST_PLACES: i64 = 15;

builtins! {
    /// The sum of the items, or of their keys. A key is a field's name or a function. Empty values
    /// are left out.
    sum("list", "key?"), is_pure: true;
    > r#"[#{net: 5}, #{net: -2}].sum("net")"# > "(sum [{:net 5} {:net -2}] :net)" = "3"
    |call| Ok(total(call)?.0);

    /// The mean of the items, or of their keys. Empty values are left out, and the mean of none is
    /// empty.
    mean("list", "key?"), is_pure: true;
    > "[1, 2].mean()" > "(mean [1 2])" = "1.5"
    |call| match total(call)? {
        (_, 0) => Ok(Dynamic::UNIT),
        (sum, count) => Ok(call.rhai.call_native_fn("/", (sum, count as f64))?),
    };

    /// The middle of the items, or of their keys, or the mean of the two in the middle. Empty
    /// values are left out, and the median of none is empty.
    median("list", "key?"), is_pure: true;
    > "[9, 1, 4].median()" > "(median [9 1 4])" = "4"
    |call| between(call, keys(call)?, 50.0);

    /// The value below which so many percent of the numbers lie, from 0 to 100. It interpolates
    /// as a spreadsheet's PERCENTILE.INC does. Empty values are left out.
    percentile("list", "percent"), is_pure: true;
    > "percentile([10, 20, 30, 40], 25)" > "(percentile [10 20 30 40] 25)" = "17.5"
    |call| match call.given(1).number()? {
        percent @ 0.0..=100.0 => between(call, call.given(0).list()?.clone(), percent),
        _ => Err(call.given(1).wrong("from 0 to 100")),
    };

    /// The standard deviation of the items, or of their keys, as a sample. Empty values are left
    /// out, and that of fewer than two is empty.
    stdev("list", "key?"), is_pure: true;
    > "[1, 3, 5].stdev()" > "(stdev [1 3 5])" = "2.0"
    |call| {
        let present: Dynamic = keys(call)?.into_iter().filter(|key| !key.is_unit()).collect();
        let numbers = call.given(0).with_value(&present).numbers()?;
        let count = numbers.len() as f64;
        let mean = numbers.iter().sum::<f64>() / count;
        let squares: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
        Ok(or_empty((count > 1.0).then(|| (squares / (count - 1.0)).sqrt())))
    };

    /// The first item with the least key; empty if there is none.
    min_by("list", "key"), is_pure: true;
    > "[3, -1, 2].min_by(|n| n * n)" > "(min-by [3 -1 2] #(* % %))" = "-1"
    |call| best(call, Ordering::Less);

    /// The first item with the greatest key; empty if there is none.
    max_by("list", "key"), is_pure: true;
    > "[3, -4, 2].max_by(|n| n * n)" > "(max-by [3 -4 2] #(* % %))" = "-4"
    |call| best(call, Ordering::Greater);

    /// A copy of the list in the order of its keys. Equal items keep their order, and a key may be
    /// a list.
    sorted_by("list", "key"), is_pure: true;
    > "[1, 3, 2].sorted_by(|n| -n)" > "(sorted-by [1 3 2] -)" = "[3, 2, 1]"
    |call| {
        let keys = keys(call)?;
        doubt_texts(call.context, &keys);
        let order = naturally(call.rhai, &keys, Ordering::Less)?;
        Ok(arranged(&*call.given(0).list()?, &order).into())
    };

    /// A map from each key, as text, to a list of its items. Lisp has Clojure's own `group-by`.
    group_by("list", "key"), is_pure: true;
    > "[7, 8, 9].group_by(|n| n % 2)"
    > "(group-by #(mod % 2) [7 8 9])" = r#"#{"0": [8], "1": [7, 9]}"#
    |call| groups(call, Dynamic::from_array);

    /// A map from each item or key, as text, to how often it comes.
    count_by("list", "key?"), is_pure: true;
    > r#"["a", "b", "a"].count_by()"# > r#"(count-by ["a" "b" "a"])"# = r#"#{"a": 2, "b": 1}"#
    |call| groups(call, |items| (items.len() as i64).into());

    /// The items of nested lists, at any depth, in one list.
    flatten("list"), is_pure: true, in_lisp: Absent;
    > "[[1, 2], [3, [4]]].flatten()" > "(flatten [[1 2] [3 [4]]])" = "[1, 2, 3, 4]"
    |call| {
        let mut flat = Array::new();
        flatten(&*call.given(0).list()?, &mut flat)?;
        Ok(flat.into())
    };

    /// The items as `print` shows them, in one text, with the separator between them.
    join("list", "separator?"), is_pure: true, in_lisp: Absent;
    > r#"[1, 2, 3].join("-")"# > r#"(clojure.string/join "-" [1 2 3])"# = r#""1-2-3""#
    join;

    /// Each match of a regular expression in the text, as a list: all of the match, and then each
    /// group in brackets. A group that took no part is empty.
    matches("text", "pattern"), is_pure: true, result: AnyList;
    > r#"matches("won 12, won 30", `won (\d+)`)"# > r#"(matches "won 12, won 30" #"won (\d+)")"#
    = r#"[["won 12", "12"], ["won 30", "30"]]"#
    matching::matches;

    /// The number rounded to so many decimals, as a float. A half goes away from zero.
    round_to("number", "places"), is_pure: true;
    > "round_to(2.675, 2)" > "(round-to 2.675 2)" = "2.68"
    |call| Ok(rounded(call)?.parse::<f64>()?.into());

    /// The number as text, with so many decimals and commas between its thousands.
    format_number("number", "places"), is_pure: true;
    > "format_number(1234.5, 2)" > "(format-number 1234.5 2)" = r#""1,234.50""#
    |call| Ok(with_thousands(&rounded(call)?).into());
}

fn flatten(items: &Array, flat: &mut Array) -> CallResult<()> {
    for item in items {
        guard::check()?;
        match item.as_array_ref() {
            Ok(inner) => flatten(&inner, flat)?,
            Err(_) => flat.push(item.clone()),
        }
    }
    Ok(())
}

fn join(call: &Call) -> CallResult {
    let separator = match call.optional(1) {
        Some(separator) if separator.value.is_char() => separator.value.to_string(),
        Some(separator) => separator.text()?,
        None => String::new(),
    };
    let mut joined = String::new();
    for (place, item) in call.given(0).list()?.iter().enumerate() {
        guard::check()?;
        joined += if place == 0 { "" } else { &separator };
        joined += &as_text(call, item);
    }
    Ok(joined.into())
}

fn as_text(call: &Call, value: &Dynamic) -> String {
    let is_simple = value.is_string() || value.is_int();
    if is_simple { value.to_string() } else { notation::plain(call.rhai, value) }
}

/// The percentile of the keys, in their own arithmetic, so that money stays money.
fn between(call: &Call, keys: Array, percent: f64) -> CallResult {
    let mut numbers = Array::new();
    for (place, key) in keys.into_iter().enumerate().filter(|(_, key)| !key.is_unit()) {
        if notation::number(call.rhai, &key).is_none_or(f64::is_nan) {
            return Err(call.given(0).item(place, &key).no_number("a number"));
        }
        numbers.push(key);
    }
    let order = naturally(call.rhai, &numbers, Ordering::Less)?;
    let at = |place: usize| numbers[order[place]].clone();
    let Some(last) = numbers.len().checked_sub(1) else { return Ok(Dynamic::UNIT) };
    let place = last as f64 * percent / 100.0;
    let below = place as usize;
    let beyond = place.fract();
    if beyond == 0.0 {
        return Ok(at(below));
    }
    let part = |place, share: f64| call.rhai.call_native_fn::<Dynamic>("*", (at(place), share));
    Ok(call.rhai.call_native_fn("+", (part(below, 1.0 - beyond)?, part(below + 1, beyond)?))?)
}

fn rounded(call: &Call) -> CallResult<String> {
    let places = call.given(1).int()?;
    if !(0..=MOST_PLACES).contains(&places) {
        return Err(call.given(1).wrong(&format!("from 0 to {MOST_PLACES}")));
    }
    let text = fixed(call.given(0).number()?, places as usize);
    let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
    Ok(if is_zero { text.replace('-', "") } else { text })
}

/// The key of each item in the list; with no key given, the items themselves.
fn keys(call: &Call) -> CallResult<Array> {
    let items = call.given(0).list()?;
    let Some(key) = call.optional(1) else { return Ok(items.clone()) };
    let function = key.value.read_lock::<FnPtr>();
    let key_of = |(place, item): (usize, &Dynamic)| {
        guard::check()?;
        match (&function, key.as_text()) {
            (Some(function), _) => Ok(function.call_raw(call.rhai, None, [item.clone()])?),
            (None, Some(name)) => field(call, place, item, &name),
            (None, None) => Err(key.wrong("a field's name or a function")),
        }
    };
    items.iter().enumerate().map(key_of).collect()
}

fn field(call: &Call, place: usize, item: &Dynamic, name: &str) -> CallResult {
    let missing = |known: Vec<&str>| {
        let hint =
            nearest(name, known).map_or(String::new(), |it| format!("; did you mean `{it}`?"));
        format!("element {} of the list has no field `{name}`{hint}", place + 1).into()
    };
    if let Some(record) = item.read_lock::<Record>() {
        return record.field(name).ok_or_else(|| missing(record.field_names()));
    }
    let map = item.as_map_ref().map_err(|_| call.given(0).item(place, item).wrong("a map"))?;
    // A Lisp keyword arrives with its dashes.
    let found = map.get(name).or_else(|| map.get(spelling::in_rhai(name)?.as_str()));
    found.cloned().ok_or_else(|| missing(map.keys().map(|key| key.as_str()).collect()))
}

/// The sum of the keys that are not empty, and how many those are.
fn total(call: &Call) -> CallResult<(Dynamic, usize)> {
    let mut sum = Dynamic::ZERO;
    let mut count = 0;
    for (place, key) in keys(call)?.into_iter().enumerate().filter(|(_, key)| !key.is_unit()) {
        sum = match (sum.as_int(), key.as_int(), notation::number(call.rhai, &key)) {
            (Ok(sum), Ok(key), _) => {
                sum.checked_add(key).ok_or("the sum is too large: it overflows")?.into()
            }
            (_, _, Some(float)) if sum.is_float() && !key.is_variant() => {
                (sum.as_float()? + float).into()
            }
            (_, _, Some(_)) => call.rhai.call_native_fn("+", (sum, key))?,
            (_, _, None) => return Err(call.given(0).item(place, &key).no_number("a number")),
        };
        count += 1;
    }
    Ok((sum, count))
}

fn best(call: &Call, wanted: Ordering) -> CallResult {
    let keys = keys(call)?;
    doubt_texts(call.context, &keys);

    let mut best = None;
    for (index, key) in keys.iter().enumerate().filter(|(_, key)| !key.is_unit()) {
        if best.map_or(Ok(wanted), |best| compare(call.rhai, key, &keys[best]))? == wanted {
            best = Some(index);
        }
    }
    let items = call.given(0).list()?;
    Ok(best.map_or(Dynamic::UNIT, |index| items[index].clone()))
}

fn groups(call: &Call, sum_up: fn(Array) -> Dynamic) -> CallResult {
    let mut groups = std::collections::BTreeMap::<String, Array>::new();
    for (key, item) in keys(call)?.iter().zip(call.given(0).list()?.iter()) {
        guard::check()?;
        groups.entry(as_text(call, key)).or_default().push(item.clone());
    }
    let summed = groups.into_iter().map(|(name, items)| (name.into(), sum_up(items)));
    Ok(keyed_by_names(summed.collect::<Map>().into()))
}
