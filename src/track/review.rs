//! What `cardsh report` says.

use super::overview::{balance, curve, figures, rate, signed, split, title};
use super::{Books, Currency, Grouping, Result, Session, Stats};
use crate::platform::terminal_or_page;
use crate::report::{Align, Block, Document, Style, Table, Text, with_thousands};

/// The splits that fit a terminal, and those of a page.
pub const BRIEF: &[&str] = &["venue"];
pub const FULL: &[&str] = &["venue", "stakes", "game", "kind", "tag", "year", "month", "weekday"];

const HOW_TO_BEGIN: &str = terminal_or_page(
    "The log has no finished sessions yet. \
     Start one with sit(\"Bellagio\", 300), or bring in your history with: cardsh import FILE",
    "The log has no finished sessions yet. Under Log, sit down at the Table, or Import a sheet.",
);

/// The bankroll alone, in each currency that cannot be combined.
pub fn of_bankroll(books: Books) -> Result<Document> {
    let block = |(currency, books): (Option<Currency>, Books)| {
        let figures = balance(&books.bankroll()?, None);
        Ok(Block::Figures { heading: title("Bankroll", currency), figures })
    };
    let note = assumption(&books).map(Ok);
    let blocks = books.converted()?.by_currency().into_iter().map(block);
    Ok(Document { blocks: blocks.chain(note).collect::<Result<_>>()? })
}

fn assumption(books: &Books) -> Option<Block> {
    let note = format!(
        "Amounts without a currency count as {}, the log's only one. Name theirs {}.",
        books.assumed()?,
        terminal_or_page("with home_currency", "as the home currency, under Bankroll")
    );
    Some(Block::Note(Text::styled(Style::Warning, note)))
}

/// For each currency that is left after converting: the figures, the bankroll, the curve and the splits.
pub fn of(books: Books, splits: &[&str]) -> Result<Document> {
    let chosen_by = books.chosen_by.clone();
    let assumption = assumption(&books);
    let parts = books.converted()?.by_currency();
    let opening = match (&chosen_by, parts.is_empty()) {
        (Some(words), true) => Some(Text::plain(format!("Nothing in the log has {words}."))),
        (Some(words), false) => Some(Text::styled(Style::Faint, format!("Only {words}."))),
        (None, is_empty) => is_empty.then(|| Text::plain(HOW_TO_BEGIN)),
    };
    let mut blocks: Vec<_> = opening.map(Block::Note).into_iter().chain(assumption).collect();
    for (currency, books) in &parts {
        let lacking =
            if currency.is_none() && parts.len() > 1 { " without a currency" } else { "" };
        let heading = |subject: &str| title(subject, *currency) + lacking;
        let sessions = books.played();
        let stats = Stats::of(&sessions)?;
        if !sessions.is_empty() {
            blocks.push(Block::Figures { heading: heading("Results"), figures: figures(&stats) });
        }
        if !books.transactions.is_empty() {
            let bankroll = books.bankroll()?;
            // The balance of a part of the log is not what there is to lose.
            let is_telling = stats.sd.is_some() && chosen_by.is_none();
            let risk = stats.risk_of_ruin(bankroll.balance).ok().flatten().filter(|_| is_telling);
            let figures = balance(&bankroll, risk);
            blocks.push(Block::Figures { heading: heading("Bankroll"), figures });
        }
        if sessions.is_empty() {
            continue;
        }
        blocks.push(Block::Chart(curve(&sessions)?));
        for key in splits {
            let table = table(&sessions, &Grouping::named(key, &[])?)?;
            let heading = heading(&format!("By {key}"));
            blocks.extend(table.map(|table| Block::Table { heading, table }));
        }
    }
    if parts.keys().flatten().count() > 1 {
        let advice = terminal_or_page(
            "With home_currency and set_rate, the currencies are combined.",
            "With a home currency and rates, under Bankroll, the currencies are combined.",
        );
        blocks.push(Block::Note(Text::styled(Style::Faint, advice)));
    }
    Ok(Document { blocks })
}

/// None if it would only repeat the figures of the whole.
fn table(sessions: &[&Session], grouping: &Grouping) -> Result<Option<Table>> {
    let groups = split(sessions, grouping)?;
    let names_venue = grouping.name == "venue" && sessions[0].labels.venue.is_some();
    if groups.len() == 1 && !names_venue {
        return Ok(None);
    }
    let has_blinds = grouping.name == "stakes";
    let numbers = ["sessions", "hours", "profit", "hourly"].into_iter();
    let numbers = numbers.chain(has_blinds.then_some("bb/h")).map(|title| (title, Align::Right));
    let mut table = Table::new([(grouping.name.as_str(), Align::Left)].into_iter().chain(numbers));
    let signed_rate = |it: Option<f64>| it.map(|it| signed(it, rate(it))).unwrap_or_default();
    for (label, stats) in groups {
        let cells = [
            Text::plain(label),
            Text::plain(with_thousands(&stats.sessions.to_string())),
            Text::plain(stats.hours.map(rate).unwrap_or_default()),
            signed(stats.profit.to_f64(), with_thousands(&stats.profit.figure_with_cents())),
            signed_rate(stats.hourly),
        ];
        table.add_row(cells.into_iter().chain(has_blinds.then(|| signed_rate(stats.bb_per_hour))));
    }
    Ok(Some(table))
}
