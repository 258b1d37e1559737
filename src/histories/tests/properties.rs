//! What must hold for any hand, and for any bytes.

use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::test_runner::RngSeed;

use super::summaries::{GG, STARS};
use super::{ALL_IN, read_as};

const NAMES: [&str; 8] = ["ann", "ann 2", "a: b", "(x) [y]", "77", "zoë", "$5 \"k\"", "Total"];

/// A hand, and what each of its players netted.
#[derive(Debug, Clone)]
struct Played {
    lines: Vec<String>,
    nets: Vec<(&'static str, i64)>,
}

fn dollars(cents: i64) -> String {
    format!("${}.{:02}", cents / 100, cents % 100)
}

/// Each street is a list of turns: a seat, and by how much it raises. Nought is a call.
fn play(
    names: Vec<&'static str>,
    ante: i64,
    streets: Vec<Vec<(Index, i64)>>,
    winner: Index,
) -> Played {
    let mut lines = vec![
        "PokerStars Hand #1: Hold'em No Limit ($1/$2) - 2026/02/06 4:00:00 ET".to_owned(),
        "Table 'Elm' 9-max Seat #1 is the button".to_owned(),
    ];
    lines.extend(
        (1..).zip(&names).map(|(seat, name)| format!("Seat {seat}: {name} ($900 in chips)")),
    );
    lines.extend(names.iter().map(|name| format!("{name}: posts the ante {}", dollars(ante))));

    let mut paid = vec![ante; names.len()];
    let marks = ["HOLE CARDS ***", "FLOP *** [2c 3c 4c]", "TURN *** [2c 3c 4c] [5c]"];
    for (mark, turns) in marks.iter().zip(streets) {
        lines.push(format!("*** {mark}"));
        let mut live = vec![0; names.len()];
        let mut top = 0;
        for (seat, raise) in turns {
            let seat = seat.index(names.len());
            let action = match raise {
                0 => format!("calls {}", dollars(top - live[seat])),
                _ => format!("raises {} to {}", dollars(raise), dollars(top + raise)),
            };
            lines.push(format!("{}: {action}", names[seat]));
            top += raise;
            paid[seat] += top - live[seat];
            live[seat] = top;
        }
    }

    let pot: i64 = paid.iter().sum();
    let rake = pot / 20;
    let winner = winner.index(names.len());
    lines.push(format!("{} collected {} from pot", names[winner], dollars(pot - rake)));
    lines.push("*** SUMMARY ***".to_owned());
    lines.push(format!("Total pot {} | Rake {}", dollars(pot), dollars(rake)));

    paid[winner] -= pot - rake;
    Played { lines, nets: names.into_iter().zip(paid.iter().map(|paid| -paid)).collect() }
}

fn played() -> impl Strategy<Value = Played> {
    let names = subsequence(NAMES.to_vec(), 2..=6).prop_shuffle();
    let turn = (any::<Index>(), prop_oneof![Just(0), 1..2_000_i64]);
    let streets = prop::collection::vec(prop::collection::vec(turn, 0..6), 1..=3);
    (names, 1..50_i64, streets, any::<Index>())
        .prop_map(|(names, ante, streets, winner)| play(names, ante, streets, winner))
}

fn net_of(name: &str, text: &str) -> Option<i64> {
    Some(read_as(text, Some(name)).unwrap().0.first()?.net.cents())
}

/// Parts of histories, which get further than random bytes do.
fn scrap() -> impl Strategy<Value = Vec<u8>> {
    let all = [ALL_IN, STARS, GG].concat().into_bytes();
    let part = (0..all.len() - 60, 0..60_usize)
        .prop_map(move |(at, length)| all[at..at + length].to_vec());
    prop_oneof![part, any::<[u8; 2]>().prop_map(Vec::from), "[9,.]{1,24}".prop_map(Vec::from)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_players_net_is_read(hand in played(), line_end in " ?(\n|\r\n|\r)") {
        for (name, net) in &hand.nets {
            prop_assert_eq!(net_of(name, &hand.lines.join(&line_end)), Some(*net));
        }
    }

    #[test]
    fn a_lost_line_never_changes_a_net(mut hand in played(), lost: Index) {
        hand.lines.remove(lost.index(hand.lines.len()));
        for (name, net) in &hand.nets {
            prop_assert!(net_of(name, &hand.lines.join("\n")).is_none_or(|read| read == *net));
        }
    }

    #[test]
    fn no_bytes_panic(edits in prop::collection::vec((any::<Index>(), 0..9_usize, scrap()), 1..8)) {
        let mut bytes = [ALL_IN, STARS, GG].concat().into_bytes();
        for (at, length, scrap) in edits {
            let at = at.index(bytes.len() - length);
            bytes.splice(at..at + length, scrap);
        }

        let (hands, findings) = read_as(&bytes, Some("otter 9")).unwrap();
        prop_assert_eq!(hands.len(), findings.hands);
    }
}
