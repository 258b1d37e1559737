//! What to write in place of Rhai code that has failed, where its function or types tell what was meant.

use crate::builtins::slips::{READ_AS_NUMBERS, spells_number};
use crate::shell::runtime::{Runtime, vocabulary};
use crate::source::Span;

const PARSE: &str = "text becomes a number with `parse_int(text)` or `parse_float(text)`";
const TEMPLATE: &str = "text with values in it goes between backticks, as in `${name} won ${net}`";
const PART: &str = "part of a list is `list.extract(0..2)`, and of text `text.sub_string(0..2)`";
const ROUNDING: &str =
    "`round_to(x, 2)` rounds to decimals, and `format_number(x, 2)` gives them as text";
const SORTING: &str =
    "`list.order()` and `list.sorted_by(key)` give a sorted copy; `list.sort()` works in place";
const EMPTY: &str = "a missing key or a function without an answer gives the empty value;\n`value ?? 0` puts another in its place";

/// Functions and operators, the kinds of their arguments, and the cure. The first that fits is taken.
/// `_` is any kind, and `…` any more arguments.
#[rustfmt::skip]
const CALLS: &[(&str, &str, &str)] = &[
    ("round floor ceiling", "number number", ROUNDING),
    ("int to_int", "text", "text becomes a whole number with `parse_int(text)`"),
    ("to_float", "text", "text becomes a number with `parse_float(text)`"),
    ("parse_int parse_float", "number", "it is a number already; `to_int(x)` and `to_float(x)` change its kind"),
    ("abs round floor ceiling sqrt sign is_even is_odd", "text", PARSE),
    ("append", "list _", "`list.push(item)` adds one item; `append` adds the items of another list"),
    ("push append", "map …", "a map gets a key with `map.key = value` or `map[key] = value`"),
    ("push", "text _", "text grows with `text += more`"),
    ("push", "_ _ _ …", "`push` adds one item; for several, write `list += [a, b]`"),
    ("pop", "list _", "`list.remove(index)` takes out an item, and `list.shift()` the first"),
    ("remove", "list _", "`remove` takes an index; to drop a value, write `list.retain(|x| x != value)`"),
    ("max", "list", "`max` takes two values; the greatest of a list is `list.max_by(|x| x)`"),
    ("min", "list", "`min` takes two values; the least of a list is `list.min_by(|x| x)`"),
    ("max", "_ _ _ …", "`max` takes two values; for more, write `[a, b, c].max_by(|x| x)`"),
    ("min", "_ _ _ …", "`min` takes two values; for more, write `[a, b, c].min_by(|x| x)`"),
    ("max", "list _", "the item with the greatest key is `list.max_by(key)`"),
    ("min", "list _", "the item with the least key is `list.min_by(key)`"),
    ("sum mean median", "_ _ _ …", "several values go in a list, as in `[1, 2, 3].sum()`"),
    ("print debug eprint", "_ _ …", "it takes one value: join several between backticks, as in print(`${a} ${b}`)"),
    ("len", "number", "a number has no length; `x.to_string().len()` counts its characters"),
    ("len map filter reduce some all find for_each []", "stream …", "loop over it with `for`, or make a list of it first with `.to_array()`"),
    ("sort sort_by order order_by", "list text", "to sort by a field, write `list.sorted_by(\"net\")`"),
    ("sort sort_by order order_by", "list boolean", "`list.sort_desc()` puts the greatest first"),
    ("range", "number", "a range has a start and an end, as in `0..3`"),
    ("range .. ..=", "number number", "the ends of a range are whole numbers: `x.to_int()` makes one"),
    ("get", "map _ _", "a default follows `??`, as in `map[key] ?? 0`"),
    ("contains get remove set", "map number …", "a map's keys are text: write `key.to_string()`"),
    ("reduce", "list _ function", "the function comes first, and then the start: `list.reduce(|sum, x| sum + x, 0)`"),
    ("reverse", "text", "reverse its characters: `let c = text.to_chars(); c.reverse(); c.join()`"),
    ("sort order for_each reduce some all find", "map …", "go through `map.keys()` or `map.values()`"),
    ("len reverse reduce some all for_each []", "range …", "make a list of the range first: `(0..3).map(|n| n)`"),
    ("+", "list number", "`list.push(item)` adds an item, and `list.map(|x| x + 1)` adds to each"),
    ("* / -", "list number", "to work on each item, write `list.map(|x| x * 2)`"),
    ("^", "number number", "a power is written `x ** 2`"),
    ("!", "number", "`!` takes true or false: for a number, write `n == 0`"),
    ("!", "list", "`!` takes true or false: for a list, write `list.is_empty()`"),
    ("!", "text", "`!` takes true or false: for text, write `text.is_empty()`"),
    ("!", "empty", "`!` takes true or false: for the empty value, write `value == ()`"),
    ("+ - * /", "function …", "a function needs its brackets to be called"),
];

/// Names from other languages and from spreadsheets, in small letters and without `_`, and the cure.
#[rustfmt::skip]
const NAMES: &[(&str, &str)] = &[
    ("float double", "text becomes a number with `parse_float(text)`, and a whole number a float with `to_float(x)`"),
    ("number tonumber value integer", PARSE),
    ("str string text tostr", "`x.to_string()` gives text, and so does `${x}` between backticks"),
    ("format sprintf printf concatenate", TEMPLATE),
    ("tofixed roundup rounddown", ROUNDING),
    ("trunc", "`int(x)` drops the fraction"),
    ("pow power", "a power is written `x ** 2`"),
    ("mod", "a remainder is written `n % 2`"),
    ("average avg", "the average is `mean(list)`"),
    ("sumif sumifs", "filter first: `list.filter(|x| x > 0).sum()`"),
    ("count countif counta", "`list.len()` counts all items, and `list.filter(|x| x > 0).len()` some"),
    ("size length", "the length is `.len()`"),
    ("if iif", "write `if test { a } else { b }`, which gives a value"),
    ("type typeof isinstance", "`type_of(x)` names a value's kind"),
    ("first head", "the first item is `list[0]`"),
    ("last", "the last item is `list[-1]`"),
    ("slice substring substr left right mid", PART),
    ("add", "`list.push(item)` adds an item"),
    ("extend concat", "`list += other` adds the items of another list"),
    ("unshift", "`list.insert(0, item)` puts an item in front"),
    ("sorted", SORTING),
    ("reversed", "`list.reverse()` turns a list round in place"),
    ("unique distinct set", "`list.sort(); list.dedup();` leaves each item once"),
    ("every", "write `list.all(|x| x > 0)`"),
    ("any", "write `list.some(|x| x > 0)`"),
    ("index findindex", "write `list.index_of(item)`, which also takes a function"),
    ("enumerate", "write `for (item, index) in list { … }`"),
    ("items entries", "write `for key in map.keys() { … map[key] … }`"),
    ("has haskey hasownproperty containskey", "write `key in map`"),
    ("copy clone", "a value is copied whenever it is assigned: `let copy = list;`"),
    ("upper touppercase uppercase", "write `text.to_upper()`"),
    ("lower tolowercase lowercase", "write `text.to_lower()`"),
    ("strip", "`text.trim()` takes the spaces off, in place"),
    ("input prompt readline", "`for line in lines() { … }` reads what is typed"),
    ("open", "`read_text(path)`, `lines(path)` and `read_csv(path)` read a file"),
    ("now", "`today()` gives the date"),
];

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// One of Rhai's type names: its word in the table of calls, and what messages call it.
fn kind(type_name: &str) -> (&str, &str) {
    match type_name {
        "i64" => ("number", "a whole number"),
        "f64" => ("number", "a float"),
        "money" => ("number", "money"),
        "bool" => ("boolean", "a boolean"),
        "char" => ("character", "a character"),
        "array" => ("list", "a list"),
        "map" => ("map", "a map"),
        "Fn" => ("function", "a function"),
        "()" | "(" => ("empty", "an empty value"),
        "range" | "range=" => ("range", "a range"),
        "stream" => ("stream", "a stream"),
        name if name.contains("Range") => ("range", "a range"),
        name if name.contains("str") || name.contains("String") => ("text", "text"),
        // Rhai has not put every name into its own words.
        name if name.contains("Vec<") => ("list", "a list"),
        name if name.contains("Map<") => ("map", "a map"),
        name if name.ends_with("::FnPtr") => ("function", "a function"),
        name if name.ends_with("::Money") => ("number", "money"),
        name if name.contains("::") => ("other", "a value of another kind"),
        name => (name, name),
    }
}

pub fn in_words(type_name: &str) -> &str {
    kind(type_name).1
}

/// An argument whose type is not known fits any kind.
fn fits(pattern: &str, types: &[Option<&str>]) -> bool {
    let mut types = types.iter();
    for wanted in pattern.split(' ') {
        if wanted == "…" {
            return true;
        }
        let Some(given) = types.next() else { return false };
        if wanted != "_" && given.is_some_and(|given| kind(given).0 != wanted) {
            return false;
        }
    }
    types.next().is_none()
}

fn rows_of(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = CALLS.iter().filter(move |(names, ..)| is_listed(name, names));
    rows.map(|(_, kinds, cure)| (*kinds, *cure))
}

/// For a library's function that takes another number of arguments, whose types are not known.
pub fn for_count(name: &str, count: usize) -> Option<&'static str> {
    // An open-ended row is about its first argument, unless that may be of any kind.
    let mut rows =
        rows_of(name).filter(|(kinds, _)| !kinds.ends_with('…') || kinds.starts_with('_'));
    rows.find(|(kinds, _)| fits(kinds, &vec![None; count])).map(|(_, cure)| cure)
}

/// For a library's function that does not take arguments of these types.
pub fn for_call(name: &str, types: &[&str]) -> Vec<&'static str> {
    let known: Vec<_> = types.iter().copied().map(Some).collect();
    match rows_of(name).find(|(kinds, _)| fits(kinds, &known)).map(|(_, cure)| cure) {
        Some(PARSE) => vec![PARSE, READ_AS_NUMBERS],
        Some(cure) => vec![cure],
        None if types.iter().any(|given| kind(given).0 == "empty") => vec![EMPTY],
        None => Vec::new(),
    }
}

/// For an operator at `place` that does not take operands of these types.
pub fn for_operator(operator: &str, types: &[&str], place: Option<&Span>) -> Vec<&'static str> {
    let kinds: Vec<_> = types.iter().map(|given| kind(given).0).collect();
    let is_arithmetic = is_listed(operator.trim_end_matches('='), "- * / % ** + ..");
    let has_text = kinds.contains(&"text") && kinds.iter().all(|it| is_listed(it, "text number"));
    if !(is_arithmetic && has_text) {
        return for_call(operator, types);
    }

    match place.and_then(text_before).filter(|text| !spells_number(text)) {
        Some(_) if operator == "*" => {
            vec!["to repeat text, pad it: `let line = \"\"; line.pad(20, \"-\");`"]
        }
        Some(_) if operator == "%" => vec![TEMPLATE],
        Some(_) => vec!["put the calculation in round brackets, or in `${…}` between backticks"],
        None => vec![PARSE, READ_AS_NUMBERS],
    }
}

/// The text in quotes that stands right before a place.
fn text_before(place: &Span) -> Option<&str> {
    let line = &place.source.text[place.line_bytes().start..place.bytes.start];
    let (_, text) = line.trim_end().strip_suffix('"')?.rsplit_once('"')?;
    Some(text)
}

/// For a closure that the function at `place` calls with another number of arguments.
pub fn for_closure(place: &Span) -> Option<&'static str> {
    let caller = &place.source.text[place.bytes.clone()];
    if is_listed(caller, "sort sort_by order order_by") {
        Some("it compares two items, as `|a, b| a - b` does; to sort by a key, use `sorted_by`")
    } else if is_listed(caller, "reduce reduce_rev") {
        Some("it takes the result so far and an item, as `|sum, x| sum + x` does")
    } else {
        None
    }
}

/// For `list.map("net")`, where Rhai has looked for a function called `net`.
pub fn for_field_as_function(signature: &str, place: &Span) -> Option<String> {
    let name = signature.split(' ').next()?;
    let line = &place.source.text[place.line_bytes()];
    let caller =
        ["map", "filter"].into_iter().find(|it| line.contains(&format!("{it}({name:?})")))?;
    Some(format!("`{caller}` takes a function: for a field, write `{caller}(|item| item.{name})`"))
}

/// For a function that Rhai does not have.
pub fn for_name(name: &str) -> Option<&'static str> {
    let plain = name.to_lowercase().replace('_', "");
    NAMES.iter().find(|(names, _)| is_listed(&plain, names)).map(|(_, cure)| *cure)
}

/// For a value of the type `found`, where one of the type `wanted` was needed.
pub fn for_mismatch(wanted: &str, found: &str) -> Option<&'static str> {
    Some(match (kind(wanted).0, kind(found).0) {
        ("number", "range") => PART,
        ("number", "number") if wanted == "i64" => "`x.to_int()` makes a whole number",
        ("number", "text") => {
            "a list has numbered places, and only a map has keys; `parse_int(text)` reads a number"
        }
        ("text", "number") => "a map's keys are text: write `map[n.to_string()]`",
        ("character", "text") => "one character goes in single quotes, as in 'x'",
        ("boolean", "number") => "a condition is true or false: compare the number, as in `n != 0`",
        ("boolean", "list" | "map" | "text") => {
            "a condition is true or false: write `!value.is_empty()`"
        }
        ("boolean", "empty") => {
            "a condition is true or false: write `value != ()`, or `value ?? false`"
        }
        ("boolean", "function") => {
            "a function needs its brackets to be called: `f(x)`, or `f.call(x)` for a closure"
        }
        (_, "empty") => EMPTY,
        _ => return None,
    })
}

/// For `value.name`, where a value of this type has no fields.
pub fn for_property(runtime: &Runtime, name: &str, type_name: &str) -> Option<String> {
    let kind = kind(type_name).0;
    if kind == "empty" {
        return Some(format!("{EMPTY}, and `value?.{name}` passes it on"));
    }
    if runtime.names().definer(name).is_some() {
        return Some(format!("`{name}` is your own function: call it as `{name}(value)`"));
    }
    if vocabulary::rhai_functions(runtime).iter().any(|known| known == name) {
        return Some(format!("`{name}` is a function, and needs its brackets: `.{name}()`"));
    }

    if kind == "text" && is_listed(name, "year month day") {
        return Some(
            "a date is text such as \"2026-03-06\": its year is `date.sub_string(0, 4)`".to_owned(),
        );
    }

    match for_name(name) {
        Some(cure) => Some(cure.to_owned()),
        None if kind == "list" => {
            Some(format!("for that field of each item, write `list.map(|item| item.{name})`"))
        }
        None => None,
    }
}
