//! Reading text a line at a time, as people really save it.

use std::io::{self, BufRead};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::text::malformed;
use crate::guard;

/// How many bytes are decoded between two checks of the limits.
const PIECE: usize = 1 << 15;

/// Lines without their ends. One that is not text is an error, and the next can still be read.
pub struct LineReader<R> {
    bytes: R,
    decoder: Decoder,
    /// Decoded text, of which all before `start` has been handed out.
    text: String,
    start: usize,
    lines_read: usize,
    /// Why `text` ends where it does.
    stopped: Stopped,
    /// The line being read has bytes that are not text.
    is_spoilt: bool,
    /// The last line ended in a carriage return, so a line feed that comes next belongs to it.
    follows_return: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stopped {
    ForMore,
    AtMalformed,
    AtEnd,
}

impl<R: BufRead> LineReader<R> {
    /// For a stream: UTF-8, or what a byte order mark announces.
    pub fn new(bytes: R) -> Self {
        Self::in_encoding(bytes, UTF_8)
    }

    pub(super) fn in_encoding(bytes: R, encoding: &'static Encoding) -> Self {
        Self {
            bytes,
            decoder: encoding.new_decoder(),
            text: String::new(),
            start: 0,
            lines_read: 0,
            stopped: Stopped::ForMore,
            is_spoilt: false,
            follows_return: false,
        }
    }

    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        // What is known to hold no line end, so that a long line is not searched again and again.
        let mut searched = 0;
        loop {
            self.skip_feed_after_return();
            let rest = &self.text[self.start..];

            if let Some(at) = rest[searched..].find(['\n', '\r']) {
                return self.take_line(searched + at + 1).map(Some);
            }
            if self.stopped == Stopped::AtEnd {
                return self.take_last_line();
            }

            searched = rest.len();
            self.read_more()?;
        }
    }

    /// A line is handed out at its carriage return, since a pipe may send nothing more for a while.
    /// So the line feed is dropped here, once the next character has come.
    fn skip_feed_after_return(&mut self) {
        if self.follows_return && self.start < self.text.len() {
            self.follows_return = false;
            if self.text[self.start..].starts_with('\n') {
                self.start += 1;
            }
        }
    }

    /// Hands out the next `length` bytes, which include the line's end if it has one.
    fn take_line(&mut self, length: usize) -> io::Result<String> {
        let line = &self.text[self.start..self.start + length];
        self.start += length;
        self.lines_read += 1;
        self.follows_return = line.ends_with('\r');

        if self.is_spoilt {
            self.is_spoilt = false;
            return Err(malformed(self.lines_read, self.decoder.encoding()));
        }
        Ok(line.trim_end_matches(['\n', '\r']).to_owned())
    }

    /// What follows the last line end, if anything does.
    fn take_last_line(&mut self) -> io::Result<Option<String>> {
        let length = self.text.len() - self.start;
        if length > 0 || self.is_spoilt {
            return self.take_line(length).map(Some);
        }

        // A terminal can be read again after Ctrl-D.
        self.stopped = Stopped::ForMore;
        self.decoder = self.decoder.encoding().new_decoder();
        Ok(None)
    }

    /// What has been read but not handed out. If that is nothing and `may_read`, it reads once.
    pub fn ahead(&mut self, may_read: bool) -> io::Result<&str> {
        if may_read && self.start == self.text.len() && self.stopped == Stopped::ForMore {
            self.read_more()?;
        }
        Ok(&self.text[self.start..])
    }

    fn read_more(&mut self) -> io::Result<()> {
        guard::check().map_err(io::Error::other)?;

        // Only now have the sound lines before the bad bytes all been handed out.
        if self.stopped == Stopped::AtMalformed {
            self.is_spoilt = true;
            self.follows_return = false;
        }
        self.text.drain(..self.start);
        self.start = 0;

        let bytes = self.bytes.fill_buf()?;
        let is_last = bytes.is_empty();
        let bytes = &bytes[..bytes.len().min(PIECE)];

        // The decoder writes only into spare room, and one byte becomes at most three.
        self.text.reserve(3 * bytes.len() + 16);
        let (result, read) =
            self.decoder.decode_to_string_without_replacement(bytes, &mut self.text, is_last);
        self.bytes.consume(read);

        self.stopped = match result {
            DecoderResult::Malformed(..) => Stopped::AtMalformed,
            _ if is_last => Stopped::AtEnd,
            _ => Stopped::ForMore,
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Vec<String> {
        let mut reader = LineReader::new(io::BufReader::with_capacity(1, bytes));
        std::iter::from_fn(|| reader.next_line().unwrap()).collect()
    }

    #[test]
    fn marks_line_ends_and_utf16_make_no_difference() {
        let text = "\u{feff}J♣\r\n\r\nlast";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(lines(text.as_bytes()), ["J♣", "", "last"]);
        assert_eq!(lines(&utf16), ["J♣", "", "last"]);
        assert_eq!(lines(b"a\r\rb\r\n"), ["a", "", "b"]);
    }

    #[test]
    fn a_line_that_is_not_text_is_named_and_passed_over() {
        for capacity in [1, 100] {
            let bytes = &b"a\r\xff\nK\xf6ln\nb\n\xc3"[..];
            let mut reader = LineReader::new(io::BufReader::with_capacity(capacity, bytes));
            let lines = std::iter::from_fn(|| reader.next_line().transpose());
            let lines =
                lines.map(|line| line.unwrap_or_else(|error| error.to_string()[..6].into()));
            assert_eq!(lines.collect::<Vec<_>>(), ["a", "line 2", "line 3", "b", "line 5"]);
        }
    }
}
