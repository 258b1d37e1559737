//! The rules of the games, through the library's public functions.

use cardsh::games::black_joe::{approx_average, average_even_odd, card_average, maybe_double_last};
use cardsh::games::cards::parse_cards;
use cardsh::games::rainbow::rainbow;
use cardsh::games::rounds::{concat_rounds, contains_round, rounds};
use cardsh::games::skat::game_value;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn bid(hand: &str) -> String {
    game_value(&parse_cards(hand).unwrap())
        .map_or_else(|error| error.to_string(), |bid| bid.to_string())
}

#[test]
fn the_teaching_rule() {
    assert_eq!(bid("JC JS JD AC KC 9C AS 7H QD 8D"), "36 Clubs");
    assert_eq!(bid("JD AS 0S KS QS 9S 8S AD 8C 9C"), "44 Spades");
    assert_eq!(bid("AH 0H KH QH 9H 8H AD 7D 8C 9C"), "50 Hearts", "without all four");
    assert_eq!(bid("JC JS JH JD 7D 8D 7H 8H AS 7C"), "50 Hearts", "a tie goes to the higher suit");
    assert_eq!(bid("JC JS JH AC 7C 8C 7H 8H 9H 7D"), "pass", "trump is never reconsidered");
    assert_eq!(bid("JC JS 7C 8C 9C AH AS AD 7H 7S"), "pass", "five trumps");
}

#[test]
fn what_is_no_hand_is_named() {
    assert!(bid("JC").contains("has 1"));
    assert!(bid("JC JC JD AC KC 9C AS 7H QD 8D").contains("JC is in the hand twice"));
    assert!(bid("2C JS JD AC KC 9C AS 7H QD 8D").contains("2C is not in the Skat deck"));
}

#[test]
fn averages_are_exact_and_go_by_place() {
    assert_eq!(approx_average(&[9007199254740993, 9007199254740996, 9007199254740994]), Ok(false));
    assert_eq!(approx_average(&[2, 3, 1]), Ok(false));
    assert_eq!(approx_average(&[2, 3, 4, 8, 8]), Ok(true));
    assert_eq!(approx_average(&[1, 2, 4, 5, 8]), Ok(true));
    assert_eq!(average_even_odd(&[i64::MAX; 5]), Ok(true));
    assert_eq!(card_average(&[5, 6, 7]), Ok(6.0));
    assert!(card_average(&[]).unwrap_err().to_string().contains("the hand is empty"));
    assert!(average_even_odd(&[5]).unwrap_err().to_string().contains("at least two cards"));
    assert!(rounds(i64::MAX - 1).unwrap_err().to_string().contains("too large"));
}

#[test]
fn the_middle_chunk_of_a_rainbow_goes_up() {
    assert_eq!(rainbow(2, &[2, 1, 4, 3, 5, 6]), Ok(vec![1, 2, 3, 4, 6, 5]));
    assert_eq!(rainbow(usize::MAX, &[2, 1]), Ok(vec![1, 2]));
    assert!(rainbow(1, &[]).unwrap_err().to_string().contains("at least 2"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn joined_rounds_hold_what_either_held(a: Vec<i8>, b: Vec<i8>, round: i8) {
        let [a, b] = [a, b].map(|list| list.into_iter().map(i64::from).collect::<Vec<_>>());
        let held = |list: &[i64]| contains_round(list, round.into());
        prop_assert_eq!(held(&concat_rounds(&a, &b)), held(&a) || held(&b));
    }

    #[test]
    fn evenly_spaced_cards_fit_both_estimates(start in -99..99i64, step in -9..9i64, half in 1..9i64) {
        let hand: Vec<i64> = (0..=2 * half).map(|place| start + step * place).collect();
        prop_assert_eq!((approx_average(&hand), average_even_odd(&hand)), (Ok(true), Ok(true)));
    }

    #[test]
    fn only_a_last_jack_is_doubled(before in prop::collection::vec(10..13i64, 0..6), last in 10..13i64) {
        let doubled = maybe_double_last(&[&before[..], &[last]].concat());
        prop_assert_eq!(doubled, [&before[..], &[if last == 11 { 22 } else { last }]].concat());
    }

    #[test]
    fn a_rainbow_keeps_each_number_in_its_chunk(size in 2..6usize, list: Vec<i64>) {
        let sorted = rainbow(size, &list).unwrap();
        for (before, after) in list.chunks(size).zip(sorted.chunks(size)) {
            let mut rising = before.to_vec();
            rising.sort();
            prop_assert!(rising == after || rising.iter().rev().eq(after));
        }
        prop_assert_eq!(rainbow(size, &sorted).unwrap(), sorted);
    }

    #[test]
    fn the_order_of_a_hand_changes_nothing(places in Just((0..32).collect::<Vec<usize>>()).prop_shuffle()) {
        let mut cards: Vec<String> =
            places[..10].iter().map(|n| format!("{}{}", &"AKQJ0987"[n % 8..][..1], &"CSHD"[n / 8..][..1])).collect();
        let dealt = bid(&cards.join(" "));
        cards.sort();
        prop_assert_eq!(bid(&cards.join(",").to_lowercase()), dealt);
    }

    #[test]
    fn cards_that_parse_print_back(text in "[AKQJT0-9CSHDcshd♣♥\u{fe0f}, é]{0,12}") {
        if let Ok(cards) = parse_cards(&text) {
            let printed: Vec<String> = cards.iter().map(ToString::to_string).collect();
            prop_assert_eq!(parse_cards(&printed.join(" ")), Ok(cards));
        }
    }
}
