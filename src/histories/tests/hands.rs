//! One hand: its header, its money and its figures.

use super::{ALL_IN, changed, hand_of, read, reasons};
use crate::histories::{HandTally, PlayedFor, Why};

/// A hand of GGPoker at $1/$2, with the button in the last seat and 100 in each.
fn at_gg(names: &[&str], play: &str, fees: &str) -> String {
    let mut text = "Poker Hand #RC42: Hold'em No Limit ($1/$2) - 2026/03/06 9:05:00\n".to_owned();
    text += &format!("Table 'Ash' 9-max Seat #{} is the button\n", names.len());
    for (seat, name) in (1..).zip(names) {
        text += &format!("Seat {seat}: {name} ($100 in chips)\n");
    }
    format!("{text}{}\n*** SUMMARY ***\nTotal pot $0 | {fees}\n", play.replace("; ", "\n"))
}

#[track_caller]
fn nets<const N: usize>(names: [&str; N], play: &str, fees: &str) -> [String; N] {
    names.map(|name| hand_of(name, at_gg(&names, play, fees)).net.to_string())
}

fn with_header(header: &str) -> String {
    format!("{header}\n{}", ALL_IN.split_once('\n').unwrap().1)
}

#[test]
fn an_all_in_is_worth_its_share_of_the_pot_after_the_rake() {
    let hand = hand_of("wren", ALL_IN);
    assert_eq!(
        [hand.put_in, hand.pot, hand.net].map(|it| it.to_string()),
        ["100", "200.50", "-100"]
    );
    assert_eq!(hand.worth.to_string(), "63.62");
    assert_eq!(hand_of("moss", ALL_IN).worth.to_string(), "-65.62");
    assert_eq!(hand_of("otter 9", ALL_IN).worth.to_string(), "-0.50");
    assert_eq!(hand.time.to_string(), "2026-07-06T18:00:00Z");
}

#[test]
fn other_hands_are_worth_what_they_netted() {
    for change in [
        ("Hold'em No Limit", "6+ Hold'em No Limit"),
        ("moss: shows [Ks Kd]", "moss: shows [Ks]"),
        ("moss: shows [Ks Kd]", "moss: shows [As Kd]"),
        ("*** SHOW DOWN ***", "moss: checks"),
        ("*** TURN ***", "*** SECOND FLOP *** [3c 4c 5c]\nmoss: checks\n*** TURN ***"),
        ("*** SHOW DOWN ***", "moss: Pays Cashout Risk ($5)"),
    ] {
        assert_eq!(
            hand_of("wren", changed(ALL_IN, &[change])).worth.to_string(),
            "-100",
            "{change:?}"
        );
    }

    let omaha = changed(
        ALL_IN,
        &[("Hold'em", "Omaha"), ("As Ad", "As Ad 3c 8d"), ("Ks Kd", "Ks Kd 3d 8c")],
    );
    assert!(hand_of("wren", &omaha).worth.to_f64() > 0.0);
    assert_eq!(hand_of("wren", omaha.replace("Omaha", "Omaha Hi/Lo")).worth.to_string(), "-100");
}

#[test]
fn a_short_stack_has_no_share_of_a_side_pot() {
    // The kings have 2 of 44 rivers, for a main pot of 30.
    let play = "a: posts small blind $1; b: posts big blind $2; c: raises $8 to $10 and is all-in; \
        a: raises $20 to $30; b: calls $28; *** FLOP *** [2c 7d 9h]; *** TURN *** [2c 7d 9h] [3s]; \
        a: bets $5; b: folds; Uncalled bet ($5) returned to a; *** RIVER *** [2c 7d 9h 3s] [4s]; \
        a: shows [As Ad]; c: shows [Ks Kd]; a collected $40 from side pot; a collected $30 from main pot";
    let text = at_gg(&["a", "b", "c"], play, "Rake $0");
    assert_eq!(hand_of("c", &text).worth.to_string(), "-8.64");
    assert_eq!(hand_of("a", &text).worth.to_string(), "38.64");
}

#[test]
fn dead_money_is_no_part_of_a_raise() {
    let blinds = "a: posts small blind $1; b: posts big blind $2";
    let end = "c: raises $4 to $6; a: folds; b: folds; Uncalled bet ($4) returned to c";
    for (post, pot) in [
        ("posts big blind $2", 5),
        ("straddle $4", 5),
        ("posts the ante $1", 6),
        ("posts small blind $1", 6),
        ("posts missed blind $1; c: posts big blind $2", 6),
        ("posts small & big blinds $3", 6),
    ] {
        let play = format!("{blinds}; c: {post}; {end}; c collected ${pot} from pot");
        assert_eq!(nets(["a", "b", "c"], &play, "Rake $0"), ["-1", "-2", "3"], "{post}");
    }
}

#[test]
fn the_houses_money_and_fees_are_in_the_balance() {
    let play = "Cash Drop to Pot : total $10; a: posts small blind $1; b: posts big blind $2; \
        a: calls $1; a: Receives Cashout ($1.5); b: Pays Cashout Risk ($0.25); b collected $13 from pot";
    for fees in ["Rake $0.5 | Jackpot $0.4 | Tax $0.1", "Rake $0.5 | Jackpot $0.5 | Tax $0.1"] {
        assert_eq!(nets(["a", "b"], play, fees), ["-0.50", "10.75"]);
    }
    assert_eq!(reasons(at_gg(&["a", "b"], play, "Rake $0.5")), [Why::Unbalanced]);
}

#[test]
fn a_pot_that_is_cashed_out_is_not_awarded() {
    let text = changed(
        ALL_IN,
        &[
            (
                "moss collected $198 from pot",
                "moss cashed out the hand for $34.10 | Cash Out Fee $0.35",
            ),
            ("($198) with three of a kind, Kings", "($198) (pot not awarded as player cashed out)"),
        ],
    );
    assert_eq!(hand_of("moss", &text).net.to_string(), "-65.90");
    assert_eq!(reasons(&text[..text.len() - 9]), [Why::CutOff]);
}

#[test]
fn a_line_that_is_not_understood_never_gives_a_wrong_net() {
    for (change, why) in [
        (("wren: calls $97", "wren: matches 97"), Why::Unbalanced),
        (("collected $198", "collected $298"), Why::Unbalanced),
        (("calls $97", "calls $96,99"), Why::Unreadable),
        (("calls $97", "calls $9999999999999999999999"), Why::Unreadable),
        (("*** SHOW DOWN ***", "wren: Receives Bad Beat Prize ($500)"), Why::Unreadable),
        (("Dealt to wren", "Dealt to fern"), Why::Unreadable),
        (("2026/07/06 14", "2026/17/06 14"), Why::Unreadable),
    ] {
        assert_eq!(reasons(changed(ALL_IN, &[change])), [why], "{change:?}");
    }
}

#[test]
fn any_name_will_do_and_chat_is_no_action() {
    let names =
        ["wren: calls $1", "wren (x)", "[$5] \"q\"", "Dealt", "Uncalled", "Seat 1", "12", "é/\\"];
    for name in names {
        let chat = format!("{name} said, \"wren: calls $5\"\nfern said, \"PokerStars Hand #1: x\"");
        let text = changed(ALL_IN, &[("moss", name), ("*** SHOW DOWN ***", &chat)]);
        assert_eq!(hand_of(name, &text).net.to_string(), "98", "{name}");
        assert_eq!(read(&text).0[0].net.to_string(), "-100", "{name}");
    }
}

#[test]
fn headers_tell_the_game_the_stakes_and_the_money() {
    for (terms, expected) in [
        ("Hold'em No Limit ($0.25/$0.50 - $10 Cap -  USD)", "NLH 0.25/0.50 0.50 USD"),
        ("Omaha Hi/Lo Pot Limit (€1/€2 EUR)", "PLO Hi/Lo 1/2 2 EUR"),
        ("5 Card Omaha Pot Limit (£1/£2)", "PLO5 1/2 2 GBP"),
        ("Hold'em No Limit (Rs. 5/Rs. 10 INR)", "NLH 5/10 10 INR"),
        ("PLO-6 (¥1/¥2)", "PLO6 1/2 2 CNY"),
        ("Hold'em Limit ($5/$10 CAD)", "FLH 5/10 5 CAD"),
        ("Mixed NLH/PLO (Hold'em No Limit, $1/$2 USD)", "NLH 1/2 2 USD"),
        ("6+ Hold'em No Limit (Button Blind\u{a0}$2 - Ante $2  USD)", "NL Short Deck 2 2 USD"),
        ("{Stud (PLO) club}  Hold'em No Limit (10/20)", "NLH 10/20 20 play"),
        ("Tournament #9, 90+10 Hold'em No Limit - Level I (10/20)", "NLH 10/20 20 play 9"),
        (
            "Tournament #9, #7: $5 PLO, Draw (1/2) Hold'em No Limit - Level12(300/1,600(90))",
            "NLH 300/1600 1600 9",
        ),
    ] {
        let hand = hand_of(
            "wren",
            with_header(&format!("PokerStars Zoom Hand #1: {terms} - 2026/02/06 4:00:00 ET")),
        );
        let money = match hand.played_for {
            PlayedFor::Cash(currency) => currency.to_string(),
            PlayedFor::PlayMoney => "play".to_owned(),
            PlayedFor::Tournament { number, is_play_money: true } => format!("play {number}"),
            PlayedFor::Tournament { number, .. } => number.to_string(),
        };
        assert_eq!(format!("{} {} {} {money}", hand.game, hand.stakes, hand.big_blind), expected);
        assert_eq!(hand.time.to_string(), "2026-02-06T09:00:00Z");
    }

    let stud =
        with_header("PokerStars Hand #1: HORSE (7 Card Stud Limit, $1/$2) - 2026/02/06 4:00:00 ET");
    assert_eq!(reasons(stud), [Why::OtherGame("stud")]);
}

#[test]
fn only_the_cash_of_a_bounty_counts() {
    for (line, cents) in [
        (
            "wren wins $2.50 for eliminating moss and their own bounty increases by $2.50 to $7.50",
            250,
        ),
        (
            "wren wins $1.25 for splitting the elimination of moss and their own bounty increases by $1 to $6",
            125,
        ),
        ("wren wins the $3 bounty for eliminating moss", 300),
        ("otter 9, wren split the $3 bounty for eliminating moss", 150),
        ("wren wins the tournament and receives $80 - congratulations!", 0),
    ] {
        let header = "PokerStars Hand #1: Tournament #9, $5+$5+$1 USD Hold'em No Limit - Level I (1/2) - 2026/02/06 4:00:00 ET";
        let text = with_header(header).replace("*** SHOW DOWN ***", line);
        assert_eq!(hand_of("wren", text).bounties.cents(), cents, "{line}");
    }
}

#[test]
fn positions_are_counted_back_from_the_button() {
    let all = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
    for (count, blinds, expected) in [
        (2, "b: posts small blind $1; a: posts big blind $2", "BB BTN"),
        (4, "a: posts small blind $1; b: posts big blind $2", "SB BB CO BTN"),
        (4, "a: posts big blind $2; c: posts big blind $2", "BB HJ CO BTN"),
        (4, "a: posts the ante $2; b: posts the ante $2", "SB BB CO BTN"),
        (6, "a: posts small blind $1; b: posts big blind $2", "SB BB UTG HJ CO BTN"),
        (9, "a: posts small blind $1; b: posts big blind $2", "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"),
    ] {
        let names = &all[..count];
        let checks: String = names.iter().map(|name| format!("; {name}: checks")).collect();
        let rake = if blinds.contains("small") { "Rake $3" } else { "Rake $4" };
        let text = at_gg(names, &format!("{blinds}{checks}"), rake);
        let positions: Vec<_> =
            names.iter().map(|name| hand_of(name, &text).position.to_string()).collect();
        assert_eq!(positions.join(" "), expected);
    }
}

#[test]
fn each_figure_counts_only_its_chances() {
    let blinds = "a: posts small blind $1; b: posts big blind $2";
    let walk = "c: folds; a: folds; Uncalled bet ($1) returned to b; b collected $2 from pot";
    let steal = "c: raises $2 to $4; a: folds; b: folds; Uncalled bet ($2) returned to c; c collected $5 from pot";
    let shove = "c: raises $98 to $100 and is all-in; a: folds; b: calls $98 and is all-in; \
        *** FLOP *** [2c 3c 4c]; b collected $201 from pot";
    let three_bet = "c: raises $2 to $4; a: folds; b: raises $6 to $10; c: calls $6; \
        *** FLOP *** [2c 3c 4c]; b: folds; c collected $21 from pot";

    let mut tally = HandTally::new(None, jiff::tz::TimeZone::UTC);
    for play in [walk, steal, shove, three_bet] {
        let text = at_gg(&["a", "b", "c"], &format!("{blinds}; {play}"), "Rake $0");
        tally.add(&hand_of("b", text)).unwrap();
    }

    let (_, stats) = tally.finish(&Default::default()).unwrap().remove(0);
    assert_eq!(stats.net.to_string(), "90 USD");
    assert_eq!(stats.bb_per_100(), Some(1125.0));
    let fractions = [stats.vpip, stats.pfr, stats.three_bet, stats.wtsd, stats.wsd];
    assert_eq!(fractions.map(|it| it.fraction().unwrap()), [2.0 / 3.0, 1.0 / 3.0, 0.5, 0.5, 1.0]);
}
