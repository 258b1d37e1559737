//! A walk over Rhai's syntax tree that knows each variable, and as far as it can its shape.

use std::cell::Cell;

use rhai::{ASTFlags, Expr, Ident, Position, ScriptFuncDef, Stmt, StmtBlock};

use super::chains::{steps_of, variable_name};
use super::code::Code;
use super::scopes::{Variable, Variables};
use super::{Facts, Importer, Name, Unit};
use crate::builtins::Shape;
use crate::guard;
use crate::lisp::Error;
use crate::shell::rhai::tree;

/// A chain of assignments may teach one more variable's shape with each walk.
const MOST_WALKS: usize = 8;

pub struct Walk<'a> {
    pub code: &'a Code<'a>,
    pub importer: Importer<'a>,
    pub facts: Facts,
    /// Whether this walk has learnt something that changes what it has seen.
    pub has_learnt: bool,
    has_suspects: Cell<bool>,
    is_reporting: bool,
    /// The named function that it is in, and how many closures.
    pub function: Option<&'a ScriptFuncDef>,
    closures: usize,
    pub variables: Variables<'a>,
    /// How many variables have been read, and how many calls made.
    pub reads: usize,
    pub calls: usize,
}

impl<'a> Walk<'a> {
    pub fn new(code: &'a Code<'a>, importer: Importer<'a>) -> Self {
        let only_defines = code.ast.statements().iter().all(is_definition);
        let is_program = code.unit != Unit::Module && !only_defines;
        Self {
            code,
            importer,
            facts: Facts { is_program, ..Facts::default() },
            has_learnt: false,
            has_suspects: Cell::new(false),
            is_reporting: false,
            function: None,
            closures: 0,
            variables: Variables::default(),
            reads: 0,
            calls: 0,
        }
    }

    /// Learns the facts, and says whether anything may be a slip. What is learnt later only clears
    /// code of suspicion, so one walk is enough for code that raises none.
    pub fn learn(&mut self) -> bool {
        for _ in 0..MOST_WALKS {
            self.whole();
            let has_suspects = self.has_suspects.take();
            if !has_suspects || !std::mem::take(&mut self.has_learnt) {
                return has_suspects;
            }
        }
        self.facts.has_unsettled_shapes = true;
        true
    }

    pub fn report(&mut self) {
        self.is_reporting = true;
        self.whole();
    }

    fn whole(&mut self) {
        self.function = None;
        self.variables = Variables::default();
        for statement in self.code.ast.statements() {
            self.statement(statement);
        }
        self.facts.outermost = std::mem::take(&mut self.variables).names();

        for function in self.code.named_functions() {
            self.function = Some(function);
            self.body(function, 0, None);
        }
    }

    /// Notes a suspicion. Once all facts are known, `error` has the last word on it.
    pub fn slip(&self, at: Position, error: impl FnOnce() -> Option<Error>) {
        self.has_suspects.set(true);
        // A walk that was cut short has missed facts.
        if self.is_reporting && guard::halted().is_none() {
            self.code.report(at, error);
        }
    }

    /// Whether this code may run only after later entries have defined more.
    pub fn may_run_later(&self) -> bool {
        self.code.unit == Unit::Entry && (self.function.is_some() || self.closures > 0)
    }

    /// The first parameters of a closure are what it has `captured`. One of the others may be `given`.
    fn body(
        &mut self,
        function: &'a ScriptFuncDef,
        captured: usize,
        given: Option<(usize, Shape)>,
    ) {
        let body = tree::body(function);
        self.scoped(|this| {
            for (place, name) in function.params.iter().skip(captured).enumerate() {
                let shape = given.filter(|it| it.0 == place).map_or(Shape::Unknown, |it| it.1);
                this.declare(Variable::copy(name, body.position(), shape));
            }
            this.block(body);
        });
    }

    /// Walks over `expr` if it is a closure, and says whether it is.
    pub fn closure(&mut self, expr: &'a Expr, given: Option<(usize, Shape)>) -> bool {
        let Some(closure) = self.code.closure(expr) else { return false };
        for captured in &closure.captured {
            if let Some(variable) = self.variable(&captured.name) {
                variable.is_copy = false;
            }
        }

        self.closures += 1;
        self.repeated(|this| this.body(closure.function, closure.captured.len(), given));
        self.closures -= 1;
        true
    }

    fn block(&mut self, block: &'a StmtBlock) {
        self.scoped(|this| block.iter().for_each(|statement| this.statement(statement)));
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::If(flow, _) => {
                self.condition(&flow.expr);
                self.branch(|this| this.block(&flow.body));
                self.branch(|this| this.block(&flow.branch));
            }
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => self.repeated(|this| {
                this.condition(&flow.expr);
                this.block(&flow.body);
            }),
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                self.for_loop(item, counter.as_ref(), &flow.expr, &flow.body);
            }
            Stmt::Switch(parts, _) => {
                self.expr(&parts.0);
                for case in &parts.1.expressions {
                    self.condition(&case.lhs);
                    self.branch(|this| _ = this.expr(&case.rhs));
                }
            }
            Stmt::TryCatch(flow, _) => {
                self.facts.has_try = true;
                self.branch(|this| this.block(&flow.body));
                self.branch(|this| {
                    if let Some(caught) = variable_name(&flow.expr) {
                        this.declare(Variable::new(caught, flow.expr.position(), Shape::Unknown));
                    }
                    this.block(&flow.branch);
                });
            }
            Stmt::Var(parts, flags, _) => self.definition(&parts.0, &parts.1, *flags),
            Stmt::Export(parts, _) => {
                let (own, alias) = &**parts;
                self.read(&own.name, own.pos);
                let exported = if alias.name.is_empty() { own } else { alias };
                self.facts.exported.insert(exported.name.clone());
            }
            Stmt::Import(parts, _) => self.import(&parts.0, &parts.1.name),
            Stmt::Assignment(parts) => {
                self.assign(&parts.1.lhs, &parts.1.rhs, parts.0.is_op_assignment());
            }
            Stmt::FnCall(call, at) => _ = self.call(call, *at),
            Stmt::Block(block) => self.block(block),
            Stmt::Expr(expr) | Stmt::Return(Some(expr), ..) | Stmt::BreakLoop(Some(expr), ..) => {
                self.expr(expr);
            }
            _ => {}
        }
    }

    fn for_loop(
        &mut self,
        item: &Ident,
        counter: Option<&Ident>,
        items: &'a Expr,
        body: &'a StmtBlock,
    ) {
        let shape = self.expr(items).item();
        self.range_of_loop(items);

        self.repeated(|this| {
            if let Some(counter) = counter {
                this.declare(Variable::copy(&counter.name, counter.pos, Shape::Unknown));
            }
            this.declare(Variable::copy(&item.name, item.pos, shape));
            this.block(body);
        });
    }

    fn definition(&mut self, variable: &Ident, value: &'a Expr, flags: ASTFlags) {
        let name = &variable.name;
        let mut new = Variable::new(name, variable.pos, self.expr(value));
        new.start = Some(value);
        new.is_constant = flags.contains(ASTFlags::CONSTANT);

        if new.is_constant {
            self.facts.constants.insert(name.clone());
        } else {
            new.hides = self.hides(name, variable.pos);
        }
        if flags.contains(ASTFlags::EXPORTED) {
            self.facts.exported.insert(name.clone());
        }
        if is_from_module(value) {
            self.facts.imported.insert(name.clone());
        }
        self.declare(new);
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr, is_operator: bool) {
        let (root, mut steps) = steps_of(target);
        let shape = self.new_value(root, value);

        let is_replaced = steps.is_empty() && !is_operator;
        if is_replaced {
            self.note_reassigned(root);
        }
        let key = steps.last().and_then(|step| step.key()).map(|(key, _)| key);
        let new_field = key.filter(|_| !is_operator);
        self.own_key(root, &steps, new_field.is_some() && steps.len() == 1);

        if let Some(new_field) = new_field {
            self.facts.added.insert(new_field.clone());
            steps.pop();
        }
        self.facts.adds_any_field |= matches!(root, Expr::ThisPtr(_)) && key.is_none();

        let old = self.change(root, |old| match key {
            _ if is_replaced => old.or(shape),
            Some(_) => old,
            None => old.filled(),
        });
        self.follow(old, &steps);
    }

    /// Walks over what is assigned. In `n = n + 1`, the old value is read only for the change.
    fn new_value(&mut self, root: &Expr, value: &'a Expr) -> Shape {
        let calls = self.calls;
        let before = self.root_variable(root).map(|it| (it.unread_change, it.last_read));
        let shape = self.expr(value);

        if self.calls == calls
            && let Some((unread_change, last_read)) = before
            && let Some(variable) = self.root_variable(root)
        {
            variable.unread_change = unread_change;
            variable.last_read = last_read;
        }
        shape
    }

    /// Walks over expressions whose shapes do not matter.
    pub fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    pub fn expr(&mut self, expr: &'a Expr) -> Shape {
        if guard::check().is_err() || self.closure(expr, None) {
            return Shape::Unknown;
        }
        match expr {
            Expr::Variable(named, _, at) if named.2.is_empty() => return self.read(&named.1, *at),
            Expr::Variable(named, _, at) => self.member(&named.2, &named.1, None, *at),
            Expr::FnCall(call, at) => return self.call(call, *at),
            Expr::Dot(..) | Expr::Index(..) => {
                let (root, steps) = steps_of(expr);
                let shape = self.receiver(root, &steps);
                self.own_key(root, &steps, false);
                return self.follow(shape, &steps);
            }
            Expr::Stmt(block) => self.block(block),
            Expr::StringConstant(text, _) => _ = self.facts.texts.insert(text.clone()),
            Expr::Map(parts, _) => {
                self.facts.written.extend(parts.1.keys().map(|key| Name::from(key.as_str())));
                self.all(parts.0.iter().map(|(_, value)| value));
            }
            Expr::Array(parts, _) => {
                self.all(parts.iter());
                return Shape::AnyList;
            }
            Expr::InterpolatedString(parts, _) => self.all(parts.iter()),
            Expr::And(parts, _) | Expr::Or(parts, _) => {
                parts.iter().for_each(|part| self.condition(part));
            }
            Expr::Coalesce(parts, _) => {
                parts.iter().rev().skip(1).for_each(|part| self.note_asked(part));
                self.all(parts.iter());
            }
            _ => {}
        }
        Shape::Unknown
    }
}

fn is_definition(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Var(..) | Stmt::Import(..) | Stmt::Export(..) | Stmt::Noop(_))
}

fn is_from_module(value: &Expr) -> bool {
    match steps_of(value).0 {
        Expr::FnCall(call, _) => call.is_qualified(),
        Expr::Variable(named, ..) => !named.2.is_empty() && named.2.root() != "global",
        _ => false,
    }
}
