//! A walk that knows what becomes of each value: whether it is used, or dropped.
//!
//! The last statement of a block gives the block its value, also with a `;` behind it.

use std::cell::OnceCell;

use rhai::{Expr, Position, Stmt, StmtBlock, SwitchCasesCollection};
use rustc_hash::FxHashSet;

use super::Facts;
use super::chains::steps_of;
use super::code::Code;
use super::effects::{Call, Effects};
use crate::guard;
use crate::shell::rhai::tree;

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Used,
    /// Either may be right, as with the last value of a function or an entry.
    Open,
    Dropped(Dropper),
}

/// What drops a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Dropper {
    /// The statement that follows.
    Next,
    /// The same, after the `if` or `switch` in which the value ends a branch.
    Branch,
    Loop,
    Catch,
}

pub struct Values<'a> {
    pub code: &'a Code<'a>,
    pub facts: &'a Facts,
    pub effects: Effects<'a>,
    /// How many `try`s the walk is in, and whether it is in a function or a closure.
    pub tries: usize,
    pub is_in_function: bool,
    /// How many dropped values it has reported.
    pub dropped: usize,
    pub told_changes: FxHashSet<Position>,
    /// The lines on which a comment shows the value.
    pub examples: OnceCell<FxHashSet<usize>>,
}

/// Reports its findings, and gives the places of the variables that their code changes.
pub fn check(code: &Code, facts: &Facts) -> FxHashSet<Position> {
    let mut values = Values {
        code,
        facts,
        effects: Effects::new(code, facts),
        tries: 0,
        is_in_function: false,
        dropped: 0,
        told_changes: FxHashSet::default(),
        examples: OnceCell::new(),
    };
    values.statements(code.ast.statements(), Fate::Open);

    values.is_in_function = true;
    for function in code.named_functions() {
        values.block(tree::body(function), Fate::Open);
    }
    values.told_changes
}

impl Values<'_> {
    fn block(&mut self, block: &StmtBlock, fate: Fate) {
        self.statements(block.statements(), fate);
    }

    fn statements(&mut self, statements: &[Stmt], fate: Fate) {
        let Some((last, before)) = statements.split_last() else { return };
        for statement in before {
            self.statement(statement, Fate::Dropped(Dropper::Next));
        }
        self.statement(last, fate);
    }

    fn statement(&mut self, statement: &Stmt, fate: Fate) {
        if fate == Fate::Used {
            self.statement_as_value(statement);
        }
        match statement {
            Stmt::If(flow, _) => {
                self.expr(&flow.expr, Fate::Used);
                let before = self.dropped;
                self.block(&flow.body, self.fate_of_branch(fate, before));
                self.block(&flow.branch, self.fate_of_branch(fate, before));
            }
            Stmt::Switch(parts, _) => self.switch(&parts.0, &parts.1, fate),
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.expr(&flow.expr, Fate::Used);
                self.block(&flow.body, Fate::Dropped(Dropper::Loop));
            }
            Stmt::For(parts, _) => {
                self.expr(&parts.2.expr, Fate::Used);
                self.block(&parts.2.body, Fate::Dropped(Dropper::Loop));
            }
            Stmt::TryCatch(flow, _) => {
                self.tries += 1;
                self.block(&flow.body, fate);
                self.tries -= 1;
                self.block(&flow.branch, Fate::Dropped(Dropper::Catch));
            }
            Stmt::Var(parts, ..) => {
                let is_ignored = parts.0.name.starts_with('_');
                self.expr(&parts.1, if is_ignored { Fate::Open } else { Fate::Used });
            }
            Stmt::Assignment(parts) => {
                self.expr(&parts.1.lhs, Fate::Open);
                self.expr(&parts.1.rhs, Fate::Used);
            }
            Stmt::Block(block) => self.block(block, fate),
            Stmt::FnCall(call, at) => self.call(Call::plain(call), *at, fate),
            Stmt::Expr(expr) => self.expr(expr, fate),
            Stmt::Return(Some(expr), ..) | Stmt::BreakLoop(Some(expr), ..) => {
                self.expr(expr, Fate::Open);
            }
            _ => {}
        }
    }

    /// One warning is enough for all branches, so it matters how many there were `before` them.
    fn fate_of_branch(&self, fate: Fate, before: usize) -> Fate {
        match fate {
            Fate::Dropped(_) if self.dropped > before => Fate::Open,
            Fate::Dropped(Dropper::Next) => Fate::Dropped(Dropper::Branch),
            other => other,
        }
    }

    fn switch(&mut self, value: &Expr, cases: &SwitchCasesCollection, fate: Fate) {
        self.expr(value, Fate::Used);

        let before = self.dropped;
        for (place, case) in cases.expressions.iter().enumerate() {
            self.expr(&case.lhs, Fate::Used);
            // `_ => 0` may only say that there is nothing to do.
            let is_filler = cases.def_case == Some(place) && is_constant(&case.rhs);
            if !is_filler {
                self.expr(&case.rhs, self.fate_of_branch(fate, before));
            }
        }
    }

    fn expr(&mut self, expr: &Expr, fate: Fate) {
        if guard::check().is_err() || self.closure(expr, Fate::Open) {
            return;
        }
        match expr {
            Expr::Unit(_) => return,
            Expr::Stmt(block) => return self.block(block, fate),
            Expr::FnCall(call, at) => return self.call(Call::plain(call), *at, fate),
            Expr::Dot(..) | Expr::Index(..) => return self.chain(expr, fate),
            Expr::And(parts, _) | Expr::Or(parts, _) => {
                return self.lazily(parts, Fate::Used, fate);
            }
            Expr::Coalesce(parts, _) => return self.lazily(parts, Fate::Open, fate),
            Expr::Array(parts, _) | Expr::InterpolatedString(parts, _) => {
                parts.iter().for_each(|part| self.expr(part, Fate::Used));
            }
            Expr::Map(parts, _) => {
                parts.0.iter().for_each(|(_, value)| self.expr(value, Fate::Used));
            }
            _ => {}
        }

        if let Fate::Dropped(dropper) = fate {
            self.dropped_value(expr, expr.position(), dropper);
        }
    }

    /// In `ok || print("no")`, only the last operand shares the fate of the whole.
    fn lazily(&mut self, operands: &[Expr], of_tests: Fate, fate: Fate) {
        let Some((last, tests)) = operands.split_last() else { return };
        for test in tests {
            self.expr(test, of_tests);
        }

        // A block has to end in a boolean there, whether that is wanted or not.
        let is_filled_up = matches!(last, Expr::Stmt(_)) && fate != Fate::Used;
        self.expr(last, if is_filled_up { Fate::Open } else { fate });
    }

    /// Walks over `expr` if it is a closure, and says whether it is. `fate` is that of its answer.
    fn closure(&mut self, expr: &Expr, fate: Fate) -> bool {
        let Some(closure) = self.code.closure(expr) else { return false };
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        self.block(tree::body(closure.function), fate);
        self.is_in_function = was_in_function;
        true
    }

    fn chain(&mut self, chain: &Expr, fate: Fate) {
        let (root, steps) = steps_of(chain);
        self.expr(root, Fate::Used);

        for (place, step) in steps.iter().enumerate() {
            let fate = match steps.get(place + 1) {
                Some(next) if next.is_optional => Fate::Open,
                Some(_) => Fate::Used,
                None => fate,
            };
            if let Some((call, at)) = step.method() {
                self.call(Call::method(call, Some(root)), at, fate);
                continue;
            }

            if step.is_index {
                self.expr(step.operand, Fate::Used);
            }
            if let Fate::Dropped(dropper) = fate {
                self.dropped_value(chain, step.operand.position(), dropper);
            }
        }
    }

    fn call(&mut self, call: Call, at: Position, fate: Fate) {
        match fate {
            Fate::Used => self.call_as_value(call, at),
            Fate::Dropped(dropper) => self.dropped_call(call, at, dropper),
            Fate::Open => {}
        }

        // These ask whether there is a value.
        let arguments = &call.written.args;
        let is_probe = match call.name().as_str() {
            "==" | "!=" | "assert_eq" => arguments.iter().any(Expr::is_unit),
            name => name == "type_of",
        };
        for (place, argument) in (usize::from(call.is_dotted)..).zip(arguments) {
            let is_closure = self.code.closure(argument).is_some();
            if is_closure {
                self.closure(argument, self.fate_of_answers(call, place, fate));
            } else {
                self.expr(argument, if is_probe { Fate::Open } else { Fate::Used });
            }
        }
    }

    /// What becomes of the answers of the closure at `place`, in a call with this `fate`.
    fn fate_of_answers(&self, call: Call, place: usize, fate: Fate) -> Fate {
        if !self.effects.is_of_library(call) {
            Fate::Open
        } else if call.name() == "for_each" {
            Fate::Dropped(Dropper::Loop)
        } else if fate == Fate::Used && call.callback_place() == Some(place) {
            Fate::Used
        } else {
            // A `map` whose list is not needed may serve as a loop.
            Fate::Open
        }
    }
}

fn is_constant(value: &Expr) -> bool {
    match value {
        Expr::Stmt(block) => matches!(block.statements(), [Stmt::Expr(only)] if only.is_constant()),
        _ => value.is_constant(),
    }
}
