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

use super::interpreter::RhaiResult;
use super::library::{is_closure, written_name};
use super::span;
use super::tree::{self, Link, Rewrite, block_of};
use crate::builtins::notation::{natively, written};
use crate::guard;
use crate::shell::Language;
use crate::shell::syntax;
use crate::source::{Source, Span};
use crate::trace::{self, Bindings, Event, HOLE, MOST_ITEMS, Shown};

/// Calls that say nothing new, or that Rhai must see as they are written.
const UNTOLD: &str = ".. ..= print debug exit call curry Fn eval is_shared is_def_var";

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
    Part(Rc<str>, Part),
    Operand(usize),
    Test(Rc<str>),
    Branch(Rc<str>),
}

/// An operator, a call or a chain.
#[derive(Default)]
struct Part {
    function: String,
    /// How many operands tell their own values.
    operands: usize,
    /// The one that it begins with, and may change.
    variable: Option<Rc<str>>,
    shows_variable: bool,
    /// Whether its value is the variable's, as for `+=`.
    assigns: bool,
}

fn is_untold(function: &str) -> bool {
    UNTOLD.split(' ').any(|it| it == function)
}

fn shown(engine: &Engine, value: &Dynamic) -> String {
    natively(engine, |rhai| written(rhai, value, MOST_ITEMS))
}

impl Site {
    fn texts(&self, context: &EvalContext) -> Vec<String> {
        let value = |name: &Rc<str>| match &**name {
            "this" => context.this_ptr(),
            name => context.scope().get(name),
        };
        self.names.iter().filter_map(value).map(|it| shown(context.engine(), it)).collect()
    }

    fn bindings(&self, context: &EvalContext) -> Bindings {
        self.names.iter().cloned().zip(self.texts(context).into_iter().map(Shown::Text)).collect()
    }

    fn tell_bindings(&self, context: &EvalContext) {
        let bindings = self.bindings(context);
        if !bindings.is_empty() {
            trace::note(Event::Bindings(bindings), self.span.as_ref());
        }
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
            Kind::Binding => run(context).inspect(|_| self.tell_bindings(context)),
            Kind::Operand(place) => run(context).inspect(|value| {
                trace::operand(*place, Shown::Text(shown(context.engine(), value)));
            }),
            Kind::Part(pattern, Part { function, shows_variable, assigns, .. }) => {
                let before = self.texts(context).pop();
                let (done, mut operands) = trace::with_operands(|| run(context));
                let after = self.texts(context).pop();
                let is_changed = !assigns && done.is_ok() && before != after;
                if let Some(name) = self.names.first().filter(|_| *shows_variable) {
                    operands.insert(0, Shown::Text(before.unwrap_or_else(|| name.to_string())));
                }
                if !(is_changed && done.as_ref().is_ok_and(Dynamic::is_unit)) {
                    let text =
                        |it| after.filter(|_| *assigns).unwrap_or(shown(context.engine(), it));
                    let value = done.as_ref().ok().map(text).map(Shown::Text);
                    trace::part((function, pattern), operands, value, span);
                }
                if is_changed {
                    self.tell_bindings(context);
                }
                done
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
        Expr::ThisPtr(_) => Some("this".into()),
        _ => None,
    }
}

impl Wrapper<'_> {
    fn wrapped(&self, kind: Kind, names: Vec<Rc<str>>, at: Position, inner: Expr) -> Expr {
        let site = Site { kind, names, span: span(Some(self.0), at), inner };
        let start = site.inner.start_position();
        let middle = site.inner.position();
        let node = tree::native_node(Vec::new(), start, move |context, _| site.run(context));
        // Errors point at either place, and a `??` of one operand has both.
        Expr::Coalesce(Box::new([node].into_iter().collect()), middle)
    }

    /// How `operand` is written in its part. Unless it is a constant, it will tell its value.
    fn operand(&self, operand: &mut Expr, part: &mut Part) -> String {
        if operand.is_constant() {
            return operand.get_literal_value(None).map_or("…".into(), |it| format!("{it:?}"));
        }
        part.operands += 1;
        let kind = Kind::Operand(part.operands);
        *operand = self.wrapped(kind, Vec::new(), Position::NONE, std::mem::take(operand));
        HOLE.into()
    }

    /// The same for a first operand. A variable there stays as it is, since Rhai lends it to the call.
    fn first(&self, operand: &mut Expr, part: &mut Part) -> String {
        part.shows_variable = matches!(operand, Expr::Variable(..) | Expr::ThisPtr(_));
        part.variable = root(operand).filter(|_| part.shows_variable);
        if part.shows_variable { HOLE.into() } else { self.operand(operand, part) }
    }

    /// `expr` as one that tells of itself, unless all that it works on is constant.
    fn told(&self, expr: Expr, at: Position, pattern: String, part: Part) -> Expr {
        if part.variable.is_none() && part.operands == 0 {
            return expr;
        }
        let names: Vec<_> = part.variable.clone().into_iter().collect();
        self.wrapped(Kind::Part(pattern.into(), part), names, at, expr)
    }

    /// A chain's pattern, if it has an index or a method. `computed` replaces its links' arguments.
    fn pattern(
        &self,
        root: &mut Expr,
        links: &mut [Link],
        computed: &mut [Expr],
    ) -> Option<(String, Part)> {
        let is_told = |link: &Link| link.is_index || link.method().is_some();
        if !links.iter().any(is_told) || links.iter().filter_map(Link::method).any(is_untold) {
            return None;
        }
        let mut part = Part::default();
        let mut computed = computed.iter_mut();
        let root = if tree::is_taken_out(root) { computed.next()? } else { root };
        let mut pattern = self.first(root, &mut part);
        // `hand[2]` says more than the whole hand would.
        if let Some(name) = part.variable.as_ref().filter(|_| links[0].method().is_none()) {
            pattern = name.to_string();
            part.shows_variable = false;
        }
        for link in links {
            let args = link.args().iter_mut().map(|arg| {
                let own = if arg.is_constant() { None } else { computed.next() };
                self.operand(own.unwrap_or(arg), &mut part)
            });
            let args = args.into_iter().collect::<Vec<_>>().join(", ");
            part.function = link.method().unwrap_or_default().into();
            pattern += &match &link.operand {
                _ if link.is_index => format!("[{args}]"),
                Expr::Property(field, _) => format!(".{}", field.2),
                _ => format!(".{}({args})", part.function),
            };
        }
        Some((pattern, part))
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
    fn prepare(&self, statement: &mut Stmt) {
        if let Stmt::FnCall(call, at) = statement {
            *statement = Stmt::Expr(Expr::FnCall(call.clone(), *at).into());
        }
    }

    fn call(&self, expr: &mut Expr) {
        let told = match expr {
            Expr::FnCall(call, _) if !call.capture_parent_scope && !is_untold(&call.name) => {
                let name = call.name.to_string();
                let mut part = Part::default();
                let Some((first, rest)) = call.args.split_first_mut() else { return };
                let mut args = vec![self.first(first, &mut part)];
                args.extend(rest.iter_mut().map(|arg| self.operand(arg, &mut part)));
                let pattern = match &args[..] {
                    _ if name.contains(char::is_alphabetic) => {
                        format!("{name}({})", args.join(", "))
                    }
                    [only] if name == "!" => format!("!{only}"),
                    [only] => format!("{name}({only})"),
                    _ => args.join(&format!(" {name} ")),
                };
                Some((pattern, Part { function: name, ..part }))
            }
            Expr::Custom(node, _) => {
                let [chain, computed @ ..] = &mut node.inputs[..] else { return };
                let (mut root, mut links) = tree::unchain(chain.clone());
                self.pattern(&mut root, &mut links, computed)
            }
            _ => None,
        };
        if let Some((pattern, part)) = told {
            let at = expr.position();
            *expr = self.told(std::mem::take(expr), at, pattern, part);
        }
    }

    fn chain(&self, mut root: Expr, mut links: Vec<Link>) -> Expr {
        // Rhai computes all of a chain's arguments first, so a cut must have only constants after it.
        let computed = links.iter_mut().rposition(|it| !it.args().iter().all(Expr::is_constant));
        let cut =
            (computed.unwrap_or(0)..links.len() - 1).rfind(|at| links[*at].method().is_some());
        if let Some(at) = cut.filter(|_| !links.iter().any(Link::is_optional)) {
            let rest = links.split_off(at + 1);
            root = self.chain(root, links);
            links = rest;
        }
        let at = links[0].operand.position();
        match self.pattern(&mut root, &mut links, &mut []) {
            Some((pattern, part)) => self.told(tree::chain(root, links), at, pattern, part),
            None => tree::chain(root, links),
        }
    }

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
            Stmt::Assignment(parts) => {
                around = Some((Kind::Binding, root(&parts.1.lhs)));
                if let Some((.., operator)) = parts.0.get_op_assignment_info()
                    && matches!(parts.1.lhs, Expr::Variable(..))
                {
                    let mut part = Part { assigns: true, ..Part::default() };
                    let left = self.first(&mut parts.1.lhs, &mut part);
                    let pattern =
                        format!("{left} {operator} {}", self.operand(&mut parts.1.rhs, &mut part));
                    let inner = as_expr(block_of([statement]));
                    statement = Stmt::Expr(self.told(inner, at, pattern, part).into());
                }
            }
            _ => {}
        }
        if let Some((kind, name)) = around {
            let inner = as_expr(block_of([statement]));
            statement = Stmt::Expr(
                self.wrapped(kind, name.into_iter().collect::<Vec<_>>(), at, inner).into(),
            );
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
