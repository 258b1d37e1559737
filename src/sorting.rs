//! Sorting with a script's comparator.
//!
//! The standard sorts cannot stop at an error, and may panic when a comparator contradicts itself.

/// A stable merge sort. `precedes(a, b)` says whether `a` must come before `b`.
pub fn try_sort<T: Copy, E>(
    items: &mut [T],
    mut precedes: impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    merge_sort(items, &mut Vec::with_capacity(items.len() / 2), &mut precedes)
}

fn merge_sort<T: Copy, E>(
    items: &mut [T],
    spare: &mut Vec<T>,
    precedes: &mut impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(&mut items[..middle], spare, precedes)?;
    merge_sort(&mut items[middle..], spare, precedes)?;
    if middle > 8 && !precedes(items[middle], items[middle - 1])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let mut right = middle;
    for (placed, &left) in spare.iter().enumerate() {
        while right < items.len() && precedes(items[right], left)? {
            items[placed + right - middle] = items[right];
            right += 1;
        }
        items[placed + right - middle] = left;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::try_sort;
    use crate::games::random::Random;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = Random::seeded(1);
        for length in 0..70 {
            let mut items: Vec<(usize, usize)> =
                (0..length).map(|place| (random.below(9), place)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            try_sort(&mut items, |a, b| Ok::<_, ()>(a.0 < b.0)).unwrap();
            assert_eq!(items, expected);
        }
    }
}
