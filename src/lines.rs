//! Reading text a line at a time, as people really save it.

use std::io::{self, BufRead};

use encoding_rs::{Decoder, UTF_8};

use crate::guard;

/// Lines without their ends. The text is UTF-8, or what a byte order mark announces.
pub struct LineReader<R> {
    bytes: R,
    decoder: Decoder,
    /// Decoded text, of which all before `start` has been handed out.
    text: String,
    start: usize,
    has_ended: bool,
    /// The last line ended in a carriage return, so a line feed that comes next belongs to it.
    follows_return: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(bytes: R) -> Self {
        Self {
            bytes,
            decoder: UTF_8.new_decoder(),
            text: String::new(),
            start: 0,
            has_ended: false,
            follows_return: false,
        }
    }

    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        let mut searched = 0;
        loop {
            if self.start < self.text.len() && std::mem::take(&mut self.follows_return) {
                self.start += usize::from(self.text[self.start..].starts_with('\n'));
            }
            let rest = &self.text[self.start..];
            let end = rest[searched..].find(['\n', '\r']).map(|at| searched + at + 1);
            if let Some(end) = end.or((self.has_ended && !rest.is_empty()).then_some(rest.len())) {
                self.start += end;
                self.follows_return = rest[..end].ends_with('\r');
                return Ok(Some(rest[..end].trim_end_matches(['\n', '\r']).to_owned()));
            }
            if self.has_ended {
                // A terminal can be read again after Ctrl-D.
                (self.has_ended, self.decoder) = (false, UTF_8.new_decoder());
                return Ok(None);
            }
            searched = rest.len();
            self.read_more()?;
        }
    }

    /// What has been read but not handed out. If that is nothing and `may_read`, it reads once.
    pub fn ahead(&mut self, may_read: bool) -> io::Result<&str> {
        if may_read && self.start == self.text.len() && !self.has_ended {
            self.read_more()?;
        }
        Ok(&self.text[self.start..])
    }

    fn read_more(&mut self) -> io::Result<()> {
        guard::check().map_err(io::Error::other)?;
        self.text.drain(..std::mem::take(&mut self.start));
        let bytes = self.bytes.fill_buf()?;
        self.has_ended = bytes.is_empty();
        self.text.reserve(3 * bytes.len() + 16);
        let (_, read, _) = self.decoder.decode_to_string(bytes, &mut self.text, self.has_ended);
        self.bytes.consume(read);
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
}
