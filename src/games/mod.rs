//! The rules of the games, as pure functions on plain types.

pub mod black_joe;
pub mod cards;
pub(crate) mod poker;
pub mod rainbow;
pub(crate) mod random;
pub mod rounds;
pub mod skat;

/// `[1, 2, 3]`, cut short if it is long.
fn listed(numbers: &[i64]) -> String {
    format!("[{}]", joined(numbers, ", "))
}

fn joined(numbers: &[i64], separator: &str) -> String {
    const MOST: usize = 30;
    let shown = numbers.iter().take(MOST).map(i64::to_string);
    let more = (numbers.len() > MOST).then(|| "…".to_owned());
    shown.chain(more).collect::<Vec<_>>().join(separator)
}
