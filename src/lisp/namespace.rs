//! What names mean.
//!
//! Entries, scripts and `load-file` all share one namespace, whatever `ns` calls it, because that
//! is the one that the host sees. Only a library that is required or imported gets its own.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::core::{self, Definition, left_out};
use super::data::{Name, classes};
use super::{Error, ErrorKind, Lisp, Value, Var};
use crate::suggest::nearest_function;

#[derive(Clone)]
pub enum Meaning {
    Var(Rc<Var>),
    Core(&'static Definition),
}

#[derive(Clone)]
pub(super) enum Library {
    Core(&'static str),
    User(Rc<Namespace>),
}

#[derive(Default)]
pub struct Namespace {
    /// Every name that `ns` has given it, the present one last.
    names: RefCell<Vec<Name>>,
    pub(super) vars: RefCell<FxHashMap<&'static str, Rc<Var>>>,
    pub(super) referred: RefCell<FxHashMap<&'static str, Meaning>>,
    pub(super) aliases: RefCell<FxHashMap<&'static str, Library>>,
    /// The full name of each class that was imported.
    pub(super) imports: RefCell<FxHashMap<&'static str, Name>>,
}

impl Namespace {
    pub(super) fn new(name: &str) -> Rc<Self> {
        Rc::new(Self { names: vec![Name::new(name)].into(), ..Self::default() })
    }

    /// A library of the host's functions and values.
    pub fn of(name: &str, members: impl IntoIterator<Item = (String, Value)>) -> Rc<Self> {
        let library = Self::new(name);
        for (name, value) in members {
            library.add(Name::new(&name)).define(value);
        }
        library
    }

    pub(super) fn name(&self) -> Name {
        self.names.borrow().last().copied().unwrap_or_else(|| Name::new("user"))
    }

    pub(super) fn rename(&self, name: &str) {
        self.names.borrow_mut().push(Name::new(name));
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.names.borrow().iter().any(|known| known.as_str() == name)
    }

    pub fn var(&self, name: &str) -> Option<Rc<Var>> {
        self.vars.borrow().get(name).cloned()
    }

    pub fn vars(&self) -> Vec<Rc<Var>> {
        self.vars.borrow().values().cloned().collect()
    }

    fn add(&self, name: Name) -> Rc<Var> {
        let mut vars = self.vars.borrow_mut();
        Rc::clone(vars.entry(name.as_str()).or_insert_with(|| Var::new(self.name(), name)))
    }
}

impl Library {
    pub(super) fn member(&self, name: &str) -> Option<Meaning> {
        match self {
            Library::Core(library) => core::member(library, name).map(Meaning::Core),
            Library::User(namespace) => namespace.var(name).map(Meaning::Var),
        }
    }

    pub(super) fn members(&self) -> Vec<&'static str> {
        match self {
            Library::Core(library) => core::all()
                .filter_map(|core| core.name.strip_prefix(library)?.strip_prefix('/'))
                .collect(),
            Library::User(namespace) => namespace.vars.borrow().keys().copied().collect(),
        }
    }
}

impl Lisp {
    pub(super) fn namespace(&self) -> Rc<Namespace> {
        Rc::clone(&self.current.borrow())
    }

    /// What a global name means in the current namespace.
    pub fn resolve(&self, name: Name) -> Option<Meaning> {
        let here = self.namespace();
        match name.parts() {
            (Some(qualifier), local) if here.is_called(qualifier) => self.resolve(Name::new(local)),
            (Some(qualifier), local) => self.library(qualifier)?.member(local),
            (None, text) if let Some(var) = here.var(text) => Some(Meaning::Var(var)),
            (None, text) => {
                let referred = here.referred.borrow().get(text).cloned();
                referred.or_else(|| self.adopt(&here, name))
            }
        }
    }

    /// Looks in the host and the core. Whatever the host has gets a var, so that it can be redefined.
    fn adopt(&self, here: &Rc<Namespace>, name: Name) -> Option<Meaning> {
        let host = self.host().ok()?;
        let text = name.as_str();
        let sees_user = Rc::ptr_eq(here, &self.shared);
        let function = host.function(text).filter(|_| sees_user);
        let variable = host.variable(text).filter(|_| sees_user);
        let core = core::find(text).filter(|_| !host.has_own(text));
        if let (None, None, Some(core)) = (&function, &variable, core) {
            return Some(Meaning::Core(core));
        }
        let is_borrowed = function.is_none() && variable.is_none();
        let function = function.or_else(|| core?.function(self)).or_else(|| host.builtin(text));
        if function.is_none() && variable.is_none() {
            return None;
        }
        let var = self.add_var(here, name);
        function.into_iter().for_each(|function| var.define(function));
        variable.into_iter().for_each(|(fetch, holds_function)| var.link(fetch, holds_function));
        var.is_borrowed.set(is_borrowed);
        Some(Meaning::Var(var))
    }

    fn add_var(&self, here: &Rc<Namespace>, name: Name) -> Rc<Var> {
        here.var(name.as_str()).unwrap_or_else(|| {
            let var = here.add(name);
            if let (true, Ok(host)) = (Rc::ptr_eq(here, &self.shared), self.host()) {
                host.added(&var);
            }
            var
        })
    }

    /// The var that `def` sets. Until it is set, the name keeps its old meaning.
    pub fn intern(&self, name: Name) -> Rc<Var> {
        let before = self.resolve(name);
        let here = self.namespace();
        let var = self.add_var(&here, name);
        if let Some(Meaning::Core(core)) = before
            && let Some(function) = core.function(self)
        {
            var.define(function);
            var.is_borrowed.set(true);
        }
        var
    }

    /// Each namespace has a var of its own for a built-in. These are all that stand for the same as `var`.
    pub(super) fn vars_like(&self, var: &Rc<Var>) -> Vec<Rc<Var>> {
        if !var.is_borrowed.get() {
            return vec![Rc::clone(var)];
        }
        let libraries = self.libraries.borrow();
        let all = libraries.iter().chain([&self.shared]).filter_map(|it| it.var(var.name.as_str()));
        all.filter(|other| other.is_borrowed.get()).collect()
    }

    /// The var that holds the class of a record, given as `Card` or as `my_game.Card`.
    pub(super) fn record_var(&self, name: Name) -> Option<Rc<Var>> {
        let (home, local) = match self.imported(name).as_str().rsplit_once('.') {
            Some((package, local)) => {
                let is_home = |it: &&Rc<Namespace>| {
                    it.is_called(package) || it.is_called(&package.replace('_', "-"))
                };
                let libraries = self.libraries.borrow();
                (libraries.iter().chain([&self.shared]).rev().find(is_home).cloned()?, local)
            }
            None => (self.namespace(), name.as_str()),
        };
        home.var(local)
    }

    /// The class that a name stands for, if no var has it.
    pub fn class(&self, name: Name) -> Option<Value> {
        let known = || classes::named(self.imported(name).as_str()).map(Value::Class);
        let of_record = self.record_var(name).and_then(|var| var.value().ok());
        of_record.filter(|class| matches!(class, Value::Class(_))).or_else(known)
    }

    /// The full name of a class, if it was imported.
    fn imported(&self, name: Name) -> Name {
        self.namespace().imports.borrow().get(name.as_str()).copied().unwrap_or(name)
    }

    fn library(&self, name: &'static str) -> Option<Library> {
        let aliased = self.namespace().aliases.borrow().get(name).cloned();
        let libraries = self.libraries.borrow();
        let loaded = || libraries.iter().rfind(|it| it.is_called(name)).cloned().map(Library::User);
        aliased.or_else(|| core::library(name).map(Library::Core)).or_else(loaded)
    }

    /// Every global name that can be typed here.
    pub fn names(&self) -> Vec<String> {
        let here = self.namespace();
        let mut names: Vec<String> = core::all().map(|core| core.name.to_owned()).collect();
        names.extend(here.vars.borrow().keys().map(ToString::to_string));
        names.extend(here.referred.borrow().keys().map(ToString::to_string));
        for (alias, library) in here.aliases.borrow().iter() {
            names.extend(library.members().iter().map(|member| format!("{alias}/{member}")));
        }
        names.extend(self.host().map(|host| host.all_names()).unwrap_or_default());
        names
    }

    /// The error for a name that means nothing.
    pub(super) fn unknown(&self, name: Name, locals: &[Name]) -> Error {
        let text = name.as_str();
        let (qualifier, local) = name.parts();
        let library = qualifier.map(|qualifier| (qualifier, self.library(qualifier)));
        let in_full = match &library {
            Some((_, Some(Library::Core(library)))) => format!("{library}/{local}"),
            Some((class, None)) => format!("{}/{local}", self.imported(Name::new(class))),
            _ => self.imported(Name::new(text.strip_suffix('.').unwrap_or(text))).to_string(),
        };
        if left_out::includes(&in_full) || text.ends_with('.') {
            return left_out::error(format_args!("`{text}`"), &in_full);
        }
        let error =
            Error::plain(format!("unknown name `{text}`")).of_kind(ErrorKind::UnknownVariable);
        if let Some((alias, None)) = library {
            let library = core::all().find_map(|it| it.name.strip_suffix(local)?.strip_suffix('/'));
            let library = library.unwrap_or("its-library");
            return error.with_help(format!("first (require '[{library} :as {alias}])"));
        }
        let qualified = core::all().find(|core| core.name.rsplit('/').next() == Some(text));
        let qualified = qualified.map(|core| core.name.to_owned());
        let vars = self.namespace().vars().into_iter().filter(|var| !var.is_borrowed.get());
        let own = vars.map(|var| var.name).chain(locals.iter().copied());
        let own: Vec<_> = own.map(|name| name.to_string()).collect();
        match qualified.or_else(|| nearest_function(text, &own, self.names())) {
            None => {
                error.with_help(format!("define it first, or (declare {text}) if it comes later"))
            }
            name => error.suggesting(name),
        }
    }
}
