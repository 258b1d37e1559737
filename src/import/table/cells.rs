//! What a cell is, as far as its text tells by itself.

use crate::track::number::{DecimalMark, Figure};
use crate::track::time::spelling::{Day, Written};
use crate::track::words::{is_among, keyword, plain};

const SUMS: &str =
    "total totals totale totali subtotal sum summe gesamt overall gesamtergebnis 合計 計";
const OTHER_SUMMARIES: &str = "average avg mean summary ytd";
/// Stands in for a missing year. It is a leap year, so that every day is in it.
const ANY_YEAR: i16 = 2000;

/// Whether a cell that could hold a number says that there is none.
pub fn is_blank(cell: &str) -> bool {
    let marks = ["", "-", "--", "–", "—", "n/a", "na", "null", "none", "nil"];
    marks.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// Whether a cell is blank or zero.
pub fn is_nothing(cell: &str) -> bool {
    is_blank(cell) || Figure::read(cell).is_some_and(|figure| figure.is_zero())
}

pub fn is_amount(cell: &str) -> bool {
    Figure::read(cell).is_some_and(|it| it.to_f64(Some(DecimalMark::Point)).is_some())
}

/// The texts of the amounts that a cell adds up: one, or several as in `$50 + $5`.
pub fn addends(cell: &str) -> impl Iterator<Item = &str> {
    let is_sum = cell.contains('+')
        && !cell.contains("E+")
        && !cell.contains("e+")
        && cell.split('+').all(|part| part.contains(|c: char| c.is_ascii_digit()));
    cell.split(move |c| is_sum && c == '+').map(str::trim)
}

/// A cell's number before the decimal mark is known, with 1,200 taken for thousands.
pub fn rough_number(cell: &str) -> Option<f64> {
    let mut sum = 0.0;
    for addend in addends(cell) {
        let figure = Figure::read(addend)?;
        sum += figure.to_f64(Some(figure.mark_for_thousands()))?;
    }
    Some(sum)
}

/// Whether the text has a `$` that says nothing of which dollar it is, as `US$` and `$5 CAD` do.
pub fn has_bare_dollar(text: &str) -> bool {
    let text = plain(text);
    let Some((before, _)) = text.split_once('$') else { return false };
    let last_word = before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_prefixed = (1..=2).contains(&last_word.len());
    let capitals = text.to_uppercase();
    !is_prefixed && !capitals.contains("USD") && !capitals.contains("$US")
}

/// Whether `word`, a keyword, heads a row that sums up others.
pub fn is_total(word: &str) -> bool {
    is_among(word, SUMS) || is_among(word, OTHER_SUMMARIES)
}

pub fn says_total(cell: &str) -> bool {
    cell.split(' ').any(|word| is_total(&keyword(word)))
}

/// Whether it is the label of a sum, and not of an average or the like.
pub fn says_sum(cell: &str) -> bool {
    cell.split(' ').any(|word| is_among(&keyword(word), SUMS))
}

/// Whether `cell` is written as a date. A bare number may be one, but does not look it.
pub fn is_date(cell: &str) -> bool {
    cell.parse::<f64>().is_err() && Written::read(cell).is_some_and(|it| it.day.is_some())
}

/// Whether `cell` is a date of zeros, such as `00/00/00`.
pub fn is_placeholder(cell: &str) -> bool {
    cell.contains(['/', '-', '.'])
        && cell.matches('0').count() >= 4
        && cell.matches(['/', '-', '.']).count() >= 2
        && cell.chars().all(|c| "0/-.: ".contains(c))
}

/// A cell that holds a day.
pub struct Dated {
    /// With a year that stands in, if it lacks one.
    pub written: Written,
    pub day: Day,
    pub lacks_year: bool,
    /// Whether something follows that is no part of a date, as in `2/17 -1`.
    pub has_leftover: bool,
}

impl Dated {
    pub fn read(cell: &str) -> Option<Self> {
        Self::exactly(cell).or_else(|| {
            // A date has few words, so a long text is not tried piece by piece.
            let breaks = cell.match_indices([' ', '(', '#']).take(5).map(|(at, _)| at);
            let mut starts: Vec<_> = breaks.map(|at| cell[..at].trim_end()).collect();
            starts.retain(|start| start.parse::<f64>().is_err());
            starts.extend(compact_date_in(cell));

            let dated = starts.into_iter().rev().find_map(Self::exactly)?;
            Some(Self { has_leftover: true, ..dated })
        })
    }

    fn exactly(cell: &str) -> Option<Self> {
        let written = Written::read(cell).filter(|written| written.day.is_some());
        let lacks_year = written.is_none();
        let written = written.or_else(|| with_any_year(cell))?;
        Some(Self { day: written.day?, written, lacks_year, has_leftover: false })
    }
}

/// At the start of a cell such as 20260102-2, for a day's second game.
fn compact_date_in(cell: &str) -> Option<&str> {
    let (start, _) = cell.split_once(['-', '_'])?;
    (start.len() == 8 && start.bytes().all(|byte| byte.is_ascii_digit())).then_some(start)
}

fn with_any_year(cell: &str) -> Option<Written> {
    if compact_date_in(cell).is_some() {
        return None;
    }
    let time = cell.find(':').map(|colon| cell[..colon].rfind(' ').unwrap_or(0));
    let (day, time) = cell.split_at(time.unwrap_or(cell.len()));
    Written::read(&format!("{}/{ANY_YEAR}{time}", day.trim_end_matches(['.', ',', ' '])))
}

/// Whether the cell is a day but for its year.
pub fn is_yearless(cell: &str) -> bool {
    Dated::exactly(cell).is_some_and(|dated| dated.lacks_year)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_may_add_up_amounts_but_a_sign_or_an_exponent_is_no_sum() {
        let cells = ["$50.00 + $5.00", "10+1+2", "+7", "€ +7", "7+", "1.5E+03"];
        assert_eq!(cells.map(rough_number), [55.0, 13.0, 7.0, 7.0, 7.0, 1500.0].map(Some));
    }

    #[test]
    fn only_a_dollar_without_letters_is_bare() {
        assert!(["$5", "-$5", "Profit ($)", "Profit$"].into_iter().all(has_bare_dollar));
        assert!(!["US$5", "$5 USD", "5 $US", "C$5", "5"].into_iter().any(has_bare_dollar));
    }

    #[test]
    fn text_after_a_date_is_left_over_and_is_no_year() {
        for (cell, lacks_year) in [
            ("2/17 -1", true),
            ("2/17 (2)", true),
            ("2026-01-02 late", false),
            ("20260102-2", false),
        ] {
            let dated = Dated::read(cell).unwrap();
            assert_eq!((dated.has_leftover, dated.lacks_year), (true, lacks_year), "{cell}");
        }
        assert!(!Dated::read("13 Jan 2026 19:00").unwrap().has_leftover);
        assert!(Dated::read("46035 points").is_none());
    }
}
