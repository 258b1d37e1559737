//! The fast equity, held to a plain one that takes every deal and every board.

use cardsh::Shell;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A card's rank from 0, and its suit.
type Card = (usize, usize);

fn choices(cards: &[Card], count: usize) -> Vec<Vec<Card>> {
    let with_first = |at: usize| {
        choices(&cards[at + 1..], count - 1)
            .into_iter()
            .map(move |rest| [&[cards[at]], &rest[..]].concat())
    };
    if count == 0 { vec![Vec::new()] } else { (0..cards.len()).flat_map(with_first).collect() }
}

/// Five cards as their kind, and then their ranks in the order in which they count.
fn value(five: &[Card]) -> (usize, Vec<(usize, usize)>) {
    let mut groups = (0..13)
        .map(|rank| (five.iter().filter(|it| it.0 == rank).count(), rank))
        .collect::<Vec<_>>();
    groups.retain(|group| group.0 > 0);
    groups.sort_by(|a, b| b.cmp(a));
    let is_wheel = groups.len() == 5 && (groups[0].1, groups[1].1) == (12, 3);
    let is_straight = is_wheel || (groups.len() == 5 && groups[0].1 - groups[4].1 == 4);
    groups.rotate_left(is_wheel.into());
    let kind =
        match (is_straight, five.iter().all(|it| it.1 == five[0].1), groups[0].0, groups[1].0) {
            (true, true, ..) => 8,
            (.., 4, _) => 7,
            (.., 3, 2) => 6,
            (_, true, ..) => 5,
            (true, ..) => 4,
            (.., 3, _) => 3,
            (.., most, next) => most + next - 2,
        };
    (kind, groups)
}

fn best(hole: &[Card], board: &[Card]) -> (usize, Vec<(usize, usize)>) {
    let omaha = |two: Vec<Card>| {
        choices(board, 3).into_iter().map(move |three| [two.clone(), three].concat())
    };
    let fives = match hole.len() {
        4 => choices(hole, 2).into_iter().flat_map(omaha).collect(),
        _ => choices(&[hole, board].concat(), 5),
    };
    fives.iter().map(|five| value(five)).max().unwrap()
}

/// Each player's win, tie and equity; none if no deal is possible.
fn plain(ranges: &[Vec<(Vec<Card>, f64)>], board: &[Card], live: &[Card]) -> Option<Vec<[f64; 3]>> {
    let mut deals = vec![(Vec::<Vec<Card>>::new(), 1.0)];
    for range in ranges {
        let with_each = |(hands, weight): &(Vec<Vec<Card>>, f64)| {
            let free =
                range.iter().filter(|it| it.0.iter().all(|card| !hands.concat().contains(card)));
            free.map(|(hand, own)| ([hands.clone(), vec![hand.clone()]].concat(), weight * own))
                .collect::<Vec<_>>()
        };
        deals = deals.iter().flat_map(with_each).collect();
    }
    let mut sums = vec![[0.0; 3]; ranges.len()];
    let mut total = 0.0;
    for (hands, weight) in deals {
        let free =
            live.iter().copied().filter(|card| !hands.concat().contains(card)).collect::<Vec<_>>();
        for rest in choices(&free, 5 - board.len()) {
            let values =
                hands.iter().map(|hand| best(hand, &[board, &rest].concat())).collect::<Vec<_>>();
            let winners = (0..hands.len())
                .filter(|&at| Some(&values[at]) == values.iter().max())
                .collect::<Vec<_>>();
            for &winner in &winners {
                sums[winner][usize::from(winners.len() > 1)] += weight;
                sums[winner][2] += weight / winners.len() as f64;
            }
            total += weight;
        }
    }
    (total > 0.0).then(|| sums.iter().map(|own| own.map(|sum| sum / total)).collect())
}

fn written(cards: &[Card]) -> String {
    cards
        .iter()
        .flat_map(|&(rank, suit)| [&"23456789TJQKA"[rank..=rank], &"cdhs"[suit..=suit]])
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Most of the deck is dead, so that the plain count is quick. Most of the rest is in two suits.
    #[test]
    fn equity_is_that_of_a_walk_over_all_boards(
        two_suits in Just((0..26).map(|n| (n / 2, n % 2)).collect::<Vec<_>>()).prop_shuffle(),
        others in Just((0..26).map(|n| (n / 2, 2 + n % 2)).collect::<Vec<_>>()).prop_shuffle(),
        order in Just((0..18).collect::<Vec<_>>()).prop_shuffle(),
        (players, is_omaha, known) in (2..=3_usize, prop::bool::weighted(0.2), prop::sample::select(vec![0, 0, 3, 4, 5])),
        picks in prop::collection::vec((0..21_usize, 1..=4_u8), 6),
    ) {
        let some = [&two_suits[..13], &others[..5]].concat();
        let cards = order.iter().map(|&at: &usize| some[at]).collect::<Vec<_>>();
        let (players, size) = if is_omaha { (2, 4) } else { (players, 2) };
        let (board, live) = cards[..(players * size + 8 + known).min(18)].split_at(known);
        let pairs = choices(&live[..7], 2);
        let range = |player: usize| match is_omaha {
            true => vec![(live[4 * player..][..4].to_vec(), 1.0)],
            false => {
                let own: std::collections::BTreeMap<_, _> = picks[2 * player..][..2].iter().copied().collect();
                own.into_iter().map(|(pick, quarters)| (pairs[pick].clone(), f64::from(quarters) / 4.0)).collect()
            }
        };
        let ranges = (0..players).map(range).collect::<Vec<_>>();
        let part = |(hand, weight): &(Vec<Card>, f64)| if is_omaha { written(hand) } else { format!("{}:{weight}", written(hand)) };
        let texts = ranges.iter().map(|range| range.iter().map(part).collect::<Vec<_>>().join(",")).collect::<Vec<_>>();
        let dead = two_suits.iter().chain(&others).copied().filter(|it| !board.contains(it) && !live.contains(it)).collect::<Vec<_>>();
        let code = format!("equity({texts:?}, #{{board: {:?}, dead: {:?}}}).map(|p| [p.win, p.tie, p.equity])", written(board), written(&dead));
        let fast = Shell::default().eval(&code).ok();
        let fast = fast.map(|it| serde_json::from_str::<Vec<[f64; 3]>>(&it.json().unwrap()).unwrap());
        let plain = plain(&ranges, board, live);
        prop_assert_eq!(fast.is_some(), plain.is_some(), "{}", code);
        for (fast, plain) in fast.iter().flatten().flatten().zip(plain.iter().flatten().flatten()) {
            prop_assert!((fast - plain).abs() < 1e-9, "{code}: {fast} for {plain}");
        }
    }
}

#[test]
fn a_sample_is_within_its_error_of_the_exact_answer() {
    // With the first player's hand fixed in turn, each question is small enough to be exact.
    let code = r#"
        let others = ["AA, AKs:0.5", "KK, AQs"];
        let parts = combos("KK, AKs").map(|hand| {
            let left = |range, dead| combos(range, dead).sum("weight");
            let deals = combos(others[0], hand).sum(|it| it.weight * left.call(others[1], [hand, it]));
            #{deals: deals, share: deals * equity([hand] + others)[0].equity}
        });
        let sampled = equity(["KK, AKs"] + others)[0];
        [sampled.error > 0.0, abs(sampled.equity - parts.sum("share") / parts.sum("deals")) < 3 * sampled.error]"#;
    assert_eq!(Shell::default().eval(code).unwrap().text().unwrap(), "[true, true]");
}
