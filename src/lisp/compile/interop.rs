//! Java's ways of calling: `(new Class …)`, `(Class. …)`, `(. x member)` and `(.field record)`.

use super::analyze::Analyzer;
use super::core_form;
use super::expr::Expr;
use crate::lisp::core::{self, left_out};
use crate::lisp::{Class, Error, Meaning, Name, Result, Value};

impl Analyzer<'_> {
    /// The call of a name that only its shape explains.
    pub(super) fn java_call(&mut self, name: Name, args: &[Value]) -> Result<Option<Expr>> {
        let text = name.as_str();
        match (self.lisp.resolve(name), args) {
            // `(Math/PI)` and `(java.lang.Math/PI)` are the field.
            (Some(Meaning::Core(core)), [])
                if core.is_constant() && left_out::is_of_class(text) =>
            {
                self.symbol(name, false).map(Some)
            }
            (Some(_), _) => Ok(None),
            (None, _) if let Some(class) = text.strip_suffix('.') => {
                self.new_form(&Value::symbol(class), args).map(Some)
            }
            (None, [target]) if let Some(member) = text.strip_prefix('.') => {
                let key = Value::keyword(member.strip_prefix('-').unwrap_or(member));
                self.inner(&core_form("field*", [target.clone(), key])).map(Some)
            }
            (None, _) => Ok(None),
        }
    }

    pub fn new_form(&mut self, class: &Value, args: &[Value]) -> Result<Expr> {
        let Value::Symbol(symbol) = class else { return Err(Error::expected("a class", class)) };
        let text = symbol.name.as_str();
        let short = text.rsplit('.').next().unwrap_or(text);
        let maker =
            self.lisp.record_var(symbol.name).map(|var| format!("{}/->{short}", var.namespace));
        let maker = maker.filter(|maker| self.lisp.resolve(Name::new(maker)).is_some());
        let head = match (maker, Class::named(text), core::find(&format!("{short}."))) {
            (Some(maker), ..) => vec![Value::symbol(&maker)],
            (_, Some(exception), _) => {
                vec![Value::symbol("clojure.core/exception*"), exception.name().into()]
            }
            (.., Some(core)) => vec![Value::symbol(&format!("clojure.core/{}", core.name))],
            _ => return Err(self.lisp.unknown(Name::new(&format!("{text}.")), &[])),
        };
        self.inner(&Value::list([&head, args].concat()))
    }

    pub fn dot_form(&mut self, args: &[Value]) -> Result<Expr> {
        let call = if let Value::Seq(_) = args[1] { args[1].items()? } else { args[1..].to_vec() };
        let member = call.first().and_then(Value::symbol_name);
        let member = member.ok_or_else(|| left_out::error("this use of `.`", "."))?;
        let head = match args[0].symbol_name().filter(|class| core::library(class).is_some()) {
            Some(class) => vec![Value::symbol(&format!("{class}/{member}"))],
            None => vec![Value::symbol(&format!(".{member}")), args[0].clone()],
        };
        self.inner(&Value::list([&head, &call[1..]].concat()))
    }
}
