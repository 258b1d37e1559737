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

// The same draw, with 60 that others had left in the pot.
fn test_dead_money_counts_with_a_pot() {
    let draw = #{cards: "9c 8c", against: "As Ad", board: "7h 6d 2s Kh", pot: 280};
    record(draw + #{net: 170}, ());
    record(draw + #{net: -110}, ());
    assert_eq(all_in::showdowns(4).map(|it| it.worth), [-59.09, -59.09]);
}

fn test_a_split_pot_counts_with_a_pot_and_a_whole_board() {
    let hand = #{cards: "As Ks", against: "Ah Kc", pot: 220, net: 10};
    record(hand + #{board: "Kd 9h 3h 4c Jd"}, ());
    record(hand, ());
    assert_eq(all_in::showdowns(5).map(|it| it.worth), [10]);
}

fn test_online_results_are_drawn_in_the_order_of_time() {
    write_text("hands.txt", shove(2, "21:00", "Ann") + shove(1, "20:00", "Bob"));
    let own = all_in::online_results("hands.txt", ())[0];
    assert_eq([own.hands, own.all_ins], [2, 2]);

    // 2 of the 44 rivers save the kings.
    let lines = all_in::curves(own.minutes);
    assert_eq(lines.net, [0, -44, 0]);
    assert_eq(lines.worth.map(|it| round_to(it, 2)), [0, 40, 80]);
}

fn shove(number, time, winner) {
    `Poker Hand #HD${number}: Hold'em No Limit ($1/$2) - 2026/03/06 ${time}:00
    Table 'Elm' 2-max Seat #1 is the button
    Seat 1: Ann ($44 in chips)
    Seat 2: Bob ($44 in chips)
    Ann: posts small blind $1
    Bob: posts big blind $2
    Dealt to Ann [As Ad]
    Ann: calls $1
    *** FLOP *** [2c 7d 9h]
    *** TURN *** [2c 7d 9h] [3s]
    Bob: bets $42 and is all-in
    Ann: calls $42 and is all-in
    Ann: shows [As Ad]
    Bob: shows [Ks Kd]
    ${winner} collected $88 from pot
    *** SUMMARY ***
    Total pot $88 | Rake $0
    `
}
