//! The state behind a shell, and how Rhai source is run on it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use rhai::grain::{Compiler, Vm};
use rhai::{
    AST, ASTNode, Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, FnPtr,
    GlobalRuntimeState, NativeCallContext, Position, Scope, Stmt, StmtBlock,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::Held;
use super::bridge::Exports;
use super::modules::Modules;
use super::variables::{Owners, outer_variables};
use super::{Language, Options, syntax};
use crate::builtins::{self, Context};
use crate::guard::{self, Stop};
use crate::lisp::{self, Host, Lisp};
use crate::source::{self, MOST_BYTES, MOST_NESTING, Source, Span};

pub struct Runtime {
    pub me: Weak<Runtime>,
    pub options: Options,
    pub context: Rc<Context>,
    pub engine: RefCell<Engine>,
    /// The functions that the embedding program added.
    pub natives: RefCell<BTreeSet<String>>,
    pub lisp: Rc<Lisp>,
    /// Rhai's variables. It is borrowed for as long as a Rhai entry runs.
    pub scope: RefCell<Scope<'static>>,
    /// Every Rhai function so far, closures too: a closure dies with the AST that holds its code.
    pub functions: RefCell<AST>,
    /// The source of each Rhai function, by its module (empty for none) and its name.
    pub origins: RefCell<FxHashMap<(String, String), Rc<Source>>>,
    /// The imports and constants that outlive their entry.
    lasting: RefCell<GlobalRuntimeState>,
    /// Rhai's state at each call into Lisp that has not returned yet.
    pub callers: RefCell<Vec<Rc<GlobalRuntimeState>>>,
    /// The sources being run, innermost last.
    pub running: RefCell<Vec<Rc<Source>>>,
    pub exports: RefCell<Exports>,
    pub owners: RefCell<Owners>,
    pub modules: RefCell<Modules>,
    pub last_defined: RefCell<Vec<String>>,
}

impl Runtime {
    pub fn new(options: Options) -> Rc<Self> {
        let context = Rc::new(Context {
            console: Rc::clone(&options.console),
            random: RefCell::new(options.random()),
            log: RefCell::new(crate::track::Log::new(
                options.log.clone(),
                options.platform.files.clone(),
            )),
            platform: options.platform.clone(),
            args: options.args.clone(),
            explains: options.explains.into(),
            captures: RefCell::default(),
            raised: RefCell::default(),
        });
        Rc::new_cyclic(|me: &Weak<Self>| {
            let mut engine = Engine::new();
            // The guard's stack limit stands in for Rhai's count of calls.
            engine
                .set_max_call_levels(usize::MAX)
                .set_max_expr_depths(5 * MOST_NESTING, 5 * MOST_NESTING);
            engine.on_progress(|_| guard::check().is_err().then_some(Dynamic::UNIT));
            builtins::install(&mut engine, &context, options.hidden.as_deref());
            super::bridge::install(&mut engine, me);
            super::modules::install(&mut engine, me);
            Self {
                me: Weak::clone(me),
                options,
                context,
                lasting: RefCell::new(engine.new_global_runtime_state()),
                engine: RefCell::new(engine),
                natives: RefCell::default(),
                lisp: Lisp::new(Weak::clone(me) as Weak<dyn Host>),
                scope: RefCell::default(),
                functions: RefCell::default(),
                origins: RefCell::default(),
                callers: RefCell::default(),
                running: RefCell::default(),
                exports: RefCell::default(),
                owners: RefCell::default(),
                modules: RefCell::default(),
                last_defined: RefCell::default(),
            }
        })
    }

    /// Forgets the calls that a panic cut short.
    pub fn recover(&self) {
        self.callers.take();
        self.running.take();
        self.context.captures.take();
    }

    pub fn run_script(&self, source: Source, pinned: Option<Language>) -> lisp::Result<Held> {
        let language = Language::of_script(&source, pinned);
        self.run(&Rc::new(source), language, false)
    }

    pub fn run(
        &self,
        source: &Rc<Source>,
        language: Language,
        is_script: bool,
    ) -> lisp::Result<Held> {
        if source.text.len() > MOST_BYTES {
            return Err(lisp::Error::plain(format!(
                "cannot run {}: {}",
                source.name,
                source::too_large()
            )));
        }
        self.while_running(source, || match language {
            Language::Lisp => self.lisp.run(source).map(Held::Lisp),
            Language::Rhai => self.run_rhai(source, is_script).map(Held::Rhai),
        })
    }

    pub fn while_running<T>(&self, source: &Rc<Source>, work: impl FnOnce() -> T) -> T {
        self.running.borrow_mut().push(Rc::clone(source));
        let done = work();
        self.running.borrow_mut().pop();
        done
    }

    pub fn compile(&self, source: &Rc<Source>) -> lisp::Result<AST> {
        if let Some(at) = syntax::too_deep(&source.text) {
            return Err(lisp::Error::plain(source::too_deep()).at(Some(&Span::new(source, at))));
        }
        let ast = self.engine.borrow().compile(syntax::with_plain_comments(&source.text));
        ast.map_err(|error| self.lisp_error(error.into(), Some(source)))
    }

    fn run_rhai(&self, source: &Rc<Source>, uses_bytecode: bool) -> lisp::Result<Dynamic> {
        let ast = self.compile(source)?;
        self.define_functions(&ast, source);
        let Ok(mut scope) = self.scope.try_borrow_mut() else {
            // Lisp is loading this file for a Rhai entry, which holds the variables.
            return self
                .evaluate(&ast, &mut Scope::new(), false)
                .map_err(|error| self.lisp_error(error, Some(source)));
        };
        let named = outer_variables(&ast);
        self.lend_variables(&named, &mut scope)?;
        let before = scope.len();
        let result = self.evaluate(&ast, &mut scope, uses_bytecode && suits_bytecode(&ast));
        if let Some(Stop::Memory(_)) = guard::halted() {
            // What filled the memory must go, or nothing more could run.
            let held = captured_cells(
                scope.iter_raw().take(scope.len().saturating_sub(before)).map(|(.., value)| value),
            );
            scope.rewind(before);
            drop(held);
        }
        self.take_back_variables(&named, before, &mut scope);
        drop(scope);
        result.map_err(|error| self.lisp_error(error, Some(source)))
    }

    fn evaluate(
        &self,
        ast: &AST,
        scope: &mut Scope<'static>,
        uses_bytecode: bool,
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        let (engine, mut global) = (self.engine.borrow(), self.fresh_global());
        let result = if uses_bytecode {
            let mut machine = Vm::with_global_state(&engine, global);
            let result =
                machine.eval_with_callbacks(scope, &Compiler::new().compile(ast).into_shared());
            global = machine.into_global_state();
            result
        } else {
            let block = Expr::Stmt(Box::new(StmtBlock::new(
                ast.statements().iter().cloned(),
                Position::NONE,
                Position::NONE,
            )));
            let mut caches = Caches::new();
            let mut context = EvalContext::new(&engine, &mut global, &mut caches, scope, None);
            // Marked deprecated to say that it may change; the version of Rhai is pinned.
            #[allow(deprecated)]
            context.eval_expression_tree_raw(&(&block).into(), false)
        };
        let mut lasting = engine.new_global_runtime_state();
        for (name, module) in global.scan_imports_raw() {
            lasting.push_import(name.clone(), Rc::clone(module));
        }
        // Rhai keeps a constant for `global::` only if there is a function to read it already.
        let constants = global.constants.unwrap_or_default();
        for (name, _, value) in scope.iter_raw().filter(|(_, is_constant, _)| *is_constant) {
            constants.borrow_mut().entry(name.into()).or_insert_with(|| value.clone());
        }
        lasting.constants = Some(constants);
        self.lasting.replace(lasting);
        match result.map_err(|error| *error) {
            Ok(value) | Err(EvalAltResult::Return(value, _)) => Ok(value.flatten()),
            Err(error) => Err(error.into()),
        }
    }

    /// Rhai's state for a new entry: all functions so far, Lisp's among them, and all imports.
    fn fresh_global(&self) -> GlobalRuntimeState {
        self.refresh_stubs();
        let mut global = self.lasting.borrow().clone();
        global.lib.push(Rc::clone(self.functions.borrow().as_ref()));
        global
    }

    /// Runs `work` with a context for calling Rhai's functions.
    pub fn in_rhai<T>(&self, work: impl FnOnce(&NativeCallContext) -> T) -> T {
        let caller = self.callers.borrow().last().cloned();
        let mut global = self.fresh_global();
        // A closure that a module handed to Lisp needs that module's functions and imports.
        if let Some(caller) = caller {
            global.lib.extend(caller.lib.iter().skip(1).cloned());
            if caller.num_imports() > global.num_imports() {
                global.truncate_imports(0);
                caller
                    .scan_imports_raw()
                    .for_each(|(name, module)| global.push_import(name.clone(), Rc::clone(module)));
            }
            global.constants.clone_from(&caller.constants);
        }
        work(&NativeCallContext::new_with_all_fields(
            &self.engine.borrow(),
            "",
            None,
            &global,
            Position::NONE,
        ))
    }
}

/// Whether a Rhai function's name is one that Rhai made up for a closure.
pub fn is_closure(name: &str) -> bool {
    name.starts_with("anon$")
}

/// The variables that closures in `values` have captured, outermost first. While these are held,
/// a long chain of closures is dropped link by link, not by a recursion that could overflow.
fn captured_cells<'a>(values: impl Iterator<Item = &'a Dynamic>) -> Vec<Dynamic> {
    let mut cells: Vec<Dynamic> =
        values.filter(|value| value.is_shared() || value.is_fnptr()).cloned().collect();
    let (mut seen, mut next) = (FxHashSet::default(), 0);
    while let Some(cell) = cells.get(next) {
        let function = cell
            .read_lock::<FnPtr>()
            .filter(|function| seen.insert(std::ptr::from_ref::<FnPtr>(function)));
        let inner = function.map(|function| function.curry().to_vec());
        cells.extend(inner.into_iter().flatten());
        next += 1;
    }
    cells
}

/// The bytecode machine gives a wrong answer when a variable that a closure has captured is declared
/// again: the closure sees the new one. So it runs no script in which a closure captures anything.
fn suits_bytecode(ast: &AST) -> bool {
    // The walk does not look inside the value of a `break`.
    ast.walk(&mut |path| {
        !matches!(path.last(), Some(ASTNode::Stmt(Stmt::Share(_) | Stmt::BreakLoop(Some(_), ..))))
    })
}
