//! Finding one flipped bit among the columns that only the log's checksum covers.
//!
//! That checksum says that some row is wrong, but not which. So each bit is tried, and the one that
//! makes the rows add up again is the one. With 64 bits, no other does so by chance.

use super::pages::Image;
use super::record::Record;
use super::survey::Survey;
use crate::guard;
use crate::track::Result;

/// Flips that bit back, and gives whether there was one.
pub fn flip_back(bytes: &mut [u8], page_size: usize, survey: &Survey) -> Result<bool> {
    let balance = survey.balance(&survey.live);

    // One flip cannot be in a row and also leave a page faulty.
    let mut faulty = survey.faulty.clone();
    faulty.retain(|&number| survey.pages[number].shape.is_none_or(|shape| !shape.is_index()));
    match (&faulty[..], balance) {
        ([], Some(balance)) => in_a_row(bytes, survey, balance),
        ([], None) => Ok(false),
        (&[number], _) => in_the_layout(bytes, page_size, survey, number),
        _ => Ok(false),
    }
}

/// Tries the bytes by which a page's rows are found and told apart.
fn in_the_layout(
    bytes: &mut [u8],
    page_size: usize,
    survey: &Survey,
    number: usize,
) -> Result<bool> {
    let others = survey.live.iter().filter(|&&other| other != number);
    let share_of_others = others.map(|&it| survey.pages[it].share()).fold(0, i64::wrapping_add);

    let mut suspects: Vec<usize> =
        survey.pages[number].suspects.iter().cloned().flatten().collect();
    suspects.retain(|&at| at < bytes.len());
    suspects.sort_unstable();
    suspects.dedup();

    for at in suspects {
        guard::check()?;
        for bit in 0..8 {
            bytes[at] ^= 1 << bit;
            let page = Image { bytes, page_size }.page(number);
            let has_rows = !page.cells.is_empty();
            if page.is_whole && has_rows && page.share().wrapping_add(share_of_others) == 0 {
                return Ok(true);
            }
            bytes[at] ^= 1 << bit;
        }
    }
    Ok(false)
}

fn in_a_row(bytes: &mut [u8], survey: &Survey, balance: i64) -> Result<bool> {
    let mut pages: Vec<_> = survey.live.iter().map(|&number| &survey.pages[number]).collect();
    pages.retain(|page| page.shape.is_some_and(|shape| !shape.is_index()));

    for cell in pages.iter().flat_map(|page| &page.cells) {
        guard::check()?;
        // A row's first bytes are on its own page, and only a very long action goes on elsewhere.
        if let Some((at, bit)) = flip_that_balances(&cell.payload, balance)
            && bytes.get(cell.at..=cell.at + at) == Some(&cell.payload[..=at])
        {
            bytes[cell.at + at] ^= 1 << bit;
            return Ok(true);
        }
    }
    Ok(false)
}

/// The byte and the bit.
fn flip_that_balances(payload: &[u8], balance: i64) -> Option<(usize, u8)> {
    let record = Record::read(payload)?;
    let wanted = record.share().wrapping_sub(balance);

    let mut trial = payload.to_vec();
    for at in 0..record.summed_bytes {
        for bit in 0..8 {
            trial[at] ^= 1 << bit;
            if Record::read(&trial).is_some_and(|record| record.share() == wanted) {
                return Some((at, bit));
            }
            trial[at] ^= 1 << bit;
        }
    }
    None
}
