//! Cards by their names: in English, and in German for the French and the German deck.

use unicode_normalization::UnicodeNormalization;

use super::{Card, CardError, Rank, Suit, is_presentation, is_separator, parse_short, unreadable};

/// All words here are as [`folded`] leaves them.
pub const SUITS: [(Suit, &[&str]); 4] = [
    (Suit::Clubs, &["clubs", "club", "kreuz", "eicheln", "eichel"]),
    (Suit::Spades, &["spades", "spade", "pik", "gruen", "blatt"]),
    (Suit::Hearts, &["hearts", "heart", "herz", "rot"]),
    (Suit::Diamonds, &["diamonds", "diamond", "karo", "schellen", "schelle"]),
];

const FACES: [(Rank, &[&str]); 4] = [
    (Rank::Ace, &["ace", "ass", "as", "daus", "a"]),
    (Rank::King, &["king", "koenig", "k"]),
    (Rank::Queen, &["queen", "dame", "ober", "q", "d", "o"]),
    (Rank::Jack, &["jack", "bube", "unter", "j", "b", "u"]),
];

/// From one up. "Mit zweien" and the like are how matadors are called.
const NUMBERS: [&[&str]; 11] = [
    &["one", "eins", "einem", "einen", "einer", "eine", "ein"],
    &["two", "zwei", "zweien", "zwo"],
    &["three", "drei", "dreien"],
    &["four", "vier", "vieren"],
    &["five", "fuenf", "fuenfen"],
    &["six", "sechs", "sechsen"],
    &["seven", "sieben"],
    &["eight", "acht"],
    &["nine", "neun"],
    &["ten", "zehn"],
    &["eleven", "elf"],
];

/// In lower case, and with umlauts spelt out.
pub fn folded(word: &str) -> String {
    let lower: String =
        word.nfc().filter(|&c| !is_presentation(c)).flat_map(char::to_lowercase).collect();
    lower.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue").replace('ß', "ss")
}

/// In digits or as a word.
pub fn number(word: &str) -> Option<i32> {
    let named = (1..).zip(NUMBERS).find(|(_, names)| names.contains(&word));
    named.map(|(number, _)| number).or_else(|| word.parse::<u16>().ok().map(i32::from))
}

/// By a name or its symbol.
pub fn suit(word: &str) -> Option<Suit> {
    let symbol = word.parse::<char>().ok().filter(|c| !c.is_ascii()).and_then(Suit::from_char);
    SUITS.iter().find(|(_, names)| names.contains(&word)).map(|(suit, _)| *suit).or(symbol)
}

fn rank(word: &str) -> Option<Rank> {
    match number(word) {
        Some(pips @ 2..=10) => Some(Rank::ALL[pips as usize - 2]),
        _ => FACES.iter().find(|(_, names)| names.contains(&word)).map(|(rank, _)| *rank),
    }
}

/// `kreuzbube`, `♦d` or `d♦`.
fn compound(word: &str) -> Option<Card> {
    const LONGEST: usize = 20;
    let card = |of_suit, of_rank| Some(Card { suit: suit(of_suit)?, rank: rank(of_rank)? });
    let mut halves = word.char_indices().take(LONGEST).map(|(at, _)| word.split_at(at));
    halves.find_map(|(first, second)| card(first, second).or_else(|| card(second, first)))
}

pub(super) fn parse(text: &str) -> Result<Vec<Card>, CardError> {
    let words =
        text.split(is_separator).filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("of"));
    let mut words = words.map(|typed| (typed, folded(typed))).peekable();
    let mut cards = Vec::new();
    while let Some((typed, word)) = words.next() {
        let (next_typed, next) = words.peek().map_or(("", ""), |(typed, word)| (typed, word));
        let named = match suit(&word) {
            Some(suit) => {
                let misspelt = || unreadable(format!("{typed} {next_typed}").trim_end());
                Some(Card { suit, rank: rank(next).ok_or_else(misspelt)? })
            }
            // Before a suit's name, `AS` is still the ace of spades.
            None if word == "as" => None,
            None => rank(&word).zip(suit(next)).map(|(rank, suit)| Card { rank, suit }),
        };
        match (named, parse_short(typed)) {
            (Some(card), _) => cards.extend(words.next().map(|_| card)),
            (None, Ok(short)) => cards.extend(short),
            (None, Err(error)) => cards.push(compound(&word).ok_or(error)?),
        }
    }
    Ok(cards)
}
