//! Imports, and the members of modules.

use rhai::{AST, Expr, Namespace, Position};

use super::walk::Walk;
use super::{Name, Unit};
use crate::lisp::{self, Error, ErrorKind};
use crate::shell::Language;
use crate::shell::rhai::library::is_closure;
use crate::shell::runtime::Loaded;
use crate::spelling;
use crate::suggest::nearest;

/// A name in a module, with a usage if it is a function's.
type Member = (String, Option<String>);

impl<'a> Walk<'a> {
    pub fn import(&mut self, path: &'a Expr, alias: &Name) {
        self.expr(path);
        let at = path.position();
        if self.facts.modules.contains_key(&at) {
            return;
        }

        let loaded = match path {
            Expr::StringConstant(name, _) => (self.importer)(name),
            _ => None,
        };
        // Only the first walk loads it, so this cannot wait for the last.
        if let Some(Err(error)) = &loaded
            && error.stop.is_none()
        {
            self.code.report(at, || Some(error.clone()));
        }
        self.facts.modules.insert(at, (alias.clone(), loaded.and_then(Result::ok)));
    }

    /// Checks `module::name`, which is called with `count` arguments or else read.
    pub fn member(&self, path: &Namespace, name: &str, count: Option<usize>, at: Position) {
        // A later entry may import the module, perhaps anew, or declare the constant.
        if self.facts.has_eval || self.may_run_later() {
            return;
        }

        let alias = path.root();
        let imports = self.facts.modules.values().filter(|(own, _)| own == alias);
        let mut modules: Vec<_> = imports.map(|(_, module)| module.clone()).collect();
        if modules.is_empty() {
            modules.extend(self.earlier_import(alias).map(Some));
        }

        if modules.is_empty() && alias != "global" {
            self.slip(path.position(), || Some(self.no_module(alias)));
        } else if path.path.len() == 1 {
            self.slip(at, || self.no_member(&modules, alias, name, count));
        }
    }

    fn sees_earlier_code(&self) -> bool {
        self.code.unit != Unit::Module && !self.code.is_linted()
    }

    fn earlier_import(&self, alias: &str) -> Option<Loaded> {
        let module = self.code.runtime.rhai().lasting_import(alias);
        module.filter(|_| self.sees_earlier_code()).map(Loaded::Rhai)
    }

    fn no_module(&self, alias: &str) -> Error {
        let aliases = self.facts.modules.values().map(|(own, _)| own.as_str());
        unknown(format!("unknown module `{alias}`"))
            .suggesting(nearest(alias, aliases))
            .with_help(format!("a module comes from `import \"FILE\" as {alias};`"))
    }

    /// With no `modules`, the member is a constant under `global`.
    fn no_member(
        &self,
        modules: &[Option<Loaded>],
        alias: &str,
        name: &str,
        count: Option<usize>,
    ) -> Option<Error> {
        let mut members = Vec::new();
        for module in modules {
            members.extend(self.members(module.as_ref()?, name, count)?);
        }
        if modules.is_empty() {
            members.extend(self.constants(name)?.into_iter().map(|constant| (constant, None)));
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
    }

    /// None if `name` is among the code's own.
    fn constants(&self, name: &str) -> Option<Vec<String>> {
        if self.facts.constants.contains(name) {
            return None;
        }

        let mut constants: Vec<_> = self.facts.constants.iter().map(Name::to_string).collect();
        if self.sees_earlier_code() {
            constants.extend(self.code.runtime.rhai().lasting_constants());
        }
        Some(constants)
    }

    /// None if this use of `name` fits or may.
    fn members(&self, module: &Loaded, name: &str, count: Option<usize>) -> Option<Vec<Member>> {
        let check = self.code.runtime.lisp().check.get();
        let mut members = Vec::new();
        match module {
            Loaded::Rhai(module) => {
                members.extend(module.iter_var().map(|(name, _)| (name.to_owned(), None)));
                let ast = AST::new_from_module(module.clone());
                for function in ast.iter_functions().filter(|it| !is_closure(it.name)) {
                    if function.name == name && Some(function.params.len()) == count {
                        return None;
                    }
                    let usage = Language::Rhai.call(function.name, &function.params);
                    members.push((function.name.to_owned(), Some(usage)));
                }
            }
            Loaded::Lisp(_) if check.is_some_and(|check| check.borrow().is_open) => return None,
            Loaded::Lisp(namespace) => {
                for var in namespace.vars().iter().filter(|var| !var.is_borrowed.get()) {
                    let Some(own) = spelling::in_rhai(var.name.as_str()) else { continue };
                    if own == name && count.is_none_or(|count| var.accepts(count)) {
                        return None;
                    }
                    members.push((own, var.function().map(|it| it.usages().join(" or "))));
                }
            }
        }
        Some(members)
    }
}

fn unknown(message: String) -> Error {
    Error::plain(message).of_kind(ErrorKind::UnknownMember)
}
