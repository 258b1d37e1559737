//! How a file writes its dates and amounts. Each is decided once, from all of its rows.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::bare_times::BareTimes;
use super::columns::Columns;
use super::fields::Field;
use super::options::Unit;
use super::rows::MINUTE;
use super::sheet::{Sheet, is_date};
use super::{Findings, ImportOptions, Question};
use crate::guard;
use crate::track::number::{DecimalMark, Figure, is_dollar};
use crate::track::time::spelling::{DateOrder, Day, Written, read_duration};
use crate::track::words::quoted;
use crate::track::{Currency, Result, refuse};

#[derive(Debug)]
pub struct Conventions {
    pub dates: DateOrder,
    pub decimal: DecimalMark,
    /// What settles a figure such as 1,200 outside the amounts, if anything does.
    pub usual_mark: Option<DecimalMark>,
    pub unit: Option<Unit>,
    /// For the rows that name none.
    pub currency: Option<Currency>,
    /// What `$` stands for, if the user has said so.
    pub dollar: Option<Currency>,
    /// Whether the buy-ins are written as money going out.
    pub has_negative_buy_ins: bool,
    /// Whether only the first row of a night has the date, as under merged cells.
    pub dates_each_night_once: bool,
    /// The day of all the rows, in a file that has none.
    pub only_date: Option<Date>,
    pub bare_times: BareTimes,
    /// Whether ends are written down, so that a blank one says something.
    pub records_ends: bool,
}

/// A cell and its line.
pub type Witness<'a> = (usize, &'a str);

pub fn cite((line, cell): Witness) -> String {
    format!("line {line} has {}", quoted(cell))
}

/// The first cell that proved a convention.
struct Proof<'a, T>(Option<(T, Witness<'a>)>);

impl<'a, T: Copy + PartialEq> Proof<'a, T> {
    fn add(&mut self, proved: T, witness: Witness<'a>, what: &str) -> Result<()> {
        let (first, earlier) = *self.0.get_or_insert((proved, witness));
        if first != proved {
            let [a, b] = [earlier.min(witness), earlier.max(witness)].map(cite);
            refuse!("the {what} is not the same throughout: {a}, but {b}; correct one of them");
        }
        Ok(())
    }

    fn proved(&self) -> Option<T> {
        self.0.map(|(proved, _)| proved)
    }
}

impl Conventions {
    pub fn decide(
        sheet: &Sheet,
        columns: &Columns,
        options: &ImportOptions,
        findings: &mut Findings,
    ) -> Result<Self> {
        if columns.is_ledger() && options.unit.is_none() {
            let doubt = "a ledger does not say whether 4000 means 40.00";
            findings.questions.push(
                Question::new(doubt, "add --unit cents or --unit whole")
                    .offering("It is 40.00", "unit", "cents")
                    .offering("It is 4,000", "unit", "whole"),
            );
        }
        let dates = options
            .dates
            .map_or_else(|| date_order(unordered_days(sheet, columns), findings), Ok)?;
        let mut marks = Proof(None);
        let mut doubtful = None;
        let mut signs = BTreeSet::new();
        for column in columns.amounts() {
            signs.extend(sheet.headers[column].currency);
            for witness in sheet.column(column) {
                guard::check()?;
                let Some(figure) = Figure::read(witness.1) else { continue };
                signs.extend(figure.currency);
                let mut possible = figure.possible_marks().filter(|_| options.decimal.is_none());
                match (possible.next(), possible.next()) {
                    (Some(mark), None) => marks.add(mark, witness, "decimal mark")?,
                    (Some(_), Some(_)) => doubtful = doubtful.or(Some((witness, figure.currency))),
                    (None, _) => {}
                }
            }
        }
        let doubtful = doubtful.or_else(|| Some((doubtful_length(sheet, columns)?, None)));
        let decimal = options.decimal.or(marks.proved()).or_else(|| {
            let (witness, currency) = doubtful?;
            thousands_by_custom(witness, currency, sheet.separator, findings)
        });
        let only_sign = signs.first().copied().filter(|_| signs.len() == 1);
        let buy_ins = columns.get(Field::BuyIn).into_iter().flat_map(|at| sheet.column(at));
        let mut buy_ins =
            buy_ins.filter_map(|(_, cell)| Figure::read(cell)).filter(|it| !it.is_zero());
        let has_negative_buy_ins = buy_ins.by_ref().take(2).filter(|it| it.is_negative).count()
            == 2
            && buy_ins.all(|it| it.is_negative);
        let dollar = options.currency.filter(|it| is_dollar(*it));
        if let Some((asked, sign)) = options.currency.zip(only_sign)
            && asked != sign
            && !(dollar.is_some() && sign.code() == "USD")
        {
            refuse!("its amounts are in {sign}, not {asked}: leave out --currency");
        }
        Ok(Self {
            dates,
            decimal: decimal.unwrap_or(DecimalMark::Point),
            usual_mark: decimal.or(mark_beside(sheet.separator)),
            unit: options.unit,
            currency: options.currency.or(only_sign.filter(|_| !columns.has(Field::Currency))),
            dollar,
            only_date: options.date,
            bare_times: BareTimes::decide(sheet, columns, findings)?,
            has_negative_buy_ins,
            dates_each_night_once: dates_each_night_once(sheet, columns),
            records_ends: columns
                .get(Field::End)
                .is_some_and(|end| sheet.rows.len() == 1 || sheet.column(end).next().is_some()),
        })
    }
}

fn dates_each_night_once(sheet: &Sheet, columns: &Columns) -> bool {
    let Some(column) = columns.get(Field::Date) else { return false };
    let dates = sheet.column(column).map(|(_, cell)| cell);
    let repeats = dates.clone().zip(dates.skip(1)).any(|(a, b)| a == b && is_date(a));
    let undated = sheet.rows.iter().filter(|row| columns.is_undated_session(row));
    // In one person's sheet, a single gap is as likely a date that was forgotten.
    let least = if columns.has(Field::Player) { 1 } else { 2 };
    !repeats && undated.take(least).count() == least
}

/// A length of play such as 1,080 minutes.
fn doubtful_length<'a>(sheet: &'a Sheet, columns: &Columns) -> Option<Witness<'a>> {
    [(Field::Hours, 1.0), (Field::Minutes, MINUTE)].into_iter().find_map(|(field, unit)| {
        let column = columns.get(field)?;
        let read =
            |cell, mark| read_duration(cell, sheet.headers[column].hours.unwrap_or(unit), mark);
        let mut cells = sheet.column(column);
        cells
            .find(|it| read(it.1, None).is_none() && read(it.1, Some(DecimalMark::Point)).is_some())
    })
}

/// The decimal mark of the places that separate cells so.
fn mark_beside(separator: Option<u8>) -> Option<DecimalMark> {
    match separator? {
        b',' => Some(DecimalMark::Point),
        b';' => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// Reads 1,200 or 1.200 as thousands where the file's other habits agree, and else asks.
fn thousands_by_custom(
    witness: Witness,
    currency: Option<Currency>,
    separator: Option<u8>,
    findings: &mut Findings,
) -> Option<DecimalMark> {
    let customs = [currency.and_then(DecimalMark::customary), mark_beside(separator)];
    let custom = [DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .find(|it| customs.contains(&Some(*it)));
    let mark = custom.filter(|mark| !witness.1.contains(mark.symbol()));
    match mark {
        Some(_) => {
            findings.summary.notes.push(format!("{} is read as thousands.", quoted(witness.1)))
        }
        None => findings.questions.push(
            Question::new(
                format!("{}, which may be thousands or decimals", cite(witness)),
                "add --decimal point or --decimal comma",
            )
            .offering("Decimals follow a point", "decimal", "point")
            .offering("Decimals follow a comma", "decimal", "comma"),
        ),
    }
    mark
}

fn unordered_days<'a>(
    sheet: &'a Sheet,
    columns: &'a Columns,
) -> impl Iterator<Item = (Witness<'a>, Day)> {
    let cells = columns.dated().flat_map(|column| sheet.column(column));
    let starts_with_year = |cell: &str| cell.bytes().take(4).all(|byte| byte.is_ascii_digit());
    cells
        .filter(move |it| !starts_with_year(it.1))
        .filter_map(|it| Some((it, Written::read(it.1)?.day?)))
}

pub fn date_order<'a>(
    days: impl Iterator<Item = (Witness<'a>, Day)>,
    findings: &mut Findings,
) -> Result<DateOrder> {
    let mut orders = Proof(None);
    let mut doubtful = None;
    for (witness, day) in days {
        guard::check()?;
        match day.evident_order() {
            Some(order) => orders.add(order, witness, "order of day and month")?,
            None if day.is_ambiguous() => doubtful = doubtful.or(Some(witness)),
            None => {}
        }
    }
    let (order, because) = match (orders.0, doubtful) {
        (Some((order, witness)), _) => (order, cite(witness)),
        // No country writes the month first with dots.
        (None, Some(witness)) if witness.1.split(' ').any(|it| it.matches('.').count() == 2) => {
            (DateOrder::Dmy, "they are written with dots".into())
        }
        (None, doubtful) => {
            findings.questions.extend(doubtful.map(|witness| {
                let doubt = format!("{}, which may be two days", cite(witness));
                Question::new(doubt, "add --dates dmy or --dates mdy")
                    .offering("The day comes first", "dates", "dmy")
                    .offering("The month comes first", "dates", "mdy")
            }));
            return Ok(DateOrder::Dmy);
        }
    };
    let first = match order {
        DateOrder::Dmy => "day",
        DateOrder::Mdy => "month",
        DateOrder::Ymd => "year",
    };
    findings.summary.notes.push(format!("Dates are read {first} first, as {because}."));
    Ok(order)
}
