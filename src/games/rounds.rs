//! Keeping track of numbered poker rounds.

use super::listed;
use crate::report::{Style, Text};

/// The round has no two rounds after it among the 64-bit integers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("round {0} is too large: the two rounds after it would overflow")]
pub struct RoundTooLarge(i64);

/// This round and the next two.
pub fn rounds(first: i64) -> Result<[i64; 3], RoundTooLarge> {
    let last = first.checked_add(2).ok_or(RoundTooLarge(first))?;
    Ok([first, first + 1, last])
}

/// All of `first`, then all of `second`.
pub fn concat_rounds(first: &[i64], second: &[i64]) -> Vec<i64> {
    [first, second].concat()
}

/// Whether `round` is among those played.
pub fn contains_round(played: &[i64], round: i64) -> bool {
    played.contains(&round)
}

pub(crate) fn rounds_working([first, second, third]: [i64; 3]) -> Text {
    Text::plain(format!("{first}, then {first} + 1 = {second}, then {first} + 2 = {third}"))
}

pub(crate) fn concat_working(first: &[i64], second: &[i64]) -> Text {
    Text::plain(format!("all of {}, then all of {}", listed(first), listed(second)))
}

pub(crate) fn contains_working(played: &[i64], round: i64) -> Text {
    let verdict = if contains_round(played, round) { "is" } else { "is not" };
    Text::plain(format!("{round} "))
        .with(Style::Strong, verdict)
        .with(Style::Plain, format!(" among {}", listed(played)))
}
