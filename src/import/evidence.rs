//! What the file's other columns say about the one that is taken for the result.

use super::fields::Field;
use super::rows::{Entry, Reader};
use super::sheet::is_nothing;
use super::summary::Summary;
use super::transfers::signed_amount;
use crate::guard;
use crate::track::number::Figure;
use crate::track::words::{is_among, keyword, words_of};
use crate::track::{Amount, Result, refuse};

pub const BALANCES: &str = "balance bankroll saldo kontostand guthaben solde 残高";
const RUNNING: &str = "cumulative cumulated cum running accumulated kumuliert ytd";
/// The words in the headers of columns that may bear on a result.
const EXTRAS: &str = "rake fee fees tip tips expense expenses cost costs commission ticket tickets \
                      addon addons rebuy rebuys reentry reentries bounty bounties gebühr comisión taxa";

/// The words in the headers of amounts that are no part of a result.
const STATISTICS: &str = "per hourly pool guarantee gtd pot avg average biggest largest max min";

pub fn says(header: &str, list: &str) -> bool {
    words_of(header).iter().any(|word| {
        is_among(word, list) || list.split(' ').any(|it| it.len() > 6 && word.ends_with(it))
    })
}

impl Reader<'_> {
    /// Holds the results against any balance, and looks whether they are a running total.
    pub fn weigh(&self, entries: &[Entry], summary: &mut Summary) -> Result<()> {
        let Reader { sheet, columns, .. } = self;
        if columns.is_guarded() || columns.is_ledger() {
            return Ok(());
        }
        let each = |value: fn(&Entry) -> Option<Amount>| {
            entries.iter().map(|entry| Some(value(entry)?.cents())).collect::<Vec<_>>()
        };
        let results = each(|it| Some(signed_amount(&it.draft)));
        let differences = each(|it| it.draft.difference().ok()?);
        // A transfer's sign says nothing: a withdrawal may be written either way.
        let played = each(|it| it.transfer.is_none().then(|| signed_amount(&it.draft)));
        let reversed: Vec<_> = played.iter().map(|it| Some(-(*it)?)).collect();
        // What the net takes off beyond the buy-in.
        let deducted = each(|Entry { draft, .. }| {
            draft.cash_out.unwrap_or_default().minus(draft.buy_in?).ok()?.minus(draft.net?).ok()
        });
        let says_balance = |at| [BALANCES, RUNNING].iter().any(|it| says(&sheet.title(at), it));
        let net = columns.get(Field::Net);
        let mut is_running_total =
            net.is_some_and(says_balance) || Fit::of(&results, &differences).is_proof(2);
        let mut is_borne_out = differences == results;

        for column in columns.spare(sheet) {
            guard::check()?;
            let numbers = self.cents_in(column, entries);
            let name = sheet.quoted(column);
            let is_balance = says_balance(column);
            let fit = Fit::of(&numbers, &played);
            let gaps: Vec<_> =
                numbers.iter().zip(&results).map(|(a, b)| Some((*a)? - (*b)?)).collect();
            let keeps_pace =
                gaps.len() > 1 && gaps.iter().all(|gap| gap.is_some() && *gap == gaps[0]);
            let is_in_net = |(number, gap): (&Option<i64>, &Option<i64>)| {
                gap.is_some_and(|gap| gap.abs() == number.unwrap_or(0).abs())
            };
            let is_counted = numbers == results || numbers.iter().zip(&deducted).all(is_in_net);
            if fit.is_proof(1) {
                is_borne_out |= is_balance || fit.matches >= 3;
            } else if Fit::of(&numbers, &reversed).is_proof(if is_balance { 1 } else { 3 }) {
                self.doubt_signs(&name, summary)?;
            } else if Fit::of(&results, &numbers).is_proof(2) || (is_balance && keeps_pace) {
                is_running_total = true;
            } else if is_balance && 2 * fit.matches < fit.steps {
                summary.warn(format!(
                    "{name} does not move by the results as they are read: check the columns"
                ));
            } else if !is_balance && !is_counted && self.may_bear_on_money(column, entries) {
                let advice = match net.map(|at| sheet.quoted(at)) {
                    Some(net) => format!(
                        "if {net} leaves it out, give the sheet a column with the whole result, \
                         and add --column net=HEADER"
                    ),
                    None => format!(
                        "if it holds amounts, add --column addon_cost={name} for what was paid, or --column \
                         bounty={name} for what was won; if not, give the sheet a column of its amounts"
                    ),
                };
                summary.warn(format!("{name} is not counted, but may bear on the money: {advice}"));
            }
        }
        let verdicts = columns.players.iter().map(|&at| goes_one_way(&self.cents_in(at, entries)));
        let verdicts: Vec<_> = verdicts.flatten().collect();
        if verdicts.len() > 1 && 4 * verdicts.iter().filter(|it| **it).count() >= 3 * verdicts.len()
        {
            summary.warn(
                "the players' columns each drift one way, as a running total does, and the sum of those is no \
                 profit; if they are standings, import a sheet with each night's own results",
            );
        } else if is_running_total || (!is_borne_out && drifts(&played)) {
            summary.warn(format!(
                "{} looks like a running total, and the sum of those is no profit; if it is one, \
                 choose each session's own result with --column net=HEADER",
                net.map_or("the result".into(), |at| sheet.quoted(at))
            ));
        }
        Ok(())
    }

    fn cents_in(&self, column: usize, entries: &[Entry]) -> Vec<Option<i64>> {
        let amount = |cell| Figure::read(cell)?.to_amount(self.conventions.decimal, false);
        entries.iter().map(|entry| Some(amount(entry.row.cell(column))?.0.cents())).collect()
    }

    /// By its header, or by its currency where the result is worked out from other columns.
    fn may_bear_on_money(&self, column: usize, entries: &[Entry]) -> bool {
        let header = &self.sheet.headers[column];
        let columns = self.columns;
        let is_named = says(&header.text, EXTRAS) || says(&header.word, EXTRAS);
        let is_statistic = header.text.contains(['/', '%']) || says(&header.text, STATISTICS);
        let is_open = !columns.has(Field::Net) && !is_statistic;
        let is_money =
            |cell| Figure::read(cell).is_some_and(|it| it.currency.or(header.currency).is_some());
        let cells = entries.iter().filter(|it| it.transfer.is_none()).map(|it| it.row.cell(column));
        let mut filled = cells.filter(|it| !is_nothing(it) && !is_among(&keyword(it), "no false"));
        let is_own_sheet = !columns.is_from_tracker && columns.players.is_empty();
        is_own_sheet && (is_named || is_open) && filled.any(|cell| is_named || is_money(cell))
    }

    /// Refuses results that go against the `balance`, unless the user has chosen their columns.
    fn doubt_signs(&self, balance: &str, summary: &mut Summary) -> Result<()> {
        let title = |field| self.columns.get(field).map(|column| self.sheet.quoted(column));
        let doubt = format!(
            "{balance} falls where the results would be wins, and rises where they would be losses"
        );
        if self.options.columns.iter().any(|(field, _)| Field::AMOUNTS.contains(field)) {
            summary.warn(format!("{doubt}: check the columns"));
            return Ok(());
        } else if let Some(net) = title(Field::Net) {
            refuse!("{doubt}: turn the signs under {net} round, or insist with --column net={net}");
        }
        let [paid, received] =
            [Field::BuyIn, Field::CashOut].map(|it| title(it).unwrap_or_default());
        refuse!("{doubt}: add --column buy_in={received} --column cash_out={paid}")
    }
}

/// Whether the numbers go most of their way in one direction, if there are enough to tell.
fn goes_one_way(numbers: &[Option<i64>]) -> Option<bool> {
    let numbers: Vec<_> = numbers.iter().flatten().map(|cents| *cents as f64).collect();
    let way: f64 = numbers.windows(2).map(|it| (it[1] - it[0]).abs()).sum();
    let distance = (numbers.last()? - numbers[0]).abs();
    (numbers.len() >= 4 && way > 0.0).then_some(distance >= 0.7 * way)
}

/// How well one series is the running total of another, down the file or up it.
struct Fit {
    /// The steps on which both are known and something moves.
    steps: usize,
    matches: usize,
}

impl Fit {
    fn of(totals: &[Option<i64>], parts: &[Option<i64>]) -> Self {
        let fit = |is_newest_first: bool| {
            let steps = (1..totals.len()).filter_map(|at| {
                let (earlier, later) = if is_newest_first { (at, at - 1) } else { (at - 1, at) };
                Some((totals[later]? - totals[earlier]?, parts[later]?))
                    .filter(|step| *step != (0, 0))
            });
            let matches = steps.clone().filter(|(moved, part)| moved == part).count();
            Fit { steps: steps.count(), matches }
        };
        std::cmp::max_by_key(fit(false), fit(true), |fit| fit.matches)
    }

    fn is_proof(&self, least: usize) -> bool {
        self.matches >= least && 5 * self.matches >= 4 * self.steps
    }
}

/// Whether each number is near the one before it, as results never are. This is Durbin and Watson's
/// ratio: about 2 for independent numbers, and near 0 for their running total.
fn drifts(numbers: &[Option<i64>]) -> bool {
    let numbers: Vec<_> = numbers.iter().flatten().map(|cents| *cents as f64).collect();
    let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
    let spread: f64 = numbers.iter().map(|it| (it - mean).powi(2)).sum();
    let steps: f64 = numbers.windows(2).map(|it| (it[1] - it[0]).powi(2)).sum();
    numbers.len() >= 10 && steps < 0.6 * spread
}
