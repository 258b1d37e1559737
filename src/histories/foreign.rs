//! Recognising the histories of other sites, and those in other languages, so as to name them.

use super::Why;
use super::scan::{Lines, after, contains, find};

/// A file that has shown nothing in so many lines is no history.
const MOST_LINES: usize = 6;

/// The names that stand before `Hand #` or `Game #`.
const NAMES_IN_HEADERS: [&str; 16] = [
    "BetOnline",
    "Bodog",
    "Bovada",
    "CoinPoker",
    "Everest",
    "Everleaf",
    "Full Tilt",
    "Ignition",
    "KKPoker",
    "PokerBros",
    "PokerMaster",
    "PPPoker",
    "Run It Once",
    "SwC",
    "Unibet",
    "WPT Global",
];

/// How a line begins at each site that does not write such a header.
const OPENINGS: [(&str, &str); 17] = [
    ("Winamax Poker - ", "Winamax"),
    ("***** 888", "888poker"),
    ("***** Cassava", "888poker"),
    ("***** Hand History", "partypoker"),
    ("***** Betfair", "Betfair"),
    ("***** History for hand", "Ongame"),
    ("Game Hand #", "Winning Poker Network"),
    ("Game started at: ", "Winning Poker Network"),
    ("<session sessioncode", "iPoker"),
    ("GAME #", "iPoker"),
    ("Stage #", "Absolute Poker"),
    ("FullTiltPoker Game #", "Full Tilt"),
    ("Full Tilt Poker Tournament Summary", "Full Tilt"),
    ("POKERSTARS GAME #", "PokerTracker"),
    ("<Game hhversion", "Microgaming"),
    ("<description type=", "Merge"),
    ("PokerTracker 4 Tournament Summary", "PokerTracker"),
];

/// Words of a translated header or table line.
const LANGUAGES: [(&str, &str); 13] = [
    ("Mão ", "Portuguese"),
    ("Torneio ", "Portuguese"),
    ("Mano n", "Spanish"),
    ("Mesa ", "Spanish"),
    ("Mano ", "Italian"),
    ("Tavolo ", "Italian"),
    ("Main ", "French"),
    ("Tournoi ", "French"),
    ("Hand Nr", "German"),
    ("Tisch ", "German"),
    ("Tafel ", "Dutch"),
    ("Раздача", "Russian"),
    ("Турнир", "Russian"),
];

/// What the first lines of a file give away.
pub fn of_file(start: &[u8]) -> Option<Why> {
    let start = start.strip_prefix(super::cutting::BOM).unwrap_or(start);
    Lines(start).take(MOST_LINES).find_map(of_line)
}

/// What a line gives away that is not an English header of PokerStars or GGPoker.
pub fn of_line(line: &[u8]) -> Option<Why> {
    if let Some((_, site)) = OPENINGS.iter().find(|(start, _)| line.starts_with(start.as_bytes())) {
        return Some(Why::OtherSite(site));
    }

    // A header has a few words and then a long number. A row of a sheet would have a separator.
    let (words, number) = line.split_at(line.iter().position(u8::is_ascii_digit)?);
    let digits = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_id = digits >= 6 && matches!(number.get(digits), Some(b':' | b' ' | b'-'));
    if !is_id || words.len() > 60 || words.iter().any(|byte| b",;:\t\"(".contains(byte)) {
        return None;
    }

    if contains(words, "PokerStars") || contains(number, " de PokerStars") {
        let is_numbered = ["#", "Nr", "°", "º", "№"].iter().any(|mark| contains(words, mark));
        // An English header comes here if it is cut off.
        let is_english = ["Hand #", "Game #", "Tournament #"].iter().any(|it| contains(words, it));
        return (is_numbered && !is_english).then(|| language(line));
    }
    if words.starts_with(b"Hand #") && after(number, " - ").is_some_and(|it| contains(it, "Limit)"))
    {
        return Some(Why::OtherSite("Winning Poker Network"));
    }

    let name = &words[..find(words, " Hand #").or_else(|| find(words, " Game #"))?];
    let known = NAMES_IN_HEADERS.iter().find(|known| contains(name, known));
    Some(Why::OtherSite(known.unwrap_or(&"another site")))
}

/// That of a translated hand.
pub fn language(text: &[u8]) -> Why {
    let known = LANGUAGES.iter().find(|(word, _)| contains(text, word));
    Why::OtherLanguage(known.map_or("another language", |(_, language)| language))
}
