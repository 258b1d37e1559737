//! What a file comes to, for the person who knows the answer to check.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::merge::Arrivals;
use crate::report::{Align, Table, Text, with_thousands};
use crate::track::overview::rounded;
use crate::track::{Amount, Currency, Money, Result};

/// How many rows are shown from each end of the file.
const SHOWN: usize = 2;
const COLUMNS: [(&str, Align); 8] = [
    ("line", Align::Right),
    ("date", Align::Left),
    ("start", Align::Left),
    ("", Align::Left),
    ("hours", Align::Right),
    ("buy-in", Align::Right),
    ("cash-out", Align::Right),
    ("result", Align::Right),
];

/// The file's sessions in one currency, whether the log has them or not.
#[derive(Debug, Clone, PartialEq)]
pub struct Total {
    pub sessions: usize,
    pub profit: Money,
    pub hours: Option<f64>,
    pub first: Date,
    pub last: Date,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preview {
    rows: Vec<[String; COLUMNS.len()]>,
    pub totals: Vec<Total>,
}

fn ends<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().take(SHOWN).chain(items.iter().skip(SHOWN.max(items.len().saturating_sub(SHOWN))))
}

impl Preview {
    pub(super) fn of(arrivals: &Arrivals) -> Result<Self> {
        let mut rows = BTreeMap::<(usize, Date), [String; 6]>::new();
        for (line, it) in ends(&arrivals.sessions).map(|it| (it.line, &it.item)) {
            let start = it.start.as_ref().map(|start| start.local.strftime("%H:%M").to_string());
            let [paid, received] =
                [it.buy_in, it.cash_out].map(|it| it.as_ref().map(Amount::to_string));
            let net = Some(it.money(it.net).to_string());
            let cells =
                [start, it.labels.venue.clone(), it.hours().map(rounded), paid, received, net];
            rows.insert((line, it.date), cells.map(Option::unwrap_or_default));
        }
        for (line, it) in ends(&arrivals.transactions).map(|it| (it.line, &it.item)) {
            let amount = Money::new(it.amount, it.currency).to_string();
            rows.insert(
                (line, it.date),
                ["", it.kind.name(), "", "", "", &amount].map(String::from),
            );
        }
        let row = |((line, date), [a, b, c, d, e, f]): ((usize, Date), [String; 6])| {
            [line.to_string(), date.to_string(), a, b, c, d, e, f]
        };
        let mut totals = BTreeMap::<Option<Currency>, Total>::new();
        for session in arrivals.sessions.iter().map(|arrival| &arrival.item) {
            let (first, last) = (session.date, session.date);
            let empty = Total { sessions: 0, profit: Money::default(), hours: None, first, last };
            let total = totals.entry(session.currency).or_insert(empty);
            total.sessions += 1;
            total.profit = total.profit.plus(session.money(session.net))?;
            total.hours = total.hours.into_iter().chain(session.hours()).reduce(|a, b| a + b);
            (total.first, total.last) = (total.first.min(first), total.last.max(last));
        }
        Ok(Self {
            rows: rows.into_iter().map(row).collect(),
            totals: totals.into_values().collect(),
        })
    }

    /// The days of the first and the last session.
    pub fn span(&self) -> Option<(Date, Date)> {
        self.totals.iter().map(|it| it.first).min().zip(self.totals.iter().map(|it| it.last).max())
    }

    /// The first and last rows, and the totals; nothing for a file without rows.
    pub fn to_texts(&self) -> Vec<Text> {
        let filled = Vec::from_iter(
            (0..COLUMNS.len()).filter(|&at| self.rows.iter().any(|row| !row[at].is_empty())),
        );
        let mut table = Table::with_cells_up_to(20, filled.iter().map(|&at| COLUMNS[at]));
        self.rows
            .iter()
            .for_each(|row| table.add_row(filled.iter().map(|&at| Text::plain(&row[at]))));
        let mut totals = Table::new(
            ["sessions", "profit", "hours", "first day", "last day"].map(|it| (it, Align::Right)),
        );
        for Total { sessions, profit, hours, first, last } in &self.totals {
            let [sessions, profit] =
                [sessions.to_string(), profit.to_string()].map(|it| with_thousands(&it));
            let hours = hours.map(rounded).unwrap_or_default();
            totals.add_row(
                [sessions, profit, hours, first.to_string(), last.to_string()].map(Text::plain),
            );
        }
        let parts =
            [("The first and last rows, as they are read:", table), ("The whole file:", totals)];
        let parts = parts.into_iter().filter(|(_, table)| table.rows.len() > 1);
        parts
            .flat_map(|(title, table)| [Text::plain(format!("\n{title}")), table.to_text()])
            .collect()
    }
}
