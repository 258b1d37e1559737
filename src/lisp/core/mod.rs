//! The core library. Each function is declared once, with its parameters and its line of help.

pub mod collections;
mod control;
mod format;
mod functions;
pub mod hidden;
mod lazy;
mod maps;
mod numbers;
mod patterns;
mod reducing;
mod search;
mod sets;
mod strings;
mod system;
mod written;

use std::sync::LazyLock;

use super::compile::{self, Analyzer, Expr, Position};
use super::function::{arity_error, wrong_arity};
use super::{Lisp, Namespace, Result, Value, closed, read_unplaced};

type Plain = fn(&mut [Value]) -> Result<Value>;
type WithLisp = fn(&Lisp, &mut [Value]) -> Result<Value>;
type Special = fn(&mut Analyzer, &[Value], Position) -> Result<Expr>;

enum Body {
    Plain(Plain),
    WithLisp(WithLisp),
    /// The parameters and body, as Lisp source.
    Written(&'static str),
    Macro(&'static str),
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

struct Topic {
    title: &'static str,
    native: &'static [&'static [Definition]],
    written: &'static str,
}

/// In the order in which the reference lists them.
#[rustfmt::skip]
static TOPICS: [Topic; 9] = [
    Topic { title: "Definitions and control", native: &[compile::special::FORMS], written: written::CONTROL },
    Topic { title: "Numbers", native: &[numbers::FUNCTIONS], written: "" },
    Topic { title: "Collections", native: &[collections::FUNCTIONS], written: written::COLLECTIONS },
    Topic { title: "Sequences", native: &[lazy::FUNCTIONS, reducing::FUNCTIONS], written: written::SEQUENCES },
    Topic { title: "Maps and sets", native: &[maps::FUNCTIONS, sets::FUNCTIONS], written: written::MAPS },
    Topic { title: "Text", native: &[strings::FUNCTIONS, patterns::FUNCTIONS], written: written::TEXT },
    Topic { title: "Functions and kinds of value", native: &[functions::FUNCTIONS], written: written::FUNCTIONS },
    Topic { title: "Atoms, errors and code", native: &[control::FUNCTIONS], written: written::CODE },
    Topic { title: "Input, output and chance", native: &[system::FUNCTIONS], written: "" },
];

/// Each topic's title and definitions.
pub fn by_topic() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static Definition>)>
{
    static WRITTEN: LazyLock<Vec<Vec<Definition>>> =
        LazyLock::new(|| TOPICS.iter().map(|topic| written::index(topic.written)).collect());
    TOPICS.iter().zip(WRITTEN.iter()).map(|(topic, written)| {
        (topic.title, topic.native.iter().copied().flatten().chain(written))
    })
}

/// The definitions that users are told of. The few without help only serve macros.
pub fn all() -> impl Iterator<Item = &'static Definition> {
    with_helpers().filter(|core| !core.doc.is_empty())
}

fn with_helpers() -> impl Iterator<Item = &'static Definition> {
    by_topic().flat_map(|(_, definitions)| definitions)
}

pub fn find(name: &str) -> Option<&'static Definition> {
    with_helpers().find(|core| core.name == name)
}

/// Whether `name` is a namespace or class whose members are here.
pub fn has_library(name: &str) -> bool {
    name == "clojure.core"
        || all().any(|core| core.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')))
}

/// Whether `name` is Java, or a part of Clojure that this Lisp lacks.
pub fn is_left_out(name: &str) -> bool {
    let is_java = name.starts_with('.') || name.ends_with('.') || name.starts_with("java.");
    let is_class_member = name.starts_with(char::is_uppercase) && name.contains('/');
    let name = name.strip_prefix("clojure.core/").unwrap_or(name);
    is_java
        || is_class_member
        || include_str!("left_out.txt").split_whitespace().any(|known| known == name)
}

pub fn usage(name: &str, params: &str) -> String {
    format!("({name}{}{params})", if params.is_empty() { "" } else { " " })
}

const fn define(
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
    Definition {
        name,
        params,
        doc,
        body,
        fewest,
        most: if at < bytes.len() { usize::MAX } else { most },
    }
}

const fn plain(
    name: &'static str,
    params: &'static str,
    doc: &'static str,
    body: Plain,
) -> Definition {
    define(name, params, doc, Body::Plain(body))
}

const fn with_lisp(
    name: &'static str,
    params: &'static str,
    doc: &'static str,
    body: WithLisp,
) -> Definition {
    define(name, params, doc, Body::WithLisp(body))
}

const fn constant(
    name: &'static str,
    doc: &'static str,
    value: fn(&Lisp) -> Result<Value>,
) -> Definition {
    define(name, "", doc, Body::Constant(value))
}

pub(super) const fn special(
    name: &'static str,
    params: &'static str,
    doc: &'static str,
    body: Special,
) -> Definition {
    define(name, params, doc, Body::Special(body))
}

impl Definition {
    pub fn usage(&self) -> String {
        if let Body::Constant(_) = self.body {
            self.name.to_owned()
        } else {
            usage(self.name, self.params)
        }
    }

    #[inline]
    pub(super) fn accepts(&self, count: usize) -> bool {
        (self.fewest..=self.most).contains(&count)
    }

    pub fn is_special(&self) -> bool {
        matches!(self.body, Body::Special(_))
    }

    /// Whether it is a special form or a macro.
    pub fn is_syntax(&self) -> bool {
        matches!(self.body, Body::Special(_) | Body::Macro(_))
    }

    /// The Rust function, if there is one and it takes `count` arguments.
    #[inline]
    pub(super) fn body_for(&self, count: usize) -> Option<Plain> {
        if let (Body::Plain(body), true) = (&self.body, self.accepts(count)) {
            Some(*body)
        } else {
            None
        }
    }

    #[inline]
    pub(super) fn call(&'static self, args: &mut [Value]) -> Result<Value> {
        self.body_for(args.len()).ok_or_else(|| wrong_arity(&Value::Core(self), args.len()))?(args)
    }

    fn check_count(&self, count: usize) -> Result<()> {
        if self.accepts(count) {
            Ok(())
        } else {
            Err(arity_error(self.name, count, &[self.usage()]))
        }
    }

    pub(super) fn compile(
        &self,
        analyzer: &mut Analyzer,
        args: &[Value],
        position: Position,
    ) -> Result<Expr> {
        self.check_count(args.len())?;
        if let Body::Special(body) = self.body {
            body(analyzer, args, position)
        } else {
            Ok(Expr::NIL)
        }
    }

    /// What the name evaluates to; none if it is syntax.
    pub(super) fn value(&'static self, lisp: &Lisp) -> Result<Option<Value>> {
        Ok(Some(match self.body {
            Body::Plain(_) => Value::Core(self),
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

    pub(super) fn function(&'static self, lisp: &Lisp) -> Option<Value> {
        self.value(lisp).ok()?.filter(Value::is_function)
    }

    /// The function that expands it, if it is a macro.
    pub(super) fn expander(&self, lisp: &Lisp) -> Result<Option<Value>> {
        if let Body::Macro(body) = self.body { self.build(lisp, body).map(Some) } else { Ok(None) }
    }

    fn build(&self, lisp: &Lisp, body: &str) -> Result<Value> {
        if let Some(built) = lisp.built.borrow().get(self.name) {
            return Ok(built.clone());
        }
        let forms = read_unplaced(body)?;
        let function = lisp.within(&Namespace::new("clojure.core"), || {
            compile::function(lisp, self.name, &forms)
        })?;
        lisp.built.borrow_mut().insert(self.name, function.clone());
        Ok(function)
    }
}
