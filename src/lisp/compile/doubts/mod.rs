//! What is legal but hardly meant, as far as the forms show it while they are analysed.

mod commas;
mod purity;
mod unused;

pub use commas::numbers_with_commas;
pub use unused::{dropped_sequence, gives_lazy, unused_value};

use super::analyze::{Analyzer, Position};
use super::binding::pairs;
use super::origin::head_of;
use crate::lisp::data::number;
use crate::lisp::slips::place_in;
use crate::lisp::slips::values::function_as_condition;
use crate::lisp::{Cursor, Error, Meaning, Value};
use crate::source::Span;

/// Whether the name occurs in the forms. Of very large ones, it is taken to.
pub fn mentions(forms: &[Value], name: &str) -> bool {
    const MOST_FORMS: usize = 2000;
    let mut open = vec![Cursor::from(forms.to_vec())];

    for _ in 0..MOST_FORMS {
        let Some(innermost) = open.last_mut() else { return false };
        match innermost.next() {
            Ok(None) => drop(open.pop()),
            Ok(Some(form)) if form.symbol_name() == Some(name) => break,
            // A macro may have quoted a sequence that must not be computed yet.
            Ok(Some(form)) if form.is_collection() && head_of(&form) != Some("quote") => {
                open.extend(Cursor::new(form));
            }
            Ok(Some(_)) => {}
            Err(_) => break,
        }
    }
    true
}

impl Analyzer<'_> {
    /// The form around the present one, if that is code to warn of.
    fn judged_place(&self) -> Option<&Span> {
        self.origin.place.as_ref().filter(|_| self.notes.is_some() && !self.origin.is_doomed)
    }

    /// Notes a doubt about `form`, or else about the form around it.
    fn doubt(&self, form: Option<&Value>, doubt: Error) {
        let (Some(notes), Some(around)) = (self.notes, self.judged_place()) else { return };
        let place = match form {
            Some(form) => form.span().cloned().unwrap_or_else(|| place_in(around, form)),
            None => around.clone(),
        };
        notes.borrow_mut().slips.push(doubt.at(Some(&place)));
    }

    /// The name of the core's function or macro that `form` stands for here.
    fn core_name(&self, form: &Value) -> Option<&'static str> {
        match self.global_meaning(form)? {
            Meaning::Core(core) => Some(core.name),
            Meaning::Var(_) => None,
        }
    }

    fn global_meaning(&self, form: &Value) -> Option<Meaning> {
        let Value::Symbol(symbol) = form else { return None };
        self.binding(symbol.name).is_none().then(|| self.lisp.resolve(symbol.name))?
    }

    /// Whether the user has given a value this name. Unlike `resolve`, it adopts nothing of the host.
    fn is_users(&self, name: &str) -> bool {
        let is_global = self.lisp.namespace().var(name).is_some_and(|var| !var.is_borrowed.get());
        is_global || self.locals().iter().any(|local| local.as_str() == name)
    }

    /// Looks at a call of a function.
    pub fn judge_call(&self, head: &Value, args: &[Value], position: Position) {
        if self.judged_place().is_none() {
            return;
        }
        match (self.core_name(head), args) {
            (Some("not"), [test]) => self.judge_condition(test),
            (Some("range"), _) if head.span().is_some() => self.judge_range(args),
            _ => {}
        }
        if position.is_dropped() {
            self.judge_dropped_call(head, args, position);
        }
    }

    /// Looks at a form of which only the truth counts.
    pub fn judge_condition(&self, test: &Value) {
        if self.judged_place().is_none() || test.span().is_none() {
            return;
        }
        if let Some(name) = test.symbol_name().filter(|_| self.names_function(test)) {
            return self.doubt(Some(test), function_as_condition(name));
        }

        let items = test.as_list().unwrap_or_default();
        match (items.first().and_then(|head| self.core_name(head)), items.last()) {
            // Their other forms are looked at wherever they stand.
            (Some("and" | "or"), Some(last)) if crate::guard::check().is_ok() => {
                self.judge_condition(last);
            }
            (Some("fn" | "partial" | "comp" | "complement" | "every-pred" | "some-fn"), _) => {
                let doubt = Error::doubt("this is a function, so as a condition it always holds");
                self.doubt(Some(test), doubt.with_help("write the test itself, as in (> n 10)"));
            }
            _ => {}
        }
    }

    /// Whether a global name always holds a function. One that `def` gave a function, such as a
    /// handler, may be there to be tested, unless it is a predicate.
    fn names_function(&self, form: &Value) -> bool {
        match self.global_meaning(form) {
            Some(Meaning::Core(core)) => core.function(self.lisp).is_some() && !core.is_variable(),
            Some(Meaning::Var(var)) if !var.holds_data() && !var.is_macro.get() => {
                let name = var.name.as_str();
                let is_dynamic = var.meta.borrow().as_ref().is_some_and(|meta| {
                    matches!(meta.get(&Value::keyword("dynamic")), Ok(Some(_)))
                });
                let is_meant = |it: Value| it.function_name() == name || name.ends_with('?');
                !is_dynamic && !name.starts_with('*') && var.function().is_some_and(is_meant)
            }
            _ => false,
        }
    }

    fn judge_range(&self, args: &[Value]) {
        let order = |a: &Value, b: &Value| number::compare(a, b).ok().flatten();
        let (start, end, step) = match args {
            [start, end] => (start, end, &Value::Int(1)),
            [start, end, step] => (start, end, step),
            _ => return,
        };
        // From a count down to zero, there is no way upwards either.
        let is_countdown = head_of(start) == Some("count") && matches!(end, Value::Int(..=0));
        let way = if is_countdown { Some(std::cmp::Ordering::Less) } else { order(end, start) };

        if let Some((way, direction)) = way.zip(order(step, &Value::Int(0)))
            && way.is_ne()
            && way == direction.reverse()
        {
            let (does, step) = if way.is_lt() { ("down", -1) } else { ("up", 1) };
            let doubt = Error::doubt("this range is empty, since it runs away from its end");
            let meant = format!("(range {} {} {step})", start.glimpse(), end.glimpse());
            self.doubt(None, doubt.with_help(format!("to count {does}, write {meant}")));
        }
    }

    /// Looks for `${name}` in a text.
    pub fn judge_text(&self, form: &Value, text: &str) {
        let Some(around) = self.judged_place() else { return };
        for hole in text.split("${").skip(1) {
            let Some((code, _)) = hole.split_once('}') else { continue };
            let name = code.split([' ', '.', '[', '(']).next().unwrap_or_default();
            let is_call = code.starts_with('(') && code.ends_with(')');
            if !is_call && !self.is_users(name) {
                continue;
            }

            // A template that the program fills in itself, or a group of a regular expression.
            let program = &around.source.text;
            let is_filled_in = program[around.bytes.clone()].contains("replace")
                || (program.contains("replace") && program.contains("\\$\\{"))
                || (program.contains("replace") && program.contains(&format!("\"${{{code}}}\"")));
            if !is_filled_in {
                let doubt = Error::doubt(format!(
                    "`${{{code}}}` stays as it is: the Lisp fills in no text"
                ));
                let meant = if is_call { code } else { name };
                let help =
                    format!("join the parts, as in (str \"net: \" {meant}), or use `format`");
                return self.doubt(Some(form), doubt.with_help(help));
            }
        }
    }

    /// Looks for a `let` that is meant to change a name from outside it.
    pub fn judge_let(&self, args: &[Value], position: Position) {
        let Some((bindings, body)) = args.split_first() else { return };
        if self.judged_place().is_none() {
            return;
        }
        // A last form that is only a name is dropped with the `let`, so it reads nothing.
        let body = match body {
            [rest @ .., Value::Symbol(_)] if position == Position::Dropped => rest,
            all => all,
        };

        let pairs = pairs(bindings).unwrap_or_default();
        for (index, [pattern, value]) in pairs.iter().enumerate() {
            let Some(name) = pattern.symbol_name().filter(|name| !name.starts_with('_')) else {
                continue;
            };
            if pattern.span().is_none() || !self.is_users(name) {
                continue;
            }

            // Another name may be hidden by chance, and bound only for the work that gives its value.
            let is_constant = head_of(value).is_none() && position == Position::Dropped;
            if (body.is_empty() || is_constant || mentions(std::slice::from_ref(value), name))
                && !mentions(body, name)
                && !mentions(pairs[index + 1..].as_flattened(), name)
            {
                let message = format!(
                    "this makes a new `{name}`, which is never read; the outer one stays as it is"
                );
                let help =
                    "carry a changing value with `reduce` or `loop`, or keep it in an `atom`";
                self.doubt(Some(pattern), Error::doubt(message).with_help(help));
            }
        }
    }
}
