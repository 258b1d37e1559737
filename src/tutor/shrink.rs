//! Making a failing case smaller.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::course::Case;

/// How much there is to read in a case: its number of parts, then the size of its numbers.
pub fn size(values: &[Json]) -> (usize, u64) {
    values.iter().fold((0, 0), |(parts, sum), value| {
        let (more_parts, more) = match value {
            Json::Array(items) => size(items),
            _ => (0, value.as_i64().map_or(0, |whole| whole.abs_diff(1))),
        };
        (parts + more_parts + 1, sum.saturating_add(more))
    })
}

/// What would hide a mistake from a reader: how many lists are empty, and how many numbers repeat.
pub fn vagueness(case: &[Json]) -> (usize, usize) {
    let mut pending: Vec<&Json> = case.iter().collect();
    let mut seen = BTreeSet::new();
    let mut empty = 0;
    let mut repeated = 0;
    while let Some(value) = pending.pop() {
        if let Json::Array(items) = value {
            empty += usize::from(items.is_empty());
            pending.extend(items);
        }
        repeated += usize::from(value.as_i64().is_some_and(|whole| !seen.insert(whole)));
    }
    (empty, repeated)
}

/// The smallest case that can be reached from `case` through ones that are `still_failing`, and no vaguer.
pub fn shrink(mut case: Case, mut still_failing: impl FnMut(&Case) -> bool) -> Case {
    const MOST_STEPS: usize = 200;
    for _ in 0..MOST_STEPS {
        let (empty, repeated) = vagueness(&case);
        let is_as_clear =
            |smaller: &Case| matches!(vagueness(smaller), (e, r) if e <= empty && r <= repeated);
        match with_one_smaller(&case).into_iter().filter(is_as_clear).find(&mut still_failing) {
            Some(smaller) => case = smaller,
            None => break,
        }
    }
    case
}

fn with_one_smaller(values: &[Json]) -> Vec<Vec<Json>> {
    let replaced = |(place, value): (usize, &Json)| -> Vec<Vec<Json>> {
        let with = |new| [&values[..place], &[new], &values[place + 1..]].concat();
        smaller(value).into_iter().map(with).collect()
    };
    values.iter().enumerate().flat_map(replaced).collect()
}

fn smaller(value: &Json) -> Vec<Json> {
    match (value, value.as_i64()) {
        (Json::Array(items), _) => {
            // Dropping two at once keeps an odd length odd.
            let cuts_of = |count| (count..=items.len()).map(move |end| end - count..end);
            let cuts = cuts_of(2).chain(cuts_of(1));
            let shorter = cuts.map(|cut| [&items[..cut.start], &items[cut.end..]].concat());
            shorter.chain(with_one_smaller(items)).map(Json::Array).collect()
        }
        (_, Some(whole)) => {
            let nearer = [1, 2, 3, whole / 2, whole - whole.signum()].into_iter();
            nearer.filter(|near| near.abs_diff(1) < whole.abs_diff(1)).map(Json::from).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lists_stay_filled_and_numbers_stay_apart() {
        let case = vec![json!([27, 28, 29]), json!([35, 36])];
        assert_eq!(shrink(case, |_| true), [json!([1]), json!([2])]);
    }
}
