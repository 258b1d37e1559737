//! Shortcuts for sums and tests of locals that turn out to be integers.
//!
//! A shortcut only reads, so where it does not apply, the general code starts afresh.

use super::expr::{Expr, Slot};
use crate::lisp::{Operator, Value};

/// A failed shortcut is tried again for each part, so deep ones would cost more than they save.
const MOST_DEPTH: usize = 4;

type Compute = Box<dyn Fn(&[Value]) -> Option<i64>>;

/// An integer that is computed from locals and constants alone.
pub enum Whole {
    /// A local plus a constant, which may be zero.
    Shifted(Slot, i64),
    Constant(i64),
    Computed(Compute),
}

/// A comparison of two of them.
pub struct Test {
    left: Whole,
    right: Whole,
    /// Whether it holds when the left is less, equal and greater.
    holds: [bool; 3],
}

#[inline(always)]
fn local(slots: &[Value], slot: Slot) -> Option<i64> {
    if let Some(Value::Int(whole)) = slots.get(slot) { Some(*whole) } else { None }
}

/// The name and arguments of a call of a core function.
fn core_call(expr: &Expr) -> Option<(&'static str, &[Expr])> {
    let Expr::Call { callee, args, .. } = expr else { return None };
    let Expr::Constant(Value::Core(core)) = &**callee else { return None };
    Some((core.name, args))
}

impl Whole {
    pub fn of(expr: &Expr) -> Option<Self> {
        Self::within(expr, MOST_DEPTH)
    }

    fn within(expr: &Expr, depth: usize) -> Option<Self> {
        let part = |expr| Self::within(expr, depth.checked_sub(1)?);
        let (name, a, b) = match expr {
            Expr::Constant(Value::Int(whole)) => return Some(Self::Constant(*whole)),
            Expr::Local { slot, .. } => return Some(Self::Shifted(*slot, 0)),
            _ => match core_call(expr)? {
                ("inc", [x]) => ("+", part(x)?, Self::Constant(1)),
                ("dec", [x]) => ("-", part(x)?, Self::Constant(1)),
                (name @ ("+" | "-" | "*" | "quot" | "rem" | "mod"), [a, b]) => {
                    (name, part(a)?, part(b)?)
                }
                _ => return None,
            },
        };
        Some(match (name, a, b) {
            ("+", Self::Shifted(slot, 0), Self::Constant(by)) => Self::Shifted(slot, by),
            ("-", Self::Shifted(slot, 0), Self::Constant(by)) => {
                Self::Shifted(slot, by.checked_neg()?)
            }
            ("+", a, b) => computed(a, b, |a, b| Operator::Add.on_ints(a, b)),
            ("-", a, b) => computed(a, b, |a, b| Operator::Subtract.on_ints(a, b)),
            ("*", a, b) => computed(a, b, |a, b| Operator::Multiply.on_ints(a, b)),
            ("quot", a, b) => computed(a, b, |a, b| Operator::Quot.on_ints(a, b)),
            ("rem", a, b) => computed(a, b, |a, b| Operator::Rem.on_ints(a, b)),
            (_, a, b) => computed(a, b, |a, b| Operator::Mod.on_ints(a, b)),
        })
    }

    #[inline(always)]
    pub fn get(&self, slots: &[Value]) -> Option<i64> {
        match self {
            Self::Shifted(slot, by) => local(slots, *slot)?.checked_add(*by),
            Self::Constant(whole) => Some(*whole),
            Self::Computed(compute) => compute(slots),
        }
    }
}

fn computed(a: Whole, b: Whole, operate: impl Fn(i64, i64) -> Option<i64> + 'static) -> Whole {
    Whole::Computed(match (a, b) {
        (Whole::Shifted(a, 0), Whole::Shifted(b, 0)) => {
            Box::new(move |slots| operate(local(slots, a)?, local(slots, b)?))
        }
        (a, Whole::Constant(b)) => Box::new(move |slots| operate(a.get(slots)?, b)),
        (a, b) => Box::new(move |slots| operate(a.get(slots)?, b.get(slots)?)),
    })
}

impl Test {
    pub fn of(expr: &Expr) -> Option<Self> {
        let (name, left, right) = match core_call(expr)? {
            (name @ ("zero?" | "pos?" | "neg?"), [x]) => (name, x, Whole::Constant(0)),
            (name, [a, b]) if !name.ends_with('?') => (name, a, Whole::of(b)?),
            _ => return None,
        };
        let holds = match name {
            "<" | "neg?" => [true, false, false],
            "<=" => [true, true, false],
            "=" | "==" | "zero?" => [false, true, false],
            "not=" => [true, false, true],
            ">=" => [false, true, true],
            ">" | "pos?" => [false, false, true],
            _ => return None,
        };
        Some(Self { left: Whole::of(left)?, right, holds })
    }

    #[inline(always)]
    pub fn get(&self, slots: &[Value]) -> Option<bool> {
        let left = self.left.get(slots)?;
        let right = self.right.get(slots)?;
        Some(self.holds[usize::from(left >= right) + usize::from(left > right)])
    }
}
