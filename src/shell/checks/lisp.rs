//! What the Lisp's compiler leaves to judge: its calls, and the fields of the log's records.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::builtins::{self, Builtin, Shape};
use crate::guard;
use crate::lisp::{self, CallSite, Check, Error, Meaning, Value, place_in};
use crate::shell::bridge::functions;
use crate::shell::bridge::lacking::IN_LISP;
use crate::source::Span;
use crate::spelling;

pub fn slips(check: &Check) -> Vec<Error> {
    let mut slips = Vec::new();
    for call in &check.calls {
        slips.extend(call.miscount(check).map(|slip| slip.at(Some(&call.whole))));

        let builtin = builtin_of(call);
        builtin.inspect(|builtin| slips.extend(misuses(call, builtin)));

        let waste = call.waste(builtin.is_some_and(|builtin| builtin.is_pure), check);
        slips.extend(waste.map(|doubt| doubt.at(Some(&call.whole))));
    }

    // Only a built-in gives a record, so without one there is nothing to read the sources again for.
    if check.calls.iter().all(|call| builtin_of(call).is_none()) {
        return slips;
    }
    for source in check.sources.iter().filter(|source| source.is_lisp.get()) {
        let own = check.calls.iter().filter(|call| Rc::ptr_eq(&call.name.source, source));
        // `with-redefs` may give a built-in any result.
        let own = own.filter(|call| !(call.is_of_library() && call.is_rebound(check)));
        let calls = own.map(|call| (call.name.bytes.start, call)).collect();
        let mut walk =
            Walk { calls, names: Vec::new(), asked: Vec::new(), span: None, slips: &mut slips };
        lisp::read(source).iter().flatten().for_each(|form| _ = walk.form(form));
    }
    slips
}

fn builtin_of(call: &CallSite) -> Option<&'static Builtin> {
    let Meaning::Var(var) = &call.meaning else { return None };
    if !call.is_of_library() || lisp::core::find(var.name.as_str()).is_some() {
        return None;
    }
    builtins::find(&spelling::in_rhai(var.name.as_str())?)
}

fn misuses(call: &CallSite, builtin: &Builtin) -> Vec<Error> {
    if let Err(error) = functions::check_count(builtin, call.args.len()) {
        return vec![error.at(Some(&call.whole))];
    }
    let mut slips = Vec::new();
    for (place, arg) in call.args.iter().enumerate() {
        let Value::Map(map) = arg else { continue };
        for (key, _) in map.entries() {
            let name =
                key.keyword_name().map(spelling::key_in_rhai).or(key.as_str().ok().map(Into::into));
            let refusal = name.and_then(|name| builtin.refusal_of_key(place, &name));
            slips.extend(refusal.map(|it| Error::plain(it).at(Some(&place_in(&call.whole, &key)))));
        }
    }
    slips
}

/// Goes through the forms as they are written, and follows records through the commonest ones.
struct Walk<'a> {
    /// By where their names stand.
    calls: FxHashMap<usize, &'a CallSite>,
    names: Vec<(&'static str, Shape)>,
    /// The keys that the code has asked about, and so expects to be absent at times.
    asked: Vec<&'static str>,
    /// The innermost form that has a place.
    span: Option<Span>,
    slips: &'a mut Vec<Error>,
}

fn parts(form: &Value) -> Vec<Value> {
    form.parts().unwrap_or_default()
}

impl<'a> Walk<'a> {
    fn form(&mut self, form: &Value) -> Shape {
        match form {
            _ if guard::check().is_err() => Shape::Unknown,
            Value::Seq(_) => {
                let around = self.span.clone();
                self.span = form.span().cloned().or_else(|| around.clone());
                let shape = self.list(&parts(form));
                self.span = around;
                shape
            }
            Value::Symbol(symbol) => {
                let known = self.names.iter().rfind(|(name, _)| *name == symbol.name.as_str());
                known.map_or(Shape::Unknown, |(_, shape)| *shape)
            }
            _ => self.all(&parts(form)),
        }
    }

    fn all(&mut self, forms: &[Value]) -> Shape {
        forms.iter().for_each(|form| _ = self.form(form));
        Shape::Unknown
    }

    fn list(&mut self, items: &[Value]) -> Shape {
        let Some((head, args)) = items.split_first() else { return Shape::Unknown };
        let call = self.call_at(head);
        let outer = self.names.len();
        match (head.symbol_name(), args) {
            (Some(name), _) if let Some(call) = call => return self.call(name, call, args),
            (None, [record]) if head.keyword_name().is_some() => {
                let shape = self.form(record);
                return self.field(shape, head);
            }
            (Some("def"), [name, value]) => {
                let shape = self.form(value);
                self.bind(name, shape);
                return Shape::Unknown;
            }
            (Some(arrow @ ("->" | "->>" | "some->" | "some->>")), [first, steps @ ..]) => {
                let threaded = steps.iter().fold(first.clone(), |value, step| {
                    let is_call = matches!(step, Value::Seq(_));
                    let mut items = if is_call { parts(step) } else { vec![step.clone()] };
                    let place =
                        if arrow.ends_with(">>") { items.len() } else { items.len().min(1) };
                    items.insert(place, value);
                    Value::list(items)
                });
                return self.form(&threaded);
            }
            (Some(binder @ ("let" | "when-let" | "doseq" | "for")), [bindings, body @ ..]) => {
                self.bind_all(&parts(bindings), matches!(binder, "doseq" | "for"));
                self.all(body);
            }
            (Some("or"), [tests @ .., last]) => {
                tests.iter().for_each(|test| self.defaulted(test));
                self.form(last);
            }
            (Some("try"), _) if lisp::is_there_to_fail(args, true) => {}
            (Some("quote" | "syntax-quote" | "comment" | "as->" | "catch"), _) => {}
            // A macro of the user's may bind any name.
            (Some(name), _) if lisp::core::find(name).is_none() => {}
            _ => {
                let vectors = items.iter().filter(|it| matches!(it, Value::Vector(_)));
                vectors.for_each(|names| self.bind(names, Shape::Unknown));
                self.all(items);
            }
        }
        self.names.truncate(outer);
        Shape::Unknown
    }

    /// A form whose value has a default. Its own lookup is no slip, though one inside it may be.
    fn defaulted(&mut self, form: &Value) {
        match &form.as_list().unwrap_or_default()[..] {
            [Value::Keyword(_), record] => _ = self.form(record),
            [head, ..] if self.call_at(head).is_some() => _ = self.form(form),
            _ => {}
        }
    }

    fn call_at(&self, head: &Value) -> Option<&'a CallSite> {
        self.calls.get(&head.span()?.bytes.start).copied()
    }

    fn bind_all(&mut self, bindings: &[Value], takes_items: bool) {
        for [pattern, value] in bindings.as_chunks().0 {
            if pattern.keyword_name() == Some("let") {
                self.bind_all(&parts(value), false);
            } else {
                let shape = self.form(value);
                self.bind(pattern, if takes_items { shape.item() } else { shape });
            }
        }
    }

    fn bind(&mut self, pattern: &Value, shape: Shape) {
        let inside = parts(pattern);
        if let (Value::Map(_), Shape::One(_), [keys, names]) = (pattern, shape, &inside[..])
            && keys.keyword_name() == Some("keys")
        {
            parts(names).iter().for_each(|name| _ = self.field(shape, name));
        }
        self.names.extend(pattern.symbol_name().map(|name| (name, shape)));
        inside.iter().for_each(|part| self.bind(part, Shape::Unknown));
    }

    fn field(&mut self, shape: Shape, key: &Value) -> Shape {
        if key.keyword_name().is_some_and(|name| self.asked.contains(&name)) {
            return Shape::Unknown;
        }
        let name = spelling::key_in_rhai(key.keyword_name().or(key.symbol_name()).unwrap_or(""));
        let field = shape.field(&name, IN_LISP);
        let place = || self.span.as_ref().map(|whole| place_in(whole, key));
        field.map_err(|slip| self.slips.push(slip.at(place().as_ref()))).unwrap_or(Shape::Unknown)
    }

    fn call(&mut self, name: &str, call: &CallSite, args: &[Value]) -> Shape {
        if let ("contains?" | "find" | "get", [_, key, ..]) = (name, args)
            && (name != "get" || args.len() == 3)
        {
            self.asked.extend(key.keyword_name());
        }

        let is_function = |form: &&Value| {
            let head = form.as_list().ok().and_then(|items| items.first()?.symbol_name());
            form.keyword_name().is_some() || matches!(head, Some("fn" | "fn*" | "clojure.core/fn"))
        };
        let (functions, others): (Vec<_>, Vec<_>) = args.iter().partition(is_function);
        let shapes: Vec<_> = others.into_iter().map(|form| self.form(form)).collect();
        let list = match shapes[..] {
            _ if !call.is_of_library() => Shape::Unknown,
            [list] | [Shape::Unknown, list] if !name.starts_with("map") || args.len() == 2 => list,
            [list, Shape::Unknown] if !name.starts_with("map") && name != "reduce" => list,
            _ => Shape::Unknown,
        };
        let builtin = builtin_of(call);
        let (result, item) = list.through(&spelling::in_rhai(name).unwrap_or_default(), builtin);
        for function in functions {
            match &parts(function)[..] {
                // A built-in also looks among the fields of one's own.
                [] if builtin.is_none() && shapes.len() == 1 => _ = self.field(item, function),
                [_, params @ Value::Vector(_), body @ ..] => {
                    let outer = self.names.len();
                    let params = parts(params);
                    let is_plain = params.iter().all(|param| param.symbol_name() != Some("&"));
                    for (place, param) in params.iter().enumerate() {
                        let is_item = is_plain && place == usize::from(name == "reduce");
                        self.bind(param, if is_item { item } else { Shape::Unknown });
                    }
                    self.all(body);
                    self.names.truncate(outer);
                }
                _ => _ = self.form(function),
            }
        }
        result
    }
}
