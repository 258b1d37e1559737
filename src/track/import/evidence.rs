//! What the file's other columns say about the one that is taken for the result.

use super::ImportOptions;
use super::fields::Field;
use super::rows::{Entry, Reader};
use super::sheet::is_nothing;
use super::summary::Summary;
use super::transfers::signed_amount;
use crate::guard;
use crate::track::number::{DecimalMark, Figure};
use crate::track::words::{is_among, keyword, quoted, words_of};
use crate::track::{Result, refuse};

pub const BALANCES: &str = "balance bankroll saldo kontostand guthaben solde 残高";
const RUNNING: &str = "cumulative cumulated cum running accumulated kumuliert ytd";
/// The words in the headers of columns that may bear on a result.
const EXTRAS: &str = "rake fee fees tip tips expense expenses cost costs commission ticket tickets \
                      addon addons rebuy rebuys reentry reentries bounty bounties gebühr comisión taxa";

pub fn says(header: &str, list: &str) -> bool {
    words_of(header).iter().any(|word| {
        is_among(word, list) || list.split(' ').any(|it| it.len() > 6 && word.ends_with(it))
    })
}

/// Holds the results against any balance, and looks whether they are a running total.
pub fn weigh(
    entries: &[Entry],
    reader: &Reader,
    options: &ImportOptions,
    summary: &mut Summary,
) -> Result<()> {
    let Reader { sheet, columns, .. } = reader;
    if columns.is_guarded() || columns.is_ledger() {
        return Ok(());
    }
    let results: Vec<i64> =
        entries.iter().map(|entry| signed_amount(&entry.draft).cents()).collect();
    let result_column = columns.get(Field::Net).map(|column| sheet.headers[column].text.as_str());
    let mut is_running_total =
        result_column.is_some_and(|header| says(header, RUNNING) || says(header, BALANCES));
    let differences: Vec<Option<i64>> =
        entries.iter().map(|it| Some(it.draft.difference().ok()??.cents())).collect();
    let totals: Vec<Option<i64>> = results.iter().copied().map(Some).collect();
    is_running_total |= Fit::of(&totals, &differences).is_proof(2);
    let mut is_borne_out = differences == totals;

    for column in (0..sheet.headers.len()).filter(|&column| !columns.is_used(column)) {
        guard::check()?;
        let cells =
            entries.iter().map(|entry| cents(entry.row.cell(column), reader.conventions.decimal));
        let numbers: Vec<Option<i64>> = cells.collect();
        let header = &sheet.headers[column].text;
        let name = quoted(&sheet.title(column));
        let is_balance = says(header, BALANCES) || says(header, RUNNING);
        let least = if is_balance { 1 } else { 3 };
        // A transfer's sign says nothing: a withdrawal may be written either way.
        let played = |sign: i64| -> Vec<Option<i64>> {
            entries
                .iter()
                .zip(&results)
                .map(|(entry, net)| entry.transfer.is_none().then_some(sign * net))
                .collect()
        };
        let fit = Fit::of(&numbers, &played(1));
        let gaps: Vec<Option<i64>> =
            numbers.iter().zip(&results).map(|(it, net)| Some((*it)? - net)).collect();
        if fit.is_proof(least) {
            is_borne_out = true;
        } else if Fit::of(&numbers, &played(-1)).is_proof(least) {
            reversed(&name, reader, options, summary)?;
        } else if Fit::of(&totals, &numbers).is_proof(2)
            || (is_balance
                && gaps.iter().flatten().count() > 1
                && gaps.windows(2).all(|it| it[0] == it[1]))
        {
            is_running_total = true;
        } else if is_balance && 2 * fit.matches < fit.steps {
            summary.warn(format!(
                "{name} does not move by the results as they are read: check the columns"
            ));
        } else if !is_balance && numbers != totals && may_bear_on_money(column, entries, reader) {
            summary.warn(match result_column.map(quoted) {
                Some(net) => format!(
                    "{name} is not counted, but may bear on the money: if {net} leaves it out, \
                     give the sheet a column with the whole result, and add --column net=HEADER"
                ),
                None => format!(
                    "{name} is not counted, but may bear on the money: if it holds amounts, add \
                     --column addon_cost={name} for what was paid, or --column bounty={name} for what was won; \
                     if not, give the sheet a column of its amounts"
                ),
            });
        }
    }
    let sessions = entries.iter().zip(&results).filter(|(entry, _)| entry.transfer.is_none());
    if are_standings(entries, reader) {
        summary.warn(
            "the players' columns each drift one way, as a running total does, and the sum of those is no \
             profit; if they are standings, import a sheet with each night's own results",
        );
    } else if is_running_total
        || (!is_borne_out && drifts(&Vec::from_iter(sessions.map(|(_, net)| *net as f64))))
    {
        summary.warn(format!(
            "{} looks like a running total, and the sum of those is no profit; if it is one, \
             choose each session's own result with --column net=HEADER",
            result_column.map_or("the result".into(), quoted)
        ));
    }
    Ok(())
}

/// By its header, or by its currency where the result is worked out from other columns.
fn may_bear_on_money(column: usize, entries: &[Entry], reader: &Reader) -> bool {
    let Reader { sheet, columns, .. } = reader;
    let header = &sheet.headers[column];
    let sessions = entries.iter().filter(|entry| entry.transfer.is_none());
    let mut cells = sessions
        .map(|entry| entry.row.cell(column))
        .filter(|it| !is_nothing(it) && !is_among(&keyword(it), "no false"));
    let is_named = says(&header.text, EXTRAS) || says(&header.word, EXTRAS);
    let is_rate =
        header.text.contains(['/', '%']) || says(&header.text, "per hourly pool guarantee gtd");
    let is_open = !columns.has(Field::Net) && !is_rate;
    let is_money =
        |cell| Figure::read(cell).is_some_and(|it| it.currency.or(header.currency).is_some());
    !columns.is_from_tracker
        && columns.players.is_empty()
        && cells.any(|cell| is_named || (is_open && is_money(cell)))
}

/// Whether nearly every player's column goes most of its way in one direction.
fn are_standings(entries: &[Entry], reader: &Reader) -> bool {
    let drifts_one_way = |&column: &usize| {
        let cells =
            entries.iter().filter_map(|it| cents(it.row.cell(column), reader.conventions.decimal));
        let numbers: Vec<f64> = cells.map(|cents| cents as f64).collect();
        let way: f64 = numbers.windows(2).map(|it| (it[1] - it[0]).abs()).sum();
        (numbers.len() >= 4 && way > 0.0)
            .then(|| (numbers[numbers.len() - 1] - numbers[0]).abs() >= 0.7 * way)
    };
    let verdicts: Vec<bool> = reader.columns.players.iter().filter_map(drifts_one_way).collect();
    verdicts.len() > 1 && 4 * verdicts.iter().filter(|it| **it).count() >= 3 * verdicts.len()
}

fn cents(cell: &str, mark: DecimalMark) -> Option<i64> {
    Some(Figure::read(cell)?.to_amount(mark, false)?.0.cents())
}

fn reversed(
    balance: &str,
    reader: &Reader,
    options: &ImportOptions,
    summary: &mut Summary,
) -> Result<()> {
    let title = |field| reader.columns.get(field).map(|column| quoted(&reader.sheet.title(column)));
    let doubt = format!(
        "{balance} falls where the results would be wins, and rises where they would be losses"
    );
    if options.columns.iter().any(|(field, _)| Field::AMOUNTS.contains(field)) {
        summary.warn(format!("{doubt}: check the columns"));
        return Ok(());
    }
    match (title(Field::BuyIn), title(Field::CashOut), title(Field::Net)) {
        (_, _, Some(net)) => {
            refuse!("{doubt}: turn the signs under {net} round, or insist with --column net={net}")
        }
        (paid, received, None) => refuse!(
            "{doubt}: add --column buy_in={} --column cash_out={}",
            received.unwrap_or_default(),
            paid.unwrap_or_default()
        ),
    }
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
fn drifts(numbers: &[f64]) -> bool {
    let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
    let spread: f64 = numbers.iter().map(|it| (it - mean).powi(2)).sum();
    let steps: f64 = numbers.windows(2).map(|it| (it[1] - it[0]).powi(2)).sum();
    numbers.len() >= 10 && steps < 0.6 * spread
}
