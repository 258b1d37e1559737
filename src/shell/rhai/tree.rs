//! Reading and rewriting Rhai's syntax tree.

use std::rc::Rc;

use rhai::{
    AST, ASTFlags, ASTNode, BinaryExpr, CustomExpr, Dynamic, Engine, EvalContext, Expr, Expression,
    FlowControl, Module, Position, ScriptFuncDef, ScriptFuncPayload, Stmt, StmtBlock,
};

use super::interpreter::RhaiResult;

/// It has a space, so that no script can write it.
const SYNTAX: &str = "native node";
/// Likewise.
const TAKEN_OUT: &str = "computed part";

type Run = Rc<dyn Fn(&mut EvalContext, &[Expression]) -> RhaiResult>;

pub fn install(engine: &mut Engine) {
    engine.register_custom_syntax_with_state_raw(
        SYNTAX,
        |_, _, _| Ok(None),
        false,
        |context, inputs, run| run.read_lock::<Run>().ok_or(SYNTAX)?(context, inputs),
    );
}

/// An expression whose value is what `run` gives. Later passes over the tree see only its `inputs`.
/// The first of those only describes it: the chain that it stands for, or `()`. The others are the
/// parts that it computes.
pub fn native_node(
    inputs: Vec<Expr>,
    at: Position,
    run: impl Fn(&mut EvalContext, &[Expression]) -> RhaiResult + 'static,
) -> Expr {
    let custom = CustomExpr {
        inputs: inputs.into_iter().collect(),
        tokens: [SYNTAX.into()].into_iter().collect(),
        state: Dynamic::from(Rc::new(run) as Run),
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(custom.into(), at)
}

/// `inner`, whose value `look` sees on its way out.
pub fn watched(
    inner: Expr,
    look: impl Fn(&mut EvalContext, &mut Dynamic) -> RhaiResult<()> + 'static,
) -> Expr {
    let at = inner.start_position();
    native_node(vec![Expr::Unit(at), inner], at, move |context, inputs| {
        let mut value = context.eval_expression_tree(&inputs[1])?.flatten();
        look(context, &mut value)?;
        Ok(value)
    })
}

pub fn evaluate(context: &mut EvalContext, expr: &Expr) -> RhaiResult {
    context.eval_expression_tree(&expr.into()).map(Dynamic::flatten)
}

/// A variable that is looked up by its name.
pub fn variable(name: &str, at: Position) -> Expr {
    Expr::Variable((None, name.into(), Default::default(), 0).into(), None, at)
}

/// Takes a part out of a chain, for a native node to compute.
pub fn take_out(part: &mut Expr) -> Expr {
    let at = part.start_position();
    std::mem::replace(part, variable(TAKEN_OUT, at))
}

pub fn is_taken_out(part: &Expr) -> bool {
    matches!(part, Expr::Variable(named, ..) if named.1 == TAKEN_OUT)
}

pub fn block_of(statements: impl IntoIterator<Item = Stmt>) -> StmtBlock {
    StmtBlock::new(statements, Position::NONE, Position::NONE)
}

pub fn body(function: &ScriptFuncDef) -> &StmtBlock {
    let ScriptFuncPayload::Statements(body) = &function.body;
    body
}

/// The AST's functions, with the bodies that `rewritten` gives.
pub fn with_bodies(ast: &AST, rewritten: impl Fn(&ScriptFuncDef) -> StmtBlock) -> Module {
    let mut module = Module::new();
    for function in ast.iter_fn_def() {
        let body = ScriptFuncPayload::Statements(rewritten(function));
        module.set_script_fn(ScriptFuncDef { body, ..ScriptFuncDef::clone(function) });
    }
    module
}

/// Visits every part of the AST's statements and functions.
pub fn walk_all(ast: &AST, visit: &mut dyn FnMut(&ASTNode)) {
    walk(ast.statements(), visit);
    for function in ast.iter_fn_def() {
        walk(body(function).statements(), visit);
    }
}

/// Visits every part of the statements, once. Rhai's own walk leaves out the value of a `break`, and
/// goes through a case of a `switch` again for each of its labels.
pub fn walk(statements: &[Stmt], visit: &mut dyn FnMut(&ASTNode)) {
    for statement in statements {
        visit(&statement.into());
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => walk_flow(flow, visit),
            Stmt::TryCatch(flow, _) => walk_flow(flow, visit),
            Stmt::For(parts, _) => walk_flow(&parts.2, visit),
            Stmt::Switch(parts, _) => {
                let cases = parts.1.expressions.iter().flat_map(|case| [&case.lhs, &case.rhs]);
                walk_each([&parts.0].into_iter().chain(cases), visit);
            }
            Stmt::Assignment(parts) => walk_each([&parts.1.lhs, &parts.1.rhs], visit),
            Stmt::Block(block) => walk(block.statements(), visit),
            Stmt::Var(parts, ..) => walk_expr(&parts.1, visit),
            Stmt::Import(parts, _) => walk_expr(&parts.0, visit),
            Stmt::FnCall(call, _) => walk_each(&call.args, visit),
            Stmt::Expr(expr) | Stmt::Return(Some(expr), ..) | Stmt::BreakLoop(Some(expr), ..) => {
                walk_expr(expr, visit);
            }
            _ => {}
        }
    }
}

fn walk_flow(flow: &FlowControl, visit: &mut dyn FnMut(&ASTNode)) {
    walk_expr(&flow.expr, visit);
    walk(flow.body.statements(), visit);
    walk(flow.branch.statements(), visit);
}

fn walk_each<'a>(parts: impl IntoIterator<Item = &'a Expr>, visit: &mut dyn FnMut(&ASTNode)) {
    for part in parts {
        walk_expr(part, visit);
    }
}

fn walk_expr(expr: &Expr, visit: &mut dyn FnMut(&ASTNode)) {
    visit(&expr.into());
    match expr {
        Expr::Stmt(block) => walk(block.statements(), visit),
        Expr::FnCall(call, _) | Expr::MethodCall(call, _) => walk_each(&call.args, visit),
        Expr::Custom(node, _) => walk_each(&node.inputs, visit),
        Expr::Array(parts, _) | Expr::InterpolatedString(parts, _) => walk_each(parts, visit),
        Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => {
            walk_each(parts.iter(), visit);
        }
        Expr::Map(parts, _) => walk_each(parts.0.iter().map(|(_, value)| value), visit),
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => walk_each([&parts.lhs, &parts.rhs], visit),
        _ => {}
    }
}

/// One step of a chain such as `night.hands[0].len()`: a field, an index or a method's call.
#[derive(Clone)]
pub struct Link {
    pub is_index: bool,
    flags: ASTFlags,
    at: Position,
    pub operand: Expr,
}

impl Link {
    /// Whether it is written `?.` or `?[`.
    pub fn is_optional(&self) -> bool {
        self.flags.contains(ASTFlags::NEGATED)
    }

    pub fn method(&self) -> Option<&str> {
        if let Expr::MethodCall(call, _) = &self.operand { Some(&call.name) } else { None }
    }

    /// The index, or the method's arguments.
    pub fn args(&mut self) -> &mut [Expr] {
        match &mut self.operand {
            index if self.is_index => std::slice::from_mut(index),
            Expr::MethodCall(call, _) => &mut call.args,
            _ => &mut [],
        }
    }
}

/// What a chain begins with, and its links. In Rhai's tree, each operand is held by the next link.
pub fn unchain(mut rest: Expr) -> (Expr, Vec<Link>) {
    let mut operands = Vec::new();
    let mut links = Vec::new();
    loop {
        let is_index = matches!(rest, Expr::Index(..));
        let (Expr::Dot(parts, flags, at) | Expr::Index(parts, flags, at)) = rest else { break };
        operands.push(parts.lhs);
        links.push(Link { is_index, flags: flags - ASTFlags::BREAK, at, operand: Expr::Unit(at) });
        rest = parts.rhs;
        if flags.contains(ASTFlags::BREAK) {
            break;
        }
    }
    for (link, before) in links.iter_mut().zip(operands).rev() {
        link.operand = std::mem::replace(&mut rest, before);
    }
    (rest, links)
}

pub fn chain(root: Expr, links: Vec<Link>) -> Expr {
    let join = |lhs, link: Link| {
        let parts = BinaryExpr { lhs, rhs: link.operand }.into();
        (if link.is_index { Expr::Index } else { Expr::Dot })(parts, link.flags, link.at)
    };
    let mut links = links.into_iter().rev();
    let Some(last) = links.next() else { return root };
    let last = Link { flags: last.flags | ASTFlags::BREAK, ..last };
    join(root, links.fold(last, |next, link| Link { operand: join(link.operand, next), ..link }))
}

/// A pass that changes a tree from the inside out.
pub trait Rewrite {
    /// Puts `statement`, whose parts are rewritten, or what takes its place at the end of `block`.
    fn statement(&self, statement: Stmt, block: &mut StmtBlock) {
        block.statements_mut().push(statement);
    }

    /// A chain whose value is read, and whose parts are rewritten.
    fn chain(&self, root: Expr, links: Vec<Link>) -> Expr {
        chain(root, links)
    }

    /// A call, an operator or a native node, whose parts are rewritten.
    fn call(&self, _: &mut Expr) {}

    /// Sees a statement before its parts are rewritten.
    fn prepare(&self, _: &mut Stmt) {}

    fn constant(&self, value: Box<Dynamic>, at: Position) -> Expr {
        Expr::DynamicConstant(value, at)
    }

    fn rewritten(&self, mut block: StmtBlock) -> StmtBlock {
        self.block(&mut block);
        block
    }

    fn block(&self, block: &mut StmtBlock) {
        for mut statement in std::mem::take(block.statements_mut()) {
            self.prepare(&mut statement);
            self.inside(&mut statement);
            self.statement(statement, block);
        }
    }

    fn inside(&self, statement: &mut Stmt) {
        let flow = match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => &mut **flow,
            Stmt::TryCatch(flow, _) => flow,
            Stmt::For(parts, _) => &mut parts.2,
            Stmt::Switch(parts, _) => {
                let (value, cases) = &mut **parts;
                let cases = cases.expressions.iter_mut().flat_map(|it| [&mut it.lhs, &mut it.rhs]);
                return cases.chain([value]).for_each(|part| self.expr(part));
            }
            Stmt::Assignment(parts) => {
                let (root, links) = self.links(std::mem::take(&mut parts.1.lhs));
                parts.1.lhs = chain(root, links);
                return self.expr(&mut parts.1.rhs);
            }
            Stmt::Block(block) => return self.block(block),
            Stmt::Var(parts, ..) => return self.expr(&mut parts.1),
            Stmt::FnCall(call, _) => return self.each(&mut call.args),
            Stmt::Expr(expr) | Stmt::Return(Some(expr), ..) | Stmt::BreakLoop(Some(expr), ..) => {
                return self.expr(expr);
            }
            _ => return,
        };
        self.expr(&mut flow.expr);
        self.block(&mut flow.body);
        self.block(&mut flow.branch);
    }

    fn expr(&self, expr: &mut Expr) {
        self.parts(expr);
    }

    /// What [`Self::expr`] does, unless a pass has a way of its own.
    fn parts(&self, expr: &mut Expr) {
        match expr {
            Expr::Stmt(block) => self.block(block),
            Expr::DynamicConstant(value, at) => *expr = self.constant(std::mem::take(value), *at),
            Expr::FnCall(call, _) => self.each(&mut call.args),
            Expr::Custom(node, _) => self.each(node.inputs.get_mut(1..).unwrap_or_default()),
            Expr::Array(parts, _) | Expr::InterpolatedString(parts, _) => self.each(parts),
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => self.each(parts),
            Expr::Map(parts, _) => parts.0.iter_mut().for_each(|(_, value)| self.expr(value)),
            Expr::Dot(..) | Expr::Index(..) => {
                let (mut root, links) = self.links(std::mem::take(expr));
                self.expr(&mut root);
                *expr = self.chain(root, links);
            }
            _ => {}
        }
        if matches!(expr, Expr::FnCall(..) | Expr::Custom(..)) {
            self.call(expr);
        }
    }

    fn each(&self, parts: &mut [Expr]) {
        parts.iter_mut().for_each(|part| self.expr(part));
    }

    fn links(&self, chain: Expr) -> (Expr, Vec<Link>) {
        let (root, mut links) = unchain(chain);
        links.iter_mut().for_each(|link| self.each(link.args()));
        (root, links)
    }
}
