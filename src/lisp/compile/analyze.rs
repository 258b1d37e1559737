//! Resolves names and expands macros.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::checking::Check;
use super::core_form;
use super::doubts::gives_lazy;
use super::emit::emit;
use super::expr::{Expr, Slot};
use super::liveness::mark_last_uses;
use super::origin::Origin;
use super::tracing::Traced;
use crate::guard;
use crate::lisp::core::{self, hidden};
use crate::lisp::function::Arity;
use crate::lisp::{Cursor, Error, ErrorKind, Lisp, Meaning, Name, Result, Value};
use crate::source::{MOST_NESTING, Span};

/// Forms that not even a local can shadow.
pub const RESERVED: [&str; 8] = ["if", "do", "def", "quote", "syntax-quote", "recur", "try", "var"];

/// What becomes of a form's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// It is that of its function or loop, so the form may be a `recur`.
    Tail,
    Inner,
    /// An `or` has another for when it is nil.
    Defaulted,
    /// Nothing, by the user's own writing.
    Dropped,
    /// It is that of a script, which is not shown. The script may yet be an example, or be loaded.
    Final,
}

impl Position {
    pub fn is_dropped(self) -> bool {
        matches!(self, Self::Dropped | Self::Final)
    }
}

#[derive(Clone, Copy)]
pub enum Binding {
    Slot(Slot),
    This,
    /// One of a `letfn`'s functions, seen from another: `(maker index)` makes it afresh.
    Sibling {
        maker: Name,
        index: usize,
    },
}

/// What is known of one function while it is analysed.
#[derive(Default)]
pub struct Scope {
    pub locals: Vec<(Name, Binding)>,
    pub next_slot: Slot,
    pub most_slots: usize,
    pub captures: Vec<(Name, Expr)>,
    pub target: Option<Target>,
}

/// What a `recur` goes back to.
pub struct Target {
    pub slots: Vec<Slot>,
    pub is_used: bool,
}

pub struct Analyzer<'a> {
    pub lisp: &'a Lisp,
    pub scope: Scope,
    /// The functions around this one, outermost first.
    pub outer: Vec<Scope>,
    /// The innermost form that has a place; a macro's output has none of its own.
    pub span: Option<Span>,
    /// Whether the user wrote the form that is being analysed.
    pub is_written: bool,
    /// Set if the code is only being checked.
    pub check: Option<&'a RefCell<Check>>,
    /// Where its calls and doubts are noted, if the code is a source's. Checking notes them in `check`.
    pub notes: Option<&'a RefCell<Check>>,
    pub origin: Origin,
    /// The names that `let` has given to what is no literal, each with the head of that form.
    pub computed: FxHashMap<&'static str, Option<&'static str>>,
    depth: usize,
}

impl<'a> Analyzer<'a> {
    pub fn new(lisp: &'a Lisp) -> Self {
        Self {
            lisp,
            scope: Scope::default(),
            outer: Vec::new(),
            span: None,
            is_written: false,
            check: None,
            notes: None,
            origin: Origin::default(),
            computed: FxHashMap::default(),
            depth: 0,
        }
    }

    pub fn finish(
        &mut self,
        mut body: Expr,
        required: usize,
        is_variadic: bool,
        params: Value,
    ) -> Arity {
        let is_lazy = gives_lazy(&body);
        let traced = Traced::split_from(&mut body);
        mark_last_uses(&mut body);
        let slots = std::mem::take(&mut self.scope.most_slots);
        Arity {
            required,
            is_variadic,
            is_lazy,
            slots,
            params,
            body: emit(body).into_code(),
            traced,
        }
    }

    pub fn inner(&mut self, form: &Value) -> Result<Expr> {
        self.form(form, Position::Inner)
    }

    pub fn all(&mut self, forms: &[Value]) -> Result<Vec<Expr>> {
        forms.iter().map(|form| self.inner(form)).collect()
    }

    /// The forms in order, the last of them at `position`.
    pub fn body(&mut self, forms: &[Value], position: Position) -> Result<Expr> {
        let mut parts = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            let position = match position {
                _ if index + 1 < forms.len() => self.statement(form),
                // A branch that only gives a value may stand for "do nothing", but not after other work.
                Position::Dropped if index > 0 => self.statement(form),
                _ => position,
            };
            parts.push(self.form(form, position)?);
        }
        Ok(if parts.len() > 1 { Expr::Do(parts) } else { parts.pop().unwrap_or(Expr::NIL) })
    }

    pub fn form(&mut self, form: &Value, position: Position) -> Result<Expr> {
        const MOST_DEPTH: usize = 10 * MOST_NESTING;
        guard::check()?;
        if self.depth == MOST_DEPTH {
            let message = format!(
                "the code is nested too deeply: the limit is {MOST_DEPTH} levels once macros are expanded"
            );
            return Err(Error::plain(message).with_help("does a macro expand to a call of itself?"));
        }
        let around = self.span.clone();
        self.span = form.span().cloned().or_else(|| around.clone());
        self.is_written = form.span().is_some();
        self.depth += 1;
        let expr = match form {
            Value::Symbol(symbol) => {
                self.symbol(symbol.name, false).or_else(|it| self.tolerate(it))
            }
            Value::Seq(_) => {
                let origin = self.origin.clone();
                self.origin.enter(form);
                let expr = self.list(form, position);
                self.origin = origin;
                expr
            }
            Value::Str(text) => {
                self.judge_text(form, text);
                Ok(Expr::Constant(form.clone()))
            }
            Value::Vector(_) => self.collection(&hidden::VECTOR, form),
            Value::Set(_) => self.collection(&hidden::SET, form),
            Value::Map(_) => self.collection(&hidden::MAP, form),
            _ => Ok(Expr::Constant(form.clone())),
        };
        self.depth -= 1;
        let here = std::mem::replace(&mut self.span, around);
        expr.map_err(|error| error.at(here.as_ref()))
    }

    fn collection(&mut self, build: &'static core::Definition, form: &Value) -> Result<Expr> {
        let items = self.all(&form.parts()?)?;
        let constant =
            |item: &Expr| if let Expr::Constant(value) = item { Some(value.clone()) } else { None };
        let built = match items.iter().map(constant).collect::<Option<Vec<Value>>>() {
            Some(mut values) => Expr::Constant(build.call(&mut values)?),
            None => Expr::call_core(build, items, self.span.clone()),
        };
        let Some(meta) = form.meta() else { return Ok(built) };
        let args = vec![built, self.inner(&meta.into())?];
        Ok(Expr::call_core(&hidden::WITH_META, args, self.span.clone()))
    }

    fn list(&mut self, form: &Value, position: Position) -> Result<Expr> {
        let items = form.items()?;
        let Some((head, args)) = items.split_first() else {
            return Ok(Expr::Constant(form.clone()));
        };
        let Value::Symbol(symbol) = head else {
            let callee = self.inner(head)?;
            return self.call(head, callee, args, position);
        };
        let name = symbol.name;
        if RESERVED.contains(&name.as_str()) || self.binding(name).is_none() {
            match operator(self.lisp, name)? {
                Operator::Special(core, compile) => {
                    core.check_count(args.len())?;
                    return compile(self, args, position);
                }
                Operator::Macro(expand) => {
                    return match expansion(self.lisp, &expand, form, self.locals()) {
                        Ok(expanded) => {
                            let position = self.enter_expansion(&items, position);
                            self.form(&expanded, position)
                        }
                        Err(error) => self.tolerate_macro(name, error),
                    };
                }
                Operator::Function => {}
            }
            if let Some(expr) = self.java_call(name, args)? {
                return Ok(self.told_call(head, expr));
            }
            if let Some(expr) = self.note_call(name, head, args, position)? {
                return Ok(expr);
            }
            if let Some(Meaning::Core(core)) = self.lisp.resolve(name)
                && let Some(callee) = core.arity_for(self.lisp, args.len())?
            {
                return self.call(head, Expr::Constant(callee), args, position);
            }
        }
        match self.symbol(name, true).map_err(|error| error.at(head.span())) {
            Ok(callee) => self.call(head, callee, args, position),
            // It may have been meant for a macro that binds names.
            Err(error) if args.iter().any(|it| matches!(it, Value::Vector(_))) => {
                self.tolerate(error)
            }
            Err(error) => self.call(head, self.tolerate(error)?, args, position),
        }
    }

    fn call(
        &mut self,
        head: &Value,
        callee: Expr,
        args: &[Value],
        position: Position,
    ) -> Result<Expr> {
        self.judge_call(head, args, position);
        let watch = self.watch(head, &callee, args, position).map(Rc::new);
        let mut given = self.all(args)?;
        self.place_functions(&callee, &mut given);

        let sets_atom = matches!(&callee, Expr::Constant(Value::Core(core))
            if matches!(core.name, "swap!" | "reset!" | "vswap!" | "vreset!"));
        let call =
            Expr::Call { callee: Box::new(callee), args: given, span: self.span.clone(), watch };
        Ok(match args.first().filter(|_| sets_atom) {
            Some(atom) => self.named(atom, "@", call),
            None => self.told_call(head, call),
        })
    }

    pub fn symbol(&mut self, name: Name, is_called: bool) -> Result<Expr> {
        if let Some(Binding::Sibling { maker, index }) = self.binding(name) {
            return Ok(Expr::call(self.symbol(maker, true)?, vec![Expr::Constant(index.into())]));
        }
        if let Some(local) = reach(&mut self.scope, &mut self.outer, name) {
            return Ok(local);
        }
        let not_a_value = || {
            Error::plain(format!("`{name}` is a macro, so it has no value"))
                .of_kind(ErrorKind::MacroAsValue)
                .with_help(format!("call it, or wrap it in a function: #({name} …)"))
        };
        match self.lisp.resolve(name) {
            Some(Meaning::Core(core)) => match self.noting(core).var(self.lisp)? {
                Some(var) => {
                    Ok(Expr::Global { var, as_function: is_called, span: self.span.clone() })
                }
                None => core.value(self.lisp)?.map(Expr::Constant).ok_or_else(not_a_value),
            },
            Some(Meaning::Var(var)) if var.is_macro.get() => Err(not_a_value()),
            Some(Meaning::Var(var)) => {
                var.is_in_code.set(var.is_in_code.get() || !self.outer.is_empty());
                let as_function = is_called || !var.holds_data();
                Ok(Expr::Global { var, as_function, span: self.span.clone() })
            }
            None if let Some(class) = self.lisp.class(name) => Ok(Expr::Constant(class)),
            None if name.as_str() == "&form" => self.inner(&core_form("expanding*", [])),
            None if name.as_str() == "&env" => self.inner(&core_form("locals*", [])),
            None => Err(self.lisp.unknown(name, &self.locals())),
        }
    }

    pub fn locals(&self) -> Vec<Name> {
        let scopes = self.outer.iter().chain([&self.scope]);
        scopes.flat_map(|scope| &scope.locals).map(|(name, _)| *name).collect()
    }

    pub fn binding(&self, name: Name) -> Option<Binding> {
        self.outer.iter().chain([&self.scope]).rev().find_map(|scope| scope.binding(name))
    }

    pub fn new_slot(&mut self) -> Slot {
        self.scope.next_slot += 1;
        self.scope.most_slots = self.scope.most_slots.max(self.scope.next_slot);
        self.scope.next_slot - 1
    }

    /// Runs `work`, then forgets the locals that it made.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let locals = self.scope.locals.len();
        let next_slot = self.scope.next_slot;
        let done = work(self)?;
        self.scope.locals.truncate(locals);
        self.scope.next_slot = next_slot;
        Ok(done)
    }
}

impl Scope {
    fn binding(&self, name: Name) -> Option<Binding> {
        self.locals.iter().rev().find(|(known, _)| *known == name).map(|(_, binding)| *binding)
    }
}

/// The local `name` as `scope` sees it, captured through every function on the way.
fn reach(scope: &mut Scope, outer: &mut [Scope], name: Name) -> Option<Expr> {
    match scope.binding(name) {
        Some(Binding::Slot(slot)) => return Some(Expr::local(slot)),
        Some(_) => return Some(Expr::This),
        None => {}
    }
    if !scope.captures.iter().any(|(known, _)| *known == name) {
        let (around, further) = outer.split_last_mut()?;
        scope.captures.push((name, reach(around, further, name)?));
    }
    scope.captures.iter().position(|(known, _)| *known == name).map(Expr::Captured)
}

enum Operator {
    Special(&'static core::Definition, core::Special),
    Macro(Value),
    Function,
}

/// What a global name does at the head of a list.
fn operator(lisp: &Lisp, name: Name) -> Result<Operator> {
    let core = match lisp.resolve(name) {
        _ if RESERVED.contains(&name.as_str()) => core::find(name.as_str()),
        Some(Meaning::Var(var)) if var.is_macro.get() => return Ok(Operator::Macro(var.callee()?)),
        // As it keeps its function, a name keeps its macro beside a value that cannot be called.
        Some(Meaning::Var(var)) if !var.may_be_called() => core::find(name.as_str()),
        Some(Meaning::Core(core)) => Some(core),
        _ => None,
    };
    Ok(match core {
        Some(core) if let Some(compile) = core.special() => Operator::Special(core, compile),
        Some(core) => core.expander(lisp)?.map_or(Operator::Function, Operator::Macro),
        None => Operator::Function,
    })
}

fn expansion(lisp: &Lisp, expand: &Value, form: &Value, locals: Vec<Name>) -> Result<Value> {
    let mut items = form.items()?;
    let outer = lisp.expanding.replace((form.clone(), locals));
    let expanded = expand.call(&mut items[1..]);
    lisp.expanding.replace(outer);
    expanded
}

/// What `form` expands to, if it is a call of a macro.
pub fn expand_once(lisp: &Lisp, form: &Value) -> Result<Option<Value>> {
    let Value::Seq(_) = form else { return Ok(None) };
    let Some(Value::Symbol(head)) = Cursor::new(form.clone())?.next()? else { return Ok(None) };
    match operator(lisp, head.name)? {
        Operator::Macro(expand) => expansion(lisp, &expand, form, Vec::new()).map(Some),
        _ => Ok(None),
    }
}
