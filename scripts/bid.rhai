// Bids Skat hands by the teaching rule: from the arguments, or one a line from standard input.
//
//     cardsh run bid "JC JS JD AC KC 9C AS 7H QD 8D"
//     cardsh run bid < hands.txt

let hands = args();

// A hand typed without quotes arrives as one argument for each card.
if hands.len() > 1 && hands.all(|word| word.len() <= 4) {
    hands = [hands.reduce(|hand, card| `${hand} ${card}`, "")];
}

// lines() hands over one line at a time, so a file of any size needs little memory.
let place = "argument";
if hands.is_empty() {
    hands = lines();
    place = "line";
}

let all_were_read = true;
for (hand, index) in hands {
    // try keeps one bad hand from ending the script.
    try {
        print(game_value(hand));
    } catch (problem) {
        hand.trim();
        if hand != "" {
            eprint(`error: ${place} ${index + 1}: ${problem}`);
            all_were_read = false;
        }
    }
}

// The exit status tells another program that something was wrong.
if !all_were_read {
    exit(1);
}
