//! Doubts that single rows raise.

use std::collections::BTreeMap;

use super::Scales;
use crate::import::fields::Field::{CashOut, Net};
use crate::import::options::Answer;
use crate::import::questions::Question;
use crate::import::read::Entry;
use crate::import::remarks::name_lines;
use crate::import::sheet::cite;
use crate::import::table::cells::{is_blank, is_nothing};
use crate::report::count_of;

/// A date is stray if the nearest other is this far off.
const STRAY_HOURS: i64 = 700 * 24;

/// What tells a row from others, wherever it stands in the sheet.
fn subject(entry: &Entry) -> String {
    let draft = &entry.draft;
    format!("{:?}", (draft.date, draft.buy_in.map(|it| it.cents()), draft.net.map(|it| it.cents())))
}

impl Scales<'_> {
    pub(super) fn check_single_rows(&mut self) {
        self.check_titles();
        self.check_leftovers();
        self.check_stray_dates();
        self.check_blank_cash_outs();
    }

    /// A net that a person has put together is meant to differ.
    pub(super) fn check_net(&mut self) {
        let is_meant = self.columns.sum(Net).is_computed()
            || self.reader.conventions.are_results_running == Some(true);
        let mut differing: Vec<_> =
            self.sessions().filter(|it| !is_meant && it.draft.check_net().is_err()).collect();
        if differing.is_empty() {
            return;
        }

        differing.sort_by_key(|entry| entry.place);
        let lines = name_lines(differing.iter().map(|entry| entry.row.line));
        let cause = format!("{} is not cash-out less buy-in on {lines}", self.result_name());
        let question = Question::new(cause).about("net", differing.into_iter().map(subject));
        let answers = vec![Answer::column(Net, "")];
        self.questions.doubt(question.offering_all("The result is cash-out less buy-in", answers));
    }

    fn check_titles(&mut self) {
        if let Some(title) = self.sheet.titles.iter().find(|title| title.has_date_and_amount()) {
            let cause = format!(
                "{} looks like a session, but stands above the header, and is left out",
                title.cited()
            );
            self.questions.doubt(Question::new(cause).about("title", [String::new()]));
        }
    }

    fn check_leftovers(&mut self) {
        let leftovers = &self.rows.leftovers;
        let Some(&first) = leftovers.first() else { return };

        let mut cause =
            format!("{}, a date with text left over, and only the date is read", cite(first));
        if leftovers.len() > 1 {
            cause += &format!(", as in {}", count_of(leftovers.len() - 1, "more row"));
        }
        let cells = leftovers.iter().map(|(_, cell)| (*cell).to_owned());
        self.questions.doubt(Question::new(cause).about("leftover", cells));
    }

    fn check_stray_dates(&mut self) {
        let mut lines = BTreeMap::new();
        for entry in &self.entries {
            lines.extend(entry.draft.date.map(|date| (date, entry.row.line)));
        }
        let days: Vec<_> = lines.into_iter().collect();

        for (nth, (date, line)) in days.iter().enumerate().filter(|_| days.len() > 1) {
            let neighbours =
                [nth.checked_sub(1), Some(nth + 1)].into_iter().filter_map(|at| days.get(at?));
            if neighbours
                .into_iter()
                .all(|(other, _)| other.duration_since(*date).as_hours().abs() > STRAY_HOURS)
            {
                let cause =
                    format!("line {line} is dated {date}, which lies years from all other dates");
                self.questions.doubt(Question::new(cause).about("stray", [date.to_string()]));
            }
        }
    }

    /// Where a loss is written as 0, or no row has a cash-out, a blank may be yet to be filled in.
    fn check_blank_cash_outs(&mut self) {
        let columns = self.columns;
        if columns.has(Net) || !columns.has(CashOut) || columns.sum(CashOut).is_computed() {
            return;
        }

        let is_unsaid = |entry: &&Entry| is_blank(columns.cell(entry.row, CashOut));
        let (mut blank, written): (Vec<_>, Vec<_>) = self.sessions().partition(is_unsaid);
        let why = if written.is_empty() {
            "and nowhere filled in"
        } else if written.iter().any(|it| is_nothing(columns.cell(it.row, CashOut))) {
            "where others have 0"
        } else {
            return;
        };
        if blank.is_empty() {
            return;
        }

        blank.sort_by_key(|entry| entry.place);
        let lines = name_lines(blank.iter().map(|entry| entry.row.line));
        let cause = format!("the cash-out is blank on {lines}, {why}; it is read as 0");
        self.questions.doubt(Question::new(cause).about("blank", blank.into_iter().map(subject)));
    }
}
