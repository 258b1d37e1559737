//! What a call does: whether it only gives a value, or gives none.

use std::cell::{Cell, RefCell};

use rhai::{ASTFlags, ASTNode, Expr, FnCallExpr, ScriptFuncDef, Stmt};
use rustc_hash::FxHashMap;

use super::chains::{is_operator, steps_of, variable_name};
use super::code::Code;
use super::natives::{CHANGERS, FILLERS, PRINTERS, PURE, PURE_CALLERS};
use super::{Facts, Name};
use crate::builtins;
use crate::shell::Language;
use crate::shell::checks::shape::is_among;
use crate::shell::rhai::library::is_closure;
use crate::shell::rhai::tree;

/// How far calls are followed into the user's functions.
const MOST_DEPTH: usize = 16;

/// A call of a function or of a method.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub written: &'a FnCallExpr,
    pub is_dotted: bool,
    /// What a method's chain begins with, if that is known.
    pub root: Option<&'a Expr>,
}

impl<'a> Call<'a> {
    pub fn plain(written: &'a FnCallExpr) -> Self {
        Self { written, is_dotted: false, root: None }
    }

    pub fn method(written: &'a FnCallExpr, root: Option<&'a Expr>) -> Self {
        Self { written, is_dotted: true, root }
    }

    pub fn name(self) -> &'a Name {
        &self.written.name
    }

    /// The receiver is the argument at place 0.
    pub fn argument(self, place: usize) -> Option<&'a Expr> {
        self.written.args.get(place.checked_sub(usize::from(self.is_dotted))?)
    }

    /// The place of the function that a library's function calls for its answers.
    pub fn callback_place(self) -> Option<usize> {
        match builtins::find(self.name()) {
            Some(builtin) => builtin.params.iter().position(|param| param.starts_with("key")),
            None if self.name() == "zip" => Some(2),
            None => is_among(self.name(), PURE_CALLERS).then_some(1),
        }
    }
}

/// The last thing that a function does, if that gives nothing.
#[derive(Clone)]
pub enum Ending {
    Let(Name),
    Assignment,
    Loop,
    Call(Name),
}

/// What is known of each of the user's functions, by its name and its count of parameters.
type Known<T> = RefCell<FxHashMap<(Name, usize), T>>;

pub struct Effects<'a> {
    code: &'a Code<'a>,
    facts: &'a Facts,
    pure: Known<bool>,
    endings: Known<Option<Ending>>,
    depth: Cell<usize>,
}

impl<'a> Effects<'a> {
    pub fn new(code: &'a Code<'a>, facts: &'a Facts) -> Self {
        Self { code, facts, pure: Known::default(), endings: Known::default(), depth: Cell::new(0) }
    }

    /// Whether it reaches Rhai's function or the built-in of its name, and nothing of the user's.
    pub fn is_of_library(&self, call: Call) -> bool {
        let name = call.name();
        let count = call.written.args.len();
        let is_replaced = self.code.has_own(name, count)
            || self.code.has_own(name, count + usize::from(call.is_dotted))
            || self.code.runtime.names().natives.contains(name.as_str());
        let may_be_held = call.is_dotted && self.may_be_held(call);
        !(call.written.is_qualified() || is_replaced || may_be_held)
    }

    /// Whether the receiver may be a map with a method of this name.
    fn may_be_held(&self, call: Call) -> bool {
        if self.facts.is_key(call.name()) {
            return true;
        }

        match call.root {
            Some(Expr::Variable(named, ..)) if named.2.is_empty() => {
                self.facts.imported.contains(&named.1) || self.given_holds(&named.1, call.name())
            }
            Some(Expr::Variable(named, ..)) => named.2.root() != "global",
            _ => false,
        }
    }

    fn given_holds(&self, variable: &str, key: &str) -> bool {
        let scope = self.code.runtime.rhai().scope();
        let value = scope.as_ref().and_then(|scope| scope.get(variable));
        value.is_some_and(|value| value.as_map_ref().is_ok_and(|map| map.contains_key(key)))
    }

    /// Whether it is a library's function that changes its first argument, and gives nothing.
    pub fn is_changer(&self, call: Call) -> bool {
        let name = call.name();
        (is_among(name, FILLERS) || is_among(name, CHANGERS) || name == "for_each")
            && self.is_of_library(call)
    }

    /// Whether it is a library's function that only gives a value, and so does what it calls.
    pub fn is_pure(&self, call: Call) -> bool {
        let name = call.name();
        let is_pure = match builtins::find(name) {
            Some(builtin) => builtin.is_pure,
            // At a place, `split` cuts a list in two.
            None if name == "split" => matches!(
                call.argument(1),
                None | Some(Expr::StringConstant(..) | Expr::CharConstant(..))
            ),
            None => is_among(name, PURE) || is_among(name, PURE_CALLERS),
        };
        if !is_pure || !self.is_of_library(call) {
            return false;
        }

        match call.callback_place().and_then(|place| call.argument(place)) {
            None => true,
            // To a built-in, text names a field, but to Rhai a function.
            Some(Expr::StringConstant(..)) => builtins::find(name).is_some() || name == "index_of",
            Some(Expr::IntegerConstant(..) | Expr::CharConstant(..)) => true,
            Some(callback) => self.is_pure_callback(callback),
        }
    }

    fn is_pure_callback(&self, callback: &Expr) -> bool {
        if let Some(closure) = self.code.closure(callback) {
            return self.is_pure_function(closure.function);
        }
        let named = variable_name(callback).and_then(|it| self.code.functions.get(it.as_str()));
        named.is_some_and(|overloads| overloads.iter().all(|it| self.is_pure_function(it)))
    }

    /// Whether it is this code's own function, and only computes.
    pub fn is_own_and_pure(&self, call: Call) -> bool {
        let written = call.written;
        let function = self.code.function(call.name(), written.args.len());
        !(written.is_qualified() || written.capture_parent_scope)
            && function.is_some_and(|function| self.is_pure_function(function))
    }

    fn is_pure_function(&self, function: &ScriptFuncDef) -> bool {
        self.remembered(&self.pure, &function.name, function.params.len(), || {
            let mut is_pure = true;
            tree::walk(tree::body(function).statements(), &mut |node| {
                is_pure = is_pure && self.is_pure_node(node, is_closure(&function.name));
            });
            is_pure
        })
    }

    fn is_pure_node(&self, node: &ASTNode, is_in_closure: bool) -> bool {
        match node {
            // A named function can change nothing outside it but `this`.
            ASTNode::Stmt(Stmt::Assignment(parts)) => {
                !is_in_closure && variable_name(steps_of(&parts.1.lhs).0).is_some()
            }
            ASTNode::Stmt(Stmt::Return(_, flags, _)) => !flags.contains(ASTFlags::BREAK),
            ASTNode::Stmt(Stmt::Import(..)) | ASTNode::Expr(Expr::Custom(..)) => false,
            ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _)) => {
                is_operator(call) || call.name == "curry" || self.only_computes(Call::plain(call))
            }
            ASTNode::Expr(Expr::MethodCall(call, _)) => {
                self.only_computes(Call::method(call, None))
            }
            _ => true,
        }
    }

    fn only_computes(&self, call: Call) -> bool {
        self.is_pure(call) || self.is_own_and_pure(call)
    }

    /// How the user's function ends, if it never gives a value.
    pub fn ending(&self, call: Call) -> Option<Ending> {
        let name = call.name();
        let count = call.written.args.len();
        let may_be_other = call.is_dotted && self.facts.is_key(name);
        if call.written.is_qualified() || may_be_other || !self.code.is_own(name) {
            return None;
        }

        self.remembered(&self.endings, name, count, || match self.code.function(name, count) {
            Some(function) => self.ending_of(function),
            None => self.ending_of(&self.earlier_function(name, count)?),
        })
    }

    fn earlier_function(&self, name: &str, count: usize) -> Option<ScriptFuncDef> {
        let runtime = self.code.runtime;
        if runtime.names().definer(name) != Some(Language::Rhai) {
            return None;
        }

        // What is kept has been rewritten for running, which may hide a way out of it.
        let library = runtime.rhai().library();
        let source = library.source("", name)?;
        if source.text.contains("return") || source.text.contains("break") {
            return None;
        }

        let mut overloads = library.overloads(name);
        let only = overloads.next().filter(|it| it.params.len() == count)?;
        // Another overload may come from another source.
        overloads.next().is_none().then(|| only.clone())
    }

    fn ending_of(&self, function: &ScriptFuncDef) -> Option<Ending> {
        let statements = tree::body(function).statements();
        let ending = self.last_of(statements)?;

        let mut leaves_with_value = false;
        tree::walk(statements, &mut |node| match node {
            ASTNode::Stmt(Stmt::Return(Some(_), flags, _)) => {
                leaves_with_value |= !flags.contains(ASTFlags::BREAK);
            }
            ASTNode::Stmt(Stmt::BreakLoop(Some(_), ..)) => leaves_with_value = true,
            _ => {}
        });
        (!leaves_with_value).then_some(ending)
    }

    fn last_of(&self, statements: &[Stmt]) -> Option<Ending> {
        match statements.last()? {
            Stmt::Var(parts, ..) => Some(Ending::Let(parts.0.name.clone())),
            Stmt::Assignment(_) => Some(Ending::Assignment),
            Stmt::For(..) | Stmt::While(..) | Stmt::Do(..) => Some(Ending::Loop),
            Stmt::Block(block) => self.last_of(block.statements()),
            Stmt::If(flow, _) if flow.branch.is_empty() => self.last_of(flow.body.statements()),
            Stmt::If(flow, _) => {
                self.last_of(flow.branch.statements())?;
                self.last_of(flow.body.statements())
            }
            Stmt::FnCall(call, _) => self.last_call(Call::plain(call)),
            Stmt::Expr(expr) if let Expr::FnCall(call, _) = &**expr => {
                self.last_call(Call::plain(call))
            }
            Stmt::Expr(expr) => {
                let (call, _) = steps_of(expr).1.last()?.method()?;
                self.last_call(Call::method(call, None))
            }
            _ => None,
        }
    }

    fn last_call(&self, call: Call) -> Option<Ending> {
        let prints = is_among(call.name(), PRINTERS) && self.is_of_library(call);
        let gives_nothing = prints || self.is_changer(call) || self.ending(call).is_some();
        gives_nothing.then(|| Ending::Call(call.name().clone()))
    }

    /// Works a fact out once. Until then, and so in a recursion, the default says that nothing is known.
    fn remembered<T: Clone + Default>(
        &self,
        known: &Known<T>,
        name: &Name,
        count: usize,
        work: impl FnOnce() -> T,
    ) -> T {
        let key = (name.clone(), count);
        if let Some(fact) = known.borrow().get(&key) {
            return fact.clone();
        }
        if self.depth.get() == MOST_DEPTH {
            return T::default();
        }

        known.borrow_mut().insert(key.clone(), T::default());
        self.depth.set(self.depth.get() + 1);
        let fact = work();
        self.depth.set(self.depth.get() - 1);

        known.borrow_mut().insert(key, fact.clone());
        fact
    }
}
