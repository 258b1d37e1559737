//! Who pays whom at the end of a home game.

use std::cmp::Reverse;

use super::{Amount, Money, Result, refuse};
use crate::guard;

/// The search looks at every subset of the players, so it has to stop somewhere.
const MOST_FOR_EXACT: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payment {
    pub from: String,
    pub to: String,
    pub amount: Money,
}

/// A player, and the cents still due to them.
type Balance<'a> = (&'a str, i64);

/// The fewest payments that even out `results`.
///
/// A circle of n players whose results cancel needs n - 1 payments, so the fewest payments come
/// from the most circles. Beyond [`MOST_FOR_EXACT`] players, only circles of two are looked for.
pub fn settle(results: &[(String, Money)]) -> Result<Vec<Payment>> {
    let mut gap = Money::default();
    let mut open = Vec::new();
    for (name, result) in results {
        let amount = result.to_amount()?;
        gap = gap.plus(Money::new(amount, result.currency))?;
        open.extend((amount != Amount::ZERO).then_some((name.as_str(), amount.cents())));
    }
    if gap.to_f64() != 0.0 {
        let (more, less) = if gap.to_f64() > 0.0 { ("won", "lost") } else { ("lost", "won") };
        let size = gap.times(gap.to_f64().signum())?;
        refuse!("the results do not add up to zero: {size} more was {more} than {less}; recount");
    }
    let mut circles = take_pairs(&mut open)?;
    circles.extend(if open.len() <= MOST_FOR_EXACT { most_circles(&open)? } else { vec![open] });

    let mut payments = Vec::new();
    for mut circle in circles {
        // The largest come last, and are evened out first.
        circle.sort_by_key(|&(name, due)| (due.abs(), Reverse(name)));
        let (mut winners, mut losers): (Vec<_>, Vec<_>) =
            circle.into_iter().partition(|it| it.1 > 0);
        while let Some(((to, won), (from, lost))) = winners.pop().zip(losers.pop()) {
            winners.extend((won + lost > 0).then_some((to, won + lost)));
            losers.extend((won + lost < 0).then_some((from, won + lost)));
            let amount = Money::new(won.min(-lost).try_into()?, gap.currency);
            payments.push(Payment { from: from.into(), to: to.into(), amount });
        }
    }
    payments.sort_by(|a, b| (&a.from, &a.to).cmp(&(&b.from, &b.to)));
    Ok(payments)
}

/// Two players who cancel each other are a circle of some best solution.
fn take_pairs<'a>(open: &mut Vec<Balance<'a>>) -> Result<Vec<Vec<Balance<'a>>>> {
    let mut pairs = Vec::new();
    for balance in std::mem::take(open) {
        guard::check()?;
        match open.iter().position(|other| other.1 == -balance.1) {
            Some(other) => pairs.push(vec![open.remove(other), balance]),
            None => open.push(balance),
        }
    }
    Ok(pairs)
}

fn most_circles<'a>(players: &[Balance<'a>]) -> Result<Vec<Vec<Balance<'a>>>> {
    let members = |set: usize| (0..players.len()).filter(move |player| set >> player & 1 == 1);
    let cancels = |set: usize| members(set).map(|player| players[player].1).sum::<i64>() == 0;
    // For each set: how often the running sum can return to zero, in the best order.
    let mut circles = vec![0u8; 1 << players.len()];
    for set in 1..circles.len() {
        guard::check()?;
        let best = members(set).map(|player| circles[set ^ (1 << player)]).max();
        circles[set] = best.unwrap_or(0) + u8::from(cancels(set));
    }
    let mut found = Vec::new();
    let mut circle = Vec::new();
    let mut set = circles.len() - 1;
    while let Some(player) = members(set).max_by_key(|player| circles[set ^ (1 << player)]) {
        circle.push(players[player]);
        set ^= 1 << player;
        if cancels(set) {
            found.push(std::mem::take(&mut circle));
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::random::Random;

    /// The fewest payments, by trying every way to clear the first open balance.
    fn fewest(dues: &mut [i64]) -> usize {
        let Some((&mut first, rest)) = dues.split_first_mut() else { return 0 };
        if first == 0 {
            return fewest(rest);
        }
        let ways = (0..rest.len()).map(|other| {
            rest[other] += first;
            let payments = 1 + fewest(rest);
            rest[other] -= first;
            payments
        });
        ways.min().expect("the dues add up to zero")
    }

    #[test]
    fn payments_even_everyone_out_and_are_the_fewest() {
        let mut random = Random::seeded(1);
        for _ in 0..200 {
            let mut dues: Vec<i64> = (0..6).map(|_| random.below(15) as i64 - 7).collect();
            dues.push(-dues.iter().sum::<i64>());
            let named =
                dues.iter().enumerate().map(|(i, &due)| (i.to_string(), Money::from_whole(due)));
            let results: Vec<_> = named.collect();
            let payments = settle(&results).unwrap();
            assert_eq!(payments.len(), fewest(&mut dues), "{dues:?}");
            for Payment { from, to, amount } in payments {
                dues[from.parse::<usize>().unwrap()] += amount.to_f64() as i64;
                dues[to.parse::<usize>().unwrap()] -= amount.to_f64() as i64;
            }
            assert_eq!(dues, [0; 7]);
        }
    }
}
