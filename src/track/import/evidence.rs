//! What the file's other columns say about the one that is taken for the result.

use super::ImportOptions;
use super::columns::Columns;
use super::fields::Field;
use super::rows::{Entry, Reader};
use super::sheet::{Row, Sheet, is_nothing};
use super::summary::Summary;
use super::transfers::{Labelling, signed_amount};
use crate::guard;
use crate::track::number::{DecimalMark, Figure};
use crate::track::words::{is_among, keyword, quoted, words_of};
use crate::track::{Result, refuse};

const BALANCES: &str = "balance bankroll saldo kontostand guthaben solde 残高";
const RUNNING: &str = "cumulative cumulated cum running accumulated kumuliert ytd";
/// What an account's history calls the rows on which money is paid in, and those on which it comes back.
const STAKES: [&str; 5] = ["buyin", "registration", "entryfee", "sitdown", "jointable"];
const RETURNS: [&str; 11] = [
    "won",
    "winning",
    "prize",
    "cashout",
    "payout",
    "leavetable",
    "standup",
    "bounty",
    "rebuy",
    "reentry",
    "addon",
];

fn says(header: &str, list: &str) -> bool {
    words_of(header).iter().any(|word| {
        is_among(word, list) || list.split(' ').any(|it| it.len() > 6 && word.ends_with(it))
    })
}

/// Refuses a file that has a row for each buy-in and another for each prize.
pub fn refuse_account_history(sheet: &Sheet, columns: &Columns) -> Result<()> {
    const SAMPLE: usize = 2_000;
    let is_filled =
        |row: &Row, field| columns.get(field).is_some_and(|at| !is_nothing(row.cell(at)));
    let labelling = Labelling::of(sheet, columns);
    let rows = sheet.rows.iter().take(SAMPLE).filter(|row| row.dates() > 0);
    let rows: Vec<&Row> = rows.filter(|row| labelling.read(row, columns).is_none()).collect();
    if columns.is_export()
        || rows.iter().any(|row| is_filled(row, Field::BuyIn) && is_filled(row, Field::CashOut))
    {
        return Ok(());
    }
    let has_balance = sheet.headers.iter().any(|header| says(&header.text, BALANCES));
    let is_history = |column: &usize| {
        let labels =
            rows.iter().map(|row| row.cell(*column)).filter(|it| it.contains(char::is_alphabetic));
        let labels: Vec<String> =
            labels.filter(|it| it.split(' ').count() <= 6).map(keyword).collect();
        let count = |words: &[&str]| {
            labels.iter().filter(|it| words.iter().any(|word| it.contains(word))).count()
        };
        let (stakes, returns) = (count(&STAKES), count(&RETURNS));
        stakes > 0 && (returns > 0 || has_balance) && 2 * (stakes + returns) > rows.len()
    };
    // A player's own notes may well speak of buy-ins.
    let mut candidates =
        (0..sheet.headers.len()).filter(|&at| has_balance || columns.get(Field::Note) != Some(at));
    if candidates.any(|column| is_history(&column)) {
        refuse!(
            "it is an account's history, with a transaction for each buy-in and each prize, not a list \
             of sessions; a script can read it with read_csv, and sum its rows up"
        );
    }
    Ok(())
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
        if numbers.iter().flatten().count() < 2 {
            continue;
        }
        let name = quoted(&sheet.title(column));
        let is_balance = says(&sheet.headers[column].text, BALANCES)
            || says(&sheet.headers[column].text, RUNNING);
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
            || (is_balance && gaps.windows(2).all(|it| it[0] == it[1]))
        {
            is_running_total = true;
        } else if is_balance && 2 * fit.matches < fit.steps {
            summary.warn(format!(
                "{name} does not move by the results as they are read: check the columns"
            ));
        }
    }
    let sessions = entries.iter().zip(&results).filter(|(entry, _)| entry.transfer.is_none());
    if is_running_total
        || (!is_borne_out && drifts(&Vec::from_iter(sessions.map(|(_, net)| *net as f64))))
    {
        summary.warn(format!(
            "{} looks like a running total, and the sum of those is no profit; if it is one, undo() the \
             import and choose each session's own result with --column net=HEADER",
            result_column.map_or("the result".into(), quoted)
        ));
    }
    Ok(())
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
