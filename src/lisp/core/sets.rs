//! Sets and `clojure.set`.

use std::rc::Rc;

use super::collections::walk;
use super::hidden::taken;
use super::{Definition, plain};
use crate::lisp::{Cursor, Error, Map, Result, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("set", "coll", "A set of the collection's items.",
        |args| if let Value::Set(_) = args[0] { args[0].take().with_meta(None) } else { filled(Map::hashed(), walk(&mut args[0])?) }),
    plain("hash-set", "& members", "A set of the members.", |args| filled(Map::hashed(), taken(args).into())),
    plain("sorted-set", "& members", "A set that keeps its members in order.", |args| filled(Map::sorted(), taken(args).into())),
    plain("sorted-set-by", "comparator & members", "A set that keeps its members in the comparator's order.",
        |args| filled(Map::sorted_by(args[0].take()), taken(&mut args[1..]).into())),
    plain("disj", "set & members", "The set without the members.", disj),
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
