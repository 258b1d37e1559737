//! Other files: Rhai's `import`, and Lisp's `require` and `load-file`. Each takes either language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use rhai::{
    AST, Engine, EvalAltResult, GlobalRuntimeState, Module, ModuleResolver, NativeCallContext,
    Position, Scope,
};

use super::Language;
use super::answer::Held;
use super::convert::{lisp_spelling, rhai_spelling};
use super::runtime::{Runtime, is_closure};
use crate::lisp::{self, Error, Host, Namespace};
use crate::source::Source;

#[derive(Clone)]
enum Loaded {
    Rhai(Rc<Module>),
    Lisp(Rc<Namespace>),
}

#[derive(Default)]
pub struct Modules {
    /// Each file with the text that it was loaded from, so that an edited file is loaded again.
    loaded: BTreeMap<PathBuf, (Rc<Source>, Loaded)>,
}

struct Resolver(Weak<Runtime>);

pub fn install(engine: &mut Engine, runtime: &Weak<Runtime>) {
    engine.set_module_resolver(Resolver(Weak::clone(runtime)));
}

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        _: &Engine,
        importer: Option<&str>,
        path: &str,
        _: Position,
    ) -> Result<Rc<Module>, Box<EvalAltResult>> {
        let runtime = self.0.upgrade().ok_or("the shell is gone")?;
        let importer = runtime
            .modules
            .borrow()
            .loaded
            .values()
            .map(|(source, _)| source)
            .find(|source| Some(&*source.name) == importer)
            .cloned();
        let module =
            runtime.open(path, importer.as_deref(), Language::Rhai).and_then(
                |loaded| match loaded {
                    Loaded::Rhai(module) => Ok(module),
                    Loaded::Lisp(namespace) => runtime.module_of(&namespace),
                },
            );
        module.map_err(|error| runtime.context.raise(error))
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        _: &mut Scope,
        path: &str,
        position: Position,
    ) -> Result<Rc<Module>, Box<EvalAltResult>> {
        let module = self.resolve(engine, global.source(), path, position)?;
        // The running code knows only the functions that there were when it started.
        let runtime = self.0.upgrade().ok_or("the shell is gone")?;
        global.lib.push(Rc::clone(closures_of(&runtime.functions.borrow()).as_ref()));
        Ok(module)
    }
}

fn closures_of(ast: &AST) -> AST {
    ast.clone_functions_only_filtered(|_, _, _, name, _| is_closure(name))
}

impl Runtime {
    fn folder_of(&self, source: Option<&Source>) -> PathBuf {
        let running = self.running.borrow();
        source
            .or(running.last().map(|source| &**source))
            .map(|source| source.folder.clone())
            .unwrap_or_default()
    }

    fn read_unless_running(&self, path: &Path) -> lisp::Result<Source> {
        let me = self.files().real_path(path);
        if self
            .running
            .borrow()
            .iter()
            .any(|source| self.files().real_path(Path::new(&source.name)) == me)
        {
            return Err(Error::plain(format!(
                "{} loads itself: its imports are circular",
                path.display()
            )));
        }
        Ok(Source::read(self.files(), path)?)
    }

    /// Runs a file in the shared namespace. It is looked for in the working folder, then beside the script.
    pub fn load(&self, path: &Path) -> lisp::Result<Held> {
        let beside = self.folder_of(None).join(path);
        self.run_script(
            self.read_unless_running(
                if self.files().kind(path).is_none() && self.files().kind(&beside).is_some() {
                    &beside
                } else {
                    path
                },
            )?,
            None,
        )
    }

    /// Loads `name` from beside `from`. Without an ending, a file in the `asking` language comes first.
    fn open(&self, name: &str, from: Option<&Source>, asking: Language) -> lisp::Result<Loaded> {
        let folder = self.folder_of(from);
        let endings = asking.pick([".rhai", ".clj"], [".clj", ".rhai"]);
        let endings =
            if Language::of_file(Path::new(name)).is_some() { &[""][..] } else { &endings };
        let spellings = [name.to_owned(), name.replace('-', "_")];
        let mut candidates = endings.iter().flat_map(|ending| {
            spellings.iter().map(|name| folder.join(format!("{name}{ending}"))).collect::<Vec<_>>()
        });
        let path = candidates.find(|path| self.files().is_file(path)).ok_or_else(|| {
            Error::plain(format!("cannot find the module {name:?}")).with_help(format!(
                "looked for {}{}",
                folder.join(name).display(),
                endings.join(" and ")
            ))
        })?;
        let source = Rc::new(self.read_unless_running(&path)?);
        if let Some((_, loaded)) = self
            .modules
            .borrow()
            .loaded
            .get(&self.files().real_path(&path))
            .filter(|(known, _)| known.text == source.text)
        {
            return Ok(loaded.clone());
        }
        let loaded = self.while_running(&source, || match Language::of_file(&path) {
            Some(Language::Lisp) => {
                self.lisp.run_library(&name.replace('/', "."), &source).map(Loaded::Lisp)
            }
            _ => self.run_module(&source).map(Loaded::Rhai),
        })?;
        self.modules
            .borrow_mut()
            .loaded
            .insert(self.files().real_path(&path), (source, loaded.clone()));
        Ok(loaded)
    }

    fn run_module(&self, source: &Rc<Source>) -> lisp::Result<Rc<Module>> {
        let mut ast = self.compile(source)?;
        ast.set_source(&source.name);
        for function in ast.iter_functions() {
            self.origins
                .borrow_mut()
                .insert((source.name.clone(), function.name.to_owned()), Rc::clone(source));
        }
        let module = Module::eval_ast_as_new(Scope::new(), &ast, &self.engine.borrow());
        let module = Rc::new(module.map_err(|error| self.lisp_error(error, Some(source)))?);
        // The closures that it hands out must stay callable from outside it.
        let closures = closures_of(&AST::new_from_module(Rc::clone(&module)));
        self.functions.borrow_mut().combine(closures).clear_source();
        Ok(module)
    }

    /// A Lisp library as a Rhai module.
    fn module_of(&self, namespace: &Namespace) -> lisp::Result<Rc<Module>> {
        let mut vars = namespace.vars();
        // Where both `foo` and `foo?` exist, the former comes last and wins.
        vars.sort_by_key(|var| std::cmp::Reverse(var.name.as_str()));
        let spelt = vars
            .into_iter()
            .filter(|var| !var.is_macro.get())
            .filter_map(|var| Some((rhai_spelling(var.name.as_str())?, var)));
        let (values, functions): (BTreeMap<_, _>, BTreeMap<_, _>) =
            spelt.partition(|(_, var)| var.holds_data());
        let stubs = self
            .stubs(functions.into_iter().filter(|(name, _)| rhai::is_valid_function_name(name)));
        let mut module = Module::eval_ast_as_new(Scope::new(), &stubs, &self.engine.borrow())
            .map_err(|error| self.lisp_error(error, None))?;
        for (name, var) in values {
            // An endless sequence must not keep the rest of the library from loading.
            if let Ok(value) = self.to_rhai_within(&var.value()?, &mut 1_000_000) {
                module.set_var(name, value);
            }
        }
        module.build_index();
        Ok(module.into())
    }

    /// A library for Lisp's `require`.
    pub fn library(&self, name: &str, from: Option<&Source>) -> lisp::Result<Rc<Namespace>> {
        let module = match self.open(name, from, Language::Lisp)? {
            Loaded::Lisp(namespace) => return Ok(namespace),
            Loaded::Rhai(module) => module,
        };
        let mut members = Vec::new();
        for (name, value) in module.iter_var() {
            members.push((lisp_spelling(name), self.to_lisp(value)?));
        }
        for function in AST::new_from_module(Rc::clone(&module)).iter_functions() {
            let (module, name) = (Rc::clone(&module), function.name.to_owned());
            let member = self.lisp_function(&lisp_spelling(function.name), move |rhai, args| {
                let mut global = rhai.global_runtime_state().clone();
                global.lib.push(Rc::clone(&module));
                let inside = NativeCallContext::new_with_all_fields(
                    rhai.engine(),
                    "",
                    None,
                    &global,
                    Position::NONE,
                );
                inside.call_fn_raw(&name, false, false, &mut args.iter_mut().collect::<Vec<_>>())
            });
            members.extend(
                ["", "?"].map(|mark| (function.name.replace('_', "-") + mark, member.clone())),
            );
        }
        Ok(Namespace::of(name, members))
    }
}
