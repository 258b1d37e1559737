//! A hand's first line, such as
//! `PokerStars Hand #1:  Hold'em No Limit ($0.50/$1.00 USD) - 2026/02/06 14:00:00 ET`.

use jiff::Timestamp;
use memchr::{memchr, memchr_iter, memrchr};

use super::hand::{Betting, Variant};
use super::scan::{self, Cents, after, contains, figure, find, find_last, number};
use super::time::Zones;
use super::{Game, HandId, PlayedFor, Series, Site, Stakes, Why};
use crate::track::Amount;

/// The word that gives each away, and its name.
const OTHER_GAMES: [(&str, &str); 5] = [
    ("Stud", "stud"),
    ("Razz", "razz"),
    ("Badugi", "badugi"),
    ("Draw", "draw poker"),
    ("Fusion", "Fusion"),
];

/// What a header says between the hand's number and its time.
#[derive(Clone, Copy)]
pub struct Terms {
    pub game: Game,
    pub stakes: Stakes,
    pub played_for: PlayedFor,
}

pub struct Header {
    pub id: HandId,
    pub terms: Terms,
    pub time: Timestamp,
}

/// The id after the first `#`, and what follows its colon.
pub fn id(site: Site, line: &[u8]) -> Option<(HandId, &[u8])> {
    let text = &line[memchr(b'#', line)? + 1..];
    let (letters, text) = text.split_at(text.iter().position(|byte| !byte.is_ascii_alphabetic())?);
    let (number, rest) = number(text)?;
    Some((HandId { site, series: Series::new(letters)?, number }, rest.strip_prefix(b":")?))
}

/// Reads headers. Most have the same terms as one shortly before, so those are remembered.
#[derive(Default)]
pub struct Headers {
    recent: Vec<(Vec<u8>, Terms)>,
}

impl Headers {
    const MOST_RECENT: usize = 8;

    /// `rest` is what follows the id.
    pub fn read(&mut self, id: HandId, rest: &[u8], zones: &Zones) -> Result<Header, Why> {
        let (text, time) = split_at_date(rest).ok_or(Why::Unreadable)?;
        let terms = self.terms(text)?;
        Ok(Header { id, terms, time: zones.read(time).ok_or(Why::Unreadable)? })
    }

    fn terms(&mut self, text: &[u8]) -> Result<Terms, Why> {
        if let Some((_, terms)) = self.recent.iter().find(|(known, _)| known == text) {
            return Ok(*terms);
        }

        // A home game's club may be called anything.
        let without_club = match text.trim_ascii_start() {
            [b'{', ..] => &text[memrchr(b'}', text).ok_or(Why::Unreadable)?..],
            _ => text,
        };
        let terms = terms(without_club)?;

        self.recent.truncate(Self::MOST_RECENT - 1);
        self.recent.insert(0, (text.to_vec(), terms));
        Ok(terms)
    }
}

/// Before and from the first `- 2026/02/06`.
fn split_at_date(text: &[u8]) -> Option<(&[u8], &[u8])> {
    for dash in memchr_iter(b'-', text) {
        let date = text[dash + 1..].trim_ascii_start();
        if let [b'1' | b'2', _, _, b'0'..=b'9', b'/', _, _, b'/', ..] = date {
            return Some((&text[..dash], date));
        }
    }
    None
}

fn terms(text: &[u8]) -> Result<Terms, Why> {
    let game = game(text)?;

    let read = match after(text, "Tournament #") {
        Some(text) => tournament_terms(text),
        None => cash_terms(text),
    };
    let (stakes, played_for) = read.ok_or(Why::Unreadable)?;
    Ok(Terms { game, stakes, played_for })
}

/// The game that is named last, since a tournament's name or a mix's comes before it.
pub fn game(text: &[u8]) -> Result<Game, Why> {
    let words = ["Hold'em", "Holdem", "ShortDeck", "Short Deck", "Omaha", "PLO", "Courchevel"];
    let ours = words.into_iter().filter_map(|word| Some((find_last(text, word)?, word))).max();

    let from_ours = &text[ours.map_or(0, |(at, _)| at)..];
    if let Some((_, name)) = OTHER_GAMES.iter().find(|(word, _)| contains(from_ours, word)) {
        return Err(Why::OtherGame(name));
    }
    let (at, word) = ours.ok_or(Why::OtherGame("another game"))?;

    let before = &text[..at];
    let rest = &text[at + word.len()..];
    let variant = match word {
        "ShortDeck" | "Short Deck" => Variant::ShortDeck,
        "Courchevel" => Variant::Courchevel,
        "Omaha" | "PLO" => omaha(before, rest),
        _ if before.ends_with(b"6+ ") => Variant::ShortDeck,
        _ if before.ends_with(b"Split ") => Variant::SplitHoldem,
        _ => Variant::Holdem,
    };

    // A hand names the betting after the game, and a summary of PokerStars before it.
    let usual = if word == "PLO" { Betting::PotLimit } else { Betting::NoLimit };
    let betting = betting(rest).or_else(|| betting(before).filter(|_| word != "PLO"));
    let is_hi_lo = contains(rest, "Hi/Lo") || contains(rest, "H/L");
    Ok(Game { variant, betting: betting.unwrap_or(usual), is_hi_lo })
}

/// `5 Card Omaha` or `PLO-5`.
fn omaha(before: &[u8], rest: &[u8]) -> Variant {
    let count = match (before, rest) {
        ([.., count, b' ' | b'-', b'C', b'a', b'r', b'd', b' '], _) => *count,
        (_, [b'-', count, ..] | [count, ..]) => *count,
        _ => b'4',
    };
    match count {
        b'5' => Variant::FiveCardOmaha,
        b'6' => Variant::SixCardOmaha,
        _ => Variant::Omaha,
    }
}

fn betting(text: &[u8]) -> Option<Betting> {
    let before = &text[..find_last(text, "Limit")?];
    Some(match before {
        [.., b'N', b'o', _] => Betting::NoLimit,
        [.., b'P', b'o', b't', _] => Betting::PotLimit,
        _ => Betting::FixedLimit,
    })
}

/// `($0.25/$0.50 - $10 Cap -  USD)`, `(Hold'em No Limit, $1/$2 USD)` or `(Button Blind $2 - …)`.
fn cash_terms(text: &[u8]) -> Option<(Stakes, PlayedFor)> {
    let inside = &text[memchr(b'(', text)? + 1..];
    let inside = after(inside, "Button Blind").or_else(|| after(inside, ", ")).unwrap_or(inside);
    let inside = after(inside, ") (").unwrap_or(inside);
    // The space after "Button Blind" may be one that does not break.
    let inside =
        inside.strip_prefix(b"\xc2").filter(|it| it.starts_with(b"\xa0")).unwrap_or(inside);
    let inside = inside.strip_prefix(b"\xa0").unwrap_or(inside).trim_ascii_start();

    let sign = figure(inside)?.sign;
    let last_word = inside[..memrchr(b')', inside)?].rsplit(|byte| *byte == b' ').next()?;
    let played_for = match sign {
        [] => PlayedFor::PlayMoney,
        _ => PlayedFor::Cash(
            scan::currency_code(last_word).or_else(|| scan::currency_of_sign(sign))?,
        ),
    };
    Some((stakes(inside)?, played_for))
}

/// `123, $10+$1 USD Hold'em No Limit - Level I (10/20)`. GGPoker may add the ante: `(300/600(90))`.
fn tournament_terms(text: &[u8]) -> Option<(Stakes, PlayedFor)> {
    let (number, rest) = number(text)?;

    let level = &rest[find_last(rest, "Level").or_else(|| memrchr(b'(', rest))?..];
    let stakes = stakes(&level[find(level, "(")? + 1..])?;

    let buy_in = rest.strip_prefix(b", ").and_then(figure);
    let is_play_money = buy_in.is_some_and(|it| it.sign.is_empty() && it.rest.starts_with(b"+"));
    Some((stakes, PlayedFor::Tournament { number, is_play_money }))
}

/// `$1/$2`, or short deck's single `$2`.
fn stakes(text: &[u8]) -> Option<Stakes> {
    let (first, rest) = scan::amount(text)?;
    let stakes = match rest.strip_prefix(b"/") {
        Some(rest) => Stakes { small: Some(blind(first)?), big: blind(scan::amount(rest)?.0)? },
        None => Stakes { small: None, big: blind(first)? },
    };
    Some(stakes)
}

fn blind(cents: Cents) -> Option<Amount> {
    Amount::try_from(cents).ok().filter(|_| cents > 0)
}
