//! Rhai code that tells a trace what it does.
//!
//! Rhai's debugger would cost time in every run. Instead, a trace runs copies of the code in which
//! the interesting parts are wrapped in a custom syntax. A wrapped function's body is also the one
//! place where Rhai's recursion can change to a new stack.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{
    AST, ASTNode, CustomExpr, Dynamic, Engine, EvalAltResult, EvalContext, Expr, FlowControl,
    Module, Position, ScriptFuncDef, Stmt, StmtBlock,
};

use super::errors::span;
use super::interpreter::RhaiResult;
use super::library::{is_closure, written_name};
use crate::builtins::notation::{Printer, natively};
use crate::guard;
use crate::shell::Language;
use crate::shell::editing::syntax;
use crate::source::{Source, Span};
use crate::trace::{self, Bindings, Event, MOST_ITEMS, Shown};

const SYNTAX: &str = "__traced";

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

pub fn install(engine: &mut Engine) {
    engine.register_custom_syntax_with_state_raw(
        SYNTAX,
        |_, _, _| Ok(None),
        false,
        |context, _, site| {
            let site = site.read_lock::<Rc<Site>>().map(|site| Rc::clone(&site));
            site.ok_or("that name is the trace's own")?.run(context)
        },
    );
}

fn shown(engine: &Engine, value: &Dynamic) -> String {
    // A closure may be running on behalf of this very value.
    if value.is_locked() {
        return "…".to_owned();
    }
    natively(engine, |rhai| Printer::new(rhai, MOST_ITEMS).finish(|printer| printer.value(value)))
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
                let outcome = |result: &RhaiResult| match result.as_ref().map_err(|error| &**error)
                {
                    Ok(value) | Err(EvalAltResult::Return(value, _)) => {
                        Some(Shown::Text(shown(engine, value)))
                    }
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
    let mut block =
        StmtBlock::new(ast.statements().iter().cloned(), Position::NONE, Position::NONE);
    Wrapper(source).block(&mut block);
    AST::new(block.iter().cloned(), Module::new())
}

/// Whether functions should run as [`functions`] makes them.
pub fn wants_copies() -> bool {
    trace::is_on() || guard::more_stack().is_some()
}

/// The AST's functions, of which those that have a source are wrapped: in a trace, inside too.
pub fn functions(ast: &AST, source_of: impl Fn(&str) -> Option<Rc<Source>>) -> AST {
    // Rhai lets nobody build a function's body, so one is parsed that holds the next site.
    let next = Rc::new(RefCell::new(Dynamic::UNIT));
    let given = Rc::clone(&next);
    let mut parser = Engine::new_raw();
    let parse = move |_: &[_], _: &str, state: &mut Dynamic| {
        *state = given.take();
        Ok(None)
    };
    parser.register_custom_syntax_with_state_raw(SYNTAX, parse, false, |_, _, _| Ok(Dynamic::UNIT));
    let mut module = Module::new();
    for function in ast.iter_fn_def() {
        let body = source_of(&function.name).and_then(|source| {
            *next.borrow_mut() = Dynamic::from(Rc::new(Wrapper(&source).function(function)));
            let parsed = parser.compile(format!("fn f() {{ {SYNTAX} }}")).ok()?;
            parsed.iter_fn_def().next().map(|parsed| parsed.body.clone())
        });
        let body = body.unwrap_or_else(|| function.body.clone());
        module.set_script_fn(ScriptFuncDef { body, ..ScriptFuncDef::clone(function) });
    }
    AST::new_from_module(module)
}

struct Wrapper<'a>(&'a Rc<Source>);

fn as_expr(block: StmtBlock) -> Expr {
    Expr::Stmt(block.into())
}

fn as_block(statement: Stmt) -> StmtBlock {
    StmtBlock::new([statement], Position::NONE, Position::NONE)
}

/// The variable that `hand[0].x` begins with.
fn root(expr: &Expr) -> Option<Rc<str>> {
    match expr {
        Expr::Variable(about, ..) => Some(about.1.as_str().into()),
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => root(&parts.lhs),
        _ => None,
    }
}

impl Wrapper<'_> {
    fn site(&self, kind: Kind, names: Vec<Rc<str>>, at: Position, inner: Expr) -> Site {
        Site { kind, names, span: span(Some(self.0), at), inner }
    }

    fn wrapped(&self, kind: Kind, names: Vec<Rc<str>>, at: Position, inner: Expr) -> Expr {
        let position = inner.position();
        let custom = CustomExpr {
            inputs: Default::default(),
            tokens: [SYNTAX.into()].into_iter().collect(),
            state: Dynamic::from(Rc::new(self.site(kind, names, at, inner))),
            scope_may_be_changed: false,
            self_terminated: false,
        };
        Expr::Custom(custom.into(), position)
    }

    fn offset(&self, at: Position) -> Option<usize> {
        span(Some(self.0), at).map(|span| span.bytes.start)
    }

    fn function(&self, function: &Rc<ScriptFuncDef>) -> Site {
        let mut alone = Module::new();
        alone.set_script_fn(Rc::clone(function));
        let mut body = StmtBlock::empty(Position::NONE);
        AST::new_from_module(alone).walk(&mut |path| {
            if let [ASTNode::Stmt(statement)] = path {
                body.statements_mut().push((*statement).clone());
            }
            true
        });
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
        self.site(Kind::Call(name.into()), params, at, as_expr(body))
    }

    fn block(&self, block: &mut StmtBlock) {
        for mut statement in std::mem::take(block.statements_mut()) {
            self.inside(&mut statement);
            let at = statement.position();
            let around = |kind, name: Option<Rc<str>>, statement| {
                Stmt::Expr(
                    self.wrapped(kind, Vec::from_iter(name), at, as_expr(as_block(statement)))
                        .into(),
                )
            };
            let (first, second) = match &statement {
                // Wrapped, the new variable would end with its wrapper.
                Stmt::Var(parts, ..) => {
                    let told =
                        around(Kind::Binding, Some(parts.0.name.as_str().into()), Stmt::Noop(at));
                    (statement, Some(told))
                }
                Stmt::Assignment(parts) => {
                    (around(Kind::Binding, root(&parts.1.lhs), statement), None)
                }
                Stmt::Expr(expr) if matches!(**expr, Expr::Dot(..)) => {
                    (around(Kind::Change, root(expr), statement), None)
                }
                Stmt::While(..) | Stmt::Do(..) | Stmt::For(..) => {
                    (around(Kind::Loop, None, statement), None)
                }
                _ => (statement, None),
            };
            block.statements_mut().extend([first].into_iter().chain(second));
        }
    }

    fn inside(&self, statement: &mut Stmt) {
        match statement {
            Stmt::If(flow, at) => self.test(flow, *at),
            Stmt::While(flow, at) | Stmt::Do(flow, _, at) => {
                self.test(flow, *at);
                self.turn(flow, Vec::new(), *at);
            }
            Stmt::For(parts, at) => {
                let (item, counter, flow) = &mut **parts;
                let names = [&*item].into_iter().chain(&*counter).map(|it| it.name.as_str().into());
                self.flow(flow);
                self.turn(flow, names.collect(), *at);
            }
            Stmt::Switch(parts, _) => {
                self.expr(&mut parts.0);
                for case in &mut parts.1.expressions {
                    self.expr(&mut case.rhs);
                    let at = case.rhs.start_position();
                    let rest = self.offset(at).map(|start| case_body(&self.0.text[start..]));
                    let kind = Kind::Branch(trace::excerpt(rest.unwrap_or("this case")));
                    case.rhs = self.wrapped(kind, Vec::new(), at, std::mem::take(&mut case.rhs));
                }
            }
            Stmt::TryCatch(flow, _) => {
                [&mut flow.body, &mut flow.branch].into_iter().for_each(|it| self.block(it))
            }
            Stmt::Block(block) => self.block(block),
            Stmt::Var(parts, ..) => self.expr(&mut parts.1),
            Stmt::Assignment(parts) => self.expr(&mut parts.1.rhs),
            Stmt::FnCall(call, _) => call.args.iter_mut().for_each(|arg| self.expr(arg)),
            Stmt::Expr(expr) | Stmt::Return(Some(expr), ..) | Stmt::BreakLoop(Some(expr), ..) => {
                self.expr(expr)
            }
            _ => {}
        }
    }

    fn flow(&self, flow: &mut FlowControl) {
        self.expr(&mut flow.expr);
        self.block(&mut flow.body);
        self.block(&mut flow.branch);
    }

    fn test(&self, flow: &mut FlowControl, keyword: Position) {
        let code = self.offset(keyword).map(|start| condition(&self.0.text[start..]));
        self.flow(flow);
        // A `loop` has no test.
        if !matches!(flow.expr, Expr::Unit(_)) {
            let kind = Kind::Test(trace::excerpt(code.flatten().unwrap_or("the test")));
            flow.expr = self.wrapped(kind, Vec::new(), keyword, std::mem::take(&mut flow.expr));
        }
    }

    fn turn(&self, flow: &mut FlowControl, names: Vec<Rc<str>>, at: Position) {
        let body = as_expr(std::mem::take(&mut flow.body));
        flow.body = as_block(Stmt::Expr(self.wrapped(Kind::Turn, names, at, body).into()));
    }

    fn expr(&self, expr: &mut Expr) {
        let each = |parts: &mut [Expr]| parts.iter_mut().for_each(|part| self.expr(part));
        match expr {
            Expr::Stmt(block) => self.block(block),
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => each(&mut call.args),
            Expr::Array(parts, _) | Expr::InterpolatedString(parts, _) => each(parts),
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => each(parts),
            Expr::Map(parts, _) => parts.0.iter_mut().for_each(|(_, value)| self.expr(value)),
            Expr::Dot(parts, ..) | Expr::Index(parts, ..) => {
                self.expr(&mut parts.lhs);
                self.expr(&mut parts.rhs);
            }
            _ => {}
        }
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
