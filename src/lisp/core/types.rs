//! Classes and records. Protocols and multimethods are written on top of these.

use super::{Definition, left_out, plain};
use crate::lisp::data::classes::{class_of, lineage};
use crate::lisp::{Error, Map, Name, Result, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("class", "x", "The class that x would have in Clojure.", |args| Ok(class_of(&args[0]).map(Value::Class).into())),
    plain("class?", "x", "Whether x is a class.", |args| Ok(matches!(args[0], Value::Class(_)).into())),
    plain("instance?", "class x", "Whether x is of the class, or of one that descends from it.", is_instance),
    plain("record?", "x", "Whether x is a record.", |args| Ok(matches!(&args[0], Value::Map(map) if map.record().is_some()).into())),
    plain("lineage*", "class", "", |args| Ok(Value::vector(lineage(class(&args[0])?).into_iter().map(Value::Class).collect()))),
    plain("blank-record*", "name keys to-string", "", blank_record),
    plain("field*", "record key", "", field),
];

pub fn class(value: &Value) -> Result<Name> {
    if let Value::Class(name) = value { Ok(*name) } else { Err(Error::expected("a class", value)) }
}

fn is_instance(args: &mut [Value]) -> Result<Value> {
    let wanted = class(&args[0])?;
    Ok(class_of(&args[1]).is_some_and(|own| own == wanted || lineage(own).contains(&wanted)).into())
}

fn blank_record(args: &mut [Value]) -> Result<Value> {
    let to_string = Some(args[2].take()).filter(|function| !function.is_nil());
    Ok(Map::blank_record(Name::new(args[0].as_str()?), args[1].items()?, to_string).into())
}

/// `(.rank card)`, which may also be a method that is not here.
fn field(args: &mut [Value]) -> Result<Value> {
    let found = match &args[0] {
        Value::Map(map) if map.record().is_some() => map.get(&args[1])?.cloned(),
        _ => None,
    };
    let member = format!(".{}", args[1].keyword_name().unwrap_or_default());
    found.ok_or_else(|| {
        left_out::error(format_args!("`{member}` of {}", args[0].describe()), &member)
    })
}
