//! The columns that match no field of cardsh's, as fields of the player's own.

use std::collections::BTreeSet;

use super::{Entry, Reader};
use crate::guard;
use crate::import::reading::Layout;
use crate::import::table::cells::{is_blank, is_nothing};
use crate::track::export::{FIELD_PREFIX, cell};
use crate::track::number::{DecimalMark, Figure};
use crate::track::words::{composed, is_among, plain, words_of};
use crate::track::{FieldValue, Result, set_field};

/// What Poker Bankroll Tracker keeps for itself.
const TRACKER_INTERNALS: &str = "id notes chipgraph updatetimes exchangerate casinoid private";

/// The cells of a column as truths, or else as numbers, if all of them are.
fn typed(cells: &[&str], usual_mark: Option<DecimalMark>) -> Option<Vec<FieldValue>> {
    let figures =
        cells.iter().map(|text| Figure::read(text.strip_suffix('%').unwrap_or(text).trim_end()));
    let truths = cells.iter().map(|text| text.to_lowercase().parse().ok().map(FieldValue::Bool));
    truths.collect::<Option<_>>().or_else(|| {
        let figures: Vec<Figure> =
            figures.map(|it| it.filter(|it| !it.is_code())).collect::<Option<_>>()?;
        // A column may show a mark of its own, as 2.5 does beside 2.125.
        let shown = figures.iter().find(|it| it.possible_marks().count() == 1);
        let mark = shown.and_then(|it| it.mark(None)).or(usual_mark);
        let value = |number: f64| match number as i64 {
            whole if whole as f64 == number => FieldValue::Whole(whole),
            _ => FieldValue::Float(number),
        };
        figures.iter().map(|figure| figure.to_f64(mark).map(value)).collect()
    })
}

impl Reader<'_> {
    /// Gives each session the fields of its row. Gives the columns that were used, each with its name.
    pub fn add_own_fields(&self, entries: &mut [Entry]) -> Result<Vec<(usize, String)>> {
        let Reader { sheet, columns, .. } = self;
        let mut names = BTreeSet::new();
        let mut used = Vec::new();
        for column in columns.spare(sheet) {
            guard::check()?;
            let header = &sheet.headers[column];
            let exported = header.text.split_at_checked(FIELD_PREFIX.len());
            let exported =
                exported.filter(|it| it.0.eq_ignore_ascii_case(FIELD_PREFIX)).map(|it| it.1);
            let is_filled =
                |text: &str| if exported.is_some() { !text.is_empty() } else { !is_blank(text) };
            let mut sessions: Vec<_> =
                entries.iter_mut().filter(|it| it.transfer.is_none()).collect();
            sessions.retain(|entry| is_filled(entry.row.cell(column)));
            let cells: Vec<_> = sessions.iter().map(|entry| entry.row.cell(column)).collect();
            let values = match exported {
                Some(_) => cells.iter().map(|text| cell::read_field(text)).collect(),
                None => typed(&cells, self.conventions.usual_mark(sheet)).unwrap_or_else(|| {
                    cells.iter().map(|it| FieldValue::Text(composed(it))).collect()
                }),
            };
            let is_internal =
                is_among(&header.word, TRACKER_INTERNALS) || cells.iter().all(|it| is_nothing(it));
            let is_number = matches!(values[..], [FieldValue::Whole(_) | FieldValue::Float(_), ..]);
            let is_the_groups = columns.is_wide() && is_number;
            if cells.is_empty()
                || (columns.layout == Layout::Tracker && is_internal)
                || is_the_groups
            {
                continue;
            }
            let own = exported.map_or_else(|| snake_case(&header.text, column), cell::restore);
            let mut candidates =
                [own.clone()].into_iter().chain((2..).map(|n| format!("{own}_{n}")));
            let name = candidates.find(|it| names.insert(it.clone())).unwrap_or_default();
            for (entry, value) in sessions.into_iter().zip(values) {
                set_field(&mut entry.draft.labels.fields, &name, Some(value))?;
            }
            used.push((column, name));
        }
        Ok(used)
    }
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
    match words_of(&spaced).join("_") {
        name if name.is_empty() || name.parse::<usize>().is_ok() => {
            format!("column_{}", column + 1)
        }
        name => name,
    }
}
