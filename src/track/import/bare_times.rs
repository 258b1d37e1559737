//! Times that are written as a bare number.

use jiff::civil::Time;

use super::Findings;
use super::columns::Columns;
use super::conventions::{Witness, cite};
use super::fields::Field;
use super::sheet::Sheet;
use crate::track::time::spelling::part_of_day;
use crate::track::{Result, refuse};

/// What a number such as 0.25 is, where a time is expected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BareTimes {
    /// 00:25.
    HoursAndMinutes,
    /// 06:00.
    FractionsOfDay,
}

impl BareTimes {
    /// What a cell can only be; none if it can be both, or is no bare number.
    fn evident_in(cell: &str) -> Option<Self> {
        let (whole, decimals) = Self::parts(cell)?;
        match (whole, decimals.len()) {
            (2.., _) => Some(Self::HoursAndMinutes),
            (_, 0) => None,
            (_, 2) if decimals < "60" => None,
            _ => Some(Self::FractionsOfDay),
        }
    }

    fn parts(cell: &str) -> Option<(u8, &str)> {
        let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
        let is_number = whole.len() <= 2 && decimals.bytes().all(|digit| digit.is_ascii_digit());
        // No spreadsheet writes a fraction as 00.25.
        let whole =
            if whole.len() == 2 { whole.parse::<u8>().ok()?.max(2) } else { whole.parse().ok()? };
        is_number.then_some((whole, decimals))
    }

    pub fn decide(sheet: &Sheet, columns: &Columns, findings: &mut Findings) -> Result<Self> {
        let cells = [Field::Start, Field::End].into_iter().filter_map(|it| columns.get(it));
        let cells = cells
            .flat_map(|column| sheet.column(column))
            .filter(|it| it.1.contains(char::is_numeric));
        let is_open =
            |(_, cell): &Witness| Self::parts(cell).is_some() && Self::evident_in(cell).is_none();
        let proved =
            |reading| cells.clone().any(|(_, cell)| Self::evident_in(cell) == Some(reading));
        let doubtful = cells.clone().filter(is_open).find(|(_, cell)| cell.len() > 1);
        let reading = match (proved(Self::HoursAndMinutes), proved(Self::FractionsOfDay), doubtful)
        {
            (false, true, _) => Self::FractionsOfDay,
            (true, false, _) | (_, _, None) => Self::HoursAndMinutes,
            (false, false, _)
                if cells.clone().all(|(_, cell)| Self::parts(cell).is_some_and(|it| it.0 == 0)) =>
            {
                Self::FractionsOfDay
            }
            (_, _, Some(witness)) => {
                refuse!(
                    "{}, which may be a time or a fraction of a day: write it as 06:00",
                    cite(witness)
                )
            }
        };
        if reading == Self::FractionsOfDay {
            findings
                .summary
                .notes
                .push("Times are read as fractions of a day: 0.25 is 06:00.".into());
        }
        Ok(reading)
    }

    /// The time, if the cell is a fraction of a day. Past midnight, that may be above 1.
    pub fn fraction_in(self, cell: &str) -> Option<Time> {
        let (_, decimals) = Self::parts(cell)?;
        (Self::evident_in(cell).unwrap_or(self) == Self::FractionsOfDay)
            .then(|| part_of_day(decimals))?
    }
}
