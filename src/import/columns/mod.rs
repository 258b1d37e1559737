//! Which column is which field. A header proposes, and the column's contents must agree.

mod contents;
mod doubts;

use super::fields::FIELDS;
use super::fields::Field::{self, *};
use super::sheet::{Row, Sheet, is_blank, numbered};
use super::signs::SignWords;
use super::transfers::ROW_TYPES;
use super::years::yearless;
use super::{ImportOptions, Question, READ_IT_YOURSELF, Summary};
use crate::track::number::Figure;
use crate::track::time::spelling::{DateOrder, Day, Written};
use crate::track::words::{choices, is_among, listed, quoted};
use crate::track::{self, Result, refuse};

/// How many cells of a column are looked at to judge it.
const SAMPLE: usize = 500;

#[derive(Debug, Default)]
pub struct Columns {
    by_field: Vec<Option<usize>>,
    /// The columns that say what kind of row it is.
    pub row_types: Vec<usize>,
    /// The columns of a sheet that has one for each player.
    pub players: Vec<usize>,
    /// Whether Poker Bankroll Tracker wrote the file.
    pub is_from_tracker: bool,
    /// What the column of signs calls a win and a loss.
    pub sign_words: Option<SignWords>,
}

impl Columns {
    pub fn get(&self, field: Field) -> Option<usize> {
        self.by_field[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        self.get(field).is_some()
    }

    pub fn is_used(&self, column: usize) -> bool {
        self.by_field.contains(&Some(column)) || self.players.contains(&column)
    }

    /// The columns that are no field.
    pub fn spare(&self, sheet: &Sheet) -> impl Iterator<Item = usize> {
        (0..sheet.headers.len()).filter(|&column| !self.is_used(column))
    }

    /// Blank if no column is `field`.
    pub fn cell<'r>(&self, row: &'r Row, field: Field) -> &'r str {
        self.get(field).map_or("", |column| row.cell(column))
    }

    /// Whether cardsh wrote the file, so that every row is a session and every cell is meant.
    pub fn is_export(&self) -> bool {
        [Tables, Rounds, Hands].into_iter().all(|field| self.has(field))
    }

    /// Whether the text in its cells was made harmless by an export.
    pub fn is_guarded(&self) -> bool {
        self.is_export() || self.has(Uid)
    }

    /// Whether there is a row for each time that a player sat down, as in a PokerNow ledger.
    pub fn is_ledger(&self) -> bool {
        [PlayerId, Start, End].iter().all(|&it| self.has(it)) && !self.has(Date)
    }

    pub fn amounts(&self) -> impl Iterator<Item = usize> {
        Field::AMOUNTS.into_iter().filter_map(|field| self.get(field)).chain(self.players.clone())
    }

    /// What the column of signs says of the row, if anything.
    pub fn is_loss(&self, row: &Row) -> Option<bool> {
        self.sign_words?.is_loss(self.cell(row, Sign))
    }

    /// The columns that may hold a day.
    pub fn dated(&self) -> impl Iterator<Item = usize> {
        [Date, Start, End, EndDate].into_iter().filter_map(|it| self.get(it))
    }

    /// Whether `row` is a session but for its empty date. A subtotal names no player or game.
    pub fn is_undated_session(&self, row: &Row) -> bool {
        let details: &[Field] =
            if self.has(Player) { &[Player] } else { &[Venue, Game, Stakes, Kind, Start] };
        let is_filled = |column| !is_blank(row.cell(column));
        self.get(Date).is_some_and(|column| row.cell(column).is_empty())
            && details.iter().filter_map(|&field| self.get(field)).any(is_filled)
            && self.amounts().any(is_filled)
            && !row.says_total()
    }

    /// Whether the columns could make sessions, be it with the help of an option.
    pub fn holds_results(&self, is_one_night: bool) -> bool {
        let has_rows = self.has(Date) || self.has(Start) || is_one_night;
        has_rows && (self.has_result() || !self.players.is_empty())
    }

    fn has_result(&self) -> bool {
        self.has(Net) || (self.has(BuyIn) && self.has(CashOut))
    }

    pub fn map(sheet: &Sheet, options: &ImportOptions, summary: &mut Summary) -> Result<Self> {
        let is_type = |at: &usize| is_among(&sheet.headers[*at].word, ROW_TYPES);
        let columns = Self {
            by_field: vec![None; FIELDS.len()],
            row_types: (0..sheet.headers.len()).filter(is_type).collect(),
            is_from_tracker: sheet.has_headers("id playingminutes netprofit"),
            ..Self::default()
        };
        let mut mapper = Mapper { sheet, options, summary, columns };
        mapper.take_chosen()?;
        mapper.take_recognised();
        mapper.find_dates();
        mapper.find_currencies();
        mapper.find_kinds();
        mapper.take_amount_of_transfers();
        mapper.doubt_winnings();
        mapper.find_losses();
        mapper.find_signs();
        mapper.doubt_net();
        mapper.doubt_entries();
        mapper.doubt_counts();
        mapper.doubt_hours();
        mapper.doubt_names();
        mapper.find_names();
        mapper.refuse_history()?;
        mapper.find_players();
        mapper.ask_for_date();
        mapper.ask_for_result();
        mapper.report();
        Ok(mapper.columns)
    }
}

struct Mapper<'a> {
    sheet: &'a Sheet,
    options: &'a ImportOptions,
    summary: &'a mut Summary,
    columns: Columns,
}

/// Roughly, as the decimal mark is not known yet.
fn number(cell: &str) -> Option<f64> {
    let figure = Figure::read(cell)?;
    figure.to_f64(Some(figure.mark_for_thousands()))
}

/// The same, as the order of day and month is not known yet.
fn rough_date(cell: &str) -> Option<jiff::civil::Date> {
    let day = day_in(cell)?;
    day.to_date(day.evident_order().unwrap_or(DateOrder::Dmy))
}

fn day_in(cell: &str) -> Option<Day> {
    Written::read(cell).and_then(|it| it.day).or_else(|| Some(yearless(cell)?.0))
}

impl<'a> Mapper<'a> {
    fn set(&mut self, field: Field, column: Option<usize>) {
        self.columns.by_field[field as usize] = column;
    }

    /// Reads the column as `field`, and as nothing else.
    fn take(&mut self, column: usize, field: Field) {
        self.release(column);
        self.set(field, Some(column));
    }

    fn release(&mut self, column: usize) {
        self.columns.by_field.iter_mut().for_each(|it| *it = it.filter(|at| *at != column));
    }

    fn is_chosen(&self, field: Field) -> bool {
        self.options.columns.iter().any(|(chosen, _)| *chosen == field)
    }

    /// Whether it is left to the contents to say which column is `field`.
    fn is_open(&self, field: Field) -> bool {
        !self.columns.has(field) && !self.is_chosen(field) && !self.columns.is_guarded()
    }

    /// The column that was taken for `field` only because its header is one of `words`.
    fn guessed(&self, field: Field, words: &str) -> Option<usize> {
        self.columns
            .get(field)
            .filter(|&at| !self.is_chosen(field) && is_among(self.word(at), words))
    }

    fn spare(&self) -> Vec<usize> {
        self.columns.spare(self.sheet).collect()
    }

    fn word(&self, column: usize) -> &'a str {
        &self.sheet.headers[column].word
    }

    fn sample(&self, column: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.sheet.column(column).map(|(_, cell)| cell).filter(|cell| !is_blank(cell)).take(SAMPLE)
    }

    fn is_empty(&self, column: usize) -> bool {
        self.sample(column).next().is_none()
    }

    /// Whether the column holds something, and more than half of it passes `test`.
    fn is_mostly(&self, column: usize, test: impl Fn(&'a str) -> bool) -> bool {
        2 * self.sample(column).filter(|cell| test(cell)).count() > self.sample(column).count()
    }

    /// Whether the column is blank, though the sheet is not.
    fn is_left_empty(&self, column: usize) -> bool {
        let is_figure = |cell| Figure::read(cell).is_some_and(|it| !it.is_zero());
        self.is_empty(column) && self.sheet.rows.iter().flat_map(Row::cells).any(is_figure)
    }

    /// The rows that look like sessions.
    fn sessions(&self) -> impl Iterator<Item = &'a Row> {
        let day =
            self.columns.get(Date).or(self.columns.get(Start)).filter(|&at| !self.is_empty(at));
        self.sheet.rows.iter().filter(move |row| {
            day.is_none_or(|day| row.cell(day).contains(char::is_numeric))
                || self.columns.is_undated_session(row)
        })
    }

    /// The column's numbers, without its totals.
    fn numbers(&self, column: usize) -> impl Iterator<Item = f64> {
        self.sessions().filter_map(move |row| number(row.cell(column)))
    }

    fn is_never_negative(&self, column: usize) -> bool {
        self.numbers(column).next().is_some() && self.numbers(column).all(|it| it >= 0.0)
    }

    fn take_chosen(&mut self) -> Result<()> {
        let headers = &self.sheet.headers;
        for (field, typed) in self.options.columns.iter().filter(|(_, typed)| !typed.is_empty()) {
            let exact = headers.iter().position(|header| header.text == *typed);
            let called = headers.iter().position(|header| header.is_called(typed));
            let Some(column) = exact.or(called).or(numbered(typed, headers.len())) else {
                refuse!(
                    "it has no column {}: {}",
                    quoted(typed),
                    choices(typed, &self.sheet.names())
                );
            };
            self.set(*field, Some(column));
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
            let field = self.judge(field, column).filter(|it| !self.is_chosen(*it));
            let Some(field) = field.filter(|_| !self.columns.is_used(column)) else { continue };
            let first = *self.columns.by_field[field as usize].get_or_insert(column);
            let matters = field == Date || Field::AMOUNTS.contains(&field);
            if first != column && matters && self.word(first) == self.word(column) {
                let why = format!("are both called {}", self.sheet.quoted(first));
                self.ask_between(field, first, column, &why);
            }
        }
    }

    /// What a column is, whose header says `field`.
    fn judge(&self, field: Field, column: usize) -> Option<Field> {
        let word = self.word(column);
        let sheet = self.sheet;
        let is_number = |cell: &str| Figure::read(cell).is_some();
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
                is_mostly(&|cell| day_in(cell).is_some())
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
            Note => word != "notes" || !self.columns.is_from_tracker,
            Stack => sheet.has_headers("buyout"),
            Tables | Rounds | Hands | OnlineHands => {
                sheet.has_headers("tables rounds hands breakminutes")
            }
            _ => true,
        };
        fits.then_some(field)
    }

    /// Asks which of two columns is `field`, if they differ.
    fn ask_between(&mut self, field: Field, first: usize, second: usize, why: &str) {
        if self.is_empty(second) || self.sample(first).eq(self.sample(second)) {
            return;
        }
        let doubt = format!("columns {} and {} {why}", first + 1, second + 1);
        let flags = format!("choose one, as in --column {}={}", field.name(), first + 1);
        let offer = |question: Question, at: usize| {
            let label = format!("Column {}, {}", at + 1, self.sheet.quoted(at));
            question.offering_column(&label, field.name(), &(at + 1).to_string())
        };
        self.summary.ask([first, second].into_iter().fold(Question::new(doubt, flags), offer));
    }

    /// "Amount" says too little for a session's result, but enough in a list of transfers.
    fn take_amount_of_transfers(&mut self) {
        if let Some(at) = self.sheet.headers.iter().position(|header| header.word == "amount")
            && !self.columns.has_result()
            && !self.is_chosen(Net)
            && self.sessions().all(|row| self.columns.transfer(row).is_some())
        {
            self.set(Net, Some(at));
        }
    }

    /// Offers each spare column whose cells fit as `field`, which people call `role`.
    fn offer(&self, question: Question, (field, role): (Field, &str)) -> Question {
        let fits =
            |cell| if field == Date { day_in(cell).is_some() } else { number(cell).is_some() };
        let fitting = self.spare().into_iter().filter(|&at| self.is_mostly(at, fits));
        fitting.fold(question, |question, at| {
            let header = &self.sheet.headers[at].text;
            let header = if header.is_empty() { &(at + 1).to_string() } else { header };
            question.offering_column(&format!("{header} is the {role}"), field.name(), header)
        })
    }

    fn ask_for_date(&mut self) {
        // A start may be only a time of day.
        let has_days = |at| {
            let is_no_time = |cell| Written::read(cell).is_none_or(|it| it.day.is_some());
            (self.is_empty(at) && !self.is_left_empty(at)) || self.sample(at).any(is_no_time)
        };
        let is_dated = self.columns.has(Date) || self.columns.get(Start).is_some_and(has_days);
        if !is_dated && self.options.date.is_none() {
            let flags = format!(
                "for one night's results, add --date YYYY-MM-DD; \
                 or else --column date=HEADER, with one of: {}",
                listed(&self.sheet.names())
            );
            let question = Question::new("no column is known to be the date", flags)
                .asking_for("All of it is one night, on", "date");
            self.summary.ask(self.offer(question, (Date, "date")));
        } else if is_dated && self.options.date.is_some() {
            self.summary.ask(Question::new("it has dates of its own", "leave out --date"));
        }
    }

    fn ask_for_result(&mut self) {
        if self.columns.has_result() || !self.columns.players.is_empty() {
            return;
        }
        let mut players = self.possible_players();
        // In a group, someone loses.
        let has_loser = players.iter().any(|&at| self.numbers(at).any(|it| it < 0.0));
        let mut or_player = "if it has a column for each player, add --player NAME; ";
        if players.len() < 2 || !has_loser || self.columns.has(Player) {
            players = Vec::new();
            or_player = "";
        }
        let flags = format!(
            "add --column net=HEADER, or --column buy_in=HEADER and --column cash_out=HEADER, \
             with one of: {}; {or_player}{READ_IT_YOURSELF}",
            listed(&self.sheet.names())
        );
        let mut question = Question::new("no column is known to be the result", flags);
        let roles = [(Net, "result"), (BuyIn, "buy-in"), (CashOut, "cash-out")];
        for role in roles.into_iter().filter(|(field, _)| !self.columns.has(*field)) {
            question = self.offer(question, role);
        }
        for name in players.iter().map(|&at| &self.sheet.headers[at].text) {
            let label = format!("The columns are players, and I am {name}");
            question = question.offering(&label, "player", name);
        }
        self.summary.ask(question);
    }

    fn report(&mut self) {
        for (at, header) in self.sheet.headers.iter().enumerate() {
            let fields = FIELDS.iter().filter(|(field, ..)| self.columns.get(*field) == Some(at));
            self.summary.columns.extend(fields.map(|(_, name, _)| (header.text.clone(), *name)));
            if !self.columns.is_used(at) && self.sheet.column(at).next().is_some() {
                self.summary.unused.push(self.sheet.title(at));
            }
        }
    }
}
