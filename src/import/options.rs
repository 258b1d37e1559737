//! What a person can tell an import that the file does not say.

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
    /// Whether a reading is stored in spite of its doubts.
    pub accepts_doubts: bool,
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
    pub(super) are_results_running: Option<bool>,
    pub(super) are_zeros_played: Option<bool>,
    pub(super) gone: Option<Gone>,
    /// Each field once, with its columns as they were typed. None are an empty text.
    pub(super) columns: Vec<(Field, String)>,
}

/// What becomes of the sessions whose rows a sheet no longer has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gone {
    Delete,
    Keep,
}

/// One thing that a person says, as a flag's name and its value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    pub option: &'static str,
    pub value: String,
}

impl Answer {
    pub fn new(option: &'static str, value: impl Into<String>) -> Self {
        Self { option, value: value.into() }
    }

    pub(super) fn column(field: Field, columns: &str) -> Self {
        Self::new("column", format!("{}={columns}", field.name()))
    }

    /// As it is typed in a shell.
    pub fn as_flag(&self) -> String {
        let Self { option, value } = self;
        let is_plain =
            !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-_=.,/".contains(c));

        if is_plain {
            format!("--{option} {value}")
        } else if cfg!(windows) {
            format!("--{option} \"{}\"", value.replace('"', "\"\""))
        } else {
            format!("--{option} '{}'", value.replace('\'', r"'\''"))
        }
    }

    /// Whether it is about the same thing, and so takes the place of an `earlier` one.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let field = |answer: &Self| answer.value.split('=').next().map(keyword);
        self.option == earlier.option && (self.option != "column" || field(self) == field(earlier))
    }
}

impl ImportOptions {
    /// The options that [`Self::set`] takes.
    pub const NAMES: [&str; 12] = [
        "player", "unit", "dates", "decimal", "currency", "sheet", "encoding", "date", "year",
        "results", "zeros", "gone",
    ];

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
            ("results", are @ ("each" | "running")) => {
                self.are_results_running = Some(are == "running")
            }
            ("results", _) => return Err(wrong("each or running")),
            ("zeros", deed @ ("keep" | "skip")) => self.are_zeros_played = Some(deed == "keep"),
            ("zeros", _) => return Err(wrong("keep or skip")),
            ("gone", "delete") => self.gone = Some(Gone::Delete),
            ("gone", "keep") => self.gone = Some(Gone::Keep),
            ("gone", _) => return Err(wrong("delete or keep")),
            ("column", _) => {
                let (field, columns) =
                    value.split_once('=').ok_or_else(|| wrong("FIELD=HEADER"))?;
                self.map_column(field, columns)?;
            }
            _ => return Err(refusal!("an import has no option {}", quoted(name))),
        }
        Ok(())
    }

    /// Whether any of them says how the file is read.
    pub(super) fn has_reading_flags(&self) -> bool {
        let texts = self.player.is_some() || self.sheet.is_some() || self.encoding.is_some();
        let days = self.dates.is_some() || self.year.is_some();
        let amounts =
            self.is_in_cents.is_some() || self.decimal.is_some() || self.currency.is_some();
        let rows = self.are_results_running.is_some() || self.are_zeros_played.is_some();
        texts || days || amounts || rows || !self.columns.is_empty()
    }

    /// As [`Self::set`], but the `date` may be "today".
    pub fn answer(&mut self, name: &str, value: &str, clock: &dyn Clock) -> Result<()> {
        match name {
            "date" => self.set(name, &with_day_spelt_out(value, clock)?),
            _ => self.set(name, value),
        }
    }

    /// Reads a column, or a sum of columns, as `field`.
    pub fn map_column(&mut self, field: &str, columns: &str) -> Result<()> {
        let field = field.parse()?;
        self.columns.retain(|(earlier, _)| *earlier != field);
        self.columns.push((field, columns.trim().to_owned()));
        Ok(())
    }
}
