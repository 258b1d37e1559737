//! The rainbow sort: chunks that rise, then chunks that fall, as a second rainbow mirrors the first.

use super::listed;
use crate::report::{Style, Text};

/// A chunk of fewer than two has no order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the chunk size must be at least 2")]
#[non_exhaustive]
pub struct ChunkTooSmall;

/// Cuts `list` into chunks of `size`, sorts the first half of them up and the rest down.
/// With an odd number of chunks, the middle one goes up.
pub fn rainbow(size: usize, list: &[i64]) -> Result<Vec<i64>, ChunkTooSmall> {
    if size < 2 {
        return Err(ChunkTooSmall);
    }
    let mut sorted = list.to_vec();
    let rising = rising_chunks(size, list);
    for (index, chunk) in sorted.chunks_mut(size).enumerate() {
        chunk.sort_unstable();
        if index >= rising {
            chunk.reverse();
        }
    }
    Ok(sorted)
}

fn rising_chunks(size: usize, list: &[i64]) -> usize {
    list.len().div_ceil(size).div_ceil(2)
}

/// The three steps from `list` to `sorted`, which [`rainbow`] gave for it.
pub(crate) fn working(size: usize, list: &[i64], sorted: &[i64]) -> Text {
    const MOST_CHUNKS: usize = 14;
    let chunks = list.len().div_ceil(size);
    let rising = rising_chunks(size, list);
    let painted = |numbers: &[i64], show: fn(&[i64]) -> String, separator: &str| {
        let parts = numbers.chunks(size).take(MOST_CHUNKS).enumerate().map(|(index, chunk)| {
            let band = if index < rising { index } else { chunks - 1 - index };
            Text::styled(Style::Rainbow(band), show(chunk))
        });
        Text::join(parts.chain((chunks > MOST_CHUNKS).then(|| Text::plain("…"))), separator)
    };
    let steps = [
        (format!("1. cut into chunks of {size}:"), painted(list, listed, " ")),
        (format!("2. sort {rising} up, {} down:", chunks - rising), painted(sorted, listed, " ")),
        ("3. join them:".to_owned(), painted(sorted, |chunk| super::joined(chunk, ", "), ", ")),
    ];
    let lines =
        steps.map(|(step, numbers)| Text::join([Text::plain(format!("{step:25}")), numbers], " "));
    Text::join(lines, "\n")
}
