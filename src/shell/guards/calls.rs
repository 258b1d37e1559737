//! Guards on calls of functions and methods.

use rhai::{Dynamic, EvalContext, Expr, FnCallExpr, Position};

use super::Guards;
use super::evident::Evident;
use super::keys::Absence;
use super::operands::{Operand, never_equal};
use super::operators::Operator;
use super::path::{Look, Reached};
use super::site::Site;
use crate::builtins;
use crate::lisp::Error;
use crate::shell::rhai::binding;
use crate::shell::rhai::tree::{self, Link, Rewrite};

/// The functions that put items in order, and may doubt those of text.
const ORDERING: [&str; 7] =
    ["max_by", "min_by", "sorted_by", "sort", "sort_desc", "order", "order_desc"];

impl Guards<'_> {
    pub(super) fn any_call(&self, expr: &mut Expr) {
        if self.share(expr) {
            return;
        }
        let Expr::FnCall(call, at) = expr else { return };
        let at = *at;
        let name = call.name.clone();

        match (name.as_str(), call.args.len()) {
            _ if call.is_qualified() => self.call_into_module(call),
            (name, 2) if let Some(operator) = Operator::named(name) => {
                self.operands(operator, call, at);
            }
            ("%" | ".." | "..=", _) => call.args.iter_mut().for_each(|it| self.whole_number(it)),
            ("type_of", 1) => self.allowing(Absence::AskedAbout, &mut call.args[0]),
            // `item in list` is written so in the tree.
            ("contains", 2) => {
                let (root, links) = tree::unchain(call.args[0].clone());
                let list = self.list_to_search(&root, &links, &call.args[1]);
                self.each(&mut call.args);
                list.into_iter().for_each(|list| self.search(list, &mut call.args[1], at));
            }
            _ => {
                let Some((first, others)) = call.args.split_first_mut() else { return };
                self.first_operand(first, Some(&name));
                self.each(others);
            }
        }

        if ORDERING.contains(&name.as_str()) {
            let site = self.site(at);
            *expr = tree::watched(expr.take(), move |_, _| {
                site.claim_doubt();
                Ok(())
            });
        }
    }

    /// The place of the first method in a chain that may raise a doubt.
    pub(super) fn doubting_method(&self, links: &[Link]) -> Option<Site> {
        let orders = |link: &&Link| link.method().is_some_and(|name| ORDERING.contains(&name));
        links.iter().find(orders).map(|link| self.site(link.operand.position()))
    }

    /// A closure that is handed to a module keeps the names of the code that wrote it.
    fn call_into_module(&self, call: &mut FnCallExpr) {
        for arg in &mut call.args {
            let may_hold_function =
                matches!(self.evidence.kind(arg), Evident::Other | Evident::Unknown);
            self.expr(arg);
            if may_hold_function {
                *arg = tree::watched(arg.take(), |context, value| {
                    binding::bind_functions(value, context.global_runtime_state());
                    Ok(())
                });
            }
        }
    }

    /// The list in `list.contains(item)`, if it is to be looked at.
    pub(super) fn searched_list(&self, root: &Expr, way: &[Link], rest: &[Link]) -> Option<Look> {
        match &rest.first()?.operand {
            Expr::MethodCall(call, _) if call.name == "contains" && call.args.len() == 1 => {
                self.list_to_search(root, way, &call.args[0])
            }
            _ => None,
        }
    }

    fn list_to_search(&self, root: &Expr, way: &[Link], item: &Expr) -> Option<Look> {
        let may_be_number = matches!(self.evidence.kind(item), Evident::Number | Evident::Unknown);
        self.look_at(root, way, Absence::Defaulted).filter(|_| may_be_number)
    }

    /// Warns of a number that is looked for among texts that spell numbers, or the other way round.
    pub(super) fn search(&self, list: Look, item: &mut Expr, at: Position) {
        let site = self.site(at);
        *item = tree::watched(item.take(), move |context, item| {
            let item = Operand::of(item);
            if !site.is_quiet.get()
                && let Reached::Value(Some(doubt)) =
                    list.at(context, |it| never_found(it, &item))?
            {
                site.warn(doubt);
            }
            Ok(())
        });
    }

    /// A check for each method of a chain that would run a built-in which the user has replaced.
    pub(super) fn checks_of_methods(&self, root: &Expr, links: &[Link]) -> Vec<Expr> {
        let mut checks = Vec::new();
        for link in links {
            let Expr::MethodCall(call, at) = &link.operand else { continue };
            if self.may_be_replaced(call, *at) {
                checks.push(self.check_of_method(call, *at, root.start_position()));
            }
        }
        checks
    }

    fn may_be_replaced(&self, method: &FnCallExpr, at: Position) -> bool {
        let count = method.args.len() + 1;
        let builtin = builtins::find(&method.name).filter(|it| it.arities().contains(&count));
        if builtin.is_none() || self.unit.map_keys.contains(&method.name) {
            return false;
        }

        let mut is_defined_here = false;
        for function in self.unit.ast.iter_fn_def().filter(|it| it.name == method.name) {
            // In the function's own body the dot still means the built-in, so that it can be wrapped.
            let body = tree::body(function);
            if (body.position()..=body.end_position()).contains(&at) {
                return false;
            }
            // With one parameter less, it is a method of the user's, which has `this`.
            if function.params.len() + 1 == count {
                return false;
            }
            is_defined_here |= function.params.len() == count;
        }
        // Outside a module, any other entry may define it.
        is_defined_here || !self.unit.is_module
    }

    fn check_of_method(&self, method: &FnCallExpr, at: Position, start: Position) -> Expr {
        let site = self.site(at);
        let name = method.name.clone();
        let count = method.args.len() + 1;
        let is_certain = self.unit.is_module;

        tree::native_node(Vec::new(), start, move |context, _| {
            let is_replaced = is_certain
                || (is_defined(context, &name, count) && !is_defined(context, &name, count - 1));
            match is_replaced {
                true => Err(site.fail(dot_on_replaced(&name))),
                false => Ok(Dynamic::UNIT),
            }
        })
    }
}

/// Whether the entries have a function of this name, for so many arguments.
fn is_defined(context: &EvalContext, name: &str, count: usize) -> bool {
    context.namespaces().first().is_some_and(|own| own.get_script_fn(name, count).is_some())
}

fn dot_on_replaced(name: &str) -> Error {
    Error::plain(format!("with a dot, `{name}` would run the built-in, and not your own function"))
        .with_help(format!("call yours as {name}(…), or give it another name to use both"))
}

/// A list's first and last items stand for all.
fn never_found(list: &Dynamic, item: &Operand) -> Option<Error> {
    let items = list.as_array_ref().ok()?;
    never_equal(&Operand::of(items.last()?), item)?;
    never_equal(&Operand::of(items.first()?), item)
}
