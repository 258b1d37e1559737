//! Rhai, with all that it keeps from one entry to the next.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use rhai::packages::{Package, StandardPackage};
use rhai::{
    AST, Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, Module,
    NativeCallContext, OptimizationLevel, Position, Scope,
};

use super::library::Library;
use super::{binding, tree};
use crate::guard;
use crate::source::MOST_NESTING;

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;

pub struct Interpreter {
    engine: RefCell<Engine>,
    /// The variables. They are borrowed for as long as a Rhai entry runs.
    scope: RefCell<Scope<'static>>,
    library: RefCell<Library>,
    /// The imports and constants that outlive their entry.
    lasting: RefCell<GlobalRuntimeState>,
    /// Rhai's state at each call into Lisp that has not returned yet.
    callers: RefCell<Vec<Rc<GlobalRuntimeState>>>,
}

/// An engine with Rhai's own functions, within the guard's limits.
pub fn new_engine() -> Engine {
    // `Engine::new` would also index them by qualified name, which no call uses.
    let mut standard = Module::new();
    StandardPackage::init(&mut standard);
    standard.register_lazy_functions();
    let mut engine = Engine::new_raw();
    // The guard's stack limit stands in for Rhai's count of calls.
    engine
        .register_global_module(standard.into())
        .set_max_strings_interned(rhai::default_limits::MAX_STRINGS_INTERNED)
        // The checks and the guards must see the code as it was written. It is optimised after them.
        .set_optimization_level(OptimizationLevel::None)
        .set_max_call_levels(usize::MAX)
        .set_max_expr_depths(5 * MOST_NESTING, 5 * MOST_NESTING)
        .on_progress(|_| guard::check().is_err().then_some(Dynamic::UNIT));
    tree::install(&mut engine);
    engine
}

impl Interpreter {
    pub fn new(engine: Engine) -> Self {
        Self {
            lasting: RefCell::new(engine.new_global_runtime_state()),
            engine: RefCell::new(engine),
            scope: RefCell::default(),
            library: Library::new().into(),
            callers: RefCell::default(),
        }
    }

    pub fn engine(&self) -> Ref<'_, Engine> {
        self.engine.borrow()
    }

    pub fn engine_mut(&self) -> RefMut<'_, Engine> {
        self.engine.borrow_mut()
    }

    /// Whether one of Rhai's own functions, a built-in or the embedding program's has this name.
    pub fn has_native(&self, name: &str) -> bool {
        let is_it = |function: rhai::FuncInfo| (function.metadata.name == name).then_some(());
        !self.engine().collect_fn_metadata(None, is_it, true).is_empty()
    }

    pub fn library(&self) -> RefMut<'_, Library> {
        self.library.borrow_mut()
    }

    /// The variables, unless a running entry has them.
    pub fn scope(&self) -> Option<Ref<'_, Scope<'static>>> {
        self.scope.try_borrow().ok()
    }

    pub fn scope_mut(&self) -> Option<RefMut<'_, Scope<'static>>> {
        self.scope.try_borrow_mut().ok()
    }

    pub fn variable_names(&self) -> Vec<String> {
        let names = |scope: Ref<Scope>| scope.iter_raw().map(|(name, ..)| name.into()).collect();
        self.scope().map(names).unwrap_or_default()
    }

    /// The module that an earlier entry has imported under this alias.
    pub fn lasting_import(&self, alias: &str) -> Option<Rc<Module>> {
        let lasting = self.lasting.borrow();
        lasting.get_shared_import(lasting.find_import(alias)?)
    }

    /// The names that earlier entries have left under `global::`.
    pub fn lasting_constants(&self) -> Vec<String> {
        let lasting = self.lasting.borrow();
        let Some(constants) = &lasting.constants else { return Vec::new() };
        constants.borrow().keys().map(ToString::to_string).collect()
    }

    pub fn evaluate(&self, ast: &AST, scope: &mut Scope) -> RhaiResult {
        let engine = self.engine();
        let mut global = self.fresh_global();
        let block = Expr::Stmt(tree::block_of(ast.statements().iter().cloned()).into());
        let mut caches = Caches::new();
        let mut context = EvalContext::new(&engine, &mut global, &mut caches, scope, None);
        // Marked deprecated to say that it may change; the version of Rhai is pinned.
        #[allow(deprecated)]
        let result = context.eval_expression_tree_raw(&(&block).into(), false);
        let mut lasting = engine.new_global_runtime_state();
        adopt_imports(&global, &mut lasting);
        lasting.constants = global.constants;
        self.lasting.replace(lasting);
        match result.map_err(|error| *error) {
            Ok(value) | Err(EvalAltResult::Return(value, _)) => Ok(value.flatten()),
            Err(error) => Err(error.into()),
        }
    }

    /// The state for a new entry: all functions so far, Lisp's among them, and all imports.
    fn fresh_global(&self) -> GlobalRuntimeState {
        let mut global = self.lasting.borrow().clone();
        global.lib.push(self.library().module());
        global
    }

    /// Runs `work` with a context for calling Rhai's functions.
    pub fn with_context<T>(&self, work: impl FnOnce(&NativeCallContext) -> T) -> T {
        let callers = self.callers.borrow();
        let caller = callers.iter().rfind(|caller| !binding::is_in_module(caller)).cloned();
        drop(callers);

        // The running entry may have imports and constants that have not outlived it yet.
        let mut global = self.fresh_global();
        if let Some(caller) = caller {
            global.lib.extend(caller.lib.iter().skip(1).cloned());
            adopt_imports(&caller, &mut global);
            global.constants.clone_from(&caller.constants);
        }
        work(&context(&self.engine(), &global))
    }

    /// Runs `work` with the functions, imports and constants of the code that ran in `origin`.
    pub fn back_in<T>(
        &self,
        origin: &GlobalRuntimeState,
        work: impl FnOnce(&NativeCallContext) -> T,
    ) -> T {
        let mut global = origin.clone();
        // A module stays as it is, but an entry's functions may have been defined anew.
        if origin.source().is_none() {
            let fresh = self.fresh_global();
            adopt_imports(&fresh, &mut global);
            global.lib.extend(fresh.lib);
            global.constants = global.constants.or(fresh.constants);
        }
        work(&context(&self.engine(), &global))
    }

    /// Runs Lisp's `work` on behalf of `caller`, to which any call back into Rhai belongs.
    pub fn called_from<T>(&self, caller: &NativeCallContext, work: impl FnOnce() -> T) -> T {
        self.callers.borrow_mut().push(Rc::new(caller.global_runtime_state().clone()));
        let done = work();
        self.callers.borrow_mut().pop();
        done
    }

    /// Forgets the calls that a panic cut short.
    pub fn recover(&self) {
        self.callers.take();
    }
}

pub fn context<'a>(engine: &'a Engine, global: &'a GlobalRuntimeState) -> NativeCallContext<'a> {
    NativeCallContext::new_with_all_fields(engine, "", None, global, Position::NONE)
}

/// Takes the imports of `from` in place of one's own, if they are more.
fn adopt_imports(from: &GlobalRuntimeState, to: &mut GlobalRuntimeState) {
    if from.num_imports() > to.num_imports() {
        to.truncate_imports(0);
        from.scan_imports_raw().for_each(|(name, module)| to.push_import(name, Rc::clone(module)));
    }
}
