//! What names mean.
//!
//! Entries, scripts and `load-file` all share one namespace, whatever `ns` calls it, because that
//! is the one that the host sees. Only a library that is required or imported gets its own.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::core::{self, Definition};
use super::data::Name;
use super::{Error, Lisp, Result, Value, Var};
use crate::source::Source;
use crate::suggest::nearest;

#[derive(Clone)]
pub enum Meaning {
    Var(Rc<Var>),
    Core(&'static Definition),
}

#[derive(Clone)]
enum Library {
    Core(&'static str),
    User(Rc<Namespace>),
}

pub struct Namespace {
    /// Every name that `ns` has given it, the present one last.
    names: RefCell<Vec<Name>>,
    vars: RefCell<FxHashMap<&'static str, Rc<Var>>>,
    referred: RefCell<FxHashMap<&'static str, Meaning>>,
    aliases: RefCell<FxHashMap<&'static str, Library>>,
}

impl Namespace {
    pub(super) fn new(name: &str) -> Rc<Self> {
        let (vars, referred, aliases) = Default::default();
        Rc::new(Self { names: RefCell::new(vec![Name::new(name)]), vars, referred, aliases })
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
        Rc::clone(
            self.vars
                .borrow_mut()
                .entry(name.as_str())
                .or_insert_with(|| Var::new(self.name(), name)),
        )
    }
}

impl Library {
    fn member(&self, name: &str) -> Option<Meaning> {
        match self {
            Library::Core("clojure.core") => core::find(name).map(Meaning::Core),
            Library::Core("Math") if name != "abs" => Library::Core("clojure.math").member(name),
            Library::Core(library) => core::find(&format!("{library}/{name}")).map(Meaning::Core),
            Library::User(namespace) => namespace.var(name).map(Meaning::Var),
        }
    }

    fn members(&self) -> Vec<&'static str> {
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
            (None, text) => {
                let own = here
                    .var(text)
                    .map(Meaning::Var)
                    .or_else(|| here.referred.borrow().get(text).cloned());
                own.or_else(|| self.adopt(&here, name))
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
        let core = core::find(text);
        if let (None, None, Some(core)) = (&function, &variable, core) {
            return Some(Meaning::Core(core));
        }
        let function = function.or_else(|| core?.function(self)).or_else(|| host.builtin(text));
        if function.is_none() && variable.is_none() {
            return None;
        }
        let var = self.add_var(here, name);
        function.into_iter().for_each(|function| var.define(function));
        variable.into_iter().for_each(|(fetch, holds_function)| var.link(fetch, holds_function));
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
        }
        var
    }

    fn library(&self, name: &'static str) -> Option<Library> {
        let aliased = self.namespace().aliases.borrow().get(name).cloned();
        let loaded = || {
            self.libraries.borrow().iter().rev().find(|library| library.is_called(name)).cloned()
        };
        aliased
            .or_else(|| core::has_library(name).then_some(Library::Core(name)))
            .or_else(|| loaded().map(Library::User))
    }

    /// One argument of `require`: `library` or `[library :as alias :refer [names]]`.
    pub(super) fn require(&self, spec: &Value, refers_all: bool) -> Result<()> {
        let parts = if spec.is_sequential() { spec.items()? } else { vec![spec.clone()] };
        let misshapen = || {
            Error::argument(
                "require takes a quoted library, as in (require '[clojure.string :as str])",
            )
        };
        let (head, options) = parts.split_first().ok_or_else(misshapen)?;
        let name = head.symbol_name().ok_or_else(misshapen)?;
        let library = self
            .load_library(name, head.span().map(|span| &*span.source))
            .map_err(|error| error.at(head.span()))?;
        let here = self.namespace();
        here.aliases.borrow_mut().insert(name, library.clone());
        let mut referred = if refers_all { library.members() } else { Vec::new() };
        for option in options.chunks(2) {
            match (option[0].keyword_name(), option.get(1).ok_or_else(misshapen)?) {
                (Some("as"), alias) => {
                    here.aliases
                        .borrow_mut()
                        .insert(alias.symbol_name().ok_or_else(misshapen)?, library.clone());
                }
                (Some("refer"), Value::Keyword(_)) => referred = library.members(),
                (Some("refer" | "only"), names) => {
                    referred = names.items()?.iter().filter_map(Value::symbol_name).collect()
                }
                _ => {
                    return Err(Error::unsupported(format_args!(
                        "{} in require",
                        option[0].glimpse()
                    )));
                }
            }
        }
        for member in referred {
            let meaning = library
                .member(member)
                .ok_or_else(|| self.unknown(Name::new(&format!("{name}/{member}")), &[]))?;
            here.vars.borrow_mut().remove(member);
            here.referred.borrow_mut().insert(member, meaning);
        }
        Ok(())
    }

    fn load_library(&self, name: &'static str, from: Option<&Source>) -> Result<Library> {
        if core::has_library(name) {
            Ok(Library::Core(name))
        } else if name.starts_with("clojure.") {
            Err(Error::unsupported(name))
        } else if self.namespace().is_called(name) {
            Ok(Library::User(self.namespace()))
        } else {
            self.host()?.require(&name.replace('.', "/"), from).map(Library::User)
        }
    }

    /// Every global name that can be typed here.
    pub fn names(&self) -> Vec<String> {
        let here = self.namespace();
        let mut names: Vec<String> = core::all().map(|core| core.name.to_owned()).collect();
        names.extend(
            here.vars
                .borrow()
                .keys()
                .chain(here.referred.borrow().keys())
                .map(|&name| name.to_owned()),
        );
        for (alias, library) in here.aliases.borrow().iter() {
            names.extend(library.members().iter().map(|member| format!("{alias}/{member}")));
        }
        names.extend(self.host().map(|host| host.all_names()).unwrap_or_default());
        names
    }

    /// The error for a name that means nothing.
    pub(super) fn unknown(&self, name: Name, locals: &[Name]) -> Error {
        let text = name.as_str();
        let library = name.parts().0.map(|qualifier| (qualifier, self.library(qualifier)));
        let in_full = match &library {
            Some((_, Some(Library::Core(library)))) => format!("{library}/{}", name.parts().1),
            _ => text.to_owned(),
        };
        if core::is_left_out(&in_full) {
            return Error::unsupported(format_args!("`{text}`"));
        }
        let error = Error::plain(format!("unknown name `{text}`"));
        if let Some((alias, None)) = library {
            let library = core::all()
                .find_map(|core| core.name.strip_suffix(name.parts().1)?.strip_suffix('/'));
            return error.with_help(format!(
                "first (require '[{} :as {alias}])",
                library.unwrap_or("its-library")
            ));
        }
        let qualified = core::all()
            .find(|core| core.name.rsplit('/').next() == Some(text))
            .map(|core| core.name.to_owned());
        let names = self.names().into_iter().chain(locals.iter().map(Name::to_string));
        match qualified.or_else(|| nearest(text, names)) {
            None => {
                error.with_help(format!("define it first, or (declare {text}) if it comes later"))
            }
            name => error.suggesting(name),
        }
    }
}
