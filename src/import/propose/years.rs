//! The years of dates that have none.

use jiff::civil::Date;

use super::{Findings, Known};
use crate::import::questions::Question;
use crate::import::read::days::with_years;
use crate::import::reading::Years;
use crate::import::sheet::{Sheet, Witness, cite};
use crate::import::table::cells::{Dated, is_yearless};
use crate::track::time::spelling::{DateOrder, Day};
use crate::track::{Result, refusal};

/// How many dates tell whether the year is left out by habit, and not by a slip.
const SAMPLE: usize = 100;

/// The days of the column that lack their year, if most do or a year is known.
pub fn lacking<'a>(sheet: &'a Sheet, column: usize, known: Known) -> Vec<(Witness<'a>, Day)> {
    let cells = sheet.column(column).filter(|(_, cell)| cell.contains(char::is_numeric));
    let without = cells.clone().take(SAMPLE).filter(|(_, cell)| is_yearless(cell)).count();
    let is_habit = 2 * without >= cells.clone().take(SAMPLE).count();
    let had_years = known.earlier.is_some_and(|earlier| earlier.conventions.years.is_some());
    if !is_habit && known.options.year.is_none() && !had_years {
        return Vec::new();
    }

    let dated = cells.filter_map(|witness| Some((witness, Dated::read(witness.1)?)));
    dated.filter(|(_, it)| it.lacks_year).map(|(witness, it)| (witness, it.day)).collect()
}

pub fn decide(
    lacking: &[(Witness, Day)],
    order: DateOrder,
    known: Known,
    findings: &mut Findings,
) -> Result<Option<Years>> {
    let days: Vec<Date> = lacking.iter().filter_map(|(_, day)| day.to_date(order)).collect();
    let Some((&(witness, _), &first)) = lacking.first().zip(days.first()) else { return Ok(None) };
    let is_newest_first = is_newest_first(&days);
    let beginning_in =
        |year| Some(Years { first: first.with().year(year).build().ok()?, is_newest_first });

    let years = if let Some(year) = known.options.year {
        let no_such_day = || refusal!("line {}: {year} has no such day; check the year", witness.0);
        beginning_in(year).ok_or_else(no_such_day)?
    } else if let Some(years) = anchored(&days, known, beginning_in) {
        years
    } else {
        let question = Question::new(format!("{}, without a year", cite(witness))).of_days();
        findings.questions.ask(question.or_typed("The year of the first date", "year", "YEAR"));
        return Ok(Some(Years { first, is_newest_first }));
    };

    if let Some(Some(last)) = with_years(&days, years).last() {
        findings.notes.push(format!("The dates are taken to run from {} to {last}.", years.first));
    }
    Ok(Some(years))
}

/// The years under which the day that came first in the earlier reading is still there.
fn anchored(
    days: &[Date],
    known: Known,
    beginning_in: impl Fn(i16) -> Option<Years>,
) -> Option<Years> {
    let anchor = known.earlier?.conventions.years?.first;
    let mut nearby = [0, 1, -1].into_iter().filter_map(|step| beginning_in(anchor.year() + step));
    nearby.find(|years| with_years(days, *years).contains(&Some(anchor)))
}

fn is_newest_first(days: &[Date]) -> bool {
    let is_back =
        |pair: &&[Date]| (pair[1].day_of_year() - pair[0].day_of_year()).rem_euclid(366) > 183;
    let back = days.windows(2).filter(is_back).count();
    back > 1 && 2 * back > days.windows(2).filter(|pair| pair[0] != pair[1]).count()
}
