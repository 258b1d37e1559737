//! Functions, and what it means to call each kind of value.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::compile::Traced;
use super::core::collections::{get, nth};
use super::data::{Meta, Name, drop_nested};
use super::slips::keys::read;
use super::{Class, Error, ErrorKind, Result, Value};
use crate::guard;
use crate::report::count_of;

/// Compiled code: a tree of these is a function's body.
pub type Code = Box<dyn Fn(&mut Frame) -> Result<Value>>;

/// The state of one call.
pub struct Frame<'a> {
    pub slots: &'a mut [Value],
    pub closure: &'a Rc<Closure>,
    /// Set by `recur` for the loop around it.
    pub goes_round: bool,
}

impl Frame<'_> {
    #[inline(always)]
    pub fn set(&mut self, slot: usize, value: Value) {
        std::mem::replace(&mut self.slots[slot], value).discard();
    }
}

/// Lends `values` to `work`, then drops them the quick way.
#[inline(always)]
pub fn lend<const N: usize, T>(values: [Value; N], work: impl FnOnce(&mut [Value]) -> T) -> T {
    /// Dropping by a guard lets `work` write its result straight to where it is wanted.
    struct Lent<const N: usize>(ManuallyDrop<[Value; N]>);

    impl<const N: usize> Drop for Lent<N> {
        #[inline(always)]
        fn drop(&mut self) {
            self.0.iter_mut().for_each(|value| value.take().discard());
        }
    }

    work(&mut *Lent(ManuallyDrop::new(values)).0)
}

pub struct Arity {
    pub required: usize,
    pub is_variadic: bool,
    /// Whether it does nothing but set up a lazy sequence.
    pub is_lazy: bool,
    /// How many locals it needs at once, its parameters first.
    pub slots: usize,
    /// The parameter vector, as it was written.
    pub params: Value,
    pub body: Code,
    /// The same for a trace, if it has anything to tell.
    pub traced: Option<Box<Traced>>,
}

impl Arity {
    #[inline(always)]
    fn accepts(&self, count: usize) -> bool {
        self.required == count || (self.is_variadic && self.required < count)
    }

    #[cold]
    #[inline(never)]
    fn run_when_tripped(&self, frame: &mut Frame) -> Result<Value> {
        let traced = self.traced.as_ref().filter(|_| crate::trace::is_on());
        guard::deeper(|| traced.map_or(&self.body, |it| it.code())(frame))
    }
}

/// A compiled `fn` form.
pub struct Lambda {
    /// What a trace calls it; none for a top-level form.
    pub name: Option<Name>,
    /// The variadic one, if there is one, comes last.
    pub arities: Vec<Arity>,
}

pub struct Closure {
    pub lambda: Rc<Lambda>,
    pub captured: Vec<Value>,
}

type Body = dyn Fn(&mut [Value]) -> Result<Value>;

/// A function made in Rust at run time: by `comp` or `partial`, say, or by the host.
pub struct Native {
    name: String,
    /// Empty only while it is dropped.
    body: Option<Box<Body>>,
    pub meta: Meta,
    /// Whether it only hands its arguments on, so that `apply` need not spread them.
    pub passes_on: bool,
}

impl Native {
    fn value(name: String, body: Box<Body>, meta: Meta, passes_on: bool) -> Value {
        Value::Native(Rc::new(Native { name, body: Some(body), meta, passes_on }))
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        drop_nested(std::mem::take(&mut self.captured));
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        drop_nested(self.body.take());
    }
}

impl Closure {
    #[inline(always)]
    pub fn call(self: &Rc<Self>, args: &mut [Value]) -> Result<Value> {
        let Some(arity) = self.lambda.arities.iter().find(|it| it.accepts(args.len())) else {
            return Err(wrong_arity(&Value::Closure(Rc::clone(self)), args.len()));
        };
        if arity.slots == args.len() && !arity.is_variadic {
            // The arguments are all the locals that there are, so they serve as the frame.
            return self.enter(arity, args);
        }
        self.call_with_room(arity, args)
    }

    fn call_with_room(self: &Rc<Self>, arity: &Arity, args: &mut [Value]) -> Result<Value> {
        // Frames live on the machine's stack, in a few sizes.
        match arity.slots {
            ..=2 => lend([const { Value::Nil }; 2], |slots| self.run(arity, args, slots)),
            3..=5 => lend([const { Value::Nil }; 5], |slots| self.run(arity, args, slots)),
            6..=12 => lend([const { Value::Nil }; 12], |slots| self.run(arity, args, slots)),
            many => self.run(arity, args, &mut vec![Value::Nil; many]),
        }
    }

    #[inline(always)]
    fn run(
        self: &Rc<Self>,
        arity: &Arity,
        args: &mut [Value],
        slots: &mut [Value],
    ) -> Result<Value> {
        let (named, more) = args.split_at_mut(arity.required);
        for (slot, arg) in slots.iter_mut().zip(named) {
            std::mem::swap(slot, arg);
        }
        if !more.is_empty() {
            slots[arity.required] = Value::list(more.iter_mut().map(Value::take).collect());
        }
        self.enter(arity, slots)
    }

    pub fn variadic(&self) -> Option<&Arity> {
        self.lambda.arities.last().filter(|arity| arity.is_variadic)
    }

    /// Runs an arity on a frame that already holds its arguments.
    #[inline(always)]
    pub fn enter(self: &Rc<Self>, arity: &Arity, slots: &mut [Value]) -> Result<Value> {
        let mut frame = Frame { slots, closure: self, goes_round: false };
        let outcome = if guard::is_tripped() {
            guard::check()?;
            arity.run_when_tripped(&mut frame)
        } else {
            (arity.body)(&mut frame)
        };
        outcome.map_err(|error| match self.lambda.name {
            Some(name) => error.leaving(name.as_str()),
            None => error,
        })
    }
}

impl Value {
    pub fn native(
        name: impl Into<String>,
        body: impl Fn(&mut [Value]) -> Result<Value> + 'static,
    ) -> Value {
        Native::value(name.into(), Box::new(body), None, false)
    }

    /// A function that passes its arguments on, as those of `comp` and `partial` do.
    pub(super) fn wrapper(
        name: &str,
        body: impl Fn(&mut [Value]) -> Result<Value> + 'static,
    ) -> Value {
        Native::value(name.into(), Box::new(body), None, true)
    }

    /// A function that calls this one, and has metadata.
    pub(super) fn wrapped(self, meta: Meta) -> Value {
        let name = self.function_name().to_owned();
        Native::value(name, Box::new(move |args| self.call(args)), meta, false)
    }

    /// Calls the value. The callee may take the arguments out of `args`.
    #[inline]
    pub fn call(&self, args: &mut [Value]) -> Result<Value> {
        match self {
            Value::Closure(closure) => closure.call(args),
            Value::Core(core) => core.call(args),
            _ => self.call_other(args),
        }
    }

    #[inline]
    pub fn call_with<const N: usize>(&self, args: [Value; N]) -> Result<Value> {
        lend(args, |args| self.call(args))
    }

    fn call_other(&self, args: &mut [Value]) -> Result<Value> {
        guard::check()?;
        match (self, &*args) {
            (Value::Native(native), _) => native.body.as_ref().map_or(Ok(Value::Nil), |body| body(args)),
            (Value::Atom(atom), _) if atom.is_transient() => atom.get().call(args),
            (Value::Var(var), _) => var.callee()?.call(args),
            (Value::Keyword(_) | Value::Symbol(_), [collection]) => read(collection, self, None).map(Value::from),
            (Value::Map(_) | Value::Set(_), [key]) => read(self, key, None).map(Value::from),
            (Value::Keyword(_) | Value::Symbol(_), [collection, default]) => {
                Ok(get(collection, self)?.unwrap_or_else(|| default.clone()))
            }
            (Value::Map(_) | Value::Set(_), [key, default]) => {
                Ok(get(self, key)?.unwrap_or_else(|| default.clone()))
            }
            (Value::Vector(_), [index]) => nth(self.clone(), index.as_int()?, None),
            (Value::Keyword(_) | Value::Symbol(_) | Value::Map(_) | Value::Set(_) | Value::Vector(_), _) => {
                let message = format!("{} cannot be called with {}", self.describe(), count_of(args.len(), "argument"));
                Err(Error::new(Class::Arity, message))
            }
            (Value::Int(_) | Value::Str(_), _) => Err(not_callable(self)
                .with_help("the first thing in a list is called; for a list of data, write '(1 2 3) or [1 2 3]")),
            _ => Err(not_callable(self)),
        }
    }

    /// Whether the value, as a predicate, holds for `item`.
    #[inline]
    pub fn holds_for(&self, item: &Value) -> Result<bool> {
        Ok(self.call_with([item.copy()])?.into_truth())
    }

    pub fn function_name(&self) -> &str {
        match self {
            Value::Core(core) => core.name,
            Value::Closure(closure) => closure.lambda.name.map_or("fn", Name::as_str),
            Value::Native(native) => &native.name,
            _ => "fn",
        }
    }

    /// How a function is called, such as `(take n coll)`, for each of its arities that is known.
    pub fn usages(&self) -> Vec<String> {
        let usage = |arity: &Arity| {
            let params = arity.params.printed(40).unwrap_or_default();
            let params = params.get(1..params.len().saturating_sub(1)).unwrap_or("");
            super::core::usage(self.function_name(), params)
        };
        match self {
            Value::Core(core) => vec![core.usage()],
            Value::Closure(closure) => closure.lambda.arities.iter().map(usage).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a function may be called with `count` arguments, as far as is known.
    pub fn accepts(&self, count: usize) -> bool {
        match self {
            Value::Core(core) => core.accepts(count),
            Value::Closure(closure) => closure.lambda.arities.iter().any(|it| it.accepts(count)),
            _ => true,
        }
    }
}

#[cold]
pub fn wrong_arity(function: &Value, given: usize) -> Error {
    arity_error(function.function_name(), given, &function.usages())
}

fn not_callable(value: &Value) -> Error {
    Error::expected("a function", value).of_kind(ErrorKind::NotCallable { is_nil: value.is_nil() })
}

pub fn arity_error(name: &str, given: usize, usages: &[String]) -> Error {
    Error::new(Class::Arity, format!("wrong number of arguments: {name} was given {given}"))
        .with_help(format!("call it as {}", usages.join(" or ")))
}
