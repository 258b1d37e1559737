//! The columns of figures that a reading leaves out. Each proves the result, is explained by it, or
//! is an open question.

use super::series::{Fit, drifts, goes_one_way, is_difference, keeps_pace, piles_up, varies};
use super::{Scales, Series};
use crate::guard;
use crate::import::fields::Field::{self, *};
use crate::import::options::Answer;
use crate::import::questions::Question;
use crate::import::read::group::names;
use crate::import::remarks::name_lines;
use crate::import::sum::{Sum, Term};
use crate::import::table::cells::{is_blank, is_nothing, rough_number};
use crate::track::Result;
use crate::track::words::quoted;

/// How many columns are tried in pairs.
const MOST_PAIRED: usize = 20;

/// A spare column of figures.
struct Figures {
    column: usize,
    cents: Series,
}

/// What such a column turns out to be.
enum Role {
    /// It gives the same results.
    Proof,
    /// It is accounted for, or has a doubt of its own.
    Explained,
    Open,
}

/// What a net shows that is one column less another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proof {
    Found,
    /// All three may be totals so far, as with a bankroll less all that was put into it.
    OfTotals,
    Lacking,
}

/// Whether a good part of the cells are numbers or percentages, and not all of those are 0.
fn are_figures<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut filled = 0;
    let mut figures = 0;
    let mut is_all_zero = true;
    for cell in cells.filter(|cell| !is_blank(cell)) {
        filled += 1;
        if let Some(number) = rough_number(cell.trim_end_matches(['%', ' '])) {
            figures += 1;
            is_all_zero &= number == 0.0;
        }
    }
    !is_all_zero && 4 * figures >= filled
}

/// Whether the cells only number the rows. Few are taken for that only at the sheet's edge.
fn is_numbering<'a>(cells: impl Iterator<Item = &'a str>, is_first: bool) -> bool {
    let numbers: Vec<f64> = cells.filter_map(rough_number).collect();
    let steps_by = |step: f64| numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
    let is_evident = numbers.len() >= 5 || (is_first && (numbers.len() > 1 || numbers == [1.0]));
    is_evident && (steps_by(1.0) || steps_by(-1.0))
}

impl Scales<'_> {
    pub(super) fn check_figures(&mut self, is_total_right: bool) -> Result<()> {
        let mut spare = Vec::new();
        for column in self.columns.spare(self.sheet) {
            guard::check()?;
            let cells = self.sheet.column(column).map(|(_, cell)| cell);
            if are_figures(self.sessions().map(|it| it.row.cell(column)))
                && !is_numbering(cells, column == 0)
            {
                spare.push(Figures { column, cents: self.column(column) });
            }
        }

        let proof = self.proof_by_amounts(&spare);
        let mut is_proved = proof == Proof::Found;
        let mut open = Vec::new();
        for figures in &spare {
            guard::check()?;
            match self.role_of(figures) {
                Role::Proof => is_proved = true,
                Role::Explained => {}
                Role::Open => open.push(figures),
            }
        }

        let is_running_total = self.check_running_total(&spare, is_proved, proof);
        if !is_running_total {
            self.check_net();
        }
        if !is_proved {
            self.check_that_someone_loses();
            for figures in open {
                self.doubt_open(figures);
            }
        }
        if !is_proved && !is_total_right {
            self.doubt_aside();
        }
        Ok(())
    }

    /// Whether the net is what came back less what was paid, in every row.
    fn proof_by_amounts(&self, spare: &[Figures]) -> Proof {
        if self.columns.is_wide() {
            return if self.rows.do_results_cancel { Proof::Found } else { Proof::Lacking };
        }
        let nets = self.series(|entry| entry.draft.net.filter(|_| entry.transfer.is_none()));
        if nets.iter().flatten().all(|net| *net == 0) || self.columns.sum(Net).is_computed() {
            return Proof::Lacking;
        }

        let buy_ins = self.series(|entry| entry.draft.buy_in);
        let cash_outs = self.series(|entry| entry.draft.cash_out);
        if self.columns.has(BuyIn) && self.columns.has(CashOut) {
            return match is_difference(&nets, &cash_outs, &buy_ins) {
                true if piles_up(&buy_ins) && drifts(&nets) => Proof::OfTotals,
                true => Proof::Found,
                false => Proof::Lacking,
            };
        }

        // Less a constant, a bankroll gives the total so far, so that proves nothing.
        let others = spare.iter().take(MOST_PAIRED).map(|figures| &figures.cents);
        let received: Vec<_> = others.clone().chain([&cash_outs]).collect();
        let mut payments = [&buy_ins].into_iter().chain(others).filter(|paid| varies(paid));
        match payments.find(|paid| received.iter().any(|it| is_difference(&nets, it, paid))) {
            Some(paid) if piles_up(paid) && *paid != buy_ins => Proof::OfTotals,
            Some(_) => Proof::Found,
            None => Proof::Lacking,
        }
    }

    fn role_of(&mut self, Figures { column, cents }: &Figures) -> Role {
        let beside_results =
            || self.results.iter().zip(cents).filter(|(result, _)| result.is_some());
        if beside_results().all(|(result, own)| *result == own.or(Some(0))) {
            // A copy of the net says nothing new.
            let is_independent = !self.columns.has(Net) || self.columns.sum(Net).is_computed();
            return if is_independent && !self.columns.is_wide() {
                Role::Proof
            } else {
                Role::Explained
            };
        }
        if self.columns.is_wide() {
            return if self.sums_players(cents) { Role::Explained } else { Role::Open };
        }

        let reversed: Series =
            self.results.iter().map(|result| result.map(|cents| -cents)).collect();
        let fits = [Fit::closing(cents, &self.results), Fit::opening(cents, &self.results)];
        let is_against =
            Fit::closing(cents, &reversed).is_exact() || Fit::opening(cents, &reversed).is_exact();
        match (fits.iter().any(Fit::is_exact), is_against) {
            (true, false) => return Role::Proof,
            (true, true) => return Role::Open,
            (false, true) => {
                self.question_signs(*column);
                return Role::Explained;
            }
            (false, false) => {}
        }

        let Some(fit) = fits.iter().find(|fit| fit.is_usual()) else { return Role::Open };
        let missed = fit.misses.iter().map(|&at| self.entries[at].row);
        let lines = name_lines(missed.clone().map(|row| row.line));
        let cause =
            format!("{} moves by the results, but not on {lines}", self.sheet.quoted(*column));
        let rows = missed.map(|row| row.filled().collect::<Vec<_>>().join(","));
        self.questions.doubt(Question::new(cause).about("balance", rows));
        Role::Explained
    }

    fn sums_players(&self, totals: &Series) -> bool {
        self.entries.iter().zip(totals).all(|(entry, total)| {
            let results =
                self.columns.players.iter().filter_map(|&at| self.reader.amount_at(entry.row, at));
            results.map(|result| i128::from(result.cents())).sum::<i128>()
                == total.unwrap_or(0).into()
        })
    }

    /// A balance goes against the results. That is a choice, unless a person has named their columns.
    fn question_signs(&mut self, balance: usize) {
        let Self { sheet, columns, .. } = *self;
        let question = Question::new(format!(
            "{} falls where the results would be wins, and rises where they would be losses",
            sheet.quoted(balance)
        ));

        let answer = |field, sum: &Sum| Answer::column(field, &sum.spelt(sheet));
        let [net, paid, received] = [Net, BuyIn, CashOut].map(|field| columns.sum(field));
        let [turned, kept] = match net.is_empty() {
            true => {
                [vec![answer(BuyIn, received), answer(CashOut, paid)], vec![answer(BuyIn, paid)]]
            }
            false => [vec![answer(Net, &net.negated())], vec![answer(Net, net)]],
        };

        let question = question.offering_all("The signs are the other way round", turned);
        if Field::AMOUNTS.into_iter().any(|field| columns.is_told(field)) {
            self.questions.doubt(question);
        } else {
            self.questions.ask(question.offering_all("They are right as they are", kept));
        }
    }

    /// Says whether the results look like the totals so far.
    fn check_running_total(&mut self, spare: &[Figures], is_proved: bool, proof: Proof) -> bool {
        let columns = self.columns;
        if self.reader.conventions.are_results_running.is_some()
            || !(columns.has(Net) || columns.is_wide())
        {
            return false;
        }

        let differences = self.series(|entry| entry.draft.difference().ok()?);
        let is_sum_of = |parts: &Series| Fit::closing(&self.results, parts).is_usual();
        let own_results = spare.iter().find(|figures| is_sum_of(&figures.cents));
        let has_bankroll = spare.iter().any(|figures| keeps_pace(&figures.cents, &self.results));
        let is_suspect = own_results.is_some()
            || is_sum_of(&differences)
            || has_bankroll
            || proof == Proof::OfTotals
            || drifts(&self.results);

        let cause = if columns.is_wide() && (self.are_standings() || drifts(&self.results)) {
            "the players' columns each drift one way, as a running total does".into()
        } else if !columns.is_wide() && is_suspect && !is_proved {
            format!(
                "{} looks like a running total, and the sum of those is no profit",
                self.result_name()
            )
        } else {
            return false;
        };

        let mut question = Question::new(cause);
        if let Some(figures) = own_results {
            question = question.offering_column(Net, figures.column, self.sheet);
        }
        self.questions.doubt(question.offering("Each is the total so far", "results", "running"));
        true
    }

    fn are_standings(&self) -> bool {
        let verdicts = self.columns.players.iter().filter_map(|&at| goes_one_way(&self.column(at)));
        let verdicts: Vec<bool> = verdicts.collect();
        verdicts.len() > 1 && 4 * verdicts.iter().filter(|it| **it).count() >= 3 * verdicts.len()
    }

    /// Results that are never negative, beside a buy-in or in a whole group, may be what was paid out.
    fn check_that_someone_loses(&mut self) {
        let Self { sheet, columns, .. } = *self;
        let net = columns.sum(Net);
        let has_own_signs = [Sign, Loss, CashOut].into_iter().any(|field| columns.has(field));
        let results = net.columns().chain(columns.players.iter().copied());
        let mut numbers =
            results.flat_map(|at| sheet.column(at)).filter_map(|it| rough_number(it.1));
        let has_wins = self.results.iter().flatten().any(|cents| *cents > 0);
        if net.is_computed() || has_own_signs || !has_wins || numbers.any(|number| number < 0.0) {
            return;
        }

        let name = self.result_name();
        let stakes = columns.get(Stakes).filter(|&at| are_figures(sheet.column(at).map(|it| it.1)));
        let question = if columns.has(BuyIn) && columns.has(Net) {
            let answers = vec![Answer::column(CashOut, &net.spelt(sheet)), Answer::column(Net, "")];
            Question::new(format!(
                "{name} is never negative beside a buy-in, so it may be the cash-out"
            ))
            .offering_all("It is the cash-out", answers)
        } else if let Some(stakes) = stakes.filter(|_| columns.has(Net)) {
            let cause = format!(
                "{name} is never negative, so {} may be what was paid for it",
                sheet.quoted(stakes)
            );
            Question::new(cause).offering_sum(Net, &net.and(Term::Minus(stakes)), sheet)
        } else if names(sheet, columns).len() > 1 {
            Question::new("no player's result is ever negative, so they may be cash-outs or points")
        } else {
            return;
        };
        self.questions.doubt(question);
    }

    fn doubt_open(&mut self, figures: &Figures) {
        let name = self.sheet.quoted(figures.column);
        let mut question = Question::new(format!("{name} holds figures, and is not counted"));
        for (field, sum) in self.uses_of(figures) {
            question = question.offering_sum(field, &sum, self.sheet);

            // All that was paid has the further buy-ins in it.
            let is_whole_buy_in = field == BuyIn && !sum.is_computed();
            let further = [Entries, RebuyCount, RebuyCost, AddOnCost].into_iter();
            let further = further.filter(|it| is_whole_buy_in && self.columns.adds(*it));
            if let Some(offer) = question.offers.last_mut() {
                offer.answers.extend(further.map(|field| Answer::column(field, "")));
            }
        }
        self.questions.doubt(question);
    }

    /// The ways in which the column could count. One that may hold another only takes its place.
    fn uses_of(&self, Figures { column, cents }: &Figures) -> Vec<(Field, Sum)> {
        let columns = self.columns;
        let alone = Sum::of(*column);
        let with = |field, term| (field, columns.sum(field).and(term));
        let numbers = || cents.iter().flatten();

        let is_share = self.sheet.headers[*column].text.contains('%');
        if columns.is_wide() || is_share || numbers().next().is_none() {
            return Vec::new();
        }
        let says = self.sheet.headers[*column].field();
        if let Some(field @ (Net | BuyIn | CashOut)) = says {
            return vec![(field, alone)];
        }
        if columns.has(Net) {
            return vec![
                with(Net, Term::Minus(*column)),
                with(Net, Term::Plus(*column)),
                (Net, alone),
            ];
        }
        if numbers().any(|cents| *cents < 0) {
            return vec![(Net, alone)];
        }

        let buy_ins = columns.get(BuyIn).map(|at| self.column(at)).unwrap_or_default();
        let cash_outs = columns.get(CashOut).map(|at| self.column(at)).unwrap_or_default();
        let covers = |whole: &Series, part: &Series| {
            whole.iter().zip(part).all(|(whole, part)| whole.unwrap_or(0) >= part.unwrap_or(0))
        };
        let is_count = numbers().all(|cents| cents % 100 == 0 && *cents <= 2_000);
        let is_paid_in_full = covers(cents, &buy_ins);
        let is_part_of_buy_in = self.holds_whole_buy_in(cents, &buy_ins);

        let mut uses = Vec::new();
        if is_paid_in_full {
            uses.push((BuyIn, alone.clone()));
        } else if !is_part_of_buy_in {
            uses.push(with(BuyIn, Term::Plus(*column)));
        }
        if covers(cents, &cash_outs) && cash_outs.iter().flatten().any(|cents| *cents > 0) {
            uses.push((CashOut, alone.clone()));
        } else if !is_paid_in_full && !is_part_of_buy_in {
            uses.push(with(CashOut, Term::Plus(*column)));
        }
        if is_count && !columns.has(Entries) && !columns.has(RebuyCount) && !is_paid_in_full {
            let has_zero = cents.iter().any(|cents| cents.unwrap_or(0) == 0);
            uses.push((if has_zero { RebuyCount } else { Entries }, alone));
        }
        uses
    }

    /// Whether the buy-in is `prices` once or several times, and exactly once in some row.
    fn holds_whole_buy_in(&self, prices: &Series, buy_ins: &Series) -> bool {
        let pairs = || prices.iter().zip(buy_ins).filter_map(|(price, paid)| price.zip(*paid));
        pairs().any(|(price, paid)| price == paid)
            && pairs().all(|(price, paid)| price > 0 && paid % price == 0)
    }

    /// In a sheet that runs sideways, the columns that are no day.
    fn doubt_aside(&mut self) {
        for row in &self.sheet.aside {
            let cells = || row.cells().skip(1);
            if are_figures(cells()) && !is_numbering(cells(), true) && !cells().all(is_nothing) {
                let name =
                    if row.cell(0).is_empty() { "a column".into() } else { quoted(row.cell(0)) };
                self.questions.doubt(Question::new(format!(
                    "{name} holds figures, but is no day, and is not counted"
                )));
            }
        }
    }
}
