//! What a column is by its contents, whatever its header says.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::{self, Time};

use super::{Mapper, number, rough_date};
use crate::import::conventions::shares_sign;
use crate::import::evidence::{BALANCES, says};
use crate::import::fields::Field::{self, *};
use crate::import::sheet::{Row, is_blank, is_date, is_nothing};
use crate::import::signs::{SignWords, YES_NO, says_loss};
use crate::import::transfers::Transfer;
use crate::track::number::Figure;
use crate::track::session::known_kind;
use crate::track::time::spelling::Written;
use crate::track::words::{folded, is_among, keyword, plain};
use crate::track::{self, Result, refuse};

/// The headers of number columns in a group's sheet that are no player.
const NOT_PLAYERS: &str = "total totals sum summe totale check checksum balance diff difference \
                           pot rake players session grandtotal gesamtergebnis \
                           week night game no nr id year month";
/// The codes of currencies that are also common words or names.
const WORDLIKE_CODES: &str = "ALL BAM BOB COP CUP GEL MAD MOP PEN RON SOS TOP TRY";
/// What an account's history calls the rows on which money is paid in, and those on which it comes back.
const STAKES: &str = "buyin registration entryfee sitdown jointable";
const RETURNS: &str =
    "won winning prize cashout payout leavetable standup bounty rebuy reentry addon";
/// Words for how a game went, which fix the sign of a session too.
const OUTCOMES: &str = "itm cashed busted bust";
const MOST_ROWS_JUDGED: usize = 2_000;

/// A row that is no transfer, and what it says was won.
struct Played<'a> {
    row: &'a Row,
    /// The day on which its evening began.
    night: Option<civil::Date>,
    result: f64,
}

fn cells<'a>(played: &[Played<'a>], column: usize) -> Vec<&'a str> {
    played.iter().map(|it| it.row.cell(column)).filter(|cell| !cell.is_empty()).collect()
}

/// Whether most of the `games` have results that cancel, but for this share of them.
fn mostly_cancel(games: &[Vec<f64>], slack: f64) -> bool {
    let cancels = |results: &&Vec<f64>| {
        results.iter().sum::<f64>().abs() < slack * results.iter().map(|it| it.abs()).sum::<f64>()
    };
    !games.is_empty() && 3 * games.iter().filter(cancels).count() >= 2 * games.len()
}

impl<'a> Mapper<'a> {
    /// The spare columns, and those that were taken for one of `labels` by their header alone.
    fn spare_or(&self, labels: &[Field]) -> Vec<usize> {
        let guessed = labels.iter().filter(|it| !self.is_chosen(**it));
        self.spare().into_iter().chain(guessed.filter_map(|it| self.columns.get(*it))).collect()
    }

    fn played(&self) -> Vec<Played<'a>> {
        let columns = &self.columns;
        let rows = self.sessions().take(MOST_ROWS_JUDGED);
        let rows = rows.filter(|row| columns.transfer(row).is_none() && !row.says_total());
        let mut day = None;
        let played = |row: &'a Row| {
            day = columns.dated().next().and_then(|at| rough_date(row.cell(at))).or(day);
            let time = columns.dated().find_map(|at| Written::read(row.cell(at))?.time);
            let is_late = time.is_some_and(|it| it.hour() < 6 && it != Time::midnight());
            let night = if is_late { day.and_then(|it| it.yesterday().ok()) } else { day };
            let less = |received, paid| {
                let [received, paid] = [received, paid].map(|it| number(columns.cell(row, it)));
                received.or(paid).map(|_| received.unwrap_or(0.0) - paid.unwrap_or(0.0).abs())
            };
            let result = less(Net, Loss).or(less(CashOut, BuyIn))?;
            let is_loss = columns.is_loss(row) == Some(true);
            Some(Played { row, night, result: if is_loss { -result.abs() } else { result } })
        };
        rows.filter_map(played).collect()
    }

    /// Sheets often leave the corner above the dates empty.
    pub(super) fn find_dates(&mut self) {
        let is_dates =
            |&at: &usize| self.sheet.headers[at].text.is_empty() && self.is_mostly(at, is_date);
        if self.is_open(Date) && !self.columns.has(Start) {
            self.set(Date, self.spare().into_iter().find(is_dates));
        }
    }

    /// A column of nothing but currencies, unless the amounts name others.
    pub(super) fn find_currencies(&mut self) {
        let code = |cell: &str| track::Currency::evident_in(&plain(cell));
        let agrees = |row: &Row, named, at: usize| {
            let cell = row.cell(at);
            let header = &self.sheet.headers[at];
            let has_sign = || [cell, &header.text].iter().any(|it| plain(it).contains(['$', '¥']));
            let marked = Figure::read(cell).and_then(|it| it.currency).or(header.currency);
            marked.is_none_or(|it| it == named || (shares_sign(named, it) && has_sign()))
        };
        let mut candidates = self.spare_or(&[Kind]);
        let has_codes = |at| {
            let codes: BTreeSet<_> = self.sample(at).filter_map(code).collect();
            codes.len() > 1 || self.is_mostly(at, |cell| code(cell).is_some())
        };
        candidates.retain(|&at| self.is_open(Currency) && has_codes(at));
        for at in candidates {
            let rows: Vec<_> = self.sessions().filter(|row| !is_blank(row.cell(at))).collect();
            let is_sound = rows.iter().all(|row| {
                code(row.cell(at))
                    .is_some_and(|it| self.columns.amounts().all(|at| agrees(row, it, at)))
            });
            let is_wordlike = self.sample(at).all(|cell| is_among(cell, WORDLIKE_CODES));
            let is_sparse = 2 * rows.len() <= self.sessions().count();
            if !is_sound || rows.is_empty() || (is_wordlike && is_sparse) {
                self.doubt(at, "has codes, but is not read as the currency; if it is", Currency);
            } else if let Some(first) = self.columns.get(Currency) {
                self.ask_between(Currency, first, at, "both hold currencies");
            } else {
                self.take(at, Currency);
                if is_wordlike {
                    let doubt = "is read as the currency; if it is none, add --column currency=";
                    self.summary.warn(format!("{} {doubt}", self.sheet.quoted(at)));
                }
            }
        }
    }

    /// The kind comes from the column that holds kinds, whatever its header says.
    pub(super) fn find_kinds(&mut self) {
        if self.is_chosen(Kind) || self.columns.is_export() {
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
    pub(super) fn find_losses(&mut self) {
        let net = self.columns.get(Net).filter(|&at| self.numbers(at).all(|it| it >= 0.0));
        let Some(net) = net.filter(|_| self.is_open(Loss) && !self.columns.has(Sign)) else {
            return;
        };
        for at in self.spare() {
            let with_amount = |row: &&Row| number(row.cell(at)).is_some_and(|it| it != 0.0);
            let rows: Vec<_> = self.sessions().take(MOST_ROWS_JUDGED).filter(with_amount).collect();
            let fills_gaps = rows.iter().all(|row| is_nothing(row.cell(net)));
            match (says_loss(self.word(at)), fills_gaps) {
                _ if rows.is_empty() => {}
                (true, true) => return self.take(at, Loss),
                (false, false) => {}
                _ => self.doubt(at, "is not counted; if it holds what was lost", Loss),
            }
        }
    }

    /// Wins and losses beside results that are never negative.
    pub(super) fn find_signs(&mut self) {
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
                self.doubt(at, "calls lost what is read as won; if it gives the sign", Sign);
            } else if is_needed {
                self.take(at, Sign);
                self.columns.sign_words = Some(words);
            }
        } else if !has_negatives && !self.columns.has(BuyIn) {
            let won: Vec<_> = played.into_iter().filter(|it| it.result > 0.0).collect();
            let could_be_signs = |&at: &usize| {
                let cells = cells(&won, at);
                let words: BTreeSet<_> = cells.iter().copied().map(folded).collect();
                let is_pair = words.len() == 2 && cells.len() >= 3 && number(cells[0]).is_none();
                cells.len() == won.len() && (is_pair || words == ["l".into()].into())
            };
            let doubtful = self.spare().into_iter().filter(could_be_signs);
            if let Some(at) = doubtful.min_by_key(|at| at.abs_diff(net)) {
                let doubt = "stands beside results that are never negative; \
                             if it tells wins from losses, as W and L or as Y and N";
                self.doubt(at, doubt, Sign);
            }
        }
    }

    /// The names of a group: they repeat, and each night's results cancel. Or one is `--player`.
    pub(super) fn find_names(&mut self) {
        if !self.is_open(Player) || self.columns.has(PlayerId) {
            return;
        }
        let wanted = self.options.player.as_deref().map(folded);
        let has_wanted = |&at: &usize| self.sheet.column(at).any(|it| Some(folded(it.1)) == wanted);
        if let Some(at) = self.spare().into_iter().find(|at| wanted.is_some() && has_wanted(at)) {
            return self.take(at, Player);
        }
        let played = self.played();
        let mut nights = BTreeMap::<_, Vec<f64>>::new();
        played.iter().for_each(|it| nights.entry(it.night).or_default().push(it.result));
        let nights: Vec<_> = nights.into_values().collect();
        // A rake leaves a wide gap.
        if !mostly_cancel(&nights, 0.3) {
            return;
        }
        let is_name =
            |it: &str| !is_blank(it) && Figure::read(it).is_none() && Written::read(it).is_none();
        let seated = |at: usize| {
            let named: Vec<_> = played.iter().filter(|it| is_name(it.row.cell(at))).collect();
            let seats: BTreeSet<_> =
                named.iter().map(|it| (it.night, folded(it.row.cell(at)))).collect();
            let names = seats.iter().map(|(_, name)| name).collect::<BTreeSet<_>>().len();
            let is_like_names = 10 * named.len() >= 9 * played.len()
                && seats.len() >= 2 * nights.len()
                && (names < seats.len() || nights.len() == 1);
            is_like_names.then_some((at, seats.len(), names))
        };
        let likeliest = self.spare().into_iter().filter_map(seated).rev().max_by_key(|it| it.1);
        let Some((at, _, names)) = likeliest else { return };
        // One night, or a few rows, may cancel by chance.
        if mostly_cancel(&nights, 0.1) && nights.len() >= if names > 2 { 2 } else { 4 } {
            self.take(at, Player);
        } else {
            self.doubt_group(at, "the results add up to about zero");
        }
    }

    /// An account's history has a row for each buy-in, and another for each prize.
    pub(super) fn refuse_history(&mut self) -> Result<()> {
        let columns = &self.columns;
        let headers = &self.sheet.headers;
        let rows = self.sheet.rows.iter().take(MOST_ROWS_JUDGED);
        let rows: Vec<_> =
            rows.filter(|it| it.dates() > 0 && columns.transfer(it).is_none()).collect();
        let is_whole =
            |row: &&Row| [BuyIn, CashOut].iter().all(|&it| !is_nothing(columns.cell(row, it)));
        if columns.is_export() || rows.iter().any(is_whole) {
            return Ok(());
        }
        let has_balance = headers.iter().any(|header| says(&header.text, BALANCES));
        let names_payments = |at: usize| {
            let labels =
                rows.iter().map(|row| row.cell(at)).filter(|it| it.split(' ').count() <= 6);
            let labels: Vec<_> = labels.map(keyword).collect();
            let [stakes, returns] = [STAKES, RETURNS].map(|words| {
                labels.iter().filter(|it| words.split(' ').any(|word| it.contains(word))).count()
            });
            // A player's own notes may well speak of buy-ins.
            let is_telling = has_balance || (returns > 0 && columns.get(Note) != Some(at));
            is_telling && stakes > 0 && 2 * (stakes + returns) > rows.len()
        };
        let history = "an account's history, with a transaction for each buy-in and each prize, not a list of sessions";
        let script = "a script can read it with read_csv, and sum its rows up";
        if (0..headers.len()).any(names_payments) {
            refuse!("it is {history}; {script}");
        }
        let Some(name) = self.column_of_payments().map(|at| self.sheet.quoted(at)) else {
            return Ok(());
        };
        let why = format!("{name} fixes the sign of each amount, as in {history}");
        // Under a header such as "Profit", the rows may be what they say.
        if !columns.get(Net).is_some_and(|net| matches!(headers[net].meaning, Some((Net, _)))) {
            refuse!("{why}; {script}; if they are sessions, add --column tags={name}");
        }
        self.summary.warn(format!("{why}; if it is one, {script}"));
        Ok(())
    }

    /// The column whose word fixes the sign, where one player's night has amounts of both.
    fn column_of_payments(&self) -> Option<usize> {
        let mut played = self.played();
        played.retain(|it| it.result != 0.0);
        let seat = |it: &Played| (it.night, folded(self.columns.cell(it.row, Player)));
        let [paid, received] = [true, false].map(|is_paid| {
            played
                .iter()
                .filter(|it| (it.result < 0.0) == is_paid)
                .map(seat)
                .collect::<BTreeSet<_>>()
        });
        let with_both = paid.intersection(&received).count();
        let is_usual = with_both > 0 && 2 * with_both >= paid.len().min(received.len());
        if !is_usual || self.columns.is_guarded() {
            return None;
        }
        let is_payment = |word: &&String| {
            let is_outcome = is_among(word, OUTCOMES) || YES_NO.is_loss(word).is_some();
            word.starts_with(char::is_alphabetic) && known_kind(word).is_none() && !is_outcome
        };
        self.spare_or(&[Kind, Note]).into_iter().find(|&at| {
            let with_sign = |it: &Played| (folded(it.row.cell(at)), it.result < 0.0);
            let signed: BTreeSet<_> = played.iter().map(with_sign).collect();
            let words: BTreeSet<_> = signed.iter().map(|(word, _)| word).collect();
            words.len() == signed.len()
                && 3 * words.len() <= 2 * played.len()
                && words.iter().all(is_payment)
                && SignWords::of("", &cells(&played, at)).is_none()
        })
    }

    /// The number columns that could each be a player's.
    pub(super) fn possible_players(&self) -> Vec<usize> {
        let mut columns = self.spare();
        columns.retain(|&at| !self.word(at).is_empty() && !is_among(self.word(at), NOT_PLAYERS));
        columns.retain(|&at| self.sample(at).any(|cell| Figure::read(cell).is_some()));
        columns
    }

    /// A column for each player: their rows cancel, or one is named by `--player`.
    pub(super) fn find_players(&mut self) {
        let wanted = self.options.player.as_deref().map(folded);
        let named = self.sheet.headers.iter().position(|it| Some(folded(&it.text)) == wanted);
        if self.columns.has(Player) || (self.columns.has_result() && named.is_none()) {
            return;
        }
        let players: BTreeSet<_> = self.possible_players().into_iter().chain(named).collect();
        let results =
            |row: &Row| players.iter().filter_map(|&at| number(row.cell(at))).collect::<Vec<_>>();
        let rows = self.sessions().take(MOST_ROWS_JUDGED).map(results);
        let games: Vec<_> = rows.filter(|results| results.iter().any(|it| *it != 0.0)).collect();
        if wanted.is_some() || mostly_cancel(&games, 0.1) {
            players.iter().for_each(|&column| self.release(column));
            self.columns.players = players.into_iter().collect::<Vec<_>>();
        }
    }
}
