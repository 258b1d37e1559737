//! A row's words, and the lists that an export has.

use super::Reader;
use crate::import::fields::Field::{self, *};
use crate::import::reading::Layout;
use crate::import::remarks::Remarks;
use crate::import::table::Row;
use crate::import::table::cells::{is_date, is_nothing, is_yearless};
use crate::track::export::{self, cell};
use crate::track::number::Figure;
use crate::track::session::known_kind;
use crate::track::time::spelling::month_named;
use crate::track::words::composed;
use crate::track::{Labels, Play, Result};

const STAKES_AS_DATE: &str = "the stakes are a date, as a spreadsheet makes of 1/2; \
                              format their column as text, and type them again";

impl Reader<'_> {
    pub(super) fn labels(&self, row: &Row, remarks: &mut Remarks) -> Labels {
        let mut stakes = self.text(row, Stakes).or_else(|| self.blinds(row));
        let mut kind = self.text(row, Kind);
        if self.columns.layout != Layout::Export {
            stakes = stakes.filter(|stakes| !stakes.split('/').all(is_nothing));
            kind = kind.map(|text| known_kind(&text).map_or(text, str::to_owned));
        }
        if stakes.as_deref().is_some_and(was_made_a_date) {
            remarks.warn_of(row.line, STAKES_AS_DATE);
        }

        Labels {
            venue: self.text(row, Venue),
            game: self.text(row, Game),
            stakes,
            kind,
            note: self.text(row, Note),
            tags: self.text(row, Tags).into_iter().collect(),
            ..Labels::default()
        }
    }

    fn text(&self, row: &Row, field: Field) -> Option<String> {
        let text = Some(self.cell(row, field)).filter(|text| !text.is_empty())?;
        if self.columns.is_guarded() {
            return Some(cell::restore(text));
        }
        // In a workbook, stakes of 2 are the same in whichever format they are shown.
        let is_figure = self.is_workbook() && [Stakes, SmallBlind, BigBlind].contains(&field);
        let formatted = text.split_once(' ').filter(|(number, _)| {
            is_figure && number.parse::<f64>().is_ok() && Figure::read(text).is_some()
        });
        Some(composed(formatted.map_or(text, |(number, _)| number)))
    }

    fn blinds(&self, row: &Row) -> Option<String> {
        match [SmallBlind, BigBlind].map(|field| self.text(row, field).map(blind)) {
            [Some(small), Some(big)] => Some(format!("{small}/{big}")),
            [small, big] => big.or(small),
        }
    }

    pub(super) fn play(&self, row: &Row) -> Result<Play> {
        let what = "a list as cardsh exports it";
        Ok(Play {
            tables: self.value(row, Tables, what, export::read_list)?.unwrap_or_default(),
            rounds: self.value(row, Rounds, what, export::read_list)?.unwrap_or_default(),
            hands: self.value(row, Hands, what, export::read_hands)?.unwrap_or_default(),
        })
    }
}

/// Whether stakes read as a spreadsheet shows 1/2 once it has taken that for a day.
fn was_made_a_date(stakes: &str) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && digits.starts_with("20") && digits != "2000";
    let has_year = stakes.split(['-', '/', '.', ' ']).any(is_year);
    let has_month =
        stakes.split(['-', '.', ' ']).any(|word| month_named(&word.to_lowercase()).is_some());
    (has_year && is_date(stakes)) || (has_month && is_yearless(stakes))
}

/// A blind in one spelling, so that `0,5` and `0.50` are the same stakes.
fn blind(text: String) -> String {
    let is_thousands = text.rsplit_once([',', '.']).is_some_and(|(_, last)| last.len() == 3);
    let number = Figure::bare(&text).filter(|_| !is_thousands).and_then(|it| it.to_f64(None));
    number.map_or(text, |number| number.to_string())
}
