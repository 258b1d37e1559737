//! A reading in words: as one sentence, and as the parts that a person can change.

use super::fields::Field::{self, *};
use super::options::Answer;
use super::reading::{Columns, Reading};
use super::sheet::Sheet;
use crate::track::number::DecimalMark;
use crate::track::time::spelling::DateOrder;

/// The fields that are offered for a change even where no column has them.
const MAIN_FIELDS: [Field; 6] = [Net, BuyIn, CashOut, Date, Hours, Venue];

/// One part of a reading.
#[derive(Debug, Clone)]
pub struct Part {
    pub label: &'static str,
    /// As it would be typed. Empty where nothing is set.
    pub value: String,
    /// What can be typed.
    pub hint: &'static str,
    pub option: &'static str,
    /// What comes before the typed value in the answer.
    pub prefix: String,
}

impl Part {
    fn of_option(
        label: &'static str,
        option: &'static str,
        value: Option<impl ToString>,
        hint: &'static str,
    ) -> Self {
        let value = value.map(|value| value.to_string()).unwrap_or_default();
        Self { label, value, hint, option, prefix: String::new() }
    }

    pub fn answer(&self, typed: &str) -> Answer {
        Answer::new(self.option, format!("{}{typed}", self.prefix))
    }
}

/// "result = Prize + Bounty − Total paid".
pub fn formula(sheet: &Sheet, reading: &Reading) -> String {
    let Reading { columns, conventions, player, .. } = reading;
    let mut text = match (player, &columns.players[..]) {
        (Some(player), [_, ..]) => format!("result = the column {player}"),
        (None, &[only]) => format!("result = {}", sheet.title(only)),
        (Some(player), []) => format!("result of {player} = {}", result(sheet, columns)),
        (None, _) => format!("result = {}", result(sheet, columns)),
    };

    if conventions.are_results_running == Some(true) {
        text += " less the one before";
    }
    if conventions.is_in_cents == Some(true) {
        text += ", in cents";
    }
    text
}

fn result(sheet: &Sheet, columns: &Columns) -> String {
    let words = |field| columns.sum(field).in_words(sheet);
    let grouped = |field| {
        if columns.sum(field).is_computed() { format!("({})", words(field)) } else { words(field) }
    };

    if columns.has(Net) {
        return match (columns.has(Loss), columns.has(Sign)) {
            (true, _) => format!("{} − {}", words(Net), grouped(Loss)),
            (_, true) => format!("{}, won or lost as {} says", words(Net), words(Sign)),
            _ => words(Net),
        };
    }

    let mut text = words(CashOut);
    for field in [Stack, Bounty].into_iter().filter(|field| columns.adds(*field)) {
        text += &format!(" + {}", words(field));
    }
    text += &format!(" − {}", grouped(BuyIn));
    match (columns.adds(Entries), columns.adds(RebuyCount)) {
        (true, true) => text += &format!(" × ({} + {})", words(Entries), words(RebuyCount)),
        (true, false) => text += &format!(" × {}", words(Entries)),
        (false, true) => text += &format!(" × (1 + {})", words(RebuyCount)),
        (false, false) => {}
    }
    for field in [RebuyCost, AddOnCost].into_iter().filter(|field| columns.adds(*field)) {
        text += &format!(" − {}", grouped(field));
    }
    text
}

pub fn parts(sheet: &Sheet, reading: &Reading) -> Vec<Part> {
    let Reading { columns, conventions, .. } = reading;
    let others = Field::all().filter(|field| columns.has(*field) && !MAIN_FIELDS.contains(field));

    let mut parts = Vec::new();
    for field in MAIN_FIELDS.into_iter().chain(others) {
        parts.push(Part {
            label: if field == Player { "column of players" } else { field.in_words() },
            value: columns.sum(field).spelt(sheet),
            hint: if field.is_amount() { "a column, or several with + and -" } else { "a column" },
            option: "column",
            prefix: format!("{}=", field.name()),
        });
    }

    let unit = if conventions.is_in_cents == Some(true) { "cents" } else { "whole" };
    let decimal = if conventions.mark() == DecimalMark::Point { "point" } else { "comma" };
    let dates = conventions.dates.map(|order| match order {
        DateOrder::Dmy => "dmy",
        DateOrder::Mdy => "mdy",
        DateOrder::Ymd => "ymd",
    });
    parts.extend([
        Part::of_option(
            "another field",
            "column",
            None::<&str>,
            "a field and its column, as in note=Remarks",
        ),
        Part::of_option("your name", "player", reading.player.as_ref(), "as the sheet has it"),
        Part::of_option(
            "currency of plain amounts",
            "currency",
            conventions.currency.or(conventions.only_sign),
            "a code, such as EUR",
        ),
        Part::of_option("unit", "unit", Some(unit), "cents or whole"),
        Part::of_option("decimal mark", "decimal", Some(decimal), "point or comma"),
        Part::of_option("order of dates", "dates", dates, "dmy, mdy or ymd"),
    ]);

    if let Some(date) = conventions.date {
        parts.push(Part::of_option("day", "date", Some(date), "such as 2026-03-06"));
    }
    if let Some(years) = conventions.years {
        parts.push(Part::of_option(
            "year",
            "year",
            Some(years.first.year()),
            "that of the first date",
        ));
    }
    parts.push(match &reading.sheet {
        Some(name) => Part::of_option("sheet", "sheet", Some(name), "its name or number"),
        None => Part::of_option(
            "encoding",
            "encoding",
            reading.encoding.as_ref(),
            "such as windows-1252 or UTF-8",
        ),
    });
    parts
}
