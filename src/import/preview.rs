//! What a file comes to, for the person who knows the answer to check.

use std::collections::BTreeMap;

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

    let mut by_currency = BTreeMap::<_, Vec<&Session>>::new();
    sessions
        .iter()
        .for_each(|row| by_currency.entry(row.item.currency).or_default().push(&*row.item));
    let titles = ["sessions", "profit", "hours", "first day", "last day"];
    let mut totals = Table::new(titles.map(|title| (title, Align::Right)));
    for all in by_currency.values() {
        let profit = all.iter().try_fold(Money::default(), |sum, it| sum.plus(it.money(it.net)))?;
        let [count, profit] =
            [all.len().to_string(), profit.to_string()].map(|it| with_thousands(&it));
        let hours = all.iter().filter_map(|it| it.hours()).reduce(|a, b| a + b).map(rounded);
        let days = || all.iter().map(|it| it.date);
        let [first, last] =
            [days().min(), days().max()].map(|it| it.unwrap_or_default().to_string());
        totals.add_row([count, profit, hours.unwrap_or_default(), first, last].map(Text::plain));
    }
    let parts = [("The first and last rows, as they are read", table), ("The whole file", totals)];
    Ok(parts.into_iter().filter(|(_, table)| table.rows.len() > 1).collect())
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
