//! Keeps the place at which a time limit stops a Rhai function.
//!
//! Rhai moves such an error to each call that it passes through, so that only the outermost is left.

use std::rc::Rc;

use rhai::{AST, EvalAltResult, Expr, Stmt, StmtBlock};

use crate::builtins::Context;
use crate::shell::rhai::{span, tree};
use crate::source::Source;
use crate::{guard, lisp};

pub fn with_places(ast: &AST, source: &Rc<Source>, context: &Rc<Context>) -> AST {
    let functions = tree::with_bodies(ast, |function| {
        keeping_place(tree::body(function).clone(), Rc::clone(source), Rc::clone(context))
    });
    AST::new(ast.statements().iter().cloned(), functions)
}

fn keeping_place(body: StmtBlock, source: Rc<Source>, context: Rc<Context>) -> StmtBlock {
    let whole = body.span();
    let start = body.position();
    let inputs = vec![Expr::Unit(start), Expr::Stmt(body.into())];

    let node = tree::native_node(inputs, start, move |rhai, inputs| {
        rhai.eval_expression_tree(&inputs[1]).map_err(|error| {
            let (EvalAltResult::ErrorTerminated(token, at), Some(stop)) =
                (&*error, guard::halted())
            else {
                return error;
            };
            // An inner function has given it a place already.
            if context.recall(token).is_some_and(|known| known.place().is_some()) {
                return error;
            }
            let place = span(Some(&source), at.or_else(start));
            context.raise(lisp::Error::from(stop).at(place.as_ref()))
        })
    });
    StmtBlock::new_with_span([Stmt::Expr(node.into())], whole)
}
