//! Money that enters or leaves the bankroll away from the table.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::exchange::Conversion;
use super::session::{is_default, tidied_tags, trimmed};
use super::{Amount, Currency, Money, Result, Uid, refuse};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum TransactionKind {
    #[default]
    Deposit,
    Withdrawal,
    Expense,
    /// Rakeback, a jackpot.
    Bonus,
}

impl TransactionKind {
    pub const ALL: [Self; 4] = [Self::Deposit, Self::Withdrawal, Self::Expense, Self::Bonus];

    pub fn name(self) -> &'static str {
        ["deposit", "withdrawal", "expense", "bonus"][self as usize]
    }

    /// The name of their sum in a bankroll.
    pub fn plural(self) -> &'static str {
        ["deposits", "withdrawals", "expenses", "bonuses"][self as usize]
    }

    pub fn is_income(self) -> bool {
        matches!(self, Self::Deposit | Self::Bonus)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TransactionId(pub i64);

/// Its names in serde are part of the log's format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transaction {
    #[serde(skip)]
    pub id: TransactionId,
    #[serde(skip)]
    pub uid: Uid,
    pub kind: TransactionKind,
    pub date: Date,
    /// Above zero: the kind says which way it goes.
    pub amount: Amount,
    #[serde(skip_serializing_if = "is_default")]
    pub currency: Option<Currency>,
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(skip)]
    pub converted: Option<Conversion>,
}

impl Transaction {
    pub fn money(&self) -> Money {
        Money::new(self.amount, self.currency)
    }

    /// The transaction as it is stored, or what is wrong with it.
    pub fn checked(self) -> Result<Self> {
        let name = self.kind.name();
        if self.amount < Amount::ZERO {
            refuse!(
                "the {name} cannot be negative, but it is {}: deposit and bonus add to \
                 the bankroll, and withdraw and expense take from it",
                self.amount
            );
        }
        if self.amount == Amount::ZERO {
            refuse!("the {name} needs an `amount` above zero");
        }
        Ok(Self { note: trimmed(self.note), tags: tidied_tags(&self.tags), ..self })
    }

    /// "the deposit of 500 on 2026-03-06".
    pub fn name(&self) -> String {
        format!("the {} of {} on {}", self.kind.name(), self.money(), self.date)
    }
}
