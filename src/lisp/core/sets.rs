//! Sets and `clojure.set`.

use std::rc::Rc;

use super::collections::walk;
use super::hidden::taken;
use super::{Definition, plain, written};
use crate::lisp::{Cursor, Error, Map, Result, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("set", "coll", "A set of the collection's items.",
        |args| if let Value::Set(_) = args[0] { Ok(args[0].take()) } else { filled(Map::hashed(), walk(&mut args[0])?) }),
    plain("hash-set", "& members", "A set of the members.", |args| filled(Map::hashed(), taken(args).into())),
    plain("sorted-set", "& members", "A set that keeps its members in order.", |args| filled(Map::sorted(), taken(args).into())),
    plain("disj", "set & members", "The set without the members.", disj),
    written("clojure.set/union", "& sets", "The members of any of the sets.",
        "(if sets (reduce (fn [a b] (if (< (count a) (count b)) (into b a) (into a b))) sets) #{})"),
    written("clojure.set/intersection", "set & sets", "The members of all the sets.",
        "(reduce (fn [a b] (let [[a b] (if (< (count b) (count a)) [b a] [a b])]
                             (reduce #(if (contains? b %2) %1 (disj %1 %2)) a a)))
                 set sets)"),
    written("clojure.set/difference", "set & sets", "The members of the first set that are in no other.",
        "(reduce #(reduce disj %1 %2) set sets)"),
    written("clojure.set/subset?", "part whole", "Whether every member of the first set is in the second.",
        "(and (<= (count part) (count whole)) (every? #(contains? whole %) part))"),
    written("clojure.set/superset?", "whole part", "Whether the first set has every member of the second.",
        "(clojure.set/subset? part whole)"),
    written("clojure.set/map-invert", "map", "The map from its values to its keys.",
        "(reduce-kv (fn [m k v] (assoc m v k)) {} map)"),
];

fn filled(mut set: Map, members: Cursor) -> Result<Value> {
    members.for_each(|member| set.add(member))?;
    Ok(Value::Set(Rc::new(set)))
}

fn disj(args: &mut [Value]) -> Result<Value> {
    let mut collection = args[0].take();
    match &mut collection {
        Value::Set(set) => args[1..].iter().try_for_each(|member| set.remove(member))?,
        Value::Nil => {}
        other => return Err(Error::expected("a set", other)),
    }
    Ok(collection)
}
