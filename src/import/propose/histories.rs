//! Files that look like a list of sessions and are none: an account's history, and a log of hands.

use std::collections::BTreeSet;

use super::columns::Mapper;
use super::contents::{MOST_ROWS_JUDGED, Played, cells};
use crate::import::fields::Field::*;
use crate::import::questions::Question;
use crate::import::signs::SignWords;
use crate::import::table::Row;
use crate::import::table::cells::is_nothing;
use crate::track::session::known_kind;
use crate::track::words::{folded, is_among, keyword};
use crate::track::{Result, refuse};

/// What an account's history calls the rows on which money is paid in, and those on which it comes back.
const STAKES: &str = "buyin registration entryfee sitdown jointable";
const RETURNS: &str =
    "won winning prize cashout payout leavetable standup bounty rebuy reentry addon";
/// Words for how a game went, which fix the sign of a session too.
const OUTCOMES: &str = "itm cashed busted bust";

const HISTORY: &str = "an account's history, with a transaction for each buy-in and each prize, \
                       not a list of sessions";
const SCRIPT: &str = "a script can read it with read_csv, and sum its rows up";

impl Mapper<'_> {
    pub fn refuse_log_of_hands(&self) -> Result<()> {
        if self.sheet.has_headers("entry at order") {
            refuse!(
                "it is PokerNow's log of hands, which has no results: \
                 download the game's ledger, under Log/Ledger, and import that"
            );
        }
        Ok(())
    }

    /// An account's history has a row for each buy-in, and another for each prize.
    pub fn refuse_history(&mut self) -> Result<()> {
        let columns = &self.columns;
        let rows = self.sheet.rows.iter().take(MOST_ROWS_JUDGED);
        let rows: Vec<_> =
            rows.filter(|it| it.dates() > 0 && columns.transfer(it).is_none()).collect();
        let is_whole =
            |row: &&Row| [BuyIn, CashOut].iter().all(|&it| !is_nothing(columns.cell(row, it)));
        if rows.iter().any(is_whole) {
            return Ok(());
        }

        if (0..self.sheet.width()).any(|column| self.names_payments(&rows, column)) {
            refuse!("it is {HISTORY}; {SCRIPT}");
        }
        let Some(column) = self.column_of_payments() else { return Ok(()) };

        let name = self.sheet.quoted(column);
        let why = format!("{name} fixes the sign of each amount, as in {HISTORY}");
        if !self.says_result() {
            refuse!("{why}; {SCRIPT}; if they are sessions, add --column tags={name}");
        }
        self.questions.doubt(Question::new(format!("{why}; if it is one, {SCRIPT}")));
        Ok(())
    }

    /// Whether the amounts stand under a header such as "Profit", so that the rows may be sessions.
    fn says_result(&self) -> bool {
        self.columns.get(Net).is_some_and(|net| self.sheet.headers[net].field() == Some(Net))
    }

    /// Whether most of the column's labels speak of paying in or being paid.
    fn names_payments(&self, rows: &[&Row], column: usize) -> bool {
        let labels =
            rows.iter().map(|row| row.cell(column)).filter(|it| it.split(' ').count() <= 6);
        let labels: Vec<_> = labels.map(keyword).collect();
        let [stakes, returns] = [STAKES, RETURNS].map(|words| {
            labels.iter().filter(|it| words.split(' ').any(|word| it.contains(word))).count()
        });

        // A player's own notes may well speak of buy-ins.
        let is_note = self.columns.get(Note) == Some(column);
        let is_bare_amount = self.columns.has(Net) && !self.says_result();
        let is_telling = is_bare_amount || (returns > 0 && !is_note);
        is_telling && stakes > 0 && 2 * (stakes + returns) > rows.len()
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
        if !is_usual {
            return None;
        }
        let is_payment = |word: &&String| {
            let is_outcome =
                is_among(word, OUTCOMES) || SignWords::YesForWin.is_loss(word).is_some();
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
}
