//! Chains such as `night.hands[0].len()`, read in place. Unlike `tree::unchain`, this copies nothing.

use rhai::{ASTFlags, Expr, FnCallExpr, Position};

use super::Name;

/// A field, an index or a method's call.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub is_index: bool,
    /// Whether it is written `?.` or `?[`.
    pub is_optional: bool,
    pub operand: &'a Expr,
}

impl<'a> Step<'a> {
    /// The key in `.net` or `["net"]`.
    pub fn key(self) -> Option<(&'a Name, Position)> {
        match self.operand {
            Expr::Property(names, at) => Some((&names.2, *at)),
            Expr::StringConstant(key, at) => Some((key, *at)),
            _ => None,
        }
    }

    pub fn method(self) -> Option<(&'a FnCallExpr, Position)> {
        match self.operand {
            Expr::MethodCall(call, at) if !self.is_index => Some((call, *at)),
            _ => None,
        }
    }
}

/// What a chain begins with, and its steps. Any other expression is a chain without steps.
pub fn steps_of(chain: &Expr) -> (&Expr, Vec<Step<'_>>) {
    let mut root = chain;
    let mut steps: Vec<Step> = Vec::new();
    let mut rest = chain;
    while let Expr::Dot(parts, flags, _) | Expr::Index(parts, flags, _) = rest {
        // The operand of a step is held by the next one, if there is one.
        match steps.last_mut() {
            Some(before) => before.operand = &parts.lhs,
            None => root = &parts.lhs,
        }
        steps.push(Step {
            is_index: matches!(rest, Expr::Index(..)),
            is_optional: flags.contains(ASTFlags::NEGATED),
            operand: &parts.rhs,
        });

        if flags.contains(ASTFlags::BREAK) {
            break;
        }
        rest = &parts.rhs;
    }
    (root, steps)
}

/// The name of the function or property that gives an expression its value.
pub fn last_name(expr: &Expr) -> Option<&Name> {
    let (root, steps) = steps_of(expr);
    match steps.last() {
        Some(step) if step.is_index => None,
        Some(step) => step.method().map(|(call, _)| &call.name).or(step.key().map(|(key, _)| key)),
        None if let Expr::FnCall(call, _) = root => Some(&call.name),
        None => None,
    }
}

/// The name of a variable that is no module's.
pub fn variable_name(expr: &Expr) -> Option<&Name> {
    match expr {
        Expr::Variable(named, ..) if named.2.is_empty() => Some(&named.1),
        _ => None,
    }
}

pub fn is_operator(call: &FnCallExpr) -> bool {
    call.op_token.is_some() || !call.name.starts_with(|c: char| c.is_alphabetic() || c == '_')
}
