//! Cutting a stream of bytes into hands and summaries.
//!
//! It cuts at headers, since blank lines may be missing or come inside a hand. Each header has a
//! `#`, so only those are looked at.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memrchr2};

use super::scan::{contains, find_last, number};
use super::{Site, Why, foreign, header};
use crate::guard;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// How much is read at a time.
const PIECE: usize = 1 << 16;
/// No header is longer, with what a cut may have left before it on its line.
const LONGEST_HEADER: usize = 400;
/// Whatever follows so many bytes is no part of a hand.
const LONGEST_HAND: usize = 1 << 17;
/// A summary of PokerStars has a row for each entry.
const LONGEST_SUMMARY: usize = 1 << 25;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Hand(Site),
    Summary(Site),
    /// Its text is not kept.
    Foreign(Why),
}

pub struct Cutter {
    input: Box<dyn Read>,
    buffer: Vec<u8>,
    /// Places in the buffer, in rising order: where the open block begins, how far headers have
    /// been looked for, where the last whole line ends, and how much has been read.
    start: usize,
    searched: usize,
    whole: usize,
    filled: usize,
    open: Option<Kind>,
    has_begun: bool,
    is_at_end: bool,
}

/// Where a header begins, and its `#`.
struct Found {
    kind: Kind,
    start: usize,
    hash: usize,
}

impl Cutter {
    pub fn new(input: Box<dyn Read>) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            start: 0,
            searched: 0,
            whole: 0,
            filled: 0,
            open: None,
            has_begun: false,
            is_at_end: false,
        }
    }

    /// The next block, from its header up to the next one.
    pub fn next_block(&mut self) -> io::Result<Option<(Kind, &[u8])>> {
        Ok(self.advance()?.map(|(kind, range)| (kind, &self.buffer[range])))
    }

    fn advance(&mut self) -> io::Result<Option<(Kind, Range<usize>)>> {
        if !self.has_begun {
            self.begin()?;
        }

        loop {
            if let Some(found) = self.next_header() {
                self.searched = found.hash + 1;
                match self.close(found.start, Some(found.kind)) {
                    Some(closed) => return Ok(Some(closed)),
                    None => continue,
                }
            }

            self.searched = self.whole;
            if self.is_at_end {
                return Ok(self.close(self.whole, None));
            }
            if self.whole - self.start >= self.longest()
                && let Some(closed) = self.close(self.whole, None)
            {
                return Ok(Some(closed));
            }
            self.read_more()?;
        }
    }

    /// Looks at the start of the file, which may tell that the rest is not worth reading.
    fn begin(&mut self) -> io::Result<()> {
        self.has_begun = true;
        self.read_more()?;
        if self.next_header().is_some() {
            return Ok(());
        }

        let start = &self.buffer[..self.filled];
        self.open = foreign::of_file(start).map(Kind::Foreign);
        let is_binary = memchr(0, start).is_some();
        self.is_at_end |= is_binary;
        Ok(())
    }

    /// Ends the open block at `end`, where the `next` begins.
    fn close(&mut self, end: usize, next: Option<Kind>) -> Option<(Kind, Range<usize>)> {
        let closed = self.open.map(|kind| (kind, self.start..end));
        self.start = end;
        self.open = next;
        closed
    }

    /// How much of the open block is kept.
    fn longest(&self) -> usize {
        match self.open {
            Some(Kind::Hand(_)) => LONGEST_HAND,
            Some(Kind::Summary(_)) => LONGEST_SUMMARY,
            Some(Kind::Foreign(_)) | None => 0,
        }
    }

    fn next_header(&self) -> Option<Found> {
        let text = &self.buffer[..self.whole];
        for offset in memchr_iter(b'#', &text[self.searched..]) {
            let hash = self.searched + offset;
            // Every hand has a line that names the button's seat.
            if !text[..hash].ends_with(b"Seat ")
                && let Some(found) = header_at(text, self.start, hash)
            {
                return Some(found);
            }
        }
        None
    }

    /// Drops what is done with, and reads another piece.
    fn read_more(&mut self) -> io::Result<()> {
        guard::check().map_err(io::Error::other)?;

        if self.start > 0 {
            self.buffer.copy_within(self.start..self.filled, 0);
            self.searched -= self.start;
            self.whole -= self.start;
            self.filled -= self.start;
            self.start = 0;
        }

        let wanted = self.filled + PIECE;
        if self.buffer.len() < wanted {
            self.buffer.resize(wanted, 0);
        }
        while self.filled < wanted && !self.is_at_end {
            match self.input.read(&mut self.buffer[self.filled..wanted]) {
                Ok(0) => self.is_at_end = true,
                Ok(count) => self.filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }

        // A line that is longer than a piece is no header, so it may be cut anywhere.
        let last_end = memrchr2(b'\n', b'\r', &self.buffer[self.whole..self.filled]);
        self.whole = match last_end {
            Some(at) if !self.is_at_end => self.whole + at + 1,
            _ => self.filled,
        };
        Ok(())
    }
}

/// The header whose `#` is at `hash`, if there is one. It begins no earlier than `earliest`.
///
/// It need not begin its line: a file may have been cut, or lacked its last line end, when another
/// was joined to it.
fn header_at(text: &[u8], earliest: usize, hash: usize) -> Option<Found> {
    let from = hash.saturating_sub(LONGEST_HEADER).max(earliest);
    let line_start = memrchr2(b'\n', b'\r', &text[from..hash]).map_or(from, |at| from + at + 1);
    let before = &text[line_start..hash];
    let ahead = &text[hash..text.len().min(hash + LONGEST_HEADER)];

    let Some((kind, offset)) = own_header(before, ahead) else {
        if before.contains(&b'#') {
            return None;
        }
        let line_end = hash + memchr2(b'\n', b'\r', ahead).unwrap_or(ahead.len());
        let line = &text[line_start..line_end];
        let why = foreign::of_line(line.strip_prefix(BOM).unwrap_or(line))?;
        return Some(Found { kind: Kind::Foreign(why), start: line_start, hash });
    };

    let is_chat = contains(&before[..offset], " said, \"");
    (!is_chat).then_some(Found { kind, start: line_start + offset, hash })
}

/// The kind of header whose `#` is between these two, and where in `before` it begins.
fn own_header(before: &[u8], ahead: &[u8]) -> Option<(Kind, usize)> {
    let words = before.trim_ascii_end();

    if let Some(lead) = words.strip_suffix(b"Tournament") {
        number(&ahead[1..])?.1.strip_prefix(b",")?;
        if let Some(lead) = lead.strip_suffix(b"PokerStars ") {
            return Some((Kind::Summary(Site::PokerStars), lead.len()));
        }
        // In a hand's header, a colon and a space come first.
        let is_alone = !lead.ends_with(b" ") || lead.trim_ascii().is_empty();
        return is_alone.then_some((Kind::Summary(Site::GGPoker), lead.len()));
    }

    let (lead, name) = words.split_at(find_last(words, "Poker")?);
    let site = match name.strip_prefix(b"PokerStars ") {
        Some(sort) if is_sort_of_hand(sort) => Site::PokerStars,
        None if name == b"Poker Hand" && !is_name(lead) => Site::GGPoker,
        _ => return None,
    };
    header::id(site, ahead).map(|_| (Kind::Hand(site), lead.len()))
}

/// `Hand`, `Zoom Hand`, `Home Game Hand` and so on.
fn is_sort_of_hand(words: &[u8]) -> bool {
    let mut words = words.split(|byte| *byte == b' ');
    words.all(|word| matches!(word, b"Hand" | b"Game" | b"Zoom" | b"Home" | b""))
}

/// Whether it is the start of another site's name, as before the `Poker Hand` of `PPPoker Hand`.
fn is_name(lead: &[u8]) -> bool {
    let lead = lead.strip_prefix(BOM).unwrap_or(lead).trim_ascii();
    lead.first().is_some_and(u8::is_ascii_uppercase)
        && lead.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b' ')
}
