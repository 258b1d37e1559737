//! Guards on `switch`.

use std::cell::Cell;

use rhai::{BinaryExpr, Dynamic, EvalContext, Expr, Position, Stmt, SwitchCasesCollection};

use super::Guards;
use super::evident::Evident;
use super::operands::{Operand, never_equal};
use crate::lisp::Error;
use crate::shell::rhai::tree::{self, Rewrite};

/// How many of its values one `switch` tries in their other form.
const MOST_TRIED: u8 = 8;

impl Guards<'_> {
    pub(super) fn switch(&self, statement: &mut Stmt) {
        let depth = self.switches_around.get();
        self.switches_around.set(depth + 1);
        self.unit.switch_depth.update(|deepest| deepest.max(depth + 1));

        let is_unknown = matches!(
            statement, Stmt::Switch(parts, _) if self.evidence.kind(&parts.0) == Evident::Unknown
        );
        self.inside(statement);
        self.switches_around.set(depth);

        if is_unknown && let Stmt::Switch(parts, _) = statement {
            let (value, cases) = &mut **parts;
            self.mind_labels(value, Labels::of(cases));
        }
    }

    /// Warns of text that would meet a case as a number, or the other way round.
    fn mind_labels(&self, value: &mut Expr, labels: Labels) {
        let site = self.site(value.start_position());
        let tried = Cell::new(0);
        *value = tree::watched(value.take(), move |context, value| {
            if tried.get() < MOST_TRIED {
                tried.set(tried.get() + 1);
                labels.doubt(context, value).into_iter().for_each(|doubt| site.warn(doubt));
            }
            Ok(())
        });
    }
}

/// Cases that only say whether one of them is met. Rhai keeps no more of a label than its hash.
struct Labels(SwitchCasesCollection);

impl Labels {
    fn of(cases: &SwitchCasesCollection) -> Self {
        let truth = |truth| Expr::BoolConstant(truth, Position::NONE);
        let answer =
            |place| BinaryExpr { lhs: truth(true), rhs: truth(cases.def_case != Some(place)) };
        Self(SwitchCasesCollection {
            expressions: (0..cases.expressions.len()).map(answer).collect(),
            cases: cases.cases.clone(),
            ranges: cases.ranges.clone(),
            def_case: None,
        })
    }

    fn has(&self, context: &mut EvalContext, value: &Dynamic) -> bool {
        let value = Expr::DynamicConstant(value.clone().into(), Position::NONE);
        let switch = Stmt::Switch((value, self.0.clone()).into(), Position::NONE);
        let met = tree::evaluate(context, &Expr::Stmt(tree::block_of([switch]).into()));
        met.is_ok_and(|met| met.as_bool() == Ok(true))
    }

    fn doubt(&self, context: &mut EvalContext, value: &Dynamic) -> Option<Error> {
        let other: Dynamic = match Operand::of(value) {
            Operand::Whole(whole, _) => whole.to_string().into(),
            Operand::Text(text) => text.trim().parse::<i64>().ok()?.into(),
            _ => return None,
        };
        let is_missed = self.has(context, &other) && !self.has(context, value);
        never_equal(&Operand::of(value), &Operand::of(&other)).filter(|_| is_missed)
    }
}
