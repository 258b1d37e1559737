//! From separated text to rows.

use csv::{ReaderBuilder, StringRecord};

use super::{MOST_COLUMNS, MOST_ROWS, Row};
use crate::guard;
use crate::track::{Result, refusal, refuse};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// The rows of `text`, and its separator: the one under which the first `looked_at` rows have the
/// most `merit`. None if they have none under any.
pub fn rows<M: Ord>(
    text: &str,
    looked_at: usize,
    merit: impl Fn(&[Row]) -> Option<M>,
) -> Result<Option<(Vec<Row>, u8)>> {
    let text =
        if text.contains('\r') { &text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    let top = &text[..text.floor_char_boundary(1 << 18)];
    let merits = SEPARATORS.into_iter().filter_map(|separator| {
        let rows = split(&tighten(top, separator).0, separator, looked_at).ok()?;
        Some((merit(&rows)?, std::cmp::Reverse(separator)))
    });
    let Some((_, std::cmp::Reverse(separator))) = merits.max() else { return Ok(None) };
    let (text, open_quote) = tighten(text, separator);
    if let Some(at) = open_quote {
        let line = text[..at].matches('\n').count() + 1;
        refuse!("line {line} opens a quote (\") that is never closed: close or remove it");
    }
    let rows = split(&text, separator, MOST_ROWS + 1)?;
    if rows.len() > MOST_ROWS {
        refuse!("it is too large: the limit is 500,000 rows, so split it");
    }
    Ok(Some((rows, separator)))
}

/// Drops the spaces before an opening quote, which the CSV reader would take to be text, and
/// finds a quote that is never closed, which it would let swallow the rest of the file.
fn tighten(text: &str, separator: u8) -> (std::borrow::Cow<'_, str>, Option<usize>) {
    if !text.contains('"') {
        return (text.into(), None);
    }
    let mut tight = String::with_capacity(text.len());
    let mut opened = None;
    let mut just_closed = false;
    for piece in text.split_inclusive('"') {
        let Some(before) = piece.strip_suffix('"') else {
            tight.push_str(piece);
            break;
        };
        let trimmed = before.trim_end_matches(' ');
        let starts_cell = trimmed.ends_with([char::from(separator), '\n'])
            || (trimmed.is_empty() && tight.is_empty());
        let opens = opened.is_none() && (starts_cell || (just_closed && before.is_empty()));
        tight.push_str(if opens { trimmed } else { before });
        just_closed = opened.is_some();
        opened = opens.then_some(tight.len());
        tight.push('"');
    }
    (tight.into(), opened)
}

fn split(text: &str, separator: u8, most: usize) -> Result<Vec<Row>> {
    let mut format = ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).flexible(true);
    let mut reader = format.from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    let mut rows = Vec::new();
    while rows.len() < most
        && reader.read_record(&mut record).map_err(|error| refusal!("{error}"))?
    {
        guard::check()?;
        // The reader's position is before any empty lines that it passed over.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
        let rest = text.bytes().skip(byte as usize);
        let line = line as usize + rest.take_while(|&byte| byte == b'\n').count();
        if record.len() > MOST_COLUMNS {
            refuse!("line {line} has more than {MOST_COLUMNS} columns, which is the limit");
        }
        // Built anew, as a clone would copy the reader's spare capacity too.
        let mut cells = StringRecord::with_capacity(record.as_slice().len(), record.len());
        cells.extend(&record);
        rows.push(Row::new(line, cells));
    }
    Ok(rows)
}
