//! What tournament chips are worth, by the model of Malmuth and Harville.

use super::{Result, refused};
use crate::guard;

const MOST_PLAYERS: usize = 20;

/// Each player's chance of each paid place: the best that is left goes to a remaining player in
/// proportion to their stack.
pub fn places(stacks: &[f64], paid: usize) -> Result<Vec<Vec<f64>>> {
    if stacks.len() > MOST_PLAYERS {
        return refused(format!(
            "icm takes at most {MOST_PLAYERS} players, for which it is exact, not {}",
            stacks.len()
        ));
    } else if let Some(stack) = stacks.iter().find(|stack| !(0.0..1e300).contains(*stack)) {
        return refused(format!("a stack is a number of chips, from 0 up, and not {stack}"));
    } else if stacks.iter().all(|stack| *stack == 0.0) {
        return refused("no stack has any chips");
    }
    let mut places = vec![vec![0.0; paid.min(stacks.len())]; stacks.len()];
    // The chance that the players in a set take the first places, in any order.
    let mut chances = vec![0.0; 1 << stacks.len()];
    chances[0] = 1.0;
    for placed in (0..chances.len()).filter(|set| (set.count_ones() as usize) < paid) {
        guard::check()?;
        let remaining = || (0..stacks.len()).filter(|player| placed >> player & 1 == 0);
        let chips: f64 = remaining().map(|player| stacks[player]).sum();
        for player in remaining() {
            let share =
                if chips > 0.0 { stacks[player] / chips } else { 1.0 / remaining().count() as f64 };
            let chance = chances[placed] * share;
            chances[placed | 1 << player] += chance;
            places[player][placed.count_ones() as usize] += chance;
        }
    }
    Ok(places)
}
