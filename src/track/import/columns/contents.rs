//! What a column is by its contents, whatever its header says.

use std::collections::{BTreeMap, BTreeSet};

use super::{Mapper, number};
use crate::track::Currency;
use crate::track::import::evidence::{BALANCES, says};
use crate::track::import::fields::Field;
use crate::track::import::sheet::{Row, is_blank, is_date, is_nothing};
use crate::track::import::signs::SignWords;
use crate::track::import::skips::says_total;
use crate::track::import::transfers::{Labelling, ROW_TYPES, Transfer};
use crate::track::import::years::yearless;
use crate::track::number::{Figure, is_dollar};
use crate::track::session::known_kind;
use crate::track::time::spelling::{Day, Written};
use crate::track::words::{folded, is_among, keyword};

/// The headers of number columns in a group's sheet that are no player.
const NOT_PLAYERS: &str = "total totals sum summe totale check checksum balance diff difference \
                           pot rake players session grandtotal gesamtergebnis \
                           week night game no nr id year month";
/// What an account's history calls the rows on which money is paid in, and those on which it comes back.
const STAKES: &str = "buyin registration entryfee sitdown jointable";
const RETURNS: &str =
    "won winning prize cashout payout leavetable standup bounty rebuy reentry addon";
/// Words for how a game went, which fix the sign of a session too.
const OUTCOMES: &str = "yes no y n true false ja nein si sí sim não oui non itm cashed busted bust";
const MOST_ROWS_JUDGED: usize = 2_000;

/// A row that is no transfer, and what it says was won.
struct Played<'a> {
    row: &'a Row,
    day: Option<Day>,
    result: f64,
}

/// Whether most of the `games` have results that cancel, but for a rake or a slip.
fn mostly_cancel(games: &[Vec<f64>]) -> bool {
    let cancels = |results: &&Vec<f64>| {
        results.iter().sum::<f64>().abs() < 0.1 * results.iter().map(|it| it.abs()).sum::<f64>()
    };
    !games.is_empty() && 3 * games.iter().filter(cancels).count() >= 2 * games.len()
}

impl Mapper<'_> {
    /// The columns that are no field yet.
    pub(super) fn spare(&self) -> impl Iterator<Item = usize> {
        (0..self.sheet.headers.len()).filter(|&column| !self.columns.is_used(column))
    }

    /// Those, and the ones that were taken for free text by their header alone.
    fn spare_or_label(&self) -> impl Iterator<Item = usize> {
        let labels = [Field::Kind, Field::Note].into_iter().filter(|it| !self.is_chosen(*it));
        self.spare().chain(labels.filter_map(|field| self.columns.get(field)))
    }

    fn is_open(&self, field: Field) -> bool {
        !self.columns.has(field) && !self.is_chosen(field) && !self.columns.is_guarded()
    }

    fn played(&self) -> Vec<Played<'_>> {
        let labelling = Labelling::of(self.sheet, &self.columns);
        let rows = self.sessions().take(MOST_ROWS_JUDGED);
        let rows = rows.filter(|row| {
            labelling.read(row, &self.columns).is_none() && !row.filled().take(2).any(says_total)
        });
        let mut day = None;
        let played = rows.filter_map(|row| {
            let amount =
                |field| self.columns.get(field).and_then(|column| number(row.cell(column)));
            let written = self.columns.dated().next().map_or("", |column| row.cell(column));
            day = Written::read(written)
                .and_then(|it| it.day)
                .or_else(|| Some(yearless(written)?.0))
                .or(day);
            let difference = || match (amount(Field::BuyIn), amount(Field::CashOut)) {
                (None, None) => None,
                (paid, received) => Some(received.unwrap_or(0.0) - paid.unwrap_or(0.0).abs()),
            };
            Some(Played { row, day, result: amount(Field::Net).or_else(difference)? })
        });
        played.collect()
    }

    /// Sheets often leave the corner above the dates empty.
    pub(super) fn find_dates(&mut self) {
        if self.is_open(Field::Date) && !self.columns.has(Field::Start) {
            let is_dates =
                |&at: &usize| self.sheet.headers[at].text.is_empty() && self.is_mostly(at, is_date);
            let found = self.spare().find(is_dates);
            self.set(Field::Date, found);
        }
    }

    /// A column of nothing but currencies, unless the amounts name others.
    pub(super) fn find_currencies(&mut self) {
        let agrees = |row: &Row, named: Currency| {
            self.columns.amounts().all(|at| {
                let header = &self.sheet.headers[at];
                let marked =
                    Figure::read(row.cell(at)).and_then(|it| it.currency).or(header.currency);
                let is_any_dollar =
                    || [row.cell(at), &header.text].iter().any(|it| it.contains('$'));
                marked.is_none_or(|it| it == named || (is_dollar(named) && is_any_dollar()))
            })
        };
        let holds_currencies = |&at: &usize| {
            let mut rows = self.sessions().filter(|row| !is_blank(row.cell(at))).peekable();
            rows.peek().is_some()
                && rows
                    .all(|row| Currency::evident_in(row.cell(at)).is_some_and(|it| agrees(row, it)))
        };
        let candidates = self
            .spare()
            .chain(self.columns.get(Field::Kind).filter(|_| !self.is_chosen(Field::Kind)));
        let found: Vec<usize> =
            candidates.filter(|_| self.is_open(Field::Currency)).filter(holds_currencies).collect();
        if let Some(&first) = found.first() {
            self.set(Field::Kind, self.columns.get(Field::Kind).filter(|kind| *kind != first));
            self.set(Field::Currency, Some(first));
            found[1..].iter().for_each(|&other| {
                self.ask_between(Field::Currency, first, other, "both hold currencies")
            });
        }
    }

    /// The kind comes from the column that holds kinds, whatever its header says.
    pub(super) fn find_kinds(&mut self) {
        if self.is_chosen(Field::Kind) || self.columns.is_export() {
            return;
        }
        let kinds =
            |column: usize| self.sample(column).filter(|cell| known_kind(cell).is_some()).count();
        let is_free =
            |at: &usize| !self.columns.is_used(*at) || self.columns.get(Field::Game) == Some(*at);
        // A column of names may say "tournament" often, but not in the same few ways.
        let holds_kinds = |at: &usize| {
            let is_plain = |cell: &str| known_kind(cell).is_some() && cell.split(' ').count() <= 3;
            self.is_mostly(*at, |cell| is_plain(cell) || Transfer::read(cell).is_some())
                && kinds(*at) > 0
        };
        let candidates = (0..self.sheet.headers.len()).filter(is_free).filter(holds_kinds);
        let best = candidates
            .rev()
            .chain(self.columns.get(Field::Kind))
            .max_by_key(|&column| kinds(column));
        self.set(Field::Kind, best);
    }

    /// Wins and losses beside results that are never negative.
    pub(super) fn find_signs(&mut self) {
        let Some(net) = self.columns.get(Field::Net) else { return };
        let played = self.played();
        let cells = |at: usize| {
            Vec::from_iter(played.iter().map(|it| it.row.cell(at)).filter(|it| !it.is_empty()))
        };
        if let Some(chosen) = self.columns.get(Field::Sign) {
            self.columns.sign_words = SignWords::of(&cells(chosen)).or(Some(SignWords::ENGLISH));
            return;
        }
        if !self.is_open(Field::Sign) || played.iter().any(|it| it.result < 0.0) {
            return;
        }
        let found = self.spare_or_label().find_map(|at| Some((at, SignWords::of(&cells(at))?)));
        let has_two_words = |&at: &usize| {
            let words = BTreeSet::from_iter(cells(at).into_iter().map(folded));
            words.len() == 2
                && played.len() >= 4
                && cells(at).len() == played.len()
                && number(cells(at)[0]).is_none()
        };
        let doubtful = self.spare().filter(|_| !self.columns.has(Field::BuyIn)).find(has_two_words);
        match (found, doubtful) {
            // Where every loss is 0, the amounts are prizes.
            (Some((at, words)), _)
                if played
                    .iter()
                    .any(|it| it.result > 0.0 && words.is_loss(it.row.cell(at)) == Some(true)) =>
            {
                self.set(Field::Kind, self.columns.get(Field::Kind).filter(|kind| *kind != at));
                self.set(Field::Sign, Some(at));
                self.columns.sign_words = Some(words);
            }
            (None, Some(at)) => self.findings.summary.warn(format!(
                "{} is never negative; if {} tells wins from losses, write them as W and L",
                self.name(net),
                self.name(at)
            )),
            _ => {}
        }
    }

    /// The names of a group: they repeat, and each day's results cancel. Or one is `--player`.
    pub(super) fn find_names(&mut self) {
        if !self.is_open(Field::Player) || self.columns.has(Field::PlayerId) {
            return;
        }
        let played = self.played();
        let mut days = BTreeMap::<_, Vec<f64>>::new();
        for it in &played {
            let sign = self.columns.is_loss(it.row).unwrap_or(false);
            days.entry(it.day).or_default().push(if sign { -it.result } else { it.result });
        }
        let days = Vec::from_iter(days.into_values());
        let names = |at: usize| {
            let cells = played.iter().map(move |it| (it.day, folded(it.row.cell(at))));
            cells.filter(|(_, name)| {
                !is_blank(name) && Figure::read(name).is_none() && Written::read(name).is_none()
            })
        };
        let wanted = self.options.player.as_deref().map(folded);
        let named = self.spare().find(|&at| {
            wanted.is_some() && self.sheet.column(at).any(|it| Some(folded(it.1)) == wanted)
        });
        let seats = |&at: &usize| BTreeSet::from_iter(names(at)).len();
        let is_like_names = |at: &usize| {
            let different = BTreeSet::from_iter(names(*at).map(|(_, name)| name)).len();
            10 * names(*at).count() >= 9 * played.len()
                && seats(at) >= 2 * days.len()
                && (different < seats(at) || days.len() == 1)
        };
        let is_group = mostly_cancel(&days);
        let likeliest = Vec::from_iter(self.spare().filter(|_| is_group).filter(is_like_names))
            .into_iter()
            .rev()
            .max_by_key(seats);
        match (named, likeliest) {
            // One night, or a few rows, may cancel by chance.
            (None, Some(at)) if days.len() == 1 || played.len() < 4 => {
                let warning = format!(
                    "the results add up to about zero; if {} holds players, add --player NAME",
                    self.name(at)
                );
                self.findings.summary.warn(warning);
            }
            _ => self.set(Field::Player, named.or(likeliest)),
        }
    }

    /// An account's history has a row for each buy-in, and another for each prize.
    pub(super) fn find_history(&mut self) {
        let (columns, headers) = (&self.columns, &self.sheet.headers);
        let is_filled =
            |row: &Row, field| columns.get(field).is_some_and(|at| !is_nothing(row.cell(at)));
        let labelling = Labelling::of(self.sheet, columns);
        let rows = self.sheet.rows.iter().take(MOST_ROWS_JUDGED).filter(|row| row.dates() > 0);
        let rows: Vec<&Row> = rows.filter(|row| labelling.read(row, columns).is_none()).collect();
        if columns.is_export()
            || rows.iter().any(|row| is_filled(row, Field::BuyIn) && is_filled(row, Field::CashOut))
        {
            return;
        }
        let has_balance = headers.iter().any(|header| says(&header.text, BALANCES));
        let names_payments = |&at: &usize| {
            let labels =
                rows.iter().map(|row| row.cell(at)).filter(|it| it.contains(char::is_alphabetic));
            let labels: Vec<String> =
                labels.filter(|it| it.split(' ').count() <= 6).map(keyword).collect();
            let count = |words: &str| {
                labels.iter().filter(|it| words.split(' ').any(|word| it.contains(word))).count()
            };
            let (stakes, returns) = (count(STAKES), count(RETURNS));
            // A player's own notes may well speak of buy-ins.
            (has_balance || columns.get(Field::Note) != Some(at))
                && stakes > 0
                && (returns > 0 || has_balance)
                && 2 * (stakes + returns) > rows.len()
        };
        let history = "an account's history, with a transaction for each buy-in and each prize, not a list of sessions";
        let script = "a script can read it with read_csv, and sum its rows up";
        if (0..headers.len()).any(|at| names_payments(&at)) {
            self.columns.history = Some(format!("it is {history}; {script}"));
        } else if let Some(at) = self.column_of_payments() {
            let name = self.name(at);
            let why = format!("{name} fixes the sign of each amount, as in {history}");
            // Under a header such as "Profit", one person's rows may be what they say.
            if columns.has(Field::Player)
                || self.is_chosen(Field::Net)
                || has_balance
                || is_among(&headers[at].word, ROW_TYPES)
            {
                self.columns.history = Some(format!(
                    "{why}; {script}; if they are sessions, add --column tags={name}"
                ));
            } else {
                self.findings.summary.warn(format!("{why}; if it is one, {script}"));
            }
        }
    }

    /// The column whose word fixes the sign, where one player's day has amounts of both.
    fn column_of_payments(&self) -> Option<usize> {
        let mut played = self.played();
        played.retain(|it| it.result != 0.0);
        let mut signs = [BTreeSet::new(), BTreeSet::new()];
        for it in &played {
            let player = self.columns.get(Field::Player).map(|at| folded(it.row.cell(at)));
            signs[usize::from(it.result < 0.0)].insert((it.day, player));
        }
        let with_both = signs[0].intersection(&signs[1]).count();
        let is_paid_both_ways =
            with_both > 0 && 2 * with_both >= signs[0].len().min(signs[1].len());
        let fixes_sign = |&at: &usize| {
            let cells = Vec::from_iter(played.iter().map(|it| it.row.cell(at)));
            let mut words = BTreeMap::new();
            let is_fixed = played.iter().all(|it| {
                *words.entry(folded(it.row.cell(at))).or_insert(it.result < 0.0)
                    == (it.result < 0.0)
            });
            let is_payment = |word: &String| {
                word.starts_with(char::is_alphabetic)
                    && known_kind(word).is_none()
                    && !is_among(word, OUTCOMES)
            };
            is_fixed
                && 3 * words.len() <= 2 * played.len()
                && words.keys().all(is_payment)
                && SignWords::of(&cells).is_none()
        };
        let candidates = self.spare_or_label();
        candidates.filter(|_| is_paid_both_ways && !self.columns.is_guarded()).find(fixes_sign)
    }

    /// The number columns that could each be a player's.
    pub(super) fn possible_players(&self) -> Vec<usize> {
        let is_player = |&at: &usize| {
            let word = &self.sheet.headers[at].word;
            !word.is_empty()
                && !is_among(word, NOT_PLAYERS)
                && self.sample(at).any(|cell| Figure::read(cell).is_some())
        };
        self.spare().filter(is_player).collect()
    }

    /// A column for each player: their rows cancel, or one is named by `--player`.
    pub(super) fn find_players(&mut self) {
        let wanted = self.options.player.as_deref().map(folded);
        let named =
            self.sheet.headers.iter().position(|header| Some(folded(&header.text)) == wanted);
        if self.columns.has(Field::Player) || (self.columns.has_result() && named.is_none()) {
            return;
        }
        let players =
            Vec::from_iter(BTreeSet::from_iter(self.possible_players().into_iter().chain(named)));
        let results =
            |row: &Row| Vec::from_iter(players.iter().filter_map(|&at| number(row.cell(at))));
        let rows = self.sessions().take(MOST_ROWS_JUDGED).map(results);
        let games = Vec::from_iter(rows.filter(|results| results.iter().any(|it| *it != 0.0)));
        if wanted.is_some() || mostly_cancel(&games) {
            for taken in &mut self.columns.by_field {
                *taken = taken.filter(|column| !players.contains(column));
            }
            self.columns.players = players;
        }
    }
}
