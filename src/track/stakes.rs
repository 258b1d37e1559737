//! Stakes such as `1/3`, `$1/$3`, `25c/50c PLO` or `NL50`.

use std::sync::LazyLock;

use regex::Regex;

use super::number::Figure;
use super::words::folded;

/// An amount, perhaps with a currency's sign or a mark for cents.
const BLIND: &str =
    r"(?:[a-z]{0,2}\$|[€£¥])?\s*([0-9]*[.,]?[0-9]+(?:[.,][0-9]{3})*)(c\b|¢|p\b|k\b)?(?:\s?[$€£¥])?";

static BLINDS: LazyLock<Regex> = LazyLock::new(|| {
    let more = BLIND.replace("([", "(?:[").replace("(c", "(?:c");
    let pattern = format!(r"{BLIND}\s*[/-]\s*{BLIND}((?:\s*/\s*{more})*)");
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// A game and the price of 100 big blinds, in either order, and what shows a number to be no price.
static ONLINE: LazyLock<Regex> = LazyLock::new(|| {
    let game = "(nlhe|nlh|nl|plo|pl)";
    let price = r"([0-9]+(?:[.,][0-9]+)?)(k)?";
    let game_first = format!(r"{game} ?[$€£¥]?{price}z?\b([ -]?(?:max|handed|card))?");
    let price_first = format!(r"{price}[$€£¥]? ?{game}z?\b");
    Regex::new(&format!(r"\b(?:{game_first}|{price_first})")).expect("the pattern is fixed")
});

/// The small and the big blind, and the rest: a straddle, the game's name, whatever else was written.
fn read(text: &str) -> Option<(f64, f64, String)> {
    let text = folded(text);
    let found = BLINDS.captures(&text)?;
    let unit = |at| found.get(at).map(|unit| unit.as_str());
    let big = amount(&found[3], unit(4))?;
    // In 25/50c, the mark is for both.
    let small = amount(&found[1], unit(2)).filter(|small| *small <= big);
    let small = small.or_else(|| amount(&found[1], unit(4)))?;
    let whole = found.get_match();
    let straddle = found[5].replace(['$', '€', '£', '¥', ' '], "");
    let words = [text[..whole.start()].trim(), text[whole.end()..].trim()].join(" ");
    let rest = format!("{straddle} {}", words.trim());
    (0.0 < small && small <= big).then_some((small, big, rest))
}

fn amount(digits: &str, unit: Option<&str>) -> Option<f64> {
    // No blind has three decimals, so those are thousands.
    let figure = Figure::read(digits)?;
    let number = figure.to_f64(Some(figure.mark_for_thousands()))?;
    Some(match unit {
        Some("k") => number * 1000.0,
        Some(_) => number / 100.0,
        None => number,
    })
}

pub fn big_blind(stakes: &str) -> Option<f64> {
    read(stakes).map(|(_, big, _)| big)
}

/// The big blind of stakes such as `NL50`, and the rest, which begins with the game.
fn read_online(text: &str) -> Option<(f64, String)> {
    let text = folded(text);
    let mut all = ONLINE.captures_iter(&text).filter(|found| found.get(4).is_none());
    let found = all.next()?;
    let part = |at| found.get(at).map(|part| part.as_str());

    let game = part(1).or(part(7))?;
    let price = amount(part(2).or(part(5))?, part(3).or(part(6)))?;

    // PLO5 is also Omaha with five cards, and PLO8 is Hi/Lo.
    let may_be_a_game = part(1) == Some("plo") && [4.0, 5.0, 6.0, 8.0].contains(&price);
    let are_several = all.next().is_some();
    if may_be_a_game || are_several || price <= 0.0 {
        return None;
    }

    let whole = found.get_match();
    let zoom = if whole.as_str().ends_with('z') { "z" } else { "" };
    let before = text[..whole.start()].trim_end_matches(['$', '€', '£', '¥', ' ']);
    Some((price / 100.0, format!("{game}{zoom} {before} {}", text[whole.end()..].trim())))
}

/// Online, stakes are named for 100 big blinds.
pub fn online_big_blind(stakes: &str) -> Option<f64> {
    read_online(stakes).map(|(big, _)| big)
}

/// What all the spellings of the same stakes have in common.
pub fn identity(stakes: &str) -> String {
    if let Some((small, big, rest)) = read(stakes) {
        return format!("{small}/{big}{rest}");
    }
    read_online(stakes).map_or_else(|| folded(stakes), |(big, rest)| format!("{big} {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_big_blind_is_the_second_amount() {
        for (stakes, big) in [
            ("1/3", 3.0),
            ("$1/$3", 3.0),
            ("NLH 1-2", 2.0),
            ("0,25/0,50 €", 0.5),
            (".05/.10", 0.1),
            ("25c/50c", 0.5),
            ("25/50c", 0.5),
            ("50p/£1", 1.0),
            ("1,000/2,000", 2000.0),
            ("1k/2k", 2000.0),
            ("2/5/10 PLO", 5.0),
            ("1/2 PLO", 2.0),
            ("1/2 cash", 2.0),
        ] {
            assert_eq!(big_blind(stakes), Some(big), "{stakes}");
        }
        for stakes in ["", "low", "200", "0/0", "100/10"] {
            assert_eq!(big_blind(stakes), None, "{stakes}");
        }
    }

    #[test]
    fn online_stakes_are_named_for_a_hundred_big_blinds() {
        for (stakes, big) in [
            ("NL50", 0.5),
            ("100NL", 1.0),
            ("PLO200", 2.0),
            ("nl 2", 0.02),
            ("$25 NL", 0.25),
            ("NL€10 Zoom", 0.1),
            ("500NLz", 5.0),
            ("NL1k", 10.0),
            ("NL1,000", 10.0),
            ("NLH50 6-max", 0.5),
            ("5PLO", 0.05),
        ] {
            assert_eq!(online_big_blind(stakes), Some(big), "{stakes}");
        }
        for stakes in ["NL", "NL0", "PLO5", "PLO8", "NL 6-max", "NL 9 handed", "NL50, NL100"] {
            assert_eq!(online_big_blind(stakes), None, "{stakes}");
        }
        assert_eq!(identity("$50 nl"), identity("NL50"));
        assert_ne!(identity("PLO50"), identity("NL50"));
    }

    #[test]
    fn signs_and_spaces_make_no_other_stakes() {
        for same in ["$1/$3", "$1/3", "1 / 3", "1-3", "1.00/3.00", "1€/3€", "US$1/US$3"] {
            assert_eq!(identity(same), identity("1/3"), "{same}");
        }
        assert_eq!(identity("PLO $1/$2/$5"), identity("1/2/5 plo"));
        for other in ["1/3/6", "1/3 PLO", "1/30", "2/3"] {
            assert_ne!(identity(other), identity("1/3"), "{other}");
        }
    }
}
