//! The Java classes that Clojure's values would have, as far as programs ask about them.

use super::{AtomKind, Name, Value};
use crate::lisp::Class;

/// A class, then its parents. Exceptions have a table of their own.
const CLASSES: &str = "\
    java.lang.Object
    java.lang.Class
    java.lang.Number
    java.lang.Comparable
    java.lang.CharSequence
    java.lang.Iterable
    java.lang.Boolean Comparable
    java.lang.Character Comparable
    java.lang.String CharSequence Comparable
    java.lang.Long Number Comparable
    java.lang.Integer Number Comparable
    java.lang.Double Number Comparable
    java.lang.Float Number Comparable
    java.math.BigInteger Number Comparable
    java.util.Collection Iterable
    java.util.List Collection
    java.util.Set Collection
    java.util.Map
    java.util.regex.Pattern
    java.util.regex.Matcher
    clojure.lang.BigInt Number
    clojure.lang.Ratio Number Comparable
    clojure.lang.IFn
    clojure.lang.Fn
    clojure.lang.AFunction Fn IFn
    clojure.lang.Named
    clojure.lang.Keyword Named IFn Comparable
    clojure.lang.Symbol Named IFn Comparable
    clojure.lang.Seqable
    clojure.lang.Sequential
    clojure.lang.Counted
    clojure.lang.Sorted
    clojure.lang.IPersistentCollection Seqable
    clojure.lang.Associative IPersistentCollection
    clojure.lang.ISeq IPersistentCollection
    clojure.lang.IPersistentList Sequential IPersistentCollection
    clojure.lang.IPersistentVector Associative Sequential Counted
    clojure.lang.IPersistentMap Associative Counted Iterable
    clojure.lang.IPersistentSet IPersistentCollection Counted
    clojure.lang.PersistentList IPersistentList ISeq List Counted
    clojure.lang.LazySeq ISeq Sequential List
    clojure.lang.PersistentQueue IPersistentList Collection Counted
    clojure.lang.APersistentVector IPersistentVector List IFn Comparable
    clojure.lang.PersistentVector APersistentVector
    clojure.lang.IMapEntry
    clojure.lang.MapEntry IMapEntry APersistentVector
    clojure.lang.APersistentMap IPersistentMap Map IFn
    clojure.lang.PersistentArrayMap APersistentMap
    clojure.lang.PersistentHashMap APersistentMap
    clojure.lang.PersistentTreeMap APersistentMap Sorted
    clojure.lang.APersistentSet IPersistentSet Set IFn
    clojure.lang.PersistentHashSet APersistentSet
    clojure.lang.PersistentTreeSet APersistentSet Sorted
    clojure.lang.IRecord IPersistentMap Map
    clojure.lang.IDeref
    clojure.lang.Atom IDeref
    clojure.lang.Volatile IDeref
    clojure.lang.Delay IDeref
    clojure.lang.Var IDeref IFn
    clojure.lang.ITransientCollection";

/// The words of a class's line, given its full or its short name.
fn line_of(name: &str) -> Option<std::str::SplitAsciiWhitespace<'static>> {
    let is_it =
        |full: &str| full.strip_suffix(name).is_some_and(|it| it.is_empty() || it.ends_with('.'));
    let mut lines = CLASSES.lines().map(str::split_ascii_whitespace);
    lines.find(|words| words.clone().next().is_some_and(is_it))
}

/// The class that a full or a short name stands for.
pub fn named(name: &str) -> Option<Name> {
    let full = Class::named(name).map(Class::name).or_else(|| line_of(name)?.next());
    full.map(Name::new)
}

/// The class and all that it descends from, the nearest first. One that is not known is a record's.
pub fn lineage(class: Name) -> Vec<Name> {
    let mut found = vec![class];
    let mut next = 0;
    while let Some(class) = found.get(next).map(|class| class.as_str()) {
        let is_qualified = class.contains('.');
        let parents: Vec<&str> = match (Class::named(class), line_of(class)) {
            (Some(exception), _) if is_qualified => vec![exception.parent().name()],
            (_, Some(words)) if is_qualified => words.skip(1).collect(),
            _ => vec!["IRecord"],
        };
        for parent in parents.into_iter().filter_map(named) {
            found.extend(Some(parent).filter(|parent| !found.contains(parent)));
        }
        next += 1;
    }
    found.extend(named("Object").filter(|object| *object != class));
    found
}

/// None for nil.
pub fn class_of(value: &Value) -> Option<Name> {
    named(match value {
        Value::Nil => return None,
        Value::False | Value::True => "Boolean",
        Value::Int(_) => "Long",
        Value::Big(_) => "BigInt",
        Value::Ratio(_) => "Ratio",
        Value::Float(_) => "Double",
        Value::Char(_) => "Character",
        Value::Str(_) => "String",
        Value::Keyword(_) => "Keyword",
        Value::Symbol(_) => "Symbol",
        Value::Class(_) => "Class",
        Value::Seq(seq) if seq.is_list() => "PersistentList",
        Value::Seq(_) => "LazySeq",
        Value::Queue(_) => "PersistentQueue",
        Value::Vector(vector) if vector.is_entry() => "MapEntry",
        Value::Vector(_) => "PersistentVector",
        Value::Map(map) if let Some(record) = map.record() => return Some(record.class),
        Value::Map(map) if map.is_sorted() => "PersistentTreeMap",
        Value::Map(map) if map.is_listed() => "PersistentArrayMap",
        Value::Map(_) => "PersistentHashMap",
        Value::Set(set) if set.is_sorted() => "PersistentTreeSet",
        Value::Set(_) => "PersistentHashSet",
        Value::Core(_) | Value::Closure(_) | Value::Native(_) => "AFunction",
        Value::Atom(atom) => match atom.kind.get() {
            AtomKind::Atom => "Atom",
            AtomKind::Volatile => "Volatile",
            AtomKind::Pending | AtomKind::Delayed => "Delay",
            AtomKind::Transient => "ITransientCollection",
        },
        Value::Regex(_) => "Pattern",
        Value::Matcher(_) => "Matcher",
        Value::Exception(error) => error.class.name(),
        Value::Var(_) => "Var",
        Value::Foreign(_) if value.is_number() => "Number",
        Value::Foreign(_) | Value::Reduced(_) => "Object",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_parent_is_a_known_class() {
        for name in CLASSES.split_ascii_whitespace() {
            assert!(named(name).is_some(), "{name}");
        }
    }
}
