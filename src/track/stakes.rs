//! Stakes such as `1/3`, `$1/$3` or `25c/50c PLO`.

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

/// What all the spellings of the same stakes have in common.
pub fn identity(stakes: &str) -> String {
    read(stakes).map_or_else(|| folded(stakes), |(small, big, rest)| format!("{small}/{big}{rest}"))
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
