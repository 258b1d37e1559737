//! How a type describes its columns, for scripts' records, the prompt's tables, the page's forms,
//! the export and completion.

pub mod data;
mod exported;

use std::borrow::Cow;
use std::collections::BTreeSet;

use jiff::ZonedDateTime;

use super::skat_list::Standing;
use super::time::{Moment, When};
use super::{Amount, Cards, Currency, Draft, Fields, Hand, Money, Session};
use crate::games::cards::Card;

pub trait Tabular: Sized + 'static {
    const COLUMNS: &'static [Column<Self>];
}

/// Gives a type its columns: each a key, its value, and what differs from a plain column.
macro_rules! columns {
    ($type:ident { $($key:literal: $value:expr $(=> $($trait:ident($($arg:expr),*))+)?;)* }) => {
        impl $crate::track::columns::Tabular for $type {
            const COLUMNS: &'static [$crate::track::columns::Column<Self>] =
                &[$($crate::track::columns::Column::<Self>::new($key, $value)$($(.$trait($($arg),*))+)?),*];
        }
    };
}

pub(crate) use columns;

pub struct Column<T> {
    pub heading: Heading,
    pub value: for<'a> fn(&'a T, &Viewpoint) -> Datum<'a>,
}

/// All that is known of a column without a record at hand.
#[derive(Clone, Copy)]
pub struct Heading {
    pub key: &'static str,
    pub format: Format,
    /// A table shows the lowest first, since the last may not fit. None leaves it out.
    pub in_table: Option<u8>,
    /// Its place in the form, and its label there.
    pub in_form: Option<(u8, &'static str)>,
    pub in_export: Option<InExport>,
    pub slot: Option<Slot>,
}

/// An export's newer columns follow its uid, so that the older ones keep their places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InExport {
    BeforeUid,
    AfterUid,
}

/// How a table writes a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Plain,
    /// Money that was won or lost, with its sign.
    Result,
    TwoDecimals,
    /// A fraction, as a percentage with so many decimals.
    Percent(usize),
    /// A standard error, which is 0 for an exact answer.
    Margin,
    Thousands,
    Cards,
    Names,
    Fields,
}

/// Where in a session's draft a value goes that someone gives for the column.
#[derive(Clone, Copy)]
pub enum Slot {
    Label(fn(&mut Draft) -> &mut Option<String>),
    Amount(fn(&mut Draft) -> &mut Option<Amount>),
    Time(fn(&mut Draft) -> &mut Option<When>),
    Date,
    Hours,
    BreakMinutes,
    Currency,
    Entries,
    Tags,
    Fields,
    Tables,
    Rounds,
    Hands,
}

impl Slot {
    pub fn of(key: &str) -> Option<Self> {
        Session::COLUMNS.iter().find(|column| column.heading.key == key)?.heading.slot
    }
}

/// The value in a column.
pub enum Datum<'a> {
    Empty,
    Truth(bool),
    Whole(i64),
    Number(f64),
    /// A length of time that is mostly zero, and then is left blank.
    Minutes(f64),
    Text(Cow<'a, str>),
    Money(Money),
    Moment(Cow<'a, Moment>),
    Names(&'a [String]),
    Currencies(&'a BTreeSet<Currency>),
    Fields(&'a Fields),
    Tables(&'a [String]),
    Rounds(Cow<'a, [i64]>),
    /// With the currency of their nets.
    Hands(&'a [Hand], Option<Currency>),
    Cards(Cow<'a, Cards>),
    Piles(&'a [Vec<Card>]),
    Totals(&'a [Standing]),
}

/// What a record depends on, beside what is stored. By default, a record is as it is stored.
#[derive(Default)]
pub struct Viewpoint {
    /// A running session's hours are those up to now.
    pub now: Option<ZonedDateTime>,
    /// The currency of an amount that has none.
    pub home: Option<Currency>,
}

impl<T> Column<T> {
    pub const fn new(key: &'static str, value: for<'a> fn(&'a T, &Viewpoint) -> Datum<'a>) -> Self {
        let format = Format::Plain;
        let heading = Heading {
            key,
            format,
            in_table: Some(0),
            in_form: None,
            in_export: Some(InExport::BeforeUid),
            slot: None,
        };
        Self { heading, value }
    }

    pub const fn format(self, format: Format) -> Self {
        Self { heading: Heading { format, ..self.heading }, ..self }
    }

    pub const fn table(self, place: u8) -> Self {
        Self { heading: Heading { in_table: Some(place), ..self.heading }, ..self }
    }

    pub const fn no_table(self) -> Self {
        Self { heading: Heading { in_table: None, ..self.heading }, ..self }
    }

    pub const fn no_export(self) -> Self {
        Self { heading: Heading { in_export: None, ..self.heading }, ..self }
    }

    pub const fn after_uid(self) -> Self {
        Self { heading: Heading { in_export: Some(InExport::AfterUid), ..self.heading }, ..self }
    }

    pub const fn form(self, place: u8, label: &'static str) -> Self {
        Self { heading: Heading { in_form: Some((place, label)), ..self.heading }, ..self }
    }

    pub const fn slot(self, slot: Slot) -> Self {
        Self { heading: Heading { slot: Some(slot), ..self.heading }, ..self }
    }
}
