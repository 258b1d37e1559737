//! Other files: Rhai's `import`, and Lisp's `require` and `load-file`. Each takes either language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use rhai::{AST, Engine, GlobalRuntimeState, Module, ModuleResolver, Position, Scope};

use crate::lisp::{self, Error, Namespace};
use crate::platform::Files;
use crate::shell::Language;
use crate::shell::bridge::convert::{Keys, ToRhai, to_lisp};
use crate::shell::bridge::{errors as rhai_errors, functions};
use crate::shell::checks::rhai::{Unit, foresee};
use crate::shell::rhai::interpreter::{self, RhaiResult};
use crate::shell::rhai::tracing;
use crate::shell::runtime::{EitherValue, Loaded, Runtime, names};
use crate::source::Source;
use crate::spelling;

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
    ) -> RhaiResult<Rc<Module>> {
        let runtime = self.0.upgrade().ok_or("the shell is gone")?;
        let importer = importer.and_then(|name| runtime.modules.named(name));
        let loaded = open(&runtime, path, importer.as_deref(), Language::Rhai);
        let module = loaded.and_then(|loaded| match loaded {
            Loaded::Rhai(module) => Ok(module),
            Loaded::Lisp(namespace) => module_of(&runtime, &namespace),
        });
        module.map_err(|error| runtime.context().raise(error))
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        _: &mut Scope,
        path: &str,
        position: Position,
    ) -> RhaiResult<Rc<Module>> {
        let module = self.resolve(engine, global.source(), path, position)?;
        // The running code knows only the functions that there were when it started.
        let runtime = self.0.upgrade().ok_or("the shell is gone")?;
        global.lib.push(runtime.rhai().library().closures());
        // Of two imports with one alias, Rhai's parser has picked the first; a search finds the last.
        global.always_search_scope |= global.num_imports() > 0;
        Ok(module)
    }
}

fn read_unless_running(runtime: &Runtime, path: &Path) -> lisp::Result<Source> {
    // Where only modules may be read, any other file meets the lock.
    let is_module = Language::of_file(path).is_some();
    let files = if is_module { runtime.files().of_modules() } else { runtime.files() };

    let real = |path: &Path| files.real_path(path);
    if runtime.modules.running.borrow().iter().any(|it| real(Path::new(&it.name)) == real(path)) {
        let message = format!("{} loads itself: its imports are circular", path.display());
        return Err(Error::plain(message));
    }
    Ok(Source::read(files, path)?)
}

/// Runs a file in the shared namespace. It is looked for in the working folder, then beside the script.
pub fn load(runtime: &Runtime, path: &Path) -> lisp::Result<EitherValue> {
    let beside = runtime.modules.folder_of(None).join(path);
    let files = runtime.files().of_modules();
    let is_beside = files.kind(path).is_none() && files.kind(&beside).is_some();
    let source = read_unless_running(runtime, if is_beside { &beside } else { path })?;
    let language = Language::of_script(&source, None);
    super::run(runtime, &Rc::new(source), language)
}

/// Where a Clojure project keeps its namespaces: `src` and `test`, seen from in or beside one of them.
fn source_roots(files: &Files, folder: &Path) -> Vec<PathBuf> {
    let whole = files.real_path(&folder.join("."));
    let is_root = |path: &&Path| path.ends_with("src") || path.ends_with("test");
    let root = folder.ancestors().chain(whole.ancestors()).find(is_root);
    let project = root.and_then(Path::parent).unwrap_or(folder);
    vec![project.join("src"), project.join("test")]
}

/// The file of the module `name`. Without an ending, one in the `asking` language comes first.
pub fn find(files: &Files, folder: &Path, name: &str, asking: Language) -> lisp::Result<PathBuf> {
    let endings = asking.pick([".rhai", ".clj"], [".clj", ".rhai"]);
    let endings = if Language::of_file(Path::new(name)).is_some() { &[""][..] } else { &endings };
    let spellings = [name.to_owned(), spelling::in_file_name(name)];
    let names = endings.iter().flat_map(|ending| spellings.clone().map(|name| name + *ending));
    let roots = asking.pick(Vec::new(), source_roots(files, folder));
    let folders = [folder].into_iter().chain(roots.iter().map(PathBuf::as_path));
    let mut candidates = folders.flat_map(|folder| names.clone().map(|file| folder.join(file)));
    candidates.find(|path| files.is_file(path)).ok_or_else(|| {
        let help = format!("looked for {}{}", folder.join(name).display(), endings.join(" and "));
        Error::plain(format!("cannot find the module {name:?}")).with_help(help)
    })
}

/// Loads `name` from beside `from`.
pub fn open(
    runtime: &Runtime,
    name: &str,
    from: Option<&Source>,
    asking: Language,
) -> lisp::Result<Loaded> {
    let files = runtime.files().of_modules();
    files.permit_reading(Path::new(name))?;
    let path = find(files, &runtime.modules.folder_of(from), name, asking)?;
    let source = Rc::new(read_unless_running(runtime, &path)?);
    let known = &runtime.modules.loaded;
    let real = files.real_path(&path);
    if let Some((_, loaded)) = known.borrow().get(&real).filter(|it| it.0.text == source.text) {
        return Ok(loaded.clone());
    }
    runtime.note_checked(&source);
    let loaded = runtime.modules.while_running(&source, || match Language::of_file(&path) {
        Some(Language::Lisp) => {
            runtime.lisp().run_library(&name.replace('/', "."), &source).map(Loaded::Lisp)
        }
        _ if runtime.lisp().check.get().is_some() => {
            super::checking::module(runtime, &source).map(Loaded::Rhai)
        }
        _ => run_module(runtime, &source).map(Loaded::Rhai),
    })?;
    known.borrow_mut().insert(real, (source, loaded.clone()));
    Ok(loaded)
}

fn run_module(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<Rc<Module>> {
    let written = super::parse(runtime, source)?;
    foresee(runtime, source, &written, Unit::Module);
    let mut ast = super::prepared(runtime, source, &written, true);
    ast.set_source(&source.name);
    runtime.rhai().library().announce_module(&ast, source);
    if tracing::wants_copies() {
        let copies = tracing::functions(&ast, |_| Some(Rc::clone(source)));
        ast.combine(copies).set_source(&source.name);
    }
    let module = Module::eval_ast_as_new(Scope::new(), &ast, &runtime.rhai().engine());
    let module =
        Rc::new(module.map_err(|error| rhai_errors::to_lisp(runtime, error, Some(source)))?);
    runtime.rhai().library().add_closures(&module);
    Ok(module)
}

/// A Lisp library as a Rhai module.
fn module_of(runtime: &Runtime, namespace: &Namespace) -> lisp::Result<Rc<Module>> {
    let mut vars = namespace.vars();
    // Where both `foo` and `foo?` exist, the former comes last and wins.
    vars.sort_by_key(|var| std::cmp::Reverse(var.name.as_str()));
    vars.retain(|var| !var.is_macro.get());
    let spelt = vars.into_iter().filter_map(|it| Some((spelling::in_rhai(it.name.as_str())?, it)));
    let (values, functions): (BTreeMap<_, _>, BTreeMap<_, _>) =
        spelt.partition(|(_, var)| var.holds_data());
    let functions = functions.into_iter().filter(|(name, _)| rhai::is_valid_function_name(name));
    let mut stubs = runtime.rhai().library().stubs(functions);
    stubs.set_source("a Lisp library");
    let mut module = Module::eval_ast_as_new(Scope::new(), &stubs, &runtime.rhai().engine())
        .map_err(|error| rhai_errors::to_lisp(runtime, error, None))?;
    for (name, var) in values {
        // An endless sequence must not keep the rest of the library from loading.
        if let Ok(value) = ToRhai::new(runtime).within(1_000_000).value(&var.value()?) {
            module.set_var(name, value);
        }
    }
    module.build_index();
    Ok(module.into())
}

/// A library for Lisp's `require`.
pub fn library(
    runtime: &Runtime,
    name: &str,
    from: Option<&Source>,
) -> lisp::Result<Rc<Namespace>> {
    let module = match open(runtime, name, from, Language::Lisp)? {
        Loaded::Lisp(namespace) => return Ok(namespace),
        Loaded::Rhai(module) => module,
    };
    let mut members = Vec::new();
    for (name, value) in module.iter_var() {
        members.push((names::in_lisp(name), to_lisp(runtime, value)?));
    }
    for function in AST::new_from_module(Rc::clone(&module)).iter_functions() {
        let module = Rc::clone(&module);
        let name = function.name.to_owned();
        let in_lisp = names::in_lisp(&name);
        let member = functions::for_lisp(runtime, &in_lisp, Keys::Fields, move |rhai, args| {
            let mut global = rhai.global_runtime_state().clone();
            global.lib.push(Rc::clone(&module));
            let inside = interpreter::context(rhai.engine(), &global);
            inside.call_fn_raw(&name, false, false, &mut functions::borrowed(args))
        });
        let spellings = ["", "?"].map(|mark| spelling::in_lisp(function.name) + mark);
        members.extend(spellings.map(|spelling| (spelling, member.clone())));
    }
    Ok(Namespace::of(name, members))
}
