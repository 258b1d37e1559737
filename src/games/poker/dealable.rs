//! Whether each player can have a hand of their range, with no card twice.
//!
//! A search mostly finds such a deal at once. But to see that five players cannot each have an ace,
//! it would try every kicker. So it is given up early, and algebra decides, in a time that depends
//! only on the number of players.
//!
//! For n players, each card gets a random vector of 2n numbers. Each player gets a skew-symmetric
//! matrix: over their hands, the sum of the two cards' wedge product times a random number. The
//! Pfaffian of a sum of such matrices has a term for each choice of n hands, which is a multiple of
//! the determinant of their cards' vectors, and so vanishes if a card is there twice. Inclusion and
//! exclusion over the players leaves the terms with one hand of each. Their sum is zero if there is
//! no deal, and otherwise only by a chance of less than 1 in 10^16.

use super::CardSet;
use super::equity::MOST_PLAYERS;
use super::range::Combo;
use crate::games::random::Random;

/// All arithmetic is modulo this prime.
const PRIME: u64 = (1 << 61) - 1;
/// Doubled for each player, so many looks at a hand take about as long as the algebra.
const LOOKS: usize = 1000;

type Vector = [u64; 2 * MOST_PLAYERS];
/// Only the entries above the diagonal are kept.
type Skew = [Vector; 2 * MOST_PLAYERS];

/// No hand may have a `taken` card.
pub fn is_dealable(ranges: &[Vec<Combo>], taken: CardSet) -> bool {
    let mut looks = LOOKS << ranges.len();
    search(ranges, taken, &mut looks).unwrap_or_else(|| by_algebra(ranges, taken))
}

/// None if it has run out of `looks`.
fn search(ranges: &[Vec<Combo>], taken: CardSet, looks: &mut usize) -> Option<bool> {
    let [range, later @ ..] = ranges else { return Some(true) };
    for combo in range {
        *looks = looks.checked_sub(1)?;
        if combo.cards & taken == 0 && search(later, taken | combo.cards, looks)? {
            return Some(true);
        }
    }
    Some(false)
}

/// For hands of two cards. Those of Omaha are fixed, so the search settles them.
fn by_algebra(ranges: &[Vec<Combo>], taken: CardSet) -> bool {
    let size = 2 * ranges.len();
    let mut random = Random::seeded(0);

    let mut vectors = [Vector::default(); 64];
    for vector in &mut vectors {
        vector[..size].fill_with(|| random.up_to(PRIME - 1));
    }

    let mut matrices = Vec::new();
    for range in ranges {
        matrices.push(matrix_of(range, taken, &vectors, size, &mut random));
    }
    alternating_sum(&matrices, &Skew::default(), size) != 0
}

fn matrix_of(
    range: &[Combo],
    taken: CardSet,
    vectors: &[Vector; 64],
    size: usize,
    random: &mut Random,
) -> Skew {
    // The hands with the same higher card need only one wedge product between them.
    let mut partners = [Vector::default(); 64];
    for combo in range.iter().filter(|combo| combo.cards & taken == 0) {
        let partner = &mut partners[combo.cards.ilog2() as usize];
        let lower = &vectors[combo.cards.trailing_zeros() as usize];
        let factor = random.up_to(PRIME - 1);
        for at in 0..size {
            partner[at] = plus(partner[at], times(factor, lower[at]));
        }
    }

    let mut matrix = Skew::default();
    for (vector, partner) in vectors.iter().zip(&partners) {
        if *partner != Vector::default() {
            add_wedge(&mut matrix, vector, partner, 0, size);
        }
    }
    matrix
}

/// Adds the wedge product of two vectors to the rows and columns from `first` on.
fn add_wedge(matrix: &mut Skew, left: &Vector, right: &Vector, first: usize, size: usize) {
    for row in first..size {
        for column in row + 1..size {
            let wedge = minus(times(left[row], right[column]), times(left[column], right[row]));
            matrix[row][column] = plus(matrix[row][column], wedge);
        }
    }
}

/// Over each choice of the `matrices`, the Pfaffian of `base` plus those, with a change of sign for
/// each that is left out.
fn alternating_sum(matrices: &[Skew], base: &Skew, size: usize) -> u64 {
    let [matrix, others @ ..] = matrices else { return pfaffian(*base, size) };

    let mut sum = *base;
    for row in 0..size {
        for column in row + 1..size {
            sum[row][column] = plus(sum[row][column], matrix[row][column]);
        }
    }
    minus(alternating_sum(others, &sum, size), alternating_sum(others, base, size))
}

/// By elimination, two rows at a time.
///
/// It needs no search for a pivot. The vectors are random, so a pivot is zero only where the whole
/// matrix is singular.
fn pfaffian(mut matrix: Skew, size: usize) -> u64 {
    let mut product = 1;
    for row in (0..size).step_by(2) {
        let pivot = matrix[row][row + 1];
        if pivot == 0 {
            return 0;
        }
        product = times(product, pivot);

        let factor = inverse(pivot);
        let upper = matrix[row].map(|entry| times(entry, factor));
        let lower = matrix[row + 1];
        add_wedge(&mut matrix, &lower, &upper, row + 2, size);
    }
    product
}

/// For a number below twice the prime.
fn reduced(number: u64) -> u64 {
    if number >= PRIME { number - PRIME } else { number }
}

fn plus(left: u64, right: u64) -> u64 {
    reduced(left + right)
}

fn minus(left: u64, right: u64) -> u64 {
    reduced(left + PRIME - right)
}

/// 2^61 is 1 here, so the product's high bits are added to its low ones.
fn times(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    plus(product as u64 & PRIME, (product >> 61) as u64)
}

/// By Fermat's little theorem, it is the number to the power of the prime less two.
fn inverse(number: u64) -> u64 {
    let mut power = 1;
    for bit in (0..61).rev() {
        power = times(power, power);
        if (PRIME - 2) >> bit & 1 == 1 {
            power = times(power, number);
        }
    }
    power
}

#[cfg(test)]
mod tests {
    use super::super::subsets;
    use super::*;

    #[test]
    fn algebra_agrees_with_a_whole_search() {
        let mut random = Random::seeded(1);
        let mut verdicts = [0; 2];

        for round in 0..400 {
            let players = 2 + round % 5;
            let hands = subsets((1 << (2 * players + 1)) - 1, 2);
            let mut ranges = vec![Vec::new(); players];
            for range in &mut ranges {
                for _ in 0..=random.below(6) {
                    range.push(Combo { cards: hands[random.below(hands.len())], weight: 1.0 });
                }
            }

            let taken = random.up_to(1);
            let found = search(&ranges, taken, &mut 1_000_000).unwrap();
            assert_eq!(by_algebra(&ranges, taken), found, "{ranges:?}");
            verdicts[usize::from(found)] += 1;
        }
        assert!(verdicts.iter().all(|count| *count > 50), "{verdicts:?}");
    }
}
