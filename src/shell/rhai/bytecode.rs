//! Rhai's bytecode machine, for the programs on which it is known to equal the interpreter.
//!
//! The machine is faster, but young: it has lost variables, leaked imports and shown closures the
//! wrong value. So it gets only a program whose failure ends the process, and whose every construct
//! is listed here. `bytecode_tests` compares the two on each; add to the tests before the list.

use rhai::grain::{Compiler, Vm};
use rhai::{
    AST, ASTFlags, ASTNode, Dynamic, Engine, EvalAltResult, Expr, FnCallExpr, GlobalRuntimeState,
    Scope, Stmt,
};
use rustc_hash::FxHashSet;

use crate::builtins;

#[cfg(test)]
thread_local! {
    pub static RUNS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

pub fn run(
    engine: &Engine,
    global: GlobalRuntimeState,
    scope: &mut Scope,
    ast: &AST,
) -> Result<Dynamic, Box<EvalAltResult>> {
    #[cfg(test)]
    RUNS.set(RUNS.get() + 1);
    let program = Compiler::new().compile(ast).into_shared();
    Vm::with_global_state(engine, global).eval_with_callbacks(scope, &program)
}

pub fn suits(ast: &AST) -> bool {
    let own: FxHashSet<(&str, usize)> =
        ast.iter_functions().map(|function| (function.name, function.params.len())).collect();
    let is_listed_call = |call: &FnCallExpr| {
        let is_known = call.op_token.is_some()
            || call.name == "print"
            || own.contains(&(call.name.as_str(), call.args.len()))
            || builtins::find(&call.name).is_some();
        is_known && !call.is_qualified() && !call.capture_parent_scope
    };
    ast.iter_fn_def().all(|function| function.this_type.is_none())
        && ast.walk(&mut |path| match path.last() {
            Some(ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _))) => {
                is_listed_call(call)
            }
            Some(ASTNode::Stmt(statement)) => is_listed_statement(statement),
            Some(ASTNode::Expr(expression)) => is_listed_expression(expression),
            _ => false,
        })
}

fn is_listed_statement(statement: &Stmt) -> bool {
    match statement {
        Stmt::Noop(_) | Stmt::Block(_) | Stmt::Expr(_) => true,
        Stmt::If(..) | Stmt::While(..) | Stmt::For(..) | Stmt::BreakLoop(None, ..) => true,
        // With a flag, these are `const`, `export` and `throw`.
        Stmt::Var(_, flags, _) | Stmt::Return(_, flags, _) => *flags == ASTFlags::empty(),
        Stmt::Assignment(assignment) => matches!(assignment.1.lhs, Expr::Variable(..)),
        _ => false,
    }
}

fn is_listed_expression(expression: &Expr) -> bool {
    match expression {
        Expr::Unit(_)
        | Expr::BoolConstant(..)
        | Expr::IntegerConstant(..)
        | Expr::FloatConstant(..)
        | Expr::CharConstant(..)
        | Expr::StringConstant(..) => true,
        Expr::DynamicConstant(value, _) => is_literal(value),
        Expr::InterpolatedString(..) | Expr::Array(..) | Expr::Stmt(_) => true,
        Expr::And(..) | Expr::Or(..) => true,
        // Only a variable that the program itself has declared.
        Expr::Variable(about, near, _) => {
            (near.is_some() || about.0.is_some()) && about.2.is_empty()
        }
        _ => false,
    }
}

fn is_literal(value: &Dynamic) -> bool {
    match value.as_array_ref() {
        Ok(items) => items.iter().all(is_literal),
        Err(_) => !(value.is_fnptr() || value.is_map()),
    }
}
