//! A pass over Rhai's syntax tree that makes running code notice its own slips.
//!
//! Rhai gives an empty value for a missing key and `false` for `"21" > 18`, and has no hook that
//! sees a record's kind or an operator's operands. So each place where that can happen gets a node
//! that looks at the values. The operators themselves stay Rhai's, and code whose types are evident
//! is left as it is.

mod assignments;
mod calls;
mod chains;
mod dates;
mod evident;
mod keys;
mod operands;
mod operators;
mod path;
mod shares;
mod site;
mod switches;

use std::cell::Cell;
use std::rc::Rc;

use rhai::{AST, Expr, Position, Stmt, StmtBlock};

use self::evident::Evidence;
use self::keys::Absence;
use self::site::Site;
use super::rhai::tree::{self, Rewrite};
use super::runtime::Runtime;
use crate::source::Source;

/// What is true of all of a file or an entry.
struct Unit<'a> {
    runtime: &'a Runtime,
    source: &'a Rc<Source>,
    ast: &'a AST,
    is_module: bool,
    /// Whether a quotient that has dropped a remainder may reach this code.
    may_meet_shares: bool,
    /// The keys of its maps, under which a map may hold a function.
    map_keys: evident::Names,
    switch_depth: Cell<usize>,
}

pub struct Guarded {
    pub ast: AST,
    /// How many `switch`es lie inside each other, at most.
    pub switch_depth: usize,
}

/// The pass over one function's body, or over the statements outside the functions.
struct Guards<'a> {
    unit: &'a Unit<'a>,
    evidence: Evidence,
    switches_around: Cell<usize>,
}

/// `ast` is as it was written, before the optimiser has folded a slip into a constant.
pub fn guarded(runtime: &Runtime, source: &Rc<Source>, ast: &AST, is_module: bool) -> Guarded {
    let unit = Unit {
        runtime,
        source,
        ast,
        is_module,
        may_meet_shares: !runtime.divisions.is_empty() || shares::has_division(ast),
        map_keys: evident::map_keys(ast),
        switch_depth: Cell::new(0),
    };

    let functions = tree::with_bodies(ast, |function| {
        unit.guarded(tree::body(function).clone(), &function.params)
    });
    let statements = unit.guarded(tree::block_of(ast.statements().iter().cloned()), &[]);
    Guarded { ast: AST::new(statements, functions), switch_depth: unit.switch_depth.get() }
}

impl Unit<'_> {
    fn guarded(&self, body: StmtBlock, params: &[rhai::ImmutableString]) -> StmtBlock {
        let evidence = Evidence::of(body.statements(), params);
        Guards { unit: self, evidence, switches_around: Cell::new(0) }.rewritten(body)
    }
}

impl Guards<'_> {
    fn site(&self, at: Position) -> Site {
        Site::new(self.unit.runtime, self.unit.source, at)
    }

    /// Guards an expression in which a key may be absent for this reason.
    fn allowing(&self, absence: Absence, expr: &mut Expr) {
        match expr {
            Expr::Dot(..) | Expr::Index(..) => *expr = self.read_chain(expr.take(), absence),
            _ => self.expr(expr),
        }
    }
}

impl Rewrite for Guards<'_> {
    fn block(&self, block: &mut StmtBlock) {
        for statement in block.statements_mut() {
            match statement {
                Stmt::FnCall(call, at) => {
                    let mut expr = Expr::FnCall(call.clone(), *at);
                    self.expr(&mut expr);
                    *statement = Stmt::Expr(expr.into());
                }
                Stmt::Assignment(parts) => self.assignment(&mut parts.0, &mut parts.1),
                Stmt::Switch(..) => self.switch(statement),
                _ => self.inside(statement),
            }
        }
    }

    fn expr(&self, expr: &mut Expr) {
        match expr {
            Expr::Dot(..) | Expr::Index(..) => self.allowing(Absence::Unexpected, expr),
            Expr::Coalesce(parts, _) => {
                let Some((last, others)) = parts.split_last_mut() else { return };
                for part in others {
                    self.allowing(Absence::Defaulted, part);
                }
                self.expr(last);
            }
            Expr::FnCall(..) => self.any_call(expr),
            _ => self.parts(expr),
        }
    }
}
