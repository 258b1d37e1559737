//! Shells that call each other's functions and share no other name, and built-ins that are closed.

use std::cell::OnceCell;

use super::bridge::functions;
use super::runtime::{Runtime, names};
use super::{Language, Shell};
use crate::lisp::{self, Definition, Name, Value, Var};
use crate::{builtins, spelling};

/// What a name can be made to call.
#[derive(Clone)]
pub struct Callee(Value);

impl Callee {
    /// One that fails with this message and this help.
    pub fn refusing(name: &str, message: String, help: String) -> Self {
        Self(Value::native(name, move |_| Err(lisp::Error::plain(&message).with_help(&help))))
    }
}

/// The core's function with this name, in either spelling.
fn in_core(name: &str) -> Option<&'static Definition> {
    let core = lisp::core::find(name).or_else(|| lisp::core::find(&spelling::in_lisp(name)));
    core.filter(|core| !core.is_syntax())
}

fn rhai_name(name: &str) -> String {
    names::stands_for(name).unwrap_or_default()
}

fn function_in(runtime: &Runtime, name: &str) -> Value {
    let in_lisp = runtime.names().lisp_function(name);
    in_lisp.map_or_else(|| functions::users(runtime, name, Vec::new()), Value::Var)
}

impl Shell {
    /// The user's function of this Rhai name, as it is when it is first called. The callee does
    /// not keep the shell alive.
    pub(crate) fn callee(&self, name: &str) -> Callee {
        let me = self.runtime.weak();
        let name = name.to_owned();
        let function = OnceCell::new();
        Callee(Value::native(names::in_lisp(&name), move |args| {
            let runtime = me.upgrade().ok_or_else(lisp::closed)?;
            function.get_or_init(|| function_in(&runtime, &name)).call(args)
        }))
    }

    /// Makes a Rhai name lead to `callee` in both languages, in place of all that it meant. Rhai
    /// must be told the `counts` of arguments with which it is called.
    pub(crate) fn link(&self, name: &str, counts: &[usize], callee: &Callee) {
        let in_lisp = spelling::in_lisp(name);
        for spelt in [&format!("{in_lisp}?"), &in_lisp, name] {
            if names::stands_for(spelt).is_some() {
                self.runtime.lisp().intern(Name::new(spelt)).define(callee.0.clone());
            }
        }

        let var = Var::new(Name::default(), Name::new(&in_lisp));
        var.define(callee.0.clone());
        self.runtime.rhai().library().link(name, var, counts);

        // After a dot, Rhai looks for the built-in.
        if builtins::find(name).is_some() {
            self.replace_natives(name, callee);
        }
    }

    /// Makes each call of a built-in, or of a language's own function, go to `refusal`. A function
    /// of the user's may still have the name.
    pub(crate) fn close(&self, name: &str, refusal: &Callee) {
        if let Some(core) = in_core(name) {
            self.runtime.lisp().close(core, refusal.0.clone());
        }
        self.replace_natives(&rhai_name(name), refusal);
    }

    /// Whether [`Self::close`] would find anything.
    pub(crate) fn can_close(&self, name: &str) -> bool {
        in_core(name).is_some() || self.runtime.rhai().has_native(&rhai_name(name))
    }

    /// Whether a Rhai name means something in `language` before anything is defined.
    pub(crate) fn is_built_in(&self, name: &str, language: Language) -> bool {
        match language {
            Language::Rhai => self.runtime.rhai().has_native(name),
            Language::Lisp => {
                builtins::find(name).is_some()
                    || lisp::core::find(&spelling::in_lisp(name)).is_some()
            }
        }
    }

    /// The Lisp reaches the built-ins through Rhai, so this holds for both languages.
    fn replace_natives(&self, name: &str, callee: &Callee) {
        let types_of = |function: rhai::FuncInfo| {
            (function.metadata.name == name).then(|| function.metadata.param_types.to_vec())
        };
        let signatures = self.runtime.rhai().engine().collect_fn_metadata(None, types_of, true);

        for types in signatures {
            let me = self.runtime.weak();
            let function = callee.0.clone();
            self.runtime.rhai().engine_mut().register_raw_fn(name, types, move |rhai, args| {
                let runtime = me.upgrade().ok_or("the shell is gone")?;
                functions::call_lisp(&runtime, &rhai, &function, args)
            });
        }
    }
}
