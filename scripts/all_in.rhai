// How lucky you have been: each showdown's equity beside its result.
//
// Note one with the board as it was when the money went in, as in
// record_hand(#{cards: "As Ks", against: "Qd Qc", board: "Kh 7c 2d", net: 300}).
// If you note whole boards, name the street: `cardsh run all_in flop`, or preflop or turn.
// It takes every player to have put in the same. While your log has no showdown, it shows made-up ones.

const STREETS = #{preflop: 0, flop: 3, turn: 4, river: 5};

fn opponents(hand) {
    let size = hand.cards.len();
    (0..hand.against.len() / size).map(|place| hand.against.extract(place * size, size))
}

fn noted() { hands().filter(|hand| hand.against != () && hand.net != ()) }

// The result of a split pot does not tell what was at stake.
fn can_be_valued(hand) {
    if hand.cards.len() !in [2, 4] || opponents(hand).len() > 8 || hand.net == 0 { return false; }
    (hand.board ?? []).len() < 5 || equity([hand.cards] + opponents(hand), hand.board)[0].tie == 0.0
}

fn showdown(hand, most_cards) {
    let others = opponents(hand);
    let board = (hand.board ?? []).extract(0, most_cards);
    let share = equity([hand.cards] + others, board)[0].equity;
    let stake = if hand.net < 0 { -hand.net } else { hand.net / others.len() };
    let worth = money(round_to(stake * (share * (others.len() + 1) - 1), 2), hand.net.currency);
    #{
        date: hand.date, cards: hand.cards.join(" "), against: hand.against.join(" "), board: board.join(" "),
        equity: `${format_number(100 * share, 1)}%`, net: hand.net, worth: worth, luck: hand.net - worth,
    }
}

fn showdowns(most_cards) {
    noted().filter(|hand| can_be_valued(hand)).map(|hand| showdown(hand, most_cards))
}

// A line for each currency.
fn verdicts(showdowns) {
    showdowns.group_by(|it| it.net.currency).values().map(|own| {
        let luck = own.sum("luck");
        let word = if luck < 0 { `unlucky by ${-luck}` } else { `lucky by ${luck}` };
        `These hands were worth ${own.sum("worth")} and brought ${own.sum("net")}: you have been ${word}.`
    })
}

fn review(most_cards) {
    let all = showdowns(most_cards);
    show(all, ["date", "cards", "against", "board", "equity", "net", "worth", "luck"]);
    print("\n" + verdicts(all).join("\n"));
    if all.len() < noted().len() {
        print(`Left out: ${noted().len() - all.len()} with a split pot, over nine players, or not two or four cards.`);
    }
    if all.some(|it| it.board.split().len() == 5) {
        print("On a whole board no luck is left. To look earlier, give this script the argument flop.");
    }
}

fn make_up_showdowns() {
    add_session(#{date: "2026-03-06", net: -40, hands: [
        #{cards: "As Ad", against: "Kh Kc", net: -300},
        #{cards: "Ah 5h", against: "Ks Kd", board: "Qh 7h 2c", net: 180},
        #{cards: "9c 9d", against: "Ac Kd", board: "9s Kh 4c 2d", net: 80},
    ]});
}

let most_cards = STREETS[args().get(0) ?? "river"];
if most_cards == () {
    eprint("Name a street: preflop, flop, turn or river.");
    exit(2);
} else if noted().len() > 0 {
    review(most_cards);
} else {
    print("No hand of yours has `against` and a `net`, so these are made up.\n");
    with_scratch_log(|| { make_up_showdowns(); review(most_cards) });
}
