// The von Stegen count: another rule for when to bid in Skat, set against game_value.
//
// A family's own rule is an ordinary function of a hand. Copy this file and change the count.

// A dealt card is text such as "JC" or "10H": the rank, then one letter for the suit.
fn rank(card) { card.sub_string(0, card.len() - 1) }
fn suit(card) { card.sub_string(card.len() - 1) }

// How many cards of a suit the hand holds. A jack is a trump, and belongs to no suit.
fn length(hand, wanted) {
    hand.filter(|card| suit(card) == wanted && rank(card) != "J").len()
}

fn how_many(hand, ranks) {
    hand.filter(|card| rank(card) in ranks).len()
}

// Good jacks are worth more together than apart.
fn jack_bonus(hand) {
    let held = "";
    for letter in ["C", "S", "H", "D"] {
        if `J${letter}` in hand { held += letter }
    }
    switch held {
        "CSHD" => 2.0,
        "CSH" => 1.5,
        "CS" | "CSD" | "SHD" => 0.5,    // the two black jacks, or the lower three
        _ => 0.0,
    }
}

// The count, with the longest suit as trumps.
fn von_stegen(hand) {
    let longest = 0;
    let voids = 0;
    for letter in ["C", "S", "H", "D"] {
        let cards = length(hand, letter);
        if cards > longest { longest = cards }
        if cards == 0 { voids += 1 }
    }
    let jacks = how_many(hand, ["J"]);
    let trumps = longest + jacks;
    trumps + jacks + how_many(hand, ["A", "10"]) + jack_bonus(hand) + 0.5 * voids
}

fn would_bid(hand) { von_stegen(hand) >= 10 }
fn suits_grand(hand) { how_many(hand, ["J", "A", "10"]) >= 6 }

// Seeded deals are the same on every run, so two rules can be compared on the same cards.
let hands = [];
for seed in 0..1000 {
    hands += deal(seed).hands;
}

let bold = hands.filter(|hand| would_bid(hand));
let only_bold = bold.filter(|hand| !game_value(hand).playable);
let cautious = hands.filter(|hand| game_value(hand).playable);
let only_cautious = cautious.filter(|hand| !would_bid(hand));

print(`Of ${hands.len()} hands:`);
print(`  von Stegen bids on ${bold.len()}, and ${bold.filter(|hand| suits_grand(hand)).len()} of these suit a Grand`);
print(`  game_value bids on ${cautious.len()}`);
print(`  only von Stegen on ${only_bold.len()}, only game_value on ${only_cautious.len()}`);

print("\nHands on which only von Stegen bids:");
for hand in only_bold.extract(0, 3) {
    print(`  ${hand.reduce(|text, card| text + card + " ", "")} counts ${von_stegen(hand)}`);
}
