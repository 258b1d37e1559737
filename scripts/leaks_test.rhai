import "leaks" as leaks;

fn hand(position, cards, net, big_blind) {
    #{position: position, cards: cards, net: money(net, "USD"), big_blind: money(big_blind, "USD")}
}

fn test_starting_hands_have_their_usual_names() {
    let hands = [["KS", "AS"], ["9D", "10H"], ["7C", "7D"], ["10C", "AS", "JD", "AH"]];
    assert_eq(hands.map(|cards| leaks::starting_hand(cards)), ["AKs", "T9o", "77", "AAJT"]);
}

fn test_positions_come_in_order_with_their_rate_in_big_blinds() {
    let own = leaks::tally([hand("BB", (), -1, 1), hand("CO", (), 6, 2), hand("BB", (), -4, 2)])[0];
    let rows = leaks::by_position(own).map(|row| [row.position, row.hands, row.net, row.bb_per_100]);
    assert_eq(rows, [["CO", 1, 6, 300], ["BB", 2, -5, -150]]);
}

fn test_the_costliest_come_first_and_winners_not_at_all() {
    let own = leaks::tally([
        hand("CO", ["AS", "JD"], -3, 1), hand("BB", ["JC", "AH"], -9, 1),
        hand("CO", ["2S", "2D"], -5, 1), hand("CO", ["AS", "AD"], 40, 1),
    ])[0];
    assert_eq(leaks::costliest(own, 10).map(|row| [row.cards, row.net]), [["AJo", -12], ["22", -5]]);
}

fn test_currencies_stay_apart_and_chips_are_left_out() {
    let in_euros = hand("CO", (), 0, 1) + #{net: money(2, "EUR"), big_blind: money(1, "EUR")};
    let in_chips = hand("CO", (), 0, 1) + #{net: 500, big_blind: 100};
    let tallies = leaks::tally([hand("CO", (), 1, 1), in_euros, in_chips]);
    assert_eq(tallies.map(|own| own.positions.CO.net.to_string()), ["2 EUR", "1 USD"]);
}
