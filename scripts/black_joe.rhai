// Simulates a night of Black Joe, where the aim is a hand that averages 7.
//
//     cardsh run black_joe [HANDS] [SEED]

// The argument at `place` as a number, or `otherwise` if there is none.
fn number_argument(place, otherwise) {
    if place < args().len() { parse_int(args()[place]) } else { otherwise }
}

// Five cards from a full deck, with values from 1 (ace) to 13 (king).
fn deal_five() {
    let deck = [];
    for card in 0..52 {
        deck.push(card % 13 + 1);
    }
    let hand = [];
    while hand.len() < 5 {
        hand.push(deck.remove(random_int(0, deck.len() - 1)));
    }
    hand
}

let count = number_argument(0, 110);
// The same seed deals the same cards, so a run can be repeated.
seed_random(number_argument(1, 7));

let results = [];
for number in 1..=count {
    let dealt = deal_five();
    // Every eleventh hand is a bonus hand, where a jack at the end counts double.
    let hand = if number % 11 == 0 { maybe_double_last(dealt) } else { dealt };
    if hand != dealt {
        print(`Hand ${number} is a bonus hand with a jack at its end: ${hand}`);
    }
    // #{…} is a map: values with names.
    results.push(#{ average: card_average(hand), estimated: approx_average(hand) });
}

print(`${results.len()} hands, ${results.len() / 11} of them bonus hands`);
print(`Averaged exactly 7: ${results.filter(|result| result.average == 7.0).len()}`);
print(`A quick estimate was right: ${results.filter(|result| result.estimated).len()}`);
if !results.is_empty() {
    print(`Mean of all averages: ${format_number(results.mean("average"), 2)}`);
}
