//! Atoms, and the other places whose value changes: volatiles, delays and transients.

use std::rc::Rc;

use super::collections::{add, get};
use super::maps::put;
use super::{Definition, plain};
use crate::lisp::data::{Atom, AtomKind};
use crate::lisp::{Class, Error, Result, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("atom", "value & options", "A place whose value can be changed; takes :validator and :meta.", new_atom),
    plain("deref", "place", "The value of an atom, a delay or a var; also written @place.", deref),
    plain("reset!", "atom value", "Sets the atom, and gives the value.", |args| store(&args[0], args[1].clone())),
    plain("swap!", "atom f & args", "Sets the atom to (f old args…), and gives that.", swap),
    plain("volatile!", "value", "An atom by another name.", |args| Ok(made(AtomKind::Volatile, args))),
    plain("vreset!", "volatile value", "Like `reset!`.", |args| store(&args[0], args[1].clone())),
    plain("vswap!", "volatile f & args", "Like `swap!`.", swap),
    plain("realized?", "x", "Whether a delay, or the start of a lazy sequence, has been computed.", is_realized),
    plain("transient", "coll", "A vector, map or set that is changed in place, until `persistent!`.", transient),
    plain("persistent!", "transient", "The collection that a transient has become; the transient is used up.",
        |args| Ok(in_use(&args[0])?.value.take())),
    plain("delay*", "f", "", |args| Ok(made(AtomKind::Pending, args))),
    plain("change-in-place*", "transient f & args", "", change_in_place),
    plain("note*", "atom key", "", |args| Ok(get(&atom(&args[0])?.notes.borrow(), &args[1])?.into())),
    plain("set-note*", "atom key value", "", set_note),
];

fn made(kind: AtomKind, args: &mut [Value]) -> Value {
    Value::Atom(Atom::new(kind, args[0].take()))
}

fn atom(value: &Value) -> Result<&Rc<Atom>> {
    match value {
        Value::Atom(atom) if matches!(atom.kind.get(), AtomKind::Atom | AtomKind::Volatile) => {
            Ok(atom)
        }
        _ => Err(Error::expected("an atom", value)),
    }
}

fn new_atom(args: &mut [Value]) -> Result<Value> {
    let atom = Atom::new(AtomKind::Atom, args[0].take());
    atom.notes.replace(super::maps::associate(Value::Nil, &mut args[1..])?);
    validate(&atom, &atom.get())?;
    Ok(Value::Atom(atom))
}

fn set_note(args: &mut [Value]) -> Result<Value> {
    let mut notes = atom(&args[0])?.notes.borrow().clone();
    put(&mut notes, args[1].take(), args[2].take())?;
    atom(&args[0])?.notes.replace(notes);
    Ok(args[0].take())
}

fn deref(args: &mut [Value]) -> Result<Value> {
    match &args[0] {
        Value::Var(var) => var.value(),
        Value::Reduced(last) => Ok(last.get()),
        Value::Atom(delay) if delay.kind.get() == AtomKind::Pending => {
            delay.value.replace(delay.get().call(&mut [])?);
            delay.kind.set(AtomKind::Delayed);
            Ok(delay.get())
        }
        Value::Atom(atom) if !atom.is_transient() => Ok(atom.get()),
        other => Err(Error::expected("an atom", other)),
    }
}

fn is_realized(args: &mut [Value]) -> Result<Value> {
    match &args[0] {
        Value::Atom(delay) => Ok((delay.kind.get() != AtomKind::Pending).into()),
        Value::Seq(seq) => Ok(seq.is_realized().into()),
        other => Err(Error::expected("a delay or a lazy sequence", other)),
    }
}

fn validate(atom: &Atom, value: &Value) -> Result<()> {
    match atom.note("validator") {
        Value::Nil => Ok(()),
        validator if validator.holds_for(value)? => Ok(()),
        _ => Err(Error::new(Class::IllegalState, "Invalid reference state")),
    }
}

fn store(place: &Value, value: Value) -> Result<Value> {
    let atom = atom(place)?;
    if atom.notes.borrow().is_nil() {
        atom.value.replace(value.copy());
        return Ok(value);
    }
    validate(atom, &value)?;
    let old = atom.value.replace(value.copy());
    if let Value::Map(watches) = atom.note("watches") {
        for (key, watch) in watches.entries() {
            watch.call_with([key, place.clone(), old.clone(), value.clone()])?;
        }
    }
    Ok(value)
}

fn swap(args: &mut [Value]) -> Result<Value> {
    let place = Rc::clone(atom(&args[0])?);
    let in_place = |change: &mut dyn FnMut(&mut Value) -> Result<()>| {
        let mut collection = place.value.take();
        let changed = change(&mut collection);
        place.value.replace(collection.copy());
        changed.map(|()| collection)
    };
    // One change by the core either succeeds or leaves the collection alone, so it needs no copy.
    let is_unwatched = place.notes.borrow().is_nil();
    let name =
        if let (Value::Core(core), true) = (&args[1], is_unwatched) { core.name } else { "" };
    match (name, &mut args[2..]) {
        ("conj", [item]) => return in_place(&mut |collection| add(collection, item.take())),
        ("assoc", [key, value]) => {
            return in_place(&mut |collection| put(collection, key.take(), value.take()));
        }
        ("update", [key, rest @ ..]) if !rest.is_empty() => {
            let old = get(&place.get(), key)?.into();
            let mut new = std::mem::replace(&mut rest[0], old).call(rest)?;
            return in_place(&mut |collection| put(collection, key.take(), new.take()));
        }
        _ => {}
    }
    let f = std::mem::replace(&mut args[1], place.get());
    let new = f.call(&mut args[1..])?;
    store(&args[0], new)
}

fn transient(args: &mut [Value]) -> Result<Value> {
    match &args[0] {
        Value::Vector(_) | Value::Map(_) | Value::Set(_) => Ok(made(AtomKind::Transient, args)),
        other => Err(Error::expected("a vector, a map or a set", other)),
    }
}

fn in_use(value: &Value) -> Result<&Rc<Atom>> {
    match value {
        Value::Atom(atom) if atom.is_transient() && atom.value.borrow().is_nil() => {
            let message = "this transient is used up, by persistent! or by a change that failed";
            Err(Error::new(Class::IllegalState, message))
        }
        Value::Atom(atom) if atom.is_transient() => Ok(atom),
        _ => Err(Error::expected("a transient", value)),
    }
}

/// The collection that a transient holds now; none for any other value.
pub fn held_by(value: &Value) -> Result<Option<Value>> {
    let is_transient = matches!(value, Value::Atom(atom) if atom.is_transient());
    is_transient.then(|| Ok(in_use(value)?.get())).transpose()
}

/// The collection leaves the transient, so that `f` is its only holder.
fn change_in_place(args: &mut [Value]) -> Result<Value> {
    let place = Rc::clone(in_use(&args[0])?);
    let f = std::mem::replace(&mut args[1], place.value.take());
    place.value.replace(f.call(&mut args[1..])?);
    Ok(args[0].take())
}
