//! Guards on the two operands of a comparison or of arithmetic.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{Dynamic, Expr, FnCallExpr, Position};

use super::evident::Evident;
use super::keys::Absence;
use super::operands::{self, Operand};
use super::shares::{self, Use};
use super::site::Site;
use super::{Guards, dates};
use crate::shell::rhai::interpreter::RhaiResult;
use crate::shell::rhai::tree::{self, Rewrite};
use crate::shell::runtime::Divisions;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// `<` and its kin.
    Order,
    /// `min` and `max`, for which Rhai itself refuses unlike things.
    Pick,
    Equality,
    Add,
    Multiply,
    /// Any other arithmetic.
    Calculate,
}

impl Operator {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "<" | "<=" | ">" | ">=" => Self::Order,
            "min" | "max" => Self::Pick,
            "==" | "!=" => Self::Equality,
            "+" => Self::Add,
            "*" => Self::Multiply,
            "-" | "/" => Self::Calculate,
            _ => return None,
        })
    }
}

/// One operator in the source.
pub struct Pair {
    operator: Operator,
    site: Site,
    divisions: Rc<Divisions>,
    /// Whether the left and the right operand are written as figures.
    are_written: [bool; 2],
}

impl Pair {
    /// Fails or warns, unless the operands can be meant together.
    pub fn judge(&self, left: &Operand, right: &Operand) -> RhaiResult<()> {
        if left.is_number() && right.is_number() {
            self.mind_share(left, right, self.are_written[1]);
            self.mind_share(right, left, self.are_written[0]);
            return Ok(());
        }
        self.judge_unlike(left, right)
    }

    fn mind_share(&self, share: &Operand, other: &Operand, is_written: bool) {
        let Operand::Whole(_, Some(quotient)) = share else { return };
        let used = match (other, self.operator) {
            (Operand::Float(_) | Operand::Money(_), _) => Use::AsFraction,
            (Operand::Whole(factor, _), Operator::Multiply) => {
                Use::Scaled { factor: *factor, is_written }
            }
            _ => return,
        };
        shares::mind_use(&self.divisions, &self.site, *quotient, used);
    }

    fn judge_unlike(&self, left: &Operand, right: &Operand) -> RhaiResult<()> {
        if self.operator == Operator::Order
            && let Some(error) = operands::unordered(left, right)
        {
            return Err(self.site.fail(error));
        }
        if self.site.is_quiet.get() {
            return Ok(());
        }

        let doubt = match self.operator {
            Operator::Order | Operator::Pick => operands::ordered_as_text(left, right)
                .or_else(|| dates::spelt_otherwise(left, right)),
            Operator::Equality => {
                operands::never_equal(left, right).or_else(|| dates::spelt_otherwise(left, right))
            }
            Operator::Add if let Some(doubt) = dates::added_to(left, right) => Some(doubt),
            // Text that grows from "" by a digit at a time soon spells a number, and is meant so.
            Operator::Add if matches!(left, Operand::Text(_)) && !left.spells_number() => {
                self.site.is_quiet.set(true);
                None
            }
            Operator::Add => operands::joined_as_text(left, right),
            Operator::Calculate => dates::subtracted(left, right),
            Operator::Multiply => None,
        };
        doubt.into_iter().for_each(|doubt| self.site.warn(doubt));
        Ok(())
    }
}

impl Guards<'_> {
    pub(super) fn pair(&self, operator: Operator, operands: [&Expr; 2], at: Position) -> Pair {
        Pair {
            operator,
            site: self.site(at),
            divisions: Rc::clone(&self.unit.runtime.divisions),
            are_written: operands.map(Expr::is_constant),
        }
    }

    /// Guards an operator's two operands, and all that is inside them.
    pub(super) fn operands(&self, operator: Operator, call: &mut FnCallExpr, at: Position) {
        let [left, right] = &mut call.args[..] else { return };
        let is_needed = self.needs_guard(operator, left, right);
        let pair = self.pair(operator, [left, right], at);
        let known = [self.known(left), self.known(right)];

        let is_asking = operator == Operator::Equality && (left.is_unit() || right.is_unit());
        let absence = if is_asking { Absence::AskedAbout } else { Absence::Unexpected };
        self.allowing(absence, left);
        self.allowing(absence, right);
        if !is_needed {
            return;
        }

        match known {
            [Some(known), _] => watch(right, move |seen| pair.judge(&known, &Operand::of(seen))),
            [_, Some(known)] => watch(left, move |seen| pair.judge(&Operand::of(seen), &known)),
            _ => watch_both(left, right, move |left, right| pair.judge(left, right)),
        }
    }

    pub(super) fn needs_guard(&self, operator: Operator, left: &Expr, right: &Expr) -> bool {
        use Evident::{Empty, Number, Other, Prose, Unknown};

        let kinds = [self.evidence.kind(left), self.evidence.kind(right)];
        let are_numeric = kinds.iter().all(|kind| matches!(kind, Number | Unknown));
        if are_numeric && self.may_use_share(operator, left, right) {
            return true;
        }
        if dates::is_evident(left) || dates::is_evident(right) {
            return true;
        }
        match (operator, kinds) {
            (_, [Number, Number] | [Prose, Prose] | [Empty, _] | [_, Empty]) => false,
            (Operator::Order, _) => true,
            (Operator::Pick, kinds) => kinds == [Unknown, Unknown],
            (_, [Prose | Other, _] | [_, Prose | Other]) => false,
            (Operator::Add, _) => {
                !is_padding(left) && !is_padding(right) && !are_written_texts(left, right)
            }
            (Operator::Equality, _) => true,
            (Operator::Multiply | Operator::Calculate, _) => false,
        }
    }

    fn may_use_share(&self, operator: Operator, left: &Expr, right: &Expr) -> bool {
        let is_whole = |expr: &Expr| matches!(expr, Expr::IntegerConstant(..));
        let takes_any = operator == Operator::Multiply;
        self.unit.may_meet_shares
            && ((shares::may_be_share(left) && (takes_any || !is_whole(right)))
                || (shares::may_be_share(right) && (takes_any || !is_whole(left))))
    }

    /// What an operand is, if that needs no look at it.
    fn known(&self, operand: &Expr) -> Option<Operand> {
        if operand.is_constant() {
            return operand.get_literal_value(None).map(|value| Operand::of(&value));
        }
        let is_number = self.evidence.kind(operand) == Evident::Number;
        (is_number && !self.unit.may_meet_shares).then_some(Operand::Number)
    }

    /// Guards an expression whose value is an index or is divided again, and so is no share.
    pub(super) fn whole_number(&self, expr: &mut Expr) {
        match expr {
            Expr::FnCall(call, _) if call.name == "/" => self.each(&mut call.args),
            _ => self.expr(expr),
        }
    }
}

fn are_written_texts(left: &Expr, right: &Expr) -> bool {
    [left, right].iter().all(|operand| matches!(operand, Expr::StringConstant(..)))
}

/// The zeros in `"0" + minutes`.
fn is_padding(operand: &Expr) -> bool {
    matches!(operand, Expr::StringConstant(text, _) if text.chars().all(|c| c == '0'))
}

fn watch(operand: &mut Expr, look: impl Fn(&Dynamic) -> RhaiResult<()> + 'static) {
    *operand = tree::watched(operand.take(), move |_, value| look(value));
}

/// Shows both operands to `look`, once the second has been computed.
pub fn watch_both(
    left: &mut Expr,
    right: &mut Expr,
    look: impl Fn(&Operand, &Operand) -> RhaiResult<()> + 'static,
) {
    let first = Rc::new(Cell::new(Operand::Other));
    let noted = Rc::clone(&first);
    watch(left, move |value| {
        noted.set(Operand::of(value));
        Ok(())
    });

    let at = right.start_position();
    *right = tree::native_node(vec![Expr::Unit(at), right.take()], at, move |context, inputs| {
        // It is taken first, since the right operand may call the function that this is in.
        let left = first.take();
        let value = context.eval_expression_tree(&inputs[1])?;
        look(&left, &Operand::of(&value))?;
        Ok(value)
    });
}
