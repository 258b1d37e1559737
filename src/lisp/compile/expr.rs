//! Code with its macros expanded and its names resolved.

use std::rc::Rc;

use super::tracing::Note;
use super::watching::Watch;
use crate::lisp::function::Lambda;
use crate::lisp::{Class, Definition, Value, Var};
use crate::source::Span;

pub type Slot = usize;

#[derive(Clone)]
pub enum Expr {
    /// A literal, a quoted form, or a function of the core.
    Constant(Value),
    /// The last use of a local moves it out of its slot.
    Local { slot: Slot, is_last_use: bool },
    /// A local of an outer function, by its place among the captures.
    Captured(usize),
    /// The function that is running, by its own name.
    This,
    /// A var, read each time. It may have a function beside its value.
    Global { var: Rc<Var>, as_function: bool, span: Option<Span> },
    /// Test, then, else.
    If(Box<[Expr; 3]>),
    /// `and` stops at the first value that is not truthy, `or` at the first that is.
    Until { truthy: bool, parts: Vec<Expr> },
    /// Its value is that of the last part.
    Do(Vec<Expr>),
    /// Fills the slots in order, then runs the body.
    Let(Vec<(Slot, Expr)>, Box<Expr>),
    /// The target of `recur`. Slots from `inner` up belong to one round. A limit names `span`.
    Loop { inner: Slot, body: Box<Expr>, span: Option<Span> },
    /// The next value of each of the target's slots.
    Recur(Vec<(Slot, Expr)>),
    /// Runs `body` with each item in `slot`, for as long as it is truthy.
    Each { slot: Slot, items: Box<Expr>, body: Box<Expr>, span: Option<Span> },
    /// Makes a closure, with the values that it captures.
    Function { lambda: Rc<Lambda>, captures: Vec<Expr> },
    /// An error of the call itself is placed at `span`.
    Call { callee: Box<Expr>, args: Vec<Expr>, span: Option<Span>, watch: Option<Rc<Watch>> },
    /// The first catch whose class fits gets the exception in its slot.
    Try { body: Box<Expr>, catches: Vec<(Class, Slot, Expr)>, finally: Box<Expr> },
    /// The last part, and what a trace tells of it and of the other parts. Only a trace compiles these.
    Noted { note: Rc<Note>, parts: Vec<Expr> },
}

impl Expr {
    pub const NIL: Expr = Expr::Constant(Value::Nil);

    pub fn local(slot: Slot) -> Expr {
        Expr::Local { slot, is_last_use: false }
    }

    pub fn choice(test: Expr, then: Expr, otherwise: Expr) -> Expr {
        Expr::If(Box::new([test, then, otherwise]))
    }

    pub fn with(bindings: Vec<(Slot, Expr)>, body: Expr) -> Expr {
        if bindings.is_empty() { body } else { Expr::Let(bindings, Box::new(body)) }
    }

    /// A call whose errors are placed by the code around it.
    pub fn call(callee: Expr, args: Vec<Expr>) -> Expr {
        Expr::Call { callee: Box::new(callee), args, span: None, watch: None }
    }

    pub fn call_core(core: &'static Definition, args: Vec<Expr>, span: Option<Span>) -> Expr {
        Expr::Call { callee: Box::new(Expr::Constant(Value::Core(core))), args, span, watch: None }
    }

    /// The expressions directly inside, in the order in which they are written.
    pub fn children(&mut self) -> Vec<&mut Expr> {
        match self {
            Expr::Constant(_)
            | Expr::Local { .. }
            | Expr::Captured(_)
            | Expr::This
            | Expr::Global { .. } => Vec::new(),
            Expr::If(parts) => parts.iter_mut().collect(),
            Expr::Until { parts, .. }
            | Expr::Do(parts)
            | Expr::Noted { parts, .. }
            | Expr::Function { captures: parts, .. } => parts.iter_mut().collect(),
            Expr::Let(bindings, body) => {
                bindings.iter_mut().map(|(_, value)| value).chain([&mut **body]).collect()
            }
            Expr::Loop { body, .. } => vec![body],
            Expr::Recur(bindings) => bindings.iter_mut().map(|(_, value)| value).collect(),
            Expr::Each { items, body, .. } => vec![items, body],
            Expr::Call { callee, args, .. } => [&mut **callee].into_iter().chain(args).collect(),
            Expr::Try { body, catches, finally } => {
                let handlers = catches.iter_mut().map(|(_, _, handler)| handler);
                [&mut **body].into_iter().chain(handlers).chain([&mut **finally]).collect()
            }
        }
    }
}
