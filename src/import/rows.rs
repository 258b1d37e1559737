//! From a row to the draft of a session.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::bare_times::fraction_in;
use super::columns::Columns;
use super::conventions::{Conventions, shares_sign};
use super::fields::Field::{self, *};
use super::group::Chosen;
use super::sheet::{Row, Sheet, is_blank, is_date, is_nothing};
use super::skips::is_placeholder;
use super::summary::{Skip, Summary, UNCOMPUTED};
use super::transfers::Transfer;
use super::years::yearless;
use super::{ImportOptions, OnProgress};
use crate::guard;
use crate::track::export::{self, cell};
use crate::track::number::Figure;
use crate::track::session::known_kind;
use crate::track::time::When;
use crate::track::time::spelling::{Written, month_named, read_duration};
use crate::track::words::{composed, quoted};
use crate::track::{Amount, Currency, Draft, Error, Labels, Play, Result, Uid, refusal, refuse};

/// In hours.
pub const MINUTE: f64 = 1.0 / 60.0;

/// A row that holds a session or a transaction.
#[derive(Debug)]
pub struct Entry<'a> {
    pub row: &'a Row,
    pub draft: Draft,
    pub uid: Option<Uid>,
    pub transfer: Option<Transfer>,
}

pub struct Reader<'a> {
    pub sheet: &'a Sheet,
    pub columns: &'a Columns,
    pub options: &'a ImportOptions,
    pub conventions: Conventions,
    pub chosen: Chosen,
}

impl<'a> Reader<'a> {
    pub fn read_all(
        &self,
        summary: &mut Summary,
        on_progress: OnProgress,
    ) -> Result<Vec<Entry<'a>>> {
        let mut entries: Vec<Entry> = Vec::with_capacity(self.sheet.rows.len());
        let last_dated = self.sheet.rows.iter().rposition(|row| self.day(row).is_some());
        let mut is_below_total = false;
        // A ledger is one game, so an undated seating at its top belongs to the rows below.
        let mut night = self.sheet.rows.iter().find_map(|row| Some(self.day(row)?.0));
        night = night.filter(|_| self.columns.is_ledger());
        for (index, row) in self.sheet.rows.iter().enumerate() {
            guard::check()?;
            on_progress(index, self.sheet.rows.len());
            self.check_formulas(row, summary)?;
            let day = self.day(row).or_else(|| {
                let date = night.filter(|_| self.continues_night(row))?;
                summary.remark(row.line, "there is no date, so it is taken to be the same night");
                Some((date, Written::default()))
            });
            let skip = if let Some(day) = day {
                night = Some(day.0);
                is_below_total = false;
                let transfer = self.columns.transfer(row);
                let Some(skip) = self.reason_to_skip(row, day.0, transfer.is_some(), &entries)
                else {
                    entries.push(self.entry(row, day, transfer, summary)?);
                    continue;
                };
                skip
            } else {
                let is_in_footer = is_below_total && Some(index) > last_dated;
                self.explain_undated(row, is_in_footer, &entries)?
            };
            if skip == Skip::Total {
                night = night.filter(|_| self.columns.is_ledger());
                is_below_total = true;
            }
            summary.skip(skip, row.line);
        }
        Ok(entries)
    }

    /// A formula without its value reads as blank, which a day or an amount must not.
    fn check_formulas(&self, row: &Row, summary: &mut Summary) -> Result<()> {
        let is_filled = |field| !is_blank(self.cell(row, field));
        for &column in row.uncomputed.iter().filter(|&&at| self.matters(row, at)) {
            let is_day = column == self.day_column(row)
                && self.columns.amounts().any(|at| !is_nothing(row.cell(at)));
            let follows =
                self.columns.get(Net) == Some(column) && is_filled(BuyIn) && is_filled(CashOut);
            if !is_day && (follows || self.day(row).is_none()) {
                continue;
            } else if is_day || self.columns.amounts().any(|at| at == column) {
                refuse!("line {}, under {}: {UNCOMPUTED}", row.line, self.sheet.quoted(column));
            }
            summary.remark(row.line, UNCOMPUTED);
        }
        Ok(())
    }

    pub fn cell(&self, row: &'a Row, field: Field) -> &'a str {
        self.columns.cell(row, field)
    }

    pub fn unreadable(&self, row: &Row, column: usize, what: &str) -> Error {
        let line = row.line;
        let text = quoted(row.cell(column));
        let header = self.sheet.quoted(column);
        refusal!("line {line}: {text} under {header} is not {what}; correct it and import again")
    }

    /// The value of a cell, `None` if it is blank.
    fn value<T>(
        &self,
        row: &Row,
        field: Field,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let column = self.columns.get(field).filter(|&column| !is_blank(row.cell(column)));
        let Some(at) = column else { return Ok(None) };
        read(row.cell(at)).map(Some).ok_or_else(|| self.unreadable(row, at, what))
    }

    /// The column that should hold the row's day.
    pub fn day_column(&self, row: &Row) -> usize {
        let mut columns =
            [Field::Date, Start, End].into_iter().filter_map(|it| self.columns.get(it));
        columns.clone().find(|&column| !row.cell(column).is_empty()).or(columns.next()).unwrap_or(0)
    }

    fn day(&self, row: &Row) -> Option<(Date, Written)> {
        if let Some(date) = self.options.date {
            let is_named = !self.columns.has(Player) || !self.cell(row, Player).is_empty();
            let has_amount = self.columns.amounts().any(|at| Figure::read(row.cell(at)).is_some());
            let is_session = is_named && has_amount && !row.says_total();
            return is_session.then(|| (date, Written::default()));
        }
        let written = Written::read(row.cell(self.day_column(row)))?;
        Some((written.day?.to_date(self.conventions.dates)?, written))
    }

    /// A cell's amount, the currency that it or its header names, and whether it was rounded.
    pub fn amount_at(
        &self,
        row: &Row,
        column: usize,
    ) -> Result<Option<(Amount, Option<Currency>, bool)>> {
        let text = row.cell(column);
        let header = &self.sheet.headers[column];
        if is_blank(text) {
            return Ok(None);
        }
        let is_in_cents = self.options.is_in_cents.unwrap_or(header.is_in_cents);
        let read = Figure::read(text).and_then(|figure| {
            let (amount, is_rounded) = figure.to_amount(self.conventions.decimal, is_in_cents)?;
            Some((amount, figure.currency.or(header.currency), is_rounded))
        });
        read.map(Some).ok_or_else(|| self.unreadable(row, column, "an amount"))
    }

    /// The row's currency, given the one that its amounts are marked with.
    pub fn currency(&self, row: &Row, marked: Option<Currency>) -> Result<Option<Currency>> {
        let named = self.value(row, Field::Currency, "a currency", |text| text.parse().ok())?;
        // Many currencies are written with $, and two with ¥.
        let meant_by = |sign: Currency| {
            let said = named.or(self.options.currency).filter(|said| shares_sign(*said, sign));
            said.or(named.filter(|_| sign.code() == "USD")).unwrap_or(sign)
        };
        Ok(one_currency(row, named, marked.map(meant_by))?.or(self.conventions.currency))
    }

    fn entry(
        &self,
        row: &'a Row,
        (date, day): (Date, Written),
        transfer: Option<(Transfer, &str)>,
        summary: &mut Summary,
    ) -> Result<Entry<'a>> {
        let uid = Uid::read(self.cell(row, Field::Uid));
        // What would be doubtful in a session says nothing about a transaction.
        let summary = if transfer.is_some() { &mut Summary::default() } else { summary };
        if let Some(extra) = row.cells().skip(self.sheet.headers.len()).find(|it| !it.is_empty()) {
            let separator = self.sheet.separator.map_or(',', char::from);
            let advice = format!("put quotes around a cell that holds {separator:?}");
            refuse!("line {}: {} lies beyond the last column; {advice}", row.line, quoted(extra));
        }
        let (start, end) = self.times(row, &day)?;
        let hours = self.duration(row, Hours, 1.0)?;
        let played = hours.or(self.duration(row, Minutes, MINUTE)?);
        let mut draft = Draft {
            date: Some(date),
            played: played.filter(|it| !it.is_zero() || self.columns.is_export() || end.is_none()),
            start,
            end,
            breaks: self.duration(row, Breaks, MINUTE)?.unwrap_or_default(),
            labels: self.labels(row),
            play: self.play(row)?,
            online: self.value(row, OnlineHands, "as cardsh exports it", export::read_online)?,
            ..Draft::default()
        };
        if draft.labels.stakes.as_deref().is_some_and(was_made_a_date) {
            let what = "the stakes are a date, as a spreadsheet makes of 1/2; \
                        format their column as text, and type them again";
            summary.remark(row.line, what);
        }
        if self.columns.players.is_empty() {
            self.add_money(row, &mut draft, summary)?;
        }
        if let Some((_, label)) = transfer.filter(|(_, label)| label.contains(' ')) {
            draft.labels.note.get_or_insert_with(|| composed(label));
        }
        Ok(Entry { row, draft, uid, transfer: transfer.map(|it| it.0) })
    }

    /// The start and the end.
    fn times(&self, row: &Row, day: &Written) -> Result<(Option<When>, Option<When>)> {
        let order = self.conventions.dates;
        let time = |field| {
            let read = |text: &str| {
                if is_placeholder(text) {
                    return Some(None);
                }
                if let Some(time) = fraction_in(text, self.conventions.has_day_fractions) {
                    return Some(Some(When::Clock(time)));
                }
                let written = Written::read(text)?;
                let is_day_alone = written.time.is_none() && written.day?.to_date(order).is_some();
                if is_day_alone { Some(None) } else { written.to_when(order).map(Some) }
            };
            Ok::<_, Error>(self.value(row, field, "a time", read)?.flatten())
        };
        let mut start = time(Start)?;
        let mut end = time(End)?;
        // Spreadsheets write a plain date as its midnight.
        let is_workbook = self.sheet.separator.is_none();
        let is_timed = day.time != Some(Time::midnight()) || (is_workbook && end.is_some());
        if start.is_none() && self.columns.has(Field::Date) && is_timed {
            start = day.to_when(order);
        }
        // A workbook cannot tell 00:00 from no time, but the other end of the night can.
        let midnight = |field, other: &DateTime, minutes: RangeInclusive<i64>| {
            let local = Written::read(self.cell(row, field))?.day?.to_date(order)?.at(0, 0, 0, 0);
            let is_near = minutes.contains(&local.duration_since(*other).as_mins());
            (is_workbook && is_near).then_some(When::Local(local))
        };
        match (&start, &end) {
            (Some(When::Local(other)), None) => end = midnight(End, other, 1..=720),
            (None, Some(When::Local(other))) => start = midnight(Start, other, -720..=-1),
            _ => {}
        }
        let end_date = self.value(row, EndDate, "a date", Written::read)?.unwrap_or_default();
        let last_day = end_date.day.and_then(|it| it.to_date(order));
        if let (Some(When::Clock(time)), Some(date)) = (&end, last_day) {
            end = Some(When::Local(date.to_datetime(*time)));
        } else if end.is_none() && end_date.time != Some(Time::midnight()) {
            end = end_date.to_when(order);
        }
        // An end that repeats the start's day, but is earlier in it, is after midnight.
        if let (Some(When::Local(from)), Some(When::Local(to))) = (&start, &end)
            && to.date() == from.date()
            && to < from
        {
            end = Some(When::Clock(to.time()));
        }
        Ok((start, end))
    }

    /// `unit` is in hours, and holds unless the header names another.
    fn duration(&self, row: &Row, field: Field, unit: f64) -> Result<Option<SignedDuration>> {
        let unit =
            self.columns.get(field).and_then(|at| self.sheet.headers[at].hours).unwrap_or(unit);
        let read = |text: &str| read_duration(text, unit, self.conventions.usual_mark);
        self.value(row, field, "a length of time", read)
    }

    fn add_money(&self, row: &Row, draft: &mut Draft, summary: &mut Summary) -> Result<()> {
        let mut marked = None;
        let mut amount = |field| {
            let read = self.columns.get(field).map_or(Ok(None), |at| self.amount_at(row, at))?;
            let Some((amount, currency, is_rounded)) = read else { return Ok(None) };
            marked = one_currency(row, marked, currency)?;
            if is_rounded {
                summary.remark(row.line, "an amount is rounded to the cent");
            }
            Ok::<_, Error>(Some(amount))
        };
        let whole = |text: &str| {
            let cents = Figure::read(text)?.to_amount(self.conventions.decimal, false)?.0.cents();
            u32::try_from(cents / 100).ok().filter(|_| cents % 100 == 0)
        };
        let count = |field| self.value(row, field, "a count", whole);
        let entries = count(Entries)?.unwrap_or(1).max(1);
        let bullets = entries.saturating_add(count(RebuyCount)?.unwrap_or(0));
        let signed =
            |it: Amount| if self.conventions.has_negative_buy_ins { it.negated() } else { it };
        let first = amount(BuyIn)?.map(|it| signed(it).times(bullets)).transpose();
        let first = first.map_err(at_line(row))?;
        let paid = [first, amount(RebuyCost)?, amount(AddOnCost)?];
        let received = [amount(CashOut)?, amount(Stack)?, amount(Bounty)?];
        let mut net = amount(Net)?;
        if net > Some(Amount::ZERO) {
            let is_loss = self.columns.is_loss(row);
            let read = |_: &str| is_loss.or_else(|| self.columns.transfer(row).map(|_| false));
            self.value(row, Sign, "a win or a loss", read)?;
            net = if is_loss == Some(true) { net.map(Amount::negated) } else { net };
        }
        let loss = amount(Loss)?.map(|it| it.abs().negated());
        draft.currency = self.currency(row, marked)?;

        let sum = |parts: &[Option<Amount>]| {
            let mut known = parts.iter().copied().flatten();
            let total = known.next().map(|first| known.try_fold(first, Amount::plus));
            total.transpose().map_err(at_line(row))
        };
        (draft.buy_in, draft.cash_out, draft.net) =
            (sum(&paid)?, sum(&received)?, sum(&[net, loss])?);
        let is_cut_short = self.columns.get(CashOut).is_none_or(|at| row.cells().count() <= at);
        if draft.net.or(draft.cash_out).is_none() && draft.buy_in.is_some() && !is_cut_short {
            summary.remark(row.line, "the cash-out is blank, and is read as 0");
            draft.cash_out = Some(Amount::ZERO);
        } else if draft.net.is_some() && draft.check_net().is_err() {
            summary.remark(row.line, "the net differs from cash-out less buy-in; the net is used");
        }
        Ok(())
    }

    fn labels(&self, row: &Row) -> Labels {
        let text = |field| {
            let text = Some(self.cell(row, field)).filter(|text| !text.is_empty())?;
            Some(if self.columns.is_guarded() { cell::restore(text) } else { composed(text) })
        };
        let blinds = || match [SmallBlind, BigBlind].map(|it| text(it).map(blind)) {
            [Some(small), Some(big)] => Some(format!("{small}/{big}")),
            [small, big] => big.or(small),
        };
        let is_export = self.columns.is_export();
        let is_stakes = |stakes: &String| !stakes.split('/').all(is_nothing);
        let kind = |text: String| known_kind(&text).map_or(text, str::to_owned);
        Labels {
            venue: text(Venue),
            game: text(Game),
            stakes: text(Stakes).or_else(blinds).filter(|it| is_export || is_stakes(it)),
            kind: text(Kind).map(|it| if is_export { it } else { kind(it) }),
            note: text(Note),
            tags: text(Tags).into_iter().collect(),
            ..Labels::default()
        }
    }

    fn play(&self, row: &Row) -> Result<Play> {
        let what = "a list as cardsh exports it";
        Ok(Play {
            tables: self.value(row, Tables, what, export::read_list)?.unwrap_or_default(),
            rounds: self.value(row, Rounds, what, export::read_list)?.unwrap_or_default(),
            hands: self.value(row, Hands, what, export::read_hands)?.unwrap_or_default(),
        })
    }
}

/// Whether stakes read as a spreadsheet shows 1/2 once it has taken that for a day.
fn was_made_a_date(stakes: &str) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && digits.starts_with("20") && digits != "2000";
    let has_year = stakes.split(['-', '/', '.', ' ']).any(is_year);
    let has_month =
        stakes.split(['-', '.', ' ']).any(|word| month_named(&word.to_lowercase()).is_some());
    (has_year && is_date(stakes)) || (has_month && yearless(stakes).is_some())
}

/// A blind in one spelling, so that `0,5` and `0.50` are the same stakes.
fn blind(text: String) -> String {
    let is_thousands = text.rsplit_once([',', '.']).is_some_and(|(_, last)| last.len() == 3);
    let number = Figure::bare(&text).filter(|_| !is_thousands).and_then(|it| it.to_f64(None));
    number.map_or(text, |number| number.to_string())
}

fn one_currency(row: &Row, a: Option<Currency>, b: Option<Currency>) -> Result<Option<Currency>> {
    if let Some((a, b)) = a.zip(b).filter(|(a, b)| a != b) {
        refuse!("line {}: it has both {a} and {b}; keep to one", row.line);
    }
    Ok(a.or(b))
}

/// Words an error as something that is wrong with `row`.
pub fn at_line(row: &Row) -> impl Fn(Error) -> Error {
    |error| match error {
        Error::Stopped(_) => error,
        _ => refusal!("{}: {error}", row.cited()),
    }
}
