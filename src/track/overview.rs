//! Figures and charts of sessions, ready to be shown.

use std::collections::BTreeMap;

use super::{Currency, Grouping, Money, Result, Session, Stats, refuse};
use crate::report::chart::{Bars, Curve};
use crate::report::{Align, Style, Table, Text, count_of, with_thousands};

/// Fewer sessions than this tell little.
const ENOUGH_SESSIONS: usize = 30;
const MOST_GROUPS: usize = 30;
const NO_LABEL: &str = "(none)";
const HOW_TO_BEGIN: &str = "The log has no finished sessions yet. \
    Start one with sit(\"Bellagio\", 300), or bring in your history with: cardsh import FILE";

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

fn rate(number: f64) -> String {
    with_thousands(&format!("{number:.2}"))
}

/// The figures one below the other, and what to bear in mind about them.
pub fn figures(stats: &Stats) -> Text {
    let percent = |share: f64| format!("{:.1}%", share * 100.0);
    let hourly = stats.hourly.map(|hourly| {
        let interval = stats
            .interval
            .map(|(low, high)| format!("  (95% confidence: {} to {})", rate(low), rate(high)));
        signed(hourly, rate(hourly)).with(Style::Faint, interval.unwrap_or_default())
    });
    let rows = [
        ("sessions", Some(Text::plain(with_thousands(&stats.sessions.to_string())))),
        ("profit", Some(result(stats.profit))),
        ("hours", stats.hours.map(rounded).map(Text::plain)),
        ("hourly", hourly),
        ("sd per hour", stats.sd.map(rate).map(Text::plain)),
        ("max drawdown", stats.max_drawdown.map(amount).map(Text::plain)),
        ("tournament roi", stats.roi.map(|roi| signed(roi, percent(roi)))),
        ("in the money", stats.itm.map(percent).map(Text::plain)),
    ];
    let lines = rows.into_iter().filter_map(|(name, figure)| {
        Some(Text::join([Text::styled(Style::Faint, format!("{name:<14}")), figure?], "  "))
    });
    let caveats = caveats(stats).into_iter().map(|caveat| Text::styled(Style::Warning, caveat));
    Text::join(lines.chain(caveats), "\n")
}

fn caveats(stats: &Stats) -> Vec<String> {
    let timed = stats.sessions.saturating_sub(stats.without_hours);
    let left_out = match (timed, stats.without_hours) {
        (_, 0) => None,
        (0, _) => Some("No session has hours, so there is no hourly rate.".to_owned()),
        (_, count) => Some(format!(
            "The hourly figures leave out {} without hours.",
            count_of(count, "session")
        )),
    };
    let counted = if timed > 0 { timed } else { stats.sessions };
    let few = (1..ENOUGH_SESSIONS).contains(&counted).then(|| {
        format!("Fewer than {ENOUGH_SESSIONS} sessions tell little: luck outweighs skill.")
    });
    left_out.into_iter().chain(few).collect()
}

fn title(subject: &str, currency: Option<Currency>) -> String {
    currency.map_or_else(|| subject.to_owned(), |currency| format!("{subject}, in {currency}"))
}

fn check_some(sessions: &[&Session]) -> Result<()> {
    if sessions.is_empty() {
        refuse!(
            "there are no sessions to plot: record one with sit or add_session, or import some"
        );
    }
    Ok(())
}

/// The cumulative profit.
pub fn curve(sessions: &[&Session]) -> Result<Curve> {
    check_some(sessions)?;
    let totals = Stats::running_profit(sessions)?;
    Ok(Curve {
        title: title("Cumulative profit", totals.last().and_then(|total| total.currency)),
        x_label: "sessions",
        y_label: "profit",
        ends: [sessions[0], sessions[sessions.len() - 1]].map(|session| session.date.to_string()),
        values: std::iter::once(0.0).chain(totals.into_iter().map(Money::to_f64)).collect(),
    })
}

/// The profit of each group.
pub fn bars(sessions: &[&Session], grouping: Grouping) -> Result<Bars> {
    check_some(sessions)?;
    let currency = Stats::of(sessions)?.profit.currency;
    let bars =
        split(sessions, grouping)?.into_iter().map(|(label, it)| (label, it.profit.to_f64()));
    let title = title(&format!("Profit by {}", grouping.name), currency);
    Ok(Bars { title, axis_label: "profit", bars: bars.collect() })
}

/// The figures of each group. Of too many, the earliest or least played are taken together.
fn split(sessions: &[&Session], grouping: Grouping) -> Result<Vec<(String, Stats)>> {
    let mut groups = grouping.split(sessions);
    if groups.len() > MOST_GROUPS {
        let is_period = ["date", "month", "year"].contains(&grouping.name);
        if !is_period {
            groups.sort_by_key(|(_, members)| members.len());
        }
        let rest: Vec<_> = groups.drain(..=groups.len() - MOST_GROUPS).collect();
        let label = format!("({} {})", rest.len(), if is_period { "earlier" } else { "others" });
        groups
            .insert(0, (Some(label), rest.into_iter().flat_map(|(_, members)| members).collect()));
        if !is_period {
            groups.reverse();
        }
    }
    let figures = |(label, members): (Option<String>, Vec<_>)| {
        Ok((label.unwrap_or_else(|| NO_LABEL.into()), Stats::of(&members)?))
    };
    groups.into_iter().map(figures).collect()
}

/// The sessions of each currency, with those that have none first.
pub fn by_currency(sessions: &[Session]) -> BTreeMap<Option<Currency>, Vec<&Session>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for session in sessions {
        parts.entry(session.currency).or_default().push(session);
    }
    parts
}

/// For each currency: the figures, the curve and the split by venue, `width` columns wide.
pub fn report(sessions: &[Session], width: usize) -> Result<Text> {
    let parts = by_currency(sessions);
    let mut blocks = Vec::from_iter(parts.is_empty().then(|| Text::plain(HOW_TO_BEGIN)));
    for (currency, sessions) in &parts {
        let subject = if currency.is_none() && parts.len() > 1 {
            "Results without a currency"
        } else {
            "Results"
        };
        let heading = Text::styled(Style::Strong, title(subject, *currency));
        blocks.push(Text::join([heading, figures(&Stats::of(sessions)?)], "\n"));
        blocks.push(curve(sessions)?.to_text(width));
        if sessions.iter().any(|session| session.labels.venue.is_some()) {
            blocks.push(by_venue(sessions)?);
        }
    }
    Ok(Text::join(blocks, "\n\n"))
}

fn by_venue(sessions: &[&Session]) -> Result<Text> {
    let numbers = ["sessions", "hours", "profit", "hourly"].map(|title| (title, Align::Right));
    let mut table = Table::new([("venue", Align::Left)].into_iter().chain(numbers));
    for (venue, stats) in split(sessions, Grouping::VENUE)? {
        table.add_row([
            Text::plain(venue),
            Text::plain(with_thousands(&stats.sessions.to_string())),
            Text::plain(stats.hours.map(rate).unwrap_or_default()),
            signed(stats.profit.to_f64(), with_thousands(&stats.profit.figure_with_cents())),
            stats.hourly.map(|hourly| signed(hourly, rate(hourly))).unwrap_or_default(),
        ]);
    }
    Ok(table.to_text())
}
