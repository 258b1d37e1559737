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
        (close && candidate.as_ref() != typed).then_some((distance, candidate))
    });
    scored
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}

/// Case and punctuation are the commonest slips, so they cost nothing.
fn letters(name: &str) -> String {
    let kept = name.chars().filter(|c| !matches!(c, '_' | '-' | '?' | '!' | ' '));
    kept.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::nearest;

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
