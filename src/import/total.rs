//! What some sessions come to.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;

use crate::report::{count_of, with_thousands};
use crate::track::{Currency, Money, Result, Session};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Total {
    pub sessions: usize,
    /// By currency.
    pub profits: BTreeMap<Option<Currency>, Money>,
    /// The first and the last, where they are worth showing.
    pub days: Option<(Date, Date)>,
}

impl Total {
    pub(super) fn of<'a>(sessions: impl IntoIterator<Item = &'a Session>) -> Result<Self> {
        let mut total = Self::default();
        for session in sessions {
            total.sessions += 1;
            let profit = total.profits.entry(session.currency).or_default();
            *profit = profit.plus(session.money(session.net))?;
        }
        Ok(total)
    }
}

/// `1,359 sessions, +4,248.95 EUR`.
impl fmt::Display for Total {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&count_of(self.sessions, "session"))?;
        match self.days {
            Some((first, last)) if first == last => write!(out, " on {first}")?,
            Some((first, last)) => write!(out, " from {first} to {last}")?,
            None => {}
        }
        for profit in self.profits.values() {
            let sign = if profit.to_f64() > 0.0 { "+" } else { "" };
            write!(out, ", {sign}{}", with_thousands(&profit.to_string()))?;
        }
        Ok(())
    }
}
