//! A reading: all that decides what a sheet means. It is proposed once, can be shown and changed,
//! and is stored with the import. Its names in serde are part of the log's format.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::fields::FIELDS;
use super::fields::Field::{self, *};
use super::sheet::Sheet;
use super::signs::SignWords;
use super::sum::Sum;
use super::table::Row;
use super::table::cells::{is_blank, is_nothing};
use crate::track::Currency;
use crate::track::number::DecimalMark;
use crate::track::time::spelling::DateOrder;
use crate::track::words::keyword;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// The name of a workbook's sheet.
    pub sheet: Option<String>,
    /// The name of a text's encoding.
    pub encoding: Option<String>,
    /// Columns are counted in these.
    pub headers: Vec<String>,
    pub columns: Columns,
    pub conventions: Conventions,
    /// Whose results are taken from a group's, as it was typed.
    pub player: Option<String>,
}

/// Who wrote the sheet.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    #[default]
    Own,
    /// cardsh's export of sessions, in which every row is one and every cell is meant.
    Export,
    /// cardsh's export of transactions.
    Transactions,
    /// Poker Bankroll Tracker's export.
    Tracker,
    /// A PokerNow ledger, with a row for each time that a player sat down.
    Ledger,
}

/// Which column is which field.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Columns {
    pub layout: Layout,
    sums: ByField,
    /// The fields whose columns a person has named.
    pub told: BTreeSet<Field>,
    /// The columns that say what kind of row it is.
    pub row_types: Vec<usize>,
    /// The columns of a sheet that has one for each player.
    pub players: Vec<usize>,
    /// The columns that hold nothing, so that nothing is settled about them.
    pub unfilled: Vec<usize>,
    /// What the column of signs calls a win and a loss.
    pub sign_words: Option<SignWords>,
    /// Whether the buy-in already covers all entries, rebuys and add-ons.
    pub is_buy_in_whole: bool,
    /// Whether the cash-out already holds the bounties.
    pub is_cash_out_whole: bool,
}

/// A sum for each field. Every cell of every row is looked up through it, so it is a plain list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Field, Sum>", into = "BTreeMap<Field, Sum>")]
struct ByField(Vec<Sum>);

/// How the sheet writes its dates and amounts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conventions {
    /// None while no date depends on it.
    pub dates: Option<DateOrder>,
    /// Of all the rows, in a sheet that has none.
    pub date: Option<Date>,
    pub years: Option<Years>,
    /// None while no amount depends on it.
    pub decimal: Option<DecimalMark>,
    /// None to go by each header.
    pub is_in_cents: Option<bool>,
    /// The one that a person has named, for the rows that name none.
    pub currency: Option<Currency>,
    /// For those rows otherwise: that of the only sign in the sheet.
    pub only_sign: Option<Currency>,
    /// What a bare `$` is, once the sheet has one.
    pub dollar: Option<Currency>,
    /// Whether the buy-ins are written as money going out.
    pub has_negative_buy_ins: bool,
    /// Whether each result is the total so far.
    pub are_results_running: Option<bool>,
    /// What a row of zeros is, on a day on which nothing was paid.
    pub are_zeros_played: Option<bool>,
    /// Whether only the first row of a night has the date, as under merged cells.
    pub dates_each_night_once: bool,
    /// Whether a time of 0.25 is 06:00.
    pub has_day_fractions: bool,
    /// Whether ends are written down, so that a blank one says something.
    pub records_ends: bool,
}

/// The years of dates that have none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Years {
    /// The first such date. The year moves on where the others cross a new year.
    pub first: Date,
    pub is_newest_first: bool,
}

impl Default for ByField {
    fn default() -> Self {
        Self(vec![Sum::default(); FIELDS.len()])
    }
}

impl From<BTreeMap<Field, Sum>> for ByField {
    fn from(mut sums: BTreeMap<Field, Sum>) -> Self {
        Self(Field::all().map(|field| sums.remove(&field).unwrap_or_default()).collect())
    }
}

impl From<ByField> for BTreeMap<Field, Sum> {
    fn from(ByField(sums): ByField) -> Self {
        Field::all().zip(sums).filter(|(_, sum)| !sum.is_empty()).collect()
    }
}

impl Reading {
    /// Whether the sheet still has every column that means something.
    pub fn fits(&self, sheet: &Sheet) -> bool {
        self.columns_in(sheet).is_some()
    }

    /// The same reading for a sheet in which columns may have been added or moved.
    pub fn moved_to(&self, sheet: &Sheet) -> Option<Self> {
        Some(Self {
            headers: sheet.header_texts(),
            columns: self.columns_in(sheet)?,
            ..self.clone()
        })
    }

    fn columns_in(&self, sheet: &Sheet) -> Option<Columns> {
        let places = places(&self.headers, &sheet.header_texts());
        let place = |column: usize| places.get(column).copied().flatten();
        let moved = |columns: &[usize]| columns.iter().filter_map(|&at| place(at)).collect();

        let mut columns = self.columns.clone();
        for sum in &mut columns.sums.0 {
            for term in &mut sum.0 {
                *term = term.with_column(place(term.column())?);
            }
        }
        columns.row_types = moved(&self.columns.row_types);
        columns.players = moved(&self.columns.players);
        columns.unfilled = moved(&self.columns.unfilled);
        columns.unfilled.extend((0..sheet.width()).filter(|at| !places.contains(&Some(*at))));

        let has_lost_players = 2 * columns.players.len() < self.columns.players.len();
        (!has_lost_players).then_some(columns)
    }
}

/// Where each of the `old` headers is among the `new`. Those of one name keep their order.
pub fn places(old: &[String], new: &[String]) -> Vec<Option<usize>> {
    let mut unclaimed = BTreeMap::<String, Vec<usize>>::new();
    for (at, header) in new.iter().enumerate().rev() {
        unclaimed.entry(keyword(header)).or_default().push(at);
    }
    old.iter().map(|header| unclaimed.get_mut(&keyword(header))?.pop()).collect()
}

impl Columns {
    pub fn sum(&self, field: Field) -> &Sum {
        &self.sums.0[field as usize]
    }

    pub fn set(&mut self, field: Field, sum: Sum) {
        self.sums.0[field as usize] = sum;
    }

    /// The field's column, or the first of several.
    pub fn get(&self, field: Field) -> Option<usize> {
        self.sum(field).columns().next()
    }

    pub fn has(&self, field: Field) -> bool {
        !self.sum(field).is_empty()
    }

    pub fn is_told(&self, field: Field) -> bool {
        self.told.contains(&field)
    }

    pub fn is_used(&self, column: usize) -> bool {
        self.sums.0.iter().any(|sum| sum.has(column)) || self.players.contains(&column)
    }

    /// The columns that are no field.
    pub fn spare(&self, sheet: &Sheet) -> impl Iterator<Item = usize> {
        (0..sheet.width()).filter(|&column| !self.is_used(column))
    }

    /// Blank if no column is `field`. Of several, the first that holds something.
    pub fn cell<'r>(&self, row: &'r Row, field: Field) -> &'r str {
        let mut cells = self.sum(field).columns().map(|column| row.cell(column));
        cells.find(|cell| !cell.is_empty()).unwrap_or_default()
    }

    /// Whether cardsh wrote the sheet, so that its text was made harmless for spreadsheets.
    pub fn is_guarded(&self) -> bool {
        matches!(self.layout, Layout::Export | Layout::Transactions)
    }

    pub fn is_wide(&self) -> bool {
        !self.players.is_empty()
    }

    pub fn has_result(&self) -> bool {
        self.has(Net) || (self.has(BuyIn) && self.has(CashOut))
    }

    pub fn amounts(&self) -> impl Iterator<Item = usize> {
        let fields = Field::AMOUNTS.into_iter().flat_map(|field| self.sum(field).columns());
        fields.chain(self.players.iter().copied())
    }

    /// The columns that may hold a day.
    pub fn dated(&self) -> impl Iterator<Item = usize> {
        [Field::Date, Start, End, EndDate].into_iter().filter_map(|field| self.get(field))
    }

    /// Whether `field` is added to the buy-in or the cash-out, which it is not if that holds it already.
    pub fn adds(&self, field: Field) -> bool {
        let (base, is_whole) = match field {
            Bounty => (CashOut, self.is_cash_out_whole),
            Stack => (CashOut, false),
            _ => (BuyIn, self.is_buy_in_whole),
        };
        let is_in_base = self.sum(field).columns().any(|column| self.sum(base).has(column));
        self.has(field) && !is_whole && !is_in_base
    }

    /// What the column of signs says of the row, if anything.
    pub fn is_loss(&self, row: &Row) -> Option<bool> {
        self.sign_words?.is_loss(self.cell(row, Sign))
    }

    /// Whether `row` is a session but for its empty date. A subtotal names no player or game.
    pub fn is_undated_session(&self, row: &Row) -> bool {
        let details: &[Field] =
            if self.has(Player) { &[Player] } else { &[Venue, Game, Stakes, Kind, Start] };
        let is_filled = |column| !is_blank(row.cell(column));
        self.get(Field::Date).is_some_and(|column| row.cell(column).is_empty())
            && details.iter().filter_map(|&field| self.get(field)).any(is_filled)
            && self.amounts().any(is_filled)
            && !row.says_total()
    }

    /// Whether the row has a 0 for its result, and no other sign that a game was played. One whose
    /// buy-in and cash-out are both blank is a template's, and is skipped in any case.
    pub fn is_unpaid_zero(&self, sheet: &Sheet, row: &Row) -> bool {
        let are_nothing =
            |fields: &[Field]| fields.iter().all(|&it| is_nothing(self.cell(row, it)));
        if self.layout != Layout::Own || self.is_wide() || !are_nothing(&Field::AMOUNTS) {
            return false;
        }

        let is_written = |field| !is_blank(self.cell(row, field));
        let is_bare = match (self.has(BuyIn), self.has(CashOut)) {
            (true, true) => is_written(BuyIn) || is_written(CashOut),
            (true, false) => is_written(Net),
            (false, _) => {
                is_written(Net)
                    && are_nothing(&[Venue, Game, Stakes, Note])
                    && self.spare(sheet).all(|column| row.cell(column).is_empty())
            }
        };
        is_bare && are_nothing(&[Start, End, Hours, Minutes])
    }
}

impl Conventions {
    pub fn date_order(&self) -> DateOrder {
        self.dates.unwrap_or(DateOrder::Dmy)
    }

    pub fn mark(&self) -> DecimalMark {
        self.decimal.unwrap_or(DecimalMark::Point)
    }

    /// What settles a figure such as 1,200 outside the amounts, if anything does.
    pub fn usual_mark(&self, sheet: &Sheet) -> Option<DecimalMark> {
        self.decimal.or(mark_beside(sheet.separator))
    }
}

/// The decimal mark of the places that separate cells so.
pub fn mark_beside(separator: Option<u8>) -> Option<DecimalMark> {
    match separator? {
        b',' => Some(DecimalMark::Point),
        b';' => Some(DecimalMark::Comma),
        _ => None,
    }
}
