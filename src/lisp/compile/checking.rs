//! Noting calls to be judged, and compiling code without running it, for `lint`.
//!
//! Then only macros run, and what loads a library. A definition takes effect as it is compiled, if its value is a function or a constant.

use std::cell::RefCell;
use std::rc::Rc;

use super::analyze::{Analyzer, Position};
use super::doubts::{dropped_sequence, unused_value};
use super::expr::Expr;
use super::origin::Origin;
use super::quoting::marked;
use crate::lisp::function::{Closure, arity_error};
use crate::lisp::{Class, Definition, Error, ErrorKind, Lisp, Meaning, Name, Result, Value, Var};
use crate::source::{Source, Span};

/// The core's functions that are run, if their arguments are constants.
const LOADERS: [&str; 5] = ["require", "use", "in-ns", "import*", "load-file"];

/// What has been noticed so far, in code of either language.
#[derive(Default)]
pub struct Check {
    pub slips: Vec<Error>,
    pub sources: Vec<Rc<Source>>,
    /// Those of the Lisp. A function may be defined after its call, so they are judged at the end.
    pub calls: Vec<CallSite>,
    /// Set once there was code that may define any name when it runs.
    pub is_open: bool,
    /// The vars whose function may be replaced while the program runs.
    pub rebound: Vec<Rc<Var>>,
}

pub struct CallSite {
    /// Where the function's name stands, and the whole call.
    pub name: Span,
    pub whole: Span,
    pub meaning: Meaning,
    pub args: Vec<Value>,
    /// What becomes of its value, if that is dropped and no argument does work of its own.
    dropped: Option<Position>,
    /// The function as it was then.
    function: Option<Value>,
}

impl CallSite {
    /// Whether its name has not been given a meaning by the user.
    pub fn is_of_library(&self) -> bool {
        !matches!(&self.meaning, Meaning::Var(var) if !var.is_borrowed.get())
    }

    pub fn is_rebound(&self, check: &Check) -> bool {
        let Meaning::Var(var) = &self.meaning else { return false };
        check.rebound.iter().any(|it| Rc::ptr_eq(it, var))
    }

    /// The doubt about a call of a var whose value is dropped. `is_pure` tells of a built-in.
    pub fn waste(&self, is_pure: bool, check: &Check) -> Option<Error> {
        let position = self.dropped?;
        let Meaning::Var(var) = &self.meaning else { return None };
        let is_lazy = |function: Option<&Value>| matches!(function, Some(Value::Closure(it)) if it.lambda.arities.iter().all(|it| it.is_lazy));

        let doubt = if is_pure && position == Position::Dropped {
            unused_value(var.name.as_str())
        } else if is_lazy(self.function.as_ref()) && is_lazy(var.function().as_ref()) {
            dropped_sequence(var.name.as_str())
        } else {
            return None;
        };
        (!self.is_rebound(check)).then_some(doubt)
    }

    /// A wrong number of arguments, for the core or a function of the user's.
    pub fn miscount(&self, check: &Check) -> Option<Error> {
        let count = self.args.len();
        let then = self.function.as_ref();
        let (name, usages) = match &self.meaning {
            Meaning::Core(core) => {
                let is_native = matches!(then?, Value::Native(_)) && !core.is_constant();
                let fits = if is_native { core.accepts(count) } else { then?.accepts(count) };
                (!fits).then(|| (core.name, vec![core.usage()]))?
            }
            Meaning::Var(var) => {
                let now = var.function().filter(|it| !it.accepts(count))?;
                let may_fit = then.is_some_and(|it| it.accepts(count)) || self.is_rebound(check);
                (!may_fit).then(|| (var.name.as_str(), now.usages()))?
            }
        };
        Some(arity_error(name, count, &usages))
    }
}

pub fn check(
    lisp: &Lisp,
    check: &RefCell<Check>,
    (form, place): &(Value, Span),
    position: Position,
) -> Result<()> {
    let mut analyzer = Analyzer::new(lisp);
    analyzer.check = Some(check);
    analyzer.notes = Some(check);
    analyzer.origin = Origin::at(place.clone());

    let analysed = analyzer.form(form, analyzer.judged(form, position)).map(drop);
    analysed.or_else(|error| analyzer.tolerate(error.at(form.span())).map(drop))
}

/// It is no constant, so that nothing is concluded from it.
fn unknown() -> Expr {
    Expr::Do(vec![Expr::NIL])
}

fn constant(form: &Value) -> Option<Value> {
    match form {
        Value::Str(_) | Value::Keyword(_) => Some(form.clone()),
        _ => marked(form, "quote").ok()?,
    }
}

impl Analyzer<'_> {
    /// Notes the error and goes on, if the code is only being checked.
    pub fn tolerate(&self, error: Error) -> Result<Expr> {
        let Some(check) = self.check.filter(|_| error.stop.is_none()) else { return Err(error) };
        let mut check = check.borrow_mut();
        if !(check.is_open && error.kind == ErrorKind::UnknownVariable) {
            check.slips.push(error.at(self.span.as_ref()));
        }
        Ok(unknown())
    }

    /// A macro of the user's may have failed only for want of a value that was not computed.
    pub fn tolerate_macro(&self, name: Name, error: Error) -> Result<Expr> {
        let is_own = matches!(self.lisp.resolve(name), Some(Meaning::Var(_)));
        let is_miscount = error.class == Class::Arity && error.frames.is_empty();
        match self.check.filter(|_| is_own && !is_miscount && error.stop.is_none()) {
            Some(check) => check.borrow_mut().is_open = true,
            None => return self.tolerate(error),
        }
        Ok(unknown())
    }

    /// Notes a use of the core that may define names, in a way that is not followed.
    pub fn noting(&self, core: &'static Definition) -> &'static Definition {
        let defines =
            |_: &_| ["eval", "intern"].contains(&core.name) || LOADERS.contains(&core.name);
        self.check.filter(defines).inspect(|check| check.borrow_mut().is_open = true);
        core
    }

    pub fn note_rebinding(&self, var: &Rc<Var>) {
        self.notes.inspect(|notes| notes.borrow_mut().rebound.push(Rc::clone(var)));
    }

    /// Notes a call of a global name. Gives what stands for it, if it has loaded something.
    pub fn note_call(
        &self,
        name: Name,
        head: &Value,
        args: &[Value],
        position: Position,
    ) -> Result<Option<Expr>> {
        let (Some(check), Some(meaning)) = (self.notes, self.lisp.resolve(name)) else {
            return Ok(None);
        };
        let function = match &meaning {
            Meaning::Var(var) => var.function(),
            Meaning::Core(core) => {
                if self.check.is_some()
                    && let Some((loader, mut args)) = self.loading(core.name, args)
                {
                    let loaded = loader.call(&mut args);
                    check.borrow_mut().is_open |= loaded.is_err();
                    // A file is looked for in the working folder, which may be another when it runs.
                    let slip = loaded.err().filter(|error| error.class != Class::FileNotFound);
                    return slip.map_or(Ok(unknown()), |error| self.tolerate(error)).map(Some);
                }
                core.arity_for(self.lisp, args.len())?.or_else(|| core.function(self.lisp))
            }
        };
        if let Some((name, whole)) = head.span().cloned().zip(self.span.clone())
            && !self.origin.is_doomed
        {
            let is_var = matches!(meaning, Meaning::Var(_));
            let dropped = (is_var && self.drops_call(args, position)).then_some(position);
            let call = CallSite { name, whole, meaning, args: args.to_vec(), dropped, function };
            check.borrow_mut().calls.push(call);
        }
        Ok(None)
    }

    /// The loader that a call of this core function runs, if its arguments are constants.
    fn loading(&self, name: &str, args: &[Value]) -> Option<(Value, Vec<Value>)> {
        let (name, args) = match args {
            [loader, list] if name == "apply" => {
                (loader.symbol_name()?, constant(list)?.items().ok()?)
            }
            _ if LOADERS.contains(&name) => {
                (name, args.iter().map(constant).collect::<Option<_>>()?)
            }
            _ => return None,
        };
        let Meaning::Core(core) = self.lisp.resolve(Name::new(name))? else { return None };
        Some((LOADERS.contains(&core.name).then(|| core.function(self.lisp))??, args))
    }

    /// Has `define` give the var what is known of its `value`.
    pub fn define_early(&self, define: &Value, var: &Var, mut value: &Expr) -> Result<()> {
        while let Expr::Noted { parts, .. } = value {
            value = parts.last().unwrap_or(&Expr::NIL);
        }
        let not_known = || Err(Error::plain("its value is not known until the program runs"));
        let stand_in = match value {
            Expr::Constant(value) => value.clone(),
            Expr::Function { lambda, captures } => {
                let lambda = Rc::clone(lambda);
                let captured = vec![Value::Nil; captures.len()];
                Value::Closure(Rc::new(Closure { lambda, captured }))
            }
            _ => Value::native(var.name.as_str(), move |_| not_known()),
        };
        define.call(&mut [crate::lisp::Map::default().into(), stand_in])?;
        if !matches!(value, Expr::Constant(_) | Expr::Function { .. }) {
            var.link(Rc::new(not_known), false);
        }
        Ok(())
    }
}
