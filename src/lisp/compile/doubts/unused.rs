//! Values that are never used.

use super::purity::{Nature, nature_of};
use crate::guard;
use crate::lisp::compile::analyze::{Analyzer, Position};
use crate::lisp::compile::expr::Expr;
use crate::lisp::compile::origin::head_of;
use crate::lisp::{Error, Meaning, Value};

/// The doubt about a call of a function that does nothing but give its value.
pub fn unused_value(function: &str) -> Error {
    let help = match function {
        "=" => {
            "`=` only compares: to name a value, use `def` or `let`; to check one, `assert` or `is`"
        }
        _ if nature_of(function) == Some(Nature::Copying) || function == "into" => {
            "it gives a new collection, and leaves the old one as it is: name the new one, or use `swap!` on an atom"
        }
        _ => "it changes nothing: print its value, or give that a name",
    };
    Error::doubt(format!("the value of `{function}` is never used")).with_help(help)
}

pub fn dropped_sequence(function: &str) -> Error {
    Error::doubt(format!(
        "`{function}` gives a lazy sequence that is never used, so its work is never done"
    ))
    .with_help("to do something for each item, use `doseq` or `run!`")
}

/// Whether a function with this body does nothing but set up a `map` or a `for`.
pub fn gives_lazy(mut body: &Expr) -> bool {
    while let Expr::Noted { parts, .. } = body {
        body = parts.last().unwrap_or(&Expr::NIL);
    }
    let Expr::Call { callee, .. } = body else { return false };
    matches!(&**callee, Expr::Constant(Value::Core(core))
        if matches!(core.name, "for" | "map" | "map-indexed" | "mapcat" | "keep"))
}

impl Analyzer<'_> {
    /// The position at which to analyse a form that stands at `position`, once it has been looked at.
    pub fn judged(&self, form: &Value, position: Position) -> Position {
        match position {
            Position::Dropped => self.statement(form),
            Position::Final if self.is_example(form) => Position::Inner,
            _ => position,
        }
    }

    /// Whether a comment after the form shows its value: `; => 5`.
    fn is_example(&self, form: &Value) -> bool {
        let Some(whole) = form.span().or(self.origin.place.as_ref()) else { return false };
        let after = whole.source.text[whole.bytes.end..].trim_start();
        after.starts_with(';') && after.trim_start_matches([';', ' ']).starts_with("=>")
    }

    /// Looks at a form whose value is dropped, and gives its position. The calls in it are looked at
    /// when they are analysed, unless all of it has had a warning.
    pub fn statement(&self, form: &Value) -> Position {
        if self.judged_place().is_none() || self.is_example(form) {
            return Position::Inner;
        }

        match self.idle_statement(form) {
            Some(doubt) => {
                self.doubt(Some(form), doubt);
                Position::Inner
            }
            None => Position::Dropped,
        }
    }

    /// What to say of a statement that is no call, if it only gives a value.
    fn idle_statement(&self, form: &Value) -> Option<Error> {
        const LAST_ONLY: &str =
            "a body's value is that of its last form, and there is no early return";
        let unused = Error::doubt("this value is never used");
        match form {
            Value::Nil => None,
            Value::Str(_) => Some(
                unused
                    .with_help("to show it, use `println`; a docstring goes before the parameters"),
            ),
            Value::Symbol(symbol) if symbol.span.is_none() => None,
            Value::Symbol(symbol) if self.names_function(form) => {
                Some(unused.with_help(format!("to call it, write ({} …)", symbol.name)))
            }
            // An unknown name is an error of its own.
            Value::Symbol(symbol) => {
                self.is_users(symbol.name.as_str()).then(|| unused.with_help(LAST_ONLY))
            }
            Value::Seq(_) => {
                let items = form.items().ok().filter(|_| form.span().is_some())?;
                match self.core_name(items.first()?)? {
                    "fn" => Some(Error::doubt("this function is never called")),
                    "quote" => Some(unused),
                    name => {
                        let results = results_of(name, &items[1..])?;
                        let has_value = results.iter().any(|result| !result.is_nil());
                        let message = format!("the value of this `{name}` is never used");
                        (has_value && results.iter().all(|result| self.only_gives_value(result)))
                            .then(|| Error::doubt(message).with_help(LAST_ONLY))
                    }
                }
            }
            _ => self.only_gives_value(form).then(|| unused.with_help(LAST_ONLY)),
        }
    }

    fn only_gives_value(&self, form: &Value) -> bool {
        if guard::check().is_err() {
            return false;
        }
        let Ok(parts) = form.parts() else { return false };
        let (Value::Seq(_), [head, args @ ..]) = (form, &parts[..]) else {
            return parts.iter().all(|part| self.only_gives_value(part));
        };

        let name = self.core_name(head);
        match name.and_then(|name| results_of(name, args)) {
            Some(results) => results.iter().all(|result| self.only_gives_value(result)),
            // These have warnings of their own, or may be there to throw.
            None if self.origin.is_tried || matches!(name, Some("for" | "let" | "do")) => false,
            None => match name.and_then(nature_of) {
                Some(Nature::Computing) | None => self.is_inert(form),
                Some(_) => false,
            },
        }
    }

    /// Looks at a call whose value is dropped. Those of vars wait, since a later form may define them anew.
    pub(super) fn judge_dropped_call(&self, head: &Value, args: &[Value], position: Position) {
        if let (Some(key), Position::Dropped, false) =
            (head.keyword_name(), position, self.origin.is_tried)
        {
            return self.doubt(None, unused_value(&format!(":{key}")));
        }
        let Some(name) = self.core_name(head).filter(|_| head.span().is_some()) else { return };
        let Some(nature) = nature_of(name) else { return };

        let is_idle = match nature {
            Nature::Lazy if position == Position::Final => {
                let calls_first = name.contains("map") || name.starts_with("keep");
                calls_first && args.first().is_some_and(|f| !self.is_inert_function(f))
            }
            _ if position == Position::Final => false,
            Nature::Lazy | Nature::Copying => true,
            _ if self.origin.is_tried => false,
            Nature::Computing => true,
            Nature::Forcing => self.forces_nothing(name, args),
            Nature::Calling => self.is_inert_call(head, args),
        };
        if is_idle {
            let doubt = if nature == Nature::Lazy { dropped_sequence } else { unused_value };
            self.doubt(None, doubt(head.symbol_name().unwrap_or(name)));
        }
    }

    /// Whether no argument can be a lazy sequence with work to do.
    fn forces_nothing(&self, name: &str, args: &[Value]) -> bool {
        args.iter().all(|arg| match (arg, self.global_meaning(arg)) {
            // Nobody builds a collection only to have a sequence computed.
            (Value::Symbol(_), _) if name == "into" && args.len() == 2 => true,
            (Value::Symbol(_), Some(Meaning::Var(var))) if !var.is_unfetched() => {
                var.value().is_ok_and(|value| !matches!(value, Value::Seq(seq) if !seq.is_list()))
            }
            (Value::Symbol(symbol), None) => !self.computed.contains_key(symbol.name.as_str()),
            (Value::Symbol(_), _) => false,
            _ => self.is_inert(arg),
        })
    }

    /// Whether the value of the present call of a var is lost, so that it matters what the var holds.
    pub fn drops_call(&self, args: &[Value], position: Position) -> bool {
        // A function that is handed to a built-in may be what does the work.
        let may_act = |arg: &Value| {
            (self.names_function(arg) || matches!(head_of(arg), Some("fn" | "clojure.core/fn")))
                && !self.is_inert_function(arg)
        };
        position.is_dropped()
            && self.judged_place().is_some()
            && !self.origin.is_tried
            && !args.iter().any(may_act)
    }

    pub fn judge_for(&self, body: &Value, position: Position) {
        let is_idle = match position {
            _ if self.judged_place().is_none() => false,
            Position::Final => !self.is_inert(body),
            _ => position.is_dropped(),
        };
        if is_idle {
            self.doubt(None, dropped_sequence("for"));
        }
    }
}

/// All the forms of a choice that are not its tests. None if `name` makes no choice.
fn results_of<'a>(name: &str, args: &'a [Value]) -> Option<Vec<&'a Value>> {
    Some(match name {
        "if" | "if-not" | "if-let" | "if-some" | "when" | "when-not" | "when-let" | "when-some" => {
            args.iter().skip(1).collect()
        }
        "cond" => args.iter().skip(1).step_by(2).collect(),
        "case" => args.get(1..)?.chunks(2).filter_map(<[Value]>::last).collect(),
        _ => return None,
    })
}
