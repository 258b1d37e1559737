//! The forms that the compiler itself knows.

use std::rc::Rc;

use super::analyze::{Analyzer, Position};
use super::binding::{Bindings, local_name};
use super::expr::Expr;
use super::quoting;
use crate::lisp::core::special;
use crate::lisp::{Class, Definition, Error, Meaning, Name, Result, Value, Var, closed};

#[rustfmt::skip]
pub static FORMS: &[Definition] = &[
    special("quote", "form", "The form itself, unevaluated; also written 'form.",
        |_, args, _| Ok(Expr::Constant(args[0].clone()))),
    special("syntax-quote", "form", "A template with ~ and ~@ holes; written `form.",
        |this, args, _| this.inner(&quoting::expand(this.lisp, &args[0])?)),
    special("if", "test then else?", "`then` if the test is neither nil nor false, otherwise `else`.",
        |this, args, position| this.if_form(args, position)),
    special("do", "& body", "Runs the forms in order and gives the last one's value.",
        |this, args, position| this.body(args, position)),
    special("and", "& forms", "The first value that is nil or false, or else the last.",
        |this, args, position| this.until(false, args, position)),
    special("or", "& forms", "The first value that is neither nil nor false, or else the last.",
        |this, args, position| this.until(true, args, position)),
    special("let", "bindings & body", "Runs the body with names for values: (let [a 1 b 2] …).",
        |this, args, position| this.let_form(args, position)),
    special("fn", "params & body", "A function; it may have a name first, or several arities.",
        |this, args, position| this.fn_form(args, position)),
    special("letfn", "functions & body", "Runs the body with local functions that may call each other.",
        |this, args, position| this.letfn_form(args, position)),
    special("loop", "bindings & body", "Like `let`, but `recur` starts the body again with new values.",
        |this, args, position| this.loop_form(args, position)),
    special("recur", "& values", "Goes back to the top of the loop or function, with these values.",
        |this, args, position| this.recur_form(args, position)),
    special("for", "bindings form", "A lazy sequence of the form's values; takes :let, :when and :while.",
        |this, args, position| this.for_form(args, position)),
    special("doseq", "bindings & body", "Runs the body for each item; takes :let, :when and :while.",
        |this, args, position| this.doseq_form(args, position)),
    special("def", "name doc? value?", "Gives a value a global name.",
        |this, args, _| this.def_form(args)),
    special("defn", "name params & body", "Defines a function; a docstring may follow the name.",
        |this, args, _| this.defn_form(args, false)),
    special("defn-", "name params & body", "The same as `defn`.",
        |this, args, _| this.defn_form(args, false)),
    special("defmacro", "name params & body", "Defines a function that is given code and gives code.",
        |this, args, _| this.defn_form(args, true)),
    special("var", "name", "The var behind a global name; also written #'name.",
        |this, args, _| this.var_form(&args[0])),
    special("try", "& body", "Runs the body, with (catch Class e …) and (finally …) clauses at its end.",
        |this, args, _| this.try_form(args)),
    special("catch", "class name & body", "In a `try`: runs the body if an exception of the class was thrown.",
        |_, _, _| Err(Error::plain("catch belongs directly inside a try"))),
    special("finally", "& body", "Last in a `try`: runs the body whether or not anything was thrown.",
        |_, _, _| Err(Error::plain("finally belongs directly inside a try"))),
];

impl Analyzer<'_> {
    fn if_form(&mut self, args: &[Value], position: Position) -> Result<Expr> {
        Ok(Expr::choice(
            self.inner(&args[0])?,
            self.form(&args[1], position)?,
            self.body(&args[2..], position)?,
        ))
    }

    fn until(&mut self, truthy: bool, args: &[Value], position: Position) -> Result<Expr> {
        Ok(match args {
            [] if !truthy => Expr::Constant(true.into()),
            _ => Expr::Until { truthy, parts: self.series(args, position)? },
        })
    }

    fn var_form(&mut self, name: &Value) -> Result<Expr> {
        let Value::Symbol(symbol) = name else { return Err(Error::expected("a name", name)) };
        match self.lisp.resolve(symbol.name) {
            Some(Meaning::Var(var)) => {
                var.is_in_code.set(true);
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

    fn def_form(&mut self, args: &[Value]) -> Result<Expr> {
        let var = self.global(&args[0])?;
        let (doc, value) = match &args[1..] {
            [] => return Ok(Expr::Constant(Value::Var(var))),
            [doc, value] => (Some(doc.as_str()?), value),
            [value, ..] => (None, value),
        };
        let value = self.inner(value)?;
        Ok(self.definition(var, doc, value, false))
    }

    fn defn_form(&mut self, args: &[Value], is_macro: bool) -> Result<Expr> {
        let var = self.global(&args[0])?;
        let doc = args[1].as_str().ok();
        let arities = match &args[1 + usize::from(doc.is_some())..] {
            [Value::Map(_), arities @ ..] | arities => arities,
        };
        // A macro may call itself, so while it is compiled its name must not be an older macro's.
        let was_macro = var.is_macro.replace(false);
        let function = self.function(var.name, None, arities);
        var.is_macro.set(was_macro);
        Ok(self.definition(var, doc, function?, is_macro))
    }

    fn definition(&self, var: Rc<Var>, doc: Option<&str>, value: Expr, is_macro: bool) -> Expr {
        let is_shared = Rc::ptr_eq(&self.lisp.namespace(), &self.lisp.shared);
        let host = self.lisp.host.clone();
        let doc = doc.map(str::to_owned);
        let define = Value::native("def", move |args| {
            var.define(args[0].take());
            var.is_macro.set(is_macro);
            var.doc.replace(doc.clone());
            if is_shared {
                host.upgrade().ok_or_else(closed)?.defined(&var);
            }
            Ok(Value::Var(Rc::clone(&var)))
        });
        Expr::call(Expr::Constant(define), vec![value])
    }

    fn try_form(&mut self, args: &[Value]) -> Result<Expr> {
        let mut body = Vec::new();
        let mut catches = Vec::new();
        let mut finally = None;
        for form in args {
            let items = if let Value::Seq(_) = form { form.items()? } else { Vec::new() };
            match (items.first().and_then(Value::symbol_name), &items[..]) {
                (Some("catch"), [_, class, name, handler @ ..]) if finally.is_none() => {
                    let unknown = || {
                        Error::unsupported(format_args!("catching {}", class.glimpse()))
                            .at(class.span())
                    };
                    let class = class.symbol_name().and_then(Class::named).ok_or_else(unknown)?;
                    catches.push(self.scoped(|this| {
                        let slot = this.new_slot();
                        local_name(name)?;
                        this.name_slot(name, slot, &mut Bindings::new())?;
                        Ok((class, slot, this.body(handler, Position::Inner)?))
                    })?);
                }
                (Some("finally"), _) if finally.is_none() => {
                    finally = Some(self.body(&items[1..], Position::Inner)?)
                }
                (head, _) if head != Some("catch") && catches.is_empty() && finally.is_none() => {
                    body.push(self.inner(form)?)
                }
                _ => {
                    return Err(Error::argument(
                        "try takes a body, then any (catch Class e …), then one (finally …)",
                    ));
                }
            }
        }
        Ok(Expr::Try {
            body: Box::new(Expr::Do(body)),
            catches,
            finally: Box::new(finally.unwrap_or(Expr::NIL)),
        })
    }
}
