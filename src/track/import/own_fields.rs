//! The columns that match no field of cardsh's, as fields of the player's own.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::rows::Entry;
use super::sheet::{Sheet, is_blank, is_nothing};
use super::summary::Summary;
use crate::guard;
use crate::track::export::{FIELD_PREFIX, cell};
use crate::track::number::{DecimalMark, Figure};
use crate::track::words::{composed, is_among, plain};
use crate::track::{FieldValue, Result, set_field};

/// What Poker Bankroll Tracker keeps for itself.
const TRACKER_INTERNALS: &str = "id notes chipgraph updatetimes exchangerate casinoid private";

/// How all the cells of a column are read.
#[derive(Clone, Copy)]
enum Reading {
    Exported,
    Truth,
    Number(Option<DecimalMark>),
    Text,
}

impl Reading {
    /// None if the cell cannot be read so.
    fn value(self, text: &str) -> Option<FieldValue> {
        match self {
            Reading::Exported => Some(cell::read_field(text)),
            Reading::Truth => text.to_lowercase().parse().ok().map(FieldValue::Bool),
            Reading::Number(mark) => {
                let number = Figure::read(text.strip_suffix('%').unwrap_or(text).trim_end())
                    .filter(|it| !it.is_code())?
                    .to_f64(mark)?;
                let whole = number as i64;
                Some(if whole as f64 == number {
                    FieldValue::Whole(whole)
                } else {
                    FieldValue::Float(number)
                })
            }
            Reading::Text => Some(FieldValue::Text(composed(text))),
        }
    }
}

/// Gives each session the fields of its row, and takes their columns off the unused ones.
pub fn add(
    entries: &mut [Entry],
    sheet: &Sheet,
    columns: &Columns,
    usual_mark: Option<DecimalMark>,
    summary: &mut Summary,
) -> Result<()> {
    let mut names = BTreeSet::new();
    for column in (0..sheet.headers.len()).filter(|&column| !columns.is_used(column)) {
        guard::check()?;
        let header = &sheet.headers[column];
        let exported = header.text.split_at_checked(FIELD_PREFIX.len());
        let exported = exported.filter(|it| it.0.eq_ignore_ascii_case(FIELD_PREFIX)).map(|it| it.1);
        let is_filled =
            |text: &&str| if exported.is_some() { !text.is_empty() } else { !is_blank(text) };
        let sessions = entries.iter().filter(|entry| entry.transfer.is_none());
        let cells: Vec<&str> =
            sessions.map(|entry| entry.row.cell(column)).filter(is_filled).collect();
        let reads_all = |reading: &Reading| cells.iter().all(|text| reading.value(text).is_some());
        // A column may show a mark of its own, as 2.5 does beside 2.125.
        let figures = cells.iter().filter_map(|text| Figure::read(text.trim_end_matches('%')));
        let shown =
            figures.filter(|it| it.possible_marks().count() == 1).find_map(|it| it.mark(None));
        let typed = [Reading::Truth, Reading::Number(shown.or(usual_mark))];
        let reading = match exported {
            Some(_) => Reading::Exported,
            None => typed.into_iter().find(reads_all).unwrap_or(Reading::Text),
        };
        let is_internal = columns.is_from_tracker
            && (is_among(&header.word, TRACKER_INTERNALS)
                || cells.iter().all(|text| is_nothing(text)));
        let is_the_groups = !columns.players.is_empty() && matches!(reading, Reading::Number(_));
        if cells.is_empty() || is_internal || is_the_groups {
            continue;
        }
        let name = exported.map_or_else(|| snake_case(&header.text, column), cell::restore);
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let name = [name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|it| names.insert(it.clone()))
            .unwrap_or_default();
        for entry in entries.iter_mut().filter(|entry| is_filled(&entry.row.cell(column))) {
            set_field(
                &mut entry.draft.labels.fields,
                &name,
                reading.value(entry.row.cell(column)),
            )?;
        }
        summary.take_as_field(&sheet.title(column), name);
    }
    Ok(())
}

/// `Hours slept` and `hoursSlept` as `hours_slept`.
fn snake_case(header: &str, column: usize) -> String {
    let mut spaced = String::new();
    for c in plain(header).chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    match crate::track::words::words_of(&spaced).join("_") {
        name if name.is_empty() || name.parse::<usize>().is_ok() => {
            format!("column_{}", column + 1)
        }
        name => name,
    }
}
