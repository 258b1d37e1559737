//! `def`, `defn` and their kin, and `var`.

use std::rc::Rc;

use super::analyze::Analyzer;
use super::expr::Expr;
use super::quoted;
use crate::lisp::core::collections::{add, get};
use crate::lisp::{Error, ErrorKind, Meaning, Name, Result, Value, Var, closed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definer {
    Function,
    Helper,
    Macro,
}

/// The form of the metadata that a name brings to its var.
fn attributes_of(name: &Value) -> Value {
    name.meta().unwrap_or_default().into()
}

fn set(attributes: &mut Value, key: &str, form: Value) -> Result<()> {
    add(attributes, Value::pair(Value::keyword(key), form))
}

impl Analyzer<'_> {
    pub fn var_form(&mut self, name: &Value) -> Result<Expr> {
        match self.lisp.resolve(name.as_name()?) {
            Some(Meaning::Var(var)) => {
                var.is_in_code.set(true);
                self.note_rebinding(&var);
                Ok(Expr::Constant(Value::Var(var)))
            }
            Some(Meaning::Core(core)) if let Some(var) = core.var(self.lisp)? => {
                Ok(Expr::Constant(Value::Var(var)))
            }
            _ => self.inner(name),
        }
    }

    fn global(&self, name: &Value) -> Result<Rc<Var>> {
        let Value::Symbol(symbol) = name else {
            return Err(Error::expected("a name to define", name));
        };
        match symbol.name.parts() {
            (Some(namespace), _) if !self.lisp.namespace().is_called(namespace) => {
                Err(Error::argument(format!("cannot define {} in another namespace", symbol.name)))
            }
            (_, local) => Ok(self.lisp.intern(Name::new(local))),
        }
    }

    pub fn def_form(&mut self, args: &[Value]) -> Result<Expr> {
        let var = self.global(&args[0])?;
        let mut attributes = attributes_of(&args[0]);
        let value = match &args[1..] {
            [] if args[0].meta().is_none() => return Ok(Expr::Constant(Value::Var(var))),
            [] => None,
            [doc, value] => {
                let doc = doc.as_str().map_err(|error| error.of_kind(ErrorKind::MalformedDef))?;
                set(&mut attributes, "doc", doc.into()).map(|()| Some(value))?
            }
            [value, ..] => Some(value),
        };
        let value = value.map(|value| self.inner(value)).transpose()?;
        let value = value.map(|value| self.named(&args[0], "", value));
        self.definition(var, attributes, value, false)
    }

    pub fn defn_form(&mut self, args: &[Value], definer: Definer) -> Result<Expr> {
        let var = self.global(&args[0])?;
        let mut attributes = attributes_of(&args[0]);
        let mut arities = &args[1..];
        if let [doc @ Value::Str(_), rest @ ..] = arities {
            set(&mut attributes, "doc", doc.clone())?;
            arities = rest;
        }
        if let [more @ Value::Map(_), rest @ ..] = arities {
            add(&mut attributes, more.clone())?;
            arities = rest;
        }
        if definer == Definer::Helper {
            set(&mut attributes, "private", Value::True)?;
        }
        // A macro may call itself, so while it is compiled its name must not be an older macro's.
        let was_macro = var.is_macro.replace(false);
        self.is_written = args[0].span().is_some();
        let function = self.function(var.name, false, arities);
        var.is_macro.set(was_macro);
        self.definition(var, attributes, Some(function?), definer == Definer::Macro)
    }

    fn definition(
        &mut self,
        var: Rc<Var>,
        mut attributes: Value,
        value: Option<Expr>,
        is_macro: bool,
    ) -> Result<Expr> {
        // A type hint means nothing here.
        if let Some(tag) = get(&attributes, &Value::keyword("tag"))? {
            set(&mut attributes, "tag", quoted(tag))?;
        }
        let meta = self.inner(&attributes)?;
        let is_shared = Rc::ptr_eq(&self.lisp.namespace(), &self.lisp.shared);
        let host = self.lisp.host.clone();
        let span = self.span.clone();
        let own = Rc::clone(&var);
        let define = Value::native("def", move |args| {
            let doc = get(&args[0], &Value::keyword("doc"))?;
            var.doc.replace(doc.and_then(|doc| doc.as_str().ok().map(str::to_owned)));
            var.meta.replace(args[0].take().into_meta()?);
            if let [_, value] = args {
                var.define(value.take());
                var.is_macro.set(is_macro);
                var.span.replace(span.clone());
                if is_shared {
                    host.upgrade().ok_or_else(closed)?.defined(&var);
                }
            }
            Ok(Value::Var(Rc::clone(&var)))
        });
        if let Some(value) = value.as_ref().filter(|_| self.check.is_some()) {
            self.define_early(&define, &own, value)?;
        }
        Ok(Expr::call(Expr::Constant(define), [meta].into_iter().chain(value).collect()))
    }
}
