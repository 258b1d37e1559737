//! Headers that are often used for something else than they say.

use super::columns::Mapper;
use crate::import::fields::Field::{self, *};
use crate::import::questions::Question;
use crate::import::reading::Layout;
use crate::import::sum::Sum;
use crate::import::table::Row;
use crate::import::table::cells::{is_blank, is_nothing};
use crate::track::number::Figure;
use crate::track::time::spelling::{Written, read_duration};
use crate::track::words::is_among;

/// More entries than this are hardly one player's.
const MOST_ENTRIES: f64 = 20.0;
/// More than this may be a table of players.
const MOST_EVIDENT_ENTRIES: f64 = 5.0;

impl Mapper<'_> {
    pub fn correct_misleading(&mut self) {
        if self.columns.layout != Layout::Own {
            return;
        }
        self.judge_winnings();
        self.release_size_of_field();
        if !self.settle_by_net() {
            self.judge_entries();
            self.judge_rebuys();
            self.judge_add_ons();
        }
        self.judge_time();
        self.judge_hours();
    }

    /// Beside a buy-in, "winnings" may be what was paid out rather than the result.
    fn judge_winnings(&mut self) {
        if !self.columns.has(BuyIn) || self.columns.has(Sign) || !self.is_open(CashOut) {
            return;
        }
        let words = "winnings won";
        let Some(column) = self.guessed(Net, words) else {
            let is_paid_out =
                |&at: &usize| is_among(self.word(at), words) && self.is_never_negative(at);
            return self.set(CashOut, self.spare().into_iter().find(is_paid_out));
        };
        if self.columns.has(Loss) || self.numbers(column).any(|number| number < 0.0) {
            return;
        }

        let is_unpaid =
            |row: &Row| is_nothing(row.cell(column)) && !is_blank(self.columns.cell(row, BuyIn));
        if self.sessions().any(is_unpaid) {
            self.take(column, CashOut);
            self.doubt(
                column,
                "is never negative, so it is read as the cash-out, but may be the result",
                Net,
            );
        } else {
            self.ask_which(column, "may be the result or the cash-out", [Net, CashOut]);
        }
    }

    /// "Entries" that are never 1 may be the size of the field.
    fn entries_in_doubt(&self) -> Option<usize> {
        let column = self.guessed(Entries, "entries")?;
        let is_never_one = self.numbers(column).all(|entries| entries != 1.0);
        // Where only the few re-entries are noted, a blank stands for 1.
        let has_blanks = self.numbers(column).count() < self.sessions().count();
        let most_evident = if has_blanks { MOST_EVIDENT_ENTRIES } else { 1.0 };
        (is_never_one && self.numbers(column).any(|it| it > most_evident)).then_some(column)
    }

    /// It is then a column of figures without a meaning, and is asked about as that.
    pub fn release_size_of_field(&mut self) {
        if let Some(column) = self.entries_in_doubt()
            && (self.columns.is_buy_in_whole || self.numbers(column).any(|it| it > MOST_ENTRIES))
        {
            self.set(Entries, None);
        }
    }

    fn judge_entries(&mut self) {
        if let Some(column) = self.entries_in_doubt().filter(|_| self.columns.adds(Entries)) {
            let name = self.sheet.quoted(column);
            let doubt = Question::new(format!(
                "{name} multiplies the buy-in, but may be the size of the field"
            ));
            self.guesses.push((column, doubt.offering_sum(Entries, &Sum::default(), self.sheet)));
        }

        // A header such as "Total buy-in" may already cover what would be added to it.
        let whole = self.guessed(BuyIn, "totalbuyin buyintotal buyins invested");
        let additions = [Entries, RebuyCount, RebuyCost, AddOnCost].into_iter();
        for field in additions.filter(|_| whole.is_some()) {
            let least = if field == Entries { 1.0 } else { 0.0 };
            if let Some(column) = self.columns.get(field).filter(|_| !self.columns.is_told(field))
                && self.numbers(column).any(|number| number > least)
            {
                let name = self.sheet.quoted(column);
                let doubt =
                    Question::new(format!("{name} adds to the buy-in, which may already cover it"));
                self.guesses.push((column, doubt.offering_sum(field, &Sum::default(), self.sheet)));
            }
        }
    }

    /// Whether the column holds only small whole numbers, without a currency.
    fn could_count(&self, column: usize, most: f64) -> bool {
        let has_sign = self.sample(column).filter_map(Figure::read).any(|it| it.currency.is_some());
        let is_small = self.numbers(column).all(|number| number.fract() == 0.0 && number <= most);
        !has_sign && is_small && self.numbers(column).any(|number| number != 0.0)
    }

    /// "Rebuys" may be what they cost or how many there were.
    pub fn rebuys_in_doubt(&self) -> Option<usize> {
        let column = self.guessed(RebuyCost, "rebuys rebuy totalrebuys")?;
        (self.could_count(column, 9.0) && self.is_open(RebuyCount)).then_some(column)
    }

    fn judge_rebuys(&mut self) {
        let Some(column) = self.rebuys_in_doubt() else { return };
        let mut buy_ins = self.columns.get(BuyIn).into_iter().flat_map(|at| self.numbers(at));
        let is_too_cheap = buy_ins.all(|buy_in| buy_in <= 0.0 || buy_in >= 10.0);
        drop(buy_ins);

        if is_too_cheap {
            self.take(column, RebuyCount);
            self.doubt(
                column,
                "is read as a number of further buy-ins, but may be their cost",
                RebuyCost,
            );
        } else {
            self.ask_which(column, "may be a cost or a count", [RebuyCost, RebuyCount]);
        }
    }

    /// An "add-on" of 1 may be a count, whose price is not known. It is then asked about as a
    /// column without a meaning.
    fn judge_add_ons(&mut self) {
        let column = self.columns.get(AddOnCost).filter(|_| !self.columns.is_told(AddOnCost));
        if column.is_some_and(|column| self.could_count(column, 2.0)) {
            self.set(AddOnCost, None);
        }
    }

    /// "Time" may be when a session began, or how long it lasted.
    fn judge_time(&mut self) {
        let Some(column) = self.guessed(Start, "time") else { return };
        let is_short = |cell: &str| {
            let is_bare = cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
            is_bare
                && Written::read(cell).and_then(|it| it.time).is_none_or(|time| time.hour() < 12)
        };
        let has_length = self.columns.has(End) || self.columns.has(Minutes) || !self.is_open(Hours);

        if !has_length && self.is_mostly(column, is_short) {
            self.take(column, Hours);
            self.doubt(column, "is read as the hours played, but may be the time of day", Start);
        }
    }

    /// A "duration" of 240 is hardly hours.
    fn judge_hours(&mut self) {
        let Some(column) = self.columns.get(Hours) else { return };
        let says_unit =
            self.sheet.headers[column].hours.is_some() || self.word(column).contains("hours");
        let is_days = |cell| read_duration(cell, 1.0, None).is_some_and(|it| it.as_hours() > 24);
        if !says_unit && !self.columns.is_told(Hours) && self.is_mostly(column, is_days) {
            self.ask_which(column, "looks too long for hours", [Minutes, Hours]);
        }
    }

    fn ask_which(&mut self, column: usize, doubt: &str, fields: [Field; 2]) {
        // What was accepted for this sheet needs no second answer.
        if self.was_settled(column) {
            return;
        }
        let mut question = Question::new(format!("{} {doubt}", self.sheet.quoted(column)));
        for field in fields {
            question = question.offering_column(field, column, self.sheet);
        }
        self.questions.ask(question);
    }
}
