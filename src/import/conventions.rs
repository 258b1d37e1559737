//! How a file writes its dates and amounts. Each is decided once, from all of its rows.

use std::collections::BTreeSet;

use super::bare_times::are_fractions;
use super::columns::Columns;
use super::fields::Field;
use super::rows::MINUTE;
use super::sheet::{Sheet, is_date};
use super::{ImportOptions, Question, Summary};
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
    /// For the rows that name none.
    pub currency: Option<Currency>,
    /// Whether the buy-ins are written as money going out.
    pub has_negative_buy_ins: bool,
    /// Whether only the first row of a night has the date, as under merged cells.
    pub dates_each_night_once: bool,
    /// Whether a time of 0.25 is 06:00.
    pub has_day_fractions: bool,
    /// Whether ends are written down, so that a blank one says something.
    pub records_ends: bool,
}

/// A cell and its line.
pub type Witness<'a> = (usize, &'a str);

pub fn cite((line, cell): Witness) -> String {
    format!("line {line} has {}", quoted(cell))
}

/// A convention, and a cell that proves it.
type Proof<'a, T> = (T, Witness<'a>);

fn prove<'a, T: Copy + Eq>(
    first: &mut Option<Proof<'a, T>>,
    new: Proof<'a, T>,
    what: &str,
) -> Result<()> {
    let first = *first.get_or_insert(new);
    if first.0 != new.0 {
        let [a, b] = [first.1.min(new.1), first.1.max(new.1)].map(cite);
        refuse!("the {what} is not the same throughout: {a}, but {b}; correct one of them");
    }
    Ok(())
}

impl Conventions {
    pub fn decide(
        sheet: &Sheet,
        columns: &Columns,
        options: &ImportOptions,
        summary: &mut Summary,
    ) -> Result<Self> {
        if columns.is_ledger() && options.is_in_cents.is_none() {
            let doubt = "a ledger does not say whether 4000 means 40.00";
            let choices = [("cents", "It is 40.00"), ("whole", "It is 4,000")];
            summary.ask(Question::either(doubt.into(), "unit", choices));
        }
        let cells = columns.dated().flat_map(|column| sheet.column(column));
        let days = cells.filter(|it| !it.1.bytes().take(4).all(|byte| byte.is_ascii_digit()));
        let days = days.filter_map(|it| Some((it, Written::read(it.1)?.day?)));
        let dates = date_order(days, options, summary)?;
        let mut marks = None;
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
                    (Some(mark), None) => prove(&mut marks, (mark, witness), "decimal mark")?,
                    (Some(_), Some(_)) => doubtful = doubtful.or(Some((witness, figure.currency))),
                    (None, _) => {}
                }
            }
        }
        let doubtful = doubtful.or_else(|| Some((doubtful_length(sheet, columns)?, None)));
        let decimal = options.decimal.or(marks.map(|it| it.0)).or_else(|| {
            let (witness, currency) = doubtful?;
            thousands_by_custom(witness, currency, sheet.separator, summary)
        });
        let only_sign = signs.first().copied().filter(|_| signs.len() == 1);
        let buy_ins = columns.get(Field::BuyIn).into_iter().flat_map(|at| sheet.column(at));
        let buy_ins = buy_ins.filter_map(|it| Figure::read(it.1)).filter(|it| !it.is_zero());
        let negatives = buy_ins.map(|it| it.is_negative.then_some(1)).sum::<Option<usize>>();
        if let Some((asked, sign)) = options.currency.zip(only_sign)
            && asked != sign
            && !shares_sign(asked, sign)
        {
            refuse!("its amounts are in {sign}, not {asked}: leave out --currency");
        }
        let is_in_use = |column| sheet.rows.len() == 1 || sheet.column(column).next().is_some();
        Ok(Self {
            dates,
            decimal: decimal.unwrap_or(DecimalMark::Point),
            usual_mark: decimal.or(mark_beside(sheet.separator)),
            currency: options.currency.or(only_sign.filter(|_| !columns.has(Field::Currency))),
            has_day_fractions: are_fractions(sheet, columns, summary)?,
            has_negative_buy_ins: negatives.is_some_and(|count| count > 1),
            dates_each_night_once: dates_each_night_once(sheet, columns),
            records_ends: columns.get(Field::End).is_some_and(is_in_use),
        })
    }
}

/// Whether `currency` is written with the sign that is usually read as `usual`.
pub fn shares_sign(currency: Currency, usual: Currency) -> bool {
    (usual.code() == "USD" && is_dollar(currency))
        || [usual.code(), currency.code()] == ["JPY", "CNY"]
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
    summary: &mut Summary,
) -> Option<DecimalMark> {
    let customs = [currency.and_then(DecimalMark::customary), mark_beside(separator)];
    let mut marks = [DecimalMark::Point, DecimalMark::Comma].into_iter();
    let custom = marks.find(|it| customs.contains(&Some(*it)));
    let mark = custom.filter(|mark| !witness.1.contains(mark.symbol()));
    if mark.is_some() {
        summary.note(format!("{} is read as thousands.", quoted(witness.1)));
    } else {
        let doubt = format!("{}, which may be thousands or decimals", cite(witness));
        let choices = [("point", "Decimals follow a point"), ("comma", "Decimals follow a comma")];
        summary.ask(Question::either(doubt, "decimal", choices));
    }
    mark
}

pub fn date_order<'a>(
    days: impl Iterator<Item = (Witness<'a>, Day)>,
    options: &ImportOptions,
    summary: &mut Summary,
) -> Result<DateOrder> {
    if let Some(order) = options.dates {
        return Ok(order);
    }
    let mut orders = None;
    let mut doubtful = None;
    for (witness, day) in days {
        guard::check()?;
        match day.evident_order() {
            Some(order) => prove(&mut orders, (order, witness), "order of day and month")?,
            None if day.is_ambiguous() => doubtful = doubtful.or(Some(witness)),
            None => {}
        }
    }
    let (order, because) = match (orders, doubtful) {
        (Some((order, witness)), _) => (order, cite(witness)),
        // No country writes the month first with dots.
        (None, Some(witness)) if witness.1.split(' ').any(|it| it.matches('.').count() == 2) => {
            (DateOrder::Dmy, "they are written with dots".into())
        }
        (None, Some(witness)) => {
            let doubt = format!("{}, which may be two days", cite(witness));
            let choices = [("dmy", "The day comes first"), ("mdy", "The month comes first")];
            summary.ask(Question::either(doubt, "dates", choices));
            return Ok(DateOrder::Dmy);
        }
        (None, None) => return Ok(DateOrder::Dmy),
    };
    let first = match order {
        DateOrder::Dmy => "day",
        DateOrder::Mdy => "month",
        DateOrder::Ymd => "year",
    };
    summary.note(format!("Dates are read {first} first, as {because}."));
    Ok(order)
}
