//! Which column is which field. A header proposes, and the column's contents must agree.

use super::Known;
use crate::import::fields::Field::{self, *};
use crate::import::questions::{Question, Questions};
use crate::import::reading::{Columns, Layout};
use crate::import::sheet::Sheet;
use crate::import::signs::SignWords;
use crate::import::sum::{Sum, Term};
use crate::import::table::Row;
use crate::import::table::cells::{Dated, is_blank, is_nothing, rough_number};
use crate::import::transfers::ROW_TYPES;
use crate::track::time::spelling::Written;
use crate::track::words::{is_among, quoted};
use crate::track::{self, Result, refuse};

/// How many cells of a column are looked at to judge it.
const SAMPLE: usize = 500;

pub fn map(
    sheet: &Sheet,
    known: Known,
    player: Option<&str>,
    questions: &mut Questions,
) -> Result<Columns> {
    let mut columns = Columns::default();
    for (column, header) in sheet.headers.iter().enumerate() {
        if is_among(&header.word, ROW_TYPES) {
            columns.row_types.push(column);
        }
        if sheet.column(column).all(|(_, cell)| is_nothing(cell)) {
            columns.unfilled.push(column);
        }
    }
    columns.layout = layout_of(sheet);

    let mut mapper = Mapper { sheet, known, player, questions, columns, guesses: Vec::new() };
    mapper.refuse_log_of_hands()?;
    mapper.take_told()?;
    mapper.take_recognised();
    mapper.take_amount_of_transfers();
    if !mapper.columns.is_guarded() {
        mapper.find_by_contents();
        mapper.correct_misleading();
        mapper.find_names();
        mapper.refuse_history()?;
        mapper.find_players();
    }
    mapper.keep_earlier();
    mapper.ask_for_date();
    mapper.ask_for_result();

    for (_, doubt) in mapper.guesses {
        mapper.questions.doubt(doubt);
    }
    Ok(mapper.columns)
}

fn layout_of(sheet: &Sheet) -> Layout {
    let has_uids = |column| sheet.column(column).any(|(_, cell)| track::Uid::read(cell).is_some());
    let uids = sheet.headers.iter().position(|header| header.word == "uid");
    let is_ledger = [PlayerId, Start, End]
        .map(|field| sheet.headers.iter().any(|it| it.field() == Some(field)));

    if sheet.has_headers("tables rounds hands breakminutes") {
        Layout::Export
    } else if sheet.has_headers("kind amount")
        && uids.is_some_and(|at| has_uids(at) || sheet.rows.is_empty())
    {
        Layout::Transactions
    } else if sheet.has_headers("id playingminutes netprofit") {
        Layout::Tracker
    } else if is_ledger == [true; 3] && sheet.headers.iter().all(|it| it.field() != Some(Date)) {
        Layout::Ledger
    } else {
        Layout::Own
    }
}

/// Without a year, 1.08 is rather a number.
fn could_be_day(cell: &str) -> bool {
    let is_number = rough_number(cell.trim_end_matches('%')).is_some();
    Dated::read(cell).is_some_and(|it| !(it.has_leftover || (it.lacks_year && is_number)))
}

pub struct Mapper<'a> {
    pub sheet: &'a Sheet,
    pub known: Known<'a>,
    pub player: Option<&'a str>,
    pub questions: &'a mut Questions,
    pub columns: Columns,
    /// The doubts about how columns are taken, each with its column. They go if that is taken back.
    pub guesses: Vec<(usize, Question)>,
}

impl<'a> Mapper<'a> {
    pub fn set(&mut self, field: Field, column: Option<usize>) {
        self.columns.set(field, column.map(Sum::of).unwrap_or_default());
    }

    /// Reads the column as `field`, and as nothing else.
    pub fn take(&mut self, column: usize, field: Field) {
        self.release(column);
        self.set(field, Some(column));
    }

    pub fn release(&mut self, column: usize) {
        for field in Field::all() {
            if self.columns.sum(field).has(column) {
                self.set(field, None);
            }
        }
    }

    /// Doubts how a column is read, and offers to read it as `other`.
    pub fn doubt(&mut self, column: usize, doubt: &str, other: Field) {
        let cause = format!("{} {doubt}", self.sheet.quoted(column));
        self.guesses
            .push((column, Question::new(cause).offering_column(other, column, self.sheet)));
    }

    /// Whether it is left to the contents to say which column is `field`.
    pub fn is_open(&self, field: Field) -> bool {
        !self.columns.has(field) && !self.columns.is_told(field)
    }

    /// The column that was taken for `field` only because its header is one of `words`.
    pub fn guessed(&self, field: Field, words: &str) -> Option<usize> {
        let column = self.columns.get(field).filter(|_| !self.columns.is_told(field))?;
        is_among(self.word(column), words).then_some(column)
    }

    pub fn spare(&self) -> Vec<usize> {
        self.columns.spare(self.sheet).collect()
    }

    pub fn word(&self, column: usize) -> &'a str {
        &self.sheet.headers[column].word
    }

    pub fn sample(&self, column: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.sheet.column(column).map(|(_, cell)| cell).filter(|cell| !is_blank(cell)).take(SAMPLE)
    }

    pub fn is_empty(&self, column: usize) -> bool {
        self.sample(column).next().is_none()
    }

    /// Whether the column holds something, and more than half of it passes `test`.
    pub fn is_mostly(&self, column: usize, test: impl Fn(&'a str) -> bool) -> bool {
        2 * self.sample(column).filter(|cell| test(cell)).count() > self.sample(column).count()
    }

    pub fn holds_numbers(&self, column: usize) -> bool {
        self.is_mostly(column, |cell| rough_number(cell).is_some())
    }

    /// Whether the column is blank, though the sheet is not.
    fn is_left_empty(&self, column: usize) -> bool {
        let is_figure = |cell| rough_number(cell).is_some_and(|number| number != 0.0);
        self.is_empty(column) && self.sheet.rows.iter().flat_map(Row::cells).any(is_figure)
    }

    /// The rows that look like sessions.
    pub fn sessions(&self) -> impl Iterator<Item = &'a Row> {
        let day = self.columns.get(Date).or(self.columns.get(Start));
        let day = day.filter(|&column| !self.is_empty(column));
        self.sheet.rows.iter().filter(move |row| {
            day.is_none_or(|day| row.cell(day).contains(char::is_numeric))
                || self.columns.is_undated_session(row)
        })
    }

    /// The column's numbers, without its totals.
    pub fn numbers(&self, column: usize) -> impl Iterator<Item = f64> {
        self.sessions().filter_map(move |row| rough_number(row.cell(column)))
    }

    pub fn is_never_negative(&self, column: usize) -> bool {
        self.numbers(column).next().is_some() && self.numbers(column).all(|it| it >= 0.0)
    }

    /// What the field's columns come to in a row. None if they are all blank.
    pub fn amount(columns: &Columns, row: &Row, field: Field) -> Option<f64> {
        let signed = |term: &Term| {
            let number = rough_number(row.cell(term.column()))?;
            Some(if term.is_minus() { -number } else { number })
        };
        columns.sum(field).0.iter().filter_map(signed).reduce(|sum, number| sum + number)
    }

    /// What the flags say, and what was said for the earlier reading and still holds.
    fn take_told(&mut self) -> Result<()> {
        for (field, typed) in &self.known.options.columns {
            let sum = Sum::parse(typed, self.sheet)?;
            if sum.is_computed() && !field.is_amount() {
                refuse!(
                    "only an amount can be a sum of columns, so {} cannot be {}",
                    field.name(),
                    quoted(typed)
                );
            }
            self.columns.set(*field, sum);
            self.columns.told.insert(*field);
        }

        if let Some(earlier) = self.known.earlier.map(|reading| &reading.columns) {
            let flagged = self.columns.clone();
            for &field in earlier.told.difference(&flagged.told) {
                if !Self::is_claimed(&flagged, field, earlier.sum(field)) {
                    self.columns.set(field, earlier.sum(field).clone());
                    self.columns.told.insert(field);
                }
            }
        }
        self.refuse_double_counting()
    }

    /// Whether another field has a column of `sum`. A result that is worked out from a buy-in or a
    /// cash-out leaves them what they are.
    pub fn is_claimed(by: &Columns, field: Field, sum: &Sum) -> bool {
        let may_share = |other: Field| match (field, other) {
            (Net, _) => sum.is_computed(),
            (BuyIn | CashOut, Net) => by.sum(Net).is_computed(),
            // Such a part is then not added again.
            (Bounty, CashOut) => by.sum(CashOut).is_computed(),
            _ => false,
        };
        let mut others = Field::all().filter(|other| *other != field && !may_share(*other));
        others.any(|other| sum.columns().any(|column| by.sum(other).has(column)))
    }

    fn refuse_double_counting(&self) -> Result<()> {
        for [one, other] in [[RebuyCost, AddOnCost], [Stack, Bounty], [Net, Loss], [BuyIn, CashOut]]
        {
            let mut shared =
                self.columns.sum(one).columns().filter(|at| self.columns.sum(other).has(*at));
            if let Some(column) = shared.next() {
                let name = self.sheet.quoted(column);
                refuse!(
                    "{name} would count twice, as {} and as {}: keep to one",
                    one.name(),
                    other.name()
                );
            }
        }
        Ok(())
    }

    fn take_recognised(&mut self) {
        let headers = self.sheet.headers.iter().enumerate();
        let mut proposals: Vec<_> =
            headers.filter_map(|(at, it)| Some((it.meaning?, at))).collect();
        // An empty column gives way to one that holds something.
        proposals.sort_by_cached_key(|&((_, rank), at)| (self.is_empty(at), rank));

        for ((field, _), column) in proposals {
            let Some(field) = self.judge(field, column) else { continue };
            if self.columns.is_told(field)
                || Self::is_claimed(&self.columns, field, &Sum::of(column))
            {
                continue;
            }
            let Some(first) = self.columns.get(field) else {
                self.set(field, Some(column));
                continue;
            };
            if (field == Date || field.is_amount()) && self.word(first) == self.word(column) {
                let why = format!("are both called {}", self.sheet.quoted(first));
                self.ask_between(field, first, column, &why);
            }
        }

        // Elsewhere, "bounties" is as often their number.
        if self.columns.layout == Layout::Export {
            self.set(
                Bounty,
                self.sheet.headers.iter().position(|header| header.word == "bounties"),
            );
            self.columns.is_buy_in_whole = true;
            self.columns.is_cash_out_whole = true;
        }
    }

    /// What a column is, whose header says `field`.
    fn judge(&self, field: Field, column: usize) -> Option<Field> {
        let word = self.word(column);
        let sheet = self.sheet;
        let is_number = |cell: &str| rough_number(cell).is_some();
        let is_time = |cell: &str| !is_number(cell) && Written::read(cell).is_some();
        let is_mostly = |test: &dyn Fn(&str) -> bool| self.is_mostly(column, test);
        let is_empty_or =
            |test: fn(&str) -> bool| self.is_empty(column) || self.sample(column).any(test);
        let is_rank =
            |it: &str| it.starts_with(char::is_numeric) && it.len() <= 8 && !it.contains(' ');
        let is_ordinal = |cell: &str| {
            let ending = cell.trim_start_matches(|c: char| c.is_ascii_digit());
            ending.len() < cell.len() && is_among(ending, "st nd rd th")
        };
        let cells: Vec<_> = sheet.column(column).take(SAMPLE).map(|(_, cell)| cell).collect();
        let are_signs = SignWords::of(&sheet.headers[column].text, &cells).is_some();
        let fits = match field {
            Date if self.is_left_empty(column) => false,
            Date if word != "date" && sheet.has_headers("date") => false,
            Date if is_among(word, "day when rowlabels zeilenbeschriftungen") => {
                is_mostly(&|cell| Dated::read(cell).is_some())
            }
            Start | End if is_among(word, "time from to finish stop fine fin") => {
                is_mostly(&is_time)
            }
            BuyIn if word == "in" && is_mostly(&is_time) => return Some(Start),
            CashOut if word == "out" && is_mostly(&is_time) => return Some(End),
            Net if word == "result" && self.sample(column).any(is_ordinal) => false,
            Net if are_signs && !self.sample(column).any(is_number) => false,
            // Only their contents make these.
            Sign | Loss => false,
            CashOut | Net if is_among(word, "cash cashed won result") => is_empty_or(is_number),
            // In a tournament log, these are the finish and the size of the field.
            Venue if word == "place" => !is_mostly(&is_rank),
            Player if !sheet.has_headers("playerid") => {
                !is_mostly(&is_number) && !self.is_empty(column)
            }
            Uid => is_empty_or(|cell| track::Uid::read(cell).is_some()),
            Note => word != "notes" || self.columns.layout != Layout::Tracker,
            Stack => sheet.has_headers("buyout"),
            Tables | Rounds | Hands | Field::OnlineHands => {
                sheet.has_headers("tables rounds hands breakminutes")
            }
            _ => true,
        };
        fits.then_some(field)
    }

    /// Asks which of two columns is `field`, if they differ.
    pub fn ask_between(&mut self, field: Field, first: usize, second: usize, why: &str) {
        if self.is_empty(second) || self.sample(first).eq(self.sample(second)) {
            return;
        }
        let mut question = Question::new(format!("columns {} and {} {why}", first + 1, second + 1));
        for column in [first, second] {
            let label = format!("Column {}, {}", column + 1, self.sheet.quoted(column));
            question =
                question.offering(label, "column", &format!("{}={}", field.name(), column + 1));
        }
        self.questions.ask(question);
    }

    /// "Amount" says too little for a session's result, but enough in a list of transfers.
    fn take_amount_of_transfers(&mut self) {
        if let Some(at) = self.sheet.headers.iter().position(|header| header.word == "amount")
            && !self.columns.has_result()
            && !self.columns.is_told(Net)
            && self.sessions().all(|row| self.columns.transfer(row).is_some())
        {
            self.set(Net, Some(at));
        }
    }

    fn ask_for_date(&mut self) {
        // A start may be only a time of day.
        let has_days = |at| {
            let is_no_time = |cell| Written::read(cell).is_none_or(|it| it.day.is_some());
            (self.is_empty(at) && !self.is_left_empty(at)) || self.sample(at).any(is_no_time)
        };
        let is_dated = self.columns.has(Date) || self.columns.get(Start).is_some_and(has_days);

        if is_dated && self.known.options.date.is_some() {
            self.questions.ask(Question::new("it has dates of its own, so leave out --date"));
        } else if !is_dated && self.known.options.date.is_none() {
            let mut question = Question::new("no column is known to be the date").of_days();
            for column in self.spare() {
                if self.is_mostly(column, could_be_day) {
                    question = question.offering_column(Date, column, self.sheet);
                }
            }
            self.questions.ask(question.or_typed(
                "All of it is one night, on",
                "date",
                "YYYY-MM-DD",
            ));
        }
    }

    fn ask_for_result(&mut self) {
        if self.columns.has_result() || self.columns.is_wide() {
            return;
        }

        let mut question = Question::new("no column is known to be the result");
        let mut figures = self.spare();
        figures.retain(|&column| self.holds_numbers(column));
        for field in [Net, BuyIn, CashOut].into_iter().filter(|field| !self.columns.has(*field)) {
            for &column in figures.iter().filter(|&&at| field == Net || self.is_never_negative(at))
            {
                question = question.offering_column(field, column, self.sheet);
            }
        }

        // In a group, someone loses.
        let players = self.possible_players();
        let has_loser = players.iter().any(|&at| self.numbers(at).any(|it| it < 0.0));
        if players.len() > 1 && has_loser && !self.columns.has(Player) {
            for name in players.iter().map(|&at| &self.sheet.headers[at].text) {
                let label = format!("The columns are players, and I am {name}");
                question = question.offering(label, "player", name);
            }
        }
        self.questions.ask(question.or_typed(
            "A field and its columns, as in net=Won - Paid",
            "column",
            "net=HEADER",
        ));
    }
}
