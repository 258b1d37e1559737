//! Sorting with a script's comparator.
//!
//! The standard sorts cannot stop at an error, and may panic when a comparator contradicts itself.

/// The indexes below `length`, by a stable merge sort. `precedes(a, b)` says whether the item at `a`
/// must come before the one at `b`.
pub fn order_by<E>(
    length: usize,
    mut precedes: impl FnMut(usize, usize) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut order: Vec<_> = (0..length).collect();
    merge_sort(&mut order, &mut Vec::with_capacity(length / 2), &mut precedes).map(|()| order)
}

/// The same for integers, which need no comparator. None if a key is no integer.
pub fn order_of_integers(
    keys: impl Iterator<Item = Option<i64>>,
    is_descending: bool,
) -> Option<Vec<usize>> {
    let flip = if is_descending { !0 } else { 0 };
    let ranked = keys.enumerate().map(|(index, key)| Some((key? ^ flip, index)));
    let mut ranked = ranked.collect::<Option<Vec<_>>>()?;
    ranked.sort_unstable();
    Some(ranked.into_iter().map(|(_, index)| index).collect())
}

fn merge_sort<E>(
    items: &mut [usize],
    spare: &mut Vec<usize>,
    precedes: &mut impl FnMut(usize, usize) -> Result<bool, E>,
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
    use super::*;
    use crate::games::random::Random;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = Random::seeded(1);
        for length in 0..70 {
            let keys: Vec<_> = (0..length).map(|_| random.below(9)).collect();
            let mut expected: Vec<_> = (0..length).collect();
            expected.sort_by_key(|&index| keys[index]);
            assert_eq!(order_by(length, |a, b| Ok::<_, ()>(keys[a] < keys[b])), Ok(expected));
        }
    }
}
