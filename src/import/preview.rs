//! What a file comes to, for the person who knows the answer to check.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::read::{Arrival, Arrivals};
use crate::report::{Align, Table, Text, with_thousands};
use crate::track::overview::rounded;
use crate::track::{Money, Result, Session};

/// How many rows are shown from each end of the file.
const SHOWN: usize = 2;
const COLUMNS: [(&str, Align); 8] = [
    ("line", Align::Right),
    ("date", Align::Left),
    ("start", Align::Left),
    ("what", Align::Left),
    ("hours", Align::Right),
    ("buy-in", Align::Right),
    ("cash-out", Align::Right),
    ("result", Align::Right),
];

/// The first and last rows, and the totals, whether the log has them or not.
pub fn of(
    Arrivals { sessions, transactions, .. }: &Arrivals,
) -> Result<Vec<(&'static str, Table)>> {
    let mut shown: Vec<_> = ends(sessions).map(|row| (row, &row.item.labels.venue)).collect();
    shown.extend(ends(transactions).map(|row| (row, &row.item.labels.kind)));
    shown.sort_by_key(|(row, _)| row.place);
    let rows: Vec<_> = shown.into_iter().map(cells).collect();
    let filled = (0..COLUMNS.len()).filter(|&at| rows.iter().any(|row| row[at].is_some()));
    let mut table = Table::with_cells_up_to(20, filled.clone().map(|at| COLUMNS[at]));
    for row in &rows {
        table.add_row(filled.clone().map(|at| Text::plain(row[at].clone().unwrap_or_default())));
    }

    let totals = totals(sessions)?;
    let parts = [("The first and last rows, as they are read", table), ("The whole file", totals)];
    Ok(parts.into_iter().filter(|(_, table)| table.rows.len() > 1).collect())
}

/// The sessions of one currency.
struct Tally {
    sessions: usize,
    profit: Money,
    hours: Option<f64>,
    first: Date,
    last: Date,
}

impl Tally {
    fn add(&mut self, session: &Session) -> Result<()> {
        self.sessions += 1;
        self.profit = self.profit.plus(session.money(session.net))?;
        if let Some(hours) = session.hours() {
            *self.hours.get_or_insert(0.0) += hours;
        }
        self.first = self.first.min(session.date);
        self.last = self.last.max(session.date);
        Ok(())
    }
}

fn totals(sessions: &[Arrival]) -> Result<Table> {
    let mut tallies = BTreeMap::new();
    for Arrival { item, .. } in sessions {
        let empty = Tally {
            sessions: 0,
            profit: Money::default(),
            hours: None,
            first: item.date,
            last: item.date,
        };
        tallies.entry(item.currency).or_insert(empty).add(item)?;
    }

    let titles = ["sessions", "profit", "hours", "first day", "last day"];
    let mut table = Table::new(titles.map(|title| (title, Align::Right)));
    for tally in tallies.values() {
        let cells = [
            with_thousands(&tally.sessions.to_string()),
            with_thousands(&tally.profit.to_string()),
            tally.hours.map(rounded).unwrap_or_default(),
            tally.first.to_string(),
            tally.last.to_string(),
        ];
        table.add_row(cells.map(Text::plain));
    }
    Ok(table)
}

fn ends<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().take(SHOWN).chain(items.iter().skip(SHOWN.max(items.len().saturating_sub(SHOWN))))
}

fn cells((Arrival { line, item, .. }, label): (&Arrival, &Option<String>)) -> [Option<String>; 8] {
    let start = item.start.as_ref().map(|start| start.local.strftime("%H:%M").to_string());
    let [paid, received] = [item.buy_in, item.cash_out].map(|it| Some(it?.to_string()));
    let [line, date, net] =
        [line.to_string(), item.date.to_string(), item.money(item.net).to_string()].map(Some);
    [line, date, start, label.clone(), item.hours().map(rounded), paid, received, net]
}
