//! Finds the last use of each local.
//!
//! Moving a value out at its last use leaves its receiver as its only holder. That is what lets
//! `conj` and `assoc` work in place, and lets go of the head of a lazy sequence while it is walked.

use std::collections::BTreeSet;

use super::expr::{Expr, Slot};

type Slots = BTreeSet<Slot>;

pub fn mark_last_uses(body: &mut Expr) {
    Around::default().walk(body, &mut Slots::new());
}

#[derive(Default, Clone)]
struct Around {
    /// What the next round of the enclosing loop reads.
    next_round: Slots,
    /// What an enclosing `catch` or `finally` reads, and so may be needed at any moment.
    pinned: Slots,
}

impl Around {
    /// Walks backwards: `live` holds the slots that are read after `expr`, then those read from it on.
    fn walk(&self, expr: &mut Expr, live: &mut Slots) {
        match expr {
            Expr::Local { slot, is_last_use } => {
                *is_last_use = live.insert(*slot) && !self.pinned.contains(slot)
            }
            Expr::If(parts) => {
                let [test, then, otherwise] = &mut **parts;
                let mut if_not = live.clone();
                self.walk(then, live);
                self.walk(otherwise, &mut if_not);
                live.extend(if_not);
                self.walk(test, live);
            }
            Expr::Until { parts, .. } => {
                let after = live.clone();
                for part in parts.iter_mut().rev() {
                    live.extend(&after);
                    self.walk(part, live);
                }
            }
            Expr::Let(bindings, body) => {
                self.walk(body, live);
                for (slot, value) in bindings.iter_mut().rev() {
                    let is_read = live.remove(slot);
                    self.walk(value, live);
                    if !is_read {
                        // Kept in its slot, the value would stay alive for nothing.
                        *value = Expr::Do(vec![std::mem::replace(value, Expr::NIL), Expr::NIL]);
                    }
                }
            }
            Expr::Loop { inner, body, .. } => {
                let next_round =
                    live.iter().copied().chain(read_by(body)).filter(|slot| slot < inner).collect();
                Around { next_round, pinned: self.pinned.clone() }.walk(body, live);
            }
            Expr::Recur(bindings) => {
                live.extend(&self.next_round);
                live.retain(|slot| bindings.iter().all(|(rebound, _)| rebound != slot));
                bindings.iter_mut().rev().for_each(|(_, value)| self.walk(value, live));
            }
            Expr::Each { slot, items, body, .. } => {
                live.extend(read_by(body).range(..*slot));
                self.walk(body, live);
                live.remove(slot);
                self.walk(items, live);
            }
            Expr::Try { body, catches, finally } => {
                let mut inside = self.clone();
                inside.pinned.extend(read_by(finally));
                inside.pinned.extend(catches.iter_mut().flat_map(|it| read_by(&mut it.2)));
                live.extend(&inside.pinned);
                inside.walk(body, live);
            }
            _ => expr.children().into_iter().rev().for_each(|child| self.walk(child, live)),
        }
    }
}

fn read_by(expr: &mut Expr) -> Slots {
    let mut slots = Slots::new();
    let mut pending = vec![expr];
    while let Some(expr) = pending.pop() {
        if let Expr::Local { slot, .. } = expr {
            slots.insert(*slot);
        }
        pending.extend(expr.children());
    }
    slots
}
