//! What the hero paid and won in a tournament.

use super::{ALL_IN, changed, read, read_as, reasons};
use crate::histories::Why;

pub const STARS: &str = "\
PokerStars Tournament #8001, No Limit Hold'em
Buy-In: $9.80/$1.20 USD
1,004 players
Total Prize Pool: $39.20 USD
Tournament started 2026/02/06 20:00:00 CET [2026/02/06 14:00:00 ET]
  1: moss (Finland), $1,025.48 (65%)
  2: wren (x) (Korea, Republic of), $13.72 (35%)
  3: otter 9 (Brazil),
  4: fern [2] (Norway),

You finished in 2nd place (eliminated at hand #260000000777).
";

pub const GG: &str = "\
Tournament #8002, $5 Pond, $1K GTD [Turbo], Hold'em No Limit
Buy-in: $0.125+$0.02+$0.105
936 Players
Total Prize Pool: $1,000
Tournament started 2026/10/04 14:30:00
12th : Hero, $3.5
You finished the tournament in 12th place.
You received a total of $3.5.
";

/// The currency, the cost and the entries; then the prize, and any bounties and ticket.
#[track_caller]
fn result(text: &str) -> String {
    let findings = read(text).1;
    let [it] = &findings.summaries[..] else { panic!("{findings:?}") };

    let currency = it.currency.map_or("play".to_owned(), |it| it.to_string());
    let bounties = it.bounties.map(|it| format!(" + {it}")).unwrap_or_default();
    let ticket = it.ticket.as_ref().map(|it| format!(" and {it}")).unwrap_or_default();
    format!("{currency} {} for {}: {}{bounties}{ticket}", it.cost, it.entries, it.prize)
}

#[test]
fn the_prize_at_pokerstars_is_in_the_row_of_the_heros_place() {
    let summary = &read(STARS).1.summaries[0];
    assert_eq!([summary.place, summary.entrants], [Some(2), Some(1004)]);
    assert_eq!(summary.start.to_string(), "2026-02-06T19:00:00Z");

    let end = "#260000000777).";
    for (change, expected) in [
        (("2nd", "1st"), "USD 11 for 1: 1025.48"),
        (("2nd", "3rd"), "USD 11 for 1: 0"),
        (("2nd", "77th"), "USD 11 for 1: 0"),
        ((end, ").You made 1 re-entries for a total of $11.00."), "USD 22 for 2: 13.72"),
        (
            (end, ").\nYou made 2 rebuys and 1 addons for a total of USD 30.00."),
            "USD 41 for 1: 13.72",
        ),
        (
            (end, ").\nYou collected 3 bounties for a total of USD 7.50."),
            "USD 11 for 1: 13.72 + 7.50",
        ),
        (("$13.72 (35%)", "$11 Step 2 Ticket"), "USD 11 for 1: 0 and $11 Step 2 Ticket"),
        (("Buy-In: $9.80/$1.20 USD", "Freeroll"), "USD 0 for 1: 13.72"),
        (("$9.80/$1.20 USD", "100 FPP"), "USD 0 for 1: 13.72"),
        ((end, ").\nYou made 2 rebuys for a total of 500 SC."), "USD 11 for 1: 13.72"),
        (("fern [2] (Norway),", "wren (x) [2] (Norway),"), "USD 22 for 2: 13.72"),
        (("fern [2] (Norway),", "wren (x) [3] (Norway), $1 (2%)"), "USD 33 for 3: 14.72"),
        (("USD", "CAD"), "CAD 11 for 1: 13.72"),
    ] {
        assert_eq!(result(&changed(STARS, &[change])), expected);
    }
    assert_eq!(result(&changed(STARS, &[("$", ""), (" USD", "")])), "play 11 for 1: 13.72");
}

#[test]
fn ggpoker_gives_one_total_and_counts_re_entries() {
    assert_eq!(read(GG).1.summaries[0].name.as_deref(), Some("$5 Pond, $1K GTD [Turbo]"));

    let total = "You received a total of $3.5.";
    let day_2 = "You have re-entered 1 times, and have advanced to Day2 with 20,801 chips.";
    for (changes, expected) in [
        (&[][..], "USD 0.25 for 1: 3.50"),
        (&[("You received", "You made 2 re-entries and received")], "USD 0.75 for 3: 3.50"),
        (&[("You received", "You\u{a0}made 1 re-entry and received")], "USD 0.50 for 2: 3.50"),
        (&[("$3.5", "0 chips")], "USD 0.25 for 1: 0"),
        (&[("$3.5", "$10 Entry")], "USD 0.25 for 1: 0 and $10 Entry"),
        (&[("$3.5", "T$10")], "USD 0.25 for 1: 0 and T$10"),
        (&[("$0.125", "C$0.125")], "USD 0.25 for 1: 3.50"),
        (&[("12th : Hero, $3.5", "")], "USD 0.25 for 1: 3.50"),
        (&[("You finished the tournament in 12th place.", "")], "USD 0.25 for 1: 3.50"),
        (&[(total, "")], "USD 0.25 for 1: 3.50"),
        (&[("$", "¥")], "CNY 0.25 for 1: 3.50"),
        (&[(total, day_2), ("$3.5", "$0 Entry$7.02")], "USD 0.50 for 2: 0 + 7.02"),
    ] {
        assert_eq!(result(&changed(GG, changes)), expected);
    }
}

#[test]
fn a_result_that_is_not_told_is_not_guessed() {
    let no_place = changed(STARS, &[("in 2nd place", "the tournament")]);
    assert_eq!(reasons(&no_place), [Why::UnclearSummary]);
    let named = read_as(&no_place, Some("wren (x)")).unwrap().1;
    assert_eq!(named.summaries[0].prize.to_string(), "13.72");
    assert_eq!(named.summaries[0].place, Some(2));

    let entered_again = ("fern [2] (Norway),", "wren (x) [2] (Norway), still playing");
    assert_eq!(reasons(changed(STARS, &[entered_again])), [Why::Unfinished]);

    assert_eq!(reasons(format!("{STARS}You were also given $5.")), [Why::UnclearSummary]);
    assert_eq!(reasons(changed(GG, &[("$3.5", "€3.5")])), [Why::UnclearSummary]);
    assert_eq!(reasons(STARS.split("You").next().unwrap()), [Why::Unfinished]);
}

#[test]
fn the_latest_copy_wins_in_either_order() {
    let first = changed(STARS, &[("2nd", "77th"), ("1,004", "900")]);
    let last = format!("{STARS}You made 1 re-entries for a total of $11.00.");
    let cut = &STARS[..80];
    for text in [format!("{first}{last}\n{cut}"), format!("{cut}\n{last}{first}")] {
        assert_eq!(result(&text), "USD 22 for 2: 13.72");
        assert_eq!(reasons(&text), []);
    }
}

#[test]
fn a_summary_has_a_hero_too() {
    let both = format!("{ALL_IN}{STARS}");
    assert!(read_as(&both, None).unwrap_err().to_string().ends_with("PokerStars: wren, wren (x)"));
    assert_eq!(read_as(&both, Some("wren")).unwrap().1.summaries, []);
}
