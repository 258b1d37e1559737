//! One name of the core library, and how it becomes a value.

use std::rc::Rc;

use super::{find, usage};
use crate::lisp::ErrorKind;
use crate::lisp::compile::{self, Analyzer, Expr, Position};
use crate::lisp::function::{arity_error, wrong_arity};
use crate::lisp::{Lisp, Map, Name, Namespace, Result, Value, Var, closed, read_unplaced};

pub(super) type Plain = fn(&mut [Value]) -> Result<Value>;
type WithLisp = fn(&Lisp, &mut [Value]) -> Result<Value>;
pub(in crate::lisp) type Special = fn(&mut Analyzer, &[Value], Position) -> Result<Expr>;

pub(super) enum Body {
    Plain(Plain),
    WithLisp(WithLisp),
    /// The parameters and body, as Lisp source.
    Written(&'static str),
    Macro(&'static str),
    /// A dynamic var's first value, as Lisp source.
    Variable(&'static str),
    Special(Special),
    Constant(fn(&Lisp) -> Result<Value>),
}

pub struct Definition {
    pub name: &'static str,
    /// `name?` is optional, and `& names` takes any number. The body may rely on the count.
    params: &'static str,
    pub doc: &'static str,
    body: Body,
    fewest: usize,
    most: usize,
}

pub(super) const fn define(
    name: &'static str,
    params: &'static str,
    doc: &'static str,
    body: Body,
) -> Definition {
    let bytes = params.as_bytes();
    let mut at = 0;
    let mut fewest = 0;
    let mut most = 0;
    while at < bytes.len() && bytes[at] != b'&' {
        if at + 1 == bytes.len() || bytes[at + 1] == b' ' {
            most += 1;
            fewest += (bytes[at] != b'?') as usize;
        }
        at += 1;
    }
    let most = if at < bytes.len() { usize::MAX } else { most };
    Definition { name, params, doc, body, fewest, most }
}

pub(super) const fn plain(
    name: &'static str,
    params: &'static str,
    doc: &'static str,
    body: Plain,
) -> Definition {
    define(name, params, doc, Body::Plain(body))
}

pub(super) const fn with_lisp(
    name: &'static str,
    params: &'static str,
    doc: &'static str,
    body: WithLisp,
) -> Definition {
    define(name, params, doc, Body::WithLisp(body))
}

pub(super) const fn constant(
    name: &'static str,
    doc: &'static str,
    value: fn(&Lisp) -> Result<Value>,
) -> Definition {
    define(name, "", doc, Body::Constant(value))
}

pub(in crate::lisp) const fn special(
    name: &'static str,
    params: &'static str,
    doc: &'static str,
    body: Special,
) -> Definition {
    define(name, params, doc, Body::Special(body))
}

impl Definition {
    pub fn usage(&self) -> String {
        match self.body {
            Body::Constant(_) | Body::Variable(_) => self.name.to_owned(),
            Body::Written(code) if code.starts_with('(') => {
                let params =
                    code.lines().filter_map(|line| line.trim().strip_prefix("([")?.split_once(']'));
                params.map(|(params, _)| usage(self.name, params)).collect::<Vec<_>>().join(" ")
            }
            _ => usage(self.name, self.params),
        }
    }

    /// The definition, if it is written in the Lisp.
    pub fn source(&self) -> Option<String> {
        let (definer, code) = match self.body {
            Body::Written(code) => ("defn", code),
            Body::Macro(code) => ("defmacro", code),
            _ => return None,
        };
        Some(format!("({definer} {}\n  {:?}\n  {code})", self.name, self.doc))
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.body, Body::Constant(_))
    }

    pub(in crate::lisp) fn is_variable(&self) -> bool {
        matches!(self.body, Body::Variable(_))
    }

    #[inline]
    pub(in crate::lisp) fn accepts(&self, count: usize) -> bool {
        (self.fewest..=self.most).contains(&count)
    }

    /// Whether it is a special form or a macro.
    pub fn is_syntax(&self) -> bool {
        matches!(self.body, Body::Special(_) | Body::Macro(_))
    }

    /// The Rust function, if there is one and it takes `count` arguments.
    #[inline]
    pub(in crate::lisp) fn body_for(&self, count: usize) -> Option<Plain> {
        match self.body {
            Body::Plain(body) if self.accepts(count) => Some(body),
            _ => None,
        }
    }

    #[inline]
    pub(in crate::lisp) fn call(&'static self, args: &mut [Value]) -> Result<Value> {
        self.body_for(args.len()).ok_or_else(|| wrong_arity(&Value::Core(self), args.len()))?(args)
    }

    pub(in crate::lisp) fn check_count(&self, count: usize) -> Result<()> {
        if self.accepts(count) {
            return Ok(());
        }
        let error = arity_error(self.name, count, &[self.usage()]);
        Err(if self.name == "def" { error.of_kind(ErrorKind::MalformedDef) } else { error })
    }

    /// What compiles it, if it is a special form.
    pub(in crate::lisp) fn special(&self) -> Option<Special> {
        if let Body::Special(body) = self.body { Some(body) } else { None }
    }

    /// What the name evaluates to; none if it is syntax.
    pub(in crate::lisp) fn value(&'static self, lisp: &Lisp) -> Result<Option<Value>> {
        if let Some(refusal) = lisp.refusal_of(self) {
            return Ok(Some(refusal));
        }
        Ok(Some(match self.body {
            Body::Plain(_) if self.written_arity().is_some() => self.with_all_arities(lisp),
            Body::Plain(_) => Value::Core(self),
            Body::Variable(code) => {
                let form = read_unplaced(code)?.pop().unwrap_or_default();
                lisp.within(&Namespace::new("clojure.core"), || lisp.eval(&form))?
            }
            Body::WithLisp(body) => {
                let lisp = lisp.me.clone();
                Value::native(self.name, move |args| {
                    self.check_count(args.len())?;
                    body(&*lisp.upgrade().ok_or_else(closed)?, args)
                })
            }
            Body::Written(body) => self.build(lisp, body)?,
            Body::Constant(value) => value(lisp)?,
            Body::Macro(_) | Body::Special(_) => return Ok(None),
        }))
    }

    pub(in crate::lisp) fn function(&'static self, lisp: &Lisp) -> Option<Value> {
        self.value(lisp).ok()?.filter(Value::is_function)
    }

    /// The var of a name that can be bound anew: a dynamic one, or a function that reaches the outside.
    pub(in crate::lisp) fn var(&'static self, lisp: &Lisp) -> Result<Option<Rc<Var>>> {
        if !matches!(self.body, Body::Variable(_) | Body::WithLisp(_)) {
            return Ok(None);
        }
        if let Some(known) = lisp.core_vars.borrow().get(self.name) {
            return Ok(Some(Rc::clone(known)));
        }
        let (library, local) = Name::new(self.name).parts();
        let var = Var::new(Name::new(library.unwrap_or("clojure.core")), Name::new(local));
        var.define(self.value(lisp)?.into());
        var.doc.replace(Some(self.doc.to_owned()));
        if let Body::Variable(_) = self.body {
            let meta = Map::listed(vec![(Value::keyword("dynamic"), Value::True)]);
            var.meta.replace(Some(meta.into()));
        }
        lisp.core_vars.borrow_mut().insert(self.name, Rc::clone(&var));
        Ok(Some(var))
    }

    /// A Rust function may have one more arity in the Lisp: `map*1` is `map` of one argument.
    fn written_arity(&self) -> Option<(usize, &'static Definition)> {
        let Body::Plain(_) = self.body else { return None };
        let written = |count| Some((count, find(&format!("{}*{count}", self.name))?));
        [0, 1, 3].into_iter().find_map(written)
    }

    /// What a call with so many arguments calls, if that depends on their number.
    pub(in crate::lisp) fn arity_for(
        &'static self,
        lisp: &Lisp,
        count: usize,
    ) -> Result<Option<Value>> {
        match self.written_arity().filter(|_| lisp.refusal_of(self).is_none()) {
            Some((own, written)) if own == count => written.value(lisp),
            other => Ok(other.map(|_| Value::Core(self))),
        }
    }

    fn with_all_arities(&'static self, lisp: &Lisp) -> Value {
        let me = lisp.me.clone();
        let written_count = self.written_arity().map(|(count, _)| count);
        let call = move |args: &mut [Value]| match Some(args.len()) == written_count {
            true => Value::from(self.arity_for(&*me.upgrade().ok_or_else(closed)?, args.len())?)
                .call(args),
            false => self.call(args),
        };
        let mut built = lisp.built.borrow_mut();
        built.entry(self.name).or_insert_with(|| Value::native(self.name, call)).clone()
    }

    /// The function that expands it, if it is a macro.
    pub(in crate::lisp) fn expander(&self, lisp: &Lisp) -> Result<Option<Value>> {
        if let Body::Macro(body) = self.body { self.build(lisp, body).map(Some) } else { Ok(None) }
    }

    fn build(&self, lisp: &Lisp, body: &str) -> Result<Value> {
        if let Some(built) = lisp.built.borrow().get(self.name) {
            return Ok(built.clone());
        }
        let forms = read_unplaced(body)?;
        let function = lisp.within(&Namespace::new("clojure.core"), || {
            compile::function(lisp, self.name, &forms, !self.is_syntax())
        })?;
        lisp.built.borrow_mut().insert(self.name, function.clone());
        Ok(function)
    }
}
