// Where your money goes: your online results by position, and your costliest starting hands.
//
// `cardsh run leaks FOLDER` takes the cash hands that PokerStars or GGPoker has written there.
// If several players' hands are in it, add your name. Alone, it shows made-up hands.

const POSITIONS = ["UTG", "UTG+1", "UTG+2", "UTG+3", "LJ", "HJ", "CO", "BTN", "SB", "BB"];

// "AKs", "T9o" or "77". An Omaha hand is named by its ranks, as in "AAJT".
fn starting_hand(cards) {
    let held = cards.map(|text| card(text)).sorted_by(|it| -it.value);
    let ranks = held.map(|it| if it.value == 10 { "T" } else { it.rank }).join();
    if held.len() > 2 || held[0].value == held[1].value { return ranks; }
    ranks + if held[0].suit == held[1].suit { "s" } else { "o" }
}

// Counts a hand in the row that `this` has under the name.
fn count(name, hand) {
    let row = this[name] ?? #{hands: 0, net: 0, big_blinds: 0.0};
    this[name] = #{
        hands: row.hands + 1,
        net: row.net + hand.net,
        big_blinds: row.big_blinds + hand.net / hand.big_blind,
    };
}

// For each currency, the sums by position and by starting hand. No hand is kept.
fn tally(hands) {
    let by_currency = #{};
    let names = #{};
    for hand in hands {
        if type_of(hand.net) != "money" { continue; }       // chips or play money
        let code = hand.net.currency;
        if code !in by_currency { by_currency[code] = #{positions: #{}, starts: #{}}; }
        by_currency[code].positions.count(hand.position, hand);

        if hand.cards == () { continue; }                   // watched, and never shown
        let held = hand.cards.join();
        if held !in names { names[held] = starting_hand(hand.cards); }
        by_currency[code].starts.count(names[held], hand);
    }
    by_currency.values()
}

fn rows(sums, key) {
    sums.keys().map(|name| {
        let it = sums[name];
        let row = #{hands: it.hands, net: it.net, bb_per_100: round_to(100 * it.big_blinds / it.hands, 1)};
        row[key] = name;
        row
    })
}

fn by_position(own) {
    rows(own.positions, "position").sorted_by(|row| global::POSITIONS.index_of(row.position))
}

fn costliest(own, most) {
    rows(own.starts, "cards").filter(|row| row.net < 0).sorted_by("net").extract(0, most)
}

fn review(hands) {
    let tallies = tally(hands);
    if tallies.is_empty() { print("There is no cash hand of yours."); }

    let columns = ["hands", "net", "bb_per_100"];
    for (own, earlier) in tallies {
        if earlier > 0 { print(""); }
        print("By position. Everyone loses in the blinds.");
        show(by_position(own), ["position"] + columns);

        let worst = costliest(own, 10);
        if worst.is_empty() {
            print("\nNo starting hand has lost.");
        } else {
            print("\nYour costliest starting hands");
            show(worst, ["cards"] + columns);
        }
    }
}

// A player who cannot let go of an ace.
fn made_up_hands() {
    seed_random(5);
    let positions = ["UTG", "HJ", "CO", "BTN", "SB", "BB"];
    (0..600).map(|number| {
        let cards = shuffle(deck()).extract(0, 2);
        let position = positions[number % 6];
        let blind = #{SB: 25, BB: 50}[position] ?? 0;
        let cents = if cards.some(|it| it.starts_with("A")) { random_int(-900, 700) } else { -blind };
        #{position: position, cards: cards, net: money(cents / 100.0, "USD"), big_blind: money(0.5, "USD")}
    })
}

if args().is_empty() {
    print("These hands are made up. For your own: cardsh run leaks FOLDER\n");
    review(made_up_hands());
} else {
    try {
        review(read_hands(args()[0], #{player: args().get(1)}));
    } catch (error) {
        eprint(error);
        eprint("Usage: cardsh run leaks FOLDER, or FOLDER PLAYER");
        exit(1);
    }
}
