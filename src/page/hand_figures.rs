//! The statistics of online hands, as a document.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use crate::histories::{HandGrouping, HandStats, HandTally, Reader, Result};
use crate::report::{Align, Block, Document, Figures, Table, Text, fixed, with_thousands};
use crate::track::{Exchange, overview};

const GROUPINGS: [Option<HandGrouping>; 3] =
    [None, Some(HandGrouping::Position), Some(HandGrouping::Stakes)];
/// How many of the [`figures`] a table has.
const IN_TABLE: usize = 5;

/// Each currency has figures of its own, so that no rate is needed.
pub fn document(mut reader: Reader, zone: &TimeZone) -> Result<Document> {
    let new_tallies = || GROUPINGS.map(|grouping| HandTally::new(grouping, zone.clone()));
    let mut by_currency = BTreeMap::new();
    while let Some(hand) = reader.next_hand()? {
        let Some(currency) = hand.currency() else { continue };
        for tally in by_currency.entry(currency).or_insert_with(new_tallies) {
            tally.add(&hand)?;
        }
    }

    let mut blocks = Vec::new();
    for (currency, tallies) in by_currency {
        for (grouping, tally) in GROUPINGS.into_iter().zip(tallies) {
            let groups = tally.finish(&Exchange::default())?;
            let Some(grouping) = grouping else {
                blocks.extend(groups.iter().map(|(_, stats)| Block::Figures {
                    heading: format!("The cash hands in these files, in {currency}"),
                    figures: Figures::new(figures(stats), []),
                }));
                continue;
            };

            let titles = figures(&HandStats::default()).map(|(title, _)| (title, Align::Right));
            let first = (grouping.name(), Align::Left);
            let mut table = Table::new([first].into_iter().chain(titles).take(1 + IN_TABLE));
            for (group, stats) in &groups {
                let label = Text::plain(group.map(|it| it.to_string()).unwrap_or_default());
                let cells = figures(stats).map(|(_, figure)| figure.unwrap_or_default());
                table.add_row([label].into_iter().chain(cells).take(1 + IN_TABLE));
            }
            blocks.push(Block::Table { heading: format!("By {}", grouping.name()), table });
        }
    }
    Ok(Document { blocks })
}

fn figures(stats: &HandStats) -> [(&'static str, Option<Text>); 9] {
    let percent = |share: Option<f64>| share.map(|it| Text::plain(fixed(100.0 * it, 0) + "%"));
    let rate = stats.bb_per_100().map(|rate| Text::plain(with_thousands(&fixed(rate, 1))));
    [
        ("hands", Some(Text::plain(with_thousands(&stats.hands.to_string())))),
        ("net", Some(overview::result(stats.net))),
        ("bb/100", rate),
        ("VPIP", percent(stats.vpip.fraction())),
        ("PFR", percent(stats.pfr.fraction())),
        ("3-bet", percent(stats.three_bet.fraction())),
        ("went to showdown", percent(stats.wtsd.fraction())),
        ("won at showdown", percent(stats.wsd.fraction())),
        ("net with all-ins at their equity", Some(overview::result(stats.worth))),
    ]
}
