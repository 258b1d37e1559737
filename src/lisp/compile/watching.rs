//! Calls that may show a slip when they run. They look closer only once the usual work has found
//! nothing, and only where the user wrote them, so the core's own probing never trips them.

use std::rc::Rc;

use super::analyze::{Analyzer, Position};
use super::calls::{binary, look_up, with_args};
use super::doubts::mentions;
use super::emit::{Operand, emit};
use super::expr::Expr;
use super::origin::head_of;
use crate::lisp::core::collections::contains;
use crate::lisp::core::reducing;
use crate::lisp::data::compare::equal;
use crate::lisp::function::Frame;
use crate::lisp::slips::keys::{Lookup, read, read_in, text_of};
use crate::lisp::slips::{Site, place_in, values};
use crate::lisp::{Result, Value};
use crate::source::Span;

/// The core's functions that call their first argument with one item, and those that so call each.
const CALLING_FIRST: [&str; 20] = [
    "map",
    "mapv",
    "mapcat",
    "pmap",
    "filter",
    "filterv",
    "remove",
    "keep",
    "sort-by",
    "group-by",
    "partition-by",
    "some",
    "every?",
    "not-any?",
    "not-every?",
    "take-while",
    "drop-while",
    "split-with",
    "max-key",
    "min-key",
];
const CALLING_EACH: [&str; 5] = ["juxt", "comp", "complement", "some-fn", "every-pred"];

pub enum Watch {
    /// `(:net s)`.
    Keyword(Lookup),
    /// `(s :net)`, unless `s` turns out to be a function.
    Callee(Lookup),
    Get(Lookup),
    GetIn(Lookup),
    Equality {
        site: Site,
        if_equal: bool,
    },
    Contains(Site),
    Sort {
        site: Site,
        has_key: bool,
    },
    Builtin(Site),
    /// No call, but a local that is tested, by its name.
    Condition(Site, &'static str),
}

fn is_written_key(form: &Value) -> bool {
    text_of(form).is_some()
}

/// Whether a form is plainly a position: `i`, `index`, `(inc n)` or `(count v)`.
fn is_index(form: &Value) -> bool {
    match form.symbol_name() {
        Some(name) => {
            let is_word =
                |word| matches!(word, "i" | "j" | "k" | "idx" | "index" | "pos" | "position");
            name.split('-').any(is_word)
        }
        None => matches!(head_of(form), Some("inc" | "dec" | "count" | "+" | "-")),
    }
}

impl Analyzer<'_> {
    /// What a call of `callee` with these forms has to watch for.
    pub fn watch(
        &self,
        head: &Value,
        callee: &Expr,
        args: &[Value],
        position: Position,
    ) -> Option<Watch> {
        let is_defaulted = position == Position::Defaulted;
        let lookup = |is_spelt_out| Some(Lookup { site: self.site()?, is_spelt_out, is_defaulted });

        match (callee, args) {
            (Expr::Constant(Value::Keyword(_)), [_]) => lookup(true).map(Watch::Keyword),
            // The core's macros make calls too, as `case` does of `=`.
            _ if head.symbol_name().is_some() && head.span().is_none() => None,
            (Expr::Constant(Value::Core(core)), _) => match (core.name, args) {
                ("get", [_, key]) => lookup(is_written_key(key)).map(Watch::Get),
                ("get-in", [_, path]) => {
                    let is_spelt_out = matches!(path, Value::Vector(keys) if keys.iter().all(
                        |key| is_written_key(key) || key.is_number()
                    ));
                    lookup(is_spelt_out).map(Watch::GetIn)
                }
                ("=" | "not=", [_, _, ..]) => {
                    Some(Watch::Equality { site: self.site()?, if_equal: core.name == "=" })
                }
                ("contains?", [_, key]) if !is_index(key) => self.site().map(Watch::Contains),
                ("sort", [_] | [_, _]) => Some(Watch::Sort { site: self.site()?, has_key: false }),
                ("sort-by", [_, _] | [_, _, _]) => {
                    Some(Watch::Sort { site: self.site()?, has_key: true })
                }
                _ => None,
            },
            (Expr::Constant(function), _) if function.is_function() => None,
            (Expr::Global { var, .. }, _) if var.is_borrowed.get() => {
                self.site().map(Watch::Builtin)
            }
            (Expr::Global { var, .. }, _) if !var.holds_data() => None,
            (_, [key]) if is_defaulted || is_written_key(key) => {
                lookup(is_written_key(key)).map(Watch::Callee)
            }
            _ => None,
        }
    }

    /// Has each keyword or `=` that `callee` will call know its place, for it may run far from here.
    pub fn place_functions(&self, callee: &Expr, args: &mut [Expr]) {
        let (Expr::Constant(function), Some(whole)) = (callee, &self.origin.place) else { return };
        if function.function_name() == "partial"
            && let (Some(Expr::Constant(test)), Some(site)) = (args.first_mut(), self.site())
            && let Value::Core(core) = test.clone()
            && matches!(core.name, "=" | "not=")
        {
            let watch = Watch::Equality { site, if_equal: core.name == "=" };
            *test = Value::native(core.name, move |args| watch.call(&Value::Core(core), args));
        }

        let called = match function.function_name() {
            // `(comp :net)` is the keyword itself.
            "comp" if args.len() == 1 => 0,
            name if CALLING_EACH.contains(&name) => args.len(),
            name => usize::from(CALLING_FIRST.contains(&name)),
        };

        for arg in args.iter_mut().take(called) {
            if let Expr::Constant(key @ Value::Keyword(_)) = arg {
                let site = Site::new(place_in(whole, key), self.lisp.host.clone());
                let lookup = Lookup { site, is_spelt_out: true, is_defaulted: false };
                *key = placed_keyword(key.clone(), lookup);
            }
        }
    }

    /// The `test` of an `if` with these forms. If that is a local that may be a predicate, it
    /// warns of a function. A branch that uses the name has only asked whether there is one.
    pub fn watched_test(&self, forms: &[Value], test: Expr) -> Expr {
        let (Some(Value::Symbol(symbol)), Expr::Local { .. } | Expr::Captured(_)) =
            (forms.first(), &test)
        else {
            return test;
        };
        let name = symbol.name.as_str();
        let Some(span) = symbol.span.clone().filter(|_| self.origin.place.is_some()) else {
            return test;
        };
        let is_bound_to_function =
            matches!(self.computed.get(name), Some(Some("fn" | "clojure.core/fn" | "partial")));
        if !(name.ends_with('?') || is_bound_to_function) || mentions(&forms[1..], name) {
            return test;
        }

        let watch = Watch::Condition(Site::new(span, self.lisp.host.clone()), name);
        let callee = Box::new(Expr::NIL);
        Expr::Call { callee, args: vec![test], span: None, watch: Some(Rc::new(watch)) }
    }
}

fn placed_keyword(key: Value, lookup: Lookup) -> Value {
    Value::native(key.glimpse(), move |args| match args {
        [collection] => match read(collection, &key, Some(&lookup)) {
            Ok(found) => Ok(found.into()),
            Err(error) => Err(error.at(Some(&lookup.site.span))),
        },
        _ => key.call(args),
    })
}

impl Watch {
    #[inline(always)]
    fn lookup(&self) -> Option<&Lookup> {
        match self {
            Self::Keyword(it) | Self::Callee(it) | Self::Get(it) | Self::GetIn(it) => Some(it),
            _ => None,
        }
    }

    /// Does the call. It has as many arguments as it had when the watch was chosen.
    #[inline]
    fn call(&self, callee: &Value, args: &mut [Value]) -> Result<Value> {
        match (self, callee, &mut *args) {
            (Self::Callee(lookup), Value::Map(_), [key]) => {
                read(callee, key, Some(lookup)).map(Value::from)
            }
            (Self::Callee(lookup), Value::Keyword(_), [collection]) => {
                read(collection, callee, Some(lookup)).map(Value::from)
            }
            (Self::Get(lookup), _, [collection, key]) => {
                read(collection, key, Some(lookup)).map(Value::from)
            }
            (Self::GetIn(lookup), _, [collection, path]) => {
                read_in(collection.take(), path.take(), Some(lookup))
            }
            (Self::Equality { site, if_equal }, _, all @ [_, ..]) => {
                for [a, b] in all.array_windows() {
                    if !watched_equal(site, a, b)? {
                        return Ok((!if_equal).into());
                    }
                }
                Ok((*if_equal).into())
            }
            (Self::Contains(site), _, [collection, key]) => {
                let is_there = contains(collection, key)?;
                if !is_there {
                    values::not_contained(site, collection, key);
                }
                Ok(is_there.into())
            }
            (Self::Sort { site, has_key: true }, _, [key, rest @ ..]) => {
                reducing::sort(Some(key.take()), rest, Some(site))
            }
            (Self::Sort { site, .. }, _, all) => reducing::sort(None, all, Some(site)),
            (Self::Builtin(site), _, all) => site.claiming(|| callee.call(all)),
            (_, _, all) => callee.call(all),
        }
    }
}

#[inline(always)]
fn watched_equal(site: &Site, a: &Value, b: &Value) -> Result<bool> {
    let is_equal = equal(a, b)?;
    if !is_equal {
        values::unequal(site, a, b);
    }
    Ok(is_equal)
}

/// The commonest calls are done in line, as they are without a watch.
pub fn emit_watched(
    callee: Expr,
    args: Vec<Operand>,
    span: Option<Span>,
    watch: Rc<Watch>,
) -> Operand {
    let callee = emit(callee);
    let args = match (&*watch, <[Operand; 2]>::try_from(args)) {
        (Watch::Equality { .. }, Ok(pair)) => return emit_equality(pair, span, watch),
        (Watch::Get(_), Ok([collection, key])) if key.is_leaf() => {
            return emit_lookup(collection, key, span, watch);
        }
        (_, Ok(pair)) => pair.into(),
        (_, Err(args)) => args,
    };
    match (&*watch, <[Operand; 1]>::try_from(args)) {
        (Watch::Keyword(_), Ok([collection])) => emit_lookup(collection, callee, span, watch),
        (Watch::Condition(..), Ok([test])) => emit_condition(test, watch),
        (_, Ok(only)) => emit_general(callee, only.into(), span, watch),
        (_, Err(args)) => emit_general(callee, args, span, watch),
    }
}

fn emit_lookup(collection: Operand, key: Operand, span: Option<Span>, watch: Rc<Watch>) -> Operand {
    let operands = [collection, key, Operand::Constant(Value::Nil)];
    look_up(operands, span, move |within, key| read(within, key, watch.lookup()))
}

fn emit_general(
    callee: Operand,
    args: Vec<Operand>,
    span: Option<Span>,
    watch: Rc<Watch>,
) -> Operand {
    let callee = move |frame: &mut Frame| callee.eval(frame);
    with_args(args, span, callee, move |callee, args| watch.call(callee, args))
}

fn emit_equality(pair: [Operand; 2], span: Option<Span>, watch: Rc<Watch>) -> Operand {
    let wanted = matches!(*watch, Watch::Equality { if_equal: true, .. });
    let on_ints = move |a, b| Some(Value::from((a == b) == wanted));
    binary(pair, span, on_ints, move |a, b| {
        let is_equal = match &*watch {
            Watch::Equality { site, .. } => watched_equal(site, a, b)?,
            _ => equal(a, b)?,
        };
        Ok((is_equal == wanted).into())
    })
}

fn emit_condition(test: Operand, watch: Rc<Watch>) -> Operand {
    Operand::code(move |frame| {
        let value = test.eval(frame)?;
        if value.is_function()
            && let Watch::Condition(site, name) = &*watch
            && site.is_alert()
        {
            site.warn(values::function_as_condition(name));
        }
        Ok(value)
    })
}
