//! What the user can tell an import that the file does not say.

use jiff::civil::Date;

use super::fields::Field;
use crate::platform::Clock;
use crate::platform::text::{Encoding, encoding_named};
use crate::track::number::DecimalMark;
use crate::track::time::calendar::{parse_year, with_day_spelt_out};
use crate::track::time::spelling::{DateOrder, parse_date};
use crate::track::words::{keyword, quoted};
use crate::track::{Currency, Result, refusal};

#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    pub dry_run: bool,
    /// Whether the columns that match no field are left out.
    pub no_fields: bool,
    pub(super) player: Option<String>,
    pub(super) is_in_cents: Option<bool>,
    pub(super) dates: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    pub(super) currency: Option<Currency>,
    pub(super) sheet: Option<String>,
    pub(super) encoding: Option<&'static Encoding>,
    /// Of all the rows, in a file that has none.
    pub(super) date: Option<Date>,
    /// Of the first date, in a file whose dates lack it.
    pub(super) year: Option<i16>,
    /// An empty header means that no column is this field.
    pub(super) columns: Vec<(Field, String)>,
}

impl ImportOptions {
    /// The options that [`Self::set`] takes.
    pub const NAMES: [&str; 9] =
        ["player", "unit", "dates", "decimal", "currency", "sheet", "encoding", "date", "year"];

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let wrong = |choices| refusal!("{name} is {choices}, not {}", quoted(value));
        match (name, keyword(value).as_str()) {
            ("player", _) => self.player = Some(value.to_owned()),
            ("currency", _) => self.currency = Some(value.parse()?),
            ("sheet", _) => self.sheet = Some(value.to_owned()),
            ("encoding", _) => {
                self.encoding = Some(encoding_named(value).map_err(|why| refusal!("{why}"))?);
            }
            ("date", _) => self.date = Some(parse_date(value)?.0),
            ("year", _) => self.year = Some(parse_year(value)?),
            ("unit", unit @ ("cents" | "whole")) => self.is_in_cents = Some(unit == "cents"),
            ("unit", _) => return Err(wrong("cents or whole")),
            ("dates", "dmy") => self.dates = Some(DateOrder::Dmy),
            ("dates", "mdy") => self.dates = Some(DateOrder::Mdy),
            ("dates", "ymd") => self.dates = Some(DateOrder::Ymd),
            ("dates", _) => return Err(wrong("dmy, mdy or ymd")),
            ("decimal", "point") => self.decimal = Some(DecimalMark::Point),
            ("decimal", "comma") => self.decimal = Some(DecimalMark::Comma),
            ("decimal", _) => return Err(wrong("point or comma")),
            _ => return Err(refusal!("an import has no option {}", quoted(name))),
        }
        Ok(())
    }

    /// As [`Self::set`], but the `date` may be "today", and `column` takes `FIELD=HEADER`.
    pub fn answer(&mut self, name: &str, value: &str, clock: &dyn Clock) -> Result<()> {
        match (name, value.split_once('=')) {
            ("column", Some((field, header))) => self.map_column(field, header),
            ("date", _) => self.set(name, &with_day_spelt_out(value, clock)?),
            _ => self.set(name, value),
        }
    }

    /// Reads the column called `header` as `field`.
    pub fn map_column(&mut self, field: &str, header: &str) -> Result<()> {
        self.columns.push((field.parse()?, header.trim().to_owned()));
        Ok(())
    }
}
