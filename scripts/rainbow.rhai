// Sorts numbers into a double rainbow. With `cardsh --explain run rainbow` it shows each step.
//
//     cardsh run rainbow SIZE NUMBER...

let words = args();
if words.is_empty() {
    words = "4 7 4 -8 9 3 19 0 -23 -13 13".split();
}

let numbers = [];
for word in words {
    // Arguments are text, so each has to be turned into a number.
    try {
        numbers.push(parse_int(word));
    } catch {
        eprint(`error: ${word} is not a whole number`);
        exit(1);
    }
}

// shift takes the first item out of the list.
let size = numbers.shift();
print(`${numbers} in chunks of ${size}:`);
print(numbers.rainbow(size));
