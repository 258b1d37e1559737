//! Which column is which field. A header proposes, and the column's contents must agree.

mod contents;
mod doubts;

use super::fields::{FIELDS, Field};
use super::sheet::{Row, Sheet, is_blank};
use super::signs::SignWords;
use super::skips::says_total;
use super::transfers::Labelling;
use super::years::yearless;
use super::{Findings, ImportOptions, Question, READ_IT_YOURSELF};
use crate::track::number::Figure;
use crate::track::time::spelling::Written;
use crate::track::words::{choices, is_among, listed, quoted};
use crate::track::{Result, Uid, refuse};

/// How many cells of a column are looked at to judge it.
const SAMPLE: usize = 500;

#[derive(Debug)]
pub struct Columns {
    by_field: [Option<usize>; FIELDS.len()],
    /// The columns of a sheet that has one for each player.
    pub players: Vec<usize>,
    /// Whether Poker Bankroll Tracker wrote the file.
    pub is_from_tracker: bool,
    /// What the column of signs calls a win and a loss.
    pub sign_words: Option<SignWords>,
    /// Why it is an account's history, and no list of sessions.
    pub history: Option<String>,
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

    /// Whether cardsh wrote the file, so that every row is a session and every cell is meant.
    pub fn is_export(&self) -> bool {
        [Field::Tables, Field::Rounds, Field::Hands].into_iter().all(|field| self.has(field))
    }

    /// Whether the text in its cells was made harmless by an export.
    pub fn is_guarded(&self) -> bool {
        self.is_export() || self.has(Field::Uid)
    }

    /// Whether there is a row for each time that a player sat down, as in a PokerNow ledger.
    pub fn is_ledger(&self) -> bool {
        let has_seatings =
            [Field::PlayerId, Field::Start, Field::End].iter().all(|&it| self.has(it));
        has_seatings && !self.has(Field::Date)
    }

    pub fn amounts(&self) -> impl Iterator<Item = usize> {
        Field::AMOUNTS.into_iter().filter_map(|field| self.get(field)).chain(self.players.clone())
    }

    /// What the column of signs says of the row, if anything.
    pub fn is_loss(&self, row: &Row) -> Option<bool> {
        self.sign_words?.is_loss(row.cell(self.get(Field::Sign)?))
    }

    /// The columns that may hold a day.
    pub fn dated(&self) -> impl Iterator<Item = usize> {
        [Field::Date, Field::Start, Field::End, Field::EndDate]
            .into_iter()
            .filter_map(|it| self.get(it))
    }

    /// Whether `row` is a session but for its empty date. A subtotal names no player or game.
    pub fn is_undated_session(&self, row: &Row) -> bool {
        use Field::*;
        let details: &[Field] =
            if self.has(Player) { &[Player] } else { &[Venue, Game, Stakes, Kind, Start] };
        let is_filled = |column| !is_blank(row.cell(column));
        self.get(Date).is_some_and(|column| row.cell(column).is_empty())
            && details.iter().filter_map(|&field| self.get(field)).any(is_filled)
            && self.amounts().any(is_filled)
            && !row.filled().take(2).any(says_total)
    }

    /// Whether the columns could make sessions, be it with the help of an option.
    pub fn holds_results(&self, is_one_night: bool) -> bool {
        let has_rows = self.has(Field::Date) || self.has(Field::Start) || is_one_night;
        has_rows && (self.has_result() || !self.players.is_empty())
    }

    fn has_result(&self) -> bool {
        self.has(Field::Net) || (self.has(Field::BuyIn) && self.has(Field::CashOut))
    }

    pub fn map(sheet: &Sheet, options: &ImportOptions, findings: &mut Findings) -> Result<Self> {
        let has = |word: &&str| sheet.headers.iter().any(|header| header.word == *word);
        let is_from_tracker = ["id", "playingminutes", "netprofit"].iter().all(has);
        let columns = Self {
            by_field: [None; FIELDS.len()],
            players: Vec::new(),
            is_from_tracker,
            sign_words: None,
            history: None,
        };
        let mut mapper = Mapper { sheet, options, findings, columns };
        mapper.take_chosen()?;
        mapper.take_recognised();
        mapper.find_dates();
        mapper.find_currencies();
        mapper.find_kinds();
        mapper.take_amount_of_transfers();
        mapper.find_signs();
        mapper.doubt_winnings();
        mapper.doubt_net();
        mapper.doubt_entries();
        mapper.doubt_rebuys();
        mapper.doubt_add_ons();
        mapper.doubt_hours();
        mapper.doubt_names();
        mapper.find_names();
        mapper.find_history();
        mapper.find_players();
        mapper.conclude();
        Ok(mapper.columns)
    }
}

struct Mapper<'a> {
    sheet: &'a Sheet,
    options: &'a ImportOptions,
    findings: &'a mut Findings,
    columns: Columns,
}

/// Roughly, as the decimal mark is not known yet.
fn number(cell: &str) -> Option<f64> {
    let figure = Figure::read(cell)?;
    figure.to_f64(Some(figure.mark_for_thousands()))
}

fn has_day(cell: &str) -> bool {
    Written::read(cell).is_some_and(|it| it.day.is_some()) || yearless(cell).is_some()
}

impl<'a> Mapper<'a> {
    fn set(&mut self, field: Field, column: Option<usize>) {
        self.columns.by_field[field as usize] = column;
    }

    fn is_chosen(&self, field: Field) -> bool {
        self.options.columns.iter().any(|(chosen, _)| *chosen == field)
    }

    /// The column that was taken for `field` only because its header is one of `words`.
    fn guessed(&self, field: Field, words: &str) -> Option<usize> {
        let column = self.columns.get(field).filter(|_| !self.is_chosen(field))?;
        is_among(&self.sheet.headers[column].word, words).then_some(column)
    }

    fn name(&self, column: usize) -> String {
        quoted(&self.sheet.headers[column].text)
    }

    fn sample(&self, column: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.sheet.column(column).map(|(_, cell)| cell).filter(|cell| !is_blank(cell)).take(SAMPLE)
    }

    /// Whether the column holds something, and more than half of it passes `test`.
    fn is_mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.sample(column).filter(|cell| test(cell)).count() > self.sample(column).count()
    }

    /// Whether the column is blank, though the sheet is not.
    fn is_left_empty(&self, column: usize) -> bool {
        let is_figure = |cell| Figure::read(cell).is_some_and(|it| !it.is_zero());
        self.sample(column).next().is_none()
            && self.sheet.rows.iter().flat_map(Row::cells).any(is_figure)
    }

    /// The rows that look like sessions.
    fn sessions(&self) -> impl Iterator<Item = &Row> {
        let day = self.columns.get(Field::Date).or(self.columns.get(Field::Start));
        let day = day.filter(|&day| self.sample(day).next().is_some());
        self.sheet.rows.iter().filter(move |row| {
            day.is_none_or(|day| row.cell(day).contains(char::is_numeric))
                || self.columns.is_undated_session(row)
        })
    }

    /// The column's numbers, without its totals.
    fn numbers(&self, column: usize) -> impl Iterator<Item = f64> {
        self.sessions().filter_map(move |row| number(row.cell(column)))
    }

    fn take_chosen(&mut self) -> Result<()> {
        let headers = &self.sheet.headers;
        for (field, typed) in self.options.columns.iter().filter(|(_, typed)| !typed.is_empty()) {
            let exact = headers.iter().position(|header| header.text == *typed);
            let called = || headers.iter().position(|header| header.is_called(typed));
            let numbered =
                || typed.parse::<usize>().ok()?.checked_sub(1).filter(|n| *n < headers.len());
            let Some(column) = exact.or_else(called).or_else(numbered) else {
                let names: Vec<&str> = headers.iter().map(|header| header.text.as_str()).collect();
                refuse!("it has no column {}: {}", quoted(typed), choices(typed, &names));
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
        proposals.sort_by_cached_key(|&((_, rank), at)| (self.sample(at).next().is_none(), rank));
        for ((field, _), column) in proposals {
            let field = self.judge(field, column);
            let Some(field) = field.filter(|_| !self.columns.is_used(column)) else { continue };
            match self.columns.get(field) {
                _ if self.is_chosen(field) => {}
                None => self.set(field, Some(column)),
                Some(first)
                    if self.sheet.headers[first].word == self.sheet.headers[column].word
                        && (field == Field::Date || Field::AMOUNTS.contains(&field)) =>
                {
                    self.ask_between(
                        field,
                        first,
                        column,
                        &format!("are both called {}", self.name(first)),
                    );
                }
                Some(_) => {}
            }
        }
    }

    /// What a column is, whose header says `field`.
    fn judge(&self, field: Field, column: usize) -> Option<Field> {
        let word = self.sheet.headers[column].word.as_str();
        let has = |word: &str| self.sheet.headers.iter().any(|header| header.word == word);
        let is_number = |cell: &str| Figure::read(cell).is_some();
        let is_time = |cell: &str| !is_number(cell) && Written::read(cell).is_some();
        let is_rank = |cell: &str| {
            cell.starts_with(char::is_numeric) && cell.len() <= 8 && !cell.contains(' ')
        };
        let is_ordinal = |cell: &str| {
            let ending = cell.trim_start_matches(|c: char| c.is_ascii_digit());
            ending.len() < cell.len() && is_among(ending, "st nd rd th")
        };
        let fits = match field {
            Field::Date if self.is_left_empty(column) => false,
            Field::Date if word != "date" && has("date") => false,
            Field::Date if is_among(word, "day when rowlabels zeilenbeschriftungen") => {
                self.is_mostly(column, has_day)
            }
            Field::Start | Field::End if is_among(word, "time from to finish stop fine fin") => {
                self.is_mostly(column, is_time)
            }
            Field::BuyIn if word == "in" && self.is_mostly(column, is_time) => {
                return Some(Field::Start);
            }
            Field::CashOut if word == "out" && self.is_mostly(column, is_time) => {
                return Some(Field::End);
            }
            Field::Net if word == "result" && self.sample(column).any(is_ordinal) => false,
            Field::Sign => false,
            Field::Net if SignWords::of(&Vec::from_iter(self.sample(column))).is_some() => false,
            Field::CashOut | Field::Net if is_among(word, "cash cashed won result") => {
                self.sample(column).next().is_none() || self.sample(column).any(is_number)
            }
            // In a tournament log, these are the finish and the size of the field.
            Field::Venue if word == "place" => !self.is_mostly(column, is_rank),
            Field::Player if !has("playerid") => {
                !self.is_mostly(column, is_number) && self.sample(column).next().is_some()
            }
            Field::Uid => {
                self.sample(column).next().is_none()
                    || self.sample(column).any(|cell| Uid::read(cell).is_some())
            }
            Field::Note if word == "notes" && self.columns.is_from_tracker => false,
            Field::Stack => has("buyout"),
            Field::Tables | Field::Rounds | Field::Hands => {
                ["tables", "rounds", "hands", "breakminutes"].into_iter().all(has)
            }
            _ => true,
        };
        fits.then_some(field)
    }

    /// Asks which of two columns is `field`, if they differ.
    fn ask_between(&mut self, field: Field, first: usize, second: usize, why: &str) {
        if self.sample(second).next().is_some() && self.sample(first).ne(self.sample(second)) {
            let [one, other] = [first, second].map(|column| (column + 1).to_string());
            let question = Question::new(
                format!("columns {one} and {other} {why}"),
                format!("choose one, as in --column {}={one}", field.name()),
            );
            let offer = |it: Question, at: usize| {
                it.offering_column(
                    &format!("Column {}, {}", at + 1, self.name(at)),
                    field,
                    &(at + 1).to_string(),
                )
            };
            self.findings.questions.push([first, second].into_iter().fold(question, offer));
        }
    }

    /// "Amount" says too little for a session's result, but enough in a list of transfers.
    fn take_amount_of_transfers(&mut self) {
        let amount = self.sheet.headers.iter().position(|header| header.word == "amount");
        let labelling = Labelling::of(self.sheet, &self.columns);
        if amount.is_some()
            && !self.columns.has_result()
            && !self.is_chosen(Field::Net)
            && self.sessions().all(|row| labelling.read(row, &self.columns).is_some())
        {
            self.set(Field::Net, amount);
        }
    }

    /// A start may be only a time of day.
    fn is_dated(&self) -> bool {
        let has_days = |column| {
            (self.sample(column).next().is_none() && !self.is_left_empty(column))
                || self
                    .sample(column)
                    .any(|cell| Written::read(cell).is_none_or(|it| it.day.is_some()))
        };
        self.columns.has(Field::Date) || self.columns.get(Field::Start).is_some_and(has_days)
    }

    fn conclude(&mut self) {
        let columns = &self.columns;
        let headers = &self.sheet.headers;
        let texts = headers.iter().map(|header| header.text.as_str());
        let texts: Vec<&str> = texts.filter(|it| !it.is_empty()).collect();
        let names = listed(&texts);
        let fitting = |fits: fn(&str) -> bool| {
            let spare = self.spare().filter(|&at| self.is_mostly(at, fits));
            Vec::from_iter(spare.map(|at| {
                Some(headers[at].text.clone())
                    .filter(|it| !it.is_empty())
                    .unwrap_or((at + 1).to_string())
            }))
        };
        let (days, figures) = (fitting(has_day), fitting(|cell| number(cell).is_some()));
        let offering = |question: Question, (field, role): (Field, &str)| {
            let fitting = if field == Field::Date { &days } else { &figures };
            fitting.iter().fold(question, |question, header| {
                question.offering_column(&format!("{header} is the {role}"), field, header)
            })
        };
        let players =
            Vec::from_iter(self.possible_players().into_iter().map(|at| &headers[at].text));
        let is_dated = self.is_dated();
        if !is_dated && self.options.date.is_none() {
            let flags = format!(
                "for one night's results, add --date YYYY-MM-DD; \
                 or else --column date=HEADER, with one of: {names}"
            );
            let question = Question::new("no column is known to be the date", flags)
                .asking_for("All of it is one night, on", "date");
            self.findings.questions.push(offering(question, (Field::Date, "date")));
        } else if is_dated && self.options.date.is_some() {
            let question = Question::new("it has dates of its own", "leave out --date");
            self.findings.questions.push(question);
        }
        if !columns.has_result() && columns.players.is_empty() {
            let players =
                if players.len() > 1 && !columns.has(Field::Player) { &players[..] } else { &[] };
            let or_player = if players.is_empty() {
                ""
            } else {
                "if it has a column for each player, add --player NAME; "
            };
            let flags = format!(
                "add --column net=HEADER, or --column buy_in=HEADER and --column cash_out=HEADER, \
                 with one of: {names}; {or_player}{READ_IT_YOURSELF}"
            );
            let roles =
                [(Field::Net, "result"), (Field::BuyIn, "buy-in"), (Field::CashOut, "cash-out")];
            let open = roles.into_iter().filter(|(field, _)| columns.get(*field).is_none());
            let question = Question::new("no column is known to be the result", flags);
            let as_player = |it: Question, name: &&String| {
                it.offering(&format!("The columns are players, and I am {name}"), "player", name)
            };
            self.findings
                .questions
                .push(players.iter().fold(open.fold(question, offering), as_player));
        }
        for (column, header) in headers.iter().enumerate() {
            let fields = FIELDS.iter().filter(|(field, ..)| columns.get(*field) == Some(column));
            let summary = &mut self.findings.summary;
            summary.columns.extend(fields.map(|(_, name, _)| (header.text.clone(), *name)));
            if columns.is_used(column) || self.sheet.column(column).next().is_none() {
                continue;
            }
            summary.unused.push(self.sheet.title(column));
        }
    }
}
