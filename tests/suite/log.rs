//! The log, money and Skat as scripts use them, and as they misuse them.

use cardsh::Shell;

const TWO_CURRENCIES: &str = r#"
    add_session(#{date: "2026-01-02", net: 10.5, hours: 2, currency: "EUR", venue: "Loft", tags: ["home"]});
    add_session(#{date: "2026-01-03", net: -4, hours: 1, currency: "EUR", venue: "loft", kind: "MTT", buy_in: 4});
    add_session(#{date: "2026-02-01", net: 7, currency: "USD"});
    let gain = sessions()[0].net;
    let dollars = sessions()[2].net;"#;

/// The entry's value as JSON, or its error.
fn outcome(entry: &str) -> Result<String, String> {
    let mut shell = Shell::default();
    shell.eval(TWO_CURRENCIES).unwrap();
    let before = shell.eval("sessions()").unwrap().json().unwrap();
    let outcome =
        shell.eval(entry).and_then(|answer| answer.json()).map_err(|error| error.to_string());
    if outcome.is_err() {
        assert_eq!(shell.eval("sessions()").unwrap().json().unwrap(), before, "{entry}");
    }
    outcome
}

fn assert_gives(cases: &[(&str, &str)]) {
    for (entry, json) in cases {
        assert_eq!(outcome(entry).as_deref(), Ok(*json), "{entry}");
    }
}

#[test]
fn money_calculates_like_a_number() {
    assert_gives(&[
        ("let total = 0; total += gain; total *= 2; total", "21"),
        (
            "[-gain, abs(-gain), gain % 4, gain / gain, max(gain, 11), gain.round()]",
            "[-10.5,10.5,2.5,1.0,11,11]",
        ),
        (
            "[gain == 10.5, 11 > gain, gain / 9 * 9 == gain, gain == dollars]",
            "[true,true,true,false]",
        ),
        ("[`${gain / 4}`, gain.currency]", r#"["2.63 EUR","EUR"]"#),
        (
            "[(+ 0.1 0.2 gain) (* gain 1/3) (pos? gain) (sort [11 gain 10])]",
            "[10.8,3.5,true,[10,10.5,11]]",
        ),
    ]);
}

#[test]
fn sessions_are_filtered_grouped_and_handed_back() {
    assert_gives(&[
        (
            r#"sessions(#{venue: "LOFT", from: "2026-01-03", to: "2026-01-03"}).map(|s| s.id)"#,
            "[2]",
        ),
        (r#"(map :id (concat (sessions {:tag "home"}) (sessions {:kind "tournament"})))"#, "[1,2]"),
        (r#"stats_by("venue").map(|g| [g.venue, g.profit])"#, r#"[["Loft",6.5],[null,7]]"#),
        (
            r#"stats(#{currency: "EUR"}) == stats(sessions().extract(0, 2).sorted_by("net"))"#,
            "true",
        ),
        ("let s = sessions()[1]; edit_session(s.id, s) == s", "true"),
        (
            "edit_session(1, #{venue: (), hours: \"2:30\"}); let s = sessions()[0]; [s.venue, s.hours]",
            "[null,2.5]",
        ),
        (
            r#"try { with_scratch_log(|| { sit("Aria", 5); throw 1 }) } catch {} [status(), sessions().len()]"#,
            "[null,3]",
        ),
        (
            r#"let t = ["A", "B", "C"]; skat_table(t); skat_game("b", 18); skat_table(t); skat_standings(1)[0].player"#,
            r#""B""#,
        ),
    ]);
}

#[test]
fn misuse_names_its_cause_and_changes_nothing() {
    for (entry, cause) in [
        ("stats()", "EUR and USD"),
        ("(< gain dollars)", "EUR and USD"),
        ("plot(\"venue\")", "EUR and USD"),
        ("edit_session(1, #{net: dollars})", "EUR and USD"),
        (r#"sit("Aria", gain); rebuy(dollars)"#, "EUR and USD"),
        ("gain / 0", "division by zero"),
        ("edit_session(1, #{net: gain / 4})", "finer than a cent"),
        ("edit_session(1, #{id: 2})", "cannot be changed"),
        ("delete_session(9)", "no session 9"),
        ("sessions(#{venu: 1})", "did you mean `venue`"),
        ("stats_by(\"moth\")", "did you mean month"),
        (
            r#"add_session(#{date: "2026-01-02", buy_in: 5, cash_out: 9, net: 1})"#,
            "correct one of the three",
        ),
        (r#"add_session(#{date: "03/04/26", net: 1})"#, "two different days"),
        ("add_session(#{net: 1})", "no date"),
        ("sit(\"Aria\")", "buy-in"),
        ("pause()", "sit down first"),
        (r#"sit("Aria", 5); record_hand(1, "AS AS")"#, "twice"),
        (r#"sit("Aria", 5); cash_out(5, "2001-01-01 10:00")"#, "is before"),
        ("settle(#{Ann: 55, Ben: -62})", "7 more was lost than won"),
        ("save_plot(\"profit.png\")", "should end in .svg"),
        (r#"skat_score(#{game: "clubbs", matadors: 1, points: 70})"#, "did you mean \"clubs\""),
        (r#"skat_score(#{game: "grand", cards: "JC JS", points: 70})"#, "12"),
        (r#"skat_score(#{game: "grand", matadors: 1, points: 70, tricks: 10})"#, "count again"),
        ("skat_game(\"Ann\", 18)", "skat_table"),
        ("bid_odds(deal(1).hands[0] + deal(1).skat)", "at most 10"),
    ] {
        let error = outcome(entry).expect_err(entry);
        assert!(error.contains(cause), "{entry}: {error}");
    }
}
