//! How a sheet writes its dates and amounts. Each is decided once, from all of its rows.

use std::collections::BTreeSet;

use super::bare_times::are_fractions;
use super::{Findings, Known, years};
use crate::guard;
use crate::import::fields::Field;
use crate::import::questions::Question;
use crate::import::read::money::Sign;
use crate::import::read::times::MINUTE;
use crate::import::reading::{Columns, Conventions, Layout, mark_beside};
use crate::import::sheet::{Sheet, Witness, cite};
use crate::import::table::cells::{Dated, addends, is_amount, is_blank, is_date, is_placeholder};
use crate::track::number::{DecimalMark, Figure, has_dollar_sign, is_dollar};
use crate::track::time::spelling::{DateOrder, Day, Written, read_duration};
use crate::track::words::{listed, quoted};
use crate::track::{Currency, Result, refuse};

pub fn decide(
    sheet: &Sheet,
    columns: &Columns,
    known: Known,
    findings: &mut Findings,
) -> Result<Conventions> {
    let options = known.options;
    let earlier = known.earlier.map(|reading| reading.conventions.clone()).unwrap_or_default();
    let is_in_use = |column| sheet.rows.len() == 1 || sheet.column(column).next().is_some();

    let mut judge = Judge { sheet, columns, known, findings };
    let mut conventions = Conventions {
        date: options.date,
        is_in_cents: options.is_in_cents.or(earlier.is_in_cents),
        currency: options.currency.or(earlier.currency),
        are_results_running: options.are_results_running.or(earlier.are_results_running),
        are_zeros_played: options
            .are_zeros_played
            .or(earlier.are_zeros_played)
            .or_else(|| judge.zeros()),
        has_day_fractions: are_fractions(sheet, columns, &mut judge.findings.notes)?,
        has_negative_buy_ins: has_negative_buy_ins(sheet, columns),
        dates_each_night_once: dates_each_night_once(sheet, columns),
        records_ends: columns.get(Field::End).is_some_and(is_in_use),
        ..Conventions::default()
    };

    if columns.layout == Layout::Ledger && conventions.is_in_cents.is_none() {
        judge
            .findings
            .questions
            .ask(unit_question("a ledger does not say whether 4000 means 40.00"));
    }

    let yearless = columns.get(Field::Date).map(|column| years::lacking(sheet, column, known));
    let yearless = yearless.unwrap_or_default();
    conventions.dates = judge.date_order(&yearless, earlier.dates)?;
    conventions.years = years::decide(&yearless, conventions.date_order(), known, judge.findings)?;

    let amounts = Amounts::of(sheet, columns, options.decimal.is_none())?;
    conventions.decimal = judge.decimal_mark(&amounts, earlier.decimal);
    judge.currencies(&amounts, &earlier, &mut conventions)?;
    Ok(conventions)
}

pub fn unit_question(cause: &str) -> Question {
    let question = Question::new(cause).offering("The amounts are cents", "unit", "cents");
    question.offering("They are whole", "unit", "whole")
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

/// What the cells of the amounts show.
#[derive(Default)]
struct Amounts<'a> {
    mark: Option<Proof<'a, DecimalMark>>,
    /// The first that reads with either mark, and its currency.
    doubtful: Option<(Witness<'a>, Option<Currency>)>,
    signs: BTreeSet<Sign>,
    /// Whether some are in kr, which several countries pay in.
    has_crowns: bool,
}

impl<'a> Amounts<'a> {
    fn of(sheet: &'a Sheet, columns: &Columns, is_mark_open: bool) -> Result<Self> {
        let mut amounts = Self::default();
        for column in columns.amounts() {
            amounts.signs.extend(Sign::of_header(&sheet.headers[column]));
            for (line, cell) in sheet.column(column) {
                guard::check()?;
                for addend in addends(cell) {
                    amounts.note((line, addend), is_mark_open)?;
                }
            }
        }
        Ok(amounts)
    }

    fn note(&mut self, witness: Witness<'a>, is_mark_open: bool) -> Result<()> {
        let Some(figure) = Figure::read(witness.1) else { return Ok(()) };
        self.signs.extend(Sign::of(&figure, witness.1));
        self.has_crowns |= figure.currency.is_none() && witness.1.contains('k');

        let mut possible = figure.possible_marks().filter(|_| is_mark_open);
        match (possible.next(), possible.next()) {
            (Some(mark), None) => prove(&mut self.mark, (mark, witness), "decimal mark")?,
            (Some(_), Some(_)) => {
                self.doubtful = self.doubtful.or(Some((witness, figure.currency)))
            }
            (None, _) => {}
        }
        Ok(())
    }
}

struct Judge<'a> {
    sheet: &'a Sheet,
    columns: &'a Columns,
    known: Known<'a>,
    findings: &'a mut Findings,
}

impl<'a> Judge<'a> {
    fn date_order(
        &mut self,
        yearless: &[(Witness<'a>, Day)],
        earlier: Option<DateOrder>,
    ) -> Result<Option<DateOrder>> {
        if let Some(order) = self.known.options.dates {
            return Ok(Some(order));
        }

        let mut days = yearless.to_vec();
        for column in self.columns.dated() {
            let has_year_first =
                |cell: &str| cell.bytes().take(4).all(|byte| byte.is_ascii_digit());
            for witness in self.sheet.column(column).filter(|(_, cell)| !has_year_first(cell)) {
                guard::check()?;
                let day = match self.columns.get(Field::Date) == Some(column) {
                    true => Dated::read(witness.1).filter(|it| !it.lacks_year).map(|it| it.day),
                    false => Written::read(witness.1).and_then(|it| it.day),
                };
                days.extend(day.map(|day| (witness, day)));
            }
        }

        let reads_all = |order| {
            days.iter()
                .all(|(_, day)| day.evident_order().is_none() || day.to_date(order).is_some())
        };
        if earlier.is_some_and(reads_all) {
            return Ok(earlier);
        }

        let mut proof = None;
        for &(witness, day) in &days {
            if let Some(order) = day.evident_order() {
                prove(&mut proof, (order, witness), "order of day and month")?;
            }
        }
        let doubtful = days.iter().find(|(_, day)| day.is_ambiguous()).map(|(witness, _)| *witness);

        let (order, because) = match (proof, doubtful) {
            (Some((order, witness)), _) => (order, cite(witness)),
            // No country writes the month first with dots.
            (None, Some((_, cell))) if cell.split(' ').any(|it| it.matches('.').count() == 2) => {
                (DateOrder::Dmy, "they are written with dots".into())
            }
            (None, Some(witness)) => {
                let question = Question::new(format!("{}, which may be two days", cite(witness)));
                let question = question.of_days().offering("The day comes first", "dates", "dmy");
                self.findings.questions.ask(question.offering(
                    "The month comes first",
                    "dates",
                    "mdy",
                ));
                return Ok(None);
            }
            (None, None) => return Ok(None),
        };

        let first = match order {
            DateOrder::Dmy => "day",
            DateOrder::Mdy => "month",
            DateOrder::Ymd => "year",
        };
        self.findings.notes.push(format!("Dates are read {first} first, as {because}."));
        if earlier.is_some() {
            let cause = format!("dates are now read {first} first, unlike before, as {because}");
            self.findings.questions.doubt(Question::new(cause));
        }
        Ok(Some(order))
    }

    fn decimal_mark(
        &mut self,
        amounts: &Amounts,
        earlier: Option<DecimalMark>,
    ) -> Option<DecimalMark> {
        if let Some((mark, witness)) = amounts.mark {
            if earlier.is_some_and(|earlier| earlier != mark) && amounts.doubtful.is_some() {
                let cause = format!(
                    "the decimal mark is now {:?}, unlike before, as {}",
                    mark.symbol(),
                    cite(witness)
                );
                self.findings.questions.doubt(Question::new(cause));
            }
            return Some(mark);
        }
        if let Some(mark) = self.known.options.decimal.or(earlier) {
            return Some(mark);
        }
        let (witness, currency) =
            amounts.doubtful.or_else(|| Some((self.doubtful_length()?, None)))?;

        // 1,200 or 1.200 is thousands where the sheet's other habits agree.
        let customs =
            [currency.and_then(DecimalMark::customary), mark_beside(self.sheet.separator)];
        let custom = [DecimalMark::Point, DecimalMark::Comma]
            .into_iter()
            .find(|it| customs.contains(&Some(*it)));
        let mark = custom.filter(|mark| !witness.1.contains(mark.symbol()));
        if mark.is_some() {
            self.findings.notes.push(format!("{} is read as thousands.", quoted(witness.1)));
        } else {
            let question =
                Question::new(format!("{}, which may be thousands or decimals", cite(witness)));
            let question = question.offering("Decimals follow a point", "decimal", "point");
            self.findings.questions.ask(question.offering(
                "Decimals follow a comma",
                "decimal",
                "comma",
            ));
        }
        mark
    }

    /// A length of play such as 1,080 minutes.
    fn doubtful_length(&self) -> Option<Witness<'a>> {
        [(Field::Hours, 1.0), (Field::Minutes, MINUTE)].into_iter().find_map(|(field, unit)| {
            let column = self.columns.get(field)?;
            let unit = self.sheet.headers[column].hours.unwrap_or(unit);
            let reads = |cell, mark| read_duration(cell, unit, mark).is_some();
            self.sheet
                .column(column)
                .find(|it| !reads(it.1, None) && reads(it.1, Some(DecimalMark::Point)))
        })
    }

    fn currencies(
        &mut self,
        amounts: &Amounts,
        earlier: &Conventions,
        conventions: &mut Conventions,
    ) -> Result<()> {
        let named = conventions.currency;
        if amounts.signs.contains(&Sign::BareDollar) {
            let home = self.known.home.filter(|home| is_dollar(*home));
            conventions.dollar = named
                .filter(|it| has_dollar_sign(*it))
                .or(earlier.dollar)
                .or(home)
                .or(Currency::from_sign("$"));
        }

        let meant: BTreeSet<_> =
            amounts.signs.iter().filter_map(|sign| sign.meaning(named, conventions)).collect();
        let only_sign = meant.first().copied().filter(|_| meant.len() == 1 && !amounts.has_crowns);
        let is_workbook = self.sheet.separator.is_none();
        if let Some((asked, sign)) = self.known.options.currency.zip(only_sign)
            && asked != sign
            && !is_workbook
        {
            refuse!("its amounts are in {sign}, not {asked}: leave out --currency");
        }

        if self.columns.has(Field::Currency) {
            return Ok(());
        }
        // A sign on a new row says nothing of the rows that were stored without one.
        let were_plain =
            self.known.earlier.is_some() && earlier.only_sign.is_none() && named.is_none();
        conventions.only_sign = only_sign.or(earlier.only_sign).filter(|_| !were_plain);

        if named.is_none() && amounts.has_crowns && !meant.is_empty() {
            let question = Question::new("some amounts are in kr, which several countries pay in");
            self.findings
                .questions
                .ask(question.offering_each("currency", &["DKK", "NOK", "SEK", "ISK"]));
        } else if named.is_none() && self.sheet.may_hide_currencies {
            let cause = "some cells may be formatted as a currency, which cannot be read from an .xls: \
                         save it as .xlsx, or name the currency";
            self.findings.questions.doubt(Question::new(cause).or_typed(
                "The currency",
                "currency",
                "CODE",
            ));
        }
        Ok(())
    }

    /// Whether the rows of zeros were played, if there are any. A buy-in of 0 may be a freeroll,
    /// but beside a blank one, the 0 is a formula's.
    fn zeros(&mut self) -> Option<bool> {
        let Self { sheet, columns, .. } = *self;
        let has_figures = |column| sheet.column(column).any(|(_, cell)| is_amount(cell));
        if !columns.has(Field::BuyIn) && !columns.spare(sheet).any(has_figures) {
            return None;
        }

        let day = columns.dated().next()?;
        let is_dated = |cell: &str| !is_placeholder(cell) && Dated::read(cell).is_some();
        let rows = sheet.rows.iter().filter(|row| columns.is_unpaid_zero(sheet, row));
        let rows = rows.filter(|row| is_dated(row.cell(day)) && columns.transfer(row).is_none());
        let rows: Vec<_> = rows.collect();
        let are_played = !is_blank(columns.cell(rows.first()?, Field::BuyIn));

        let days: Vec<_> = rows.iter().map(|row| row.cell(day)).collect();
        let taken_as = if are_played { "sessions" } else { "days that you did not play" };
        let cause = format!(
            "nothing was paid or won on {}, and such rows are taken as {taken_as}",
            listed(&days)
        );
        let question = Question::new(cause).offering("They are sessions", "zeros", "keep");
        self.findings.questions.doubt(question.offering("They are left out", "zeros", "skip"));
        Some(are_played)
    }
}

fn has_negative_buy_ins(sheet: &Sheet, columns: &Columns) -> bool {
    let sum = columns.sum(Field::BuyIn);
    let cells =
        sum.columns().filter(|_| !sum.is_computed()).flat_map(|column| sheet.column(column));
    let buy_ins = cells.filter_map(|(_, cell)| Figure::read(cell)).filter(|it| !it.is_zero());
    let negatives = buy_ins.map(|it| it.is_negative.then_some(1)).sum::<Option<usize>>();
    negatives.is_some_and(|count| count > 1)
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
