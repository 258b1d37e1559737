//! What a column is by its contents, whatever its header says.

use std::collections::BTreeSet;

use jiff::civil::{self, Time};

use super::columns::Mapper;
use crate::import::fields::Field::{self, *};
use crate::import::questions::Question;
use crate::import::signs::{SignWords, says_loss};
use crate::import::sum::Sum;
use crate::import::table::Row;
use crate::import::table::cells::{
    Dated, has_bare_dollar, is_blank, is_date, is_nothing, rough_number,
};
use crate::import::transfers::Transfer;
use crate::track::number::{Figure, has_dollar_sign};
use crate::track::session::known_kind;
use crate::track::time::spelling::{DateOrder, Written};
use crate::track::words::{folded, is_among, plain};
use crate::track::{self};

/// The codes of currencies that are also common words or names.
const WORDLIKE_CODES: &str = "ALL BAM BOB COP CUP GEL MAD MOP PEN RON SOS TOP TRY";
pub const MOST_ROWS_JUDGED: usize = 2_000;

/// A row that is no transfer, and what it says was won.
pub struct Played<'a> {
    pub row: &'a Row,
    /// The day on which its evening began.
    pub night: Option<civil::Date>,
    pub result: f64,
}

pub fn cells<'a>(played: &[Played<'a>], column: usize) -> Vec<&'a str> {
    played.iter().map(|it| it.row.cell(column)).filter(|cell| !cell.is_empty()).collect()
}

/// Roughly, as the order of day and month is not known yet.
fn rough_date(cell: &str) -> Option<civil::Date> {
    let day = Dated::read(cell)?.day;
    day.to_date(day.evident_order().unwrap_or(DateOrder::Dmy))
}

impl<'a> Mapper<'a> {
    pub fn find_by_contents(&mut self) {
        self.find_dates();
        self.find_currencies();
        self.find_kinds();
        self.find_losses();
        self.find_signs();
    }

    /// The spare columns, and those that were taken for one of `labels` by their header alone.
    pub fn spare_or(&self, labels: &[Field]) -> Vec<usize> {
        let guessed = labels.iter().filter(|it| !self.columns.is_told(**it));
        self.spare().into_iter().chain(guessed.filter_map(|it| self.columns.get(*it))).collect()
    }

    pub fn played(&self) -> Vec<Played<'a>> {
        let columns = &self.columns;
        let mut played = Vec::new();
        let mut day = None;

        for row in self.sessions().take(MOST_ROWS_JUDGED) {
            if columns.transfer(row).is_some() || row.says_total() {
                continue;
            }
            day = columns.dated().next().and_then(|at| rough_date(row.cell(at))).or(day);
            let time = columns.dated().find_map(|at| Written::read(row.cell(at))?.time);
            let is_late = time.is_some_and(|it| it.hour() < 6 && it != Time::midnight());
            let night = if is_late { day.and_then(|it| it.yesterday().ok()) } else { day };

            if let Some(result) = self.less(row, Net, Loss).or(self.less(row, CashOut, BuyIn)) {
                let is_loss = columns.is_loss(row) == Some(true);
                played.push(Played {
                    row,
                    night,
                    result: if is_loss { -result.abs() } else { result },
                });
            }
        }
        played
    }

    /// None if both are blank.
    fn less(&self, row: &Row, received: Field, paid: Field) -> Option<f64> {
        let received = Self::amount(&self.columns, row, received);
        let paid = Self::amount(&self.columns, row, paid);
        received.or(paid).map(|_| received.unwrap_or(0.0) - paid.unwrap_or(0.0).abs())
    }

    /// Sheets often leave the corner above the dates empty.
    fn find_dates(&mut self) {
        let is_dates =
            |&at: &usize| self.sheet.headers[at].text.is_empty() && self.is_mostly(at, is_date);
        if self.is_open(Date) && !self.columns.has(Start) {
            self.set(Date, self.spare().into_iter().find(is_dates));
        }
    }

    /// A column of nothing but currencies, unless the amounts name others.
    fn find_currencies(&mut self) {
        if !self.is_open(Currency) {
            return;
        }
        let mut candidates = self.spare_or(&[Kind]);
        candidates.retain(|&column| {
            let codes: BTreeSet<_> = self.sample(column).filter_map(code_in).collect();
            codes.len() > 1 || self.is_mostly(column, |cell| code_in(cell).is_some())
        });

        for column in candidates {
            let rows: Vec<_> = self.sessions().filter(|row| !is_blank(row.cell(column))).collect();
            let is_sound = rows.iter().all(|row| {
                code_in(row.cell(column)).is_some_and(|code| self.amounts_agree(row, code))
            });
            let is_wordlike = self.sample(column).all(|cell| is_among(cell, WORDLIKE_CODES));
            let is_sparse = 2 * rows.len() <= self.sessions().count();

            if !is_sound || rows.is_empty() || (is_wordlike && is_sparse) {
                self.doubt(column, "has codes, but is not read as the currency", Currency);
            } else if let Some(first) = self.columns.get(Currency) {
                self.ask_between(Currency, first, column, "both hold currencies");
            } else {
                self.take(column, Currency);
                if is_wordlike {
                    let name = self.sheet.quoted(column);
                    let doubt = Question::new(format!(
                        "{name} is read as the currency, but may hold words"
                    ));
                    self.guesses
                        .push((column, doubt.offering_sum(Currency, &Sum::default(), self.sheet)));
                }
            }
        }
    }

    /// Whether the signs on the row's amounts can mean `named`.
    fn amounts_agree(&self, row: &Row, named: track::Currency) -> bool {
        // A workbook's formats are set for whole columns, whatever is in them.
        let is_workbook = self.sheet.separator.is_none();
        is_workbook
            || self.columns.amounts().all(|column| {
                let cell = row.cell(column);
                let header = &self.sheet.headers[column];
                let is_dollar =
                    has_dollar_sign(named) && (has_bare_dollar(cell) || header.has_bare_dollar);
                let is_yuan = named.code() == "CNY"
                    && [cell, &header.text].iter().any(|it| plain(it).contains('¥'));
                let marked = Figure::read(cell).and_then(|it| it.currency).or(header.currency);
                marked.is_none_or(|marked| marked == named || is_dollar || is_yuan)
            })
    }

    /// The kind comes from the column that holds kinds, whatever its header says.
    fn find_kinds(&mut self) {
        if self.columns.is_told(Kind) {
            return;
        }
        let kinds = |at: &usize| self.sample(*at).filter_map(known_kind).count();
        // A column of names may say "tournament" often, but not in the same few ways.
        let is_plain = |cell: &str| known_kind(cell).is_some() && cell.split(' ').count() <= 3;
        let is_free = |&at: &usize| !self.columns.is_used(at) || self.columns.get(Game) == Some(at);
        let fits = |cell| is_plain(cell) || Transfer::read(cell).is_some();
        let candidates = (0..self.sheet.headers.len()).rev().filter(is_free);
        let candidates = candidates.filter(|at| self.is_mostly(*at, fits) && kinds(at) > 0);
        self.set(Kind, candidates.chain(self.columns.get(Kind)).max_by_key(kinds));
    }

    /// Losses that have a column of their own, beside results that are never negative.
    fn find_losses(&mut self) {
        let net = self.columns.get(Net).filter(|&at| self.numbers(at).all(|it| it >= 0.0));
        let Some(net) = net.filter(|_| self.is_open(Loss) && !self.columns.has(Sign)) else {
            return;
        };

        let holds_losses = |&column: &usize| {
            let has_amount =
                |row: &&Row| rough_number(row.cell(column)).is_some_and(|it| it != 0.0);
            let rows: Vec<_> = self.sessions().take(MOST_ROWS_JUDGED).filter(has_amount).collect();
            !rows.is_empty() && rows.iter().all(|row| is_nothing(row.cell(net)))
        };
        let named = self.spare().into_iter().filter(|&column| says_loss(self.word(column)));
        self.set(Loss, named.into_iter().find(holds_losses));
    }

    /// Wins and losses beside results that are never negative.
    fn find_signs(&mut self) {
        let Some(net) = self.columns.get(Net).filter(|_| !self.columns.has(Loss)) else { return };
        let played = self.played();
        if let Some(at) = self.columns.get(Sign) {
            self.columns.sign_words = Some(SignWords::best_for(self.word(at), &cells(&played, at)));
        }
        if !self.is_open(Sign) {
            return;
        }
        let has_negatives = played.iter().any(|it| it.result < 0.0);
        let signs = |at: usize| {
            Some((at, SignWords::of(&self.sheet.headers[at].text, &cells(&played, at))?))
        };
        if let Some((at, words)) = self.spare_or(&[Kind, Note]).into_iter().find_map(signs) {
            let lost = played.iter().filter(|it| words.is_loss(it.row.cell(at)) == Some(true));
            // Where a game is lost with 0, the amounts may be prizes.
            let are_prizes = self.columns.has(BuyIn) && lost.clone().any(|it| it.result == 0.0);
            let is_aside =
                self.columns.get(Note) == Some(at) && cells(&played, at).len() < played.len();
            let is_needed = lost.clone().any(|it| it.result > 0.0);
            if is_needed && (has_negatives || are_prizes || is_aside) {
                self.doubt(at, "calls lost what is read as won", Sign);
            } else if is_needed {
                self.take(at, Sign);
                self.columns.sign_words = Some(words);
            }
        } else if !has_negatives && !self.columns.has(BuyIn) {
            let won: Vec<_> = played.into_iter().filter(|it| it.result > 0.0).collect();
            let could_be_signs = |&at: &usize| {
                let cells = cells(&won, at);
                let words: BTreeSet<_> = cells.iter().copied().map(folded).collect();
                let is_pair =
                    words.len() == 2 && cells.len() >= 3 && rough_number(cells[0]).is_none();
                cells.len() == won.len() && (is_pair || words == ["l".into()].into())
            };
            let doubtful = self.spare().into_iter().filter(could_be_signs);
            if let Some(at) = doubtful.min_by_key(|at| at.abs_diff(net)) {
                let doubt = "stands beside results that are never negative, \
                             and may tell wins from losses";
                self.doubt(at, doubt, Sign);
            }
        }
    }
}

fn code_in(cell: &str) -> Option<track::Currency> {
    track::Currency::evident_in(&plain(cell))
}
