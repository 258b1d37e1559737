//! The forms that make locals: `let`, `fn` and `letfn`, and the destructuring that they share.

use std::rc::Rc;

use super::analyze::{Analyzer, Binding, Position, Scope};

use super::expr::{Expr, Slot};
use super::origin::head_of;
use super::tracing::Kind;
use super::watching::Watch;
use super::{core_form, quoted};
use crate::lisp::core::hidden;
use crate::lisp::function::{Arity, Lambda};
use crate::lisp::slips::Site;
use crate::lisp::slips::keys::{Lookup, is_near, text_of};
use crate::lisp::{Definition, Error, Map, Name, Result, Value};

pub type Bindings = Vec<(Slot, Expr)>;

/// The name and value forms in `[name value …]`.
pub fn pairs(vector: &Value) -> Result<Vec<[Value; 2]>> {
    let Value::Vector(_) = vector else {
        return Err(Error::expected("a vector of bindings, as in [a 1 b 2]", vector));
    };
    match vector.items()?.as_chunks::<2>() {
        (pairs, []) => Ok(pairs.to_vec()),
        _ => Err(Error::argument("bindings come in pairs: every name needs a value")),
    }
}

pub fn local_name(form: &Value) -> Result<Name> {
    let name = form.as_name()?;
    let (Some(_), local) = name.parts() else { return Ok(name) };
    Err(Error::argument(format!("cannot bind the qualified name {name}"))
        .with_help(format!("inside a syntax-quote, write {local}#")))
}

impl Analyzer<'_> {
    pub fn let_form(&mut self, args: &[Value], position: Position) -> Result<Expr> {
        if self.is_written {
            self.judge_let(args, position);
        }

        // `some->` gives its last binding as it is, so a default is one for that.
        let result = if let [_, result] = args { result.symbol_name() } else { None };
        let defaulted = result.filter(|_| position == Position::Defaulted);
        self.scoped(|this| {
            let bindings = this.bind_each(&args[0], defaulted)?;
            Ok(Expr::with(bindings, this.body(&args[1..], position)?))
        })
    }

    pub fn bind_all(&mut self, vector: &Value) -> Result<Bindings> {
        self.bind_each(vector, None)
    }

    /// The last binding has a default if its name is `defaulted`.
    fn bind_each(&mut self, vector: &Value, defaulted: Option<&str>) -> Result<Bindings> {
        let pairs = pairs(vector)?;
        let mut bindings = Bindings::new();
        for (index, [pattern, form]) in pairs.iter().enumerate() {
            let name = pattern.symbol_name();
            let is_defaulted = index + 1 == pairs.len() && name.is_some() && name == defaulted;
            let position = if is_defaulted { Position::Defaulted } else { Position::Inner };
            let value = self.form(form, position)?;

            if let (Some(name), Value::Seq(_) | Value::Symbol(_)) = (name, form) {
                self.computed.insert(name, head_of(form));
            }
            self.bind(pattern, value, &mut bindings)?;
        }
        Ok(bindings)
    }

    /// Puts `value` in a new slot, and gives its parts the names in `pattern`.
    pub fn bind(&mut self, pattern: &Value, value: Expr, bindings: &mut Bindings) -> Result<Slot> {
        let slot = self.hold(self.named(pattern, "", value), bindings);
        self.name_slot(pattern, slot, bindings)?;
        Ok(slot)
    }

    pub fn hold(&mut self, value: Expr, bindings: &mut Bindings) -> Slot {
        let slot = self.new_slot();
        bindings.push((slot, value));
        slot
    }

    pub fn name_slot(&mut self, pattern: &Value, slot: Slot, bound: &mut Bindings) -> Result<()> {
        crate::guard::check()?;
        match pattern {
            Value::Vector(_) => self.name_items(&pattern.items()?, slot, bound)?,
            Value::Map(map) => self.name_keys(map, slot, bound)?,
            _ => self.scope.locals.push((local_name(pattern)?, Binding::Slot(slot))),
        }
        Ok(())
    }

    fn part(&self, take: &'static Definition, whole: Slot, mut args: Vec<Expr>) -> Expr {
        args.insert(0, Expr::local(whole));
        Expr::call_core(take, args, self.span.clone())
    }

    fn name_items(&mut self, patterns: &[Value], whole: Slot, bound: &mut Bindings) -> Result<()> {
        let mut patterns = patterns;
        let mut index = 0_usize;
        let mut items = whole;
        // With `&`, any collection will do, and a map's order must be asked for only once.
        if patterns.iter().any(|pattern| pattern.symbol_name() == Some("&")) {
            items = self.hold(self.part(&hidden::SEQ, whole, Vec::new()), bound);
        }
        loop {
            let place = vec![Expr::Constant(index.into())];
            patterns = match patterns {
                [] => return Ok(()),
                [marker, name, rest @ ..] if marker.keyword_name() == Some("as") => {
                    self.name_slot(name, whole, bound)?;
                    rest
                }
                [marker, pattern, rest @ ..] if marker.symbol_name() == Some("&") => {
                    self.bind(pattern, self.part(&hidden::AFTER, items, place), bound)?;
                    rest
                }
                [pattern, rest @ ..] => {
                    self.bind(pattern, self.part(&hidden::ITEM, items, place), bound)?;
                    index += 1;
                    rest
                }
            };
        }
    }

    fn name_keys(&mut self, patterns: &Rc<Map>, whole: Slot, bound: &mut Bindings) -> Result<()> {
        let map = self.hold(self.part(&hidden::AS_MAP, whole, Vec::new()), bound);
        let defaults = patterns.get(&Value::keyword("or"))?.cloned().unwrap_or_default();
        for (pattern, key) in patterns.entries() {
            let (namespace, option) = match &pattern {
                Value::Keyword(name) => (name.parts().0, Some(name.parts().1)),
                _ => (None, None),
            };
            let named = |as_key: fn(&str) -> Value| -> Result<Vec<(Value, Value)>> {
                let entry = |name: Value| {
                    let text = name.symbol_name().or(name.keyword_name());
                    let text = text.ok_or_else(|| Error::expected("a name", &name))?;
                    let key =
                        namespace.map_or_else(|| text.to_owned(), |it| format!("{it}/{text}"));
                    // A plain name keeps its place in the source.
                    let is_plain = name.symbol_name().is_some() && !text.contains('/');
                    let local =
                        if is_plain { name } else { Value::symbol(Name::new(text).parts().1) };
                    Ok((local, quoted(as_key(&key))))
                };
                key.items()?.into_iter().map(entry).collect()
            };
            let wanted = match option {
                Some("keys") => named(Value::keyword)?,
                Some("strs") => named(|text| text.into())?,
                Some("syms") => named(Value::symbol)?,
                Some("or") => continue,
                Some("as") => {
                    self.name_slot(&key, map, bound)?;
                    continue;
                }
                _ => vec![(pattern, key.clone())],
            };
            for (pattern, key) in wanted {
                let default = crate::lisp::core::collections::get(&defaults, &pattern)?;
                let mut args = vec![Expr::local(map), self.inner(&key)?];
                args.extend(default.map(|form| self.inner(&form)).transpose()?);
                self.bind(&pattern, self.key_part(&pattern, patterns, args), bound)?;
            }
        }
        Ok(())
    }

    /// The lookup for one `pattern` of a map of `patterns`, with the map, the key and any default.
    fn key_part(&self, pattern: &Value, patterns: &Rc<Map>, args: Vec<Expr>) -> Expr {
        let span = pattern.span().or(self.span.as_ref()).cloned();
        let watch = match (&args[..], &span) {
            ([_, Expr::Constant(key)], Some(span)) if self.origin.place.is_some() => {
                let site = Site::new(span.clone(), self.lisp.host.clone());
                let is_spelt_out = text_of(key).is_some_and(|key| !has_near_key(patterns, key));
                Some(Rc::new(Watch::Get(Lookup { site, is_spelt_out, is_defaulted: false })))
            }
            _ => None,
        };
        let callee = Box::new(Expr::Constant(Value::Core(&hidden::LOOK_UP)));
        Expr::Call { callee, args, span, watch }
    }

    pub fn fn_form(&mut self, args: &[Value], _: Position) -> Result<Expr> {
        match args {
            [Value::Symbol(own), arities @ ..] => {
                self.is_written |= own.span.is_some();
                self.function(own.name, true, arities)
            }
            arities => self.function(Name::new("fn"), false, arities),
        }
    }

    /// A function of one arity, `[params] body…`, or of several, each in a list.
    /// Only a recursive one knows itself by `name`.
    pub fn function(&mut self, name: Name, is_recursive: bool, forms: &[Value]) -> Result<Expr> {
        let written = match forms {
            [Value::Seq(_), ..] => forms.iter().map(Value::items).collect::<Result<_>>()?,
            _ => vec![forms.to_vec()],
        };
        let told_as = self.is_written.then_some(name);
        let locals: Vec<_> = is_recursive.then_some((name, Binding::This)).into_iter().collect();
        self.outer.push(std::mem::replace(&mut self.scope, Scope { locals, ..Scope::default() }));
        let arities = written.iter().map(|forms| self.scoped(|this| this.arity(forms, told_as)));
        let mut arities = arities.collect::<Result<Vec<_>>>()?;
        let scope = std::mem::replace(&mut self.scope, self.outer.pop().unwrap_or_default());
        arities.sort_by_key(|arity| (arity.is_variadic, arity.required));
        let clash =
            |[a, b]: &[Arity; 2]| a.is_variadic || (!b.is_variadic && a.required == b.required);
        if arities.array_windows().any(clash) {
            let message = format!("two arities of {name} take the same number of arguments");
            return Err(Error::argument(message));
        }
        let captures = scope.captures.into_iter().map(|(_, value)| value).collect();
        Ok(Expr::Function { lambda: Rc::new(Lambda { name: Some(name), arities }), captures })
    }

    /// `told_as` is the name of a function that the user wrote.
    fn arity(&mut self, forms: &[Value], told_as: Option<Name>) -> Result<Arity> {
        let [params @ Value::Vector(_), body @ ..] = forms else {
            return Err(Error::argument("a function needs its parameters in square brackets")
                .with_help("as in (defn add [a b] (+ a b))"));
        };
        let mut patterns = params.items()?;
        let marker = patterns.iter().position(|pattern| pattern.symbol_name() == Some("&"));
        if let Some(place) = marker {
            if place + 2 != patterns.len() {
                return Err(Error::argument("`&` must be followed by exactly one parameter"));
            }
            patterns.remove(place);
        }
        let locals: Vec<_> = patterns.iter().map(|it| (it.clone(), self.new_slot())).collect();
        let body = self.recur_target(&locals, &with_conditions(body)?)?;
        let kind = told_as.map_or(Kind::Names, |name| Kind::Call(name.as_str().into()));
        let body = self.noted(kind, &locals, body);
        Ok(self.finish(body, marker.unwrap_or(patterns.len()), marker.is_some(), params.clone()))
    }

    /// The functions see each other through a maker, not directly, so they form no cycle to leak.
    pub fn letfn_form(&mut self, args: &[Value], position: Position) -> Result<Expr> {
        let maker = self.lisp.gensym("letfn__");
        let which = self.lisp.gensym("which__");
        let maker_name = local_name(&maker)?;
        let mut names = Vec::new();
        let mut choice = vec![which.clone()];
        for spec in args[0].items()? {
            let spec = spec.items()?;
            let name = local_name(spec.first().unwrap_or(&Value::Nil))?;
            choice.extend([names.len().into(), core_form("fn", spec)]);
            names.push((name, Binding::Sibling { maker: maker_name, index: names.len() }));
        }
        let choice = core_form("case", choice);
        self.scoped(|this| {
            this.scope.locals.extend(&names);
            this.is_written = false;
            let make = this.function(maker_name, true, &[Value::vector(vec![which]), choice])?;
            let mut bindings = Bindings::new();
            this.bind(&maker, make, &mut bindings)?;
            for (name, _) in names {
                let made = this.symbol(name, false)?;
                this.bind(&Value::symbol(name.as_str()), made, &mut bindings)?;
            }
            Ok(Expr::with(bindings, this.body(&args[1..], position)?))
        })
    }
}

/// Whether a pattern also takes a key that resembles `key`, as in `{:keys [card cards]}`. Then
/// both are meant.
fn has_near_key(patterns: &Rc<Map>, key: &str) -> bool {
    let mut names = Vec::new();
    for (_, value) in patterns.entries() {
        match &value {
            Value::Vector(listed) => names.extend(listed.iter().filter_map(Value::symbol_name)),
            other => names.extend(other.keyword_name()),
        }
    }
    names.into_iter().any(|name| name != key && is_near(key, name))
}

/// A body whose `{:pre […] :post […]}`, if it starts with one, has become assertions.
fn with_conditions(body: &[Value]) -> Result<Vec<Value>> {
    let [Value::Map(conditions), rest @ ..] = body else { return Ok(body.to_vec()) };
    if rest.is_empty() {
        return Ok(body.to_vec());
    }
    let assertions = |key: &str| -> Result<Vec<Value>> {
        let tests = conditions.get(&Value::keyword(key))?.cloned().unwrap_or_default().items()?;
        Ok(tests.into_iter().map(|test| core_form("assert", [test])).collect())
    };
    let mut forms = assertions("pre")?;
    let after = assertions("post")?;
    if after.is_empty() {
        forms.extend_from_slice(rest);
    } else {
        let result = Value::pair(Value::symbol("%"), core_form("do", rest.to_vec()));
        forms.push(core_form("let", [result].into_iter().chain(after).chain([Value::symbol("%")])));
    }
    Ok(forms)
}
