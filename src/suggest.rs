//! "Did you mean": the known name nearest to a misspelt one.

/// The candidate that `typed` most likely stands for, if any is close.
pub fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let wanted = letters(typed);
    let tolerance = (wanted.chars().count() / 3).max(1);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let known = letters(candidate.as_ref());
        let distance = strsim::damerau_levenshtein(&wanted, &known);
        let shares_something = distance < wanted.len().min(known.len());
        let cut_short = wanted.len() >= 4 && known.starts_with(&wanted);
        let close = (distance <= tolerance && shares_something) || cut_short;
        // A letter is sooner left out than mistyped.
        let rank = (distance, known.len() <= wanted.len());
        (close && candidate.as_ref() != typed).then_some((rank, candidate))
    });
    let best = scored.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())));
    best.map(|(_, candidate)| candidate)
}

/// The same among the user's `own` names and a library's. In a library, a short word that differs by
/// a letter is another word, as `spit` and `sit` are; so there it may only have lost or swapped one.
pub fn nearest_function(typed: &str, own: &[String], library: Vec<String>) -> Option<String> {
    const SHORT: usize = 4;
    let wanted = letters(typed);
    let is_slip = |known: &String| {
        let known = letters(known);
        let has_all = wanted.chars().all(|c| known.contains(c));
        let is_doubled =
            wanted.len() > known.len() && wanted.as_bytes().windows(2).any(|two| two[0] == two[1]);
        wanted.len() > SHORT || (has_all && (known.len() >= wanted.len() || is_doubled))
    };
    nearest(typed, library.into_iter().filter(is_slip).chain(own.iter().cloned()))
}

/// Case and punctuation are the commonest slips, so they cost nothing.
fn letters(name: &str) -> String {
    let kept = name.chars().filter(|c| !matches!(c, '_' | '-' | '?' | '!' | ' '));
    kept.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_word_is_not_taken_for_another() {
        let library = || ["sit", "dec", "map", "first", "println"].map(String::from).to_vec();
        let found = |typed| nearest_function(typed, &[], library()).unwrap_or_default();
        let typed = ["spit", "doc", "mpa", "fist", "mapp", "prinln"];
        assert_eq!(typed.map(found), ["", "", "map", "first", "map", "println"]);
    }

    #[test]
    fn finds_the_nearest_name_and_nothing_far_off() {
        let names = ["buy_in", "cash_out", "card_average", "Ben", "x"];
        assert_eq!(nearest("buyin", names), Some("buy_in"));
        assert_eq!(nearest("card_averag", names), Some("card_average"));
        assert_eq!(nearest("Bem", names), Some("Ben"));
        assert_eq!(nearest("y", names), None);
        assert_eq!(nearest("rainbow", names), None);
    }
}
