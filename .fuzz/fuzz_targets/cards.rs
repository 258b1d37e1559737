//! The card parser takes any text, and the cards that it finds print as text that gives them again.

#![no_main]

use cardsh::games::cards::parse_cards;
use cardsh::games::skat::game_value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(cards) = parse_cards(text) {
        let _ = game_value(&cards);
        let printed: Vec<String> = cards.iter().map(ToString::to_string).collect();
        assert_eq!(parse_cards(&printed.join(" ")), Ok(cards));
    }
});
