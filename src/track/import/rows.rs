//! From a row to the draft of a session.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::OnProgress;
use super::columns::Columns;
use super::conventions::Conventions;
use super::fields::Field;
use super::options::Unit;
use super::sheet::{Row, Sheet, is_blank, is_date, is_nothing};
use super::skips::{is_placeholder, says_total};
use super::summary::{Remark, Skip, Summary, UNCOMPUTED};
use super::transfers::{Labelling, Transfer};
use super::years::yearless;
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
    pub conventions: &'a Conventions,
    pub transfers: Labelling,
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
                summary.remark(Remark::DateFromAbove, row.line);
                Some((date, Written::default()))
            });
            let skip = match day {
                Some(day) => {
                    (night, is_below_total) = (Some(day.0), false);
                    let transfer = self.transfers.read(row, self.columns);
                    let is_empty = || {
                        self.columns
                            .amounts()
                            .all(|at| Figure::read(row.cell(at)).is_none_or(|it| it.is_zero()))
                    };
                    let skip = match transfer {
                        Some(_) => is_empty().then_some(Skip::Transfer),
                        None => self.reason_to_skip(row),
                    };
                    let Some(skip) = skip else {
                        entries.push(self.entry(row, day, transfer, summary)?);
                        continue;
                    };
                    skip
                }
                None => {
                    let is_in_footer = is_below_total && Some(index) > last_dated;
                    self.explain_undated(row, is_in_footer, &entries)?
                }
            };
            if skip == Skip::Total {
                (night, is_below_total) = (night.filter(|_| self.columns.is_ledger()), true);
            }
            summary.skip(skip, row.line);
        }
        Ok(entries)
    }

    /// A formula without its value reads as blank, which a day or an amount must not.
    fn check_formulas(&self, row: &Row, summary: &mut Summary) -> Result<()> {
        let is_filled = |field| !is_blank(self.cell(row, field));
        for &column in row.uncomputed.iter().filter(|&&column| self.columns.is_used(column)) {
            let is_day = column == self.day_column(row)
                && self.columns.amounts().any(|at| !is_nothing(row.cell(at)));
            let follows = self.columns.get(Field::Net) == Some(column)
                && is_filled(Field::BuyIn)
                && is_filled(Field::CashOut);
            if !is_day && (follows || self.day(row).is_none()) {
                continue;
            } else if is_day || self.columns.amounts().any(|at| at == column) {
                refuse!(
                    "line {}, under {}: {UNCOMPUTED}",
                    row.line,
                    quoted(&self.sheet.title(column))
                );
            }
            summary.remark(Remark::Uncomputed, row.line);
        }
        Ok(())
    }

    pub fn cell(&self, row: &'a Row, field: Field) -> &'a str {
        self.columns.get(field).map_or("", |column| row.cell(column))
    }

    pub fn unreadable(&self, row: &Row, column: usize, what: &str) -> Error {
        let text = quoted(row.cell(column));
        let header = quoted(&self.sheet.headers[column].text);
        refusal!(
            "line {}: {text} under {header} is not {what}; correct it and import again",
            row.line
        )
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
        column
            .map(|at| read(row.cell(at)).ok_or_else(|| self.unreadable(row, at, what)))
            .transpose()
    }

    /// The column that should hold the row's day.
    pub fn day_column(&self, row: &Row) -> usize {
        let mut columns = [Field::Date, Field::Start, Field::End]
            .into_iter()
            .filter_map(|it| self.columns.get(it));
        columns.clone().find(|&column| !row.cell(column).is_empty()).or(columns.next()).unwrap_or(0)
    }

    fn day(&self, row: &Row) -> Option<(Date, Written)> {
        if let Some(date) = self.conventions.only_date {
            let is_named =
                !self.columns.has(Field::Player) || !self.cell(row, Field::Player).is_empty();
            let has_amount = self.columns.amounts().any(|at| Figure::read(row.cell(at)).is_some());
            let is_session = is_named && has_amount && !row.filled().take(2).any(says_total);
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
        let is_in_cents = self.conventions.unit.map_or(header.is_in_cents, |it| it == Unit::Cents);
        let read = Figure::read(text).and_then(|figure| {
            let (amount, is_rounded) = figure.to_amount(self.conventions.decimal, is_in_cents)?;
            Some((amount, figure.currency.or(header.currency), is_rounded))
        });
        read.map(Some).ok_or_else(|| self.unreadable(row, column, "an amount"))
    }

    /// The row's currency, given the one that its amounts are marked with.
    pub fn currency(&self, row: &Row, marked: Option<Currency>) -> Result<Option<Currency>> {
        let named = self.value(row, Field::Currency, "a currency", |text| text.parse().ok())?;
        let marked = match marked {
            // Many currencies are written with $.
            Some(sign) if sign.code() == "USD" => named.or(self.conventions.dollar).or(marked),
            _ => marked,
        };
        Ok(one_currency(row, named, marked)?.or(self.conventions.currency))
    }

    fn entry(
        &self,
        row: &'a Row,
        day: (Date, Written),
        transfer: Option<(Transfer, &str)>,
        summary: &mut Summary,
    ) -> Result<Entry<'a>> {
        let uid = Uid::read(self.cell(row, Field::Uid));
        let Some((transfer, label)) = transfer else {
            return Ok(Entry { row, draft: self.draft(row, day, summary)?, uid, transfer: None });
        };
        // What would be doubtful in a session says nothing about a transaction.
        let mut draft = self.draft(row, day, &mut Summary::default())?;
        if label.contains(' ') {
            draft.labels.note.get_or_insert_with(|| composed(label));
        }
        Ok(Entry { row, draft, uid, transfer: Some(transfer) })
    }

    fn draft(
        &self,
        row: &Row,
        (date, day): (Date, Written),
        summary: &mut Summary,
    ) -> Result<Draft> {
        if let Some(extra) = row.cells().skip(self.sheet.headers.len()).find(|it| !it.is_empty()) {
            refuse!(
                "line {}: {} lies beyond the last column; put quotes around a cell that holds {:?}",
                row.line,
                quoted(extra),
                self.sheet.separator.map_or(',', char::from)
            );
        }
        let (start, end) = self.times(row, &day)?;
        let hours = self.duration(row, Field::Hours, 1.0)?;
        let played = hours.or(self.duration(row, Field::Minutes, MINUTE)?);
        let mut draft = Draft {
            date: Some(date),
            played: played.filter(|it| !it.is_zero() || self.columns.is_export() || end.is_none()),
            start,
            end,
            breaks: self.duration(row, Field::Breaks, MINUTE)?.unwrap_or_default(),
            labels: self.labels(row),
            play: self.play(row)?,
            ..Draft::default()
        };
        if draft.labels.stakes.as_deref().is_some_and(was_made_a_date) {
            summary.remark(Remark::StakesAsDate, row.line);
        }
        if self.columns.players.is_empty() {
            self.add_money(row, &mut draft, summary)?;
        }
        Ok(draft)
    }

    /// The start and the end.
    fn times(&self, row: &Row, day: &Written) -> Result<(Option<When>, Option<When>)> {
        let order = self.conventions.dates;
        let time = |field| {
            let read = |text: &str| {
                if is_placeholder(text) {
                    return Some(None);
                }
                if let Some(time) = self.conventions.bare_times.fraction_in(text) {
                    return Some(Some(When::Clock(time)));
                }
                let written = Written::read(text)?;
                let is_day_alone = written.time.is_none() && written.day?.to_date(order).is_some();
                if is_day_alone { Some(None) } else { written.to_when(order).map(Some) }
            };
            Ok::<_, Error>(self.value(row, field, "a time", read)?.flatten())
        };
        let (mut start, mut end) = (time(Field::Start)?, time(Field::End)?);
        // Spreadsheets write a plain date as its midnight.
        let is_workbook = self.sheet.separator.is_none();
        let is_timed = day.time != Some(Time::midnight()) || (is_workbook && end.is_some());
        if start.is_none() && self.columns.has(Field::Date) && is_timed {
            start = day.to_when(order);
        }
        // A workbook cannot tell 00:00 from no time, but the other end of the night can.
        let midnight = |field, other: &DateTime| {
            let local = Written::read(self.cell(row, field))?.day?.to_date(order)?.at(0, 0, 0, 0);
            let length = if field == Field::End {
                local.duration_since(*other)
            } else {
                other.duration_since(local)
            };
            (is_workbook && (1..=720).contains(&length.as_mins())).then_some(When::Local(local))
        };
        match (&start, &end) {
            (Some(When::Local(other)), None) => end = midnight(Field::End, other),
            (None, Some(When::Local(other))) => start = midnight(Field::Start, other),
            _ => {}
        }
        let end = match (end, self.value(row, Field::EndDate, "a date", Written::read)?) {
            (Some(When::Clock(time)), Some(written)) => {
                let date = written.day.and_then(|day| day.to_date(order));
                Some(date.map_or(When::Clock(time), |date| When::Local(date.to_datetime(time))))
            }
            (None, Some(written)) if written.time != Some(Time::midnight()) => {
                written.to_when(order)
            }
            (end, _) => end,
        };
        // An end that repeats the start's day, but is earlier in it, is after midnight.
        let end = match (&start, end) {
            (Some(When::Local(start)), Some(When::Local(end)))
                if end.date() == start.date() && end < *start =>
            {
                Some(When::Clock(end.time()))
            }
            (_, end) => end,
        };
        Ok((start, end))
    }

    fn duration(
        &self,
        row: &Row,
        field: Field,
        usual_hours: f64,
    ) -> Result<Option<SignedDuration>> {
        let named = self.columns.get(field).and_then(|column| self.sheet.headers[column].hours);
        self.value(row, field, "a length of time", |text| {
            read_duration(text, named.unwrap_or(usual_hours), self.conventions.usual_mark)
        })
    }

    fn add_money(&self, row: &Row, draft: &mut Draft, summary: &mut Summary) -> Result<()> {
        let mut marked = None;
        let mut amount = |field| {
            let Some(column) = self.columns.get(field) else { return Ok(None) };
            let Some((amount, currency, is_rounded)) = self.amount_at(row, column)? else {
                return Ok(None);
            };
            marked = one_currency(row, marked, currency)?;
            if is_rounded {
                summary.remark(Remark::Rounded, row.line);
            }
            Ok::<_, Error>(Some(amount))
        };
        let count = |field| {
            let whole = |text: &str| Figure::read(text)?.to_amount(self.conventions.decimal, false);
            let read =
                |text: &str| whole(text).map(|it| it.0.cents()).filter(|cents| cents % 100 == 0);
            self.value(row, field, "a count", |text| u32::try_from(read(text)? / 100).ok())
        };
        let entries = count(Field::Entries)?.unwrap_or(1).max(1);
        let bullets = entries.saturating_add(count(Field::RebuyCount)?.unwrap_or(0));
        let signed =
            |it: Amount| if self.conventions.has_negative_buy_ins { it.negated() } else { it };
        let first = amount(Field::BuyIn)?.map(|it| signed(it).times(bullets)).transpose();
        let first = first.map_err(|error| at_line(row, error))?;
        let paid = [first, amount(Field::RebuyCost)?, amount(Field::AddOnCost)?];
        let received = [amount(Field::CashOut)?, amount(Field::Stack)?, amount(Field::Bounty)?];
        draft.net = amount(Field::Net)?;
        if let Some(net) = draft.net.filter(|net| *net > Amount::ZERO) {
            let is_transfer = || self.transfers.read(row, self.columns).map(|_| false);
            self.value(row, Field::Sign, "a win or a loss", |_| {
                self.columns.is_loss(row).or_else(is_transfer)
            })?;
            draft.net =
                Some(if self.columns.is_loss(row) == Some(true) { net.negated() } else { net });
        }
        draft.currency = self.currency(row, marked)?;

        let sum = |parts: [Option<Amount>; 3]| {
            let mut known = parts.into_iter().flatten();
            let total = known.next().map(|first| known.try_fold(first, Amount::plus));
            total.transpose().map_err(|error| at_line(row, error))
        };
        (draft.buy_in, draft.cash_out) = (sum(paid)?, sum(received)?);
        let is_cut_short =
            self.columns.get(Field::CashOut).is_none_or(|at| row.cells().count() <= at);
        match (draft.net, draft.buy_in, draft.cash_out) {
            (None, Some(_), None) if !is_cut_short => {
                summary.remark(Remark::NoCashOut, row.line);
                draft.cash_out = Some(Amount::ZERO);
            }
            (Some(_), ..) if draft.check_net().is_err() => {
                summary.remark(Remark::NetDiffers, row.line)
            }
            _ => {}
        }
        Ok(())
    }

    fn labels(&self, row: &Row) -> Labels {
        let text = |field| {
            let text = Some(self.cell(row, field)).filter(|text| !text.is_empty())?;
            Some(if self.columns.is_guarded() { cell::restore(text) } else { composed(text) })
        };
        let blinds = || match [Field::SmallBlind, Field::BigBlind].map(|it| text(it).map(blind)) {
            [Some(small), Some(big)] => Some(format!("{small}/{big}")),
            [small, big] => big.or(small),
        };
        let is_stakes = |stakes: &String| !stakes.split('/').all(is_nothing);
        let kind = |text: String| known_kind(&text).map_or(text, str::to_owned);
        Labels {
            venue: text(Field::Venue),
            game: text(Field::Game),
            stakes: text(Field::Stakes)
                .or_else(blinds)
                .filter(|it| self.columns.is_export() || is_stakes(it)),
            kind: text(Field::Kind).map(|it| if self.columns.is_export() { it } else { kind(it) }),
            note: text(Field::Note),
            tags: Vec::from_iter(text(Field::Tags)),
            ..Labels::default()
        }
    }

    fn play(&self, row: &Row) -> Result<Play> {
        let what = "a list as cardsh exports it";
        Ok(Play {
            tables: self.value(row, Field::Tables, what, export::read_list)?.unwrap_or_default(),
            rounds: self.value(row, Field::Rounds, what, export::read_list)?.unwrap_or_default(),
            hands: self.value(row, Field::Hands, what, export::read_hands)?.unwrap_or_default(),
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
    match a.zip(b) {
        Some((a, b)) if a != b => {
            refuse!("line {}: it has both {a} and {b}; keep to one", row.line)
        }
        _ => Ok(a.or(b)),
    }
}

/// `error`, as something that is wrong with `row`.
pub fn at_line(row: &Row, error: Error) -> Error {
    match error {
        Error::Stopped(_) => error,
        _ => refusal!("line {} ({}): {error}", row.line, row.quoted()),
    }
}
