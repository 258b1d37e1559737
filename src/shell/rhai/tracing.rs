//! Rhai code that tells a trace what it does.
//!
//! Rhai's debugger would cost time in every run. Instead, a trace runs copies of the code in which
//! the interesting parts are wrapped in native nodes. A wrapped function's body is also the one
//! place where Rhai's recursion can change to a new stack.

use std::rc::Rc;

use rhai::EvalAltResult::Return;
use rhai::{
    AST, Dynamic, Engine, EvalContext, Expr, FlowControl, Module, Position, ScriptFuncDef, Stmt,
    StmtBlock,
};

use super::errors::span;
use super::interpreter::RhaiResult;
use super::library::{is_closure, written_name};
use super::tree::{self, Rewrite, block_of};
use crate::builtins::notation::{natively, written};
use crate::guard;
use crate::shell::Language;
use crate::shell::editing::syntax;
use crate::source::{Source, Span};
use crate::trace::{self, Bindings, Event, MOST_ITEMS, Shown};

/// One wrapped piece of code.
struct Site {
    kind: Kind,
    /// The variables that it tells of.
    names: Vec<Rc<str>>,
    span: Option<Span>,
    inner: Expr,
}

enum Kind {
    Call(Rc<str>),
    Loop,
    Turn,
    Binding,
    /// A method's call, which may change its variable.
    Change,
    Test(Rc<str>),
    Branch(Rc<str>),
}

fn shown(engine: &Engine, value: &Dynamic) -> String {
    // A closure may be running on behalf of this very value.
    if value.is_locked() {
        return "…".to_owned();
    }
    natively(engine, |rhai| written(rhai, value, MOST_ITEMS))
}

impl Site {
    fn texts(&self, context: &EvalContext) -> Vec<String> {
        let value =
            |name: &Rc<str>| context.scope().get(name).map(|it| shown(context.engine(), it));
        self.names.iter().filter_map(value).collect()
    }

    fn bindings(&self, context: &EvalContext) -> Bindings {
        self.names.iter().cloned().zip(self.texts(context).into_iter().map(Shown::Text)).collect()
    }

    fn run(&self, context: &mut EvalContext) -> RhaiResult {
        let run = |context: &mut EvalContext| context.eval_expression_tree(&(&self.inner).into());
        if !trace::is_on() {
            return guard::deeper(|| run(context));
        }
        let span = self.span.as_ref();
        match &self.kind {
            Kind::Call(name) => {
                let engine = context.engine();
                let args = self.texts(context).into_iter().map(Shown::Text).collect();
                let outcome = |result: &RhaiResult| match result.as_ref().map_err(Box::as_ref) {
                    Ok(value) | Err(Return(value, _)) => Some(Shown::Text(shown(engine, value))),
                    Err(_) => None,
                };
                trace::call((name, args, false), span, || guard::deeper(|| run(context)), outcome)
            }
            Kind::Loop => trace::repeating(|| run(context)),
            Kind::Turn => trace::turn(self.bindings(context), span, || run(context)),
            Kind::Binding | Kind::Change => {
                let before = matches!(self.kind, Kind::Change).then(|| self.texts(context));
                let value = run(context)?;
                let after = self.texts(context);
                if !after.is_empty() && before != Some(after) {
                    trace::note(Event::Bindings(self.bindings(context)), span);
                }
                Ok(value)
            }
            Kind::Test(code) => run(context).inspect(|value| {
                if let Ok(holds) = value.as_bool() {
                    trace::note(Event::Test { code: code.clone(), holds }, span);
                }
            }),
            Kind::Branch(code) => {
                trace::note(Event::Branch { code: code.clone() }, span);
                run(context)
            }
        }
    }
}

/// The AST's statements, but not its functions.
pub fn statements(ast: &AST, source: &Rc<Source>) -> AST {
    AST::new(Wrapper(source).rewritten(block_of(ast.statements().iter().cloned())), Module::new())
}

/// Whether functions should run as [`functions`] makes them.
pub fn wants_copies() -> bool {
    trace::is_on() || guard::more_stack().is_some()
}

/// The AST's functions, of which those that have a source are wrapped: in a trace, inside too.
pub fn functions(ast: &AST, source_of: impl Fn(&str) -> Option<Rc<Source>>) -> AST {
    AST::new_from_module(tree::with_bodies(ast, |function| match source_of(&function.name) {
        Some(source) => as_block(Wrapper(&source).function(function)),
        None => tree::body(function).clone(),
    }))
}

struct Wrapper<'a>(&'a Rc<Source>);

fn as_expr(block: StmtBlock) -> Expr {
    Expr::Stmt(block.into())
}

fn as_block(expr: Expr) -> StmtBlock {
    block_of([Stmt::Expr(expr.into())])
}

/// The variable that `hand[0].x` begins with.
fn root(expr: &Expr) -> Option<Rc<str>> {
    match expr {
        Expr::Variable(about, ..) => Some(about.1.as_str().into()),
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => root(&parts.lhs),
        Expr::Custom(node, _) => root(node.inputs.first()?),
        _ => None,
    }
}

impl Wrapper<'_> {
    fn wrapped(&self, kind: Kind, names: Vec<Rc<str>>, at: Position, inner: Expr) -> Expr {
        let site = Site { kind, names, span: span(Some(self.0), at), inner };
        tree::native_node(Vec::new(), site.inner.position(), move |context, _| site.run(context))
    }

    fn offset(&self, at: Position) -> Option<usize> {
        span(Some(self.0), at).map(|span| span.bytes.start)
    }

    fn function(&self, function: &ScriptFuncDef) -> Expr {
        let mut body = tree::body(function).clone();
        if trace::is_on() {
            self.block(&mut body);
        }
        let at = function.body.start_position();
        let mut params: Vec<Rc<str>> =
            function.params.iter().map(|name| name.as_str().into()).collect();
        let mut name = written_name(&function.name);
        if is_closure(&function.name) {
            // The variables that it has captured come before its own parameters.
            let own = self.offset(at).and_then(|end| self.0.text[..end].rsplit('|').nth(1));
            params.retain(|param| {
                own.is_none_or(|own| own.split(',').any(|it| it.trim() == &**param))
            });
            name = "closure";
        }
        self.wrapped(Kind::Call(name.into()), params, at, as_expr(body))
    }

    fn test(&self, flow: &mut FlowControl, keyword: Position) {
        let code = self.offset(keyword).map(|start| condition(&self.0.text[start..]));
        // A `loop` has no test.
        if !matches!(flow.expr, Expr::Unit(_)) {
            let kind = Kind::Test(trace::excerpt(code.flatten().unwrap_or("the test")));
            flow.expr = self.wrapped(kind, Vec::new(), keyword, std::mem::take(&mut flow.expr));
        }
    }

    fn turn(&self, flow: &mut FlowControl, names: Vec<Rc<str>>, at: Position) {
        let body = as_expr(std::mem::take(&mut flow.body));
        flow.body = as_block(self.wrapped(Kind::Turn, names, at, body));
    }
}

impl Rewrite for Wrapper<'_> {
    fn statement(&self, mut statement: Stmt, block: &mut StmtBlock) {
        let at = statement.position();
        let mut around = None;
        match &mut statement {
            Stmt::If(flow, _) => self.test(flow, at),
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.test(flow, at);
                self.turn(flow, Vec::new(), at);
                around = Some((Kind::Loop, None));
            }
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &mut **parts;
                let names = [&*item].into_iter().chain(&*counter).map(|it| it.name.as_str().into());
                self.turn(flow, names.collect(), at);
                around = Some((Kind::Loop, None));
            }
            Stmt::Switch(parts, _) => {
                for case in &mut parts.1.expressions {
                    let at = case.rhs.start_position();
                    let rest = self.offset(at).map(|start| case_body(&self.0.text[start..]));
                    let kind = Kind::Branch(trace::excerpt(rest.unwrap_or("this case")));
                    case.rhs = self.wrapped(kind, Vec::new(), at, std::mem::take(&mut case.rhs));
                }
            }
            // Wrapped, the new variable would end with its wrapper.
            Stmt::Var(parts, ..) => {
                around = Some((Kind::Binding, Some(parts.0.name.as_str().into())));
                block.statements_mut().push(std::mem::replace(&mut statement, Stmt::Noop(at)));
            }
            Stmt::Assignment(parts) => around = Some((Kind::Binding, root(&parts.1.lhs))),
            Stmt::Expr(expr) if matches!(**expr, Expr::Dot(..) | Expr::Custom(..)) => {
                around = Some((Kind::Change, root(expr)));
            }
            _ => {}
        }
        if let Some((kind, name)) = around {
            let inner = as_expr(block_of([statement]));
            statement = Stmt::Expr(self.wrapped(kind, Vec::from_iter(name), at, inner).into());
        }
        block.statements_mut().push(statement);
    }
}

/// The test in text that begins with its `if` or `while`.
fn condition(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("if").or(text.strip_prefix("while"))?;
    let mut tokens = syntax::tokens(rest, Language::Rhai);
    tokens.find(|(_, at)| &rest[at.clone()] == "{").map(|(_, at)| &rest[..at.start])
}

/// The body of a `switch`'s case, in text that begins with it.
fn case_body(text: &str) -> &str {
    let mut depth = 0usize;
    for (kind, at) in syntax::tokens(text, Language::Rhai) {
        match (kind, depth) {
            (syntax::Kind::Open, _) => depth += 1,
            (syntax::Kind::Close, 0) => return &text[..at.start],
            (syntax::Kind::Close, 1) if text.starts_with('{') => return &text[..at.end],
            (syntax::Kind::Close, _) => depth -= 1,
            (_, 0) if &text[at.clone()] == "," => return &text[..at.start],
            _ => {}
        }
    }
    text
}
