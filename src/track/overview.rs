//! Figures and charts of sessions, ready to be shown.

use std::collections::BTreeSet;

use super::{
    Bankroll, Currency, FieldValue, Grouping, Money, Result, Session, Stats, TransactionKind,
    refuse,
};
use crate::report::chart::{Bars, Chart, Curve};
use crate::report::{Figures, Style, Text, count_of, with_thousands};

/// Fewer sessions than this tell little.
const ENOUGH_SESSIONS: usize = 30;
const MOST_GROUPS: usize = 30;
const NO_LABEL: &str = "(none)";

/// `1,250.50 EUR`.
pub fn amount(money: Money) -> String {
    with_thousands(&money.to_string())
}

/// A result, coloured by its sign: `+315`.
pub fn result(money: Money) -> Text {
    signed(money.to_f64(), amount(money))
}

pub fn signed(number: f64, written: String) -> Text {
    match number {
        _ if number > 0.0 => Text::styled(Style::Good, format!("+{written}")),
        _ if number < 0.0 => Text::styled(Style::Bad, written),
        _ => Text::plain(written),
    }
}

/// At most two decimals, and none that are zero.
pub fn rounded(number: f64) -> String {
    with_thousands(&((number * 100.0).round() / 100.0 + 0.0).to_string())
}

pub(super) fn rate(number: f64) -> String {
    with_thousands(&format!("{number:.2}"))
}

pub fn figures(stats: &Stats) -> Figures {
    let percent = |share: f64| format!("{:.1}%", share * 100.0);
    let hourly = stats.hourly.map(|hourly| {
        let in_words = |(low, high)| format!("  (95% confidence: {} to {})", rate(low), rate(high));
        signed(hourly, rate(hourly))
            .with(Style::Faint, stats.interval.map_or(String::new(), in_words))
    });
    let rows = [
        ("sessions", Some(Text::plain(with_thousands(&stats.sessions.to_string())))),
        ("profit", Some(result(stats.profit))),
        ("hours", stats.hours.map(rounded).map(Text::plain)),
        ("hourly", hourly),
        ("bb per hour", stats.bb_per_hour.map(|it| signed(it, rate(it)))),
        ("sd per hour", stats.sd.map(rate).map(Text::plain)),
        ("max drawdown", stats.max_drawdown.map(amount).map(Text::plain)),
        ("tournament roi", stats.roi.map(|roi| signed(roi, percent(roi)))),
        ("in the money", stats.itm.map(percent).map(Text::plain)),
    ];
    Figures::new(rows, caveats(stats))
}

/// The bankroll, and the risk of losing it if that is known.
pub fn balance(bankroll: &Bankroll, risk_of_ruin: Option<f64>) -> Figures {
    let sums = TransactionKind::ALL.into_iter().zip(bankroll.sums);
    let sums = sums.map(|(kind, sum)| {
        (kind.plural(), (sum.to_f64() != 0.0).then(|| Text::plain(amount(sum))))
    });
    let rest = [
        ("results", Some(result(bankroll.results))),
        ("balance", Some(Text::styled(Style::Strong, amount(bankroll.balance)))),
        ("risk of ruin", risk_of_ruin.map(|risk| Text::plain(format!("{:.1}%", risk * 100.0)))),
    ];
    Figures::new(sums.chain(rest), conversion_note(&bankroll.converted))
}

fn caveats(stats: &Stats) -> Vec<String> {
    let mut notes: Vec<_> = conversion_note(&stats.converted).into_iter().collect();
    let timed = stats.sessions.saturating_sub(stats.without_hours);
    if stats.without_hours > 0 {
        let left_out = count_of(stats.without_hours, "session");
        notes.push(match (timed, stats.hours) {
            (0, Some(_)) => "Under a minute of play gives no hourly rate.".into(),
            (0, None) => "No session has hours, so there is no hourly rate.".into(),
            _ => format!("The hourly figures leave out {left_out} without hours."),
        });
    }
    if stats.bb_per_hour.is_some() && stats.without_blinds > stats.without_hours {
        let left_out = count_of(stats.without_blinds, "session");
        notes.push(format!("The bb per hour leave out {left_out} without hours or blinds."));
    }
    let counted = if timed > 0 { timed } else { stats.sessions };
    if (1..ENOUGH_SESSIONS).contains(&counted) {
        notes.push(format!(
            "Fewer than {ENOUGH_SESSIONS} sessions tell little: luck outweighs skill."
        ));
    }
    notes
}

fn codes(currencies: &BTreeSet<Currency>) -> Option<String> {
    let codes: Vec<&str> = currencies.iter().map(Currency::code).collect();
    (!codes.is_empty()).then(|| codes.join(", "))
}

fn conversion_note(converted: &BTreeSet<Currency>) -> Option<String> {
    codes(converted).map(|codes| format!("Amounts in {codes} are converted at your rates."))
}

/// Refuses if there is nothing to plot.
fn chart_title(subject: &str, sessions: &[&Session]) -> Result<String> {
    if sessions.is_empty() {
        refuse!(
            "there are no sessions to plot: record one with sit or add_session, or import some"
        );
    }
    let stats = Stats::of(sessions)?;
    let converted = codes(&stats.converted).map(|codes| format!(" ({codes} converted)"));
    Ok(title(subject, stats.profit.currency) + converted.unwrap_or_default().as_str())
}

pub(super) fn title(subject: &str, currency: Option<Currency>) -> String {
    currency.map_or_else(|| subject.to_owned(), |currency| format!("{subject}, in {currency}"))
}

/// The cumulative profit.
pub fn curve(sessions: &[&Session]) -> Result<Chart> {
    let title = chart_title("Cumulative profit", sessions)?;
    let totals = Stats::running_profit(sessions)?;
    let name = |session: &Session| session.day().map(|day| day.to_string());
    let dated = name(sessions[0]).zip(name(sessions[sessions.len() - 1]));
    Ok(Chart::Curve(Curve {
        title,
        x_label: "sessions",
        y_label: "profit",
        ends: dated.unwrap_or_else(|| ("start".into(), count_of(sessions.len(), "session"))).into(),
        is_counted: true,
        has_zero: true,
        lines: vec![(
            String::new(),
            [0.0].into_iter().chain(totals.into_iter().map(Money::to_f64)).collect(),
        )],
    }))
}

/// The profit of each group.
pub fn bars(sessions: &[&Session], grouping: &Grouping) -> Result<Chart> {
    let title = chart_title(&format!("Profit by {}", grouping.name), sessions)?;
    let bars =
        split(sessions, grouping)?.into_iter().map(|(label, it)| (label, it.profit.to_f64()));
    Ok(Chart::Bars(Bars { title, axis_label: "profit", bars: bars.collect() }))
}

/// The figures of each group. Of too many, the earliest or least played are taken together.
pub(super) fn split(sessions: &[&Session], grouping: &Grouping) -> Result<Vec<(String, Stats)>> {
    let mut groups = grouping.split(sessions);
    if groups.len() > MOST_GROUPS {
        let is_period = grouping.is_by_period();
        if !is_period {
            groups.sort_by_key(|(_, members)| members.len());
        }
        let rest: Vec<_> = groups.drain(..=groups.len() - MOST_GROUPS).collect();
        let label = format!("({} {})", rest.len(), if is_period { "earlier" } else { "others" });
        let members = rest.into_iter().flat_map(|(_, members)| members).collect();
        groups.insert(0, (Some(FieldValue::Text(label)), members));
        if !is_period {
            groups.reverse();
        }
    }
    let figures = |(label, members): (Option<FieldValue>, Vec<_>)| {
        Ok((label.map_or_else(|| NO_LABEL.into(), |label| label.to_string()), Stats::of(&members)?))
    };
    groups.into_iter().map(figures).collect()
}
