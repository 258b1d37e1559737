//! Calls of functions, of methods and of a module's members.

use rhai::{AST, Expr, FnCallExpr, Namespace, Position};

use super::{Name, Walk};
use crate::builtins::{self, Shape};
use crate::lisp::{self, Error, ErrorKind};
use crate::shell::Language;
use crate::shell::bridge::errors;
use crate::shell::checks::shape::is_among;
use crate::shell::rhai::library::is_closure;
use crate::shell::rhai::tree::Link;
use crate::shell::runtime::Loaded;
use crate::shell::runtime::vocabulary;
use crate::shell::syntax::habits;
use crate::spelling;
use crate::suggest::nearest;

/// What Rhai's interpreter answers by itself.
const KEYWORDS: &str = "Fn call curry eval type_of is_shared is_def_var is_def_fn";
/// Rhai's functions that change their first argument and give nothing, those that may add to it first.
const FILLERS: &str = "push append insert pad splice set mixin fill_with";
const CHANGERS: &str =
    "clear sort sort_by reverse dedup truncate chop trim replace make_upper make_lower crop";

/// A name in a module, with a usage if it is a function's.
type Member = (String, Option<String>);

impl Walk<'_> {
    fn has_own(&self, name: &str, count: usize) -> bool {
        self.functions.get(name).is_some_and(|own| own.iter().any(|it| it.params.len() == count))
            || (self.runtime.names().definer(name).is_some() && self.runtime.accepts(name, count))
    }

    /// Whether a map may hold a closure under this name.
    fn may_be_key(&self, name: &Name) -> bool {
        self.facts.words.contains(name) || self.facts.added.contains(name)
    }

    /// The shape of what a chain begins with, which its first method may change.
    pub(super) fn receiver(&mut self, root: &Expr, links: &[Link]) -> Shape {
        let method = links.iter().find_map(|link| match &link.operand {
            Expr::MethodCall(call, _) if !link.is_index => Some(call),
            _ => None,
        });
        match method {
            Some(call) if self.has_own(&call.name, call.args.len()) || call.name == "call" => {
                self.reshape(root, |_| Shape::Unknown);
                self.expr(root)
            }
            Some(call) if self.may_be_key(&call.name) => {
                let fills = is_among(&call.name, FILLERS);
                self.reshape(root, |old| if fills { old.filled() } else { old });
                self.expr(root)
            }
            Some(call) => self.first_argument(root, &call.name),
            None => self.expr(root),
        }
    }

    fn first_argument(&mut self, root: &Expr, native: &str) -> Shape {
        match is_among(native, FILLERS) {
            true => self.change(root, Shape::filled),
            false if is_among(native, CHANGERS) => self.change(root, |old| old),
            // Its closure has each item as `this`, and may add to it.
            false if native == "for_each" => {
                self.reshape(root, Shape::filled);
                self.expr(root)
            }
            false => self.expr(root),
        }
    }

    pub(super) fn call(&mut self, call: &FnCallExpr, at: Position) -> Shape {
        let name = &call.name;
        let count = call.args.len();
        let is_operator =
            call.op_token.is_some() || !name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        self.calls += usize::from(!is_operator);
        if call.capture_parent_scope {
            self.facts.unsealed.insert(name.clone());
            self.variables.iter_mut().for_each(|variable| variable.is_copy = false);
        }
        if call.is_qualified() {
            self.member(&call.namespace, name, Some(count), at);
        }
        if is_operator || call.is_qualified() || self.has_own(name, count) {
            self.all(&call.args);
            return Shape::Unknown;
        }
        self.facts.has_eval |= name == "eval";
        self.facts.asks_for_names |= name.starts_with("is_def_");
        let first = call.args.first().map_or(Shape::Unknown, |arg| self.first_argument(arg, name));
        self.of_library(first, call, false, at)
    }

    pub(super) fn method(&mut self, receiver: Shape, call: &FnCallExpr, at: Position) -> Shape {
        self.calls += 1;
        if self.has_own(&call.name, call.args.len()) {
            self.all(&call.args);
            return Shape::Unknown;
        }
        self.of_library(receiver, call, true, at)
    }

    /// A call that no function of the user's takes. Its `first` argument has been walked over.
    fn of_library(&mut self, first: Shape, call: &FnCallExpr, dotted: bool, at: Position) -> Shape {
        let name = &call.name;
        let receiver = dotted.then_some(first);
        let count = call.args.len() + usize::from(dotted);
        let may_be_held = receiver == Some(Shape::Unknown) && self.may_be_key(name);
        let is_known =
            is_among(name, KEYWORDS) || self.natives.contains(&(name.to_string(), count));
        if !is_known && !may_be_held && !self.is_asked_for(name) {
            self.slip(at, || self.no_function(name, count, receiver, at));
        }
        let builtin = builtins::find(name).filter(|_| is_known && !may_be_held);
        let (result, item) = first.through(if name == "remove" { "get" } else { name }, builtin);
        let item_place = usize::from(name == "reduce");
        for (place, arg) in (usize::from(dotted)..).zip(&call.args) {
            if let (Expr::Map(map, _), Some(builtin)) = (arg, builtin) {
                for key in map.1.keys() {
                    let own = map.0.iter().find(|(it, _)| it.name == key.as_str());
                    let at = own.map_or(arg.position(), |(it, _)| it.pos);
                    self.slip(at, || builtin.refusal_of_key(place, key).map(Error::plain));
                }
            }
            if place > 0 && self.closure(arg, Some((item_place, item))).is_none() {
                self.expr(arg);
            }
        }
        result
    }

    fn no_function(
        &self,
        name: &str,
        count: usize,
        receiver: Option<Shape>,
        at: Position,
    ) -> Option<Error> {
        let own = self.functions.get(name).into_iter().flatten();
        let mut usages: Vec<_> = own.map(|it| Language::Rhai.call(name, &it.params)).collect();
        if usages.is_empty() {
            usages = vocabulary::usages(self.runtime, name, Language::Rhai);
        }
        if receiver.is_some() && self.has_own(name, count) {
            return Some(errors::called_with_dot(name, &usages));
        } else if !usages.is_empty() {
            return Some(lisp::arity_error(name, count, &usages[..usages.len().min(4)]));
        }
        let own: Vec<_> = self.functions.keys().copied().filter(|name| !is_closure(name)).collect();
        let variables = if receiver.is_some() { Vec::new() } else { self.variable_names() };
        let error = errors::unknown_function(self.runtime, name, &variables, &own);
        // Another file may have made the map, with a method of this name. Only a near miss tells.
        let sources = &self.check().borrow().sources;
        let is_foreign = receiver == Some(Shape::Unknown)
            && (!self.facts.is_program
                || self.facts.modules.values().any(|it| it.1.is_none())
                || sources.iter().any(|it| it.name != self.source.name && it.text.contains(name)));
        let has_advice = || {
            crate::shell::rhai::span(Some(self.source), at)
                .and_then(|at| habits::advice(error.kind, &at))
        };
        (!is_foreign || !error.help.is_empty() || has_advice().is_some()).then_some(error)
    }

    /// Checks `module::name`, which is called with `count` arguments or else read.
    pub(super) fn member(&self, path: &Namespace, name: &str, count: Option<usize>, at: Position) {
        let alias = path.root();
        let imports = self.facts.modules.values();
        let modules: Vec<_> = imports.clone().filter(|it| it.0 == alias).map(|it| &it.1).collect();
        let unknown = |what| Error::plain(what).of_kind(ErrorKind::UnknownMember);
        if self.facts.has_eval {
            return;
        } else if modules.is_empty() && alias != "global" {
            let error = unknown(format!("unknown module `{alias}`"))
                .suggesting(nearest(alias, imports.map(|it| it.0.as_str())))
                .with_help(format!("a module comes from `import \"FILE\" as {alias};`"));
            return self.slip(path.position(), || Some(error));
        }
        let error = || {
            let mut members = Vec::new();
            for module in &modules {
                members.extend(self.members(module.as_ref()?, name, count)?);
            }
            if modules.is_empty() {
                members.extend(self.facts.constants.iter().map(|it| (it.to_string(), None)));
            }
            let usages = members.iter().filter(|it| it.0 == name).map(|it| it.1.clone());
            match (count, usages.collect::<Option<Vec<_>>>()) {
                (None, None) => None,
                (Some(count), Some(usages)) if !usages.is_empty() => {
                    Some(lisp::arity_error(name, count, &usages))
                }
                _ => {
                    let what = count.map_or("constant", |_| "function");
                    let near = nearest(name, members.iter().map(|it| &it.0));
                    Some(unknown(format!("`{alias}` has no {what} `{name}`")).suggesting(near))
                }
            }
        };
        self.slip(at, || error().filter(|_| path.path.len() == 1));
    }

    /// None if this use of `name` fits or may.
    fn members(&self, module: &Loaded, name: &str, count: Option<usize>) -> Option<Vec<Member>> {
        let mut members = Vec::new();
        match module {
            Loaded::Rhai(module) => {
                members.extend(module.iter_var().map(|(name, _)| (name.to_owned(), None)));
                let ast = AST::new_from_module(module.clone());
                for it in ast.iter_functions().filter(|it| !is_closure(it.name)) {
                    (it.name != name || Some(it.params.len()) != count).then_some(())?;
                    members
                        .push((it.name.to_owned(), Some(Language::Rhai.call(it.name, &it.params))));
                }
            }
            Loaded::Lisp(_) if self.check().borrow().is_open => return None,
            Loaded::Lisp(namespace) => {
                for var in namespace.vars().iter().filter(|var| !var.is_borrowed.get()) {
                    let Some(own) = spelling::in_rhai(var.name.as_str()) else { continue };
                    (own != name || count.is_some_and(|count| !var.accepts(count))).then_some(())?;
                    members.push((own, var.function().map(|it| it.usages().join(" or "))));
                }
            }
        }
        Some(members)
    }
}
