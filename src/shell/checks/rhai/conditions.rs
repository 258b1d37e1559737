//! A function that is tested, where its answer was meant.

use rhai::Expr;

use super::chains::variable_name;
use super::walk::Walk;
use crate::lisp::Error;

impl<'a> Walk<'a> {
    pub fn condition(&mut self, condition: &'a Expr) {
        self.uncalled(condition);
        self.expr(condition);
    }

    /// For what `!` turns round, and what is compared with a constant.
    pub fn operands_as_conditions(&mut self, operator: &str, operands: &[Expr]) {
        match (operator, operands) {
            ("!", [operand]) => self.uncalled(operand),
            ("==" | "!=" | "<" | "<=" | ">" | ">=", [left, right]) if is_answer(right) => {
                self.uncalled(left);
            }
            _ => {}
        }
    }

    fn uncalled(&mut self, expr: &Expr) {
        let Some(name) = variable_name(expr) else { return };
        let call = if self.variable(name).is_some() {
            let holds_closure = self.steady_value(expr).and_then(|it| self.code.closure(it));
            holds_closure.map(|_| format!("{name}.call(…)"))
        } else {
            let is_function = self.code.is_own(name) && !self.facts.has_unseen_uses();
            is_function.then(|| format!("{name}(…)"))
        };

        if let Some(call) = call {
            let doubt = Error::doubt(format!("`{name}` is a function, and it is not called here"));
            let help = format!("to test its answer, write `{call}`");
            self.slip(expr.position(), || Some(doubt.with_help(help)));
        }
    }
}

fn is_answer(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::BoolConstant(..)
            | Expr::IntegerConstant(..)
            | Expr::FloatConstant(..)
            | Expr::StringConstant(..)
    )
}
