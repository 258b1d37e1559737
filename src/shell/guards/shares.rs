//! A division of whole numbers that drops a remainder, whose quotient is then used as a share.
//!
//! The division marks its quotient, and the mark goes with the value through variables, functions
//! and lists. The warning comes where a marked value is scaled, or meets a float or money.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{AST, ASTNode, Expr, FnCallExpr, Stmt};

use super::Guards;
use super::operands::Operand;
use super::operators::{Operator, watch_both};
use super::site::Site;
use crate::lisp::Error;
use crate::shell::rhai::span;
use crate::shell::rhai::tree::{self, Rewrite};
use crate::shell::runtime::{Division, Divisions, Quotient};

/// The functions that are given a number for the sake of its fraction.
const OF_FRACTIONS: [&str; 7] =
    ["to_float", "round_to", "format_number", "money", "round", "ceiling", "sqrt"];

#[derive(Clone, Copy)]
pub enum Use {
    Scaled { factor: i64, is_written: bool },
    AsFraction,
}

/// Whether a division may drop a remainder that was wanted. Halving is always meant.
fn is_doubtful(call: &FnCallExpr) -> bool {
    let is_float = |operand: &Expr| matches!(operand, Expr::FloatConstant(..));
    match &call.args[..] {
        [_, Expr::IntegerConstant(1 | 2, _)] => false,
        [left, right] => call.name == "/" && !is_float(left) && !is_float(right),
        _ => false,
    }
}

pub fn has_division(ast: &AST) -> bool {
    let mut divisions = 0_isize;
    tree::walk_all(ast, &mut |node| {
        let (ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _))) = node
        else {
            return;
        };
        divisions += isize::from(is_doubtful(call));

        // The quotient in `n / 10 % 10` goes nowhere else.
        if let ("%", Some(Expr::FnCall(inner, _))) = (call.name.as_str(), call.args.first()) {
            divisions -= isize::from(is_doubtful(inner));
        }
    });
    divisions > 0
}

pub fn may_be_share(operand: &Expr) -> bool {
    match operand {
        Expr::FnCall(call, _) if call.op_token.is_some() => {
            is_doubtful(call) || is_beside_one(call)
        }
        _ => !operand.is_constant(),
    }
}

/// `1 - share`, `1 + share` or `share - 1`, which is a share again.
fn is_beside_one(call: &FnCallExpr) -> bool {
    match (call.name.as_str(), &call.args[..]) {
        ("+" | "-", [Expr::IntegerConstant(1, _), other])
        | ("-", [other, Expr::IntegerConstant(1, _)]) => may_be_share(other),
        _ => false,
    }
}

#[cold]
pub fn mind_use(divisions: &Divisions, user: &Site, quotient: Quotient, used: Use) {
    let Some((division, (dividend, divisor))) = divisions.behind(quotient) else { return };
    if let Use::Scaled { factor, is_written } = used {
        // `n / 10 * 10` rounds down on purpose, and so does code that also takes the remainder.
        let is_rounding = factor == divisor && is_written == division.is_divisor_written;
        if is_rounding || division.is_remainder_taken {
            return;
        }
    }
    division.is_told.set(true);

    let exact = dividend as f64 / divisor as f64;
    let exact = format!("{exact:.4}");
    let mut doubt = Error::doubt(format!(
        "{dividend} / {divisor} is {} here, not {}: dividing whole numbers drops the remainder",
        dividend / divisor,
        exact.trim_end_matches('0').trim_end_matches('.')
    ));

    let place = span(Some(&division.source), division.at);
    if let (Some(place), Some(used)) = (&place, user.span()) {
        let line = used.line_and_column().0;
        if used.source.name == place.source.name && line != place.line_and_column().0 {
            doubt = doubt.with_help(format!("line {line} uses the result as a share"));
        }
    }
    let cure = "make one side a float first, as in `a.to_float() / b` or `a / 100.0`";
    user.warnings.warn(doubt.with_help(cure).at(place.as_ref()));
}

impl Guards<'_> {
    /// Guards arithmetic whose result may be a share. Says whether `expr` was such.
    pub(super) fn share(&self, expr: &mut Expr) -> bool {
        let Expr::FnCall(call, _) = expr else { return false };
        if is_doubtful(call) {
            self.division(expr);
        } else if self.unit.may_meet_shares && is_beside_one(call) {
            self.beside_one(expr);
        } else {
            return false;
        }
        true
    }

    fn division(&self, expr: &mut Expr) {
        let Expr::FnCall(call, at) = expr else { return };
        let division = self.unit.runtime.divisions.add(Division::new(
            Rc::clone(self.unit.source),
            *at,
            call.args[1].is_constant(),
            self.evidence.takes_remainder_of(call),
        ));
        let pair = self.pair(Operator::Calculate, [&call.args[0], &call.args[1]], *at);
        self.each(&mut call.args);
        let [left, right] = &mut call.args[..] else { return };

        let inexact = Rc::new(Cell::new(None));
        let noted = Rc::clone(&inexact);
        watch_both(left, right, move |left, right| {
            noted.set(match (left, right) {
                (Operand::Whole(a, _), Operand::Whole(b, _)) => {
                    a.checked_rem(*b).filter(|rest| *rest != 0).map(|_| (*a, *b))
                }
                _ => None,
            });
            pair.judge(left, right)
        });
        *expr = tree::watched(expr.take(), move |_, quotient| {
            if let Some(operands) = inexact.take() {
                division.mark(quotient, operands);
            }
            Ok(())
        });
    }

    fn beside_one(&self, expr: &mut Expr) {
        let Expr::FnCall(call, at) = expr else { return };
        let Some(operator) = Operator::named(&call.name) else { return };
        let place = usize::from(call.args[0].is_constant());
        self.operands(operator, call, *at);

        let carried = Rc::new(Cell::new(None));
        let noted = Rc::clone(&carried);
        call.args[place] = tree::watched(call.args[place].take(), move |_, value| {
            noted.set(Quotient::of(value));
            Ok(())
        });
        let divisions = Rc::clone(&self.unit.runtime.divisions);
        *expr = tree::watched(expr.take(), move |_, result| {
            if let Some((division, operands)) = carried.take().and_then(|it| divisions.behind(it)) {
                division.mark(result, operands);
            }
            Ok(())
        });
    }

    /// Guards the first argument of `function`, or what a chain begins with.
    pub(super) fn first_operand(&self, operand: &mut Expr, function: Option<&str>) {
        let wants_fraction = function.is_some_and(|name| OF_FRACTIONS.contains(&name));
        let is_needed = wants_fraction && self.unit.may_meet_shares && may_be_share(operand);
        self.expr(operand);
        if !is_needed {
            return;
        }

        let site = self.site(operand.start_position());
        let divisions = Rc::clone(&self.unit.runtime.divisions);
        *operand = tree::watched(operand.take(), move |_, value| {
            if let Some(quotient) = Quotient::of(value) {
                mind_use(&divisions, &site, quotient, Use::AsFraction);
            }
            Ok(())
        });
    }
}
