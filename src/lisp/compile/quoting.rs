//! Syntax-quote: a template becomes the code that fills it in.

use rustc_hash::FxHashMap;

use super::analyze::RESERVED;
use super::{core_form, quoted};
use crate::guard;
use crate::lisp::core::hidden;
use crate::lisp::{Error, Lisp, Meaning, Name, Result, Value};

pub fn expand(lisp: &Lisp, template: &Value) -> Result<Value> {
    Template { lisp, generated: FxHashMap::default() }.form(template)
}

struct Template<'a> {
    lisp: &'a Lisp,
    /// What each `name#` stands for.
    generated: FxHashMap<&'static str, Value>,
}

/// The `form` of `(head form)`.
pub fn marked(form: &Value, head: &str) -> Result<Option<Value>> {
    Ok(match &form.as_list()?[..] {
        [first, inside] if first.symbol_name() == Some(head) => Some(inside.clone()),
        _ => None,
    })
}

impl Template<'_> {
    fn form(&mut self, form: &Value) -> Result<Value> {
        guard::check()?;
        if let Some(code) = marked(form, "clojure.core/unquote")? {
            return Ok(code);
        }
        if let Some(nested) = marked(form, "syntax-quote")? {
            return self.form(&expand(self.lisp, &nested)?);
        }
        if marked(form, "clojure.core/unquote-splicing")?.is_some() {
            return Err(Error::plain("~@ can only splice into a list, vector, map or set"));
        }
        let build = match form {
            Value::Symbol(it) => return self.symbol(it.name).with_meta(form.meta()).map(quoted),
            Value::Seq(_) => &hidden::LIST,
            Value::Vector(_) => &hidden::VECTOR,
            Value::Set(_) => &hidden::SET,
            Value::Map(_) => &hidden::MAP,
            _ => return Ok(form.clone()),
        };
        let mut runs = Vec::new();
        for item in &form.parts()? {
            runs.push(match marked(item, "clojure.core/unquote-splicing")? {
                Some(spliced) => spliced,
                None => Value::vector(vec![self.form(item)?]),
            });
        }
        Ok(core_form("apply", [Value::Core(build), core_form("concat", runs)]))
    }

    fn symbol(&mut self, name: Name) -> Value {
        let text = name.as_str();
        if let Some(stem) = text.strip_suffix('#') {
            let generate = || self.lisp.gensym(&format!("{stem}__auto"));
            return self.generated.entry(text).or_insert_with(generate).clone();
        }
        let is_syntax =
            RESERVED.contains(&text) || matches!(text, "&" | "catch" | "finally" | "throw");
        let is_class = || self.lisp.resolve(name).is_none() && self.lisp.class(name).is_some();
        if is_syntax || text.starts_with(['.', '%']) || text.ends_with('.') || is_class() {
            return Value::symbol(text);
        }
        Value::symbol(&match self.lisp.resolve(name) {
            Some(Meaning::Core(core)) if Name::new(core.name).parts().0.is_some() => {
                core.name.to_owned()
            }
            Some(Meaning::Core(core)) => format!("clojure.core/{}", core.name),
            Some(Meaning::Var(var)) => format!("{}/{}", var.namespace, var.name),
            None if name.parts().0.is_some() => text.to_owned(),
            None => format!("{}/{text}", self.lisp.namespace().name()),
        })
    }
}
