//! How one column of amounts follows another.

type Cents = [Option<i64>];

/// How well one series is the running total of another.
pub struct Fit {
    /// The steps on which both are known and something moves.
    steps: usize,
    /// The indexes of the parts by which the total does not move.
    pub misses: Vec<usize>,
}

impl Fit {
    /// For a total that stands beside each part and includes it.
    pub fn closing(totals: &Cents, parts: &Cents) -> Self {
        Self::of(totals, parts, 1)
    }

    /// For one that includes only the parts before it.
    pub fn opening(totals: &Cents, parts: &Cents) -> Self {
        Self::of(totals, parts, 0)
    }

    fn of(totals: &Cents, parts: &Cents, shift: usize) -> Self {
        let mut fit = Self { steps: 0, misses: Vec::new() };
        for (at, pair) in totals.windows(2).enumerate() {
            let (&[Some(before), Some(after)], Some(part)) = (pair, parts[at + shift]) else {
                continue;
            };
            if after != before || part != 0 {
                fit.steps += 1;
                if after - before != part {
                    fit.misses.push(at + shift);
                }
            }
        }
        fit
    }

    pub fn is_exact(&self) -> bool {
        self.steps > 0 && self.misses.is_empty()
    }

    /// Whether it holds too often for chance.
    pub fn is_usual(&self) -> bool {
        let hits = self.steps - self.misses.len();
        hits >= 2 && 5 * hits >= 4 * self.steps
    }
}

/// Whether each result is `received` less `paid`, which are never negative.
pub fn is_difference(results: &Cents, received: &Cents, paid: &Cents) -> bool {
    let mut rows = results.iter().zip(received).zip(paid);
    rows.all(|((result, received), paid)| {
        let received = received.unwrap_or(0);
        let paid = paid.unwrap_or(0);
        result.is_none_or(|result| received >= 0 && paid >= 0 && result == received - paid)
    })
}

/// Whether there are several numbers, and they are not all the same.
pub fn varies(numbers: &Cents) -> bool {
    let mut known = numbers.iter().flatten();
    known.next().is_some_and(|first| known.any(|other| other != first))
}

/// Whether there are four numbers or more, which rise and never fall.
pub fn piles_up(numbers: &Cents) -> bool {
    let known = || numbers.iter().flatten();
    known().count() >= 4 && varies(numbers) && known().is_sorted()
}

/// Whether `other` is above the results by the same amount throughout, as a bankroll is above the
/// total so far.
pub fn keeps_pace(other: &Cents, results: &Cents) -> bool {
    let beside_results =
        other.iter().zip(results).filter_map(|(other, result)| Some((*other, (*result)?)));
    let gaps: Vec<_> = beside_results.map(|(other, result)| Some(other? - result)).collect();
    varies(results) && gaps.iter().all(|gap| gap.is_some_and(|gap| gap > 0)) && !varies(&gaps)
}

fn known(numbers: &Cents) -> Vec<f64> {
    numbers.iter().flatten().map(|cents| *cents as f64).collect()
}

/// Whether the numbers go most of their way in one direction, if there are enough to tell.
pub fn goes_one_way(numbers: &Cents) -> Option<bool> {
    let numbers = known(numbers);
    let way: f64 = numbers.windows(2).map(|it| (it[1] - it[0]).abs()).sum();
    let distance = (numbers.last()? - numbers[0]).abs();
    (numbers.len() >= 4 && way > 0.0).then_some(distance >= 0.7 * way)
}

/// Whether each number is near the one before it, as results never are. This is Durbin and Watson's
/// ratio: about 2 for independent numbers, and near 0 for their running total.
pub fn drifts(numbers: &Cents) -> bool {
    let numbers = known(numbers);
    let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
    let spread: f64 = numbers.iter().map(|it| (it - mean).powi(2)).sum();
    let steps: f64 = numbers.windows(2).map(|it| (it[1] - it[0]).powi(2)).sum();
    numbers.len() >= 10 && steps < 0.6 * spread
}
