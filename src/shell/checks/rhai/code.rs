//! The code that is being checked: the functions that it can call, and what has been found in it.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{AST, Expr, FnPtr, Ident, Position, ScriptFuncDef, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Unit;
use crate::lisp::{Error, ErrorKind};
use crate::shell::rhai::library::is_closure;
use crate::shell::rhai::span;
use crate::shell::runtime::Runtime;
use crate::source::Source;

pub struct Code<'a> {
    pub runtime: &'a Runtime,
    pub source: &'a Rc<Source>,
    pub ast: &'a AST,
    pub unit: Unit,
    /// Its own, with the closures.
    pub functions: FxHashMap<&'a str, Vec<&'a ScriptFuncDef>>,
    /// The numbers of arguments that each native function takes, for the names asked about so far.
    arities: RefCell<FxHashMap<String, Vec<usize>>>,
    findings: RefCell<Vec<(Position, Error)>>,
    pub most_findings: usize,
}

pub struct Closure<'a> {
    pub function: &'a ScriptFuncDef,
    /// These are its first parameters.
    pub captured: Vec<&'a Ident>,
}

impl<'a> Code<'a> {
    pub fn new(
        runtime: &'a Runtime,
        source: &'a Rc<Source>,
        ast: &'a AST,
        unit: Unit,
        most_findings: usize,
    ) -> Self {
        let mut functions = FxHashMap::<_, Vec<_>>::default();
        for function in ast.iter_fn_def() {
            functions.entry(function.name.as_str()).or_default().push(&**function);
        }

        let arities = RefCell::default();
        let findings = RefCell::default();
        Self { runtime, source, ast, unit, functions, arities, findings, most_findings }
    }

    /// Whether it is only checked, with all its modules, and not about to run.
    pub fn is_linted(&self) -> bool {
        self.runtime.lisp().check.get().is_some()
    }

    pub fn named_functions(&self) -> impl Iterator<Item = &'a ScriptFuncDef> + use<'a> {
        self.ast.iter_fn_def().map(Rc::as_ref).filter(|function| !is_closure(&function.name))
    }

    /// The function that this code defines with so many parameters.
    pub fn function(&self, name: &str, count: usize) -> Option<&'a ScriptFuncDef> {
        self.functions.get(name)?.iter().copied().find(|function| function.params.len() == count)
    }

    /// Whether the user has a function of this name, here or from earlier code in either language.
    pub fn is_own(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.runtime.names().definer(name).is_some()
    }

    /// Whether such a function takes so many arguments.
    pub fn has_own(&self, name: &str, count: usize) -> bool {
        self.function(name, count).is_some()
            || (self.runtime.names().definer(name).is_some() && self.runtime.accepts(name, count))
    }

    /// Whether a built-in, or one of Rhai's or the embedding program's functions, takes so many.
    pub fn has_native(&self, name: &str, count: usize) -> bool {
        if self.runtime.builtins().any(|it| it.name == name && it.arities().contains(&count)) {
            return true;
        }

        // Going through the engine's functions is slow, so it is done at most once for a name.
        let mut known = self.arities.borrow_mut();
        let arities = known.entry(name.to_owned()).or_insert_with(|| self.native_arities(name));
        arities.contains(&count)
    }

    fn native_arities(&self, name: &str) -> Vec<usize> {
        self.runtime.rhai().engine().collect_fn_metadata(
            None,
            |function| (function.metadata.name == name).then_some(function.metadata.num_params),
            true,
        )
    }

    /// Whether earlier code, in either language, has left a variable of this name.
    pub fn is_given(&self, name: &str) -> bool {
        self.unit != Unit::Module
            && (self.runtime.rhai().scope().is_some_and(|scope| scope.contains(name))
                || self.runtime.names().lisp_variable(name).is_some())
    }

    /// The closure that `expr` makes, if it makes one.
    pub fn closure<'e>(&self, expr: &'e Expr) -> Option<Closure<'e>>
    where
        'a: 'e,
    {
        // Rhai writes one that captures as a block, which shares the variables and curries them in.
        let (pointer, captured) = match expr {
            Expr::Stmt(block) => match block.statements() {
                [Stmt::Share(names), Stmt::Expr(curry)]
                    if let Expr::FnCall(curry, _) = &**curry =>
                {
                    (curry.args.first()?, names.iter().map(|(name, _)| name).collect())
                }
                _ => return None,
            },
            _ => (expr, Vec::new()),
        };

        let Expr::DynamicConstant(pointer, _) = pointer else { return None };
        let pointer = pointer.read_lock::<FnPtr>().filter(|it| is_closure(it.fn_name()))?;
        let function = *self.functions.get(pointer.fn_name())?.first()?;
        Some(Closure { function, captured })
    }

    /// Keeps what `finding` gives. It is not asked once there are enough, since wording takes time.
    pub fn report(&self, at: Position, finding: impl FnOnce() -> Option<Error>) {
        let has_room = self.findings.borrow().len() < self.most_findings;
        if has_room && let Some(error) = finding() {
            self.findings.borrow_mut().push((at, error));
        }
    }

    /// One for each place. A line with an error gets no warning, which the error may well explain.
    pub fn take_findings(&self) -> Vec<Error> {
        let findings = self.findings.take();
        let errors = findings.iter().filter(|(_, slip)| slip.kind != ErrorKind::Doubt);
        let faulty_lines: FxHashSet<_> = errors.map(|(at, _)| at.line()).collect();

        let mut doubted = FxHashSet::default();
        let mut slips = Vec::new();
        for (at, slip) in findings {
            let is_doubt = slip.kind == ErrorKind::Doubt;
            if !is_doubt || (!faulty_lines.contains(&at.line()) && doubted.insert(at)) {
                slips.push(slip.at(span(Some(self.source), at).as_ref()));
            }
        }
        slips
    }
}
