// A tour of the card functions, in Rhai. tour.clj is the same in Lisp.

// A function of our own. Backticks make text with values filled in.
fn show(what, value) {
    print(`${what}: ${value}`);
}

// Elyse keeps track of the poker rounds that she plays. `let` gives a value a name.
let friday = rounds(27);
let weekend = concat_rounds(friday, [35, 36]);
show("Friday's rounds", friday);
show("The weekend's rounds", weekend);
show("Did she play round 30", contains_round(weekend, 30));

// In Black Joe, a hand should average 7. A built-in can also follow its first argument and a dot.
let hand = [2, 3, 4, 8, 8];
show("The hand", hand);
show("Its average", hand.card_average());
show("Is a quick estimate right", hand.approx_average());
show("Do even and odd places agree", hand.average_even_odd());
show("A bonus hand", maybe_double_last([5, 9, 11]));

// A Skat bid prints as players say it, and also has fields.
let bid = game_value("JC JS JD AC KC 9C AS 7H QD 8D");
show("The bid", bid);
show("Its trump suit", bid.trump);

// Poker: the best five of seven cards, and a hand's share of the pot against a range.
show("The best hand", best_hand("Ah Kd Kc 7s 7d 2c 2h"));
show("The equity of AKs against QQ+", round_to(equity("AKs", "QQ+")[0].equity, 3));

// A rainbow sorts chunks: the first half of them up, the rest down.
show("A rainbow", rainbow(2, [2, 1, 4, 3, 5, 6, 7, 8]));

// |x| … is a function without a name. map uses it on every item.
let averages = [[5, 6, 7], [7, 7, 10]].map(|hand| card_average(hand));
show("The mean of two averages", averages.mean());
