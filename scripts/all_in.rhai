// How lucky you have been: your results beside what your all-ins were worth.
//
// `cardsh run all_in FOLDER` takes the cash hands that PokerStars or GGPoker has written there.
// If several players' hands are in it, add your name.
//
// Alone, it takes the showdowns in your log. Note one with the board as it was when the money went in:
// record_hand(#{cards: "As Ks", against: "Qd Qc", board: "Kh 7c 2d", pot: 640, net: 340}).
// If you note whole boards, name the street: `cardsh run all_in flop`, or preflop or turn.
// While your log has no showdown, it shows made-up ones.

const STREETS = #{preflop: 0, flop: 3, turn: 4, river: 5};

fn opponents(hand) {
    let size = hand.cards.len();
    (0..hand.against.len() / size).map(|place| hand.against.extract(place * size, size))
}

fn noted() { hands().filter(|hand| hand.against != () && hand.net != ()) }

// What you put in, and the pot. Empty if the result does not tell, as that of a split pot may not.
fn money_in(hand) {
    let others = opponents(hand);
    let has_board = (hand.board ?? []).len() == 5;
    let outcome = if has_board { equity([hand.cards] + others, hand.board)[0] };
    let is_split = if has_board { outcome.tie > 0.0 } else { hand.net == 0 };

    if hand.pot == () {
        if is_split || hand.net == 0 { return; }
        let stake = if hand.net < 0 { -hand.net } else { hand.net / others.len() };
        return #{stake: stake, pot: stake * (others.len() + 1)};
    }

    if is_split && !has_board { return; }
    let share = if is_split { outcome.equity } else if hand.net > 0 { 1 } else { 0 };
    let stake = hand.pot * share - hand.net;
    // Someone has matched your stake, so a greater one means that the pot was split after all.
    if stake > 0 && stake * 2 <= hand.pot { #{stake: stake, pot: hand.pot} }
}

fn can_be_valued(hand) {
    hand.cards.len() in [2, 4] && opponents(hand).len() <= 8 && money_in(hand) != ()
}

fn showdown(hand, most_cards) {
    let board = (hand.board ?? []).extract(0, most_cards);
    let share = equity([hand.cards] + opponents(hand), board)[0].equity;
    let paid = money_in(hand);
    let worth = money(round_to(paid.pot * share - paid.stake, 2), hand.net.currency);
    #{
        date: hand.date, cards: hand.cards.join(" "), against: hand.against.join(" "), board: board.join(" "),
        equity: `${format_number(100 * share, 1)}%`, net: hand.net, worth: worth, luck: hand.net - worth,
    }
}

fn showdowns(most_cards) {
    noted().filter(|hand| can_be_valued(hand)).map(|hand| showdown(hand, most_cards))
}

fn verdict(net, worth) {
    let word = if net < worth { `unlucky by ${worth - net}` } else { `lucky by ${net - worth}` };
    `These hands were worth ${worth} and brought ${net}: you have been ${word}.`
}

// A line for each currency.
fn verdicts(showdowns) {
    showdowns.group_by(|it| it.net.currency).values().map(|own| verdict(own.sum("net"), own.sum("worth")))
}

fn review(most_cards) {
    let all = showdowns(most_cards);
    show(all, ["date", "cards", "against", "board", "equity", "net", "worth", "luck"]);
    print("\n" + verdicts(all).join("\n"));
    let without_pot = noted().filter(|hand| hand.pot == () && can_be_valued(hand)).len();
    if without_pot > 0 {
        print(`For ${without_pot} without a pot, this assumes that those who showed put in the same, and nobody else anything.`);
        print("Where there was dead money, note the pot: edit_hand(session, place, #{pot: 640}).");
    }
    if all.len() < noted().len() {
        print(`Left out: ${noted().len() - all.len()} with a split pot or one that does not fit the net, over nine players, or not two or four cards.`);
    }
    if all.some(|it| it.board.split().len() == 5) {
        print("On a whole board no luck is left. To look earlier, give this script the argument flop.");
    }
}

fn make_up_showdowns() {
    add_session(#{date: "2026-03-06", net: -40, hands: [
        #{cards: "As Ad", against: "Kh Kc", pot: 610, net: -300},
        #{cards: "Ah 5h", against: "Ks Kd", board: "Qh 7h 2c", pot: 330, net: 180},
        #{cards: "9c 9d", against: "Ac Kd", board: "9s Kh 4c 2d", pot: 150, net: 80},
    ]});
}

// For each currency, the counts of the cash hands and their results.
fn online_results(path, player) {
    let by_currency = #{};
    for hand in read_hands(path, #{player: player}) {
        if type_of(hand.net) != "money" { continue; }       // chips or play money
        let code = hand.net.currency;
        if code !in by_currency { by_currency[code] = #{hands: 0, all_ins: 0, minutes: #{}}; }

        by_currency[code].hands += 1;
        if hand.worth != hand.net { by_currency[code].all_ins += 1; }

        // Files are not in the order of time, so the results are gathered by the minute.
        let sums = by_currency[code].minutes[hand.start] ?? [0, 0];
        by_currency[code].minutes[hand.start] = [sums[0] + hand.net, sums[1] + hand.worth];
    }
    by_currency.values()
}

// The running totals, from zero.
fn curves(minutes) {
    let net = [0];
    let worth = [0];
    for sums in minutes.values() {
        net.push(net[-1] + sums[0]);
        worth.push(worth[-1] + sums[1]);
    }
    #{net: net, worth: worth}
}

fn review_online(path, player) {
    let results = online_results(path, player);
    if results.is_empty() { print(`${path} has no cash hand of yours.`); }

    for own in results {
        let lines = curves(own.minutes);
        chart(lines, #{title: "Results and their worth, by minutes of play"});
        print("");
        print(`Hands: ${format_number(own.hands, 0)}. All-ins that luck decided: ${format_number(own.all_ins, 0)}.`);
        print(verdict(lines.net[-1], lines.worth[-1]));
    }
}

let most_cards = STREETS[args().get(0) ?? "river"];
if most_cards == () {
    try {
        review_online(args()[0], args().get(1));
    } catch (error) {
        eprint(error);
        eprint("Usage: cardsh run all_in FOLDER, or FOLDER PLAYER, or preflop, flop, turn or river");
        exit(1);
    }
} else if noted().len() > 0 {
    review(most_cards);
} else {
    print("No hand of yours has `against` and a `net`, so these are made up.\n");
    with_scratch_log(|| { make_up_showdowns(); review(most_cards) });
}
