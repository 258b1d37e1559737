import "all_in" as all_in;

fn record(hand, currency) {
    add_session(#{date: "2026-03-06", net: 0, currency: currency, hands: [hand]});
}

// 8 of the 44 rivers make the straight.
fn test_a_draw_that_comes_in_is_luck() {
    record(#{cards: "9c 8c", against: "As Ad", board: "7h 6d 2s Kh 5c", net: 110}, ());
    let it = all_in::showdowns(4)[0];
    assert_eq([it.equity, it.worth, it.luck], ["18.2%", -70, 180]);
    assert_eq(all_in::showdowns(5)[0].luck, 0);
}

fn test_currencies_stay_apart_and_other_hands_are_left_out() {
    for currency in ["EUR", "USD"] {
        record(#{cards: "As Ad", against: "2c 2d 3c 3d", board: "Ah Ac Kd 9s", net: 200}, currency);
    }
    record(#{cards: "As Ad", net: 5}, ());
    let verdicts = all_in::verdicts(all_in::showdowns(5));
    assert_eq(verdicts[1], "These hands were worth 200 USD and brought 200 USD: you have been lucky by 0 USD.");
}

fn test_a_split_pot_is_left_out() {
    record(#{cards: "As Ks", against: "Ah Kc 7d 2c", board: "Kd 9s 3h 4c Jd", net: 50}, ());
    record(#{cards: "As Ad", against: "Kh Kc", net: 0}, ());
    assert_eq(all_in::showdowns(0), []);
}
