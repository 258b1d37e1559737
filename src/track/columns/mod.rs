//! One table of columns for each kind of record. It feeds scripts' records, the prompt's tables,
//! the page's forms, the export and completion.

mod tables;

use std::borrow::Cow;
use std::collections::BTreeSet;

use jiff::ZonedDateTime;

use super::skat_list::{Entered, SkatList, Standing};
use super::time::{Moment, When};
use super::{Amount, Bankroll, Cards, Currency, Draft, Fields, Hand, Logged, Money, Payment};
use super::{PlayedHand, Session, Stats, Transaction};
use crate::games::cards::Card;
use crate::games::poker::equity::Equity;
use crate::games::skat::advice::Prospect;
use crate::games::skat::{Deal, Odds};

pub trait Tabular: Sized + 'static {
    const KIND: RecordKind;
    const COLUMNS: &'static [Column<Self>];
}

/// Names each kind once, with the type whose columns it has.
macro_rules! kinds {
    ($($type:ident),*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum RecordKind { $($type),* }

        impl RecordKind {
            pub const ALL: &[Self] = &[$(Self::$type),*];

            pub fn headings(self) -> Vec<Heading> {
                match self {
                    $(Self::$type => $type::COLUMNS.iter().map(|it| it.heading).collect()),*
                }
            }
        }
    };
}

kinds! {
    Session, Hand, Transaction, Stats, Bankroll, Payment, Logged, SkatList, Entered, Standing, Odds,
    Deal, Prospect, PlayedHand, Equity
}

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
    pub is_exported: bool,
    pub slot: Option<Slot>,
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
    Rounds(&'a [i64]),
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
    const fn new(key: &'static str, value: for<'a> fn(&'a T, &Viewpoint) -> Datum<'a>) -> Self {
        let format = Format::Plain;
        let heading = Heading {
            key,
            format,
            in_table: Some(0),
            in_form: None,
            is_exported: true,
            slot: None,
        };
        Self { heading, value }
    }

    const fn format(self, format: Format) -> Self {
        Self { heading: Heading { format, ..self.heading }, ..self }
    }

    const fn table(self, place: u8) -> Self {
        Self { heading: Heading { in_table: Some(place), ..self.heading }, ..self }
    }

    const fn no_table(self) -> Self {
        Self { heading: Heading { in_table: None, ..self.heading }, ..self }
    }

    const fn no_export(self) -> Self {
        Self { heading: Heading { is_exported: false, ..self.heading }, ..self }
    }

    const fn form(self, place: u8, label: &'static str) -> Self {
        Self { heading: Heading { in_form: Some((place, label)), ..self.heading }, ..self }
    }

    const fn slot(self, slot: Slot) -> Self {
        Self { heading: Heading { slot: Some(slot), ..self.heading }, ..self }
    }
}
