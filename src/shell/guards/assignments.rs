//! Guards on `=`, `+=` and their kin.

use rhai::{BinaryExpr, Dynamic, EvalContext, Expr, OpAssignment};

use super::Guards;
use super::evident::Evident;
use super::keys::Absence;
use super::operands::Operand;
use super::operators::{Operator, Pair};
use super::path::{Look, Reached};
use crate::shell::rhai::interpreter::RhaiResult;
use crate::shell::rhai::tree::{self, Link, Rewrite};

/// What `target += value` looks at.
struct Update {
    target: Look,
    /// The same, for when text is added: that may begin with nothing.
    target_of_text: Option<Look>,
    pair: Option<Pair>,
    /// Whether a plain number can be added without a look at the target.
    takes_any_number: bool,
}

impl Guards<'_> {
    pub(super) fn assignment(&self, operator: &mut OpAssignment, sides: &mut BinaryExpr) {
        self.shorten(operator, sides);
        let (root, mut links) = tree::unchain(sides.lhs.take());
        let update = self.update(operator, &root, &links, &sides.rhs);

        // Only the last key of a target may be new.
        let way = &links[..links.len().saturating_sub(1)];
        let needs_way = !operator.is_op_assignment() && way.iter().any(|it| self.may_be_key(it));
        let way = needs_way.then(|| self.look_at(&root, way, Absence::Unexpected)).flatten();

        self.arguments(&mut links);
        sides.lhs = tree::chain(root, links);
        self.expr(&mut sides.rhs);

        if let Some(update) = update {
            sides.rhs = tree::watched(sides.rhs.take(), move |it, value| update.judge(it, value));
        } else if let Some(way) = way {
            sides.rhs = tree::watched(sides.rhs.take(), move |it, _| way.at(it, |_| ()).map(drop));
        }
    }

    /// Makes `a += b` of `a = a + b`, so that a list is not copied. The optimiser would, but it
    /// cannot see through a guard, and is off in a trace.
    fn shorten(&self, operator: &mut OpAssignment, sides: &mut BinaryExpr) {
        if !operator.is_op_assignment()
            && let (Expr::Variable(target, ..), Expr::FnCall(call, at)) = (&sides.lhs, &sides.rhs)
            && let [Expr::Variable(first, ..), second] = &call.args[..]
            && (first.1 == target.1 && first.2.is_empty() && target.2.is_empty())
            && let Some(token) = call.op_token.as_ref().filter(|it| it.has_op_assignment())
            // A division stays one, so that its quotient is marked.
            && call.name != "/"
        {
            *operator = OpAssignment::new_op_assignment_from_base_token(token, *at);
            sides.rhs = second.clone();
        }
    }

    fn update(
        &self,
        assignment: &OpAssignment,
        root: &Expr,
        links: &[Link],
        value: &Expr,
    ) -> Option<Update> {
        let (.., name) = assignment.get_op_assignment_info()?;
        let target = tree::chain(root.clone(), links.to_vec());
        let operator = Operator::named(name).filter(|it| self.needs_guard(*it, &target, value));
        let has_keys = links.iter().any(|link| self.may_be_key(link));
        if operator.is_none() && !has_keys {
            return None;
        }

        let may_be_text = name == "+" && self.evidence.kind(value) != Evident::Number;
        Some(Update {
            target: self.look_at(root, links, Absence::Updated)?,
            target_of_text: self.look_at(root, links, Absence::AskedAbout).filter(|_| may_be_text),
            pair: operator.map(|it| self.pair(it, [&target, value], assignment.position())),
            takes_any_number: name == "+" && self.evidence.began_as_number(&target),
        })
    }
}

impl Update {
    fn judge(&self, context: &mut EvalContext, value: &Dynamic) -> RhaiResult<()> {
        let value = Operand::of(value);
        let target = match (&value, &self.target_of_text) {
            (Operand::Whole(_, None) | Operand::Float(_), _) if self.takes_any_number => {
                return Ok(());
            }
            (Operand::Text(_) | Operand::Char, Some(target)) => target,
            _ => &self.target,
        };

        match (target.at(context, Operand::of)?, &self.pair) {
            (Reached::Value(old), Some(pair)) => pair.judge(&old, &value),
            _ => Ok(()),
        }
    }
}
